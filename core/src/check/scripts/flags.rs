//! World flags that are only read, or only set.

use std::collections::HashMap;

use crate::base::naming::closest;
use crate::base::text::Splice;
use crate::check::context::Context;
use crate::format::Reference;
use crate::project::index::flags::flags_in;
use crate::schema::problem::excerpt;
use crate::schema::{Problem, rules};

/// Past this many in a file, a lone flag is not compared with every other for a likely slip.
const MAX_GUESSES: usize = 20;

#[derive(Clone, Copy, Default)]
struct Usage {
    is_set: bool,
    is_read: bool,
}

impl Usage {
    fn note(&mut self, reference: &Reference) {
        if reference.sets_flag() {
            self.is_set = true;
        } else {
            self.is_read = true;
        }
    }
}

pub(super) fn check(context: &mut Context<'_>) {
    let mut usages: HashMap<&str, Usage> = HashMap::new();
    for reference in flags_in(context.document) {
        usages.entry(&reference.name).or_default().note(reference);
    }
    // This file's own part comes from the document, which may be a script that is being typed.
    let others: HashMap<_, _> = (usages.keys())
        .flat_map(|name| context.mentioning(name))
        .filter(|&(file, _)| file != context.file)
        .collect();
    for reference in others.into_values().flat_map(flags_in) {
        if let Some(usage) = usages.get_mut(reference.name.as_str()) {
            usage.note(reference);
        }
    }

    let mut guesses_left = MAX_GUESSES;
    for reference in flags_in(context.document) {
        let name = excerpt(reference.name.as_bytes());
        let usage = usages[reference.name.as_str()];
        let mut problem = if !usage.is_set {
            let message = format!("no script sets the world flag `{name}`");
            reference.problem(&rules::FLAG_NEVER_SET, message)
        } else if !usage.is_read {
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
    let names = context.world_flags();
    let others = names.iter().filter(|name| **name != reference.name);
    let Some(meant) = closest(&reference.name, others.map(String::as_str)) else {
        return problem;
    };
    let mut users = context.mentioning(meant).flat_map(|(_, it)| flags_in(it));
    if !users.any(|other| other.name == meant && other.sets_flag()) {
        return problem;
    }
    let splice = Splice::replace(reference.span.clone(), meant);
    problem.fixed_by_splices(format!("Write `{meant}`"), vec![splice])
}
