//! Walks and runs. A planted foot goes back under the body exactly as fast as the monster goes forward.

use std::f32::consts::PI;

use glam::{Quat, Vec3, vec3};

use super::build::Build;
use super::idle::{flap, undulate};
use super::take::{Footing, Take};
use super::{Style, between, wave};
use crate::base::Refusal;
use crate::base::number::snap;
use crate::format::monster::{Easing, State};
use crate::monster::animate::puppet::Puppet;
use crate::monster::body::limbs::{Limb, LimbKind};
use crate::monster::combat::arena::SLOW_PACE;
use crate::refuse;

/// A leg is never stretched past this share of its length, where its knee would snap straight.
const MAX_EXTENSION: f32 = 0.96;
/// For this share of its time in the air at either end, a foot only rises or falls.
const UPRIGHT_SHARE: f32 = 0.07;
const MIN_PERIOD_SECS: f32 = 0.05;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Gait {
    /// The least and the most of a cycle that a foot spends on the ground.
    duty: [f32; 2],
    /// The cycle that suits hips 1 m high.
    period_secs: f32,
    /// How high a foot is lifted and the body bobs, as shares of the hips' height.
    lift: f32,
    bob: f32,
    lean_degrees: f32,
    arm_degrees: f32,
}

pub(super) const WALK: Gait = Gait {
    duty: [0.55, 0.65],
    period_secs: 1.0,
    lift: 0.13,
    bob: 0.02,
    lean_degrees: 4.0,
    arm_degrees: 18.0,
};
pub(super) const RUN: Gait = Gait {
    duty: [0.24, 0.42],
    period_secs: 0.72,
    lift: 0.24,
    bob: 0.035,
    lean_degrees: 14.0,
    arm_degrees: 34.0,
};

/// What one leg does in a cycle.
struct Tread {
    /// The middle of its foot's way over the ground.
    centre: Vec3,
    /// When in the cycle the foot comes down.
    phase: f32,
}

struct Stride {
    direction: Vec3,
    /// How far a planted foot travels under the body.
    travel: f32,
    duty: f32,
    period_secs: f32,
    /// How far the body is lowered, so that the legs have room.
    crouch: f32,
    lift: f32,
    treads: Vec<Tread>,
}

pub(super) fn take(
    build: &Build<'_>,
    state: State,
    gait: Gait,
    style: Style,
) -> Result<Take, Refusal> {
    let move_speed = build.rig.monster().definition.stats.move_speed as f32;
    let velocity = match state {
        State::Pursue => Vec3::Z * move_speed,
        State::Investigate => Vec3::Z * move_speed * SLOW_PACE,
        State::Reposition => Vec3::NEG_X * move_speed * SLOW_PACE,
        _ => refuse!("a monster does not travel in `{}`", state.name()),
    };
    if build.legs.is_empty() {
        return Ok(glide(build, state, velocity, gait, style));
    }
    if move_speed <= 0.0 {
        refuse!("a stride is made to fit `moveSpeed`, which is 0");
    }

    let stride = Stride::new(build, velocity, gait, style);
    let take = Take::of_body(build, state, stride.period_secs, &[], |puppet, time| {
        stride.carry_body(build, puppet, time, gait, style);
    });
    Ok(take.with_feet(build, &build.legs, |body, leg, time| {
        let mut footing = stride.footing(leg, time);
        footing.place.y =
            footing
                .place
                .y
                .max(lowest_within_reach(body, build.legs[leg], footing.place));
        footing
    }))
}

/// A foot that trails out of reach rises, and so is not dragged along the ground.
fn lowest_within_reach(body: &Puppet, leg: &Limb, place: Vec3) -> f32 {
    let hip = body.position(leg.first());
    let reach = MAX_EXTENSION.midpoint(1.0) * body.length_of(leg);
    let across = (place - hip)
        .with_y(0.0)
        .length()
        .min(MAX_EXTENSION * reach);
    hip.y - (reach.powi(2) - across.powi(2)).sqrt()
}

