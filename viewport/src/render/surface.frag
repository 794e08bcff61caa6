uniform vec3 eye;
uniform sampler2DArray pictures;
uniform vec4 tint;
uniform float edgeBrightness;
uniform float edgeAlpha;
uniform float edgePixels;
uniform float metal;
uniform float glow;

in vec3 worldPosition;
in vec3 worldNormal;
in vec4 surfaceColor;
in vec3 edges;
in vec3 surfaceTexel;

layout(location = 0) out vec4 outColor;

const vec3 KEY_LIGHT = vec3(0.48, 0.76, 0.44);

void main() {
    vec3 toEye = normalize(eye - worldPosition);
    vec3 normal = normalize(worldNormal);
    normal = dot(normal, toEye) < -0.2 ? -normal : normal;
    float facing = abs(dot(normal, toEye));

    vec4 base = surfaceColor * tint;
    vec3 picture = texture(pictures, surfaceTexel - vec3(0.0, 0.0, 1.0)).rgb;
    base.rgb *= surfaceTexel.z > 0.5 ? picture : vec3(1.0);
    vec3 albedo = base.rgb * base.rgb;
    vec3 sky = mix(vec3(0.16, 0.15, 0.15), vec3(0.34, 0.37, 0.43), normal.y * 0.5 + 0.5);
    vec3 light = sky + vec3(0.66, 0.62, 0.55) * max(dot(normal, KEY_LIGHT), 0.0) + 0.28 * facing;
    float highlight = pow(max(dot(normal, normalize(KEY_LIGHT + toEye)), 0.0), 28.0);
    float sheen = highlight * 1.6 + pow(1.0 - facing, 3.0) * 0.7;
    vec3 lit = albedo * light * (1.0 - 0.2 * metal) + metal * sheen * (albedo + 0.12);
    vec3 shaded = sqrt(mix(lit, albedo * max(glow, 1.0), min(glow, 1.0)));

    vec3 pixels = edges / max(fwidth(edges), 1e-6);
    float edge = clamp(edgePixels - min(pixels.x, min(pixels.y, pixels.z)), 0.0, 1.0);
    // What has no fill at all, such as a zone, keeps its edges faint too.
    float edgeCover = edgeAlpha * (surfaceColor.a > 0.0 ? 1.0 : 0.5);
    outColor = mix(vec4(shaded, base.a), vec4(shaded * edgeBrightness, edgeCover), edge);
}
