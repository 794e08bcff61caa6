//! Dying: a recoil, legs that give way, and a fall that ends lying on the floor.

use glam::{Vec3, vec3};

use super::blocking::Blocking;
use super::build::Build;
use super::stagger::recoil;
use super::take::Take;
use super::{Style, between};
use crate::format::monster::{Easing, State};
use crate::monster::animate::puppet::Puppet;
use crate::monster::body::limbs::{Limb, LimbKind};
use crate::monster::frames::rotation_of;

/// How far each joint of a limp limb may drop, in radians.
const MAX_DROP: f32 = 0.9;

/// Where the body ends up, from where it stood.
struct Fall {
    degrees: Vec3,
    shift: Vec3,
}

impl Fall {
    fn of(build: &Build<'_>) -> Self {
        let hip_height = build.hip_height();
        let has = |kind| build.limbs(kind).next().is_some();
        let is_sprawled = |leg: &&Limb| {
            let to_foot = build.stance.effector(leg) - build.stance.position(leg.first());
            to_foot.x.abs() > 0.5 * hip_height
        };

        if build.is_upright {
            // A tail or wings would prop up a body on its back.
            let way = if has(LimbKind::Tail) || has(LimbKind::Wing) {
                1.0
            } else {
                -1.0
            };
            let spine = build
                .limbs(LimbKind::Head)
                .map(|it| build.stance.position(it.first()));
            let spine = spine.sum::<Vec3>() - build.stance.position(build.core);
            let stoop = spine.z.atan2(spine.y).to_degrees();
            Self {
                degrees: Vec3::X * (88.0 * way - stoop),
                shift: Vec3::Z * 0.6 * hip_height * way,
            }
        } else if build.legs.is_empty() || has(LimbKind::Wing) || build.legs.iter().any(is_sprawled)
        {
            Self {
                degrees: vec3(0.0, 8.0, 9.0),
                shift: Vec3::ZERO,
            }
        } else {
            Self {
                degrees: Vec3::Z * 84.0,
                shift: Vec3::NEG_X * 0.5 * hip_height,
            }
        }
    }
}

pub(super) fn take(build: &Build<'_>, style: Style) -> Take {
    let fall = Fall::of(build);
    let lying = lying(build, &fall);

    let mut buckled = build.stance.clone();
    let drop = lying.position(build.core) - buckled.position(build.core);
    buckled.shift(build.core, drop * vec3(0.15, 0.3, 0.15));
    buckled.turn(build.core, rotation_of(fall.degrees * 0.12));
    build.bend(&mut buckled, LimbKind::Head, Vec3::X * 25.0);
    let mut bounced = lying.clone();
    bounced.shift(
        build.core,
        Vec3::Y * build.size * between(0.0, 0.05, style.bounce),
    );

    let blocking = Blocking::new(build)
        .then(
            0.14,
            Easing::Out,
            &recoil(build, between(0.2, 1.4, style.size)),
        )
        .then(0.44, Easing::Smooth, &buckled)
        .then(0.74, Easing::In, &lying)
        .then(0.86, Easing::Out, &bounced)
        .then(1.0, Easing::In, &lying);
    let length_secs = between(1.0, 2.0, style.weight);
    Take::of_body(
        build,
        State::Defeated,
        length_secs,
        &blocking.beats(),
        |puppet, time| {
            blocking.pose(puppet, time);
            build.keep_all_above_floor(puppet);
        },
    )
}

fn lying(build: &Build<'_>, fall: &Fall) -> Puppet {
    let mut puppet = build.stance.clone();
    build.bend(&mut puppet, LimbKind::Arm, Vec3::Z * 45.0);
    puppet.turn(build.core, rotation_of(fall.degrees));
    let bottom = build
        .trunk_bottom(&puppet)
        .unwrap_or(puppet.position(build.core).y);
    puppet.shift(build.core, fall.shift - Vec3::Y * bottom);

    for leg in &build.legs {
        build.fold(&mut puppet, leg, 0.3);
    }
    for limb in build.rig.limbs() {
        build.settle(&mut puppet, limb, MAX_DROP);
    }
    puppet
}
