//! Maps a figure's limbs to joints, and then finds the trunk and the tail that they hang on.

use std::collections::HashSet;

use glam::Vec3;

use super::figure::Figure;
use super::limbs::{Chain, Limbs};
use super::{ARMS, Bones, LEGS, MORE_LEGS, TAIL, WINGS, spread};

/// Bones of the middle that are no part of the trunk.
const SIDELINE_WORDS: &[&str] = &[
    "tail", "jaw", "mouth", "tongue", "chin", "nose", "teeth", "hair", "hat", "cape", "horn", "ik",
    "weapon",
];
/// A leg's third joint is a hock if it is above this share of the hip's height.
const HOCK_SHARE: f32 = 0.2;

#[derive(Default)]
pub(super) struct Shaped {
    pub bones: Bones,
    /// Of the limbs that reach the ground.
    pub standing_count: usize,
}

/// A figure with no limbs gives nothing.
pub(super) fn map(figure: &Figure<'_>) -> Shaped {
    let mut shaped = Shaped::default();
    let Some(top) = top_of(figure) else {
        return shaped;
    };
    for side in 0..2 {
        shaped.add_limbs(figure, side, Limbs::of(figure, side, figure.places[top]));
    }
    if !shaped.bones.is_empty() {
        let mut path: Vec<usize> = figure.upward(top).collect();
        path.reverse();
        shaped.add_trunk(figure, &path);
        shaped.add_tail(figure, &path);
    }
    shaped
}

fn middle_bones(figure: &Figure<'_>) -> impl Iterator<Item = usize> {
    figure
        .bones
        .iter()
        .copied()
        .filter(|&it| figure.sides[it].is_none())
}

/// The bone that is named the head, or else the one that is farthest up and ahead.
fn top_of(figure: &Figure<'_>) -> Option<usize> {
    let trunk = || middle_bones(figure).filter(|&it| !figure.is_called(it, SIDELINE_WORDS));
    let merit = |&node: &usize| figure.places[node].y + figure.places[node].z;
    let named = trunk().find(|&it| figure.is_called(it, &["head"]));
    named.or_else(|| {
        let on_chains = trunk().filter(|&it| figure.parent(it).is_some());
        on_chains
            .chain(trunk().take(1))
            .max_by(|a, b| merit(a).total_cmp(&merit(b)))
    })
}

