//! The strip along the graph's bottom edge that explains its wires and gestures.

use egui::{Align2, Rect, Shape, Ui, vec2};

use crate::theme::{self, hue, tokens};
use crate::widgets;

const SAMPLE_LENGTH: f32 = 18.0;
/// A dash as long as the sample draws a solid line.
const SOLID: f32 = SAMPLE_LENGTH;
const DASHED: f32 = 4.0;

pub(super) fn paint(ui: &Ui, rect: Rect) {
    let tokens = tokens(ui);
    let painter = ui.painter();
    let strip = rect.with_min_y(rect.bottom() - 24.0);
    painter.rect_filled(strip, 0, tokens.sunken.gamma_multiply(0.9));

    let mut at = rect.left_bottom() + vec2(10.0, -12.0);
    for (text, color, dash_length) in [
        ("next", tokens.muted, SOLID),
        ("no portal, or a cycle", tokens.error, SOLID),
        ("portal", hue::PURPLE, DASHED),
        ("portal elsewhere", tokens.warning, DASHED),
    ] {
        let sample = [at, at + vec2(SAMPLE_LENGTH, 0.0)];
        painter.extend(Shape::dashed_line(&sample, (2.0, color), dash_length, 3.0));
        let label = painter.text(
            at + vec2(23.0, 0.0),
            Align2::LEFT_CENTER,
            text,
            theme::small(),
            tokens.faint,
        );
        at.x = label.right() + 14.0;
    }

    widgets::paint_text(
        painter,
        rect.right_bottom() - vec2(10.0, 12.0),
        Align2::RIGHT_CENTER,
        "Drag to pan · Shift+drag selects · double-click opens a world",
        theme::small(),
        tokens.faint,
        rect.right() - at.x - 10.0,
    );
}
