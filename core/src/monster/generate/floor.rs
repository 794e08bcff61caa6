//! Keeps a pose above the floor, and lays limbs down on it.

use glam::{Quat, Vec3};

use super::build::Build;
use crate::monster::animate::puppet::Puppet;
use crate::monster::body::limbs::{Limb, LimbKind};

/// Points nearer to a joint than this share of its farthest hardly rise when it turns.
const HUB_SHARE: f32 = 0.45;
/// So far into the floor, in metres, is only touching it.
const GRAZE: f32 = 0.005;

impl Build<'_> {
    /// What is below the ground in the stance is meant to be.
    pub fn floor(&self) -> f32 {
        self.bounds.min.y.min(0.0)
    }

    /// What a joint carries, with any jaw, horn or finger on it.
    fn points_on(&self, puppet: &Puppet, joint: usize) -> Vec<Vec3> {
        let mut points: Vec<Vec3> = puppet.points(&self.outline, joint).collect();
        for branch in self.limbs(LimbKind::Branch) {
            if self.rig.parent_of(branch.first()) == Some(joint) {
                points.extend(
                    branch
                        .joints
                        .iter()
                        .flat_map(|&it| self.points_on(puppet, it)),
                );
            }
        }
        points
    }

    /// Of the trunk with the hubs of its limbs. `None` if there is nothing to be seen.
    pub fn trunk_bottom(&self, puppet: &Puppet) -> Option<f32> {
        let mut points = Vec::new();
        for &joint in &self.trunk.joints {
            points.extend(self.points_on(puppet, joint));
        }
        for limb in self.rig.limbs().iter().filter(|it| it.bending > 1) {
            let hub = puppet.position(limb.first());
            let radius = HUB_SHARE * hub.distance(puppet.position(limb.joints[1]));
            let own = puppet.points(&self.outline, limb.first());
            points.extend(own.filter(|point| point.distance(hub) < radius));
        }
        points.into_iter().map(|point| point.y).reduce(f32::min)
    }

    /// Raises whatever has sunk into the floor. Legs that stand are left to be planted.
    pub fn keep_above_floor(&self, puppet: &mut Puppet) {
        let floor = self.floor();
        if let Some(bottom) = self.trunk_bottom(puppet).filter(|&it| it < floor) {
            puppet.shift(self.core, Vec3::Y * (floor - bottom));
        }
        for limb in self.rig.limbs().iter().filter(|it| !it.stands) {
            self.settle(puppet, limb, 0.0);
        }
    }

    /// The same, and legs give way.
    pub fn keep_all_above_floor(&self, puppet: &mut Puppet) {
        self.keep_above_floor(puppet);
        for leg in &self.legs {
            self.fold(puppet, leg, 0.0);
            self.settle(puppet, leg, 0.0);
        }
    }

    /// Bends a leg whose foot is below the floor, and slides the foot outward by `spread` of its distance.
    pub fn fold(&self, puppet: &mut Puppet, leg: &Limb, spread: f32) {
        puppet.bring_end_along(leg);
        let foot = puppet.effector(leg);
        let standing_height = self.stance.effector(leg).y;
        if foot.y < standing_height - 0.001 {
            let outward = (foot - puppet.position(leg.first())) * spread;
            let rotation = leg.end().map(|end| puppet.rotation(end));
            puppet.place(
                leg,
                (foot + outward).with_y(standing_height),
                None,
                rotation,
            );
        }
    }

    /// Turns each joint up until its bone clears the floor, or down until it touches, by at most `max_drop` radians.
    pub fn settle(&self, puppet: &mut Puppet, limb: &Limb, max_drop: f32) {
        if matches!(limb.kind, LimbKind::Trunk | LimbKind::Branch) {
            return;
        }
        if limb.kind == LimbKind::Head && self.is_loose {
            return;
        }
        for (index, &joint) in limb.joints.iter().enumerate() {
            let mut points = self.points_on(puppet, joint);
            let next = limb
                .joints
                .get(index + 1)
                .filter(|&&it| puppet.carries(joint, it));
            points.extend(next.map(|&it| puppet.position(it)));
            self.turn_to_floor(puppet, joint, &points, max_drop);
        }
        puppet.bring_end_along(limb);

        // A bone cannot turn its own hub out of the floor, so the joints above it finish the job.
        for (index, &joint) in limb.joints.iter().enumerate().rev().skip(1) {
            let below = limb.joints[index + 1..].iter();
            let points = below.flat_map(|&it| self.points_on(puppet, it));
            let sunken: Vec<Vec3> = points.filter(|point| point.y < self.floor()).collect();
            self.turn_to_floor(puppet, joint, &sunken, 0.0);
            puppet.bring_end_along(limb);
        }
    }

    fn turn_to_floor(&self, puppet: &mut Puppet, joint: usize, points: &[Vec3], max_drop: f32) {
        let floor = self.floor();
        if max_drop == 0.0 && points.iter().all(|point| point.y >= floor - GRAZE) {
            return;
        }

        let pivot = puppet.position(joint);
        let outward = (pivot - puppet.position(self.core)).with_y(0.0);
        let centre = points.iter().map(|&point| point - pivot).sum::<Vec3>();
        let heading = centre
            .with_y(0.0)
            .normalize_or(outward.normalize_or(Vec3::Z));
        if let Some(rise) = least_rise(points, pivot, heading, floor) {
            let axis = heading.cross(Vec3::Y);
            puppet.turn(joint, Quat::from_axis_angle(axis, rise.max(-max_drop)));
        }
    }
}

/// By how many radians the points ahead of a pivot must turn up to be above the floor. Below 0, they can turn down.
fn least_rise(points: &[Vec3], pivot: Vec3, heading: Vec3, floor: f32) -> Option<f32> {
    let in_plane = |&point: &Vec3| glam::vec2((point - pivot).dot(heading), point.y - pivot.y);
    let arms: Vec<glam::Vec2> = points.iter().map(in_plane).collect();
    let longest = arms.iter().map(|arm| arm.length()).reduce(f32::max)?;

    let counts = |arm: &&glam::Vec2| arm.length() > HUB_SHARE * longest && arm.x > -arm.y.abs();
    let rise = |arm: &glam::Vec2| {
        let sine = (floor - pivot.y) / arm.length();
        if sine < -1.0 {
            return f32::MIN;
        }
        sine.min(1.0).asin() - arm.to_angle()
    };
    arms.iter().filter(counts).map(rise).reduce(f32::max)
}
