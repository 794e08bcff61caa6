//! What the disk says of a file besides its bytes.

use std::fs::{self, Metadata};
use std::path::{Component, Path, PathBuf};

use crate::base::FilePath;
use crate::project::Files;
use crate::project::files::Slot;

#[derive(Debug, Default)]
pub(in crate::project) struct DiskEntry {
    /// Of what the path leads to, through any link.
    pub(super) metadata: Option<Metadata>,
    pub(super) link: Option<Link>,
}

#[derive(Debug, PartialEq)]
pub(super) struct Link {
    /// Where the link stood when it was read. A relative target counts from there.
    pub path: FilePath,
    pub target: PathBuf,
}

impl DiskEntry {
    pub(super) fn read(root: &Path, path: &FilePath) -> Self {
        let on_disk = path.on_disk(root);
        let link = fs::read_link(&on_disk).ok().map(|target| Link {
            path: path.clone(),
            target,
        });
        Self {
            metadata: fs::metadata(&on_disk).ok(),
            link,
        }
    }

    /// `None` unless it leads to a regular file.
    pub(in crate::project) fn file_size(&self) -> Option<u64> {
        self.metadata
            .as_ref()
            .filter(|metadata| metadata.is_file())
            .map(Metadata::len)
    }

    pub(in crate::project) fn is_link(&self) -> bool {
        self.link.is_some()
    }

    /// Whether a file that was never read can be taken to be the same in both.
    pub(in crate::project) fn looks_like(&self, other: &Self) -> bool {
        let stamp = |entry: &Self| {
            // A folder's time changes with what is in it, and those files are compared by themselves.
            let file = entry
                .metadata
                .as_ref()
                .filter(|metadata| !metadata.is_dir())?;
            Some((file.len(), file.modified().ok()))
        };
        stamp(self) == stamp(other) && self.link == other.link
    }
}

impl Link {
    /// Where the target would lead if the link stood at `path`, going by names alone.
    fn place_from(&self, root: &Path, path: &FilePath) -> PathBuf {
        let mut place = PathBuf::new();
        let through_folder = path.on_disk(root).with_file_name("").join(&self.target);
        for component in through_folder.components() {
            if component == Component::ParentDir {
                place.pop();
            } else {
                place.push(component);
            }
        }
        place
    }

    /// What it leads to, even if the link itself has been removed since.
    pub fn destination(&self, root: &Path) -> PathBuf {
        let place = self.place_from(root, &self.path);
        let through_folder = self
            .path
            .on_disk(root)
            .with_file_name("")
            .join(&self.target);
        fs::canonicalize(through_folder)
            .or_else(|_| fs::canonicalize(&place))
            .unwrap_or(place)
    }

    /// The target that leads from `path` to the same thing. It keeps its spelling wherever that works.
    pub fn target_from(&self, files: &Files, path: &FilePath) -> PathBuf {
        let root = files.root();
        let new_place = self.place_from(root, path);
        let leads_to_same_place = new_place == self.place_from(root, &self.path);
        let target_moved_along = within(root, &new_place).is_some_and(|place| {
            files.find(place.as_str()).is_some() || !files.contents_of(place.as_str()).is_empty()
        });
        if leads_to_same_place || target_moved_along {
            self.target.clone()
        } else {
            self.destination(root)
        }
    }
}

/// Where a path of the editor's is on the disk now, before the links that it leads through are saved.
pub(super) fn location_of(files: &Files, root: &Path, path: &FilePath) -> PathBuf {
    match files.link_above(path).map(|link| files.slot(link)) {
        Some(link) => behind(link, link.document.path(), root, path),
        None => path.on_disk(root),
    }
}

/// Where `path` really is, given that it starts with `link_path`.
pub(super) fn behind(link: &Slot, link_path: &FilePath, root: &Path, path: &FilePath) -> PathBuf {
    let Some(link) = &link.entry.link else {
        return path.on_disk(root);
    };
    let rest = &path.as_str()[link_path.as_str().len()..];
    FilePath::moved(rest).on_disk(&link.destination(root))
}

fn within(root: &Path, path: &Path) -> Option<FilePath> {
    FilePath::found(path.strip_prefix(root).ok()?)
}

/// The path of a link that would lead nowhere if files went to the new paths that `moved` gives.
pub(crate) fn stranded_link(
    files: &Files,
    moved: impl Fn(&str) -> Option<String>,
) -> Option<&FilePath> {
    let root = files.root();
    for (_, slot) in files.slots().filter(|(_, slot)| slot.exists) {
        let Some(link) = &slot.entry.link else {
            continue;
        };
        let path = slot.document.path();
        let Some(new_destination) =
            within(root, &link.place_from(root, path)).and_then(|old| moved(old.as_str()))
        else {
            continue;
        };
        let new_path = moved(path.as_str()).map_or(path.clone(), |path| FilePath::moved(&path));
        if link.place_from(root, &new_path) != FilePath::moved(&new_destination).on_disk(root) {
            return Some(path);
        }
    }
    None
}
