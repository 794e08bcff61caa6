//! Breathing on the spot, and the waves that run through tails, tentacles and wings in any loop.

use glam::{Quat, Vec3, vec3};

use super::build::Build;
use super::take::Take;
use super::{Style, between, wave};
use crate::format::monster::State;
use crate::monster::animate::puppet::Puppet;
use crate::monster::body::limbs::LimbKind;

/// The share of a wave by which each joint follows the one before.
const LAG: f32 = 0.12;
const FLAP_DEGREES: f32 = 30.0;

pub(super) fn take(build: &Build<'_>, style: Style) -> Take {
    let sway = between(0.2, 2.0, style.size);
    let breath = between(0.2, 2.0, style.bounce);
    let depth = breath * 0.015 * build.hip_height();
    let flaps = if build.flies() { 3.0 } else { 1.0 };

    let length_secs = between(1.6, 3.6, style.weight);
    let take = Take::of_body(build, State::Idle, length_secs, &[], |puppet, time| {
        let rise = if build.flies() {
            3.0 * depth * wave(flaps * time - 0.4)
        } else {
            depth * (wave(time - 0.25) - 1.0)
        };
        let degrees = vec3(-2.0 * breath * wave(time - 0.25), 0.0, 0.0);
        build.lean(puppet, Vec3::Y * rise, degrees);
        build.bend(
            puppet,
            LimbKind::Head,
            vec3(0.0, 8.0 * sway * wave(time), 0.0),
        );
        build.bend(
            puppet,
            LimbKind::Arm,
            vec3(0.0, 0.0, 4.0 * breath * wave(time - 0.35)),
        );
        undulate(build, puppet, time, 5.0 * sway);
        flap(build, puppet, flaps * time);
        build.keep_above_floor(puppet);
    });
    take.planted(build)
}

/// Sends a wave down each tail and tentacle.
pub(super) fn undulate(build: &Build<'_>, puppet: &mut Puppet, turns: f32, degrees: f32) {
    let limbs = build
        .limbs(LimbKind::Tail)
        .chain(build.limbs(LimbKind::Tentacle));
    for (number, limb) in limbs.enumerate() {
        let along = build.stance.tip(limb) - build.stance.position(limb.first());
        let axis = match limb.kind {
            LimbKind::Tail => along.cross(Vec3::X).normalize_or(Vec3::Y),
            _ => along.cross(Vec3::Y).normalize_or(Vec3::X),
        };
        for (index, &joint) in limb.joints.iter().enumerate() {
            let swing = wave(turns - LAG * index as f32 - 0.37 * number as f32);
            puppet.turn(
                joint,
                Quat::from_axis_angle(axis, degrees.to_radians() * swing),
            );
        }
    }
}

/// Wings beat if the monster flies, and otherwise only stir.
pub(super) fn flap(build: &Build<'_>, puppet: &mut Puppet, turns: f32) {
    let degrees = if build.flies() { FLAP_DEGREES } else { 4.0 };
    for wing in build.limbs(LimbKind::Wing) {
        for (index, &joint) in wing.joints.iter().enumerate() {
            let share = if index == 0 { 1.0 } else { 0.5 };
            let swing = share * build.side(wing) * wave(turns - LAG * index as f32);
            puppet.turn(joint, Quat::from_rotation_z(degrees.to_radians() * swing));
        }
    }
}
