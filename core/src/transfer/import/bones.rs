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
const SIDES: [[&str; 2]; 2] = [["l", "left"], ["r", "right"]];
/// What rigging tools put before a bone's name.
const PREFIXES: [&str; 7] = ["mixamorig", "def", "b", "bip", "cc", "base", "jnt"];

/// The joints that a bone can be mapped to, parents first. A biped owes all but the last four.
pub fn joints_of(anatomy: Anatomy) -> (Vec<&'static str>, usize) {
    let all = [TRUNK, ARMS[0], ARMS[1], LEGS[0], LEGS[1], EXTRAS].concat();
    let owed = if anatomy == Anatomy::Biped {
        all.len() - EXTRAS.len()
    } else {
        0
    };
    (all, owed)
}

pub(super) struct Proposal {
    pub bones: BTreeMap<&'static str, usize>,
    pub anatomy: Anatomy,
    /// Turns the model to face +Z.
    pub yaw: f32,
}

struct Mapper<'a> {
    model: &'a Model,
    /// The skins' joints, or with no skin every node.
    candidates: Vec<usize>,
    places: Vec<Vec3>,
    bones: BTreeMap<&'static str, usize>,
}

pub(super) fn propose(model: &Model) -> Proposal {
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
    if has_skin && mapper.bones.len() < 6 {
        mapper.by_shape();
    }
    let place = |id: &str| mapper.bones.get(id).map(|&node| mapper.places[node]);
    let left = [LEGS, ARMS]
        .iter()
        .find_map(|[left, right]| Some(place(left[0])? - place(right[0])?));
    let upright = place("head")
        .zip(place("pelvis"))
        .map(|(head, pelvis)| (head - pelvis).normalize_or_zero().y > 0.7);
    let anatomy = match upright.filter(|_| LEGS.iter().all(|leg| place(leg[0]).is_some())) {
        Some(true) => Anatomy::Biped,
        Some(false) => Anatomy::Quadruped,
        None => Anatomy::Other,
    };
    // Facing +Z, the left is on +X.
    let yaw = left.map_or(0.0, |left| {
        ((left.z.atan2(left.x).to_degrees() / 90.0).round() * 90.0).rem_euclid(360.0) + 0.0
    });
    Proposal {
        bones: mapper.bones,
        anatomy,
        yaw,
    }
}

pub(crate) fn likely_bone(model: &Model, joint: &str) -> Option<String> {
    propose(model)
        .bones
        .get(joint)
        .map(|&node| model.nodes[node].name.clone())
}

