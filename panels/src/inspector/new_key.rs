//! Adds a key that no schema knows to a def or a pawn.

use egui::{Key, TextEdit, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::field::Property;
use ozforge_core::{Target, properties};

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
}

impl NewKey {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>, target: Target, existing: &[Property]) {
        ui.add_space(6.0);
        let key_id = egui::Id::new("new key");
        if !self.is_open {
            self.is_open = widgets::toggle_button(ui, icon::PLUS, "Add a key", false).clicked();
            self.takes_focus = true;
            return;
        }
        let key_width = super::label_width(ui);
        let is_submitted = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let value_width = ui.available_width() - key_width - ROW_HEIGHT - 8.0;
            let mut field = |text: &mut String, id, label: &str, hint: &'static str, width| {
                let response = ui.add_sized(
                    [width, ROW_HEIGHT],
                    TextEdit::singleline(text).id(id).hint_text(hint).margin(egui::Margin::symmetric(6, 3)),
                );
                ui.ctx().accesskit_node_builder(id, |node| node.set_label(label));
                response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
            };
            field(&mut self.key, key_id, "New key", "key", key_width)
                | field(&mut self.value, key_id.with("value"), "New value", "value", value_width)
                | widgets::icon_button(ui, icon::CHECK, "Add the key", false).clicked()
        });
        if std::mem::take(&mut self.takes_focus) {
            ui.memory_mut(|memory| memory.request_focus(key_id));
        }
        if is_submitted.inner {
            self.submit(view, target, existing);
        } else if ui.input(|input| input.key_pressed(Key::Escape)) {
            *self = Self::default();
        }
        if let Some(reason) = &self.refused {
            widgets::refusal(ui, reason);
        }
    }

    fn submit(&mut self, view: &mut View<'_>, target: Target, existing: &[Property]) {
        self.refused = if existing.iter().any(|property| property.key == self.key && property.value.is_some())
        {
            Some(format!("`{}` is already set above", self.key))
        } else {
            properties::preview(view.files, target, &self.key, Some(&self.value))
                .err()
                .map(|refusal| refusal.to_string())
        };
        if self.refused.is_none() {
            let Self { key, value, .. } = std::mem::take(self);
            view.edit(format!("Add {key}"), move |edit| properties::set(edit, target, &key, Some(&value)));
        }
    }
}
