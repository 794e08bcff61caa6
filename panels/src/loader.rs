//! Runs work off the window's thread.

use ozforge_core::job::{Job, Progress};
use ozforge_core::{FileId, Files, Refusal};

/// Starts work that repaints the window when it is done.
pub fn job<T: Send + 'static>(
    ctx: &egui::Context,
    work: impl FnOnce(&Progress) -> T + Send + 'static,
) -> Job<T> {
    let ctx = ctx.clone();
    Job::start(work, move || ctx.request_repaint())
}

/// Gives the result of a finished job. If it panicked, the fault is left for [`take_job_fault`].
pub fn finish_job<T: Send + 'static>(ctx: &egui::Context, job: &mut Option<Job<T>>) -> Option<T> {
    match Job::outcome(job)? {
        Ok(result) => Some(result),
        Err(fault) => {
            ctx.data_mut(|data| data.insert_temp(fault_key(), Some(fault)));
            None
        }
    }
}

pub fn take_job_fault(ctx: &egui::Context) -> Option<Refusal> {
    ctx.data_mut(|data| data.remove_temp::<Option<Refusal>>(fault_key()))
        .flatten()
}

/// The last frame that showed something which a job was about to replace.
#[derive(Clone)]
struct WaitedInFrame(u64);

pub fn note_waiting(ctx: &egui::Context) {
    let frame = ctx.cumulative_frame_nr();
    ctx.data_mut(|data| data.insert_temp(egui::Id::NULL, WaitedInFrame(frame)));
}

/// Whether the latest frame is not the final picture. A screenshot waits while this holds.
pub fn is_waiting(ctx: &egui::Context) -> bool {
    let waited = ctx.data(|data| data.get_temp(egui::Id::NULL));
    waited.is_some_and(|WaitedInFrame(frame)| frame + 1 >= ctx.cumulative_frame_nr())
}

fn fault_key() -> egui::Id {
    egui::Id::new("job fault")
}

/// Decodes a file, with the pictures in it if it is a model.
pub fn decode(files: &Files, file: FileId) {
    if let Some(model) = files.load(file).ok().and_then(|asset| asset.model()) {
        model.textures();
        model.map_textures();
    }
}
