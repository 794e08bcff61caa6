//! A world from above, as the game's orientation has it: +X to the right and +Y down.

use std::collections::HashMap;
use std::f32::consts::{SQRT_2, TAU};

use egui::emath::TSTransform;
use egui::{Color32, Mesh, Rect, pos2};
use glam::{Vec2, Vec3};
use ozforge_core::ozone::flags::{BACKDROP, UNDRAWN};
use ozforge_core::ozone::geometry::{Brush, Solid};
use ozforge_core::ozone::{Kind, World, line_key};
use ozforge_core::space::Bounds;
use ozforge_core::{Document, FileId};

use crate::theme::hue;

/// The largest brushes are enough at this size.
const MAX_BRUSHES: usize = 300;
const MAX_MARKERS_OF_A_KIND: usize = 300;
/// The kinds that are shown as dots, with their colour and their radius as a share of the side.
const MARKERS: [(Kind, Color32, f32); 3] = [
    (Kind::Npc, hue::VERMILION, 0.018),
    (Kind::PlayerStart, hue::SKY, 0.04),
    (Kind::Portal, hue::PURPLE, 0.045),
];
const LOWEST_COLOR: Color32 = Color32::from_rgb(66, 74, 90);
const HIGHEST_COLOR: Color32 = Color32::from_rgb(190, 198, 210);

#[derive(Default)]
pub(super) struct Thumbnails(HashMap<FileId, Thumbnail>);

struct Thumbnail {
    /// The revision of the world that it shows.
    revision: u64,
    /// In the unit square.
    mesh: Mesh,
}

impl Thumbnails {
    pub fn in_square(&mut self, file: FileId, document: &Document, square: Rect) -> Option<Mesh> {
        let revision = document.revision();
        if self.0.get(&file).is_none_or(|it| it.revision != revision) {
            let mesh = draw(document.world()?).unwrap_or_default();
            self.0.insert(file, Thumbnail { revision, mesh });
        }

        let mut mesh = self.0.get(&file)?.mesh.clone();
        let to_square = TSTransform::new(square.min.to_vec2(), square.width());
        for vertex in &mut mesh.vertices {
            vertex.pos = to_square * vertex.pos;
        }
        Some(mesh)
    }
}

/// The brush's outline from above: a rectangle, or twelve corners for a round one.
fn footprint(brush: &Brush) -> Vec<Vec3> {
    let half = brush.local_bounds().size() / 2.0;
    let is_round = matches!(brush.solid, Solid::Cylinder { .. } | Solid::Sphere { .. });
    let (corners, reach) = if is_round { (12, 1.0) } else { (4, SQRT_2) };
    let corner = |index: u8| {
        let angle = (f32::from(index) + 0.5) * TAU / f32::from(corners);
        let local = Vec2::from_angle(angle).extend(0.0) * reach * half;
        brush.anchor + brush.turn(local)
    };
    (0..corners).map(corner).collect()
}

/// The visible brushes that cover the most ground, from the lowest top to the highest.
fn largest_brushes(world: &World) -> Vec<(Brush, Bounds)> {
    let mut brushes: Vec<(Brush, Bounds)> = world
        .entries()
        .iter()
        .filter(|entry| entry.item.get(line_key::FLAGS) & (BACKDROP | UNDRAWN) == 0)
        .filter_map(|entry| Some((entry.item.brush()?, entry.item.bounds()?)))
        .collect();

    let area = |bounds: &Bounds| bounds.size().truncate().element_product();
    brushes.sort_by(|(_, a), (_, b)| area(b).total_cmp(&area(a)));
    brushes.truncate(MAX_BRUSHES);
    brushes.sort_by(|(_, a), (_, b)| a.max.z.total_cmp(&b.max.z));
    brushes
}

fn draw(world: &World) -> Option<Mesh> {
    let brushes = largest_brushes(world);
    let all = brushes
        .iter()
        .map(|&(_, bounds)| bounds)
        .reduce(Bounds::union)?;
    let side = all.size().truncate().max_element().max(1.0) * 1.06;

    let mut mesh = Mesh::default();
    let mut add_footprint = |brush: &Brush, color| {
        let first = mesh.vertices.len() as u32;
        for corner in footprint(brush) {
            let in_square = (corner - all.centre()) / side + 0.5;
            let at = in_square.truncate().clamp(Vec2::ZERO, Vec2::ONE);
            mesh.colored_vertex(pos2(at.x, at.y), color);
        }
        for last in first + 2..mesh.vertices.len() as u32 {
            mesh.add_triangle(first, last - 1, last);
        }
    };

    // Higher is lighter, by rank, so that one tower does not flatten the rest.
    for (rank, (brush, _)) in brushes.iter().enumerate() {
        let height = rank as f32 / brushes.len() as f32;
        add_footprint(brush, LOWEST_COLOR.lerp_to_gamma(HIGHEST_COLOR, height));
    }

    for (kind, color, share) in MARKERS {
        let locations = world.of_kind(kind).filter_map(|it| it.item.location());
        for anchor in locations.take(MAX_MARKERS_OF_A_KIND) {
            let dot = Brush {
                solid: Solid::Sphere {
                    radius: side * share,
                    segments: 0,
                },
                anchor,
                turn_degrees: 0.0,
            };
            add_footprint(&dot, color);
        }
    }
    Some(mesh)
}
