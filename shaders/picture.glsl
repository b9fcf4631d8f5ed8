// The picture's colours, with the care that each place is given as alpha.

uniform sampler2D u_colours;

// How far a point lies outside the picture, in shares of it.
float beyond(vec2 point) {
    return length(point - clamp(point, 0.0, 1.0));
}

// Outside, the edge's colours run together, and nothing is cared for.
vec4 picture_at(vec2 point, float blur) {
    const float RUN = 24.0;  // mipmap levels, over the picture's side
    const float MOST_BLUR = 5.0;
    float outside = beyond(point);
    vec4 found = textureLod(u_colours, point, min(blur + RUN * outside, MOST_BLUR));
    return vec4(found.rgb, outside > 0.02 ? 0.0 : found.a);
}
