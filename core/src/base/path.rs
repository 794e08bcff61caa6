//! Paths inside a project.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Refusal;
use crate::refuse;

const MAX_NAME_BYTES: usize = 200;

/// A path from the folder above `GameData`, with `/` between names. It cannot leave that folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FilePath(Arc<str>);

impl FilePath {
    /// A path for a new file: every name in it must be valid on Windows too.
    pub fn new(path: &str) -> Result<Self, Refusal> {
        for name in path.split('/') {
            check_file_name(name)?;
        }
        Ok(Self(path.into()))
    }

    /// A new file in `folder`, whose name cannot lead anywhere else.
    pub(crate) fn named(folder: &str, name: &str) -> Result<Self, Refusal> {
        check_file_name(name)?;
        Self::new(&format!("{folder}/{name}"))
    }

    /// A path that the disk gave us, so any name that it can hold. `None` unless it is Unicode.
    pub(crate) fn found(relative: &Path) -> Option<Self> {
        let names: Option<Vec<&str>> = relative.iter().map(|name| name.to_str()).collect();
        Some(Self(names?.join("/").into()))
    }

    /// A path that we wrote down earlier. Its names may be any that a disk holds, but cannot lead outside.
    pub(crate) fn stored(path: &str) -> Result<Self, Refusal> {
        let is_plain_name = |part| matches!(part, std::path::Component::Normal(_));
        if path.split('/').any(str::is_empty) || !Path::new(path).components().all(is_plain_name) {
            refuse!("`{path}` is not a path inside the project");
        }
        Ok(Self(path.into()))
    }

    /// An existing path, of which a name that has been checked is the only new part.
    pub(crate) fn moved(path: &str) -> Self {
        Self(path.trim_start_matches('/').into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn file_name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }

    /// The file name up to its first dot.
    pub fn stem(&self) -> &str {
        self.file_name().split('.').next().unwrap_or_default()
    }

    pub fn folder(&self) -> &str {
        self.0.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    /// The paths of the folders above it, from the innermost out.
    pub(crate) fn folders(&self) -> impl Iterator<Item = &str> {
        self.0
            .rmatch_indices('/')
            .map(|(slash, _)| &self.0[..slash])
    }

    pub(crate) fn has_extension(&self, extension: &str) -> bool {
        let path = self.0.as_bytes();
        path.len()
            .checked_sub(extension.len())
            .is_some_and(|at| path[at..].eq_ignore_ascii_case(extension.as_bytes()))
    }

    pub(crate) fn on_disk(&self, root: &Path) -> PathBuf {
        self.0
            .split('/')
            .fold(root.to_owned(), |path, name| path.join(name))
    }
}

impl std::borrow::Borrow<str> for FilePath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for FilePath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Refuses what cannot be one file or folder name on every system.
pub(crate) fn check_file_name(name: &str) -> Result<(), Refusal> {
    if name.is_empty() || name.len() > MAX_NAME_BYTES {
        refuse!("a file name needs 1 to {MAX_NAME_BYTES} bytes");
    }
    if let Some(bad) = name
        .chars()
        .find(|c| c.is_control() || r#"/\:*?"<>|"#.contains(*c))
    {
        refuse!("a file name cannot hold {bad:?}");
    }
    if name.ends_with(['.', ' ']) || name.starts_with('.') {
        refuse!("a file name cannot start with a dot, or end in a dot or a space");
    }

    let stem = name
        .split('.')
        .next()
        .unwrap_or_default()
        .to_ascii_uppercase();
    let is_port = matches!(
        stem.as_bytes(),
        [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']
    );
    if is_port || ["CON", "PRN", "AUX", "NUL"].contains(&stem.as_str()) {
        refuse!("Windows reserves the name `{stem}`");
    }
    Ok(())
}
