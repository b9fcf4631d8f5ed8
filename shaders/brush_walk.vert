#version 330 core
// One brush walker's whole walk: both ways from its start, drawn along the picture's flow,
// wandering with the music, and stopping where the colour changes or detail begins.

#include "field.glsl"
#include "picture.glsl"
#include "random.glsl"

uniform sampler2D u_regions;  // alpha is detail
uniform sampler2D u_flow;     // fine, then broad, each as a vector at twice its angle
uniform uint u_seed;
uniform float u_abandon;
uniform float u_contrast;
uniform float u_wander;
uniform float u_curl;
uniform float u_fall;
uniform bool u_care;

in vec2 a_place;
in float a_width;
in float a_length;
in float a_boldness;
in float a_careful;  // 1 for the one brush that may paint where care is taken
in float a_gesture;  // 1 for a stroke that no change of colour stops
in vec2 a_aim;       // a direction of its own,
in float a_will;     // and how far it keeps to that against the flow
in float a_arc;      // radians, from end to end

out vec4 v_head;  // the path passes through four evenly spaced places, two in each of these
out vec4 v_tail;
out float v_width;
out float v_length;

const int STEPS = 4;                       // each way
const float LEAST_STEPS = 0.7;
const float PULL = 0.6;                    // how much of a turn the flow decides
const vec2 TOLERANCE = vec2(0.11, 0.46);   // the colour change that ends a timid and a bold stroke
const float BLUR = 1.4;                    // mipmap levels
const vec2 KEPT_OUT = vec2(0.15, 0.6);     // the care at which a stroke slows, and stops
const float STOUTEST = 0.42;               // width over length
const float SKEW = 0.3;                    // radians that a whole stroke lies off the flow
const float WOBBLE = 0.16;                 // radians a step
const float CURL = 0.2;                    // radians a step
const vec2 DOWN = vec2(0.0, 1.0);

vec2 turned(vec2 direction, float angle) {
    return direction * cos(angle) + left_of(direction) * sin(angle);
}

// The flow has no front or back: take the way nearer `heading`.
vec2 flow_at(vec2 place, vec2 heading) {
    // In the margins, it is the picture's broad flow, mirrored.
    vec2 point = in_picture(place);
    vec2 mirrored = 1.0 - abs(1.0 - mod(point, 2.0));
    vec4 both = textureLod(u_flow, mirrored, 0.0) * 2.0 - 1.0;
    float broad = min(0.25 + a_boldness + 20.0 * beyond(point), 1.0);
    vec2 doubled = direction_of(mix(both.xy, both.zw, broad));
    vec2 flow = direction_of(doubled + vec2(1.0, 1e-3));
    return dot(flow, heading) < 0.0 ? -flow : flow;
}

// A bold brush sees the picture blurred, so that only its large shapes stop it.
// Alpha is how firmly it is kept out.
vec4 colour_at(vec2 place) {
    float blur = (min(4.0 * a_boldness, 1.0) + BLUR * a_boldness * u_abandon) * (1.0 - a_careful);
    vec4 found = picture_at(in_picture(place), blur);
    return vec4(found.rgb, smoothstep(KEPT_OUT.x, KEPT_OUT.y, found.a) * float(u_care) * (1.0 - a_careful - a_gesture));
}

void main() {
    uint state = hash(u_seed + uint(gl_VertexID));
    float freedom = a_boldness * (0.25 + 0.75 * u_abandon);
    float tolerance = mix(TOLERANCE.x, TOLERANCE.y, freedom) * (0.3 + 0.7 * u_contrast);
    tolerance += 10.0 * a_gesture;
    float stride = a_length / float(2 * STEPS);
    float skew = SKEW * u_wander * freedom * gaussian_random(state);
    float curl = CURL * u_curl * a_boldness * signed_random(state) * (1.0 - a_gesture);
    curl += a_arc / float(2 * STEPS);
    float weight = min(2.0 * a_boldness * a_boldness, 1.0);
    float fall = u_fall * weight * mix(0.6, 1.0, uniform_random(state)) * (1.0 - a_will);
    vec3 loaded = colour_at(a_place).rgb;

    vec2 any_way = vec2(signed_random(state), signed_random(state));
    vec2 aim = direction_of(a_aim);
    vec2 forward = flow_at(a_place, a_will > 0.0 ? aim : mix(any_way, DOWN, u_fall));
    forward = direction_of(mix(forward, aim, a_will));
    vec2 path[2 * STEPS + 1];
    path[STEPS] = a_place;
    vec2 reach;  // in steps, backwards and forwards
    for (int side = 0; side < 2; side++) {
        int way = 2 * side - 1;
        vec2 place = a_place;
        vec2 flow = forward * float(way);
        float bend = skew;
        float going = 1.0;
        float steps = 0.0;
        float least;
        for (int i = 1; i <= STEPS; i++) {
            flow = direction_of(mix(flow, flow_at(place + flow * stride / 2.0, flow), PULL * (1.0 - a_will)));
            bend += curl * float(way) + WOBBLE * u_wander * freedom * signed_random(state);
            // What falls sags more the further it goes.
            float sag = min(fall * (1.0 + 0.07 * float(way * i)), 1.0);
            place += stride * direction_of(mix(turned(flow, bend), DOWN * float(way), sag));
            path[STEPS + way * i] = place;
            vec4 met = colour_at(place);
            float change = distance(met.rgb, loaded) / tolerance;
            float detail = textureLod(u_regions, in_picture(place), 0.0).a;
            going = min(going, 1.0 - met.a);
            least = i == 1 ? mix(LEAST_STEPS, 0.1, met.a) : least;
            going = min(going, 1.0 - smoothstep(0.7, 1.3, change * (0.7 + 0.6 * detail)));
            steps += going;
        }
        reach[side] = max(steps, least);
    }

    vec2 knots[4];
    for (int k = 0; k < 4; k++) {
        float at = float(STEPS) + mix(-reach.x, reach.y, float(k) / 3.0);
        int before = clamp(int(at), 0, 2 * STEPS - 1);
        knots[k] = mix(path[before], path[before + 1], at - float(before));
    }
    v_head = vec4(knots[0], knots[1]);
    v_tail = vec4(knots[2], knots[3]);
    v_length = (reach.x + reach.y) * stride;

    // Beside a contour the brush is pressed less, so that it does not spill over.
    vec2 aside = left_of(forward) * a_width / 2.0;
    vec4 left = colour_at(a_place + aside);
    vec4 right = colour_at(a_place - aside);
    float spill = max(distance(left.rgb, loaded), distance(right.rgb, loaded)) + max(left.a, right.a);
    v_width = min(a_width * clamp(tolerance / (spill + 1e-3), 0.4, 1.0), STOUTEST * v_length);
}
