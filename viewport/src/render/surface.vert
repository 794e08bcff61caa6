uniform mat4 viewProjection;
uniform vec3 eye;
// Four texels for each joint: the columns of its matrix.
uniform sampler2D jointMatrices;
uniform int isSkinned;
// The share of its distance by which a vertex is drawn nearer, to win against a surface it lies in.
uniform float lift;
uniform float clock;
uniform int isSky;

in vec3 position;
in vec3 normal;
in vec3 texel;
in uvec4 color;
in uvec4 edgesAndCutoff;
in uvec4 glowAndShading;
in uvec4 maps;
in ivec2 pan;
in uvec4 joints;
in uvec4 weights;
// The columns of the matrix that places this copy.
in vec4 placeX;
in vec4 placeY;
in vec4 placeZ;
in vec4 placeW;

out vec3 worldPosition;
out vec3 worldNormal;
out vec4 surfaceColor;
out vec3 edges;
out vec2 uv;
// The colour's picture, the normal picture and the emissive one, each counted from 1.
flat out ivec3 layers;
flat out float normalStrength;
flat out vec4 ownLightAndCutoff;
flat out uint shading;

mat4 joint(uint index) {
    int first = int(index) * 4;
    return mat4(
        texelFetch(jointMatrices, ivec2(first, 0), 0), texelFetch(jointMatrices, ivec2(first + 1, 0), 0),
        texelFetch(jointMatrices, ivec2(first + 2, 0), 0), texelFetch(jointMatrices, ivec2(first + 3, 0), 0));
}

void main() {
    mat4 frame = mat4(placeX, placeY, placeZ, placeW);
    if (isSkinned != 0) {
        vec4 share = vec4(weights) / max(dot(vec4(weights), vec4(1.0)), 1.0);
        frame *= joint(joints.x) * share.x + joint(joints.y) * share.y + joint(joints.z) * share.z + joint(joints.w) * share.w;
    }
    worldPosition = (frame * vec4(position, 1.0)).xyz;
    mat3 cofactors = mat3(
        cross(frame[1].xyz, frame[2].xyz), cross(frame[2].xyz, frame[0].xyz), cross(frame[0].xyz, frame[1].xyz));
    worldNormal = cofactors * normal;
    uv = texel.xy + fract(vec2(pan) * 0.001 * clock);
    layers = ivec3(texel.z, maps.xy);
    normalStrength = float(maps.z) * 0.01;
    surfaceColor = vec4(color) / 255.0;
    edges = vec3(edgesAndCutoff.xyz) / 255.0;
    ownLightAndCutoff = vec4(vec3(glowAndShading.xyz) * 0.001, float(edgesAndCutoff.w) / 255.0);
    shading = glowAndShading.w;
    gl_Position = viewProjection * vec4(mix(worldPosition, eye, lift), 1.0);
    // Behind everything else.
    gl_Position.z = isSky != 0 ? gl_Position.w * 0.9999999 : gl_Position.z;
}
