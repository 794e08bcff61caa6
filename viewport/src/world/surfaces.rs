//! The triangles that stand for a brush or a volume.

use std::hash::{Hash, Hasher};

use glam::{Vec2, Vec3};
use ozforge_core::ozone::flags::{
    AMBIENT_ONLY, FOGLESS, MULTIPLY, SEE_THROUGH, SKY_WINDOW, UNDRAWN, UNLIT,
};
use ozforge_core::ozone::geometry::{Brush, Solid};
use ozforge_core::ozone::scenery::Scenery;
use ozforge_core::ozone::texturing::Picture;
use ozforge_core::ozone::{Item, Kind};
use ozforge_core::space::{Bounds, to_view};

use crate::Vertex;
use crate::draw::shading;

/// Anything that reaches farther from the origin is left out; it would wreck depth and framing.
const MAX_COORDINATE: f32 = 100_000.0;

/// Calm colours that stand in for textures.
const TINTS: [[u8; 3]; 10] = [
    [168, 174, 184],
    [190, 178, 156],
    [146, 168, 178],
    [160, 176, 150],
    [186, 160, 150],
    [156, 156, 184],
    [182, 182, 160],
    [140, 170, 164],
    [164, 152, 138],
    [132, 140, 152],
];

const UNDRAWN_COLOR: [u8; 4] = [150, 160, 175, 10];
const SKY_WINDOW_COLOR: [u8; 4] = [130, 180, 235, 40];
/// The engine draws carving brushes whole; the colour warns that they also carve.
const CARVING_COLOR: [u8; 4] = [214, 110, 96, 255];

/// Each surface flag that changes the shading, with its bit in a vertex.
const SHADINGS: [(i32, u8); 4] = [
    (UNLIT, shading::UNLIT),
    (AMBIENT_ONLY, shading::AMBIENT_ONLY),
    (FOGLESS, shading::FOGLESS),
    (MULTIPLY, shading::MULTIPLY),
];

pub(super) fn is_point_in_range(point: Vec3) -> bool {
    point.abs().max_element() < MAX_COORDINATE
}

pub(super) fn is_box_in_range(bounds: Bounds) -> bool {
    is_point_in_range(bounds.min.abs().max(bounds.max.abs()))
}

/// The item's brush, or its volume as a box.
pub(super) fn shape(item: &Item) -> Option<Brush> {
    let bounds = item.bounds().filter(|&bounds| is_box_in_range(bounds))?;
    item.brush().or(Some(as_box(bounds)))
}

pub(super) fn as_box(bounds: Bounds) -> Brush {
    Brush {
        solid: Solid::Box {
            size: bounds.size(),
        },
        anchor: bounds.centre(),
        turn_degrees: 0.0,
    }
}

/// How one face looks.
#[derive(Clone, Copy)]
pub(super) struct Material {
    /// What the face's vertices share. Each adds its own position, normal and UV.
    vertex: Vertex,
    repeats: Vec2,
}

impl Material {
    pub fn plain(color: [u8; 4]) -> Self {
        Self {
            vertex: Vertex::new(Vec3::ZERO, Vec3::ZERO, color),
            repeats: Vec2::ZERO,
        }
    }

    /// Below 255 if one can see through it.
    pub fn alpha(&self) -> u8 {
        self.vertex.color[3]
    }

    pub fn is_opaque(&self) -> bool {
        self.alpha() == 255
    }

