//! A glTF's materials and their pictures.

use glam::Vec3;
use gltf::json::material::AlphaMode;
use gltf::json::texture::WrappingMode;
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::{Reader, accessors};
use crate::base::Refusal;
use crate::media::model::{Beside, DEFAULT_CUTOFF, Image, ModelMaterial, Pbr, Wrap, outside, webp};
use crate::media::picture::to_srgb;
use crate::refuse;

impl Reader<'_> {
    /// One more follows the file's own, for primitives that name none.
    pub(super) fn materials(&mut self, beside: Beside<'_>) -> Result<(), Refusal> {
        for (index, material) in self.root.materials.iter().enumerate() {
            let base = material.pbr_metallic_roughness.base_color_texture.as_ref();
            let image = self.image(base.map(|it| it.index), beside)?;
            self.model.materials.push(convert(material, index, image));
        }
        self.model.materials.push(ModelMaterial::default());
        Ok(())
    }

    /// Gives each material its [`Pbr`]. A model is usable without a map, so one that cannot be read
    /// is only noted.
    pub(super) fn surfaces(&mut self, beside: Beside<'_>) {
        let base_count = self.model.images.len();
        for (index, material) in self.root.materials.iter().enumerate() {
            let factors = &material.pbr_metallic_roughness;
            let textures = [
                factors
                    .metallic_roughness_texture
                    .as_ref()
                    .map(|it| it.index),
                material.normal_texture.as_ref().map(|it| it.index),
                material.emissive_texture.as_ref().map(|it| it.index),
                material.occlusion_texture.as_ref().map(|it| it.index),
            ];
            let images = textures.map(|texture| {
                self.image(texture, beside).unwrap_or_else(|cause| {
                    self.model.missing_pictures.push(cause);
                    None
                })
            });

            let base = factors.base_color_texture.as_ref().map(|it| it.index);
            let first_texture = base.or(textures.into_iter().flatten().next());
            let pbr = surface(material, images, self.wraps(first_texture));
            self.model.materials[index].pbr = Some(pbr);
        }
        self.model.map_count = self.model.images.len() - base_count;
    }

    /// Adds the texture's image to the model on its first use, and returns its place there.
    pub(super) fn image(
        &mut self,
        texture: Option<Index<json::Texture>>,
        beside: Beside<'_>,
    ) -> Result<Option<usize>, Refusal> {
        let Some(texture) = texture.and_then(|index| self.root.get(index)) else {
            return Ok(None);
        };
        let source = texture.source;
        let Some(image) = self.root.get(source) else {
            return Ok(None);
        };
        if let Some(&place) = self.image_places.get(&source.value()) {
            return Ok(place);
        }

        // An image that fails is not tried again for the next material.
        self.image_places.insert(source.value(), None);
        let bytes = match (image.buffer_view, &image.uri) {
            (Some(view), _) => self.accessors.view(view)?.into(),
            (None, Some(uri)) => match accessors::path_in(uri) {
                Some(path) if outside::leaves_folder(&path) => {
                    match self.model.copied_picture(&path, beside) {
                        Some(bytes) => bytes,
                        None => return Ok(None),
                    }
                }
                _ => accessors::fetch(uri, beside)?,
            },
            (None, None) => refuse!("image {source} has no data"),
        };
        self.accessors.spend_bytes(bytes.len())?;
        self.accessors.spend(webp::pixel_count(&bytes))?;

        let place = Some(self.model.images.len());
        self.model.images.push(Image::new(bytes));
        self.image_places.insert(source.value(), place);
        Ok(place)
    }

    fn wraps(&self, texture: Option<Index<json::Texture>>) -> [Wrap; 2] {
        let sampler = texture.and_then(|index| self.root.get(self.root.get(index)?.sampler?));
        let Some(sampler) = sampler else {
            return [Wrap::Repeat; 2];
        };
        [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
            Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
            Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
            Checked::Valid(WrappingMode::Repeat) | Checked::Invalid => Wrap::Repeat,
        })
    }
}

/// `images` are in the order of [`Pbr::maps`].
fn surface(material: &json::Material, images: [Option<usize>; 4], wraps: [Wrap; 2]) -> Pbr {
    let factors = &material.pbr_metallic_roughness;
    let extension = |name: &str| material.extensions.as_ref()?.others.get(name);
    let emissive_strength = extension("KHR_materials_emissive_strength")
        .and_then(|it| it["emissiveStrength"].as_f64())
        .unwrap_or(1.0);
    let occlusion = material.occlusion_texture.as_ref();

    let [
        metal_roughness_image,
        normal_image,
        emissive_image,
        occlusion_image,
    ] = images;
    let mut pbr = Pbr {
        metal: factors.metallic_factor.0,
        roughness: factors.roughness_factor.0,
        emissive: Vec3::from(material.emissive_factor.0) * emissive_strength as f32,
        normal_scale: material.normal_texture.as_ref().map_or(1.0, |it| it.scale),
        occlusion_strength: occlusion.map_or(1.0, |it| it.strength.0),
        alpha: factors.base_color_factor.0[3],
        is_blended: matches!(material.alpha_mode, Checked::Valid(AlphaMode::Blend)),
        is_unlit: extension("KHR_materials_unlit").is_some(),
        is_double_sided: material.double_sided,
        wraps,
        metal_roughness_image,
        normal_image,
        emissive_image,
        occlusion_image,
    };

    // Without the picture that says where they apply, these would cover the whole surface.
    if factors.metallic_roughness_texture.is_some() && metal_roughness_image.is_none() {
        pbr.metal = 0.0;
    }
    if material.emissive_texture.is_some() && emissive_image.is_none() {
        pbr.emissive = Vec3::ZERO;
    }
    pbr
}

fn convert(material: &json::Material, index: usize, image: Option<usize>) -> ModelMaterial {
    let pbr = &material.pbr_metallic_roughness;
    let [red, green, blue, _] = pbr.base_color_factor.0.map(to_srgb);
    let cutoff = if matches!(material.alpha_mode, Checked::Valid(AlphaMode::Opaque)) {
        0.0
    } else {
        material.alpha_cutoff.map_or(DEFAULT_CUTOFF, |it| it.0)
    };

    // A texture would say where these two apply. A world does not read it, so with one they apply nowhere.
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
        pbr: None,
        authored: None,
    }
}
