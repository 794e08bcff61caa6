//! Which bone is which semantic joint: from names, or else from the skeleton's shape.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::base::naming::words;
use crate::format::monster::Anatomy;
use crate::media::model::Model;

const TRUNK: [&str; 4] = ["pelvis", "spine", "neck", "head"];
const ARMS: [[&str; 4]; 2] = [
    ["shoulder-l", "elbow-l", "wrist-l", "hand-l"],
    ["shoulder-r", "elbow-r", "wrist-r", "hand-r"],
];
const LEGS: [[&str; 4]; 2] = [
    ["hip-l", "knee-l", "ankle-l", "foot-l"],
    ["hip-r", "knee-r", "ankle-r", "foot-r"],
];
const EXTRAS: [&str; 4] = ["jaw", "tail-1", "tail-2", "tail-3"];
/// The words for the left and for the right. A side is an index here, and in `ARMS` and `LEGS`.
const SIDES: [[&str; 2]; 2] = [["l", "left"], ["r", "right"]];
/// What rigging tools put before a bone's name.
const PREFIXES: [&str; 7] = ["mixamorig", "def", "b", "bip", "cc", "base", "jnt"];

/// The names that the bones of a chain go by: for each link from the top, its names, best first.
type ChainNames = [&'static [&'static str]];
const TRUNK_NAMES: &ChainNames = &[
    &["hips", "pelvis", "hip"],
    &["spine", "abdomen", "torso", "chest"],
    &["neck"],
    &["head"],
    &["jaw"],
];
const TAIL_NAMES: &ChainNames = &[&["tail"], &["tail"], &["tail"]];
const ARM_NAMES: &ChainNames = &[
    &["upperarm", "arm", "shoulder"],
    &["forearm", "lowerarm", "elbow"],
    &["wrist"],
    &["hand"],
    &["palm", "handmiddle", "middle"],
];
const LEG_NAMES: &ChainNames = &[
    &["upperleg", "upleg", "thigh", "hip", "leg"],
    &["lowerleg", "shin", "calf", "knee", "leg"],
    &["ankle"],
    &["foot"],
    &["toes", "toe", "toebase", "ball", "foot"],
];
/// If names map fewer joints than this, the skeleton's shape is tried.
const MIN_NAMED: usize = 6;
/// A body is upright if the direction from its pelvis to its head has this much of up in it.
const UPRIGHT: f32 = 0.7;

/// The joints that a bone can be mapped to, parents first, and how many of the first are required.
/// A biped needs all but the last four.
pub fn joints_of(anatomy: Anatomy) -> (Vec<&'static str>, usize) {
    let all = [TRUNK, ARMS[0], ARMS[1], LEGS[0], LEGS[1], EXTRAS].concat();
    let required_count = if anatomy == Anatomy::Biped {
        all.len() - EXTRAS.len()
    } else {
        0
    };
    (all, required_count)
}

pub(crate) struct Proposal {
    pub bones: BTreeMap<&'static str, usize>,
    pub anatomy: Anatomy,
    /// Turns the model to face +Z.
    pub yaw: f32,
}

struct Mapper<'a> {
    model: &'a Model,
    /// The skins' joints, or with no skin every node.
    candidates: Vec<usize>,
    /// Where each node is at rest.
    places: Vec<Vec3>,
    bones: BTreeMap<&'static str, usize>,
}

pub(crate) fn propose(model: &Model) -> Proposal {
    let has_skin = model.nodes.iter().any(|node| node.is_joint);
    let candidates = (0..model.nodes.len())
        .filter(|&node| model.nodes[node].is_joint || !has_skin)
        .collect();
    let places = model
        .node_matrices(&model.rest_pose())
        .iter()
        .map(|it| it.w_axis.truncate())
        .collect();
    let mut mapper = Mapper {
        model,
        candidates,
        places,
        bones: BTreeMap::new(),
    };

    mapper.by_names();
    if (has_skin || model.meshes.is_empty()) && mapper.bones.len() < MIN_NAMED {
        mapper.by_shape();
    }
    Proposal {
        anatomy: mapper.anatomy(),
        yaw: mapper.yaw(),
        bones: mapper.bones,
    }
}

