//! Offers back the edits of an editor that crashed.

use ozforge_core::disk;
use ozforge_core::recovery::Abandoned;
use ozforge_panels::widgets;

use super::Editor;
use super::dialogs::{Afterwards, Dialog, Recover};

impl Editor {
    pub(super) fn offer_recovery(&mut self) {
        let abandoned = self
            .safekeeping
            .as_ref()
            .and_then(|it| it.recovery.abandoned());
        self.dialog = abandoned.map(Dialog::Recovery);
    }

    pub(super) fn recover(&mut self, ctx: &egui::Context, abandoned: Abandoned, choice: Recover) {
        if choice != Recover::Discard {
            let rolls_back = choice == Recover::RollBack;
            if let Err(refusal) = self.session.edit("Recover".to_owned(), |edit| {
                abandoned.restore(edit, rolls_back)
            }) {
                let reason = widgets::sentence(&refusal.0);
                let cause =
                    format!("{reason}\n\nThe edits are still kept, and will be offered again.");
                self.dialog = Some(Dialog::Failure {
                    title: "The edits were not recovered",
                    cause,
                });
                return;
            }
            for draft in abandoned.drafts(self.session.project.files()) {
                self.session.open_target(draft.target);
                self.session.state.drafts.set_aside(draft);
            }
        }

        // They are kept afresh before the old copy goes.
        let was_saving = abandoned.was_saving();
        self.keep_edits_now(was_saving);
        abandoned.discard();

        if was_saving {
            self.save(ctx, None);
        } else {
            // This finds the edits that clash with what has been done to their files since the crash.
            self.reload(
                ctx,
                &disk::unsaved_paths(&self.session.project),
                Afterwards::Nothing,
            );
        }
        if self.dialog.is_none() {
            self.offer_recovery();
        }
    }
}
