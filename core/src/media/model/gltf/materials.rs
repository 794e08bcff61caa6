//! A glTF's materials, and the pictures that give them their base colour.

use std::collections::HashMap;

use glam::Vec3;
use gltf::json::material::AlphaMode;
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::{Reader, accessors};
use crate::base::Refusal;
use crate::media::model::{Beside, DEFAULT_CUTOFF, Image, ModelMaterial};
use crate::media::picture::to_srgb;
use crate::refuse;

/// Where each image that has been read is in the model.
type ImagePlaces = HashMap<Index<json::Image>, usize>;

impl Reader<'_> {
    /// One more follows the file's own, for primitives that name none.
    pub(super) fn materials(&mut self, beside: Beside<'_>) -> Result<(), Refusal> {
        let mut images = ImagePlaces::new();
        for (index, material) in self.root.materials.iter().enumerate() {
            let image = self.base_color_image(material, &mut images, beside)?;
            self.model.materials.push(convert(material, index, image));
        }
        self.model.materials.push(ModelMaterial::default());
        Ok(())
    }

    /// Adds the image to the model on its first use, and returns its place there.
    fn base_color_image(
        &mut self,
        material: &json::Material,
        images: &mut ImagePlaces,
        beside: Beside<'_>,
    ) -> Result<Option<usize>, Refusal> {
        let info = material.pbr_metallic_roughness.base_color_texture.as_ref();
        let Some(texture) = info.and_then(|info| self.root.get(info.index)) else {
            return Ok(None);
        };
        let source = texture.source;
        let Some(image) = self.root.get(source) else {
            return Ok(None);
        };
        if let Some(&place) = images.get(&source) {
            return Ok(Some(place));
        }

        let bytes = match (image.buffer_view, &image.uri) {
            (Some(view), _) => self.accessors.view(view)?.into(),
            (None, Some(uri)) => accessors::fetch(uri, beside)?,
            (None, None) => refuse!("image {source} has no data"),
        };
        self.accessors.spend_bytes(bytes.len())?;

        let place = self.model.images.len();
        self.model.images.push(Image::new(bytes));
        images.insert(source, place);
        Ok(Some(place))
    }
}

fn convert(material: &json::Material, index: usize, image: Option<usize>) -> ModelMaterial {
    let pbr = &material.pbr_metallic_roughness;
    let [red, green, blue, _] = pbr.base_color_factor.0.map(to_srgb);
    let cutoff = if matches!(material.alpha_mode, Checked::Valid(AlphaMode::Opaque)) {
        0.0
    } else {
        material.alpha_cutoff.map_or(DEFAULT_CUTOFF, |it| it.0)
    };

    // A texture would say where these two apply. It is not read, so with one they apply nowhere.
    let metal = if pbr.metallic_roughness_texture.is_some() {
        0.0
    } else {
        pbr.metallic_factor.0
    };
    let glow = if material.emissive_texture.is_some() {
        0.0
    } else {
        Vec3::from(material.emissive_factor.0).max_element()
    };

    ModelMaterial {
        name: material.name.clone().unwrap_or(format!("material {index}")),
        color: [red, green, blue],
        image,
        cutoff,
        metal,
        glow,
    }
}