impl Shaped {
    fn add(&mut self, ids: &[&'static str], nodes: &[usize]) {
        self.bones
            .extend(ids.iter().copied().zip(nodes.iter().copied()));
    }

    /// A limb's first, middle and last joint.
    fn add_three(&mut self, ids: [&'static str; 3], chain: &Chain) {
        match chain.nodes[..] {
            [first, _, .., last] if chain.stands && chain.nodes.len() > 3 => {
                self.add(
                    &ids,
                    &[first, chain.nodes[(chain.nodes.len() - 1) / 2], last],
                );
            }
            _ => self.add(&ids, &chain.nodes),
        }
    }

    fn add_limbs(&mut self, figure: &Figure<'_>, side: usize, mut limbs: Limbs) {
        let walking = limbs.legs.iter().chain(&limbs.arm);
        self.standing_count += walking.filter(|it| it.stands).count();
        if let Some(hind) = limbs.legs.pop() {
            self.add_hind_leg(figure, side, &hind);
        }

        let mut legs = limbs.legs.into_iter();
        if let Some(front) = limbs.arm.or_else(|| legs.next()) {
            let [shoulder, elbow, _, hand] = ARMS[side];
            if front.stands && !front.is_pinned && front.nodes.len() == 4 {
                self.add(&ARMS[side], &front.nodes);
            } else {
                self.add_three([shoulder, elbow, hand], &front);
            }
        }
        for (ids, leg) in MORE_LEGS.iter().zip(legs) {
            self.add_three(ids[side], &leg);
        }
        for (ids, wing) in WINGS.iter().zip(&limbs.wings) {
            self.add(&ids[side], &spread(&wing.nodes, 3));
        }
    }

    fn add_hind_leg(&mut self, figure: &Figure<'_>, side: usize, leg: &Chain) {
        let [hip, knee, hock, ankle, foot] = LEGS[side];
        let [first, second, .., third, last] = leg.nodes[..] else {
            return self.add_three([hip, knee, foot], leg);
        };
        // IK brings along only the end of a leg, so nothing may come between that and a pinned foot.
        let is_hock = leg.is_pinned || figure.places[third].y > HOCK_SHARE * figure.places[first].y;
        let middle = if is_hock { hock } else { ankle };
        self.add(&[hip, knee, middle, foot], &[first, second, third, last]);
    }

    /// The index of the bone of `path` that a limb hangs on. One that hangs on none of them is beside
    /// the last that it has passed.
    fn mount(&self, figure: &Figure<'_>, path: &[usize], id: &str) -> Option<usize> {
        let node = *self.bones.get(id)?;
        let hung = path.iter().rposition(|&it| figure.model.is_below(node, it));
        let along =
            (figure.places[path[path.len() - 1]] - figure.places[path[0]]).normalize_or(Vec3::Y);
        let is_passed =
            |&bone: &usize| (figure.places[node] - figure.places[bone]).dot(along) >= 0.0;
        Some(hung.or(path.iter().rposition(is_passed)).unwrap_or(0))
    }

    /// `path` leads from the root to the top.
    fn add_trunk(&mut self, figure: &Figure<'_>, path: &[usize]) {
        let mounts = ["hip-l", "hip-r", "shoulder-l", "wing-l-1"];
        let mounts = mounts.map(|id| self.mount(figure, path, id));
        let pelvis = mounts.into_iter().flatten().min().unwrap_or(0);
        let chest = mounts.into_iter().flatten().max().unwrap_or(0);
        let last = path.len() - 1;
        let is_named = figure.is_called(path[last], &["head"]) || figure.is_rigify(path[last]);
        let head = if is_named {
            last
        } else {
            unnamed_head(figure, path, chest)
        };

        let is_neck = |&at: &usize| figure.is_called(path[at], &["neck"]);
        let neck = (pelvis + 1..head).find(is_neck).unwrap_or(chest + 1);
        let is_spine = |&at: &usize| figure.is_called(path[at], &["spine", "torso", "chest"]);
        let spine = (pelvis + 1..neck.min(head))
            .find(is_spine)
            .unwrap_or(pelvis + 1);
        for (id, at, exists) in [
            ("pelvis", pelvis, pelvis < head || !is_named),
            ("spine", spine, spine < neck.min(head)),
            ("neck", neck, neck < head),
            ("head", head, head > pelvis || is_named),
        ] {
            if exists {
                self.bones.insert(id, path[at]);
            }
        }
    }

    /// The chain of the middle that goes farthest back from the hips.
    fn add_tail(&mut self, figure: &Figure<'_>, path: &[usize]) {
        let behind = |&node: &usize| -figure.places[node].z;
        let free = middle_bones(figure).filter(|it| !path.contains(it));
        let Some(tip) = free.max_by(|a, b| behind(a).total_cmp(&behind(b))) else {
            return;
        };
        let mut chain: Vec<usize> = figure
            .upward(tip)
            .take_while(|it| !path.contains(it))
            .collect();
        chain.reverse();

        let start = self.bones.get("hip-l").or(self.bones.get("pelvis"));
        let is_behind = start.is_some_and(|it| behind(&tip) - behind(it) > 0.1 * figure.size);
        // A tail that is named as one has been found already.
        if is_behind && !chain.iter().any(|&it| figure.is_called(it, SIDELINE_WORDS)) {
            self.add(&TAIL, &spread(&chain, TAIL.len()));
        }
    }
}

/// Past the chest, the first bone that forks into ears, eyes or a jaw, or else the last that moves any skin.
fn unnamed_head(figure: &Figure<'_>, path: &[usize], chest: usize) -> usize {
    let beyond = chest + 1..path.len();
    let fork = beyond
        .clone()
        .find(|&at| figure.child_bones(path[at]).count() > 1);
    let second = (chest + 2).min(path.len() - 1);
    if fork.is_some() || beyond.len() <= 2 {
        return fork.unwrap_or(second);
    }

    let model = figure.model;
    let mut skinned = HashSet::new();
    for mesh in &model.meshes {
        skinned.extend((0..mesh.positions.len()).map(|it| model.bones[mesh.main_bone(it)].node));
    }
    beyond
        .rev()
        .find(|&at| skinned.contains(&path[at]))
        .unwrap_or(second)
}
