//! The inspector's rows: a group's heading, and a property's label, editor and reset button.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{
    Align, Align2, Galley, Id, Layout, Rect, RichText, Sense, TextFormat, Ui, UiBuilder, vec2,
};
use egui_phosphor::regular as icon;
use ozforge_core::field::{Property, ValueKind};
use ozforge_core::{Document, Target};

use super::editors::Editor;
use super::list;
use super::request::Request;
use crate::theme::{self, ROW_HEIGHT, tokens};
use crate::{View, widgets};

/// A heading that folds its group away. Returns whether the group is open.
pub(super) fn heading(ui: &mut Ui, id: Id, title: &str, open_at_first: bool) -> bool {
    ui.add_space(4.0);
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    widgets::name(&response, format!("{title} section"));

    let mut is_open = ui.data(|data| data.get_temp(id)).unwrap_or(open_at_first);
    if response.clicked() {
        is_open = !is_open;
    }
    ui.data_mut(|data| data.insert_temp(id, is_open));

    let tokens = tokens(ui);
    let painter = ui.painter();
    let color = if response.hovered() {
        tokens.text
    } else {
        tokens.muted
    };
    let caret = if is_open {
        icon::CARET_DOWN
    } else {
        icon::CARET_RIGHT
    };
    let left = rect.left_center();
    widgets::paint_icon(painter, left + vec2(5.0, 0.0), caret, 11.0, color);
    let text = painter.text(
        left + vec2(15.0, 0.0),
        Align2::LEFT_CENTER,
        title,
        theme::strong(12.0),
        color,
    );
    let y = rect.center().y.round() + 0.5;
    painter.hline(text.right() + 8.0..=rect.right(), y, (1.0, tokens.line));
    is_open
}

pub(super) fn label_width(ui: &Ui) -> f32 {
    (ui.available_width() * 0.33).clamp(76.0, 150.0)
}

pub(super) fn show(
    ui: &mut Ui,
    view: &mut View<'_>,
    target: Target,
    document: &Document,
    property: &Property,
    differs: bool,
) -> Option<Request> {
    let field = &property.field;
    let label_width = label_width(ui);
    let id = Id::new((target, &property.key));
    // An id of its own keeps an open picker open when a message appears above the row.
    let builder = UiBuilder::new()
        .id(id.with("row"))
        .layout(Layout::left_to_right(Align::Min));

    let mut request = None;
    ui.scope_builder(builder, |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let label_rect = label(ui, property, label_width);
        if document.path().is_packed() {
            ui.disable();
        }

        let width = ui.available_width() - ROW_HEIGHT - 5.0;
        let editor = Editor {
            id,
            property,
            document,
            item: target.item,
            width,
        };
        ui.vertical(|ui| {
            ui.set_width(width);
            ui.spacing_mut().item_spacing.y = 2.0;
            request = match field.kind {
                ValueKind::List(&item_kind) => list::show(ui, view, &editor, item_kind),
                _ => editor.show(ui, view).map(Request::Set),
            };
            if differs {
                note(ui, "Differs in the selection");
            }
            if field.ignored {
                note(ui, "The game ignores this key");
            }
        });

        if property.value.is_some() && !field.required {
            let is_clicked = reset_button(ui, property, label_rect.bottom());
            if is_clicked {
                request = Some(Request::Remove);
            }
        }
    });
    request
}

fn label(ui: &mut Ui, property: &Property, width: f32) -> Rect {
    let tokens = tokens(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::hover());
    let galley = fitted(ui, property.label(), width - 2.0);
    let text = Align2::LEFT_CENTER.anchor_size(rect.left_center(), galley.size());
    ui.painter().galley(text.min, galley, tokens.muted);

    // A vector's boxes have no room for its unit, so it goes after the label.
    let is_vector = property.field.kind.width() > 1;
    if is_vector && text.right() + 16.0 < rect.right() {
        ui.painter().text(
            rect.right_center() - vec2(3.0, 0.0),
            Align2::RIGHT_CENTER,
            property.field.unit,
            theme::small(),
            tokens.faint,
        );
    }
    response.on_hover_ui(|ui| explain(ui, property));
    rect
}

/// A label that is too long for its column is set smaller, on two lines if it needs them.
fn fitted(ui: &Ui, label: &str, width: f32) -> Arc<Galley> {
    let color = tokens(ui).muted;
    let whole = ui
        .painter()
        .layout_no_wrap(label.to_owned(), theme::body(), color);
    if whole.size().x <= width {
        return whole;
    }

    let format = TextFormat {
        line_height: Some(ROW_HEIGHT / 2.0 + 1.0),
        ..TextFormat::simple(theme::small(), color)
    };
    let mut job = LayoutJob::single_section(label.to_owned(), format);
    job.wrap.max_width = width;
    job.wrap.max_rows = 2;
    ui.painter().layout_job(job)
}

fn note(ui: &mut Ui, text: &str) {
    let text = RichText::new(text).font(theme::small());
    ui.label(text.color(tokens(ui).faint));
}

/// Returns whether it was clicked.
fn reset_button(ui: &mut Ui, property: &Property, row_bottom: f32) -> bool {
    let (glyph, verb) = if property.default.is_empty() {
        (icon::X, "Remove")
    } else {
        (icon::ARROW_COUNTER_CLOCKWISE, "Reset")
    };

    // Dimmed until the row is pointed at, so that a column of these does not distract.
    let is_pointed_at = ui.rect_contains_pointer(ui.max_rect().with_max_y(row_bottom));
    ui.set_opacity(if is_pointed_at { 1.0 } else { 0.35 });
    let label = format!("{verb} {}", property.label());
    widgets::pointer_button(ui, glyph, &label).clicked()
}

fn explain(ui: &mut Ui, property: &Property) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(property.label()).font(theme::strong(13.0)));
        let key = RichText::new(&property.key).monospace();
        ui.label(key.color(tokens(ui).faint));
    });
    if !property.field.help.is_empty() {
        ui.label(widgets::with_quotes(property.field.help));
    }
    if !property.default.is_empty() && !property.field.required {
        ui.weak(format!("Default: {}", property.default));
    }
}
