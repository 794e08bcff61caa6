//! Keeps unsaved edits in a file outside the project, and brings them back after a crash.
//!
//! The same file is written before a save, with both versions of everything, so a save that was cut
//! short can be completed or rolled back.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use super::{Edit, Files, disk};
use crate::{Document, FilePath, Refusal, changes, merge, refuse};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    project: PathBuf,
    was_saving: bool,
    /// Each as the disk had it, and as the editor did. `None` where there was no file.
    files: Vec<[Option<Version>; 2]>,
}

#[derive(Serialize, Deserialize)]
struct Version {
    path: String,
    /// `None` for an asset that was never read.
    base64: Option<String>,
}

impl Version {
    fn of(document: &Document) -> Self {
        Self {
            path: document.path().to_string(),
            base64: document.held_bytes().map(|it| BASE64_STANDARD.encode(it)),
        }
    }

    fn bytes(&self) -> Result<Option<Vec<u8>>, Refusal> {
        let decoded = self.base64.as_ref().map(|text| BASE64_STANDARD.decode(text)).transpose();
        decoded.map_err(|error| Refusal(format!("the kept copy of {} is damaged: {error}", self.path)))
    }
}

/// One editor's recovery file for one project.
pub struct Recovery {
    project: PathBuf,
    file: PathBuf,
    /// Held for as long as the editor lives, which is how others tell that the file is not abandoned.
    lock: Option<File>,
    writing: Option<JoinHandle<io::Result<()>>>,
}

fn lock_beside(file: &Path) -> io::Result<File> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    let lock = File::create(file.with_extension("lock"))?;
    lock.try_lock()?;
    Ok(lock)
}

fn remove_with_lock(file: &Path) {
    _ = (fs::remove_file(file), fs::remove_file(file.with_extension("lock")));
}

impl Recovery {
    pub fn new(folder: &Path, project: &Path) -> Self {
        let started = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let file = folder.join(format!("{started}-{}.json", std::process::id()));
        Self {
            project: fs::canonicalize(project).unwrap_or(project.to_owned()),
            file,
            lock: None,
            writing: None,
        }
    }

    /// Starts writing what is unsaved, in the background. Fails if the write before did.
    pub fn keep(&mut self, files: &Files, is_saving: bool) -> io::Result<()> {
        let earlier = self.flush();
        let versions = |(file, _)| [files.saved(file), files.get(file)].map(Option::<&Arc<Document>>::cloned);
        let unsaved: Vec<_> = files.unsaved().map(versions).collect();
        if unsaved.is_empty() {
            self.discard();
            return Ok(());
        }
        if self.lock.is_none() {
            self.lock = Some(lock_beside(&self.file)?);
        }
        let (file, project) = (self.file.clone(), self.project.clone());
        self.writing = Some(std::thread::spawn(move || {
            let files =
                unsaved.into_iter().map(|both| both.map(|it| it.as_deref().map(Version::of))).collect();
            disk::write(
                &file,
                &serde_json::to_vec(&Record { version: VERSION, project, was_saving: is_saving, files })?,
            )
        }));
        earlier
    }

    /// Waits until what has been kept is on the disk.
    pub fn flush(&mut self) -> io::Result<()> {
        self.writing.take().map_or(Ok(()), |writing| {
            writing.join().unwrap_or_else(|_| Err(io::Error::other("the writer failed")))
        })
    }

    pub fn discard(&mut self) {
        _ = self.flush();
        if let Some(_held) = self.lock.take() {
            remove_with_lock(&self.file);
        }
    }

    /// The oldest file that an editor which is no longer running left for this project.
    pub fn abandoned(&self) -> Option<Abandoned> {
        let mut paths: Vec<_> =
            fs::read_dir(self.file.parent()?).ok()?.flatten().map(|entry| entry.path()).collect();
        paths.sort();
        paths.into_iter().filter(|path| path.extension().is_some_and(|it| it == "json")).find_map(|file| {
            let lock = lock_beside(&file).ok()?;
            let record: Record = serde_json::from_slice(&fs::read(&file).ok()?).ok()?;
            (record.project == self.project && record.version <= VERSION).then_some(Abandoned {
                record,
                file,
                _lock: lock,
            })
        })
    }
}

/// Dropping it leaves it to be offered again.
pub struct Abandoned {
    record: Record,
    file: PathBuf,
    _lock: File,
}

impl Abandoned {
    pub fn was_saving(&self) -> bool {
        self.record.was_saving
    }

    pub fn paths(&self) -> impl ExactSizeIterator<Item = &str> {
        self.record
            .files
            .iter()
            .map(|[before, after]| after.as_ref().or(before.as_ref()).map_or("", |it| &it.path))
    }

    pub fn discard(self) {
        remove_with_lock(&self.file);
    }

    /// Brings each file to how the editor had it, or back to how the disk had it. What has been
    /// changed since is merged in, and where that clashes the text holds both versions.
    pub fn restore(&self, edit: &mut Edit<'_>, rolls_back: bool) -> Result<(), Refusal> {
        let mut steps: Vec<_> =
            self.record.files.iter().map(|[a, b]| if rolls_back { (b, a) } else { (a, b) }).collect();
        // Deletions go first, since they may make room.
        steps.sort_by_key(|(_, to)| to.is_some());
        let is_wanted =
            |path: &str| steps.iter().any(|(_, to)| to.as_ref().is_some_and(|to| to.path == path));
        for &(from, to) in &steps {
            let (old, old_bytes) = (
                from.as_ref().and_then(|it| edit.find(&it.path)),
                from.as_ref().map(Version::bytes).transpose()?.flatten(),
            );
            let is_as_it_was = |edit: &Edit<'_>, file| {
                old_bytes
                    .as_ref()
                    .is_none_or(|bytes| disk::read_asset(edit, file).is_ok_and(|it| *it == **bytes))
            };
            let Some(to) = to else {
                old.filter(|&file| is_as_it_was(edit, file)).map(|file| edit.delete(file)).transpose()?;
                continue;
            };
            let file = match (edit.find(&to.path), old) {
                (Some(file), Some(old))
                    if file != old
                        && is_as_it_was(edit, old)
                        && !is_wanted(edit.require(old)?.path().as_str()) =>
                {
                    edit.delete(old).map(|()| Some(file))?
                }
                (None, Some(old)) => edit.move_file(old, FilePath::new(&to.path)?).map(|()| Some(old))?,
                (file, _) => file,
            };
            let (present, wanted) =
                (file.and_then(|file| Some((file, edit.get(file)?.clone()))), to.bytes()?);
            match (&present, wanted.as_deref()) {
                (Some((file, now)), Some(wanted)) if now.is_text() => {
                    let merged = merge::three_ways(&old_bytes.unwrap_or_default(), wanted, now.bytes());
                    edit.splice(
                        *file,
                        changes::splices_between(now.bytes(), &merged.unwrap_or_else(|both| both)),
                    )?;
                }
                (Some((_, now)), Some(_)) if let Some(reason) = now.why_locked() => {
                    refuse!("{}: {reason}", to.path)
                }
                (_, Some(wanted)) => edit.put(FilePath::new(&to.path)?, wanted)?,
                (_, None) => {}
            }
        }
        Ok(())
    }
}
