//! The body's geometry, built once for each change to it and posed on the GPU.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{Mat4, Vec3};
use ozforge_core::model::{Model, ModelMaterial};
use ozforge_core::monster::{BodyMesh, Element, MonsterRig, Tier};
use parry3d::query::RayCast;
use parry3d::shape::Triangle;

use super::finish::{Extent, Pictures};
use crate::{Batch, Geometry, Look, Material, Pass, Ray, model};

#[derive(Default)]
pub struct Bodies {
    revision: Option<u64>,
    /// Which bones mirror, which decides how their triangles are wound.
    mirrored: Vec<bool>,
    /// By the address of their model, which the revision keeps alive; 0 for parts.
    pictures: HashMap<usize, Pictures>,
    tiers: [Vec<BuiltMesh>; 3],
}

#[derive(Default)]
struct BuiltMesh {
    geometry: Geometry,
    extent: Extent,
    /// The morph weights that `geometry` was built with; `None` until it is built.
    morph_weights: Option<Vec<f32>>,
}

impl BuiltMesh {
    fn build(
        &mut self,
        BodyMesh { mesh, material, .. }: &BodyMesh,
        weights: &[f32],
        bones: &[Mat4],
        pictures: &Pictures,
    ) {
        let wound = mesh.wound_for(bones);
        let mesh = wound.as_ref().unwrap_or(mesh);
        let is_blended = material.pbr.is_some_and(|pbr| pbr.is_blended);
        let material = ModelMaterial {
            cutoff: if is_blended { 0.0 } else { material.cutoff },
            ..material.clone()
        };
        let positions = mesh.morphed(weights);
        let layer = pictures.layer(material.image);
        self.geometry.pages = vec![model::vertices(mesh, &positions, &material, layer).into()];
        self.extent = Extent::of(mesh, &positions);
        self.morph_weights = Some(weights.to_vec());
    }
}

impl Bodies {
    /// One batch for each mesh of `tier`, in the rig's pose, standing at `offset`.
    pub fn batches(&mut self, rig: &MonsterRig, tier: Tier, offset: Vec3) -> Vec<Batch> {
        let lods = rig.lods();
        if self.revision != Some(lods.revision()) {
            *self = Self {
                revision: Some(lods.revision()),
                ..Self::default()
            };
        }

        let joints = rig.bone_matrices();
        let mirrored: Vec<bool> = joints.iter().map(|it| it.determinant() < 0.0).collect();
        if self.mirrored != mirrored {
            self.mirrored = mirrored;
            self.tiers = Default::default();
        }

        let meshes = &lods.body(tier).meshes;
        let built_meshes = &mut self.tiers[tier as usize];
        built_meshes.resize_with(meshes.len(), BuiltMesh::default);

        let mut batches = Vec::with_capacity(meshes.len());
        for (drawn, built) in meshes.iter().zip(built_meshes) {
            let model: Option<&Arc<Model>> = drawn.model.as_ref();
            let pictures = self
                .pictures
                .entry(model.map_or(0, |it| Arc::as_ptr(it).addr()))
                .or_insert_with(|| model.map(|it| Pictures::of(it)).unwrap_or_default());
            let weights = rig.morph_weights(&drawn.mesh);
            if built.morph_weights.as_deref() != Some(weights) {
                built.build(drawn, weights, &joints, pictures);
            }

            let (pbr, glow) = pictures.surface(&drawn.material);
            let bounds = built.extent.posed(&joints);
            let pass = if pbr.is_blended {
                Pass::Translucent
            } else {
                Pass::Solid
            };
            batches.push(Batch {
                joints: joints.clone(),
                place: Mat4::from_translation(offset),
                pictures: pictures.layers.clone(),
                material: Some(Material { pbr, glow, bounds }),
                ..Batch::new(&built.geometry, pass, Look::default())
            });
        }
        batches
    }
}

/// The nearest part along the ray, an attachment's socket, or on a model the joint that moves it
/// there; and how far away it is.
pub fn element_under(rig: &MonsterRig, tier: Tier, ray: Ray) -> Option<(Element, f32)> {
    let probe = parry3d::query::Ray::new(ray.origin, ray.direction);
    let bones = rig.bone_matrices();
    let mut nearest: Option<(Element, f32)> = None;
    for BodyMesh {
        mesh,
        parts,
        attachments,
        ..
    } in &rig.lods().body(tier).meshes
    {
        let points: Vec<Vec3> = mesh.skinned(&bones).collect();
        for (index, triangle) in mesh.triangles.iter().enumerate() {
            let [a, b, c] = triangle.map(|at| points[at as usize]);
            let reach = nearest.map_or(f32::MAX, |(_, distance)| distance);
            let Some(distance) = Triangle::new(a, b, c).cast_local_ray(&probe, reach, true) else {
                continue;
            };

            let owner = |owners: &[(usize, Range<usize>)]| {
                let found = owners.iter().find(|(_, own)| own.contains(&index));
                found.map(|&(owner, _)| owner)
            };
            let part = owner(parts).map(Element::Part);
            let socket = owner(attachments).map(Element::Socket);
            let joint = || {
                rig.joint_moving(mesh.main_bone(triangle[0] as usize))
                    .map(Element::Joint)
            };
            if let Some(element) = part.or(socket).or_else(joint) {
                nearest = Some((element, distance));
            }
        }
    }
    nearest
}
