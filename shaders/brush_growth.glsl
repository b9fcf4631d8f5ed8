// A stroke's wet end is not a straight cut: the middle bristles lead, and the paint fades in.
// Both lengths are shares of the stroke.

const float RAGGED = 0.1;
const float FADE = 0.05;

// How far the leading bristle has come, when `grown` of the stroke is done.
float front_at(float grown) {
    return grown * (1.0 + RAGGED + FADE);
}
