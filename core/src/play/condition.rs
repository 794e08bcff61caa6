//! The conditions of `if`: comparisons, joined by `&&`, `||` and parentheses.

/// A deeper condition is false.
const DEEPEST: usize = 64;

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
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        if depth == 0 && at >= start && text[at..].starts_with(separator) {
            parts.push(&text[start..at]);
            start = at + separator.len();
        }
    }
    parts.push(&text[start..]);
    parts
}

pub(super) fn holds(text: &str, value_of: &dyn Fn(&str) -> f32) -> bool {
    holds_within(text, value_of, DEEPEST)
}

fn holds_within(text: &str, value_of: &dyn Fn(&str) -> f32, depth: usize) -> bool {
    let term = |term: &&str| match term
        .trim()
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
    {
        Some(inner) => depth > 0 && holds_within(inner, value_of, depth - 1),
        // With no comparison it is false, even for a lone variable.
        None => {
            COMPARISONS.iter().find_map(|(sign, compare)| {
                term.split_once(sign)
                    .map(|(a, b)| compare(&value_of(a.trim()), &value_of(b.trim())))
            }) == Some(true)
        }
    };
    parts(text, "||")
        .iter()
        .any(|either| parts(either, "&&").iter().all(term))
}
