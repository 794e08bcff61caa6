// The stage's light: a warm key that casts shadows, a cool fill, two rims from behind, and a sky.
uniform vec3 toKey;
// Turns the other lights round with the camera.
uniform mat3 lightTurn;
uniform mat4 toLight;
// Half the width of what the key light sees; 0 where there are no shadows.
uniform float shadowRadius;
uniform sampler2D depths;

const float DEPTH_SIDE = 768.0;
const vec3 KEY = vec3(1.22, 1.1, 0.93), FILL = vec3(0.13, 0.16, 0.22), RIM = vec3(0.52, 0.6, 0.76);
const vec3 TO_FILL = vec3(0.74, 0.16, 0.65), TO_RIM = vec3(0.7, 0.36, -0.62), TO_KICK = vec3(-0.66, 0.2, -0.72);

struct Surface {
    vec3 normal;
    vec3 toEye;
    vec3 diffuse;
    // The share of light that it reflects when it is faced.
    vec3 specular;
    float roughness;
};

// The share of the key light that arrives, smoothed over three texels each way.
float unshadowed(vec3 faceNormal) {
    float texel = 2.0 * shadowRadius / DEPTH_SIDE;
    vec3 seen = (toLight * vec4(worldPosition + faceNormal * 3.0 * texel, 1.0)).xyz * 0.5 + 0.5;
    vec2 inTexels = seen.xy * DEPTH_SIDE;
    vec2 share = fract(inTexels);
    vec3 across = vec3(1.0 - share.x, 1.0, share.x), down = vec3(1.0 - share.y, 1.0, share.y);

    float sum = 0.0;
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            ivec2 at = clamp(ivec2(inTexels) + ivec2(x - 1, y - 1), 0, int(DEPTH_SIDE) - 1);
            sum += across[x] * down[y] * step(seen.z - 0.6 / DEPTH_SIDE, texelFetch(depths, at, 0).r);
        }
    }
    return shadowRadius > 0.0 ? sum / 4.0 : 1.0;
}

// Lambert's diffuse light and a GGX highlight, from a lamp that makes white look white.
vec3 lamp(Surface surface, vec3 toLamp) {
    vec3 halfway = normalize(toLamp + surface.toEye + 1e-5);
    float facing = max(dot(surface.normal, toLamp), 0.0);
    float seen = max(dot(surface.normal, surface.toEye), 0.02);
    float aligned = max(dot(surface.normal, halfway), 0.0);

    // A lamp has some width, so that even a mirror shows more than a point.
    float slope = max(surface.roughness * surface.roughness, 0.04);
    float peak = slope / (aligned * aligned * (slope * slope - 1.0) + 1.0);
    float visible = 0.5 / mix(2.0 * facing * seen, facing + seen, slope);
    float grazing = 1.0 - max(dot(halfway, surface.toEye), 0.0);
    vec3 fresnel = mix(surface.specular, vec3(1.0), grazing * grazing * grazing * grazing * grazing);
    return (surface.diffuse + fresnel * min(peak * peak * visible, 24.0)) * facing;
}

// The light from all around, as a surface of this roughness mirrors it.
vec3 sky(vec3 direction, float roughness) {
    float blur = mix(0.06, 1.1, roughness);
    vec3 above = mix(vec3(0.62, 0.62, 0.64), vec3(0.36, 0.42, 0.54), abs(direction.y));
    return mix(vec3(0.2, 0.185, 0.18), above, smoothstep(-blur, blur, direction.y));
}

vec3 lightOn(Surface surface, vec3 faceNormal, float openness) {
    float keyShare = unshadowed(faceNormal);
    vec3 direct = KEY * keyShare * lamp(surface, toKey)
        + FILL * lamp(surface, lightTurn * TO_FILL)
        + RIM * (lamp(surface, lightTurn * TO_RIM) + 0.3 * lamp(surface, lightTurn * TO_KICK));

    float edge = 1.0 - max(dot(surface.normal, surface.toEye), 0.0);
    edge *= edge * edge;
    vec3 mirrored = mix(surface.specular, max(surface.specular, 1.0 - surface.roughness), 0.6 * edge * edge);
    vec3 around = 0.42 * surface.diffuse * sky(surface.normal, 1.0)
        + mirrored * sky(reflect(-surface.toEye, surface.normal), surface.roughness);
    // A faint sheen of no colour of its own, by which even black shows its form.
    vec3 sheen = (0.006 + 0.07 * edge) * sky(surface.normal, 1.0);
    return direct + (around + sheen) * openness * mix(0.86, 1.0, keyShare * max(dot(surface.normal, toKey), 0.0));
}
