//! A model's triangles, and how bones and morph targets move them.

use glam::{Mat4, Vec2, Vec3};

use super::AuthoredVertices;
use crate::base::Refusal;
use crate::refuse;

/// A vertex whose weights sum to less than this follows its first bone alone.
const MIN_WEIGHT_SUM: f32 = 1e-8;

/// One primitive of one node. Each list but `triangles` and `morphs` has an entry for every vertex.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub node: usize,
    pub material: usize,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    /// sRGB; multiplies the material's.
    pub colors: Vec<[u8; 3]>,
    pub bones: Vec<[u16; 4]>,
    /// Each sums to one.
    pub weights: Vec<[f32; 4]>,
    pub triangles: Vec<[u32; 3]>,
    /// For each morph target, how far it moves each vertex.
    pub morphs: Vec<Vec<Vec3>>,
    /// What else a glTF says of the vertices.
    pub authored: AuthoredVertices,
}

/// The four of a vertex's bones that pull it most, and their weights.
pub(super) fn heaviest_four(pulls: &mut [(u16, f32)]) -> ([u16; 4], [f32; 4]) {
    pulls.sort_by(|a, b| b.1.total_cmp(&a.1));
    let first = pulls.first().map_or(0, |&(bone, _)| bone);
    let four = [0, 1, 2, 3].map(|index| pulls.get(index).copied().unwrap_or((first, 0.0)));
    (four.map(|(bone, _)| bone), four.map(|(_, weight)| weight))
}

impl Mesh {
    /// About what a vertex costs in memory, in numbers of four bytes.
    pub(super) const NUMBERS_A_VERTEX: usize = 16;

    /// Where the bones' matrices take a vertex.
    pub fn skinning(&self, vertex: usize, bones: &[Mat4]) -> Mat4 {
        let pulls = self.bones[vertex]
            .into_iter()
            .zip(self.weights[vertex])
            .filter(|&(_, weight)| weight > 0.0);
        pulls
            .map(|(bone, weight)| bones[usize::from(bone)] * weight)
            .sum()
    }

    pub fn skinned(&self, bones: &[Mat4]) -> impl Iterator<Item = Vec3> {
        let vertices = self.positions.iter().enumerate();
        vertices.map(|(vertex, &at)| self.skinning(vertex, bones).transform_point3(at))
    }

    /// The bone that pulls a vertex most.
    pub fn main_bone(&self, vertex: usize) -> usize {
        let heaviest = glam::Vec4::from(self.weights[vertex]).max_position();
        self.bones[vertex][heaviest].into()
    }

    /// The mesh of these triangles alone.
    pub(crate) fn keeping(&self, indices: &[u32]) -> Self {
        let mut used = indices.to_vec();
        used.sort_unstable();
        used.dedup();
        let renumbered = |index: u32| used.partition_point(|&other| other < index) as u32;
        let (triangles, _) = indices.as_chunks();

        Self {
            triangles: triangles.iter().map(|it| it.map(renumbered)).collect(),
            ..self.with_vertices(&used)
        }
    }

    /// The same triangles, each with three vertices of its own.
    pub(crate) fn unshared(&self) -> Self {
        let count = self.triangles.len() as u32;
        Self {
            triangles: (0..count)
                .map(|at| [0, 1, 2].map(|it| 3 * at + it))
                .collect(),
            ..self.with_vertices(self.triangles.as_flattened())
        }
    }

    /// With these of its vertices, and no triangles.
    fn with_vertices(&self, used: &[u32]) -> Self {
        Self {
            positions: picked(&self.positions, used),
            normals: picked(&self.normals, used),
            uvs: picked(&self.uvs, used),
            colors: picked(&self.colors, used),
            bones: picked(&self.bones, used),
            weights: picked(&self.weights, used),
            morphs: self.morphs.iter().map(|it| picked(it, used)).collect(),
            triangles: Vec::new(),
            authored: self.authored.of_vertices(used),
            ..*self
        }
    }

    /// Adds another mesh's triangles. A morph target that it lacks leaves them still.
    pub(crate) fn append(&mut self, other: &Self) {
        let first = self.positions.len() as u32;
        self.positions.extend(&other.positions);
        self.normals.extend(&other.normals);
        self.uvs.extend(&other.uvs);
        self.colors.extend(&other.colors);
        self.bones.extend(&other.bones);
        self.weights.extend(&other.weights);
        self.authored
            .append(&other.authored, first as usize, self.positions.len());
        let triangles = other.triangles.iter();
        self.triangles
            .extend(triangles.map(|it| it.map(|at| first + at)));

        for (index, morph) in self.morphs.iter_mut().enumerate() {
            morph.extend(other.morphs.get(index).into_iter().flatten());
            morph.resize(self.positions.len(), Vec3::ZERO);
        }
    }

    fn compute_normals(&mut self) {
        self.normals = vec![Vec3::ZERO; self.positions.len()];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|index| self.positions[index as usize]);
            for &index in triangle {
                self.normals[index as usize] += (b - a).cross(c - a);
            }
        }
        for normal in &mut self.normals {
            *normal = normal.normalize_or(Vec3::Y);
        }
    }

    /// The positions with morph targets applied.
    pub fn morphed(&self, weights: &[f32]) -> Vec<Vec3> {
        let mut positions = self.positions.clone();
        for (morph, &weight) in self.morphs.iter().zip(weights) {
            if weight == 0.0 {
                continue;
            }
            for (position, offset) in positions.iter_mut().zip(morph) {
                *position += offset * weight;
            }
        }
        positions
    }

    /// Fills in what the file left out, and refuses what cannot be drawn.
    pub(super) fn complete(&mut self, own_bone: u16) -> Result<(), Refusal> {
        let count = self.positions.len();
        let mut indices = self.triangles.iter().flatten();
        if let Some(index) = indices.find(|&&index| index as usize >= count) {
            refuse!("the index {index} is out of range: the mesh has {count} vertices");
        }

        if self.normals.len() != count {
            self.compute_normals();
        }
        self.authored.complete(count);
        self.uvs.resize(count, Vec2::ZERO);
        self.colors.resize(count, [255; 3]);
        self.bones.resize(count, [own_bone; 4]);
        self.weights.resize(count, [0.0; 4]);
        for morph in &mut self.morphs {
            morph.resize(count, Vec3::ZERO);
        }

        for weights in &mut self.weights {
            let sum: f32 = weights.iter().map(|weight| weight.max(0.0)).sum();
            *weights = if sum > MIN_WEIGHT_SUM {
                weights.map(|weight| weight.max(0.0) / sum)
            } else {
                [1.0, 0.0, 0.0, 0.0]
            };
        }
        Ok(())
    }
}

/// An empty list stays empty.
pub(super) fn picked<T: Copy>(all: &[T], indices: &[u32]) -> Vec<T> {
    if all.is_empty() {
        return Vec::new();
    }
    indices.iter().map(|&index| all[index as usize]).collect()
}
