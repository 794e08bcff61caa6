//! Prefabs: groups that are kept in files of their own, and placed in any world.

mod file;
mod thumbnail;
mod updating;

use glam::Vec3;

use super::grouping::{group_of, sound_world};
use super::{arranging, ops};
use crate::base::number::tidy;
use crate::base::space::Bounds;
use crate::base::text::Splice;
use crate::base::{FileId, Refusal};
use crate::format::Document;
use crate::format::ozone::markers::Marker;
use crate::format::ozone::{Instance, Opening, Unit};
use crate::project::{Edit, Files};
use crate::refuse;
use file::Prefab;
pub use file::name_of;
pub use thumbnail::thumbnail;
pub use updating::{delete, instance_counts, rename, reset, side_effect_of_update, update_all};

pub fn instance_of(document: &Document, group: usize) -> Result<&Instance, Refusal> {
    match &group_of(document, group)?.opening.instance {
        Some(instance) => Ok(instance),
        None => refuse!("the group is not an instance of a prefab"),
    }
}

/// Refuses a name that cannot be a prefab's, or that any but the prefab `own` has.
pub fn check_name(files: &Files, name: &str, own: Option<FileId>) -> Result<(), Refusal> {
    if name.is_empty() {
        refuse!("a prefab needs a name");
    }
    Opening::named(name)?;
    let path = file::path_of(name)?;
    let other = files.find_in_any_case(path.as_str()).map(|it| it.as_str());
    if files
        .find(other.unwrap_or(path.as_str()))
        .is_some_and(|it| Some(it) != own)
    {
        refuse!("there is a prefab `{name}` already");
    }
    Ok(())
}

fn tie(
    edit: &mut Edit<'_>,
    file: FileId,
    group: usize,
    instance: Option<Instance>,
) -> Result<(), Refusal> {
    let group = group_of(edit.require(file)?, group)?;
    let splice = Splice::replace(
        group.first_line.clone(),
        group.opening.tied(instance).line(),
    );
    edit.splice(file, vec![splice])
}

/// Makes an instance a plain group.
pub fn untie(edit: &mut Edit<'_>, file: FileId, group: usize) -> Result<(), Refusal> {
    tie(edit, file, group, None)
}

/// Makes a prefab of a group, and the group its first instance.
pub fn save(edit: &mut Edit<'_>, file: FileId, group: usize, name: &str) -> Result<(), Refusal> {
    check_name(edit, name, None)?;
    let document = edit.require(file)?.clone();
    group_of(&document, group)?;
    let world = sound_world(&document)?;
    let members = world.members(Unit::Group(group)).iter();
    let lines: Vec<_> = members.map(|it| (it.id, it.item.clone())).collect();
    let Some(extent) = arranging::extent(&lines) else {
        refuse!("nothing in the group has a place")
    };

    // The origin is under the middle, and on whole units so that what is on the grid stays on it.
    let instance = Instance {
        prefab: name.to_owned(),
        at: extent.centre().round().with_z(extent.min.z).map(tidy),
        turn_degrees: 0.0,
    };
    let prefab = Prefab::of_group(edit, &document, world, group, &instance)?;
    edit.create(file::path_of(name)?, &prefab.bytes()?)?;
    tie(edit, file, group, Some(instance))
}

/// Adds an instance with its origin at `at`, and selects it.
pub fn place(edit: &mut Edit<'_>, file: FileId, prefab: FileId, at: Vec3) -> Result<(), Refusal> {
    let prefab = Prefab::read(edit, prefab)?;
    let instance = Instance {
        prefab: prefab.name.clone(),
        at: at.map(tidy),
        turn_degrees: 0.0,
    };
    let lines = file::placed(&prefab.settled_in(edit, edit.require(file)?)?, &instance)?;
    let opening = Opening::named(&prefab.name)?.tied(Some(instance));
    ops::add_copies(edit, file, lines.inside(Marker::Open(opening)))
}

/// A box for each of a prefab's items, round its origin.
pub fn boxes(files: &Files, prefab: FileId) -> Result<Vec<Bounds>, Refusal> {
    let items = Prefab::read(files, prefab)?.lines.items.into_iter();
    let boxes = items.filter_map(|item| {
        item.bounds()
            .or_else(|| Some(Bounds::centred(item.location()?, Vec3::splat(0.5))))
    });
    Ok(boxes.collect())
}
