//! Starts the import of a dropped model, and takes in what an import or export came to.

use std::sync::Arc;

use ozforge_core::Refusal;

use super::Editor;
use super::dialogs::{Dialog, Outcome, Transfer};

impl Editor {
    pub(super) fn take_dropped_file(&mut self, ctx: &egui::Context) {
        let dropped = ctx.input(|input| {
            input
                .raw
                .dropped_files
                .first()
                .map(|file| file.path().to_owned())
        });
        if let Some(path) = dropped
            && self.dialog.is_none()
        {
            self.dialog = Some(Dialog::Transfer(Transfer::read(ctx, path)));
        }
    }

    pub(super) fn finish_transfer(&mut self, result: Result<Outcome, Refusal>) {
        match result {
            Ok(Outcome::Read(source)) => self.session.state.importing = Some(Arc::new(source)),
            Ok(Outcome::Written(message)) => self.say(message),
            Err(Refusal(cause)) => {
                self.dialog = Some(Dialog::Failure {
                    title: "That did not work",
                    cause,
                })
            }
        }
    }
}
