// Lays the picture, whose colours are multiplied by its alpha, over the background.
uniform sampler2D picture;
uniform vec3 top;
uniform vec3 bottom;

in vec2 uv;

layout(location = 0) out vec4 outColor;

void main() {
    vec4 drawn = texture(picture, uv);
    outColor = vec4(drawn.rgb + mix(bottom, top, uv.y) * (1.0 - drawn.a), 1.0);
}
