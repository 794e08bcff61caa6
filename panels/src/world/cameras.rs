//! Where each world is looked at from: through one camera, or four.

use std::collections::HashMap;
use std::f32::consts::FRAC_PI_2;

use egui::{Rect, Vec2, vec2};
use ozforge_core::space::{Bounds, to_view};
use ozforge_core::{FileId, ItemId};
use ozforge_viewport::Camera;
use ozforge_viewport::world::Scene;

use crate::{Command, View};

/// Each with its camera's yaw and pitch.
const FLAT_VIEWS: [(Command, f32, f32); 3] = [
    (Command::TopView, 0.0, FRAC_PI_2),
    (Command::FrontView, 0.0, 0.0),
    (Command::SideView, FRAC_PI_2, 0.0),
];

#[derive(Default)]
pub(super) struct Cameras {
    /// By world and pane. Pane 0 is also the only one, when there are not four.
    pub all: HashMap<(FileId, usize), Camera>,
    is_four_up: bool,
    /// The count of openings that the cameras have followed.
    openings: u64,
}

pub(super) fn title(pane: usize) -> &'static str {
    pane.checked_sub(1)
        .map_or("World viewport", |flat| FLAT_VIEWS[flat].0.label())
}

fn flattened(camera: Camera, (_, yaw, pitch): (Command, f32, f32)) -> Camera {
    Camera {
        yaw_radians: yaw,
        pitch_radians: pitch,
        is_flat: true,
        ..camera
    }
}

impl Cameras {
    /// Carries out the commands on views, and returns where each pane is. A camera goes to the
    /// selection if asked, or if an item was just opened.
    pub fn arrange(
        &mut self,
        view: &View<'_>,
        file: FileId,
        scene: &Scene,
        selected: &[ItemId],
        area: Rect,
    ) -> Vec<Rect> {
        let flat = FLAT_VIEWS
            .into_iter()
            .find(|(command, ..)| view.fired(*command));
        let goes_deep = view.fired(Command::PerspectiveView) || view.fired(Command::FourViews);
        self.is_four_up = if view.fired(Command::FourViews) {
            !self.is_four_up
        } else {
            self.is_four_up && flat.is_none() && !goes_deep
        };
        let quarter = (area.size() - Vec2::splat(2.0)) / 2.0;
        let panes = if self.is_four_up {
            let corners = [
                vec2(0.0, 0.0),
                vec2(1.0, 0.0),
                vec2(0.0, 1.0),
                vec2(1.0, 1.0),
            ];
            corners
                .map(|it| {
                    Rect::from_min_size(area.min + it * (quarter + Vec2::splat(2.0)), quarter)
                })
                .to_vec()
        } else {
            vec![area]
        };
        let is_opened =
            std::mem::replace(&mut self.openings, view.state.openings) != view.state.openings;
        let around = |&id: &ItemId| {
            scene
                .bounds_of(id)
                .map(|it| Bounds::centred(it.centre(), it.size() * 1.6 + 8.0))
        };
        let wants_selection = view.fired(Command::Frame) || is_opened;
        let selection = selected
            .iter()
            .filter(|_| wants_selection)
            .filter_map(around)
            .reduce(Bounds::union);
        for (pane, rect) in panes.iter().enumerate() {
            let wants_all = view.fired(Command::Frame) || !self.all.contains_key(&(file, pane));
            let camera = self.all.entry((file, pane)).or_default();
            if let Some(flat) = pane.checked_sub(1).map(|at| FLAT_VIEWS[at]).or(flat) {
                *camera = flattened(*camera, flat);
            } else if goes_deep && camera.is_flat {
                *camera = Camera {
                    pivot: camera.pivot,
                    distance: camera.distance,
                    ..Camera::default()
                };
            }
            if let Some(bounds) = selection.or_else(|| wants_all.then(|| scene.bounds()).flatten())
            {
                camera.frame(bounds.map(to_view), glam::vec2(rect.width(), rect.height()));
            }
        }
        panes
    }
}
