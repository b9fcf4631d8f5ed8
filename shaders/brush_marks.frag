#version 330 core
// The marks of a bristle brush, one above another: a loaded landing, a body ploughed by the
// bristles, and a tail that narrows and runs dry.

#include "random.glsl"

uniform int u_marks;

noperspective in vec2 v_share;
out vec4 f_mark;  // coverage, slope along, slope across, streak

const float ASPECT = 4.0;  // a usual stroke's length over its width
const float STEEPNESS = 0.42;

float lattice(vec2 corner, uint seed) {
    uint state = seed + uint(int(corner.x) + 512) * 1024u + uint(int(corner.y) + 512);
    return uniform_random(state);
}

// Smooth value noise from 0 to 1.
float noise(vec2 at, uint seed) {
    vec2 corner = floor(at);
    vec2 part = smoothstep(0.0, 1.0, at - corner);
    vec2 one = vec2(0.0, 1.0);
    return mix(
        mix(lattice(corner, seed), lattice(corner + one.yx, seed), part.x),
        mix(lattice(corner + one.xy, seed), lattice(corner + one.yy, seed), part.x),
        part.y
    );
}

void main() {
    float row = v_share.y * float(u_marks);
    float along = v_share.x;
    float across = fract(row) * 2.0 - 1.0;
    uint state = hash(uint(row) + 1u);
    uint seed = hash(state ^ 0x9E3779B9u);
    float landing = mix(0.07, 0.24, uniform_random(state));
    float tip = mix(0.3, 0.85, uniform_random(state));
    float dryness = mix(0.2, 0.62, uniform_random(state));
    float bristles = mix(3.0, 6.0, uniform_random(state));
    float slant = 0.035 * signed_random(state);

    // The outline. `lane` runs from -1 to 1 between its edges, and bristles keep to their lanes.
    float pressure = mix(1.0, tip, pow(smoothstep(0.25, 1.05, along), 1.3));
    pressure *= 0.86 + 0.12 * noise(vec2(along * 4.0, 0.5), seed);
    float drift = (0.98 - pressure) * (noise(vec2(along * 2.0, 7.5), seed) * 2.0 - 1.0);
    float lane = (across - drift) / pressure;
    lane += 0.1 * (noise(vec2(along * 6.0, lane * 1.5 + 400.0), seed) - 0.5);
    float clumps = noise(vec2(along * 2.0, lane * bristles + 20.0), seed);
    float hairs = noise(vec2(along * 3.5, lane * bristles * 2.7 + 60.0), seed);
    float grain = noise(vec2(along * 42.0, across * 11.0 + 120.0), seed);
    float tuft = 0.62 * clumps + 0.38 * hairs;

    float since = along - 0.04 - slant * lane - 0.05 * (tuft - 0.5);
    float nose = 1.0 - clamp(since / landing, 0.0, 1.0);
    float inside = 1.0 - length(vec2(lane, nose)) + 0.12 * (tuft - 0.7) + 0.07 * (grain - 0.5);
    float spent = dryness * smoothstep(0.35, 1.0, along) + 0.75 * smoothstep(0.8, 1.0, along);
    float paint = tuft + 0.14 * (grain - 0.5) + 0.22 * inside - spent + 0.08;
    float coverage = smoothstep(0.0, 0.07, inside) * smoothstep(0.0, 0.1, paint) * step(0.0, since);

    // Paint stands highest where the brush lands and where it is pushed out to the sides.
    float thickness = smoothstep(0.0, 0.3, inside) * smoothstep(0.0, 0.3, paint);
    float bank = exp(-pow(abs(inside - 0.25) / 0.2, 2.0));
    float height = thickness * (0.2 + 0.1 * bank + 0.17 * clumps + 0.07 * hairs + 0.012 * grain);
    height *= 1.15 - 0.55 * along;
    vec2 slope = vec2(dFdx(height) / dFdx(along * 2.0 * ASPECT), dFdy(height) / dFdy(row * 2.0));
    vec2 facing = -slope / STEEPNESS / sqrt(1.0 + dot(slope, slope) / (STEEPNESS * STEEPNESS));

    // The two paints lie in uneven bands, which the hairs drag into each other.
    float bands = noise(vec2(along * 2.2, lane * bristles * 0.55 + 200.0), seed);
    float strands = noise(vec2(along * 3.0, lane * bristles * 1.5 + 300.0), seed);
    float mixed = 0.5 * bands + 0.33 * strands + 0.14 * hairs + 0.03 * grain;
    float streak = smoothstep(0.36, 0.64, mixed);
    f_mark = vec4(coverage, facing * 0.5 + 0.5, streak);
}
