//! The ways in which the engine silently misreads an action.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::{Action, Opcode, Statement};
use crate::base::naming::closest;
use crate::base::text::{self, Span, Splice};
use crate::schema::problem::excerpt;
use crate::schema::{Problem, rules};

/// How many statements the engine runs of a direct hook, and of an action that an event starts.
const MAX_STEPS: [usize; 2] = [30, 50];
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
        let mut report = |message: &str| {
            let message = format!("`{}` {message}", excerpt(action.name.as_bytes()));
            problems.push(Problem::new(
                &rules::BAD_ACTION_NAME,
                action.name_span.clone(),
                message,
            ));
        };
        if !action
            .name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        {
            report("may hold only letters, digits and `_`");
        } else if !names.insert(&action.name) {
            report("is already an action of this def");
        }
        let statements: Vec<Statement> = action
            .statements(text)
            .map(|span| Statement::read(text, span))
            .collect();
        problems.extend(
            statements
                .iter()
                .filter_map(|statement| statement_problem(text, statement)),
        );
        problems.extend(
            brace_style(text, action, &statements).or_else(|| branching(text, &statements)),
        );
        problems.extend(overridden(&statements));
        problems.extend(stray_brace(text, action).or_else(|| too_long(text, action, &statements)));
    }
}

fn statement_problem(text: &[u8], statement: &Statement) -> Option<Problem> {
    let head = statement.head.clone();
    let word = &text[statement.head.clone()];
    let Some(opcode) = statement.opcode else {
        return match word {
            [b'$' | b'}', ..] => None,
            [.., b':'] => Some(Problem::new(
                &rules::LABEL_ENDS_ACTION,
                head,
                "a label ends the action here",
            )),
            [b'i', b'f', b'(', ..] => {
                let problem = Problem::new(
                    &rules::UNKNOWN_OPCODE,
                    head.clone(),
                    "`if` needs a space before its `(`",
                );
                Some(
                    problem.fixed_by_splices(
                        "Add the space",
                        vec![Splice::insert(head.start + 2, " ")],
                    ),
                )
            }
            _ => {
                let problem = Problem::new(
                    &rules::UNKNOWN_OPCODE,
                    head.clone(),
                    format!("`{}` is not an opcode", excerpt(word)),
                );
                Some(
                    match closest(
                        &word.to_str_lossy(),
                        Opcode::ALL.iter().map(|opcode| opcode.name()),
                    ) {
                        Some(meant) => problem.fixed_by_splices(
                            format!("Write `{meant}`"),
                            vec![Splice::replace(head, meant)],
                        ),
                        None => problem,
                    },
                )
            }
        };
    };
    let misread =
        |span: Span, message: String| Some(Problem::new(&rules::MISREAD_STATEMENT, span, message));
    let arguments = &statement.arguments;
    let rest = &text[head.end..statement.span.end];
    let first = arguments
        .first()
        .map_or(&[][..], |span| &text[span.clone()]);
    let required = opcode
        .usage()
        .split_whitespace()
        .filter(|argument| !argument.starts_with('['))
        .count();
    match opcode {
        _ if arguments.len() < required => misread(
            statement.span.clone(),
            format!("this needs more: `{} {}`", opcode.name(), opcode.usage()),
        ),
        Opcode::Else if first == b"if" => misread(
            statement.span.clone(),
            "there is no `else if`; nest an `if` on the next line".to_owned(),
        ),
        Opcode::If if rest.replace("!=", "").find_byteset(b"!\"+*/").is_some() => misread(
            statement.span.clone(),
            "a condition takes only comparisons of numbers and variables".to_owned(),
        ),
        Opcode::If if rest.find_byteset(b"<>=").is_none() => misread(
            statement.span.clone(),
            "a condition without a comparison is always false".to_owned(),
        ),
        Opcode::If
            if rest
                .split(|&byte| byte != b'=' && !b"<>!".contains(&byte))
                .any(|operator| operator == b"=") =>
        {
            misread(
                statement.span.clone(),
                "a condition compares with `==`, not `=`".to_owned(),
            )
        }
        _ if opcode.usage().starts_with("id") && first.starts_with(b"\"") => misread(
            arguments[0].clone(),
            "an id keeps its quotes; write it bare".to_owned(),
        ),
        Opcode::Msg | Opcode::Say | Opcode::PlaySound => {
            let after_quote =
                head.end + rest.rfind_byte(b'"').filter(|_| first.starts_with(b"\""))? + 1;
            let comment = text[after_quote..statement.span.end].trim_ascii_start();
            (comment.starts_with(b"//") || comment.starts_with(b"#")).then_some(())?;
            misread(
                statement.span.end - comment.len()..statement.span.end,
                "this comment becomes part of the text; give it a line of its own".to_owned(),
            )
        }
        _ => None,
    }
}

