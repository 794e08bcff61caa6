//! The body's geometry, built once for each change to its parts and posed on the GPU.

use glam::{Mat4, Vec3};
use ozforge_core::monster::{BodyMesh, MonsterRig, Tier};
use parry3d::query::RayCast;
use parry3d::shape::Triangle;

use crate::{Batch, Geometry, Look, Pass, Ray, Vertex};

#[derive(Default)]
pub struct Bodies {
    revision: Option<u64>,
    tiers: [Vec<(Geometry, Look)>; 3],
}

fn geometry(mesh: &BodyMesh) -> (Geometry, Look) {
    let vertex = |&index: &u32| {
        let (at, [red, green, blue]) = (index as usize, mesh.colors[index as usize]);
        Vertex {
            joints: [mesh.joints[at]; 4],
            ..Vertex::new(mesh.positions[at], mesh.normals[at], [red, green, blue, 255])
        }
    };
    let look = Look { metal: mesh.material.metal, glow: mesh.material.glow, ..Look::default() };
    (Geometry::of(mesh.triangles.iter().flatten().map(vertex).collect::<Vec<_>>()), look)
}

impl Bodies {
    /// One batch for each material of `tier`, in the rig's pose, standing at `offset`.
    pub fn batches(&mut self, rig: &MonsterRig, tier: Tier, offset: Vec3) -> Vec<Batch> {
        if self.revision.replace(rig.lods().revision()) != Some(rig.lods().revision()) {
            self.tiers = Tier::ALL.map(|tier| rig.lods().body(tier).meshes.iter().map(geometry).collect());
        }
        let joints: Vec<Mat4> =
            rig.joint_matrices().iter().map(|&joint| Mat4::from_translation(offset) * joint).collect();
        let batch = |(geometry, look): &(Geometry, Look)| Batch {
            joints: joints.clone(),
            ..Batch::new(geometry, Pass::Solid, *look)
        };
        self.tiers[tier as usize].iter().map(batch).collect()
    }
}

/// The nearest part along the ray, and how far away it is.
pub fn part_under(rig: &MonsterRig, tier: Tier, ray: Ray) -> Option<(usize, f32)> {
    let probe = parry3d::query::Ray::new(ray.origin, ray.direction);
    let mut nearest: Option<(usize, f32)> = None;
    for mesh in &rig.lods().body(tier).meshes {
        let place = |index: u32| {
            rig.joint_matrices()[usize::from(mesh.joints[index as usize])]
                .transform_point3(mesh.positions[index as usize])
        };
        for (part, triangles) in &mesh.parts {
            for [a, b, c] in mesh.triangles[triangles.clone()].iter().map(|triangle| triangle.map(place)) {
                let distance = Triangle::new(a, b, c).cast_local_ray(
                    &probe,
                    nearest.map_or(f32::MAX, |(_, distance)| distance),
                    true,
                );
                nearest = distance.map(|distance| (*part, distance)).or(nearest);
            }
        }
    }
    nearest
}
