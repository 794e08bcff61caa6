//! A world from above, as the game's orientation has it: +X to the right and +Y down.

use std::collections::HashMap;

use egui::emath::TSTransform;
use egui::{Color32, Mesh, Rect, pos2};
use glam::Vec3;
use ozforge_core::ozone::flags::{BACKDROP, UNDRAWN};
use ozforge_core::ozone::geometry::{Brush, Solid};
use ozforge_core::ozone::{Kind, World, line_key};
use ozforge_core::space::Bounds;
use ozforge_core::{Document, FileId};

use crate::theme::hue;

/// The largest brushes are enough at this size.
const MAX_BRUSHES: usize = 300;

/// Each is in the unit square, and kept with its world's revision.
#[derive(Default)]
pub(super) struct Thumbnails(HashMap<FileId, (u64, Mesh)>);

impl Thumbnails {
    pub fn in_square(&mut self, file: FileId, document: &Document, square: Rect) -> Option<Mesh> {
        if self
            .0
            .get(&file)
            .is_none_or(|(revision, _)| *revision != document.revision())
        {
            self.0.insert(
                file,
                (
                    document.revision(),
                    draw(document.world()?).unwrap_or_default(),
                ),
            );
        }
        let mut mesh = self.0.get(&file)?.1.clone();
        let placed = TSTransform::new(square.min.to_vec2(), square.width());
        for vertex in &mut mesh.vertices {
            vertex.pos = placed * vertex.pos;
        }
        Some(mesh)
    }
}

fn footprint(brush: &Brush) -> Vec<Vec3> {
    let half = brush.local_bounds().size() / 2.0;
    let (corners, reach) = if matches!(brush.solid, Solid::Cylinder { .. } | Solid::Sphere { .. }) {
        (12, 1.0)
    } else {
        (4, std::f32::consts::SQRT_2)
    };
    let corner = |index: u8| {
        glam::Vec2::from_angle(
            (f32::from(index) + 0.5) * std::f32::consts::TAU / f32::from(corners),
        )
        .extend(0.0)
            * reach
            * half
    };
    (0..corners)
        .map(|index| brush.anchor + brush.turn(corner(index)))
        .collect()
}

fn draw(world: &World) -> Option<Mesh> {
    let seen = world
        .entries()
        .iter()
        .filter(|entry| entry.item.get(line_key::FLAGS) & (BACKDROP | UNDRAWN) == 0);
    let mut brushes: Vec<(Brush, Bounds)> = seen
        .filter_map(|entry| Some((entry.item.brush()?, entry.item.bounds()?)))
        .collect();
    brushes.sort_by(|a, b| {
        b.1.size()
            .truncate()
            .element_product()
            .total_cmp(&a.1.size().truncate().element_product())
    });
    brushes.truncate(MAX_BRUSHES);
    brushes.sort_by(|a, b| a.1.max.z.total_cmp(&b.1.max.z));
    let all = brushes
        .iter()
        .map(|&(_, bounds)| bounds)
        .reduce(Bounds::union)?;
    let side = all.size().truncate().max_element().max(1.0) * 1.06;
    let place = |point: Vec3| {
        ((point - all.centre()) / side + 0.5)
            .truncate()
            .clamp(glam::Vec2::ZERO, glam::Vec2::ONE)
    };
    let mut mesh = Mesh::default();
    let mut fan = |points: Vec<Vec3>, color| {
        let first = mesh.vertices.len() as u32;
        for at in points.iter().map(|&point| place(point)) {
            mesh.colored_vertex(pos2(at.x, at.y), color);
        }
        for last in first + 2..first + points.len() as u32 {
            mesh.add_triangle(first, last - 1, last);
        }
    };
    // Higher is lighter, by rank, so that one tower does not flatten the rest.
    for (rank, (brush, _)) in brushes.iter().enumerate() {
        fan(
            footprint(brush),
            Color32::from_rgb(66, 74, 90).lerp_to_gamma(
                Color32::from_rgb(190, 198, 210),
                rank as f32 / brushes.len() as f32,
            ),
        );
    }
    for (kind, color, share) in [
        (Kind::Npc, hue::VERMILION, 0.018),
        (Kind::PlayerStart, hue::SKY, 0.04),
        (Kind::Portal, hue::PURPLE, 0.045),
    ] {
        for anchor in world
            .of_kind(kind)
            .filter_map(|entry| entry.item.location())
            .take(MAX_BRUSHES)
        {
            fan(
                footprint(&Brush {
                    solid: Solid::Sphere {
                        radius: side * share,
                        segments: 0,
                    },
                    anchor,
                    turn_degrees: 0.0,
                }),
                color,
            );
        }
    }
    Some(mesh)
}
