//! Moves files and folders, and mends every path that led to them, however it is spelled.

use std::collections::BTreeMap;

use bstr::ByteSlice;

use super::Rewrites;
use crate::base::{FileId, FilePath, Refusal};
use crate::format::Document;
use crate::project::assets::{places, places_from};
use crate::project::{Edit, Files, disk, settings};
use crate::refuse;
use crate::schema::{NameKind, folders};

/// Moves one file. The paths that it writes from its own folder go on leading where they did.
pub(crate) fn move_file(edit: &mut Edit<'_>, file: FileId, path: FilePath) -> Result<(), Refusal> {
    let old = edit.require(file)?.path().to_string();
    let moves = Moves {
        folder: None,
        files: BTreeMap::from([(old, path.to_string())]),
    };
    moves.apply(edit)
}

/// Moves all that is in a folder, and mends the paths that led there.
pub(crate) fn move_folder(edit: &mut Edit<'_>, old: &str, new: &str) -> Result<(), Refusal> {
    Moves::of_folder(old.to_owned(), new.to_owned()).apply(edit)
}

/// Old paths and new ones.
#[derive(Default)]
pub(super) struct Moves {
    folder: Option<(String, String)>,
    files: BTreeMap<String, String>,
}

impl Moves {
    pub fn of_folder(old: String, new: String) -> Self {
        Self {
            folder: Some((old, new)),
            files: BTreeMap::new(),
        }
    }

    /// Gives a file a new name, in its folder's new place if that moves too.
    pub fn rename_file(&mut self, path: &FilePath, name: &str) {
        let renamed = format!("{}{name}", path.as_str().trim_end_matches(path.file_name()));
        let moved = self.new_path(&renamed).unwrap_or(renamed);
        self.files.insert(path.to_string(), moved);
    }

    /// `None` for a path that stays.
    pub fn new_path(&self, path: &str) -> Option<String> {
        if let Some(new) = self.files.get(path) {
            return Some(new.clone());
        }
        let (old_folder, new_folder) = self.folder.as_ref()?;
        let rest = path.strip_prefix(old_folder)?;
        (rest.is_empty() || rest.starts_with('/')).then(|| format!("{new_folder}{rest}"))
    }

    pub fn apply(&self, edit: &mut Edit<'_>) -> Result<(), Refusal> {
        let mut moving: Vec<FileId> = self
            .files
            .keys()
            .filter_map(|path| edit.find(path))
            .collect();
        if let Some((old_folder, _)) = &self.folder {
            moving.extend(edit.contents_of(old_folder));
        }
        moving.sort();
        moving.dedup();
        if moving.is_empty() && self.folder.is_none() {
            return Ok(());
        }
        if let Some(link) = disk::stranded_link(edit, |path| self.new_path(path)) {
            refuse!("{link} is a link to something that would move; point it elsewhere first");
        }

        let mut rewrites = Rewrites::default();
        for (file, document) in edit.iter() {
            self.mend_paths(edit, document, file, &mut rewrites);
        }
        rewrites.apply(edit)?;

        for file in moving {
            if let Some(path) = self.new_path(edit.require(file)?.path().as_str()) {
                edit.move_file(file, FilePath::moved(&path))?;
            }
        }
        settings::follow_moves(edit, |path| self.new_path(path))?;
        self.mend_allow_list(edit)
    }

    /// Adds what `document` must say once the moves are made. The rewrites go to `file`, which may be a copy.
    pub fn mend_paths(
        &self,
        files: &Files,
        document: &Document,
        file: FileId,
        rewrites: &mut Rewrites,
    ) {
        for reference in document.references() {
            if reference.kind == NameKind::Asset
                && let Some(new) = self.respelled(files, document, &reference.name)
            {
                rewrites.add(files, file, reference, &new);
            }
        }
    }

