//! The three ways in which a file changes.

use std::sync::Arc;

use super::Files;
use crate::text::Splice;
use crate::{FileId, FilePath, ItemId};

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
    /// Creates the file if it is absent and deletes it if it is there.
    Toggle {
        file: FileId,
    },
}

impl Change {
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
            Self::Toggle { file } => files.update(*file, |slot| slot.exists = !slot.exists),
        }
    }
}
