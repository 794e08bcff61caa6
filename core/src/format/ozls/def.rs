//! What the engine makes of a `.ozls` file, and where each piece of it stands.

use std::collections::{HashMap, HashSet};

use bstr::ByteSlice;

use super::BODY;
use super::schema::KEPT_AS_STATS;
use crate::base::number;
use crate::base::text::{self, Span};
use crate::schema::field::{Field, Property, ValueKind, list_items};
use crate::schema::{DefType, Problem};

/// A value as the engine stores it. Each sort has its own map, so one of the wrong sort is absent.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reading {
    Number(f32),
    Text(String),
    Vector([f32; 3]),
    /// A malformed vector or number, which the engine drops.
    Dropped,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub key: String,
    pub key_span: Span,
    /// With its quotes, if it has any.
    pub value_span: Span,
    pub reading: Reading,
    /// Inside a `stats` block, not directly in the body.
    pub in_stats: bool,
    /// A later `stats` block makes the engine forget it.
    pub erased: bool,
}

#[derive(Clone, Debug)]
pub struct Action {
    pub name: String,
    pub(crate) name_span: Span,
    /// Between the braces.
    pub(crate) body: Span,
}

/// The positions of a block's braces. The file may end before the closing one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub open: usize,
    pub close: Option<usize>,
}

#[derive(Debug, Default)]
pub struct Def {
    pub(crate) name: String,
    /// Without the quotes.
    pub(crate) name_span: Span,
    pub(crate) type_word: String,
    pub(crate) type_span: Span,
    pub(crate) def_type: Option<DefType>,
    pub(crate) entries: Vec<Entry>,
    /// For each key, the index of its last entry that is not erased: in the body, and in `stats`.
    pub(super) last_entries: HashMap<String, [Option<usize>; 2]>,
    pub(crate) actions: Vec<Action>,
    pub(crate) variants: Vec<(String, Vec<Entry>)>,
    pub(crate) body_block: Option<Block>,
    /// The last of each.
    pub(crate) stats_block: Option<Block>,
    pub(crate) actions_block: Option<Block>,
    pub(crate) problems: Vec<Problem>,
}

impl Entry {
    pub fn counts_as_stat(&self) -> bool {
        !self.erased && (self.in_stats || KEPT_AS_STATS.contains(&self.key.as_str()))
    }

    pub fn counts_as_body_key(&self) -> bool {
        let key = self.key.as_str();
        !self.in_stats && !KEPT_AS_STATS.contains(&key) && BODY.iter().any(|field| field.key == key)
    }
}

impl Action {
    /// The statements that the engine keeps: trimmed, without blank lines, comments and stray braces.
    pub(crate) fn statements<'a>(&self, text: &'a [u8]) -> impl Iterator<Item = Span> + 'a {
        text::lines_in(text, self.body.clone()).filter_map(|line| {
            let whole = &text[line.clone()];
            let start = line.end - whole.trim_ascii_start().len();
            let mut kept = whole.trim_ascii();
            if memchr::memchr_iter(b'"', kept).count().is_multiple_of(2) {
                kept = kept.trim_end_with(|c| matches!(c, '{' | '}' | ' ' | '\t'));
            }
            let is_statement =
                !kept.is_empty() && !kept.starts_with(b"#") && !kept.starts_with(b"//");
            is_statement.then_some(start..start + kept.len())
        })
    }
}

impl Def {
    /// Empty if the header could not be read.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// `None` if the engine does not register the def.
    pub fn def_type(&self) -> Option<DefType> {
        self.def_type
    }

    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    fn readings(&self, key: &str) -> impl Iterator<Item = &Reading> {
        self.entries
            .iter()
            .rev()
            .filter(move |entry| entry.counts_as_stat() && entry.key == key)
            .map(|entry| &entry.reading)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.readings(key).find_map(|reading| {
            if let Reading::Text(text) = reading {
                Some(text.as_str())
            } else {
                None
            }
        })
    }

    pub fn number(&self, key: &str) -> Option<f32> {
        self.readings(key).find_map(|reading| {
            if let Reading::Number(number) = reading {
                Some(*number)
            } else {
                None
            }
        })
    }

    pub(crate) fn vector(&self, key: &str) -> Option<glam::Vec3> {
        self.readings(key).find_map(|it| {
            if let Reading::Vector(vector) = it {
                Some((*vector).into())
            } else {
                None
            }
        })
    }

    pub fn list(&self, key: &str) -> impl Iterator<Item = &str> {
        list_items(self.text(key).unwrap_or_default())
    }

    pub(super) fn stat_fields(&self) -> &'static [Field] {
        self.def_type
            .map_or(&[], |def_type| def_type.schema().stats)
    }

    /// The field of `key`, and whether it belongs in `stats`.
    pub(crate) fn field(&self, key: &str) -> (Field, bool) {
        if let Some(field) = self.stat_fields().iter().find(|field| field.key == key) {
            return (*field, true);
        }
        let written = self
            .last_entries
            .get(key)
            .map(|[in_body, in_stats]| in_stats > in_body);
        match (BODY.iter().find(|field| field.key == key), written) {
            (Some(field), None | Some(false)) => (field.group("Looks"), false),
            (_, Some(false)) => (
                Field::PLAIN
                    .ignored()
                    .help("The game does not know this key outside `stats`."),
                false,
            ),
            _ if self.def_type.is_some_and(DefType::is_hierarchy) => (Field::PLAIN.ignored(), true),
            _ => (Field::PLAIN.group("Stats"), true),
        }
    }

    pub(crate) fn entry(&self, key: &str, in_stats: bool) -> Option<&Entry> {
        self.entries
            .get(self.last_entries.get(key)?[usize::from(in_stats)]?)
    }

    /// The schema's keys, then every other key that the file writes.
    pub(crate) fn properties(&self, text: &[u8]) -> Vec<Property> {
        let offered = self
            .def_type
            .map_or(&[][..], |def_type| def_type.schema().body_keys);
        let written = self
            .entries
            .iter()
            .filter(|entry| !entry.erased)
            .map(|entry| entry.key.as_str());
        let mut seen = HashSet::new();
        (self
            .stat_fields()
            .iter()
            .map(|field| field.key)
            .chain(offered.iter().copied())
            .chain(written))
        .filter(|key| seen.insert(*key))
        .map(|key| {
            let (field, in_stats) = self.field(key);
            let value = self
                .entry(key, in_stats)
                .map(|entry| match (&entry.reading, field.kind) {
                    (Reading::Number(value), ValueKind::Toggle) => (*value != 0.0).to_string(),
                    (Reading::Vector(values), ValueKind::Color(_)) => number::joined(values),
                    (Reading::Text(value), _) => value.clone(),
                    _ => text[entry.value_span.clone()].to_str_lossy().into_owned(),
                });
            Property {
                key: key.to_owned(),
                ..Property::new(field, value)
            }
        })
        .collect()
    }
}