impl Stride {
    fn new(build: &Build<'_>, velocity: Vec3, gait: Gait, style: Style) -> Self {
        let direction = velocity.normalize();
        let hip_height = build.hip_height();
        let rooms: Vec<Room> = build
            .legs
            .iter()
            .map(|leg| Room::of(build, leg, direction))
            .collect();
        let shortest = rooms
            .iter()
            .map(|room| room.length)
            .fold(f32::MAX, f32::min);

        let is_many_legged = build.legs.len() > 4;
        let share = if is_many_legged { 0.55 } else { 0.72 };
        let wanted =
            (shortest * share * between(0.6, 1.4, style.size)).min(clearance(build, direction));
        let needed = rooms.iter().map(|room| room.crouch_for(wanted / 2.0));
        let crouch = needed.fold(0.0, f32::max).min(0.25 * hip_height)
            + hip_height * between(0.0, 0.04, style.weight);
        let half_ways: Vec<f32> = rooms.iter().map(|room| room.half_way(crouch)).collect();
        let travel = half_ways
            .iter()
            .fold(wanted, |travel, half| travel.min(2.0 * half));

        // The time on the ground follows from the speed. The gait decides how long the cycle around it is.
        let planted_secs = travel.max(0.05 * shortest) / velocity.length();
        let natural_secs = gait.period_secs * hip_height.sqrt() * between(0.85, 1.15, style.weight);
        let duty = (planted_secs / natural_secs).clamp(gait.duty[0], gait.duty[1]);
        let period_secs = snap(planted_secs / duty, 0.001).max(MIN_PERIOD_SECS);

        let tread = |((leg, room), half_way): ((&&Limb, &Room), f32)| {
            let slack = (half_way - travel / 2.0).max(0.0);
            let inward = room.ahead.clamp(-slack, slack) - room.ahead;
            Tread {
                centre: build.stance.effector(leg) + direction * inward,
                phase: phase_of(build, leg, gait),
            }
        };
        Self {
            direction,
            travel: planted_secs * velocity.length(),
            duty: planted_secs / period_secs,
            period_secs,
            crouch,
            lift: hip_height * gait.lift * between(0.7, 1.3, style.bounce),
            treads: build
                .legs
                .iter()
                .zip(&rooms)
                .zip(half_ways)
                .map(tread)
                .collect(),
        }
    }

    fn footing(&self, leg: usize, time: f32) -> Footing {
        let tread = &self.treads[leg];
        let cycle = (time - tread.phase).rem_euclid(1.0);
        let airborne = ((cycle - self.duty) / (1.0 - self.duty)).max(0.0);
        let progress = (airborne - UPRIGHT_SHARE) / (1.0 - 2.0 * UPRIGHT_SHARE);
        let over_ground = Easing::Smooth.apply(progress.clamp(0.0, 1.0));

        let step = self.travel / self.duty;
        let ahead = self.travel / 2.0 + step * (over_ground - cycle);
        let height = (airborne * PI).sin().max(0.0);
        Footing {
            place: tread.centre + self.direction * ahead + Vec3::Y * self.lift * height.powf(0.8),
            turn: Quat::from_rotation_x(0.25 * height * height * self.direction.z),
        }
    }

    fn carry_body(
        &self,
        build: &Build<'_>,
        puppet: &mut Puppet,
        time: f32,
        gait: Gait,
        style: Style,
    ) {
        let hip_height = build.hip_height();
        let steadiness = if build.legs.len() > 4 { 0.4 } else { 1.0 };
        let bob = hip_height * gait.bob * steadiness * between(0.0, 2.0, style.bounce);
        let roll = steadiness * between(0.0, 2.0, style.weight);
        // A walk is highest over a planted leg, and a run lowest. The first left leg comes down at time 0.
        let from_midstance = time - self.duty / 2.0;
        let over_leg = wave(2.0 * from_midstance + 0.25);
        let rise = if gait == RUN { -over_leg } else { over_leg };
        // On two legs, a walker straightens the leg that is under it.
        let vaults = gait == WALK && build.legs.len() == 2;
        let crouch = self.crouch * if vaults { 0.7 - 0.3 * rise } else { 1.0 };
        let to_left = wave(from_midstance + 0.25);
        let forward = self.direction.z;
        let left_ahead = wave(time + 0.25) * forward;

        let shift = vec3(
            0.02 * hip_height * roll * to_left,
            bob * (rise - 1.0) - crouch,
            0.0,
        );
        let lean = if build.is_upright {
            gait.lean_degrees * forward
        } else {
            0.0
        };
        build.lean(
            puppet,
            shift,
            vec3(lean, 7.0 * steadiness * left_ahead, -2.0 * roll * to_left),
        );
        build.bend(
            puppet,
            LimbKind::Head,
            vec3(-0.6 * lean + 2.0 * rise, 0.0, 0.0),
        );
        for arm in build.limbs(LimbKind::Arm) {
            let swing = gait.arm_degrees * between(0.6, 1.4, style.size) * left_ahead;
            let degrees = if build.is_upright { swing } else { swing / 4.0 };
            puppet.turn(
                arm.first(),
                Quat::from_rotation_x((degrees * build.side(arm)).to_radians()),
            );
        }
        undulate(build, puppet, time, 4.0);
        flap(build, puppet, time);
        build.keep_above_floor(puppet);
    }
}

