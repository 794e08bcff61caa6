//! What a save would write, and taking it back file by file.

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::job::Job;
use ozforge_core::{Files, Target, changes};

use crate::widgets::{self, Diff};
use crate::{View, loader};

#[derive(Default)]
pub struct Changes {
    diff: Diff,
    /// The revision that the latest comparison is of.
    built: Option<u64>,
    comparing: Option<Job<Diff>>,
}

impl Changes {
    /// The old diff stays on show until the new one is ready.
    fn compare(&mut self, ctx: &egui::Context, files: &Files) {
        if let Some(diff) = loader::finish_job(ctx, &mut self.comparing) {
            self.diff = diff;
        }
        if self.comparing.is_none() && self.built != Some(files.revision()) {
            self.built = Some(files.revision());
            let files = files.clone();
            self.comparing = Some(loader::job(ctx, move |_| {
                Diff::new(changes::unsaved(&files))
            }));
        }
        if self.comparing.is_some() {
            loader::note_waiting(ctx);
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        self.compare(ui, view.files);
        if self.diff.file_count() == 0 && self.comparing.is_none() {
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
