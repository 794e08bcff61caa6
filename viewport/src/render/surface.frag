uniform vec3 eye;
uniform sampler2DArray pictures;
uniform vec4 tint;
uniform float edgeBrightness;
uniform float edgeAlpha;
uniform float edgePixels;
uniform float metal;
uniform float glow;
// Below 0 for the editor's own flat light.
uniform int lightCount;
// For each light: its position and radius (below 0 for a sun), direction and inner cone, colour and outer cone.
uniform vec4 lights[96];
uniform vec3 ambient;
uniform vec4 fog;

in vec3 worldPosition;
in vec3 worldNormal;
in vec4 surfaceColor;
in vec3 edges;
in vec3 surfaceTexel;
flat in vec4 ownLightAndCutoff;
flat in uint shading;

layout(location = 0) out vec4 outColor;

const vec3 KEY_LIGHT = vec3(0.48, 0.76, 0.44);
// As `Shading` has them.
const uint UNLIT = 1u, AMBIENT_ONLY = 2u, FOGLESS = 4u, MULTIPLY = 8u, ONE_SIDED = 16u;

vec3 worldLight(vec3 normal) {
    vec3 sum = ambient;
    for (int index = 0; index < 3 * lightCount && (shading & AMBIENT_ONLY) == 0u; index += 3) {
        vec4 source = lights[index], aim = lights[index + 1], color = lights[index + 2];
        vec3 toLight = source.w < 0.0 ? -aim.xyz : normalize(source.xyz - worldPosition);
        float reach = source.w < 0.0 ? 1.0 : max(1.0 - distance(source.xyz, worldPosition) / max(source.w, 1e-3), 0.0);
        float beam = clamp((dot(-toLight, aim.xyz) - color.w) / max(aim.w - color.w, 1e-3), 0.0, 1.0);
        sum += color.rgb * max(dot(normal, toLight), 0.0) * reach * beam;
    }
    return max(sum, 0.0);
}

vec3 flatlyLit(vec3 albedo, vec3 normal, vec3 toEye) {
    float facing = abs(dot(normal, toEye));
    vec3 sky = mix(vec3(0.16, 0.15, 0.15), vec3(0.34, 0.37, 0.43), normal.y * 0.5 + 0.5);
    vec3 light = sky + vec3(0.66, 0.62, 0.55) * max(dot(normal, KEY_LIGHT), 0.0) + 0.28 * facing;
    float highlight = pow(max(dot(normal, normalize(KEY_LIGHT + toEye)), 0.0), 28.0);
    float sheen = highlight * 1.6 + pow(max(1.0 - facing, 0.0), 3.0) * 0.7;
    return albedo * light * (1.0 - 0.2 * metal) + metal * sheen * (albedo + 0.12);
}

void main() {
    vec3 toEye = normalize(eye - worldPosition);
    vec3 normal = normalize(worldNormal);
    vec3 pixels = edges / max(fwidth(edges), 1e-6);
    // three-d stores pictures from the bottom row up.
    vec4 picture = texture(pictures, vec3(surfaceTexel.x, 1.0 - surfaceTexel.y, surfaceTexel.z - 1.0));
    picture = surfaceTexel.z > 0.5 ? picture : vec4(1.0);
    if (picture.a < ownLightAndCutoff.w || (shading & ONE_SIDED) != 0u && dot(normal, toEye) < 0.0) {
        discard;
    }
    normal = dot(normal, toEye) < -0.2 ? -normal : normal;

    vec4 base = surfaceColor * tint * vec4(picture.rgb, 1.0);
    vec3 lit = lightCount < 0 ? sqrt(flatlyLit(base.rgb * base.rgb, normal, toEye)) : base.rgb * worldLight(normal);
    float ownShare = (shading & UNLIT) != 0u ? 1.0 : min(glow, 1.0);
    vec3 shaded = mix(lit, base.rgb * sqrt(max(glow, 1.0)), ownShare) + ownLightAndCutoff.rgb;
    if (lightCount >= 0 && (shading & FOGLESS) == 0u) {
        shaded = mix(fog.rgb, shaded, exp(-max(fog.w, 0.0) * distance(eye, worldPosition)));
    }
    // Black, as thick as the surface is dark, dims what is behind much as multiplying does.
    vec4 face = (shading & MULTIPLY) != 0u ? vec4(vec3(0.0), 1.0 - dot(base.rgb, vec3(0.33))) : vec4(shaded, base.a);

    float edge = clamp(edgePixels - min(pixels.x, min(pixels.y, pixels.z)), 0.0, 1.0);
    // What has no fill at all, such as a zone, keeps its edges faint too.
    float edgeCover = edgeAlpha * (surfaceColor.a > 0.0 ? 1.0 : 0.5);
    outColor = mix(face, vec4(shaded * edgeBrightness, edgeCover), edge);
}
