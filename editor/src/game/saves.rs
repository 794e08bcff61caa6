//! The game overwrites the saved game whenever it loads a world. This keeps the designer's own aside.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use ozforge_core::{disk, folders};

const SAVES: [&str; 3] = ["TF.sav", "POS.sav", "Campaign.sav"];

pub(super) struct KeptSaves {
    /// `GameData/Saves`.
    folder: PathBuf,
    had_folder: bool,
    /// Outside the project. It stays there if the editor is killed.
    copies: PathBuf,
    /// Copies that an earlier run never put back.
    left_behind: Vec<PathBuf>,
    /// A second run would take this one's saves for the designer's.
    _lock: File,
}

impl KeptSaves {
    pub fn take(root: &Path, config_folder: &Path) -> Result<Self> {
        let checksum = crc32fast::hash(fs::canonicalize(root)?.as_os_str().as_encoded_bytes());
        let store = config_folder.join("saves").join(format!("{checksum:08x}"));
        fs::create_dir_all(&store)
            .with_context(|| format!("cannot keep the saved game in {}", store.display()))?;
        let lock = File::create(store.join("lock"))?;
        if lock.try_lock().is_err() {
            bail!("the game is already running on this project");
        }

        let entries = fs::read_dir(&store)?.flatten().map(|entry| entry.path());
        // An empty folder is of a run that had no saved game to keep.
        let left_behind = entries
            .filter(|path| path.is_dir() && fs::remove_dir(path).is_err())
            .collect();

        let folder = root.join(folders::GAME_DATA).join("Saves");
        let copies = tempfile::Builder::new().prefix("run-").tempdir_in(&store)?;
        for name in SAVES {
            let save = folder.join(name);
            copy_if_there(&save, &copies.path().join(name))
                .with_context(|| format!("cannot keep {}", save.display()))?;
        }
        Ok(Self {
            had_folder: folder.exists(),
            folder,
            copies: copies.keep(),
            left_behind,
            _lock: lock,
        })
    }

    /// Those copies are not put back unasked, since the designer may have played on since.
    pub fn note(&self) -> Option<String> {
        let places: Vec<String> = self
            .left_behind
            .iter()
            .map(|it| it.display().to_string())
            .collect();
        (!places.is_empty()).then(|| {
            format!(
                "An earlier run was cut short. Your saved game from before it is in {}",
                places.join(" and ")
            )
        })
    }

    pub fn put_back(self) -> Result<()> {
        for name in SAVES {
            restore(&self.copies.join(name), &self.folder.join(name)).with_context(|| {
                format!(
                    "your saved game was not put back, and is in {}",
                    self.copies.display()
                )
            })?;
        }
        if !self.had_folder {
            // It stays if the game has written anything else there.
            _ = fs::remove_dir(&self.folder);
        }
        Ok(fs::remove_dir_all(&self.copies)?)
    }
}

/// Returns whether there was a file to copy.
fn copy_if_there(from: &Path, to: &Path) -> io::Result<bool> {
    match fs::read(from) {
        Ok(bytes) => disk::write(to, &bytes).map(|()| true),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        Err(error) => Err(error),
    }
}

fn restore(copy: &Path, save: &Path) -> io::Result<()> {
    let was_there = copy_if_there(copy, save)?;
    if !was_there && save.exists() {
        fs::remove_file(save)?;
    }
    Ok(())
}
