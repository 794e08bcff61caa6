//! Keeps unsaved edits in a file outside the project, and brings them back after a crash.
//!
//! The same file is written before a save, with both versions of everything, so a save that was cut
//! short can be completed or rolled back.

mod keeping;
mod record;
mod restoring;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

pub(super) use keeping::KeptCopy;
pub(crate) use record::UnfinishedScript;

use super::{Edit, Files, Project, disk};
use crate::base::Refusal;
use keeping::KeepingFolder;
use record::{Record, Source, VERSION, Version};
use restoring::Transition;

/// One editor's recovery file for one project.
pub struct Recovery {
    project: PathBuf,
    file: PathBuf,
    /// Held for as long as the editor lives, which is how others tell that the file is not abandoned.
    lock: Option<File>,
    writing: Option<JoinHandle<io::Result<()>>>,
    keeping_folder: Option<Arc<KeepingFolder>>,
}

fn unused_stem() -> String {
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
    format!("{}-{}", now.as_nanos(), std::process::id())
}

fn is_recovery_file(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "json")
}

fn lock_beside(file: &Path) -> io::Result<File> {
    if let Some(folder) = file.parent() {
        fs::create_dir_all(folder)?;
    }
    let lock = File::create(file.with_extension("lock"))?;
    lock.try_lock()?;
    Ok(lock)
}

fn remove_with_lock(file: &Path) {
    _ = fs::remove_file(file);
    _ = fs::remove_file(file.with_extension("lock"));
}

impl Recovery {
    pub fn new(folder: &Path, project: &Path) -> Self {
        keeping::sweep(folder);
        let file = folder.join(format!("{}.json", unused_stem()));
        Self {
            project: fs::canonicalize(project).unwrap_or(project.to_owned()),
            file,
            lock: None,
            writing: None,
            keeping_folder: None,
        }
    }

    /// Like [`disk::hold_unsaved`], but keeps the assets beside the recovery file. Only those that
    /// cannot be kept there are read into memory.
    pub fn hold_unsaved(&mut self, project: &mut Project) -> Result<(), disk::DiskError> {
        for (file, original) in disk::doomed_assets(&project.files) {
            let slot = project.files.slot(file);
            // Undoing a replacement writes the old bytes as an edit would, so it needs them at hand.
            if project.files.find(slot.document.path().as_str()).is_some() {
                continue;
            }
            let Ok(copy) = self.keep_copy(&original) else {
                break;
            };
            project.files.update(file, |slot| {
                // A job that is decoding it may find it gone, and must not leave that failure for undo.
                slot.document = Arc::new(slot.document.moved(slot.document.path().clone()));
                slot.kept = Some(copy);
            });
        }
        if let Some(folder) = &self.keeping_folder {
            folder.sync();
        }
        disk::hold_unsaved(project)
    }

    fn keep_copy(&mut self, original: &Path) -> io::Result<KeptCopy> {
        let folder = match self.keeping_folder.take() {
            Some(folder) => folder,
            None => KeepingFolder::create(self.file.parent().unwrap_or(Path::new("")))?,
        };
        self.keeping_folder.insert(folder).keep(original)
    }

    /// Starts writing what is unsaved, in the background. Fails if the write before did.
    pub fn keep(&mut self, files: &Files, is_saving: bool) -> io::Result<()> {
        self.keep_with_scripts(files, Vec::new(), is_saving)
    }

    /// Like [`Self::keep`], with scripts that their defs cannot hold yet.
    pub(crate) fn keep_with_scripts(
        &mut self,
        files: &Files,
        scripts: Vec<UnfinishedScript>,
        is_saving: bool,
    ) -> io::Result<()> {
        let earlier = self.flush();
        let sources = |(file, _)| Source::pair_of(files, file, is_saving);
        let unsaved: Vec<[Option<Source>; 2]> = files.unsaved().map(sources).collect();
        if unsaved.is_empty() && scripts.is_empty() {
            self.discard();
            return Ok(());
        }

        if self.lock.is_none() {
            self.lock = Some(lock_beside(&self.file)?);
        }
        let file = self.file.clone();
        let project = self.project.clone();
        self.writing = Some(std::thread::spawn(move || {
            let files = unsaved
                .into_iter()
                .map(|both| both.map(|it| it.map(Version::of)))
                .collect();
            let record = Record {
                version: VERSION,
                project,
                was_saving: is_saving,
                files,
                scripts,
            };
            disk::write(&file, &serde_json::to_vec(&record)?)
        }));
        earlier
    }

