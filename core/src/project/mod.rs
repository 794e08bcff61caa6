//! An open project: its files, and the one history through which they change.

pub(crate) mod assets;
mod change;
pub(crate) mod changes;
pub(crate) mod clips;
pub(crate) mod complete;
pub(crate) mod disk;
mod edit;
mod files;
mod history;
pub(crate) mod index;
pub(crate) mod lookup;
pub(crate) mod materials;
pub(crate) mod outside;
mod packages;
mod prepared;
pub(crate) mod recovery;
mod replay;
pub(crate) mod script_offers;
pub(crate) mod settings;
pub(crate) mod starter;
mod variants;

use std::path::{Path, PathBuf};

pub use edit::Edit;
pub(crate) use edit::check_writable;
pub use files::Files;
pub use history::{Clash, Direction};
pub use prepared::PreparedEdit;

use crate::base::merge::Side;
use crate::base::{FilePath, Refusal, Target};
use crate::format::Document;
use disk::Found;
use history::{History, Step};

pub struct Project {
    files: Files,
    history: History,
    /// What the latest reload did, so that it can be taken back.
    replaced: Vec<outside::Replaced>,
    /// Temporary files that a killed save left. The next save removes them.
    leftovers: Vec<PathBuf>,
}

impl Default for Project {
    fn default() -> Self {
        Self::new(PathBuf::new(), Vec::new())
    }
}

impl Project {
    fn new(root: PathBuf, found: Vec<Found>) -> Self {
        Self {
            files: Files::new(root, found),
            history: History::default(),
            replaced: Vec::new(),
            leftovers: Vec::new(),
        }
    }

    /// A project of these paths and bytes, as if they had been read from the current folder.
    pub fn in_memory<P: AsRef<str>, B: AsRef<[u8]>>(
        files: impl IntoIterator<Item = (P, B)>,
    ) -> Result<Self, Refusal> {
        let mut found = Vec::new();
        for (path, bytes) in files {
            let document = Document::read(FilePath::new(path.as_ref())?, bytes.as_ref().into());
            found.push(Found {
                document: document.into(),
                entry: Default::default(),
            });
        }
        Ok(Self::new(PathBuf::new(), found))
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
        Ok(self.record(step))
    }

    /// Returns what is selected after the step.
    fn record(&mut self, step: Step) -> Vec<Target> {
        let selection_after = step.selection_after.clone();
        if !step.changes.is_empty() {
            self.history.push(step);
        }
        selection_after
    }

    /// Takes one step, and returns the selection to restore, or `None` if there was no step to take.
    ///
    /// Where the step would revert another program's work, `winner` has its way. With no winner,
    /// nothing changes and the clash is returned, so that someone can be asked.
    pub fn undo_or_redo(
        &mut self,
        direction: Direction,
        winner: Option<Side>,
    ) -> Result<Option<Vec<Target>>, Clash> {
        self.history.take_step(&mut self.files, direction, winner)
    }

    /// Undoes a step as far as that reverts no other program's work. Returns the selection to
    /// restore, or `None` if there was nothing to undo.
    pub fn undo(&mut self) -> Option<Vec<Target>> {
        self.undo_or_redo(Direction::Undo, Some(Side::Theirs))
            .unwrap_or_default()
    }

    pub fn redo(&mut self) -> Option<Vec<Target>> {
        self.undo_or_redo(Direction::Redo, Some(Side::Theirs))
            .unwrap_or_default()
    }

    /// The labels of the steps that can be undone or redone, the next one first.
    pub fn steps(&self, direction: Direction) -> impl ExactSizeIterator<Item = &str> {
        self.history.labels(direction)
    }

    pub fn undo_label(&self) -> Option<String> {
        self.steps(Direction::Undo).next().map(str::to_owned)
    }

    pub fn redo_label(&self) -> Option<String> {
        self.steps(Direction::Redo).next().map(str::to_owned)
    }
}
