// Seeded randomness from integer hashing, which is the same on day 30 as on day 1.

const float TAU = 6.2831853;

// The PCG hash.
uint hash(uint value) {
    uint state = value * 747796405u + 2891336453u;
    uint word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

// Advances `state`, and gives a number from 0 up to 1.
float uniform_random(inout uint state) {
    state = hash(state);
    return float(state >> 8u) / 16777216.0;
}

float signed_random(inout uint state) {
    return 2.0 * uniform_random(state) - 1.0;
}

// Box and Muller's transform.
float gaussian_random(inout uint state) {
    float radius = sqrt(-2.0 * log(1.0 - uniform_random(state)));
    return radius * cos(TAU * uniform_random(state));
}
