//! How files differ between two states of a project, line by line.

use std::collections::{HashMap, HashSet};

use similar::ChangeTag;

use super::{Edit, Files};
use crate::base::line_diff::LineDiff;
use crate::base::text::Splice;
use crate::base::{FileId, FilePath, Refusal};
use crate::format::Document;

const CONTEXT_LINES: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Same,
    Removed,
    Added,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub mark: Mark,
    /// Counted from 1: in the old text for a removed line, else in the new.
    pub number: usize,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct FileChange {
    pub file: FileId,
    /// `None` if the file is new.
    pub old_path: Option<FilePath>,
    /// `None` if it is deleted.
    pub new_path: Option<FilePath>,
    pub lines: Vec<Line>,
}

impl FileChange {
    pub(crate) fn new(file: FileId, old: Option<&Document>, new: Option<&Document>) -> Self {
        let diff = LineDiff::between(text_of(old), text_of(new));
        let line = |change: similar::Change<&[u8]>| Line {
            mark: match change.tag() {
                ChangeTag::Equal => Mark::Same,
                ChangeTag::Delete => Mark::Removed,
                ChangeTag::Insert => Mark::Added,
            },
            number: change.new_index().or(change.old_index()).unwrap_or(0) + 1,
            text: String::from_utf8_lossy(change.value())
                .trim_end_matches(['\r', '\n'])
                .to_owned(),
        };
        let lines = similar::group_diff_ops(diff.ops, CONTEXT_LINES)
            .iter()
            .flatten()
            .flat_map(|op| op.iter_changes(&diff.old, &diff.new))
            .map(line)
            .collect();

        Self {
            file,
            old_path: old.map(|document| document.path().clone()),
            new_path: new.map(|document| document.path().clone()),
            lines,
        }
    }
}

/// Empty if there is no file, or it is not text.
fn text_of(document: Option<&Document>) -> &[u8] {
    match document {
        Some(document) if document.is_text() => document.bytes(),
        _ => &[],
    }
}

fn in_path_order(changes: impl Iterator<Item = FileChange>) -> Vec<FileChange> {
    let mut changes: Vec<_> = changes.collect();
    changes.sort_by_key(|change| change.new_path.clone().or(change.old_path.clone()));
    changes
}

/// What a save would write.
pub fn unsaved(files: &Files) -> Vec<FileChange> {
    let replaced: HashMap<FileId, FileId> = replaced_assets(files).collect();
    let is_replaced: HashSet<&FileId> = replaced.values().collect();
    let listed = files
        .unsaved()
        .filter(|(file, _)| !is_replaced.contains(file));
    in_path_order(listed.map(|(file, _)| {
        let old = files.saved(*replaced.get(&file).unwrap_or(&file));
        FileChange::new(
            file,
            old.map(AsRef::as_ref),
            files.get(file).map(AsRef::as_ref),
        )
    }))
}

/// Each new asset that has taken a saved one's place, as a painted picture does, with that one.
fn replaced_assets(files: &Files) -> impl Iterator<Item = (FileId, FileId)> {
    files.unsaved().filter_map(|(old, path)| {
        let saved = files
            .saved(old)
            .filter(|it| !it.is_text() && it.path() == path);
        let new = files.find(saved?.path().as_str())?;
        files.saved(new).is_none().then_some((new, old))
    })
}

/// What an edit did: `after` is from [`Files::after`].
pub fn between(before: &Files, after: &Files) -> Vec<FileChange> {
    in_path_order((0..after.id_count()).map(FileId).filter_map(|file| {
        let old = before.get(file).map(AsRef::as_ref);
        let new = after.get(file).map(AsRef::as_ref);
        // A packed def comes and goes with the loose file of its name, but nothing is done to it.
        let is_packed = old.or(new).is_some_and(|it| it.path().is_packed());
        let has_changed = !is_packed && old.map(Document::revision) != new.map(Document::revision);
        // A variant has a new revision whenever its base has.
        let is_only_resolved = old
            .zip(new)
            .is_some_and(|(old, new)| new.monster().is_some() && old.is_same_as(new));
        (has_changed && !is_only_resolved).then(|| FileChange::new(file, old, new))
    }))
}

/// Makes one file what the disk holds again, as an edit that can itself be undone.
pub fn revert(edit: &mut Edit<'_>, file: FileId) -> Result<(), Refusal> {
    let Some(saved) = edit.saved(file).cloned() else {
        let replaced = replaced_assets(edit).find(|&(new, _)| new == file);
        edit.delete(file)?;
        return replaced.map_or(Ok(()), |(_, old)| edit.restore(old));
    };
    edit.restore(file)?;
    edit.move_file(file, saved.path().clone())?;
    let document = edit.require(file)?;
    if document.is_text() && saved.is_text() {
        let splice = Splice::between(0, document.bytes(), saved.bytes());
        edit.splice(file, vec![splice])?;
    }
    Ok(())
}
