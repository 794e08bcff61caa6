//! A small picture of a model, drawn without the GPU so that any thread can make one.

use glam::{Mat4, Quat, Vec2, Vec3, vec2};

use super::{Mesh, Model, ModelMaterial};
use crate::base::space::Bounds;
use crate::media::picture::{Pixels, pixel_at};

/// How far the view is from straight ahead, in radians.
const PITCH: f32 = 0.35;
pub(crate) const SIDE_TURN: f32 = 0.6;
/// The share of the picture's side that the model fills.
const FILL: f32 = 0.9;
const AMBIENT_LIGHT: f32 = 0.55;
const DIRECT_LIGHT: f32 = 0.45;
const TO_LIGHT: Vec3 = Vec3::new(0.4, 0.6, 0.7);

impl Model {
    /// Of the meshes whose nodes `is_shown` takes, turned by `yaw` and seen from ahead and a little aside.
    pub fn thumbnail(
        &self,
        side: usize,
        yaw_degrees: f32,
        is_shown: impl Fn(&str) -> bool,
    ) -> Pixels {
        let bones = self.rest_bones();
        let meshes = self
            .meshes
            .iter()
            .filter(|mesh| is_shown(&self.nodes[mesh.node].name));
        let surfaces = meshes.map(|mesh| Surface {
            mesh,
            material: &self.materials[mesh.material],
            picture: self.picture_of(mesh.material),
        });
        surfaces_thumbnail(&surfaces.collect::<Vec<_>>(), &bones, side, yaw_degrees)
    }
}

pub(crate) fn surfaces_thumbnail(
    surfaces: &[Surface<'_>],
    bones: &[Mat4],
    side: usize,
    yaw_degrees: f32,
) -> Pixels {
    let turn =
        Quat::from_rotation_x(PITCH) * Quat::from_rotation_y(yaw_degrees.to_radians() - SIDE_TURN);
    let positions: Vec<Vec<Vec3>> = surfaces
        .iter()
        .map(|surface| surface.mesh.skinned(bones).map(|at| turn * at).collect())
        .collect();

    let mut canvas = Canvas::round(positions.iter().flatten().copied(), side);
    for (surface, positions) in surfaces.iter().zip(&positions) {
        for triangle in &surface.mesh.triangles {
            let vertices = triangle.map(|index| index as usize);
            let shade = |weights, light| surface.shade(vertices, weights, light);
            canvas.draw(vertices.map(|index| positions[index]), shade);
        }
    }
    canvas.pixels.into()
}

/// A triangle of one colour.
pub(crate) struct Facet {
    pub corners: [Vec3; 3],
    pub color: [u8; 3],
}

pub(crate) fn facets_thumbnail(facets: &[Facet], side: usize) -> Pixels {
    let turn = Quat::from_rotation_x(PITCH) * Quat::from_rotation_y(-SIDE_TURN);
    let corners = |facet: &Facet| facet.corners.map(|corner| turn * corner);
    let mut canvas = Canvas::round(facets.iter().flat_map(corners), side);
    for facet in facets {
        canvas.draw(corners(facet), |_, light| {
            let [red, green, blue] = facet.color.map(|it| (f32::from(it) * light) as u8);
            Some([red, green, blue, 255])
        });
    }
    canvas.pixels.into()
}

/// A square picture that looks down the Z axis, with a depth for each pixel.
struct Canvas {
    side: usize,
    centre: Vec3,
    /// Pixels to a unit of the model.
    scale: f32,
    pixels: Vec<[u8; 4]>,
    depths: Vec<f32>,
}

impl Canvas {
    /// An empty one that the points fill.
    fn round(points: impl Iterator<Item = Vec3>, side: usize) -> Self {
        let bounds = Bounds::around(points).unwrap_or(Bounds::between(Vec3::ZERO, Vec3::ONE));
        Self {
            side,
            centre: bounds.centre(),
            scale: FILL * side as f32 / bounds.size().truncate().max_element(),
            pixels: vec![[0; 4]; side * side],
            depths: vec![f32::MIN; side * side],
        }
    }

    fn project(&self, point: Vec3) -> Vec2 {
        (point - self.centre).truncate() * vec2(self.scale, -self.scale) + self.side as f32 / 2.0
    }

    /// `shade` gives a point's colour from the corners' weights and the light.
    fn draw(&mut self, corners: [Vec3; 3], shade: impl Fn(Vec3, f32) -> Option<[u8; 4]>) {
        let normal = (corners[1] - corners[0])
            .cross(corners[2] - corners[0])
            .normalize_or_zero();
        let light = AMBIENT_LIGHT + DIRECT_LIGHT * normal.dot(TO_LIGHT).abs();
        let corner_depths = Vec3::from(corners.map(|corner| corner.z));
        let [a, b, c] = corners.map(|corner| self.project(corner));
        let min = a.min(b).min(c).as_usizevec2();
        let max = a.max(b).max(c).as_usizevec2();

        for y in min.y..=max.y.min(self.side - 1) {
            for x in min.x..=max.x.min(self.side - 1) {
                let pixel = y * self.side + x;
                let weights = barycentric([a, b, c], vec2(x as f32, y as f32) + 0.5);
                let depth = weights.dot(corner_depths);
                let is_visible = weights.min_element() >= 0.0 && depth > self.depths[pixel];
                if is_visible && let Some(color) = shade(weights, light) {
                    self.pixels[pixel] = color;
                    self.depths[pixel] = depth;
                }
            }
        }
    }
}

/// How much of each corner makes up `point`. Outside the triangle, one weight is negative.
fn barycentric([a, b, c]: [Vec2; 3], point: Vec2) -> Vec3 {
    let areas = [(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).perp_dot(point - from));
    Vec3::from(areas) / (b - a).perp_dot(c - a)
}

pub(crate) struct Surface<'a> {
    pub mesh: &'a Mesh,
    pub material: &'a ModelMaterial,
    pub picture: Option<&'a Pixels>,
}

impl Surface<'_> {
    /// The colour of a point of a triangle; `None` where the picture has a hole.
    fn shade(&self, vertices: [usize; 3], weights: Vec3, light: f32) -> Option<[u8; 4]> {
        let uv: Vec2 = (0..3)
            .map(|corner| self.mesh.uvs[vertices[corner]] * weights[corner])
            .sum();
        let texel = self
            .picture
            .map_or([255; 4], |picture| pixel_at(picture, uv));
        let is_solid = f32::from(texel[3]) >= self.material.cutoff * 255.0;
        if !is_solid {
            return None;
        }

        let vertex_color = self.mesh.colors[vertices[0]];
        let channel = |index: usize| {
            let factors = [
                texel[index],
                self.material.color[index],
                vertex_color[index],
            ];
            let color: f32 = factors.iter().map(|&it| f32::from(it) / 255.0).product();
            (color * light * 255.0) as u8
        };
        Some([channel(0), channel(1), channel(2), 255])
    }
}
