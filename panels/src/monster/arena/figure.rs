//! The player, as a jointed figure that shows what they are doing.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Mat4, Quat, Vec3, Vec3Swizzles, vec3};
use ozforge_core::monster::VolumeShape;
use ozforge_core::monster::arena::{Bout, Happening, Outcome};
use ozforge_viewport::Vertex;
use ozforge_viewport::monster::fill;

use crate::monster::translucent;
use crate::theme::hue;

/// How long the figure changes colour for when it is hit, and how long it takes to fall.
const FLASH_MICROS: u64 = 250_000;
const FALL_SECS: f32 = 0.4;
/// Dark enough to show on the light theme's floor.
const STEEL: [u8; 4] = [140, 148, 162, 255];
/// Metres on the ground to one swing of the legs.
const STRIDE: f32 = 2.2;
/// In shares of the figure's height.
const HIP: f32 = 0.48;
const SHOULDER: f32 = 0.78;

/// `run` is the metres that the player has run, while they are running.
pub(super) fn vertices(bout: &Bout, run: Option<f32>) -> Vec<Vertex> {
    let player = &bout.now.player;
    let now = bout.now.micros;
    let mut recent = bout
        .log
        .iter()
        .filter(|it| it.micros <= now && now < it.micros + FLASH_MICROS);
    let color = if recent.any(|it| matches!(it.happening, Happening::Hit(_))) {
        translucent(hue::VERMILION, 255)
    } else if player.is_invulnerable(&bout.rules, now) {
        [255; 4]
    } else {
        translucent(hue::SKY, 255)
    };

    let frame = body_frame(bout);
    let mut vertices = Vec::new();
    let mut limb = |from: Vec3, to: Vec3, radius: f32, color: [u8; 4]| {
        let along = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
        let local = Mat4::from_rotation_translation(along, from.midpoint(to));
        let length = from.distance(to);
        fill(
            frame * local,
            VolumeShape::Capsule { radius, length },
            color,
            &mut vertices,
        );
    };
    let swung = |radians: f32, length: f32| Quat::from_rotation_x(-radians) * Vec3::NEG_Y * length;

    limb(
        Vec3::Y * (HIP + 0.06),
        Vec3::Y * (SHOULDER - 0.05),
        0.095,
        color,
    );
    limb(Vec3::Y * 0.91, Vec3::Y * 0.925, 0.072, color);
    let swing = run.map_or(0.0, |metres| 0.7 * (metres * TAU / STRIDE).sin());
    for side in [-1.0, 1.0] {
        let hip = vec3(0.06 * side, HIP, 0.0);
        limb(hip, hip + swung(swing * side, HIP - 0.045), 0.045, color);
    }
    let left = vec3(0.135, SHOULDER, 0.0);
    limb(left, left + swung(-swing, 0.3), 0.033, color);

    let right = vec3(-0.135, SHOULDER, 0.0);
    let raised = arm_radians(bout);
    let hand = right + swung(raised, 0.3);
    limb(right, hand, 0.033, color);
    if bout.rules.weapon.shoots() {
        limb(hand, hand + swung(raised, 0.2), 0.025, STEEL);
    } else {
        limb(hand, hand + swung(raised + 0.6, 0.5), 0.014, STEEL);
    }
    vertices
}

/// How far the weapon's arm is raised from hanging. A blow comes down as its startup ends.
fn arm_radians(bout: &Bout) -> f32 {
    const READY: f32 = 0.7;
    const OVERHEAD: f32 = 0.9 * PI;
    let weapon = &bout.rules.weapon;
    let Some(secs) = bout.now.player.striking_secs(&bout.rules, bout.now.micros) else {
        return if weapon.shoots() { FRAC_PI_2 } else { READY };
    };
    let settled =
        ((secs - weapon.startup_secs) / (weapon.interval_secs - weapon.startup_secs)) as f32;
    if weapon.shoots() {
        FRAC_PI_2 + 0.2 * (1.0 - settled)
    } else if secs < weapon.startup_secs {
        let share = (secs / weapon.startup_secs) as f32;
        OVERHEAD + (1.2 - OVERHEAD) * share * share
    } else {
        1.2 + (READY - 1.2) * settled
    }
}

/// From the figure's own space, in which it is 1 tall and faces +Z.
fn body_frame(bout: &Bout) -> Mat4 {
    let player = &bout.now.player;
    let now = bout.now.micros;
    let facing = Quat::from_rotation_y(player.facing.x.atan2(player.facing.y));
    let mut tilt = Quat::IDENTITY;
    if let Some((Outcome::MonstersWin, since)) = bout.now.end {
        let fallen = ((now - since) as f32 / 1e6 / FALL_SECS).min(1.0);
        tilt = facing * Quat::from_rotation_x(-1.5 * fallen * fallen) * facing.inverse();
    } else if let Some((direction, share)) = player.dodge(&bout.rules, now) {
        let axis = Vec3::Y
            .cross(direction.extend(0.0).xzy())
            .normalize_or(Vec3::X);
        tilt = Quat::from_axis_angle(axis, 0.8 * (share * PI).sin());
    }
    let feet = player
        .position
        .extend(player.height(&bout.rules, now))
        .xzy();
    Mat4::from_scale_rotation_translation(Vec3::splat(bout.rules.dummy.size.y), tilt * facing, feet)
}
