//! Divides any rig into limbs, by its joints' ids and, where those say nothing, by its shape at rest.

use glam::{Mat4, Vec3};

use crate::base::naming::words;
use crate::format::monster::{Part, Rig};
use crate::monster::frames::rotation_of;

/// A joint within this many metres of the middle is on it.
const MIDDLE: f32 = 0.02;
/// A limb stands if it ends below this share of the height at which it starts.
const STANDING_SHARE: f32 = 0.25;
/// A last bone that is shorter than this share of the longest is part of the hand or foot.
const STUB_SHARE: f32 = 0.3;

const TRUNK_WORDS: &[&str] = &[
    "root", "motion", "body", "pelvis", "hips", "spine", "chest", "torso", "thorax", "abdomen",
    "mantle",
];
const KIND_WORDS: [(LimbKind, &[&str]); 7] = [
    (LimbKind::Wing, &["wing"]),
    (LimbKind::Tail, &["tail"]),
    (LimbKind::Tentacle, &["tentacle"]),
    (LimbKind::Head, &["neck", "head"]),
    (
        LimbKind::Branch,
        &[
            "jaw", "mandible", "horn", "antenna", "ear", "finger", "spike",
        ],
    ),
    (LimbKind::Leg, &["leg", "hip", "thigh"]),
    (LimbKind::Arm, &["arm", "shoulder"]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LimbKind {
    /// All the joints that the limbs hang on. It alone may fork.
    Trunk,
    Head,
    Arm,
    Leg,
    Wing,
    Tail,
    Tentacle,
    /// Something small, such as a jaw, a horn or a finger.
    Branch,
}

/// A chain of joints. Each joint is in one limb, unless it is in a cycle.
#[derive(Clone, Debug, PartialEq)]
pub struct Limb {
    pub kind: LimbKind,
    /// From the body outward. Never empty.
    pub joints: Vec<usize>,
    /// Such as `leg hip-l`. No two limbs have the same.
    pub name: String,
    /// It is a leg that carries the body at rest.
    pub stands: bool,
    /// How many of the joints bend for the limb to reach somewhere. Any others are its hand, foot or head.
    pub(crate) bending: usize,
    /// Where the limb ends, in its last joint's frame.
    pub(crate) tip: Vec3,
    /// Where the bending part ends at rest, in the frame of the last joint that bends.
    pub(crate) effector: Vec3,
}

impl Limb {
    pub fn first(&self) -> usize {
        self.joints[0]
    }

    pub fn last(&self) -> usize {
        self.joints[self.joints.len() - 1]
    }

    /// Whether its end can be pulled to a place.
    pub fn can_reach(&self) -> bool {
        self.bending > 0
    }

    /// Whether the joint is its hand or foot, or else its last.
    pub fn is_pulled_by(&self, joint: usize) -> bool {
        self.can_reach() && (joint == self.last() || self.joints[self.bending..].contains(&joint))
    }

    /// The wrist, ankle or head.
    pub(crate) fn end(&self) -> Option<usize> {
        self.joints.get(self.bending).copied()
    }
}

/// A rig at rest.
struct Figure<'a> {
    rig: &'a Rig,
    frames: &'a [Mat4],
    words: Vec<Vec<String>>,
    children: Vec<Vec<usize>>,
    /// By joint, how many joints the longest chain below it has.
    depths: Vec<usize>,
}

/// The trunk comes first. `frames` are those of the joints at rest.
pub(crate) fn of(rig: &Rig, frames: &[Mat4]) -> Vec<Limb> {
    let parents = rig.parents();
    let order: Vec<usize> = rig.hierarchy().into_iter().map(|(it, _)| it).collect();
    let figure = Figure::new(rig, frames, &parents, &order);

    let mut trunk = Vec::new();
    let mut is_trunk = vec![false; parents.len()];
    let mut is_taken = vec![false; parents.len()];
    let mut limbs = Vec::new();
    for joint in order {
        let parent = parents[joint];
        if parent.is_none_or(|parent| is_trunk[parent] && figure.continues_trunk(joint)) {
            is_trunk[joint] = true;
            trunk.push(joint);
        } else if !is_taken[joint] {
            let limb = figure.limb_from(joint, parent.is_some_and(|parent| is_trunk[parent]));
            for &joint in &limb.joints {
                is_taken[joint] = true;
            }
            limbs.push(limb);
        }
    }

    let trunk = (!trunk.is_empty()).then(|| Limb {
        kind: LimbKind::Trunk,
        joints: trunk,
        name: "trunk".to_owned(),
        stands: false,
        bending: 0,
        tip: Vec3::ZERO,
        effector: Vec3::ZERO,
    });
    trunk.into_iter().chain(limbs).collect()
}

impl<'a> Figure<'a> {
    fn new(rig: &'a Rig, frames: &'a [Mat4], parents: &[Option<usize>], order: &[usize]) -> Self {
        let mut children = vec![Vec::new(); parents.len()];
        let mut depths = vec![0; parents.len()];
        for &joint in order.iter().rev() {
            if let Some(parent) = parents[joint] {
                children[parent].push(joint);
                depths[parent] = depths[parent].max(depths[joint] + 1);
            }
        }
        Self {
            rig,
            frames,
            words: rig.joints.iter().map(|joint| words(&joint.id)).collect(),
            children,
            depths,
        }
    }

    fn position(&self, joint: usize) -> Vec3 {
        self.frames[joint].w_axis.truncate()
    }

    fn is_called(&self, joint: usize, names: &[&str]) -> bool {
        self.words[joint].iter().any(|it| names.contains(&&**it))
    }

    fn named_kind(&self, joint: usize) -> Option<LimbKind> {
        let mut kinds = KIND_WORDS.into_iter();
        let (kind, _) = kinds.find(|(_, names)| self.is_called(joint, names))?;
        Some(kind)
    }

    fn continues_trunk(&self, joint: usize) -> bool {
        let is_fork = self.position(joint).x.abs() < MIDDLE && self.children[joint].len() > 1;
        self.named_kind(joint).is_none() && (is_fork || self.is_called(joint, TRUNK_WORDS))
    }

    /// The child that carries the limb on. A hand's fingers and a claw's two halves do not.
    fn next_in_chain(&self, joint: usize) -> Option<usize> {
        if self.is_called(joint, &["head", "hand", "foot", "paw"]) {
            return None;
        }
        let children = self.children[joint].iter().copied();
        let mut main: Vec<usize> = children
            .filter(|&child| self.named_kind(child) != Some(LimbKind::Branch))
            .collect();
        if let Some(&head) = main
            .iter()
            .find(|&&it| self.is_called(it, &["neck", "head"]))
        {
            return Some(head);
        }

        let deepest = main.iter().map(|&child| self.depths[child]).max()?;
        main.retain(|&child| self.depths[child] == deepest);
        (main.len() == 1).then(|| main[0])
    }

    fn limb_from(&self, first: usize, is_on_trunk: bool) -> Limb {
        let chain = std::iter::successors(Some(first), |&joint| self.next_in_chain(joint));
        let joints: Vec<usize> = chain.collect();
        let last = joints[joints.len() - 1];
        let named = self.named_kind(first);
        let tip = self.tip_of(last, named == Some(LimbKind::Head));

        let start = self.position(first);
        let end = self.frames[last].transform_point3(tip);
        let is_low = |height: f32| height < STANDING_SHARE * start.y;
        let is_grounded = joints.len() > 1 && is_low(end.y.min(self.position(last).y));
        let kind = match named {
            None | Some(LimbKind::Arm) if is_grounded => LimbKind::Leg,
            Some(kind) => kind,
            None if !is_on_trunk || joints.len() == 1 => LimbKind::Branch,
            None if end.x.abs() < MIDDLE && end.z < start.z => LimbKind::Tail,
            None => LimbKind::Arm,
        };

        let has_foot = kind == LimbKind::Leg && is_low(self.position(last).y);
        let bending = match kind {
            LimbKind::Branch => 0,
            LimbKind::Head => joints.len() - 1,
            _ => self.bending_count(&joints, if has_foot { 0.0 } else { tip.length() }),
        };
        let effector = match (bending.checked_sub(1), joints.get(bending)) {
            (Some(above), Some(&end)) => {
                let frame = self.frames[joints[above]];
                frame.inverse().transform_point3(self.position(end))
            }
            _ => tip,
        };
        Limb {
            kind,
            name: self.name_of(kind, first),
            stands: kind == LimbKind::Leg && is_grounded,
            joints,
            bending,
            tip,
            effector,
        }
    }

    fn bending_count(&self, joints: &[usize], tip_length: f32) -> usize {
        let is_wrist = |&joint: &usize| self.is_called(joint, &["wrist", "ankle"]);
        if let Some(wrist @ 2..) = joints.iter().position(is_wrist) {
            return wrist;
        }

        let length = |pair: &[usize]| self.position(pair[0]).distance(self.position(pair[1]));
        let lengths: Vec<f32> = joints.windows(2).map(length).collect();
        let longest = lengths.iter().copied().fold(0.0, f32::max);
        if tip_length > 2.0 * STUB_SHARE * longest {
            return joints.len();
        }
        let mut count = lengths.len();
        while count > 2 && lengths[count - 1] < STUB_SHARE * longest {
            count -= 1;
        }
        count
    }

    /// The far end of the parts on a joint, in its frame. For a head it is the snout.
    fn tip_of(&self, joint: usize, is_head: bool) -> Vec3 {
        let id = &self.rig.joints[joint].id;
        let parts = self.rig.parts.iter().filter(|part| part.joint == *id);
        let merit = |point: &Vec3| match is_head {
            true => self.frames[joint].transform_vector3(*point).z,
            false => point.length(),
        };
        parts
            .flat_map(ends_of)
            .max_by(|a, b| merit(a).total_cmp(&merit(b)))
            .unwrap_or_default()
    }

    fn name_of(&self, kind: LimbKind, first: usize) -> String {
        let id = &self.rig.joints[first].id;
        let noun = format!("{kind:?}").to_lowercase();
        if kind == LimbKind::Branch || self.is_called(first, &[&noun, "neck"]) {
            id.clone()
        } else {
            format!("{noun} {id}")
        }
    }
}

/// The two ends of a part's longest axis, in its joint's frame.
fn ends_of(part: &Part) -> [Vec3; 2] {
    let axis = Vec3::AXES[part.size.max_position()];
    let half = rotation_of(part.rotation) * (axis * part.size / 2.0);
    [part.position + half, part.position - half]
}
