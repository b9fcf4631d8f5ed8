#version 330 core
// The canvas in a window, whose first row is at the bottom.

uniform sampler2D u_canvas;

in vec2 v_share;
out vec4 f_colour;

void main() {
    f_colour = vec4(texture(u_canvas, vec2(v_share.x, 1.0 - v_share.y)).rgb, 1.0);
}
