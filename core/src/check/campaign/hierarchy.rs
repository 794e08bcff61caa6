//! The game, its campaign and its sectors, and defs that nothing uses.

use crate::base::naming::closest;
use crate::campaign::structure;
use crate::check::context::Context;
use crate::format::ozls::{Def, MODES, Topic, def_key};
use crate::schema::key::Key;
use crate::schema::problem::excerpt;
use crate::schema::{DefType, NameKind, Problem, rules};
use crate::story::hooks::action_for;

pub(crate) fn check(context: &mut Context<'_>) {
    let Some((def, def_type)) = context.typed_def() else {
        return;
    };
    match def_type {
        DefType::Game => {
            only_one(context, def, def_type);
            game_modes(context, def);
        }
        DefType::Campaign => {
            only_one(context, def, def_type);
            campaign_game(context, def);
        }
        DefType::Sector => sector(context, def),
        DefType::Objective | DefType::Trigger => unused(context, def, def_type),
        DefType::Event => {
            let message = format!(
                "the game never runs the event `{}`; use a trigger, or write its statements where it is emitted",
                def.name()
            );
            context.report(def.problem_at_name(&rules::EVENT_NEVER_RUNS, message));
        }
        DefType::Pawn => pawn_stats(context, def),
        DefType::Mission
        | DefType::Weapon
        | DefType::Armor
        | DefType::Consumable
        | DefType::Upgrade
        | DefType::Pickup
        | DefType::Spell
        | DefType::Skill
        | DefType::SkyZone
        | DefType::Light
        | DefType::StaticMesh
        | DefType::SkeletalMesh
        | DefType::ParticleEmitter
        | DefType::WindZone
        | DefType::GameUi
        | DefType::GameType
        | DefType::Projectile => {}
    }
}

fn unused(context: &mut Context<'_>, def: &Def, def_type: DefType) {
    let name = def.name();
    // The event of a world's loading goes to whatever def has the world's name.
    let hears_its_world = action_for(def, Topic::WorldLoad).is_some()
        && context.resolve(NameKind::World, name).is_some();
    if !hears_its_world && context.uses(NameKind::Def(def_type), name).next().is_none() {
        let message = format!("nothing uses the {} `{name}`", def_type.schema().keyword);
        context.report(def.problem_at_name(&rules::UNUSED_DEF, message));
    }
}

fn pawn_stats(context: &mut Context<'_>, def: &Def) {
    if let Some(entry) = def.entries.iter().find(|entry| entry.in_stats) {
        context.report(Problem::new(
            &rules::PAWN_DEF_STATS,
            entry.key_span.clone(),
            "an NPC's stats come from its .cfg, not from here",
        ));
    }
}

fn only_one(context: &mut Context<'_>, def: &Def, def_type: DefType) {
    let mut all = context.defs_of(def_type);
    if let Some((other, _)) = all.find(|&(_, file)| file != context.file) {
        let keyword = def_type.schema().keyword;
        let message = format!("`{other}` is a {keyword} too, and the game uses only one");
        context.report(def.problem_at_name(&rules::GAME_COUNT, message));
    }
}

fn game_modes(context: &mut Context<'_>, def: &Def) {
    let written = def.text(def_key::MODES.name()).unwrap_or_default();
    for mode in def.get(def_key::MODES) {
        if is_mode(mode) {
            continue;
        }
        let mended = |meant: &str| {
            let modes = written
                .split(',')
                .map(|other| if other == mode { meant } else { other });
            modes.collect::<Vec<_>>().join(",")
        };
        context.report(unknown_mode(def, def_key::MODES, mode, mended));
    }
}

fn campaign_game(context: &mut Context<'_>, def: &Def) {
    let Some((_, game)) = context.only(DefType::Game) else {
        return;
    };
    let name = game.name();
    if def.get(def_key::GAME).is_some_and(|named| named != name) {
        let message = format!("the game is `{name}`");
        let problem = def.problem(&rules::WRONG_GAME, def_key::GAME, message);
        context.report(problem.fixed_by_setting(
            format!("Write `{name}`"),
            def_key::GAME.name(),
            Some(name.to_owned()),
        ));
    }
}

pub(crate) fn is_mode(mode: &str) -> bool {
    MODES.iter().any(|known| known.eq_ignore_ascii_case(mode))
}

/// `mended` gives the key's whole value, with the mode that was likely meant in place of `mode`.
pub(crate) fn unknown_mode<T>(
    def: &Def,
    key: Key<Def, T>,
    mode: &str,
    mended: impl FnOnce(&str) -> String,
) -> Problem {
    let message = format!("`{}` is not a game mode", excerpt(mode.as_bytes()));
    let problem = def.problem(&rules::UNKNOWN_MODE, key, message);
    match closest(mode, MODES.iter().copied()) {
        Some(meant) => {
            problem.fixed_by_setting(format!("Write `{meant}`"), key.name(), Some(mended(meant)))
        }
        None => problem,
    }
}

fn sector(context: &mut Context<'_>, def: &Def) {
    let name = def.name().to_owned();
    if def.get(def_key::MISSIONS).next().is_none() {
        let message = format!("the sector `{name}` has no missions");
        context.report(def.problem(&rules::EMPTY_SECTOR, def_key::MISSIONS, message));
    }

    let sectors_key = def_key::SECTORS.name();
    let is_listed = context
        .uses(NameKind::Def(DefType::Sector), &name)
        .any(|(_, _, reference)| reference.key == sectors_key);
    if !is_listed && let Some((campaign, _)) = context.only(DefType::Campaign) {
        let message = format!("the campaign does not list `{name}`");
        let problem = def.problem_at_name(&rules::SECTOR_NOT_IN_CAMPAIGN, message);
        context.report(problem.fixed_by("Add it to the campaign", move |edit, _| {
            structure::change_list(edit, campaign, sectors_key, |list| list.push(name.clone()))
        }));
    }
}
