//! Changes many files on the disk: all of them, or none.
//!
//! Everything is first written under a temporary name beside where it belongs, which is where a
//! lack of room or of permission shows. Only then is it renamed into place, and if a rename fails,
//! those before it are taken back.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempPath;

use super::{DiskError, at, held, is_taken_by_a_file};

const TEMPORARY_PREFIX: &str = ".ozforge-";
const TEMPORARY_SUFFIX: &str = ".tmp";

pub(super) enum Content {
    /// With the mode and owner of `like`.
    Bytes {
        bytes: Arc<[u8]>,
        like: Option<Metadata>,
    },
    /// The very file that is at this path, which is no longer needed there.
    MovedFrom(PathBuf),
    CopyOf(PathBuf),
    Link {
        target: PathBuf,
        is_to_folder: bool,
    },
}

#[derive(Default)]
pub(crate) struct Transaction {
    puts: BTreeMap<PathBuf, Content>,
    removals: BTreeSet<PathBuf>,
    spared: HashSet<PathBuf>,
}

/// What has been done to the disk, so that it can be taken back.
enum Done {
    MadeFolder(PathBuf),
    MadeFile(PathBuf),
    /// What was at `path` lives on as `kept`, until that is dropped.
    Displaced {
        path: PathBuf,
        kept: TempPath,
    },
}

impl Transaction {
    /// Gives a file new bytes, or creates it. A link stays, and what it leads to is written.
    pub(crate) fn write(&mut self, path: &Path, bytes: Arc<[u8]>) -> Result<(), DiskError> {
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        check_writable(&path).map_err(at(&path))?;
        // Through links, two files of a project can be one on the disk.
        if let Some(Content::Bytes { bytes: other, .. }) = self.puts.get(&path)
            && *other != bytes
        {
            let cause = io::Error::other("two links lead to it, and they were edited differently");
            return Err(DiskError::Io { path, cause });
        }
        let like = fs::metadata(&path).ok();
        self.put(path, Content::Bytes { bytes, like });
        Ok(())
    }

    /// Puts something at `path` in place of whatever is there, even a link.
    pub(super) fn put(&mut self, path: PathBuf, content: Content) {
        self.puts.insert(path, content);
    }

    /// Removes a file, or a link but never what that leads to.
    pub(super) fn remove(&mut self, path: PathBuf) {
        self.removals.insert(path);
    }

    /// Cancels a removal of `path`, whether that was asked for already or is yet to be.
    pub(super) fn spare(&mut self, path: PathBuf) {
        self.spared.insert(path);
    }

    pub(crate) fn commit(mut self) -> Result<(), DiskError> {
        self.removals.retain(|path| !self.spared.contains(path));
        let mut staged = Vec::new();
        for (path, content) in &self.puts {
            let temporary = self
                .staging_folder(path)
                .and_then(|folder| stage(folder, content));
            staged.push((path.as_path(), temporary.map_err(at(path))?));
        }

        let mut done = Vec::new();
        if let Err(error) = self.swap_in(staged, &mut done) {
            for step in done.into_iter().rev() {
                step.take_back();
            }
            return Err(error);
        }
        drop(done);

        // So that the renames outlast a power cut. Windows cannot open a folder, and needs no such step.
        let folders: HashSet<&Path> = self
            .puts
            .keys()
            .chain(&self.removals)
            .filter_map(|it| it.parent())
            .collect();
        for folder in folders {
            _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }

    /// The nearest folder above `path` that is there and will stay.
    fn staging_folder<'a>(&self, path: &'a Path) -> io::Result<&'a Path> {
        let removed_above = path
            .ancestors()
            .skip(1)
            .filter(|folder| self.removals.contains(*folder))
            .last();
        if removed_above.is_none()
            && path
                .symlink_metadata()
                .is_ok_and(|metadata| metadata.is_dir())
        {
            return Err(folder_in_the_way());
        }
        let mut folders = removed_above.unwrap_or(path).ancestors().skip(1);
        match folders.find(|folder| folder.symlink_metadata().is_ok()) {
            Some(folder) if folder.is_dir() => Ok(folder),
            Some(file) => Err(io::Error::other(format!(
                "{} is not a folder",
                file.display()
            ))),
            None => Ok(Path::new(".")),
        }
    }

    /// New files arrive before old ones go, so that a kill in between loses nothing.
    fn swap_in(
        &self,
        staged: Vec<(&Path, TempPath)>,
        done: &mut Vec<Done>,
    ) -> Result<(), DiskError> {
        // A disk may ignore case, so a name that differs only in that is in the way too.
        let folded = |path: &Path| path.to_string_lossy().to_lowercase();
        let needed: HashSet<String> = self
            .puts
            .keys()
            .flat_map(|path| path.ancestors())
            .map(folded)
            .collect();
        let removals = self
            .removals
            .iter()
            .filter(|path| !self.puts.contains_key(*path));
        let (in_the_way, others): (Vec<_>, Vec<_>) =
            removals.partition(|path| needed.contains(&folded(path)));

        for path in in_the_way {
            set_aside(path, done).map_err(at(path))?;
        }
        for (path, temporary) in staged {
            put_in_place(path, temporary, done).map_err(at(path))?;
        }
        for path in others {
            set_aside(path, done).map_err(at(path))?;
        }
        Ok(())
    }
}

impl Done {
    fn take_back(self) {
        match self {
            Self::MadeFolder(folder) => _ = fs::remove_dir(folder),
            Self::MadeFile(path) => _ = fs::remove_file(path),
            Self::Displaced { path, mut kept } => {
                // If the rename fails, this may be the only copy.
                kept.disable_cleanup(true);
                _ = rename(&kept, &path);
            }
        }
    }
}

