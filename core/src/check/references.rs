//! References that lead nowhere.

use super::context::Context;
use crate::base::naming::closest;
use crate::base::number;
use crate::base::text::Splice;
use crate::campaign::structure;
use crate::format::Reference;
use crate::format::references::SCRIPT_OF_NPC;
use crate::schema::problem::excerpt;
use crate::schema::{DefType, NameKind, Namespace, Problem, rules};

/// Past this many in a file, a dangling reference is not compared with every name for a likely slip.
const MAX_GUESSES: usize = 20;

pub(crate) fn check(context: &mut Context<'_>) {
    let mut guesses = 0;
    for reference in context.document.references() {
        let Some(rule) = reference.when_missing else {
            continue;
        };
        let name = excerpt(reference.name.as_bytes());
        if is_numeric_stat(context, reference) {
            context.report(reference.problem(
                &rules::UNUSABLE_NAME,
                format!("the game reads `{name}` as a number, not as a name"),
            ));
        } else if context.resolve(reference.kind, &reference.name).is_none() {
            let other = context
                .definitions(Namespace::Def, &reference.name)
                .iter()
                .find_map(|definition| definition.def_type);
            let message = match other.filter(|_| matches!(reference.kind, NameKind::Def(_))) {
                Some(other) => format!(
                    "`{name}` is a def of type `{}`, not {}",
                    other.schema().keyword,
                    reference.kind.label()
                ),
                None => format!("there is no {} `{name}`", reference.kind.label()),
            };
            guesses += 1;
            let problem = with_fix(
                context,
                reference.problem(rule, message),
                reference,
                guesses <= MAX_GUESSES,
                other.is_none(),
            );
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

fn with_fix(
    context: &Context<'_>,
    problem: Problem,
    reference: &Reference,
    guesses: bool,
    is_free: bool,
) -> Problem {
    let names = if guesses {
        context
            .catalogue()
            .index()
            .names(reference.kind, Some(context.document))
    } else {
        Default::default()
    };
    let name = reference.name.clone();
    match (
        closest(&name, names.iter().map(String::as_str)),
        reference.kind,
    ) {
        _ if reference.key == SCRIPT_OF_NPC.key => problem,
        (Some(meant), _) => problem.fixed_by_splices(
            format!("Write `{meant}`"),
            vec![Splice::replace(reference.span.clone(), meant)],
        ),
        (None, NameKind::World) => problem
            .fixed_by(format!("Create the world `{name}`"), move |edit, _| {
                structure::create_world(edit, &name).map(drop)
            }),
        (None, NameKind::Def(def_type @ (DefType::Trigger | DefType::Objective))) if is_free => {
            problem.fixed_by(format!("Create `{name}`"), move |edit, _| {
                structure::create_def(edit, def_type, &name).map(drop)
            })
        }
        _ => problem,
    }
}
