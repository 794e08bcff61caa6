//! What a save would write, and taking it back file by file.

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::{Target, changes};

use crate::View;
use crate::widgets::{self, Diff};

#[derive(Default)]
pub struct Changes {
    diff: Diff,
    /// The revision that the diff was made from.
    built: Option<u64>,
}

impl Changes {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        if self.built.replace(view.files.revision()) != Some(view.files.revision()) {
            self.diff = Diff::new(changes::unsaved(view.files));
        }
        if self.diff.file_count() == 0 {
            return widgets::empty_state(
                ui,
                icon::GIT_DIFF,
                "Nothing unsaved",
                "Every line that a save would change shows here.",
            );
        }
        let clicked = self.diff.show(ui, 80.0, |ui, change| {
            let button = widgets::toggle_button(ui, icon::ARROW_COUNTER_CLOCKWISE, "Revert", false)
                .on_hover_text("Make the file what the disk holds; this can be undone");
            let file = change.file;
            let name = change
                .new_path
                .as_ref()
                .or(change.old_path.as_ref())
                .map_or("", |path| path.file_name());
            widgets::name(&button, format!("Revert {name}"));
            if button.clicked() {
                view.edit(format!("Revert {name}"), move |edit| {
                    changes::revert(edit, file)
                });
            }
        });
        if let Some((change, line)) = clicked
            && let Some(document) = view.files.get(change.file)
        {
            let start = document
                .lines()
                .span(document.bytes(), line)
                .unwrap_or_default()
                .start;
            view.open_at(
                Target {
                    file: change.file,
                    item: document.item_at(start),
                },
                start..start,
            );
        }
    }
}
