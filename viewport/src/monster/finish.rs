//! A body mesh's material as the renderer takes it, and the space that the mesh fills in a pose.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Mat4, Vec3};
use ozforge_core::model::{Mesh, Model, ModelMaterial, Pbr};
use ozforge_core::space::Bounds;

use crate::Layers;

/// The pictures of one model, which all its meshes share.
#[derive(Default)]
pub(super) struct Pictures {
    pub layers: Layers,
    /// For each of the model's images, its layer if it decodes.
    places: Vec<Option<usize>>,
}

impl Pictures {
    pub fn of(model: &Model) -> Self {
        let mut kept = Vec::new();
        let mut places = Vec::new();
        for texture in model.textures().iter().chain(model.map_textures()) {
            places.push(texture.as_ref().map(|_| kept.len()));
            kept.extend(texture.iter().map(Arc::clone));
        }
        Self {
            layers: Layers::of(kept),
            places,
        }
    }

    pub fn layer(&self, image: Option<usize>) -> Option<usize> {
        *self.places.get(image?)?
    }

    /// The material with layers in place of images, and the share of its colour that glows.
    pub fn surface(&self, material: &ModelMaterial) -> (Pbr, f32) {
        let Some(pbr) = material.pbr else {
            // A part has no roughness of its own, and looks more polished the more metal it is.
            let plain = Pbr::default();
            let pbr = Pbr {
                metal: material.metal,
                roughness: plain.roughness - 0.1 - 0.22 * material.metal,
                ..plain
            };
            return (pbr, material.glow);
        };
        let pbr = Pbr {
            metal_roughness_image: self.layer(pbr.metal_roughness_image),
            normal_image: self.layer(pbr.normal_image),
            emissive_image: self.layer(pbr.emissive_image),
            occlusion_image: self.layer(pbr.occlusion_image),
            ..pbr
        };
        (pbr, 0.0)
    }
}

/// For each bone, the box around the vertices that it pulls most.
#[derive(Default)]
pub(super) struct Extent(BTreeMap<usize, Bounds>);

impl Extent {
    pub fn of(mesh: &Mesh, positions: &[Vec3]) -> Self {
        let mut boxes = BTreeMap::new();
        for (vertex, &position) in positions.iter().enumerate() {
            let point = Bounds::between(position, position);
            let bounds = boxes.entry(mesh.main_bone(vertex)).or_insert(point);
            *bounds = bounds.union(point);
        }
        Self(boxes)
    }

    pub fn posed(&self, bones: &[Mat4]) -> Bounds {
        let moved = self.0.iter().map(|(&bone, bounds)| {
            let frame = bones[bone];
            let size = glam::Mat3::from_mat4(frame).abs() * bounds.size();
            Bounds::centred(frame.transform_point3(bounds.centre()), size)
        });
        let nothing = Bounds::between(Vec3::ZERO, Vec3::ZERO);
        moved.reduce(Bounds::union).unwrap_or(nothing)
    }
}
