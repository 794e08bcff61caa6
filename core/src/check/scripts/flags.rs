//! World flags that are only read, or only set.

use crate::base::text::Splice;
use crate::check::context::Context;
use crate::format::Reference;
use crate::project::index::flags::flags_in;
use crate::schema::problem::excerpt;
use crate::schema::{NameKind, Problem, rules};

/// Past this many in a file, no likely slip is looked for.
const MAX_GUESSES: usize = 20;

pub(super) fn check(context: &mut Context<'_>) {
    let uses = context.uses_of_own_flags();
    let mut guesses_left = MAX_GUESSES;
    for reference in flags_in(context.document) {
        let name = excerpt(reference.name.as_bytes());
        let uses = uses[reference.name.as_str()];
        let mut problem = if uses.sets == 0 {
            let message = format!("no script sets the world flag `{name}`");
            reference.problem(&rules::FLAG_NEVER_SET, message)
        } else if uses.reads == 0 {
            let message = format!("no script reads the world flag `{name}`");
            reference.problem(&rules::FLAG_NEVER_READ, message)
        } else {
            continue;
        };
        if guesses_left > 0 {
            guesses_left -= 1;
            problem = with_likely_flag(context, reference, problem);
        }
        context.report(problem);
    }
}

/// A slip leaves two lone flags. Only the reader gets the fix, or fixing both would swap the names.
fn with_likely_flag(context: &Context<'_>, reference: &Reference, problem: Problem) -> Problem {
    if reference.sets_flag() {
        return problem;
    }
    let likely = context.likely_name(NameKind::WorldFlag, &reference.name);
    let Some(meant) = likely.filter(|it| context.flag_uses(it).sets > 0) else {
        return problem;
    };
    let splice = Splice::replace(reference.span.clone(), meant);
    problem.fixed_by_splices(format!("Write `{meant}`"), vec![splice])
}
