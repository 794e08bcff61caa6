//! The palette's heads. Each is drawn about 1 long, looking along +Z from its joint.

use glam::{Vec3, vec3};

use super::sketch::Tissue::{Bone, Glow, Plate, Skin};
use super::sketch::{Anchor, Form, Sketch, horn};

pub(super) const WIDTH: f32 = 0.62;
pub(super) const JAW_HINGE: Vec3 = vec3(0.0, -0.14, 0.15);

pub(super) type Draw = fn(sketch: &mut Sketch<'_>, head: &Anchor, jaw: &Anchor);

pub(super) fn beast(sketch: &mut Sketch<'_>, head: &Anchor, jaw: &Anchor) {
    let skull = Form::egg(vec3(0.0, 0.05, -0.24), vec3(0.0, 0.05, 0.52), 0.31);
    let snout = Form::rod(vec3(0.0, 0.03, 0.36), vec3(0.0, -0.01, 0.76), [0.2, 0.12]);
    let nose = Form::egg(vec3(0.0, 0.06, 0.8), vec3(0.0, 0.03, 0.96), 0.08);
    sketch.part("skull", head, Skin, skull);
    sketch.part("snout", head, Skin, snout);
    sketch.part("nose", head, Plate, nose);

    let eye = Form::egg(vec3(0.25, 0.19, 0.27), vec3(0.15, 0.15, 0.46), 0.045);
    let brow = Form::egg(vec3(0.27, 0.28, 0.14), vec3(0.08, 0.18, 0.52), 0.055);
    let ear = Form::spike(vec3(0.19, 0.24, 0.02), vec3(0.36, 0.6, -0.18), 0.12);
    let fang = Form::spike(vec3(0.09, -0.08, 0.76), vec3(0.11, -0.33, 0.78), 0.04);
    sketch.pair("eye", head, Glow, eye);
    sketch.pair("brow", head, Plate, brow);
    sketch.pair("ear", head, Skin, ear.flattened(0.45));
    sketch.pair("fang", head, Bone, fang);

    let chin = Form::rod(JAW_HINGE, vec3(0.0, -0.26, 0.66), [0.16, 0.075]);
    let tusk = Form::spike(vec3(0.07, -0.23, 0.6), vec3(0.16, -0.03, 0.64), 0.035);
    sketch.part("jaw", jaw, Skin, chin);
    sketch.pair("tusk", jaw, Bone, tusk);
}

pub(super) fn insect(sketch: &mut Sketch<'_>, head: &Anchor, jaw: &Anchor) {
    let skull = Form::egg(vec3(0.0, 0.0, -0.2), vec3(0.0, -0.02, 0.58), 0.35);
    let shield = Form::egg(vec3(0.0, 0.24, -0.3), vec3(0.0, 0.1, 0.5), 0.33);
    sketch.part("skull", head, Skin, skull.flattened(0.76));
    sketch.part("shield", head, Plate, shield.flattened(0.48));
    sketch.pair("eye", head, Glow, Form::ball(vec3(0.2, 0.04, 0.44), 0.08));
    sketch.pair(
        "ocellus",
        head,
        Glow,
        Form::ball(vec3(0.07, 0.05, 0.54), 0.042),
    );
    let feeler = [
        vec3(0.14, 0.24, 0.3),
        vec3(0.27, 0.55, 0.28),
        vec3(0.44, 0.72, -0.1),
    ];
    for (name, form) in horn("feeler", &feeler, 0.035) {
        sketch.pair(&name, head, Plate, form);
    }

    let mouth = Form::egg(JAW_HINGE, vec3(0.0, -0.2, 0.58), 0.2);
    sketch.part("jaw", jaw, Plate, mouth.flattened(0.5));
    let mandible = [
        vec3(0.17, -0.16, 0.42),
        vec3(0.3, -0.2, 0.64),
        vec3(0.24, -0.22, 0.85),
        vec3(0.04, -0.23, 1.0),
    ];
    for (name, form) in horn("mandible", &mandible, 0.08) {
        sketch.pair(&name, jaw, Bone, form);
    }
}

pub(super) fn drake(sketch: &mut Sketch<'_>, head: &Anchor, jaw: &Anchor) {
    let skull = Form::egg(vec3(0.0, 0.05, -0.24), vec3(0.0, 0.05, 0.5), 0.29);
    let snout = Form::block(vec3(0.0, 0.06, 0.22), vec3(0.0, -0.01, 1.0), 0.21);
    let eye = Form::egg(vec3(0.25, 0.18, 0.2), vec3(0.18, 0.16, 0.42), 0.045);
    let brow = Form::spike(vec3(0.15, 0.22, 0.44), vec3(0.31, 0.33, 0.0), 0.06);
    let nose_horn = Form::spike(vec3(0.0, 0.06, 0.84), vec3(0.0, 0.28, 0.92), 0.06);
    sketch.part("skull", head, Skin, skull.flattened(0.92));
    sketch.part("snout", head, Skin, snout.flattened(0.66).tapered(0.55));
    sketch.part("nose", head, Bone, nose_horn);
    sketch.pair("eye", head, Glow, eye);
    sketch.pair("brow", head, Plate, brow);
    let swept = [
        vec3(0.15, 0.22, 0.05),
        vec3(0.24, 0.42, -0.25),
        vec3(0.26, 0.46, -0.68),
    ];
    for (name, form) in horn("horn", &swept, 0.08) {
        sketch.pair(&name, head, Bone, form);
    }
    for index in 0..3 {
        let base = vec3(0.14, -0.06, 0.56) + vec3(-0.025, 0.0, 0.18) * index as f32;
        let tooth = Form::spike(base, base - Vec3::Y * 0.16, 0.032);
        sketch.pair(&format!("tooth{}", index + 1), head, Bone, tooth);
    }

    let chin = Form::block(JAW_HINGE.with_z(0.05), vec3(0.0, -0.3, 0.9), 0.19);
    sketch.part("jaw", jaw, Skin, chin.flattened(0.4).tapered(0.5));
}
