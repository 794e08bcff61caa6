//! Making one world's portals lead to another.

use std::sync::Arc;

use glam::{Vec3, vec3};

use super::new_items::new_item;
use crate::base::space::Bounds;
use crate::base::{FileId, ItemId, Refusal, number};
use crate::format::ozone::{Entry, Item, Kind, line_key};
use crate::project::Edit;
use crate::project::lookup::start_eye;
use crate::world::ops;

/// How far in front of the player start a new portal stands.
const DISTANCE: f32 = 10.0;
/// In a new world it stands across the yard, which leaves room to build on the way to it.
const DISTANCE_IN_NEW_WORLD: f32 = 22.0;

/// The world's portals to `target`.
fn portals_to(edit: &Edit<'_>, world: FileId, target: &str) -> Vec<(ItemId, Arc<Item>)> {
    let Some(world) = edit.get(world).and_then(|document| document.world()) else {
        return Vec::new();
    };
    let leads_there = |entry: &&Entry| entry.item.get(line_key::WORLD).as_deref() == Some(target);
    world
        .of_kind(Kind::Portal)
        .filter(leads_there)
        .map(|entry| (entry.id, entry.item.clone()))
        .collect()
}

/// The first arrival point that the world's portals to `target` write out.
fn written_arrival(edit: &Edit<'_>, world: FileId, target: &str) -> Option<Vec3> {
    let portals = portals_to(edit, world, target);
    let (_, portal) = portals
        .iter()
        .find(|(_, portal)| portal.is_written(line_key::SPAWN.name()))?;
    portal.get(line_key::SPAWN)
}

/// Puts `world`, which is called `name`, on the way from the world `previous` to the world `onward`.
pub(super) fn route_through(
    edit: &mut Edit<'_>,
    previous: Option<FileId>,
    world: FileId,
    name: &str,
    onward: Option<&str>,
) -> Result<(), Refusal> {
    if let Some(onward) = onward {
        // Players arrive in the onward world just where they did before.
        let kept = previous.and_then(|previous| written_arrival(edit, previous, onward));
        let arrival = kept.unwrap_or_else(|| start_eye(edit, onward));
        add(edit, world, onward, arrival, DISTANCE_IN_NEW_WORLD)?;
    }
    if let Some(previous) = previous {
        lead(edit, previous, onward, name)?;
    }
    Ok(())
}

/// Sends the portals to `instead_of` on to the start of `target`, or adds one if there are none.
pub fn lead(
    edit: &mut Edit<'_>,
    world: FileId,
    instead_of: Option<&str>,
    target: &str,
) -> Result<(), Refusal> {
    let eye = start_eye(edit, target);
    let existing = instead_of
        .map(|old| portals_to(edit, world, old))
        .unwrap_or_default();
    if existing.is_empty() {
        return add(edit, world, target, eye, DISTANCE);
    }

    let mut redirected = Vec::new();
    for (id, portal) in existing {
        redirected.push((id, Arc::new(aimed(&portal, target, eye)?)));
    }
    ops::replace(edit, world, &redirected)
}

fn aimed(portal: &Item, target: &str, arrival: Vec3) -> Result<Item, Refusal> {
    portal
        .with(line_key::WORLD.name(), Some(target))?
        .with_vector(line_key::SPAWN.name(), arrival)
}

/// Adds a one-way portal, straight ahead of the player start.
fn add(
    edit: &mut Edit<'_>,
    world: FileId,
    target: &str,
    arrival: Vec3,
    distance: f32,
) -> Result<(), Refusal> {
    let lines = edit.require(world)?.world();
    let start = lines.and_then(|lines| lines.of_kind(Kind::PlayerStart).next());
    let feet = start.and_then(|it| it.item.location()).unwrap_or_default();
    let yaw = start.map_or(0.0, |it| it.item.get(line_key::YAW).to_radians());

    let ahead = vec3(yaw.sin(), -yaw.cos(), 0.0);
    let foot = feet + (ahead * distance).round();
    let bounds = Bounds::between(foot - vec3(2.0, 2.0, 0.0), foot + vec3(2.0, 2.0, 6.0))
        .map(|corner| corner.map(number::tidy));

    let portal = new_item(edit, world, Kind::Portal, None, bounds)?;
    let portal = aimed(&portal, target, arrival)?.with(line_key::BIDIR.name(), Some("false"))?;
    edit.keeping_selection(|edit| ops::add(edit, world, &[portal]))
}
