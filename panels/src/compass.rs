//! The axes in the corner of a 3D view, and the flat views that a click on one gives.

use std::f32::consts::FRAC_PI_2;

use egui::{Align2, Color32, Rect, Sense, Ui, Vec2, vec2};
use glam::Vec3;
use ozforge_viewport::Camera;

use crate::theme::{self, tokens};
use crate::view3d::View3d;
use crate::{Command, View, widgets};

const ARM_LENGTH: f32 = 24.0;
const TIP_RADIUS: f32 = 7.0;

pub(crate) struct FlatView {
    pub command: Command,
    /// What its tip of the compass is called.
    label: &'static str,
    /// Which axis of drawn space it looks along.
    axis: usize,
    yaw_radians: f32,
    pitch_radians: f32,
}

pub(crate) static FLAT_VIEWS: [FlatView; 3] = [
    FlatView {
        command: Command::TopView,
        label: "Look from the top",
        axis: 1,
        yaw_radians: 0.0,
        pitch_radians: FRAC_PI_2,
    },
    FlatView {
        command: Command::FrontView,
        label: "Look from the front",
        axis: 2,
        yaw_radians: 0.0,
        pitch_radians: 0.0,
    },
    FlatView {
        command: Command::SideView,
        label: "Look from the side",
        axis: 0,
        yaw_radians: FRAC_PI_2,
        pitch_radians: 0.0,
    },
];

impl FlatView {
    pub fn of(command: Command) -> Option<&'static Self> {
        FLAT_VIEWS.iter().find(|flat| flat.command == command)
    }

    pub fn turn(&self, camera: &mut Camera) {
        camera.yaw_radians = self.yaw_radians;
        camera.pitch_radians = self.pitch_radians;
        camera.is_flat = true;
    }

    pub fn is_shown_by(&self, camera: &Camera) -> bool {
        let mut turned = *camera;
        self.turn(&mut turned);
        turned == *camera
    }
}

/// `directions` are where X, Y and Z point in drawn space. A click on an axis looks along it, and
/// a second click returns to perspective.
pub(crate) fn show(ui: &Ui, view: &mut View<'_>, view3d: &View3d, directions: [Vec3; 3]) {
    let centre = view3d.compass_centre();
    let painter = &view3d.painter;
    let seen = directions.map(|axis| view3d.lens.view.transform_vector3(axis));
    let mut far_to_near = [0, 1, 2];
    far_to_near.sort_by(|&a, &b| seen[a].z.total_cmp(&seen[b].z));

    for axis in far_to_near {
        let tip = centre + vec2(seen[axis].x, -seen[axis].y) * ARM_LENGTH;
        let color = theme::AXES[axis];
        painter.line_segment([centre, tip], (1.5, color));
        painter.circle_filled(tip, TIP_RADIUS, color);
        let letter = ["X", "Y", "Z"][axis];
        let font = theme::strong(9.5);
        painter.text(tip, Align2::CENTER_CENTER, letter, font, Color32::BLACK);

        let drawn_axis = directions[axis].abs().max_position();
        let Some(flat) = FLAT_VIEWS.iter().find(|flat| flat.axis == drawn_axis) else {
            continue;
        };
        let (command, label) = if flat.is_shown_by(&view3d.lens.camera) {
            (Command::PerspectiveView, "Look in perspective")
        } else {
            (flat.command, flat.label)
        };
        let rect = Rect::from_center_size(tip, Vec2::splat(2.0 * TIP_RADIUS));
        let id = view3d.response.id.with(("compass", axis));
        let button = ui.interact(rect, id, Sense::CLICK).on_hover_text(label);
        widgets::name(&button, label);
        if button.hovered() {
            painter.circle_stroke(tip, TIP_RADIUS + 1.5, (1.5, tokens(ui).text));
        }
        if button.clicked() {
            view.run(command);
        }
    }
}
