//! The three poses of a strike: wound up, touching the target, and followed through.
//!
//! Each is worked out as if the target stood straight ahead, and is then turned toward it.

use glam::{Quat, Vec3, vec3};

use super::build::Build;
use super::strike::{Strike, StrikeKind};
use super::{Style, between};
use crate::monster::animate::puppet::Puppet;
use crate::monster::body::limbs::{Limb, LimbKind};
use crate::monster::frames::rotation_of;

/// The longest lunge, as a share of the monster's size.
const MAX_LUNGE: f32 = 0.8;
/// How far a head turns to face its target, in radians.
const MAX_NOD: f32 = 0.6;

/// What the body and the limb do in a wind-up or a follow-through, for a limb on the left.
struct Gesture {
    lean_degrees: Vec3,
    /// From the limb's start to its tip, in lengths of the limb.
    tip: Vec3,
}

fn gestures(kind: StrikeKind, is_behind: bool) -> [Gesture; 2] {
    let (wound, followed) = match kind {
        StrikeKind::Swing if is_behind => (
            (vec3(0.0, 0.0, 0.0), vec3(-0.5, 0.3, -0.6)),
            (vec3(0.0, 0.0, 0.0), vec3(-0.3, 0.1, -0.9)),
        ),
        _ if is_behind => (
            (vec3(-10.0, 0.0, 0.0), vec3(0.0, 0.7, -0.3)),
            (vec3(34.0, 0.0, 0.0), vec3(0.0, 0.15, 0.8)),
        ),
        StrikeKind::Swing => (
            (vec3(-6.0, 42.0, 0.0), vec3(0.8, 0.35, -0.25)),
            (vec3(14.0, -40.0, 0.0), vec3(-0.55, -0.2, 0.65)),
        ),
        StrikeKind::Slam => (
            (vec3(-20.0, 10.0, 0.0), vec3(0.2, 0.9, -0.1)),
            (vec3(38.0, -8.0, 0.0), vec3(-0.1, -0.6, 0.75)),
        ),
        StrikeKind::Bite => (
            (vec3(-22.0, 12.0, 0.0), vec3(0.3, 0.3, 0.3)),
            (vec3(42.0, -10.0, 0.0), vec3(0.0, 0.0, 1.0)),
        ),
        StrikeKind::Thrust | StrikeKind::Blank => (
            (vec3(-14.0, 30.0, 0.0), vec3(0.3, 0.1, 0.3)),
            (vec3(20.0, -24.0, 0.0), vec3(0.0, 0.0, 1.0)),
        ),
    };
    [wound, followed].map(|(lean_degrees, tip)| Gesture { lean_degrees, tip })
}

pub(super) struct Striker<'a> {
    build: &'a Build<'a>,
    limb: &'a Limb,
    kind: StrikeKind,
    style: Style,
    gestures: [Gesture; 2],
    /// From its start to its tip.
    length: f32,
    /// It starts at the back, as a tail does, and must come over the body or round it.
    is_behind: bool,
    /// Of the target, in radians to the left.
    bearing: f32,
    /// Where the tip should touch, before any lunge.
    target: Vec3,
    lunge: Vec3,
}

impl<'a> Striker<'a> {
    pub fn new(build: &'a Build<'a>, limb: &'a Limb, strike: &Strike, style: Style) -> Self {
        let stance = &build.stance;
        let is_behind = limb.kind == LimbKind::Tail;
        let mut striker = Self {
            build,
            limb,
            kind: strike.kind,
            style,
            gestures: gestures(strike.kind, is_behind),
            length: stance.length_of(limb) + stance.effector(limb).distance(stance.tip(limb)),
            is_behind,
            bearing: strike.target.map_or(0.0, |at| at.x.atan2(at.y)),
            target: Vec3::ZERO,
            lunge: Vec3::ZERO,
        };
        striker.aim(strike);
        striker
    }

    fn spins(&self) -> bool {
        self.is_behind && self.kind == StrikeKind::Swing
    }

