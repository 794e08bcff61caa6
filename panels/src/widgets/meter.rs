//! A bar that shows a cost against its limit.

use egui::{Align2, Response, Sense, Ui, vec2};
use ozforge_core::budget::Meter;

use crate::theme::{self, tokens};

/// From this share of the limit on, the bar warns.
const NEARLY_FULL: f32 = 0.8;

pub fn meter(ui: &mut Ui, meter: &Meter) -> Response {
    let tokens = tokens(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 30.0), Sense::click());
    let figures = format!("{} of {}", meter.value, meter.limit);
    let share = meter.value as f32 / meter.limit.max(1) as f32;
    super::name(&response, format!("{}: {figures}", meter.label));

    let painter = ui.painter();
    let label_color = if response.hovered() {
        tokens.text
    } else {
        tokens.muted
    };
    let figures_color = if meter.is_over() {
        tokens.error
    } else {
        tokens.text
    };
    painter.text(
        rect.left_top(),
        Align2::LEFT_TOP,
        meter.label,
        theme::body(),
        label_color,
    );
    painter.text(
        rect.right_top(),
        Align2::RIGHT_TOP,
        figures,
        theme::body(),
        figures_color,
    );

    let bar_color = if meter.is_over() {
        tokens.error
    } else if share >= NEARLY_FULL {
        tokens.warning
    } else {
        tokens.good
    };
    let bar = rect
        .with_min_y(rect.bottom() - 9.0)
        .with_max_y(rect.bottom() - 4.0);
    let filled = bar.with_max_x(bar.left() + bar.width() * share.min(1.0));
    painter.rect_filled(bar, 3, tokens.sunken);
    painter.rect_filled(filled, 3, bar_color);
    response
}
