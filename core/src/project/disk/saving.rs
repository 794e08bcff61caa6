//! Writes a project's unsaved files.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::{DiskError, GAME_DATA, at, write};
use crate::{Document, FileId, FilePath, Files, Project};

/// Every place that a save would write to or remove.
pub fn unsaved_paths(project: &Project) -> Vec<PathBuf> {
    let files = project.files();
    let paths = files
        .unsaved()
        .flat_map(|(file, path)| files.saved(file).map(|saved| saved.path()).into_iter().chain([path]));
    paths.map(|path| path.on_disk(files.root())).collect()
}

/// Reads the assets that a save would move or delete.
pub fn hold_unsaved(project: &mut Project) -> Result<(), DiskError> {
    let unsaved: Vec<FileId> = project.files.unsaved().map(|(file, _)| file).collect();
    unsaved.into_iter().try_for_each(|file| take_in_unread(&mut project.files, file))
}

/// Keeps two editors from comparing and writing at once. Without a temporary folder they take their chance.
fn wait_for_turn(root: &Path) -> io::Result<fs::File> {
    let mut hasher = std::hash::DefaultHasher::new();
    fs::canonicalize(Path::new(".").join(root))?.hash(&mut hasher);
    // A few locks serve all projects, so that none pile up.
    let path = std::env::temp_dir().join(format!("ozforge-save-{}.lock", hasher.finish() % 16));
    let turn =
        fs::File::open(&path).or_else(|_| fs::File::create_new(&path)).or_else(|_| fs::File::open(&path))?;
    turn.lock().map(|()| turn)
}

/// Writes the files that differ from the disk's, each atomically, and returns how many.
///
/// A file that fails stays unsaved, and its original stays whole.
pub fn save(project: &mut Project) -> Result<usize, DiskError> {
    hold_unsaved(project)?;
    let (_turn, files) = (wait_for_turn(project.root()), &mut project.files);
    let unsaved: Vec<FileId> = files.unsaved().map(|(file, _)| file).collect();
    for &file in &unsaved {
        check_unchanged(files, file)?;
    }
    // New text reaches the disk before old paths are given up, so that a failure loses nothing.
    let mut vacated = Vec::new();
    for &file in &unsaved {
        let slot = files.slot(file).clone();
        if slot.exists {
            let path = slot.document.path().on_disk(files.root());
            let bytes = slot
                .document
                .held_bytes()
                .ok_or_else(|| io::Error::other("its contents are gone from the disk"));
            bytes.and_then(|bytes| write(&path, bytes)).map_err(at(&path))?;
        }
        match slot.saved.filter(|saved| !slot.exists || saved.path() != slot.document.path()) {
            Some(saved) => vacated.push((file, saved.path().clone())),
            None => mark_saved(files, file),
        }
    }
    for (file, path) in vacated {
        remove_unless_reused(files, &path)?;
        mark_saved(files, file);
    }
    Ok(unsaved.len())
}

fn mark_saved(files: &mut Files, file: FileId) {
    files.update(file, |slot| slot.saved = slot.exists.then(|| slot.document.clone()));
}

/// A moved or deleted asset needs its bytes in memory, both to be written and to be undone.
fn take_in_unread(files: &mut Files, file: FileId) -> Result<(), DiskError> {
    let slot = files.slot(file);
    if let (None, Some(saved)) = (slot.document.held_bytes(), &slot.saved) {
        let path = saved.path().on_disk(files.root());
        let bytes: Arc<[u8]> = fs::read(&path).map_err(at(&path))?.into();
        let saved = Arc::new(saved.holding(bytes.clone()));
        files.update(file, |slot| {
            slot.document = Arc::new(slot.document.holding(bytes));
            slot.saved = Some(saved);
        });
    }
    Ok(())
}

fn check_unchanged(files: &Files, file: FileId) -> Result<(), DiskError> {
    let slot = files.slot(file);
    let paths = slot.saved.iter().map(|saved| saved.path()).chain(slot.exists.then(|| slot.document.path()));
    for path in paths {
        let Ok(found) = fs::read(path.on_disk(files.root())) else { continue };
        let owners = std::iter::once(file).chain(files.unsaved().map(|(other, _)| other));
        let is_ours = found == slot.document.bytes()
            || owners.filter_map(|owner| files.saved(owner)).any(|saved| {
                saved.path() == path && saved.held_bytes().is_none_or(|bytes| **bytes == *found)
            });
        if is_ours {
            continue;
        }
        if let Some(reason) = Document::read(path.clone(), found.into()).why_locked() {
            return Err(DiskError::NoLongerText(path.clone(), reason.to_owned()));
        }
        return Err(DiskError::ChangedOutside(path.clone()));
    }
    Ok(())
}

fn remove_unless_reused(files: &Files, path: &FilePath) -> Result<(), DiskError> {
    let old = path.on_disk(files.root());
    // On a disk that ignores case, a path may be reused under another spelling.
    let heir = (files.iter())
        .filter(|(_, document)| document.path().as_str().eq_ignore_ascii_case(path.as_str()))
        .map(|(_, document)| document.path().on_disk(files.root()))
        .find(|new| same_file::is_same_file(&old, new).unwrap_or(false));
    if let Some(new) = heir {
        return fs::rename(&old, &new).map_err(at(&old));
    }
    match fs::remove_file(&old) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(at(&old)(cause)),
        _ => {}
    }
    // Fails, as it should, at the first folder that still holds something.
    let mut folders =
        old.ancestors().skip(1).take_while(|folder| *folder != files.root() && !folder.ends_with(GAME_DATA));
    let _ = folders.try_for_each(fs::remove_dir);
    Ok(())
}
