//! One row of a list or tree, and lists that lay out only the rows in view.

use egui::{
    Align2, Color32, Rect, Response, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2,
};
use egui_phosphor::regular as icon;

use super::{paint_icon, paint_text};
use crate::theme::{self, ROW_HEIGHT, tokens};

const INDENT: f32 = 12.0;

#[derive(Default)]
pub struct Row<'a> {
    pub text: &'a str,
    /// Faint text after the main text.
    pub detail: &'a str,
    /// Faint text at the right edge.
    pub trailing: &'a str,
    pub icon: Option<(&'a str, Color32)>,
    /// A small icon at the right edge.
    pub badge: Option<(&'a str, Color32)>,
    /// How deep in a tree it is; `None` in a flat list, which leaves no room for carets.
    pub depth: Option<usize>,
    /// Whether a branch is open; `None` for a leaf.
    pub open: Option<bool>,
    pub selected: bool,
    pub unsaved: bool,
    pub draggable: bool,
    /// How much of the right end to leave for [`Row::controls`].
    pub room: f32,
    /// The accessible label, if it is not `text`.
    pub label: Option<&'a str>,
}

impl Row<'_> {
    pub fn show(&self, ui: &mut Ui) -> Response {
        let sense = if self.draggable {
            Sense::click_and_drag()
        } else {
            Sense::click()
        };
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), sense);
        response.widget_info(|| {
            WidgetInfo::selected(
                WidgetType::SelectableLabel,
                true,
                self.selected,
                self.label.unwrap_or(self.text),
            )
        });

        if self.selected || response.hovered() || response.has_focus() {
            let fill = if self.selected {
                tokens(ui).selected
            } else {
                tokens(ui).hover.gamma_multiply(0.7)
            };
            ui.painter()
                .rect_filled(rect.shrink2(vec2(3.0, 0.5)), theme::RADIUS, fill);
        }
        let left = self.paint_left_end(ui, rect);
        let right = self.paint_right_end(ui, rect, left);
        let is_cut = self.paint_middle(ui, rect, left, right);
        if is_cut {
            response.on_hover_text(super::with_quotes(self.text))
        } else {
            response
        }
    }

    /// Paints the caret and the icon. Returns where the text may begin.
    fn paint_left_end(&self, ui: &Ui, rect: Rect) -> f32 {
        let at = |x: f32| pos2(x, rect.center().y);
        let mut left = rect.left() + 8.0;
        if let Some(depth) = self.depth {
            left += depth as f32 * INDENT + 12.0;
            if let Some(open) = self.open {
                let caret = if open {
                    icon::CARET_DOWN
                } else {
                    icon::CARET_RIGHT
                };
                paint_icon(ui.painter(), at(left - 8.0), caret, 11.0, tokens(ui).muted);
            }
        }
        if let Some((glyph, color)) = self.icon {
            let color = theme::legible(ui, color);
            paint_icon(ui.painter(), at(left + 7.0), glyph, 15.0, color);
            left += 20.0;
        }
        left
    }

    /// Paints the unsaved mark, the badge and the trailing text. Returns where the text must end.
    fn paint_right_end(&self, ui: &Ui, rect: Rect, left: f32) -> f32 {
        let painter = ui.painter();
        let at = |x: f32| pos2(x, rect.center().y);
        let mut right = rect.right() - 10.0 - self.room;
        if self.unsaved {
            painter.circle_filled(at(right - 4.0), 3.5, tokens(ui).accent);
            right -= 14.0;
        }
        if let Some((glyph, color)) = self.badge {
            paint_icon(painter, at(right - 6.0), glyph, 13.0, color);
            right -= 17.0;
        }
        if !self.trailing.is_empty() {
            let width = (right - left) * 0.45;
            let trailing = paint_text(
                painter,
                at(right),
                Align2::RIGHT_CENTER,
                self.trailing,
                theme::small(),
                tokens(ui).faint,
                width,
            );
            right = trailing.left() - 10.0;
        }
        right
    }

    /// Paints the text, and the detail if there is room. Returns whether the text may have been cut.
    fn paint_middle(&self, ui: &Ui, rect: Rect, left: f32, right: f32) -> bool {
        let at = |x: f32| pos2(x, rect.center().y);
        let text = paint_text(
            ui.painter(),
            at(left),
            Align2::LEFT_CENTER,
            self.text,
            theme::body(),
            tokens(ui).text,
            right - left,
        );
        let room = right - text.right() - 7.0;
        if room > 24.0 {
            paint_text(
                ui.painter(),
                at(text.right() + 7.0),
                Align2::LEFT_CENTER,
                self.detail,
                theme::small(),
                tokens(ui).faint,
                room,
            );
        }
        room < 6.0
    }

    /// Lays controls over the right end of the row that `response` is for, from right to left.
    pub fn controls(ui: &mut Ui, response: &Response, controls: impl FnOnce(&mut Ui)) {
        let builder = egui::UiBuilder::new()
            .max_rect(response.rect.shrink2(vec2(8.0, 0.0)))
            .layout(egui::Layout::right_to_left(egui::Align::Center));
        let mut child = ui.new_child(builder.id_salt(response.id));
        child.spacing_mut().item_spacing.x = 2.0;
        controls(&mut child);
    }

    /// Whether the click that `response` reports was on the caret of a row at `depth`.
    pub fn caret_clicked(response: &Response, depth: usize) -> bool {
        let caret_end = response.rect.left() + 21.0 + depth as f32 * INDENT;
        response.clicked()
            && response
                .interact_pointer_pos()
                .is_some_and(|pointer| pointer.x < caret_end)
    }
}

/// A scrolling list of `count` rows, each [`ROW_HEIGHT`] tall, scrolled to `reveal` if given.
pub fn rows(
    ui: &mut Ui,
    id: &str,
    count: usize,
    reveal: Option<usize>,
    mut row: impl FnMut(&mut Ui, usize),
) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical()
            .id_salt(id)
            .auto_shrink(false)
            .animated(false)
            .show_rows(ui, ROW_HEIGHT, count, |ui, shown| {
                if let Some(index) = reveal {
                    let top = ui.cursor().top() + (index as f32 - shown.start as f32) * ROW_HEIGHT;
                    scroll_to_row(ui, top);
                }
                for index in shown {
                    row(ui, index);
                }
            });
    });
}

/// A row that is out of view comes to the middle; one in view moves only as far as shows all of it.
fn scroll_to_row(ui: &Ui, top: f32) {
    let rect = Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + ROW_HEIGHT);
    let is_in_view = ui.clip_rect().y_range().contains(rect.center().y);
    let align = if is_in_view {
        None
    } else {
        Some(egui::Align::Center)
    };
    ui.scroll_to_rect(rect, align);
}
