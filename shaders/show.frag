#version 330 core
// The canvas in a window, whose first row is at the bottom.

uniform sampler2D u_canvas;
uniform float u_brightness;
uniform vec2 u_mirror;  // 1 for an axis that is flipped

in vec2 v_share;
out vec4 f_colour;

void main() {
    vec2 upright = vec2(v_share.x, 1.0 - v_share.y);
    f_colour = vec4(texture(u_canvas, abs(u_mirror - upright)).rgb * u_brightness, 1.0);
}
