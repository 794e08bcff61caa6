//! Carries a pose from a lender's bones over to a rig's joints.
//!
//! A joint turns in the monster's space as its bone turns from rest, so the axes of neither matter. An
//! arm is first laid along the lender's arm at rest, which takes hanging arms to a T-pose or back. A leg
//! keeps its own stance, and its foot is put where the lender's foot goes, scaled to the body.

use glam::{Mat4, Quat, Vec3};

use super::{Lender, Loan};
use crate::base::Refusal;
use crate::media::model::{ModelClip, Transform};
use crate::monster::animate::MonsterRig;
use crate::monster::animate::pose::Offset;
use crate::monster::animate::puppet::Puppet;
use crate::monster::body::limbs::{Limb, LimbKind};
use crate::monster::body::outline::Outline;
use crate::refuse;

/// These keep their posture at rest.
const MIDDLE: [&str; 8] = [
    "pelvis", "spine", "neck", "head", "jaw", "tail-1", "tail-2", "tail-3",
];
const ARM: [&str; 4] = ["shoulder", "elbow", "wrist", "hand"];
const LEG: [&str; 4] = ["hip", "knee", "ankle", "foot"];
/// A lender's limb stands if it ends below this share of the height at which it starts.
const STANDING_SHARE: f32 = 0.3;
/// A body comes to lie as its pelvis tilts from the first of these to the second,
const LYING_DEGREES: [f32; 2] = [40.0, 70.0];
/// and as it drops between these shares of its height at rest.
const LYING_HEIGHTS: [f32; 2] = [0.85, 0.6];

/// A joint, and the bone that it follows.
struct Pair {
    joint: usize,
    bone: usize,
    /// Takes the joint from its own rest to the lender's.
    alignment: Quat,
}

/// A limb that carries the body, and the bone at which the lender's ends.
struct Footing {
    limb: Limb,
    bone: usize,
}

pub(super) struct Retarget<'a> {
    lender: &'a Lender,
    pub clip: &'a ModelClip,
    /// The lender's nodes at rest, facing +Z.
    bones_at_rest: Vec<Transform>,
    rest: Puppet,
    /// Parents come first.
    pairs: Vec<Pair>,
    footings: Vec<Footing>,
    limbs: Vec<Limb>,
    /// The joint that carries the whole body.
    carrier: Option<usize>,
    pelvis: Option<usize>,
    /// Metres of the monster to a unit of the lender.
    scale: f32,
    /// The lender's travel that is taken out, in its units a second, and from when.
    drift: (Vec3, f32),
    outline: Outline,
}

impl<'a> Retarget<'a> {
    pub fn new(loan: &'a Loan, rig: &MonsterRig) -> Result<Self, Refusal> {
        let lender = &*loan.lender;
        let monster = rig.monster();
        let mut retarget = Self {
            lender,
            clip: loan.clip(),
            bones_at_rest: Vec::new(),
            rest: Puppet::at_rest(rig),
            pairs: Vec::new(),
            footings: Vec::new(),
            limbs: rig.limbs().to_vec(),
            carrier: None,
            pelvis: monster.joint_index("pelvis"),
            scale: 1.0,
            drift: (Vec3::ZERO, 0.0),
            outline: Outline::of(rig),
        };
        retarget.bones_at_rest = retarget.bones(None);

        for id in MIDDLE {
            if let Some((joint, bone)) = monster.joint_index(id).zip(lender.bone_for(id)) {
                let alignment = Quat::IDENTITY;
                retarget.pairs.push(Pair {
                    joint,
                    bone,
                    alignment,
                });
            }
        }
        for side in ["l", "r"] {
            for links in [ARM, LEG] {
                retarget.pair_limb(rig, links.map(|link| format!("{link}-{side}")));
            }
        }
        retarget.check_moves_a_joint()?;

        let order = monster.rig.hierarchy();
        let place = |pair: &Pair| order.iter().position(|&(joint, _)| joint == pair.joint);
        retarget.pairs.sort_by_key(place);
        retarget.carrier = retarget.find_carrier(rig);
        retarget.scale = retarget.find_scale();
        Ok(retarget)
    }

    /// The lender's nodes at a moment of the clip, or else at rest.
    fn bones(&self, secs: Option<f32>) -> Vec<Transform> {
        let model = &self.lender.model;
        let mut pose = model.rest_pose();
        if let Some(secs) = secs {
            self.clip.apply(secs, &mut pose);
        }
        let facing = Mat4::from_rotation_y(self.lender.yaw.to_radians());
        let matrices = model.node_matrices(&pose).into_iter();
        matrices.map(|it| Transform::of(facing * it)).collect()
    }

