//! The triangles of one part, in its own frame.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use crate::format::monster::{Part, PartShape, Tier};

/// A bevel's width, as a share of the box's thinnest side, and the most that it gets in metres.
const BEVEL_SHARE: f32 = 0.22;
const WIDEST_BEVEL: f32 = 0.035;

/// Triangles wind anticlockwise seen from outside, and are shaded smoothly where they share a vertex.
#[derive(Default)]
pub(crate) struct Surface {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Surface {
    pub fn of(part: &Part, tier: Tier) -> Self {
        let half = part.size.abs() / 2.0;
        let (segments, rings) = match tier {
            Tier::Near => (20, 5),
            Tier::Mid => (10, 2),
            Tier::Far => (6, 1),
        };
        let bevel = (tier == Tier::Near)
            .then(|| (half.min_element() * 2.0 * BEVEL_SHARE).min(WIDEST_BEVEL));

        let mut surface = Self::default();
        let mut lathe = |profile: &[Vec2]| surface.lathe(profile, vec2(half.x, half.z), segments);
        let bottom = vec2(0.0, -half.y);
        let top = vec2(0.0, half.y);
        match part.shape {
            PartShape::Sphere => lathe(&rounded(half.y, half.y, rings)),
            PartShape::Capsule => lathe(&rounded(half.y, half.min_element(), rings)),
            // Each side is turned by itself, so that the rims between them stay sharp.
            PartShape::Cylinder => {
                lathe(&[bottom, bottom + Vec2::X]);
                lathe(&[bottom + Vec2::X, top + Vec2::X]);
                lathe(&[top + Vec2::X, top]);
            }
            PartShape::Cone => {
                lathe(&[bottom, bottom + Vec2::X]);
                lathe(&[bottom + Vec2::X, top]);
            }
            PartShape::Box => surface.cuboid(half, bevel),
        }

        for position in &mut surface.positions {
            let height_share = position.y / (2.0 * half.y).max(f32::EPSILON) + 0.5;
            let width = 1.0 + (part.taper - 1.0) * height_share;
            *position *= vec3(width, 1.0, width);
        }
        surface
    }

    pub fn normals(&self) -> Vec<Vec3> {
        let mut normals = vec![Vec3::ZERO; self.positions.len()];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|index| self.positions[index as usize]);
            let normal = (b - a).cross(c - a);
            for &index in triangle {
                normals[index as usize] += normal;
            }
        }
        normals
            .into_iter()
            .map(|normal| normal.normalize_or(Vec3::Y))
            .collect()
    }

    /// Turns a profile of (share of the radius, height), from the bottom up, about Y.
    fn lathe(&mut self, profile: &[Vec2], radii: Vec2, segments: u32) {
        let first = self.positions.len() as u32;
        for point in profile {
            self.positions.extend((0..segments).map(|segment| {
                let (sin, cos) = (segment as f32 / segments as f32 * TAU).sin_cos();
                vec3(sin * radii.x * point.x, point.y, cos * radii.y * point.x)
            }));
        }

        for (ring, pair) in (0..).zip(profile.windows(2)) {
            for segment in 0..segments {
                let a = first + ring * segments + segment;
                let b = first + ring * segments + (segment + 1) % segments;
                // A ring of no radius is a point, where one of the quad's triangles has no area.
                if pair[0].x > 0.0 {
                    self.triangles.push([a, b, b + segments]);
                }
                if pair[1].x > 0.0 {
                    self.triangles.push([a, b + segments, a + segments]);
                }
            }
        }
    }

    /// Adds a flat convex face of a solid that surrounds the origin.
    fn face(&mut self, corners: &[Vec3]) {
        let first = self.positions.len() as u32;
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let faces_outward = normal.dot(corners[0]) >= 0.0;

        self.positions.extend(corners);
        for at in first + 1..first + corners.len() as u32 - 1 {
            if faces_outward {
                self.triangles.push([first, at, at + 1]);
            } else {
                self.triangles.push([first, at + 1, at]);
            }
        }
    }

    fn cuboid(&mut self, half: Vec3, bevel: Option<f32>) {
        let inset = bevel.unwrap_or(0.0);
        // The corner towards `signs` of the face that looks along `axis`.
        let corner = |signs: Vec3, axis: Vec3| signs * (half - (Vec3::ONE - axis) * inset);
        for index in 0..3 {
            let [a, b, c] = [0, 1, 2].map(|step| Vec3::AXES[(index + step) % 3]);
            let around = [b + c, b - c, -b - c, c - b];
            for side in [a, -a] {
                self.face(&around.map(|edge| corner(side + edge, a)));
            }
            if bevel.is_none() {
                continue;
            }

            for edge in around {
                self.face(&[
                    corner(edge + a, b),
                    corner(edge + a, c),
                    corner(edge - a, c),
                    corner(edge - a, b),
                ]);
                // The four edges along one axis reach all eight corners.
                if index == 0 {
                    for signs in [edge + a, edge - a] {
                        self.face(&Vec3::AXES.map(|axis| corner(signs, axis)));
                    }
                }
            }
        }
    }
}

/// The profile of a body with two round caps, each `cap` high and made of `rings` rings.
fn rounded(half_height: f32, cap: f32, rings: u32) -> Vec<Vec2> {
    let lower: Vec<Vec2> = (0..=rings)
        .map(|ring| {
            let (sin, cos) = (ring as f32 / rings as f32 * FRAC_PI_2).sin_cos();
            vec2(sin, cap * (1.0 - cos) - half_height)
        })
        .collect();
    // Where the caps meet, they have one ring in common.
    let shared_rings = if cap >= half_height { 1 } else { 0 };
    let upper = lower
        .iter()
        .rev()
        .skip(shared_rings)
        .map(|point| vec2(point.x, -point.y));
    lower.iter().copied().chain(upper).collect()
}