pub(crate) fn likely_bone(model: &Model, joint: &str) -> Option<String> {
    propose(model)
        .bones
        .get(joint)
        .map(|&node| model.nodes[node].name.clone())
}

/// A bone's name, taken apart.
struct NamedBone {
    node: usize,
    side: Option<usize>,
    /// The other words, joined, without prefixes and numbers.
    name: String,
}

impl NamedBone {
    fn of(model: &Model, node: usize) -> Self {
        let mut words = words(&model.nodes[node].name);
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
        }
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

impl Mapper<'_> {
    fn place_of(&self, joint: &str) -> Option<Vec3> {
        self.bones.get(joint).map(|&node| self.places[node])
    }

    fn anatomy(&self) -> Anatomy {
        let has_hips = LEGS.iter().all(|[hip, ..]| self.bones.contains_key(hip));
        match (self.place_of("head"), self.place_of("pelvis")) {
            (Some(head), Some(pelvis)) if has_hips => {
                if (head - pelvis).normalize_or_zero().y > UPRIGHT {
                    Anatomy::Biped
                } else {
                    Anatomy::Quadruped
                }
            }
            _ => Anatomy::Other,
        }
    }

    /// In degrees, to the nearest quarter turn. Facing +Z, the left is on +X.
    fn yaw(&self) -> f32 {
        let leftward = [LEGS, ARMS]
            .iter()
            .find_map(|[left, right]| Some(self.place_of(left[0])? - self.place_of(right[0])?));
        let Some(leftward) = leftward else {
            return 0.0;
        };
        let quarter_turns = (leftward.z.atan2(leftward.x).to_degrees() / 90.0).round();
        // Adding 0 turns -0 into 0.
        (quarter_turns * 90.0).rem_euclid(360.0) + 0.0
    }

    /// A limb's first two bones, then its end; a bone between those is the wrist or the ankle.
    fn limb(&mut self, ids: [&'static str; 4], chain: &[usize]) {
        let ids: &[_] = if chain.len() == 3 {
            &[ids[0], ids[1], ids[3]]
        } else {
            &ids
        };
        self.bones
            .extend(ids.iter().copied().zip(chain.iter().copied()));
    }

    fn by_names(&mut self) {
        let model = self.model;
        let named: Vec<_> = self
            .candidates
            .iter()
            .map(|&node| NamedBone::of(model, node))
            .collect();

        let mut middle = find_chain(model, &named, None, TRUNK_NAMES);
        middle.extend(find_chain(model, &named, None, TAIL_NAMES));
        for (id, node) in TRUNK.into_iter().chain(EXTRAS).zip(middle) {
            if let Some(node) = node {
                self.bones.insert(id, node);
            }
        }

        for side in 0..SIDES.len() {
            for (ids, names) in [(ARMS[side], ARM_NAMES), (LEGS[side], LEG_NAMES)] {
                let found = find_chain(model, &named, Some(side), names);
                if found[0].is_some() {
                    let mut chain: Vec<usize> = found.into_iter().flatten().collect();
                    if ids == LEGS[side] && chain.len() == 2 {
                        // Some rigs hang each foot on the root, where the animator pins it.
                        chain.extend(find_chain(model, &named, Some(side), &[&["foot"]])[0]);
                    }
                    self.limb(ids, &chain);
                }
            }
        }

        // Some rigs hang the legs beside the hips, and then their common parent is the pelvis.
        if let Some(&pelvis) = self.bones.get("pelvis")
            && let Some(&hip) = self.bones.get("hip-l")
        {
            let mut upward = std::iter::successors(Some(pelvis), |&node| model.nodes[node].parent);
            if let Some(common) = upward.find(|&node| model.is_below(hip, node)) {
                self.bones.insert("pelvis", common);
            }
        }
    }

    fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        let candidates = self.candidates.iter().copied();
        candidates.filter(move |&it| self.model.nodes[it].parent == Some(node))
    }

