// A square around the stage's centre, as two triangles.
uniform mat4 viewProjection;
uniform vec3 centre;
uniform float radius;

out vec3 worldPosition;

void main() {
    vec2 corner = vec2((0x16 >> gl_VertexID) & 1, (0x34 >> gl_VertexID) & 1) * 2.0 - 1.0;
    worldPosition = vec3(centre.x + corner.x * radius, 0.0, centre.z + corner.y * radius);
    gl_Position = viewProjection * vec4(worldPosition, 1.0);
}
