#version 330 core
// The painting, moved as the view has. It takes whole pixels, since blending them in every frame
// would soon blur it.

uniform sampler2D u_canvas;
uniform vec4 u_source;  // for this pixel, times .xy and plus .zw, gives the one that it was
uniform vec4 u_bounds;  // the field's first and last pixels

out vec4 f_paint;

void main() {
    vec2 source = clamp(gl_FragCoord.xy * u_source.xy + u_source.zw, u_bounds.xy, u_bounds.zw);
    f_paint = texelFetch(u_canvas, ivec2(source), 0);
}
