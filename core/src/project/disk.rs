//! All reading from and writing to the disk.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use atomic_write_file::AtomicWriteFile;
use rayon::prelude::*;
use walkdir::WalkDir;

use super::{Files, Project};
use crate::{Document, FileId, FilePath, Format};

const GAME_DATA: &str = "GameData";

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DiskError {
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{}: no GameData folder is in it or above it", .0.display())]
    NoProject(PathBuf),
    #[error("{}: not a .ozone, .ozls, .cfg or .monster.ron file", .0.display())]
    UnknownFormat(PathBuf),
    #[error("{}: already exists, and is left as it is", .0.display())]
    Exists(PathBuf),
    #[error("{0} was changed by another program after it was opened here")]
    ChangedOutside(FilePath),
    #[error("{0} was replaced by another program, and is left as it is: {1}")]
    NoLongerText(FilePath, String),
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> DiskError {
    move |cause| DiskError::Io { path: path.to_owned(), cause }
}

/// Opens the project at or above `path`. If `path` is a file, also returns that file.
pub fn open(path: &Path) -> Result<(Project, Option<FileId>), DiskError> {
    let given = std::path::absolute(path).map_err(at(path))?;
    let is_file = !fs::metadata(path).map_err(at(path))?.is_dir();
    let has_detour = given.components().any(|part| part == std::path::Component::ParentDir);
    let path = if has_detour { fs::canonicalize(path).map_err(at(path))? } else { given };
    let root = if path.join(GAME_DATA).is_dir() {
        Some(path.as_path())
    } else {
        path.ancestors().find(|folder| folder.ends_with(GAME_DATA)).and_then(Path::parent)
    };
    match root {
        Some(root) => {
            let mut documents = read_folder(root);
            let allowed = FilePath::moved(crate::check::ALLOWED_MISSING);
            documents.extend(allowed.on_disk(root).is_file().then(|| Document::asset(allowed)));
            let project = Project::new(root.to_owned(), documents);
            let relative = path.strip_prefix(root).ok().and_then(FilePath::found);
            match relative.and_then(|relative| project.files.find(relative.as_str())) {
                // In a hidden folder, which is no part of the project.
                None if is_file => open_alone(&path).map(|(project, file)| (project, Some(file))),
                file => Ok((project, file)),
            }
        }
        None if is_file => open_alone(&path).map(|(project, file)| (project, Some(file))),
        None => Err(DiskError::NoProject(path)),
    }
}

/// Opens one text file as a project of its own.
pub fn open_alone(path: &Path) -> Result<(Project, FileId), DiskError> {
    fs::metadata(path).map_err(at(path))?;
    let name = path.file_name().and_then(|name| FilePath::found(Path::new(name)));
    let Some(name) = name.filter(|name| Format::of(name) != Format::Asset) else {
        return Err(DiskError::UnknownFormat(path.to_owned()));
    };
    let root = path.parent().unwrap_or(Path::new(""));
    Ok((Project::new(root.to_owned(), vec![read_document(root, name)]), FileId(0)))
}

fn read_folder(root: &Path) -> Vec<Document> {
    let relative = |path: &Path| {
        let relative = path.strip_prefix(root).unwrap_or(path);
        FilePath::found(relative).or_else(|| FilePath::found(Path::new(&*relative.to_string_lossy())))
    };
    let entries: Vec<_> =
        (WalkDir::new(root.join(GAME_DATA)).follow_links(true).sort_by_file_name().into_iter())
            .filter_entry(|entry| {
                !(entry.file_type().is_dir() && entry.file_name().as_encoded_bytes().starts_with(b"."))
            })
            .filter(|entry| entry.as_ref().map_or(true, |entry| entry.file_type().is_file()))
            .collect();
    (entries.into_par_iter())
        .filter_map(|entry| match entry {
            Ok(entry) => Some(read_document(root, relative(entry.path())?)),
            Err(error) => {
                let cause = error
                    .io_error()
                    .map_or("it links back to a folder above it".to_owned(), io::Error::to_string);
                Some(Document::unreadable(relative(error.path()?)?, format!("skipped: {cause}")))
            }
        })
        .collect()
}

fn read_document(root: &Path, path: FilePath) -> Document {
    let format = Format::of(&path);
    if format == Format::Asset {
        return Document::asset(path);
    }
    match read_at_most(&path.on_disk(root), format.most_bytes()) {
        Ok(bytes) => Document::read(path, bytes.into()),
        Err(cause) => Document::unreadable(path, cause.to_string()),
    }
}

/// Reads a file, refusing one that is past the limit before reading any of it.
pub fn read_at_most(path: &Path, most_bytes: usize) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > most_bytes as u64 {
        return Err(io::Error::other(format!(
            "the file is larger than the limit of {} MiB",
            most_bytes >> 20
        )));
    }
    fs::read(path)
}

/// A file's bytes, from the editor if it holds them and else from where the disk has the file.
pub(crate) fn read_asset(files: &Files, file: FileId) -> io::Result<Arc<[u8]>> {
    const MOST_BYTES: usize = 512 << 20;
    let slot = files.slot(file);
    match (slot.document.held_bytes(), &slot.saved) {
        (Some(bytes), _) => Ok(bytes.clone()),
        (None, saved) => {
            read_at_most(&saved.as_ref().unwrap_or(&slot.document).path().on_disk(files.root()), MOST_BYTES)
                .map(Into::into)
        }
    }
}

/// What a save does about a file that another program has changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutsideChanges {
    Refuse,
    Overwrite,
}

/// Writes the files that differ from the disk's, each atomically, and returns how many.
///
/// A file that fails stays unsaved, and its original stays whole.
pub fn save(project: &mut Project, outside: OutsideChanges) -> Result<usize, DiskError> {
    let files = &mut project.files;
    let unsaved: Vec<FileId> = files.unsaved().map(|(file, _)| file).collect();
    for &file in &unsaved {
        take_in_unread(files, file)?;
        check_unchanged(files, file, outside)?;
    }
    // New text reaches the disk before old paths are given up, so that a failure loses nothing.
    let mut vacated = Vec::new();
    for &file in &unsaved {
        let slot = files.slot(file).clone();
        if slot.exists {
            let path = slot.document.path().on_disk(files.root());
            write(&path, slot.document.bytes()).map_err(at(&path))?;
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

fn check_unchanged(files: &Files, file: FileId, outside: OutsideChanges) -> Result<(), DiskError> {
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
        if outside == OutsideChanges::Refuse {
            return Err(DiskError::ChangedOutside(path.clone()));
        }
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

/// Replaces or creates a file atomically. A symbolic link keeps pointing at it.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    if fs::metadata(&target).is_ok_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    if let Some(folder) = target.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut file = AtomicWriteFile::open(&target)?;
    file.write_all(bytes)?;
    file.commit()
}

/// Writes a new `GameData` into `folder`, which must not have one yet.
pub fn create(folder: &Path, files: &[(FilePath, Vec<u8>)]) -> Result<(), DiskError> {
    let game_data = folder.join(GAME_DATA);
    if fs::symlink_metadata(&game_data).is_ok() {
        return Err(DiskError::Exists(game_data));
    }
    fs::create_dir_all(folder).map_err(at(folder))?;
    // Built aside and renamed, so that a failure leaves no half of a game.
    let staging = tempfile::tempdir_in(folder).map_err(at(folder))?;
    for (path, bytes) in files {
        let path = path.on_disk(staging.path());
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&path, bytes))
            .map_err(at(&path))?;
    }
    fs::rename(staging.path().join(GAME_DATA), &game_data).map_err(at(&game_data))
}
