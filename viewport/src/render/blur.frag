// A Gaussian blur of nine pixels in one direction. Each outer sample falls between two of them.
uniform sampler2D picture;
uniform vec2 pixelStep;

in vec2 uv;

layout(location = 0) out vec4 outColor;

vec4 pair(float pixels) {
    return texture(picture, uv + pixelStep * pixels) + texture(picture, uv - pixelStep * pixels);
}

void main() {
    outColor = texture(picture, uv) * 0.227027 + pair(1.384615) * 0.316216 + pair(3.230769) * 0.070270;
}
