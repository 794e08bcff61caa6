//! A small shaded picture of a monster's parts, made of flat triangles so that it needs no OpenGL.

use std::sync::Arc;

use egui::{Color32, Mesh, Painter, Rect, vec2};
use glam::{Mat3, Vec3, vec3};
use ozforge_core::monster::{Monster, MonsterRig, Tier};
use ozforge_core::space::Bounds;

/// The directions to look from. The first is taken, unless another shows clearly more.
const EYES: [Vec3; 3] = [
    vec3(0.9, 0.25, 0.3),
    vec3(0.3, 0.3, 0.9),
    vec3(0.0, 0.9, 0.45),
];
/// In the picture's space.
const LIGHT: Vec3 = vec3(-0.36, 0.6, 0.71);

struct Facet {
    corners: [Vec3; 3],
    color: Vec3,
}

impl Facet {
    /// As long as twice its area.
    fn normal(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a)
    }
}

/// Its facets face the eye, fit a square of side 1 around the origin, and run from back to front.
pub(super) struct Thumbnail(Vec<Facet>);

impl Thumbnail {
    pub fn of(monster: Monster) -> Self {
        let rig = MonsterRig::new(Arc::new(monster));
        let bones = rig.bone_matrices();
        let mut facets = Vec::new();
        for drawn in &rig.lods().body(Tier::Mid).meshes {
            let points: Vec<Vec3> = drawn.mesh.skinned(&bones).collect();
            facets.extend(drawn.mesh.triangles.iter().map(|triangle| {
                Facet {
                    corners: triangle.map(|it| points[it as usize]),
                    color: drawn.mesh.colors[triangle[0] as usize]
                        .map(f32::from)
                        .into(),
                }
            }));
        }

        let area = |eye: Vec3| -> f32 {
            let facing = facets.iter().map(|it| it.normal().dot(eye.normalize()));
            facing.filter(|&it| it > 0.0).sum()
        };
        let fuller = |best: Vec3, other: Vec3| {
            if area(other) > 1.2 * area(best) {
                other
            } else {
                best
            }
        };
        Self::seen_from(&facets, EYES.into_iter().fold(EYES[0], fuller))
    }

    fn seen_from(facets: &[Facet], eye: Vec3) -> Self {
        let back = eye.normalize();
        let right = Vec3::Y.cross(back).normalize();
        let view = Mat3::from_cols(right, back.cross(right), back).transpose();
        let corners = facets.iter().flat_map(|it| it.corners);
        let Some(bounds) = Bounds::around(corners.map(|it| view * it)) else {
            return Self(Vec::new());
        };

        let side = bounds.size().truncate().max_element();
        let turned = facets.iter().map(|facet| Facet {
            corners: facet.corners.map(|it| (view * it - bounds.centre()) / side),
            color: facet.color,
        });
        let mut visible: Vec<Facet> = turned.filter(|it| it.normal().z > 0.0).collect();
        let depth = |facet: &Facet| facet.corners.iter().map(|it| it.z).sum::<f32>();
        visible.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        Self(visible)
    }

    pub fn paint(&self, painter: &Painter, rect: Rect) {
        let side = rect.size().min_elem();
        let mut mesh = Mesh::default();
        for facet in &self.0 {
            let light = 0.6 + 0.7 * facet.normal().normalize_or_zero().dot(LIGHT).max(0.0);
            let [red, green, blue] = (facet.color * light).to_array().map(|it| it as u8);
            let first = mesh.vertices.len() as u32;
            for corner in facet.corners {
                let at = rect.center() + vec2(corner.x, -corner.y) * side;
                mesh.colored_vertex(at, Color32::from_rgb(red, green, blue));
            }
            mesh.add_triangle(first, first + 1, first + 2);
        }
        painter.add(mesh);
    }
}
