//! The project's files as they stand in the editor, laid over what the disk holds.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::Edit;
use super::disk::{DiskEntry, Found};
use super::index::Index;
use super::packages::Packages;
use super::recovery::KeptCopy;
use crate::base::identity::unique;
use crate::base::{FileId, FilePath, Refusal, Target};
use crate::format::Document;
use crate::refuse;

#[derive(Clone)]
pub(super) struct Slot {
    pub document: Arc<Document>,
    /// False once deleted; the document stays so that undo can bring it back.
    pub exists: bool,
    /// What the disk held when we last read or wrote the file.
    pub saved: Option<Arc<Document>>,
    /// What `saved` was when the file left the disk without being deleted there by us: another
    /// program removed it, or it lay behind a link that we removed. If it returns, it is this file again.
    pub vanished: Option<Arc<Document>>,
    /// Its mode and its link, as last seen. They outlast a deletion, so that undo restores them.
    pub entry: Arc<DiskEntry>,
    /// An asset's bytes, from the save that deletes it until the disk has it again.
    pub kept: Option<KeptCopy>,
}

impl Slot {
    /// The last version that the disk held.
    pub fn base(&self) -> Option<&Arc<Document>> {
        self.saved.as_ref().or(self.vanished.as_ref())
    }

    /// Whether it has vanished from the disk, and has no edits.
    pub fn is_as_it_vanished(&self) -> bool {
        self.vanished
            .as_ref()
            .is_some_and(|old| self.document.is_same_as(old))
    }

    /// Notes that the disk holds this for the file.
    pub fn note_on_disk(&mut self, found: Found) {
        self.saved = Some(found.document);
        self.entry = found.entry;
        self.vanished = None;
        self.kept = None;
    }

    /// The bytes that the editor has of it, whatever the project's folder holds.
    pub fn own_bytes(&self) -> Option<Arc<[u8]>> {
        let from_copy = || Some(self.kept.as_ref()?.read().ok()?.into());
        self.document.held_bytes().cloned().or_else(from_copy)
    }

    /// `None` if it is deleted, packed, or a link to a folder.
    fn loose_path(&self) -> Option<&FilePath> {
        let path = self.document.path();
        (self.exists && !path.is_packed() && !self.document.is_folder_link()).then_some(path)
    }

    fn is_unsaved(&self) -> bool {
        match &self.saved {
            None => self.exists && !self.document.path().is_packed(),
            Some(saved) => !self.exists || !self.document.is_same_as(saved),
        }
    }
}

/// The ways to find a file that exists.
#[derive(Clone, Default)]
struct Lookup {
    by_path: BTreeMap<FilePath, FileId>,
    /// Links to folders. They are moved and deleted as files are, but are not listed among them.
    links: BTreeMap<FilePath, FileId>,
    by_folded_path: BTreeMap<String, BTreeSet<FilePath>>,
    index: Index,
}

impl Lookup {
    fn add(&mut self, file: FileId, document: &Document) {
        let path = document.path();
        if document.is_folder_link() {
            self.links.insert(path.clone(), file);
            return;
        }
        if !path.is_packed() {
            self.by_path.insert(path.clone(), file);
            self.spellings_of(path).insert(path.clone());
        }
        self.index.add(file, document);
    }

    fn remove(&mut self, file: FileId, document: &Document) {
        let path = document.path();
        if document.is_folder_link() {
            self.links.remove(path);
            return;
        }
        if !path.is_packed() {
            self.by_path.remove(path);
            self.spellings_of(path).remove(path);
        }
        self.index.remove(file, document);
    }

    /// The paths that differ from this one only in case.
    fn spellings_of(&mut self, path: &FilePath) -> &mut BTreeSet<FilePath> {
        self.by_folded_path
            .entry(path.as_str().to_lowercase())
            .or_default()
    }
}

/// A snapshot of every file. Cloning it copies no text.
#[derive(Clone)]
pub struct Files {
    pub(super) root: PathBuf,
    /// Whether they were read from a `GameData` folder, and not from a loose file or from memory.
    pub(super) has_game_data: bool,
    slots: Vec<Slot>,
    /// Shared with snapshots until a file changes.
    lookup: Arc<Lookup>,
    /// The loose files that have each file name. Few edits change it, so it is shared by itself.
    by_file_name: Arc<HashMap<String, BTreeMap<FilePath, FileId>>>,
    pub(super) packages: Arc<Packages>,
    unsaved: BTreeSet<FileId>,
    revision: u64,
    /// How many assets have been decoded. Clones share it, since they share the decoded assets.
    pub(crate) loads: Arc<std::sync::atomic::AtomicU64>,
}

