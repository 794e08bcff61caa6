//! The ways in which the engine silently misreads an action.

mod arguments;
mod condition;
mod overridden;
mod statement;

use std::collections::HashSet;

use bstr::ByteSlice;

use super::{Action, Opcode, Statement};
use crate::base::text::{self, Span, Splice};
use crate::schema::problem::excerpt;
use crate::schema::{Problem, rules};

/// How many statements the engine runs of one of the [`DIRECT_HOOKS`].
const MAX_HOOK_STEPS: usize = 30;
/// How many it runs of an action that an event starts.
const MAX_EVENT_STEPS: usize = 50;
const DIRECT_HOOKS: [&str; 14] = [
    "on_use",
    "on_equip",
    "on_unequip",
    "on_collect",
    "on_fire",
    "on_swing",
    "on_hit",
    "on_reload",
    "on_cast",
    "on_tick",
    "on_patrol",
    "on_chase",
    "on_return",
    "on_death",
];

pub(super) fn check(text: &[u8], actions: &[Action], problems: &mut Vec<Problem>) {
    let mut names = HashSet::new();
    for action in actions {
        let is_repeated = !names.insert(&action.name);
        problems.extend(bad_name(action, is_repeated));

        let statements: Vec<Statement> = action
            .statements(text)
            .map(|span| Statement::read(text, span))
            .collect();
        for statement in &statements {
            problems.extend(statement::problem(text, statement));
        }

        // In each pair, the first fault would make the second check misjudge the action.
        problems.extend(
            brace_style(text, action, &statements).or_else(|| branching(text, &statements)),
        );
        problems.extend(overridden::problems(text, &statements));
        problems.extend(stray_brace(text, action).or_else(|| too_long(text, action, &statements)));
    }
}

fn bad_name(action: &Action, is_repeated: bool) -> Option<Problem> {
    let fault = if !Action::is_valid_name(&action.name) {
        "may hold only letters, digits and `_`"
    } else if is_repeated {
        "is already an action of this def"
    } else {
        return None;
    };
    let message = format!("`{}` {fault}", excerpt(action.name.as_bytes()));
    Some(Problem::new(
        &rules::BAD_ACTION_NAME,
        action.name_span.clone(),
        message,
    ))
}

fn brace_style(text: &[u8], action: &Action, statements: &[Statement]) -> Option<Problem> {
    let opens_block = |statement: &&Statement| {
        if !text[statement.head.clone()].starts_with(b"if") {
            return false;
        }
        let after = text[statement.span.end..action.body.end].trim_ascii_start();
        text[statement.span.clone()].contains(&b'{') || after.starts_with(b"{")
    };
    let first = statements.iter().find(opens_block)?;
    let problem = Problem::new(
        &rules::BRACE_STYLE_IF,
        first.span.clone(),
        "the game drops the braces of an `if`; write `if`, `else` and `endif` on lines of their own",
    );
    Some(match without_braces(text, action.body.clone()) {
        Some(splices) => problem.fixed_by_splices("Rewrite with `endif`", splices),
        None => problem,
    })
}

/// `None` unless every brace is where a brace-style `if` usually has it.
fn without_braces(text: &[u8], body: Span) -> Option<Vec<Splice>> {
    let mut splices = Vec::new();
    for line in text::lines_in(text, body) {
        if text[line.clone()].find_byteset(b"{}").is_none() {
            continue;
        }

        let code = text[line.clone()].trim_ascii();
        let start = line.end - text[line].trim_ascii_start().len();
        let span = start..start + code.len();
        let packed: Vec<u8> = code
            .iter()
            .copied()
            .filter(|byte| !byte.is_ascii_whitespace())
            .collect();
        splices.push(match packed.as_slice() {
            b"}" => Splice::replace(span, "endif"),
            b"}else{" => Splice::replace(span, "else"),
            b"{" => text::remove_entry(text, span),
            [b'i', b'f', b'(', condition @ .., b')', b'{']
                if condition.find_byteset(b"{}").is_none() =>
            {
                Splice::remove(start + code[..code.len() - 1].trim_ascii_end().len()..span.end)
            }
            _ => return None,
        });
    }
    Some(splices)
}

