//! Whether an attack hits: its contact shape, frame by frame, against a dummy of the player's size.

use glam::{Mat4, Quat, Vec2, Vec3, Vec3Swizzles, vec3};
use parry3d::math::Pose;
use parry3d::query::{self, ShapeCastOptions};
use parry3d::shape::{Cuboid, SharedShape};

use super::Flight;
use super::advance::until_stopped;
use crate::base::number::{snap, widen};
use crate::format::monster::time::{MAX_SECS, micros};
use crate::format::monster::validate::MAX_MAGNITUDE;
use crate::format::monster::{Attack, ContactShape, Monster, State};
use crate::format::settings::Settings;
use crate::monster::animate::reel::{frames_before, frames_to_micros};
use crate::monster::animate::{MonsterRig, PoseContext, VolumeShape};

/// A longer active window is followed this far.
const MAX_FRAMES: u64 = 600;
const MAX_STEPS_A_FRAME: u64 = 24;
/// The most poses that are tried when measuring reach.
const MAX_MEASURED: usize = 96;
/// So many places are tried between an advancing monster and where its contact would first touch.
const NEAR_STEPS: u8 = 40;
/// So many are tried on the way out of a ring's hole.
const HOLE_STEPS: u8 = 200;
/// All of an attack's projectiles together have about so many touches at most.
const MAX_FLIGHT_TOUCHES: f32 = 1500.0;
/// A projectile is tested at least this often along its way, in metres.
const FLIGHT_STEP: f32 = 0.2;
/// The dummy slides at least this many metres in search of a contact.
const FAR_AWAY: f32 = 200.0;
/// A sweep is filled in at steps of its own radius, but none shorter than this many metres.
const MIN_SWEEP_STEP: f32 = 0.02;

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
    fn spans(&self, dummy: Dummy) -> [Option<[f32; 2]>; 3] {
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
    fn distance_to(&self, other: &Self) -> f32 {
        let pairs = self.landmarks().into_iter().zip(other.landmarks());
        pairs.map(|(a, b)| a.distance(b)).fold(0.0, f32::max)
    }

    /// Its centre and the ends of its axis.
    fn landmarks(&self) -> [Vec3; 3] {
        let half = match self.shape {
            VolumeShape::Capsule { length, .. } => Vec3::Y * length / 2.0,
            VolumeShape::Box { size } => Vec3::AXES[size.max_position()] * size / 2.0,
            _ => Vec3::ZERO,
        };
        [Vec3::ZERO, half, -half].map(|point| self.placement.transform_point3(point))
    }
}

/// All the space that an attack's contact is tested in.
#[derive(Clone, Debug, Default)]
pub struct Swing {
    pub touches: Vec<Touch>,
    /// Of the monster's solid, which stops its advance at a target.
    pub radius: f32,
    /// Of its projectiles, without the advance that was made before their release.
    pub flights: Vec<Flight>,
}

impl Swing {
    /// One touch for each frame that starts in the active window; a sweep also fills the gaps.
    pub fn of(rig: &MonsterRig, attack: &Attack, frames_per_second: u32) -> Self {
        let radius = rig.monster().definition.locomotion.radius as f32;
        let mut rig = rig.clone();
        let start = micros(attack.startup.clamp(0.0, MAX_SECS));
        let end = start + micros(attack.active.clamp(0.0, MAX_SECS));
        if attack.projectile.is_some() {
            return Self::of_projectiles(rig, attack, start, frames_per_second);
        }
        let mut touch_at = |frame: u64, at: u64| {
            let context = PoseContext {
                attack: Some(&attack.id),
                clock_secs: at as f64 / 1e6,
                ..PoseContext::default()
            };
            rig.set_state(State::Attack, (at - start) as f64 / 1e6, &context);
            let volume = rig.attack_volumes().find(|volume| volume.id == attack.id)?;
            let (placement, shape) = rig.placed(volume).next()?;
            let advanced = attack.advance_at(at as f64 / 1e6) as f32;
            let touch = Touch {
                frame,
                micros: at,
                advanced,
                ..Touch::new(placement, shape).shifted(Vec3::Z * advanced)
            };
            touch.is_within_limits().then_some(touch)
        };

        // The number of each frame, and when it starts.
        let before = frames_before(start, frames_per_second);
        let mut frames: Vec<(u64, u64)> = (before..before + MAX_FRAMES)
            .map(|passed| (passed + 1, frames_to_micros(passed, frames_per_second)))
            .filter(|(_, at)| (start..end).contains(at))
            .collect();
        let mut touches = Vec::new();
        if attack.contact.shape != ContactShape::Sweep || start == end {
            for (frame, at) in frames {
                touches.extend(touch_at(frame, at));
            }
            return Self {
                touches,
                radius,
                flights: Vec::new(),
            };
        }

        // What is crossed after the last frame starts still counts, in that frame.
        let last_frame = frames.last().map_or(before + 2, |&(frame, _)| frame);
        frames.push((last_frame, end - 1));
        let (first_frame, _) = frames[0];
        touches.extend(touch_at(first_frame, start));

        let step_metres = (attack.contact.size[0] as f32).max(MIN_SWEEP_STEP);
        let mut from = start;
        for (frame, to) in frames {
            let (Some(last), Some(next)) = (touches.last(), touch_at(frame, to)) else {
                break;
            };
            let steps = (last.distance_to(&next) / step_metres).ceil() as u64;
            let steps = steps.clamp(1, MAX_STEPS_A_FRAME);
            for step in 1..=steps {
                touches.extend(touch_at(frame, from + (to - from) * step / steps));
            }
            from = to;
        }
        Self {
            touches,
            radius,
            flights: Vec::new(),
        }
    }

