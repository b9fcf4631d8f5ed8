#version 330 core
// A straight line as a strip of four vertices, half a pixel larger all round for anti-aliasing.

#include "field.glsl"

uniform float u_pixel;  // in units

in vec2 a_start;
in vec2 a_place;
in float a_width;
in float a_opacity;
in vec3 a_colour;

noperspective out vec2 v_offset;  // pixels from the line's middle, along and across
flat out vec2 v_size;
flat out vec4 v_paint;

void main() {
    vec2 along = direction_of(a_place - a_start);
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5;
    v_size = vec2(distance(a_start, a_place), a_width) / u_pixel;
    v_offset = corner * (v_size + 1.0);
    v_paint = vec4(a_colour, 1.0) * a_opacity;
    vec2 offset = (along * v_offset.x + left_of(along) * v_offset.y) * u_pixel;
    gl_Position = on_canvas((a_start + a_place) / 2.0 + offset);
}
