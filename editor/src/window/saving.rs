//! Saves the project, and finds a way to when it cannot be saved where it is.

use ozforge_core::disk::{self, DiskError};
use ozforge_core::monster::export;
use ozforge_core::{FilePath, Refusal, outside, refactor};
use ozforge_panels::widgets;

use super::Editor;
use super::dialogs::{
    Afterwards, Departure, Dialog, FailedSave, Interrupted, Move, NewHome, Remedy,
};

impl Editor {
    /// Saves, and goes on with `then` only if every file was written.
    pub(super) fn save(&mut self, ctx: &egui::Context, then: Option<Departure>) {
        if !self.take_in_drafts(Interrupted::Save(then.clone())) {
            return;
        }
        if disk::is_missing(&self.session.project) {
            return self.ask_for_a_new_home(then);
        }
        let unrenewed = self.renew_exports();
        // Watchers miss things.
        if !self.reload(
            ctx,
            &disk::unsaved_paths(&self.session.project),
            Afterwards::Save(then.clone()),
        ) {
            return;
        }

        // If a name is taken in the new folder, the newcomers stay where they are, which loses nothing.
        _ = self.session.edit(
            "Move new files into the renamed world".to_owned(),
            refactor::finish_world_renames,
        );
        let revived: Vec<&str> = outside::deleted_outside(self.session.project.files())
            .map(FilePath::file_name)
            .collect();
        let revived = revived.join(", ");

        let held = match &mut self.safekeeping {
            Some(safekeeping) => safekeeping.recovery.hold_unsaved(&mut self.session.project),
            None => disk::hold_unsaved(&mut self.session.project),
        };
        let saved = held.and_then(|()| {
            self.keep_edits_now(true);
            disk::save(&mut self.session.project)
        });
        self.keep_edits_now(false);
        match saved {
            Ok(_) if let Some(cause) = unrenewed.first() => {
                self.complain(format!("Saved, but {cause}"));
            }
            Ok(0) => self.say("Nothing to save".to_owned()),
            Ok(_) if !revived.is_empty() => self.complain(format!(
                "Saved. Another program had deleted or renamed {revived}, which now exists again with your edits."
            )),
            Ok(count) => self.say(format!("Saved {}", widgets::counted(count, "file"))),
            Err(error) => return self.report_failed_save(error, then),
        }
        if let Some(departure) = then {
            self.leave(ctx, departure);
        }
    }

    /// Does nothing unless the project's settings ask for it. Returns why any export stays as it is.
    fn renew_exports(&mut self) -> Vec<Refusal> {
        let mut failures = Vec::new();
        if self.session.project.files().settings().export_on_save {
            let renewed = self.session.edit("Renew the exports".to_owned(), |edit| {
                failures = export::renew_all(edit);
                Ok(())
            });
            failures.extend(renewed.err());
        }
        failures
    }

    fn report_failed_save(&mut self, error: DiskError, then: Option<Departure>) {
        let cause = error.relative_to(self.session.project.root()).to_string();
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
                watcher
                    .and_then(|watcher| watcher.renamed_to())
                    .unwrap_or(old.clone())
            }
            None => self
                .settings
                .unused_project_folder(&format!("{} copy", self.session.name())),
        };
        self.dialog = Some(Dialog::NewHome(NewHome::new(missing_from, proposal, then)));
    }

    pub(super) fn move_home(&mut self, ctx: &egui::Context, home: NewHome, choice: Move) {
        let old_root = self.session.project.root().to_owned();
        let moved = match &choice {
            Move::Follow(folder) => disk::relocate(&mut self.session.project, folder).map(|()| 0),
            Move::WriteInto(folder) => disk::save_as(&mut self.session.project, folder),
        };
        let left_out = match moved {
            Ok(left_out) => left_out,
            Err(error) => return self.report_failed_save(error, home.then),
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
        } else if self.reload(
            ctx,
            std::slice::from_ref(&root),
            Afterwards::Save(home.then.clone()),
        ) {
            self.save(ctx, home.then);
            if self.dialog.is_none() {
                self.say(format!("Saved in {}", root.display()));
            }
        }
    }
}
