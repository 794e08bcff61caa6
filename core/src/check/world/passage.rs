//! What stands in a walking player's way.

use glam::Vec3;

use crate::base::job::Progress;
use crate::base::number::{joined, tidy};
use crate::base::space::Bounds;
use crate::check::context::Context;
use crate::format::ozone::{Entry, Kind, World, line_key};
use crate::play::walk::{Exploration, Goal, Level, Search};
use crate::schema::NameKind;
use crate::schema::{Problem, rules};
use crate::world::collision::overlap;

const LOWEST_COVER: f32 = 1.5;
const DOORWAYS: std::ops::Range<f32> = 2.79..5.49;
const THICKEST_LINTEL: f32 = 3.0;
/// A larger part of a world is left to `playtest`, so that checking stays quick.
const MAX_PLACES: usize = 4000;

/// The highest top at or under `point`.
fn floor_under(level: &Level, point: Vec3) -> Option<f32> {
    let tops = level
        .solids
        .near(Bounds::between(point, point - Vec3::Z * DOORWAYS.end))
        .map(|(solid, ())| solid.max.z);
    tops.filter(|&top| top <= point.z).reduce(f32::max)
}

pub(crate) fn check(level: &Level, world: &World, found: &mut Vec<Problem>) {
    let too_low: Vec<_> = found
        .iter()
        .filter(|it| it.rule == &rules::LOW_HEADROOM)
        .map(|it| it.item)
        .collect();
    for entry in world.entries() {
        found.extend(match entry.item.kind() {
            Some(Kind::Trigger) => stray_cube(level, entry),
            Some(Kind::Box) if !too_low.contains(&Some(entry.id)) => {
                let solid = entry.item.collision_box().filter(|_| !entry.item.carves());
                solid.and_then(|solid| {
                    high_step(level, entry, solid).or_else(|| low_doorway(level, entry, solid))
                })
            }
            _ => None,
        });
    }
}

fn stray_cube(level: &Level, entry: &Entry) -> Option<Problem> {
    let corner = entry.item.first_corner()?;
    let volume = entry.item.corners()?;
    let floor = floor_under(level, corner + Vec3::Z * 0.45)
        .filter(|floor| corner.z - 0.5 < floor + level.player.height)?;
    let above_floor = Bounds {
        min: (corner - 0.5).with_z(floor.max(corner.z - 0.5)),
        max: corner + 0.5,
    };
    if level
        .solids
        .near(above_floor)
        .any(|(solid, ())| overlap(*solid, above_floor).is_some())
    {
        return None;
    }
    let problem = entry.problem(
        &rules::TRIGGER_CORNER_IN_WALKWAY,
        "the trigger's first corner is where players walk",
    );
    let sunk = joined(&volume.min.with_z(tidy(floor - 0.5)).to_array());
    Some(if corner.z == volume.min.z {
        problem.fixed_by_setting("Sink it into the floor", "min", Some(sunk))
    } else {
        problem
    })
}

/// A top that is a little too high to step on from every side.
fn high_step(level: &Level, entry: &Entry, solid: Bounds) -> Option<Problem> {
    let top = solid.centre().with_z(solid.max.z);
    let half = solid.size() / 2.0 + 0.3;
    if solid.size().z <= level.player.step || level.solids.holds(top + Vec3::Z * 0.2) {
        return None;
    }
    let beside = [Vec3::X, Vec3::Y, -Vec3::X, -Vec3::Y]
        .map(|side| top + side * half)
        .into_iter();
    let floor = beside
        .filter(|&at| !level.solids.holds(at))
        .filter_map(|at| floor_under(level, at + Vec3::Z * 0.01));
    let rise = tidy(top.z - floor.reduce(f32::max)?);
    (rise > level.player.step + 1e-3 && rise < LOWEST_COVER).then(|| {
        let message = format!(
            "it rises {rise}: a step is at most {}, and cover at least {LOWEST_COVER}",
            level.player.step
        );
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
    let end = Vec3::AXES[size.max_position()] * size.max_element() / 2.0;
    let has_jamb = |end| {
        level
            .solids
            .near(Bounds::between(under + end * 0.5, under + end * 1.05))
            .next()
            .is_some()
    };
    (has_jamb(end) && has_jamb(-end)).then(|| {
        entry.problem(
            &rules::LOW_DOORWAY,
            format!("the doorway under it is {height} high, not 5.5"),
        )
    })
}

/// Each portal whose player arrives stuck, or with no way to any portal of that world.
pub(crate) fn arrivals(context: &mut Context<'_>, world: &World) {
    let player = context.settings().player;
    for entry in world.of_kind(Kind::Portal) {
        let (name, Some(eye)) = (
            entry.item.get(line_key::WORLD).unwrap_or_default(),
            entry.item.get(line_key::SPAWN),
        ) else {
            continue;
        };
        let target = context
            .resolve(NameKind::World, &name)
            .and_then(|(_, it)| it.world());
        let Some(target) = target.filter(|_| eye.is_finite()) else {
            continue;
        };
        let level = Level::new(target, player, None);
        let start = level.arrive(eye);
        let place = format!("{} {} {} in `{name}`", eye.x, eye.y, eye.z);
        if level.holds(&start) {
            context.report(entry.problem(
                &rules::ARRIVAL_IN_SOLID,
                format!("the arrival, at {place}, is inside a brush"),
            ));
            continue;
        }
        let exits = target
            .of_kind(Kind::Portal)
            .filter_map(|portal| portal.item.bounds());
        let goals: Vec<_> = exits
            .map(|volume| Goal::touching(volume, player, true))
            .collect();
        if goals.is_empty() || target.of_kind(Kind::Heightmap).next().is_some() {
            continue;
        }
        let search = Search {
            level: &level,
            start,
            goals: &goals,
            way_back: None,
            is_hasty: true,
            most_places: MAX_PLACES,
        };
        let is_open = |found: &Exploration| {
            !found.is_exhaustive
                || found.places.is_empty()
                || found.reached.iter().any(Option::is_some)
        };
        if search
            .run(&Progress::default(), is_open)
            .is_ok_and(|found| !is_open(&found))
        {
            context.report(entry.problem(
                &rules::ARRIVAL_CUT_OFF,
                format!("no portal can be reached from {place}"),
            ));
        }
    }
}
