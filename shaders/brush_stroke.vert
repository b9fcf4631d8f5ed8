#version 330 core
// The part of a stroke that grows in this frame, as a ribbon along its path.

#include "field.glsl"
#include "random.glsl"
#include "brush_growth.glsl"

uniform float u_pixel;  // in units
uniform int u_joints;
uniform float u_jag;

in vec4 a_head;
in vec4 a_tail;
in float a_width;
in float a_length;
in vec2 a_grown;  // the share that was done before this frame, and after it
in vec3 a_colour;
in vec3 a_streak;
in float a_mark;
in float a_relief;

out vec2 v_on_mark;  // along from 0 to 1, across from -1 to 1
out vec2 v_light;    // along and across
flat out vec4 v_colour;  // and the mark
flat out vec4 v_streak;  // and half the width in pixels
flat out vec2 v_fronts;

const vec2 LIGHT = vec2(-0.55, -0.83);  // from the upper left
const float JAG = 0.05;                 // of the stroke's length

// How far a joint lies off the path: to alternate sides, by uneven amounts.
float zigzag(float joint) {
    uint state = uint(joint + 16.0 * a_mark);
    return (mod(joint, 2.0) * 2.0 - 1.0) * (0.2 + uniform_random(state));
}

void main() {
    float joints = float(u_joints);
    v_fronts = vec2(front_at(a_grown.x), front_at(a_grown.y));
    // Joints outside the growing part collapse onto its ends, and draw nothing.
    float t = clamp(float(gl_VertexID >> 1) / joints, v_fronts.x - RAGGED - FADE, v_fronts.y);

    // The cubic through the four places, by Newton's forward differences.
    vec2 first = a_head.zw - a_head.xy;
    vec2 second = a_tail.xy - a_head.zw - first;
    vec2 third = a_tail.zw - 2.0 * a_tail.xy + a_head.zw - second;
    float s = 3.0 * t;
    vec2 place = a_head.xy + s * (first + (s - 1.0) / 2.0 * (second + (s - 2.0) / 3.0 * third));
    vec2 along = direction_of(first + (s - 0.5) * second + (s * s / 2.0 - s + 1.0 / 3.0) * third);
    vec2 across = left_of(along);

    float joint = floor(t * joints);
    float jag = mix(zigzag(joint), zigzag(joint + 1.0), t * joints - joint);
    float side = float(gl_VertexID & 1) * 2.0 - 1.0;
    float reach = (a_width + u_pixel) / 2.0;
    gl_Position = on_canvas(place + across * (side * reach + jag * u_jag * JAG * a_length));

    v_on_mark = vec2(t, side * 2.0 * reach / a_width);
    v_light = a_relief * vec2(dot(LIGHT, along), dot(LIGHT, across));
    v_colour = vec4(a_colour, a_mark);
    v_streak = vec4(a_streak, a_width / u_pixel / 2.0);
}
