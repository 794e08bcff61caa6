// A square under the eye, as two triangles.
uniform mat4 viewProjection;
// Swaps two axes, to stand the grid up in a front or side view.
uniform mat3 plane;
uniform vec3 eye;
uniform float reach;

out vec3 worldPosition;

void main() {
    vec2 corner = vec2((0x16 >> gl_VertexID) & 1, (0x34 >> gl_VertexID) & 1) * 2.0 - 1.0;
    worldPosition = vec3(eye.x + corner.x * reach, 0.0, eye.z + corner.y * reach);
    // Drawn a little nearer, so that it shows on a floor whose top is at 0.
    gl_Position = viewProjection * vec4(plane * mix(worldPosition, eye, 0.001), 1.0);
}
