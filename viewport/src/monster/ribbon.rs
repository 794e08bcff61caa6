//! The path of an attack's contact, as one strip.

use glam::Vec3;
use ozforge_core::monster::{Touch, VolumeShape};

use crate::{Lens, Vertex};

/// The ribbon's alpha at its outer edge, where the swing starts and where it ends.
const ALPHAS: [f32; 2] = [0.08, 0.38];
/// The share of that which is left at its inner edge.
const INNER_SHARE: f32 = 0.05;
/// A band is at most this share of its length wide, or it would fold on itself in a bend.
const BAND_STEP_SHARE: f32 = 0.16;

/// The two ends of a capsule, caps included. The first is at the socket.
fn blade(touch: &Touch) -> Option<[Vec3; 2]> {
    let VolumeShape::Capsule { radius, length } = touch.shape else {
        return None;
    };
    let half = Vec3::Y * (length / 2.0 + radius);
    (length > 0.0).then(|| [-half, half].map(|end| touch.placement.transform_point3(end)))
}

/// A blade that cuts leaves the surface between its ends. `None` for one that is thrust.
fn cut(touches: &[Touch]) -> Option<Vec<[Vec3; 2]>> {
    let rungs: Vec<[Vec3; 2]> = touches.iter().map(blade).collect::<Option<_>>()?;
    let mut sideways = 0.0;
    let mut lengthways = 0.0;
    for pair in rungs.windows(2) {
        let [hilt, tip] = pair[0];
        let step = pair[1][1] - tip;
        let axis = (tip - hilt).normalize_or_zero();
        sideways += step.cross(axis).length();
        lengthways += step.dot(axis).abs();
    }
    (2.0 * sideways > lengthways).then_some(rungs)
}

/// Anything else leaves a band along its path, which faces the eye.
fn band(touches: &[Touch], lens: &Lens) -> Vec<[Vec3; 2]> {
    let tip_and_radius = |touch: &Touch| {
        let (rise, radius) = match touch.shape {
            VolumeShape::Capsule { radius, length } => (length / 2.0, radius),
            VolumeShape::Sphere { radius }
            | VolumeShape::Cylinder { radius, .. }
            | VolumeShape::Ring { radius, .. } => (0.0, radius),
            VolumeShape::Box { size } => (0.0, size.element_sum() / 6.0),
        };
        let tip = touch.placement.transform_point3(Vec3::Y * rise);
        (tip, radius * touch.placement.x_axis.length())
    };
    let mut path: Vec<(Vec3, f32)> = touches.iter().map(tip_and_radius).collect();
    let length: f32 = path.windows(2).map(|it| it[0].0.distance(it[1].0)).sum();
    let step = BAND_STEP_SHARE * length;
    let end = path.last().copied();
    path.dedup_by(|next, kept| next.0.distance(kept.0) < step / 2.0);
    path.pop();
    path.extend(end);

    let mut rungs = Vec::with_capacity(path.len());
    let mut across = Vec3::ZERO;
    for (index, &(point, radius)) in path.iter().enumerate() {
        let (before, _) = path[index.saturating_sub(1)];
        let (after, _) = path[(index + 1).min(path.len() - 1)];
        let Some(side) = (after - before).cross(lens.eye - point).try_normalize() else {
            continue;
        };
        // Where the path turns back, the band keeps its sides instead of twisting.
        across = if side.dot(across) < 0.0 { -side } else { side };
        let half = across * radius.min(step / 2.0);
        rungs.push([point - half, point + half]);
    }
    rungs
}

/// Adds the ribbon to `vertices`. It grows stronger toward the end of the swing.
pub fn ribbon(touches: &[Touch], lens: &Lens, color: [u8; 3], vertices: &mut Vec<Vertex>) {
    let (rungs, is_cut) = match cut(touches) {
        Some(rungs) => (rungs, true),
        None => (band(touches, lens), false),
    };
    let inner_share = if is_cut { INNER_SHARE } else { 1.0 };

    let ends = |index: usize| {
        let progress = index as f32 / (rungs.len() - 1) as f32;
        let alpha = ALPHAS[0] + (ALPHAS[1] - ALPHAS[0]) * progress;
        let vertex = |point, alpha: f32| {
            let [red, green, blue] = color;
            Vertex::new(point, Vec3::Y, [red, green, blue, (alpha * 255.0) as u8])
        };
        let [inner, outer] = rungs[index];
        [vertex(inner, alpha * inner_share), vertex(outer, alpha)]
    };
    for index in 1..rungs.len() {
        let [old_inner, old_outer] = ends(index - 1);
        let [inner, outer] = ends(index);
        vertices.extend(Vertex::triangle(
            [old_outer, outer, old_inner],
            [true, false, false],
        ));
        vertices.extend(Vertex::triangle(
            [inner, old_inner, outer],
            [!is_cut, false, false],
        ));
    }
}