    /// Chooses the spot on the dummy, and lunges for whatever the limb cannot reach.
    fn aim(&mut self, strike: &Strike) {
        let build = self.build;
        let dummy = strike.dummy.size;
        let start = build.stance.position(self.limb.first());
        let height = match self.kind {
            _ if self.is_behind && !self.spins() => start.y + 0.3 * self.length,
            StrikeKind::Slam => start.y.min(0.5 * dummy.y),
            _ => start.y - 0.1 * self.length,
        };

        let radius = build.rig.monster().definition.locomotion.radius as f32;
        let front = if self.is_behind {
            radius.max(build.bounds.max.z)
        } else {
            radius
        };
        let stretched = if self.spins() {
            0.8 * self.length - start.z
        } else {
            start.z + self.length
        };
        let natural = stretched.max(front + 0.3 * dummy.x) + 0.12 * build.size;
        let distance = strike
            .target
            .map_or(natural, |at| at.length() - 0.3 * dummy.x);
        self.target = vec3(0.0, height.clamp(0.15 * dummy.y, 0.85 * dummy.y), distance);

        let max_drop = if build.legs.is_empty() {
            build.size
        } else {
            0.3 * build.hip_height()
        };
        let aside = 0.2 * build.size;
        let least = vec3(-aside, -max_drop, 0.0);
        let most = vec3(aside, 0.0, MAX_LUNGE * build.size);
        for _ in 0..3 {
            let mut puppet = self.touching();
            self.carry(&mut puppet, self.lunge, self.spin(180.0));
            self.lunge = (self.lunge + self.target - puppet.tip(self.limb)).clamp(least, most);
        }
    }

    fn spin(&self, degrees: f32) -> f32 {
        if self.spins() {
            degrees.to_radians()
        } else {
            0.0
        }
    }

    fn mirrored(&self, gesture: &Gesture) -> Gesture {
        let side = self.build.side(self.limb);
        // A limb in the middle has no shoulder to draw back.
        let is_sided = self.build.stance.position(self.limb.first()).x.abs() > 0.02;
        let twist = if is_sided || self.kind == StrikeKind::Swing {
            side
        } else {
            0.0
        };
        Gesture {
            lean_degrees: gesture.lean_degrees * vec3(1.0, twist, 1.0),
            tip: gesture.tip * vec3(twist, 1.0, 1.0),
        }
    }

    /// The body leaning, and shifted forward by a share of its hips' height.
    fn leaning(&self, degrees: Vec3, forward: f32) -> Puppet {
        let mut puppet = self.build.stance.clone();
        let effort = between(0.7, 1.3, self.style.weight);
        let shift = vec3(0.0, -0.09, forward) * self.build.hip_height();
        self.build
            .lean(&mut puppet, shift * effort, degrees * effort);
        puppet
    }

    fn point_tip(&self, puppet: &mut Puppet, point: Vec3) {
        let limb = self.limb;
        if limb.kind == LimbKind::Head || !limb.can_reach() {
            return self.face(puppet, point);
        }
        // The solver moves the wrist, so the goal is corrected for what lies beyond that.
        let start = puppet.clone();
        let origin = start.position(limb.first());
        let fullest = if self.is_behind && !self.spins() {
            0.8
        } else {
            0.97
        };
        let mut goal = point;
        for _ in 0..3 {
            puppet.clone_from(&start);
            let within = origin + (goal - origin).clamp_length_max(fullest * start.length_of(limb));
            if self.spins() {
                puppet.arch(limb, within, Vec3::Y);
            } else if self.is_behind {
                puppet.arch(limb, within, (within - origin).cross(Vec3::X));
            } else {
                puppet.reach(limb, within, None);
            }
            self.straighten_wrist(puppet, point);
            goal = point - (puppet.tip(limb) - puppet.effector(limb));
        }
    }

    /// Whatever the hand holds points along the blow.
    fn straighten_wrist(&self, puppet: &mut Puppet, point: Vec3) {
        let Some(wrist) = self.limb.end() else { return };
        let held = puppet.tip(self.limb) - puppet.position(wrist);
        let along = point - puppet.position(self.limb.first());
        if let (Some(held), Some(along)) = (held.try_normalize(), along.try_normalize()) {
            puppet.turn(wrist, Quat::from_rotation_arc(held, along));
        }
    }

