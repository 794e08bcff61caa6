//! A proof, drawn into its world: what can be reached, the routes, and where they break off.

use std::collections::HashMap;

use egui::{Align2, Ui};
use glam::{IVec2, Vec3};
use ozforge_core::play::proof::Proof;
use ozforge_core::space::to_view;
use ozforge_viewport::{Batch, Geometry, Look, Pass, Vertex};

use super::stage::Stage;
use crate::theme::{hue, tokens};

const LIFT: Vec3 = Vec3::new(0.0, 0.0, 0.2);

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
            let cell_of = |place: &Vec3| (place.truncate() / proof.cell).round().as_ivec2();
            let heights: HashMap<IVec2, f32> =
                proof.places.iter().map(|it| (cell_of(it), it.z)).collect();
            let tile = |place: &Vec3| {
                // A corner is as high as the places around it, so that tiles lie on a slope.
                let corner = |toward: IVec2| {
                    let around = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
                        .map(|it| heights.get(&(cell_of(place) + it * toward)));
                    let level = |height: Option<&f32>| {
                        height
                            .copied()
                            .filter(|it| (it - place.z).abs() < proof.cell * 0.9)
                            .unwrap_or(place.z)
                    };
                    let at = (cell_of(place).as_vec2() + toward.as_vec2() / 2.0) * proof.cell;
                    Vertex::new(
                        to_view(at.extend(around.map(level).iter().sum::<f32>() / 4.0) + LIFT),
                        Vec3::Y,
                        [0, 190, 140, 80],
                    )
                };
                let corners =
                    [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(|toward| corner(toward.into()));
                [0, 1, 2, 0, 2, 3].map(|index| corners[index])
            };
            self.geometry.pages = vec![proof.places.iter().flat_map(tile).collect()];
        }
        Batch::new(
            &self.geometry,
            Pass::Glass,
            Look {
                glow: 1.0,
                ..Look::default()
            },
        )
    }
}

impl Stage<'_> {
    pub fn paint_routes(&self, ui: &Ui, proof: &Proof) {
        let main = if proof.failure.is_some() {
            tokens(ui).error
        } else {
            hue::YELLOW
        };
        let sides = proof
            .side_routes
            .iter()
            .map(|route| (route, (1.0, egui::Color32::from_white_alpha(70))));
        for (route, stroke) in sides.chain([(&proof.route, (2.5, main))]) {
            for leg in route.windows(2) {
                self.view3d
                    .line(to_view(leg[0] + LIFT), to_view(leg[1] + LIFT), stroke);
            }
        }
        let unreached = proof.unreached.iter().filter_map(|(id, _)| {
            Some((
                self.scene.item(*id)?.location()?,
                "Out of reach",
                tokens(ui).warning,
            ))
        });
        for (place, text, color) in unreached.take(50).chain(
            proof
                .breaks_off
                .map(|place| (place, "It breaks off here", main)),
        ) {
            let Some(at) = self.project(place) else {
                continue;
            };
            self.view3d.painter.circle_stroke(at, 11.0, (2.0, color));
            self.view3d.caption(
                ui,
                at - egui::vec2(0.0, 14.0),
                Align2::CENTER_BOTTOM,
                text,
                color,
            );
        }
    }
}
