//! Finds the chains of bones on one side of a figure, and tells legs, arms and wings apart.

use glam::Vec3;

use super::figure::Figure;

const WING_WORDS: &[&str] = &["wing", "wings"];
const ARM_WORDS: &[&str] = &["arm", "upperarm", "forearm", "hand", "pincer"];
const LEG_WORDS: &[&str] = &[
    "leg", "upperleg", "upleg", "thigh", "shin", "calf", "femur", "tibia",
];
const FRONT_WORDS: &[&str] = &["front", "fore"];
/// Chains that come in pairs, and are no limbs.
const OTHER_WORDS: &[&str] = &[
    "ear", "horn", "antler", "antenna", "eye", "lid", "brow", "hair", "cape", "skirt", "breast",
    "mandible", "fang", "whisker",
];
/// A chain with no telling name is a limb if it has this share of the figure's size.
const MIN_LENGTH_SHARE: f32 = 0.1;
/// A limb stands if it ends below this share of the height at which it starts.
const STANDING_SHARE: f32 = 0.25;

pub(super) struct Chain {
    /// From the body outward, without any collarbone. Never empty.
    pub nodes: Vec<usize>,
    /// Its last node hangs on the root, where the animator pins it.
    pub is_pinned: bool,
    pub stands: bool,
    start: Vec3,
    end: Vec3,
    length: f32,
}

/// The limbs of one side. Legs and wings are in order from the front.
#[derive(Default)]
pub(super) struct Limbs {
    pub arm: Option<Chain>,
    pub legs: Vec<Chain>,
    pub wings: Vec<Chain>,
}

impl Limbs {
    /// `top` is the far end of the trunk, where a head would be.
    pub fn of(figure: &Figure<'_>, side: usize, top: Vec3) -> Self {
        let mut limbs = Self::default();
        let mut unnamed = Vec::new();
        for chain in chains(figure, side) {
            let is_called = |words| chain.nodes.iter().any(|&it| figure.is_called(it, words));
            let is_raised_in_front = is_called(FRONT_WORDS) && !chain.stands;
            if is_called(WING_WORDS) {
                limbs.wings.push(chain);
            } else if chain.nodes.len() < 2 || figure.is_called(chain.nodes[0], OTHER_WORDS) {
                continue;
            } else if is_called(ARM_WORDS) || (is_called(LEG_WORDS) && is_raised_in_front) {
                limbs.arm.get_or_insert(chain);
            } else if chain.stands || is_called(LEG_WORDS) {
                limbs.legs.push(chain);
            } else if chain.length >= MIN_LENGTH_SHARE * figure.size {
                unnamed.push(chain);
            }
        }

        let front_first =
            |a: &Chain, b: &Chain| (b.start.z + b.end.z).total_cmp(&(a.start.z + a.end.z));
        limbs.legs.sort_by(front_first);
        limbs.sort_out(figure, unnamed, top);
        limbs.wings.sort_by(front_first);
        limbs
    }

    /// An upright body has arms before it has wings. On any other, what spreads far is a wing.
    fn sort_out(&mut self, figure: &Figure<'_>, mut unnamed: Vec<Chain>, top: Vec3) {
        let rises =
            |leg: &Chain| (top - leg.start.with_x(0.0)).normalize_or_zero().y > super::UPRIGHT;
        let is_upright = self.legs.last().is_some_and(rises);
        let spreads = |chain: &Chain| {
            let way = (chain.end - chain.start).abs();
            way.x > 0.2 * figure.size && way.x > 0.7 * way.y.max(way.z)
        };

        // Wings are behind arms, and ears above both.
        let rank = |chain: &Chain| chain.start.z - chain.start.y + 0.2 * chain.length;
        unnamed.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let has_named_wings = !self.wings.is_empty();
        for chain in unnamed {
            let may_be_arm = self.arm.is_none() && self.legs.len() < 2;
            if may_be_arm && (is_upright || has_named_wings || !spreads(&chain)) {
                self.arm = Some(chain);
            } else if spreads(&chain) && !has_named_wings {
                self.wings.push(chain);
            }
        }
    }
}

