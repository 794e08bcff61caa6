//! One path at which the disk is not as we last saw it, and how the editor follows.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::Before;
use crate::base::merge::{self, Side, splices_between};
use crate::base::{FileId, FilePath};
use crate::format::Document;
use crate::project::Files;
use crate::project::disk::{self, Found};
use crate::project::files::Slot;

#[derive(Clone)]
pub(super) struct Difference {
    pub path: FilePath,
    /// The file that the disk last held at this path, wherever it has been moved here.
    pub owner: Option<FileId>,
    /// `None` if the disk now holds nothing there.
    pub theirs: Option<Found>,
}

/// The differences at and under `paths`, removals first, and every path that was looked at.
pub(super) fn find(files: &mut Files, paths: &[PathBuf]) -> (Vec<Difference>, HashSet<FilePath>) {
    let mut saved_at: HashMap<FilePath, FileId> = HashMap::new();
    let mut vanished_from: HashMap<FilePath, Vec<FileId>> = HashMap::new();
    for (file, slot) in files.slots() {
        if let Some(saved) = &slot.saved {
            saved_at.insert(saved.path().clone(), file);
        } else if let Some(vanished) = &slot.vanished {
            vanished_from
                .entry(vanished.path().clone())
                .or_default()
                .push(file);
        }
    }
    let new_paths = files.unsaved().map(|(_, path)| path);
    let seen = disk::look_again(
        files,
        paths,
        saved_at.keys().chain(vanished_from.keys()).chain(new_paths),
    );

    let looked_at = seen.keys().cloned().collect();
    let mut differences = Vec::new();
    for (path, theirs) in seen {
        let owner = match (saved_at.get(&path), &theirs) {
            (None, None) => continue,
            (Some(&file), Some(found)) if is_unchanged(files, file, found) => {
                files.set_entry(file, found.entry.clone());
                continue;
            }
            (Some(&file), Some(found)) if is_unreadable_for_now(files.slot(file), found) => {
                continue;
            }
            (Some(&file), _) => Some(file),
            (None, Some(found)) => {
                let candidates = vanished_from.get(&path).into_iter().flatten().copied();
                let returning = candidates
                    .filter(|&file| is_same_kind(&files.slot(file).document, &found.document));
                returning.max_by_key(|&file| files.slot(file).exists)
            }
        };
        differences.push(Difference {
            path,
            owner,
            theirs,
        });
    }
    differences.sort_by_key(|difference| difference.theirs.is_some());
    (differences, looked_at)
}

fn is_unchanged(files: &Files, file: FileId, found: &Found) -> bool {
    let slot = files.slot(file);
    let Some(saved) = &slot.saved else {
        return false;
    };
    match (saved.held_bytes(), found.document.held_bytes()) {
        (Some(ours), Some(theirs)) => ours == theirs,
        (Some(ours), None) => disk::holds(&saved.path().on_disk(files.root()), ours),
        (None, Some(_)) => false,
        (None, None) => {
            saved.why_locked() == found.document.why_locked() && slot.entry.looks_like(&found.entry)
        }
    }
}

/// Another program may be holding the file just now, which is no reason to let go of its text.
fn is_unreadable_for_now(slot: &Slot, found: &Found) -> bool {
    let limit = slot.document.format().most_bytes() as u64;
    slot.document.is_text()
        && found.document.held_bytes().is_none()
        && found.entry.file_size().is_some_and(|size| size <= limit)
}

/// Whether one can be a later version of the other.
pub(super) fn is_same_kind(old: &Document, new: &Document) -> bool {
    old.is_text() == new.is_text() && old.is_folder_link() == new.is_folder_link()
}

