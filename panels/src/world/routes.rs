//! A proof, drawn into its world: what can be reached, the routes, and where they break off.

use egui::{Align2, Ui};
use glam::{Vec2, Vec3};
use ozforge_core::play::proof::Proof;
use ozforge_core::space::to_view;
use ozforge_viewport::{Batch, Geometry, Look, Pass, Vertex};

use super::stage::Stage;
use crate::theme::{hue, tokens};

const LIFT: Vec3 = Vec3::new(0.0, 0.0, 0.12);

#[derive(Default)]
pub(super) struct Shading {
    /// The revisions of the project and the world that it was made from.
    built: Option<(u64, u64)>,
    geometry: Geometry,
}

impl Shading {
    pub fn batch(&mut self, revision: u64, proof: &Proof) -> Batch {
        let now = proof.world.map(|(_, world)| (revision, world));
        if std::mem::replace(&mut self.built, now) != now {
            let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::ZERO, Vec2::ONE, Vec2::Y]
                .map(|it| ((it - 0.5) * proof.cell).extend(0.0) + LIFT);
            // Places beside a wall are off the grid, and would darken their neighbours.
            let tile = |place: &Vec3| {
                let middle = ((place.truncate() / proof.cell).round() * proof.cell).extend(place.z);
                corners.map(|corner| Vertex::new(to_view(middle + corner), Vec3::Y, [0, 190, 140, 80]))
            };
            self.geometry.pages = vec![proof.places.iter().flat_map(tile).collect()];
        }
        Batch::new(&self.geometry, Pass::Glass, Look { glow: 1.0, ..Look::default() })
    }
}

impl Stage<'_> {
    pub fn paint_routes(&self, ui: &Ui, proof: &Proof) {
        let main = if proof.failure.is_some() { tokens(ui).error } else { hue::YELLOW };
        let sides = proof.side_routes.iter().map(|route| (route, (1.0, egui::Color32::from_white_alpha(70))));
        for (route, stroke) in sides.chain([(&proof.route, (2.5, main))]) {
            route
                .windows(2)
                .for_each(|leg| _ = self.view3d.line(to_view(leg[0] + LIFT), to_view(leg[1] + LIFT), stroke));
        }
        let unreached = proof.unreached.iter().filter_map(|(id, _)| {
            Some((self.scene.item(*id)?.location()?, "Out of reach", tokens(ui).warning))
        });
        for (place, text, color) in
            unreached.take(50).chain(proof.breaks_off.map(|place| (place, "It breaks off here", main)))
        {
            let Some(at) = self.project(place) else { continue };
            self.view3d.painter.circle_stroke(at, 11.0, (2.0, color));
            self.view3d.caption(ui, at - egui::vec2(0.0, 14.0), Align2::CENTER_BOTTOM, text, color);
        }
    }
}
