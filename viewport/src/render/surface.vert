uniform mat4 viewProjection;
uniform vec3 eye;
// Four texels for each joint: the columns of its matrix.
uniform sampler2D joints;
uniform int isSkinned;
// The share of its distance by which a vertex is drawn nearer, to win against a surface it lies in.
uniform float lift;

in vec3 position;
in vec3 normal;
in vec3 texel;
in uvec4 color;
in uvec4 edgesAndJoint;

out vec3 worldPosition;
out vec3 worldNormal;
out vec4 surfaceColor;
out vec3 edges;
out vec3 surfaceTexel;

void main() {
    worldPosition = position;
    worldNormal = normal;
    if (isSkinned != 0) {
        int first = int(edgesAndJoint.w) * 4;
        mat4 joint = mat4(
            texelFetch(joints, ivec2(first, 0), 0), texelFetch(joints, ivec2(first + 1, 0), 0),
            texelFetch(joints, ivec2(first + 2, 0), 0), texelFetch(joints, ivec2(first + 3, 0), 0));
        worldPosition = (joint * vec4(position, 1.0)).xyz;
        mat3 cofactors = mat3(
            cross(joint[1].xyz, joint[2].xyz), cross(joint[2].xyz, joint[0].xyz), cross(joint[0].xyz, joint[1].xyz));
        worldNormal = cofactors * normal;
    }
    surfaceTexel = texel;
    surfaceColor = vec4(color) / 255.0;
    edges = vec3(edgesAndJoint.xyz) / 255.0;
    gl_Position = viewProjection * vec4(mix(worldPosition, eye, lift), 1.0);
}
