uniform vec3 eye;
uniform float reach;
uniform float spacing;
uniform float period;
uniform vec4 color;
uniform vec3 xColor;
uniform vec3 zColor;

in vec3 worldPosition;

layout(location = 0) out vec4 outColor;

// Lines fade out before they crowd into a haze.
float lines(vec2 cells) {
    vec2 perPixel = fwidth(cells);
    vec2 cover = (1.0 - min(abs(fract(cells - 0.5) - 0.5) / perPixel, 1.0)) * (1.0 - smoothstep(0.08, 0.3, perPixel));
    return max(cover.x, cover.y);
}

void main() {
    vec2 cells = worldPosition.xz / spacing;
    vec2 onAxis = 1.0 - min(abs(worldPosition.zx) / (1.3 * fwidth(worldPosition.zx)), 1.0);
    outColor = vec4(color.rgb, color.a * max(0.45 * lines(cells), lines(cells / period)));
    outColor = mix(mix(outColor, vec4(xColor, 0.7), onAxis.x), vec4(zColor, 0.7), onAxis.y);
    outColor.a *= 1.0 - smoothstep(0.35, 1.0, distance(worldPosition, eye) / reach);
}
