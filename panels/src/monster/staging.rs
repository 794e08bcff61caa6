//! The floor and the backdrop that a monster is shown against.

use egui::Ui;
use glam::Vec3;
use ozforge_viewport::{Floor, Grid};

use crate::theme::{AXES, tokens};
use crate::view3d::{View3d, rgb};

/// Between the floor's lines, in metres.
const LINE_SPACING: f32 = 1.0;

/// A floor that fills a good part of the view, however far away the camera is.
pub(super) fn floor(ui: &Ui, view3d: &View3d, centre: Vec3) -> Floor {
    let tokens = tokens(ui);
    Floor {
        centre,
        radius: 2.0 * view3d.lens.camera.distance + 3.0,
        color: rgb(tokens.floor),
        line_color: rgb(tokens.floor).lerp(rgb(tokens.text), 0.13),
        spacing: LINE_SPACING,
        has_shadows: true,
    }
}

/// From the front or the side the floor is only a line, so a grid takes its place.
pub(super) fn upright_grid(ui: &Ui, view3d: &View3d) -> Option<Grid> {
    let camera = view3d.lens.camera;
    let reach = 4.0 * camera.distance + 12.0;
    (camera.is_flat && camera.pitch_radians == 0.0)
        .then(|| view3d.grid(ui, LINE_SPACING / 2.0, reach, AXES))
}
