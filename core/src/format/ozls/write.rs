//! Sets and removes a def's keys.

use bstr::ByteSlice;

use super::cursor::Cursor;
use super::schema::KEPT_AS_STATS;
use super::spelling::{check_key, spell};
use super::{Block, Def, Entry, Reading};
use crate::base::text::{self, LineIndex, Span, Splice};
use crate::base::{Refusal, number};
use crate::refuse;
use crate::schema::rules;

impl Def {
    /// The splices that set `key` to `value`, or remove it for `None`. `text` is the def's file.
    pub(crate) fn set(
        &self,
        text: &[u8],
        key: &str,
        value: Option<&str>,
    ) -> Result<Vec<Splice>, Refusal> {
        let (field, in_stats) = self.field(key);
        let existing = self.entry(key, in_stats);
        let Some(value) = value else {
            let all = self
                .entries
                .iter()
                .filter(|entry| entry.key == key && entry.in_stats == in_stats);
            let spans = all.map(|entry| entry.key_span.start..meant_value(text, entry).end);
            return Ok(text::remove_entries(text, spans));
        };

        if existing.is_none() {
            check_key(key)?;
            self.check_structure(text)?;
        }

        let was_quoted =
            existing.is_none_or(|entry| text[entry.value_span.clone()].starts_with(b"\""));
        let word = spell(&field, value, in_stats, was_quoted)?;
        let splices = match existing {
            Some(entry) => replace(text, entry, &word),
            None => vec![self.insert(text, key, &word, in_stats)?],
        };

        let after = Self::read(&text::spliced(text, splices.clone()));
        let reads_back = after
            .entry(key, in_stats)
            .is_some_and(|entry| entry.reading != Reading::Dropped);
        let loses_actions = after.actions.len() < self.actions.len();
        if !reads_back || loses_actions {
            refuse!("the game would not read `{key}` back; mend the file's syntax problems first");
        }
        Ok(splices)
    }

    /// Once the game has lost its place in a file, no place for a new key is sure to be right.
    fn check_structure(&self, text: &[u8]) -> Result<(), Refusal> {
        let derailing = [
            &rules::UNEXPECTED_TOKEN,
            &rules::STAT_WITHOUT_EQUALS,
            &rules::STAT_WITHOUT_VALUE,
        ];
        let mut problems = self.problems.iter();
        if let Some(problem) = problems.find(|problem| derailing.contains(&problem.rule)) {
            let line = LineIndex::new(text).line_of(problem.span.start);
            refuse!("mend line {line} first: {}", problem.message);
        }
        Ok(())
    }

    fn insert(
        &self,
        text: &[u8],
        key: &str,
        word: &str,
        in_stats: bool,
    ) -> Result<Splice, Refusal> {
        let Some(body) = self.body_block else {
            refuse!("the def's header is broken; mend that first")
        };
        let line = format!("{key} = {word}");
        let last_in = |block: Block| {
            let inside =
                |entry: &&Entry| entry.in_stats == in_stats && entry.key_span.start > block.open;
            self.entries
                .iter()
                .rfind(inside)
                .map(|entry| entry.value_span.end)
        };

        Ok(match (in_stats, self.stats_block) {
            (true, Some(stats)) => add_to_block(text, stats, last_in(stats), &[&line]),
            // First in the body, where it cannot erase the fog keys.
            (true, None) => {
                let inner = format!("{}{line}", text::indent_unit(text).to_str_lossy());
                add_to_block(text, body, None, &["stats {", &inner, "}"])
            }
            // After the stats, which would otherwise erase it.
            (false, _) if KEPT_AS_STATS.contains(&key) => {
                add_to_block(text, body, last_in(body).max(self.stats_end()), &[&line])
            }
            (false, _) => add_to_block(text, body, last_in(body), &[&line]),
        })
    }
}

