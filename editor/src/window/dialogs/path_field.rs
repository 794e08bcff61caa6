//! A path that is typed, or picked in the system's own dialog.

use std::path::PathBuf;

use egui::{TextEdit, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::job::Job;
use ozforge_panels::theme::{ROW_HEIGHT, tokens};
use ozforge_panels::widgets;

use super::system_picker::Pick;
use crate::typed_path;

#[derive(Default)]
pub(crate) struct PathField {
    text: String,
    /// The system's picker runs on a thread of its own, so that the window keeps painting.
    browsing: Option<Job<Option<PathBuf>>>,
    browse_gave_nothing: bool,
    has_been_shown: bool,
}

impl PathField {
    pub fn holding(path: PathBuf) -> Self {
        Self {
            text: path.display().to_string(),
            ..Self::default()
        }
    }

    pub fn path_to_read(&self) -> PathBuf {
        typed_path::to_read(self.text.trim().as_ref())
    }

    pub fn path_to_write(&self) -> PathBuf {
        typed_path::to_write(self.text.trim().as_ref())
    }

    /// Returns whether a path has just been picked.
    pub fn ui(&mut self, ui: &mut Ui, label: &str, pick: Pick) -> bool {
        let mut is_picked = false;
        if let Some(picked) = ozforge_panels::finish_job(ui, &mut self.browsing) {
            self.browse_gave_nothing = picked.is_none();
            if let Some(path) = picked {
                self.text = path.display().to_string();
                is_picked = true;
            }
        }

        ui.horizontal(|ui| {
            let edit = TextEdit::singleline(&mut self.text)
                .hint_text(label)
                .margin(egui::Margin::symmetric(6, 3));
            let field = ui.add_sized([ui.available_width() - 100.0, ROW_HEIGHT], edit);
            ui.ctx()
                .accesskit_node_builder(field.id, |node| node.set_label(label));
            if !self.has_been_shown {
                field.request_focus();
            }
            self.has_been_shown = !ui.is_sizing_pass();

            let browse = |ui: &mut Ui| widgets::text_button(ui, icon::FOLDER_OPEN, "Browse…");
            if ui.add_enabled(self.browsing.is_none(), browse).clicked() {
                let browse = pick.prepare(ui);
                self.browsing = Some(ozforge_panels::job(ui, move |_| browse()));
            }
        });
        if self.browse_gave_nothing {
            widgets::notice(
                ui,
                icon::INFO,
                tokens(ui).muted,
                "Nothing was picked. You can type the path instead.",
            );
        }
        is_picked
    }
}
