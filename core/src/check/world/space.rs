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
/// A tight spot within this distance of another, on both X and Y, is not reported.
const SPOT_SPACING: f32 = 4.0;
/// Higher and lower than any brush.
const FAR: f32 = 1e6;

/// A brush no thicker than this and longer than that is a floor or a wall to `worldcheck`.
const SLAB_THICKNESS: f32 = 1.5;
const SLAB_LENGTH: f32 = 20.0;

/// The box of a brush that `worldcheck` counts as solid: an explicit `add` that is round or a box, and no slab.
fn blocker(entry: &Entry) -> Option<Bounds> {
    let is_added = entry.item.get(line_key::OP).as_deref() == Some("add");
    if !is_added || entry.item.kind() == Some(Kind::Pyramid) {
        return None;
    }
    let bounds = unturned(entry)?;
    let is_thick = bounds.size().min_element() > SLAB_THICKNESS;
    let is_short = bounds.size().max_element() <= SLAB_LENGTH;
    (is_thick || is_short).then_some(bounds)
}

/// A brush's box as `worldcheck` has it, which ignores rotation and planes.
fn unturned(entry: &Entry) -> Option<Bounds> {
    if entry.item.kind() == Some(Kind::Plane) {
        return None;
    }
    let brush = entry.item.brush()?;
    Some(brush.local_bounds().map(|corner| corner + brush.anchor))
}

pub(crate) fn check(context: &mut Context<'_>, world: &World) {
    let level = Level::new(world, context.settings().player, None, None);
    let mut found = misplaced_entities(world, &level.solids, context.settings().player.eye);
    found.extend(flickering_tops(world));
    found.extend(tight_spots(world));
    passage::check(&level, world, &mut found);
    for problem in found {
        context.report(problem);
    }
}

fn misplaced_entities(world: &World, solids: &Boxes<()>, eye_height: f32) -> Vec<Problem> {
    let blockers = world.entries().iter().filter_map(blocker);
    let blockers = Boxes::new(blockers.map(|bounds| (bounds, ())));
    let all_zones = world
        .of_kind(Kind::Zone)
        .filter_map(|zone| zone.item.bounds())
        .reduce(Bounds::union);
    let places_of = |kind| Bounds::around(world.of_kind(kind).filter_map(|it| it.item.location()));
    let walking_heights = places_of(Kind::Npc).or_else(|| places_of(Kind::PlayerStart));

    let mut found = Vec::new();
    for entry in world.entries() {
        if entry.item.schema().is_none_or(|it| it.is_brush()) {
            continue;
        }
        let (Some(kind), Some(position)) = (entry.item.kind(), entry.item.location()) else {
            continue;
        };
        let inside = |boxes: &Boxes<()>, rule| {
            let message = || format!("{} is inside a brush", entry.item.title());
            boxes
                .holds(position)
                .then(|| entry.problem(rule, message()))
        };
        let problem = match kind {
            Kind::PlayerStart => inside(&blockers, &rules::START_IN_SOLID),
            Kind::PointLight | Kind::SpotLight => inside(&blockers, &rules::LIGHT_IN_SOLID),
            Kind::Npc | Kind::Pickup => inside(solids, &rules::ENTITY_IN_SOLID),
            Kind::PathNode => {
                walking_heights.and_then(|heights| walled_node(entry, position, solids, heights))
            }
            Kind::Trigger => low_trigger(entry, solids, eye_height),
            Kind::StaticMesh => all_zones.and_then(|zones| stray_mesh(entry, position, zones)),
            Kind::Box
            | Kind::Cylinder
            | Kind::Sphere
            | Kind::Pyramid
            | Kind::Plane
            | Kind::Skybox
            | Kind::Heightmap
            | Kind::Portal
            | Kind::Zone
            | Kind::Sun
            | Kind::SkeletalMesh
            | Kind::LevelInfo
            | Kind::Weather
            | Kind::ParticleEmitter
            | Kind::WindZone
            | Kind::SoundEmitter
            | Kind::Door => None,
        };
        found.extend(problem);
    }
    found
}