/// Adds lines to a block: after the piece of it that ends at `after`, or else first.
pub(super) fn add_to_block(
    text: &[u8],
    block: Block,
    after: Option<usize>,
    lines: &[&str],
) -> Splice {
    let anchor = after.unwrap_or(block.open + 1);
    let ending = text::line_ending(text);
    let outer = text::indentation(text, block.open).to_str_lossy();
    let indent = match after.filter(|&after| text::line_start(text, after) > block.open) {
        Some(after) => text::indentation(text, after).to_str_lossy().into_owned(),
        None => format!("{outer}{}", text::indent_unit(text).to_str_lossy()),
    };
    let added: String = lines
        .iter()
        .map(|line| format!("{ending}{indent}{line}"))
        .collect();

    let line_end = text::line_end(text, anchor);
    match text[anchor..line_end].trim_ascii_start() {
        [] | [b'#', ..] | [b'/', b'/', ..] => Splice::insert(line_end, added),
        rest @ [b'}', ..] if after.is_none() => Splice::replace(
            anchor..line_end - rest.len(),
            format!("{added}{ending}{outer}"),
        ),
        [_, ..] if lines.len() == 1 && text[anchor].is_ascii_whitespace() => {
            Splice::insert(anchor, format!(" {}", lines[0]))
        }
        _ => Splice::insert(anchor, format!("{added}{ending}{indent}")),
    }
}

/// What the author wrote as a stat's value, which a new value takes the place of. The game reads
/// less than that in `a, b`, and more in a bare `key =`, where it takes the next line's key.
fn meant_value(text: &[u8], entry: &Entry) -> Span {
    let mut span = entry.value_span.clone();
    if !entry.in_stats {
        return span;
    }

    let is_key = |end: usize| Cursor { text, at: end }.skip_trivia() == Some(b'=');
    if text::starts_line(text, span.start) && is_key(span.end) {
        let mut cursor = Cursor {
            text,
            at: entry.key_span.end,
        };
        cursor.token();
        return cursor.at..cursor.at;
    }

    loop {
        let next = Cursor { text, at: span.end }.raw_value();
        let word = &text[next.clone()];
        if word.is_empty()
            || text[span.end..next.start].contains(&b'\n')
            || word.contains(&b'=')
            || is_key(next.end)
        {
            return span;
        }
        span.end = next.end;
    }
}

fn replace(text: &[u8], entry: &Entry, word: &str) -> Vec<Splice> {
    let span = meant_value(text, entry);
    let old = &text[span.clone()];
    if matches!(entry.reading, Reading::Vector(_))
        && let Some(splices) = replace_components(old, span.start, word)
    {
        return splices;
    }
    if old.is_empty() {
        return vec![Splice::insert(span.start, format!(" {word}"))];
    }

    let is_number = matches!(entry.reading, Reading::Number(_));
    if old.to_str_lossy() == word || (is_number && is_same_number(old, word)) {
        return Vec::new();
    }
    vec![Splice::replace(span, word)]
}

/// Changes only the components that differ. `None` unless both are vectors of three.
fn replace_components(old: &[u8], offset: usize, new: &str) -> Option<Vec<Splice>> {
    let new_parts = new.strip_prefix('(')?.trim_end_matches(')').split(", ");
    let inner = old.strip_prefix(b"(")?.strip_suffix(b")")?;
    let old_parts = inner.split(|byte| matches!(byte, b',' | b';'));
    if old_parts.clone().count() != 3 {
        return None;
    }

    let mut splices = Vec::new();
    let mut part_start = offset + 1;
    for (part, new) in old_parts.zip(new_parts) {
        let number = part.trim_ascii();
        if !is_same_number(number, new) {
            let start = part_start + part.len() - part.trim_ascii_start().len();
            splices.push(Splice::replace(start..start + number.len(), new));
        }
        part_start += part.len() + 1;
    }
    Some(splices)
}

fn is_same_number(old: &[u8], new: &str) -> bool {
    number::whole_float(old).is_some_and(|old| Some(old) == number::whole_float(new.as_bytes()))
}
