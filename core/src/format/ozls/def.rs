//! What the engine makes of a `.ozls` file, and where each piece of it stands.

use std::borrow::Cow;
use std::collections::HashMap;

use bstr::ByteSlice;

use super::BODY;
use super::def_key;
use super::schema::{DefSchema, KEPT_AS_STATS, PLAYER, PLAYER_NAME};
use super::stats::{FALLBACKS, MOVEMENT, UNREAD};
use crate::base::naming::distinct;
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

/// The indexes of one key's last entries that are not erased.
#[derive(Debug, Default)]
pub(super) struct LastEntries {
    pub in_body: Option<usize>,
    pub in_stats: Option<usize>,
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
    pub(super) last_entries: HashMap<String, LastEntries>,
    pub(crate) actions: Vec<Action>,
    pub(crate) variants: Vec<(String, Vec<Entry>)>,
    pub(crate) body_block: Option<Block>,
    /// The last `stats` block, if there are several.
    pub(crate) stats_block: Option<Block>,
    /// The last `actions` block that is closed.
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
    pub(super) fn is_valid_name(name: &str) -> bool {
        name.bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    }

    /// The statements that the engine keeps: trimmed, without blank lines, comments and stray braces.
    pub(crate) fn statements<'a>(&self, text: &'a [u8]) -> impl Iterator<Item = Span> + 'a {
        text::lines_in(text, self.body.clone()).filter_map(|line| {
            let whole = &text[line.clone()];
            let start = line.end - whole.trim_ascii_start().len();
            let mut kept = whole.trim_ascii();
            let ends_outside_quotes = memchr::memchr_iter(b'"', kept).count().is_multiple_of(2);
            if ends_outside_quotes {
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

    pub(crate) fn action(&self, name: &str) -> Option<&Action> {
        self.actions.iter().find(|action| action.name == name)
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

    /// A key of the body, which the engine keeps apart from the stats.
    pub(crate) fn movement_speed(&self) -> Option<f32> {
        let index = self.last_entries.get("movement_speed")?.in_body?;
        match self.entries[index].reading {
            Reading::Number(speed) => Some(speed),
            Reading::Text(_) | Reading::Vector(_) | Reading::Dropped => None,
        }
    }

    pub(crate) fn vector(&self, key: &str) -> Option<glam::Vec3> {
        self.readings(key).find_map(|reading| {
            if let Reading::Vector(vector) = reading {
                Some((*vector).into())
            } else {
                None
            }
        })
    }

    pub fn list(&self, key: &str) -> impl Iterator<Item = &str> {
        list_items(self.text(key).unwrap_or_default())
    }

    /// Its type's schema, or the player's own.
    pub fn schema(&self) -> Option<&'static DefSchema> {
        let def_type = self.def_type?;
        let is_player = def_type == DefType::Upgrade && self.name == PLAYER_NAME;
        Some(if is_player {
            &PLAYER
        } else {
            def_type.schema()
        })
    }

    pub(crate) fn stat_fields(&self) -> impl Iterator<Item = &'static Field> + use<> {
        self.schema().into_iter().flat_map(DefSchema::all_stats)
    }

    /// The field of `key`, and whether it belongs in `stats`.
    pub(crate) fn field(&self, key: &str) -> (Field, bool) {
        if let Some(field) = self.stat_fields().find(|field| field.key == key) {
            return (*field, true);
        }

        // A key that is written in both places counts where it is written last.
        let last = self.last_entries.get(key);
        let is_in_stats = last.is_some_and(|last| last.in_stats > last.in_body);
        let is_in_body = last.is_some() && !is_in_stats;
        if !is_in_stats && let Some(field) = BODY.iter().find(|field| field.key == key) {
            let group = if field.group.is_empty() {
                "Looks"
            } else {
                field.group
            };
            (field.group(group), false)
        } else if is_in_body {
            let help = "The game does not know this key outside `stats`.";
            (Field::PLAIN.ignored().help(help), false)
        } else if self.def_type.is_some_and(DefType::is_hierarchy) {
            (Field::PLAIN.ignored(), true)
        } else {
            (Field::PLAIN.group("Stats"), true)
        }
    }

    pub(crate) fn entry(&self, key: &str, in_stats: bool) -> Option<&Entry> {
        let last = self.last_entries.get(key)?;
        let index = if in_stats {
            last.in_stats
        } else {
            last.in_body
        };
        self.entries.get(index?)
    }

    /// Just after the closing brace of the last `stats` block.
    pub(super) fn stats_end(&self) -> Option<usize> {
        Some(self.stats_block?.close? + 1)
    }

    /// The schema's keys, then every other key that the file writes. The player's speed leads, and what
    /// the game does not read comes last.
    pub(crate) fn properties(&self, text: &[u8]) -> Vec<Property> {
        let stats = self.stat_fields().map(|field| field.key);
        let offered = self.schema().map_or(&[][..], |it| it.body_keys);
        let kept = self.entries.iter().filter(|entry| !entry.erased);
        let written = kept.map(|entry| entry.key.as_str());

        let keys = distinct(stats.chain(offered.iter().copied()).chain(written));
        let mut properties: Vec<_> = keys.map(|key| self.property(text, key)).collect();
        properties.sort_by_key(|property| {
            let group = property.field.group;
            (group != MOVEMENT, group == UNREAD)
        });
        properties
    }

    /// What applies while `field` is not written, which another key may decide.
    fn default_of(&self, text: &[u8], field: &Field) -> Cow<'static, str> {
        let has_fog_color = self.vector(def_key::FOG_COLOR.name()).is_some();
        if field.key == def_key::FOG_DENSITY.name() && has_fog_color {
            return "0.3".into();
        }
        let fallback = FALLBACKS.iter().find(|(key, _)| *key == field.key);
        let value = fallback.and_then(|(_, other)| self.property(text, other).value);
        value.map_or(field.default.into(), Cow::Owned)
    }

    fn property(&self, text: &[u8], key: &str) -> Property {
        let (field, in_stats) = self.field(key);
        let default = self.default_of(text, &field);
        let shown = |entry: &Entry| match (&entry.reading, field.kind) {
            (Reading::Number(value), ValueKind::Toggle) => (*value != 0.0).to_string(),
            (Reading::Vector(values), ValueKind::Color(_)) => number::joined(values),
            // A switch or a row of numbers cannot show what is written, so it shows what the game uses.
            (Reading::Text(_), ValueKind::Toggle) if in_stats => (default == "true").to_string(),
            (Reading::Text(_) | Reading::Number(_), ValueKind::Color(_) | ValueKind::Vector(_))
                if !default.is_empty() =>
            {
                default.to_string()
            }
            (Reading::Text(value), _) if field.is_quotable => value.trim_matches('"').to_owned(),
            (Reading::Text(value), _) => value.clone(),
            _ => text[entry.value_span.clone()].to_str_lossy().into_owned(),
        };
        Property {
            key: key.to_owned(),
            value: self.entry(key, in_stats).map(shown),
            field,
            default,
        }
    }
}
