//! Keeps what the editor does not draw and the web export passes on.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use gltf::json::Index;
use gltf::json::mesh::{Primitive, Semantic};
use serde_json::{Value, json};

use super::Reader;
use super::meshes::attribute;
use crate::base::Refusal;
use crate::media::model::authored::{AuthoredTexture, MAX_UV_SETS, retain_textures};
use crate::media::model::{AuthoredMaterial, AuthoredVertices, Beside};

const TRANSFORM: &str = "KHR_texture_transform";

impl Reader<'_> {
    /// This comes after all that the editor draws has been read.
    pub(super) fn authored_materials(&mut self, beside: Beside<'_>) {
        let drawn_count = self.model.images.len();
        for (index, material) in self.root.materials.iter().enumerate() {
            let mut json = json!(material);
            drop_nulls(&mut json);
            // Others may point into lists of the file that are not passed on.
            keep_extensions(&mut json, |name| name.contains("_materials_"));

            let mut textures = BTreeMap::new();
            let mut uv_set_count = 0;
            retain_textures(&mut json, &mut |_, reference| {
                keep_extensions(reference, |name| name == TRANSFORM);
                let set = highest_uv_set(reference);
                if set >= MAX_UV_SETS as u64 {
                    self.model.note(&format!(
                        "pictures on UV sets past the first {MAX_UV_SETS} are left out"
                    ));
                    return false;
                }
                uv_set_count = uv_set_count.max(set as usize + 1);
                if let Some(index) = reference["index"].as_u64() {
                    textures.extend(self.authored_texture(index, beside).map(|it| (index, it)));
                }
                true
            });
            self.model.materials[index].authored = Some(Arc::new(AuthoredMaterial {
                json,
                textures,
                uv_set_count,
            }));
        }

        // A primitive that names no material gets glTF's default one.
        self.model.materials[self.root.materials.len()].authored =
            Some(Arc::new(AuthoredMaterial {
                json: json!({}),
                textures: BTreeMap::new(),
                uv_set_count: 0,
            }));
        self.model.extension_images = self.model.images.split_off(drawn_count);
    }

    fn authored_texture(&mut self, index: u64, beside: Beside<'_>) -> Option<AuthoredTexture> {
        let index = Index::new(index.try_into().ok()?);
        let image = self.image(Some(index), beside).unwrap_or_else(|cause| {
            self.model.missing_pictures.push(cause);
            None
        })?;
        let sampler = self
            .root
            .get(index)?
            .sampler
            .and_then(|it| self.root.get(it));
        let mut sampler = sampler.map(|it| json!(it));
        if let Some(sampler) = &mut sampler {
            drop_nulls(sampler);
            keep_extensions(sampler, |_| false);
        }
        Some(AuthoredTexture { image, sampler })
    }

    pub(super) fn authored_vertices(
        &mut self,
        primitive: &Primitive,
    ) -> Result<AuthoredVertices, Refusal> {
        let of = |semantic| attribute(primitive, semantic);
        let mut authored = AuthoredVertices {
            is_flat: of(Semantic::Normals).is_none(),
            colors: self.linear_colors(primitive)?,
            tangents: self.tangents(primitive),
            ..AuthoredVertices::default()
        };
        for accessor in (0..MAX_UV_SETS as u32).map_while(|set| of(Semantic::TexCoords(set))) {
            let (uvs, _) = self.accessors.mended_vectors(Some(accessor))?;
            authored.uv_sets.push(uvs);
        }
        for target in primitive.targets.iter().flatten() {
            let (normals, _) = self.accessors.mended_vectors(target.normals)?;
            authored.morph_normals.push(normals);
        }
        if of(Semantic::Colors(1)).is_some() {
            self.model
                .note("only its first set of vertex colours is kept");
        }
        Ok(authored)
    }

    /// None if any is bad, since a viewer can work out its own.
    fn tangents(&mut self, primitive: &Primitive) -> Vec<Vec4> {
        let accessor = attribute(primitive, Semantic::Tangents);
        self.accessors.vectors(accessor).unwrap_or_default()
    }

    fn linear_colors(&mut self, primitive: &Primitive) -> Result<Vec<Vec4>, Refusal> {
        let accessor = attribute(primitive, Semantic::Colors(0));
        if accessor.is_some_and(|it| self.accessors.width(it) == 4) {
            return self.accessors.vectors(accessor);
        }
        let opaque: Vec<Vec3> = self.accessors.vectors(accessor)?;
        Ok(opaque.iter().map(|it| it.extend(1.0)).collect())
    }
}

/// A transform may name another set than its texture does, and not every viewer reads it.
fn highest_uv_set(reference: &Value) -> u64 {
    let sets = [
        &reference["texCoord"],
        &reference["extensions"][TRANSFORM]["texCoord"],
    ];
    sets.into_iter()
        .filter_map(Value::as_u64)
        .max()
        .unwrap_or(0)
}

fn keep_extensions(owner: &mut Value, keep: impl Fn(&str) -> bool) {
    let Some(entries) = owner.as_object_mut() else {
        return;
    };
    if let Some(Value::Object(mut extensions)) = entries.remove("extensions") {
        extensions.retain(|name, value| keep(name) && value.is_object());
        if !extensions.is_empty() {
            entries.insert("extensions".to_owned(), extensions.into());
        }
    }
}

/// The `gltf` crate writes them for some values that the file did not have.
fn drop_nulls(value: &mut Value) {
    if let Some(entries) = value.as_object_mut() {
        entries.retain(|_, it| !it.is_null());
        entries.values_mut().for_each(drop_nulls);
    }
}
