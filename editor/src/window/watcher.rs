//! Notes which of a project's files other programs touch.

use ozforge_core::folders;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};
use same_file::Handle;

/// A save by rename, or a change of branch, is taken in whole once the disk has been still this long.
const QUIET: Duration = Duration::from_millis(200);
/// How often to see whether the watched folder has been replaced. The system follows a folder and
/// not its name, so it does not say.
const FOLDER_CHECK: Duration = Duration::from_millis(300);

#[derive(Default)]
struct Notes {
    touched: BTreeSet<PathBuf>,
    latest: Option<Instant>,
    /// A link to a folder has appeared, which the system does not follow by itself.
    has_new_link: bool,
    /// The folder that was last watched, wherever it is now.
    watched: Option<Handle>,
    watched_packages: Option<Handle>,
}

pub(super) struct Watcher {
    subject: Subject,
    /// Dropping it ends the thread that keeps the watch up.
    _stop: mpsc::Sender<()>,
}

/// What is watched, and where the news goes.
#[derive(Clone)]
struct Subject {
    /// `GameData`, or the folder of a loose file, since a save by rename replaces the file.
    folder: PathBuf,
    loose_file: Option<PathBuf>,
    /// A project's folder of packages, which need not exist.
    packages: Option<PathBuf>,
    notes: Arc<Mutex<Notes>>,
    ctx: egui::Context,
}

impl Watcher {
    /// `path` is a project's folder, or its one loose file.
    pub fn start(ctx: &egui::Context, path: &Path) -> notify::Result<Self> {
        let loose_file = path.is_file().then(|| path.to_owned());
        let folder = match path.parent() {
            Some(folder) if loose_file.is_some() => folder.to_owned(),
            _ => path.join(folders::GAME_DATA),
        };
        let subject = Subject {
            folder,
            packages: loose_file.is_none().then(|| path.join(folders::PACKAGES)),
            loose_file,
            notes: Arc::default(),
            ctx: ctx.clone(),
        };

        let watch = subject.watch()?;
        let (stop, stopped) = mpsc::channel();
        let shared = subject.clone();
        std::thread::spawn(move || shared.keep_watching(watch, &stopped));
        Ok(Self {
            subject,
            _stop: stop,
        })
    }

    /// The touched paths, but for those that `must_wait`. Empty until the disk is still.
    pub fn take(&self, must_wait: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        let mut notes = self.subject.notes();
        if let Some(left) = notes
            .latest
            .and_then(|latest| QUIET.checked_sub(latest.elapsed()))
        {
            self.subject.ctx.request_repaint_after(left);
            return Vec::new();
        }
        notes
            .touched
            .extract_if(.., |path| !must_wait(path))
            .collect()
    }

    /// Where a project's folder is now, if it has only been renamed.
    pub fn renamed_to(&self) -> Option<PathBuf> {
        let is_loose = self.subject.loose_file.is_some();
        let root = if is_loose {
            &self.subject.folder
        } else {
            self.subject.folder.parent()?
        };
        let notes = self.subject.notes();
        let siblings = std::fs::read_dir(root.parent()?)
            .ok()?
            .flatten()
            .map(|entry| entry.path());
        siblings.filter(|sibling| sibling.is_dir()).find(|sibling| {
            let folder = if is_loose {
                sibling.clone()
            } else {
                sibling.join(folders::GAME_DATA)
            };
            folder.is_dir()
                && notes.watched.is_some()
                && Handle::from_path(folder).ok() == notes.watched
        })
    }
}

impl Subject {
    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn note(&self, paths: Vec<PathBuf>) {
        let has_link = paths
            .iter()
            .any(|path| *path != self.folder && path.is_symlink() && path.is_dir());
        let mut notes = self.notes();
        notes.has_new_link |= has_link && self.loose_file.is_none();
        notes.touched.extend(paths);
        notes.latest = Some(Instant::now());
        self.ctx.request_repaint_after(QUIET);
    }

    fn note_everything(&self) {
        let mut paths = vec![self.loose_file.clone().unwrap_or(self.folder.clone())];
        paths.extend(self.packages.clone());
        self.note(paths);
    }

    fn packages_now(&self) -> Option<Handle> {
        Handle::from_path(self.packages.as_ref()?).ok()
    }

    fn watch(&self) -> notify::Result<RecommendedWatcher> {
        let watched = Handle::from_path(&self.folder).map_err(notify::Error::io)?;
        self.notes().watched = Some(watched);

        let subject = self.clone();
        let mut watch =
            notify::recommended_watcher(move |event: notify::Result<Event>| match event {
                Ok(event) if event.kind.is_access() => {}
                Ok(event) if !event.need_rescan() => subject.note(event.paths),
                _ => subject.note_everything(),
            })?;
        let mode = if self.loose_file.is_some() {
            RecursiveMode::NonRecursive
        } else {
            RecursiveMode::Recursive
        };
        watch.watch(&self.folder, mode)?;

        let packages = self.packages_now();
        if let Some(folder) = self.packages.as_ref().filter(|_| packages.is_some()) {
            // The project's own files matter more, and are watched even if this is refused.
            _ = watch.watch(folder, mode);
        }
        self.notes().watched_packages = packages;
        Ok(watch)
    }

    fn keep_watching(&self, first: RecommendedWatcher, stopped: &mpsc::Receiver<()>) {
        let mut watch = Some(first);
        let mut was_there = true;
        while stopped.recv_timeout(FOLDER_CHECK) == Err(RecvTimeoutError::Timeout) {
            let folder = Handle::from_path(&self.folder).ok();
            let is_there = folder.is_some();
            let is_replaced = folder != self.notes().watched;
            let has_other_packages = self.packages_now() != self.notes().watched_packages;
            let has_new_link = std::mem::take(&mut self.notes().has_new_link);

            let is_stale = is_replaced || has_other_packages || has_new_link || watch.is_none();
            if is_there && is_stale {
                // A folder that is still being filled may refuse to be watched; the next round tries again.
                watch = self.watch().ok();
                if watch.is_some() {
                    self.note_everything();
                }
            } else if is_there != was_there {
                self.note_everything();
            }
            was_there = is_there;
        }
    }
}
