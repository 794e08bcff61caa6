//! Changes a world's tileset, and leaves all that is placed looking as it did.
//!
//! A slot is a place in the bytewise order of the tiles' file names, so any new name may shift the others.

use std::sync::Arc;

use include_dir::{Dir, include_dir};

use super::refactor::move_file;
use crate::base::naming::unused_name;
use crate::base::{FileId, FilePath, Refusal};
use crate::media::picture;
use crate::project::{Edit, Files};
use crate::refuse;
use crate::schema::{NameKind, folders};
use crate::world::ops;
use crate::world::pictures::{Palette, Spelling, are_copies};
use crate::world::texturing::{Picture, tileset};

static STARTING_TILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/tileset");

/// The file names and bytes of the tiles that a new world has.
pub(super) fn starting_tiles() -> impl Iterator<Item = (&'static str, &'static [u8])> {
    let files = STARTING_TILES.files();
    files.filter_map(|file| Some((file.path().to_str()?, file.contents())))
}

fn folder_of(files: &Files, world: FileId) -> Result<String, Refusal> {
    let path = files.require(world)?.path();
    if !path.is_in_game() {
        refuse!("a world outside a GameData folder has no tileset");
    }
    Ok(format!("{}/{}", path.folder(), folders::TILESET))
}

fn tiles_of(files: &Files, world: FileId) -> Result<Vec<FileId>, Refusal> {
    Ok(tileset(files, files.require(world)?))
}

/// `rock` for `12_rock.png`.
pub fn bare_name(file_name: &str) -> &str {
    let stem = file_name.rsplit_once('.').map_or(file_name, |it| it.0);
    let is_number = |it: &str| it.trim_start_matches('z').parse::<u32>().is_ok();
    match stem.split_once('_') {
        Some((number, name)) if is_number(number) && !name.is_empty() => name,
        _ => stem,
    }
}

