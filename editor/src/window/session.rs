//! One open project, and everything that lasts as long as it does.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ozforge_core::check::Report;
use ozforge_core::disk::{self, DiskError};
use ozforge_core::merge::Side;
use ozforge_core::{Clash, Direction, Edit, FileId, Project, Refusal, Target, job};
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
        let is_loose = file
            .and_then(|file| project.files().get(file))
            .is_some_and(|it| !it.path().is_in_game());
        let path = if is_loose {
            project.root().join(path.file_name().unwrap_or_default())
        } else {
            project.root().to_owned()
        };
        let files = project.files().clone();
        let checking = std::thread::spawn(move || Report::quick(&files));
        // After a panic the first frame checks again, and can show what went wrong.
        let report = || checking.join().unwrap_or_default();
        Ok(move || Self::new(path, project, file, report()))
    }

    pub fn new(path: PathBuf, project: Project, file: Option<FileId>, report: Report) -> Self {
        let mut state = job::contain(|| State::new(project.files())).unwrap_or_default();
        if let Some(file) = file {
            state.open(project.files(), Target::file(file));
            _ = job::contain(|| state.settle(project.files()));
        }
        Self {
            path,
            report,
            project,
            state,
            panels: Panels::default(),
        }
    }

    pub fn name(&self) -> String {
        self.path
            .file_name()
            .unwrap_or(self.path.as_os_str())
            .to_string_lossy()
            .into_owned()
    }

    /// The paths of the files that differ from the disk's, or have typing that is not in them yet.
    pub fn unsaved_paths(&self) -> Vec<&str> {
        let files = self.project.files();
        let mut paths: Vec<&str> = files.unsaved().map(|(_, path)| path.as_str()).collect();
        for file in self.files_with_only_drafts() {
            paths.push(
                files
                    .get(file)
                    .map_or("a deleted file", |document| document.path().as_str()),
            );
        }
        paths
    }

    pub fn unsaved_count(&self) -> usize {
        self.project.files().unsaved().len() + self.files_with_only_drafts().len()
    }

    fn files_with_only_drafts(&self) -> BTreeSet<FileId> {
        let drafted = self
            .state
            .drafts
            .all()
            .iter()
            .map(|draft| draft.target.file);
        drafted
            .filter(|&file| !self.project.files().is_unsaved(file))
            .collect()
    }

    /// Brings `path` along, after the project's root has moved from `old_root`.
    pub fn follow_root(&mut self, old_root: &Path) {
        let loose_file = self.path.file_name().filter(|_| self.path != old_root);
        let root = self.project.root();
        self.path = loose_file.map_or(root.to_owned(), |name| root.join(name));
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
    pub fn undo_or_redo(
        &mut self,
        direction: Direction,
        winner: Option<Side>,
    ) -> Result<(), Clash> {
        self.state.preview = None;
        if let Some(selection) = self.project.undo_or_redo(direction, winner)? {
            if let Some(&target) = selection.last() {
                self.state.show(self.project.files(), target.file);
            }
            self.state.selection = selection;
        }
        Ok(())
    }
}
