//! Adds a key that no schema knows to a def or a pawn.

use egui::{Key, TextEdit, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::Target;
use ozforge_core::draft::{Draft, DraftSlot};
use ozforge_core::field::Property;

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

impl NewKey {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>, target: Target, existing: &[Property]) {
        ui.add_space(6.0);
        let key_id = egui::Id::new("new key");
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
        let key_width = super::label_width(ui);
        let mut is_typed_in = false;
        let is_submitted = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let value_width = ui.available_width() - key_width - ROW_HEIGHT - 8.0;
            let mut field = |text: &mut String, id, label: &str, hint: &'static str, width| {
                let response = ui.add_sized(
                    [width, ROW_HEIGHT],
                    TextEdit::singleline(text)
                        .id(id)
                        .hint_text(hint)
                        .margin(egui::Margin::symmetric(6, 3)),
                );
                ui.ctx()
                    .accesskit_node_builder(id, |node| node.set_label(label));
                is_typed_in |= response.changed() || response.gained_focus();
                response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
            };
            field(&mut self.key, key_id, "New key", "key", key_width)
                | field(
                    &mut self.value,
                    key_id.with("value"),
                    "New value",
                    "value",
                    value_width,
                )
                | widgets::icon_button(ui, icon::CHECK, "Add the key", false).clicked()
        });
        if std::mem::take(&mut self.takes_focus) {
            ui.memory_mut(|memory| memory.request_focus(key_id));
        }
        if is_submitted.inner {
            self.submit(view, target);
        } else if ui.input(|input| input.key_pressed(Key::Escape)) {
            view.forget_draft(self.draft(target));
            *self = Self::default();
        } else if is_typed_in && (self.key.is_empty() || self.value.is_empty()) {
            view.forget_draft(self.draft(target));
        } else if is_typed_in {
            self.drafted = Some(self.key.clone()).filter(|key| !is_set(key));
            view.type_draft(self.draft(target));
        }
        if let Some(reason) = &self.refused {
            widgets::refusal(ui, reason);
        }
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
