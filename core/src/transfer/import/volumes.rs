//! Gives an imported monster its sockets and its colliders.

use std::collections::BTreeMap;

use glam::{Vec3, Vec3Swizzles};

use super::fitting::{Skin, capsule, quantile, rounded};
use crate::base::number::{snap, widen};
use crate::format::monster::rig::REQUIRED_SOCKETS;
use crate::format::monster::{
    Collider, ColliderLayer, Locomotion, Monster, Primitive, PrimitiveShape, Socket,
};
use crate::monster::animate::MonsterRig;

/// Ends of limbs share the hurt capsule of the joint above.
const LIMB_ENDS: [&str; 6] = ["wrist", "hand", "ankle", "foot", "neck", "jaw"];
/// These stick out, and do not count toward the radius that the monster walks with.
const APPENDAGES: [&str; 6] = ["shoulder", "elbow", "wrist", "hand", "tail", "wing"];
const MIN_SIGHT_METRES: f32 = 6.0;

pub(super) fn origin(rest: &MonsterRig, joint: &str) -> Vec3 {
    rest.joint(joint).unwrap_or_default().w_axis.truncate()
}

fn starts_with_any(id: &str, stems: &[&str]) -> bool {
    stems.iter().any(|stem| id.starts_with(stem))
}

/// The first of `ids` that is a joint of the monster.
pub(super) fn first_joint<'a>(monster: &Monster, ids: &[&'a str]) -> Option<&'a str> {
    ids.iter()
        .copied()
        .find(|id| monster.joint_index(id).is_some())
}

pub(super) fn add_volumes(monster: &mut Monster, rest: &MonsterRig, skin: &Skin, height: f32) {
    let trunk = skin
        .flesh
        .iter()
        .filter(|(id, _)| !starts_with_any(id, &APPENDAGES))
        .flat_map(|(_, points)| points);
    let widest = quantile(trunk.map(|at| at.xz().length()), 0.85);
    // A long beast's head must stick out of its solid, or it could never bite.
    let snout = skin
        .flesh
        .get("head")
        .into_iter()
        .flatten()
        .map(|at| at.z)
        .fold(0.0, f32::max);
    let radius = if snout > widest {
        widest.min(0.6 * snout)
    } else {
        widest
    };
    let radius = snap(radius, 0.01).max(0.05);
    let height = snap(height, 0.01).max(0.1);
    monster.definition.locomotion = Locomotion {
        radius: widen(radius),
        height: widen(height),
        step_height: widen(snap(height * 0.2, 0.01)),
    };

    add_required_sockets(monster, rest, height);
    let solid = upright_collider("solid", ColliderLayer::Solid, radius, height);
    let sight_radius = height.max(MIN_SIGHT_METRES);
    let sight = upright_collider("sight", ColliderLayer::Trigger, sight_radius, height);
    monster.rig.colliders.extend([solid, sight]);
    add_hurt_colliders(monster, rest, skin);
}

fn add_required_sockets(monster: &mut Monster, rest: &MonsterRig, height: f32) {
    for (id, joints) in REQUIRED_SOCKETS {
        let joint = first_joint(monster, joints).unwrap_or("root");
        let mut socket = Socket::new(id.to_owned(), joint.to_owned());
        if joint == "body" {
            socket.position = rounded(Vec3::Y * height * 0.6 - origin(rest, joint));
        }
        monster.rig.sockets.push(socket);
    }
}

/// A capsule on the root, centred at half the height.
fn upright_collider(id: &str, layer: ColliderLayer, radius: f32, height: f32) -> Collider {
    let shape = Primitive {
        radius,
        length: snap(height - 2.0 * radius, 0.01).max(0.0),
        position: Vec3::Y * height / 2.0,
        ..Primitive::new(PrimitiveShape::Capsule)
    };
    Collider {
        id: id.to_owned(),
        layer,
        joint: "root".to_owned(),
        part: "body".to_owned(),
        shapes: vec![shape],
    }
}

fn add_hurt_colliders(monster: &mut Monster, rest: &MonsterRig, skin: &Skin) {
    let is_limb_end = |joint: usize| starts_with_any(&monster.rig.joints[joint].id, &LIMB_ENDS);
    let mut points_by_joint: BTreeMap<usize, Vec<Vec3>> = BTreeMap::new();
    for (id, points) in &skin.flesh {
        let mut upward =
            std::iter::successors(monster.joint_index(id), |&joint| rest.parent_of(joint));
        if let Some(owner) = upward.find(|&joint| !is_limb_end(joint)) {
            points_by_joint.entry(owner).or_default().extend(points);
        }
    }

    for (joint, points) in points_by_joint {
        if points.len() < 3 {
            continue;
        }
        let id = &monster.rig.joints[joint].id;
        monster.rig.colliders.push(Collider {
            id: format!("hurt-{id}"),
            layer: ColliderLayer::Hurt,
            joint: id.clone(),
            part: id.clone(),
            shapes: vec![capsule(&points, origin(rest, id))],
        });
    }
}
