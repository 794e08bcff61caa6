//! The body's geometry, built once for each change to it and posed on the GPU.

use glam::{Mat4, Vec3};
use ozforge_core::monster::{BodyMesh, Element, MonsterRig, Tier};
use parry3d::query::RayCast;
use parry3d::shape::Triangle;

use crate::{Batch, Geometry, Layers, Look, Pass, Ray, model};

#[derive(Default)]
pub struct Bodies {
    revision: Option<u64>,
    pictures: Layers,
    tiers: [Vec<BuiltMesh>; 3],
}

#[derive(Default)]
struct BuiltMesh {
    geometry: Geometry,
    /// The morph weights that `geometry` was built with; `None` until it is built.
    morph_weights: Option<Vec<f32>>,
}

impl Bodies {
    /// One batch for each mesh of `tier`, in the rig's pose, standing at `offset`.
    pub fn batches(&mut self, rig: &MonsterRig, tier: Tier, offset: Vec3) -> Vec<Batch> {
        let lods = rig.lods();
        if self.revision != Some(lods.revision()) {
            let pictures = lods
                .model()
                .map(|model| Layers::of_model(model))
                .unwrap_or_default();
            *self = Self {
                revision: Some(lods.revision()),
                pictures,
                ..Self::default()
            };
        }

        let meshes = &lods.body(tier).meshes;
        let built_meshes = &mut self.tiers[tier as usize];
        built_meshes.resize_with(meshes.len(), BuiltMesh::default);
        let joints = rig.bone_matrices();

        let mut batches = Vec::with_capacity(meshes.len());
        for (BodyMesh { mesh, material, .. }, built) in meshes.iter().zip(built_meshes) {
            let weights = rig.morph_weights(mesh);
            if built.morph_weights.as_deref() != Some(weights) {
                let layer = lods.model().and_then(|it| model::layer_of(it, material));
                let vertices = model::vertices(mesh, &mesh.morphed(weights), material, layer);
                built.geometry.pages = vec![vertices.into()];
                built.morph_weights = Some(weights.to_vec());
            }

            let look = Look {
                metal: material.metal,
                glow: material.glow,
                ..Look::default()
            };
            batches.push(Batch {
                joints: joints.clone(),
                place: Mat4::from_translation(offset),
                pictures: self.pictures.clone(),
                ..Batch::new(&built.geometry, Pass::Solid, look)
            });
        }
        batches
    }
}

/// The nearest part along the ray, or on a model the joint that moves it there; and how far away it is.
pub fn element_under(rig: &MonsterRig, tier: Tier, ray: Ray) -> Option<(Element, f32)> {
    let probe = parry3d::query::Ray::new(ray.origin, ray.direction);
    let bones = rig.bone_matrices();
    let mut nearest: Option<(Element, f32)> = None;
    for BodyMesh { mesh, parts, .. } in &rig.lods().body(tier).meshes {
        let points: Vec<Vec3> = mesh.skinned(&bones).collect();
        for (index, triangle) in mesh.triangles.iter().enumerate() {
            let [a, b, c] = triangle.map(|at| points[at as usize]);
            let reach = nearest.map_or(f32::MAX, |(_, distance)| distance);
            let Some(distance) = Triangle::new(a, b, c).cast_local_ray(&probe, reach, true) else {
                continue;
            };

            let part = parts
                .iter()
                .find(|(_, triangles)| triangles.contains(&index))
                .map(|&(part, _)| Element::Part(part));
            let joint = || {
                rig.joint_moving(mesh.main_bone(triangle[0] as usize))
                    .map(Element::Joint)
            };
            if let Some(element) = part.or_else(joint) {
                nearest = Some((element, distance));
            }
        }
    }
    nearest
}
