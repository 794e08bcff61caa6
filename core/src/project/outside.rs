//! Takes in what other programs have done to the project's files.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use super::{Edit, Files, Project, disk};
use crate::changes::{self, FileChange};
use crate::merge::{self, Side};
use crate::{Document, FileId, FilePath, Format, Refusal, Target};

/// A file that was changed both here and outside, in ways that do not merge.
#[derive(Clone)]
pub struct Conflict {
    file: FileId,
    base: Option<Arc<Document>>,
    /// `None` if it is deleted here.
    mine: Option<Arc<Document>>,
    theirs: Arc<Document>,
}

#[derive(Default)]
pub struct Reloaded {
    /// How many files were taken in.
    pub count: usize,
    pub conflicts: Vec<Conflict>,
}

/// Compares these files and folders with the disk. What is taken in is one undo step.
pub fn reload(project: &mut Project, paths: &[PathBuf], selection: &[Target]) -> Reloaded {
    let files = &project.files;
    let by_saved_path: HashMap<&FilePath, FileId> =
        (0..files.id_count()).map(FileId).filter_map(|it| Some((files.saved(it)?.path(), it))).collect();
    let changed = |(path, found): (FilePath, Option<Document>)| {
        let file = by_saved_path.get(&path).copied().or_else(|| files.find(path.as_str()));
        let saved = file.and_then(|file| files.saved(file)).filter(|saved| *saved.path() == path);
        let is_same = match (saved, &found) {
            (None, None) => true,
            (Some(saved), Some(found)) if found.format() == Format::Asset => {
                file.is_some_and(|file| files.is_unsaved(file))
                    || saved.held_bytes().is_some_and(|held| disk::holds(files, &path, held))
            }
            // What cannot be read just now is left as it is.
            (Some(saved), Some(found)) => {
                found.held_bytes().is_none_or(|bytes| saved.held_bytes() == Some(bytes))
            }
            _ => false,
        };
        (!is_same).then_some((path, file, found))
    };
    let changes: Vec<_> = disk::look_again(files, paths, by_saved_path.keys().copied())
        .into_iter()
        .filter_map(changed)
        .collect();
    let is_asset = |(path, file, _): &(FilePath, Option<FileId>, _)| {
        Format::of(path) == Format::Asset && file.is_none_or(|it| !files.is_unsaved(it))
    };
    let (assets, texts): (Vec<_>, Vec<_>) = changes.into_iter().partition(is_asset);
    let mut reloaded = Reloaded { count: assets.len(), conflicts: Vec::new() };
    take_assets(&mut project.files, assets);
    let mut now_saved = Vec::new();
    let take_all = |edit: &mut Edit<'_>| {
        for (_, file, found) in texts {
            // A file that cannot be taken in stays as it was, and a save will not write over it unasked.
            match take_text(edit, file, found.map(Arc::new), &mut now_saved) {
                Ok(None) => reloaded.count += 1,
                Ok(conflict) => reloaded.conflicts.extend(conflict),
                Err(_) => {}
            }
        }
        Ok(())
    };
    _ = project.edit("Reload outside changes", selection, take_all);
    now_saved.into_iter().for_each(|(file, saved)| project.files.mark_saved_as(file, saved));
    reloaded
}

/// The bytes of an asset are not held, so this cannot be undone and stays out of the history.
fn take_assets(files: &mut Files, assets: Vec<(FilePath, Option<FileId>, Option<Document>)>) {
    let folders: BTreeSet<String> = assets.iter().map(|(path, ..)| path.folder().to_owned()).collect();
    for (path, file, found) in assets {
        let file = file.unwrap_or_else(|| files.add_absent(Document::asset(path)));
        files.update(file, |slot| {
            (slot.exists, slot.saved) = (found.is_some(), found.map(Arc::new));
            slot.document = slot.saved.clone().unwrap_or(slot.document.clone());
        });
    }
    // A model may have read one of them as its buffer or its picture.
    let is_stale = |&(file, model): &(FileId, &Arc<Document>)| {
        model.path().is_model()
            && files.loaded(file).is_some()
            && folders.iter().any(|it| it.starts_with(model.path().folder()))
    };
    for file in files.iter().filter(is_stale).map(|(file, _)| file).collect::<Vec<_>>() {
        files
            .update(file, |slot| slot.document = Arc::new(slot.document.moved(slot.document.path().clone())));
    }
}

