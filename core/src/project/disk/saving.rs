//! Writes a project's unsaved files.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::plan::Plan;
use super::{DiskEntry, DiskError, Found, at, is_missing};
use crate::base::FileId;
use crate::project::{Files, Project};
use crate::schema::folders::GAME_DATA;

const LOCK_COUNT: u64 = 16;

/// Every place that a save would write to or remove.
pub fn unsaved_paths(project: &Project) -> Vec<PathBuf> {
    let files = project.files();
    let mut paths = Vec::new();
    for (file, path) in files.unsaved() {
        if let Some(base) = files.slot(file).base() {
            paths.push(base.path().on_disk(files.root()));
        }
        paths.push(path.on_disk(files.root()));
    }
    paths
}

/// The assets that a save would delete and that have no copy yet, each with its place on the disk.
pub(in crate::project) fn doomed_assets(files: &Files) -> Vec<(FileId, PathBuf)> {
    let plan = Plan::new(files);
    let mut doomed = Vec::new();
    for (file, _) in files.unsaved() {
        let slot = files.slot(file);
        let Some(saved) = slot.saved.as_ref().filter(|saved| !saved.is_text()) else {
            continue;
        };
        let is_spared = slot.exists || slot.entry.is_link() || plan.stays_behind_its_link(file);
        if is_spared || slot.kept.is_some() {
            continue;
        }
        // One that has changed is left out, so that the save finds out.
        let path = saved.path().on_disk(files.root());
        if path.is_file() && DiskEntry::read(files.root(), saved.path()).looks_like(&slot.entry) {
            doomed.push((file, path));
        }
    }
    doomed
}

/// Reads the assets that a save would delete, so that undo can bring them back.
pub fn hold_unsaved(project: &mut Project) -> Result<(), DiskError> {
    let files = &project.files;
    let mut held: Vec<(FileId, Arc<[u8]>)> = Vec::new();
    for (file, path) in doomed_assets(files) {
        if files
            .saved(file)
            .is_some_and(|it| it.held_bytes().is_none())
        {
            held.push((file, fs::read(&path).map_err(at(&path))?.into()));
        }
    }

    for (file, bytes) in held {
        project.files.update(file, |slot| {
            slot.saved = slot
                .saved
                .as_ref()
                .map(|saved| Arc::new(saved.holding(bytes.clone())));
            slot.document = Arc::new(slot.document.holding(bytes));
        });
    }
    Ok(())
}

/// Keeps two editors from comparing and writing at once. Without a temporary folder they take their chance.
fn wait_for_turn(root: &Path) -> io::Result<fs::File> {
    let mut hasher = std::hash::DefaultHasher::new();
    fs::canonicalize(Path::new(".").join(root))?.hash(&mut hasher);
    // A few locks serve all projects, so that none pile up.
    let path = std::env::temp_dir().join(format!(
        "ozforge-save-{}.lock",
        hasher.finish() % LOCK_COUNT
    ));
    let turn = fs::File::open(&path)
        .or_else(|_| fs::File::create_new(&path))
        .or_else(|_| fs::File::open(&path))?;
    turn.lock()?;
    Ok(turn)
}

/// Writes all the files that differ from the disk's, and returns how many. If any cannot be
/// written, none is.
pub fn save(project: &mut Project) -> Result<usize, DiskError> {
    if is_missing(project) {
        return Err(DiskError::Missing(project.root().to_owned()));
    }
    hold_unsaved(project)?;
    let _turn = wait_for_turn(project.root());
    for leftover in project.leftovers.drain(..) {
        _ = fs::remove_file(leftover);
    }

    let files = &mut project.files;
    let unsaved: Vec<FileId> = files.unsaved().map(|(file, _)| file).collect();
    // A repainted picture is a deleted file and a new one, at the same path.
    let paths: BTreeSet<_> = files.unsaved().map(|(_, path)| path).collect();
    let count = paths.len();
    let mut plan = Plan::new(files);
    for &file in &unsaved {
        plan.add(file)?;
    }
    let stays: Vec<bool> = unsaved
        .iter()
        .map(|&file| plan.stays_behind_its_link(file))
        .collect();
    let Plan {
        transaction,
        emptied,
        ..
    } = plan;
    transaction.commit()?;

    if files.has_game_data {
        for folder in &emptied {
            remove_empty_folders(folder);
        }
    }
    for (&file, stays_behind_its_link) in unsaved.iter().zip(stays) {
        if files.slot(file).exists {
            mark_written(files, file);
        } else {
            files.update(file, |slot| {
                let saved = slot.saved.take();
                slot.vanished = if stays_behind_its_link { saved } else { None };
            });
        }
    }
    Ok(count)
}

pub(super) fn mark_written(files: &mut Files, file: FileId) {
    let document = files.slot(file).document.clone();
    let entry = Arc::new(DiskEntry::read(files.root(), document.path()));
    files.update(file, |slot| slot.note_on_disk(Found { document, entry }));
}

/// From `innermost` outwards, up to the first that still holds something or is a link.
fn remove_empty_folders(innermost: &Path) {
    let is_in_game_data = |folder: &Path| {
        folder
            .ancestors()
            .skip(1)
            .any(|above| above.ends_with(GAME_DATA))
    };
    for folder in innermost
        .ancestors()
        .take_while(|folder| is_in_game_data(folder))
    {
        if folder.is_symlink() || fs::remove_dir(folder).is_err() {
            return;
        }
    }
}
