//! Sets and removes a def's keys.

use bstr::ByteSlice;

use super::cursor::Cursor;
use super::schema::KEPT_AS_STATS;
use super::{Block, Def, Entry, Reading};
use crate::base::text::{self, LineIndex, Span, Splice};
use crate::base::{Refusal, number};
use crate::refuse;
use crate::schema::field::{Field, Value, ValueKind, XYZ};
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
        let changed = text::spliced(text, splices.clone());
        let after = Self::read(&changed);
        if after
            .entry(key, in_stats)
            .is_none_or(|entry| entry.reading == Reading::Dropped)
            || after.actions.len() < self.actions.len()
        {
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
        match self
            .problems
            .iter()
            .find(|problem| derailing.contains(&problem.rule))
        {
            Some(problem) => {
                let line = LineIndex::new(text).line_of(problem.span.start);
                refuse!("mend line {line} first: {}", problem.message)
            }
            None => Ok(()),
        }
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
            (
                false,
                Some(Block {
                    close: Some(close), ..
                }),
            ) if KEPT_AS_STATS.contains(&key) => {
                add_to_block(text, body, last_in(body).max(Some(close + 1)), &[&line])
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
    let same_number = |old: &[u8], new: &[u8]| {
        number::whole_float(old).is_some_and(|old| Some(old) == number::whole_float(new))
    };
    if let (Reading::Vector(_), Some(new)) = (&entry.reading, word.strip_prefix('('))
        && let [b'(', old @ .., b')'] = &text[span.clone()]
        && let old = old.split(|byte| matches!(byte, b',' | b';'))
        && old.clone().count() == 3
    {
        let mut start = span.start + 1;
        let component = |(old, new): (&[u8], &str)| {
            let from = start + old.len() - old.trim_ascii_start().len();
            start += old.len() + 1;
            (!same_number(old.trim_ascii(), new.as_bytes()))
                .then(|| Splice::replace(from..from + old.trim_ascii().len(), new))
        };
        return old
            .zip(new.trim_end_matches(')').split(", "))
            .filter_map(component)
            .collect();
    }
    match &text[span.clone()] {
        [] => vec![Splice::insert(span.start, format!(" {word}"))],
        old if old.to_str_lossy() == word => Vec::new(),
        old if matches!(entry.reading, Reading::Number(_)) && same_number(old, word.as_bytes()) => {
            Vec::new()
        }
        _ => vec![Splice::replace(span, word)],
    }
}

fn check_key(key: &str) -> Result<(), Refusal> {
    if key.is_empty() {
        refuse!("a key cannot be empty");
    }
    if let Some(bad) = key
        .chars()
        .find(|c| c.is_whitespace() || c.is_control() || "{}=:\"".contains(*c))
    {
        refuse!("a key cannot hold {bad:?}");
    }
    if key.starts_with('#') || key.starts_with("//") {
        refuse!("a key cannot start like a comment");
    }
    Ok(())
}

/// Why the game could not read a text back as a stat's value.
#[derive(Debug)]
pub(crate) enum StatFault {
    Empty,
    Space,
    Quotes,
    ClosingBrace,
    LikeCommentOrVector,
    /// These two are faults only in a name.
    Separator(char),
    Number(String),
}

impl StatFault {
    /// `subject` says what the text was meant as, such as "a stat".
    pub fn describe(&self, subject: &str) -> String {
        match self {
            Self::Empty => {
                format!("{subject} cannot be empty, or the game takes the next word as its value")
            }
            Self::Space => format!("{subject} cannot hold a space: the game ends the value there"),
            Self::Quotes => {
                format!("{subject} cannot hold quotes: the game keeps them as part of the value")
            }
            Self::ClosingBrace => {
                format!("{subject} cannot hold `}}`: the game ends the block there")
            }
            Self::LikeCommentOrVector => {
                format!("{subject} cannot start like a comment or a vector")
            }
            Self::Separator(bad) => format!("a name cannot hold {bad:?}"),
            Self::Number(name) => {
                format!("the game reads `{name}` as a number, so it cannot be a name")
            }
        }
    }
}

impl From<StatFault> for Refusal {
    fn from(fault: StatFault) -> Self {
        let text = fault.describe("a stat");
        match fault {
            StatFault::Empty => Self(format!("{text}; remove the key instead")),
            _ => Self(text),
        }
    }
}

/// Refuses a name that a stat or a world line could not refer to.
pub(crate) fn check_name(name: &str) -> Result<(), StatFault> {
    check_stat_text(name)?;
    if let Some(bad) = name.chars().find(|c| ",{".contains(*c) || c.is_control()) {
        return Err(StatFault::Separator(bad));
    }
    if number::whole_float(name.as_bytes()).is_some() {
        return Err(StatFault::Number(name.to_owned()));
    }
    Ok(())
}

fn check_stat_text(text: &str) -> Result<(), StatFault> {
    if text.is_empty() {
        Err(StatFault::Empty)
    } else if text.contains(char::is_whitespace) {
        Err(StatFault::Space)
    } else if text.contains('"') {
        Err(StatFault::Quotes)
    } else if text.contains('}') {
        Err(StatFault::ClosingBrace)
    } else if text.starts_with(['#', '(']) || text.starts_with("//") {
        Err(StatFault::LikeCommentOrVector)
    } else {
        Ok(())
    }
}

fn spell(
    field: &Field,
    value: &str,
    in_stats: bool,
    prefer_quotes: bool,
) -> Result<String, Refusal> {
    let is_plain_vector = in_stats && field.key.is_empty() && value.starts_with('(');
    let kind = if is_plain_vector { XYZ } else { field.kind };
    if in_stats && value.is_empty() {
        check_stat_text(value)?;
    }
    Ok(match kind.parse(value)? {
        Value::Numbers(numbers) if numbers.len() == 3 => {
            format!("({})", kind.spell(&numbers, ", "))
        }
        Value::Numbers(numbers) => kind.spell(&numbers, ""),
        Value::Toggle(on) => u8::from(on).to_string(),
        Value::List(items) => {
            items.iter().try_for_each(|item| check_name(item))?;
            check_stat_text(&items.join(","))?;
            items.join(",")
        }
        Value::Text(text) if in_stats => {
            if matches!(kind, ValueKind::Reference(_)) {
                check_name(&text)?
            } else {
                check_stat_text(&text)?
            }
            text
        }
        Value::Text(text) if text.contains('"') => {
            refuse!("a value cannot hold a quote: the format has no way to escape one")
        }
        Value::Text(text) if prefer_quotes || check_key(&text).is_err() => format!("\"{text}\""),
        Value::Text(text) => text,
    })
}