/// NPCs ignore a node's height, and have arrived once they are near its radius. So a node is lost
/// only if one solid covers all of that, at every height that the world's NPCs start at.
fn walled_node(entry: &Entry, position: Vec3, solids: &Boxes<()>, npcs: Bounds) -> Option<Problem> {
    const ARRIVAL_MARGIN: f32 = 0.25;
    const NPC_STEP: f32 = 1.0;
    const NPC_HEIGHT: f32 = 1.8;
    let reach = entry.item.get(line_key::RADIUS).max(0.0) + ARRIVAL_MARGIN;
    let low_corner = (position - reach).with_z(npcs.min.z + NPC_HEIGHT);
    // A node on top of a solid is meant to be reached up there.
    let high_corner = (position + reach).with_z(position.z.max(npcs.max.z + NPC_STEP));

    let covers =
        |solid: Bounds| solid.min.cmplt(low_corner).all() && solid.max.cmpgt(high_corner).all();
    let mut near = solids.near(Bounds::between(low_corner, high_corner));
    let message = format!("{} is inside a brush", entry.item.title());
    near.any(|(solid, ())| covers(*solid))
        .then(|| entry.problem(&rules::ENTITY_IN_SOLID, message))
}

fn stray_mesh(entry: &Entry, position: Vec3, all_zones: Bounds) -> Option<Problem> {
    let overshoot = (all_zones.min - position).max(position - all_zones.max);
    // `worldcheck` compares only X and height.
    let is_outside = overshoot.with_y(0.0).max_element() > 1.0;
    let message = "the mesh is outside the box around all zones";
    is_outside.then(|| entry.problem(&rules::MESH_OUTSIDE_ZONES, message))
}

fn low_trigger(entry: &Entry, solids: &Boxes<()>, eye_height: f32) -> Option<Problem> {
    let volume = entry.item.corners()?;
    let within_reach = Bounds {
        min: volume.min - Vec3::Z * eye_height,
        ..volume
    };
    // The lowest floor gives the player's eye the best chance to be in the box.
    let floor = solids
        .near(within_reach)
        .filter(|&&(solid, ())| Some(solid) != entry.item.stray_cube())
        .map(|(solid, ())| solid.max.z)
        .filter(|&top| top <= volume.max.z)
        .reduce(f32::min)?;
    let eye = floor + eye_height;
    let is_too_low = volume.max.z < eye;
    if !is_too_low {
        return None;
    }

    let message = format!(
        "the trigger ends at {}, and a standing player's eye is at {eye}",
        volume.max.z
    );
    let problem = entry.problem(&rules::TRIGGER_TOO_LOW, message);
    let raised = joined(&volume.max.with_z(floor + 2.0 * eye_height).to_array());
    Some(problem.fixed_by_setting("Raise its top", line_key::MAX.name(), Some(raised)))
}

/// Boxes whose tops share some area at one height, unless a brush covers the spot.
fn flickering_tops(world: &World) -> Vec<Problem> {
    let is_plain = |entry: &&Entry| {
        entry.item.get(line_key::ROT) % 90.0 == 0.0
            && entry.item.get(line_key::FLAGS) & (BACKDROP | UNDRAWN) == 0
    };
    let plain = world.of_kind(Kind::Box).filter(is_plain);
    let boxes = Boxes::new(plain.filter_map(|entry| Some((entry.item.bounds()?, entry))));

    let mut found = Vec::new();
    for &(bounds, entry) in &boxes.all {
        let top = Bounds {
            min: bounds.min.with_z(bounds.max.z - 0.01),
            max: bounds.max,
        };
        let is_level = |other: &Bounds| (other.max.z - top.max.z).abs() < 1e-3;
        let is_uncovered = |spot: &Bounds| !boxes.holds(spot.centre() + Vec3::Z * 2.0 * SKIN);
        let spot = boxes
            .near(top)
            .filter(|(other, other_entry)| other_entry.start < entry.start && is_level(other))
            .filter_map(|&(other, _)| overlap(top, other))
            .find(is_uncovered);

        if let Some(spot) = spot {
            let height = tidy(spot.max.z);
            let message = format!("its top overlaps an earlier box's, at height {height}");
            found.push(entry.problem(&rules::FLICKERING_TOPS, message));
        }
    }
    found
}

