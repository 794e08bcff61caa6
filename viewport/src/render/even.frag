// The editor's own light, in which every face can be seen and has its edges drawn.
uniform vec4 tint;
uniform float edgeBrightness;
uniform float edgeAlpha;
// Its alpha is 1 if edges have this colour, and 0 if they have their face's.
uniform vec4 edgeColor;
uniform float edgePixels;
uniform float relief;
uniform float metal;
uniform float glow;
uniform int isBlended;

const vec3 KEY_LIGHT = vec3(0.48, 0.76, 0.44);
// The game draws carving brushes whole; the colour warns that they also carve.
const vec3 CARVING_COLOR = vec3(0.84, 0.43, 0.38);

vec3 evenlyLit(vec3 albedo, vec3 normal, vec3 toEye) {
    float facing = abs(dot(normal, toEye));
    vec3 sky = mix(vec3(0.16, 0.15, 0.15), vec3(0.34, 0.37, 0.43), normal.y * 0.5 + 0.5);
    vec3 light = sky + vec3(0.66, 0.62, 0.55) * max(dot(normal, KEY_LIGHT), 0.0) + 0.28 * facing;
    float highlight = pow(max(dot(normal, normalize(KEY_LIGHT + toEye)), 0.0), 28.0);
    float sheen = highlight * 1.6 + pow(max(1.0 - facing, 0.0), 3.0) * 0.7;
    return albedo * light * (1.0 - 0.2 * metal) + metal * sheen * (albedo + 0.12);
}

// With no picture to tell them apart, floors are light and warm, walls darker and cool, and ceilings darkest.
vec3 bareTone(vec3 normal) {
    vec3 wall = vec3(0.94, 0.99, 1.08) * (0.66 + 0.1 * dot(normal.xz, vec2(0.95, 0.3)));
    vec3 level = normal.y > 0.0 ? vec3(1.07, 1.03, 0.95) : vec3(0.46, 0.42, 0.39);
    return mix(wall, level, smoothstep(0.2, 0.9, abs(normal.y)));
}

void main() {
    vec3 toEye = normalize(eye - worldPosition);
    vec3 normal = normalize(worldNormal);
    vec3 pixels = edges / max(fwidth(edges), 1e-6);
    vec4 picture = pictureOr(layers.x, vec4(1.0));
    // As bright as the game shows it, which adds a glow twice.
    vec3 ownLight = 2.0 * pow(ownLightAndCutoff.rgb, vec3(1.0 / 2.2));
#ifdef HAS_MAPS
    ownLight += pow(pictureOr(layers.z, vec4(0.0)).rgb, vec3(1.0 / 2.2));
#endif
    if (picture.a < ownLightAndCutoff.w || has(GLOW_ONLY) || has(ONE_SIDED) && dot(normal, toEye) < 0.0) {
        discard;
    }
    normal = dot(normal, toEye) < -0.2 ? -normal : normal;
    normal = normalize(normal * vec3(relief, 1.0, relief));

    vec3 base = has(CARVES) ? CARVING_COLOR : surfaceColor.rgb * tint.rgb * picture.rgb;
    vec3 lit = has(BARE) ? base * bareTone(normal) : sqrt(evenlyLit(base * base, normal, toEye));
    float ownShare = has(UNLIT | AS_IS) ? 1.0 : min(glow, 1.0);
    vec3 shaded = mix(lit, base * sqrt(max(glow, 1.0)), ownShare);
    // The glow takes the place of as much light, so that its colour shows.
    shaded = shaded * max(1.0 - max(ownLight.r, max(ownLight.g, ownLight.b)), 0.0) + ownLight;
    float alpha = isBlended != 0 ? opacity(picture) * tint.a : 1.0;

    // In a wireframe, what is round has no edges and shows by its rim.
    alpha += edgeColor.a * 0.5 * pow(1.0 - abs(dot(normal, toEye)), 4.0);

    float edge = clamp(edgePixels - min(pixels.x, min(pixels.y, pixels.z)), 0.0, 1.0);
    // What has no fill at all, such as a zone, keeps its edges faint too.
    float edgeCover = edgeAlpha * (surfaceColor.a > 0.0 ? 1.0 : 0.5);
    vec3 edgeShade = mix(shaded * edgeBrightness, has(CARVES) ? CARVING_COLOR : edgeColor.rgb, edgeColor.a);
    outColor = mix(vec4(shaded, min(alpha, 1.0)), vec4(edgeShade, edgeCover), edge);
}
