// A pool of light with faint lines in it, which fades into the background.
uniform vec3 eye;
uniform vec3 centre;
uniform float radius;
uniform float spacing;
uniform vec3 color;
uniform vec3 lineColor;
uniform mat4 toLight;
// 0 where there are no shadows.
uniform float shadowRadius;
uniform sampler2D shadow;

in vec3 worldPosition;

layout(location = 0) out vec4 outColor;

const vec3 SHADOW_TINT = vec3(0.42, 0.44, 0.52);

// Lines fade out before they crowd into a haze.
float lines(vec2 cells) {
    vec2 perPixel = fwidth(cells);
    vec2 cover = 1.0 - min(abs(fract(cells - 0.5) - 0.5) / perPixel, 1.0);
    cover *= 1.0 - smoothstep(0.04, 0.25, perPixel);
    return max(cover.x, cover.y);
}

void main() {
    float outward = min(distance(worldPosition.xz, centre.xz) / radius, 1.0);
    vec3 lit = mix(color, lineColor, lines(worldPosition.xz / spacing) * (1.0 - outward));

    vec2 seen = (toLight * vec4(worldPosition, 1.0)).xy;
    bool isShadowed = shadowRadius > 0.0 && max(abs(seen.x), abs(seen.y)) < 1.0;
    float shade = isShadowed ? textureLod(shadow, seen * 0.5 + 0.5, 0.0).r : 0.0;

    // A limb that goes through the floor still shows faintly, and from below the floor hides little.
    float fade = 1.0 - smoothstep(0.0, 1.0, outward);
    float cover = (eye.y > 0.0 ? 0.88 : 0.2) * fade * fade;
    vec3 tint = mix(vec3(1.0), SHADOW_TINT, shade);
    // The shadow also darkens the background, where that shows through.
    float darkening = (1.0 - tint.g) * (1.0 - cover) * step(0.0, eye.y) * min(4.0 * fade, 1.0);
    outColor = vec4(lit * tint * cover / max(cover + darkening, 1e-4), cover + darkening);
}
