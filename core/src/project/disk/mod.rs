//! All reading from and writing to the disk.

mod saving;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use atomic_write_file::AtomicWriteFile;
use rayon::prelude::*;
use walkdir::WalkDir;

pub use saving::{hold_unsaved, save, unsaved_paths};

use super::{Files, Project};
use crate::{Document, FileId, FilePath, Format};

const GAME_DATA: &str = "GameData";
pub(crate) const MOST_ASSET_BYTES: usize = 512 << 20;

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
            let mut documents = read_folder(root, &root.join(GAME_DATA));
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

/// The project's file that `path` leads to.
pub fn locate(project: &Project, path: &Path) -> Option<FileId> {
    let named = project
        .files
        .iter()
        .filter(|(_, it)| path.file_name().is_some_and(|name| name == it.path().file_name()));
    named
        .into_iter()
        .find(|(_, it)| same_file::is_same_file(it.path().on_disk(project.root()), path).unwrap_or(false))
        .map(|it| it.0)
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

/// `start` is a folder or a file under `root`.
fn read_folder(root: &Path, start: &Path) -> Vec<Document> {
    let relative = |path: &Path| {
        let relative = path.strip_prefix(root).unwrap_or(path);
        FilePath::found(relative).or_else(|| FilePath::found(Path::new(&*relative.to_string_lossy())))
    };
    let entries: Vec<_> = (WalkDir::new(start).follow_links(true).sort_by_file_name().into_iter())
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

/// What the disk has now at and under each of `paths`; `None` for a `known` file that is gone.
pub(super) fn look_again<'a>(
    files: &Files,
    paths: &[PathBuf],
    known: impl Iterator<Item = &'a FilePath>,
) -> BTreeMap<FilePath, Option<Document>> {
    let root = files.root();
    let touched: HashSet<&Path> = paths.iter().filter_map(|path| path.strip_prefix(root).ok()).collect();
    let known = known.filter(|path| Path::new(path.as_str()).ancestors().any(|it| touched.contains(it)));
    let mut found: BTreeMap<_, _> = known.map(|path| (path.clone(), None)).collect();
    let is_hidden = |path: &Path| {
        path.parent().into_iter().flatten().any(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let outermost = touched
        .iter()
        .filter(|path| !is_hidden(path) && path.ancestors().skip(1).all(|it| !touched.contains(it)));
    let starts: Vec<_> =
        outermost.map(|path| root.join(path)).filter(|path| path.try_exists().unwrap_or(true)).collect();
    for document in starts.par_iter().flat_map(|start| read_folder(root, start)).collect::<Vec<_>>() {
        if document.path().as_str().starts_with(GAME_DATA) || found.contains_key(document.path()) {
            found.insert(document.path().clone(), Some(document));
        }
    }
    found
}

pub(super) fn holds(files: &Files, path: &FilePath, bytes: &[u8]) -> bool {
    read_at_most(&path.on_disk(files.root()), bytes.len()).is_ok_and(|found| found == bytes)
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

/// Where `relative` is under `folder`. Refuses a link that leads out of it.
pub(crate) fn inside(folder: &Path, relative: &str) -> Result<PathBuf, crate::Refusal> {
    let real = |path: &Path| fs::canonicalize(path).map_err(|error| crate::Refusal(error.to_string()));
    let folder = real(&Path::new(".").join(folder))?;
    let path = real(&folder.join(relative))?;
    if path.starts_with(&folder) {
        Ok(path)
    } else {
        crate::refuse!("it is a link that leaves the model's folder")
    }
}

/// A file's bytes, from the editor if it holds them and else from where the disk has the file.
pub(crate) fn read_asset(files: &Files, file: FileId) -> io::Result<Arc<[u8]>> {
    let slot = files.slot(file);
    match (slot.document.held_bytes(), &slot.saved) {
        (Some(bytes), _) => Ok(bytes.clone()),
        (None, saved) => read_at_most(
            &saved.as_ref().unwrap_or(&slot.document).path().on_disk(files.root()),
            MOST_ASSET_BYTES,
        )
        .map(Into::into),
    }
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
