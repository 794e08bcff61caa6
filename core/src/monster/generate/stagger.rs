//! Reeling from a blow, on planted feet.

use glam::vec3;

use super::blocking::Blocking;
use super::build::Build;
use super::take::Take;
use super::{Style, between};
use crate::format::monster::{Easing, State};
use crate::monster::animate::puppet::Puppet;
use crate::monster::body::limbs::LimbKind;

pub(super) fn take(build: &Build<'_>, style: Style) -> Take {
    let force = between(0.5, 1.5, style.size);
    let rebound = -force * between(0.0, 0.6, style.bounce);
    let blocking = Blocking::new(build)
        .then(0.16, Easing::Out, &recoil(build, force))
        .then(0.58, Easing::Smooth, &recoil(build, rebound))
        .then(1.0, Easing::Smooth, &build.stance);

    let length_secs = between(0.5, 1.0, style.weight);
    let take = Take::of_body(
        build,
        State::Stagger,
        length_secs,
        &blocking.beats(),
        |puppet, time| {
            blocking.pose(puppet, time);
            build.keep_above_floor(puppet);
        },
    );
    take.planted(build)
}

/// Thrown back, or forward for a force below 0.
pub(super) fn recoil(build: &Build<'_>, force: f32) -> Puppet {
    let mut puppet = build.stance.clone();
    let shift = vec3(0.0, -0.1 * force.abs(), -0.16 * force) * build.hip_height();
    build.lean(&mut puppet, shift, vec3(-20.0, 10.0, 5.0) * force);
    build.bend(&mut puppet, LimbKind::Head, vec3(-24.0, 10.0, 0.0) * force);
    build.bend(&mut puppet, LimbKind::Arm, vec3(-30.0, 0.0, 40.0) * force);
    build.bend(&mut puppet, LimbKind::Wing, vec3(0.0, -25.0, 30.0) * force);
    build.bend(&mut puppet, LimbKind::Tail, vec3(20.0, 25.0, 0.0) * force);
    build.bend(
        &mut puppet,
        LimbKind::Tentacle,
        vec3(-30.0, 0.0, 20.0) * force,
    );
    puppet
}
