//! The work that follows the files on other threads: checking, merging outside changes and decoding.
//! Each works on a snapshot, so a frame never waits for it.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use egui::{ProgressBar, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::check::Report;
use ozforge_core::job::{Job, Progress};
use ozforge_core::outside::PreparedReload;
use ozforge_core::{FileId, Files, Refusal};
use ozforge_panels::{MOMENT_SECS, widgets};
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Leaves one core to the window.
static WORKERS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let builder = ThreadPoolBuilder::new().num_threads((cores - 1).max(1));
    builder.build().ok()
});

/// One job at a time, which the status bar shows and can stop.
pub struct Task<T> {
    job: Option<Job<Result<T, Refusal>>>,
    started: Instant,
    is_stopped: bool,
}

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self {
            job: None,
            started: Instant::now(),
            is_stopped: false,
        }
    }
}

impl<T: Send + 'static> Task<T> {
    fn is_idle(&self) -> bool {
        self.job.is_none() && !self.is_stopped
    }

    fn start(
        &mut self,
        ctx: &egui::Context,
        work: impl FnOnce(&Progress) -> Result<T, Refusal> + Send + 'static,
    ) {
        self.started = Instant::now();
        self.job = Some(ozforge_panels::job(ctx, |progress| match &*WORKERS {
            Some(workers) => workers.install(|| work(progress)),
            None => work(progress),
        }));
        ozforge_panels::note_waiting(ctx);
    }

    /// After a fault it stops, since starting again at once would only repeat that.
    fn poll(&mut self, ctx: &egui::Context) -> Option<T> {
        self.job.as_ref()?;
        // A result needs one more frame to be seen.
        ozforge_panels::note_waiting(ctx);
        let result = ozforge_panels::finish_job(ctx, &mut self.job).and_then(Result::ok);
        if self.job.is_some() {
            ctx.request_repaint_after_secs(0.1);
            return None;
        }

        ctx.request_repaint();
        self.is_stopped = result.is_none();
        result
    }

    /// `doing` names the work, as in "checking". The controls are laid out from right to left.
    pub fn ui(&mut self, ui: &mut Ui, doing: &str) {
        if self.is_stopped {
            let label = format!("Resume {doing}");
            self.is_stopped = !widgets::toggle_button(ui, icon::PLAY, &label, true).clicked();
            return;
        }
        let Some(job) = &self.job else { return };
        if self.started.elapsed().as_secs_f64() < MOMENT_SECS {
            return;
        }

        let stop = widgets::icon_button(ui, icon::X, &format!("Stop {doing}"), false);
        ui.add(
            ProgressBar::new(job.share_done())
                .desired_width(80.0)
                .desired_height(6.0),
        );
        ui.weak(format!("{}…", widgets::sentence(doing)));
        if stop.clicked() {
            self.job = None;
            self.is_stopped = true;
        }
    }
}

pub struct Checks {
    /// The latest that is complete. It may be of files that have changed since.
    pub report: Arc<Report>,
    pub task: Task<Report>,
    /// The project's revision when the latest job began.
    asked_revision: u64,
}

impl Default for Checks {
    fn default() -> Self {
        Self {
            report: Arc::new(Report::pending()),
            task: Task::default(),
            asked_revision: 0,
        }
    }
}

impl Checks {
    /// A job is left to finish when the files change under it. Otherwise steady typing would keep
    /// any from finishing, and the next one builds on its results.
    pub fn follow(&mut self, ctx: &egui::Context, files: &Files) {
        if let Some(report) = self.task.poll(ctx) {
            let old = std::mem::replace(&mut self.report, Arc::new(report));
            // Freeing a large report takes longer than a frame.
            rayon::spawn(move || drop(old));
        }
        if files.revision() != self.asked_revision {
            self.resume();
        }
        if !self.task.is_idle() || self.report.is_current(files) {
            return;
        }

        self.asked_revision = files.revision();
        let files = files.clone();
        let old = self.report.clone();
        self.task
            .start(ctx, move |progress| old.updated(&files, progress));
    }

    pub fn resume(&mut self) {
        self.task.is_stopped = false;
    }
}

#[derive(Default)]
pub struct Reloading {
    pub task: Task<PreparedReload>,
    /// What another program has touched, until it has been taken in.
    paths: Vec<PathBuf>,
    /// How many of `paths` the running job looks at.
    taken: usize,
}

impl Reloading {
    pub fn add(&mut self, paths: Vec<PathBuf>) {
        if !paths.is_empty() {
            self.paths.extend(paths);
            self.task.is_stopped = false;
        }
    }

    /// Gives a reload once there is one that fits the files as they are now.
    pub fn follow(&mut self, ctx: &egui::Context, files: &Files) -> Option<PreparedReload> {
        let finished = self.task.poll(ctx).filter(|reload| reload.fits(files));
        if finished.is_some() {
            self.paths.drain(..self.taken);
        } else if self.task.is_idle() && !self.paths.is_empty() {
            self.taken = self.paths.len();
            let files = files.clone();
            let paths = self.paths.clone();
            self.task.start(ctx, move |progress| {
                PreparedReload::of(files, &paths, progress)
            });
        }
        finished
    }
}

/// The models of the monsters in view.
#[derive(Default)]
pub struct Decoding {
    pub task: Task<()>,
}

impl Decoding {
    pub fn follow(&mut self, ctx: &egui::Context, files: &Files, models: Vec<FileId>) {
        self.task.poll(ctx);
        if !self.task.is_idle() || models.is_empty() {
            return;
        }

        let files = files.clone();
        self.task.start(ctx, move |progress| {
            for (done, &model) in models.iter().enumerate() {
                progress.reach(done, models.len())?;
                ozforge_panels::decode(&files, model);
            }
            Ok(())
        });
    }
}
