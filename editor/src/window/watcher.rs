//! Notes which of a project's files other programs touch.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use notify::{Event, RecursiveMode, Watcher as _};

/// A save by rename, or a change of branch, is taken in whole once the disk has been still this long.
const QUIET: Duration = Duration::from_millis(200);

#[derive(Default)]
struct Touched {
    paths: BTreeSet<PathBuf>,
    latest: Option<Instant>,
}

pub(super) struct Watcher {
    _inner: notify::RecommendedWatcher,
    touched: Arc<Mutex<Touched>>,
}

impl Watcher {
    /// `path` is a project's folder, or its one loose file.
    pub fn start(ctx: &egui::Context, path: &Path) -> notify::Result<Self> {
        let (touched, is_loose) = (Arc::<Mutex<Touched>>::default(), path.is_file());
        let everything = if is_loose { path.to_owned() } else { path.join("GameData") };
        let (shared, ctx, all) = (touched.clone(), ctx.clone(), everything.clone());
        let mut inner = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let paths = match event {
                Ok(event) if event.kind.is_access() => return,
                Ok(event) if !event.need_rescan() => event.paths,
                _ => vec![all.clone()],
            };
            let mut touched = shared.lock().unwrap_or_else(PoisonError::into_inner);
            touched.paths.extend(paths);
            touched.latest = Some(Instant::now());
            ctx.request_repaint_after(QUIET);
        })?;
        // The folder and not the file, which a save by rename replaces.
        match path.parent().filter(|_| is_loose) {
            Some(folder) => inner.watch(folder, RecursiveMode::NonRecursive)?,
            None => inner.watch(&everything, RecursiveMode::Recursive)?,
        }
        Ok(Self { _inner: inner, touched })
    }

    /// Empty until the disk is still.
    pub fn take(&self, ctx: &egui::Context) -> Vec<PathBuf> {
        let mut touched = self.touched.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(left) = touched.latest.and_then(|latest| QUIET.checked_sub(latest.elapsed())) {
            ctx.request_repaint_after(left);
            return Vec::new();
        }
        std::mem::take(&mut *touched).paths.into_iter().collect()
    }
}
