//! A proof, drawn into its world: what can be reached, the traps, the routes, and where they break off.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use egui::{Align2, Color32, Pos2, Rect, Stroke, Ui};
use glam::{IVec2, Vec3, Vec4};
use ozforge_core::play::proof::{FlawKind, Proof};
use ozforge_core::space::to_view;
use ozforge_core::walk::{Trap, TrapKind};
use ozforge_viewport::{Batch, Geometry, Look, Pass, Vertex};

use super::stage::Stage;
use crate::playtest;
use crate::theme::{self, hue, tokens};

/// How far above the floor the shading and the routes are drawn.
const LIFT: Vec3 = Vec3::new(0.0, 0.0, 0.2);
const REACHABLE_COLOR: [u8; 4] = [0, 190, 140, 80];
const TRAP_COLOR: [u8; 4] = [235, 80, 0, 150];
const MAX_MARKS: usize = 50;
const RING_RADIUS: f32 = 11.0;
/// How many of its last legs show the way into a trap.
const WAY_IN_LEGS: usize = 14;

#[derive(Default)]
pub(super) struct Shading {
    built_from: Option<Arc<Proof>>,
    reachable: Geometry,
    trapped: Geometry,
}

impl Shading {
    /// Traps show through whatever covers them. A lit view leaves out the green, which would falsify its colours.
    pub fn batches(&mut self, proof: &Arc<Proof>, is_lit: bool) -> Vec<Batch> {
        if !self
            .built_from
            .as_ref()
            .is_some_and(|it| Arc::ptr_eq(it, proof))
        {
            self.built_from = Some(proof.clone());
            let [reachable, trapped] = shaded_tiles(proof);
            self.reachable.pages = vec![reachable];
            self.trapped.pages = vec![trapped];
        }
        let look = Look {
            glow: 1.0,
            ..Look::default()
        };
        let faint = Look {
            tint: Vec4::ONE.with_w(0.5),
            ..look
        };
        let mut batches = vec![
            Batch::new(&self.trapped, Pass::Glass, look),
            Batch::new(&self.trapped, Pass::Hidden, faint),
        ];
        if !is_lit {
            batches.push(Batch::new(&self.reachable, Pass::Glass, look));
        }
        batches
    }
}

/// The places that can be left again, and those that cannot.
fn shaded_tiles(proof: &Proof) -> [Arc<[Vertex]>; 2] {
    let trapped: Vec<Vec3> = proof
        .traps
        .iter()
        .flat_map(|it| &it.places)
        .copied()
        .collect();
    let bits = |place: &Vec3| place.to_array().map(f32::to_bits);
    let is_trapped: HashSet<_> = trapped.iter().map(bits).collect();
    let mut safe = proof.places.clone();
    safe.retain(|place| !is_trapped.contains(&bits(place)));

    [
        tiles(&safe, proof.cell, REACHABLE_COLOR),
        tiles(&trapped, proof.cell, TRAP_COLOR),
    ]
}

