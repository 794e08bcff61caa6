//! An edit that a dialog works out in the background, to show what it will change before it is made.

use std::time::Duration;

use egui::{ProgressBar, Ui, vec2};
use ozforge_core::changes::{self, FileChange};
use ozforge_core::job::{Job, Progress};
use ozforge_core::{Edit, Files, PreparedEdit, Refusal};

use crate::theme::tokens;
use crate::widgets::{self, Diff};
use crate::{Action, View, loader};

/// How long a confirmation holds the window for a result that is nearly there, so that the keys
/// which follow it are not lost to a dialog that is about to close.
const GRACE: Duration = Duration::from_millis(150);
/// Work that ends sooner than this shows no progress bar.
pub const MOMENT_SECS: f64 = 0.25;

/// Dropping it cancels the work.
pub(crate) struct Rehearsal {
    job: Option<Job<Result<Outcome, Refusal>>>,
    /// On egui's clock.
    started_at: f64,
    outcome: Option<Result<Outcome, Refusal>>,
    /// The person has asked for the edit, perhaps before it was ready.
    is_confirmed: bool,
}

pub(crate) struct Outcome {
    edit: PreparedEdit,
    diff: Diff,
    /// What else the person should know.
    notes: Vec<String>,
}

impl Outcome {
    pub fn new(before: &Files, edit: PreparedEdit, notes: Vec<String>) -> Self {
        let changes = changes::between(before, edit.files());
        Self::showing(changes, edit, notes)
    }

    pub fn showing(changes: Vec<FileChange>, edit: PreparedEdit, notes: Vec<String>) -> Self {
        Self {
            diff: Diff::new(changes),
            edit,
            notes,
        }
    }
}

/// A snapshot of the project, on which to prepare an edit.
pub(crate) struct Snapshot {
    pub files: Files,
    selection: Vec<ozforge_core::Target>,
}

impl Snapshot {
    pub fn prepare(
        &self,
        label: impl Into<String>,
        build: impl FnOnce(&mut Edit<'_>) -> Result<(), Refusal>,
    ) -> Result<PreparedEdit, Refusal> {
        self.files.prepare(label, &self.selection, build)
    }
}

impl Rehearsal {
    pub fn start(
        ctx: &egui::Context,
        view: &View<'_>,
        work: impl FnOnce(&Snapshot, &Progress) -> Result<Outcome, Refusal> + Send + 'static,
    ) -> Self {
        let snapshot = Snapshot {
            files: view.files.clone(),
            selection: view.selection().to_vec(),
        };
        Self {
            job: Some(loader::job(ctx, move |progress| work(&snapshot, progress))),
            started_at: ctx.input(|input| input.time),
            outcome: None,
            is_confirmed: false,
        }
    }

    fn poll(&mut self, patience: Duration) {
        if let Some(outcome) = Job::outcome_within(&mut self.job, patience) {
            self.outcome = Some(outcome.flatten());
        }
    }

    /// Shows what the edit will change, or why it is refused, or how far it has been worked out.
    pub fn show(&mut self, ui: &mut Ui, if_empty: &str) {
        self.poll(Duration::ZERO);
        let size = vec2(
            ui.available_width(),
            (ui.content_rect().height() * 0.4).min(340.0),
        );
        ui.allocate_ui(size, |ui| {
            ui.set_min_size(size);
            match &self.outcome {
                Some(Ok(outcome)) => show_diff(ui, &outcome.diff, if_empty),
                Some(Err(refusal)) => widgets::refusal(ui, &refusal.0),
                None => self.show_progress(ui),
            }
        });
    }

    fn show_progress(&self, ui: &mut Ui) {
        loader::note_waiting(ui);
        ui.request_repaint_after_secs(0.1);
        let is_slow = ui.input(|input| input.time) - self.started_at > MOMENT_SECS;
        if is_slow && let Some(job) = &self.job {
            ui.weak("Working out the changes…");
            ui.add(ProgressBar::new(job.share_done()).desired_height(6.0));
        }
    }

    pub fn notes(&self) -> &[String] {
        match &self.outcome {
            Some(Ok(outcome)) => &outcome.notes,
            _ => &[],
        }
    }

    /// False once it is known that there is no edit to make.
    pub fn may_be_confirmed(&self) -> bool {
        match &self.outcome {
            Some(Ok(outcome)) => outcome.diff.file_count() > 0,
            Some(Err(_)) => false,
            None => true,
        }
    }

    pub fn confirm(&mut self) {
        self.is_confirmed = true;
        self.poll(GRACE);
    }

    /// Asks for the edit once it is both confirmed and ready. Returns whether it did.
    pub fn commit_when_ready(&mut self, view: &mut View<'_>) -> bool {
        let is_due = self.is_confirmed && self.may_be_confirmed();
        if is_due && let Some(Ok(outcome)) = self.outcome.take() {
            view.actions.push(Action::Commit(Box::new(outcome.edit)));
            return true;
        }
        false
    }
}

fn show_diff(ui: &mut Ui, diff: &Diff, if_empty: &str) {
    if diff.file_count() == 0 {
        ui.weak(if_empty);
        return;
    }
    let files = widgets::counted(diff.file_count(), "file");
    ui.colored_label(tokens(ui).muted, format!("{files}, in one undo step:"));
    ui.painter()
        .rect_filled(ui.available_rect_before_wrap(), 4, tokens(ui).sunken);
    diff.show(ui, 0.0, |_, _| {});
}
