//! Making and comparing names.

use std::collections::HashSet;

use super::speller::max_slips;

/// The names in their order, each only the first time that it comes.
pub(crate) fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
    let mut seen = HashSet::new();
    names.filter(move |&name| seen.insert(name))
}

/// `wanted` if it is free, else the first free name with a number after `separator`.
pub fn unused_name(wanted: &str, separator: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = wanted
        .rsplit_once(separator)
        .filter(|(_, number)| number.parse::<u32>().is_ok())
        .map_or(wanted, |(stem, _)| stem);
    let numbered = (2..).map(|number| format!("{stem}{separator}{number}"));
    std::iter::once(wanted.to_owned())
        .chain(numbered)
        .find(|name| !is_taken(name))
        .unwrap_or_default()
}

/// In lower case, split at punctuation, at capitals and around numbers.
pub(crate) fn words(name: &str) -> Vec<String> {
    let mut words = Vec::<String>::new();
    let mut before = ' ';
    for letter in name.chars() {
        let is_break = !before.is_alphanumeric()
            || (before.is_lowercase() && letter.is_uppercase())
            || before.is_numeric() != letter.is_numeric();
        match words.last_mut() {
            _ if !letter.is_alphanumeric() => {}
            Some(word) if !is_break => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
        before = letter;
    }
    words
}

/// The one name that `typed` is most likely a slip for, if any is that close.
///
/// It compares with each, so names that grow with the project go in a [`Speller`](super::speller::Speller).
pub(crate) fn closest<'a>(
    typed: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let max_distance = max_slips(typed);
    let typed = typed.to_lowercase();

    let mut best = None;
    let mut is_tied = false;
    for name in names {
        if name.len().abs_diff(typed.len()) > max_distance {
            continue;
        }
        let distance = strsim::osa_distance(&typed, &name.to_lowercase());
        match best {
            Some((least, _)) if distance > least => {}
            Some((least, other)) if distance == least => is_tied |= other != name,
            _ => {
                best = Some((distance, name));
                is_tied = false;
            }
        }
    }

    let (distance, name) = best?;
    (distance <= max_distance && !is_tied).then_some(name)
}
