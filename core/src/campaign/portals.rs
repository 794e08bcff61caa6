//! Making one world's portals lead to another.

use std::sync::Arc;

use glam::{Vec3, vec3};

use super::placing::new_item;
use crate::base::space::Bounds;
use crate::base::{FileId, ItemId, Refusal, number};
use crate::format::ozone::{Item, Kind, line_key};
use crate::project::Edit;
use crate::project::lookup::start_eye;
use crate::world::ops;

/// How far in front of the player start a new portal stands.
const DISTANCE: f32 = 10.0;

/// The world's portals to `target`.
pub(super) fn to(edit: &Edit<'_>, world: FileId, target: &str) -> Vec<(ItemId, Arc<Item>)> {
    let portals = edit
        .get(world)
        .and_then(|document| document.world())
        .into_iter()
        .flat_map(|world| world.of_kind(Kind::Portal));
    portals
        .filter(|entry| {
            entry
                .item
                .get(line_key::WORLD)
                .is_some_and(|name| name == target)
        })
        .map(|entry| (entry.id, entry.item.clone()))
        .collect()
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
        .map(|old| to(edit, world, old))
        .unwrap_or_default();
    if existing.is_empty() {
        return add(edit, world, target, eye);
    }
    let redirect = |(id, item): (_, Arc<Item>)| {
        Ok((
            id,
            Arc::new(
                item.with(line_key::WORLD.name(), Some(target))?
                    .with_vector(line_key::SPAWN.name(), eye)?,
            ),
        ))
    };
    ops::replace(
        edit,
        world,
        &existing
            .into_iter()
            .map(redirect)
            .collect::<Result<Vec<_>, Refusal>>()?,
    )
}

/// A one-way portal, straight ahead of the player start.
pub(super) fn add(
    edit: &mut Edit<'_>,
    world: FileId,
    target: &str,
    arrival: Vec3,
) -> Result<(), Refusal> {
    let start = edit
        .require(world)?
        .world()
        .and_then(|world| Some(world.of_kind(Kind::PlayerStart).next()?.item.clone()));
    let (feet, yaw) = start.map_or((Vec3::ZERO, 0.0), |start| {
        (
            start.location().unwrap_or_default(),
            start.get(line_key::YAW).to_radians(),
        )
    });
    let foot = feet + (vec3(yaw.sin(), -yaw.cos(), 0.0) * DISTANCE).round();
    let bounds = Bounds::between(foot - vec3(2.0, 2.0, 0.0), foot + vec3(2.0, 2.0, 6.0))
        .map(|corner| corner.map(number::tidy));
    let portal = new_item(edit, world, Kind::Portal, None, bounds)?
        .with(line_key::WORLD.name(), Some(target))?
        .with_vector(line_key::SPAWN.name(), arrival)?;
    edit.keeping_selection(|edit| {
        ops::add(
            edit,
            world,
            &[portal.with(line_key::BIDIR.name(), Some("false"))?],
        )
    })
}
