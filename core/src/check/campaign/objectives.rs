//! Objectives, by themselves and against the worlds of the missions that use them.

use std::collections::HashSet;

use crate::base::Target;
use crate::campaign::structure;
use crate::check::context::Context;
use crate::format::ozls::{Def, Goal, def_key};
use crate::project::Edit;
use crate::schema::problem::excerpt;
use crate::schema::{DefType, NameKind, rules};
use crate::values::properties;

pub(crate) fn check(context: &mut Context<'_>) {
    if let Some(def) = context.def(DefType::Objective) {
        objective(context, def);
    }
    if let Some(def) = context.def(DefType::Mission) {
        mission(context, def);
    }
}

fn objective(context: &mut Context<'_>, def: &Def) {
    let is_written = def
        .entries
        .iter()
        .any(|entry| entry.key == "count" && entry.counts_as_stat());
    if is_written
        && def
            .get(def_key::COUNT)
            .is_none_or(|count| count < 1.0 || count.fract() != 0.0)
    {
        let mended = def
            .get(def_key::COUNT)
            .filter(|count| count.is_finite())
            .map_or(1.0, |count| count.ceil().max(1.0));
        let problem = def.problem(
            &rules::BAD_COUNT,
            "count",
            "`count` must be a whole number, 1 or more".to_owned(),
        );
        context.report(problem.fixed_by_setting(
            format!("Write {mended}"),
            "count",
            Some(mended.to_string()),
        ));
    }
    match (def.get(def_key::TYPE), Goal::of(def)) {
        (Some("kill" | "collect"), Some(goal)) => {
            if let Some(target) = goal
                .target
                .filter(|target| !context.is_placed(goal.name_kind(), target))
            {
                let message = format!(
                    "`{}` counts the {} `{}`, which no world places",
                    def.name(),
                    goal.name_kind().label(),
                    excerpt(target.as_bytes())
                );
                context.report(def.problem(&rules::OBJECTIVE_SHORT_OF_TARGETS, "target", message));
            }
        }
        (Some(other), _) => context.report(def.problem(
            &rules::OBJECTIVE_TYPE,
            "type",
            format!(
                "the game advances only `kill` and `collect`, not `{}`",
                excerpt(other.as_bytes())
            ),
        )),
        (None, _) => {
            let meant = if def
                .get(def_key::TARGET)
                .is_some_and(|target| context.is_placed(NameKind::Pickup, target))
            {
                "collect"
            } else {
                "kill"
            };
            let problem = def.problem(
                &rules::OBJECTIVE_TYPE,
                "type",
                "the objective has no `type`".to_owned(),
            );
            context.report(problem.fixed_by_setting(
                format!("Write `{meant}`"),
                "type",
                Some(meant.to_owned()),
            ));
        }
    }
}

fn mission(context: &mut Context<'_>, def: &Def) {
    if def.get(def_key::OBJECTIVES).next().is_none() {
        context.report(def.problem(
            &rules::NO_OBJECTIVES,
            "objectives",
            format!("the mission `{}` has no objectives", def.name()),
        ));
    }
    let world = def
        .get(def_key::WORLD)
        .and_then(|name| Some((name, context.resolve(NameKind::World, name)?.1.world()?)));
    let mut seen = HashSet::new();
    for reference in context
        .document
        .references()
        .iter()
        .filter(|reference| reference.key == "objectives")
    {
        let name = &reference.name;
        if !seen.insert(name) {
            let problem = reference.problem(
                &rules::REPEATED_OBJECTIVE,
                format!("`{name}` is listed twice"),
            );
            context.report(problem.fixed_by("Remove the repeats", |edit, file| {
                let mut seen = HashSet::new();
                structure::change_list(edit, file, "objectives", |list| {
                    list.retain(|name| seen.insert(name.clone()))
                })
            }));
            continue;
        }
        let (Some((world_name, world)), Some((file, objective))) =
            (world, context.resolve(reference.kind, name))
        else {
            continue;
        };
        let Some(goal) = objective.def().and_then(Goal::of) else {
            continue;
        };
        let placed = goal.placed_in(world);
        if placed < goal.count {
            let message = format!(
                "`{name}` needs {} {}, and `{world_name}` has {placed}",
                goal.count,
                goal.noun()
            );
            let problem = reference.problem(&rules::OBJECTIVE_SHORT_OF_TARGETS, message);
            // Lowering a count that other missions share would change those too.
            let is_clear = placed > 0 && context.uses(reference.kind, name).count() == 1;
            let lower = move |edit: &mut Edit<'_>, _| {
                properties::set(edit, Target::file(file), "count", Some(&placed.to_string()))
            };
            context.report(if is_clear {
                problem.fixed_by(format!("Lower its count to {placed}"), lower)
            } else {
                problem
            });
        }
    }
}
