//! A file that was changed both here and outside, in ways that do not merge.

use std::collections::HashSet;
use std::sync::Arc;

use super::Before;
use super::difference::Difference;
use super::taking_back::reinstate;
use crate::base::merge::{self, Side};
use crate::base::{FileId, FilePath, Refusal, Target};
use crate::format::Document;
use crate::project::changes::FileChange;
use crate::project::{Files, Project, disk};
use crate::refuse;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ConflictKind {
    /// Both sides changed the same lines of a text.
    SameLines,
    /// It is deleted here, and the other program changed it.
    DeletedHere,
    /// Each side has another file of that name.
    SameName,
    /// It has edits here, and the other program replaced it with something that is not text.
    NoLongerText,
    /// An asset that was moved or brought back here is gone from the disk, and so are its bytes.
    Lost,
}

#[derive(Clone)]
pub struct Conflict {
    kind: ConflictKind,
    difference: Difference,
    /// The editor's side of the conflict.
    file: FileId,
    base: Option<Arc<Document>>,
    /// `None` if it is deleted here.
    mine: Option<Arc<Document>>,
}

impl Conflict {
    fn new(kind: ConflictKind, files: &Files, file: FileId, difference: Difference) -> Self {
        Self {
            kind,
            difference,
            file,
            base: files.slot(file).base().cloned(),
            mine: files.get(file).cloned(),
        }
    }

    /// `None` if the difference can be taken in without losing anything.
    pub(super) fn in_difference(files: &Files, difference: &Difference) -> Option<Self> {
        let theirs = &difference.theirs.as_ref()?.document;
        let conflict = |kind, file| Some(Self::new(kind, files, file, difference.clone()));
        if let Some(rival) = difference.rival(files) {
            return conflict(ConflictKind::SameName, rival);
        }

        let counterpart = difference.counterpart(files);
        let file = counterpart
            .or(difference.owner)
            .filter(|&file| files.is_unsaved(file))?;
        let slot = files.slot(file);
        let mine = &slot.document;
        if !slot.exists {
            return conflict(ConflictKind::DeletedHere, file);
        }
        if counterpart.is_none() {
            let kind = if mine.is_text() {
                ConflictKind::NoLongerText
            } else {
                ConflictKind::SameName
            };
            return conflict(kind, file);
        }
        if mine.is_text() {
            let base = slot.base().map_or(&[][..], |base| base.bytes());
            let merges = merge::three_ways(base, mine.bytes(), theirs.bytes()).is_some();
            return if merges {
                None
            } else {
                conflict(ConflictKind::SameLines, file)
            };
        }

        // An asset is never edited, so only one that is new here has anything to lose.
        let on_disk = theirs.path().on_disk(files.root());
        let would_be_lost = slot
            .own_bytes()
            .is_some_and(|bytes| !disk::holds(&on_disk, &bytes));
        if slot.base().is_none() && would_be_lost {
            conflict(ConflictKind::SameName, file)
        } else {
            None
        }
    }

    /// The unsaved assets at these paths that a save would have no bytes for.
    pub(super) fn of_lost_assets(files: &Files, looked_at: &HashSet<FilePath>) -> Vec<Self> {
        let mut conflicts = Vec::new();
        for (file, path) in files.unsaved() {
            let slot = files.slot(file);
            let old_path = slot.base().map_or(path, |base| base.path());
            let has_bytes = slot.saved.is_some()
                || slot.document.held_bytes().is_some()
                || slot.kept.is_some()
                || slot.entry.is_link();
            let returns_with_its_link = slot.vanished.is_some()
                && files
                    .link_above(path)
                    .is_some_and(|link| files.saved(link).is_none());
            if !has_bytes && !returns_with_its_link && looked_at.contains(old_path) {
                let difference = Difference {
                    path: old_path.clone(),
                    owner: Some(file),
                    theirs: None,
                };
                conflicts.push(Self::new(ConflictKind::Lost, files, file, difference));
            }
        }
        conflicts
    }

    pub fn kind(&self) -> ConflictKind {
        self.kind
    }

    /// Where the other program's version is, or was.
    pub fn path(&self) -> &FilePath {
        &self.difference.path
    }

    fn theirs(&self) -> Option<&Document> {
        Some(&self.difference.theirs.as_ref()?.document)
    }

    /// Why the other program's version is not text, if it is not.
    pub fn why_locked(&self) -> Option<&str> {
        self.theirs()?.why_locked()
    }

    /// What each side did to the version that both started from.
    pub fn changes(&self) -> [FileChange; 2] {
        [self.mine.as_deref(), self.theirs()]
            .map(|side| FileChange::new(self.file, self.base.as_deref(), side))
    }

    /// Takes one side where the two clash, and both sides' other changes. Keeping mine is an undo
    /// step; taking theirs is a reload, which [`super::take_back`] reverts.
    pub fn resolve(
        &self,
        project: &mut Project,
        side: Side,
        selection: &[Target],
    ) -> Result<(), Refusal> {
        let is_as_shown = match (&self.mine, project.files.get(self.file)) {
            (Some(shown), Some(now)) => shown.is_same_as(now),
            (shown, now) => shown.is_none() && now.is_none(),
        };
        if !is_as_shown {
            refuse!("{} has changed since the conflict was found", self.path());
        }
        if self.kind == ConflictKind::Lost {
            project.files.update(self.file, |slot| slot.exists = false);
            return Ok(());
        }

        let own_bytes = project.files.slot(self.file).own_bytes();
        let mut before = Before::default();
        self.difference.take_in(&mut project.files, &mut before);
        before.report_to(project);
        if side == Side::Theirs {
            return Ok(());
        }

        let label = format!("Keep my version of {}", self.path().file_name());
        let kept = project.edit(label, selection, |edit| match (&self.mine, self.theirs()) {
            (Some(mine), Some(theirs)) if self.kind == ConflictKind::SameLines => {
                let base = self.base.as_ref().map_or(&[][..], |base| base.bytes());
                let merged = merge::favouring(Side::Mine, base, mine.bytes(), theirs.bytes());
                edit.set_text(self.file, &merged)
            }
            // Their asset now fills the slot that mine had, so mine has to be created anew.
            (Some(mine), _) if !mine.is_text() && self.base.is_none() && !mine.is_folder_link() => {
                edit.put(mine.path().clone(), &own_bytes.unwrap_or_default())
            }
            (Some(mine), _) => reinstate(edit, self.file, mine.path()),
            (None, _) => match edit.find_file_or_link(self.path().as_str()) {
                Some(theirs) => edit.delete(theirs),
                None => Ok(()),
            },
        });
        kept.map(drop)
    }
}
