// How much of a pixel a material covers, for `lit.frag` and `shadow.frag`.
uniform float alpha;
uniform int isBlended;
// Along U and V: 0 repeats, 1 clamps and 2 mirrors.
uniform vec2 wraps;

// `layer` counts from 0. Below that there is no picture, and the result is `otherwise`.
vec4 wrappedPicture(int layer, vec4 otherwise) {
    // The atlas repeats, so a picture that does not is kept half a pixel from its edges.
    vec2 inset = 0.5 / levelOf(max(layer, 0), 0).zw;
    vec2 mirrored = 1.0 - abs(mod(uv, 2.0) - 1.0);
    vec2 held = clamp(mix(uv, mirrored, step(1.5, wraps)), inset, 1.0 - inset);
    vec4 found = sampleAtlas(max(layer, 0), mix(uv, held, step(0.5, wraps)), false);
    return layer < 0 ? otherwise : found;
}

float coverage(vec4 picture) {
    float own = alpha * picture.a;
    return isBlended != 0 ? own : step(ownLightAndCutoff.w, own);
}
