#version 330 core
// An even grid of the canvas's pixels, by which the flash limit judges what a window shows.

uniform sampler2D u_canvas;

noperspective in vec2 v_share;
out vec4 f_colour;

void main() {
    f_colour = texelFetch(u_canvas, ivec2(v_share * vec2(textureSize(u_canvas, 0))), 0);
}
