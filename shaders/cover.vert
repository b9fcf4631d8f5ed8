#version 330 core
// A strip of four vertices over the whole viewport.

uniform vec4 u_view = vec4(0.0, 0.0, 1.0, 1.0);  // v_share at the first corner, and its spans

// Nothing here is in perspective, and saying so spares a software renderer a division a pixel.
noperspective out vec2 v_share;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    v_share = u_view.xy + corner * u_view.zw;
    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
}