    /// A projectile is tested all along its way, as a sweep is.
    fn of_projectiles(
        mut rig: MonsterRig,
        attack: &Attack,
        start: u64,
        frames_per_second: u32,
    ) -> Self {
        let start_secs = start as f64 / 1e6;
        let context = PoseContext {
            attack: Some(&attack.id),
            clock_secs: start_secs,
            ..PoseContext::default()
        };
        rig.set_state(State::Attack, 0.0, &context);
        let flights = Flight::all(&rig, attack);
        let advanced = attack.advance_at(start_secs) as f32;

        let mut touches = Vec::new();
        for flight in &flights {
            let step_secs = flight
                .test_secs(FLIGHT_STEP)
                .min(1.0 / frames_per_second as f32);
            let most = MAX_FLIGHT_TOUCHES / flights.len() as f32;
            let steps = (flight.length_secs / step_secs).ceil().clamp(1.0, most) as u16;
            for step in 0..=steps {
                let secs = flight.length_secs * f32::from(step) / f32::from(steps);
                let at = start + micros(secs.into());
                touches.push(Touch {
                    frame: frames_before(at, frames_per_second) + 1,
                    micros: at,
                    advanced,
                    ..flight.touch_at(secs).shifted(Vec3::Z * advanced)
                });
            }
        }
        touches.sort_by_key(|touch| touch.micros);
        Self {
            touches,
            radius: rig.monster().definition.locomotion.radius as f32,
            flights,
        }
    }

    /// The first frame in which a dummy standing at `ground` is touched.
    pub fn first_contact(&self, dummy: Dummy, ground: Vec2) -> Option<u64> {
        let room = self.radius + dummy.size.x / 2.0;
        let hits = |touch: &&Touch| {
            let held_back = touch.advanced - until_stopped(touch.advanced, ground, room);
            touch.shifted(Vec3::NEG_Z * held_back).hits(dummy, ground)
        };
        self.touches.iter().find(hits).map(|touch| touch.frame)
    }

    /// The nearest and farthest ground distance from the root at which the dummy is touched.
    pub fn reach(&self, dummy: Dummy) -> Option<[f32; 2]> {
        let stride = self.touches.len().div_ceil(MAX_MEASURED).max(1);
        let measured = self
            .touches
            .iter()
            .step_by(stride)
            .chain(self.touches.last());
        let spans = measured.flat_map(|touch| touch.spans(dummy)).flatten();
        let [near, far] = spans.reduce(|[near, far], [other_near, other_far]| {
            [near.min(other_near), far.max(other_far)]
        })?;
        if self.touches.iter().all(|touch| touch.advanced <= 0.0) {
            return Some([near, far]);
        }

        // A nearer target stops the advance, and may be hit from there.
        let nearer = (0..NEAR_STEPS).map(|step| near * f32::from(step) / f32::from(NEAR_STEPS));
        let mut hit =
            nearer.filter(|&metres| self.first_contact(dummy, Vec2::Y * metres).is_some());
        Some([hit.next().unwrap_or(near), far])
    }
}

impl Monster {
    /// Gives an attack the range in which it hits a dummy that stands straight ahead, if there is any.
    pub fn declare_reach(&mut self, attack: usize, dummy: Dummy) {
        const FRAMES_PER_SECOND: u32 = 60;
        /// The measured reach is divided into this many steps, and the dummy is tried at each.
        const STEPS: u8 = 24;

        let rig = MonsterRig::new(self.clone().into());
        let swing = Swing::of(&rig, &self.definition.attacks[attack], FRAMES_PER_SECOND);
        let Some([near, far]) = swing.reach(dummy) else {
            return;
        };

        let hits = |metres: &f32| swing.first_contact(dummy, Vec2::Y * *metres).is_some();
        let mut ahead = (0..=STEPS)
            .map(|step| near + (far - near) * f32::from(step) / f32::from(STEPS))
            .filter(hits);
        let range = [
            ahead.next().unwrap_or(near),
            ahead.next_back().unwrap_or(far),
        ];
        self.definition.attacks[attack].range = range.map(|metres| widen(snap(metres, 0.01)));
    }
}

impl Attack {
    /// Over one whole use, cooldown included.
    pub fn damage_per_second(&self) -> f64 {
        self.damage / (self.startup + self.active + self.recovery + self.cooldown)
    }

    /// Why a measured reach does not cover the declared range, if it does not.
    pub fn shortfall(&self, reach: Option<[f32; 2]>) -> Option<String> {
        const TOLERANCE: f64 = 0.05;
        let [min, max] = self.range;
        match reach.map(|reach| reach.map(f64::from)) {
            None => Some("never touches a standing player".to_owned()),
            Some([_, far]) if far + TOLERANCE < max => {
                Some(format!("reaches {far:.2} m but declares {max} m"))
            }
            Some([near, _]) if near - TOLERANCE > min => Some(format!(
                "misses nearer than {near:.2} m but declares {min} m"
            )),
            _ => None,
        }
    }

    pub fn is_under_one_step(&self, settings: &Settings) -> bool {
        micros(self.active) < micros(1.0 / f64::from(settings.player.steps_per_second))
    }
}
