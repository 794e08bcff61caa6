//! Changes that reach every instance of a prefab, in worlds and inside other prefabs.

use super::file::{self, Prefab, name_of};
use super::{check_name, instance_of};
use crate::base::text::{self, Splice};
use crate::base::{FileId, FilePath, Refusal};
use crate::format::Document;
use crate::format::ozone::{Group, Instance, Item, Kind, Unit, World};
use crate::project::{Edit, Files};
use crate::refuse;
use crate::world::bundle::Bundle;
use crate::world::grouping::sound_world;
use crate::world::{path_nodes, zones};

fn instances<'a>(
    world: &'a World,
    name: &'a str,
) -> impl Iterator<Item = (usize, &'a Group, &'a Instance)> {
    world
        .groups()
        .iter()
        .enumerate()
        .filter_map(move |(index, group)| {
            let instance = group
                .opening
                .instance
                .as_ref()
                .filter(|it| it.prefab == name)?;
            Some((index, group, instance))
        })
}

/// How many instances each world has that has any.
pub fn instance_counts(files: &Files, name: &str) -> Vec<usize> {
    let worlds = files.iter().filter_map(|(_, document)| document.world());
    worlds
        .map(|world| instances(world, name).count())
        .filter(|&count| count > 0)
        .collect()
}

/// Applies `change` to each world and each prefab that holds an instance. A prefab comes with no file.
fn change_holders(
    edit: &mut Edit<'_>,
    name: &str,
    change: impl Fn(&Files, Option<FileId>, &Document) -> Result<Vec<Splice>, Refusal>,
) -> Result<(), Refusal> {
    let holds = |document: &Document| {
        document
            .world()
            .is_some_and(|world| instances(world, name).next().is_some())
    };
    let worlds = edit.iter().filter(|(_, document)| holds(document));
    let worlds: Vec<_> = worlds
        .map(|(file, document)| (file, document.clone()))
        .collect();
    for (file, document) in worlds {
        let world = sound_world(&document)?;
        edit.splice(file, change(edit, Some(file), &document)?)?;
        zones::keep_names(edit, file, world)?;
    }

    for prefab in file::all(edit) {
        // One that cannot be read is left as it is.
        let Ok(bytes) = file::bytes_of(edit, prefab) else {
            continue;
        };
        let path = edit.require(prefab)?.path().clone();
        let as_world = Document::read(FilePath::moved(&format!("{path}.ozone")), bytes.clone());
        if holds(&as_world) {
            let splices = change(edit, None, &as_world)?;
            edit.put(path, &text::spliced(&bytes, splices))?;
        }
    }
    Ok(())
}

/// Writes `lines` afresh inside each instance that `is_chosen` takes.
fn rewritten(
    document: &Document,
    name: &str,
    lines: &Bundle,
    is_chosen: impl Fn(usize) -> bool,
) -> Result<Vec<Splice>, Refusal> {
    let world = sound_world(document)?;
    let bytes = document.bytes();
    let ending = text::line_ending(bytes).as_bytes();
    let mut node_names = path_nodes::names(world.entries().iter().map(|it| &*it.item));
    let mut splices = Vec::new();
    let mut done_until = 0;
    for (index, group, instance) in instances(world, name) {
        if group.first_line.start < done_until {
            refuse!(
                "an instance of `{name}` in {} holds another, and a prefab cannot hold itself",
                document.title()
            );
        }
        done_until = group.last_line.end;
        if !is_chosen(index) {
            continue;
        }

        // Links from outside go on leading to the instance's path nodes.
        let mut new = file::placed(lines, instance)?;
        let old = world.members(Unit::Group(index)).iter().map(|it| &*it.item);
        path_nodes::fit_in_place_of(old, &mut node_names, &mut new.items)?;

        let inside = text::next_line_start(bytes, group.first_line.end)..group.last_line.start;
        let text = [&new.lines().join(ending), ending].concat();
        splices.push(Splice::between(inside.start, &bytes[inside], &text));
    }
    Ok(splices)
}

