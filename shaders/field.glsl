// Places are in units from the field's top left. A field holds 1080 squared of them.

uniform vec2 u_extent;  // the field's size
uniform vec4 u_view;    // left, top, width and height of what it shows, in shares of the picture

vec2 in_picture(vec2 place) {
    return u_view.xy + place / u_extent * u_view.zw;
}

vec4 on_canvas(vec2 place) {
    return vec4(place / u_extent * 2.0 - 1.0, 0.0, 1.0);
}

vec2 left_of(vec2 direction) {
    return vec2(-direction.y, direction.x);
}

// A vector's direction, with one to spare for a vector of no length.
vec2 direction_of(vec2 vector) {
    float size = length(vector);
    return size > 1e-5 ? vector / size : vec2(1.0, 0.0);
}
