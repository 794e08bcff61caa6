//! The three ways in which a file changes.

use std::sync::Arc;

use super::Files;
use crate::base::text::Splice;
use crate::base::{FileId, FilePath, ItemId};

#[derive(Clone)]
pub(super) enum Change {
    Splice {
        file: FileId,
        splices: Vec<Splice>,
        ids: Option<Vec<ItemId>>,
    },
    Move {
        file: FileId,
        path: FilePath,
    },
    /// Creates the file, or deletes it.
    Existence {
        file: FileId,
        exists: bool,
    },
}

impl Change {
    pub(super) fn deletion(file: FileId) -> Self {
        Self::Existence {
            file,
            exists: false,
        }
    }
    pub(super) fn file(&self) -> FileId {
        match *self {
            Self::Splice { file, .. } | Self::Move { file, .. } | Self::Existence { file, .. } => {
                file
            }
        }
    }

    /// Applies the change and becomes its inverse.
    pub(super) fn flip(&mut self, files: &mut Files) {
        match self {
            Self::Splice { file, splices, ids } => {
                let (document, inverse) = files.slot(*file).document.spliced(splices, ids);
                *splices = inverse;
                files.update(*file, |slot| slot.document = Arc::new(document));
            }
            Self::Move { file, path } => files.update(*file, |slot| {
                let target = std::mem::replace(path, slot.document.path().clone());
                slot.document = Arc::new(slot.document.moved(target));
            }),
            Self::Existence { file, exists } => {
                files.update(*file, |slot| std::mem::swap(&mut slot.exists, exists));
            }
        }
    }
}

/// Takes back changes that have been applied in this order.
pub(super) fn roll_back(applied: Vec<Change>, files: &mut Files) {
    for mut change in applied.into_iter().rev() {
        change.flip(files);
    }
}
