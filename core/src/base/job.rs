//! Long work on another thread, which says how far it is and can be told to stop.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use super::Refusal;
use crate::refuse;

/// Runs `work`, and turns a panic in it into a refusal, so that a fault of ours costs only that result.
pub fn contain<T>(work: impl FnOnce() -> T) -> Result<T, Refusal> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let cause = formatted
            .or(payload.downcast_ref::<&str>().copied())
            .unwrap_or("no cause was given");
        Refusal(format!("Ozforge ran into a fault of its own: {cause}"))
    })
}

#[derive(Debug, Default)]
pub struct Progress {
    share_bits: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// Notes that `done` of `all` parts are done. Refuses once the job is cancelled.
    pub fn reach(&self, done: usize, all: usize) -> Result<(), Refusal> {
        self.share_bits
            .store((done as f32 / all.max(1) as f32).to_bits(), Relaxed);
        self.go_on()
    }

    pub fn go_on(&self) -> Result<(), Refusal> {
        if self.is_cancelled.load(Relaxed) {
            refuse!("cancelled");
        }
        Ok(())
    }
}

/// Dropping it cancels it.
pub struct Job<T> {
    progress: Arc<Progress>,
    result: Receiver<Result<T, Refusal>>,
}

impl<T: Send + 'static> Job<T> {
    /// Calls `wake` once the result can be taken.
    pub fn start(
        work: impl FnOnce(&Progress) -> T + Send + 'static,
        wake: impl FnOnce() + Send + 'static,
    ) -> Self {
        let progress = Arc::<Progress>::default();
        let shared = progress.clone();
        let (sender, result) = channel();
        std::thread::spawn(move || {
            let is_still_wanted = sender.send(contain(|| work(&shared))).is_ok();
            if is_still_wanted {
                wake();
            }
        });
        Self { progress, result }
    }

    /// From 0 to 1.
    pub fn share_done(&self) -> f32 {
        f32::from_bits(self.progress.share_bits.load(Relaxed))
    }

    /// Gives the result of a finished job, or its fault if it panicked, and empties its place.
    pub fn outcome(job: &mut Option<Self>) -> Option<Result<T, Refusal>> {
        Self::outcome_within(job, Duration::ZERO)
    }

    /// Like [`Self::outcome`], but waits this long for the job to finish.
    pub fn outcome_within(
        job: &mut Option<Self>,
        patience: Duration,
    ) -> Option<Result<T, Refusal>> {
        let outcome = job.as_ref()?.result.recv_timeout(patience).ok()?;
        *job = None;
        Some(outcome)
    }

    /// Like [`Self::outcome`], but a job that panicked gives nothing.
    pub fn finish(job: &mut Option<Self>) -> Option<T> {
        Self::outcome(job)?.ok()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.is_cancelled.store(true, Relaxed);
    }
}