impl Difference {
    /// The file of the editor's that is a version of what the disk now holds.
    pub fn counterpart(&self, files: &Files) -> Option<FileId> {
        let theirs = &self.theirs.as_ref()?.document;
        // With no owner, both sides may have made a file of this name.
        let made_here = || {
            files
                .find_file_or_link(self.path.as_str())
                .filter(|&file| files.saved(file).is_none())
        };
        let file = match self.owner {
            Some(owner) if files.slot(owner).exists || files.saved(owner).is_some() => Some(owner),
            owner => made_here().or(owner),
        };
        file.filter(|&file| is_same_kind(&files.slot(file).document, theirs))
    }

    /// Another file that the editor has where the disk's must go.
    pub fn rival(&self, files: &Files) -> Option<FileId> {
        let counterpart = self.counterpart(files);
        // A counterpart that exists has a place of its own.
        if self.theirs.is_none() || counterpart.is_some_and(|file| files.slot(file).exists) {
            return None;
        }
        files
            .find_file_or_link(self.path.as_str())
            .filter(|&file| Some(file) != self.owner)
    }

    /// Follows the disk. Unsaved edits stay, except where they clash with it.
    pub fn take_in(&self, files: &mut Files, before: &mut Before) {
        let Some(found) = self.theirs.clone() else {
            if let Some(owner) = self.owner {
                let outlives_deletion = files.is_unsaved(owner);
                lose(files, before, owner, outlives_deletion);
            }
            return;
        };

        let counterpart = self.counterpart(files);
        if let Some(rival) = self.rival(files) {
            move_aside(files, before, rival);
        }
        match counterpart {
            Some(file) => follow(files, before, file, found),
            None => {
                if let Some(owner) = self.owner.filter(|&owner| files.saved(owner).is_some()) {
                    lose(files, before, owner, false);
                }
                let file = files.add_absent(found.document.clone());
                follow(files, before, file, found);
            }
        }
    }
}

/// Notes that the disk no longer holds a file.
fn lose(files: &mut Files, before: &mut Before, file: FileId, is_kept: bool) {
    before.note(files, file);
    files.update(file, |slot| {
        let saved = slot.saved.take();
        // One that was deleted here as well is simply gone.
        slot.vanished = if slot.exists { saved } else { None };
        if !is_kept {
            slot.exists = false;
        }
    });
}

/// Takes a file out of the way: back to where it was saved if that is free, else out of the project.
fn move_aside(files: &mut Files, before: &mut Before, file: FileId) {
    before.note(files, file);
    let old_path = files.saved(file).map(|saved| saved.path().clone());
    let free_path = old_path.filter(|path| files.find_file_or_link(path.as_str()).is_none());
    files.update(file, |slot| match free_path {
        Some(path) => slot.document = Arc::new(slot.document.moved(path)),
        None => slot.exists = false,
    });
}

/// Makes `found` the file's saved version, and carries any unsaved edits over to it.
fn follow(files: &mut Files, before: &mut Before, file: FileId, found: Found) {
    before.note(files, file);
    let slot = files.slot(file);
    let path = if slot.exists {
        slot.document.path()
    } else {
        found.document.path()
    };
    let mut document = if slot.document.is_text() {
        let theirs = found.document.bytes();
        let merged = match slot.base() {
            Some(base) if slot.exists => {
                merge::favouring(Side::Theirs, base.bytes(), slot.document.bytes(), theirs)
            }
            _ => theirs.to_vec(),
        };
        with_text(&slot.document, &merged)
    } else {
        found.document.clone()
    };
    if document.path() != path {
        document = Arc::new(document.moved(path.clone()));
    }

    files.update(file, |slot| {
        slot.document = document;
        slot.exists = true;
        slot.note_on_disk(found);
    });
}

/// The items on the lines that stay keep their ids.
fn with_text(document: &Arc<Document>, bytes: &[u8]) -> Arc<Document> {
    if document.bytes() == bytes {
        return document.clone();
    }
    let splices = splices_between(document.bytes(), bytes);
    let (spliced, _) = document.spliced(&splices, &mut None);
    Arc::new(spliced)
}
