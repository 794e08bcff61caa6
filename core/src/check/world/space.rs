//! Where a world's things stand against its brushes.

use glam::{Vec2, Vec3};

use super::passage;
use crate::base::boxes::{Boxes, SKIN};
use crate::base::number::{joined, tidy};
use crate::base::space::Bounds;
use crate::check::context::Context;
use crate::format::ozone::flags::{BACKDROP, NO_COLLISION, UNDRAWN};
use crate::format::ozone::{Entry, Kind, World, line_key};
use crate::play::walk::Level;
use crate::schema::{Problem, rules};
use crate::world::collision::overlap;

/// A gap that a player can walk into but not jump in.
const TIGHT: std::ops::Range<f32> = 2.79..5.04;
const MAX_SAMPLES: usize = 100_000;
const MAX_TIGHT_SPOTS: usize = 8;

/// As `worldcheck` has it: an explicit `add` that is round or a box, and no slab.
fn blocker(entry: &Entry) -> Option<Bounds> {
    let is_added = entry
        .item
        .get(line_key::OP)
        .is_some_and(|operation| operation == "add");
    let bounds =
        unturned(entry).filter(|_| is_added && entry.item.kind() != Some(Kind::Pyramid))?;
    (bounds.size().min_element() > 1.5 || bounds.size().max_element() <= 20.0).then_some(bounds)
}

/// `worldcheck` ignores rotation.
fn unturned(entry: &Entry) -> Option<Bounds> {
    let brush = entry
        .item
        .brush()
        .filter(|_| entry.item.kind() != Some(Kind::Plane))?;
    Some(brush.local_bounds().map(|corner| corner + brush.anchor))
}

pub(crate) fn check(context: &mut Context<'_>, world: &World) {
    let blockers = Boxes::new(
        world
            .entries()
            .iter()
            .filter_map(|entry| Some((blocker(entry)?, ()))),
    );
    let level = Level::new(world, context.settings().player, None);
    let solids = &level.solids;
    let zones = world
        .of_kind(Kind::Zone)
        .filter_map(|zone| zone.item.bounds())
        .reduce(Bounds::union);
    let eye_height = context.settings().player.eye;
    let mut found = Vec::new();
    for entry in world
        .entries()
        .iter()
        .filter(|entry| entry.item.schema().is_some_and(|it| !it.is_brush()))
    {
        let (Some(kind), Some(at)) = (entry.item.kind(), entry.item.location()) else {
            continue;
        };
        let inside =
            |rule| Some(entry.problem(rule, format!("{} is inside a brush", entry.item.title())));
        found.extend(match kind {
            Kind::PlayerStart if blockers.holds(at) => inside(&rules::START_IN_SOLID),
            Kind::PointLight | Kind::SpotLight if blockers.holds(at) => {
                inside(&rules::LIGHT_IN_SOLID)
            }
            Kind::Npc | Kind::Pickup | Kind::PathNode if solids.holds(at) => {
                inside(&rules::ENTITY_IN_SOLID)
            }
            Kind::Trigger => low_trigger(entry, solids, eye_height),
            Kind::StaticMesh
                if zones.is_some_and(|all| {
                    (all.min - at).max(at - all.max).with_y(0.0).max_element() > 1.0
                }) =>
            {
                Some(entry.problem(
                    &rules::MESH_OUTSIDE_ZONES,
                    "the mesh is outside the box around all zones",
                ))
            }
            _ => None,
        });
    }
    found.extend(flickering_tops(world));
    found.extend(tight_spots(world));
    passage::check(&level, world, &mut found);
    for problem in found {
        context.report(problem);
    }
}

fn low_trigger(entry: &Entry, solids: &Boxes<()>, eye_height: f32) -> Option<Problem> {
    let volume = entry.item.corners()?;
    // The lowest floor within the box's own height gives the player the best chance.
    let tops = solids.near(Bounds {
        min: volume.min - Vec3::Z * eye_height,
        ..volume
    });
    let floor = tops
        .map(|(solid, ())| solid.max.z)
        .filter(|&top| top <= volume.max.z)
        .reduce(f32::min)?;
    (volume.max.z < floor + eye_height).then(|| {
        let top = joined(&volume.max.with_z(floor + 2.0 * eye_height).to_array());
        let message = format!(
            "the trigger ends at {}, and a standing player's eye is at {}",
            volume.max.z,
            floor + eye_height
        );
        entry
            .problem(&rules::TRIGGER_TOO_LOW, message)
            .fixed_by_setting("Raise its top", "max", Some(top))
    })
}

