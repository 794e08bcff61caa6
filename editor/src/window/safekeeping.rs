//! Saving, reloading and recovering: all that keeps the files and the editor in step.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::Ui;
use ozforge_core::disk::{self, DiskError};
use ozforge_core::merge::Side;
use ozforge_core::outside::{self, Conflict};
use ozforge_core::recovery::{Abandoned, Recovery};
use ozforge_panels::theme::tokens;
use ozforge_panels::widgets::{self, Diff};

use super::Editor;
use super::dialogs::{Departure, Dialog, list_paths};
use super::watcher::Watcher;

/// How long an edit may wait to be kept.
const KEEP_WITHIN: Duration = Duration::from_millis(700);

pub(super) struct Safekeeping {
    watcher: Option<Watcher>,
    pub recovery: Recovery,
    /// The project's revision that was last kept, and when it first differed from that.
    kept: (u64, Option<Instant>),
}

/// Conflicts to ask about, the last first.
pub(super) struct Conflicts {
    waiting: Vec<Conflict>,
    shown: Option<[Diff; 2]>,
    /// The save that ran into them, and what was to follow it.
    saving: Option<Option<Departure>>,
}

#[derive(Clone, Copy)]
pub(super) enum Recover {
    Restore,
    RollBack,
    Discard,
}

impl Editor {
    pub(super) fn start_safekeeping(&mut self, ctx: &egui::Context) {
        let watcher = Watcher::start(ctx, &self.session.path);
        if let Err(error) = &watcher {
            self.complain(format!("Outside changes will be noticed only on saving: {error}"));
        }
        let recovery = Recovery::new(&self.settings.folders.config.join("recovery"), &self.session.path);
        self.dialog = recovery.abandoned().map(Dialog::Recovery);
        self.safekeeping = Some(Safekeeping {
            watcher: watcher.ok(),
            recovery,
            kept: (self.session.project.files().revision(), None),
        });
    }

    pub(super) fn keep_safe(&mut self, ctx: &egui::Context) {
        let is_busy = self.dialog.is_some() || ctx.input(|input| input.pointer.any_down());
        let watcher = self.safekeeping.as_ref().and_then(|it| it.watcher.as_ref()).filter(|_| !is_busy);
        if let Some(paths) = watcher.map(|watcher| watcher.take(ctx)).filter(|paths| !paths.is_empty()) {
            self.reload(ctx, &paths, None);
        }
        let revision = self.session.project.files().revision();
        let Some(Safekeeping { kept, .. }) = self.safekeeping.as_mut().filter(|it| it.kept.0 != revision)
        else {
            return;
        };
        match KEEP_WITHIN.checked_sub(kept.1.get_or_insert_with(Instant::now).elapsed()) {
            Some(left) => ctx.request_repaint_after(left),
            None => self.keep_edits(false, false),
        }
    }

    pub(super) fn keep_edits(&mut self, is_saving: bool, waits: bool) {
        let (files, Some(Safekeeping { recovery, kept, .. })) =
            (self.session.project.files(), &mut self.safekeeping)
        else {
            return;
        };
        *kept = (files.revision(), None);
        if let Err(error) =
            recovery.keep(files, is_saving).and_then(|()| if waits { recovery.flush() } else { Ok(()) })
        {
            self.complain(format!("Unsaved edits cannot be kept for recovery: {error}"));
        }
    }

    /// Returns whether all could be taken in.
    fn reload(&mut self, ctx: &egui::Context, paths: &[PathBuf], saving: Option<Option<Departure>>) -> bool {
        let reloaded = outside::reload(&mut self.session.project, paths, &self.session.state.selection);
        if reloaded.count > 0 {
            self.say(format!("Reloaded {}", widgets::counted(reloaded.count, "file")));
            ctx.request_repaint();
        }
        let is_clear = reloaded.conflicts.is_empty();
        if !is_clear {
            self.dialog =
                Some(Dialog::Conflicts(Conflicts { waiting: reloaded.conflicts, shown: None, saving }));
            ctx.request_repaint();
        }
        is_clear
    }