/// `worldcheck`'s headroom test, reported on the brush overhead.
fn tight_spots(world: &World) -> Vec<Problem> {
    let collides = |entry: &&Entry| {
        !entry.item.carves() && entry.item.get(line_key::FLAGS) & NO_COLLISION == 0
    };
    let colliding = world.entries().iter().filter(collides);
    let boxes = Boxes::new(colliding.filter_map(|entry| Some((unturned(entry)?, entry))));

    let mut spots: Vec<Vec2> = Vec::new();
    let mut found = Vec::new();
    for at in points_under_low_roofs(&boxes).take(MAX_SAMPLES) {
        if spots.len() == MAX_TIGHT_SPOTS {
            break;
        }
        let vertical = Bounds::between(at.extend(-FAR), at.extend(FAR));
        let mut column: Vec<_> = boxes.near(vertical).collect();
        column.sort_by(|(a, _), (b, _)| a.min.z.total_cmp(&b.min.z));

        let is_far = |spot: &Vec2| (*spot - at).abs().max_element() > SPOT_SPACING;
        let mut floor = f32::NEG_INFINITY;
        for (bounds, entry) in column {
            let gap = bounds.min.z - floor;
            if TIGHT.contains(&gap) && spots.iter().all(is_far) {
                let message = format!(
                    "the gap under it at {:.0} {:.0} is {gap:.2}, and a jump needs 5.05",
                    at.x, at.y
                );
                spots.push(at);
                found.push(entry.problem(&rules::LOW_HEADROOM, message));
            }
            floor = floor.max(bounds.max.z);
        }
    }
    found
}

/// The points worth testing: those under a box that has another's top a tight gap below it.
fn points_under_low_roofs(boxes: &Boxes<&Entry>) -> impl Iterator<Item = Vec2> {
    let floors_under = move |roof: Bounds| {
        let under = Bounds {
            min: roof.min - Vec3::Z * TIGHT.end,
            max: roof.max.with_z(roof.min.z - TIGHT.start),
        };
        boxes.near(under).map(|&(floor, _)| floor)
    };
    let is_low = move |roof: &Bounds| {
        floors_under(*roof).any(|floor| TIGHT.contains(&(roof.min.z - floor.max.z)))
    };

    let low_roofs = boxes.all.iter().map(|&(roof, _)| roof).filter(is_low);
    low_roofs.flat_map(move |roof| {
        let footprints = floors_under(roof).chain([roof]);
        footprints.flat_map(move |footprint| samples(footprint, roof))
    })
}

/// The points of a footprint's grid that lie over or under `part`.
fn samples(footprint: Bounds, part: Bounds) -> impl Iterator<Item = Vec2> {
    let corner = footprint.min.truncate();
    let size = footprint.size().truncate();
    let step = (size.max_element() / 64.0).clamp(2.0, 8.0);
    let cell = |point: Vec3| ((point.truncate() - corner) / step - 0.5).ceil().as_uvec2();
    let first = cell(part.min);
    // A footprint narrower than the finest step gets no points.
    let end = if size.min_element() < 2.0 {
        first
    } else {
        cell(part.max.min(footprint.max))
    };
    let cells =
        (first.x..end.x).flat_map(move |x| (first.y..end.y).map(move |y| glam::uvec2(x, y)));
    cells.map(move |cell| corner + (cell.as_vec2() + 0.5) * step)
}
