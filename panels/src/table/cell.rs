//! One cell, and what an entry in it does to its row and to the other selected rows.

use std::collections::HashSet;

use egui::{Align2, Id, Key, Popup, Rect, RichText, Sense, Ui, WidgetInfo, WidgetType, vec2};
use ozforge_core::campaign::table::Cell;
use ozforge_core::draft::{Draft, DraftSlot};
use ozforge_core::field::{Property, ValueKind};
use ozforge_core::{Document, Edit, FileId, Target, alike, complete, properties};

use crate::View;
use crate::theme::{self, tokens};
use crate::widgets::{self, Input, ValueBox};

/// What a list of names offers for taking the key out of the file.
const NONE: &str = "(none)";

/// Which cell is being shown.
pub(super) struct Spot<'a> {
    pub id: Id,
    pub row: FileId,
    /// Its column's.
    pub label: String,
    /// All rows that pass the filter.
    pub listed: &'a [FileId],
}

#[derive(Default)]
pub(super) struct Editing {
    /// The cell whose number is being dragged, and where that has got to.
    dragged: Option<(Id, String)>,
    /// The cell whose last entry was refused, and why.
    refused: Option<(Id, String)>,
}

impl Editing {
    pub fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, spot: &Spot<'_>, cell: &Cell) {
        let Some(document) = view.files.get(spot.row) else {
            return;
        };
        let label = format!("{} of {}", spot.label, document.title());
        let property = match cell {
            Cell::Value(property) => property,
            Cell::Figure(number) => return figure(ui, &label, &widgets::decimals(*number, 1)),
            Cell::Name(_) | Cell::Blank => return figure(ui, &label, "–"),
        };
        if document.path().is_packed() {
            ui.disable();
        }

        // Before the entry is taken, since the click that leaves a box must not hide why it was refused.
        if ui.input(|input| input.pointer.any_pressed() || input.key_pressed(Key::Escape)) {
            self.refused.take_if(|(cell, _)| *cell == spot.id);
        }

        let rect = ui.max_rect();
        let input = match property.field.kind {
            ValueKind::Toggle => toggle(ui, &label, property),
            ValueKind::Choice(_) | ValueKind::Numbered(_) | ValueKind::Reference(_) => {
                picker(ui, view, &label, document, property)
            }
            _ => self.value_box(ui, spot.id, &label, property),
        };
        if let Some(input) = input {
            self.take(ui, view, spot, property, input);
        }
        self.show_refusal(ui, spot.id, rect);
    }

    fn value_box(&self, ui: &mut Ui, id: Id, label: &str, property: &Property) -> Option<Input> {
        let field = &property.field;
        let dragged = self.dragged.as_ref().filter(|(cell, _)| *cell == id);
        let step = match field.kind {
            ValueKind::Number if field.unit == "s" => 0.01,
            ValueKind::Number => 0.1,
            ValueKind::Integer => 1.0,
            _ => 0.0,
        };
        let value_box = ValueBox {
            label,
            value: dragged.map_or(property.effective(), |(_, value)| value),
            is_default: property.value.is_none() && dragged.is_none(),
            unit: field.unit,
            step,
            keeps_operator: true,
            tag: None,
        };
        value_box.show(ui, id, ui.available_width())
    }

    fn take(
        &mut self,
        ui: &Ui,
        view: &mut View<'_>,
        spot: &Spot<'_>,
        property: &Property,
        input: Input,
    ) {
        let peers = peers(view, spot);
        let draft_of = |text| Draft {
            target: Target::file(spot.row),
            slot: DraftSlot::Value {
                key: property.key.clone(),
                label: property.label().to_owned(),
                peers: peers.clone(),
            },
            text,
        };
        let blank = draft_of(String::new());
        self.dragged = None;
        self.refused = None;

        let text = match input {
            Input::Typing(text) => return view.type_draft(draft_of(text)),
            Input::Dragging(value) => {
                self.dragged = Some((spot.id, value));
                return;
            }
            Input::Commit(text) => text,
            // A box takes typing its own value again for no change, but the other rows may differ.
            Input::Cancel => {
                let is_escape = ui.input(|input| input.key_pressed(Key::Escape));
                let typed = view.state.drafts.typing();
                match typed.filter(|it| it.is_for_same_box(&blank)) {
                    Some(typed) if !is_escape && !peers.is_empty() => typed.text.clone(),
                    _ => return view.forget_draft(blank),
                }
            }
        };

        view.forget_draft(blank);
        let draft = draft_of(text);
        let label = match peers.len() {
            0 => draft.label(),
            others => format!("{} in {} rows", draft.label(), others + 1),
        };
        let key = property.key.clone();
        let apply = move |edit: &mut Edit<'_>| {
            if !draft.text.trim().is_empty() {
                return draft.apply(edit);
            }
            alike::set_on_peers(edit, draft.target, &peers, &key, None)?;
            properties::set(edit, draft.target, &key, None)
        };
        match view.files.after(&apply) {
            Ok(_) => view.edit(label, apply),
            Err(refusal) => self.refused = Some((spot.id, refusal.0)),
        }
    }

    /// It stays under its cell until the next click, entry or Esc.
    fn show_refusal(&self, ui: &Ui, id: Id, rect: Rect) {
        let Some((_, reason)) = self.refused.as_ref().filter(|(cell, _)| *cell == id) else {
            return;
        };
        let outline = (1.0, tokens(ui).error);
        ui.painter()
            .rect_stroke(rect, theme::RADIUS, outline, egui::StrokeKind::Inside);
        Popup::new(id.with("refusal"), ui.ctx().clone(), rect, ui.layer_id())
            .width(300.0)
            .gap(2.0)
            .show(|ui| widgets::refusal(ui, reason));
    }
}

