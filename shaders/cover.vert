#version 330 core
// A strip of four vertices over the whole viewport.

out vec2 v_share;

void main() {
    v_share = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(v_share * 2.0 - 1.0, 0.0, 1.0);
}
