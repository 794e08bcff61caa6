//! Inverse kinematics: turns a limb's joints so that its end comes to a place. Bones keep their length.
//!
//! The limb's own bends are opened or closed together until it is as long as the way, and then it is aimed.
//! So a hind leg keeps its zigzag and a tail its curl, and a small move of the target never makes a jump.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

use super::puppet::Puppet;
use crate::monster::body::limbs::{Limb, LimbKind};

/// No joint folds further, in radians.
const MAX_BEND: f32 = 2.9;
/// A joint that is bent less than this has no direction of its own.
const STRAIGHT: f32 = 0.03;
/// Even a straight joint closes as fast as one that is bent this much.
const MIN_RATE: f32 = 0.3;
const CLOSING_STEP: f32 = 0.2;
const CLOSING_STEPS: u8 = 50;
const HALVINGS: u8 = 18;

/// From one bone to the next.
struct Bend {
    axis: Vec3,
    radians: f32,
}

struct Chain {
    bones: Vec<Vec3>,
    bends: Vec<Bend>,
}

impl Chain {
    /// A straight chain bends so that its middle goes toward `bulge`.
    fn through(points: &[Vec3], bulge: Vec3) -> Self {
        let bones: Vec<Vec3> = points.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let bend = |pair: &[Vec3]| {
            let [above, below] = [pair[0], pair[1]].map(|bone| bone.normalize_or(Vec3::Y));
            let radians = above.angle_between(below);
            let normal = if radians < STRAIGHT {
                bulge.cross(above)
            } else {
                above.cross(below)
            };
            Bend {
                axis: normal.normalize_or(above.any_orthonormal_vector()),
                radians,
            }
        };
        let bends = bones.windows(2).map(bend).collect();
        Self { bones, bends }
    }

    /// How each bone turns. At a `closing` of -1 the chain is straight, and at 0 it is as it was.
    fn turns(&self, closing: f32) -> Vec<Quat> {
        let mut turn = Quat::IDENTITY;
        let mut turns = vec![turn];
        for bend in &self.bends {
            let added = if closing < 0.0 {
                closing * bend.radians
            } else {
                (closing * bend.radians.max(MIN_RATE)).min((MAX_BEND - bend.radians).max(0.0))
            };
            turn *= Quat::from_axis_angle(bend.axis, added);
            turns.push(turn);
        }
        turns
    }

    /// From the chain's start to the end of so many bones.
    fn span(&self, turns: &[Quat], count: usize) -> Vec3 {
        let turned = turns.iter().zip(&self.bones).take(count);
        turned.map(|(&turn, &bone)| turn * bone).sum()
    }

    /// The least closing at which the chain is that short, or else the one at which it is shortest.
    fn closing_for(&self, distance: f32) -> f32 {
        let length = |closing| self.span(&self.turns(closing), self.bones.len()).length();
        if length(0.0) <= distance {
            return halve(-1.0, 0.0, |closing| length(closing) > distance);
        }
        let mut open = 0.0;
        for _ in 0..CLOSING_STEPS {
            let closed = open + CLOSING_STEP;
            if length(closed) <= distance {
                return halve(open, closed, |closing| length(closing) > distance);
            }
            if length(closed) >= length(open) {
                break;
            }
            open = closed;
        }
        open
    }
}

