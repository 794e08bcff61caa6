//! Takes lines from one world to another so that they look as they did.
//!
//! A slot, written or automatic, means a picture of the world's own tileset, and a path may start at the
//! world's folder. A line with neither is *portable*: it looks the same in every world.

use super::pictures::{Palette, Spelling};
use super::texturing::Picture;
use crate::base::Refusal;
use crate::base::text::{self, Splice};
use crate::format::Document;
use crate::format::ozone::Item;
use crate::project::Files;
use crate::project::assets::places;
use crate::refuse;
use crate::schema::field::ValueKind;

/// OZONE text of the world `from`, as the world `to` must write it. Comments stay as they are.
pub fn carried(
    files: &Files,
    from: &Document,
    to: &Document,
    text: &str,
) -> Result<String, Refusal> {
    if from.path() == to.path() {
        return Ok(text.to_owned());
    }
    let source = Palette::of(files, from);
    let mut target = Palette::of(files, to);
    with_lines_changed(text, |item| {
        with_full_paths(item, &source)?
            .with_slots_respelled(|slot| target.spell(source.file_of(&Picture::Slot(slot))?))
    })
}

/// OZONE text of the world `from`, with every picture and model named from the game's root.
pub fn portable(files: &Files, from: &Document, text: &str) -> Result<String, Refusal> {
    let source = Palette::of(files, from);
    with_lines_changed(text, |item| {
        with_full_paths(item, &source)?.with_slots_respelled(|slot| {
            let tile = files.get(source.file_of(&Picture::Slot(slot))?)?;
            Some(Spelling {
                slot: None,
                path: tile.path().to_string(),
            })
        })
    })
}

/// Portable text as the world `to` would write it: with slots for the pictures that its tileset has.
pub fn settled(files: &Files, to: &Document, text: &str) -> Result<String, Refusal> {
    let mut target = Palette::of(files, to);
    with_lines_changed(text, |item| {
        let mut settled = item.clone();
        for face in item.surfaces() {
            if let Some(picture @ Picture::Path(_)) = item.own_picture(face)
                && let Some(spelling) = target.file_of(&picture).and_then(|it| target.spell(it))
                && spelling.slot.is_some()
            {
                settled = settled.with_picture(face, &spelling)?;
            }
        }
        Ok(settled)
    })
}

fn with_lines_changed(
    text: &str,
    mut change: impl FnMut(&Item) -> Result<Item, Refusal>,
) -> Result<String, Refusal> {
    let mut changed = String::new();
    for whole in text.split_inclusive('\n') {
        let line = whole.trim_start_matches('\u{FEFF}');
        let line = line.trim_end_matches(['\r', '\n']);
        match Item::read(line.as_bytes()).filter(|item| item.kind().is_some()) {
            Some(item) => {
                let new = change(&item)?;
                changed += &whole.replacen(line, &String::from_utf8_lossy(new.line()), 1);
            }
            None => changed += whole,
        }
    }
    Ok(changed)
}

/// Spells out each path that leads into the world's own folder.
fn with_full_paths(item: &Item, source: &Palette<'_>) -> Result<Item, Refusal> {
    let mut splices = Vec::new();
    for (field, span) in item.words() {
        let written = String::from_utf8_lossy(&item.line()[span.clone()]);
        if !matches!(field.kind, ValueKind::Asset(_)) {
            continue;
        }
        let found = source.files.find_loose_asset(source.world, &written);
        let Some(path) = found
            .and_then(|it| source.files.get(it))
            .map(|it| it.path())
        else {
            continue;
        };

        let [from_root, ..] = places(source.world, &written);
        if path.as_str() == from_root {
            continue;
        }
        let is_quoted = item.line()[..span.start].ends_with(b"\"");
        let has_space = path.as_str().contains(char::is_whitespace);
        if has_space && item.brush().is_none() {
            refuse!("`{path}` has a space, where the game would end the path");
        }
        let word = if has_space && !is_quoted {
            format!("\"{path}\"")
        } else {
            path.to_string()
        };
        splices.push(Splice::replace(span, word));
    }
    let line = text::spliced(item.line(), splices);
    Ok(Item::read(&line).unwrap_or_else(|| item.clone()))
}
