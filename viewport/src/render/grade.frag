// What the game does to its finished picture: contrast, saturation, a vignette and bloom.
uniform sampler2D picture;
uniform sampler2D bloom;

in vec2 uv;

layout(location = 0) out vec4 outColor;

void main() {
    vec3 color = (texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rgb - 0.5) * 1.06 + 0.5;
    color = mix(vec3(dot(color, vec3(0.2126, 0.7152, 0.0722))), color, 1.10);
    color *= 1.0 - 2.0 * 0.22 * dot(uv - 0.5, uv - 0.5);
    outColor = vec4(clamp(color, 0.0, 1.0) + 0.85 * texture(bloom, uv).rgb, 1.0);
}