    /// Either side may lack a wrist or an ankle, so the ends of the two limbs are paired by their order.
    fn pair_limb(&mut self, rig: &MonsterRig, ids: [String; 4]) {
        let joints = ids.each_ref().map(|id| rig.monster().joint_index(id));
        let bones = ids.each_ref().map(|id| self.lender.bone_for(id));
        if joints[0].is_none() || bones[0].is_none() {
            return;
        }
        let limb = joints[0].and_then(|first| rig.limb_of(first));
        let mut joints: Vec<usize> = joints.into_iter().flatten().collect();
        let bones: Vec<usize> = bones.into_iter().flatten().collect();
        if joints.len() == 2 {
            joints.extend(limb.and_then(Limb::end).filter(|end| *end != joints[1]));
        }

        let height = |link: usize| self.bones_at_rest[bones[link]].position.y - self.floor();
        let does_lender_stand = height(bones.len() - 1) < STANDING_SHARE * height(0);
        let standing = limb.filter(|limb| limb.stands && does_lender_stand);
        let keeps_stance = standing.is_some() || ids[0].starts_with(LEG[0]);
        if let Some((limb, &bone)) = standing.zip(bones.get(2)) {
            let limb = limb.clone();
            self.footings.push(Footing { limb, bone });
        }

        let mut alignment = Quat::IDENTITY;
        for link in 0..joints.len().min(bones.len()) {
            let next = joints.get(link + 1).zip(bones.get(link + 1));
            if let Some((&next_joint, &next_bone)) = next.filter(|_| !keeps_stance) {
                let own = self.rest.position(next_joint) - self.rest.position(joints[link]);
                let [start, end] = [bones[link], next_bone].map(|it| self.bones_at_rest[it]);
                let directions = (alignment * own).try_normalize();
                let lent = (end.position - start.position).try_normalize();
                if let Some((own, lent)) = directions.zip(lent) {
                    alignment = Quat::from_rotation_arc(own, lent) * alignment;
                }
            }

            // Where only the lender has both a wrist and a hand, the joint takes the turn of both.
            let is_last = link >= 2 && link + 1 == joints.len();
            self.pairs.push(Pair {
                joint: joints[link],
                bone: bones[if is_last { bones.len() - 1 } else { link }],
                alignment,
            });
        }
    }

    fn check_moves_a_joint(&self) -> Result<(), Refusal> {
        let Lender { name, model, .. } = self.lender;
        let clip = &self.clip.name;
        let is_moved = |pair: &Pair| self.clip.moves(model, pair.bone);
        if self.pairs.iter().any(is_moved) {
            return Ok(());
        }

        let reason = if self.lender.bones.is_empty() {
            format!("no bone of {name} is known by its name or by the skeleton's shape")
        } else if self.pairs.is_empty() {
            let ids: Vec<&str> = self.lender.bones.keys().copied().collect();
            format!("the monster has none of the joints {}", ids.join(", "))
        } else {
            "it moves no bone that stands for one of the monster's joints".to_owned()
        };
        refuse!("the clip `{clip}` maps to no joint: {reason}")
    }

    /// A beast's pelvis may hang on its spine, and then it cannot move the body.
    fn find_carrier(&self, rig: &MonsterRig) -> Option<usize> {
        let joint_of = |id| rig.monster().joint_index(id);
        let trunk = ["pelvis", "spine", "head"].map(joint_of);
        let carries_trunk = |&joint: &usize| {
            let mut trunk = trunk.iter().flatten();
            trunk.all(|&it| self.rest.carries(joint, it))
        };
        let mut candidates = ["pelvis", "body"].into_iter().filter_map(joint_of);
        candidates.find(carries_trunk)
    }

    /// The height on which the lender stands.
    fn floor(&self) -> f32 {
        let bones = self.lender.bones.values();
        let heights = bones.map(|&bone| self.bones_at_rest[bone].position.y);
        heights.fold(0.0, f32::min)
    }

    /// By how high the two bodies are carried; with a pelvis on the floor, by their highest joints.
    fn find_scale(&self) -> f32 {
        let heights = |pair: &Pair| {
            let lent = self.bones_at_rest[pair.bone].position.y - self.floor();
            (self.rest.position(pair.joint).y, lent)
        };
        let is_raised = |&(own, lent): &(f32, f32)| own > 1e-3 && lent > 1e-6;
        let pelvis = self.pairs.iter().find(|it| Some(it.joint) == self.pelvis);
        let all = self.pairs.iter().map(heights).filter(is_raised);
        let highest = all.max_by(|a, b| a.0.total_cmp(&b.0));
        let chosen = pelvis.map(heights).filter(is_raised).or(highest);
        chosen.map_or(1.0, |(own, lent)| own / lent)
    }

