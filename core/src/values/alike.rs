//! One typed value, given to everything that is selected.

use std::borrow::Cow;
use std::sync::Arc;

use glam::Vec3;

use super::preview::{Pending, Preview};
use super::properties;
use crate::base::{FileId, ItemId, Refusal, Target, number};
use crate::format::ozone::{Item, Unit, line_key};
use crate::format::pawn_key;
use crate::project::{Edit, Files};
use crate::refuse;
use crate::schema::field::{Property, ValueKind};
use crate::world::{arranging, ops};

/// What `typed` comes to for this property. In a number, or in each part of a vector, `+=2`, `-=2`,
/// `*=2` and `/=2` change what is there.
pub fn resolve<'a>(property: &Property, typed: &'a str) -> Result<Cow<'a, str>, Refusal> {
    if !is_numeric(property.field.kind) || !typed.contains('=') {
        return Ok(typed.into());
    }
    let old = parts_of(property.effective());
    let mut parts = Vec::new();
    for (index, part) in parts_of(typed).into_iter().enumerate() {
        parts.push(adjusted(old.get(index).unwrap_or(&"0"), part)?);
    }
    Ok(parts.join(",").into())
}

fn is_numeric(kind: ValueKind) -> bool {
    matches!(
        kind,
        ValueKind::Number | ValueKind::Integer | ValueKind::Vector(_) | ValueKind::Color(_)
    )
}

fn parts_of(value: &str) -> Vec<&str> {
    let parts = value.trim_matches(['(', ')']).split(',').map(str::trim);
    parts.filter(|part| !part.is_empty()).collect()
}

fn adjusted(old: &str, typed: &str) -> Result<String, Refusal> {
    let Some((operator @ ("+" | "-" | "*" | "/"), operand)) = typed.split_once('=') else {
        return Ok(typed.to_owned());
    };
    let old = number::typed(old)?;
    let operand = number::typed(operand)?;
    let new = match operator {
        "+" => old + operand,
        "-" => old - operand,
        "*" => old * operand,
        _ => old / operand,
    };
    if !new.is_finite() {
        refuse!("`{typed}` does not give a number");
    }
    // Six decimals hide rounding error, and adding 0 turns -0 into 0.
    Ok(((new * 1e6).round() / 1e6 + 0.0).to_string())
}

fn is_size(key: &str) -> bool {
    key == line_key::SIZE.name() || key == line_key::HEIGHT.name()
}

/// The line with a value that was typed in the inspector. A brush that grows or shrinks keeps its base.
fn typed_on(item: &Item, key: &str, value: Option<&str>) -> Result<Item, Refusal> {
    let mut changed = item.with(key, value)?;
    if let (Some(old), Some(new)) = (item.brush(), changed.brush())
        && is_size(key)
    {
        let rise = number::tidy(old.bounds().min.z - new.bounds().min.z);
        if rise != 0.0 {
            changed = changed.moved(Vec3::Z * rise)?;
        }
    }
    ops::after_setting(key, item, changed)
}

/// Like [`properties::preview`], for a value that was typed in the inspector.
pub fn preview_typed(
    files: &Files,
    target: Target,
    key: &str,
    value: Option<&str>,
) -> Result<Preview, Refusal> {
    let mut preview = properties::preview(files, target, key, value)?;
    let world = files.require(target.file)?.world();
    if let Some(entry) = target.item.and_then(|id| world?.entry(id))
        && is_size(key)
    {
        let typed = typed_on(&entry.item, key, value)?;
        preview.change = Pending::Items(vec![(entry.id, Arc::new(typed))]);
    }
    Ok(preview)
}

/// Whether `key` is a size of a world's line, which [`preview_typed`] sets in its own way.
pub(crate) fn sizes_a_line(files: &Files, target: Target, key: &str) -> bool {
    is_size(key)
        && files
            .get(target.file)
            .is_some_and(|it| it.world().is_some())
}

/// The move of the whole selection that takes the `leader` to a typed position. `None` for another
/// key, or if no whole group is selected: loose items each take the value, which lines them up.
pub(crate) fn moved_as_one(
    files: &Files,
    leader: Target,
    peers: &[Target],
    key: &str,
    value: &str,
) -> Result<Option<Preview>, Refusal> {
    let document = files.require(leader.file)?;
    let (Some(world), Some(id)) = (document.world(), leader.item) else {
        return Ok(None);
    };
    if key != line_key::POSITION.name() || peers.is_empty() {
        return Ok(None);
    }
    let in_file = peers.iter().filter(|peer| peer.file == leader.file);
    let ids: Vec<ItemId> = in_file.filter_map(|peer| peer.item).chain([id]).collect();
    let units = world.units(&ids);
    if !units.iter().any(|unit| matches!(unit, Unit::Group(_))) {
        return Ok(None);
    }

    let old = &ops::entry_of(document, id)?.item;
    let new = old.with(key, Some(value))?;
    let (Some(from), Some(to)) = (old.get(line_key::POSITION), new.get(line_key::POSITION)) else {
        return Ok(None);
    };
    let members = units.iter().flat_map(|&unit| world.members(unit));
    let lines: Vec<_> = members.map(|it| (it.id, it.item.clone())).collect();
    Ok(Some(Preview {
        file: leader.file,
        change: Pending::Items(arranging::moved(&lines, to - from)?),
    }))
}

