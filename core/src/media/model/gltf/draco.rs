//! Primitives that Draco has compressed.

use std::collections::HashMap;

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use gltf::json::mesh::Primitive;
use gltf::json::{Index, Root};
use serde::Deserialize;

use super::accessors::Accessors;
use crate::base::Refusal;
use crate::media::model::MAX_TRIANGLES;

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compressed {
    buffer_view: u32,
    /// Draco's id of each attribute.
    attributes: HashMap<String, u32>,
}

fn damaged(cause: impl std::fmt::Display) -> Refusal {
    Refusal(format!("its Draco data is damaged: {cause}"))
}

/// Gives the primitive's accessors their numbers, if it is compressed.
pub(super) fn unpack(
    root: &Root,
    primitive: &Primitive,
    accessors: &mut Accessors<'_>,
) -> Result<(), Refusal> {
    let Some(extension) = primitive
        .extensions
        .as_ref()
        .and_then(|it| it.others.get(DRACO))
    else {
        return Ok(());
    };
    let mut own = primitive.attributes.values().chain(&primitive.indices);
    if own.all(|&it| accessors.is_read(it)) {
        return Ok(());
    }
    let compressed = Compressed::deserialize(extension).map_err(damaged)?;
    let limits = DecodeLimits::default()
        .with_max_faces(MAX_TRIANGLES as u64)
        .with_max_points(3 * MAX_TRIANGLES as u64);
    let bytes = accessors.view(Index::new(compressed.buffer_view))?;
    let mut mesh = Mesh::new();
    MeshDecoder::new()
        .decode(
            &mut DecoderBuffer::new(bytes).with_limits(limits),
            &mut mesh,
        )
        .map_err(damaged)?;

    if let Some(indices) = primitive.indices {
        accessors.spend(3 * mesh.num_faces())?;
        let corners = mesh.faces().iter().flatten();
        accessors.supply(indices, corners.map(|it| it.0 as f32).collect());
    }
    for (semantic, &index) in &primitive.attributes {
        let (Some(&id), Some(accessor)) = (
            compressed.attributes.get(&semantic.to_string()),
            root.get(index),
        ) else {
            continue;
        };
        let attribute = mesh
            .attribute_by_unique_id(id)
            .ok_or_else(|| damaged("an attribute is missing"))?;
        let width = accessors.width(index);
        accessors.spend(mesh.num_points() * width)?;

        let mut numbers = attribute.read_f32s(mesh.num_points(), width);
        if accessor.normalized {
            let max = super::accessors::normalized_max(accessor.component_type.unwrap().0);
            for number in &mut numbers {
                *number = (*number / max).max(-1.0);
            }
        }
        accessors.supply(index, numbers);
    }
    Ok(())
}