    /// Takes out the ground that the lender covers over this range, so that the range can loop.
    pub fn stay_in_place(&mut self, [from, to]: [f32; 2]) {
        if let Some(pelvis) = self.lender.bone_for("pelvis").filter(|_| to > from) {
            let [start, end] = [from, to].map(|secs| self.bones(Some(secs))[pelvis].position);
            self.drift = ((end - start).with_y(0.0) / (to - from), from);
        }
    }

    /// Each joint's offset from rest at a moment of the clip.
    pub fn offsets_at(&self, secs: f32) -> Vec<Offset> {
        let bones = self.bones(Some(secs));
        let (velocity, start_secs) = self.drift;
        let travel = |bone: usize| {
            let moved = bones[bone].position - self.bones_at_rest[bone].position;
            (moved - velocity * (secs - start_secs)) * self.scale
        };

        let mut puppet = self.rest.clone();
        for pair in &self.pairs {
            let turn = bones[pair.bone].rotation * self.bones_at_rest[pair.bone].rotation.inverse();
            let rotation = turn * pair.alignment * self.rest.rotation(pair.joint);
            puppet.orient(pair.joint, rotation);
        }
        let mut rise = 0.0;
        if let Some((carrier, bone)) = self.carrier.zip(self.lender.bone_for("pelvis")) {
            let pelvis = self.pelvis.unwrap_or(carrier);
            let place = self.rest.position(pelvis) + travel(bone);
            puppet.shift(carrier, place - puppet.position(pelvis));
            rise = self.rise_to_floor(&puppet, pelvis);
            puppet.shift(carrier, Vec3::Y * rise);
        }

        for limb in self.limbs.iter().filter(|limb| limb.can_reach()) {
            puppet.bring_end_along(limb);
        }
        for Footing { limb, bone } in &self.footings {
            let mut step = travel(*bone);
            // A raised foot comes down with a body that is laid on the floor.
            step.y -= (-rise).min(step.y).max(0.0);
            let place = self.rest.effector(limb) + step;
            let foot = limb.end().map(|end| puppet.rotation(end));
            puppet.place(limb, place, None, foot);

            // A longer foot than the lender's would dig in when it tilts.
            let depth = self.sole(&self.rest, limb).min(0.0) - self.sole(&puppet, limb);
            if depth > 0.0 {
                puppet.place(limb, place + Vec3::Y * depth, None, foot);
            }
        }
        puppet.offsets().to_vec()
    }

    /// The height of the lowest point of a leg's foot.
    fn sole(&self, puppet: &Puppet, leg: &Limb) -> f32 {
        let foot = leg.joints[leg.bending..].iter();
        let heights = foot.map(|&joint| puppet.lowest(&self.outline, joint));
        heights.fold(f32::INFINITY, f32::min)
    }

    /// The height of the lowest point of the trunk and the head.
    fn clearance(&self, puppet: &Puppet) -> f32 {
        let is_core = |limb: &&Limb| matches!(limb.kind, LimbKind::Trunk | LimbKind::Head);
        let joints = self.limbs.iter().filter(is_core).flat_map(|it| &it.joints);
        let moved = joints.filter(|&&it| self.carrier.is_some_and(|by| puppet.carries(by, it)));
        let heights = moved.map(|&joint| puppet.lowest(&self.outline, joint));
        heights.fold(f32::INFINITY, f32::min)
    }

    /// How far the body must rise to meet the floor. One that is stouter than the lender's would
    /// sink when it lies down, and one that is slimmer would float.
    fn rise_to_floor(&self, puppet: &Puppet, pelvis: usize) -> f32 {
        let clearance = self.clearance(puppet) - self.clearance(&self.rest).min(0.0);
        if !clearance.is_finite() {
            return 0.0;
        }
        if clearance < 0.0 {
            return -clearance;
        }

        let share_of =
            |value: f32, [from, to]: [f32; 2]| ((value - from) / (to - from)).clamp(0.0, 1.0);
        let up = puppet.rotation(pelvis) * self.rest.rotation(pelvis).inverse() * Vec3::Y;
        let tilt = share_of(up.angle_between(Vec3::Y).to_degrees(), LYING_DEGREES);
        let height = puppet.position(pelvis).y / self.rest.position(pelvis).y.max(1e-3);
        -clearance * tilt * share_of(height, LYING_HEIGHTS)
    }

    /// Whether an error in the joint's turn would move a foot that stands.
    pub fn bears_weight(&self, joint: usize) -> bool {
        let mut legs = self.footings.iter().map(|footing| &footing.limb);
        legs.any(|leg| leg.joints.contains(&joint) || self.rest.carries(joint, leg.first()))
    }
}
