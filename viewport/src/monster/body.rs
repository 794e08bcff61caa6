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
    /// For each mesh, its geometry and the morph weights that are in it.
    tiers: [Vec<(Geometry, Option<Vec<f32>>)>; 3],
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
        let built = &mut self.tiers[tier as usize];
        let joints = rig.bone_matrices();
        built.resize_with(meshes.len(), Default::default);
        let batch = |(BodyMesh { mesh, material, .. }, (geometry, morphed)): (
            &BodyMesh,
            &mut (Geometry, Option<Vec<f32>>),
        )| {
            let weights = rig.morph_weights(mesh);
            if morphed.as_deref() != Some(weights) {
                let layer = material.image.filter(|_| {
                    lods.model()
                        .is_some_and(|it| it.picture_of(mesh.material).is_some())
                });
                geometry.pages =
                    vec![model::vertices(mesh, &mesh.morphed(weights), material, layer).into()];
                *morphed = Some(weights.to_vec());
            }
            let look = Look {
                metal: material.metal,
                glow: material.glow,
                ..Look::default()
            };
            let place = Mat4::from_translation(offset);
            let pictures = self.pictures.clone();
            Batch {
                joints: joints.clone(),
                place,
                pictures,
                ..Batch::new(geometry, Pass::Solid, look)
            }
        };
        meshes.iter().zip(built).map(batch).collect()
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
            let Some(distance) = Triangle::new(a, b, c).cast_local_ray(
                &probe,
                nearest.map_or(f32::MAX, |it| it.1),
                true,
            ) else {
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
            nearest = part
                .or_else(joint)
                .map(|element| (element, distance))
                .or(nearest);
        }
    }
    nearest
}
