//! Plays one of the project's sounds at a time, off the window's thread.

use ozforge_core::FileId;
use ozforge_core::job::Job;

use super::Editor;
use crate::sound;

impl Editor {
    /// Stops the sound if it is the one that plays, and else plays it in that one's place.
    pub(super) fn toggle_sound(&mut self, ctx: &egui::Context, file: FileId) {
        let session = &mut self.session;
        session.sound = None;
        let files = session.project.files().clone();
        let Some(name) = files.get(file).map(|it| it.path().file_name().to_owned()) else {
            return;
        };
        if session.state.sounding.take() == Some(file) {
            return self.say(format!("Stopped {name}"));
        }

        self.say(format!("Playing {name}"));
        let play = move |progress: &_| {
            let bytes = files.read(file).map_err(anyhow::Error::from);
            match bytes.and_then(|bytes| sound::play(bytes, progress)) {
                Ok(()) => Ok(format!("Played {name}")),
                Err(error) => Err(format!("{name} cannot be played: {error:#}")),
            }
        };
        let ctx = ctx.clone();
        self.session.sound = Some(Job::start(play, move || ctx.request_repaint()));
        self.session.state.sounding = Some(file);
    }

    /// Says how the sound ended, once it has.
    pub(super) fn follow_sound(&mut self, ctx: &egui::Context) {
        let Some(outcome) = Job::outcome(&mut self.session.sound) else {
            return;
        };
        self.session.state.sounding = None;
        ctx.request_repaint();
        match outcome {
            // Whatever has been said since it began is the later news.
            Ok(Ok(_)) if !self.status.text.starts_with("Playing ") => {}
            Ok(Ok(message)) => self.say(message),
            Ok(Err(message)) => self.complain(message),
            Err(fault) => self.refuse(&fault),
        }
    }
}
