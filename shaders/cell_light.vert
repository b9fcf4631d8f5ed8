#version 330 core
// The mean light in one cell of the canvas, for the flash limit. It is a vertex shader, since a
// software renderer takes longer to wake its threads for pixels than to do this.

uniform sampler2D u_canvas;
uniform float u_brightness;
uniform int u_probes;  // along a cell's side
uniform float u_cell;  // its side, as a share of the canvas's

in vec2 a_corner;
out vec3 v_light;

const vec3 SRGB = vec3(0.013, 0.682, 0.305);  // a cubic within 0.002 of its curve, and quicker

void main() {
    vec2 size = vec2(textureSize(u_canvas, 0));
    vec3 sum = vec3(0.0);
    for (int row = 0; row < u_probes; row++) {
        for (int column = 0; column < u_probes; column++) {
            vec2 share = a_corner + (vec2(column, row) + 0.5) * u_cell / float(u_probes);
            vec3 level = texelFetch(u_canvas, ivec2(share * size), 0).rgb * u_brightness;
            sum += level * (SRGB.x + level * (SRGB.y + level * SRGB.z));
        }
    }
    v_light = sum / float(u_probes * u_probes);
}