/// A square of side `cell_size` for each place.
fn tiles(places: &[Vec3], cell_size: f32, color: [u8; 4]) -> Arc<[Vertex]> {
    let cell_of = |place: &Vec3| (place.truncate() / cell_size).round().as_ivec2();
    let heights: HashMap<IVec2, f32> = places.iter().map(|it| (cell_of(it), it.z)).collect();

    // A corner is as high as the four places around it, so that tiles lie on a slope.
    let corner = |place: &Vec3, toward: IVec2| {
        let cell = cell_of(place);
        let height_at = |offset: IVec2| match heights.get(&(cell + offset * toward)) {
            Some(&height) if (height - place.z).abs() < cell_size * 0.9 => height,
            _ => place.z,
        };
        let around = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(height_at);
        let height = around.iter().sum::<f32>() / 4.0;
        let at = (cell.as_vec2() + toward.as_vec2() / 2.0) * cell_size;
        Vertex::new(to_view(at.extend(height) + LIFT), Vec3::Y, color)
    };
    let tile = |place: &Vec3| {
        let corners =
            [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(|toward| corner(place, toward.into()));
        [0, 1, 2, 0, 2, 3].map(|index| corners[index])
    };
    places.iter().flat_map(tile).collect()
}

impl Stage<'_> {
    pub fn paint_routes(&self, ui: &Ui, proof: &Proof) {
        for route in &proof.side_routes {
            self.paint_route(route, Stroke::new(1.0, Color32::from_white_alpha(70)));
        }
        self.paint_route(&proof.route, Stroke::new(2.5, route_color(ui, proof)));
        for trap in proof.traps.iter().take(MAX_MARKS) {
            self.paint_way_in(trap);
        }
    }

    /// Rings and names what went wrong. In a crowd the gravest are named, and the one that is pointed at.
    pub fn paint_route_marks(&self, ui: &Ui, proof: &Proof) {
        let mut marks = Vec::new();
        if let Some(place) = proof.breaks_off {
            marks.push((place, "It breaks off here", route_color(ui, proof)));
        }
        for flaw in proof.flaws.iter().take(MAX_MARKS) {
            let text = match flaw.kind {
                FlawKind::Locked => "This keeps a gate shut",
                FlawKind::Stuck => "A player can get stuck here",
                FlawKind::Objective => continue,
            };
            marks.extend(flaw.place.map(|place| (place, text, tokens(ui).warning)));
        }
        for trap in proof.traps.iter().take(MAX_MARKS) {
            marks.push((trap.place, name_of(trap), hue::ORANGE));
        }
        let unreached = proof
            .unreached
            .iter()
            .filter_map(|(id, _)| self.scene.item(*id)?.location());
        for place in unreached.take(MAX_MARKS) {
            marks.push((place, "Out of reach", tokens(ui).warning));
        }

        let pointer = self.view3d.response.hover_pos();
        let on_screen = |(place, text, color)| Some((self.project(place)?, text, color));
        let mut marks: Vec<_> = marks.into_iter().filter_map(on_screen).collect();
        let is_pointed = |at: Pos2| pointer.is_some_and(|it| it.distance(at) <= RING_RADIUS);
        marks.sort_by_key(|&(at, ..)| !is_pointed(at));

        let mut rings: Vec<Pos2> = Vec::new();
        for (index, (at, text, color)) in marks.into_iter().enumerate() {
            let is_crowded = rings.iter().any(|it| it.distance(at) < 2.0 * RING_RADIUS);
            if !is_crowded {
                rings.push(at);
                self.view3d
                    .painter
                    .circle_stroke(at, RING_RADIUS, (2.0, color));
            }
            let above = at - egui::vec2(0.0, RING_RADIUS + 3.0);
            let plate = if index == 0 {
                Some(
                    self.view3d
                        .tag(ui, above, Align2::CENTER_BOTTOM, text, color),
                )
            } else if is_crowded {
                None
            } else {
                self.view3d
                    .spare_tag(ui, (above, Align2::CENTER_BOTTOM), text, color, 1)
            };
            self.view3d
                .name(ui, plate.unwrap_or(Rect::from_pos(at)), text);
        }
        self.paint_steps(ui, proof);
    }

    fn paint_steps(&self, ui: &Ui, proof: &Proof) {
        for (number, step) in playtest::numbered_steps(proof).take(MAX_MARKS) {
            if let Some(at) = self.project(step.place) {
                let below = (at + egui::vec2(0.0, RING_RADIUS + 3.0), Align2::CENTER_TOP);
                let text = playtest::step_text(number, step);
                let color = theme::legible(ui, hue::YELLOW);
                self.view3d.spare_tag(ui, below, &text, color, 1);
            }
        }
    }

    fn paint_way_in(&self, trap: &Trap) {
        let stroke = Stroke::new(2.5, hue::ORANGE);
        let last_legs = &trap.way_in[trap.way_in.len().saturating_sub(WAY_IN_LEGS + 1)..];
        self.paint_route(last_legs, stroke);
        if let [.., from, to] = last_legs {
            self.paint_arrowhead(*from + LIFT, *to + LIFT, stroke);
        }
    }

    fn paint_arrowhead(&self, from: Vec3, to: Vec3, stroke: Stroke) {
        let (Some(from), Some(tip)) = (self.project(from), self.project(to)) else {
            return;
        };
        let back = (from - tip).normalized() * 10.0;
        let side = back.rot90() * 0.6;
        let barbs = vec![tip + back + side, tip, tip + back - side];
        self.view3d.painter.line(barbs, stroke);
    }

    fn paint_route(&self, route: &[Vec3], stroke: Stroke) {
        for leg in route.windows(2) {
            self.view3d
                .line(to_view(leg[0] + LIFT), to_view(leg[1] + LIFT), stroke);
        }
    }
}

fn route_color(ui: &Ui, proof: &Proof) -> Color32 {
    if proof.is_undecided {
        tokens(ui).warning
    } else if proof.failure.is_some() {
        tokens(ui).error
    } else {
        hue::YELLOW
    }
}

fn name_of(trap: &Trap) -> &'static str {
    match trap.kind {
        TrapKind::Pit => "Trap: no way out",
        TrapKind::Pool => "Trap: stuck on the bottom",
        TrapKind::Fall => "Trap: falls off the world",
        TrapKind::Teleport => "Trap: teleported into a solid",
    }
}
