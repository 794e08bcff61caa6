//! RON files of any serde type, edited without disturbing what a person wrote.

mod container;
mod diff;
mod layout;
pub(crate) mod patch;
mod tree;

use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};

pub(crate) use tree::Node;

use crate::base::Refusal;
use crate::base::text::{self, Span, Splice};
use crate::refuse;
use crate::schema::problem::excerpt;
use crate::schema::{Problem, rules};

const MAX_DEPTH: usize = 50;
/// Unknown keys past this many are kept without a warning each.
const MAX_UNKNOWN_KEYS: usize = 200;

/// What a text holds. There is a value unless it has a syntax or type error.
pub struct Reading<T> {
    pub value: Option<T>,
    pub problems: Vec<Problem>,
    pub(crate) tree: Option<Node>,
}

fn options() -> ron::Options {
    // It counts a list and each of its elements as a level.
    ron::Options::default()
        .with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
        .with_recursion_limit(2 * MAX_DEPTH)
}

/// The bytes as text of the same length, so that spans hold, and the first bytes that are not UTF-8.
pub(crate) fn masked(bytes: &[u8]) -> (String, Option<Span>) {
    let start = text::body_start(bytes);
    let mut masked = " ".repeat(start);
    let mut first_invalid = None;
    for chunk in bytes[start..].utf8_chunks() {
        masked.push_str(chunk.valid());
        if !chunk.invalid().is_empty() {
            first_invalid.get_or_insert(masked.len()..masked.len() + chunk.invalid().len());
            masked.extend(chunk.invalid().iter().map(|_| '?'));
        }
    }
    (masked, first_invalid)
}

pub fn read<T: DeserializeOwned>(bytes: &[u8]) -> Reading<T> {
    let mut reading = Reading {
        value: None,
        problems: Vec::new(),
        tree: None,
    };
    let (source, invalid) = masked(bytes);
    if let Some(span) = invalid {
        let problem = Problem::new(
            &rules::NOT_UTF8,
            span,
            "the file holds bytes that are not UTF-8",
        );
        reading.problems.push(problem);
    }

    let mut unknown = Vec::new();
    let value = deserialize::<T>(&source, &mut unknown);
    // ron2 sees only sound syntax: when it recovers from errors in deep lists, it never ends.
    let syntax = if value.is_ok() {
        Ok(())
    } else {
        check_syntax(&source)
    };
    let tree = match syntax.and_then(|()| Node::parse(&source)) {
        Ok(tree) => tree,
        Err(problem) => {
            reading.problems.push(problem);
            return reading;
        }
    };

    match value {
        Ok(value) => reading.value = Some(value),
        Err(error) => reading.problems.push(explain(&source, &error)),
    }
    for path in unknown.iter().take(MAX_UNKNOWN_KEYS) {
        reading.problems.push(unknown_key(&tree, path));
    }
    reading.tree = Some(tree);
    reading
}

fn check_syntax(source: &str) -> Result<(), Problem> {
    match deserialize::<IgnoredAny>(source, &mut Vec::new()) {
        Ok(_) => Ok(()),
        Err(error) => Err(explain(source, &error)),
    }
}

fn unknown_key(tree: &Node, path: &str) -> Problem {
    let key = excerpt(path.rsplit('.').next().unwrap_or_default().as_bytes());
    let message = format!("`{key}` is not a key here");
    Problem::new(&rules::UNKNOWN_KEY, tree.span_of(path), message)
}

fn explain(source: &str, error: &ron::error::SpannedError) -> Problem {
    let span = offset_of(source, &error.span.start)..offset_of(source, &error.span.end);
    let blank = source
        .get(span.clone())
        .map_or(0, |text| text.len() - text.trim_start().len());
    let message = match error.code {
        ron::Error::ExceededRecursionLimit => {
            format!("brackets are nested deeper than the limit of {MAX_DEPTH}")
        }
        ron::Error::Eof if source.trim().is_empty() => "the file holds no value".to_owned(),
        _ => error.code.to_string(),
    };
    Problem::new(
        &rules::RON_SYNTAX,
        (span.start + blank).min(span.end)..span.end,
        message,
    )
}

/// Adds the dotted path of each key that `T` does not know to `unknown`.
fn deserialize<T: DeserializeOwned>(
    source: &str,
    unknown: &mut Vec<String>,
) -> ron::error::SpannedResult<T> {
    let mut reader = ron::Deserializer::from_str_with_options(source, &options())?;
    serde_ignored::deserialize(&mut reader, |path| {
        unknown.push(path.to_string().replace(".?", ""))
    })
    .and_then(|value| reader.end().map(|()| value))
    .map_err(|error| reader.span_error(error))
}

fn offset_of(source: &str, position: &ron::error::Position) -> usize {
    let start: usize = source
        .split_inclusive('\n')
        .take(position.line.saturating_sub(1))
        .map(str::len)
        .sum();
    let column = source[start..]
        .char_indices()
        .nth(position.col.saturating_sub(1));
    column.map_or(source.len(), |(at, _)| start + at)
}

pub(crate) fn tree_of<T: Serialize>(value: &T) -> Result<Node, Refusal> {
    let source = options()
        .to_string(value)
        .map_err(|error| Refusal(error.to_string()))?;
    Node::parse(&source).map_err(|problem| Refusal(problem.message))
}

/// The text of a new file, in the house style.
pub fn write<T: Serialize>(value: &T) -> Result<String, Refusal> {
    Ok(layout::Style::DEFAULT.file(&tree_of(value)?))
}

/// The splices after which `bytes` reads as `new`. Every comment and unknown key stays.
pub fn rewrite<T>(bytes: &[u8], new: &T) -> Result<Vec<Splice>, Refusal>
where
    T: Serialize + DeserializeOwned + PartialEq,
{
    let Reading {
        value: Some(old),
        tree: Some(written),
        ..
    } = read::<T>(bytes)
    else {
        refuse!("the file does not parse; mend its problems first");
    };
    rewrite_parts(bytes, &written, [&old, new], new)
}

/// Like [`rewrite`], for a text that has been read as `written`. `compared` is its old and its new
/// value, which may both lack what they have in common.
pub(crate) fn rewrite_parts<T>(
    bytes: &[u8],
    written: &Node,
    compared: [&T; 2],
    new: &T,
) -> Result<Vec<Splice>, Refusal>
where
    T: Serialize + DeserializeOwned + PartialEq,
{
    let old_tree = tree_of(compared[0])?;
    let new_tree = tree_of(compared[1])?;
    if !new_tree.non_finite_numbers().is_empty() {
        refuse!("a number would not be finite");
    }

    // Emptying a struct spares its unknown keys, but an optional one has to go altogether.
    for dropped in [diff::Dropped::Emptied, diff::Dropped::Removed] {
        let splices = diff::splices(bytes, written, &old_tree, &new_tree, dropped);
        let (result, _) = masked(&text::spliced(bytes, splices.clone()));
        if deserialize::<T>(&result, &mut Vec::new()).is_ok_and(|value| value == *new) {
            return Ok(splices);
        }
    }
    refuse!("the change cannot be written into the file as it is laid out; make it in the source")
}
