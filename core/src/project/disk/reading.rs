//! Finds and reads a project's files.

use std::collections::{BTreeMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::entry::location_of;
use super::{DiskEntry, DiskError, at, packed, transaction};
use crate::base::{FileId, FilePath, Refusal};
use crate::format::{Document, Format};
use crate::media::vertex_clips::ClipFile;
use crate::project::{Files, Project};
use crate::refuse;
use crate::schema::folders::{self, GAME_DATA, PACKAGES};

/// A file, or a link to a folder, as the disk has it.
#[derive(Clone)]
pub(in crate::project) struct Found {
    pub document: Arc<Document>,
    pub entry: Arc<DiskEntry>,
}

impl Found {
    fn new(root: &Path, document: Document) -> Self {
        Self {
            entry: Arc::new(DiskEntry::read(root, document.path())),
            document: Arc::new(document),
        }
    }
}

/// Opens the project at or above `path`. If `path` is a file, also returns that file.
pub fn open(path: &Path) -> Result<(Project, Option<FileId>), DiskError> {
    let is_file = !fs::metadata(path).map_err(at(path))?.is_dir();
    let path = without_detours(path)?;
    let alone = || open_alone(&path).map(|(project, file)| (project, Some(file)));
    let Some(root) = root_of(&path) else {
        return if is_file {
            alone()
        } else {
            Err(DiskError::NoProject(path))
        };
    };

    let Listing {
        mut found,
        leftovers,
    } = read_folder(root, &root.join(GAME_DATA));
    if root.join(PACKAGES).is_dir() {
        found.extend(read_folder(root, &root.join(PACKAGES)).found);
    }
    let allow_list = FilePath::moved(folders::ALLOWED_MISSING);
    if allow_list.on_disk(root).is_file() {
        found.push(Found::new(root, Document::asset(allow_list)));
    }
    let mut project = Project::new(root.to_owned(), found);
    project.files.has_game_data = true;
    project.leftovers = leftovers;

    let relative = path.strip_prefix(root).ok().and_then(FilePath::found);
    match relative.and_then(|relative| project.files.find(relative.as_str())) {
        // It is in a hidden folder, or beside `GameData`, and so no part of the project.
        None if is_file => alone(),
        file => Ok((project, file)),
    }
}

/// The absolute path, with links resolved only if `..` makes that necessary.
pub(super) fn without_detours(path: &Path) -> Result<PathBuf, DiskError> {
    let absolute = std::path::absolute(path).map_err(at(path))?;
    if absolute
        .components()
        .any(|part| part == Component::ParentDir)
    {
        return fs::canonicalize(path).map_err(at(path));
    }
    Ok(absolute)
}

/// The folder above the `GameData` that `path` holds, is or lies in.
pub(super) fn root_of(path: &Path) -> Option<&Path> {
    if path.join(GAME_DATA).is_dir() {
        return Some(path);
    }
    path.ancestors()
        .find(|folder| folder.ends_with(GAME_DATA))?
        .parent()
}

/// The project's file that `path` leads to.
pub fn locate(project: &Project, path: &Path) -> Option<FileId> {
    let is_that_file = |own: &FilePath| {
        path.file_name().is_some_and(|name| name == own.file_name())
            && is_same_file(&own.on_disk(project.root()), path)
    };
    project
        .files
        .iter()
        .find(|(_, document)| is_that_file(document.path()))
        .map(|(file, _)| file)
}

/// Opens one text file, clip file or package as a project of its own.
pub fn open_alone(path: &Path) -> Result<(Project, FileId), DiskError> {
    fs::metadata(path).map_err(at(path))?;
    let name = path
        .file_name()
        .and_then(|name| FilePath::found(Path::new(name)));
    let Some(name) = name.filter(|name| Format::of(name) != Format::Asset || name.is_clip_file())
    else {
        return Err(DiskError::UnknownFormat(path.to_owned()));
    };
    let root = path.parent().unwrap_or(Path::new(""));
    let found = Found::new(root, read_document(root, name));
    Ok((Project::new(root.to_owned(), vec![found]), FileId(0)))
}

struct Listing {
    found: Vec<Found>,
    /// Temporary files of a save that was killed, or is going on.
    leftovers: Vec<PathBuf>,
}

/// `start` is a folder or a file under `root`.
fn read_folder(root: &Path, start: &Path) -> Listing {
    let mut leftovers = Vec::new();
    let is_wanted = |entry: &walkdir::DirEntry| {
        if transaction::is_temporary(entry.path()) {
            leftovers.push(entry.path().to_owned());
            return false;
        }
        !(entry.file_type().is_dir() && entry.file_name().as_encoded_bytes().starts_with(b"."))
    };
    let walk = WalkDir::new(start).follow_links(true).sort_by_file_name();
    let entries: Vec<_> = walk.into_iter().filter_entry(is_wanted).collect();

    let documents = entries
        .into_par_iter()
        .filter_map(|entry| document_of(root, entry));
    Listing {
        found: documents
            .map(|document| Found::new(root, document))
            .collect(),
        leftovers,
    }
}

/// `None` for what is not an entry of a project, such as a plain folder.
fn document_of(root: &Path, entry: walkdir::Result<walkdir::DirEntry>) -> Option<Document> {
    let relative = |path: &Path| {
        let relative = path.strip_prefix(root).unwrap_or(path);
        FilePath::found(Path::new(&*relative.to_string_lossy()))
    };
    let entry = match entry {
        Ok(entry) => entry,
        Err(error) => {
            // It may have been removed since its folder was listed.
            let path = error
                .path()
                .filter(|path| path.is_symlink() || path.try_exists().unwrap_or(true))?;
            let cause = error.io_error().map_or(
                "it links back to a folder above it".to_owned(),
                io::Error::to_string,
            );
            return Some(Document::unreadable(
                relative(path)?,
                format!("skipped: {cause}"),
            ));
        }
    };

    let path = relative(entry.path())?;
    if folders::below(PACKAGES, &format!("{path}/")).is_some() {
        let is_package = entry.file_type().is_file() && path.is_searched_package();
        return is_package.then(|| read_document(root, path));
    }
    if entry.file_type().is_file() {
        return Some(read_document(root, path));
    }
    let is_folder_link =
        entry.file_type().is_dir() && entry.path().is_symlink() && path.as_str() != GAME_DATA;
    is_folder_link.then(|| Document::folder_link(path))
}

/// What the disk has now at and under each of `paths`; `None` for a `known` file that is gone.
pub(in crate::project) fn look_again<'a>(
    files: &Files,
    paths: &[PathBuf],
    known: impl Iterator<Item = &'a FilePath>,
) -> BTreeMap<FilePath, Option<Found>> {
    let root = files.root();
    let mut touched: HashSet<&Path> = paths
        .iter()
        .filter_map(|path| path.strip_prefix(root).ok())
        .collect();
    let known: Vec<&FilePath> = known.collect();
    // Of all that is in the root, only `GameData`, the packages and the files that we know are ours.
    let is_root_touched = touched.remove(Path::new(""));
    if is_root_touched {
        if files.has_game_data {
            touched.insert(Path::new(GAME_DATA));
        }
        touched.extend(known.iter().map(|path| Path::new(path.as_str())));
    }
    let packages = Path::new(PACKAGES);
    let is_above_packages_touched = packages.parent().is_some_and(|it| touched.remove(it));
    if files.has_game_data && (is_root_touched || is_above_packages_touched) {
        touched.insert(packages);
    }

    let is_touched = |path: &FilePath| {
        Path::new(path.as_str())
            .ancestors()
            .any(|it| touched.contains(it))
    };
    let mut seen: BTreeMap<FilePath, Option<Found>> = known
        .into_iter()
        .filter(|path| is_touched(path))
        .map(|path| (path.clone(), None))
        .collect();

    let is_in_hidden_folder = |path: &Path| {
        path.parent()
            .into_iter()
            .flatten()
            .any(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let is_outermost = |path: &Path| {
        path.ancestors()
            .skip(1)
            .all(|folder| !touched.contains(folder))
    };
    let is_ours = |path: &Path| {
        path.starts_with(GAME_DATA)
            || files.has_game_data && path.starts_with(PACKAGES)
            || FilePath::found(path).is_some_and(|path| seen.contains_key(&path))
    };
    let starts: Vec<PathBuf> = touched
        .iter()
        .filter(|path| is_ours(path) && is_outermost(path) && !is_in_hidden_folder(path))
        .map(|path| root.join(path))
        .filter(|path| path.symlink_metadata().is_ok())
        .collect();

    let found: Vec<Found> = starts
        .par_iter()
        .flat_map(|start| read_folder(root, start).found)
        .collect();
    for found in found {
        seen.insert(found.document.path().clone(), Some(found));
    }
    seen
}

/// Whether the file at `path` has exactly these bytes.
pub(in crate::project) fn holds(path: &Path, bytes: &[u8]) -> bool {
    read_at_most(path, bytes.len()).is_ok_and(|found| found == bytes)
}

pub(super) fn read_document(root: &Path, path: FilePath) -> Document {
    let format = Format::of(&path);
    if format == Format::Asset {
        return Document::asset(path);
    }
    if format == Format::Package {
        return packed::read_index(&path.on_disk(root), path);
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
        let limit = most_bytes >> 20;
        return Err(io::Error::other(format!(
            "the file is larger than the limit of {limit} MiB"
        )));
    }
    fs::read(path)
}

/// Where `relative` is under `folder`. Refuses a link that leads out of it.
pub(crate) fn inside(folder: &Path, relative: &str) -> Result<PathBuf, Refusal> {
    let real = |path: &Path| fs::canonicalize(path).map_err(|error| Refusal(error.to_string()));
    let folder = real(&Path::new(".").join(folder))?;
    let path = real(&folder.join(relative))?;
    if !path.starts_with(&folder) {
        refuse!("it is a link that leaves the model's folder");
    }
    Ok(path)
}

/// A file's bytes, from the editor if it holds them and else from where the disk has the file or its package.
pub(crate) fn read_asset(files: &Files, file: FileId) -> io::Result<Arc<[u8]>> {
    let document = &files.slot(file).document;
    if let Some(bytes) = document.held_bytes() {
        return Ok(bytes.clone());
    }
    let limit = if document.path().is_clip_file() {
        ClipFile::MAX_BYTES
    } else {
        Format::Asset.most_bytes()
    };
    match files.entry_of(file) {
        Some((package, entry)) => packed::unpack(files, package, entry, limit),
        None => read_at_most(&source_of(files, file), limit).map(Into::into),
    }
}

/// Where the bytes of a file that was never read are to be had.
pub(crate) fn source_of(files: &Files, file: FileId) -> PathBuf {
    let slot = files.slot(file);
    match (&slot.saved, &slot.kept) {
        (Some(saved), _) => saved.path().on_disk(files.root()),
        (None, Some(copy)) => copy.path.clone(),
        (None, None) => location_of(files, files.root(), slot.document.path()),
    }
}

pub(crate) fn is_same_file(one: &Path, other: &Path) -> bool {
    same_file::is_same_file(one, other).unwrap_or(false)
}

/// Whether a file or a link has the path. A folder is left for a write to stumble on.
pub(crate) fn is_taken_by_a_file(path: &Path) -> bool {
    path.symlink_metadata()
        .is_ok_and(|metadata| !metadata.is_dir())
}
