//! Fits collision shapes, and a weapon's blade, to a model's skin.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use crate::base::number::snap;
use crate::format::monster::{Primitive, PrimitiveShape, Tier};
use crate::monster::animate::MonsterRig;
use crate::monster::frames::degrees_near;

/// A shape is fitted to at most about this many vertices of each mesh.
const MAX_POINTS: usize = 4000;
/// The share of the points that a fitted capsule is wide enough for.
const ENCLOSED_SHARE: f32 = 0.8;

pub(super) fn rounded(point: Vec3) -> Vec3 {
    point.map(|metres| snap(metres, 0.001))
}

pub(super) fn degrees_turning(from: Vec3, to: Vec3) -> Vec3 {
    degrees_near(Quat::from_rotation_arc(from, to), Vec3::ZERO).map(|degrees| snap(degrees, 0.1))
}

/// The vertices at rest, in the monster's space.
#[derive(Default)]
pub(super) struct Skin {
    /// By the joint that moves them most.
    pub flesh: BTreeMap<String, Vec<Vec3>>,
    /// Of the rigid meshes that each hand holds.
    pub held: BTreeMap<String, Vec<Vec3>>,
}

impl Skin {
    pub fn of(rig: &MonsterRig) -> Self {
        let monster = rig.monster();
        let bones = rig.bone_matrices();
        let mut skin = Self::default();
        let joint_ids: Vec<&str> = (0..bones.len())
            .map(|bone| {
                rig.joint_moving(bone)
                    .map_or("body", |it| &monster.rig.joints[it].id)
            })
            .collect();

        for mesh in rig.lods().body(Tier::Near).meshes.iter().map(|it| &it.mesh) {
            let is_rigid = monster
                .model()
                .is_some_and(|model| model.bones[usize::from(mesh.bones[0][0])].node == mesh.node);
            let stride = mesh.positions.len().div_ceil(MAX_POINTS);
            for vertex in (0..mesh.positions.len()).step_by(stride) {
                let id = joint_ids[mesh.main_bone(vertex)];
                let group = if is_rigid && id.starts_with("hand") {
                    &mut skin.held
                } else {
                    &mut skin.flesh
                };
                let at = mesh
                    .skinning(vertex, &bones)
                    .transform_point3(mesh.positions[vertex]);
                // `entry` would allocate an id for every vertex.
                if let Some(points) = group.get_mut(id) {
                    points.push(at);
                } else {
                    group.insert(id.to_owned(), vec![at]);
                }
            }
        }
        skin
    }
}

/// The value that `share` of them are below.
pub(super) fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.collect();
    if values.is_empty() {
        return 0.0;
    }
    let at = ((values.len() - 1) as f32 * share) as usize;
    let (_, value, _) = values.select_nth_unstable_by(at, f32::total_cmp);
    *value
}

/// The direction in which the points spread most, pointing up. It is found by power iteration.
fn principal_axis(points: &[Vec3], mean: Vec3) -> Vec3 {
    const ITERATIONS: usize = 12;

    // A slanted start is unlikely to be square to the answer.
    let mut axis = Vec3::new(0.4, 0.8, 0.45);
    for _ in 0..ITERATIONS {
        let pulls = points.iter().map(|&at| (at - mean) * (at - mean).dot(axis));
        axis = pulls.sum::<Vec3>().normalize_or(Vec3::Y);
    }
    if axis.y < 0.0 { -axis } else { axis }
}

/// Along the direction in which the points spread most, and wide enough for most of them.
pub(super) fn capsule(points: &[Vec3], origin: Vec3) -> Primitive {
    let mean = points.iter().sum::<Vec3>() / points.len() as f32;
    let axis = principal_axis(points, mean);

    let from_axis = |&at: &Vec3| (at - mean).reject_from_normalized(axis).length();
    let radius = quantile(points.iter().map(from_axis), ENCLOSED_SHARE).max(0.02);

    let along_axis = |&at: &Vec3| (at - mean).dot(axis);
    let low = quantile(points.iter().map(along_axis), 0.0);
    let high = quantile(points.iter().map(along_axis), 1.0);

    Primitive {
        radius: snap(radius, 0.001),
        length: snap((high - low - 2.0 * radius).max(0.0), 0.001),
        position: rounded(mean + axis * low.midpoint(high) - origin),
        rotation: degrees_turning(Vec3::Y, axis),
        ..Primitive::new(PrimitiveShape::Capsule)
    }
}
