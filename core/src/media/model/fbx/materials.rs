//! An FBX's materials and their pictures.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::Reader;
use crate::media::model::{Beside, DEFAULT_CUTOFF, Image, ModelMaterial, Pbr, Wrap, outside};
use crate::media::picture::to_srgb;

/// The place in the model of each picture that has been tried, by its path.
type Places = HashMap<String, Option<usize>>;

fn number(map: &ufbx::MaterialMap, default: f32) -> f32 {
    let value = map.value_vec4.x as f32;
    if map.has_value && value.is_finite() {
        value
    } else {
        default
    }
}

fn color(map: &ufbx::MaterialMap, default: Vec3) -> Vec3 {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    let value = DVec3::new(x, y, z).as_vec3();
    if map.has_value && value.is_finite() {
        value
    } else {
        default
    }
}

fn file_texture(map: &ufbx::MaterialMap) -> Option<&ufbx::Texture> {
    Some(map.texture.as_ref()?.file_textures.first()?)
}

impl Reader<'_> {
    /// One more follows the file's own, for polygons that name none.
    pub(super) fn materials(&mut self, beside: Beside<'_>) {
        let mut places = Places::new();
        for material in &self.scene.materials {
            let maps = &material.pbr;
            let image = self.image(&maps.base_color, &mut places, beside);
            // A picture takes the place of the colour, which exporters leave at some grey.
            let linear = match image {
                Some(_) => Vec3::ONE,
                None => color(&maps.base_color, Vec3::splat(0.6)),
            };
            self.model.materials.push(ModelMaterial {
                name: material.element.name.to_string(),
                color: linear.to_array().map(to_srgb),
                image,
                cutoff: if maps.opacity.texture.is_some() {
                    DEFAULT_CUTOFF
                } else {
                    0.0
                },
                ..ModelMaterial::default()
            });
        }

        // The pictures of base colours come first in a model.
        let base_count = self.model.images.len();
        for (index, material) in self.scene.materials.iter().enumerate() {
            let pbr = self.surface(material, &mut places, beside);
            let own = &mut self.model.materials[index];
            own.metal = pbr.metal;
            own.glow = if pbr.emissive_image.is_some() {
                0.0
            } else {
                pbr.emissive.max_element()
            };
            own.pbr = Some(pbr);
        }
        self.model.map_count = self.model.images.len() - base_count;
        self.model.materials.push(ModelMaterial::default());
    }

    fn surface(
        &mut self,
        material: &ufbx::Material,
        places: &mut Places,
        beside: Beside<'_>,
    ) -> Pbr {
        let maps = &material.pbr;
        if [
            &maps.roughness,
            &maps.metalness,
            &maps.specular_color,
            &maps.glossiness,
        ]
        .iter()
        .any(|it| it.texture.is_some())
        {
            self.model
                .note("its specular, metal and roughness pictures are left out");
        }
        let emissive_image = self.image(&maps.emission_color, places, beside);
        let emissive = match emissive_image {
            Some(_) => Vec3::ONE,
            None if maps.emission_color.texture.is_some() => Vec3::ZERO,
            None => color(&maps.emission_color, Vec3::ZERO) * number(&maps.emission_factor, 1.0),
        };
        let alpha = if maps.opacity.texture.is_some() {
            1.0
        } else {
            number(&maps.opacity, 1.0).clamp(0.0, 1.0)
        };
        let wrap = |mode| match mode {
            ufbx::WrapMode::Repeat => Wrap::Repeat,
            ufbx::WrapMode::Clamp => Wrap::Clamp,
        };
        let plain = Pbr::default();
        Pbr {
            metal: number(&maps.metalness, 0.0).clamp(0.0, 1.0),
            roughness: number(&maps.roughness, plain.roughness).clamp(0.0, 1.0),
            emissive,
            alpha,
            is_blended: alpha < 1.0,
            wraps: file_texture(&maps.base_color)
                .map_or(plain.wraps, |it| [it.wrap_u, it.wrap_v].map(wrap)),
            normal_image: self.image(&maps.normal_map, places, beside),
            emissive_image,
            occlusion_image: self.image(&maps.ambient_occlusion, places, beside),
            ..plain
        }
    }

    /// Adds the map's picture to the model on its first use, and returns its place there.
    fn image(
        &mut self,
        map: &ufbx::MaterialMap,
        places: &mut Places,
        beside: Beside<'_>,
    ) -> Option<usize> {
        let texture = file_texture(map)?;
        let paths = [
            &texture.relative_filename,
            &texture.absolute_filename,
            &texture.element.name,
        ];
        let path = paths.into_iter().find(|it| !it.is_empty())?;
        if let Some(&place) = places.get(&**path) {
            return place;
        }

        let bytes = match &*texture.content {
            [] => self.picture_file(path, beside),
            embedded => Some(embedded.into()),
        };
        let place = bytes.map(|bytes| {
            self.model.images.push(Image::new(bytes));
            self.model.images.len() - 1
        });
        places.insert(path.to_string(), place);
        place
    }

    /// An FBX's paths are mostly of the artist's machine, so the picture may also lie beside it, by its name alone.
    fn picture_file(&mut self, path: &str, beside: Beside<'_>) -> Option<Arc<[u8]>> {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        let cause = match outside::read_beside(beside, path) {
            Ok(bytes) => return Some(bytes),
            Err(cause) => cause,
        };
        let by_name = outside::read_beside(beside, name).ok();
        if by_name.is_none() && outside::leaves_folder(path) {
            return self.model.copied_picture(path, beside);
        }
        if by_name.is_none() {
            self.model.missing_pictures.push(cause);
        }
        by_name
    }
}
