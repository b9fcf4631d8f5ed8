#version 330 core

noperspective in vec2 v_offset;
flat in vec2 v_size;
flat in vec4 v_paint;

out vec4 f_paint;

void main() {
    vec2 covered = clamp((v_size + 1.0) / 2.0 - abs(v_offset), vec2(0.0), min(v_size, 1.0));
    f_paint = v_paint * covered.x * covered.y;
}