type Saved = Vec<(FileId, Option<Arc<Document>>)>;

fn take_text(
    edit: &mut Edit<'_>,
    file: Option<FileId>,
    theirs: Option<Arc<Document>>,
    saved: &mut Saved,
) -> Result<Option<Conflict>, Refusal> {
    let is_clean = file.is_none_or(|file| !edit.is_unsaved(file));
    let Some((file, theirs)) = file.zip(theirs.clone()) else {
        // An edited file outlives its deletion, as a new one.
        file.filter(|_| is_clean).map(|file| edit.delete(file)).transpose()?;
        saved.extend(file.map(|file| (file, None)));
        return theirs.map(|theirs| adopt(edit, &theirs, saved)).transpose().map(|_| None);
    };
    let conflict = Conflict { file, base: edit.saved(file).cloned(), mine: edit.get(file).cloned(), theirs };
    let is_clear = is_clean
        || conflict.texts().is_some_and(|[base, mine, theirs]| merge::three_ways(base, mine, theirs).is_ok());
    if is_clear { conflict.settle(edit, Side::Theirs, saved).map(|()| None) } else { Ok(Some(conflict)) }
}

fn adopt(edit: &mut Edit<'_>, theirs: &Document, saved: &mut Saved) -> Result<(), Refusal> {
    let file = edit.add(theirs.moved(theirs.path().clone()))?;
    saved.push((file, edit.get(file).cloned()));
    Ok(())
}

impl Conflict {
    pub fn path(&self) -> &FilePath {
        self.theirs.path()
    }

    /// Why the other program's version is not text, if it is not.
    pub fn why_locked(&self) -> Option<&str> {
        self.theirs.why_locked()
    }

    /// What each side did to the version that both started from.
    pub fn changes(&self) -> [FileChange; 2] {
        [self.mine.as_deref(), Some(&*self.theirs)]
            .map(|side| FileChange::new(self.file, self.base.as_deref(), side))
    }

    fn texts(&self) -> Option<[&[u8]; 3]> {
        let mine = self.mine.as_ref().filter(|mine| mine.is_text() && self.theirs.is_text())?;
        Some([self.base.as_ref().map_or(&[], |base| base.bytes()), mine.bytes(), self.theirs.bytes()])
    }

    fn settle(&self, edit: &mut Edit<'_>, side: Side, saved: &mut Saved) -> Result<(), Refusal> {
        if let Some([base, mine, theirs]) = self.texts() {
            edit.splice(
                self.file,
                changes::splices_between(mine, &merge::favouring(side, base, mine, theirs)),
            )?;
        } else if side == Side::Theirs {
            self.mine.as_ref().map(|_| edit.delete(self.file)).transpose()?;
            saved.push((self.file, None));
            return adopt(edit, &self.theirs, saved);
        }
        saved.push((self.file, Some(self.theirs.clone())));
        Ok(())
    }

    /// Takes one side where the two clash, and both sides' other changes. It is one undo step.
    pub fn resolve(&self, project: &mut Project, side: Side, selection: &[Target]) -> Result<(), Refusal> {
        let mut now_saved = Vec::new();
        project.edit("Resolve a conflict", selection, |edit| {
            self.mine.as_ref().map(|mine| edit.require_revision(self.file, mine.revision())).transpose()?;
            self.settle(edit, side, &mut now_saved)
        })?;
        now_saved.into_iter().for_each(|(file, saved)| project.files.mark_saved_as(file, saved));
        Ok(())
    }
}
