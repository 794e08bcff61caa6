//! A list of names that can be added to, taken from and reordered by dragging.

use egui::{Align2, CursorIcon, Id, Key, Rect, Sense, StrokeKind, Ui, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::Target;
use ozforge_core::field::{ValueKind, list_items};

use super::editors::Editor;
use super::request::Request;
use crate::View;
use crate::theme::{self, RADIUS, ROW_HEIGHT, tokens};
use crate::widgets::{self, Input};

const GAP: f32 = 2.0;
/// From the top of one chip to the top of the next.
const PITCH: f32 = ROW_HEIGHT + GAP;

pub(super) fn show(
    ui: &mut Ui,
    view: &mut View<'_>,
    editor: &Editor<'_>,
    kind: ValueKind,
) -> Option<Request> {
    let before: Vec<&str> = list_items(editor.property.effective()).collect();
    let mut items = chips(ui, view, editor, kind, &before);

    let add = widgets::toggle_button(ui, icon::PLUS, "Add", false);
    widgets::name(&add, format!("Add to {}", editor.property.label()));
    let added = widgets::pick_from(&add, "", true, || {
        let mut options = editor.options(view, kind);
        options.retain(|(name, _)| !before.contains(&name.as_str()));
        options
    });
    if let Some(name) = &added {
        items.push(name);
    }

    if items == before {
        None
    } else if items.is_empty() && !editor.property.field.required {
        Some(Request::Remove)
    } else {
        Some(Request::Set(Input::Commit(items.join(","))))
    }
}

/// Shows a chip for each name, and returns the list as this frame's click or drop leaves it.
fn chips<'a>(
    ui: &mut Ui,
    view: &mut View<'_>,
    editor: &Editor<'_>,
    kind: ValueKind,
    names: &[&'a str],
) -> Vec<&'a str> {
    let list_label = editor.property.label();
    let height = (PITCH * names.len() as f32 - GAP).max(0.0);
    let (_, area) = ui.allocate_space(vec2(editor.width, height));

    let mut items = names.to_vec();
    for (index, &name) in names.iter().enumerate() {
        let corner = area.min + vec2(0.0, PITCH * index as f32);
        let rect = Rect::from_min_size(corner, vec2(editor.width, ROW_HEIGHT));
        let id = editor.id.with(index);
        if !ui.is_rect_visible(rect) && !ui.ctx().is_being_dragged(id) {
            continue;
        }

        let response = ui
            .interact(rect, id, Sense::click_and_drag())
            .on_hover_cursor(CursorIcon::Grab);
        widgets::name(&response, format!("{list_label}: {name}"));
        let dangles = editor.dangles(view, kind, name);
        paint_chip(ui, rect, name, response.dragged(), dangles);
        let is_removed = remove_button(ui, id, rect, format!("Remove {name} from {list_label}"));
        if is_removed {
            items.remove(index);
        }

        if let Some(pointer) = response.interact_pointer_pos() {
            // Gap 0 is above the first chip.
            let gap = (((pointer.y - area.top()) / PITCH).round() as usize).min(names.len());
            if response.dragged() {
                let y = area.top() + PITCH * gap as f32 - 1.0;
                ui.painter()
                    .hline(area.x_range(), y, (2.0, tokens(ui).accent));
            } else if response.drag_stopped() && !ui.input(|it| it.key_pressed(Key::Escape)) {
                items.remove(index);
                items.insert(if gap > index { gap - 1 } else { gap }, name);
            }
        }

        if let ValueKind::Reference(kind) = kind {
            let hint = format!("{name}\nDrag to reorder, double-click to open");
            let response = response.on_hover_text(hint);
            if response.double_clicked()
                && let Some(file) = view
                    .files
                    .index()
                    .resolve(kind, name, Some(editor.document))
            {
                view.open(Target::file(file));
            }
        }
    }
    items
}

fn paint_chip(ui: &Ui, rect: Rect, name: &str, is_dragged: bool, dangles: bool) {
    let tokens = tokens(ui);
    let painter = ui.painter();
    let fill = if is_dragged {
        tokens.selected
    } else {
        tokens.raised
    };
    painter.rect(rect, RADIUS, fill, (1.0, tokens.line), StrokeKind::Inside);

    let grip = rect.left_center() + vec2(9.0, 0.0);
    widgets::paint_icon(painter, grip, icon::DOTS_SIX_VERTICAL, 14.0, tokens.faint);
    let color = if dangles { tokens.error } else { tokens.text };
    widgets::paint_text(
        painter,
        rect.left_center() + vec2(18.0, 0.0),
        Align2::LEFT_CENTER,
        name,
        theme::body(),
        color,
        rect.width() - 36.0,
    );
}

/// Returns whether it was clicked.
fn remove_button(ui: &Ui, chip_id: Id, chip: Rect, label: String) -> bool {
    let rect = chip.with_min_x(chip.right() - 20.0);
    // Tab passes over it, as over a row's reset button.
    let button = ui.interact(rect, chip_id.with("remove"), Sense::CLICK);
    widgets::name(&button, label);

    let color = if button.hovered() {
        tokens(ui).error
    } else {
        tokens(ui).faint
    };
    widgets::paint_icon(ui.painter(), button.rect.center(), icon::X, 11.0, color);
    button.on_hover_text("Remove from the list").clicked()
}
