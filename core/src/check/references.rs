//! References that lead nowhere.

use super::context::Context;
use crate::base::number;
use crate::base::text::Splice;
use crate::campaign::structure;
use crate::format::Reference;
use crate::format::references::SCRIPT_OF_NPC;
use crate::schema::problem::excerpt;
use crate::schema::{DefType, NameKind, Namespace, Problem, Rule, rules};

/// Past this many in a file, no likely slip is looked for.
const MAX_GUESSES: usize = 20;

pub(crate) fn check(context: &mut Context<'_>) {
    let mut dangling_count = 0;
    for reference in context.document.references() {
        let Some(rule) = reference.when_missing else {
            continue;
        };
        if is_numeric_stat(context, reference) {
            let name = excerpt(reference.name.as_bytes());
            let message = format!("the game reads `{name}` as a number, not as a name");
            context.report(reference.problem(&rules::UNUSABLE_NAME, message));
        } else if context.resolve(reference.kind, &reference.name).is_none() {
            dangling_count += 1;
            let problem = dangling(context, reference, rule, dangling_count <= MAX_GUESSES);
            context.report(problem);
        }
    }
}

fn is_numeric_stat(context: &Context<'_>, reference: &Reference) -> bool {
    number::whole_float(reference.name.as_bytes()).is_some()
        && context.document.def().is_some_and(|def| {
            def.entries
                .iter()
                .any(|entry| entry.in_stats && entry.value_span == reference.span)
        })
}

/// The problem of a reference that leads nowhere. Its fix writes a similar name, or creates what is named.
fn dangling(
    context: &Context<'_>,
    reference: &Reference,
    rule: &'static Rule,
    may_guess: bool,
) -> Problem {
    let name = excerpt(reference.name.as_bytes());
    let wanted = reference.kind.label();
    let namesakes = context.definitions(Namespace::Def, &reference.name);
    let other_type = namesakes.iter().find_map(|definition| definition.def_type);
    let message = if let Some(other_type) = other_type
        && matches!(reference.kind, NameKind::Def(_))
    {
        let keyword = other_type.schema().keyword;
        format!("`{name}` is a def of type `{keyword}`, not {wanted}")
    } else {
        format!("there is no {wanted} `{name}`")
    };
    let problem = reference.problem(rule, message);

    // This reference is the def's own name, which only a rename can change.
    if reference.key == SCRIPT_OF_NPC.key {
        return problem;
    }
    if may_guess && let Some(meant) = context.likely_name(reference.kind, &reference.name) {
        let splice = Splice::replace(reference.span.clone(), meant);
        return problem.fixed_by_splices(format!("Write `{meant}`"), vec![splice]);
    }

    let name = reference.name.clone();
    if reference.kind == NameKind::World {
        problem.fixed_by(format!("Create the world `{name}`"), move |edit, _| {
            structure::create_world(edit, &name).map(drop)
        })
    } else if let NameKind::Def(def_type @ (DefType::Trigger | DefType::Objective)) = reference.kind
        && other_type.is_none()
    {
        problem.fixed_by(format!("Create `{name}`"), move |edit, _| {
            structure::create_def(edit, def_type, &name).map(drop)
        })
    } else {
        problem
    }
}
