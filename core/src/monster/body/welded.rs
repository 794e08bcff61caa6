//! A model's meshes as one surface with shared vertices, which is what meshopt can simplify.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3};
use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};

use super::simplify::ModelTier;
use crate::media::model::{Mesh, Model};

/// How much a slip of the picture counts, where a move of the surface by the model's size counts as one.
const UV_WEIGHT: f32 = 0.5;

/// Simplified together, the meshes stay closed where they meet, and triangles go where they matter.
/// What is left of the vertices is as it was, so the skinning holds.
pub(super) struct Welded<'a> {
    pieces: Vec<Piece<'a>>,
    /// Of all meshes, at rest.
    points: Vec<[f32; 3]>,
    /// Zero where there is no picture.
    uvs: Vec<[f32; 2]>,
    /// Each is the first of the vertices that are alike. A faceted mesh repeats a vertex for each face,
    /// which would leave no edge to collapse.
    indices: Vec<u32>,
    /// For each vertex, another that is alike. Following these from the first one visits them all.
    next_alike: Vec<Option<u32>>,
}

struct Piece<'a> {
    mesh: &'a Arc<Mesh>,
    vertices: Range<u32>,
    indices: Range<usize>,
}

impl<'a> Welded<'a> {
    pub fn of(meshes: &'a [Arc<Mesh>], model: &Model, bones: &[Mat4]) -> Self {
        let mut welded = Self {
            pieces: Vec::new(),
            points: Vec::new(),
            uvs: Vec::new(),
            indices: Vec::new(),
            next_alike: Vec::new(),
        };
        for mesh in meshes {
            let has_picture = model.materials[mesh.material].images().next().is_some();
            welded.add(mesh, has_picture, bones);
        }
        welded
    }

    fn add(&mut self, mesh: &'a Arc<Mesh>, has_picture: bool, bones: &[Mat4]) {
        let first_vertex = self.points.len() as u32;
        let first_index = self.indices.len();
        self.points
            .extend(mesh.skinned(bones).map(<[f32; 3]>::from));
        self.next_alike.resize(self.points.len(), None);

        let mut firsts = HashMap::new();
        let mut first_alike = Vec::with_capacity(mesh.positions.len());
        for (at, position) in mesh.positions.iter().enumerate() {
            let vertex = first_vertex + at as u32;
            // Adding zero turns -0 into 0.
            let position = (*position + 0.0).to_array().map(f32::to_bits);
            let uv = if has_picture {
                mesh.uvs[at]
            } else {
                Vec2::ZERO
            };
            self.uvs.push(uv.to_array());
            let uv = uv.to_array().map(f32::to_bits);
            let first = *firsts
                .entry((position, uv, mesh.main_bone(at)))
                .or_insert(vertex);
            if first != vertex {
                self.next_alike[vertex as usize] = self.next_alike[first as usize].replace(vertex);
            }
            first_alike.push(first);
        }

        let corners = mesh.triangles.as_flattened().iter();
        self.indices
            .extend(corners.map(|&index| first_alike[index as usize]));
        self.pieces.push(Piece {
            mesh,
            vertices: first_vertex..self.points.len() as u32,
            indices: first_index..self.indices.len(),
        });
    }

    /// Keeps the topology, and stops at `share` of the triangles or before the surface moves by `max_error`.
    pub fn simplified(&self, share: f32, max_error: f32) -> ModelTier {
        let mut error = 0.0;
        let Some(vertices) = adapter(&self.points) else {
            return ModelTier::default();
        };
        // Without `Sparse`, meshopt takes the repeated vertices that no index uses for seams, and keeps them all.
        // `Permissive` lets it cross a picture's seams where that costs least, and not ruin what lies between them.
        let options = SimplifyOptions::ErrorAbsolute
            | SimplifyOptions::Sparse
            | SimplifyOptions::Permissive
            | SimplifyOptions::RegularizeLight;
        let target = index_count(self.indices.len(), share);
        let indices = meshopt::simplify_with_attributes_and_locks(
            &self.indices,
            &vertices,
            self.uvs.as_flattened(),
            &[UV_WEIGHT; 2],
            size_of::<[f32; 2]>(),
            &self.borders(),
            target,
            max_error,
            options,
            Some(&mut error),
        );
        self.tier_of(&indices, error)
    }

