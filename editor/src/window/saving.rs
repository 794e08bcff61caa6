//! Saves the project, and finds a way to when it cannot be saved where it is.

use std::path::{Path, PathBuf};

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::disk::{self, DiskError};
use ozforge_core::{FilePath, Project, outside, refactor};
use ozforge_panels::theme::tokens;
use ozforge_panels::widgets;

use super::Editor;
use super::conflicts::Afterwards;
use super::dialogs::{Departure, Dialog};
use super::drafts::Interrupted;
use super::path_field::{PathField, pick_folder};

/// A save that wrote nothing.
pub(super) struct FailedSave {
    cause: String,
    then: Option<Departure>,
}

#[derive(Clone, Copy)]
pub(super) enum Remedy {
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
pub(super) struct NewHome {
    /// Where the project was, if it is there no longer.
    missing_from: Option<PathBuf>,
    field: PathField,
    /// The folder that was last looked at, and how many of the project's files it has.
    looked_at: Option<(PathBuf, usize)>,
    then: Option<Departure>,
}

pub(super) enum Move {
    Follow(PathBuf),
    WriteInto(PathBuf),
}

impl NewHome {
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
                "The whole project is written into this folder, and you go on working there.".to_owned(),
            ),
        };
        ui.heading(title);
        ui.colored_label(tokens(ui).muted, advice);
        self.field.ui(ui, "Folder", pick_folder);

        let folder = self.field.path();
        let is_chosen = !folder.as_os_str().is_empty();
        let found = if is_chosen { self.count_found(project, &folder) } else { 0 };
        let follows = found > 0 && self.missing_from.is_some();
        if follows {
            let files = project.files();
            let all = files.iter().filter(|&(file, _)| files.saved(file).is_some()).count().max(found);
            let note = format!("It has {found} of the project's {}.", widgets::counted(all, "saved file"));
            widgets::notice(ui, icon::CHECK_CIRCLE, tokens(ui).good, &note);
        } else if found > 0 {
            widgets::refusal(ui, "this folder already has a project, which is never overwritten");
        } else if is_chosen && self.missing_from.is_some() {
            let note = "The project is not there. It can be written anew, without the pictures, models and sounds that went with its folder.";
            widgets::notice(ui, icon::WARNING, tokens(ui).warning, note);
        }

        let verb = if follows { "Save there" } else { "Write it there" };
        match widgets::dialog_buttons(ui, &[verb, "Cancel"], follows || is_chosen && found == 0)? {
            0 if follows => Some(Some(Move::Follow(folder))),
            0 => Some(Some(Move::WriteInto(folder))),
            _ => Some(None),
        }
    }

    fn count_found(&mut self, project: &Project, folder: &Path) -> usize {
        self.looked_at.take_if(|(old, _)| old != folder);
        self.looked_at.get_or_insert_with(|| (folder.to_owned(), disk::count_found_in(project, folder))).1
    }
}

impl Editor {
    /// Saves, and goes on with `then` only if every file was written.
    pub(super) fn save(&mut self, ctx: &egui::Context, then: Option<Departure>) {
        if !self.take_in_drafts(Interrupted::Save(then.clone())) {
            return;
        }
        if disk::is_missing(&self.session.project) {
            return self.ask_for_a_new_home(then);
        }
        // Watchers miss things.
        if !self.reload(ctx, &disk::unsaved_paths(&self.session.project), Afterwards::Save(then.clone())) {
            return;
        }

        // If a name is taken in the new folder, the newcomers stay where they are, which loses nothing.
        _ = self
            .session
            .edit("Move new files into the renamed world".to_owned(), refactor::finish_world_renames);
        let revived: Vec<&str> =
            outside::deleted_outside(self.session.project.files()).map(FilePath::file_name).collect();
        let revived = revived.join(", ");

        let saved = disk::hold_unsaved(&mut self.session.project).and_then(|()| {
            self.keep_edits_now(true);
            disk::save(&mut self.session.project)
        });
        self.keep_edits_now(false);
        match saved {
            Ok(0) => self.say("Nothing to save".to_owned()),
            Ok(_) if !revived.is_empty() => self.complain(format!(
                "Saved. Another program had deleted or renamed {revived}, which now exists again with your edits."
            )),
            Ok(count) => self.say(format!("Saved {}", widgets::counted(count, "file"))),
            Err(error) => return self.report_failed_save(&error, then),
        }
        if let Some(departure) = then {
            self.leave(ctx, departure);
        }
    }

    fn report_failed_save(&mut self, error: &DiskError, then: Option<Departure>) {
        let root = format!("{}{}", self.session.project.root().display(), std::path::MAIN_SEPARATOR);
        let cause = error.to_string();
        let cause = cause.strip_prefix(&root).unwrap_or(&cause).to_owned();
        self.complain("Nothing was saved".to_owned());
        self.dialog = Some(Dialog::FailedSave(FailedSave { cause, then }));
    }

    pub(super) fn remedy(&mut self, ctx: &egui::Context, failed: FailedSave, remedy: Remedy) {
        match remedy {
            Remedy::TryAgain => self.save(ctx, failed.then),
            Remedy::SaveAs => self.ask_for_a_new_home(failed.then),
        }
    }

    pub(super) fn ask_for_a_new_home(&mut self, then: Option<Departure>) {
        let root = self.session.project.root();
        let missing_from = disk::is_missing(&self.session.project).then(|| root.to_owned());
        let proposal = match &missing_from {
            Some(old) => {
                let watcher = self.safekeeping.as_ref().and_then(|it| it.watcher.as_ref());
                watcher.and_then(|watcher| watcher.renamed_to()).unwrap_or(old.clone())
            }
            None => self.settings.unused_project_folder(&format!("{} copy", self.session.name())),
        };
        let field = PathField::holding(proposal);
        self.dialog = Some(Dialog::NewHome(NewHome { missing_from, field, looked_at: None, then }));
    }

    pub(super) fn move_home(&mut self, ctx: &egui::Context, home: NewHome, choice: Move) {
        let old_root = self.session.project.root().to_owned();
        let moved = match &choice {
            Move::Follow(folder) => disk::relocate(&mut self.session.project, folder).map(|()| 0),
            Move::WriteInto(folder) => disk::save_as(&mut self.session.project, folder),
        };
        let left_out = match moved {
            Ok(left_out) => left_out,
            Err(error) => return self.report_failed_save(&error, home.then),
        };

        let root = self.session.project.root().to_owned();
        self.session.follow_root(&old_root);
        self.settings.remember(&self.session.path);
        self.store_settings();
        // The edits are kept under the new path before the copy under the old one goes.
        let old_safekeeping = self.safekeeping.take();
        self.start_safekeeping(ctx);
        self.keep_edits_now(false);
        if let Some(mut old) = old_safekeeping {
            old.recovery.discard();
        }

        if left_out > 0 {
            let missing = widgets::counted(left_out, "file");
            self.complain(format!(
                "Wrote the project to {}, without {missing} that went with its folder",
                root.display()
            ));
        } else if self.reload(ctx, std::slice::from_ref(&root), Afterwards::Save(home.then.clone())) {
            self.save(ctx, home.then);
            if self.dialog.is_none() {
                self.say(format!("Saved in {}", root.display()));
            }
        }
    }
}
