//! The only way to change a project's files.

use std::ops::Deref;

use super::change::Change;
use super::{Files, Step};
use crate::text::{self, Splice};
use crate::{Document, FileId, FilePath, Format, Refusal, Target, refuse};

/// One undo step in the making. Reading through it shows the changes made so far.
pub struct Edit<'a> {
    files: &'a mut Files,
    applied: Vec<Change>,
    selection: Vec<Target>,
    run: Option<u64>,
}

impl Deref for Edit<'_> {
    type Target = Files;

    fn deref(&self) -> &Files {
        self.files
    }
}

impl Edit<'_> {
    /// Returns `build` as a step that has been made; rolls back if it refuses.
    pub(super) fn run(
        files: &mut Files,
        label: String,
        selection_before: &[Target],
        build: impl FnOnce(&mut Edit<'_>) -> Result<(), Refusal>,
    ) -> Result<Step, Refusal> {
        let mut edit = Edit { files, applied: Vec::new(), selection: selection_before.to_vec(), run: None };
        let outcome = build(&mut edit);
        let Edit { files, applied: changes, selection: mut selection_after, run } = edit;
        selection_after.retain(|&target| files.holds(target));
        let mut step =
            Step { label, changes, selection_before: selection_before.to_vec(), selection_after, run };
        if outcome.is_err() {
            step.flip(files);
        }
        outcome.map(|()| step)
    }

    /// Joins this edit to the one before it, if that named the same `run`: how typing is undone by
    /// the stretch and not by the letter.
    pub fn continue_run(&mut self, run: u64) {
        self.run = Some(run);
    }

    /// Refuses unless the file is still as it was when offsets were taken from it.
    pub fn require_revision(&self, file: FileId, revision: u64) -> Result<(), Refusal> {
        match self.require(file)? {
            document if document.revision() == revision => Ok(()),
            document => refuse!("{} has changed since this edit was prepared", document.path()),
        }
    }

    fn apply(&mut self, mut change: Change) {
        change.flip(self.files);
        self.applied.push(change);
    }

    /// Says what is selected once the edit is made.
    pub fn select(&mut self, targets: impl IntoIterator<Item = Target>) {
        self.selection = targets.into_iter().collect();
    }

    /// Applies splices that all refer to the file as it is now.
    pub fn splice(&mut self, file: FileId, mut splices: Vec<Splice>) -> Result<(), Refusal> {
        let document = self.require(file)?;
        if !document.is_text() {
            refuse!(
                "{}: {}",
                document.path(),
                document.why_locked().unwrap_or("an asset is not edited as text")
            );
        }
        let bytes = document.bytes();
        text::sort(&mut splices);
        if !text::fit(&splices, bytes.len()) {
            refuse!("{} has changed since this edit was prepared", document.path());
        }
        splices.retain(|splice| bytes[splice.span.clone()] != splice.bytes);
        let size =
            splices.iter().fold(bytes.len(), |size, splice| size + splice.bytes.len() - splice.span.len());
        let most = document.format().most_bytes();
        if size > most {
            refuse!("{} would grow past the limit of {} MiB", document.path(), most >> 20);
        }
        if !splices.is_empty() {
            self.apply(Change::Splice { file, splices, ids: None });
        }
        Ok(())
    }

    pub fn create(&mut self, path: FilePath, bytes: &[u8]) -> Result<FileId, Refusal> {
        self.add(Document::read(path, bytes.into()))
    }

    pub(super) fn add(&mut self, document: Document) -> Result<FileId, Refusal> {
        self.check_free(document.path(), None)?;
        let file = self.files.add_absent(document);
        self.apply(Change::Toggle { file });
        Ok(file)
    }

    /// Creates an asset, in place of any other that has its path.
    pub(crate) fn put(&mut self, path: FilePath, bytes: &[u8]) -> Result<(), Refusal> {
        match self.find(path.as_str()) {
            Some(old) if super::disk::read_asset(self, old).is_ok_and(|held| *held == *bytes) => {
                return Ok(());
            }
            Some(old) => self.delete(old)?,
            None => {}
        }
        self.create(path, bytes).map(drop)
    }

    pub fn move_file(&mut self, file: FileId, path: FilePath) -> Result<(), Refusal> {
        let document = self.require(file)?;
        if document.format() != Format::of(&path) {
            refuse!("moving {} to {path} would change its format", document.path());
        }
        if *document.path() != path {
            self.check_free(&path, Some(file))?;
            self.apply(Change::Move { file, path });
        }
        Ok(())
    }

    pub fn delete(&mut self, file: FileId) -> Result<(), Refusal> {
        self.require(file)?;
        self.apply(Change::Toggle { file });
        Ok(())
    }

    /// Brings a deleted file back.
    pub(crate) fn restore(&mut self, file: FileId) -> Result<(), Refusal> {
        if self.get(file).is_none() {
            self.check_free(&self.files.slot(file).document.path().clone(), None)?;
            self.apply(Change::Toggle { file });
        }
        Ok(())
    }

    /// Runs a part of the edit that would otherwise select what it makes.
    pub fn keeping_selection<T>(&mut self, part: impl FnOnce(&mut Self) -> T) -> T {
        let selection = self.selection.clone();
        let result = part(self);
        self.selection = selection;
        result
    }

    /// Names that differ only in case are one file on Windows.
    fn check_free(&self, path: &FilePath, except: Option<FileId>) -> Result<(), Refusal> {
        match self.find_in_any_case(path.as_str()).filter(|other| self.find(other.as_str()) != except) {
            Some(other) => refuse!("{other} already exists"),
            None => Ok(()),
        }
    }
}
