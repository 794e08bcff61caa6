// Samples the pictures that `atlas.rs` has laid end to end. They repeat, and are filtered trilinearly.
uniform sampler2D atlas;
// The atlas is two to this power wide.
uniform int atlasShift;
// Sixteen texels for each picture, one to a mipmap: the column and row at which it starts, and its size.
uniform sampler2D atlasLevels;

vec4 levelOf(int layer, int level) {
    int index = layer * 16 + level;
    return texelFetch(atlasLevels, ivec2(index & 1023, index >> 10), 0);
}

vec4 pixelOf(vec4 level, float x, float y) {
    int index = int(level.x) + int(y) * int(level.z) + int(x);
    return texelFetch(atlas, ivec2(index & ((1 << atlasShift) - 1), int(level.y) + (index >> atlasShift)), 0);
}

vec4 sampleLevel(vec4 level, vec2 at, bool isNearest) {
    vec2 inPixels = fract(at) * level.zw - 0.5;
    vec2 low = floor(inPixels);
    vec2 high = low + 1.0;
    vec2 share = isNearest ? step(0.5, inPixels - low) : inPixels - low;
    low += level.zw * step(low, vec2(-0.5));
    high *= step(high, level.zw - 0.5);
    return mix(
        mix(pixelOf(level, low.x, low.y), pixelOf(level, high.x, low.y), share.x),
        mix(pixelOf(level, low.x, high.y), pixelOf(level, high.x, high.y), share.x), share.y);
}

vec4 sampleAtlas(int layer, vec2 at, bool isNearest) {
    vec2 size = levelOf(layer, 0).zw;
    vec2 across = dFdx(at) * size, down = dFdy(at) * size;
    float depth = 0.5 * log2(max(max(dot(across, across), dot(down, down)), 1.0));
    depth = isNearest ? 0.0 : min(depth, 14.0);

    // One level where the picture is enlarged, and else the two around `depth`.
    vec4 sum = vec4(0.0);
    for (float level = floor(depth); level < depth + 0.999; level += 1.0) {
        sum += (1.0 - abs(level - depth)) * sampleLevel(levelOf(layer, int(level)), at, isNearest);
    }
    return sum;
}
