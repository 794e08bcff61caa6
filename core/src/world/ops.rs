//! Edits of whole items: replace, add, duplicate, paste and delete.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;

use super::arranging::{self, Array};
use super::bundle::Bundle;
use super::grouping::Gathering;
use super::{instances, path_nodes, zones};
use crate::base::text::{self, Span, Splice};
use crate::base::{FileId, ItemId, Refusal, Target};
use crate::format::Document;
use crate::format::ozone::{Entry, Item, Kind, Unit, World, line_key};
use crate::project::Edit;
use crate::refuse;
use crate::schema::field::ValueKind;

pub(super) fn world_of(document: &Document) -> Result<&World, Refusal> {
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
    let mut splices = Vec::new();
    for (id, item) in items {
        let entry = entry_of(&document, *id)?;
        splices.push(Splice::between(entry.start, entry.item.line(), item.line()));
    }
    edit.splice(file, splices)?;

    let world = world_of(&document)?;
    let changed = items.iter().map(|(id, _)| *id);
    let openings = instances::follow(world, world_of(edit.require(file)?)?, changed);
    edit.splice(file, openings)?;

    let is_zone = |item: &Item| item.kind() == Some(Kind::Zone);
    let was_zone = |id| world.entry(id).is_some_and(|old| is_zone(&old.item));
    if items.iter().any(|(id, new)| is_zone(new) || was_zone(*id)) {
        zones::keep_names(edit, file, world)?;
    }
    if items
        .iter()
        .any(|(_, new)| new.kind() == Some(Kind::PlayerStart))
    {
        super::arrivals::follow_start(edit, file, world)?;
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
        _ => {
            let changed = after_setting(key, &entry.item, entry.item.with(key, value)?)?;
            Ok(vec![(id, Arc::new(changed))])
        }
    }
}

/// `changed`, with a pinned texture where `old` had it. A turn takes the texture along.
pub(crate) fn after_setting(key: &str, old: &Item, changed: Item) -> Result<Item, Refusal> {
    if key == line_key::ROT.name() {
        Ok(changed)
    } else {
        changed.keeping_texture_of(old)
    }
}

pub(crate) fn names_a_path_node(item: &Item, key: &str) -> bool {
    key == line_key::NAME.name() && item.kind() == Some(Kind::PathNode)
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
    let document = edit.require(leader.file)?.clone();
    let Some(leader_id) = leader.item else {
        return Ok(());
    };
    if others.is_empty() {
        return Ok(());
    }
    let old = &entry_of(&document, leader_id)?.item;
    let new = old.with(key, value)?;
    let kind_on = |item: &Item| item.slot(key).map(|slot| slot.field.field.kind);
    let kind = kind_on(old);

    let mut changed = Vec::new();
    for &id in others {
        let item = &entry_of(&document, id)?.item;
        if kind_on(item) != kind || names_a_path_node(item, key) {
            continue;
        }
        let alike = if value.is_none() {
            item.with(key, None)?
        } else if let (Some(old), Some(new), Some(own)) =
            (old.vector(key), new.vector(key), item.vector(key))
        {
            item.with_vector(key, Vec3::select(old.cmpeq(new), own, new))?
        } else if matches!(kind, Some(ValueKind::Bits(_))) {
            let bits = with_bits_changed(item.integer(key), old.integer(key), new.integer(key));
            item.with(key, Some(&bits.to_string()))?
        } else {
            item.with(key, value)?
        };
        changed.push((id, Arc::new(after_setting(key, item, alike)?)));
    }
    replace(edit, leader.file, &changed)
}

/// `own`, with the bits that differ between `old` and `new` taken from `new`.
pub(crate) fn with_bits_changed(own: i32, old: i32, new: i32) -> i32 {
    let changed = old ^ new;
    (own & !changed) | (new & changed)
}

/// Lines of one family are kept together in the file. All brushes are one family.
fn family(item: &Item) -> Option<&'static str> {
    let schema = item.schema()?;
    Some(if schema.is_brush() {
        ""
    } else {
        schema.keyword
    })
}