/// Runs `change` on the tiles' files, and then rewrites each line whose slots have come to mean another.
fn keeping_looks<T>(
    edit: &mut Edit<'_>,
    world: FileId,
    change: impl FnOnce(&mut Edit<'_>) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    let before = tiles_of(edit, world)?;
    let result = change(edit)?;
    let after = tiles_of(edit, world)?;
    if after.starts_with(&before) {
        return Ok(result);
    }

    let spell = |&tile: &FileId| {
        Some(Spelling {
            slot: after.iter().position(|&it| it == tile).map(|at| at + 1),
            path: edit.get(tile)?.path().to_string(),
        })
    };
    let spellings: Vec<_> = before.iter().map(spell).collect();
    let document = edit.require(world)?.clone();
    let mut lines = Vec::new();
    for entry in document.world().into_iter().flat_map(|it| it.entries()) {
        let respell = |slot: usize| spellings.get(slot - 1).cloned().flatten();
        let item = entry.item.with_slots_respelled(respell)?;
        if item.line() != entry.item.line() {
            lines.push((entry.id, Arc::new(item)));
        }
    }
    ops::replace(edit, world, &lines)?;
    Ok(result)
}

/// Gives a world the starting tiles, after any that it has.
pub fn start(edit: &mut Edit<'_>, world: FileId) -> Result<(), Refusal> {
    let mut tiles: Vec<_> = starting_tiles().collect();
    tiles.sort_unstable();
    for (name, bytes) in tiles {
        add(edit, world, name, bytes)?;
    }
    Ok(())
}

/// Adds a picture of any format as the last tile, unless the tileset has it already.
pub fn add(
    edit: &mut Edit<'_>,
    world: FileId,
    file_name: &str,
    bytes: &[u8],
) -> Result<FileId, Refusal> {
    let folder = folder_of(edit, world)?;
    let png = picture::as_png(bytes)
        .map_err(|cause| Refusal(format!("`{file_name}` cannot be a tile: {cause}")))?;
    let tiles = tiles_of(edit, world)?;
    let is_it = |&&tile: &&FileId| {
        edit.size(tile) == Some(png.len() as u64) && edit.read(tile).is_ok_and(|it| *it == *png)
    };
    if let Some(&tile) = tiles.iter().find(is_it) {
        return Ok(tile);
    }

    let last = tiles.last().and_then(|&tile| edit.get(tile));
    let last = last.map_or("", |it| it.path().file_name());
    let name = bare_name(file_name).replace(char::is_whitespace, "_");
    let slot = tiles.len() + 1;
    let names = [
        format!("{slot:02}_{name}.png"),
        format!("{slot}_{name}.png"),
        format!("z{slot:02}_{name}.png"),
    ];
    // If no name comes last, the tile goes in among the others, and the lines are rewritten.
    let name = names.iter().find(|it| it.as_str() > last);
    let path = free_path(edit, &folder, name.unwrap_or(&names[0]))?;
    keeping_looks(edit, world, |edit| edit.create(path, &png))
}

/// Adds a copy of one of the project's pictures.
pub fn add_copy(edit: &mut Edit<'_>, world: FileId, picture: FileId) -> Result<(), Refusal> {
    let name = edit.require(picture)?.path().file_name().to_owned();
    let mut tiles = tiles_of(edit, world)?.into_iter();
    if tiles.any(|tile| are_copies(edit, tile, picture)) {
        refuse!("the tileset already has `{name}`");
    }
    let bytes = edit.read(picture)?;
    add(edit, world, &name, &bytes).map(drop)
}

fn free_path(files: &Files, folder: &str, file_name: &str) -> Result<FilePath, Refusal> {
    let stem = file_name.rsplit_once('.').map_or(file_name, |it| it.0);
    let is_taken = |stem: &str| {
        let path = format!("{folder}/{stem}.png");
        files.find_in_any_case(&path).is_some()
    };
    FilePath::named(folder, &format!("{}.png", unused_name(stem, "-", is_taken)))
}

fn require_tile(files: &Files, world: FileId, tile: FileId) -> Result<FilePath, Refusal> {
    let path = files.require(tile)?.path().clone();
    if !tiles_of(files, world)?.contains(&tile) {
        refuse!("{path} is not in this world's tileset");
    }
    Ok(path)
}

/// Gives a tile another picture, so that all that shows the tile changes.
pub fn replace(
    edit: &mut Edit<'_>,
    world: FileId,
    tile: FileId,
    picture: FileId,
) -> Result<(), Refusal> {
    let path = require_tile(edit, world, tile)?;
    let bytes = edit.read(picture)?;
    edit.put(path, &picture::as_png(&bytes)?)
}

/// Deletes a tile. One that anything shows moves to the folder above instead, and is named by its path.
pub fn remove(edit: &mut Edit<'_>, world: FileId, tile: FileId) -> Result<(), Refusal> {
    let path = require_tile(edit, world, tile)?;
    if !is_in_use(edit, world, tile)? {
        return keeping_looks(edit, world, |edit| edit.delete(tile));
    }
    let above = path.folder().rsplit_once('/').map_or("", |it| it.0);
    let new_path = free_path(edit, above, path.file_name())?;
    keeping_looks(edit, world, |edit| move_file(edit, tile, new_path))
}

fn is_in_use(files: &Files, world: FileId, tile: FileId) -> Result<bool, Refusal> {
    let document = files.require(world)?;
    let palette = Palette::of(files, document);
    let is_its_slot = |picture: Picture| {
        matches!(picture, Picture::Slot(_)) && palette.file_of(&picture) == Some(tile)
    };
    let mut entries = document.world().into_iter().flat_map(|it| it.entries());
    let has_slot = entries.any(|entry| {
        let mut surfaces = entry.item.surfaces();
        surfaces.any(|face| entry.item.own_picture(face).is_some_and(is_its_slot))
    });
    let has_path = files.iter().any(|(_, from)| {
        let mut references = from.references().iter();
        references
            .any(|it| it.kind == NameKind::Asset && files.find_asset(from, &it.name) == Some(tile))
    });
    Ok(has_slot || has_path)
}

/// Renames a tile. The number before its name stays.
pub fn rename(edit: &mut Edit<'_>, world: FileId, tile: FileId, name: &str) -> Result<(), Refusal> {
    let path = require_tile(edit, world, tile)?;
    if name.is_empty() || name.contains(|it: char| it.is_whitespace() || "#=".contains(it)) {
        refuse!("a tile's name is one word, without # or =");
    }
    let stem = path.file_name().rsplit_once('.').map_or("", |it| it.0);
    let number = stem.strip_suffix(bare_name(path.file_name()));
    let file_name = format!("{}{name}.png", number.unwrap_or_default());
    let new_path = FilePath::named(path.folder(), &file_name)?;
    keeping_looks(edit, world, |edit| move_file(edit, tile, new_path))
}

/// Moves a tile to `slot`, from 1, by numbering the tiles' file names.
pub fn reorder(
    edit: &mut Edit<'_>,
    world: FileId,
    tile: FileId,
    slot: usize,
) -> Result<(), Refusal> {
    let folder = require_tile(edit, world, tile)?.folder().to_owned();
    let mut tiles = tiles_of(edit, world)?;
    let width = tiles.len().to_string().len().max(2);
    tiles.retain(|&other| other != tile);
    tiles.insert(slot.saturating_sub(1).min(tiles.len()), tile);
    if tiles == tiles_of(edit, world)? {
        return Ok(());
    }

    let mut moves = Vec::new();
    for (slot, &tile) in (1..).zip(&tiles) {
        let name = bare_name(edit.require(tile)?.path().file_name());
        let file_name = format!("{slot:0width$}_{name}.png");
        moves.push((tile, FilePath::named(&folder, &file_name)?));
    }
    keeping_looks(edit, world, |edit| {
        for (tile, path) in moves {
            // A tile whose turn is yet to come may have the name.
            match edit.find(path.as_str()) {
                Some(other) if other == tile => continue,
                Some(other) => {
                    let aside = free_path(edit, &folder, "aside.png")?;
                    move_file(edit, other, aside)?;
                }
                None => {}
            }
            move_file(edit, tile, path)?;
        }
        Ok(())
    })
}
