//! A model's meshes as vertices.

use glam::Vec3;
use ozforge_core::model::{Mesh, ModelMaterial};

use crate::Vertex;

/// The mesh's triangles, with `positions` in place of its own. Its picture is in `layer`.
pub(crate) fn vertices(
    mesh: &Mesh,
    positions: &[Vec3],
    material: &ModelMaterial,
    layer: Option<usize>,
) -> Vec<Vertex> {
    let vertex = |&index: &u32| {
        let at = index as usize;
        let [red, green, blue] = ozforge_core::picture::multiply(mesh.colors[at], material.color);
        Vertex {
            texel: mesh.uvs[at].extend(layer.map_or(0.0, |layer| layer as f32 + 1.0)),
            cutoff: (material.cutoff * 255.0) as u8,
            joints: mesh.bones[at],
            weights: mesh.weights[at].map(|weight| (weight * 255.0).round() as u8),
            ..Vertex::new(positions[at], mesh.normals[at], [red, green, blue, 255])
        }
    };
    mesh.triangles.iter().flatten().map(vertex).collect()
}
