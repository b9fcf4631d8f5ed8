#version 330 core
// Black that spreads from the focus over the margins of a fitted picture, as the new paint does.

uniform vec2 u_focus;  // in the units of v_share
uniform float u_front;  // the distance that it has reached
uniform float u_fringe;  // how far ahead of that it begins
uniform float u_share;  // of the old paint that one frame hides

noperspective in vec2 v_share;
out vec4 f_paint;

void main() {
    float reached = 1.0 - smoothstep(u_front, u_front + u_fringe, distance(v_share, u_focus));
    f_paint = vec4(0.0, 0.0, 0.0, u_share * reached);
}
