#version 330 core
// A thin wash of the picture's colours. The brush blends it under its strokes, into their gaps;
// the classic style lays it over the piece before.

uniform sampler2D u_colours;
uniform vec3 u_tint;
uniform float u_share;  // of what it is to hide

noperspective in vec2 v_share;  // of the picture
out vec4 f_paint;

const float DEPTH = 0.88;  // a gap lies in the shadow of the paint around it

void main() {
    vec3 colour = textureLod(u_colours, v_share, 0.0).rgb;
    f_paint = vec4(min(colour * u_tint, 1.0) * DEPTH, 1.0) * u_share;
}
