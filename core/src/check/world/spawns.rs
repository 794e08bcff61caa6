//! A world's triggers and portals, against where players appear in it.

use glam::Vec3;

use crate::base::space::Bounds;
use crate::check::context::Context;
use crate::format::ozls::def_key;
use crate::format::ozone::{Entry, Kind, World, line_key};
use crate::schema::{DefType, NameKind, rules};
use crate::world::solids::Solids;

/// How far from the player a fix moves a volume.
const CLEARANCE: f32 = 1.0;

/// Where a player appears in a world.
struct Spawn<'a> {
    eye: Vec3,
    /// The title of the world whose portal leads here; `None` for the player start.
    from: Option<&'a str>,
}

impl Spawn<'_> {
    fn describe(&self) -> String {
        match self.from {
            Some(world) => format!("the arrival from `{world}`"),
            None => "the player start".to_owned(),
        }
    }
}

pub(crate) fn check(context: &mut Context<'_>) {
    let Some(world) = context.document.world() else {
        return;
    };
    check_among(context, world);
}

pub(crate) fn check_among(context: &mut Context<'_>, world: &World) {
    let spawns = spawns(context, world);
    for entry in world.entities() {
        let kind = entry.item.kind();
        if !matches!(kind, Some(Kind::Trigger | Kind::Portal)) {
            continue;
        }
        let Some(volume) = entry.item.corners() else {
            continue;
        };

        if kind == Some(Kind::Portal) {
            portal(context, entry, volume, &spawns);
        } else if entry.item.get(line_key::ONCE) {
            once_trigger(context, entry, volume, &spawns);
        } else {
            repeating_trigger(context, entry, volume, &spawns);
        }
    }
}

/// A portal tests the player's whole body.
fn portal(context: &mut Context<'_>, entry: &Entry, volume: Bounds, spawns: &[Spawn<'_>]) {
    let body = context.settings().player.body_at(Vec3::ZERO);
    if let Some(spawn) = first_touching(volume, body, spawns) {
        let name = entry.item.name().unwrap_or_default();
        let message = format!("the portal to `{name}` holds {}", spawn.describe());
        let problem = entry.problem(&rules::PORTAL_HOLDS_SPAWN, message);
        let shift = way_out(volume, spawn.eye, body.max.x + CLEARANCE);
        context.report(problem.fixed_by_shifting("Move it clear", shift));
    }
}

/// A trigger tests only the player's eye.
fn once_trigger(context: &mut Context<'_>, entry: &Entry, volume: Bounds, spawns: &[Spawn<'_>]) {
    let eye = Bounds::between(Vec3::ZERO, Vec3::ZERO);
    if let Some(spawn) = first_touching(volume, eye, spawns) {
        let name = entry.item.name().unwrap_or_default();
        let message = format!("the `once` trigger `{name}` holds {}", spawn.describe());
        let problem = entry.problem(&rules::ONCE_TRIGGER_HOLDS_SPAWN, message);
        let shift = way_out(volume, spawn.eye, CLEARANCE);
        context.report(problem.fixed_by_shifting("Move it clear", shift));
    }
}

fn repeating_trigger(
    context: &mut Context<'_>,
    entry: &Entry,
    volume: Bounds,
    spawns: &[Spawn<'_>],
) {
    let name = entry.item.name().unwrap_or_default();
    let def = context.def_named(DefType::Trigger, &name);
    let once_in_def = def.and_then(|def| def.get(def_key::ONCE));
    if once_in_def.is_some_and(|once| once != 0.0) {
        let message = format!("`{name}` says `once = 1`, but this line does not say `once`");
        let problem = entry.problem(&rules::ONCE_NOT_ON_LINE, message);
        context.report(problem.fixed_by_setting(
            "Add `once` to the line",
            line_key::ONCE.name(),
            Some("true".to_owned()),
        ));
    }

    let start = spawns.first().filter(|spawn| spawn.from.is_none());
    if start.is_some_and(|start| volume.contains(start.eye)) {
        let message = format!("the trigger `{name}` holds the player start");
        context.report(entry.problem(&rules::TRIGGER_HOLDS_START, message));
    }
}

/// The first spawn at which `body`, a box around the eye, touches the volume.
fn first_touching<'a>(
    volume: Bounds,
    body: Bounds,
    spawns: &'a [Spawn<'a>],
) -> Option<&'a Spawn<'a>> {
    spawns
        .iter()
        .find(|spawn| volume.touches(body.map(|corner| corner + spawn.eye)))
}

/// The shortest level move, in whole units, that leaves `clearance` between the volume and `point`.
fn way_out(volume: Bounds, point: Vec3, clearance: f32) -> Vec3 {
    let forward = (point + clearance - volume.min).ceil();
    let backward = (point - clearance - volume.max).floor();
    let moves = [
        Vec3::X * forward.x,
        Vec3::X * backward.x,
        Vec3::Y * forward.y,
        Vec3::Y * backward.y,
    ];
    moves
        .into_iter()
        .min_by(|a, b| a.length().total_cmp(&b.length()))
        .unwrap_or_default()
}

/// The player start, then the arrivals from other worlds.
fn spawns<'a>(context: &Context<'a>, world: &World) -> Vec<Spawn<'a>> {
    let mut spawns = Vec::new();
    let start = world.of_kind(Kind::PlayerStart).next();
    if let Some(feet) = start.and_then(|entry| entry.item.location()) {
        let eye = feet + Vec3::Z * context.settings().player.eye;
        spawns.push(Spawn { eye, from: None });
    }
    spawns.extend(arrivals(context, world));
    spawns
}

/// The spawns that other worlds' portals lead to.
fn arrivals<'a>(context: &Context<'a>, world: &World) -> Vec<Spawn<'a>> {
    let Some(name) = context.document.path().world_folder() else {
        return Vec::new();
    };
    let eye_height = context.settings().player.eye;

    let mut arrivals = Vec::new();
    let mut solids = None;
    for (_, from, reference) in context.uses(NameKind::World, name) {
        if let Some(entry) = reference.item.and_then(|id| from.world()?.entry(id))
            && entry.item.kind() == Some(Kind::Portal)
            && let Some(written) = entry.item.get(line_key::SPAWN)
        {
            arrivals.push(Spawn {
                eye: standing(
                    solids.get_or_insert_with(|| world.solids()),
                    written,
                    eye_height,
                ),
                from: Some(from.title()),
            });
        }
    }
    arrivals.sort_by_cached_key(Spawn::describe);
    arrivals
}

/// An arrival that is too low has an error of its own, and is judged here as it will be once raised.
fn standing(solids: &Solids, eye: Vec3, eye_height: f32) -> Vec3 {
    let under_eye = solids.touching(Bounds::between(eye, eye - Vec3::Z * eye_height));
    let floors = under_eye.filter(|solid| solid.max.z <= eye.z);
    let eye_heights = floors.map(|floor| floor.max.z + eye_height);
    eye.with_z(eye_heights.fold(eye.z, f32::max))
}
