//! A model's meshes as vertices.

use glam::Vec3;
use ozforge_core::model::{Mesh, Model, ModelMaterial};

use crate::Vertex;
use crate::draw::layer_number;

/// Where the material's picture is among [`crate::Layers::of_model`], if it has one that decodes.
pub(crate) fn layer_of(model: &Model, material: &ModelMaterial) -> Option<usize> {
    let (earlier, rest) = model.textures().split_at_checked(material.image?)?;
    rest.first()?.as_ref()?;
    Some(earlier.iter().flatten().count())
}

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
            texel: mesh.uvs[at].extend(layer_number(layer)),
            cutoff: (material.cutoff * 255.0) as u8,
            joints: mesh.bones[at],
            weights: mesh.weights[at].map(|weight| (weight * 255.0).round() as u8),
            ..Vertex::new(positions[at], mesh.normals[at], [red, green, blue, 255])
        }
    };
    mesh.triangles.iter().flatten().map(vertex).collect()
}