/// How far a leg can step.
struct Room {
    length: f32,
    /// From the foot up to the hip.
    height: f32,
    /// From the hip to the foot, along the way and across it.
    ahead: f32,
    aside: f32,
}

impl Room {
    fn of(build: &Build<'_>, leg: &Limb, direction: Vec3) -> Self {
        let to_foot = build.stance.effector(leg) - build.stance.position(leg.first());
        Self {
            length: build.stance.length_of(leg),
            height: -to_foot.y,
            ahead: to_foot.dot(direction),
            aside: to_foot.dot(direction.cross(Vec3::Y)),
        }
    }

    /// The third side, given one of the height and the way ahead.
    fn left_by(&self, side: f32) -> f32 {
        let reach = MAX_EXTENSION * self.length;
        (reach.powi(2) - self.aside.powi(2) - side.powi(2))
            .max(0.0)
            .sqrt()
    }

    fn crouch_for(&self, half_way: f32) -> f32 {
        self.height - self.left_by(half_way + self.ahead.abs() / 2.0)
    }

    /// How far ahead of the hip or behind it the foot can be.
    fn half_way(&self, crouch: f32) -> f32 {
        self.left_by(self.height - crouch)
    }
}

/// The longest way that a foot can go without meeting one that is in line with it.
fn clearance(build: &Build<'_>, direction: Vec3) -> f32 {
    let feet: Vec<Vec3> = build
        .legs
        .iter()
        .map(|leg| build.stance.effector(leg))
        .collect();
    let mut clearance = f32::MAX;
    for (index, &foot) in feet.iter().enumerate() {
        for &other in &feet[..index] {
            let along = (foot - other).dot(direction).abs();
            if along > 0.9 * foot.distance(other) {
                clearance = clearance.min(1.1 * along);
            }
        }
    }
    clearance.max(0.3 * build.hip_height())
}

/// Two legs alternate. Four walk in turn and trot in diagonal pairs. More make two alternating tripods, or rows.
fn phase_of(build: &Build<'_>, leg: &Limb, gait: Gait) -> f32 {
    let side = build.side(leg);
    let place = |leg: &Limb| build.stance.effector(leg).z;
    let is_before = |other: &&&Limb| build.side(other) == side && place(other) > place(leg);
    let row = build.legs.iter().filter(is_before).count() as f32;

    let between_rows = match build.legs.len() {
        4 if gait == WALK => 0.75,
        5.. if gait == WALK => 0.46,
        _ => 0.5,
    };
    let between_sides = if side > 0.0 { 0.0 } else { 0.5 };
    (row * between_rows + between_sides).fract()
}

/// With no legs, a monster leans into its way, and flies, floats or slithers.
fn glide(build: &Build<'_>, state: State, velocity: Vec3, gait: Gait, style: Style) -> Take {
    let direction = velocity.normalize_or_zero();
    let length_secs = gait.period_secs * between(0.8, 1.5, style.weight);
    let bob = build.size * between(0.0, 0.04, style.bounce);
    let wriggle = between(0.5, 1.5, style.size);

    Take::of_body(build, state, length_secs, &[], |puppet, time| {
        if build.flies() {
            let lean = vec3(direction.z, 0.0, -direction.x) * (gait.lean_degrees + 6.0);
            build.lean(puppet, Vec3::Y * bob * wave(time - 0.4), lean);
        } else {
            let aside = Vec3::X * bob * wave(time);
            build.lean(puppet, aside, Vec3::Y * 12.0 * wriggle * wave(time + 0.25));
        }
        undulate(build, puppet, time, 14.0 * wriggle);
        flap(build, puppet, time);
        build.keep_above_floor(puppet);
    })
}
