//! What is wrong with one statement, whatever stands around it.

use bstr::ByteSlice;

use crate::base::naming::closest;
use crate::base::text::{Span, Splice};
use crate::format::ozls::{Opcode, Statement};
use crate::schema::problem::excerpt;
use crate::schema::{Problem, rules};

pub(super) fn problem(text: &[u8], statement: &Statement) -> Option<Problem> {
    match statement.opcode {
        Some(opcode) => misread_arguments(text, statement, opcode),
        None => unknown_opcode(text, statement.head.clone()),
    }
}

fn unknown_opcode(text: &[u8], head: Span) -> Option<Problem> {
    let word = &text[head.clone()];
    let problem = match word {
        [b'$' | b'}', ..] => return None,
        [.., b':'] => Problem::new(
            &rules::LABEL_ENDS_ACTION,
            head,
            "a label ends the action here",
        ),
        [b'i', b'f', b'(', ..] => {
            let space = Splice::insert(head.start + "if".len(), " ");
            let message = "`if` needs a space before its `(`";
            Problem::new(&rules::UNKNOWN_OPCODE, head, message)
                .fixed_by_splices("Add the space", vec![space])
        }
        _ => misspelt_opcode(word, head),
    };
    Some(problem)
}

fn misspelt_opcode(word: &[u8], head: Span) -> Problem {
    let message = format!("`{}` is not an opcode", excerpt(word));
    let problem = Problem::new(&rules::UNKNOWN_OPCODE, head.clone(), message);
    let names = Opcode::ALL.iter().map(|opcode| opcode.name());
    let Some(meant) = closest(&word.to_str_lossy(), names) else {
        return problem;
    };

    let respelling = Splice::replace(head, meant);
    problem.fixed_by_splices(format!("Write `{meant}`"), vec![respelling])
}

fn misread(span: Span, message: impl Into<String>) -> Option<Problem> {
    Some(Problem::new(&rules::MISREAD_STATEMENT, span, message))
}

fn misread_arguments(text: &[u8], statement: &Statement, opcode: Opcode) -> Option<Problem> {
    let whole = statement.span.clone();
    let usage = opcode.usage();
    let required = usage.split_whitespace().filter(|it| !it.starts_with('['));
    if statement.arguments.len() < required.count() {
        return misread(
            whole,
            format!("this needs more: `{} {usage}`", opcode.name()),
        );
    }

    let first = statement.arguments.first()?.clone();
    let is_quoted = text[first.clone()].starts_with(b"\"");
    match opcode {
        Opcode::Else if text[first.clone()] == *b"if" => misread(
            whole,
            "there is no `else if`; nest an `if` on the next line",
        ),
        Opcode::If => {
            let fault = condition_fault(&text[statement.head.end..whole.end])?;
            misread(whole, fault)
        }
        Opcode::Msg | Opcode::Say | Opcode::PlaySound if is_quoted => {
            let message = "this comment becomes part of the text; give it a line of its own";
            misread(comment_after_quotes(text, whole)?, message)
        }
        _ if usage.starts_with("id") && is_quoted => {
            misread(first, "an id keeps its quotes; write it bare")
        }
        _ => None,
    }
}

fn condition_fault(condition: &[u8]) -> Option<&'static str> {
    let mut operators = condition.split(|byte| !b"<>!=".contains(byte));
    if condition
        .replace("!=", "")
        .find_byteset(b"!\"+*/")
        .is_some()
    {
        Some("a condition takes only comparisons of numbers and variables")
    } else if condition.find_byteset(b"<>=").is_none() {
        Some("a condition without a comparison is always false")
    } else if operators.any(|operator| operator == b"=") {
        Some("a condition compares with `==`, not `=`")
    } else {
        None
    }
}

/// A comment that follows the statement's last quote.
fn comment_after_quotes(text: &[u8], statement: Span) -> Option<Span> {
    let line = &text[statement.clone()];
    let rest = line[line.rfind_byte(b'"')? + 1..].trim_ascii_start();
    let is_comment = rest.starts_with(b"//") || rest.starts_with(b"#");
    is_comment.then_some(statement.end - rest.len()..statement.end)
}