    /// Marks the places where meshes meet, since no triangle can be of two of them.
    fn borders(&self) -> Vec<SimplifyVertex> {
        let place = |vertex: u32| self.points[vertex as usize].map(|it| (it + 0.0).to_bits());
        let mut first_pieces = HashMap::new();
        let mut flags = Vec::with_capacity(self.points.len());
        for (index, piece) in self.pieces.iter().enumerate() {
            for vertex in piece.vertices.clone() {
                let first_piece = *first_pieces.entry(place(vertex)).or_insert(index);
                flags.push(if first_piece == index {
                    SimplifyVertex::None
                } else {
                    SimplifyVertex::Protect
                });
            }
        }
        flags
    }

    /// Merges each mesh's vertices whatever that does to its topology.
    pub fn clustered(&self, share: f32) -> ModelTier {
        let mut kept = Vec::new();
        let mut worst_error: f32 = 0.0;
        for piece in &self.pieces {
            let Range { start, end } = piece.vertices;
            let Some(vertices) = adapter(&self.points[start as usize..end as usize]) else {
                continue;
            };
            let indices = self.indices[piece.indices.clone()].iter();
            let indices: Vec<u32> = indices.map(|index| index - start).collect();

            let mut error = 0.0;
            let target = index_count(indices.len(), share);
            let left = meshopt::simplify_sloppy(&indices, &vertices, target, 1.0, Some(&mut error));
            kept.extend(left.iter().map(|index| index + start));
            worst_error = worst_error.max(error * meshopt::simplify_scale(&vertices));
        }
        self.tier_of(&kept, worst_error)
    }

    /// Hands each of the triangles back to its mesh.
    fn tier_of(&self, indices: &[u32], error: f32) -> ModelTier {
        let mut by_piece = vec![Vec::new(); self.pieces.len()];
        for triangle in indices.as_chunks::<3>().0 {
            let at = self
                .pieces
                .partition_point(|piece| piece.vertices.end <= triangle[0]);
            let piece = &self.pieces[at];
            if triangle.iter().all(|it| piece.vertices.contains(it)) {
                by_piece[at].extend(self.unwelded(piece, triangle));
            }
        }

        let mut meshes = Vec::new();
        for (piece, indices) in self.pieces.iter().zip(by_piece) {
            if !indices.is_empty() {
                meshes.push(Arc::new(piece.mesh.keeping(&indices)));
            }
        }
        ModelTier {
            meshes,
            error: Some(error),
        }
    }

    /// The triangle in its mesh's own numbers. Of the vertices that are alike, each corner takes the
    /// one that faces most as the triangle does, so that hard edges stay hard.
    fn unwelded(&self, piece: &Piece<'_>, triangle: &[u32; 3]) -> [u32; 3] {
        let mesh = piece.mesh;
        let own = |vertex: u32| (vertex - piece.vertices.start) as usize;
        let [a, b, c] = triangle.map(|vertex| mesh.positions[own(vertex)]);
        let facing: Vec3 = (b - a).cross(c - a);
        let agreement = |&vertex: &u32| mesh.normals[own(vertex)].dot(facing);

        triangle.map(|first| {
            let alike = std::iter::successors(Some(first), |&it| self.next_alike[it as usize]);
            let best = alike.max_by(|a, b| agreement(a).total_cmp(&agreement(b)));
            own(best.unwrap_or(first)) as u32
        })
    }
}

fn index_count(whole: usize, share: f32) -> usize {
    ((whole / 3) as f32 * share) as usize * 3
}

/// `None` if there are no points.
fn adapter(points: &[[f32; 3]]) -> Option<VertexDataAdapter<'_>> {
    if points.is_empty() {
        return None;
    }
    VertexDataAdapter::new(bytemuck::cast_slice(points), size_of::<[f32; 3]>(), 0).ok()
}