    /// Turns a neck and head, a little at each joint, to face a point.
    fn face(&self, puppet: &mut Puppet, point: Vec3) {
        for &joint in &self.limb.joints {
            let pivot = puppet.position(joint);
            let facing =
                puppet.rotation(joint) * self.build.stance.rotation(joint).inverse() * Vec3::Z;
            let wanted = Quat::from_rotation_arc(facing, (point - pivot).normalize_or(facing));
            let share = MAX_NOD / self.limb.joints.len() as f32;
            puppet.turn(joint, Quat::IDENTITY.rotate_towards(wanted, share));
        }
    }

    /// Opens what hangs on the limb's end: a jaw drops, and mandibles and pincers spread.
    fn open_jaws(&self, puppet: &mut Puppet, share: f32) {
        let end = self.limb.last();
        for jaw in self.build.limbs(LimbKind::Branch) {
            let stance = &self.build.stance;
            let out = stance.tip(jaw) - stance.position(end);
            let is_jaw =
                self.build.rig.parent_of(jaw.first()) == Some(end) && out.z > out.y.max(0.0);
            if self.kind == StrikeKind::Bite && is_jaw {
                let is_sided = out.x.abs() > 0.02;
                let axis = if is_sided {
                    Vec3::Y * out.x.signum()
                } else {
                    Vec3::X
                };
                puppet.turn(jaw.first(), rotation_of(axis * 36.0 * share));
            }
        }
    }

    /// Takes the body over the ground, turned by `yaw` radians. Its height is changed over its feet.
    fn carry(&self, puppet: &mut Puppet, by: Vec3, yaw: f32) {
        puppet.shift(self.build.core, Vec3::Y * by.y);
        puppet.turn(self.build.carrier, Quat::from_rotation_y(yaw));
        puppet.shift(self.build.carrier, by.with_y(0.0));
    }

    fn toward_target(&self, mut puppet: Puppet, lunge: Vec3, spin_degrees: f32) -> Puppet {
        let by = Quat::from_rotation_y(self.bearing) * lunge;
        self.carry(&mut puppet, by, self.bearing + self.spin(spin_degrees));
        puppet
    }

    pub fn wound(&self, share: f32) -> Puppet {
        let gesture = self.mirrored(&self.gestures[0]);
        let size = share * between(0.6, 1.4, self.style.size);
        let mut puppet = self.leaning(gesture.lean_degrees * size, -0.14 * size);

        let start = puppet.position(self.limb.first());
        let tip = if self.limb.kind == LimbKind::Head {
            vec3(gesture.tip.x, 0.6 * size, 1.0) * 4.0
        } else {
            gesture.tip + Vec3::NEG_Z * 0.3 * (size - 1.0)
        };
        self.point_tip(&mut puppet, start + tip * self.length);
        self.open_jaws(&mut puppet, share);
        self.toward_target(puppet, Vec3::ZERO, -30.0 * size)
    }

    /// A spin needs a pose on its way, or it would go round by the shorter one.
    pub fn halfway(&self) -> Option<Puppet> {
        self.spins()
            .then(|| self.toward_target(self.touching(), self.lunge / 2.0, 60.0))
    }

    /// Before the lunge and any spin.
    fn touching(&self) -> Puppet {
        let gesture = self.mirrored(&self.gestures[1]);
        let mut puppet = self.leaning(gesture.lean_degrees * vec3(0.8, 0.5, 1.0), 0.12);
        let spun = Quat::from_rotation_y(self.spin(180.0));
        self.point_tip(&mut puppet, spun * (self.target - self.lunge));
        self.open_jaws(&mut puppet, 0.8);
        puppet
    }

    pub fn striking(&self) -> Puppet {
        self.toward_target(self.touching(), self.lunge, 180.0)
    }

    pub fn followed(&self) -> Puppet {
        let gesture = self.mirrored(&self.gestures[1]);
        let share = between(0.3, 1.2, self.style.bounce);
        let mut puppet = self.leaning(gesture.lean_degrees, 0.16);

        let touched = self.touching().tip(self.limb);
        let beyond = match self.kind {
            StrikeKind::Swing | StrikeKind::Slam => {
                puppet.position(self.limb.first()) + gesture.tip * self.length
            }
            _ => touched + vec3(0.0, -0.1, 0.15) * self.length,
        };
        self.point_tip(&mut puppet, touched.lerp(beyond, share));
        self.open_jaws(&mut puppet, -0.15);
        self.toward_target(puppet, self.lunge, 200.0 + 70.0 * share)
    }
}