fn brace_style(text: &[u8], action: &Action, statements: &[Statement]) -> Option<Problem> {
    let opens_block = |statement: &&Statement| {
        text[statement.head.clone()].starts_with(b"if")
            && (text[statement.span.clone()].contains(&b'{')
                || text[statement.span.end..action.body.end]
                    .trim_ascii_start()
                    .starts_with(b"{"))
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
    for line in
        text::lines_in(text, body).filter(|line| text[line.clone()].find_byteset(b"{}").is_some())
    {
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
            // A `//` line is a step, so it counts as content; a `#` line does not.
            Some(Opcode::Else)
                if statements.get(index + 1).is_some_and(|next| {
                    opcode_of(next) == Some(Opcode::EndIf)
                        && !has_slash_comment(&text[span.end..next.span.start])
                }) =>
            {
                let problem =
                    Problem::new(&rules::EMPTY_ELSE, span.clone(), "this `else` is empty");
                return Some(
                    problem.fixed_by_splices(
                        "Remove the `else`",
                        vec![text::remove_entry(text, span)],
                    ),
                );
            }
            _ => {}
        }
    }
    open.pop()
        .map(|span| Problem::new(&rules::UNBALANCED_IF, span, "this `if` has no `endif`"))
}

/// A statement that a later one of the same opcode replaces, with no branch between them.
fn overridden(statements: &[Statement]) -> Option<Problem> {
    let mut earlier: Vec<&Statement> = Vec::new();
    for statement in statements {
        match statement.opcode {
            // A line with no opcode may be a label or a misspelt `if`.
            None | Some(Opcode::If | Opcode::Else | Opcode::EndIf | Opcode::Stop | Opcode::End) => {
                earlier.clear()
            }
            Some(opcode) if opcode.keeps_only_the_last() => {
                if let Some(first) = earlier.iter().find(|other| other.opcode == Some(opcode)) {
                    let message =
                        format!("only the last `{}` of a run takes effect", opcode.name());
                    return Some(Problem::new(
                        &rules::MISREAD_STATEMENT,
                        first.span.clone(),
                        message,
                    ));
                }
                earlier.push(statement);
            }
            Some(_) => {}
        }
    }
    None
}

fn has_slash_comment(between: &[u8]) -> bool {
    between
        .lines()
        .any(|line| line.trim_ascii_start().starts_with(b"//"))
}

/// A brace inside a string or a comment that the rest of the line does not balance.
fn stray_brace(text: &[u8], action: &Action) -> Option<Problem> {
    // The brace that closed the body may itself be the stray one.
    text::lines_in(
        text,
        action.body.start..(action.body.end + 1).min(text.len()),
    )
    .find_map(|line| {
        let code = text[line.clone()].trim_ascii_start();
        let is_comment = code.starts_with(b"#") || code.starts_with(b"//");
        let quoted = code
            .split(|&byte| byte == b'"')
            .enumerate()
            .filter(|(index, _)| is_comment || index % 2 == 1);
        let balance: isize = quoted
            .flat_map(|(_, part)| part)
            .map(|&byte| isize::from(byte == b'{') - isize::from(byte == b'}'))
            .sum();
        let message = "the game counts this brace although it is in a string or a comment";
        (balance != 0).then(|| {
            Problem::new(
                &rules::STRAY_BRACE,
                line.end - code.len()..line.end,
                message,
            )
        })
    })
}

/// Only where nothing branches is it certain that the limit is reached.
fn too_long(text: &[u8], action: &Action, statements: &[Statement]) -> Option<Problem> {
    let most = MAX_STEPS[usize::from(!DIRECT_HOOKS.contains(&action.name.as_str()))];
    let up_to_last = &text[action.body.start..statements.last()?.span.end];
    let steps = statements.len()
        + up_to_last
            .lines()
            .filter(|line| has_slash_comment(line))
            .count();
    let branches = statements
        .iter()
        .any(|statement| statement.opcode == Some(Opcode::If));
    let message = format!(
        "`{}` has {steps} steps, counting `//` lines, and the game stops after {most}",
        action.name
    );
    (steps > most && !branches)
        .then(|| Problem::new(&rules::TOO_MANY_STEPS, action.name_span.clone(), message))
}
