//! Keeps the place on an instance's opening line in step with its items.

use std::collections::BTreeSet;

use glam::{Vec3, Vec3Swizzles};

use super::geometry::Solid;
use super::shaping::turn;
use crate::base::ItemId;
use crate::base::number::{snap, tidy};
use crate::base::text::Splice;
use crate::format::ozone::{Instance, Item, Kind, Unit, World, line_key};

/// Each line is rounded by itself, so after a turn they agree only to about this.
const SLACK: f32 = 0.03;

/// How far an item that has a heading was turned.
fn own_turn(old: &Item, new: &Item) -> Option<f32> {
    let change = |key| new.get(key) - old.get(key);
    match old.kind()? {
        Kind::Box | Kind::Cylinder => Some(change(line_key::ROT)),
        Kind::StaticMesh | Kind::SkeletalMesh | Kind::Door => Some(change(line_key::YAW)),
        Kind::PlayerStart => Some(-change(line_key::YAW)),
        _ => None,
    }
}

/// The turn of the longest line from the first point to another.
fn turn_of_points(moves: &[(Vec3, Vec3)]) -> f32 {
    let arms = moves
        .iter()
        .map(|(old, new)| ((old - moves[0].0).xy(), (new - moves[0].1).xy()));
    let longest = arms.max_by(|a, b| a.0.length().total_cmp(&b.0.length()));
    match longest {
        Some((old, new)) if old.length().min(new.length()) > SLACK => {
            snap(new.angle_to(old).to_degrees(), 0.01)
        }
        Some(_) | None => 0.0,
    }
}

/// Volumes and pyramids cannot be turned, so their sides change places instead.
fn has_same_size(old: &Item, new: &Item) -> bool {
    let solid = |item: &Item| item.brush().map(|brush| brush.solid);
    match (solid(old), old.bounds().zip(new.bounds())) {
        (Some(Solid::Plane { .. }), _) | (_, None) => true,
        (None | Some(Solid::Pyramid { .. }), Some((old, new))) => [old.size(), old.size().yxz()]
            .iter()
            .any(|size| size.distance(new.size()) < SLACK),
        (Some(own), _) => Some(own) == solid(new),
    }
}

/// Where the instance is once each of its items has changed so. `None` unless they moved as one body.
pub(super) fn followed(instance: &Instance, pairs: &[(&Item, &Item)]) -> Option<Instance> {
    let moves = pairs
        .iter()
        .filter_map(|(old, new)| old.location().zip(new.location()));
    let moves: Vec<(Vec3, Vec3)> = moves.collect();
    let &(from, to) = moves.first()?;
    let degrees = pairs.iter().find_map(|(old, new)| own_turn(old, new));
    let degrees = degrees.unwrap_or_else(|| turn_of_points(&moves));

    let carried = |point: Vec3| to + turn(point - from, degrees);
    let is_rigid = moves
        .iter()
        .all(|&(old, new)| carried(old).distance(new) < SLACK)
        && pairs.iter().all(|(old, new)| has_same_size(old, new));
    is_rigid.then(|| Instance {
        prefab: instance.prefab.clone(),
        at: carried(instance.at).map(tidy),
        turn_degrees: tidy((instance.turn_degrees + degrees).rem_euclid(360.0)),
    })
}

/// For the opening lines of `after`, which is `before` with other lines for the `changed` items.
pub(super) fn follow(
    before: &World,
    after: &World,
    changed: impl Iterator<Item = ItemId>,
) -> Vec<Splice> {
    if before.groups().is_empty() || before.groups().len() != after.groups().len() {
        return Vec::new();
    }
    let entries = changed.filter_map(|id| before.entry(id));
    let touched: BTreeSet<usize> = entries
        .flat_map(|entry| before.groups_at(entry.start))
        .collect();

    let splice = |index: usize| {
        let group = &after.groups()[index];
        let instance = group.opening.instance.as_ref()?;
        let unit = Unit::Group(index);
        let pairs = before.members(unit).iter().zip(after.members(unit));
        let pairs: Vec<_> = pairs.map(|(old, new)| (&*old.item, &*new.item)).collect();
        let moved = followed(instance, &pairs).filter(|moved| moved != instance)?;
        Some(Splice::replace(
            group.first_line.clone(),
            group.opening.tied(Some(moved)).line(),
        ))
    };
    touched.into_iter().filter_map(splice).collect()
}
