//! A contact's shape at one instant, against a dummy of the player's size.

use glam::{Mat4, Quat, Vec2, Vec3, Vec3Swizzles, vec3};
use parry3d::math::Pose;
use parry3d::query::{self, ShapeCastOptions};
use parry3d::shape::{Cuboid, SharedShape};

use crate::format::monster::validate::MAX_MAGNITUDE;
use crate::format::settings::Settings;
use crate::monster::animate::VolumeShape;

/// So many are tried on the way out of a ring's hole.
const HOLE_STEPS: u8 = 200;
/// The dummy slides at least this many metres in search of a contact.
const FAR_AWAY: f32 = 200.0;

/// A box on the ground that faces the monster's root.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dummy {
    /// In metres.
    pub size: Vec3,
}

impl Dummy {
    pub fn of(settings: &Settings) -> Self {
        let player = settings.player;
        Self {
            size: vec3(player.width, player.height, player.width) / settings.units_per_metre,
        }
    }

    /// The frame of its centre when it stands at `ground`, which is X and Z.
    pub fn frame_at(&self, ground: Vec2) -> (Vec3, Quat) {
        (
            vec3(ground.x, self.size.y / 2.0, ground.y),
            Quat::from_rotation_y(ground.x.atan2(ground.y)),
        )
    }
}

/// The contact shape at one instant of the active window.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    /// Counted from 1 at the start of the wind-up.
    pub frame: u64,
    pub placement: Mat4,
    pub shape: VolumeShape,
    /// From the start of the wind-up.
    pub micros: u64,
    /// How much of the attack's advance, in metres along +Z, is in `placement`.
    pub advanced: f32,
}

impl Touch {
    pub(crate) fn new(placement: Mat4, shape: VolumeShape) -> Self {
        Self {
            frame: 0,
            placement,
            shape,
            micros: 0,
            advanced: 0.0,
        }
    }

    pub(crate) fn shifted(&self, by: Vec3) -> Self {
        Self {
            placement: Mat4::from_translation(by) * self.placement,
            ..*self
        }
    }

    /// No part of it is further from its placement's origin.
    pub(crate) fn bounding_radius(&self) -> f32 {
        let unscaled = match self.shape {
            VolumeShape::Sphere { radius } => radius,
            VolumeShape::Capsule { radius, length } => radius + length / 2.0,
            VolumeShape::Cylinder { radius, height } | VolumeShape::Ring { radius, height, .. } => {
                radius.hypot(height / 2.0)
            }
            VolumeShape::Box { size } => size.length() / 2.0,
        };
        let Mat4 {
            x_axis,
            y_axis,
            z_axis,
            ..
        } = self.placement;
        unscaled * x_axis.length().max(y_axis.length()).max(z_axis.length())
    }

    /// 0 for a point inside it.
    pub(crate) fn distance_from(&self, point: Vec3) -> f32 {
        let (pose, shape) = self.solid();
        shape.distance_to_point(&pose, point, true)
    }

    /// `place` is in the space of the monster as it stands, wherever its advance has got to. `height` is of the feet.
    pub(crate) fn hits_player(&self, dummy: Dummy, place: Vec2, height: f32) -> bool {
        let shift = vec3(0.0, -height, -self.advanced);
        let centre = self.placement.w_axis.truncate() + shift;
        let is_near = centre.xz().distance(place) <= self.bounding_radius() + dummy.size.x;
        is_near && self.shifted(shift).hits(dummy, place)
    }

    /// Scales multiply down a chain of joints, so numbers that are each within the limit may add up to
    /// a shape that no geometry can be done with. That touches nothing.
    pub(super) fn is_within_limits(&self) -> bool {
        let (scale, rotation, position) = self.placement.to_scale_rotation_translation();
        let size = match self.shape {
            VolumeShape::Sphere { radius } => Vec3::splat(radius),
            VolumeShape::Capsule {
                radius,
                length: height,
            }
            | VolumeShape::Ring { radius, height, .. }
            | VolumeShape::Cylinder { radius, height } => vec3(radius, height, radius),
            VolumeShape::Box { size } => size,
        };
        let is_small = |metres: Vec3| metres.abs().cmple(Vec3::splat(MAX_MAGNITUDE as f32)).all();
        rotation.is_normalized() && is_small(position) && is_small(size * scale.abs().max_element())
    }