impl Files {
    pub(super) fn new(root: PathBuf, found: Vec<Found>) -> Self {
        // The index needs every file's references, and reading them is quicker on all threads.
        found
            .par_iter()
            .for_each(|found| _ = found.document.references());

        let mut files = Self {
            root,
            has_game_data: false,
            slots: Vec::with_capacity(found.len()),
            lookup: Arc::default(),
            by_file_name: Arc::default(),
            packages: Arc::default(),
            unsaved: BTreeSet::new(),
            revision: unique(),
            loads: Arc::default(),
        };
        for found in found {
            files.add_found(found);
        }
        files.follow_packages();
        files
    }

    pub(super) fn add_found(&mut self, found: Found) -> FileId {
        let file = self.add_absent(found.document.clone());
        self.update(file, |slot| {
            slot.exists = true;
            slot.note_on_disk(found);
        });
        file
    }

    pub(super) fn add_absent(&mut self, document: Arc<Document>) -> FileId {
        self.slots.push(Slot {
            document,
            exists: false,
            saved: None,
            vanished: None,
            entry: Arc::default(),
            kept: None,
        });
        FileId(self.slots.len() - 1)
    }

    /// Every file that the project has or has had.
    pub(super) fn slots(&self) -> impl Iterator<Item = (FileId, &Slot)> {
        self.slots
            .iter()
            .enumerate()
            .map(|(index, slot)| (FileId(index), slot))
    }

    /// Unlike [`Self::update`], leaves the revision alone: no view shows a file's mode.
    pub(super) fn set_entry(&mut self, file: FileId, entry: Arc<DiskEntry>) {
        self.slots[file.0].entry = entry;
    }

    pub(super) fn slot(&self, file: FileId) -> &Slot {
        &self.slots[file.0]
    }

    /// Changes a slot and keeps everything derived from it in step.
    pub(super) fn update(&mut self, file: FileId, change: impl FnOnce(&mut Slot)) {
        let old_id = self.monster_id(file).map(str::to_owned);
        self.update_alone(file, change);
        self.follow_base(file, old_id.as_deref());
    }

    /// Like [`Self::update`], but leaves the variants of a monster as they are.
    pub(super) fn update_alone(&mut self, file: FileId, change: impl FnOnce(&mut Slot)) {
        let slot = &mut self.slots[file.0];
        let old_path = slot.loose_path().cloned();
        let lookup = Arc::make_mut(&mut self.lookup);
        if slot.exists {
            lookup.remove(file, &slot.document);
        }
        change(slot);
        if slot.exists {
            lookup.add(file, &slot.document);
        }

        if slot.is_unsaved() {
            self.unsaved.insert(file);
        } else {
            self.unsaved.remove(&file);
        }
        self.revision = unique();

        let new_path = slot.loose_path().cloned();
        if old_path != new_path {
            self.note_path(file, old_path, new_path);
        }
    }

    /// A loose file hides the packed defs and materials that have its file name.
    fn note_path(&mut self, file: FileId, old: Option<FilePath>, new: Option<FilePath>) {
        let by_file_name = Arc::make_mut(&mut self.by_file_name);
        if let Some(path) = &old
            && let Some(namesakes) = by_file_name.get_mut(path.file_name())
        {
            namesakes.remove(path);
        }
        if let Some(path) = &new {
            let namesakes = by_file_name.entry(path.file_name().to_owned());
            namesakes.or_default().insert(path.clone(), file);
        }
        for path in old.iter().chain(&new) {
            self.choose_packed_text(path.file_name());
        }
    }

