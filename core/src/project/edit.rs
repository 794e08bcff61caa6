//! The only way to change a project's files.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::Arc;

use super::Files;
use super::change::{self, Change};
use super::disk::read_asset;
use super::history::Step;
use crate::base::merge::splices_between;
use crate::base::text::{self, Splice};
use crate::base::{FileId, FilePath, Refusal, Target, job};
use crate::format::document::why_not_text;
use crate::format::{Document, Format};
use crate::media::raster::Raster;
use crate::refuse;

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
    /// Returns `build` as a step that has been made; rolls back if it refuses or panics.
    pub(super) fn run(
        files: &mut Files,
        label: String,
        selection_before: &[Target],
        build: impl FnOnce(&mut Edit<'_>) -> Result<(), Refusal>,
    ) -> Result<Step, Refusal> {
        let mut edit = Edit {
            files,
            applied: Vec::new(),
            selection: selection_before.to_vec(),
            run: None,
        };
        let outcome = job::contain(|| build(&mut edit)).flatten();
        let Edit {
            files,
            applied,
            selection: mut selection_after,
            run,
        } = edit;
        if let Err(refusal) = outcome {
            change::roll_back(applied, files);
            return Err(refusal);
        }

        selection_after.retain(|&target| files.holds(target));
        Ok(Step {
            label,
            changes: applied,
            selection_before: selection_before.to_vec(),
            selection_after,
            run,
            expected: HashMap::new(),
        })
    }

    /// Joins this edit to the one before it, if that named the same `run`, so that a stretch of
    /// typing is undone as one step.
    pub fn continue_run(&mut self, run: u64) {
        self.run = Some(run);
    }

    /// Refuses unless the file is still as it was when offsets were taken from it.
    pub fn require_revision(&self, file: FileId, revision: u64) -> Result<(), Refusal> {
        let document = self.require(file)?;
        if document.revision() != revision {
            refuse!(
                "{} has changed since this edit was prepared",
                document.path()
            );
        }
        Ok(())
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
        check_writable(document.path())?;
        if !document.is_text() {
            refuse!(
                "{}: {}",
                document.path(),
                document
                    .why_locked()
                    .unwrap_or("an asset is not edited as text")
            );
        }

        let bytes = document.bytes();
        text::sort(&mut splices);
        if !text::fit(&splices, bytes.len()) {
            refuse!(
                "{} has changed since this edit was prepared",
                document.path()
            );
        }
        splices.retain(|splice| bytes[splice.span.clone()] != splice.bytes);
        if splices.is_empty() {
            return Ok(());
        }

        let added: usize = splices.iter().map(|splice| splice.bytes.len()).sum();
        let removed: usize = splices.iter().map(|splice| splice.span.len()).sum();
        check_size(document.path(), bytes.len() + added - removed)?;
        if let Some((_, reason)) = why_not_text(&text::apply(bytes, &splices).0) {
            refuse!("{} would not open again: {reason}", document.path());
        }

        self.apply(Change::Splice {
            file,
            splices,
            ids: None,
        });
        Ok(())
    }

    /// Gives a text file these bytes, touching only the lines that differ.
    pub(super) fn set_text(&mut self, file: FileId, bytes: &[u8]) -> Result<(), Refusal> {
        let splices = splices_between(self.require(file)?.bytes(), bytes);
        self.splice(file, splices)
    }

    pub fn create(&mut self, path: FilePath, bytes: &[u8]) -> Result<FileId, Refusal> {
        check_writable(&path)?;
        check_size(&path, bytes.len())?;
        self.check_free(&path, None)?;
        let file = self
            .files
            .add_absent(Arc::new(Document::read(path, bytes.into())));
        self.apply(Change::Existence { file, exists: true });
        Ok(file)
    }

    /// Says that the edits of a file were made to `base` and not to what the disk holds now, so
    /// that the next reload merges the two.
    pub(super) fn set_base(&mut self, file: FileId, base: Option<Arc<Document>>) {
        self.files.update(file, |slot| slot.saved = base);
    }

    /// Creates an asset, in place of any other that has its path.
    pub(crate) fn put(&mut self, path: FilePath, bytes: &[u8]) -> Result<(), Refusal> {
        match self.find(path.as_str()) {
            Some(old) if read_asset(self, old).is_ok_and(|held| *held == *bytes) => {
                return Ok(());
            }
            Some(old) => self.delete(old)?,
            None => {}
        }
        self.create(path, bytes).map(drop)
    }

    /// Like [`Self::put`] for a PNG, which is not encoded until it is saved.
    pub(crate) fn put_painting(
        &mut self,
        path: FilePath,
        raster: Arc<Raster>,
    ) -> Result<(), Refusal> {
        check_writable(&path)?;
        if let Some(old) = self.find(path.as_str()) {
            self.delete(old)?;
            // Undo needs only the tiles of an unsaved painting, and not what was made from them.
            self.files.update(old, |slot| {
                if slot.saved.is_none() && slot.document.painting().is_some() {
                    slot.document = Arc::new(slot.document.moved(path.clone()));
                }
            });
        }
        self.check_free(&path, None)?;
        let document = Document::of_painting(path, raster);
        let file = self.files.add_absent(Arc::new(document));
        self.apply(Change::Existence { file, exists: true });
        Ok(())
    }

    pub fn move_file(&mut self, file: FileId, path: FilePath) -> Result<(), Refusal> {
        let document = self.require(file)?;
        check_writable(document.path())?;
        check_writable(&path)?;
        if document.format() != Format::of(&path) {
            refuse!(
                "moving {} to {path} would change its format",
                document.path()
            );
        }
        if *document.path() != path {
            self.check_free(&path, Some(file))?;
            self.apply(Change::Move { file, path });
        }
        Ok(())
    }

    pub fn delete(&mut self, file: FileId) -> Result<(), Refusal> {
        check_writable(self.require(file)?.path())?;
        self.apply(Change::deletion(file));
        Ok(())
    }

    /// Brings a deleted file back.
    pub(crate) fn restore(&mut self, file: FileId) -> Result<(), Refusal> {
        if self.get(file).is_none() {
            self.check_free(&self.files.slot(file).document.path().clone(), None)?;
            self.apply(Change::Existence { file, exists: true });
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

    /// Runs a part of the edit that may be refused alone, and then leaves nothing behind.
    pub(crate) fn attempt(
        &mut self,
        part: impl FnOnce(&mut Self) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let kept = self.applied.len();
        let outcome = part(self);
        if outcome.is_err() {
            change::roll_back(self.applied.split_off(kept), self.files);
        }
        outcome
    }

    /// Names that differ only in case are one file on Windows.
    fn check_free(&self, path: &FilePath, except: Option<FileId>) -> Result<(), Refusal> {
        if let Some(other) = self.find_file_or_link(path.as_str())
            && Some(other) != except
        {
            refuse!("{path} already exists");
        }
        if let Some(other) = self.find_in_any_case(path.as_str())
            && self.find(other.as_str()) != except
        {
            refuse!("{other} already exists");
        }
        Ok(())
    }
}

/// Some packages hold the only copy of a file, so none is ever changed.
pub(crate) fn check_writable(path: &FilePath) -> Result<(), Refusal> {
    if let Some(package) = path.package() {
        let name = path.file_name();
        refuse!("{name} is packed in {package}, and packages are never changed");
    }
    if path.is_package() {
        refuse!("{path} is a package, and packages are never changed");
    }
    Ok(())
}

fn check_size(path: &FilePath, size: usize) -> Result<(), Refusal> {
    let limit = Format::of(path).most_bytes();
    if size > limit {
        refuse!("{path} would grow past the limit of {} MiB", limit >> 20);
    }
    Ok(())
}
