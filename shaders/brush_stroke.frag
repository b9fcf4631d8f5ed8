#version 330 core
// A stroke's paint, wherever it lies.

#include "brush_paint.glsl"

out vec4 f_paint;

void main() {
    f_paint = lit_paint(mark_here(), v_colour.rgb, v_streak.rgb, 1.0, 1.0);
}
