//! What the terrain and scatter tools share: the ring on the ground, the press, and their settings.

use std::ops::RangeInclusive;

use egui::{Color32, Pos2, Ui};
use glam::{Vec2, Vec3};
use ozforge_core::space::to_view;

use super::stage::Stage;
use crate::widgets;

const RING_SEGMENTS: u8 = 64;

/// A number in the strip. `name` is for screen readers.
pub(super) fn setting(
    ui: &mut Ui,
    label: &str,
    name: &str,
    value: &mut f32,
    range: RangeInclusive<f32>,
    unit: &str,
) {
    ui.weak(label);
    let speed = (*value / 100.0).max(0.05);
    let field = widgets::number_box(value).range(range).speed(speed);
    let field = field.custom_formatter(|it, _| widgets::decimals(it, 1));
    widgets::add_number_box(ui, name, field.suffix(unit));
}

impl Stage<'_> {
    /// Where the left button went down in this frame. A brush acts at once, without waiting for a drag.
    pub fn press(&self, ui: &Ui) -> Option<Pos2> {
        // A press that closes a menu does no more than that.
        if egui::Popup::is_any_open(ui) {
            return None;
        }
        let response = &self.view3d.response;
        let is_here =
            response.is_pointer_button_down_on() || response.clicked() || response.drag_stopped();
        ui.input(|input| {
            let is_press = is_here && input.pointer.primary_pressed() && !input.modifiers.alt;
            let at = input.pointer.press_origin().or(input.pointer.latest_pos());
            at.filter(|_| is_press)
        })
    }

    /// `height_at` lays it on the ground.
    pub fn paint_ring(
        &self,
        centre: Vec2,
        radius: f32,
        color: Color32,
        height_at: impl Fn(Vec2) -> f32,
    ) {
        let point = |step: u8| -> Vec3 {
            let angle = f32::from(step) * std::f32::consts::TAU / f32::from(RING_SEGMENTS);
            let at = centre + Vec2::from_angle(angle) * radius;
            to_view(at.extend(height_at(at)))
        };
        let points: Vec<Vec3> = (0..=RING_SEGMENTS).map(point).collect();
        // The dark line under it shows against snow.
        for stroke in [(3.5, Color32::from_black_alpha(110)), (1.75, color)] {
            for pair in points.windows(2) {
                self.view3d.line(pair[0], pair[1], stroke);
            }
        }
    }
}
