//! Keeps the editor in step with the disk, and its unsaved work in the recovery file.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ozforge_core::outside::Reloaded;
use ozforge_core::recovery::Recovery;
use ozforge_core::{disk, outside};
use ozforge_panels::widgets;

use super::Editor;
use super::dialogs::{Afterwards, Conflicts, Dialog};
use super::session::Session;
use super::watcher::Watcher;

/// How long an edit may wait to be kept.
const KEEP_WITHIN: Duration = Duration::from_millis(700);
const TYPING_PAUSE: Duration = Duration::from_secs(2);

pub(super) struct Safekeeping {
    pub watcher: Option<Watcher>,
    pub recovery: Recovery,
    /// The revisions of the files and of the drafts that were last kept.
    kept: [u64; 2],
    /// When they first differed from those.
    changed_at: Option<Instant>,
    was_missing: bool,
    /// When a key was last typed in the Source tab.
    typed_at: Option<Instant>,
}

fn revisions(session: &Session) -> [u64; 2] {
    [
        session.project.files().revision(),
        session.state.drafts.revision(),
    ]
}

impl Editor {
    pub(super) fn start_safekeeping(&mut self, ctx: &egui::Context) {
        let watcher = Watcher::start(ctx, &self.session.path);
        if let Err(error) = &watcher {
            self.complain(format!(
                "Outside changes will be noticed only on saving: {error}"
            ));
        }
        self.safekeeping = Some(Safekeeping {
            watcher: watcher.ok(),
            recovery: Recovery::new(
                &self.settings.folders.config.join("recovery"),
                &self.session.path,
            ),
            kept: revisions(&self.session),
            changed_at: None,
            was_missing: false,
            typed_at: None,
        });
    }

    pub(super) fn follow_the_disk(&mut self, ctx: &egui::Context) {
        // A dialog or a drag holds on to the files as they were when it began. A conflict, though, is
        // about the disk as it is now.
        let is_asking = matches!(self.dialog, Some(Dialog::Conflicts(_)));
        if self.has_modal(ctx) && !is_asking || ctx.input(|input| input.pointer.any_down()) {
            return;
        }
        let is_typing = self.is_typing(ctx);
        let Some(Safekeeping {
            watcher: Some(watcher),
            was_missing,
            ..
        }) = &mut self.safekeeping
        else {
            return;
        };

        // Unsaved files wait until the typing is over: a question about one would take the keyboard away.
        let Session { project, state, .. } = &self.session;
        let must_wait = |touched: &Path| {
            let files = project.files();
            let drafted = state.drafts.typing().map(|draft| draft.target.file);
            let mut unsaved = files
                .unsaved()
                .map(|(file, _)| file)
                .chain(drafted)
                .filter_map(|file| files.saved(file));
            is_typing
                && unsaved.any(|saved| {
                    project
                        .root()
                        .join(saved.path().as_str())
                        .starts_with(touched)
                })
        };
        let touched = watcher.take(must_wait);

        let Session {
            project, reloading, ..
        } = &mut self.session;
        reloading.add(touched);
        let Some(reload) = reloading.follow(ctx, project.files()) else {
            return;
        };

        let is_missing = disk::is_missing(project);
        let has_returned = *was_missing && !is_missing;
        *was_missing = is_missing;
        if is_missing {
            self.complain(
                "The project's folder is gone. Your edits are safe here, and Save will ask where it is."
                    .to_owned(),
            );
        } else if has_returned {
            self.say("The project's folder is back".to_owned());
        }

        let reloaded = reload.finish(&mut self.session.project);
        match self.dialog.take() {
            Some(Dialog::Conflicts(asked)) => self.ask_afresh(ctx, asked.afterwards),
            _ => _ = self.report_reload(ctx, reloaded, Afterwards::Nothing),
        }
        ctx.request_repaint();
    }

    /// The disk has changed under an open question, so its conflicts may be others now, or none.
    fn ask_afresh(&mut self, ctx: &egui::Context, afterwards: Afterwards) {
        let paths = disk::unsaved_paths(&self.session.project);
        let is_settled = self.reload(ctx, &paths, afterwards.clone());
        if is_settled && let Afterwards::Save(then) = afterwards {
            self.save(ctx, then);
        }
    }

    /// In a box, that is until it is left. The Source tab is never left, so there a pause ends it.
    fn is_typing(&mut self, ctx: &egui::Context) -> bool {
        let Some(safekeeping) = &mut self.safekeeping else {
            return false;
        };
        let has_text = ctx.input(|input| {
            input
                .events
                .iter()
                .any(|event| matches!(event, egui::Event::Text(_)))
        });
        if has_text && ozforge_panels::source_has_focus(ctx) {
            safekeeping.typed_at = Some(Instant::now());
        }
        let pause_left = safekeeping
            .typed_at
            .and_then(|at| TYPING_PAUSE.checked_sub(at.elapsed()));
        if let Some(left) = pause_left {
            ctx.request_repaint_after(left);
        }
        pause_left.is_some() || self.session.state.drafts.typing().is_some()
    }

    /// Returns whether all could be taken in. If not, it asks, and then goes on with `afterwards`.
    pub(super) fn reload(
        &mut self,
        ctx: &egui::Context,
        paths: &[PathBuf],
        afterwards: Afterwards,
    ) -> bool {
        let reloaded = outside::reload(
            &mut self.session.project,
            paths,
            self.session.state.selection(),
        );
        self.report_reload(ctx, reloaded, afterwards)
    }

    fn report_reload(
        &mut self,
        ctx: &egui::Context,
        reloaded: Reloaded,
        afterwards: Afterwards,
    ) -> bool {
        if reloaded.count > 0 {
            self.say(format!(
                "Reloaded {}",
                widgets::counted(reloaded.count, "file")
            ));
        }
        if reloaded.conflicts.is_empty() {
            return true;
        }
        self.dialog = Some(Dialog::Conflicts(Conflicts::new(
            reloaded.conflicts,
            afterwards,
        )));
        ctx.request_repaint();
        false
    }

    pub(super) fn keep_edits_when_due(&mut self, ctx: &egui::Context) {
        let now = revisions(&self.session);
        let Some(safekeeping) = self.safekeeping.as_mut().filter(|it| it.kept != now) else {
            return;
        };
        let waited = safekeeping
            .changed_at
            .get_or_insert_with(Instant::now)
            .elapsed();
        match KEEP_WITHIN.checked_sub(waited) {
            Some(left) => ctx.request_repaint_after(left),
            None => self.keep_edits(false, |_| Ok(())),
        }
    }

    /// Returns once they are on the disk.
    pub(super) fn keep_edits_now(&mut self, is_saving: bool) {
        self.keep_edits(is_saving, Recovery::flush);
    }

    fn keep_edits(&mut self, is_saving: bool, then: fn(&mut Recovery) -> std::io::Result<()>) {
        let Some(safekeeping) = &mut self.safekeeping else {
            return;
        };
        safekeeping.kept = revisions(&self.session);
        safekeeping.changed_at = None;

        let recovery = &mut safekeeping.recovery;
        let started = recovery.keep_with_drafts(
            self.session.project.files(),
            self.session.state.drafts.all(),
            is_saving,
        );
        if let Err(error) = started.and_then(|()| then(recovery)) {
            self.complain(format!(
                "Unsaved edits cannot be kept for recovery: {error}"
            ));
        }
    }
}