fn chains(figure: &Figure<'_>, side: usize) -> Vec<Chain> {
    let is_first = |&node: &usize| {
        figure.sides[node] == Some(side)
            && figure
                .parent(node)
                .is_none_or(|it| figure.sides[it].is_none())
    };
    let firsts: Vec<usize> = figure.bones.iter().copied().filter(is_first).collect();
    let tallest = firsts
        .iter()
        .map(|&it| figure.places[it].y)
        .fold(0.0, f32::max);
    let is_on_ground = |&node: &usize| figure.places[node].y < 0.15 * tallest;
    let (feet, firsts): (Vec<usize>, Vec<usize>) = firsts.into_iter().partition(|it| {
        is_on_ground(it) && follow(figure, *it).len() <= 2 && !figure.is_called(*it, WING_WORDS)
    });
    firsts
        .into_iter()
        .map(|first| Chain::of(figure, first, &feet))
        .collect()
}

/// Down to a last bone, or to a hand, which forks into fingers.
fn follow(figure: &Figure<'_>, first: usize) -> Vec<usize> {
    let depth = |node: usize| {
        std::iter::successors(Some(node), |&it| figure.child_bones(it).next()).count()
    };
    let mut chain = vec![first];
    let mut node = first;
    while let Some(next) = figure.child_bones(node).max_by_key(|&it| depth(it)) {
        let branches = figure
            .child_bones(node)
            .filter(|&it| !figure.is_segment(it));
        let is_fork = chain.len() >= 3 && branches.count() > 1;
        if is_fork || figure.is_called(node, &["hand"]) {
            break;
        }
        if !figure.is_segment(next) {
            chain.push(next);
        }
        node = next;
    }
    chain
}

impl Chain {
    fn of(figure: &Figure<'_>, first: usize, feet: &[usize]) -> Self {
        let place = |node: usize| figure.places[node];
        let mut nodes = follow(figure, first);
        let last = nodes[nodes.len() - 1];
        let is_low = |node: usize| place(node).y < STANDING_SHARE * place(first).y;

        let marked_end = figure.end_of(last);
        let foot = pinned_foot(figure, &nodes, feet);
        let tip = foot.or(marked_end).unwrap_or(last);
        let stands = is_low(tip) && (nodes.len() > 1 || tip != last);
        if tip != last && (foot.is_some() || (stands && !is_low(last))) {
            nodes.push(tip);
        }
        // Toes are part of the foot.
        while stands && foot.is_none() && nodes.len() > 4 && is_low(nodes[nodes.len() - 3]) {
            nodes.pop();
        }
        if starts_with_collarbone(figure, &nodes, stands) {
            nodes.remove(0);
        }

        let lengths = nodes
            .windows(2)
            .map(|it| place(it[0]).distance(place(it[1])));
        Self {
            is_pinned: foot.is_some(),
            stands,
            start: place(nodes[0]),
            end: place(tip),
            length: lengths.sum(),
            nodes,
        }
    }
}

/// The one of `feet` that is where the chain ends.
fn pinned_foot(figure: &Figure<'_>, nodes: &[usize], feet: &[usize]) -> Option<usize> {
    let [.., above, last] = *nodes else {
        return None;
    };
    let place = |node: usize| figure.places[node];
    let bone_length = place(above).distance(place(last));
    let (end, slack) = match figure.end_of(last) {
        Some(end) => (place(end), 0.2 * bone_length),
        // Unmarked, a shin points down, and is about as long as its thigh.
        None if place(last).y > STANDING_SHARE * place(nodes[0]).y
            && place(last).y < 1.6 * bone_length =>
        {
            (place(last).with_y(0.0), 0.7 * bone_length)
        }
        None => return None,
    };
    let away = |&foot: &usize| place(foot).distance(end);
    let nearest = feet
        .iter()
        .copied()
        .min_by(|a, b| away(a).total_cmp(&away(b)));
    nearest.filter(|foot| away(foot) < slack)
}

/// A short bone that only carries the limb out to the side.
fn starts_with_collarbone(figure: &Figure<'_>, nodes: &[usize], stands: bool) -> bool {
    let [first, second, third, _, ..] = *nodes else {
        return false;
    };
    let own = figure.places[second] - figure.places[first];
    let next = figure.places[third] - figure.places[second];
    let is_sideways = |bone: Vec3| bone.x.abs() > 0.9 * bone.length();
    let share = own.length() / next.length();
    if stands {
        is_sideways(own) && share < 0.5
    } else {
        share < 0.75 || (share < 1.0 && is_sideways(own) && !is_sideways(next))
    }
}
