//! The palette's wings. Each is drawn as a left one, about 1 long, with the monster's axes.

use glam::{Vec3, vec3};

use super::sketch::Tissue::{Bone, Plate, Skin};
use super::sketch::{Anchor, Form, Sketch};

const ELBOW: Vec3 = vec3(0.24, 0.14, -0.04);
const WRIST: Vec3 = vec3(0.52, 0.34, 0.08);
/// Along the wing, and back across it. Together they span its surface.
const SPAN: Vec3 = vec3(0.88, 0.47, 0.0);
const CHORD: Vec3 = vec3(0.07, -0.14, -0.99);

/// The shoulder, the elbow and the wrist.
fn bones(sketch: &mut Sketch<'_>, host: &Anchor) -> [Anchor; 3] {
    let shoulder = sketch.joint("", host, Vec3::ZERO);
    sketch.sway(Vec3::Z * 4.0, 0.5, 0.0);
    sketch.segment("upper", &shoulder, [Vec3::ZERO, ELBOW], [0.045, 0.03]);
    let elbow = sketch.joint("elbow", &shoulder, ELBOW);
    sketch.segment("forearm", &elbow, [ELBOW, WRIST], [0.032, 0.024]);
    let wrist = sketch.joint("tip", &elbow, WRIST);
    [shoulder, elbow, wrist]
}

/// The direction in the wing's surface that is so many degrees behind straight out.
fn fanned(degrees: f32) -> Vec3 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    SPAN * cos + CHORD * sin
}

/// A flat triangle with two equal sides, which meet at `apex`.
fn web(apex: Vec3, [a, b]: [Vec3; 2]) -> Form {
    Form::spike(a.midpoint(b), apex, a.distance(b) / 2.0)
        .flattened(0.03)
        .across(b - a)
}

pub(super) fn bat(sketch: &mut Sketch<'_>, host: &Anchor) {
    let [shoulder, _, wrist] = bones(sketch, host);
    let ends = [10.0, 45.0, 82.0, 120.0, 158.0].map(|degrees| WRIST + fanned(degrees) * 0.56);
    for (index, pair) in ends.windows(2).enumerate() {
        let number = index + 1;
        let finger = Form::spike(WRIST, WRIST.lerp(pair[0], 1.22), 0.02);
        sketch.part(&format!("spar{number}"), &wrist, Skin, finger);
        sketch.part(
            &format!("web{number}"),
            &wrist,
            Plate,
            web(WRIST, [pair[0], pair[1]]),
        );
    }
    let root = [
        Vec3::ZERO,
        WRIST + (ends[4] - WRIST).normalize() * WRIST.length(),
    ];
    sketch.part("web", &shoulder, Plate, web(WRIST, root));
    let thumb = Form::spike(WRIST, WRIST + vec3(0.02, 0.06, 0.13), 0.022);
    sketch.part("thumb", &wrist, Bone, thumb);
}

pub(super) fn feathered(sketch: &mut Sketch<'_>, host: &Anchor) {
    let [shoulder, elbow, wrist] = bones(sketch, host);
    let feathers = [
        (&shoulder, ELBOW * 0.35, 104.0, 0.36),
        (&shoulder, ELBOW * 0.8, 96.0, 0.4),
        (&elbow, ELBOW.lerp(WRIST, 0.15), 88.0, 0.45),
        (&elbow, ELBOW.lerp(WRIST, 0.45), 80.0, 0.5),
        (&elbow, ELBOW.lerp(WRIST, 0.75), 70.0, 0.55),
        (&wrist, WRIST, 58.0, 0.58),
        (&wrist, WRIST, 42.0, 0.62),
        (&wrist, WRIST, 26.0, 0.64),
        (&wrist, WRIST, 10.0, 0.6),
    ];
    for (index, (joint, quill, degrees, length)) in feathers.into_iter().enumerate() {
        let feather = Form::egg(quill, quill + fanned(degrees) * length, 0.068)
            .flattened(0.14)
            .across(fanned(degrees + 90.0));
        let tissue = if index % 2 == 0 { Plate } else { Skin };
        sketch.part(&format!("feather{}", index + 1), joint, tissue, feather);
    }
}

pub(super) fn insect(sketch: &mut Sketch<'_>, host: &Anchor) {
    let shoulder = sketch.joint("", host, Vec3::ZERO);
    sketch.sway(Vec3::Z * 3.0, 3.0, 0.0);
    sketch.part("base", &shoulder, Plate, Form::ball(Vec3::ZERO, 0.05));
    for (name, degrees, length) in [("fore", 22.0, 0.95), ("hind", 52.0, 0.72)] {
        let end = fanned(degrees) * length;
        let blade = Form::egg(Vec3::ZERO, end, 0.05 * length)
            .tapered(3.6)
            .flattened(0.06)
            .across(fanned(degrees + 90.0));
        let vein = Form::spike(Vec3::ZERO, end * 0.92, 0.018);
        sketch.part(name, &shoulder, Bone, blade);
        sketch.part(&format!("{name}-vein"), &shoulder, Plate, vein);
    }
    sketch.hurt(
        "",
        &shoulder,
        [fanned(32.0) * 0.15, fanned(32.0) * 0.7],
        0.1,
    );
}
