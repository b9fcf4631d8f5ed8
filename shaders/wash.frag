#version 330 core
// A thin wash of the picture's colours. The brush blends it under its strokes, into their gaps, and
// lays it over what it paints with care, which small strokes would be slow to cover. The classic
// style lays it over the piece before.

#include "picture.glsl"

uniform vec3 u_tint;
uniform vec2 u_shares;  // of what it is to hide: elsewhere, and where care is taken

noperspective in vec2 v_share;  // of the picture
out vec4 f_paint;

const float DEPTH = 0.93;  // a gap lies in the shadow of the paint around it

void main() {
    vec4 found = picture_at(v_share, 0.0);
    vec3 colour = min(found.rgb * u_tint, 1.0) * mix(DEPTH, 1.0, found.a);
    f_paint = vec4(colour, 1.0) * mix(u_shares.x, u_shares.y, found.a);
}
