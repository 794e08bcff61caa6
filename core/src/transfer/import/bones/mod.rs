//! Which bone is which semantic joint, from the bones' names and the skeleton's shape together.

mod figure;
mod limbs;
mod names;
mod shape;

use std::collections::BTreeMap;

use glam::Vec3;

use crate::format::monster::Anatomy;
use crate::media::model::Model;
use figure::Figure;
use names::NamedBone;

/// The node of each semantic joint.
type Bones = BTreeMap<&'static str, usize>;

// In each pair the left comes first.
const TRUNK: [&str; 4] = ["pelvis", "spine", "neck", "head"];
const ARMS: [[&str; 4]; 2] = [
    ["shoulder-l", "elbow-l", "wrist-l", "hand-l"],
    ["shoulder-r", "elbow-r", "wrist-r", "hand-r"],
];
/// A leg has a hock, high above the ground, or an ankle.
const LEGS: [[&str; 5]; 2] = [
    ["hip-l", "knee-l", "hock-l", "ankle-l", "foot-l"],
    ["hip-r", "knee-r", "hock-r", "ankle-r", "foot-r"],
];
const TAIL: [&str; 3] = ["tail-1", "tail-2", "tail-3"];
const WINGS: [[[&str; 3]; 2]; 2] = [
    [
        ["wing-l-1", "wing-l-2", "wing-l-3"],
        ["wing-r-1", "wing-r-2", "wing-r-3"],
    ],
    [
        ["wing2-l-1", "wing2-l-2", "wing2-l-3"],
        ["wing2-r-1", "wing2-r-2", "wing2-r-3"],
    ],
];
/// The pairs between the front legs and the hind legs.
const MORE_LEGS: [[[&str; 3]; 2]; 3] = [
    [
        ["leg2-l", "leg2-knee-l", "leg2-foot-l"],
        ["leg2-r", "leg2-knee-r", "leg2-foot-r"],
    ],
    [
        ["leg3-l", "leg3-knee-l", "leg3-foot-l"],
        ["leg3-r", "leg3-knee-r", "leg3-foot-r"],
    ],
    [
        ["leg4-l", "leg4-knee-l", "leg4-foot-l"],
        ["leg4-r", "leg4-knee-r", "leg4-foot-r"],
    ],
];
/// A body is upright if the direction from its hips to its head has this much of up in it.
const UPRIGHT: f32 = 0.7;
/// The shape of a larger skeleton is not examined, since each bone is compared with every other.
const MAX_SHAPED_BONES: usize = 1000;

/// The joints that a bone can be mapped to, parents first, and how many of the first are required.
/// Only a biped requires any.
pub fn joints_of(anatomy: Anatomy) -> (Vec<&'static str>, usize) {
    let mut ids = [TRUNK, ARMS[0], ARMS[1]].concat();
    ids.extend(LEGS.as_flattened());
    let is_biped = anatomy == Anatomy::Biped;
    ids.retain(|id| !(is_biped && id.starts_with("hock")));
    let required_count = if is_biped { ids.len() } else { 0 };

    ids.push("jaw");
    ids.extend(TAIL);
    ids.extend(WINGS[0].as_flattened());
    if !is_biped {
        ids.extend(WINGS[1].as_flattened());
        ids.extend(MORE_LEGS.as_flattened().as_flattened());
    }
    (ids, required_count)
}

/// The joints that come before this one in its limb, nearest first.
pub(super) fn before_in_limb(id: &str) -> impl Iterator<Item = &'static str> {
    let mut limbs: Vec<&[&str]> = vec![&TRUNK, &TAIL, &ARMS[0], &ARMS[1], &LEGS[0], &LEGS[1]];
    let threes = WINGS.iter().chain(&MORE_LEGS).flatten();
    limbs.extend(threes.map(|it| &it[..]));

    let before =
        |limb: &'static [&'static str]| Some(&limb[..limb.iter().position(|it| *it == id)?]);
    let before = limbs.into_iter().find_map(before).unwrap_or_default();
    before.iter().rev().copied()
}

pub(crate) struct Proposal {
    pub bones: Bones,
    pub anatomy: Anatomy,
    /// Turns the model to face +Z.
    pub yaw: f32,
}

