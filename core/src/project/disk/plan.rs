//! Works out what a save must do to the disk, and whether it may.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::entry::{behind, location_of};
use super::transaction::{self, Content};
use super::{DiskEntry, DiskError, Transaction, at, reading};
use crate::base::{FileId, FilePath};
use crate::format::document::why_not_text;
use crate::format::{Document, Format};
use crate::project::Files;
use crate::project::files::Slot;
use crate::schema::folders;

pub(super) struct Plan<'a> {
    files: &'a Files,
    /// With no link in it, so that a file has one location however it is reached.
    root: PathBuf,
    /// The links to folders, by the paths that the disk has them at.
    saved_links: HashMap<&'a str, &'a Slot>,
    /// The paths that unsaved files had at the last save.
    vacated: HashMap<&'a FilePath, FileId>,
    pub transaction: Transaction,
    /// The folders that may be empty afterwards.
    pub emptied: Vec<PathBuf>,
}

impl<'a> Plan<'a> {
    pub fn new(files: &'a Files) -> Self {
        let links = files
            .slots()
            .filter(|(_, slot)| slot.document.is_folder_link());
        Self {
            files,
            root: fs::canonicalize(Path::new(".").join(files.root()))
                .unwrap_or(files.root().to_owned()),
            saved_links: links
                .filter_map(|(_, slot)| Some((slot.saved.as_ref()?.path().as_str(), slot)))
                .collect(),
            vacated: files
                .unsaved()
                .filter_map(|(file, _)| Some((files.saved(file)?.path(), file)))
                .collect(),
            transaction: Transaction::default(),
            emptied: Vec::new(),
        }
    }

    /// Whether the file that the disk has at `path` is deleted, and not just moved.
    fn is_deleted_at(&self, path: &FilePath) -> bool {
        self.vacated
            .get(path)
            .is_some_and(|&file| !self.files.slot(file).exists && !self.stays_behind_its_link(file))
    }

