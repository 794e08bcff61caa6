//! An open project: its files, and the one history through which they change.

mod change;
pub mod disk;
mod edit;
mod files;
pub mod outside;
pub mod recovery;

use std::path::{Path, PathBuf};

pub use edit::Edit;
pub use files::Files;

use crate::{Document, FilePath, Refusal, Target};
use change::Change;

/// How many steps can be undone.
const HISTORY_LIMIT: usize = 20_000;

pub struct Project {
    files: Files,
    history: undo::Record<Step>,
}

/// One entry of the history. Applying a change turns it into its own inverse.
struct Step {
    label: String,
    changes: Vec<Change>,
    selection_before: Vec<Target>,
    selection_after: Vec<Target>,
    run: Option<u64>,
}

impl Step {
    fn flip(&mut self, files: &mut Files) {
        self.changes.reverse();
        self.changes.iter_mut().for_each(|change| change.flip(files));
    }
}

impl undo::Edit for Step {
    type Target = Files;
    type Output = Vec<Target>;

    // An `Edit` applies its changes as it is built, so that each can see the one before.
    fn edit(&mut self, _: &mut Files) -> Vec<Target> {
        self.selection_after.clone()
    }

    fn undo(&mut self, files: &mut Files) -> Vec<Target> {
        self.flip(files);
        self.selection_before.clone()
    }

    fn merge(&mut self, mut later: Self) -> undo::Merged<Self> {
        if self.run.is_none() || self.run != later.run {
            return undo::Merged::No(later);
        }
        self.changes.append(&mut later.changes);
        self.selection_after = later.selection_after;
        undo::Merged::Yes
    }

    fn redo(&mut self, files: &mut Files) -> Vec<Target> {
        self.flip(files);
        self.selection_after.clone()
    }
}

impl std::fmt::Display for Step {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.label)
    }
}

impl Default for Project {
    fn default() -> Self {
        Self::new(PathBuf::new(), Vec::new())
    }
}

impl Project {
    fn new(root: PathBuf, documents: Vec<Document>) -> Self {
        Self {
            files: Files::new(root, documents),
            history: undo::Record::builder().limit(HISTORY_LIMIT).build(),
        }
    }

    /// A project of these paths and bytes, as if they had been read from the current folder.
    pub fn in_memory<P: AsRef<str>, B: AsRef<[u8]>>(
        files: impl IntoIterator<Item = (P, B)>,
    ) -> Result<Self, Refusal> {
        let read =
            |(path, bytes): (P, B)| Ok(Document::read(FilePath::new(path.as_ref())?, bytes.as_ref().into()));
        Ok(Self::new(PathBuf::new(), files.into_iter().map(read).collect::<Result<_, _>>()?))
    }

    /// The folder above `GameData`, or the one that holds a loose file.
    pub fn root(&self) -> &Path {
        self.files.root()
    }

    pub fn files(&self) -> &Files {
        &self.files
    }

    /// Runs `build` as one undo step, or changes nothing if it refuses.
    ///
    /// Undo goes back to `selection`. Returns what is selected afterwards.
    pub fn edit(
        &mut self,
        label: impl Into<String>,
        selection: &[Target],
        build: impl FnOnce(&mut Edit<'_>) -> Result<(), Refusal>,
    ) -> Result<Vec<Target>, Refusal> {
        let step = Edit::run(&mut self.files, label.into(), selection, build)?;
        if step.changes.is_empty() {
            return Ok(step.selection_after);
        }
        Ok(self.history.edit(&mut self.files, step))
    }

    /// Returns the selection to restore, or `None` if there was nothing to undo.
    pub fn undo(&mut self) -> Option<Vec<Target>> {
        self.history.undo(&mut self.files)
    }

    pub fn redo(&mut self) -> Option<Vec<Target>> {
        self.history.redo(&mut self.files)
    }

    pub fn undo_label(&self) -> Option<String> {
        self.history.undo_string()
    }

    pub fn redo_label(&self) -> Option<String> {
        self.history.redo_string()
    }
}
