//! Fits collision shapes, and a weapon's blade, to a model's skin.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use crate::base::number::snap;
use crate::format::monster::{Primitive, PrimitiveShape, Tier};
use crate::monster::animate::MonsterRig;
use crate::monster::edit::placement::degrees_near;

/// A shape is fitted to at most about this many vertices of each mesh.
const MAX_POINTS: usize = 4000;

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
        let ids: Vec<&str> = (0..bones.len())
            .map(|bone| {
                rig.joint_moving(bone)
                    .map_or("body", |it| &monster.rig.joints[it].id)
            })
            .collect();
        for mesh in rig.lods().body(Tier::Near).meshes.iter().map(|it| &it.mesh) {
            let is_rigid = monster
                .model()
                .is_some_and(|model| model.bones[usize::from(mesh.bones[0][0])].node == mesh.node);
            for vertex in
                (0..mesh.positions.len()).step_by(mesh.positions.len().div_ceil(MAX_POINTS))
            {
                let id = ids[mesh.main_bone(vertex)];
                let group = if is_rigid && id.starts_with("hand") {
                    &mut skin.held
                } else {
                    &mut skin.flesh
                };
                let at = mesh
                    .skinning(vertex, &bones)
                    .transform_point3(mesh.positions[vertex]);
                match group.get_mut(id) {
                    Some(points) => points.push(at),
                    None => _ = group.insert(id.to_owned(), vec![at]),
                }
            }
        }
        skin
    }
}

/// The value that `share` of them are below.
pub(super) fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.collect();
    let at = (values.len().saturating_sub(1) as f32 * share) as usize;
    if values.is_empty() {
        0.0
    } else {
        *values.select_nth_unstable_by(at, f32::total_cmp).1
    }
}

/// Along the direction in which the points spread most, and wide enough for most of them.
pub(super) fn capsule(points: &[Vec3], origin: Vec3) -> Primitive {
    let mean = points.iter().sum::<Vec3>() / points.len() as f32;
    let pull = |axis: Vec3| {
        points
            .iter()
            .map(|&at| (at - mean) * (at - mean).dot(axis))
            .sum::<Vec3>()
            .normalize_or(Vec3::Y)
    };
    let axis = (0..12).fold(Vec3::new(0.4, 0.8, 0.45), |axis, _| pull(axis));
    let axis = axis * if axis.y < 0.0 { -1.0 } else { 1.0 };
    let radius = quantile(
        points
            .iter()
            .map(|&at| (at - mean).reject_from_normalized(axis).length()),
        0.8,
    )
    .max(0.02);
    let [low, high] =
        [0.0, 1.0].map(|share| quantile(points.iter().map(|&at| (at - mean).dot(axis)), share));
    Primitive {
        radius: snap(radius, 0.001),
        length: snap((high - low - 2.0 * radius).max(0.0), 0.001),
        position: rounded(mean + axis * low.midpoint(high) - origin),
        rotation: degrees_turning(Vec3::Y, axis),
        ..Primitive::new(PrimitiveShape::Capsule)
    }
}
