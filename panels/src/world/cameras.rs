//! Where a world is looked at from: through one camera, or four.

use std::collections::HashSet;
use std::f32::consts::FRAC_PI_2;

use egui::{Rect, Vec2, vec2};
use glam::Vec3;
use ozforge_core::ItemId;
use ozforge_core::space::{Bounds, to_file, to_view};
use ozforge_viewport::world::Scene;
use ozforge_viewport::{Camera, Ray};
use serde::{Deserialize, Serialize};

use crate::compass::{FLAT_VIEWS, FlatView};
use crate::{Command, GameCamera, View};

const GAP_BETWEEN_PANES: f32 = 2.0;
/// Keeps the floor that something stands on from counting as in the way.
const SIGHT_LIFT: f32 = 0.1;
/// Looks in under a ceiling.
const LOW_PITCH_RADIANS: f32 = 0.15;
/// Looks down between walls.
const HIGH_PITCH_RADIANS: f32 = 1.3;
const MIN_ROOM: f32 = 2.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Cameras {
    /// By pane. Pane 0 is also the only one, when there are not four. The others have the flat views, in order.
    pub(super) all: [Camera; 4],
    /// Whether each has been pointed at the world yet.
    is_aimed: [bool; 4],
    is_four_up: bool,
    /// Framing needs the panes' sizes, so it waits until they are laid out.
    #[serde(skip)]
    wants_framing: bool,
    /// The opening that the cameras last followed.
    #[serde(skip)]
    opening: u64,
}

pub(super) fn title(pane: usize) -> &'static str {
    match pane {
        0 => "World viewport",
        _ => FLAT_VIEWS[pane - 1].command.label(),
    }
}

impl Cameras {
    pub(super) fn run(&mut self, command: Command) {
        match command {
            Command::Frame => self.wants_framing = true,
            Command::FourViews => {
                self.is_four_up = !self.is_four_up;
                self.restore_perspective();
            }
            Command::PerspectiveView => {
                self.is_four_up = false;
                self.restore_perspective();
            }
            _ => {
                if let Some(flat) = FlatView::of(command) {
                    self.is_four_up = false;
                    flat.turn(&mut self.all[0]);
                }
            }
        }
    }

    pub(crate) fn game_camera(&self) -> Option<GameCamera> {
        let camera = self.all[0];
        (!camera.is_flat).then(|| GameCamera {
            eye: to_file(camera.eye()).to_array(),
            yaw_degrees: -camera.yaw_radians.to_degrees(),
            pitch_degrees: -camera.pitch_radians.to_degrees(),
        })
    }

    fn restore_perspective(&mut self) {
        let camera = &mut self.all[0];
        if camera.is_flat {
            *camera = Camera {
                pivot: camera.pivot,
                distance: camera.distance,
                ..Camera::default()
            };
        }
    }

    /// Where each pane is.
    pub(super) fn panes(&self, area: Rect) -> Vec<Rect> {
        if !self.is_four_up {
            return vec![area];
        }
        let quarter = (area.size() - Vec2::splat(GAP_BETWEEN_PANES)) / 2.0;
        let pitch = quarter + Vec2::splat(GAP_BETWEEN_PANES);
        [
            vec2(0.0, 0.0),
            vec2(1.0, 0.0),
            vec2(0.0, 1.0),
            vec2(1.0, 1.0),
        ]
        .map(|corner| Rect::from_min_size(area.min + corner * pitch, quarter))
        .to_vec()
    }

    /// Points the cameras at the selection, if that was asked for or an item was just opened.
    /// Returns whether one was.
    pub(super) fn aim(
        &mut self,
        view: &View<'_>,
        scene: &Scene,
        selected: &[ItemId],
        panes: &[Rect],
    ) -> bool {
        let wants_framing = std::mem::take(&mut self.wants_framing);
        let is_opened = self.opening != view.tab_state().opening;
        self.opening = view.tab_state().opening;

        let mut selection = None;
        if wants_framing || is_opened {
            let with_room = |it: Bounds| Bounds::centred(it.centre(), it.size() * 1.6 + 8.0);
            let bounds = selected.iter().filter_map(|&id| scene.bounds_of(id));
            selection = bounds.map(with_room).reduce(Bounds::union);
            if is_opened && let Some(place) = view.tab_state().opened_place {
                selection = Some(with_room(place));
            }
        }

        for (pane, rect) in panes.iter().enumerate() {
            let camera = &mut self.all[pane];
            if pane > 0 {
                FLAT_VIEWS[pane - 1].turn(camera);
            }
            let mut bounds = selection;
            if bounds.is_none() && (wants_framing || !self.is_aimed[pane]) {
                bounds = scene.bounds();
            }
            if let Some(bounds) = bounds {
                camera.frame(bounds.map(to_view), glam::vec2(rect.width(), rect.height()));
            }
            if selection.is_some() && !camera.is_flat {
                keep_pivot_in_sight(camera, scene, selected);
            }
            self.is_aimed[pane] = true;
        }
        is_opened
    }
}

/// Turns the camera to a side from which nothing hides its pivot, or else brings it in front of what does.
fn keep_pivot_in_sight(camera: &mut Camera, scene: &Scene, selected: &[ItemId]) {
    let selected: HashSet<ItemId> = selected.iter().copied().collect();
    let room_for = |camera: &Camera| {
        let ray = Ray {
            origin: camera.pivot + Vec3::Y * SIGHT_LIFT,
            direction: (camera.eye() - camera.pivot).normalize_or(Vec3::Y),
        };
        let wall = scene.surface_besides(ray.map(to_file), &selected);
        wall.map_or(f32::MAX, |hit| hit.distance)
    };

    let mut best = *camera;
    let mut most_room = room_for(camera);
    for pitch_radians in [camera.pitch_radians, LOW_PITCH_RADIANS, HIGH_PITCH_RADIANS] {
        for eighths in [0, 1, -1, 2, -2, 3, -3, 4_i8] {
            let turned = Camera {
                yaw_radians: camera.yaw_radians + f32::from(eighths) * FRAC_PI_2 / 2.0,
                pitch_radians,
                ..*camera
            };
            let room = room_for(&turned);
            if most_room < camera.distance && room > most_room {
                best = turned;
                most_room = room;
            }
        }
    }

    // What is buried in a solid has no side that shows it, and stays as it was framed.
    if most_room > MIN_ROOM {
        best.distance = best.distance.min(most_room * 0.9);
        *camera = best;
    }
}
