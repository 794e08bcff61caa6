// A material of glTF's metal and roughness kind, in the stage's lights.
uniform vec4 tint;
uniform float metal;
uniform float roughness;
uniform vec3 emissive;
uniform float glow;
uniform int isUnlit;
// The layers of the metal and roughness, normal, emissive and occlusion pictures; -1 for none.
uniform vec4 mapLayers;
uniform float normalScale;
uniform float occlusionStrength;

const float GAMMA = 2.2;
// Light is shown as it is up to here, and eases toward white above.
const float KNEE = 0.8;

vec3 displayed(vec3 light) {
    float peak = max(max(light.r, light.g), max(light.b, 1e-6));
    float over = max(peak - KNEE, 0.0);
    float eased = min(peak, KNEE) + (1.0 - KNEE) * over / (over + 1.0 - KNEE);
    return pow(mix(light * eased / peak, vec3(eased), over / (over + 8.0)), vec3(1.0 / GAMMA));
}

// The tangents come from how the UVs run across the face. A normal picture's green is up, and V runs down.
vec3 bumped(vec3 normal, vec3 bump) {
    vec3 across = dFdx(worldPosition), up = dFdy(worldPosition);
    vec2 uvAcross = dFdx(uv), uvUp = dFdy(uv);
    float side = sign(uvAcross.x * uvUp.y - uvAcross.y * uvUp.x);
    vec3 alongU = (across * uvUp.y - up * uvAcross.y) * side;
    vec3 alongV = (up * uvAcross.x - across * uvUp.x) * side;
    alongU -= normal * dot(normal, alongU);
    alongV -= normal * dot(normal, alongV);
    vec3 tilt = bump.x * alongU / max(length(alongU), 1e-18) - bump.y * alongV / max(length(alongV), 1e-18);
    return normalize(normal * max(bump.z, 0.01) + tilt * normalScale);
}

void main() {
    vec3 toEye = normalize(eye - worldPosition);
    vec3 faceNormal = cross(dFdx(worldPosition), dFdy(worldPosition));
    faceNormal /= max(length(faceNormal), 1e-18);
    vec3 normal = normalize(worldNormal);
    normal = dot(normal, faceNormal) < 0.0 ? -normal : normal;

    vec4 picture = vec4(1.0);
    vec2 finish = vec2(roughness, metal);
    vec3 emitted = emissive;
    float openness = 1.0;
#ifdef HAS_PICTURE
    picture = wrappedPicture(layers.x - 1, picture);
#endif
#ifdef HAS_MAPS
    // Each test is the same for the whole draw call.
    if (mapLayers.x >= 0.0) {
        finish *= wrappedPicture(int(mapLayers.x), vec4(1.0)).gb;
    }
    if (mapLayers.y >= 0.0) {
        normal = bumped(normal, wrappedPicture(int(mapLayers.y), vec4(1.0)).rgb * 2.0 - 1.0);
    }
    if (mapLayers.z >= 0.0) {
        emitted *= pow(wrappedPicture(int(mapLayers.z), vec4(1.0)).rgb, vec3(GAMMA));
    }
    if (mapLayers.w >= 0.0) {
        openness = mix(1.0, wrappedPicture(int(mapLayers.w), vec4(1.0)).r, occlusionStrength);
    }
#endif
    float cover = coverage(picture);
    if (cover <= 0.0) {
        discard;
    }

    vec3 color = surfaceColor.rgb * tint.rgb * picture.rgb;
    vec3 base = pow(color, vec3(GAMMA));
    finish = clamp(finish, 0.0, 1.0);
    Surface surface = Surface(normal, toEye, base * (1.0 - finish.y), mix(vec3(0.04), base, finish.y), finish.x);
    vec3 light = mix(lightOn(surface, faceNormal, openness), 1.5 * base, glow) + emitted;
    outColor = vec4(isUnlit != 0 ? color : displayed(light), cover);
}