    /// The loose files that have this file name, in path order.
    pub(crate) fn named(
        &self,
        file_name: &str,
    ) -> impl Iterator<Item = (FileId, &FilePath)> + use<'_> {
        let namesakes = self.by_file_name.get(file_name).into_iter().flatten();
        namesakes.map(|(path, &file)| (file, path))
    }

    /// How many bytes the file has, as far as is known without reading it.
    pub(crate) fn size(&self, file: FileId) -> Option<u64> {
        let held = self.get(file)?.held_bytes().map(|it| it.len() as u64);
        held.or_else(|| Some(self.entry_of(file)?.1.size))
            .or_else(|| self.slot(file).entry.file_size())
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// Changes whenever any file does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn index(&self) -> &Index {
        &self.lookup.index
    }

    pub fn get(&self, file: FileId) -> Option<&Arc<Document>> {
        self.slots
            .get(file.0)
            .filter(|slot| slot.exists)
            .map(|slot| &slot.document)
    }

    /// Like [`Self::get`], for code that is building an edit.
    pub fn require(&self, file: FileId) -> Result<&Arc<Document>, Refusal> {
        match self.get(file) {
            Some(document) => Ok(document),
            None => refuse!("the file has been deleted"),
        }
    }

    pub fn find(&self, path: &str) -> Option<FileId> {
        self.lookup.by_path.get(path).copied()
    }

    pub(super) fn find_file_or_link(&self, path: &str) -> Option<FileId> {
        self.find(path)
            .or_else(|| self.lookup.links.get(path).copied())
    }

    /// The innermost link to a folder that `path` leads through.
    pub(super) fn link_above(&self, path: &FilePath) -> Option<FileId> {
        path.folders()
            .find_map(|folder| self.lookup.links.get(folder).copied())
    }

    /// The files and the links in a folder and below it. `folder` has no final slash, and may be a link.
    pub(crate) fn contents_of(&self, folder: &str) -> Vec<FileId> {
        let prefix = format!("{folder}/");
        let is_inside =
            |path: &FilePath| path.as_str() == folder || path.as_str().starts_with(&prefix);
        let links = self
            .lookup
            .links
            .iter()
            .filter(|(path, _)| is_inside(path))
            .map(|(_, &link)| link);
        self.under(&prefix)
            .map(|(file, _)| file)
            .chain(links)
            .collect()
    }

    /// The path that differs from `path` only in case, as Windows would find it.
    pub(crate) fn find_in_any_case(&self, path: &str) -> Option<&FilePath> {
        self.lookup
            .by_folded_path
            .get(&path.to_lowercase())?
            .first()
    }

    /// One more than the highest file id.
    pub(crate) fn id_count(&self) -> usize {
        self.slots.len()
    }

    /// Every file that is not packed, in path order.
    pub fn iter(&self) -> impl Iterator<Item = (FileId, &Arc<Document>)> {
        self.lookup
            .by_path
            .values()
            .map(|&file| (file, &self.slot(file).document))
    }

    /// Every file whose path starts with `prefix`, in path order.
    pub fn under<'a>(
        &'a self,
        prefix: &'a str,
    ) -> impl Iterator<Item = (FileId, &'a Arc<Document>)> {
        let from_prefix = (Bound::Included(prefix), Bound::Unbounded);
        self.lookup
            .by_path
            .range::<str, _>(from_prefix)
            .take_while(move |(path, _)| path.as_str().starts_with(prefix))
            .map(|(_, &file)| (file, &self.slot(file).document))
    }

    pub fn holds(&self, target: Target) -> bool {
        let Some(document) = self.get(target.file) else {
            return false;
        };
        let Some(item) = target.item else {
            return true;
        };
        let is_line = document.world().is_some_and(|it| it.entry(item).is_some());
        let is_element = document
            .monster()
            .is_some_and(|it| it.element(item).is_some());
        is_line || is_element
    }

    pub fn is_unsaved(&self, file: FileId) -> bool {
        self.unsaved.contains(&file)
    }

    /// The files that differ from the disk's, deleted ones included, with their latest paths.
    pub fn unsaved(&self) -> impl ExactSizeIterator<Item = (FileId, &FilePath)> {
        self.unsaved
            .iter()
            .map(|&file| (file, self.slot(file).document.path()))
    }

    /// The file as the disk holds it.
    pub fn saved(&self, file: FileId) -> Option<&Arc<Document>> {
        self.slots.get(file.0)?.saved.as_ref()
    }

    /// What the files would be after an edit, without making it.
    pub fn after(
        &self,
        build: impl FnOnce(&mut Edit<'_>) -> Result<(), Refusal>,
    ) -> Result<Self, Refusal> {
        let mut copy = self.clone();
        Edit::run(&mut copy, String::new(), &[], build)?;
        Ok(copy)
    }
}
