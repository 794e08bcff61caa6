//! Fits collision shapes, and a weapon's blade, to a model's skin.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use crate::base::naming::words;
use crate::base::number::snap;
use crate::format::monster::{Primitive, PrimitiveShape, Tier};
use crate::monster::animate::MonsterRig;
use crate::monster::frames::degrees_near;

/// A shape is fitted to at most about this many vertices of each mesh.
const MAX_POINTS: usize = 4000;
/// A skin that more bones move is a creature, whatever it is named after.
const MAX_GEAR_BONES: usize = 8;
/// The share of the points that a fitted capsule is wide enough for.
const ENCLOSED_SHARE: f32 = 0.8;

pub(super) fn rounded(point: Vec3) -> Vec3 {
    point.map(|metres| snap(metres, 0.001))
}

pub(super) fn degrees_turning(from: Vec3, to: Vec3) -> Vec3 {
    degrees_near(Quat::from_rotation_arc(from, to), Vec3::ZERO).map(|degrees| snap(degrees, 0.1))
}

/// Words for what is worn or held.
const GEAR_WORDS: &[&str] = &[
    "hat", "helmet", "helm", "crown", "hood", "cape", "cloak", "backpack", "quiver", "weapon",
    "sword", "axe", "dagger", "knife", "spear", "staff", "wand", "mace", "club", "hammer", "bow",
    "crossbow", "gun", "shield", "torch",
];
const BODY_WORDS: &[&str] = &[
    "body", "torso", "head", "skull", "jaw", "arm", "hand", "leg", "foot", "tail", "wing",
];

/// The vertices at rest, in the monster's space. Each list is by joint.
#[derive(Default)]
pub(super) struct Skin {
    pub flesh: BTreeMap<String, Vec<Vec3>>,
    /// Of hats, capes and what the hands hold.
    pub gear: BTreeMap<String, Vec<Vec3>>,
}

/// The vertices of one mesh that one bone moves most.
struct Patch<'a> {
    joint: &'a str,
    points: Vec<Vec3>,
    is_named_gear: bool,
    /// It is a rigid mesh that is not named as a part of a body.
    is_added: bool,
}

impl Skin {
    pub fn of(rig: &MonsterRig) -> Self {
        let patches = patches(rig);
        let has_skin = |joint: &str| {
            patches
                .iter()
                .any(|it| it.joint == joint && !it.is_added && !it.is_named_gear)
        };
        let is_gear = |patch: &Patch<'_>| {
            // Whatever has no joint of its own is on `body`, so nothing there is told from the rest.
            let is_on_flesh =
                patch.joint.starts_with("hand") || (patch.joint != "body" && has_skin(patch.joint));
            patch.is_named_gear || (patch.is_added && is_on_flesh)
        };
        // A living sword is all flesh.
        let has_flesh = !patches.iter().all(is_gear);

        let mut skin = Self::default();
        for patch in &patches {
            let group = if has_flesh && is_gear(patch) {
                &mut skin.gear
            } else {
                &mut skin.flesh
            };
            group
                .entry(patch.joint.to_owned())
                .or_default()
                .extend(&patch.points);
        }
        skin
    }
}

fn patches(rig: &MonsterRig) -> Vec<Patch<'_>> {
    let Some(model) = rig.monster().model() else {
        return Vec::new();
    };
    let is_called = |node: usize, names: &[&str]| {
        words(&model.nodes[node].name)
            .iter()
            .any(|it| names.contains(&it.as_str()))
    };
    let bones = rig.bone_matrices();

    let mut patches = Vec::new();
    for mesh in rig.lods().body(Tier::Near).meshes.iter().map(|it| &it.mesh) {
        let mut by_bone: BTreeMap<usize, Vec<Vec3>> = BTreeMap::new();
        let stride = mesh.positions.len().div_ceil(MAX_POINTS).max(1);
        for vertex in (0..mesh.positions.len()).step_by(stride) {
            let at = mesh
                .skinning(vertex, &bones)
                .transform_point3(mesh.positions[vertex]);
            by_bone.entry(mesh.main_bone(vertex)).or_default().push(at);
        }

        // `Hammer_Goblin_Body` is a body.
        let is_body = is_called(mesh.node, BODY_WORDS);
        let is_gear =
            !is_body && is_called(mesh.node, GEAR_WORDS) && by_bone.len() <= MAX_GEAR_BONES;
        for (bone, points) in by_bone {
            let node = model.bones[bone].node;
            let is_gear_bone = is_called(node, GEAR_WORDS) && !is_called(node, BODY_WORDS);
            patches.push(Patch {
                joint: owner(rig, bone, &points),
                is_named_gear: is_gear || is_gear_bone,
                is_added: node == mesh.node && !is_body,
                points,
            });
        }
    }
    patches
}

/// The joint that moves a bone. A bone that hangs on none, as those of Rigify's face do, goes with the nearest.
fn owner<'a>(rig: &'a MonsterRig, bone: usize, points: &[Vec3]) -> &'a str {
    let joints = &rig.monster().rig.joints;
    let is_bound = |&joint: &usize| joints[joint].bone.is_some();
    let nearest = || {
        let mean = points.iter().sum::<Vec3>() / points.len() as f32;
        let away = |&joint: &usize| rig.joint_matrices()[joint].w_axis.truncate().distance(mean);
        (0..joints.len())
            .filter(is_bound)
            .min_by(|a, b| away(a).total_cmp(&away(b)))
    };
    let joint = rig.joint_moving(bone).filter(is_bound).or_else(nearest);
    joint.map_or("body", |it| &joints[it].id)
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
