//! The items, variables and labels that a script names and that are not there.

use std::collections::HashSet;

use bstr::ByteSlice;

use crate::base::naming::closest;
use crate::base::text::{Span, Splice};
use crate::check::context::Context;
use crate::format::ozls::{Def, INSTANCE_FLAG_COUNT, Opcode, PLAYER_STATS, Statement};
use crate::schema::names::SERVER_ITEMS;
use crate::schema::problem::excerpt;
use crate::schema::{DefType, NameKind, Namespace, Problem, rules};

/// The game keeps this stat on a weapon itself, so no def need have it.
const AMMO: &str = "ammo";
/// Past this many in a file, an unknown name is not compared with every other for a likely slip.
const MAX_GUESSES: usize = 20;

pub(super) fn check(context: &mut Context<'_>, def: &Def) {
    let statements: Vec<Statement> = def.read_statements(context.document.bytes()).collect();
    items(context);
    variables(context, def, &statements);
    labels(context, def, &statements);
}

fn with_spelling(problem: Problem, meant: Option<String>) -> Problem {
    let Some(meant) = meant else { return problem };
    let splice = Splice::replace(problem.span.clone(), meant.as_str());
    problem.fixed_by_splices(format!("Write `{meant}`"), vec![splice])
}

fn items(context: &mut Context<'_>) {
    let opcodes = [Opcode::SpawnPickup.name(), Opcode::GrantItem.name()];
    let mut unknown_count = 0;
    for reference in context.document.references() {
        let name = reference.name.as_str();
        if !opcodes.contains(&reference.key) || SERVER_ITEMS.contains(&name) {
            continue;
        }
        // A global script may run in the one world that has the item.
        let mut namesakes = context.definitions(Namespace::Def, name).iter();
        if namesakes.any(|it| it.def_type.is_some_and(DefType::is_item)) {
            continue;
        }

        let message = format!("there is no item `{}`", excerpt(name.as_bytes()));
        let mut problem = reference.problem(&rules::UNKNOWN_ITEM, message);
        unknown_count += 1;
        if unknown_count <= MAX_GUESSES {
            let meant = context.likely_name(NameKind::Pickup, name);
            problem = with_spelling(problem, meant.map(str::to_owned));
        }
        context.report(problem);
    }
}

fn variables(context: &mut Context<'_>, def: &Def, statements: &[Statement]) {
    let text = context.document.bytes();
    let written = statements.iter().filter_map(|it| it.variable_written(text));
    let mut known: HashSet<&str> = written.filter_map(|name| name.to_str().ok()).collect();
    known.extend(PLAYER_STATS);
    known.insert(AMMO);
    known.extend(def.entries.iter().map(|entry| entry.key.as_str()));

    let mut unknown_count = 0;
    for span in statements.iter().flat_map(|it| it.variables_read(text)) {
        // What is not even spelled like a variable is a fault of its statement.
        let Some(name) = plain_name(&text[span.start + 1..span.end]) else {
            continue;
        };
        // A script can read the stats of whichever item is selected.
        if known.contains(name) || is_instance_flag(name) || context.is_item_stat(name) {
            continue;
        }
        unknown_count += 1;
        let may_guess = unknown_count <= MAX_GUESSES;
        let guesses = known.iter().copied().take_while(|_| may_guess);
        let problem = unknown_variable(context, name, span, guesses);
        context.report(problem);
    }
}

fn plain_name(word: &[u8]) -> Option<&str> {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let name = word.to_str().ok()?;
    (!name.is_empty() && word.iter().all(is_plain)).then_some(name)
}

fn is_instance_flag(name: &str) -> bool {
    let index = name.strip_prefix("flag").and_then(|it| it.parse().ok());
    index.is_some_and(|index: i32| (0..INSTANCE_FLAG_COUNT).contains(&index))
}

fn unknown_variable<'a>(
    context: &Context<'_>,
    name: &str,
    span: Span,
    known: impl Iterator<Item = &'a str>,
) -> Problem {
    let problem = |message: String| Problem::new(&rules::UNKNOWN_VARIABLE, span, message);
    let shown = excerpt(name.as_bytes());
    if name == "result" {
        return problem("nothing sets `$result`; put `get_worldflag` or `rtflag` first".to_owned());
    }
    if context.uses(NameKind::WorldFlag, name).next().is_some() {
        return problem(format!(
            "`{shown}` is a world flag, not a variable; write `get_worldflag {shown}`, and then use `$result`"
        ));
    }
    let message =
        format!("`${shown}` is no variable of this def, and no stat of the player or of an item");
    with_spelling(
        problem(message),
        closest(name, known).map(|it| format!("${it}")),
    )
}

fn labels(context: &mut Context<'_>, def: &Def, statements: &[Statement]) {
    let text = context.document.bytes();
    let written = statements
        .iter()
        .filter_map(|it| text[it.head.clone()].strip_suffix(b":"));
    // To the engine an action's name is a label too.
    let actions = def.actions().iter().map(|action| action.name.as_bytes());
    let labels: HashSet<&[u8]> = written.chain(actions).collect();

    for statement in statements {
        if matches!(statement.opcode, Some(Opcode::Goto | Opcode::Jump))
            && let Some(label) = statement.arguments.first()
            && !labels.contains(&text[label.clone()])
        {
            let message = format!("there is no label `{}`", excerpt(&text[label.clone()]));
            context.report(Problem::new(&rules::BAD_ARGUMENT, label.clone(), message));
        }
    }
}
