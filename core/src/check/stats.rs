//! Stats that the game never finds: a misspelt key or word, or a value of the wrong kind.

use super::context::Context;
use crate::base::naming::closest;
use crate::base::text::Splice;
use crate::format::ozls::{BODY, Def, Entry, KEPT_AS_STATS, OTHER_ELEMENTS, Reading, def_key};
use crate::schema::field::{Field, Value, ValueKind};
use crate::schema::problem::excerpt;
use crate::schema::{DefType, Problem, rules};

/// Past this many in a def, a key is not compared with the known ones.
const MAX_GUESSES: usize = 200;

pub(crate) fn check(context: &mut Context<'_>) {
    let Some((def, def_type)) = context.typed_def() else {
        return;
    };
    // A pawn's stats have a rule of their own.
    if def_type == DefType::Pawn {
        return;
    }

    let stats = def
        .entries
        .iter()
        .filter(|entry| entry.in_stats && !entry.erased);
    for (index, entry) in stats.enumerate() {
        let problem = match def.stat_fields().find(|field| field.key == entry.key) {
            // The campaign's words have rules of their own.
            Some(field) if def_type.is_hierarchy() => wrong_kind(field, entry),
            Some(field) => wrong_kind(field, entry).or_else(|| unknown_word(field, entry)),
            None if index < MAX_GUESSES => {
                out_of_place(def, entry).or_else(|| misspelt(def, entry))
            }
            None => None,
        };
        if let Some(problem) = problem {
            context.report(problem);
        }
    }
}

fn out_of_place(def: &Def, entry: &Entry) -> Option<Problem> {
    let schema = def.schema()?;
    let key = entry.key.as_str();
    let message = if schema.actions.contains(&key) {
        format!("`{key}` is an action, and does nothing as a stat")
    } else if schema.body_keys.contains(&key) && !KEPT_AS_STATS.contains(&key) {
        format!("the game reads `{key}` only outside the `stats` block")
    } else {
        return None;
    };
    Some(Problem::new(
        &rules::UNKNOWN_KEY,
        entry.key_span.clone(),
        message,
    ))
}

/// Scripts can read any stat of an item, so a key is wrong only if it is a slip away from a known one.
fn misspelt(def: &Def, entry: &Entry) -> Option<Problem> {
    if BODY.iter().any(|field| field.key == entry.key) {
        return None;
    }
    let simplified = |key: &str| key.to_lowercase().replace(['_', '-'], "");
    let written = simplified(&entry.key);
    // A short key is one letter away from too many honest words.
    let allowed_slips = if written.len() < 5 { 0 } else { 1 };
    let is_near = |field: &&Field| {
        let known = simplified(field.key);
        known.len().abs_diff(written.len()) <= allowed_slips
            && strsim::osa_distance(&known, &written) <= allowed_slips
    };
    let meant = def.stat_fields().find(is_near)?.key;

    let message = format!(
        "the game reads `{meant}`, not `{}`",
        excerpt(entry.key.as_bytes())
    );
    let problem = Problem::new(&rules::UNKNOWN_KEY, entry.key_span.clone(), message);
    // Renaming it would override the value that the game reads now.
    if def.entry(meant, true).is_some() {
        return Some(problem);
    }
    let splice = Splice::replace(entry.key_span.clone(), meant);
    Some(problem.fixed_by_splices(format!("Write `{meant}`"), vec![splice]))
}

/// The engine keeps numbers, words and vectors apart, and looks for each key among only one of them.
fn wrong_kind(field: &Field, entry: &Entry) -> Option<Problem> {
    // An objective's count has a rule of its own, and so has a name that reads as a number.
    if field.key == def_key::COUNT.name() || field.when_missing.is_some() {
        return None;
    }
    let takes_number = field.kind.width() == 1 || field.kind == ValueKind::Toggle;
    let takes_vector = field.kind.width() == 3;
    let wanted = match &entry.reading {
        // These two are reported as the file is read.
        Reading::Dropped => return None,
        Reading::Text(word) if word.starts_with('"') => return None,
        Reading::Text(word) if takes_number => return Some(word_for_number(field, entry, word)),
        Reading::Text(_) | Reading::Number(_) if takes_vector => "three numbers in brackets",
        Reading::Vector(_) if takes_number => "one number",
        Reading::Number(_) | Reading::Vector(_) if !takes_number && !takes_vector => "a word",
        _ => return None,
    };
    if field.ignored || entry.value_span.is_empty() {
        return None;
    }
    let message = format!(
        "`{}` takes {wanted}, so this value counts as absent",
        field.key
    );
    Some(Problem::new(
        &rules::WRONG_KIND_OF_VALUE,
        entry.value_span.clone(),
        message,
    ))
}

fn unknown_word(field: &Field, entry: &Entry) -> Option<Problem> {
    let (ValueKind::Choice(choices), Reading::Text(written)) = (field.kind, &entry.reading) else {
        return None;
    };
    // Quotes that the game keeps are reported as the file is read.
    if written.starts_with('"') && !field.is_quotable {
        return None;
    }
    let word = written.trim_matches('"');
    // The game takes some of these in any case, and for the others it is not known.
    let is_it = |known: &&str| known.eq_ignore_ascii_case(word);
    let is_element = field.key == def_key::ELEMENT.name() && OTHER_ELEMENTS.iter().any(is_it);
    if word.is_empty() || choices.iter().any(is_it) || is_element {
        return None;
    }

    let message = format!(
        "`{}` is none of {}",
        excerpt(word.as_bytes()),
        choices.join(", ")
    );
    let problem = Problem::new(&rules::UNKNOWN_WORD, entry.value_span.clone(), message);
    let Some(meant) = closest(word, choices.iter().copied()) else {
        return Some(problem);
    };
    let splice = Splice::replace(entry.value_span.clone(), meant);
    Some(problem.fixed_by_splices(format!("Write `{meant}`"), vec![splice]))
}

fn word_for_number(field: &Field, entry: &Entry, word: &str) -> Problem {
    let span = entry.value_span.clone();
    let message = format!(
        "`{}` takes a number, so `{}` counts as absent",
        field.key,
        excerpt(word.as_bytes())
    );
    let problem = Problem::new(&rules::BAD_NUMBER, span.clone(), message);

    let number = match field.kind.parse(word) {
        Ok(Value::Toggle(is_on)) => u8::from(is_on).to_string(),
        Ok(Value::Numbers(numbers)) => field.kind.spell(&numbers, ""),
        _ => return problem,
    };
    problem.fixed_by_splices(
        format!("Write {number}"),
        vec![Splice::replace(span, number)],
    )
}
