#version 330 core
// The part of a stroke that grows in this frame, as a ribbon along its path.

#include "field.glsl"
#include "random.glsl"

uniform float u_pixel;  // in units
uniform int u_joints;
uniform float u_jag;
uniform vec2 u_light;  // towards it
uniform vec2 u_mark_size;  // in texels, at the finest level
uniform float u_mark_levels;
uniform float u_most_wet;  // the longest that the growing end may be, as a share of the stroke

in vec4 a_head;
in vec4 a_tail;
in float a_width;
in float a_length;
in vec2 a_grown;  // the share that was done before this frame, and after it
in vec3 a_colour;
in vec3 a_streak;
in float a_mark;
in float a_relief;

noperspective out vec2 v_on_mark;  // along from 0 to 1, across from -1 to 1
noperspective out vec2 v_on_sheet;
noperspective out vec2 v_in_picture;
noperspective out vec2 v_light;  // along and across
flat out vec4 v_colour;  // and the mark
flat out vec4 v_streak;  // and half the width in pixels
// How many wet ends lie between here and the front, before this frame and after.
noperspective out vec2 v_wet;

const vec2 BLACK = vec2(0.01, 0.12);    // levels between which paint begins to catch the light
const float WET_WIDTHS = 0.6;
const float JOINTS_A_FLICK = 3.0;
const float JAG = 0.08;                 // of the stroke's length
const float COARSER = 0.4;              // than the nearest level, in which bristles can stair-step
const float JAG_COARSER = 0.6;          // since flicks thin and shear a stroke

// Where a place on the mark lies in its layer, as `marks.py` lays out the levels.
vec2 on_sheet(vec2 on_mark) {
    float coarser = COARSER + JAG_COARSER * min(u_jag, 1.0);
    float level = round(log2(u_mark_size.y * u_pixel / a_width) + coarser);
    level = clamp(level, 0.0, u_mark_levels - 1.0);
    vec2 levels = vec2(level, u_mark_levels);  // this one, and one past the last
    vec2 lefts = 2.0 * (u_mark_size.x * (1.0 - exp2(-levels)) + levels);
    vec2 texel = vec2(on_mark.x, on_mark.y / 2.0 + 0.5) * u_mark_size * exp2(-level);
    return vec2((lefts.x + 1.0 + texel.x) / lefts.y, texel.y / u_mark_size.y);
}

// How far a corner lies off the path: mostly to alternate sides, by very uneven amounts.
float corner_at(float corner) {
    uint state = uint(corner + 16.0 * a_mark + 512.0 * a_width);
    float amount = uniform_random(state);
    return (mod(corner, 2.0) * 2.0 - 1.0) * (1.9 * amount * amount - 0.15);
}

void main() {
    float joints = float(u_joints);
    float wet = min(WET_WIDTHS * a_width / a_length, u_most_wet);
    vec2 fronts = a_grown * (1.0 + wet);
    // Joints stay where they are from frame to frame. Spare ones collapse, and draw nothing.
    float from = max(fronts.x - wet, 0.0);
    float joint = floor(from * joints) + float(gl_VertexID >> 1);
    float t = clamp(joint / joints, from, min(fronts.y, 1.0));
    v_wet = (fronts - t) / wet;

    // The cubic through the four places, by Newton's forward differences.
    vec2 first = a_head.zw - a_head.xy;
    vec2 second = a_tail.xy - a_head.zw - first;
    vec2 third = a_tail.zw - 2.0 * a_tail.xy + a_head.zw - second;
    float s = 3.0 * t;
    vec2 place = a_head.xy + s * (first + (s - 1.0) / 2.0 * (second + (s - 2.0) / 3.0 * third));
    vec2 along = direction_of(first + (s - 0.5) * second + (s * s / 2.0 - s + 1.0 / 3.0) * third);
    vec2 across = left_of(along);

    // A jagged stroke is a row of flicks: each bows, thins, and is pressed again at a corner.
    float corners = t * joints / JOINTS_A_FLICK;
    float flick = fract(corners);
    float bowed = mix(flick, flick * flick, 0.8);
    float jag = mix(corner_at(floor(corners)), corner_at(floor(corners) + 1.0), bowed);
    float width = a_width * (1.0 - 1.5 * min(u_jag, 1.0) * bowed * (1.0 - bowed * bowed));
    float side = float(gl_VertexID & 1) * 2.0 - 1.0;
    float reach = (width + u_pixel) / 2.0;
    place += across * (side * reach + jag * u_jag * JAG * a_length);
    gl_Position = on_canvas(place);
    v_in_picture = in_picture(place);

    v_on_mark = vec2(t, side * 2.0 * reach / width);
    v_on_sheet = on_sheet(v_on_mark);
    vec3 paint = max(a_colour, a_streak);
    float shine = smoothstep(BLACK.x, BLACK.y, max(paint.r, max(paint.g, paint.b)));
    v_light = a_relief * shine * vec2(dot(u_light, along), dot(u_light, across));
    v_colour = vec4(a_colour, a_mark);
    v_streak = vec4(a_streak, width / u_pixel / 2.0);
}
