//! One open project, and everything that lasts as long as it does.

use std::path::{Path, PathBuf};

use ozforge_core::check::Report;
use ozforge_core::disk::{self, DiskError};
use ozforge_core::{Edit, FileId, Project, Refusal, Target};
use ozforge_panels::{Panels, State};

pub struct Session {
    /// What opens this project again: its folder, or its one loose file.
    pub path: PathBuf,
    pub project: Project,
    pub report: Report,
    pub state: State,
    pub panels: Panels,
}

impl Session {
    pub fn open(path: &Path) -> Result<Self, DiskError> {
        Self::begin_opening(path).map(|finish| finish())
    }

    /// Reads the project, and checks it on other threads until the result is called.
    pub fn begin_opening(path: &Path) -> Result<impl FnOnce() -> Self + use<>, DiskError> {
        let (project, file) = disk::open(path)?;
        let is_loose = project.files().under("GameData/").next().is_none() && file.is_some();
        let path = if is_loose {
            project.root().join(path.file_name().unwrap_or_default())
        } else {
            project.root().to_owned()
        };
        let files = project.files().clone();
        let checking = std::thread::spawn(move || Report::quick(&files));
        let report = || checking.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Ok(move || Self::new(path, project, file, report()))
    }

    pub fn new(path: PathBuf, project: Project, file: Option<FileId>, report: Report) -> Self {
        let mut state = State::new(project.files());
        if let Some(file) = file {
            state.open(project.files(), Target::file(file));
            state.settle(project.files());
        }
        Self { path, report, project, state, panels: Panels::default() }
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or(self.path.as_os_str()).to_string_lossy().into_owned()
    }

    pub fn unsaved_count(&self) -> usize {
        self.project.files().unsaved().len()
    }

    pub fn edit(
        &mut self,
        label: String,
        build: impl FnOnce(&mut Edit<'_>) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        self.state.selection = self.project.edit(label, &self.state.selection, build)?;
        Ok(())
    }

    /// Undoes or redoes a step, and goes to where it was made so that the change can be seen.
    pub fn travel(&mut self, step: impl FnOnce(&mut Project) -> Option<Vec<Target>>) {
        self.state.preview = None;
        if let Some(selection) = step(&mut self.project) {
            if let Some(&target) = selection.last() {
                self.state.show(self.project.files(), target.file);
            }
            self.state.selection = selection;
        }
    }

    /// Brings everything derived from the files up to date.
    pub fn settle(&mut self) {
        self.state.settle(self.project.files());
        self.report.update(self.project.files());
    }
}
