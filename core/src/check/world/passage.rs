//! What stands in a walking player's way.

use glam::Vec3;

use crate::base::number::{joined, tidy};
use crate::base::space::Bounds;
use crate::format::ozone::{Entry, Kind, World, line_key};
use crate::play::walk::Level;
use crate::schema::{Problem, rules};
use crate::world::collision::overlap;

const LOWEST_COVER: f32 = 1.5;
/// The heights of doorways that a player fits through, but that are too low.
const DOORWAYS: std::ops::Range<f32> = 2.79..5.49;
const THICKEST_LINTEL: f32 = 3.0;
/// Half the side of the cube at a trigger's first corner.
const CUBE_HALF_SIDE: f32 = 0.5;

/// The highest top at or under `point`.
fn floor_under(level: &Level, point: Vec3) -> Option<f32> {
    let tops = level
        .solids
        .near(Bounds::between(point, point - Vec3::Z * DOORWAYS.end))
        .map(|(solid, ())| solid.max.z);
    tops.filter(|&top| top <= point.z).reduce(f32::max)
}

pub(crate) fn check(level: &Level, world: &World, found: &mut Vec<Problem>) {
    // A box that is already reported for its headroom is not reported again.
    let too_low: Vec<_> = found
        .iter()
        .filter(|it| it.rule == &rules::LOW_HEADROOM)
        .map(|it| it.item)
        .collect();
    for entry in world.entries() {
        let kind = entry.item.kind();
        if kind == Some(Kind::Trigger) {
            found.extend(stray_cube(level, entry));
        } else if kind == Some(Kind::Box) && !too_low.contains(&Some(entry.id)) {
            found.extend(awkward_box(level, entry));
        }
    }
}

fn awkward_box(level: &Level, entry: &Entry) -> Option<Problem> {
    if entry.item.carves() {
        return None;
    }
    let solid = entry.item.collision_box()?;
    high_step(level, entry, solid).or_else(|| low_doorway(level, entry, solid))
}

fn stray_cube(level: &Level, entry: &Entry) -> Option<Problem> {
    let corner = entry.item.first_corner()?;
    let volume = entry.item.corners()?;
    let cube = entry.item.stray_cube()?;
    let others = |area| {
        let solids = level.solids.near(area).map(|&(solid, ())| solid);
        solids.filter(move |&solid| solid != cube)
    };

    let highest_floor = corner.z + 0.45;
    let below = Bounds::between(
        corner.with_z(highest_floor),
        corner - Vec3::Z * DOORWAYS.end,
    );
    let tops = others(below).map(|solid| solid.max.z);
    let floor = tops.filter(|&top| top <= highest_floor).reduce(f32::max)?;
    let above_floor = Bounds {
        min: cube.min.with_z(floor.max(cube.min.z)),
        ..cube
    };
    let is_overhead = cube.min.z >= floor + level.player.height;
    let is_in_wall = others(above_floor).any(|solid| overlap(solid, above_floor).is_some());
    if is_overhead || is_in_wall {
        return None;
    }

    let problem = entry.problem(
        &rules::TRIGGER_CORNER_IN_WALKWAY,
        "the trigger's first corner is where players walk",
    );
    if corner.z != volume.min.z {
        return Some(problem);
    }
    let sunk = joined(&volume.min.with_z(tidy(floor - CUBE_HALF_SIDE)).to_array());
    Some(problem.fixed_by_setting("Sink it into the floor", line_key::MIN.name(), Some(sunk)))
}

/// A top that is a little too high to step on from every side.
fn high_step(level: &Level, entry: &Entry, solid: Bounds) -> Option<Problem> {
    let step = level.player.step;
    let top = solid.centre().with_z(solid.max.z);
    if solid.size().z <= step || level.solids.holds(top + Vec3::Z * 0.2) {
        return None;
    }

    let just_outside = solid.size() / 2.0 + 0.3;
    let beside = [Vec3::X, Vec3::Y, -Vec3::X, -Vec3::Y].map(|side| top + side * just_outside);
    let highest_floor = beside
        .into_iter()
        .filter(|&point| !level.solids.holds(point))
        .filter_map(|point| floor_under(level, point + Vec3::Z * 0.01))
        .reduce(f32::max)?;

    let rise = tidy(top.z - highest_floor);
    let is_neither = rise > step + 1e-3 && rise < LOWEST_COVER;
    is_neither.then(|| {
        let message =
            format!("it rises {rise}: a step is at most {step}, and cover at least {LOWEST_COVER}");
        entry.problem(&rules::NEITHER_STEP_NOR_COVER, message)
    })
}

/// A thin box over a gap, with a solid under or beside each of its ends.
fn low_doorway(level: &Level, entry: &Entry, lintel: Bounds) -> Option<Problem> {
    let size = lintel.size().truncate();
    let under = lintel.centre().with_z(lintel.min.z - 1.0);
    if size.min_element() > THICKEST_LINTEL
        || size.max_element() <= level.player.width
        || level.solids.holds(under)
    {
        return None;
    }
    let height = floor_under(level, under)
        .map(|floor| tidy(lintel.min.z - floor))
        .filter(|it| DOORWAYS.contains(it))?;

    // Over a sill it is a window.
    let sill = lintel.min.z - height;
    let to_side = Vec3::AXES[size.min_position()] * (size.min_element() / 2.0 + 0.3);
    let is_walked_into = |to_side: Vec3| {
        floor_under(level, under + to_side).is_some_and(|floor| floor >= sill - level.player.step)
    };
    if !is_walked_into(to_side) && !is_walked_into(-to_side) {
        return None;
    }

    let to_end = Vec3::AXES[size.max_position()] * size.max_element() / 2.0;
    let has_jamb = |to_end: Vec3| {
        let outer_half = Bounds::between(under + to_end * 0.5, under + to_end * 1.05);
        level.solids.near(outer_half).next().is_some()
    };
    if !has_jamb(to_end) || !has_jamb(-to_end) {
        return None;
    }
    let message = format!("the doorway under it is {height} high, not 5.5");
    Some(entry.problem(&rules::LOW_DOORWAY, message))
}
