//! A glTF's materials and vertices as the artist wrote them, kept for the web export to pass on.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec4};
use serde_json::Value;

use super::mesh::picked;

pub(crate) const MAX_UV_SETS: usize = 8;

#[derive(Debug, PartialEq)]
pub struct AuthoredMaterial {
    /// With its extensions.
    pub(crate) json: Value,
    /// By the indexes that `json` has for them. One whose picture cannot be read is not here.
    pub(crate) textures: BTreeMap<u64, AuthoredTexture>,
    /// How many UV sets a mesh needs for it.
    pub(crate) uv_set_count: usize,
}

impl AuthoredMaterial {
    /// Whether light passes through it, as through glass.
    pub(crate) fn is_transmissive(&self) -> bool {
        let factor = &self.json["extensions"]["KHR_materials_transmission"]["transmissionFactor"];
        factor.as_f64().is_some_and(|it| it > 0.0)
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct AuthoredTexture {
    /// For [`Model::any_image`](super::Model::any_image).
    pub image: usize,
    pub sampler: Option<Value>,
}

/// Visits each reference to a texture in a material, its extensions' too, with the key that it has.
/// It stays only if `keep` says so.
pub(crate) fn retain_textures(
    material: &mut Value,
    keep: &mut dyn FnMut(&str, &mut Value) -> bool,
) {
    let Some(entries) = material.as_object_mut() else {
        return;
    };
    entries.retain(|key, value| {
        if key.contains("Texture") && value.get("index").is_some() {
            return keep(key, value);
        }
        retain_textures(value, keep);
        true
    });
}

/// Each innermost list has an entry for every vertex, or is empty.
#[derive(Clone, Debug, Default)]
pub struct AuthoredVertices {
    /// With no texture's transform applied.
    pub(crate) uv_sets: Vec<Vec<Vec2>>,
    /// `w` tells which way the bitangent points.
    pub(crate) tangents: Vec<Vec4>,
    /// In linear light, with alpha.
    pub(crate) colors: Vec<Vec4>,
    /// For each morph target, how far it moves each normal.
    pub(crate) morph_normals: Vec<Vec<Vec3>>,
    /// The file gives no normals, which in glTF means that each face is flat.
    pub(crate) is_flat: bool,
}

impl AuthoredVertices {
    pub(super) fn of_vertices(&self, used: &[u32]) -> Self {
        Self {
            uv_sets: self.uv_sets.iter().map(|it| picked(it, used)).collect(),
            tangents: picked(&self.tangents, used),
            colors: picked(&self.colors, used),
            morph_normals: self
                .morph_normals
                .iter()
                .map(|it| picked(it, used))
                .collect(),
            is_flat: self.is_flat,
        }
    }

    pub(super) fn numbers_a_vertex(&self) -> usize {
        let fours = [&self.tangents, &self.colors]
            .into_iter()
            .filter(|it| !it.is_empty());
        2 * self.uv_sets.len() + 3 * self.morph_normals.len() + 4 * fours.count()
    }

    /// There are `count` vertices before, and `total` after.
    pub(super) fn append(&mut self, other: &Self, count: usize, total: usize) {
        if count == 0 {
            self.clone_from(other);
            return;
        }
        append_lists(&mut self.uv_sets, &other.uv_sets, count, total);
        append_lists(&mut self.morph_normals, &other.morph_normals, count, total);
        append_list(&mut self.colors, &other.colors, Vec4::ONE, count, total);
        // No tangent can stand in for a missing one, and a viewer works out its own if there are none.
        self.tangents.extend(&other.tangents);
        if self.tangents.len() != total {
            self.tangents.clear();
        }
        self.is_flat &= other.is_flat;
    }

    /// Drops each list that does not fit `count` vertices.
    pub(super) fn complete(&mut self, count: usize) {
        for uvs in &mut self.uv_sets {
            uvs.resize(count, Vec2::ZERO);
        }
        clear_unless(&mut self.tangents, count);
        clear_unless(&mut self.colors, count);
        for normals in &mut self.morph_normals {
            clear_unless(normals, count);
        }
    }
}

fn clear_unless<T>(list: &mut Vec<T>, count: usize) {
    if list.len() != count {
        list.clear();
    }
}

fn append_list<T: Copy>(own: &mut Vec<T>, other: &[T], filler: T, count: usize, total: usize) {
    if own.is_empty() && other.is_empty() {
        return;
    }
    own.resize(count, filler);
    own.extend(other);
    own.resize(total, filler);
}

fn append_lists<T: Copy + Default>(
    own: &mut Vec<Vec<T>>,
    other: &[Vec<T>],
    count: usize,
    total: usize,
) {
    own.resize(own.len().max(other.len()), Vec::new());
    for (index, list) in own.iter_mut().enumerate() {
        let more = other.get(index).map_or(&[][..], Vec::as_slice);
        append_list(list, more, T::default(), count, total);
    }
}
