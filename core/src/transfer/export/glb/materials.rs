//! Materials as colour, one picture, metal and glow, which any loader can show.

use glam::Vec3;
use serde_json::json;

use super::Writer;
use crate::media::model::{Model, ModelMaterial};
use crate::media::picture::to_linear;

impl Writer {
    /// The texture of one of the model's images; `None` if the image does not decode.
    fn texture(&mut self, model: &Model, index: usize) -> Option<usize> {
        let key = (std::ptr::from_ref(model).addr(), index);
        if let Some(&known) = self.textures.get(&key) {
            return Some(known);
        }

        let (bytes, format) = model.images[index].portable()?;
        let view = self.view(&bytes, None);
        let mime_type = format.to_mime_type();
        let source = self.add(
            "images",
            json!({ "bufferView": view, "mimeType": mime_type }),
        );
        let texture = self.add("textures", json!({ "source": source }));
        self.textures.insert(key, texture);
        Some(texture)
    }

    pub(super) fn material(&mut self, material: &ModelMaterial, model: Option<&Model>) -> usize {
        let texture = match (model, material.image) {
            (Some(model), Some(image)) => self.texture(model, image),
            _ => None,
        };
        let key = (material.clone(), texture);
        if let Some(known) = self.materials.iter().position(|known| *known == key) {
            return known;
        }

        let [red, green, blue] = material.color.map(to_linear);
        let mut pbr = json!({
            "baseColorFactor": [red, green, blue, 1],
            "metallicFactor": material.metal.clamp(0.0, 1.0) * 0.5,
            "roughnessFactor": 0.7,
        });
        if let Some(texture) = texture {
            pbr["baseColorTexture"] = json!({ "index": texture });
        }

        let glow = Vec3::new(red, green, blue) * material.glow.clamp(0.0, 1.0);
        let mut entry = json!({
            "name": material.name,
            "pbrMetallicRoughness": pbr,
            "emissiveFactor": glow,
            "doubleSided": true,
        });
        if material.cutoff > 0.0 {
            entry["alphaMode"] = "MASK".into();
            entry["alphaCutoff"] = material.cutoff.into();
        }
        self.materials.push(key);
        self.add("materials", entry)
    }
}
