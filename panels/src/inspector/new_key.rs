//! Adds a key that no schema knows to a def or a pawn.

use egui::{Id, Key, Margin, Response, TextEdit, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::Target;
use ozforge_core::draft::{Draft, DraftSlot};
use ozforge_core::field::Property;

use super::row::label_width;
use crate::View;
use crate::theme::ROW_HEIGHT;
use crate::widgets;

#[derive(Default)]
pub(super) struct NewKey {
    is_open: bool,
    takes_focus: bool,
    key: String,
    value: String,
    refused: Option<String>,
    /// The key that was last given as a draft. Once the file has it, the form has done its job.
    drafted: Option<String>,
}

/// What was done to the form in one frame.
#[derive(Default)]
struct Activity {
    is_typed_in: bool,
    is_submitted: bool,
}

impl Activity {
    fn note(&mut self, ui: &Ui, text_box: &Response) {
        if text_box.changed() || text_box.gained_focus() {
            self.is_typed_in = true;
        }
        if text_box.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            self.is_submitted = true;
        }
    }
}

impl NewKey {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>, target: Target, existing: &[Property]) {
        ui.add_space(6.0);
        let is_set = |key: &str| {
            existing
                .iter()
                .any(|property| property.key == key && property.value.is_some())
        };
        if self.drafted.as_deref().is_some_and(is_set) {
            *self = Self::default();
        }
        if !self.is_open {
            self.is_open = widgets::toggle_button(ui, icon::PLUS, "Add a key", false).clicked();
            self.takes_focus = true;
            return;
        }

        let key_id = Id::new("new key");
        let key_width = label_width(ui);
        let activity = ui.horizontal(|ui| self.form(ui, key_id, key_width)).inner;
        if self.takes_focus {
            self.takes_focus = false;
            ui.memory_mut(|memory| memory.request_focus(key_id));
        }

        if activity.is_submitted {
            self.submit(view, target);
        } else if ui.input(|input| input.key_pressed(Key::Escape)) {
            view.forget_draft(self.draft(target));
            *self = Self::default();
        } else if activity.is_typed_in && (self.key.is_empty() || self.value.is_empty()) {
            view.forget_draft(self.draft(target));
        } else if activity.is_typed_in {
            let is_new = !is_set(&self.key);
            self.drafted = is_new.then(|| self.key.clone());
            view.type_draft(self.draft(target));
        }
        if let Some(reason) = &self.refused {
            widgets::refusal(ui, reason);
        }
    }

    fn form(&mut self, ui: &mut Ui, key_id: Id, key_width: f32) -> Activity {
        ui.spacing_mut().item_spacing.x = 3.0;
        let value_width = ui.available_width() - key_width - ROW_HEIGHT - 8.0;
        let value_id = key_id.with("value");

        let mut activity = Activity::default();
        let key = text_box(ui, &mut self.key, key_id, "New key", "key", key_width);
        activity.note(ui, &key);
        let value = text_box(
            ui,
            &mut self.value,
            value_id,
            "New value",
            "value",
            value_width,
        );
        activity.note(ui, &value);
        if widgets::icon_button(ui, icon::CHECK, "Add the key", false).clicked() {
            activity.is_submitted = true;
        }
        activity
    }

    fn draft(&self, target: Target) -> Draft {
        Draft {
            target,
            slot: DraftSlot::NewKey {
                key: self.key.clone(),
            },
            text: self.value.clone(),
        }
    }

    fn submit(&mut self, view: &mut View<'_>, target: Target) {
        let draft = self.draft(target);
        match view.files.after(|edit| draft.apply(edit)) {
            Ok(_) => {
                view.commit_draft(draft);
                *self = Self::default();
            }
            Err(refusal) => {
                view.forget_draft(draft);
                self.refused = Some(refusal.0);
            }
        }
    }
}

fn text_box(
    ui: &mut Ui,
    text: &mut String,
    id: Id,
    label: &str,
    hint: &'static str,
    width: f32,
) -> Response {
    let edit = TextEdit::singleline(text)
        .id(id)
        .hint_text(hint)
        .margin(Margin::symmetric(6, 3));
    let response = ui.add_sized([width, ROW_HEIGHT], edit);
    ui.ctx()
        .accesskit_node_builder(id, |node| node.set_label(label));
    response
}
