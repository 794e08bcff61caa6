//! What the generators need to know of a body: how it stands, how large it is, and which joints carry it.

use glam::{Quat, Vec3};

use crate::base::Refusal;
use crate::base::space::Bounds;
use crate::format::monster::State;
use crate::monster::animate::pose::Offset;
use crate::monster::animate::puppet::Puppet;
use crate::monster::animate::{KeySpot, MonsterRig};
use crate::monster::body::limbs::{Limb, LimbKind};
use crate::monster::body::outline::Outline;
use crate::monster::frames::rotation_of;
use crate::refuse;

/// A body with no legs flies if it is this share of its size above the floor.
const FLYING_SHARE: f32 = 0.05;
/// An arm is held out if this share of its direction is to the side.
const HELD_OUT: f32 = 0.6;

pub(super) struct Build<'a> {
    pub rig: &'a MonsterRig,
    pub outline: Outline,
    /// The pose that every motion starts from: rest with the arms down, or the first moment of a model's idle clip.
    pub stance: Puppet,
    /// That clip, and that moment of it.
    pub stance_clip: Option<(String, f32)>,
    pub bounds: Bounds,
    /// The longest side of the bounds.
    pub size: f32,
    pub trunk: &'a Limb,
    /// The legs that stand.
    pub legs: Vec<&'a Limb>,
    /// Takes the whole body, feet and all, over the ground.
    pub carrier: usize,
    /// The body leans about it.
    pub core: usize,
    /// Carries the arms and the head, and no leg.
    chest: Option<usize>,
    /// The model's arms do not hang on its spine. In such an export of a Rigify rig, the face does
    /// not hang on the head either, so bending the back or the neck would tear the skin.
    pub is_loose: bool,
    pub is_upright: bool,
}

impl<'a> Build<'a> {
    pub fn of(rig: &'a MonsterRig) -> Result<Self, Refusal> {
        Self::with_outline(rig, Outline::of(rig))
    }

    pub fn with_outline(rig: &'a MonsterRig, outline: Outline) -> Result<Self, Refusal> {
        let monster = rig.monster();
        let Some(trunk) = rig.limbs().first() else {
            refuse!("the rig has no joint to move; add one first");
        };
        let (stance, stance_clip) = stance_of(rig);
        let joints = 0..monster.rig.joints.len();
        let points = joints.clone().flat_map(|it| stance.points(&outline, it));
        let bounds = Bounds::around(points).filter(|it| it.size().is_finite());
        let Some(bounds) = bounds.filter(|it| it.size().max_element() > 0.0) else {
            refuse!("the monster has no body to move; add a part first");
        };

        let carrier = ["motion", "body"]
            .iter()
            .find_map(|id| monster.joint_index(id));
        let carrier = carrier.unwrap_or(trunk.first());
        let size = bounds.size().max_element();
        let is_raised = |&joint: &usize| stance.position(joint).y > 0.02 * size;
        let core = trunk
            .joints
            .iter()
            .copied()
            .find(is_raised)
            .unwrap_or(carrier);

        let legs: Vec<&Limb> = rig.limbs().iter().filter(|it| it.stands).collect();
        let is_chest = |&joint: &usize| {
            stance.position(joint).y > stance.position(core).y
                && !legs.iter().any(|leg| stance.carries(joint, leg.first()))
        };
        let hangs_free = |limb: &Limb| {
            let parent = rig.parent_of(limb.first());
            limb.kind == LimbKind::Arm && parent.is_some_and(|it| !stance.carries(it, limb.first()))
        };
        let is_loose = rig.limbs().iter().any(hangs_free);
        let chest = trunk
            .joints
            .iter()
            .copied()
            .find(is_chest)
            .filter(|_| !is_loose);

        let head = rig.limbs().iter().find(|it| it.kind == LimbKind::Head);
        let spine = head.map(|head| stance.position(head.first()) - stance.position(core));
        let is_upright = legs.len() <= 2 && spine.is_some_and(|it| it.y > it.z.abs());
        Ok(Self {
            rig,
            outline,
            stance,
            stance_clip,
            bounds,
            size,
            trunk,
            legs,
            carrier,
            core,
            chest,
            is_loose,
            is_upright,
        })
    }

