//! Says that a save failed, and asks for another folder to save in.

use std::path::{Path, PathBuf};

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::{Project, disk};
use ozforge_panels::theme::tokens;
use ozforge_panels::widgets;

use super::next_steps::Departure;
use super::path_field::PathField;
use super::system_picker::Pick;

/// A save that wrote nothing.
pub(crate) struct FailedSave {
    pub cause: String,
    pub then: Option<Departure>,
}

#[derive(Clone, Copy)]
pub(crate) enum Remedy {
    TryAgain,
    SaveAs,
}

impl FailedSave {
    /// `Some(None)` when it is closed.
    pub fn ui(&self, ui: &mut Ui) -> Option<Option<Remedy>> {
        ui.heading("Nothing was saved");
        ui.label(&self.cause);
        ui.colored_label(
            tokens(ui).muted,
            "The files on disk are as they were, and your edits are still here.",
        );
        let pressed = widgets::dialog_buttons(ui, &["Try again", "Save as…", "Close"], true)?;
        Some([Some(Remedy::TryAgain), Some(Remedy::SaveAs), None][pressed])
    }
}

/// Asks for the folder that the project has been moved to, or for a new one to write it into.
pub(crate) struct NewHome {
    /// Where the project was, if it is there no longer.
    missing_from: Option<PathBuf>,
    field: PathField,
    /// The folder that was last looked at, and how many of the project's files it has.
    looked_at: Option<(PathBuf, usize)>,
    pub then: Option<Departure>,
}

pub(crate) enum Move {
    Follow(PathBuf),
    WriteInto(PathBuf),
}

impl NewHome {
    pub fn new(missing_from: Option<PathBuf>, proposal: PathBuf, then: Option<Departure>) -> Self {
        Self {
            missing_from,
            field: PathField::holding(proposal),
            looked_at: None,
            then,
        }
    }

    /// `Some(None)` when it is cancelled.
    pub fn ui(&mut self, ui: &mut Ui, project: &Project) -> Option<Option<Move>> {
        let (title, advice) = match &self.missing_from {
            Some(old) => (
                "Where is the project?",
                format!(
                    "It is no longer at {}. Choose the folder that it was moved to, or one to write it into.",
                    old.display()
                ),
            ),
            None => (
                "Save as",
                "The whole project is written into this folder, and you go on working there."
                    .to_owned(),
            ),
        };
        ui.heading(title);
        ui.colored_label(tokens(ui).muted, advice);
        self.field.ui(ui, "Folder", Pick::Folder);

        let folder = self.field.path_to_write();
        let is_chosen = !folder.as_os_str().is_empty();
        let found = if is_chosen {
            self.count_found(project, &folder)
        } else {
            0
        };
        let follows = found > 0 && self.missing_from.is_some();
        if follows {
            let files = project.files();
            let all = files
                .iter()
                .filter(|&(file, _)| files.saved(file).is_some())
                .count()
                .max(found);
            let note = format!(
                "It has {found} of the project's {}.",
                widgets::counted(all, "saved file")
            );
            widgets::notice(ui, icon::CHECK_CIRCLE, tokens(ui).good, &note);
        } else if found > 0 {
            widgets::refusal(
                ui,
                "this folder already has a project, which is never overwritten",
            );
        } else if is_chosen && self.missing_from.is_some() {
            let note = "The project is not there. It can be written anew, without the pictures, models and sounds that went with its folder.";
            widgets::notice(ui, icon::WARNING, tokens(ui).warning, note);
        }

        let verb = if follows {
            "Save there"
        } else {
            "Write it there"
        };
        let is_ready = follows || (is_chosen && found == 0);
        match widgets::dialog_buttons(ui, &[verb, "Cancel"], is_ready)? {
            0 if follows => Some(Some(Move::Follow(folder))),
            0 => Some(Some(Move::WriteInto(folder))),
            _ => Some(None),
        }
    }

    fn count_found(&mut self, project: &Project, folder: &Path) -> usize {
        if let Some((old, count)) = &self.looked_at
            && old == folder
        {
            return *count;
        }
        let count = disk::count_found_in(project, folder);
        self.looked_at = Some((folder.to_owned(), count));
        count
    }
}
