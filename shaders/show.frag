#version 330 core
// The canvas in a window.

uniform sampler2D u_canvas;
uniform float u_brightness;

noperspective in vec2 v_share;
out vec4 f_colour;

void main() {
    f_colour = vec4(texture(u_canvas, v_share).rgb * u_brightness, 1.0);
}
