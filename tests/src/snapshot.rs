//! Every byte of a folder, and the lines in which two such pictures differ.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use similar::{ChangeTag, TextDiff};
use walkdir::WalkDir;

pub struct Snapshot(BTreeMap<String, Vec<u8>>);

/// How one file differs. Lines come without their `\n`, but keep a `\r`.
#[derive(Debug, PartialEq, Eq)]
pub struct FileDiff {
    pub path: String,
    pub removed: Vec<String>,
    pub added: Vec<String>,
}

impl FileDiff {
    pub fn new(path: &str, removed: &[&str], added: &[&str]) -> Self {
        let owned = |lines: &[&str]| lines.iter().map(|&line| line.to_owned()).collect();
        Self {
            path: path.to_owned(),
            removed: owned(removed),
            added: owned(added),
        }
    }
}

impl Snapshot {
    pub fn of(folder: &Path) -> Self {
        let files = WalkDir::new(folder)
            .into_iter()
            .map(Result::unwrap)
            .filter(|entry| entry.path().is_file());
        let read = |entry: walkdir::DirEntry| {
            let path = entry
                .path()
                .strip_prefix(folder)
                .unwrap()
                .to_string_lossy()
                .replace('\\', "/");
            (path, std::fs::read(entry.path()).unwrap())
        };
        Self(files.map(read).collect())
    }

    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0
            .iter()
            .map(|(path, bytes)| (path.as_str(), bytes.as_slice()))
    }

    /// The files that `later` changed, created or deleted. Empty only if all are byte-identical.
    pub fn diff(&self, later: &Self) -> Vec<FileDiff> {
        let paths: BTreeSet<&String> = self.0.keys().chain(later.0.keys()).collect();
        let compare = |path: &String| {
            let [old, new] =
                [self, later].map(|snapshot| snapshot.0.get(path).map_or(&[][..], Vec::as_slice));
            let diff = TextDiff::from_lines(old, new);
            let lines = |tag| {
                (diff.iter_all_changes().filter(|change| change.tag() == tag))
                    .map(|change| change.to_string_lossy().trim_end_matches('\n').to_owned())
                    .collect()
            };
            FileDiff {
                path: path.clone(),
                removed: lines(ChangeTag::Delete),
                added: lines(ChangeTag::Insert),
            }
        };
        paths
            .into_iter()
            .filter(|&path| self.0.get(path) != later.0.get(path))
            .map(compare)
            .collect()
    }
}
