//! Materials with all that the artist gave them: every picture, sampler and extension.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use super::Writer;
use crate::media::model::authored::retain_textures;
use crate::media::model::{AuthoredMaterial, Model, ModelMaterial, Pbr, Wrap};
use crate::media::picture::to_linear;

/// What has been written, so that each thing is written once.
#[derive(Default)]
pub(super) struct Written {
    /// By the address of a model, and its image. `None` for one that does not decode.
    images: HashMap<(usize, usize), Option<usize>>,
    /// By their list and their JSON.
    entries: HashMap<(&'static str, String), usize>,
    pub extensions: BTreeSet<String>,
}

impl Writer {
    fn add_once(&mut self, list: &'static str, entry: Value) -> usize {
        let key = (list, entry.to_string());
        if let Some(&known) = self.written.entries.get(&key) {
            return known;
        }
        let index = self.add(list, entry);
        self.written.entries.insert(key, index);
        index
    }

    fn whole_image(&mut self, model: &Model, index: usize) -> Option<usize> {
        let key = (std::ptr::from_ref(model).addr(), index);
        if let Some(&known) = self.written.images.get(&key) {
            return known;
        }
        let image = model.any_image(index).portable().map(|(bytes, format)| {
            let view = self.view(&bytes, None);
            self.add(
                "images",
                json!({ "bufferView": view, "mimeType": format.to_mime_type() }),
            )
        });
        self.written.images.insert(key, image);
        image
    }

    fn sampled_texture(
        &mut self,
        model: &Model,
        image: usize,
        sampler: Option<&Value>,
    ) -> Option<usize> {
        let mut texture = json!({ "source": self.whole_image(model, image)? });
        if let Some(sampler) = sampler {
            texture["sampler"] = self.add_once("samplers", sampler.clone()).into();
        }
        Some(self.add_once("textures", texture))
    }

    /// `None` for a material that has no more to it than the plain kind holds.
    pub(super) fn whole_material(
        &mut self,
        material: &ModelMaterial,
        model: Option<&Model>,
    ) -> Option<usize> {
        let mut entry = match (&material.authored, model) {
            (Some(authored), Some(model)) => self.authored_entry(authored, model),
            _ => self.pbr_entry(material, material.pbr.as_ref()?, model),
        };
        entry["name"] = material.name.as_str().into();
        note_extensions(&entry, &mut self.written.extensions);
        Some(self.add_once("materials", entry))
    }

    fn authored_entry(&mut self, authored: &AuthoredMaterial, model: &Model) -> Value {
        let mut entry = authored.json.clone();
        let mut lost = Vec::new();
        retain_textures(&mut entry, &mut |key, reference| {
            let own = reference["index"]
                .as_u64()
                .and_then(|it| authored.textures.get(&it));
            let texture =
                own.and_then(|it| self.sampled_texture(model, it.image, it.sampler.as_ref()));
            match texture {
                Some(index) => reference["index"] = index.into(),
                None => lost.push(key.to_owned()),
            }
            texture.is_some()
        });
        for key in lost {
            do_without(&mut entry, &key);
        }
        entry
    }

    fn pbr_entry(&mut self, material: &ModelMaterial, pbr: &Pbr, model: Option<&Model>) -> Value {
        let [red, green, blue] = material.color.map(to_linear);
        let strength = pbr.emissive.max_element().max(1.0);
        let mut entry = json!({
            "pbrMetallicRoughness": {
                "baseColorFactor": [red, green, blue, pbr.alpha.clamp(0.0, 1.0)],
                "metallicFactor": pbr.metal.clamp(0.0, 1.0),
                "roughnessFactor": pbr.roughness.clamp(0.0, 1.0),
            },
            "emissiveFactor": (pbr.emissive / strength).max(glam::Vec3::ZERO),
            "doubleSided": pbr.is_double_sided,
        });
        if strength > 1.0 {
            entry["extensions"]["KHR_materials_emissive_strength"] =
                json!({ "emissiveStrength": strength });
        }
        if pbr.is_unlit {
            entry["extensions"]["KHR_materials_unlit"] = json!({});
        }
        if pbr.is_blended {
            entry["alphaMode"] = "BLEND".into();
        } else if material.cutoff > 0.0 {
            entry["alphaMode"] = "MASK".into();
            entry["alphaCutoff"] = material.cutoff.into();
        }
        if let Some(model) = model {
            self.add_pbr_textures(&mut entry, material.image, pbr, model);
        }
        entry
    }

    fn add_pbr_textures(
        &mut self,
        entry: &mut Value,
        base: Option<usize>,
        pbr: &Pbr,
        model: &Model,
    ) {
        let [along_u, along_v] = pbr.wraps.map(wrap_code);
        let sampler = json!({ "wrapS": along_u, "wrapT": along_v });
        let slots = [
            ("baseColorTexture", base, json!({})),
            (
                "metallicRoughnessTexture",
                pbr.metal_roughness_image,
                json!({}),
            ),
            (
                "normalTexture",
                pbr.normal_image,
                json!({ "scale": pbr.normal_scale }),
            ),
            ("emissiveTexture", pbr.emissive_image, json!({})),
            (
                "occlusionTexture",
                pbr.occlusion_image,
                json!({ "strength": pbr.occlusion_strength }),
            ),
        ];
        for (key, image, mut reference) in slots {
            let Some(image) = image else {
                continue;
            };
            let Some(texture) = self.sampled_texture(model, image, Some(&sampler)) else {
                do_without(entry, key);
                continue;
            };
            reference["index"] = texture.into();
            match key {
                "baseColorTexture" | "metallicRoughnessTexture" => {
                    entry["pbrMetallicRoughness"][key] = reference
                }
                _ => entry[key] = reference,
            }
        }
    }
}

/// Without the picture that says where they apply, metal and glow would cover the whole surface.
fn do_without(material: &mut Value, texture_key: &str) {
    match texture_key {
        "metallicRoughnessTexture" => material["pbrMetallicRoughness"]["metallicFactor"] = 0.into(),
        "emissiveTexture" => material["emissiveFactor"] = json!([0, 0, 0]),
        _ => {}
    }
}

fn wrap_code(wrap: Wrap) -> u32 {
    match wrap {
        Wrap::Repeat => gltf::json::texture::REPEAT,
        Wrap::Clamp => gltf::json::texture::CLAMP_TO_EDGE,
        Wrap::Mirror => gltf::json::texture::MIRRORED_REPEAT,
    }
}

fn note_extensions(value: &Value, names: &mut BTreeSet<String>) {
    let extensions = value["extensions"].as_object().into_iter().flatten();
    names.extend(extensions.map(|(name, _)| name.clone()));
    for (_, inner) in value.as_object().into_iter().flatten() {
        note_extensions(inner, names);
    }
}