    /// What `written` must become in `from`; `None` if it can stay.
    fn respelled(&self, files: &Files, from: &Document, written: &str) -> Option<String> {
        let (machine_part, written) = split_absolute(written);
        let (base, old_place) = self.meaning_of(files, from, written)?;
        let new_place = self.new_path(&old_place).unwrap_or(old_place.clone());
        let new_from = self
            .new_path(from.path().as_str())
            .map_or(from.path().clone(), |it| FilePath::moved(&it));
        let leads_there = |path: &str| {
            places_from(new_from.folder(), path)[base].eq_ignore_ascii_case(&new_place)
        };
        let only_case_changes =
            new_place != old_place && new_place.eq_ignore_ascii_case(&old_place);
        if leads_there(written) && !only_case_changes {
            return None;
        }

        // Only the name that changes is replaced, so the path keeps its starting point and its slashes.
        let changed_name = old_place
            .split('/')
            .zip(new_place.split('/'))
            .find(|(old, new)| old != new);
        let mut spellings = changed_name
            .into_iter()
            .flat_map(|(old, new)| with_one_name_replaced(written, old, new));
        match spellings.find(|spelling| leads_there(spelling)) {
            Some(spelling) => Some(format!("{machine_part}{spelling}")),
            None if leads_there(written) => None,
            None => Some(format!("{machine_part}{new_place}")),
        }
    }

    /// The index among the game's [`places`] of the one that the path means, and that place.
    fn meaning_of(&self, files: &Files, from: &Document, written: &str) -> Option<(usize, String)> {
        let places = places(from, written);
        let found = files
            .find_loose_asset(from, written)
            .and_then(|it| files.get(it));
        if let Some(found) = found {
            let base = places
                .iter()
                .position(|place| place == found.path().as_str())?;
            return Some((base, found.path().to_string()));
        }

        // Windows finds a file in any case.
        for (base, place) in places.iter().enumerate() {
            if let Some(path) = files.find_in_any_case(place) {
                return Some((base, path.to_string()));
            }
        }

        // A file that is not here may be in a package, or yet to come, so its path follows a move too.
        places
            .into_iter()
            .enumerate()
            .find(|(_, place)| self.new_path(place).is_some())
    }

    /// The list of files that may be missing is not read as text, but names files from the root.
    fn mend_allow_list(&self, edit: &mut Edit<'_>) -> Result<(), Refusal> {
        let list = edit.find(folders::ALLOWED_MISSING);
        let Some(old_bytes) = list.and_then(|file| disk::read_asset(edit, file).ok()) else {
            return Ok(());
        };
        let folder = self
            .folder
            .iter()
            .map(|(old, new)| (format!("{old}/"), format!("{new}/")));
        let mut bytes = old_bytes.to_vec();
        for (old, new) in self.files.clone().into_iter().chain(folder) {
            bytes = bytes
                .replace(&old, &new)
                .replace(old.replace('/', "\\"), new.replace('/', "\\"));
        }
        edit.put(FilePath::moved(folders::ALLOWED_MISSING), &bytes)
    }
}

/// Splits `D:\game\GameData\a.png` into what belongs to one machine, and the path from the game's root.
fn split_absolute(written: &str) -> (&str, &str) {
    let is_absolute = written.starts_with(['/', '\\']) || written.get(1..2) == Some(":");
    let game_data = format!("/{}/", folders::GAME_DATA);
    match written.replace('\\', "/").rfind(&game_data) {
        Some(slash) if is_absolute => written.split_at(slash + 1),
        _ => ("", written),
    }
}

/// Each way of replacing one whole name in a path.
fn with_one_name_replaced(path: &str, old: &str, new: &str) -> Vec<String> {
    let mut spellings = Vec::new();
    let mut start = 0;
    for name in path.split(['/', '\\']) {
        if name.eq_ignore_ascii_case(old) {
            let before = &path[..start];
            let after = &path[start + name.len()..];
            spellings.push(format!("{before}{new}{after}"));
        }
        start += name.len() + 1;
    }
    spellings
}

/// Moves into a world's new folder what has appeared in its old one since the world was renamed,
/// and the rename is not yet saved.
pub fn finish_world_renames(edit: &mut Edit<'_>) -> Result<(), Refusal> {
    let mut renamed = Vec::new();
    for (file, path) in edit.unsaved() {
        if path.file_name() == folders::WORLD_FILE
            && edit.get(file).is_some()
            && let Some(saved) = edit.saved(file)
            && edit.find(saved.path().as_str()).is_none()
        {
            renamed.push((saved.path().folder().to_owned(), path.folder().to_owned()));
        }
    }

    for (old, new) in renamed {
        if !edit.contents_of(&old).is_empty() {
            Moves::of_folder(old, new).apply(edit)?;
        }
    }
    Ok(())
}
