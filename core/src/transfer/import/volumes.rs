//! Gives an imported monster its sockets, its colliders and the contact of its attack.

use std::collections::BTreeMap;

use glam::{Vec3, Vec3Swizzles};

use super::fitting::{Skin, capsule, degrees_turning, quantile, rounded};
use crate::base::number::{snap, widen};
use crate::base::space::Bounds;
use crate::format::monster::rig::REQUIRED_SOCKETS;
use crate::format::monster::{
    Anatomy, Collider, ColliderLayer, Contact, ContactShape, Locomotion, Monster, Primitive,
    PrimitiveShape, Socket,
};
use crate::monster::animate::MonsterRig;

/// The socket that the attack strikes from.
pub(super) const STRIKER: &str = "attack-main";
/// Ends of limbs share the hurt capsule of the joint above.
const LIMB_ENDS: [&str; 6] = ["wrist", "hand", "ankle", "foot", "neck", "jaw"];
/// These stick out, and do not count toward the radius that the monster walks with.
const APPENDAGES: [&str; 5] = ["shoulder", "elbow", "wrist", "hand", "tail"];
const MIN_SIGHT_METRES: f32 = 6.0;
/// With no clip to swing it, a striker must be this low to hit a standing player.
const MAX_STRIKER_METRES: f32 = 1.4;

fn origin(rest: &MonsterRig, joint: &str) -> Vec3 {
    rest.joint(joint).unwrap_or_default().w_axis.truncate()
}

fn starts_with_any(id: &str, stems: &[&str]) -> bool {
    stems.iter().any(|stem| id.starts_with(stem))
}

/// The first of `ids` that is a joint of the monster.
fn first_joint<'a>(monster: &Monster, ids: &[&'a str]) -> Option<&'a str> {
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
    let radius = snap(quantile(trunk.map(|at| at.xz().length()), 0.85), 0.01).max(0.05);
    let height = snap(height, 0.01).max(0.1);
    monster.definition.locomotion = Locomotion {
        radius: widen(radius),
        height: widen(height),
        step_height: widen(snap(height * 0.2, 0.01)),
    };

    add_required_sockets(monster, height);
    let solid = upright_collider("solid", ColliderLayer::Solid, radius, height);
    let sight_radius = height.max(MIN_SIGHT_METRES);
    let sight = upright_collider("sight", ColliderLayer::Trigger, sight_radius, height);
    monster.rig.colliders.extend([solid, sight]);
    add_hurt_colliders(monster, rest, skin);
}

fn add_required_sockets(monster: &mut Monster, height: f32) {
    for (id, joints) in REQUIRED_SOCKETS {
        let joint = first_joint(monster, joints).unwrap_or("root");
        let mut socket = Socket::new(id.to_owned(), joint.to_owned());
        if joint == "body" {
            socket.position = rounded(Vec3::Y * height * 0.6);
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

/// Adds the socket [`STRIKER`], and returns a contact on it. It lies along what the right hand
/// holds; else at that hand, or at the front of the head or the body.
pub(super) fn add_striker(
    monster: &mut Monster,
    rest: &MonsterRig,
    skin: &Skin,
    has_clip: bool,
) -> Contact {
    const ARM: [&str; 3] = ["hand-r", "wrist-r", "elbow-r"];
    const TRUNK: [&str; 3] = ["head", "spine", "body"];

    let has_fists = has_clip && monster.rig.anatomy == Anatomy::Biped;
    let fist = if has_fists {
        first_joint(monster, &ARM)
    } else {
        None
    };
    let joint = fist.or(first_joint(monster, &TRUNK)).unwrap_or("body");
    let from = origin(rest, joint);

    // The blade runs from the joint to the farthest point of what it holds.
    let held = skin.held.get(joint).into_iter().flatten();
    let blade = held
        .map(|&at| at - from)
        .max_by(|a, b| a.length().total_cmp(&b.length()));
    let flesh = skin
        .flesh
        .get(joint)
        .and_then(|points| Bounds::around(points.iter().copied()));

    let mut socket = Socket::new(STRIKER.to_owned(), joint.to_owned());
    if let Some(blade) = blade {
        socket.rotation = degrees_turning(Vec3::Z, blade.normalize_or(Vec3::Z));
    } else {
        let at = match flesh {
            Some(flesh) if TRUNK.contains(&joint) => flesh.centre().with_z(flesh.max.z),
            Some(flesh) => flesh.centre(),
            None => from,
        };
        socket.position = rounded(at - from);
    }
    if !has_clip {
        socket.position.y = snap(socket.position.y.min(MAX_STRIKER_METRES - from.y), 0.001);
    }
    monster.rig.sockets.push(socket);

    let radius = snap(monster.definition.locomotion.height as f32 * 0.08, 0.01).max(0.15);
    let length = snap(blade.map_or(0.0, Vec3::length), 0.01);
    Contact {
        socket: STRIKER.to_owned(),
        shape: ContactShape::Sweep,
        size: [widen(radius), widen(length), 0.0],
    }
}
