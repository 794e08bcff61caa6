//! One mission: its world, its way onward, its sector and its mode.

use super::hierarchy::{is_mode, unknown_mode};
use crate::campaign::{portals, structure};
use crate::check::context::Context;
use crate::format::ozls::{Def, def_key};
use crate::format::ozone::{Kind, line_key};
use crate::schema::{DefType, NameKind, rules};

pub(crate) fn check(context: &mut Context<'_>) {
    if let Some(def) = context.def(DefType::Mission) {
        world(context, def);
        sector(context, def);
        mode(context, def);
    }
}

fn world(context: &mut Context<'_>, def: &Def) {
    let Some(name) = def.get(def_key::WORLD) else {
        if def.number(def_key::WORLD.name()).is_none() {
            let (mission, problem) = (
                def.name().to_owned(),
                def.problem(
                    &rules::MISSING_WORLD,
                    "",
                    "the mission has no `world`".to_owned(),
                ),
            );
            context.report(problem.fixed_by(
                format!("Give it the world `{mission}`"),
                move |edit, file| structure::give_world(edit, file, &mission),
            ));
        }
        return;
    };
    let sharers = context
        .uses(NameKind::World, name)
        .filter(|&(file, _, reference)| file != context.file && reference.key == "world");
    if let Some(other) = sharers
        .filter_map(|(_, document, _)| document.def())
        .map(Def::name)
        .min()
    {
        context.report(def.problem(
            &rules::SHARED_WORLD,
            "world",
            format!("the mission `{other}` is played in `{name}` too"),
        ));
    }
    let Some((world_file, world)) = context
        .resolve(NameKind::World, name)
        .and_then(|(file, document)| Some((file, document.world()?)))
    else {
        return;
    };
    if world.of_kind(Kind::PlayerStart).next().is_none() {
        let problem = def.problem(
            &rules::NO_PLAYERSTART,
            "world",
            format!("the world `{name}` has no `playerstart`"),
        );
        context.report(problem.fixed_by("Add one at the origin", move |edit, _| {
            structure::add_lines(edit, world_file, &["playerstart 0 0 0 0"])
        }));
    }
    let onward = def.get(def_key::NEXT).and_then(|next| {
        context
            .def_named(DefType::Mission, next)?
            .get(def_key::WORLD)
    });
    let Some(onward) = onward.filter(|onward| context.resolve(NameKind::World, onward).is_some())
    else {
        return;
    };
    let targets: Vec<_> = world
        .of_kind(Kind::Portal)
        .filter_map(|entry| entry.item.get(line_key::WORLD))
        .collect();
    if targets.iter().all(|target| target != onward) {
        let problem = def.problem(
            &rules::NEXT_WITHOUT_PORTAL,
            "next",
            format!("`{name}` has no portal to `{onward}`, the next mission's world"),
        );
        let onward = onward.to_owned();
        let only = Some(&targets)
            .filter(|targets| targets.len() == 1)
            .map(|targets| targets[0].to_string());
        let label = only
            .as_ref()
            .map_or(format!("Add a portal to `{onward}`"), |only| {
                format!("Send the portal to `{onward}` instead of `{only}`")
            });
        context.report(problem.fixed_by(label, move |edit, _| {
            portals::lead(edit, world_file, only.as_deref(), &onward)
        }));
    }
}

fn sector(context: &mut Context<'_>, def: &Def) {
    let listings = context
        .uses(NameKind::Def(DefType::Mission), def.name())
        .filter(|(_, _, reference)| reference.key == "missions");
    let mut sectors: Vec<&str> = listings
        .filter_map(|(_, document, _)| document.def())
        .map(Def::name)
        .collect();
    sectors.sort_unstable();
    let named = def.get(def_key::SECTOR);
    let mission = def.name().to_owned();
    let problem = |message| def.problem(&rules::SECTOR_MISMATCH, "sector", message);
    context.report(match sectors[..] {
        [only] if named == Some(only) => return,
        [only] => problem(format!(
            "the mission is listed by `{only}`, which its `sector` should name"
        ))
        .fixed_by_setting(format!("Write `{only}`"), "sector", Some(only.to_owned())),
        [first, second, ..] => problem(format!(
            "the mission is listed by `{first}` and again by `{second}`"
        )),
        [] => {
            match named.and_then(|named| context.resolve(NameKind::Def(DefType::Sector), named)) {
                Some((sector, document)) => problem(format!(
                    "`{}` does not list this mission",
                    document.title()
                ))
                .fixed_by("Add it to that sector", move |edit, _| {
                    structure::change_list(edit, sector, "missions", |list| {
                        list.push(mission.clone())
                    })
                }),
                None => problem("no sector lists this mission".to_owned()),
            }
        }
    });
}

fn mode(context: &mut Context<'_>, def: &Def) {
    let Some(mode) = def.get(def_key::MODE) else {
        return;
    };
    if !is_mode(mode) {
        return context.report(unknown_mode(def, "mode", mode, str::to_owned));
    }
    let lacks_mode = |(_, game): &(_, &Def)| {
        game.text(def_key::MODES.name()).is_some()
            && !game
                .get(def_key::MODES)
                .any(|offered| offered.eq_ignore_ascii_case(mode))
    };
    if let Some((game, _)) = context.only(DefType::Game).filter(lacks_mode) {
        let (mode, problem) = (
            mode.to_owned(),
            def.problem(
                &rules::MODE_NOT_IN_GAME,
                "mode",
                format!("`{mode}` is not among the game's `modes`"),
            ),
        );
        context.report(
            problem.fixed_by("Add it to the game's modes", move |edit, _| {
                structure::change_list(edit, game, "modes", |list| list.push(mode.clone()))
            }),
        );
    }
}