/// Where between the two `is_below` stops being true.
fn halve(mut low: f32, mut high: f32, is_below: impl Fn(f32) -> bool) -> f32 {
    for _ in 0..HALVINGS {
        let middle = low.midpoint(high);
        if is_below(middle) {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}

impl Limb {
    /// Which of its joints is the knee or elbow, or the middle of a long limb.
    pub(crate) fn knee(&self) -> Option<usize> {
        (self.bending > 1).then_some(self.bending / 2)
    }

    fn usual_bulge(&self) -> Vec3 {
        match self.kind {
            LimbKind::Leg => Vec3::Z,
            LimbKind::Tail | LimbKind::Tentacle => Vec3::Y,
            _ => Vec3::NEG_Z,
        }
    }
}

impl Puppet {
    /// The wrist or ankle, or the tip of a limb that has neither.
    pub fn effector(&self, limb: &Limb) -> Vec3 {
        match limb.end() {
            Some(end) => self.position(end),
            None => self.tip(limb),
        }
    }

    /// Each joint that bends, and then the place where the last one's bone ends.
    fn chain_points(&self, limb: &Limb) -> Vec<Vec3> {
        let bending = &limb.joints[..limb.bending];
        let mut points: Vec<Vec3> = bending.iter().map(|&it| self.position(it)).collect();
        points.push(match (bending.last(), limb.end()) {
            (Some(&above), Some(end)) if !self.carries(above, end) => {
                self.matrix(above).transform_point3(limb.effector)
            }
            _ => self.effector(limb),
        });
        points
    }

    /// The length of the part that bends.
    pub fn length_of(&self, limb: &Limb) -> f32 {
        let points = self.chain_points(limb);
        points
            .windows(2)
            .map(|pair| pair[0].distance(pair[1]))
            .sum()
    }

    /// The direction in which the knee or elbow stands out.
    pub fn bulge(&self, limb: &Limb) -> Option<Vec3> {
        let points = self.chain_points(limb);
        let line = (points[limb.bending] - points[0]).try_normalize()?;
        let out = (points[limb.knee()?] - points[0]).reject_from_normalized(line);
        if out.length() > STRAIGHT * points[0].distance(points[1]) / 2.0 {
            return out.try_normalize();
        }
        limb.usual_bulge()
            .reject_from_normalized(line)
            .try_normalize()
    }

    /// Brings the effector as near to `target` as it can get, with the knee toward the direction `pole`.
    pub fn reach(&mut self, limb: &Limb, target: Vec3, pole: Option<Vec3>) {
        let points = self.chain_points(limb);
        let way = target - points[0];
        let Some(direction) = way.try_normalize().filter(|_| limb.can_reach()) else {
            return;
        };

        let chain = Chain::through(&points, limb.usual_bulge());
        let turns = chain.turns(chain.closing_for(way.length()));
        let span = chain.span(&turns, limb.bending);
        // The chain is first put back on its old line, so that closing it does not roll it.
        let old_line = (points[limb.bending] - points[0]).normalize_or(direction);
        let mut aim = Quat::from_rotation_arc(old_line, direction)
            * Quat::from_rotation_arc(span.normalize_or(old_line), old_line);
        if let (Some(pole), Some(knee)) = (pole, limb.knee()) {
            aim = swivel(aim * chain.span(&turns, knee), pole, direction) * aim;
        }

        let rotation_after = |(&joint, turn): (&usize, Quat)| aim * turn * self.rotation(joint);
        let rotations: Vec<Quat> = limb.joints.iter().zip(turns).map(rotation_after).collect();
        for (&joint, rotation) in limb.joints.iter().zip(rotations) {
            self.orient(joint, rotation);
        }
        self.bring_end_along(limb);
    }

    /// As `reach`, and the hand or foot ends up with this rotation.
    pub fn place(&mut self, limb: &Limb, target: Vec3, pole: Option<Vec3>, end: Option<Quat>) {
        self.reach(limb, target, pole);
        if let (Some(joint), Some(rotation)) = (limb.end(), end) {
            self.orient(joint, rotation);
        }
    }

    /// Lays the limb in an even arch to `target`, whatever its shape was. The arch rises toward `bulge`.
    pub fn arch(&mut self, limb: &Limb, target: Vec3, bulge: Vec3) {
        let points = self.chain_points(limb);
        let lengths: Vec<f32> = points.windows(2).map(|it| it[0].distance(it[1])).collect();
        let way = target - points[0];
        let Some(axis) = bulge
            .cross(way)
            .try_normalize()
            .filter(|_| lengths.len() > 1)
        else {
            return self.reach(limb, target, None);
        };

        let direction = way.normalize();
        let heading =
            |bone: usize, bend| Quat::from_axis_angle(axis, bone as f32 * bend) * direction;
        let span = |bend: f32| -> Vec3 {
            let bones = lengths.iter().enumerate();
            bones
                .map(|(bone, length)| heading(bone, bend) * length)
                .sum()
        };
        let full_circle = (TAU / lengths.len() as f32).min(PI);
        let bend = halve(0.0, full_circle, |bend| span(bend).length() > way.length());
        let aim = swivel(span(bend), direction, axis);

        for (bone, &joint) in limb.joints[..limb.bending].iter().enumerate() {
            let points = self.chain_points(limb);
            let now = (points[bone + 1] - points[bone]).normalize_or(direction);
            self.turn(
                joint,
                Quat::from_rotation_arc(now, aim * heading(bone, bend)),
            );
        }
        self.bring_end_along(limb);
    }

    /// Moves a foot that does not hang on its leg to where the leg ends.
    pub fn bring_end_along(&mut self, limb: &Limb) {
        let Some(end) = limb.end() else { return };
        let gap = self.chain_points(limb)[limb.bending] - self.position(end);
        if gap != Vec3::ZERO {
            self.shift(end, gap);
        }
    }
}

/// The turn about `axis` that takes `from` to the side on which `to` is.
fn swivel(from: Vec3, to: Vec3, axis: Vec3) -> Quat {
    let [from, to] = [from, to].map(|it| it.reject_from_normalized(axis));
    Quat::from_axis_angle(axis, from.cross(to).dot(axis).atan2(from.dot(to)))
}
