//! An edit that is worked out on a copy of the files, on any thread, and made later at no cost.

use super::history::Step;
use super::{Edit, Files, Project};
use crate::base::{Refusal, Target};
use crate::refuse;

/// Tells whether a project's files are still those that a copy was taken of.
#[derive(PartialEq)]
pub(super) struct Origin {
    revision: u64,
    root: std::path::PathBuf,
}

impl Origin {
    pub fn of(files: &Files) -> Self {
        Self {
            revision: files.revision(),
            root: files.root.clone(),
        }
    }
}

pub struct PreparedEdit {
    origin: Origin,
    files: Files,
    step: Step,
}

impl PreparedEdit {
    pub fn label(&self) -> &str {
        &self.step.label
    }

    /// The files as the edit leaves them.
    pub fn files(&self) -> &Files {
        &self.files
    }
}

impl Files {
    /// Like [`Project::edit`], but changes nothing until [`Project::commit`].
    pub fn prepare(
        &self,
        label: impl Into<String>,
        selection: &[Target],
        build: impl FnOnce(&mut Edit<'_>) -> Result<(), Refusal>,
    ) -> Result<PreparedEdit, Refusal> {
        let mut files = self.clone();
        let step = Edit::run(&mut files, label.into(), selection, build)?;
        Ok(PreparedEdit {
            origin: Origin::of(self),
            files,
            step,
        })
    }
}

impl Project {
    /// Makes the edit one undo step, and returns what is selected afterwards. Refuses if any file has
    /// changed since it was prepared.
    pub fn commit(&mut self, edit: PreparedEdit) -> Result<Vec<Target>, Refusal> {
        if edit.origin != Origin::of(&self.files) {
            refuse!("the project has changed since this edit was prepared");
        }
        self.files = edit.files;
        Ok(self.record(edit.step))
    }
}
