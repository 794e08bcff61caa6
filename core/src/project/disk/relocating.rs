//! Follows a project whose folder has moved, or writes it out in a new place.

use std::path::{Path, PathBuf};

use super::reading::{root_of, without_detours};
use super::transaction::Content;
use super::{DiskError, Transaction, saving, source_of};
use crate::base::FileId;
use crate::project::{Files, Project};
use crate::schema::folders::GAME_DATA;

/// The folder that a save must find: `GameData`, or the one that holds a loose file.
fn home_in(files: &Files, root: &Path) -> PathBuf {
    if files.has_game_data {
        root.join(GAME_DATA)
    } else {
        Path::new(".").join(root)
    }
}

/// Whether the project's folder has been moved, renamed or deleted since it was opened.
pub fn is_missing(project: &Project) -> bool {
    is_folder_missing(&project.files)
}

pub(crate) fn is_folder_missing(files: &Files) -> bool {
    !home_in(files, files.root()).is_dir()
}

/// The root that `folder` stands for, which may be a `GameData` or the folder above one.
fn root_for(project: &Project, folder: &Path) -> Result<PathBuf, DiskError> {
    let folder = without_detours(folder)?;
    if project.files.has_game_data
        && let Some(root) = root_of(&folder)
    {
        return Ok(root.to_owned());
    }
    Ok(folder)
}

/// How many of the project's saved files `folder` has at their paths.
pub fn count_found_in(project: &Project, folder: &Path) -> usize {
    let Ok(root) = root_for(project, folder) else {
        return 0;
    };
    let saved = project
        .files
        .slots()
        .filter_map(|(_, slot)| slot.saved.as_ref());
    saved
        .filter(|document| document.path().on_disk(&root).is_file())
        .count()
}

/// Says that the project is now in `folder`. Edits and history stay; a reload takes in what differs there.
pub fn relocate(project: &mut Project, folder: &Path) -> Result<(), DiskError> {
    let root = root_for(project, folder)?;
    if !home_in(&project.files, &root).is_dir() {
        return Err(DiskError::NoProject(folder.to_owned()));
    }
    project.files.root = root;
    Ok(())
}

/// The first thing under `root` that a copy of the project would run into.
fn first_taken_path(files: &Files, root: &Path) -> Option<PathBuf> {
    let game_data = files.has_game_data.then(|| root.join(GAME_DATA));
    let file_paths = files.iter().map(|(_, it)| it.path().on_disk(root));
    let mut paths = game_data.into_iter().chain(file_paths);
    paths.find(|path| path.symlink_metadata().is_ok())
}

/// Writes the whole project into `folder`, which must not hold one, and goes on there. What lay
/// behind links is copied. Returns how many files were left out because their bytes are nowhere to be had.
pub fn save_as(project: &mut Project, folder: &Path) -> Result<usize, DiskError> {
    let root = root_for(project, folder)?;
    let files = &mut project.files;
    if let Some(path) = first_taken_path(files, &root) {
        return Err(DiskError::Exists(path));
    }

    let mut transaction = Transaction::default();
    let mut written = vec![false; files.id_count()];
    let mut left_out = 0;
    for (file, document) in files.iter() {
        let content = match (document.held_bytes(), source_of(files, file)) {
            (Some(bytes), _) => Content::Bytes {
                bytes: bytes.clone(),
                like: None,
            },
            (None, source) if source.is_file() => Content::CopyOf(source),
            (None, _) => {
                left_out += 1;
                continue;
            }
        };
        transaction.put(document.path().on_disk(&root), content);
        written[file.0] = true;
    }
    transaction.commit()?;

    files.root = root;
    for (file, is_written) in (0..).map(FileId).zip(written) {
        if is_written {
            saving::mark_written(files, file);
        } else if !files.slot(file).document.path().is_packed() {
            files.update(file, |slot| {
                slot.exists = false;
                slot.saved = None;
            });
        }
    }
    files.follow_packages();
    Ok(left_out)
}
