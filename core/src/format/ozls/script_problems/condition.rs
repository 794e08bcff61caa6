//! Conditions that the engine cannot work out: it knows comparisons, `&&`, `||` and parentheses.

use super::arguments::{is_number, is_variable, meant_operand, respelled};
use crate::base::text::{Span, Splice};
use crate::format::ozls::signature::condition_tokens;
use crate::schema::problem::excerpt;
use crate::schema::{Problem, rules};

const ONLY_COMPARISONS: &str = "a condition takes only comparisons of numbers and variables";
const NO_COMPARISON: &str = "a condition without a comparison is always false";

#[derive(Clone, Copy, PartialEq)]
enum Expected {
    LeftOperand,
    Comparison,
    RightOperand,
    Joiner,
}

fn misread(span: &Span, message: impl Into<String>) -> Problem {
    Problem::new(&rules::MISREAD_STATEMENT, span.clone(), message)
}

pub(super) fn problem(text: &[u8], condition: Span) -> Option<Problem> {
    // A brace-style `if` is a fault of its own.
    let length = text[condition.clone()]
        .split(|&it| it == b'{')
        .next()?
        .len();
    let tokens = condition_tokens(text, condition.start..condition.start + length);

    let mut expected = Expected::LeftOperand;
    let mut depth = 0_usize;
    for token in &tokens {
        let word = &text[token.clone()];
        match (expected, word) {
            (Expected::LeftOperand, b"(") => depth += 1,
            (Expected::Joiner, b")") if depth > 0 => depth -= 1,
            (Expected::Joiner, b"&&" | b"||") => expected = Expected::LeftOperand,
            (Expected::Comparison, b"==" | b"!=" | b"<" | b"<=" | b">" | b">=") => {
                expected = Expected::RightOperand
            }
            (Expected::LeftOperand, _) if is_operand(word) => expected = Expected::Comparison,
            (Expected::RightOperand, _) if is_operand(word) => expected = Expected::Joiner,
            (Expected::Comparison, b")" | b"&&" | b"||") => {
                return Some(without_comparison(&condition, &tokens, token));
            }
            _ => return Some(unexpected(word, token, expected)),
        }
    }

    if expected == Expected::Comparison {
        Some(misread(&condition, NO_COMPARISON))
    } else if expected != Expected::Joiner {
        Some(misread(&condition, "the condition is not finished"))
    } else if depth > 0 {
        Some(misread(&condition, "a `(` of the condition has no `)`"))
    } else if text[condition.start] != b'(' {
        let end = tokens.last()?.end;
        let splices = vec![
            Splice::insert(condition.start, "("),
            Splice::insert(end, ")"),
        ];
        let problem = misread(&condition, "a condition stands in parentheses");
        Some(problem.fixed_by_splices("Add the parentheses", splices))
    } else {
        None
    }
}

fn is_operand(word: &[u8]) -> bool {
    let has_arithmetic = word.iter().any(|byte| b"+-*/\"".contains(byte));
    is_number(word) || is_variable(word) && !has_arithmetic
}

/// `next` stands where the comparison should.
fn without_comparison(condition: &Span, tokens: &[Span], next: &Span) -> Problem {
    let operand = tokens.iter().rfind(|token| token.end <= next.start);
    let end = operand.map_or(next.start, |operand| operand.end);
    misread(condition, NO_COMPARISON)
        .fixed_by_splices("Compare it with 0", vec![Splice::insert(end, " != 0")])
}

fn unexpected(word: &[u8], token: &Span, expected: Expected) -> Problem {
    let shown = excerpt(word);
    let meant = match (expected, word) {
        (Expected::Comparison, b"=" | b"===" | b"is") => Some("=="),
        (Expected::Comparison, b"=>") => Some(">="),
        (Expected::Comparison, b"=<") => Some("<="),
        (Expected::Comparison, b"<>" | b"=!" | b"!==") => Some("!="),
        (Expected::Joiner, b"and" | b"AND" | b"&") => Some("&&"),
        (Expected::Joiner, b"or" | b"OR" | b"|") => Some("||"),
        _ => None,
    };
    if let Some(meant) = meant {
        let message = format!("a condition takes `{meant}`, not `{shown}`");
        return respelled(misread(token, message), Some(meant));
    }

    let wants_operand = matches!(expected, Expected::LeftOperand | Expected::RightOperand);
    let is_bare_word = word
        .iter()
        .all(|it| it.is_ascii_alphanumeric() || *it == b'_');
    if wants_operand && is_bare_word {
        let message = format!("`{shown}` is a bare word, which counts as 0");
        respelled(misread(token, message), meant_operand(word))
    } else if word == b")" && expected == Expected::Joiner {
        misread(token, "this `)` has no `(`")
    } else if word == b")" {
        misread(token, "the condition is not finished")
    } else {
        misread(token, ONLY_COMPARISONS)
    }
}
