//! What is wrong with one statement, whatever stands around it.

use bstr::ByteSlice;

use super::arguments;
use crate::base::naming::closest;
use crate::base::text::{Span, Splice};
use crate::format::ozls::{Opcode, Statement};
use crate::schema::problem::excerpt;
use crate::schema::{Problem, rules};

pub(super) fn problem(text: &[u8], statement: &Statement) -> Option<Problem> {
    let first = statement.arguments.first().map(|it| &text[it.clone()]);
    match statement.opcode {
        Some(Opcode::Else) if first == Some(b"if") => Some(Problem::new(
            &rules::MISREAD_STATEMENT,
            statement.span.clone(),
            "there is no `else if`; nest an `if` on the next line",
        )),
        None if !statement.is_assignment(text) => unknown_opcode(text, statement.head.clone()),
        _ => arguments::problem(text, statement),
    }
}

fn unknown_opcode(text: &[u8], head: Span) -> Option<Problem> {
    let word = &text[head.clone()];
    let problem = match word {
        [b'}', ..] => return None,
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
