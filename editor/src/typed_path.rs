//! Paths as people type, paste and pass them: perhaps in quotes, and in any letter case.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Component, Path, PathBuf};

/// Windows' Properties window puts this invisible mark before a path.
const LEFT_TO_RIGHT_MARK: char = '\u{202a}';

/// The path of something that should exist, spelled as the disk spells it.
pub(crate) fn to_read(typed: &Path) -> PathBuf {
    respelled(&unquoted(typed))
}

/// The path of something to create or replace. Where letter case tells files apart it is kept,
/// so that no file but the named one is overwritten.
pub(crate) fn to_write(typed: &Path) -> PathBuf {
    let path = unquoted(typed);
    if path.exists() {
        respelled(&path)
    } else {
        path
    }
}

/// A lone quote at the end goes too: Windows passes `"C:\game\"` to a program as `C:\game"`.
fn unquoted(typed: &Path) -> PathBuf {
    let Some(text) = typed.to_str().filter(|_| !typed.exists()) else {
        return typed.to_owned();
    };
    let text = text.trim_start_matches(LEFT_TO_RIGHT_MARK);
    let in_single_quotes = text.strip_prefix('\'').and_then(|it| it.strip_suffix('\''));
    in_single_quotes.unwrap_or(text.trim_matches('"')).into()
}

/// Windows would open the file under any spelling, but a project finds `GameData` and its files by their own.
fn respelled(path: &Path) -> PathBuf {
    let mut spelled = PathBuf::new();
    for component in path.components() {
        let own_name = match component {
            Component::Normal(name) => other_spelling(&spelled, name),
            _ => None,
        };
        spelled.push(own_name.as_deref().unwrap_or(component.as_os_str()));
    }
    // Messages name a file as the user did, down to the slashes.
    if spelled == path {
        path.to_owned()
    } else {
        spelled
    }
}

/// The one entry of `folder` that differs from `name` only in case, unless one has that very name.
fn other_spelling(folder: &Path, name: &OsStr) -> Option<OsString> {
    if cfg!(target_os = "linux") && folder.join(name).exists() {
        return None;
    }

    let folded = name.to_str()?.to_lowercase();
    let entries = fs::read_dir(Path::new(".").join(folder)).ok()?.flatten();
    let alike: Vec<OsString> = entries
        .map(|entry| entry.file_name())
        .filter(|own| own.to_str().is_some_and(|own| own.to_lowercase() == folded))
        .collect();
    match alike.as_slice() {
        [only] if only != name => Some(only.clone()),
        _ => None,
    }
}
