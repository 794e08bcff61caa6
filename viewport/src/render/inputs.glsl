// What `surface.vert` hands to `even.frag` and `game.frag`, and what both do with it.
uniform vec3 eye;

in vec3 worldPosition;
in vec3 worldNormal;
in vec4 surfaceColor;
in vec3 edges;
in vec2 uv;
flat in ivec3 layers;
flat in float normalStrength;
flat in vec4 ownLightAndCutoff;
flat in uint shading;

layout(location = 0) out vec4 outColor;

// As `draw::shading` has them.
const uint UNLIT = 1u, AMBIENT_ONLY = 2u, FOGLESS = 4u, MULTIPLY = 8u, ONE_SIDED = 16u, CULLED = 32u;
const uint BACKDROP = 64u, NEAREST = 128u, USES_ALPHA = 256u, MASKED = 512u, GLOW_ONLY = 1024u;
const uint AS_IS = 2048u, HALO = 4096u, DISC = 8192u, CARVES = 16384u, BARE = 32768u;

bool has(uint bits) {
    return (shading & bits) != 0u;
}

// `number` counts from 1; at 0 there is no picture, and the result is `otherwise`.
vec4 pictureOr(int number, vec4 otherwise) {
    vec4 found = sampleAtlas(max(number - 1, 0), uv, has(NEAREST));
    return number > 0 ? found : otherwise;
}

float opacity(vec4 picture) {
    float fromRim = max(1.0 - 2.0 * distance(uv, vec2(0.5)), 0.0);
    float shape = has(HALO) ? fromRim * fromRim * sqrt(fromRim) : has(DISC) ? min(1.6 * fromRim, 1.0) : 1.0;
    return surfaceColor.a * shape * (has(USES_ALPHA) ? picture.a : 1.0);
}
