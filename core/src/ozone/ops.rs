//! Edits of whole items: replace, add, duplicate and delete.

use std::sync::Arc;

use glam::Vec3;

use super::{Entry, Item, Kind, World};
use crate::index::NameKind;
use crate::number::{shortest, tidy};
use crate::ozls::DefType;
use crate::space::Bounds;
use crate::text::{self, Splice};
use crate::{Document, Edit, FileId, Files, ItemId, Refusal, Target, refuse};

fn world_of(document: &Document) -> Result<&World, Refusal> {
    match document.world() {
        Some(world) => Ok(world),
        None => refuse!("{}: {}", document.path(), document.why_locked().unwrap_or("not a world")),
    }
}

pub(crate) fn entry_of(document: &Document, id: ItemId) -> Result<&Entry, Refusal> {
    match world_of(document)?.entry(id) {
        Some(entry) => Ok(entry),
        None => refuse!("the item is no longer in {}", document.path()),
    }
}

/// Gives items the lines that [`Item::with`] or a drag made for them.
pub fn replace(edit: &mut Edit<'_>, file: FileId, items: &[(ItemId, Arc<Item>)]) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let splice = |(id, item): &(ItemId, Arc<Item>)| {
        entry_of(&document, *id).map(|entry| Splice::between(entry.start, entry.item.line(), item.line()))
    };
    edit.splice(file, items.iter().map(splice).collect::<Result<_, _>>()?)
}

/// Adds items beside the last line of their kind, and selects them.
///
/// Going last keeps every pickup's rank, the order of carving, and which player start is first.
pub fn add(edit: &mut Edit<'_>, file: FileId, items: &[Item]) -> Result<(), Refusal> {
    let before = edit.require(file)?.clone();
    let (world, bytes) = (world_of(&before)?, before.bytes());
    let family =
        |item: &Item| item.schema().map(|schema| if schema.is_brush() { "" } else { schema.keyword });
    let mut last_of_family = std::collections::HashMap::new();
    for entry in world.entries() {
        last_of_family.insert(family(&entry.item), entry.start);
    }
    let splice = |item: &Item| match last_of_family.get(&family(item)) {
        Some(&start) => text::insert_line_after(
            bytes,
            start,
            &[text::indentation(bytes, start), item.line().trim_ascii_start()].concat(),
        ),
        None => text::append_line(bytes, item.line().trim_ascii_start()),
    };
    edit.splice(file, items.iter().map(splice).collect())?;
    let after = edit.require(file)?.clone();
    let added = world_of(&after)?.entries().iter().filter(|entry| world.entry(entry.id).is_none());
    edit.select(added.map(|entry| Target::item(file, entry.id)));
    Ok(())
}

/// Adds copies moved by `offset`, and selects them.
pub fn duplicate(edit: &mut Edit<'_>, file: FileId, ids: &[ItemId], offset: Vec3) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let mut entries = ids.iter().map(|&id| entry_of(&document, id)).collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_key(|entry| entry.start);
    let mut node_names: Vec<String> =
        edit.index().names(NameKind::PathNode, Some(&document)).into_iter().collect();
    let mut copy = |entry: &Entry| {
        let moved = entry.item.moved(offset)?;
        match moved.text("name").filter(|_| moved.kind() == Some(Kind::PathNode)) {
            Some(name) => {
                let name = crate::index::unused_name(&name, "_", |name| {
                    node_names.iter().any(|taken| taken == name)
                });
                node_names.push(name.clone());
                moved.with("name", Some(&name))
            }
            None => Ok(moved),
        }
    };
    let copies = entries.into_iter().map(&mut copy).collect::<Result<Vec<_>, _>>()?;
    add(edit, file, &copies)
}

pub fn delete(edit: &mut Edit<'_>, file: FileId, ids: &[ItemId]) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let bytes = document.bytes();
    let mut spans =
        ids.iter().map(|&id| entry_of(&document, id).map(Entry::span)).collect::<Result<Vec<_>, _>>()?;
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, run| {
        let adjoins = next.start <= text::next_line_start(bytes, run.end);
        if adjoins {
            run.end = next.end;
        }
        adjoins
    });
    edit.splice(file, spans.into_iter().map(|span| text::remove_lines(bytes, span)).collect())
}

/// A new trigger or portal for the world in `file`, pointing at the likeliest def or world.
pub fn new_volume(files: &Files, file: FileId, kind: Kind, bounds: Bounds) -> Result<Item, Refusal> {
    let document = files.require(file)?;
    let corners = [bounds.min, bounds.max].map(|corner| corner.to_array().map(shortest).join(" ")).join(" ");
    let (key, name, arrival) = if kind == Kind::Portal {
        let here = document.path().world_folder().unwrap_or_default();
        let others = || files.index().names(NameKind::World, None).into_iter().find(|name| name != here);
        let target =
            crate::campaign::next_world(files, here).or_else(others).unwrap_or("NewWorld".to_owned());
        let eye = crate::campaign::start_eye(files, &target).to_array().map(shortest).join(" ");
        ("world", target, format!(" {eye} bidir"))
    } else {
        let placed =
            world_of(document)?.of_kind(Kind::Trigger).last().and_then(|entry| entry.item.text("def"));
        let any = || files.index().names(NameKind::Def(DefType::Trigger), None).into_iter().next();
        ("def", placed.map(Into::into).or_else(any).unwrap_or("Trigger_New".to_owned()), String::new())
    };
    match Item::read(format!("{} _ {corners}{arrival}", kind.schema().keyword).as_bytes()) {
        Some(item) => item.with(key, Some(&name)),
        None => refuse!("a {} is not drawn as a volume", kind.schema().label),
    }
}

impl Item {
    /// The item moved by `offset`. Numbers on an axis that it does not move along are untouched.
    pub fn moved(&self, offset: Vec3) -> Result<Self, Refusal> {
        let shift = |point: Vec3| Vec3::select(offset.cmpeq(Vec3::ZERO), point, (point + offset).map(tidy));
        if let Some(corners) = self.corners() {
            return self.with_corners(corners.map(shift));
        }
        let mut moved = self.clone();
        for key in ["position", "target"] {
            if let Some(point) = self.vector(key).filter(|_| offset != Vec3::ZERO) {
                moved = moved.with_vector(key, shift(point))?;
            }
        }
        Ok(moved)
    }
}