pub(crate) fn propose(model: &Model) -> Proposal {
    let has_skin = model.nodes.iter().any(|node| node.is_joint);
    let candidates = (0..model.nodes.len()).filter(|&it| model.nodes[it].is_joint || !has_skin);
    let named = NamedBone::all(model, candidates);
    let matrices = model.node_matrices(&model.rest_pose());
    let places: Vec<Vec3> = matrices.iter().map(|it| it.w_axis.truncate()).collect();

    let mut bones = names::map(model, &named);
    let mut standing_count = 0;
    // The nodes of a model with no skin are anywhere that the artist left them.
    if (has_skin || model.meshes.is_empty()) && named.len() <= MAX_SHAPED_BONES {
        let shaped = shape::map(&Figure::of(model, &named, &places));
        standing_count = shaped.standing_count;
        bones = if is_upright(&shaped.bones, &places) == Some(false) {
            merged(shaped.bones, &bones)
        } else {
            merged(completed(bones, &shaped.bones), &shaped.bones)
        };
    }
    Proposal {
        anatomy: anatomy(&bones, &places, standing_count),
        yaw: yaw(&bones, &places),
        bones,
    }
}

pub(crate) fn likely_bone(model: &Model, joint: &str) -> Option<String> {
    propose(model)
        .bones
        .get(joint)
        .map(|&node| model.nodes[node].name.clone())
}

/// The first joint of the limb that `id` is in.
fn limb_of(id: &'static str) -> &'static str {
    before_in_limb(id).last().unwrap_or(id)
}

/// Leaves out each limb that names give only a part of, if its shape gives more. An end that is
/// named needs no more.
fn completed(mut named: Bones, shaped: &Bones) -> Bones {
    let count = |bones: &Bones, limb| bones.keys().filter(|id| limb_of(id) == limb).count();
    let is_whole = |limb| match limb {
        "pelvis" => named.contains_key("pelvis") && named.contains_key("head"),
        _ => count(&named, limb) >= 3,
    };
    let is_partial =
        |limb: &&'static str| !is_whole(limb) && count(shaped, limb) > count(&named, limb);
    let partial: Vec<&str> = named
        .keys()
        .map(|id| limb_of(id))
        .filter(is_partial)
        .collect();
    named.retain(|id, _| !partial.contains(&limb_of(id)));
    named
}

/// Adds the limbs that `first` lacks, and a missing spine or neck, as far as their bones are free.
fn merged(mut first: Bones, second: &Bones) -> Bones {
    let limbs: Vec<&str> = first.keys().map(|id| limb_of(id)).collect();
    let has_same_ends = ["pelvis", "head"]
        .iter()
        .all(|id| first.get(id) == second.get(id));
    for (&id, &node) in second {
        let is_lacking = !limbs.contains(&limb_of(id)) || (TRUNK.contains(&id) && has_same_ends);
        if is_lacking && first.values().all(|&taken| taken != node) {
            first.entry(id).or_insert(node);
        }
    }
    first
}

/// `None` without hips or a head.
fn is_upright(bones: &Bones, places: &[Vec3]) -> Option<bool> {
    let place = |id| bones.get(id).map(|&node| places[node]);
    let hips = place("hip-l")?.midpoint(place("hip-r")?);
    Some((place("head")? - hips).normalize_or_zero().y > UPRIGHT)
}

/// `standing_count` is of the legs that reach the ground, or 0 if that is not known.
fn anatomy(bones: &Bones, places: &[Vec3], standing_count: usize) -> Anatomy {
    let has_wings = bones.contains_key("wing-l-1");
    let has_arms = bones.contains_key("shoulder-l");
    match is_upright(bones, places) {
        _ if has_wings && !has_arms => Anatomy::Winged,
        Some(true) if standing_count <= 4 => Anatomy::Biped,
        _ if has_wings => Anatomy::Winged,
        Some(false) if standing_count == 4 || (standing_count == 0 && has_arms) => {
            Anatomy::Quadruped
        }
        _ => Anatomy::Other,
    }
}

/// In degrees, to the nearest quarter turn. Facing +Z, the left is on +X.
fn yaw(bones: &Bones, places: &[Vec3]) -> f32 {
    let pairs = [
        ["hip-l", "hip-r"],
        ["shoulder-l", "shoulder-r"],
        ["wing-l-2", "wing-r-2"],
        ["wing-l-1", "wing-r-1"],
    ];
    let across =
        |[left, right]: [&str; 2]| Some(places[*bones.get(left)?] - places[*bones.get(right)?]);
    pairs
        .into_iter()
        .find_map(across)
        .map_or(0.0, yaw_of_leftward)
}

fn yaw_of_leftward(leftward: Vec3) -> f32 {
    let quarter_turns = (leftward.z.atan2(leftward.x).to_degrees() / 90.0).round();
    // Adding 0 turns -0 into 0.
    (quarter_turns * 90.0).rem_euclid(360.0) + 0.0
}

/// At most `count` of a chain's bones: its first, and the others evenly along it.
fn spread(chain: &[usize], count: usize) -> Vec<usize> {
    let count = count.min(chain.len());
    (0..count)
        .map(|it| chain[it * chain.len() / count])
        .collect()
}
