//! The vertices of each kind of prop, in the space that is drawn.

use glam::{Vec2, Vec3, vec3};
use ozforge_core::model::{Mesh, Model};
use ozforge_core::ozone::geometry::{Brush, Solid};
use ozforge_core::space::to_view;

use super::surfaces;
use crate::draw::shading;
use crate::{Maps, Vertex};

const WHITE: [u8; 4] = [255; 4];
const PERSON_COLOR: [u8; 4] = [206, 132, 96, 255];
const CRATE_COLOR: [u8; 4] = [176, 150, 196, 255];

/// Stands in for an NPC that has neither a model nor a sprite.
pub(super) fn person() -> Vec<Vertex> {
    let body = Solid::Cylinder {
        top_radius: 0.35,
        bottom_radius: 0.65,
        height: 2.0,
        slices: 12,
    };
    let head = Solid::Sphere {
        radius: 0.45,
        segments: 10,
    };
    stacked(PERSON_COLOR, &[(body, 2.0), (head, 2.35)])
}

/// Stands in for a model that is missing.
pub(super) fn roofed_crate() -> Vec<Vertex> {
    let base = Solid::Box {
        size: vec3(1.4, 1.4, 0.7),
    };
    let roof = Solid::Pyramid {
        size: vec3(1.4, 1.4, 1.5),
    };
    stacked(CRATE_COLOR, &[(base, 0.35), (roof, 2.2)])
}

/// Stands in for a pickup that has neither a model nor a picture. It is never lost in the dark.
pub(super) fn gem([red, green, blue]: [u8; 3]) -> Vec<Vertex> {
    let half = |top_radius, bottom_radius| Solid::Cylinder {
        top_radius,
        bottom_radius,
        height: 0.4,
        slices: 6,
    };
    let halves = [(half(0.0, 0.28), 0.4), (half(0.28, 0.0), 0.0)];
    let mut vertices = stacked([red, green, blue, 255], &halves);
    for vertex in &mut vertices {
        vertex.glow = [red, green, blue].map(|channel| u16::from(channel).pow(2) / 1000);
    }
    vertices
}

/// Each solid comes with the height of its anchor.
fn stacked(color: [u8; 4], solids: &[(Solid, f32)]) -> Vec<Vertex> {
    let mut vertices = Vec::new();
    for &(solid, height) in solids {
        let brush = Brush {
            solid,
            anchor: Vec3::Z * height,
            turn_degrees: 0.0,
        };
        surfaces::add_plain(&brush, color, &mut vertices);
    }
    // An NPC walks right into the player, who must still see out of it.
    for vertex in &mut vertices {
        vertex.shading = shading::CULLED;
    }
    vertices
}

/// An upright square of side 1 that stands on the origin.
pub(super) fn sprite() -> Vec<Vertex> {
    let corner = |uv: Vec2| Vertex {
        texel: uv.extend(1.0),
        cutoff: 128,
        shading: shading::NEAREST | shading::AS_IS | shading::USES_ALPHA,
        ..Vertex::new(vec3(uv.x - 0.5, 1.0 - uv.y, 0.0), Vec3::Z, WHITE)
    };
    quad(corner).to_vec()
}

/// The two triangles of a unit square.
pub(super) fn quad(corner: impl Fn(Vec2) -> Vertex) -> [Vertex; 6] {
    [
        Vec2::ZERO,
        Vec2::X,
        Vec2::ONE,
        Vec2::ZERO,
        Vec2::ONE,
        Vec2::Y,
    ]
    .map(corner)
}

/// A cube of side 1 that is seen from inside. Its top and bottom show the first picture, its sides the second.
pub(super) fn sky(pan: [i16; 2]) -> Vec<Vertex> {
    let cube = Brush {
        solid: Solid::Box { size: Vec3::ONE },
        anchor: Vec3::ZERO,
        turn_degrees: 0.0,
    };
    let mut vertices = Vec::new();
    cube.polygons(|polygon| {
        for index in [0, 1, 2, 0, 2, 3] {
            let corner = polygon.corners[index];
            // The UV is kept off the picture's rim, where it would wrap round.
            let uv = corner.uv * 0.994 + 0.003;
            let layer = 2.0 - corner.normal.z.abs();
            vertices.push(Vertex {
                texel: uv.extend(layer),
                shading: shading::AS_IS | shading::FOGLESS | shading::ONE_SIDED,
                pan,
                ..Vertex::new(to_view(corner.position), -to_view(corner.normal), WHITE)
            });
        }
    });
    vertices
}

/// What a line or a def lays over a model.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Cover {
    /// The first layer takes the place of all of the model's own pictures.
    pub replaces_pictures: bool,
    pub maps: Maps,
}

/// Meshes of the model at rest, as the game draws them: with no filter, no back faces and no vertex colours.
pub(super) fn model<'a>(
    model: &Model,
    meshes: impl Iterator<Item = &'a Mesh>,
    cover: Cover,
) -> Vec<Vertex> {
    let bones = model.rest_bones();
    let of_mesh = |mesh: &Mesh| {
        let mut material = model.materials[mesh.material].clone();
        let mut layer = crate::model::layer_of(model, &material);
        if cover.replaces_pictures {
            material.cutoff = 0.5;
            layer = Some(0);
        }
        // The last material is for meshes that name none, which the game draws white.
        let is_white = cover.replaces_pictures || mesh.material + 1 == model.materials.len();
        let [red, green, blue] = if is_white { [255; 3] } else { material.color };

        let mut vertices = crate::model::vertices(mesh, &mesh.positions, &material, layer);
        for (vertex, &index) in vertices.iter_mut().zip(mesh.triangles.iter().flatten()) {
            let frame = mesh.skinning(index as usize, &bones);
            vertex.position = frame.transform_point3(vertex.position);
            vertex.normal = frame.transform_vector3(vertex.normal);
            vertex.color = [red, green, blue, 255];
            vertex.shading = shading::NEAREST | shading::CULLED | shading::USES_ALPHA;
            vertex.maps = cover.maps;
        }
        vertices
    };
    meshes.flat_map(of_mesh).collect()
}
