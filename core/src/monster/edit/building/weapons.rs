//! The palette's horns, claws and stings. Each is drawn about 1 long, pointing along +Z.

use glam::{Vec3, vec3};

use super::sketch::Tissue::{Bone, Glow, Plate, Skin};
use super::sketch::{Anchor, Form, Sketch, Tissue, horn};

fn add_horn(
    sketch: &mut Sketch<'_>,
    name: &str,
    on: &Anchor,
    tissue: Tissue,
    points: &[Vec3],
    radius: f32,
) {
    for (name, form) in horn(name, points, radius) {
        sketch.part(&name, on, tissue, form);
    }
}

pub(super) fn curved_horn(sketch: &mut Sketch<'_>, on: &Anchor) {
    let points = [
        vec3(0.0, 0.0, -0.05),
        vec3(0.0, -0.05, 0.3),
        vec3(0.0, 0.06, 0.6),
        vec3(0.0, 0.36, 0.92),
    ];
    add_horn(sketch, "", on, Bone, &points, 0.13);
}

pub(super) fn ram_horn(sketch: &mut Sketch<'_>, on: &Anchor) {
    let point = |step: usize| {
        let (sin, cos) = (0.72 * step as f32).sin_cos();
        let radius = 0.36 - 0.018 * step as f32;
        vec3(
            -0.045 * step as f32,
            radius * cos - 0.36,
            radius * sin - 0.04,
        )
    };
    let points: Vec<Vec3> = (0..9).map(point).collect();
    add_horn(sketch, "", on, Bone, &points, 0.15);
}

pub(super) fn spines(sketch: &mut Sketch<'_>, on: &Anchor) {
    for (index, (along, height)) in [(0.3, 0.36), (0.0, 0.52), (-0.3, 0.4)]
        .into_iter()
        .enumerate()
    {
        let base = vec3(0.0, along, -0.1);
        let spine = Form::spike(base, vec3(0.0, 1.15 * along - 0.2, height), 0.08);
        sketch.part(&(index + 1).to_string(), on, Bone, spine.flattened(1.7));
    }
}

pub(super) fn claws(sketch: &mut Sketch<'_>, on: &Anchor) {
    let palm = Form::egg(Vec3::Z * -0.12, Vec3::Z * 0.4, 0.24);
    sketch.part("palm", on, Skin, palm.flattened(0.7));
    for (name, spread, length) in [
        ("inner", -0.13, 0.85),
        ("middle", 0.0, 1.0),
        ("outer", 0.13, 0.85),
    ] {
        let points = [
            vec3(spread, 0.03, 0.26),
            vec3(1.6 * spread, 0.08, 0.6 * length),
            vec3(1.9 * spread, -0.14, length),
        ];
        add_horn(sketch, name, on, Bone, &points, 0.07);
    }
    sketch.hurt("", on, [Vec3::Z * 0.1, Vec3::Z * 0.5], 0.18);
}

pub(super) fn pincer(sketch: &mut Sketch<'_>, on: &Anchor) {
    let palm = Form::egg(Vec3::Z * -0.1, Vec3::Z * 0.62, 0.25);
    sketch.part("palm", on, Plate, palm.flattened(0.76));
    let fixed = [
        vec3(0.09, 0.0, 0.42),
        vec3(0.19, 0.0, 0.7),
        vec3(0.14, 0.0, 0.93),
        vec3(-0.02, 0.0, 1.15),
    ];
    add_horn(sketch, "point", on, Skin, &fixed, 0.13);
    sketch.hurt("", on, [Vec3::Z * 0.15, Vec3::Z * 0.7], 0.2);

    let moving = [
        vec3(-0.11, 0.0, 0.45),
        vec3(-0.24, 0.0, 0.7),
        vec3(-0.12, 0.0, 1.0),
    ];
    let finger = sketch.joint("finger", on, moving[0]);
    add_horn(sketch, "finger", &finger, Skin, &moving, 0.09);
}

pub(super) fn stinger(sketch: &mut Sketch<'_>, on: &Anchor) {
    let bulb = Form::egg(Vec3::Z * -0.06, Vec3::Z * 0.52, 0.2);
    let gland = Form::egg(vec3(0.11, 0.0, 0.06), vec3(0.1, 0.0, 0.42), 0.11);
    sketch.part("bulb", on, Skin, bulb);
    sketch.pair("gland", on, Glow, gland);
    let barb = [
        vec3(0.0, 0.02, 0.44),
        vec3(0.0, -0.02, 0.7),
        vec3(0.0, -0.26, 1.05),
    ];
    add_horn(sketch, "barb", on, Bone, &barb, 0.09);
    sketch.hurt("", on, [Vec3::Z * 0.15, Vec3::Z * 0.35], 0.2);
}
