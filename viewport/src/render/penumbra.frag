// How dark the floor is at each point that the key light sees. A shadow is sharp where its caster
// touches the floor, and softens with the gap between them.
uniform sampler2D depths;
uniform mat4 fromLight;

in vec2 uv;

layout(location = 0) out vec4 outColor;

const int SEARCHES = 10, SAMPLES = 14;
// As shares of the picture's side.
const float SHARPEST = 0.003, SOFTEST = 0.035;

// Points that fill a disc evenly.
vec2 spiral(int index, int count, float turn) {
    float angle = float(index) * 2.399963 + turn;
    return sqrt((float(index) + 0.5) / float(count)) * vec2(cos(angle), sin(angle));
}

// How far above the floor the nearest body is, along the light; 0 where there is none.
float gapAt(vec2 at) {
    vec4 height = vec4(fromLight[0].y, fromLight[1].y, fromLight[2].y, fromLight[3].y);
    float floorDepth = 0.5 - 0.5 * (dot(height.xy, at * 2.0 - 1.0) + height.w) / height.z;
    float depth = textureLod(depths, at, 0.0).r;
    return depth < 1.0 ? max(floorDepth - depth, 0.0) : 0.0;
}

void main() {
    // Neighbours sample in different directions, and the blur that follows joins them.
    float turn = dot(mod(floor(gl_FragCoord.xy), 2.0), vec2(1.5708, 3.1416));
    float gaps = gapAt(uv);
    float found = step(1e-6, gaps);
    float nearness = 0.0;
    for (int index = 0; index < SEARCHES; index++) {
        float gap = gapAt(uv + spiral(index, SEARCHES, turn) * SOFTEST);
        gaps += gap;
        found += step(1e-6, gap);
        nearness += step(1e-6, gap) * max(1.0 - 14.0 * gap, 0.0) / float(SEARCHES);
    }

    float width = min(SHARPEST + 0.075 * gaps / max(found, 1.0), SOFTEST);
    float shade = 0.0;
    for (int index = 0; index < SAMPLES && found > 0.0; index++) {
        shade += step(1e-6, gapAt(uv + spiral(index, SAMPLES, turn) * width)) / float(SAMPLES);
    }
    // What is close to the floor also keeps the sky's light from it.
    outColor = vec4(vec3(min(0.7 * shade + 0.45 * nearness, 1.0)), 1.0);
}
