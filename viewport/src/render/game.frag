// The game's own light and fog. docs/light.md gives the formulas.
uniform int lightCount;
// For each light: its position and radius (below 0 for a sun), direction and inner cone, colour and outer cone.
uniform vec4 lights[3 * MAX_LIGHTS];
uniform vec3 ambient;
// Its colour and density.
uniform vec4 fog;
uniform vec2 fogRange;
uniform int drawsBackdrops;

const float GAMMA = 2.2;

struct Sums {
    vec3 diffuse;
    vec3 specular;
    vec3 haze;
};

// GLSL's own `smoothstep` is undefined unless `from` is below `to`.
float ease(float from, float to, float value) {
    float share = clamp((value - from) / (to == from ? 1e-6 : to - from), 0.0, 1.0);
    return share * share * (3.0 - 2.0 * share);
}

Sums sumLights(vec3 normal, vec3 toEye) {
    Sums sums = Sums(vec3(0.0), vec3(0.0), vec3(0.0));
    for (int row = 0; row < 3 * lightCount; row += 3) {
        vec4 source = lights[row], aim = lights[row + 1], color = lights[row + 2];
        float radius = source.w;
        bool isSun = radius < 0.0;
        float away = distance(source.xyz, worldPosition);
        vec3 toLight = isSun ? -aim.xyz : (source.xyz - worldPosition) / max(away, 1e-6);

        float falloff = isSun ? 1.0 : 1.0 / (1.0 + 0.07 * away + 0.017 * away * away);
        falloff *= radius > 0.0 ? 1.0 - ease(0.65 * radius, radius, away) : 1.0;
        // As in the game, this is brightest behind the lamp, so a spot shines away from its target.
        float cone = ease(color.w, aim.w, dot(toLight, aim.xyz));
        vec3 arriving = color.rgb * falloff * cone;

        float facing = dot(normal, toLight);
        vec3 halfway = normalize(toLight + toEye + 1e-6);
        float fresnel = 0.03 + 0.97 * pow(1.0 - clamp(dot(toEye, halfway), 0.0, 1.0), 5.0);
        float highlight = 0.25 * pow(max(dot(normal, halfway), 0.0), 12.0) * fresnel;
        sums.diffuse += arriving * max(facing, 0.0);
        sums.specular += facing > 0.0 ? arriving * highlight : vec3(0.0);

        bool hazes = !isSun && (radius == 0.0 || away <= radius);
        sums.haze += hazes ? 0.3 * color.rgb / (1.0 + 0.1 * away) : vec3(0.0);
    }
    return sums;
}

// Bends the normal by a normal picture's pixel, in a frame that follows U and V across the screen.
vec3 bent(vec3 normal, vec3 pixel) {
    vec3 besideY = cross(dFdy(worldPosition), normal), besideX = cross(normal, dFdx(worldPosition));
    vec3 alongU = besideY * dFdx(uv.x) + besideX * dFdy(uv.x);
    vec3 alongV = besideY * dFdx(uv.y) + besideX * dFdy(uv.y);
    float scale = inversesqrt(max(max(dot(alongU, alongU), dot(alongV, alongV)), 1e-30));
    vec3 slope = pixel * 2.0 - 1.0;
    return normalize((alongU * slope.x + alongV * slope.y) * scale * normalStrength + normal * slope.z);
}

vec3 litColor(vec3 texel, Sums sums) {
    // A vertex holds its material's colour as the screen would show it.
    vec3 material = pow(surfaceColor.rgb, vec3(GAMMA));
    vec3 color = texel * ((material + sums.specular) * sums.diffuse + 0.33 * ambient * material);
    color = has(AMBIENT_ONLY) ? texel * material * ambient / 10.0 : color;
    color = has(UNLIT) ? texel * material : color;
    color = has(BACKDROP) ? texel * material * 0.55 : color;
    return has(MULTIPLY) ? color * material : color;
}

float fogShare() {
    float depth = max(distance(eye, worldPosition) - fogRange.x, 0.0);
    float ramp = clamp(depth / max(fogRange.y - fogRange.x, 0.001), 0.0, 1.0);
    return has(FOGLESS) ? 0.0 : min(1.0 - exp(-depth * fog.w), ramp);
}

void main() {
    vec3 toEye = normalize(eye - worldPosition);
    vec3 normal = normalize(worldNormal);
    vec4 picture = pictureOr(layers.x, vec4(1.0));
    vec3 ownLight = ownLightAndCutoff.rgb;
    bool isFromBehind = has(CULLED) && !gl_FrontFacing || has(ONE_SIDED) && dot(normal, toEye) < 0.0;
#ifdef HAS_MAPS
    ownLight += pictureOr(layers.z, vec4(0.0)).rgb;
    normal = bent(normal, pictureOr(layers.y, vec4(0.5, 0.5, 1.0, 1.0)).rgb);
#endif

    float alpha = opacity(picture);
    bool isCutOut = has(MASKED) && picture.a < ownLightAndCutoff.w;
    if (alpha < 0.004 || isCutOut || isFromBehind || has(BACKDROP) && drawsBackdrops == 0) {
        discard;
    }

    Sums sums = sumLights(normal, toEye);
    vec3 color = has(GLOW_ONLY) ? ownLightAndCutoff.rgb : litColor(picture.rgb, sums) + ownLight;
    color = has(AS_IS) ? picture.rgb * surfaceColor.rgb : pow(max(color, 0.0), vec3(1.0 / GAMMA));
    outColor = vec4(mix(color, fog.rgb + sums.haze, fogShare()), alpha);
}
