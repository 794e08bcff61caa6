//! Objectives, by themselves and against the worlds of the missions that use them.

use std::collections::HashSet;

use crate::base::{FileId, Refusal, Target};
use crate::campaign::structure;
use crate::check::context::Context;
use crate::format::Reference;
use crate::format::ozls::{Def, Goal, Opcode, def_key};
use crate::format::ozone::World;
use crate::project::Edit;
use crate::schema::problem::excerpt;
use crate::schema::{DefType, NameKind, Problem, rules};
use crate::story::spawns::opcode_for;
use crate::values::properties;

pub(crate) fn check(context: &mut Context<'_>) {
    if let Some(def) = context.def(DefType::Objective) {
        count(context, def);
        type_and_target(context, def);
    }
    if let Some(def) = context.def(DefType::Mission) {
        mission(context, def);
    }
}

fn count(context: &mut Context<'_>, def: &Def) {
    let key = def_key::COUNT.name();
    let is_written = def
        .entries
        .iter()
        .any(|entry| entry.key == key && entry.counts_as_stat());
    let count = def.get(def_key::COUNT);
    let is_bad = count.is_none_or(|count| count < 1.0 || count.fract() != 0.0);
    if !is_written || !is_bad {
        return;
    }

    let mended = count
        .filter(|count| count.is_finite())
        .map_or(1.0, |count| count.ceil().max(1.0));
    let message = "`count` must be a whole number, 1 or more";
    let problem = def.problem(&rules::BAD_COUNT, def_key::COUNT, message);
    let label = format!("Write {mended}");
    context.report(problem.fixed_by_setting(label, key, Some(mended.to_string())));
}

fn type_and_target(context: &mut Context<'_>, def: &Def) {
    match (def.get(def_key::TYPE), Goal::of(def)) {
        (Some("kill" | "collect"), Some(goal)) => {
            if let Some(target) = goal.target
                && !context.is_placed(goal.name_kind(), target)
                && !is_used_by(context, goal.name_kind(), target, opcode_for(goal.kind))
            {
                let message = format!(
                    "`{}` counts the {} `{}`, which no world places",
                    def.name(),
                    goal.name_kind().label(),
                    excerpt(target.as_bytes())
                );
                let rule = &rules::OBJECTIVE_SHORT_OF_TARGETS;
                context.report(def.problem(rule, def_key::TARGET, message));
            }
        }
        (Some("reach"), _) => {
            let kind = NameKind::Def(DefType::Objective);
            if !is_used_by(context, kind, def.name(), Opcode::Objective) {
                let message = "only a script's `objective` line advances `reach`, and none names this objective; the recipe Place to reach writes both";
                context.report(def.problem(&rules::OBJECTIVE_TYPE, def_key::TYPE, message));
            }
        }
        (Some(other), _) => {
            let other = excerpt(other.as_bytes());
            let message = format!("the game advances only `kill` and `collect`, not `{other}`");
            context.report(def.problem(&rules::OBJECTIVE_TYPE, def_key::TYPE, message));
        }
        (None, _) => {
            let target = def.get(def_key::TARGET);
            let counts_pickups = target.is_some_and(|it| context.is_placed(NameKind::Pickup, it));
            let meant = if counts_pickups { "collect" } else { "kill" };
            let message = "the objective has no `type`";
            let problem = def.problem(&rules::OBJECTIVE_TYPE, def_key::TYPE, message);
            context.report(problem.fixed_by_setting(
                format!("Write `{meant}`"),
                def_key::TYPE.name(),
                Some(meant.to_owned()),
            ));
        }
    }
}

/// Whether some script gives the name to this opcode.
fn is_used_by(context: &Context<'_>, kind: NameKind, name: &str, opcode: Opcode) -> bool {
    let mut uses = context.uses(kind, name);
    uses.any(|(_, _, reference)| reference.key == opcode.name())
}

fn mission(context: &mut Context<'_>, def: &Def) {
    if def.get(def_key::OBJECTIVES).next().is_none() {
        let message = format!("the mission `{}` has no objectives", def.name());
        context.report(def.problem(&rules::NO_OBJECTIVES, def_key::OBJECTIVES, message));
    }

    let world = def.get(def_key::WORLD).and_then(|name| {
        let (_, document) = context.resolve(NameKind::World, name)?;
        Some((name, document.world()?))
    });
    let mut seen = HashSet::new();
    for reference in context.document.references() {
        if reference.key != def_key::OBJECTIVES.name() {
            continue;
        }
        let is_repeat = !seen.insert(&reference.name);
        if is_repeat {
            let message = format!("`{}` is listed twice", reference.name);
            let problem = reference.problem(&rules::REPEATED_OBJECTIVE, message);
            context.report(problem.fixed_by("Remove the repeats", remove_repeats));
        } else if let Some((world_name, world)) = world
            && let Some(problem) = short_of_targets(context, reference, world_name, world)
        {
            context.report(problem);
        }
    }
}

fn remove_repeats(edit: &mut Edit<'_>, mission: FileId) -> Result<(), Refusal> {
    let mut seen = HashSet::new();
    structure::change_list(edit, mission, def_key::OBJECTIVES.name(), |list| {
        list.retain(|name| seen.insert(name.clone()))
    })
}

/// The problem of a listed objective that counts more than the mission's world holds.
fn short_of_targets(
    context: &Context<'_>,
    reference: &Reference,
    world_name: &str,
    world: &World,
) -> Option<Problem> {
    let name = &reference.name;
    let (file, objective) = context.resolve(reference.kind, name)?;
    let goal = Goal::of(objective.def()?)?;
    let on_lines = goal.placed_in(world);
    if on_lines >= goal.count {
        return None;
    }
    let trigger_named =
        |name: &str| Some(context.resolve(NameKind::Def(DefType::Trigger), name)?.1);
    let placed = on_lines + goal.spawned_in(world, trigger_named);
    if placed >= goal.count {
        return None;
    }

    let message = format!(
        "`{name}` needs {} {}, and `{world_name}` has {placed}",
        goal.count,
        goal.noun()
    );
    let problem = reference.problem(&rules::OBJECTIVE_SHORT_OF_TARGETS, message);
    // Lowering a count that other missions share would change those too.
    let can_lower = placed > 0 && context.uses(reference.kind, name).count() == 1;
    if !can_lower {
        return Some(problem);
    }
    let label = format!("Lower its count to {placed}");
    Some(problem.fixed_by(label, move |edit, _| {
        let key = def_key::COUNT.name();
        properties::set(edit, Target::file(file), key, Some(&placed.to_string()))
    }))
}