    pub fn limbs(&self, kind: LimbKind) -> impl Iterator<Item = &'a Limb> + use<'a> {
        self.rig.limbs().iter().filter(move |it| it.kind == kind)
    }

    /// How high the lowest hip is above its foot. With no legs it is a third of the size.
    pub fn hip_height(&self) -> f32 {
        let height =
            |leg: &&Limb| self.stance.position(leg.first()).y - self.stance.effector(leg).y;
        let lowest = self.legs.iter().map(height).reduce(f32::min);
        lowest.unwrap_or(self.size / 3.0)
    }

    pub fn flies(&self) -> bool {
        let has_wings = self.limbs(LimbKind::Wing).next().is_some();
        self.legs.is_empty() && (has_wings || self.bounds.min.y > FLYING_SHARE * self.size)
    }

    /// 1 for a limb on the left or in the middle, and -1 for one on the right.
    pub fn side(&self, limb: &Limb) -> f32 {
        if self.stance.tip(limb).x < -0.01 {
            -1.0
        } else {
            1.0
        }
    }

    /// Moves the body over its feet, and turns it by degrees: forward, to its left and onto its right side.
    /// A long body turns less, or its legs could not follow.
    pub fn lean(&self, puppet: &mut Puppet, shift: Vec3, degrees: Vec3) {
        puppet.shift(self.core, shift);
        // A foot that hangs on the root is brought along later, with its leg.
        match self.chest {
            Some(chest) if self.is_upright => {
                puppet.turn(self.core, rotation_of(degrees * 0.35));
                puppet.turn(chest, rotation_of(degrees * 0.65));
            }
            _ if self.is_upright || self.legs.is_empty() => {
                puppet.turn(self.core, rotation_of(degrees));
            }
            _ => puppet.turn(self.core, rotation_of(degrees * 0.35)),
        }
    }

    /// Spreads a turn over the joints of every limb of a kind. It is mirrored for those on the right.
    pub fn bend(&self, puppet: &mut Puppet, kind: LimbKind, degrees: Vec3) {
        if kind == LimbKind::Head && self.is_loose {
            return;
        }
        for limb in self.limbs(kind) {
            let side = self.side(limb);
            let share = degrees * Vec3::new(1.0, side, side) / limb.joints.len() as f32;
            for &joint in &limb.joints {
                puppet.turn(joint, rotation_of(share));
            }
        }
    }

    /// How a foot is turned as it stands, if it has anything that would show a turn.
    pub fn foot_rotation(&self, leg: &Limb) -> Option<Quat> {
        let shows = |&joint: &usize| !self.outline.by_joint[joint].is_empty();
        let foot = &leg.joints[leg.bending..];
        foot.iter()
            .any(shows)
            .then(|| self.stance.rotation(foot[0]))
    }
}

fn stance_of(rig: &MonsterRig) -> (Puppet, Option<(String, f32)>) {
    let monster = rig.monster();
    let idle = monster.animation_for(State::Idle, None);
    let clip = idle.and_then(|index| {
        let animation = &monster.rig.animations[index];
        let start = animation.range.map_or(0.0, |[from, _]| from);
        Some((animation.clip.clone()?, start))
    });
    if clip.is_none() {
        let mut stance = Puppet::at_rest(rig);
        lower_arms(rig, &mut stance);
        return (stance, None);
    }

    let start = KeySpot {
        state: State::Idle,
        attack: None,
        time: 0.0,
    };
    let mut stance = Puppet::at(rig, &start);
    stance.set_offsets(vec![Offset::REST; monster.rig.joints.len()]);
    (stance, clip)
}

/// A model is bound to its bones with its arms held out, which is no way to stand.
fn lower_arms(rig: &MonsterRig, stance: &mut Puppet) {
    let is_bound = |arm: &&Limb| rig.monster().rig.joints[arm.first()].bone.is_some();
    let arms = rig.limbs().iter().filter(|it| it.kind == LimbKind::Arm);
    for arm in arms.filter(is_bound) {
        let along = (stance.effector(arm) - stance.position(arm.first())).normalize_or_zero();
        if along.x.abs() > HELD_OUT {
            let hanging = Vec3::new(0.3 * along.x.signum(), -1.0, 0.12).normalize();
            stance.turn(arm.first(), Quat::from_rotation_arc(along, hanging));
        }
    }
}
