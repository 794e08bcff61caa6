//! What the order of a world's lines means to the game.

use super::collision;
use crate::base::ItemId;
use crate::format::ozone::{Kind, Unit, World};

/// What would change in the game if the units' lines stood together at the byte `destination`.
pub(super) fn effect_of_moving(
    world: &World,
    units: &[Unit],
    destination: usize,
) -> Option<&'static str> {
    let mut is_moved = vec![false; world.entries().len()];
    for &unit in units {
        is_moved[world.places_of(unit)].fill(true);
    }
    let mut entries: Vec<_> = world.entries().iter().zip(is_moved).collect();
    entries.sort_by_key(|&(entry, is_moved)| {
        if is_moved {
            (destination, 0)
        } else {
            (entry.start, 1)
        }
    });
    let moved = World::of(
        entries
            .into_iter()
            .map(|(entry, _)| entry.clone())
            .collect(),
    );
    effect(world, &moved)
}

fn effect(old: &World, new: &World) -> Option<&'static str> {
    let ids = |world: &World, kind| -> Vec<ItemId> {
        world.of_kind(kind).map(|entry| entry.id).collect()
    };
    let has_other_first = |kind| ids(old, kind).first() != ids(new, kind).first();
    let has_other_order = |kind| ids(old, kind) != ids(new, kind);
    let has_carvers = || old.entries().iter().any(|entry| entry.item.carves());

    if has_other_first(Kind::PlayerStart) {
        Some("another player start would come first, and the game uses only the first")
    } else if has_other_first(Kind::PathNode) {
        Some("another path node would come first, and looping patrols go back to the first")
    } else if has_other_order(Kind::Pickup) {
        Some("the pickups would change places, and the game numbers them by their order")
    } else if has_other_order(Kind::LevelInfo) {
        Some("the level info lines would change places, and the game reads only one")
    } else if has_carvers() && sorted_solids(old) != sorted_solids(new) {
        Some("a brush would pass one that carves it, which changes what the player collides with")
    } else {
        None
    }
}

fn sorted_solids(world: &World) -> Vec<[[u32; 3]; 2]> {
    let solids = collision::solids(world).into_iter();
    let bits = |corner: glam::Vec3| corner.to_array().map(f32::to_bits);
    let mut solids: Vec<_> = solids.map(|it| [bits(it.min), bits(it.max)]).collect();
    solids.sort_unstable();
    solids
}