/// Boxes whose tops share some area at one height, unless a brush covers the spot.
fn flickering_tops(world: &World) -> Vec<Problem> {
    let is_plain = |entry: &&Entry| {
        entry.item.get(line_key::ROT) % 90.0 == 0.0
            && entry.item.get(line_key::FLAGS) & (BACKDROP | UNDRAWN) == 0
    };
    let boxes = Boxes::new(
        world
            .of_kind(Kind::Box)
            .filter(is_plain)
            .filter_map(|entry| Some((entry.item.bounds()?, entry))),
    );
    let flickers = |&(bounds, entry): &(Bounds, &Entry)| {
        let top = Bounds {
            min: bounds.min.with_z(bounds.max.z - 0.01),
            max: bounds.max,
        };
        let earlier = boxes
            .near(top)
            .filter(|(other, it)| it.start < entry.start && (other.max.z - top.max.z).abs() < 1e-3);
        let mut shared = earlier.filter_map(|&(other, _)| overlap(top, other));
        let spot = shared.find(|shared| !boxes.holds(shared.centre() + Vec3::Z * 2.0 * SKIN))?;
        let message = format!(
            "its top overlaps an earlier box's, at height {}",
            tidy(spot.max.z)
        );
        Some(entry.problem(&rules::FLICKERING_TOPS, message))
    };
    boxes.all.iter().filter_map(flickers).collect()
}

/// `worldcheck`'s headroom test, reported on the brush overhead.
fn tight_spots(world: &World) -> Vec<Problem> {
    let collides = |entry: &&Entry| {
        !entry.item.carves() && entry.item.get(line_key::FLAGS) & NO_COLLISION == 0
    };
    let boxes = Boxes::new(
        world
            .entries()
            .iter()
            .filter(collides)
            .filter_map(|entry| Some((unturned(entry)?, entry))),
    );
    let mut spots: Vec<(Vec2, Problem)> = Vec::new();
    let under = |roof: Bounds| Bounds {
        min: roof.min - Vec3::Z * TIGHT.end,
        max: roof.max.with_z(roof.min.z - TIGHT.start),
    };
    let is_low = |roof: &Bounds| {
        boxes
            .near(under(*roof))
            .any(|(floor, _)| TIGHT.contains(&(roof.min.z - floor.max.z)))
    };
    let places = boxes
        .all
        .iter()
        .map(|&(roof, _)| roof)
        .filter(is_low)
        .flat_map(|roof| {
            let floors = boxes.near(under(roof)).map(|&(floor, _)| floor);
            floors
                .chain([roof])
                .flat_map(move |footprint| samples(footprint, roof))
        });
    for at in places.take(MAX_SAMPLES) {
        if spots.len() == MAX_TIGHT_SPOTS {
            break;
        }
        let mut column = boxes
            .near(Bounds::between(at.extend(-1e6), at.extend(1e6)))
            .collect::<Vec<_>>();
        column.sort_by(|a, b| a.0.min.z.total_cmp(&b.0.min.z));
        let mut floor = f32::NEG_INFINITY;
        for (bounds, entry) in column {
            let gap = bounds.min.z - floor;
            if TIGHT.contains(&gap)
                && spots
                    .iter()
                    .all(|(other, _)| (*other - at).abs().max_element() > 4.0)
            {
                let message = format!(
                    "the gap under it at {:.0} {:.0} is {gap:.2}, and a jump needs 5.05",
                    at.x, at.y
                );
                spots.push((at, entry.problem(&rules::LOW_HEADROOM, message)));
            }
            floor = floor.max(bounds.max.z);
        }
    }
    spots.into_iter().map(|(_, problem)| problem).collect()
}

/// The points of a footprint's grid that lie over or under `part`.
fn samples(footprint: Bounds, part: Bounds) -> impl Iterator<Item = Vec2> {
    let corner = footprint.min.truncate();
    let size = footprint.size().truncate();
    let step = (size.max_element() / 64.0).clamp(2.0, 8.0);
    let cell = |point: Vec3| ((point.truncate() - corner) / step - 0.5).ceil().as_uvec2();
    let first = cell(part.min);
    let end = if size.min_element() < 2.0 {
        first
    } else {
        cell(part.max.min(footprint.max))
    };
    let cells =
        (first.x..end.x).flat_map(move |x| (first.y..end.y).map(move |y| glam::uvec2(x, y)));
    cells.map(move |cell| corner + (cell.as_vec2() + 0.5) * step)
}
