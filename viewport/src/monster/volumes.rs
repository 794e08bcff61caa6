//! Collision shapes as lines and as triangles.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Mat4, Quat, Vec2, Vec3, vec2};
use ozforge_core::monster::VolumeShape;
use ozforge_core::space::Bounds;

use crate::Vertex;

const SEGMENTS: usize = 24;
/// Each face of a box, as indices into [`Bounds::corners`].
const BOX_FACES: [[usize; 4]; 6] = [
    [0, 2, 6, 4],
    [1, 3, 7, 5],
    [0, 1, 5, 4],
    [2, 3, 7, 6],
    [0, 1, 3, 2],
    [4, 5, 7, 6],
];

/// The radius and height of points along a round shape's side, from bottom to top.
fn profile(shape: VolumeShape) -> Vec<Vec2> {
    let (radius, half) = match shape {
        VolumeShape::Sphere { radius } => (radius, 0.0),
        VolumeShape::Capsule { radius, length } => (radius, length / 2.0),
        VolumeShape::Cylinder { radius, height } => {
            return [(0.0, -0.5), (1.0, -0.5), (1.0, 0.5), (0.0, 0.5)]
                .map(|(out, up)| vec2(out * radius, up * height))
                .to_vec();
        }
        VolumeShape::Ring {
            radius,
            inner_radius,
            height,
        } => {
            let [bottom, top] = [-height / 2.0, height / 2.0];
            let start = vec2(inner_radius, bottom);
            return vec![
                start,
                vec2(radius, bottom),
                vec2(radius, top),
                vec2(inner_radius, top),
                start,
            ];
        }
        VolumeShape::Box { .. } => return Vec::new(),
    };
    let cap = |first: f32, height: f32| {
        (0..=5).map(move |step| {
            Vec2::from_angle(first + FRAC_PI_2 * step as f32 / 5.0) * radius + Vec2::Y * height
        })
    };
    cap(-FRAC_PI_2, -half).chain(cap(0.0, half)).collect()
}

fn turned(point: Vec2, segment: usize) -> Vec3 {
    Quat::from_rotation_y(TAU * segment as f32 / SEGMENTS as f32) * point.extend(0.0)
}

/// The lines of a shape's wireframe.
pub fn outline(frame: Mat4, shape: VolumeShape) -> Vec<[Vec3; 2]> {
    let mut lines = Vec::new();
    if let VolumeShape::Box { size } = shape {
        let corners = Bounds::centred(Vec3::ZERO, size).corners();
        // An edge joins two corners whose indices differ in one bit.
        let pairs = (0..8).flat_map(|corner| [1, 2, 4].map(|bit| (corner, corner | bit)));
        lines.extend(
            pairs
                .filter(|(a, b)| a != b)
                .map(|(a, b)| [corners[a], corners[b]]),
        );
    }

    let profile = profile(shape);
    for segment in (0..SEGMENTS).step_by(SEGMENTS / 4) {
        lines.extend(
            profile
                .windows(2)
                .map(|pair| [turned(pair[0], segment), turned(pair[1], segment)]),
        );
    }

    // The two widest points are in the middle of the profile.
    let first_widest = (profile.len() / 2).saturating_sub(1);
    let circles = match shape {
        VolumeShape::Ring { .. } => &profile[1..],
        _ => &profile[first_widest..profile.len().min(first_widest + 2)],
    };
    for &widest in circles {
        lines.extend(
            (0..SEGMENTS).map(|segment| [turned(widest, segment), turned(widest, segment + 1)]),
        );
    }

    lines
        .into_iter()
        .map(|line| line.map(|point| frame.transform_point3(point)))
        .collect()
}

/// Adds a shape's surface to `vertices`.
pub fn fill(frame: Mat4, shape: VolumeShape, color: [u8; 4], vertices: &mut Vec<Vertex>) {
    let mut quad = |corners: [Vec3; 4]| {
        let [a, b, c, d] = corners.map(|point| frame.transform_point3(point));
        let normal = (c - a).cross(d - b).normalize_or(Vec3::Y);
        vertices.extend([a, b, c, a, c, d].map(|point| Vertex::new(point, normal, color)));
    };
    if let VolumeShape::Box { size } = shape {
        let corners = Bounds::centred(Vec3::ZERO, size).corners();
        for face in BOX_FACES {
            quad(face.map(|corner| corners[corner]));
        }
    }

    // An area is metres wide, so its corners would show.
    let step = if matches!(shape, VolumeShape::Ring { .. }) {
        1
    } else {
        2
    };
    for pair in profile(shape).windows(2) {
        for segment in (0..SEGMENTS).step_by(step) {
            quad([
                turned(pair[0], segment),
                turned(pair[0], segment + step),
                turned(pair[1], segment + step),
                turned(pair[1], segment),
            ]);
        }
    }
}
