//! Moves a mesh's vertices for good, with all that has a direction.

use glam::{Mat3, Mat4, Vec3};

use super::Mesh;

impl Mesh {
    /// The mesh with its vertices where the bones put them, and its faces still outward.
    pub(crate) fn placed(&self, bones: &[Mat4]) -> Self {
        let mut placed = self.wound_for(bones).unwrap_or_else(|| self.clone());
        placed.move_vertices(|vertex| Some(self.skinning(vertex, bones)));
        placed
    }

    /// A bone that mirrors turns its triangles inside out. This turns them round beforehand, so
    /// that they face outward once they are skinned. `None` if nothing is mirrored.
    pub fn wound_for(&self, bones: &[Mat4]) -> Option<Self> {
        if bones.iter().all(|bone| bone.determinant() >= 0.0) {
            return None;
        }
        let is_mirrored = |vertex| self.skinning(vertex, bones).determinant() < 0.0;
        let mirrored: Vec<bool> = (0..self.positions.len()).map(is_mirrored).collect();
        if !mirrored.contains(&true) {
            return None;
        }
        let mut wound = self.clone();
        wound.turn_round(|vertex| mirrored[vertex]);
        Some(wound)
    }

    pub(super) fn turn_round(&mut self, is_mirrored: impl Fn(usize) -> bool) {
        for triangle in &mut self.triangles {
            if is_mirrored(triangle[0] as usize) {
                triangle.swap(1, 2);
            }
        }
        for (vertex, tangent) in self.authored.tangents.iter_mut().enumerate() {
            if is_mirrored(vertex) {
                tangent.w = -tangent.w;
            }
        }
    }

    /// Moves each vertex that `matrix_of` has a matrix for. The winding stays as it is.
    pub(crate) fn move_vertices(&mut self, matrix_of: impl Fn(usize) -> Option<Mat4>) {
        for vertex in 0..self.positions.len() {
            let Some(matrix) = matrix_of(vertex) else {
                continue;
            };
            let linear = Mat3::from_mat4(matrix);
            self.positions[vertex] = matrix.transform_point3(self.positions[vertex]);
            for morph in &mut self.morphs {
                morph[vertex] = linear * morph[vertex];
            }
            if let Some(tangent) = self.authored.tangents.get_mut(vertex) {
                *tangent = (linear * tangent.truncate()).extend(tangent.w);
            }

            let for_normals = linear.inverse().transpose();
            let normal = for_normals * self.normals[vertex];
            self.normals[vertex] = normal.normalize_or(Vec3::Y);
            for morph in &mut self.authored.morph_normals {
                if let Some(shift) = morph.get_mut(vertex) {
                    let moved = for_normals * *shift / normal.length();
                    *shift = if moved.is_finite() { moved } else { Vec3::ZERO };
                }
            }
        }
    }
}
