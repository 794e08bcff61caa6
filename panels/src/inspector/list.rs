//! A list of names that can be added to, taken from and reordered by dragging.

use egui::{Align2, CursorIcon, Id, Rect, Sense, Ui, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::Target;
use ozforge_core::field::{ValueKind, list_items};

use super::Request;
use super::editors::Editor;
use crate::View;
use crate::theme::{self, RADIUS, ROW_HEIGHT, tokens};
use crate::widgets::{self, Input};

const PITCH: f32 = ROW_HEIGHT + 2.0;

pub(super) fn show(
    ui: &mut Ui,
    view: &mut View<'_>,
    editor: &Editor<'_>,
    kind: ValueKind,
) -> Option<Request> {
    let before: Vec<&str> = list_items(editor.property.effective()).collect();
    let mut items = before.clone();
    let (_, area) = ui.allocate_space(vec2(
        editor.width,
        (PITCH * before.len() as f32 - 2.0).max(0.0),
    ));
    for (index, &name) in before.iter().enumerate() {
        let rect = Rect::from_min_size(
            area.min + vec2(0.0, PITCH * index as f32),
            vec2(editor.width, ROW_HEIGHT),
        );
        let id = editor.id.with(index);
        if !ui.is_rect_visible(rect) && !ui.ctx().is_being_dragged(id) {
            continue;
        }
        let response = ui
            .interact(rect, id, Sense::click_and_drag())
            .on_hover_cursor(CursorIcon::Grab);
        widgets::name(&response, format!("{}: {name}", editor.property.label()));
        let is_removed = chip(
            ui,
            id,
            rect,
            name,
            response.dragged(),
            editor.dangles(view, kind, name),
            editor.property.label(),
        );
        if is_removed {
            items.remove(index);
        }
        if let Some(pointer) = response.interact_pointer_pos() {
            let gap = (((pointer.y - area.top()) / PITCH).round() as usize).min(before.len());
            if response.dragged() {
                ui.painter().hline(
                    area.x_range(),
                    area.top() + PITCH * gap as f32 - 1.0,
                    (2.0, tokens(ui).accent),
                );
            } else if response.drag_stopped()
                && !ui.input(|input| input.key_pressed(egui::Key::Escape))
            {
                items.remove(index);
                items.insert(if gap > index { gap - 1 } else { gap }, name);
            }
        }
        if let ValueKind::Reference(kind) = kind
            && response
                .on_hover_text(format!("{name}\nDrag to reorder, double-click to open"))
                .double_clicked()
            && let Some(file) = view
                .files
                .index()
                .resolve(kind, name, Some(editor.document))
        {
            view.open(Target::file(file));
        }
    }
    let add = widgets::toggle_button(ui, icon::PLUS, "Add", false);
    widgets::name(&add, format!("Add to {}", editor.property.label()));
    let unused = || {
        editor
            .options(view, kind)
            .into_iter()
            .filter(|(name, _)| !before.contains(&name.as_str()))
            .collect()
    };
    let added = widgets::pick_from(&add, "", true, unused);
    items.extend(added.as_deref());
    let is_emptied = items.is_empty() && !editor.property.field.required;
    (items != before).then(|| {
        if is_emptied {
            Request::Remove
        } else {
            Request::Set(Input::Commit(items.join(",")))
        }
    })
}

/// Returns whether its remove button was clicked.
fn chip(
    ui: &Ui,
    id: Id,
    rect: Rect,
    name: &str,
    is_dragged: bool,
    dangles: bool,
    list: &str,
) -> bool {
    let tokens = tokens(ui);
    let painter = ui.painter();
    let fill = if is_dragged {
        tokens.selected
    } else {
        tokens.raised
    };
    painter.rect(
        rect,
        RADIUS,
        fill,
        (1.0, tokens.line),
        egui::StrokeKind::Inside,
    );
    widgets::paint_icon(
        painter,
        rect.left_center() + vec2(9.0, 0.0),
        icon::DOTS_SIX_VERTICAL,
        14.0,
        tokens.faint,
    );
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
    let remove = ui.interact(
        rect.with_min_x(rect.right() - 20.0),
        id.with("remove"),
        Sense::click(),
    );
    widgets::name(&remove, format!("Remove {name} from {list}"));
    widgets::paint_icon(
        painter,
        remove.rect.center(),
        icon::X,
        11.0,
        if remove.hovered() {
            tokens.error
        } else {
            tokens.faint
        },
    );
    remove.on_hover_text("Remove from the list").clicked()
}
