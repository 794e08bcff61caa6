//! The game, its campaign and its sectors, and defs that nothing uses.

use crate::base::naming::closest;
use crate::base::text::Splice;
use crate::campaign::structure;
use crate::check::context::Context;
use crate::format::ozls::{Def, MODES, Reading, def_key};
use crate::schema::field::{Value, ValueKind};
use crate::schema::problem::excerpt;
use crate::schema::{DefType, NameKind, Problem, rules};

pub(crate) fn check(context: &mut Context<'_>) {
    let Some((def, def_type)) = context
        .document
        .def()
        .and_then(|def| Some((def, def.def_type()?)))
    else {
        return;
    };
    let name = def.name();
    if def_type.is_hierarchy() {
        stats(context, def, def_type);
    }
    match def_type {
        DefType::Game | DefType::Campaign => top(context, def, def_type),
        DefType::Sector => sector(context, def),
        DefType::Objective | DefType::Trigger
            if context.uses(NameKind::Def(def_type), name).next().is_none() =>
        {
            context.report(def.problem(
                &rules::UNUSED_DEF,
                "",
                format!("nothing uses the {} `{name}`", def_type.schema().keyword),
            ));
        }
        DefType::Event => context.report(def.problem(
            &rules::EVENT_NEVER_RUNS,
            "",
            format!("the game never runs the event `{name}`"),
        )),
        DefType::Pawn if let Some(entry) = def.entries.iter().find(|entry| entry.in_stats) => {
            context.report(Problem::new(
                &rules::PAWN_DEF_STATS,
                entry.key_span.clone(),
                "an NPC's stats come from its .cfg, not from here",
            ));
        }
        _ => {}
    }
}

/// Values that the engine files under the wrong kind, and so never finds.
fn stats(context: &mut Context<'_>, def: &Def, def_type: DefType) {
    for entry in def
        .entries
        .iter()
        .filter(|entry| entry.in_stats && !entry.erased)
    {
        let field = def.field(&entry.key).0;
        let span = entry.value_span.clone();
        if def_type.schema().actions.contains(&entry.key.as_str()) {
            context.report(Problem::new(
                &rules::UNKNOWN_KEY,
                entry.key_span.clone(),
                format!("`{}` is an action, and does nothing as a stat", entry.key),
            ));
        } else if let (Reading::Text(word), ValueKind::Toggle | ValueKind::Integer) =
            (&entry.reading, field.kind)
            && field.key != "count"
            && !word.starts_with('"')
        {
            let problem = Problem::new(
                &rules::BAD_NUMBER,
                span.clone(),
                format!(
                    "`{}` takes a number, so `{}` counts as absent",
                    field.key,
                    excerpt(word.as_bytes())
                ),
            );
            context.report(match field.kind.parse(word) {
                Ok(Value::Toggle(on)) => problem.fixed_by_splices(
                    format!("Write {}", u8::from(on)),
                    vec![Splice::replace(span, u8::from(on).to_string())],
                ),
                _ => problem,
            });
        }
    }
}

fn top(context: &mut Context<'_>, def: &Def, def_type: DefType) {
    if let Some((other, _)) = context
        .defs_of(def_type)
        .find(|&(_, file)| file != context.file)
    {
        let message = format!(
            "`{other}` is a {} too, and the game uses only one",
            def_type.schema().keyword
        );
        context.report(def.problem(&rules::GAME_COUNT, "", message));
    }
    for mode in def
        .get(def_key::MODES)
        .filter(|_| def_type == DefType::Game)
    {
        if !is_mode(mode) {
            let all = def.text(def_key::MODES.name()).unwrap_or_default();
            let mended = |meant: &str| {
                all.split(',')
                    .map(|other| if other == mode { meant } else { other })
                    .collect::<Vec<_>>()
                    .join(",")
            };
            context.report(unknown_mode(def, "modes", mode, mended));
        }
    }
    if let Some((_, game)) = context.only(DefType::Game).filter(|(_, game)| {
        def_type == DefType::Campaign
            && def
                .get(def_key::GAME)
                .is_some_and(|named| named != game.name())
    }) {
        let problem = def.problem(
            &rules::WRONG_GAME,
            "game",
            format!("the game is `{}`", game.name()),
        );
        context.report(problem.fixed_by_setting(
            format!("Write `{}`", game.name()),
            "game",
            Some(game.name().to_owned()),
        ));
    }
}

pub(crate) fn is_mode(mode: &str) -> bool {
    MODES.iter().any(|known| known.eq_ignore_ascii_case(mode))
}

pub(crate) fn unknown_mode(
    def: &Def,
    key: &'static str,
    mode: &str,
    mended: impl FnOnce(&str) -> String,
) -> Problem {
    let problem = def.problem(
        &rules::UNKNOWN_MODE,
        key,
        format!("`{}` is not a game mode", excerpt(mode.as_bytes())),
    );
    match closest(mode, MODES.iter().copied()) {
        Some(meant) => {
            problem.fixed_by_setting(format!("Write `{meant}`"), key, Some(mended(meant)))
        }
        None => problem,
    }
}

fn sector(context: &mut Context<'_>, def: &Def) {
    let name = def.name().to_owned();
    if def.get(def_key::MISSIONS).next().is_none() {
        context.report(def.problem(
            &rules::EMPTY_SECTOR,
            "missions",
            format!("the sector `{name}` has no missions"),
        ));
    }
    if context
        .uses(NameKind::Def(DefType::Sector), &name)
        .all(|(_, _, reference)| reference.key != "sectors")
        && let Some((campaign, _)) = context.only(DefType::Campaign)
    {
        let problem = def.problem(
            &rules::SECTOR_NOT_IN_CAMPAIGN,
            "",
            format!("the campaign does not list `{name}`"),
        );
        context.report(problem.fixed_by("Add it to the campaign", move |edit, _| {
            structure::change_list(edit, campaign, "sectors", |list| list.push(name.clone()))
        }));
    }
}
