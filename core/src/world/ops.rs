//! Edits of whole items: replace, add, duplicate, paste and delete.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;

use super::{path_nodes, zones};
use crate::base::text::{self, Splice};
use crate::base::{FileId, ItemId, Refusal, Target};
use crate::format::Document;
use crate::format::ozone::{Entry, Item, Kind, World, line_key};
use crate::project::Edit;
use crate::refuse;
use crate::schema::field::ValueKind;

fn world_of(document: &Document) -> Result<&World, Refusal> {
    match document.world() {
        Some(world) => Ok(world),
        None => refuse!(
            "{}: {}",
            document.path(),
            document.why_locked().unwrap_or("not a world")
        ),
    }
}

pub(crate) fn entry_of(document: &Document, id: ItemId) -> Result<&Entry, Refusal> {
    match world_of(document)?.entry(id) {
        Some(entry) => Ok(entry),
        None => refuse!("the item is no longer in {}", document.path()),
    }
}

/// Gives items the lines that [`Item::with`] or a drag made for them.
pub fn replace(
    edit: &mut Edit<'_>,
    file: FileId,
    items: &[(ItemId, Arc<Item>)],
) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let splice = |(id, item): &(ItemId, Arc<Item>)| {
        entry_of(&document, *id)
            .map(|entry| Splice::between(entry.start, entry.item.line(), item.line()))
    };
    edit.splice(file, items.iter().map(splice).collect::<Result<_, _>>()?)?;

    let world = world_of(&document)?;
    let is_zone = |item: &Item| item.kind() == Some(Kind::Zone);
    if items
        .iter()
        .any(|(id, new)| is_zone(new) || world.entry(*id).is_some_and(|old| is_zone(&old.item)))
    {
        zones::keep_names(edit, file, world)?;
    }
    Ok(())
}

/// The lines that change when `key` is set on one: a path node's new name reaches the links to it.
pub(crate) fn with_value(
    document: &Document,
    id: ItemId,
    key: &str,
    value: Option<&str>,
) -> Result<Vec<(ItemId, Arc<Item>)>, Refusal> {
    let entry = entry_of(document, id)?;
    match value {
        Some(name) if names_a_path_node(&entry.item, key) => {
            path_nodes::renamed(world_of(document)?, entry, name)
        }
        _ => Ok(vec![(id, Arc::new(entry.item.with(key, value)?))]),
    }
}

pub(crate) fn names_a_path_node(item: &Item, key: &str) -> bool {
    key == "name" && item.kind() == Some(Kind::PathNode)
}

/// Makes on `others` the change that setting `key` would make on `leader`: of a vector, only the
/// parts that differ. Those that have no such field, or another meaning for it, are passed over.
pub fn set_alike(
    edit: &mut Edit<'_>,
    leader: Target,
    others: &[ItemId],
    key: &str,
    value: Option<&str>,
) -> Result<(), Refusal> {
    let (document, Some(id)) = (
        edit.require(leader.file)?.clone(),
        leader.item.filter(|_| !others.is_empty()),
    ) else {
        return Ok(());
    };
    let old = &entry_of(&document, id)?.item;
    let new = old.with(key, value)?;
    let kind_on = |item: &Item| item.slot(key).map(|slot| slot.field.field.kind);
    let mut changed = Vec::new();
    for &id in others {
        let item = &entry_of(&document, id)?.item;
        let alike = match (
            value.and(old.vector(key)),
            new.vector(key),
            item.vector(key),
        ) {
            _ if kind_on(item) != kind_on(old) || names_a_path_node(item, key) => continue,
            (Some(old), Some(new), Some(own)) => {
                item.with_vector(key, Vec3::select(old.cmpeq(new), own, new))
            }
            _ if let Some(ValueKind::Bits(_)) = kind_on(old).filter(|_| value.is_some()) => {
                let flipped = old.integer(key) ^ new.integer(key);
                item.with(
                    key,
                    Some(&(item.integer(key) & !flipped | new.integer(key) & flipped).to_string()),
                )
            }
            _ => item.with(key, value),
        };
        changed.push((id, Arc::new(alike?)));
    }
    replace(edit, leader.file, &changed)
}

