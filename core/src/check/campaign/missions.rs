//! One mission: its world, its way onward, its sector and its mode.

use super::hierarchy::{is_mode, unknown_mode};
use crate::base::FileId;
use crate::campaign::{portals, structure};
use crate::check::context::Context;
use crate::format::ozls::{Def, def_key};
use crate::format::ozone::{Kind, World, line_key};
use crate::schema::{DefType, NameKind, Problem, rules};

pub(crate) fn check(context: &mut Context<'_>) {
    if let Some(def) = context.def(DefType::Mission) {
        world(context, def);
        sector(context, def);
        mode(context, def);
    }
}

/// The world that a mission is played in.
struct MissionWorld<'a> {
    name: &'a str,
    file: FileId,
    lines: &'a World,
}

fn world(context: &mut Context<'_>, def: &Def) {
    let Some(name) = def.get(def_key::WORLD) else {
        no_world(context, def);
        return;
    };
    shared_world(context, def, name);

    if let Some((file, document)) = context.resolve(NameKind::World, name)
        && let Some(lines) = document.world()
    {
        let world = MissionWorld { name, file, lines };
        player_start(context, def, &world);
        onward_portal(context, def, &world);
    }
}

fn no_world(context: &mut Context<'_>, def: &Def) {
    // A name that the game reads as a number has a rule of its own.
    if def.number(def_key::WORLD.name()).is_some() {
        return;
    }
    let mission = def.name().to_owned();
    let problem = def.problem_at_name(&rules::MISSING_WORLD, "the mission has no `world`");
    let label = format!("Give it the world `{mission}`");
    context.report(problem.fixed_by(label, move |edit, file| {
        structure::give_world(edit, file, &mission)
    }));
}

fn shared_world(context: &mut Context<'_>, def: &Def, name: &str) {
    if let Some(other) = context.other_mission_in(name) {
        let message = format!("the mission `{other}` is played in `{name}` too");
        context.report(def.problem(&rules::SHARED_WORLD, def_key::WORLD, message));
    }
}

fn player_start(context: &mut Context<'_>, def: &Def, world: &MissionWorld<'_>) {
    if world.lines.of_kind(Kind::PlayerStart).next().is_some() {
        return;
    }
    let message = format!("the world `{}` has no `playerstart`", world.name);
    let problem = def.problem(&rules::NO_PLAYERSTART, def_key::WORLD, message);
    let file = world.file;
    context.report(problem.fixed_by("Add one at the origin", move |edit, _| {
        structure::add_lines(edit, file, &["playerstart 0 0 0 0"])
    }));
}

/// The world of the next mission, if both exist.
fn onward_world<'a>(context: &Context<'a>, def: &Def) -> Option<&'a str> {
    let next = context.def_named(DefType::Mission, def.get(def_key::NEXT)?)?;
    let name = next.get(def_key::WORLD)?;
    context.resolve(NameKind::World, name)?;
    Some(name)
}

fn onward_portal(context: &mut Context<'_>, def: &Def, world: &MissionWorld<'_>) {
    let Some(onward) = onward_world(context, def) else {
        return;
    };
    let targets: Vec<_> = world
        .lines
        .of_kind(Kind::Portal)
        .filter_map(|entry| entry.item.get(line_key::WORLD))
        .collect();
    if targets.iter().any(|target| target == onward) {
        return;
    }

    let name = world.name;
    let message = format!("`{name}` has no portal to `{onward}`, the next mission's world");
    let problem = def.problem(&rules::NEXT_WITHOUT_PORTAL, def_key::NEXT, message);
    let only_target = match &targets[..] {
        [only] => Some(only.to_string()),
        _ => None,
    };
    let label = match &only_target {
        Some(only) => format!("Send the portal to `{onward}` instead of `{only}`"),
        None => format!("Add a portal to `{onward}`"),
    };
    let file = world.file;
    let onward = onward.to_owned();
    context.report(problem.fixed_by(label, move |edit, _| {
        portals::lead(edit, file, only_target.as_deref(), &onward)
    }));
}

fn sector(context: &mut Context<'_>, def: &Def) {
    let listings = context
        .uses(NameKind::Def(DefType::Mission), def.name())
        .filter(|(_, _, reference)| reference.key == def_key::MISSIONS.name());
    let mut sectors: Vec<&str> = listings
        .filter_map(|(_, document, _)| document.def())
        .map(Def::name)
        .collect();
    sectors.sort_unstable();

    let problem = match sectors[..] {
        [] => unlisted(context, def),
        [only] if def.get(def_key::SECTOR) == Some(only) => return,
        [only] => {
            let message =
                format!("the mission is listed by `{only}`, which its `sector` should name");
            sector_mismatch(def, message).fixed_by_setting(
                format!("Write `{only}`"),
                def_key::SECTOR.name(),
                Some(only.to_owned()),
            )
        }
        [first, second, ..] => {
            let message = format!("the mission is listed by `{first}` and again by `{second}`");
            sector_mismatch(def, message)
        }
    };
    context.report(problem);
}

fn sector_mismatch(def: &Def, message: impl Into<String>) -> Problem {
    def.problem(&rules::SECTOR_MISMATCH, def_key::SECTOR, message)
}

fn unlisted(context: &Context<'_>, def: &Def) -> Problem {
    let named = def.get(def_key::SECTOR);
    let sector = named.and_then(|name| context.resolve(NameKind::Def(DefType::Sector), name));
    let Some((sector, document)) = sector else {
        return sector_mismatch(def, "no sector lists this mission");
    };

    let message = format!("`{}` does not list this mission", document.title());
    let mission = def.name().to_owned();
    sector_mismatch(def, message).fixed_by("Add it to that sector", move |edit, _| {
        let key = def_key::MISSIONS.name();
        structure::change_list(edit, sector, key, |list| list.push(mission.clone()))
    })
}

fn mode(context: &mut Context<'_>, def: &Def) {
    let Some(mode) = def.get(def_key::MODE) else {
        return;
    };
    if !is_mode(mode) {
        context.report(unknown_mode(def, def_key::MODE, mode, str::to_owned));
        return;
    }

    let Some((game_file, game)) = context.only(DefType::Game) else {
        return;
    };
    let modes_key = def_key::MODES.name();
    let lists_modes = game.text(modes_key).is_some();
    let offers_mode = game
        .get(def_key::MODES)
        .any(|offered| offered.eq_ignore_ascii_case(mode));
    if lists_modes && !offers_mode {
        let message = format!("`{mode}` is not among the game's `modes`");
        let problem = def.problem(&rules::MODE_NOT_IN_GAME, def_key::MODE, message);
        let mode = mode.to_owned();
        context.report(
            problem.fixed_by("Add it to the game's modes", move |edit, _| {
                structure::change_list(edit, game_file, modes_key, |list| list.push(mode.clone()))
            }),
        );
    }
}
