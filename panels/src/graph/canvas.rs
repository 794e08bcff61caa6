//! Paints text, cards and wires that are placed in the graph's own space.

use egui::emath::TSTransform;
use egui::epaint::CubicBezierShape;
use egui::{Align2, Color32, FontId, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, vec2};

use crate::theme::{self, tokens};
use crate::widgets;

/// Text smaller than this is left out, which also keeps a far view cheap.
const MIN_TEXT_SIZE: f32 = 5.0;
/// A wire that is longer on screen is drawn solid, since most of its dashes would be out of view.
const MAX_DASHED_LENGTH: f32 = 3000.0;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WireStyle {
    Solid,
    Dashed,
}

pub(crate) struct Canvas<'a> {
    pub ui: &'a Ui,
    pub to_screen: TSTransform,
}

impl Canvas<'_> {
    pub fn shows(&self, rect: Rect) -> bool {
        self.ui.clip_rect().intersects(self.to_screen * rect)
    }

    pub fn text(&self, at: Pos2, text: &str, font: FontId, color: Color32, width: f32) {
        // Half-point steps, so that zooming does not fill the glyph cache with sizes.
        let size = (font.size * self.to_screen.scaling * 2.0).floor() / 2.0;
        if size >= MIN_TEXT_SIZE {
            widgets::paint_text(
                self.ui.painter(),
                self.to_screen * at,
                Align2::LEFT_CENTER,
                text,
                FontId { size, ..font },
                color,
                width * self.to_screen.scaling,
            );
        }
    }

    pub fn card(&self, rect: Rect, fill: Color32, outline: Stroke) {
        let radius = 8.0 * self.to_screen.scaling;
        let painter = self.ui.painter();
        painter.rect(
            self.to_screen * rect,
            radius,
            fill,
            outline,
            StrokeKind::Inside,
        );
    }

    /// A small card with an icon and a word.
    pub fn pill(&self, rect: Rect, glyph: &str, text: &str, color: Color32, text_width: f32) {
        let glyph_at = rect.left_center() + vec2(6.0, 0.0);
        let text_at = rect.left_center() + vec2(24.0, 0.0);
        self.card(rect, tokens(self.ui).sunken, Stroke::new(1.0, color));
        self.text(glyph_at, glyph, theme::icon_font(15.0), color, 20.0);
        self.text(text_at, text, theme::strong(13.0), color, text_width);
    }

    /// Marks the node where play begins.
    pub fn start_marker(&self, node: Rect) {
        let tip = self.to_screen * (node.left_top() + vec2(2.0, 18.0));
        let size = 8.0 * self.to_screen.scaling;
        let below = tip + vec2(-1.5, 1.0) * size;
        let above = tip + vec2(-1.5, -1.0) * size;
        self.triangle([tip, below, above], tokens(self.ui).good);
    }

    /// A cubic curve that ends in an arrowhead.
    pub fn wire(&self, points: [Pos2; 4], color: Color32, style: WireStyle) {
        if !self.shows(Rect::from_points(&points).expand(8.0)) {
            return;
        }

        let scale = self.to_screen.scaling.max(0.4);
        let [start, start_control, end_control, tip] = points.map(|point| self.to_screen * point);
        let head = (tip - end_control).normalized() * 10.0 * scale;
        let head_base = tip - head;
        let stroke = Stroke::new(2.0 * scale, color);
        let curve = CubicBezierShape::from_points_stroke(
            [start, start_control, end_control, head_base],
            false,
            Color32::TRANSPARENT,
            stroke,
        );
        if style == WireStyle::Dashed && start.distance(tip) < MAX_DASHED_LENGTH {
            let path = curve.flatten(Some(0.5));
            let dashes = Shape::dashed_line(&path, stroke, 5.0 * scale, 4.0 * scale);
            self.ui.painter().extend(dashes);
        } else {
            self.ui.painter().add(curve);
        }

        let side = head.rot90() * 0.55;
        self.triangle([tip, head_base + side, head_base - side], color);
    }

    /// The corners are on the screen.
    fn triangle(&self, corners: [Pos2; 3], color: Color32) {
        let shape = Shape::convex_polygon(corners.to_vec(), color, Stroke::NONE);
        self.ui.painter().add(shape);
    }
}
