//! All reading from and writing to the disk.

mod entry;
mod held;
mod incoming;
mod packed;
mod plan;
mod reading;
mod relocating;
mod saving;
mod transaction;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

pub(super) use entry::DiskEntry;
pub(crate) use entry::stranded_link;
pub use incoming::Incoming;
pub use packed::read_package;
pub(super) use packed::unpack;
pub(super) use reading::{Found, holds, look_again};
pub(crate) use reading::{inside, is_same_file, is_taken_by_a_file, read_asset, source_of};
pub use reading::{locate, open, open_alone, read_at_most};
pub(crate) use relocating::is_folder_missing;
pub use relocating::{count_found_in, is_missing, relocate, save_as};
pub(super) use saving::doomed_assets;
pub use saving::{hold_unsaved, save, unsaved_paths};
pub(crate) use transaction::Transaction;
pub(super) use transaction::twin_in;

use crate::base::FilePath;
use crate::schema::folders::GAME_DATA;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DiskError {
    #[error("{}: {cause}", shown(path))]
    Io { path: PathBuf, cause: io::Error },
    #[error("{}: no GameData folder is in it or above it", .0.display())]
    NoProject(PathBuf),
    #[error("{}: not a .ozone, .ozls, .cfg, .monster.ron, .ozmat or .ozanim file, nor a package", .0.display())]
    UnknownFormat(PathBuf),
    #[error("{}: already exists, and is left as it is", .0.display())]
    Exists(PathBuf),
    #[error("{0} was changed by another program after it was opened here")]
    ChangedOutside(FilePath),
    #[error("{0} was replaced by another program, and is left as it is: {1}")]
    NoLongerText(FilePath, String),
    #[error("the project is no longer at {}: its folder was moved, renamed or deleted", .0.display())]
    Missing(PathBuf),
}

impl DiskError {
    /// The same error, naming its file from `root` on.
    pub fn relative_to(self, root: &Path) -> Self {
        // A save names files by their real paths, which on Windows begin with `\\?\`.
        let real_root = fs::canonicalize(root).unwrap_or_else(|_| root.to_owned());
        let shortened =
            |path: PathBuf| match path.strip_prefix(root).or(path.strip_prefix(&real_root)) {
                Ok(inner) if inner != Path::new("") => inner.to_owned(),
                _ => path,
            };
        match self {
            Self::Io { path, cause } => Self::Io {
                path: shortened(path),
                cause,
            },
            Self::Exists(path) => Self::Exists(shortened(path)),
            other => other,
        }
    }
}

/// Without the prefix that Windows gives a real path, and that no user would type.
fn shown(path: &Path) -> String {
    let text = path.display().to_string();
    text.replacen(r"\\?\UNC\", r"\\", 1)
        .replacen(r"\\?\", "", 1)
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> DiskError {
    move |cause| DiskError::Io {
        path: path.to_owned(),
        cause,
    }
}

/// Replaces or creates a file atomically. A symbolic link keeps pointing at it.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    transaction::check_writable(&target)?;
    if let Some(folder) = target.parent() {
        fs::create_dir_all(folder)?;
    }
    held::retry(|| {
        let mut file = AtomicWriteFile::open(&target)?;
        file.write_all(bytes)?;
        file.commit()
    })
}

/// Writes a new `GameData` into `folder`, which must not have one yet.
pub fn create(folder: &Path, files: &[(FilePath, Vec<u8>)]) -> Result<(), DiskError> {
    let game_data = folder.join(GAME_DATA);
    if fs::symlink_metadata(&game_data).is_ok() {
        return Err(DiskError::Exists(game_data));
    }
    let missing: Vec<&Path> = folder
        .ancestors()
        .take_while(|above| !above.exists())
        .collect();
    let created = create_aside(folder, files);
    if created.is_err() {
        for made in missing {
            _ = fs::remove_dir(made);
        }
    }
    created
}

fn create_aside(folder: &Path, files: &[(FilePath, Vec<u8>)]) -> Result<(), DiskError> {
    let game_data = folder.join(GAME_DATA);
    fs::create_dir_all(folder).map_err(at(folder))?;
    // Built aside and renamed, so that a failure leaves no half of a game.
    let staging = tempfile::tempdir_in(folder).map_err(at(folder))?;
    for (path, bytes) in files {
        let path = path.on_disk(staging.path());
        if let Some(parent) = path.parent() {
            fs::create_dir_all(parent).map_err(at(&path))?;
        }
        fs::write(&path, bytes).map_err(at(&path))?;
    }
    held::retry(|| fs::rename(staging.path().join(GAME_DATA), &game_data)).map_err(at(&game_data))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_names_a_windows_path_as_explorer_does() {
        let message = |path: &str| at(Path::new(path))(io::Error::other("held")).to_string();
        assert_eq!(message(r"\\?\C:\game\a.cfg"), r"C:\game\a.cfg: held");
        assert_eq!(message(r"\\?\UNC\nas\a.cfg"), r"\\nas\a.cfg: held");
    }
}
