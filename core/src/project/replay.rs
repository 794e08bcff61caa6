//! Applies one step of the history to files that another program may have changed since it was made.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::change::Change;
use super::history::Step;
use super::{Direction, Files};
use crate::base::merge::{self, Side, splices_between};
use crate::base::{FileId, FilePath, text};
use crate::format::Document;

/// What a step expects to find in a file.
#[derive(Clone)]
pub(super) enum Expected {
    Text(Arc<[u8]>),
    /// An earlier version of a file that is not text. Its bytes are not kept.
    OlderAsset,
}

impl Expected {
    pub fn of(document: &Document) -> Self {
        match document.held_bytes() {
            Some(bytes) if document.is_text() => Self::Text(bytes.clone()),
            _ => Self::OlderAsset,
        }
    }

    fn is_met_by(&self, document: &Document) -> bool {
        match self {
            Self::Text(bytes) => **bytes == *document.bytes(),
            Self::OlderAsset => false,
        }
    }
}

pub(super) struct Replay {
    /// The inverses of the changes that were made.
    pub applied: Vec<Change>,
    /// The files in which the step and another program's work could not both be had.
    pub clashes: BTreeSet<FilePath>,
    /// What the following steps expect of the files that another program has changed.
    pub expected_next: HashMap<FileId, Expected>,
    winner: Side,
}

impl Replay {
    /// Applies the step. At each clash, `winner` has its way.
    pub fn of(step: &Step, files: &mut Files, direction: Direction, winner: Side) -> Self {
        let mut changed_outside = step.expected.clone();
        changed_outside.retain(|&file, expected| !expected.is_met_by(&files.slot(file).document));
        let mut replay = Self {
            applied: Vec::new(),
            clashes: BTreeSet::new(),
            expected_next: changed_outside.clone(),
            winner,
        };

        for change in step.changes.iter().rev() {
            match *change {
                Change::Splice {
                    file, ref splices, ..
                } => match replay.expected_next.get_mut(&file) {
                    Some(Expected::Text(bytes)) => *bytes = text::apply(bytes, splices).0.into(),
                    _ => replay.apply(files, change.clone()),
                },
                Change::Move { file, ref path } => replay.move_file(files, file, path),
                Change::Existence { file, exists: true } => replay.create(files, file),
                Change::Existence {
                    file,
                    exists: false,
                } => replay.delete(files, file),
            }
        }
        for (file, expected) in changed_outside {
            if let Expected::Text(before) = expected {
                replay.merge_text(files, file, &before);
            }
        }
        if direction == Direction::Undo {
            replay.drop_unedited_survivors(files);
        }
        replay
    }

    fn apply(&mut self, files: &mut Files, mut change: Change) {
        change.flip(files);
        self.applied.push(change);
    }

    /// Notes a clash, and returns whether the step wins it.
    fn wins_clash(&mut self, path: &FilePath) -> bool {
        self.clashes.insert(path.clone());
        self.winner == Side::Mine
    }

    /// Returns whether `file` may have the path.
    fn make_room(&mut self, files: &mut Files, file: FileId, path: &FilePath) -> bool {
        let occupant = files.find_file_or_link(path.as_str());
        let Some(occupant) = occupant.filter(|&other| other != file) else {
            return true;
        };
        if !self.wins_clash(path) {
            return false;
        }
        self.apply(files, Change::deletion(occupant));
        true
    }

    fn move_file(&mut self, files: &mut Files, file: FileId, path: &FilePath) {
        if !files.slot(file).exists || self.make_room(files, file, path) {
            let path = path.clone();
            self.apply(files, Change::Move { file, path });
        }
    }

    fn create(&mut self, files: &mut Files, file: FileId) {
        let path = files.slot(file).document.path().clone();
        if !files.slot(file).exists && self.make_room(files, file, &path) {
            self.apply(files, Change::Existence { file, exists: true });
        }
    }

    fn delete(&mut self, files: &mut Files, file: FileId) {
        let Some(path) = files.get(file).map(|document| document.path().clone()) else {
            return;
        };
        let holds_their_work = self.expected_next.contains_key(&file);
        if !holds_their_work || self.wins_clash(&path) {
            self.apply(files, Change::deletion(file));
        }
    }

    /// Makes in the file's present text the change that the step would have made in `before`.
    fn merge_text(&mut self, files: &mut Files, file: FileId, before: &[u8]) {
        let Some(Expected::Text(after)) = self.expected_next.get(&file).cloned() else {
            return;
        };
        let document = files.slot(file).document.clone();
        let merged = match merge::three_ways(before, &after, document.bytes()) {
            Some(merged) => merged,
            None => {
                if files.slot(file).exists {
                    self.clashes.insert(document.path().clone());
                }
                merge::favouring(self.winner, before, &after, document.bytes())
            }
        };

        let splices = splices_between(document.bytes(), &merged);
        if !splices.is_empty() {
            let change = Change::Splice {
                file,
                splices,
                ids: None,
            };
            self.apply(files, change);
        }
    }

    /// A file that another program deleted is kept only for the sake of its unsaved edits.
    fn drop_unedited_survivors(&mut self, files: &mut Files) {
        let edits = self
            .applied
            .iter()
            .filter(|change| !matches!(change, Change::Existence { .. }));
        let edited: BTreeSet<FileId> = edits.map(Change::file).collect();
        for file in edited {
            let slot = files.slot(file);
            if slot.exists
                && slot.is_as_it_vanished()
                && files.link_above(slot.document.path()).is_none()
            {
                self.apply(files, Change::deletion(file));
            }
        }
    }
}
