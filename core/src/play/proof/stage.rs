//! A mission's cast laid out in its world.

use glam::Vec3;

use super::cast::Cast;
use super::slice::Slice;
use super::trial::Trial;
use crate::base::ItemId;
use crate::base::space::Bounds;
use crate::format::ozone::Kind;
use crate::play::things::{Thing, ZoneRole};
use crate::play::walk::{Chart, Goal, Sensor, Wiring};

/// How far above its feet an NPC is aimed at.
const NPC_CHEST: Vec3 = Vec3::new(0.0, 0.0, 1.5);

#[derive(Clone, Copy)]
pub(super) struct Stage<'a> {
    pub trial: &'a Trial<'a>,
    pub cast: &'a Cast,
    /// The cause that each of the chart's sensors stands for.
    pub sensors: &'a [usize],
    pub chart: &'a Chart<'a>,
}

/// The causes that a player may set off by just walking past, and that decide where they can go.
pub(super) fn sensors_of(cast: &Cast, movement: &Slice) -> Vec<usize> {
    let is_sensor = |&cause: &usize| {
        let is_a_volume = cast.causes[cause].kind != Kind::Npc;
        is_a_volume && movement.has_cause(cast, cause) && cast.role(cause).has_effects
    };
    (0..cast.causes.len()).filter(is_sensor).collect()
}

pub(super) fn wiring(trial: &Trial<'_>, cast: &Cast, sensors: &[usize]) -> Wiring {
    let mut wiring = Wiring {
        landings: cast.landings.values().copied().collect(),
        ..Wiring::default()
    };
    for &index in sensors {
        let cause = &cast.causes[index];
        let is_always_there = cause.is_present && !cause.is_single_use;
        wiring.sensors.push(Sensor {
            eye_in: cause.goal.eye_in,
            masks: match cause.line {
                Some(line) if cause.kind == Kind::Zone => masks_of(trial, line),
                Some(_) | None => Vec::new(),
            },
            always_carries: is_always_there && cast.role(index).always_carries,
        });
    }

    // One that is written inside a solid stands on top of it in the game.
    for (index, cause) in cast.causes.iter().enumerate() {
        let chest = cause.place + NPC_CHEST;
        if cause.kind == Kind::Npc && !trial.play.level().blocks_sight(chest, chest) {
            wiring.sights.insert(index, chest);
        }
    }
    wiring
}

/// Where the eye is while a smaller zone acts instead of this one.
fn masks_of(trial: &Trial<'_>, line: ItemId) -> Vec<Bounds> {
    let things = &trial.play.visit.things;
    let Some((zone, bounds)) = things
        .get(line)
        .and_then(|it| Some((it, it.item.bounds()?)))
    else {
        return Vec::new();
    };
    let player = trial.play.level().player;
    let is_sky = |zone: &Thing| ZoneRole::of(zone) == ZoneRole::Sky;
    let mask_of = |other: &Thing| {
        let volume = other.item.bounds()?;
        if volume.size().element_product() >= bounds.size().element_product() {
            None
        } else if is_sky(zone) {
            is_sky(other).then_some(volume)
        } else {
            Some(Goal::touching(volume, player, false).eye_in)
        }
    };

    let margin = Vec3::splat(player.width.max(player.height));
    let near = Bounds::between(bounds.min - margin, bounds.max + margin);
    things
        .touching(near, Kind::Zone)
        .filter_map(mask_of)
        .collect()
}
