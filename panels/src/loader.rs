//! Decodes pictures and models off the window's thread.

use ozforge_core::job::{Job, Progress};
use ozforge_core::{FileId, Files};

/// Starts work that repaints the window when it is done.
pub fn job<T: Send + 'static>(
    ctx: &egui::Context,
    work: impl FnOnce(&Progress) -> T + Send + 'static,
) -> Job<T> {
    let ctx = ctx.clone();
    Job::start(work, move || ctx.request_repaint())
}

/// Decodes a file, with the pictures in it if it is a model.
pub(crate) fn decode(files: &Files, file: FileId) {
    let model = files.load(file).ok().and_then(|asset| asset.model());
    model.iter().flat_map(|model| &model.images).for_each(|image| _ = image.pixels());
}
