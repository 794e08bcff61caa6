//! The triangles that stand for a brush or a volume.

use std::hash::{Hash, Hasher};

use glam::{Affine2, Vec2, Vec3};
use ozforge_core::ozone::flags::{
    AMBIENT_ONLY, BACKDROP, FOGLESS, GLOW, MASKED, MULTIPLY, SEE_THROUGH, SKY_WINDOW, TWO_SIDED,
    UNDRAWN, UNLIT,
};
use ozforge_core::ozone::geometry::{Brush, Solid};
use ozforge_core::ozone::scenery::Scenery;
use ozforge_core::ozone::texturing::Picture;
use ozforge_core::ozone::{Item, Kind};
use ozforge_core::space::{Bounds, to_view};

use crate::draw::{layer_number, shading};
use crate::{Maps, Pass, Vertex};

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
/// Translucent, or blended without fog.
const BLENDED: i32 = SEE_THROUGH & !MULTIPLY;

/// Each surface flag that changes the shading, with its bit in a vertex.
const SHADINGS: [(i32, u16); 7] = [
    (UNLIT, shading::UNLIT),
    (BACKDROP, shading::BACKDROP),
    (AMBIENT_ONLY, shading::AMBIENT_ONLY),
    (FOGLESS, shading::FOGLESS),
    (MULTIPLY, shading::MULTIPLY),
    (MASKED, shading::MASKED),
    (BLENDED, shading::USES_ALPHA),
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
    tiling: Affine2,
    pass: Pass,
    /// The game draws it a second time, to add its glow again.
    glows: bool,
}

impl Material {
    /// For what only the editor draws.
    pub fn plain(color: [u8; 4]) -> Self {
        Self {
            vertex: Vertex::new(Vec3::ZERO, Vec3::ZERO, color),
            tiling: Affine2::ZERO,
            pass: Pass::Glass,
            glows: false,
        }
    }

    /// Below 255 if one can see through it.
    pub fn alpha(&self) -> u8 {
        self.vertex.color[3]
    }

    pub fn is_opaque(&self) -> bool {
        self.pass == Pass::Solid
    }

    /// Whether only its edges stand for it, as with a zone.
    pub fn is_outline(&self) -> bool {
        self.pass.is_mark() && self.alpha() == 0
    }

    pub fn of_brush(item: &Item, solid: Solid, face: Option<usize>, scenery: &Scenery) -> Self {
        let finish = item.finish(face);
        if finish.flags & UNDRAWN != 0 {
            return Self::plain(UNDRAWN_COLOR);
        }
        if finish.flags & SKY_WINDOW != 0 {
            return Self::plain(SKY_WINDOW_COLOR);
        }

        let picture = item.skin(solid, face).map(|skin| skin.picture);
        let baked = scenery.material(item, face);
        let own_layer = || scenery.layer_of.get(picture.as_ref()?).copied();
        let layer = baked.diffuse.or_else(own_layer);
        let [red, green, blue] = match layer {
            Some(_) => [255; 3],
            None => tint(picture.as_ref(), solid),
        };
        let pass = pass_of(finish.flags);
        let alpha = if pass == Pass::Translucent {
            finish.alpha
        } else {
            1.0
        };

        let color = [red, green, blue, (alpha * 255.0).round() as u8];
        let vertex = Vertex {
            texel: Vec3::Z * layer_number(layer),
            maps: Maps::new(baked.normal, baked.emissive, baked.normal_strength),
            cutoff: (finish.cutoff * 255.0).ceil() as u8,
            glow: finish
                .glow
                .to_array()
                .map(|it| (it * 1000.0).round() as u16),
            shading: shading_of(item, finish.flags) | layer.map_or(shading::BARE, |_| 0),
            pan: pan_of(finish.pan),
            ..Vertex::new(Vec3::ZERO, Vec3::ZERO, color)
        };
        Self {
            vertex,
            tiling: item.tiling(solid, face),
            pass,
            glows: finish.flags & GLOW != 0,
        }
    }
}

fn pass_of(flags: i32) -> Pass {
    if flags & MULTIPLY != 0 {
        Pass::Multiplied
    } else if flags & BLENDED != 0 {
        Pass::Translucent
    } else {
        Pass::Solid
    }
}

fn shading_of(brush: &Item, flags: i32) -> u16 {
    let mut bits = 0;
    for (flag, bit) in SHADINGS {
        if flags & flag != 0 {
            bits |= bit;
        }
    }
    if flags & TWO_SIDED == 0 {
        bits |= shading::CULLED;
    }
    if brush.is_plain_brush() {
        bits |= shading::USES_ALPHA;
    }
    if brush.carves() {
        bits |= shading::CARVES;
    }
    bits
}

/// Repeats a second, as a vertex holds them.
pub(super) fn pan_of(speeds: Vec2) -> [i16; 2] {
    speeds
        .to_array()
        .map(|speed| (speed * 1000.0).round() as i16)
}

fn tint(picture: Option<&Picture>, solid: Solid) -> [u8; 3] {
    match (picture, solid) {
        (Some(Picture::Path(path) | Picture::Material(path)), _) => {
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

/// Calls `add` with each triangle, and the pass that draws it.
pub(super) fn add_triangles(
    brush: &Brush,
    material_of: impl Fn(Option<usize>) -> Material,
    mut add: impl FnMut(Pass, [Vertex; 3]),
) {
    brush.polygons(|polygon| {
        let material = material_of(polygon.face);
        let vertex = |index: usize| {
            let corner = polygon.corners[index];
            let uv = material.tiling.transform_point2(corner.uv);
            Vertex {
                position: to_view(corner.position),
                normal: to_view(corner.normal),
                texel: uv.extend(material.vertex.texel.z),
                ..material.vertex
            }
        };
        let mut add_triangle = |corners: [usize; 3], sides| {
            let triangle = anticlockwise(Vertex::triangle(corners.map(vertex), sides));
            add(material.pass, triangle);
            if material.glows {
                add(Pass::Added, triangle.map(glow_alone));
            }
        };

        // A quad is two triangles, with no line along the diagonal that they share.
        let [a, b, c, d] = polygon.edges;
        let is_quad = polygon.corners.len() == 4;
        add_triangle([0, 1, 2], [a, b, c && !is_quad]);
        if is_quad {
            add_triangle([0, 2, 3], [false, c, d]);
        }
    });
}

/// As seen from the side that its normals point to, which is how the GPU tells front from back.
fn anticlockwise([a, b, c]: [Vertex; 3]) -> [Vertex; 3] {
    let facing = (b.position - a.position).cross(c.position - a.position);
    if facing.dot(a.normal) < 0.0 {
        [a, c, b]
    } else {
        [a, b, c]
    }
}

fn glow_alone(vertex: Vertex) -> Vertex {
    Vertex {
        color: [255; 4],
        shading: (vertex.shading & !shading::USES_ALPHA) | shading::GLOW_ONLY,
        ..vertex
    }
}

/// Adds the brush's triangles to `vertices`, all in one colour.
pub(super) fn add_plain(brush: &Brush, color: [u8; 4], vertices: &mut Vec<Vertex>) {
    let material = Material::plain(color);
    add_triangles(brush, |_| material, |_, triangle| vertices.extend(triangle));
}
