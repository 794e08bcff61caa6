//! Copies of the assets that a save has deleted, for undo and for rolling the save back. They lie in a
//! folder beside the recovery files, so that neither memory nor those files hold their bytes.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;

use super::{is_recovery_file, lock_beside, unused_stem};
use crate::project::disk;

const EXTENSION: &str = "deleted";

/// One editor's folder. It goes with the last copy in it, unless a recovery file still needs it.
pub(super) struct KeepingFolder {
    path: PathBuf,
    lock: Option<File>,
}

#[derive(Clone)]
pub(in crate::project) struct KeptCopy {
    pub path: PathBuf,
    _folder: Arc<KeepingFolder>,
}

impl KeepingFolder {
    pub fn create(recovery_folder: &Path) -> io::Result<Arc<Self>> {
        let path = recovery_folder.join(format!("{}-assets.{EXTENSION}", unused_stem()));
        let lock = Some(lock_beside(&path)?);
        let folder = Self { path, lock };
        fs::create_dir(&folder.path)?;
        Ok(Arc::new(folder))
    }

    pub fn keep(self: &Arc<Self>, original: &Path) -> io::Result<KeptCopy> {
        Ok(KeptCopy {
            path: disk::twin_in(&self.path, original)?,
            _folder: self.clone(),
        })
    }

    /// So that the copies outlast a power cut. Windows cannot open a folder, and needs no such step.
    pub fn sync(&self) {
        _ = File::open(&self.path).and_then(|folder| folder.sync_all());
    }
}

impl Drop for KeepingFolder {
    fn drop(&mut self) {
        self.lock = None;
        remove_if_unneeded(&self.path);
    }
}

impl KeptCopy {
    pub fn read(&self) -> io::Result<Vec<u8>> {
        fs::read(&self.path)
    }

    /// Its path from the folder of recovery files.
    pub(super) fn relative_path(&self) -> PathBuf {
        let above = self.path.parent().and_then(Path::parent);
        let relative = above.and_then(|above| self.path.strip_prefix(above).ok());
        relative.unwrap_or(&self.path).to_owned()
    }
}

/// Removes the folders that editors have left behind.
pub(super) fn sweep(recovery_folder: &Path) {
    for path in paths_in(recovery_folder) {
        if path.extension().is_some_and(|it| it == EXTENSION) {
            remove_if_unneeded(&path);
        }
    }
}

fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

fn remove_if_unneeded(folder: &Path) {
    if !folder.is_dir() {
        return;
    }
    let (Some(above), Some(name), Ok(_lock)) =
        (folder.parent(), folder.file_name(), lock_beside(folder))
    else {
        return;
    };
    // One that cannot be read just now may name it.
    let may_name_it = |file: PathBuf| match fs::read(file) {
        Ok(bytes) => bytes.contains_str(name.as_encoded_bytes()),
        Err(error) => error.kind() != io::ErrorKind::NotFound,
    };
    let mut recovery_files = paths_in(above).filter(|path| is_recovery_file(path));
    if !recovery_files.any(may_name_it) {
        _ = fs::remove_dir_all(folder);
        _ = fs::remove_file(folder.with_extension("lock"));
    }
}