fn branching(text: &[u8], statements: &[Statement]) -> Option<Problem> {
    let opcode_of = |statement: &Statement| {
        let is_if_without_space = text[statement.head.clone()].starts_with(b"if(");
        if is_if_without_space {
            Some(Opcode::If)
        } else {
            statement.opcode
        }
    };

    let mut open = Vec::new();
    for (index, statement) in statements.iter().enumerate() {
        let span = statement.span.clone();
        match opcode_of(statement) {
            Some(Opcode::If) => open.push(span),
            Some(opcode @ (Opcode::Else | Opcode::EndIf)) if open.is_empty() => {
                return Some(Problem::new(
                    &rules::UNBALANCED_IF,
                    span,
                    format!("this `{}` has no `if`", opcode.name()),
                ));
            }
            Some(Opcode::EndIf) => {
                open.pop();
            }
            Some(Opcode::Else) => {
                let Some(next) = statements.get(index + 1) else {
                    continue;
                };
                // A `//` line is a step, so it counts as content; a `#` line does not.
                let is_empty = opcode_of(next) == Some(Opcode::EndIf)
                    && !has_slash_comment(&text[span.end..next.span.start]);
                if is_empty {
                    let removal = text::remove_entry(text, span.clone());
                    let problem = Problem::new(&rules::EMPTY_ELSE, span, "this `else` is empty");
                    return Some(problem.fixed_by_splices("Remove the `else`", vec![removal]));
                }
            }
            _ => {}
        }
    }
    open.pop()
        .map(|span| Problem::new(&rules::UNBALANCED_IF, span, "this `if` has no `endif`"))
}

fn has_slash_comment(between: &[u8]) -> bool {
    between
        .lines()
        .any(|line| line.trim_ascii_start().starts_with(b"//"))
}

/// A brace inside a string or a comment that the rest of the line does not balance.
fn stray_brace(text: &[u8], action: &Action) -> Option<Problem> {
    // The brace that closed the body may itself be the stray one.
    for line in text::lines_in(text, action.body.start..action.end(text)) {
        let code = text[line.clone()].trim_ascii_start();
        if quoted_brace_balance(code) != 0 {
            let span = line.end - code.len()..line.end;
            let message = "the game counts this brace although it is in a string or a comment";
            return Some(Problem::new(&rules::STRAY_BRACE, span, message));
        }
    }
    None
}

/// Opening less closing braces, within a line's strings or in the whole of a comment line.
fn quoted_brace_balance(code: &[u8]) -> isize {
    let is_comment = code.starts_with(b"#") || code.starts_with(b"//");
    let mut in_string = false;
    let mut balance = 0;
    for byte in code {
        match byte {
            b'"' => in_string = !in_string,
            b'{' if is_comment || in_string => balance += 1,
            b'}' if is_comment || in_string => balance -= 1,
            _ => {}
        }
    }
    balance
}

/// Only where nothing branches is it certain that the limit is reached.
fn too_long(text: &[u8], action: &Action, statements: &[Statement]) -> Option<Problem> {
    let name = action.name.as_str();
    let limit = if DIRECT_HOOKS.contains(&name) {
        MAX_HOOK_STEPS
    } else {
        MAX_EVENT_STEPS
    };
    let up_to_last = &text[action.body.start..statements.last()?.span.end];
    let comments = up_to_last.lines().filter(|line| has_slash_comment(line));
    let steps = statements.len() + comments.count();
    let branches = statements.iter().any(|it| it.opcode == Some(Opcode::If));
    if steps <= limit || branches {
        return None;
    }

    let message = format!(
        "`{name}` has {steps} steps, counting `//` lines, and the game stops after {limit}"
    );
    Some(Problem::new(
        &rules::TOO_MANY_STEPS,
        action.name_span.clone(),
        message,
    ))
}
