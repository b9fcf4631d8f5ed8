// Lit paint. Each frame adds only what the last left undone, so sections meet with no joint.

uniform sampler2DArray u_marks;
uniform float u_opacity;
uniform float u_softness;

noperspective in vec2 v_on_mark;
noperspective in vec2 v_on_sheet;
noperspective in vec2 v_light;
flat in vec4 v_colour;
flat in vec4 v_streak;
noperspective in vec2 v_wet;

// The growing end is not a straight cut: the middle bristles lead, and the paint fades in.
const float RAGGED = 0.68;
const float FADE = 1.0 - RAGGED;
const float ENDS = 0.04;  // of the stroke: a small mark is blurred right up to its ends
const float SHADE = 0.26;
const float SHEEN = 0.06;  // by which even dark paint shows its ridges
const float GLOSS = 0.16;

vec4 mark_here() {
    return texture(u_marks, vec3(v_on_sheet, v_colour.a));
}

// From the two paints on the brush. A `reach` over 1 fills in the mark's faint edges.
vec4 lit_paint(vec4 mark, vec3 first, vec3 second, float reach, float shine) {
    float along = v_on_mark.x;
    float across = v_on_mark.y;
    float streak = mark.a;
    float middle = max(1.0 - across * across, 0.0);

    float edge = clamp((1.0 - abs(across)) * v_streak.a + 0.5, 0.0, 1.0);
    edge *= min(min(along, 1.0 - along) / ENDS, 1.0);
    float feather = mix(1.0, middle * min(8.0 * along * (1.0 - along), 1.0), u_softness);
    float full = min(mark.r * edge * reach, 1.0) * feather * u_opacity;
    float lag = RAGGED * (1.0 - 0.55 * middle - 0.45 * streak);
    vec2 laid = full * clamp((v_wet - lag) / FADE, 0.0, 1.0);  // before and after
    float alpha = (laid.y - laid.x) / max(1.0 - laid.x, 1e-3);

    float lit = shine * dot(mark.gb * 2.0 - 1.0, v_light);
    float glint = max(lit, 0.0);
    vec3 colour = mix(first, second, streak);
    vec3 light = (SHADE * colour + SHEEN) * lit + GLOSS * glint * glint;
    colour += min(light, 0.75 * (1.0 - colour));  // so that pale paint does not burn out
    return vec4(clamp(colour, 0.0, 1.0), 1.0) * alpha;
}
