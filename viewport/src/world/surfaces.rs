//! The triangles that stand for one item.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use glam::Vec3;
use ozforge_core::ozone::flags::{GLOW, SEE_THROUGH, UNDRAWN};
use ozforge_core::ozone::geometry::{Brush, Solid};
use ozforge_core::ozone::texturing::Picture;
use ozforge_core::ozone::{Item, Kind};
use ozforge_core::picture::Pixels;
use ozforge_core::space::to_view;

use crate::Vertex;

/// Anything that reaches farther from the origin is left out; it would wreck depth and framing.
pub(super) const FARTHEST: f32 = 100_000.0;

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
    [170, 162, 166],
    [142, 150, 160],
];

/// The item's brush, or its volume as a box.
pub(super) fn shape(item: &Item) -> Option<Brush> {
    let bounds =
        item.bounds().filter(|bounds| bounds.min.abs().max(bounds.max.abs()).max_element() < FARTHEST)?;
    item.brush().or(Some(Brush {
        solid: Solid::Box { size: bounds.size() },
        anchor: bounds.centre(),
        turn_degrees: 0.0,
    }))
}

/// A brush's colour, with an alpha below 255 if one can see through it.
pub(super) fn brush_color(item: &Item, brush: &Brush) -> [u8; 4] {
    let flags = item.integer("flags");
    let [red, green, blue] = match item.vector("glow").filter(|glow| flags & GLOW != 0 && *glow != Vec3::ZERO)
    {
        Some(glow) => glow.to_array().map(|channel| (90.0 + channel * 165.0) as u8),
        None => tint(item, brush),
    };
    match item.text("op").as_deref() {
        _ if flags & UNDRAWN != 0 => [150, 160, 175, 10],
        // The engine draws these whole; the colour warns that they also carve.
        Some("sub" | "deresc" | "intersect") => [214, 110, 96, 255],
        _ if flags & SEE_THROUGH != 0 => {
            [red, green, blue, (item.number("alpha").clamp(0.15, 0.7) * 200.0) as u8]
        }
        _ => [red, green, blue, 255],
    }
}

/// Whether the item's own colour says something that a picture would hide.
pub(super) fn stays_plain(item: &Item) -> bool {
    item.corners().is_some() || item.carves() || item.integer("flags") & UNDRAWN != 0
}

fn tint(item: &Item, brush: &Brush) -> [u8; 3] {
    if let Some(path) = item.text("tex") {
        let mut hasher = std::hash::DefaultHasher::new();
        path.hash(&mut hasher);
        return TINTS[hasher.finish() as usize % TINTS.len()];
    }
    let slot = [item.integer("texSlot"), item.integer("slot")].into_iter().find(|&slot| slot > 0);
    let slot = match (slot, brush.solid) {
        (Some(slot), _) => slot as usize,
        (_, Solid::Sphere { .. }) => return [160, 124, 200],
        (_, Solid::Pyramid { .. }) => return [214, 182, 96],
        (_, Solid::Cylinder { .. }) => 3,
        (_, Solid::Box { size }) if size.z >= 1.0 => 2,
        _ => 1,
    };
    // Shifted so that slot 2, most walls, is the plain grey.
    TINTS[(slot + TINTS.len() - 2) % TINTS.len()]
}

/// Zones can hold a whole level, so only their edges show.
pub(super) fn volume_alpha(kind: Kind) -> u8 {
    if matches!(kind, Kind::Trigger | Kind::Portal) { 44 } else { 0 }
}

/// The pictures that have been loaded for a world.
#[derive(Default)]
pub struct Pictures {
    pub layers: Vec<Pixels>,
    pub layer_of: HashMap<Picture, usize>,
}

/// With `skin`, faces whose picture is loaded show it in place of `color`.
pub(super) fn add_triangles(
    brush: &Brush,
    color: [u8; 4],
    skin: Option<(&Item, &Pictures)>,
    vertices: &mut Vec<Vertex>,
) {
    let skin_of = |face| {
        let (item, pictures) = skin?;
        let skin = item.skin(brush.solid, face)?;
        Some((*pictures.layer_of.get(&skin.picture)?, skin))
    };
    let whole = skin_of(None);
    brush.polygons(|polygon| {
        let skin = if polygon.face.is_some() { skin_of(polygon.face) } else { whole.clone() };
        let vertex = |index: usize| {
            let corner = polygon.corners[index];
            let plain = Vertex::new(to_view(corner.position), to_view(corner.normal), color);
            skin.as_ref().map_or(plain, |(layer, skin)| Vertex {
                texel: (corner.uv * skin.repeats + skin.offset).extend(*layer as f32 + 1.0),
                color: [255, 255, 255, color[3]],
                ..plain
            })
        };
        let [a, b, c, d] = polygon.edges;
        let is_quad = polygon.corners.len() == 4;
        vertices.extend(Vertex::triangle([0, 1, 2].map(vertex), [a, b, c && !is_quad]));
        if is_quad {
            vertices.extend(Vertex::triangle([0, 2, 3].map(vertex), [false, c, d]));
        }
    });
}