/// Gives each of `peers` what was typed for the `leader`'s property, or removes the key for `None`.
/// A peer that has no such field is passed over.
pub fn set_on_peers(
    edit: &mut Edit<'_>,
    leader: Target,
    peers: &[Target],
    key: &str,
    typed: Option<&str>,
) -> Result<(), Refusal> {
    if peers.is_empty() {
        return Ok(());
    }
    let Some(leading) = property_at(edit, leader, key) else {
        return Ok(());
    };

    if edit.require(leader.file)?.world().is_some() {
        let lines = peers.iter().filter(|peer| peer.file == leader.file);
        let ids: Vec<ItemId> = lines.filter_map(|peer| peer.item).collect();
        return set_on_lines(edit, leader.file, &ids, &leading, typed);
    }
    let peers = super::many_keys::set(edit, leader, peers, &leading, typed)?;
    for peer in peers {
        let mut pairs = counterparts(edit, leader, std::slice::from_ref(&leading), peer);
        let Some((_, own)) = pairs.pop() else {
            continue;
        };
        let value = typed
            .map(|typed| value_for(&own, &leading, typed))
            .transpose()?;
        if value.is_some() || own.value.is_some() {
            properties::set(edit, peer, &own.key, value.as_deref())?;
        }
    }
    Ok(())
}

/// Replaces all the lines at once, since a world is read again after each replacement.
fn set_on_lines(
    edit: &mut Edit<'_>,
    file: FileId,
    ids: &[ItemId],
    leading: &Property,
    typed: Option<&str>,
) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let mut changed: Vec<(ItemId, Arc<Item>)> = Vec::new();
    for &id in ids {
        let item = &ops::entry_of(&document, id)?.item;
        let own = item
            .properties()
            .into_iter()
            .find(|own| is_alike(own, leading, &leading.key));
        let Some(own) = own.filter(|own| !ops::names_a_path_node(item, &own.key)) else {
            continue;
        };

        let value = typed
            .map(|typed| value_for(&own, leading, typed))
            .transpose()?;
        changed.push((id, Arc::new(typed_on(item, &own.key, value.as_deref())?)));
    }
    ops::replace(edit, file, &changed)
}

/// Pairs each of the leader's properties with the one that means the same for `peer`, if it has one.
pub fn counterparts<'a>(
    files: &Files,
    leader: Target,
    leader_properties: &'a [Property],
    peer: Target,
) -> Vec<(&'a Property, Property)> {
    let format_of = |target: Target| files.get(target.file).map(|document| document.format());
    if format_of(leader) != format_of(peer) {
        return Vec::new();
    }
    let leader_prefix = key_prefix(files, leader);
    let peer_prefix = key_prefix(files, peer);

    let mut pairs = Vec::new();
    for own in properties::of(files, peer, None) {
        let key = own.key.replacen(&peer_prefix, &leader_prefix, 1);
        let leading = leader_properties
            .iter()
            .find(|leading| is_alike(leading, &own, &key));
        if let Some(leading) = leading.filter(|leading| !is_own_name(files, leader, &leading.key)) {
            pairs.push((leading, own));
        }
    }
    pairs
}

/// Whether `property` has this key, and holds the same kind of value as `other`.
fn is_alike(property: &Property, other: &Property, key: &str) -> bool {
    property.key == key && property.field.kind == other.field.kind
}

/// The keys of a monster's element begin with the element's path.
fn key_prefix(files: &Files, target: Target) -> String {
    let path = || {
        let file = files.get(target.file)?.monster()?;
        let monster = file.monster()?;
        let element = file.element(target.item?)?;
        Some(monster.path_of(element) + ".")
    };
    path().unwrap_or_default()
}

/// No two things can have the same id, or two NPC types the same name.
fn is_own_name(files: &Files, target: Target, key: &str) -> bool {
    let is_pawn = files.get(target.file).is_some_and(|it| it.pawn().is_some());
    let is_id = key == key_prefix(files, target) + "id";
    is_id || (is_pawn && key == pawn_key::NAME.name())
}

pub(crate) fn property_at(files: &Files, target: Target, key: &str) -> Option<Property> {
    let mut properties = properties::of(files, target, None).into_iter();
    properties.find(|property| property.key == key)
}

/// Of a vector or a set of flags, a peer takes only what changes on the leader.
pub(super) fn value_for(
    own: &Property,
    leading: &Property,
    typed: &str,
) -> Result<String, Refusal> {
    match own.field.kind {
        ValueKind::Vector(_) => {
            let before = parts_of(leading.effective());
            let own_parts = parts_of(own.effective());
            let mut parts = parts_of(typed);
            for (index, part) in parts.iter_mut().enumerate() {
                if part == before.get(index).unwrap_or(&"0") {
                    *part = own_parts.get(index).unwrap_or(&"0");
                }
            }
            Ok(resolve(own, &parts.join(","))?.into_owned())
        }
        ValueKind::Bits(_) => {
            let bits = |text: &str| text.parse::<i32>().unwrap_or(0);
            let new = ops::with_bits_changed(
                bits(own.effective()),
                bits(leading.effective()),
                bits(typed),
            );
            Ok(new.to_string())
        }
        _ => Ok(resolve(own, typed)?.into_owned()),
    }
}
