//! Reads the project that the command line names while the window is being made.

use std::panic::resume_unwind;
use std::path::PathBuf;
use std::thread::{self, JoinHandle};

use ozforge_core::disk::{self, DiskError};
use ozforge_core::{FileId, Project};

use super::session::Session;

pub(super) struct Opening {
    path: PathBuf,
    reading: JoinHandle<Result<(Project, Option<FileId>), DiskError>>,
}

impl Opening {
    pub fn start(path: PathBuf) -> Self {
        let read_path = path.clone();
        let reading = thread::spawn(move || disk::open(&read_path));
        Self { path, reading }
    }

    pub fn finish(self) -> Result<Session, DiskError> {
        let read = self.reading.join();
        let (project, file) = read.unwrap_or_else(|panic| resume_unwind(panic))?;
        Ok(Session::opened_at(&self.path, project, file))
    }
}