/// Adds items beside the last line of their kind, and selects them.
///
/// Going last keeps every pickup's rank, the order of carving, and which player start is first.
pub fn add(edit: &mut Edit<'_>, file: FileId, items: &[Item]) -> Result<(), Refusal> {
    let before = edit.require(file)?.clone();
    let world = world_of(&before)?;
    let bytes = before.bytes();
    let family = |item: &Item| {
        item.schema().map(|schema| {
            if schema.is_brush() {
                ""
            } else {
                schema.keyword
            }
        })
    };
    let mut last_of_family = HashMap::new();
    for entry in world.entries() {
        last_of_family.insert(family(&entry.item), entry.start);
    }
    let splice = |item: &Item| match last_of_family.get(&family(item)) {
        Some(&start) => text::insert_line_after(
            bytes,
            start,
            &[
                text::indentation(bytes, start),
                item.line().trim_ascii_start(),
            ]
            .concat(),
        ),
        None => text::append_line(bytes, item.line().trim_ascii_start()),
    };
    edit.splice(file, items.iter().map(splice).collect())?;
    let after = edit.require(file)?.clone();
    let added = world_of(&after)?
        .entries()
        .iter()
        .filter(|entry| world.entry(entry.id).is_none());
    edit.select(added.map(|entry| Target::item(file, entry.id)));
    Ok(())
}

/// Adds copies moved by `offset`, and selects them.
pub fn duplicate(
    edit: &mut Edit<'_>,
    file: FileId,
    ids: &[ItemId],
    offset: Vec3,
) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let mut entries = ids
        .iter()
        .map(|&id| entry_of(&document, id))
        .collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_key(|entry| entry.start);
    let implicit_names: HashMap<ItemId, String> = world_of(&document)?
        .unnamed_zones()
        .into_iter()
        .map(|(zone, name)| (zone.id, name))
        .collect();

    let mut copies = Vec::new();
    for entry in entries {
        let copy = entry.item.moved(offset)?;
        // An unnamed copy would get the next number, and so not the original's script.
        copies.push(match implicit_names.get(&entry.id) {
            Some(name) if zones::has_def(edit, &document, name) => {
                copy.with(line_key::NAME.name(), Some(name))?
            }
            _ => copy,
        });
    }
    add_copies(edit, file, copies)
}

fn add_copies(edit: &mut Edit<'_>, file: FileId, mut copies: Vec<Item>) -> Result<(), Refusal> {
    path_nodes::fit_copies(world_of(edit.require(file)?)?, &mut copies)?;
    add(edit, file, &copies)
}

/// Links one path node to another, as the first link since the server follows that; or unlinks them.
pub fn toggle_link(
    edit: &mut Edit<'_>,
    file: FileId,
    from: ItemId,
    to: ItemId,
) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let node = &entry_of(&document, from)?.item;
    let name = entry_of(&document, to)?
        .item
        .get(line_key::NAME)
        .unwrap_or_default();
    let old = node.get(line_key::NEXT).unwrap_or_default();
    let added = old.split(',').all(|link| link != name).then_some(&*name);
    let links: Vec<&str> = added
        .into_iter()
        .chain(
            old.split(',')
                .filter(|&link| !link.is_empty() && link != name),
        )
        .collect();
    let next = Some(links.join(",")).filter(|next| !next.is_empty());
    replace(
        edit,
        file,
        &[(
            from,
            Arc::new(node.with(line_key::NEXT.name(), next.as_deref())?),
        )],
    )
}

/// The items' lines, in file order.
pub fn as_text(world: &World, ids: &[ItemId]) -> String {
    let mut entries: Vec<_> = ids.iter().filter_map(|&id| world.entry(id)).collect();
    entries.sort_by_key(|entry| entry.start);
    entries
        .iter()
        .map(|entry| String::from_utf8_lossy(entry.item.line().trim_ascii_start()) + "\n")
        .collect()
}

/// Adds the items of some OZONE text where it puts them, and selects them.
pub fn paste(edit: &mut Edit<'_>, file: FileId, text: &str) -> Result<(), Refusal> {
    let mut items = Vec::new();
    for (index, line) in text.trim_start_matches('\u{FEFF}').lines().enumerate() {
        match Item::read(line.trim().as_bytes()) {
            Some(item) if item.kind().is_none() => {
                refuse!("line {} of the clipboard is not a world item", index + 1)
            }
            item => items.extend(item),
        }
    }
    add_copies(edit, file, items)
}

/// Deletes lines, and the links that lead to path nodes among them.
pub fn delete(edit: &mut Edit<'_>, file: FileId, ids: &[ItemId]) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let bytes = document.bytes();
    let mut spans = ids
        .iter()
        .map(|&id| entry_of(&document, id).map(Entry::span))
        .collect::<Result<Vec<_>, _>>()?;
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, run| {
        let adjoins = next.start <= text::next_line_start(bytes, run.end);
        if adjoins {
            run.end = next.end;
        }
        adjoins
    });
    edit.splice(
        file,
        spans
            .into_iter()
            .map(|span| text::remove_lines(bytes, span))
            .collect(),
    )?;

    let before = world_of(&document)?;
    let unlinked = path_nodes::without_links_to_deleted(before, world_of(edit.require(file)?)?)?;
    replace(edit, file, &unlinked)?;
    zones::keep_names(edit, file, before)
}