impl Mapper<'_> {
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
        let key = |&node: &usize| {
            let mut words = words(&self.model.nodes[node].name);
            let side = SIDES
                .iter()
                .position(|side| words.iter().any(|word| side.contains(&word.as_str())));
            let is_noise = |word: &str| {
                SIDES.as_flattened().contains(&word)
                    || PREFIXES.contains(&word)
                    || word.starts_with(char::is_numeric)
            };
            words.retain(|word| !is_noise(word));
            (node, side, words.concat())
        };
        let (keys, model): (Vec<_>, _) = (self.candidates.iter().map(key).collect(), self.model);
        // Each step is the first bone below the one before that has the best of its names.
        let chain = |side: Option<usize>, steps: &[&[&str]]| {
            let mut above = None;
            let mut step = |names: &&[&str]| {
                let is_next = |node: usize| above.is_none_or(|above| model.is_below(node, above));
                let named = |name: &&str| {
                    keys.iter()
                        .find(|it| it.1 == side && it.2 == *name && is_next(it.0))
                        .map(|it| it.0)
                };
                names
                    .iter()
                    .find_map(named)
                    .inspect(|&node| above = Some(node))
            };
            steps.iter().map(&mut step).collect::<Vec<_>>()
        };
        let trunk = chain(
            None,
            &[
                &["hips", "pelvis", "hip"],
                &["spine", "abdomen", "torso", "chest"],
                &["neck"],
                &["head"],
                &["jaw"],
            ],
        );
        let ids = TRUNK
            .into_iter()
            .chain(EXTRAS)
            .zip(trunk.into_iter().chain(chain(None, &[&["tail"][..]; 3])));
        self.bones
            .extend(ids.filter_map(|(id, node)| Some((id, node?))));
        for side in 0..2 {
            let arm: [&[&str]; 5] = [
                &["upperarm", "arm", "shoulder"],
                &["forearm", "lowerarm", "elbow"],
                &["wrist"],
                &["hand"],
                &["palm", "handmiddle", "middle"],
            ];
            let leg: [&[&str]; 5] = [
                &["upperleg", "upleg", "thigh", "hip", "leg"],
                &["lowerleg", "shin", "calf", "knee", "leg"],
                &["ankle"],
                &["foot"],
                &["toes", "toe", "toebase", "ball", "foot"],
            ];
            for (ids, steps) in [(ARMS[side], arm), (LEGS[side], leg)] {
                let found = chain(Some(side), &steps);
                self.limb(
                    ids,
                    &found
                        .iter()
                        .flatten()
                        .copied()
                        .filter(|_| found[0].is_some())
                        .collect::<Vec<_>>(),
                );
            }
        }
        // Some rigs hang the legs beside the hips, and then their common parent is the pelvis.
        if let Some((&pelvis, &hip)) = self.bones.get("pelvis").zip(self.bones.get("hip-l")) {
            let mut upward = std::iter::successors(Some(pelvis), |&node| model.nodes[node].parent);
            self.bones.extend(
                upward
                    .find(|&node| model.is_below(hip, node))
                    .map(|node| ("pelvis", node)),
            );
        }
    }

    /// The first fork is the pelvis, with two legs that hang lowest; the next fork above it has the arms and the head.
    fn by_shape(&mut self) -> Option<()> {
        let model = self.model;
        let places = self.places.clone();
        let candidates = self.candidates.clone();
        let children = |node| {
            candidates
                .iter()
                .copied()
                .filter(move |&it| model.nodes[it].parent == Some(node))
        };
        let size = |node| {
            candidates
                .iter()
                .filter(|&&it| model.is_below(it, node))
                .count()
        };
        let run = |first| {
            std::iter::successors(Some(first), |&node| {
                children(node).max_by_key(|&it| size(it))
            })
            .collect::<Vec<_>>()
        };
        let end = |chain: &Vec<usize>| places[chain[chain.len() - 1]];
        let pelvis = candidates
            .iter()
            .copied()
            .find(|&node| children(node).filter(|&it| size(it) >= 2).count() >= 3)?;
        let spine = children(pelvis).max_by_key(|&it| size(it))?;
        let mut legs: Vec<_> = children(pelvis)
            .filter(|&it| it != spine)
            .map(run)
            .collect();
        legs.sort_by(|a, b| end(a).y.total_cmp(&end(b).y));
        let across = (places[legs[0][0]] - places[legs[1][0]])
            .with_y(0.0)
            .try_normalize()?;
        let chest = run(spine)
            .into_iter()
            .find(|&node| children(node).count() >= 3)?;
        let mut upper: Vec<_> = children(chest).map(run).collect();
        let sideways = |chain: &Vec<usize>| (end(chain) - places[chest]).dot(across);
        upper.sort_by(|a, b| sideways(b).total_cmp(&sideways(a)));
        let head = upper
            .iter()
            .min_by(|a, b| sideways(a).abs().total_cmp(&sideways(b).abs()))?
            .clone();
        // Toes point forward, and a beast's head does.
        let toes: Vec3 = legs[..2]
            .iter()
            .map(|leg| end(leg) - places[leg[leg.len() - 2]])
            .sum();
        let is_first_left = (toes + end(&head) - places[pelvis]).dot(across.cross(Vec3::Y)) > 0.0;
        self.bones = BTreeMap::from([("pelvis", pelvis), ("spine", spine)]);
        self.bones.extend(
            TRUNK[if head.len() > 1 { 2 } else { 3 }..]
                .iter()
                .copied()
                .zip(head),
        );
        for (index, (leg, arm)) in legs
            .iter()
            .zip([&upper[0], &upper[upper.len() - 1]])
            .enumerate()
        {
            let side = usize::from((index == 0) != is_first_left);
            let length = |at: usize| places[arm[at]].distance(places[arm[at + 1]]);
            let has_collarbone = arm.len() > 3 && length(0) < 0.75 * length(1);
            self.limb(LEGS[side], leg);
            self.limb(ARMS[side], &arm[usize::from(has_collarbone)..]);
        }
        Some(())
    }
}
