//! Makes again, in the files as they are now, the changes that a recovery file holds.

use std::collections::HashSet;
use std::sync::Arc;

use super::record::Version;
use crate::base::{FileId, FilePath, Refusal, merge};
use crate::format::Document;
use crate::project::{Edit, disk};

/// One file's change. `None` where there is no file.
pub(super) struct Transition<'a> {
    pub from: Option<&'a Version>,
    pub to: Option<&'a Version>,
}

/// A file that another program has changed in the meantime, and the version that our change was made to.
struct Contested {
    file: FileId,
    base: Option<Arc<Document>>,
}

pub(super) fn restore(
    edit: &mut Edit<'_>,
    mut transitions: Vec<Transition<'_>>,
) -> Result<(), Refusal> {
    // Deletions go first, since they may make room.
    transitions.sort_by_key(|transition| transition.to.is_some());
    let wanted: HashSet<&str> = transitions
        .iter()
        .filter_map(|it| Some(it.to?.path.as_str()))
        .collect();
    // Found before anything moves, since one file may take another's old path.
    let old_files: Vec<Option<FileId>> = transitions
        .iter()
        .map(|transition| edit.find_file_or_link(&transition.from?.path))
        .collect();

    let mut contested = Vec::new();
    for (transition, old) in transitions.iter().zip(old_files) {
        let base = match transition.from {
            Some(from) => from
                .bytes()?
                .map(|bytes| Arc::new(Document::read(FilePath::moved(&from.path), bytes.into()))),
            None => None,
        };
        let old = old.filter(|&file| edit.get(file).is_some());
        let restoring = Restoring {
            old,
            base,
            wanted: &wanted,
        };
        let outcome = match transition.to {
            Some(to) => restoring.change_to(edit, to)?,
            None => restoring.delete(edit)?,
        };
        contested.extend(outcome);
    }

    for Contested { file, base } in contested {
        edit.set_base(file, base);
    }
    Ok(())
}

struct Restoring<'a> {
    /// The file that is at the path which the change started from.
    old: Option<FileId>,
    /// What that file held then, if it had been read.
    base: Option<Arc<Document>>,
    /// The paths that some change leads to.
    wanted: &'a HashSet<&'a str>,
}

impl Restoring<'_> {
    fn is_as_it_was(&self, edit: &Edit<'_>, file: FileId) -> bool {
        self.base
            .as_ref()
            .is_none_or(|base| holds(edit, file, base.bytes()))
    }

    fn delete(self, edit: &mut Edit<'_>) -> Result<Option<Contested>, Refusal> {
        let Some(file) = self.old else {
            return Ok(None);
        };
        let is_as_it_was = self.is_as_it_was(edit, file);
        // A save that was cut short may have put the file's successor there already.
        if !is_as_it_was && self.wanted.contains(edit.require(file)?.path().as_str()) {
            return Ok(None);
        }
        edit.delete(file)?;
        Ok((!is_as_it_was).then_some(Contested {
            file,
            base: self.base,
        }))
    }

    fn change_to(self, edit: &mut Edit<'_>, to: &Version) -> Result<Option<Contested>, Refusal> {
        let path = FilePath::stored(&to.path)?;
        let file = self.bring_to(edit, &path)?;
        let Some(wanted) = to.bytes()? else {
            return Ok(None);
        };
        let Some(file) = file else {
            edit.create(path, &wanted)?;
            return Ok(None);
        };
        if holds(edit, file, &wanted) {
            return Ok(None);
        }

        let now = edit.require(file)?.clone();
        if !now.is_text() {
            let is_contested = self.base.is_none() || !self.is_as_it_was(edit, file);
            edit.delete(file)?;
            edit.create(path, &wanted)?;
            return Ok(is_contested.then_some(Contested { file, base: None }));
        }

        let base_bytes = self.base.as_ref().map_or(&[][..], |base| base.bytes());
        if let Some(merged) = merge::three_ways(base_bytes, &wanted, now.bytes()) {
            edit.set_text(file, &merged)?;
            return Ok(None);
        }

        edit.set_text(file, &wanted)?;
        // The base says what the disk had at its own path, so it counts only for the file that came from there.
        let came_from_base = Some(file) == self.old;
        let base = if came_from_base { self.base } else { None };
        Ok(Some(Contested { file, base }))
    }

    /// Moves the old file to `path`, unless that has been done, and returns the file that is there.
    fn bring_to(&self, edit: &mut Edit<'_>, path: &FilePath) -> Result<Option<FileId>, Refusal> {
        let present = edit.find_file_or_link(path.as_str());
        let Some(old) = self.old.filter(|&old| Some(old) != present) else {
            return Ok(present);
        };
        if present.is_none() {
            edit.move_file(old, path.clone())?;
            return Ok(Some(old));
        }

        // A save was cut short after it wrote the new path and before it removed the old.
        let is_wanted = self.wanted.contains(edit.require(old)?.path().as_str());
        if self.is_as_it_was(edit, old) && !is_wanted {
            edit.delete(old)?;
        }
        Ok(present)
    }
}

fn holds(edit: &Edit<'_>, file: FileId, bytes: &[u8]) -> bool {
    disk::read_asset(edit, file).is_ok_and(|held| *held == *bytes)
}