pub(super) fn is_temporary(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX)
}

/// A rename can replace any file in a folder that is ours, so the file's own permissions are tried first.
pub(super) fn check_writable(path: &Path) -> io::Result<()> {
    let Ok(metadata) = fs::metadata(path) else {
        return Ok(());
    };
    if metadata.is_dir() {
        return Err(folder_in_the_way());
    }
    if metadata.permissions().readonly() {
        return Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            "the file is read-only",
        ));
    }
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    held::retry(|| File::options().write(true).open(path)).map(drop)
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    held::retry(|| fs::rename(from, to))
}

fn folder_in_the_way() -> io::Error {
    io::Error::new(io::ErrorKind::IsADirectory, "a folder has that name")
}

/// Calls `make` with a free temporary name in `folder`. What it makes goes when the result is dropped.
fn temporary<T>(
    folder: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, TempPath)> {
    let made = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .suffix(TEMPORARY_SUFFIX)
        .make_in(folder, make);
    made.map(tempfile::NamedTempFile::into_parts)
}

fn stage(folder: &Path, content: &Content) -> io::Result<TempPath> {
    match content {
        Content::Bytes { bytes, like } => stage_file(folder, &mut &**bytes, like.as_ref()),
        Content::MovedFrom(source) => stage_twin(folder, source),
        Content::CopyOf(source) => stage_copy(folder, source),
        Content::Link {
            target,
            is_to_folder,
        } => stage_link(folder, target, *is_to_folder),
    }
}

fn stage_file(
    folder: &Path,
    bytes: &mut impl io::Read,
    like: Option<&Metadata>,
) -> io::Result<TempPath> {
    let (mut file, path) = temporary(folder, |path| File::create_new(path))?;
    io::copy(bytes, &mut file)?;
    file.flush()?;
    if let Some(like) = like {
        take_owner(&file, like);
        // Some disks have no modes to set.
        _ = file.set_permissions(like.permissions());
    }
    file.sync_all()?;
    Ok(path)
}

fn stage_copy(folder: &Path, source: &Path) -> io::Result<TempPath> {
    stage_file(
        folder,
        &mut File::open(source)?,
        Some(&fs::metadata(source)?),
    )
}

/// A second name for a file or a link. It takes no room, unless the disk has no hard links.
fn stage_twin(folder: &Path, source: &Path) -> io::Result<TempPath> {
    if let Ok(target) = fs::read_link(source) {
        return stage_link(folder, &target, source.is_dir());
    }
    match temporary(folder, |path| fs::hard_link(source, path)) {
        Ok(((), path)) => Ok(path),
        Err(_) => stage_copy(folder, source),
    }
}

/// Like [`stage_twin`], but it stays.
pub(in crate::project) fn twin_in(folder: &Path, source: &Path) -> io::Result<PathBuf> {
    Ok(stage_twin(folder, source)?.keep()?)
}

fn stage_link(folder: &Path, target: &Path, is_to_folder: bool) -> io::Result<TempPath> {
    temporary(folder, |path| make_link(target, path, is_to_folder)).map(|((), path)| path)
}

fn put_in_place(path: &Path, mut staged: TempPath, done: &mut Vec<Done>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let missing: Vec<&Path> = folder
        .ancestors()
        .take_while(|it| *it != Path::new("") && !it.exists())
        .collect();
    for folder in missing.into_iter().rev() {
        fs::create_dir(folder)?;
        done.push(Done::MadeFolder(folder.to_owned()));
    }

    let kept = if path.symlink_metadata().is_ok() {
        Some(stage_twin(folder, path)?)
    } else {
        None
    };
    rename(&staged, path)?;
    staged.disable_cleanup(true);
    done.push(match kept {
        Some(kept) => Done::Displaced {
            path: path.to_owned(),
            kept,
        },
        None => Done::MadeFile(path.to_owned()),
    });
    Ok(())
}

fn set_aside(path: &Path, done: &mut Vec<Done>) -> io::Result<()> {
    // A folder that has taken the file's name is not ours to remove.
    if is_taken_by_a_file(path) {
        let folder = path.parent().unwrap_or(Path::new(""));
        let ((), kept) = temporary(folder, |aside| rename(path, aside))?;
        done.push(Done::Displaced {
            path: path.to_owned(),
            kept,
        });
    }
    Ok(())
}

/// As far as we may: anyone can set a group that they are in, but only root can give a file away.
#[cfg(unix)]
fn take_owner(file: &File, like: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    _ = fchown(file, None, Some(like.gid()));
    _ = fchown(file, Some(like.uid()), None);
}

#[cfg(not(unix))]
fn take_owner(_: &File, _: &Metadata) {}

#[cfg(unix)]
fn make_link(target: &Path, path: &Path, _is_to_folder: bool) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

#[cfg(windows)]
fn make_link(target: &Path, path: &Path, is_to_folder: bool) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if is_to_folder {
        symlink_dir(target, path)
    } else {
        symlink_file(target, path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_after_some_renames_takes_them_all_back() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::write(path("a"), "old").unwrap();
        fs::write(path("b"), "in the way").unwrap();
        let mut transaction = Transaction::default();
        transaction.remove(path("b"));
        // The last cannot be put in place, since the one before it has become a file by then.
        for name in ["a", "b/new", "c/new", "d", "d/impossible"] {
            transaction.write(&path(name), Arc::from(*b"new")).unwrap();
        }

        let error = transaction.commit().unwrap_err();

        assert!(error.to_string().contains("impossible"), "{error}");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
        assert_eq!(fs::read_to_string(path("a")).unwrap(), "old");
        assert_eq!(fs::read_to_string(path("b")).unwrap(), "in the way");
    }
}
