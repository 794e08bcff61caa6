//! What stands in a walking player's way.

use glam::Vec3;

use super::survey::Grounds;
use crate::base::number::{joined, tidy};
use crate::base::space::Bounds;
use crate::format::ozone::{Entry, Kind, line_key};
use crate::schema::{Problem, rules};
use crate::world::collision::overlap;

const LOWEST_COVER: f32 = 1.5;
/// The heights of doorways that a player fits through, but that are too low.
const DOORWAYS: std::ops::Range<f32> = 2.79..5.49;
const THICKEST_LINTEL: f32 = 3.0;
/// How far beyond the end of the longest lintel its jamb may stand.
const FARTHEST_JAMB: f32 = 3.0;
/// Half the side of the cube at a trigger's first corner.
const CUBE_HALF_SIDE: f32 = 0.5;

/// The highest top at or under `point`.
fn floor_under(grounds: Grounds<'_>, point: Vec3) -> Option<f32> {
    let tops = grounds
        .solids
        .near(Bounds::between(point, point - Vec3::Z * DOORWAYS.end))
        .into_iter()
        .map(|solid| solid.max.z);
    tops.filter(|&top| top <= point.z).reduce(f32::max)
}

pub(super) fn awkward_box(grounds: Grounds<'_>, entry: &Entry) -> Option<Problem> {
    if entry.item.kind() != Some(Kind::Box) || entry.item.carves() {
        return None;
    }
    let solid = entry.item.collision_box()?;
    high_step(grounds, entry, solid).or_else(|| low_doorway(grounds, entry, solid))
}

pub(super) fn stray_cube(grounds: Grounds<'_>, entry: &Entry) -> Option<Problem> {
    let corner = entry.item.first_corner()?;
    let volume = entry.item.corners()?;
    let cube = entry.item.stray_cube()?;
    let others = |area| {
        let solids = grounds.solids.near(area).into_iter();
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
    let is_overhead = cube.min.z >= floor + grounds.player.height;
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
fn high_step(grounds: Grounds<'_>, entry: &Entry, solid: Bounds) -> Option<Problem> {
    let step = grounds.player.step;
    let top = solid.centre().with_z(solid.max.z);
    if solid.size().z <= step || grounds.solids.holds(top + Vec3::Z * 0.2) {
        return None;
    }

    let just_outside = solid.size() / 2.0 + 0.3;
    let beside = [Vec3::X, Vec3::Y, -Vec3::X, -Vec3::Y].map(|side| top + side * just_outside);
    let highest_floor = beside
        .into_iter()
        .filter(|&point| !grounds.solids.holds(point))
        .filter_map(|point| floor_under(grounds, point + Vec3::Z * 0.01))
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
fn low_doorway(grounds: Grounds<'_>, entry: &Entry, lintel: Bounds) -> Option<Problem> {
    let size = lintel.size().truncate();
    let under = lintel.centre().with_z(lintel.min.z - 1.0);
    if size.min_element() > THICKEST_LINTEL
        || size.max_element() <= grounds.player.width
        || grounds.solids.holds(under)
    {
        return None;
    }
    let height = floor_under(grounds, under)
        .map(|floor| tidy(lintel.min.z - floor))
        .filter(|it| DOORWAYS.contains(it))?;

    // Over a sill it is a window.
    let sill = lintel.min.z - height;
    let to_side = Vec3::AXES[size.min_position()] * (size.min_element() / 2.0 + 0.3);
    let is_walked_into = |to_side: Vec3| {
        floor_under(grounds, under + to_side)
            .is_some_and(|floor| floor >= sill - grounds.player.step)
    };
    if !is_walked_into(to_side) && !is_walked_into(-to_side) {
        return None;
    }

    let to_end = Vec3::AXES[size.max_position()] * size.max_element() / 2.0;
    let has_jamb = |to_end: Vec3| {
        let beyond = (to_end * 0.05).clamp_length_max(FARTHEST_JAMB);
        let outer_half = Bounds::between(under + to_end * 0.5, under + to_end + beyond);
        grounds.solids.touching(outer_half).next().is_some()
    };
    if !has_jamb(to_end) || !has_jamb(-to_end) {
        return None;
    }
    let message = format!("the doorway under it is {height} high, not 5.5");
    Some(entry.problem(&rules::LOW_DOORWAY, message))
}
