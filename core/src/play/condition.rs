//! The conditions of `if`: comparisons, joined by `&&`, `||` and parentheses.

/// A deeper condition is false.
const MAX_DEPTH: usize = 64;

type Compare = fn(&f32, &f32) -> bool;
const COMPARISONS: [(&str, Compare); 6] = [
    ("==", f32::eq),
    ("!=", f32::ne),
    ("<=", f32::le),
    (">=", f32::ge),
    ("<", f32::lt),
    (">", f32::gt),
];

/// Splits at each `separator` that is outside all parentheses.
fn parts<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut depth = 0;
    let mut start = 0;
    for (at, letter) in text.char_indices() {
        match letter {
            '(' => depth += 1,
            ')' => depth -= 1,
            _ => {}
        }
        if depth == 0 && at >= start && text[at..].starts_with(separator) {
            parts.push(&text[start..at]);
            start = at + separator.len();
        }
    }
    parts.push(&text[start..]);
    parts
}

pub(super) fn holds(text: &str, value_of: &dyn Fn(&str) -> f32) -> bool {
    holds_within(text, value_of, MAX_DEPTH)
}

fn holds_within(text: &str, value_of: &dyn Fn(&str) -> f32, depth_left: usize) -> bool {
    let term_holds = |term: &str| match inside_parentheses(term) {
        Some(inner) => depth_left > 0 && holds_within(inner, value_of, depth_left - 1),
        None => comparison_holds(term, value_of),
    };
    parts(text, "||")
        .into_iter()
        .any(|alternative| parts(alternative, "&&").into_iter().all(term_holds))
}

fn inside_parentheses(term: &str) -> Option<&str> {
    term.trim().strip_prefix('(')?.strip_suffix(')')
}

/// A term that compares nothing is false, even a lone variable.
fn comparison_holds(term: &str, value_of: &dyn Fn(&str) -> f32) -> bool {
    for (sign, compare) in COMPARISONS {
        if let Some((left, right)) = term.split_once(sign) {
            return compare(&value_of(left.trim()), &value_of(right.trim()));
        }
    }
    false
}
