// The bright parts of the scene, which bloom.
uniform sampler2D picture;

in vec2 uv;

layout(location = 0) out vec4 outColor;

void main() {
    vec3 color = texture(picture, uv).rgb;
    outColor = vec4(color * smoothstep(0.78, 1.0, dot(color, vec3(0.2126, 0.7152, 0.0722))), 1.0);
}