    fn solid(&self) -> (Pose, SharedShape) {
        let (scale, rotation, position) = self.placement.to_scale_rotation_translation();
        let girth = scale.x.max(scale.z);
        let shape = match self.shape {
            VolumeShape::Sphere { radius } => SharedShape::ball(radius * scale.max_element()),
            VolumeShape::Capsule { radius, length } => {
                SharedShape::capsule_y(length * scale.y / 2.0, radius * girth)
            }
            VolumeShape::Cylinder { radius, height } | VolumeShape::Ring { radius, height, .. } => {
                SharedShape::cylinder(height * scale.y / 2.0, radius * girth)
            }
            VolumeShape::Box { size } => SharedShape::new(Cuboid::new(size * scale / 2.0)),
        };
        (Pose::from_parts(position, rotation), shape)
    }

    /// Whether the dummy stands wholly inside a ring.
    fn has_in_its_hole(&self, dummy: Dummy, ground: Vec2) -> bool {
        let VolumeShape::Ring { inner_radius, .. } = self.shape else {
            return false;
        };
        let (centre, facing) = dummy.frame_at(ground);
        let from_middle = facing.inverse() * (centre - self.placement.w_axis.truncate());
        let farthest_corner = from_middle.xz().abs() + dummy.size.xz() / 2.0;
        farthest_corner.length() < inner_radius
    }

    pub(crate) fn hits(&self, dummy: Dummy, ground: Vec2) -> bool {
        if self.has_in_its_hole(dummy, ground) {
            return false;
        }
        let (centre, facing) = dummy.frame_at(ground);
        let dummy_pose = Pose::from_parts(centre, facing);
        let dummy_shape = Cuboid::new(dummy.size / 2.0);
        let (pose, shape) = self.solid();
        query::intersection_test(&pose, &*shape, &dummy_pose, &dummy_shape)
            .is_ok_and(|found| found.intersecting)
    }

    /// Along the bearing of each landmark, the nearest and farthest distance at which the dummy is touched.
    pub(super) fn spans(&self, dummy: Dummy) -> [Option<[f32; 2]>; 3] {
        let dummy_shape = Cuboid::new(dummy.size / 2.0);
        let (pose, shape) = self.solid();
        let outside = self.placement.w_axis.truncate().length()
            + shape.compute_local_bounding_sphere().radius
            + dummy.size.x * 2.0;

        self.landmarks().map(|landmark| {
            let bearing = landmark.xz().normalize_or(Vec2::Y);
            let (_, facing) = dummy.frame_at(bearing);
            let outward = vec3(bearing.x, 0.0, bearing.y);
            // How far the dummy slides along the bearing before it is touched.
            let slide = |from: f32, direction: Vec3| {
                let start = Pose::from_parts(outward * from + Vec3::Y * dummy.size.y / 2.0, facing);
                let options = ShapeCastOptions::with_max_time_of_impact(from.max(FAR_AWAY));
                let hit = query::cast_shapes(
                    &start,
                    direction,
                    &dummy_shape,
                    &pose,
                    Vec3::ZERO,
                    &*shape,
                    options,
                );
                Some(hit.ok()??.time_of_impact)
            };

            let near = slide(0.0, outward)?;
            let far = outside - slide(outside, -outward)?;
            let mut way_out = (0..=HOLE_STEPS)
                .map(|step| near + (far - near) * f32::from(step) / f32::from(HOLE_STEPS));
            Some([
                way_out.find(|&it| !self.has_in_its_hole(dummy, bearing * it))?,
                far,
            ])
        })
    }

    /// The farthest that any of its landmarks is from the same one of `other`.
    pub(super) fn distance_to(&self, other: &Self) -> f32 {
        let pairs = self.landmarks().into_iter().zip(other.landmarks());
        pairs.map(|(a, b)| a.distance(b)).fold(0.0, f32::max)
    }

    /// Its centre and the ends of its axis.
    pub(crate) fn landmarks(&self) -> [Vec3; 3] {
        let half = match self.shape {
            VolumeShape::Capsule { length, .. } => Vec3::Y * length / 2.0,
            VolumeShape::Box { size } => Vec3::AXES[size.max_position()] * size / 2.0,
            _ => Vec3::ZERO,
        };
        [Vec3::ZERO, half, -half].map(|point| self.placement.transform_point3(point))
    }
}
