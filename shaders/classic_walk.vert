#version 330 core
// One step of one classic walker: choose local controls, turn, move, reflect.

#include "field.glsl"
#include "random.glsl"

uniform sampler2D u_regions;  // openness at each zoom level
uniform float u_zoom;
uniform uint u_seed;
uniform int u_number;  // of this step within the frame

// Each is the value in detailed regions, then in open ones.
uniform vec2 u_step;
uniform vec2 u_turn;
uniform vec2 u_width;
uniform vec2 u_opacity;
uniform vec2 u_steps;

in vec2 a_place;
in float a_heading;

out vec2 v_place;
out float v_heading;
out vec2 v_start;
out float v_width;
out float v_opacity;  // 0 where the walker sat this step out

float blend(vec2 control, float openness) {
    return mix(control.x, control.y, openness);
}

void main() {
    uint state = hash(u_seed + uint(gl_VertexID));
    vec3 levels = max(1.0 - abs(u_zoom - vec3(0.0, 1.0, 2.0)), 0.0);
    float openness = dot(textureLod(u_regions, in_picture(a_place), 0.0).rgb, levels);

    v_start = a_place;
    v_place = a_place;
    v_heading = a_heading;
    v_width = blend(u_width, openness);
    v_opacity = 0.0;
    // A fraction of a step is taken that often.
    if (float(u_number) + uniform_random(state) >= blend(u_steps, openness)) return;

    float heading = a_heading + blend(u_turn, openness) * gaussian_random(state);
    vec2 direction = vec2(cos(heading), sin(heading));
    vec2 place = a_place + blend(u_step, openness) * direction;
    vec2 inside = clamp(place, vec2(0.0), u_extent);
    direction = mix(direction, -direction, notEqual(place, inside));

    v_place = clamp(2.0 * inside - place, vec2(0.0), u_extent);
    v_heading = atan(direction.y, direction.x);
    v_opacity = min(blend(u_opacity, openness), 1.0);
}