    fn count_below(&self, node: usize) -> usize {
        let candidates = self.candidates.iter();
        candidates
            .filter(|&&it| self.model.is_below(it, node))
            .count()
    }

    fn largest_child(&self, node: usize) -> Option<usize> {
        self.children(node).max_by_key(|&it| self.count_below(it))
    }

    /// The chain of bones from `first` to a tip, which takes the largest branch at each fork.
    fn chain_from(&self, first: usize) -> Vec<usize> {
        std::iter::successors(Some(first), |&node| self.largest_child(node)).collect()
    }

    /// The first fork is the pelvis, with two legs that hang lowest; the next fork above it has the
    /// arms and the head. A skeleton of another shape gives `None`, and changes nothing.
    fn by_shape(&mut self) -> Option<()> {
        let places = &self.places;
        let tip = |chain: &[usize]| places[chain[chain.len() - 1]];

        let is_limb = |&node: &usize| self.count_below(node) >= 2;
        let has_three_limbs = |&node: &usize| self.children(node).filter(is_limb).count() >= 3;
        let pelvis = self.candidates.iter().copied().find(has_three_limbs)?;
        let spine = self.largest_child(pelvis)?;

        let hips = self.children(pelvis).filter(|&it| it != spine);
        let mut legs: Vec<_> = hips.map(|hip| self.chain_from(hip)).collect();
        legs.sort_by(|a, b| tip(a).y.total_cmp(&tip(b).y));
        let between_hips = places[legs[0][0]] - places[legs[1][0]];
        let across = between_hips.with_y(0.0).try_normalize()?;

        // The arms reach farthest to the sides, and the head least.
        let is_fork = |&node: &usize| self.children(node).count() >= 3;
        let chest = self.chain_from(spine).into_iter().find(is_fork)?;
        let mut upper: Vec<_> = self.children(chest).map(|it| self.chain_from(it)).collect();
        let sideways = |chain: &[usize]| (tip(chain) - places[chest]).dot(across);
        upper.sort_by(|a, b| sideways(b).total_cmp(&sideways(a)));
        let head = upper
            .iter()
            .min_by(|a, b| sideways(a).abs().total_cmp(&sideways(b).abs()))?;
        let arms = [&upper[0], &upper[upper.len() - 1]].map(|arm| self.without_collarbone(arm));

        // Toes point forward, and so does a beast's head.
        let toes: Vec3 = legs[..2]
            .iter()
            .map(|leg| tip(leg) - places[leg[leg.len().saturating_sub(2)]])
            .sum();
        let forward = toes + tip(head) - places[pelvis];
        let is_first_left = forward.dot(across.cross(Vec3::Y)) > 0.0;
        let sides = if is_first_left { [0, 1] } else { [1, 0] };

        self.bones = BTreeMap::from([("pelvis", pelvis), ("spine", spine)]);
        if let [neck, head, ..] = head[..] {
            self.bones.extend([("neck", neck), ("head", head)]);
        } else {
            self.bones.insert("head", head[0]);
        }
        for (index, side) in sides.into_iter().enumerate() {
            self.limb(LEGS[side], &legs[index]);
            self.limb(ARMS[side], arms[index]);
        }
        Some(())
    }

    /// A long chain whose first bone is much shorter than its second starts with a collarbone.
    fn without_collarbone<'a>(&self, arm: &'a [usize]) -> &'a [usize] {
        let length = |at: usize| self.places[arm[at]].distance(self.places[arm[at + 1]]);
        let has_collarbone = arm.len() > 3 && length(0) < 0.75 * length(1);
        if has_collarbone { &arm[1..] } else { arm }
    }
}
