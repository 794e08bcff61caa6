//! Takes in what other programs have done to the project's files.
//!
//! A reload is no step of the history: undo takes back only what was done here.

mod conflict;
mod difference;
mod taking_back;

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

pub use conflict::{Conflict, ConflictKind};
pub(super) use taking_back::Replaced;
pub use taking_back::{can_take_back, take_back};

use super::prepared::Origin;
use super::replay::Expected;
use super::{Files, Project, disk};
use crate::base::job::Progress;
use crate::base::{FileId, FilePath, Refusal, Target};
use crate::format::Document;

#[derive(Default)]
pub struct Reloaded {
    /// How many files were taken in.
    pub count: usize,
    pub conflicts: Vec<Conflict>,
}

/// Compares these files and folders with the disk, and takes in all that does not clash with an
/// unsaved edit. While the project's folder is missing it does nothing, since the folder may come back.
pub fn reload(project: &mut Project, paths: &[PathBuf], _selection: &[Target]) -> Reloaded {
    // Only cancelling refuses, and nothing cancels this one.
    let prepared = PreparedReload::of(project.files.clone(), paths, &Progress::default());
    prepared.map(|it| it.finish(project)).unwrap_or_default()
}

/// A [`reload`] whose reading and merging have been done on a snapshot, on any thread.
pub struct PreparedReload {
    origin: Origin,
    files: Files,
    before: Before,
    reloaded: Reloaded,
}

impl PreparedReload {
    pub fn of(mut files: Files, paths: &[PathBuf], progress: &Progress) -> Result<Self, Refusal> {
        let origin = Origin::of(&files);
        let mut before = Before::default();
        let mut reloaded = Reloaded::default();

        if !disk::is_folder_missing(&files) {
            let (differences, looked_at) = difference::find(&mut files, paths);
            for (done, difference) in differences.iter().enumerate() {
                progress.reach(done, differences.len())?;
                match Conflict::in_difference(&files, difference) {
                    Some(conflict) => reloaded.conflicts.push(conflict),
                    None => {
                        difference.take_in(&mut files, &mut before);
                        reloaded.count += 1;
                    }
                }
            }
            reloaded
                .conflicts
                .extend(Conflict::of_lost_assets(&files, &looked_at));
            files.follow_packages();
        }
        Ok(Self {
            origin,
            files,
            before,
            reloaded,
        })
    }

    /// Whether no file has changed since the snapshot was taken.
    pub fn fits(&self, files: &Files) -> bool {
        self.origin == Origin::of(files)
    }

    /// Takes it in. One that no longer fits does nothing.
    pub fn finish(self, project: &mut Project) -> Reloaded {
        if !self.fits(&project.files) {
            return Reloaded::default();
        }
        project.files = self.files;
        if self.before.has_text(&project.files) || !self.reloaded.conflicts.is_empty() {
            project.replaced.clear();
        }
        self.before.report_to(project);
        self.reloaded
    }
}

/// The files that another program has deleted, which are kept because they have unsaved edits.
pub fn deleted_outside(files: &Files) -> impl Iterator<Item = &FilePath> {
    let is_kept = |file| files.slot(file).vanished.is_some() && files.slot(file).document.is_text();
    files
        .unsaved()
        .filter(move |&(file, _)| is_kept(file))
        .map(|(_, path)| path)
}

/// The files that a reload has touched, as they were before it.
#[derive(Default)]
struct Before(HashMap<FileId, Version>);

struct Version {
    document: Arc<Document>,
    exists: bool,
}

impl Before {
    /// Call it before changing the file.
    fn note(&mut self, files: &Files, file: FileId) {
        let slot = files.slot(file);
        self.0.entry(file).or_insert_with(|| Version {
            document: slot.document.clone(),
            exists: slot.exists,
        });
    }

    fn has_text(&self, files: &Files) -> bool {
        self.0
            .keys()
            .any(|&file| files.slot(file).document.is_text())
    }

    /// Brings all that depends on those files up to date.
    fn report_to(self, project: &mut Project) {
        let mut expected = HashMap::new();
        let mut asset_folders = BTreeSet::new();
        for (file, old) in self.0 {
            let new = project.files.slot(file).document.clone();
            if !Arc::ptr_eq(&old.document, &new) {
                expected.insert(file, Expected::of(&old.document));
            }
            if new.is_text() {
                let before = old.exists.then_some(old.document);
                project.replaced.push(Replaced {
                    file,
                    before,
                    after: new,
                });
            } else {
                asset_folders.insert(new.path().folder().to_owned());
            }
        }
        project.history.note_outside_changes(expected);
        forget_models_above(&mut project.files, &asset_folders);
    }
}

/// A model may have read a file in one of these folders as its buffer or its picture.
fn forget_models_above(files: &mut Files, folders: &BTreeSet<String>) {
    let may_have_read = |model: &FilePath| {
        folders
            .iter()
            .any(|folder| folder.starts_with(model.folder()))
    };
    let stale: Vec<FileId> = files
        .iter()
        .filter(|(file, document)| document.path().is_model() && files.loaded(*file).is_some())
        .filter(|(_, document)| may_have_read(document.path()))
        .map(|(file, _)| file)
        .collect();
    for file in stale {
        files.update(file, |slot| {
            slot.document = Arc::new(slot.document.moved(slot.document.path().clone()))
        });
    }
}
