//! What the bones' names say, in the words of Mixamo, Blender, KayKit, Unreal and 3ds Max.

use std::collections::HashMap;

use super::{ARMS, Bones, LEGS, TAIL, TRUNK, spread};
use crate::base::naming::words;
use crate::media::model::Model;

/// The words for the left and for the right.
const SIDES: [[&str; 2]; 2] = [["l", "left"], ["r", "right"]];
/// What rigging tools put before a bone's name.
const PREFIXES: [&str; 8] = [
    "mixamorig",
    "armature",
    "def",
    "b",
    "bip",
    "cc",
    "base",
    "jnt",
];
/// A word in this share of the names, such as the creature's own, says nothing of a bone.
const COMMON_SHARE: f32 = 0.8;

/// The names that the bones of a chain go by: for each link from the top, its names, best first.
type ChainNames = [&'static [&'static str]];
const TRUNK_NAMES: &ChainNames = &[
    &["hips", "pelvis", "hip"],
    &["spine", "abdomen", "torso", "chest", "thorax"],
    &["neck"],
    &["head"],
    &["jaw", "lowerjaw", "mouth", "beak"],
];
const ARM_NAMES: &ChainNames = &[
    &["upperarm", "arm", "shoulder"],
    &["forearm", "lowerarm", "elbow"],
    &["wrist"],
    &["hand", "palm", "handmiddle", "middle"],
];
const LEG_NAMES: &ChainNames = &[
    &["upperleg", "upleg", "thigh", "hip", "leg"],
    &["lowerleg", "lowleg", "shin", "calf", "knee", "leg"],
    &["ankle"],
    &["foot"],
    &["toes", "toe", "toebase", "ball", "foot"],
];

/// A bone's name, taken apart.
pub(super) struct NamedBone {
    pub node: usize,
    /// 0 for the left, and 1 for the right.
    pub side: Option<usize>,
    /// Without the side, prefixes and numbers.
    words: Vec<String>,
    /// Those words, joined.
    name: String,
}

impl NamedBone {
    pub fn all(model: &Model, nodes: impl Iterator<Item = usize>) -> Vec<Self> {
        let mut bones: Vec<Self> = nodes.map(|node| Self::of(model, node)).collect();
        let mut counts = HashMap::<String, usize>::new();
        for first in bones.iter().filter_map(|bone| bone.words.first()) {
            *counts.entry(first.clone()).or_default() += 1;
        }

        let least = (COMMON_SHARE * bones.len() as f32).max(3.0) as usize;
        if let Some((common, _)) = counts.into_iter().find(|&(_, count)| count >= least) {
            for bone in &mut bones {
                if bone.words.len() > 1 && bone.words[0] == common {
                    bone.words.remove(0);
                    bone.name = bone.words.concat();
                }
            }
        }
        bones
    }

    fn of(model: &Model, node: usize) -> Self {
        let after_namespace = model.nodes[node].name.rsplit([':', '|']).next();
        let mut words = words(after_namespace.unwrap_or_default());
        let side = SIDES
            .iter()
            .position(|side| words.iter().any(|word| side.contains(&word.as_str())));
        let is_noise = |word: &str| {
            SIDES.as_flattened().contains(&word)
                || PREFIXES.contains(&word)
                || word.starts_with(char::is_numeric)
        };
        words.retain(|word| !is_noise(word));
        Self {
            node,
            side,
            name: words.concat(),
            words,
        }
    }

    pub fn has_any(&self, words: &[&str]) -> bool {
        self.words.iter().any(|word| words.contains(&word.as_str()))
    }

    pub fn is_named_like(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// For each link, the first bone that has the best of its names and is below the last link found.
fn find_chain(
    model: &Model,
    bones: &[NamedBone],
    side: Option<usize>,
    links: &ChainNames,
) -> Vec<Option<usize>> {
    let mut chain = Vec::new();
    let mut above = None;
    for names in links {
        let can_follow = |bone: &NamedBone| {
            bone.side == side && above.is_none_or(|above| model.is_below(bone.node, above))
        };
        let named = |name: &str| bones.iter().find(|it| it.name == name && can_follow(it));
        let node = names.iter().find_map(|name| named(name)).map(|it| it.node);
        above = node.or(above);
        chain.push(node);
    }
    chain
}

/// The joints that names alone give.
pub(super) fn map(model: &Model, named: &[NamedBone]) -> Bones {
    let mut bones = Bones::new();
    let trunk = find_chain(model, named, None, TRUNK_NAMES);
    for (id, node) in TRUNK.into_iter().chain(["jaw"]).zip(trunk) {
        bones.extend(node.map(|node| (id, node)));
    }
    if !bones.contains_key("head") {
        bones.remove("jaw");
    }
    bones.extend(
        TAIL.into_iter()
            .zip(spread(&tail(model, named), TAIL.len())),
    );

    for side in 0..SIDES.len() {
        let [hip, knee, _, ankle, foot] = LEGS[side];
        for (ids, names) in [
            (ARMS[side], ARM_NAMES),
            ([hip, knee, ankle, foot], LEG_NAMES),
        ] {
            let found = find_chain(model, named, Some(side), names);
            if found[0].is_none() {
                continue;
            }
            let mut chain: Vec<usize> = found.into_iter().flatten().collect();
            if ids[0] == hip && chain.len() == 2 {
                // Some rigs hang each foot on the root, where the animator pins it.
                chain.extend(find_chain(model, named, Some(side), &[&["foot"]])[0]);
            }
            // Of three bones the last is the hand or foot, and there is no wrist or ankle.
            let ids: &[_] = if chain.len() == 3 {
                &[ids[0], ids[1], ids[3]]
            } else {
                &ids
            };
            bones.extend(ids.iter().copied().zip(chain));
        }
    }

    // Some rigs hang the legs beside the hips, and then their common parent is the pelvis.
    if let Some(&pelvis) = bones.get("pelvis")
        && let Some(&hip) = bones.get("hip-l")
    {
        let mut upward = std::iter::successors(Some(pelvis), |&node| model.nodes[node].parent);
        if let Some(common) = upward.find(|&node| model.is_below(hip, node)) {
            bones.insert("pelvis", common);
        }
    }
    bones
}

fn tail(model: &Model, named: &[NamedBone]) -> Vec<usize> {
    let mut chain: Vec<usize> = Vec::new();
    for bone in named
        .iter()
        .filter(|it| it.name == "tail" && it.side.is_none())
    {
        if chain
            .last()
            .is_none_or(|&last| model.is_below(bone.node, last))
        {
            chain.push(bone.node);
        }
    }
    chain
}