    /// Waits until what has been kept is on the disk.
    pub fn flush(&mut self) -> io::Result<()> {
        let Some(writing) = self.writing.take() else {
            return Ok(());
        };
        writing
            .join()
            .unwrap_or_else(|_| Err(io::Error::other("the writer failed")))
    }

    pub fn discard(&mut self) {
        _ = self.flush();
        if let Some(_held) = self.lock.take() {
            remove_with_lock(&self.file);
        }
    }

    /// Whether the record's project is gone from its place, and ours has its files.
    fn is_new_home_of(&self, record: &Record) -> bool {
        if record.project.exists() {
            return false;
        }
        let root = match self.project.parent() {
            Some(folder) if self.project.is_file() => folder,
            _ => &self.project,
        };
        let saved = || {
            record
                .files
                .iter()
                .filter_map(|[on_disk, _]| on_disk.as_ref())
        };

        let has_every_path = saved().all(|version| root.join(&version.path).exists());
        let has_script = record
            .scripts
            .iter()
            .any(|script| root.join(&script.path).is_file());
        let is_same_here = |version: &Version| match version.bytes() {
            Ok(Some(bytes)) => disk::holds(&root.join(&version.path), &bytes),
            Ok(None) | Err(_) => false,
        };
        has_every_path && (has_script || saved().any(is_same_here))
    }

    /// The oldest file that an editor which is no longer running left for this project.
    pub fn abandoned(&self) -> Option<Abandoned> {
        let mut paths: Vec<_> = fs::read_dir(self.file.parent()?)
            .ok()?
            .flatten()
            .map(|entry| entry.path())
            .collect();
        paths.sort();
        paths
            .into_iter()
            .filter(|path| is_recovery_file(path))
            .find_map(|file| self.claim(file))
    }

    /// Locks and reads a recovery file, if no editor holds it and it is for this project.
    fn claim(&self, file: PathBuf) -> Option<Abandoned> {
        let lock = lock_beside(&file).ok()?;
        let bytes = fs::read(&file).ok()?;
        let mut record: Record = serde_json::from_slice(&bytes).ok()?;
        if record.version > VERSION {
            return None;
        }

        record.find_copies_in(file.parent()?);

        let is_ours = record.project == self.project || self.is_new_home_of(&record);
        is_ours.then_some(Abandoned {
            record,
            file,
            _lock: lock,
        })
    }
}

/// Dropping it leaves it to be offered again.
pub struct Abandoned {
    record: Record,
    file: PathBuf,
    _lock: File,
}

impl Abandoned {
    pub fn was_saving(&self) -> bool {
        self.record.was_saving
    }

    pub fn paths(&self) -> impl ExactSizeIterator<Item = &str> {
        let versions = self
            .record
            .files
            .iter()
            .filter_map(|[before, after]| after.as_ref().or(before.as_ref()));
        let mut paths: Vec<&str> = versions.map(|version| version.path.as_str()).collect();
        for script in &self.record.scripts {
            if !paths.contains(&script.path.as_str()) {
                paths.push(&script.path);
            }
        }
        paths.into_iter()
    }

    pub(crate) fn scripts(&self) -> &[UnfinishedScript] {
        &self.record.scripts
    }

    pub fn discard(self) {
        remove_with_lock(&self.file);
        if let Some(folder) = self.file.parent() {
            keeping::sweep(folder);
        }
    }

    /// Brings each file to how the editor had it, or back to how the disk had it, and merges in what
    /// has been changed since. Where that clashes, the file is left in conflict with the disk: a
    /// [reload](crate::outside::reload) reports it, and a save refuses until it is resolved.
    pub fn restore(&self, edit: &mut Edit<'_>, rolls_back: bool) -> Result<(), Refusal> {
        let mut transitions = Vec::new();
        for [on_disk, in_editor] in &self.record.files {
            let mut transition = Transition {
                from: on_disk.as_ref(),
                to: in_editor.as_ref(),
            };
            if rolls_back {
                std::mem::swap(&mut transition.from, &mut transition.to);
            }
            transitions.push(transition);
        }
        restoring::restore(edit, transitions)
    }
}
