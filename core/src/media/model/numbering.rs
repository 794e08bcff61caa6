//! The numbers by which the game, and so a clip file, knows a model's vertices.

use glam::{Mat3, Vec3};

use super::{Mesh, Model};

/// The game counts through the whole model in the order that it loads it, which is not ours.
#[derive(Debug, Default)]
pub(super) struct Numbering {
    /// For each of the model's meshes, the number of its first vertex.
    pub firsts: Vec<usize>,
    pub count: usize,
    /// The game gives each corner of an OBJ's triangles a vertex of its own.
    pub counts_corners: bool,
}

impl Numbering {
    pub fn of_corners(meshes: &[Mesh]) -> Self {
        let mut numbering = Self {
            counts_corners: true,
            ..Self::default()
        };
        for mesh in meshes {
            numbering.firsts.push(numbering.count);
            numbering.count += 3 * mesh.triangles.len();
        }
        numbering
    }

    /// The offset of each vertex of a mesh. `offsets` starts with the mesh's first.
    fn offsets_of(&self, mesh: &Mesh, offsets: &[Vec3]) -> Vec<Vec3> {
        let mut own = vec![Vec3::ZERO; mesh.positions.len()];
        if self.counts_corners {
            for (&vertex, &offset) in mesh.triangles.as_flattened().iter().zip(offsets) {
                if offset != Vec3::ZERO {
                    own[vertex as usize] = offset;
                }
            }
        } else {
            for (own, &offset) in own.iter_mut().zip(offsets) {
                *own = offset;
            }
        }
        own
    }
}

impl Model {
    /// How many vertices the game counts, those of meshes that we do not draw included.
    pub fn game_vertex_count(&self) -> usize {
        self.numbering.count
    }

    /// Each mesh's positions, moved so that at rest they are `offsets` away in the model's space.
    pub(crate) fn displaced(&self, offsets: &[Vec3]) -> Vec<Vec<Vec3>> {
        let bones = self.rest_bones();
        let mut all = Vec::with_capacity(self.meshes.len());
        for (index, mesh) in self.meshes.iter().enumerate() {
            let first = self.numbering.firsts.get(index);
            let from_first = first.and_then(|&first| offsets.get(first..));
            let own_offsets = self
                .numbering
                .offsets_of(mesh, from_first.unwrap_or_default());

            let mut positions = mesh.positions.clone();
            for (vertex, offset) in own_offsets.into_iter().enumerate() {
                if offset == Vec3::ZERO {
                    continue;
                }
                let to_model = Mat3::from_mat4(mesh.skinning(vertex, &bones));
                // A node that is scaled to nothing has no way back.
                let in_mesh = to_model.inverse() * offset;
                if in_mesh.is_finite() {
                    positions[vertex] += in_mesh;
                }
            }
            all.push(positions);
        }
        all
    }
}