    /// From the innermost out.
    fn saved_links_above(&self, path: &FilePath) -> impl Iterator<Item = &'a Slot> {
        path.folders()
            .filter_map(|folder| self.saved_links.get(folder).copied())
    }

    fn saved_location(&self, saved: &Document) -> PathBuf {
        let link = self.saved_links_above(saved.path()).next();
        match link.and_then(|link| Some((link, link.saved.as_ref()?.path()))) {
            Some((link, link_path)) => behind(link, link_path, &self.root, saved.path()),
            None => saved.path().on_disk(&self.root),
        }
    }

    /// Whether a deleted file stays where it is, because only the way to it goes.
    pub fn stays_behind_its_link(&self, file: FileId) -> bool {
        let slot = self.files.slot(file);
        if slot.exists {
            return false;
        }
        let Some(saved) = &slot.saved else {
            return false;
        };
        // A world can be deleted file by file, by someone who does not know of its links.
        let is_world_gone = saved.path().world_folder().is_some_and(|world| {
            self.files
                .under(&format!("{}/", folders::world(world)))
                .next()
                .is_none()
        });
        let is_in_a_world =
            |link: &Slot| folders::below(folders::WORLDS, link.document.path().as_str()).is_some();
        self.saved_links_above(saved.path())
            .any(|link| !link.exists || (is_world_gone && is_in_a_world(link)))
    }

    pub fn add(&mut self, file: FileId) -> Result<(), DiskError> {
        let slot = self.files.slot(file);
        if self.stays_behind_its_link(file) {
            return Ok(());
        }
        if slot.exists && slot.document.is_text() {
            check_opens_again(&slot.document)?;
        }

        let to = location_of(self.files, &self.root, slot.document.path());
        let Some(saved) = &slot.saved else {
            return self.create(slot, to);
        };
        let from = self.saved_location(saved);
        self.check_unchanged(slot, saved, &from)?;
        if !slot.exists {
            self.remove(saved, from);
            Ok(())
        } else if from == to {
            self.write_if_edited(slot, saved, &to)
        } else {
            self.move_file(slot, saved, from, to)
        }
    }

    fn write_if_edited(
        &mut self,
        slot: &Slot,
        base: &Document,
        location: &Path,
    ) -> Result<(), DiskError> {
        match slot.document.held_bytes() {
            Some(bytes) if **bytes != *base.bytes() => {
                self.transaction.write(location, bytes.clone())
            }
            _ => Ok(()),
        }
    }

    fn remove(&mut self, saved: &Document, location: PathBuf) {
        if let Some(folder) = saved.path().on_disk(&self.root).parent() {
            self.emptied.push(folder.to_owned());
        }
        self.transaction.remove(location);
    }

    fn create(&mut self, slot: &Slot, to: PathBuf) -> Result<(), DiskError> {
        let path = slot.document.path();
        let link_above = self
            .files
            .link_above(path)
            .map(|link| self.files.slot(link));
        if let Some(base) = &slot.vanished
            && link_above.is_some_and(|link| link.saved.is_none())
        {
            // Undo has brought a link back, and the file never left the folder that it leads to.
            if slot.document.bytes() != base.bytes() {
                self.check_unchanged(slot, base, &to)?;
            }
            return self.write_if_edited(slot, base, &to);
        }

        self.check_vacant(slot, &to)?;
        let bytes = slot.document.held_bytes();
        // An asset that is made anew in an old one's place is written as an edit of that would be.
        if let Some(bytes) = bytes
            && self.is_deleted_at(path)
            && to.is_file()
        {
            self.transaction.spare(to.clone());
            return self.transaction.write(&to, bytes.clone());
        }
        // A link that no longer leads to these bytes would lose them.
        let link = slot.entry.link.as_ref().filter(|link| {
            bytes.is_none_or(|bytes| reading::holds(&link.destination(&self.root), bytes))
        });
        let content = match (link, bytes) {
            (Some(link), _) => Content::Link {
                target: link.target_from(self.files, path),
                is_to_folder: slot.document.is_folder_link(),
            },
            (None, Some(bytes)) => Content::Bytes {
                bytes: bytes.clone(),
                like: slot.entry.metadata.clone(),
            },
            (None, None) => match &slot.kept {
                Some(copy) => Content::MovedFrom(copy.path.clone()),
                None => return Err(DiskError::ChangedOutside(path.clone())),
            },
        };
        self.transaction.put(to, content);
        Ok(())
    }

    fn move_file(
        &mut self,
        slot: &Slot,
        saved: &Document,
        from: PathBuf,
        to: PathBuf,
    ) -> Result<(), DiskError> {
        if from.symlink_metadata().is_err() {
            return self.create(slot, to);
        }
        // On a disk that ignores case, a file whose name changes only in that finds itself in the way.
        let only_case_changes = saved
            .path()
            .as_str()
            .eq_ignore_ascii_case(slot.document.path().as_str());
        if !(only_case_changes && reading::is_same_file(&from, &to)) {
            self.check_vacant(slot, &to)?;
        }

        // A linked folder may serve others too, so a file that leaves it is only copied.
        let old_link = self.saved_links_above(saved.path()).next();
        let new_link = self
            .files
            .link_above(slot.document.path())
            .map(|link| self.files.slot(link));
        let leaves_its_link =
            old_link.is_some_and(|old| new_link.is_none_or(|new| !std::ptr::eq(old, new)));

        let entry = DiskEntry::read(&self.root, saved.path());
        let edited_bytes = slot
            .document
            .held_bytes()
            .filter(|bytes| ***bytes != *saved.bytes());
        let content = match (entry.link, edited_bytes) {
            (Some(link), _) => {
                self.write_if_edited(slot, saved, &from)?;
                let target = link.target_from(self.files, slot.document.path());
                Content::Link {
                    target,
                    is_to_folder: slot.document.is_folder_link(),
                }
            }
            (None, Some(bytes)) => {
                transaction::check_writable(&from).map_err(at(&from))?;
                Content::Bytes {
                    bytes: bytes.clone(),
                    like: entry.metadata,
                }
            }
            (None, None) if leaves_its_link => Content::CopyOf(from.clone()),
            (None, None) => Content::MovedFrom(from.clone()),
        };
        self.transaction.put(to, content);
        if !leaves_its_link {
            self.remove(saved, from);
        }
        Ok(())
    }

    /// Refuses if another program has changed the file since `base` was read. It may have removed it.
    fn check_unchanged(
        &self,
        slot: &Slot,
        base: &Document,
        location: &Path,
    ) -> Result<(), DiskError> {
        let is_gone = !location.is_symlink() && !location.is_file();
        let is_unchanged = match base.held_bytes() {
            Some(bytes) => {
                reading::holds(location, bytes) || reading::holds(location, slot.document.bytes())
            }
            None => DiskEntry::read(&self.root, base.path()).looks_like(&slot.entry),
        };
        if is_gone || is_unchanged {
            Ok(())
        } else {
            Err(changed_outside(base.path(), location))
        }
    }

    /// Refuses if another program has put something where the file is to go.
    fn check_vacant(&self, slot: &Slot, location: &Path) -> Result<(), DiskError> {
        let path = slot.document.path();
        let is_taken = reading::is_taken_by_a_file(location);
        let has_our_bytes = || {
            slot.own_bytes()
                .is_some_and(|bytes| reading::holds(location, &bytes))
        };
        if !is_taken || self.vacated.contains_key(path) || has_our_bytes() {
            return Ok(());
        }
        Err(changed_outside(path, location))
    }
}

/// Edits are refused at the limits, but a merge of two that were within them may not be.
fn check_opens_again(document: &Document) -> Result<(), DiskError> {
    let is_too_large = document.bytes().len() > document.format().most_bytes();
    let reason = match why_not_text(document.bytes()) {
        Some((_, reason)) => reason,
        None if is_too_large => "the file is larger than the limit",
        None => return Ok(()),
    };
    Err(DiskError::Io {
        path: document.path().as_str().into(),
        cause: io::Error::other(format!("it would not open again: {reason}")),
    })
}

fn changed_outside(path: &FilePath, location: &Path) -> DiskError {
    let bytes = match reading::read_at_most(location, Format::of(path).most_bytes()) {
        Ok(bytes) => bytes,
        Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
            return at(location)(cause);
        }
        Err(_) => Vec::new(),
    };
    match Document::read(path.clone(), bytes.into()).why_locked() {
        Some(reason) => DiskError::NoLongerText(path.clone(), reason.to_owned()),
        None => DiskError::ChangedOutside(path.clone()),
    }
}
