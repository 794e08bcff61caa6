//! A project that one test may change.

use std::fs;
use std::path::{Path, PathBuf};

use ozforge_core::{disk, starter};
use tempfile::TempDir;

use crate::Snapshot;

/// The folder of real content. A test that uses it is marked `#[ignore = "needs OZFORGE_CORPUS"]`.
pub fn corpus() -> PathBuf {
    std::env::var_os("OZFORGE_CORPUS")
        .expect("OZFORGE_CORPUS should name the corpus folder")
        .into()
}

/// A project folder and a config folder, both removed on drop. Paths are from the project folder.
pub struct Scratch(TempDir);

impl Scratch {
    /// With no files.
    pub fn blank() -> Self {
        crate::forbid_product_panics();
        let scratch = Self(TempDir::new().unwrap());
        fs::create_dir(scratch.root()).unwrap();
        fs::create_dir(scratch.config_folder()).unwrap();
        scratch
    }

    pub fn with_files<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Self {
        let scratch = Self::blank();
        for (path, bytes) in files {
            scratch.write(path, bytes);
        }
        scratch
    }

    pub fn starter() -> Self {
        let scratch = Self::blank();
        disk::create(&scratch.root(), &starter::game()).unwrap();
        scratch
    }

    /// A copy of the real game; see [`corpus`].
    pub fn angels95() -> Self {
        let scratch = Self::blank();
        for (path, bytes) in Snapshot::of(&corpus().join("angels95")).files() {
            scratch.write(path, bytes);
        }
        scratch
    }

    /// The folder above `GameData`.
    pub fn root(&self) -> PathBuf {
        self.0.path().join("project")
    }

    pub fn config_folder(&self) -> PathBuf {
        self.0.path().join("config")
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root().join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).expect(path)
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of(&self.root())
    }
}
