#version 330 core
// A gesture's paint, which passes behind faces and lettering, and leaves a black ground as it is.

#include "brush_paint.glsl"

uniform sampler2D u_under;  // the picture's colours, and how firmly gestures are kept out
uniform bool u_care;
uniform bool u_has_black_ground;
uniform bool u_mends;  // it is being gone over, in those colours
uniform vec3 u_tint;

noperspective in vec2 v_in_picture;
out vec4 f_paint;

const vec2 KEPT_OUT = vec2(0.1, 0.3);  // where it thins, and ends
const float DRY = 2.5;  // some bristles run dry sooner, or that edge would look like a stencil's
const vec2 BLACK = vec2(0.025, 0.055);
const float STREAKS = 0.05;
const float MENDING_REACH = 4.0;

void main() {
    vec4 under = texture(u_under, v_in_picture);
    vec4 mark = mark_here();
    float near = under.a * float(u_care) * (u_mends ? 1.0 : 1.0 + DRY * mark.a);
    float room = 1.0 - smoothstep(KEPT_OUT.x, KEPT_OUT.y, near);
    float level = max(under.r, max(under.g, under.b));
    room *= u_has_black_ground && !u_mends ? smoothstep(BLACK.x, BLACK.y, level) : 1.0;

    vec3 own = min(under.rgb * u_tint, 1.0);
    vec3 first = u_mends ? own * (1.0 - STREAKS) : v_colour.rgb;
    vec3 second = u_mends ? own * (1.0 + STREAKS) : v_streak.rgb;
    float reach = u_mends ? MENDING_REACH : 1.0;
    float shine = u_mends ? smoothstep(BLACK.x, BLACK.y, level) : 1.0;
    f_paint = lit_paint(mark, first, second, reach, shine) * min(room * reach, 1.0);
}