    pub fn of_brush(item: &Item, solid: Solid, face: Option<usize>, scenery: &Scenery) -> Self {
        let finish = item.finish(face);
        let skin = item.skin(solid, face);
        if finish.flags & UNDRAWN != 0 {
            return Self::plain(UNDRAWN_COLOR);
        }
        if finish.flags & SKY_WINDOW != 0 {
            return Self::plain(SKY_WINDOW_COLOR);
        }
        if item.carves() {
            return Self::plain(CARVING_COLOR);
        }

        let layer = skin
            .as_ref()
            .and_then(|skin| scenery.layer_of.get(&skin.picture));
        let [red, green, blue] = if layer.is_some() {
            [255; 3]
        } else {
            tint(skin.as_ref().map(|it| &it.picture), solid)
        };
        let is_clear = finish.flags & SEE_THROUGH != 0 || finish.alpha < 1.0;
        let alpha = if is_clear {
            (finish.alpha.clamp(0.12, 0.85) * 255.0) as u8
        } else {
            255
        };

        let uv_offset = skin.as_ref().map_or(Vec2::ZERO, |it| it.offset);
        let vertex = Vertex {
            texel: uv_offset.extend(layer.map_or(0.0, |&it| it as f32 + 1.0)),
            cutoff: (finish.cutoff * 255.0) as u8,
            glow: finish
                .glow
                .to_array()
                .map(|channel| (channel * 255.0) as u8),
            shading: SHADINGS
                .iter()
                .filter(|(flag, _)| finish.flags & flag != 0)
                .map(|(_, bit)| bit)
                .sum(),
            pan: finish.pan.to_array().map(|speed| (speed * 1000.0) as i16),
            ..Vertex::new(Vec3::ZERO, Vec3::ZERO, [red, green, blue, alpha])
        };
        Self {
            vertex,
            repeats: skin.map_or(Vec2::ZERO, |skin| skin.repeats),
        }
    }
}

fn tint(picture: Option<&Picture>, solid: Solid) -> [u8; 3] {
    match (picture, solid) {
        (Some(Picture::Path(path)), _) => {
            let mut hasher = std::hash::DefaultHasher::new();
            path.hash(&mut hasher);
            TINTS[hasher.finish() as usize % TINTS.len()]
        }
        (Some(&Picture::Slot(slot)), _) => {
            // Shifted so that slot 2, most walls, is the plain grey. Each further round is darker.
            let place = (slot + TINTS.len() - 2) % TINTS.len();
            let round = (slot - 1) / TINTS.len() % 6;
            TINTS[place].map(|channel| channel - 16 * round as u8)
        }
        (None, Solid::Sphere { .. }) => [160, 124, 200],
        (None, _) => [214, 182, 96],
    }
}

/// Zones can hold a whole level, so only their edges show.
pub(super) fn volume_alpha(kind: Kind) -> u8 {
    if matches!(kind, Kind::Trigger | Kind::Portal) {
        44
    } else {
        0
    }
}

/// Calls `add` with each triangle, and whether it is opaque.
pub(super) fn add_triangles(
    brush: &Brush,
    material_of: impl Fn(Option<usize>) -> Material,
    mut add: impl FnMut(bool, [Vertex; 3]),
) {
    brush.polygons(|polygon| {
        let material = material_of(polygon.face);
        let vertex = |index: usize| {
            let corner = polygon.corners[index];
            let texel = material.vertex.texel + (corner.uv * material.repeats).extend(0.0);
            Vertex {
                position: to_view(corner.position),
                normal: to_view(corner.normal),
                texel,
                ..material.vertex
            }
        };

        // A quad is two triangles, with no line along the diagonal that they share.
        let [a, b, c, d] = polygon.edges;
        let is_quad = polygon.corners.len() == 4;
        add(
            material.is_opaque(),
            Vertex::triangle([0, 1, 2].map(vertex), [a, b, c && !is_quad]),
        );
        if is_quad {
            add(
                material.is_opaque(),
                Vertex::triangle([0, 2, 3].map(vertex), [false, c, d]),
            );
        }
    });
}

/// Adds the brush's triangles to `vertices`, all in one colour.
pub(super) fn add_plain(brush: &Brush, color: [u8; 4], vertices: &mut Vec<Vertex>) {
    let material = Material::plain(color);
    add_triangles(brush, |_| material, |_, triangle| vertices.extend(triangle));
}