/// Adds items beside the last line of their kind, or after the group that holds it, and selects them.
///
/// Going last keeps every pickup's rank, the order of carving, and which player start is first.
pub fn add(edit: &mut Edit<'_>, file: FileId, items: &[Item]) -> Result<(), Refusal> {
    let before = edit.require(file)?.clone();
    let world = world_of(&before)?;
    let bytes = before.bytes();

    let mut last_of_family = HashMap::new();
    for entry in world.entries() {
        last_of_family.insert(family(&entry.item), entry.start);
    }
    let splice = |item: &Item| {
        let line = item.line().trim_ascii_start();
        match last_of_family.get(&family(item)) {
            Some(&start) if let Some(group) = world.groups_at(start).last() => {
                text::insert_line_after(bytes, world.groups()[group].last_line.start, line)
            }
            Some(&start) => {
                let indented = [text::indentation(bytes, start), line].concat();
                text::insert_line_after(bytes, start, &indented)
            }
            None => text::append_line(bytes, line),
        }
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
    let world = world_of(&document)?;
    let units = units_to_copy(&document, ids)?;
    let implicit_names: HashMap<ItemId, String> = world
        .unnamed_zones()
        .into_iter()
        .map(|(zone, name)| (zone.id, name))
        .collect();

    let mut copies = Vec::new();
    for entry in units.iter().flat_map(|&unit| world.members(unit)) {
        let copy = entry.item.moved(offset)?.keeping_texture_of(&entry.item)?;
        // An unnamed copy would get the next number, and so not the original's script.
        copies.push(match implicit_names.get(&entry.id) {
            Some(name) if zones::has_def(edit, &document, name) => {
                copy.with(line_key::NAME.name(), Some(name))?
            }
            _ => copy,
        });
    }
    let copies = Bundle::of(world, &units).with_items(copies);
    add_copies(edit, file, copies.without(Kind::LevelInfo))?;
    join_originals(edit, file, world, &units)
}

fn units_of(document: &Document, ids: &[ItemId]) -> Result<Vec<Unit>, Refusal> {
    for &id in ids {
        entry_of(document, id)?;
    }
    Ok(world_of(document)?.units(ids))
}

/// A world has one `levelinfo`, so a unit that holds nothing else is not copied.
fn units_to_copy(document: &Document, ids: &[ItemId]) -> Result<Vec<Unit>, Refusal> {
    let world = world_of(document)?;
    let is_copied = |entry: &Entry| entry.item.kind() != Some(Kind::LevelInfo);
    let mut units = units_of(document, ids)?;
    units.retain(|&unit| world.members(unit).iter().any(is_copied));
    if units.is_empty() && !ids.is_empty() {
        refuse!("a world needs only one `levelinfo`, so it is not copied");
    }
    Ok(units)
}

pub(super) fn add_copies(
    edit: &mut Edit<'_>,
    file: FileId,
    mut copies: Bundle,
) -> Result<(), Refusal> {
    path_nodes::fit_copies(world_of(edit.require(file)?)?, &mut copies.items)?;
    copies.add(edit, file)
}

/// Moves what `before` lacks into the group that all the originals are in, unless the game would notice.
fn join_originals(
    edit: &mut Edit<'_>,
    file: FileId,
    before: &World,
    originals: &[Unit],
) -> Result<(), Refusal> {
    let home = originals.first().and_then(|&unit| before.parent_of(unit));
    if home.is_none() || originals.iter().any(|&unit| before.parent_of(unit) != home) {
        return Ok(());
    }

    // New groups are last in the file, so the old ones have the indexes that they had.
    let document = edit.require(file)?.clone();
    let after = world_of(&document)?;
    let ids = after.entries().iter().map(|entry| entry.id);
    let copies: Vec<ItemId> = ids.filter(|&id| before.entry(id).is_none()).collect();
    match Gathering::moving(&document, &after.units(&copies), home) {
        Ok(gathering) if gathering.side_effect.is_none() => gathering.relocate(edit, file),
        Ok(_) | Err(_) => Ok(()),
    }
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

    let was_linked = old.split(',').any(|link| link == name);
    let mut links: Vec<&str> = old
        .split(',')
        .filter(|&link| !link.is_empty() && link != name)
        .collect();
    if !was_linked {
        links.insert(0, &name);
    }

    let next = Some(links.join(",")).filter(|next| !next.is_empty());
    let node = node.with(line_key::NEXT.name(), next.as_deref())?;
    replace(edit, file, &[(from, Arc::new(node))])
}

/// The items' lines in file order, with the markers of the groups that they fill.
pub fn as_text(world: &World, ids: &[ItemId]) -> String {
    let lines = Bundle::of(world, &world.units(ids)).lines();
    lines
        .iter()
        .map(|line| String::from_utf8_lossy(line) + "\n")
        .collect()
}

/// The items of some OZONE text.
pub fn items_in(text: &str) -> Result<Vec<Item>, Refusal> {
    Ok(Bundle::read(text.as_bytes(), "the clipboard")?.items)
}

/// Adds the items of some OZONE text where it puts them, and selects them.
pub fn paste(edit: &mut Edit<'_>, file: FileId, text: &str) -> Result<(), Refusal> {
    paste_moved(edit, file, text, Vec3::ZERO)
}

pub fn paste_moved(
    edit: &mut Edit<'_>,
    file: FileId,
    text: &str,
    offset: Vec3,
) -> Result<(), Refusal> {
    let bundle = Bundle::read(text.as_bytes(), "the clipboard")?;
    let mut moved = Vec::new();
    for item in &bundle.items {
        moved.push(item.moved(offset)?.keeping_texture_of(item)?);
    }
    add_copies(edit, file, bundle.with_items(moved))
}

/// Adds an array's copies of the items, and selects them with the originals.
pub fn repeat(
    edit: &mut Edit<'_>,
    file: FileId,
    ids: &[ItemId],
    array: Array,
) -> Result<(), Refusal> {
    let before = edit.require(file)?.clone();
    let old = world_of(&before)?;
    let units = units_to_copy(&before, ids)?;
    let bundle = Bundle::of(old, &units);
    let entries: Vec<&Entry> = units.iter().flat_map(|&unit| old.members(unit)).collect();
    let originals: Vec<_> = entries.iter().map(|it| (it.id, it.item.clone())).collect();

    // Each copy's path nodes need names of their own before the next copy gets any.
    let copies = arranging::copies(&originals, array)?.into_iter();
    let copies = copies.map(|items| bundle.with_items(items).without(Kind::LevelInfo));
    if entries
        .iter()
        .any(|entry| entry.item.kind() == Some(Kind::PathNode))
    {
        for copy in copies {
            add_copies(edit, file, copy)?;
        }
    } else {
        let mut all = Bundle::default();
        for copy in copies {
            all.extend(copy);
        }
        all.add(edit, file)?;
    }
    join_originals(edit, file, old, &units)?;

    let after = edit.require(file)?.clone();
    let all = world_of(&after)?.entries().iter().map(|entry| entry.id);
    let added = all.filter(|&id| old.entry(id).is_none());
    edit.select(
        ids.iter()
            .copied()
            .chain(added)
            .map(|id| Target::item(file, id)),
    );
    Ok(())
}

/// Removes whole lines. Those that follow each other go as one run.
pub(super) fn removals(bytes: &[u8], mut lines: Vec<Span>) -> Vec<Splice> {
    lines.sort_by_key(|line| line.start);
    let mut runs: Vec<Span> = Vec::new();
    for line in lines {
        match runs.last_mut() {
            Some(run) if line.start <= text::next_line_start(bytes, run.end) => run.end = line.end,
            _ => runs.push(line),
        }
    }
    runs.into_iter()
        .map(|run| text::remove_lines(bytes, run))
        .collect()
}

/// Deletes lines, the groups that they fill, and the links that lead to path nodes among them.
pub fn delete(edit: &mut Edit<'_>, file: FileId, ids: &[ItemId]) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let before = world_of(&document)?;
    let mut lines = Vec::new();
    for unit in units_of(&document, ids)? {
        lines.extend(before.members(unit).iter().map(Entry::span));
        if let Unit::Group(outer) = unit {
            for group in &before.groups()[before.groups_within(outer)] {
                lines.extend([group.first_line.clone(), group.last_line.clone()]);
            }
        }
    }
    edit.splice(file, removals(document.bytes(), lines))?;

    let unlinked = path_nodes::without_links_to_deleted(before, world_of(edit.require(file)?)?)?;
    replace(edit, file, &unlinked)?;
    zones::keep_names(edit, file, before)
}