/// The other selected rows that the filter shows, if the cell's own row is selected.
fn peers(view: &View<'_>, spot: &Spot<'_>) -> Vec<Target> {
    let selected: HashSet<FileId> = view.selection().iter().map(|it| it.file).collect();
    if !selected.contains(&spot.row) {
        return Vec::new();
    }
    let is_peer = |row: &FileId| *row != spot.row && selected.contains(row);
    let rows = spot.listed.iter().copied();
    rows.filter(is_peer).map(Target::file).collect()
}

fn figure(ui: &mut Ui, label: &str, text: &str) {
    let (rect, response) = ui.allocate_exact_size(ui.max_rect().size(), Sense::hover());
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(text.to_owned()),
        ..WidgetInfo::labeled(WidgetType::Other, true, label)
    });
    widgets::paint_text(
        ui.painter(),
        rect.left_center() + vec2(6.0, 0.0),
        Align2::LEFT_CENTER,
        text,
        theme::body(),
        tokens(ui).number,
        rect.width() - 6.0,
    );
}

fn toggle(ui: &mut Ui, label: &str, property: &Property) -> Option<Input> {
    let mut is_on = property.effective() == "true";
    let text = match property.effective() {
        "true" => "On",
        "false" => "Off",
        _ => "not set",
    };
    let color = match property.value {
        Some(_) => tokens(ui).text,
        None => tokens(ui).faint,
    };
    let response = ui.checkbox(&mut is_on, RichText::new(text).color(color));
    response.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, is_on, label));
    response.changed().then(|| Input::Commit(is_on.to_string()))
}

fn picker(
    ui: &mut Ui,
    view: &View<'_>,
    label: &str,
    document: &Document,
    property: &Property,
) -> Option<Input> {
    let mut kind = property.field.kind;
    let mut current = property.effective();
    if let ValueKind::Numbered(names) = kind {
        let index = current.parse::<usize>().ok();
        current = index
            .and_then(|it| names.get(it))
            .map_or(current, |name| name);
        kind = ValueKind::Choice(names);
    }

    let dangles = matches!(kind, ValueKind::Reference(name_kind)
        if !property.field.is_optional_name()
            && !view.files.index().knows(name_kind, current, Some(document)));
    let color = match property.value {
        None => tokens(ui).faint,
        Some(_) if dangles => tokens(ui).error,
        Some(_) => tokens(ui).text,
    };
    let text = if current.is_empty() { "none" } else { current };
    let button = widgets::picker_button(ui, label, text, color, ui.available_width());

    let picked = widgets::pick_from(&button, current, true, || {
        let mut options = complete::values(view.files, document, kind);
        options.push((NONE.to_owned(), "removes the key".to_owned()));
        options
    })?;
    Some(Input::Commit(if picked == NONE {
        String::new()
    } else {
        picked
    }))
}