    /// Saves, and goes on with `then` only if every file was written.
    pub(super) fn save(&mut self, ctx: &egui::Context, then: Option<Departure>) {
        // Watchers miss things.
        if !self.reload(ctx, &disk::unsaved_paths(&self.session.project), Some(then.clone())) {
            return;
        }
        let saved = disk::hold_unsaved(&mut self.session.project).and_then(|()| {
            self.keep_edits(true, true);
            disk::save(&mut self.session.project)
        });
        self.keep_edits(false, true);
        match saved {
            Ok(count) => {
                self.say(if count == 0 {
                    "Nothing to save".to_owned()
                } else {
                    format!("Saved {}", widgets::counted(count, "file"))
                });
                then.into_iter().for_each(|departure| self.leave(ctx, departure));
            }
            Err(error) => {
                let advice = if matches!(error, DiskError::ChangedOutside(_)) {
                    " Save again to merge the two."
                } else {
                    ""
                };
                let cause =
                    format!("{error}\n\nThe file on disk is whole, and your edits are still here.{advice}");
                self.dialog = Some(Dialog::Failure { title: "Not everything was saved", cause });
            }
        }
    }

    pub(super) fn resolve(&mut self, ctx: &egui::Context, mut conflicts: Conflicts, side: Side) {
        let (project, selection) = (&mut self.session.project, &self.session.state.selection);
        if let Some(Err(refusal)) =
            conflicts.waiting.pop().map(|conflict| conflict.resolve(project, side, selection))
        {
            return self.complain(widgets::sentence(&refusal.0));
        }
        match conflicts.saving {
            _ if !conflicts.waiting.is_empty() => {
                self.dialog = Some(Dialog::Conflicts(Conflicts { shown: None, ..conflicts }))
            }
            Some(then) => self.save(ctx, then),
            None => {}
        }
    }

    pub(super) fn recover(&mut self, ctx: &egui::Context, abandoned: Abandoned, choice: Recover) {
        let restore = |edit: &mut ozforge_core::Edit<'_>| match choice {
            Recover::Discard => Ok(()),
            _ => abandoned.restore(edit, matches!(choice, Recover::RollBack)),
        };
        if let Err(refusal) = self.session.edit("Recover".to_owned(), restore) {
            let cause = format!(
                "{}\n\nThe edits are still kept, and will be offered again.",
                widgets::sentence(&refusal.0)
            );
            return self.dialog = Some(Dialog::Failure { title: "The edits were not recovered", cause });
        }
        // They are kept afresh before the old copy goes.
        let was_saving = abandoned.was_saving();
        self.keep_edits(was_saving, true);
        abandoned.discard();
        if was_saving {
            self.save(ctx, None);
        }
        self.dialog = self
            .dialog
            .take()
            .or_else(|| self.safekeeping.as_ref()?.recovery.abandoned().map(Dialog::Recovery));
    }
}

impl Conflicts {
    /// `Some(None)` puts the question off.
    pub fn ui(&mut self, ui: &mut Ui) -> Option<Option<Side>> {
        let Some(conflict) = self.waiting.last() else { return Some(None) };
        ui.set_width(ui.content_rect().width().min(940.0) - 60.0);
        ui.heading("Another program changed the same lines");
        ui.monospace(conflict.path().as_str());
        let diffs =
            self.shown.get_or_insert_with(|| conflict.changes().map(|change| Diff::new(vec![change])));
        ui.columns(2, |columns| {
            for ((ui, diff), title) in columns.iter_mut().zip(diffs).zip(["Mine", "Theirs, on disk"]) {
                ui.label(title);
                let size = egui::vec2(ui.available_width(), (ui.content_rect().height() - 240.0).min(300.0));
                ui.push_id(title, |ui| ui.allocate_ui(size, |ui| diff.show(ui, 0.0, |_, _| {})));
            }
        });
        conflict.why_locked().iter().for_each(|reason| widgets::refusal(ui, reason));
        ui.colored_label(
            tokens(ui).muted,
            "Changes that do not clash are kept from both. You can undo the choice.",
        );
        let labels = ["Decide later", "Take theirs", "Keep mine"];
        let offered = &labels[..if conflict.why_locked().is_some() { 2 } else { 3 }];
        widgets::dialog_buttons(ui, offered, true)
            .map(|pressed| [None, Some(Side::Theirs), Some(Side::Mine)][pressed])
    }
}

/// `Some(None)` leaves the edits to be offered at the next start.
pub(super) fn offer(ui: &mut Ui, abandoned: &Abandoned) -> Option<Option<Recover>> {
    let (title, labels, second) = match abandoned.was_saving() {
        true => ("A save was cut short", ["Complete the save", "Roll it back", "Not now"], Recover::RollBack),
        false => (
            "Ozforge closed with unsaved edits",
            ["Restore them", "Discard them", "Not now"],
            Recover::Discard,
        ),
    };
    ui.heading(title);
    list_paths(ui, abandoned.paths());
    widgets::dialog_buttons(ui, &labels, true)
        .map(|pressed| [Some(Recover::Restore), Some(second), None][pressed])
}