/// What the game would notice of [`update_all`], besides the change itself.
pub fn side_effect_of_update(
    files: &Files,
    document: &Document,
    group: usize,
) -> Result<Option<&'static str>, Refusal> {
    let instance = instance_of(document, group)?;
    let prefab = Prefab::of_group(files, document, sound_world(document)?, group, instance)?;
    let is_pickup = |item: &Item| item.kind() == Some(Kind::Pickup);
    let count = prefab.lines.items.iter().filter(|it| is_pickup(it)).count();

    let renumbers = |world: &World| {
        let last = world.of_kind(Kind::Pickup).last().map_or(0, |it| it.start);
        instances(world, &prefab.name).any(|(index, group, _)| {
            let own = world
                .members(Unit::Group(index))
                .iter()
                .filter(|it| is_pickup(&it.item));
            own.count() != count && last > group.last_line.start
        })
    };
    let mut worlds = files.iter().filter_map(|(_, document)| document.world());
    Ok(worlds.any(renumbers).then_some(
        "later pickups would get other numbers, since the game numbers them by their order",
    ))
}

/// Makes the prefab, and every other instance of it, like this instance.
pub fn update_all(edit: &mut Edit<'_>, file: FileId, group: usize) -> Result<(), Refusal> {
    let source = edit.require(file)?.clone();
    let instance = instance_of(&source, group)?;
    let prefab = Prefab::of_group(edit, &source, sound_world(&source)?, group, instance)?;
    let path = file::path_of(&prefab.name)?;
    if let Some(old) = edit.find(path.as_str()) {
        file::bytes_of(edit, old)?;
    }
    edit.put(path, &prefab.bytes()?)?;

    change_holders(edit, &prefab.name, |files, holder, document| {
        let lines = match holder {
            Some(_) => prefab.settled_in(files, document)?,
            None => prefab.lines.clone(),
        };
        rewritten(document, &prefab.name, &lines, |index| {
            (holder, index) != (Some(file), group)
        })
    })
}

/// Drops the changes that one instance has had.
pub fn reset(edit: &mut Edit<'_>, file: FileId, group: usize) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let name = &instance_of(&document, group)?.prefab;
    let Some(prefab) = edit.find(file::path_of(name)?.as_str()) else {
        refuse!("there is no prefab `{name}`; Update all instances makes it again")
    };
    let lines = Prefab::read(edit, prefab)?.settled_in(edit, &document)?;
    edit.splice(
        file,
        rewritten(&document, name, &lines, |index| index == group)?,
    )?;
    zones::keep_names(edit, file, sound_world(&document)?)
}

/// Ties the instances of `old` to `new`, or to nothing.
fn retie(edit: &mut Edit<'_>, old: &str, new: Option<&str>) -> Result<(), Refusal> {
    change_holders(edit, old, |_, _, document| {
        let splices = instances(sound_world(document)?, old).map(|(_, group, instance)| {
            let instance = new.map(|name| Instance {
                prefab: name.to_owned(),
                ..instance.clone()
            });
            Splice::replace(
                group.first_line.clone(),
                group.opening.tied(instance).line(),
            )
        });
        Ok(splices.collect())
    })
}

pub fn rename(edit: &mut Edit<'_>, prefab: FileId, name: &str) -> Result<(), Refusal> {
    check_name(edit, name, Some(prefab))?;
    let old = name_of(edit.require(prefab)?.path()).to_owned();
    edit.move_file(prefab, file::path_of(name)?)?;
    retie(edit, &old, Some(name))
}

/// Its instances stay, as plain groups.
pub fn delete(edit: &mut Edit<'_>, prefab: FileId) -> Result<(), Refusal> {
    let name = name_of(edit.require(prefab)?.path()).to_owned();
    edit.delete(prefab)?;
    retie(edit, &name, None)
}
