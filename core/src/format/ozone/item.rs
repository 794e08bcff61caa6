//! One line of a world, and the values that the engine reads from it.

use std::borrow::Cow;

use bstr::ByteSlice;
use glam::Vec3;
use smallvec::SmallVec;

use super::kinds::{ENVIRONMENT, FALLBACK_TEXTURE_NAME};
use super::line_kind::{LineField, Place, SECOND_CORNER, Tail};
use super::scan::{self, Kwarg, Scan, Token};
use super::{Kind, LineKind, line_key};
use crate::base::number::{self, float_prefix, integer_prefix};
use crate::base::space::Bounds;
use crate::base::text::Span;
use crate::schema::field::{Field, ValueKind};
use crate::schema::key::Key;

/// How many numbers the two corners of a volume take.
pub(super) const CORNER_NUMBERS: usize = 6;
/// Where the engine looks for a trigger's team: after the corners and the once flag.
pub(super) const TEAM_INDEX: usize = 7;
/// The indexes of the numbers of a portal's arrival point.
const PORTAL_ARRIVAL: std::ops::Range<usize> = 6..9;

/// A line that is not blank, a comment or a header.
#[derive(Clone, Debug)]
pub struct Item {
    pub(crate) line: Box<[u8]>,
    pub(crate) schema: Option<&'static LineKind>,
    pub(crate) scan: Scan,
}

/// A field, for the whole line or for one face of a brush.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub field: &'static LineField,
    pub face: Option<u8>,
}

impl Slot {
    pub(super) fn whole_line(field: &'static LineField) -> Self {
        Self { field, face: None }
    }

    pub(super) fn of(kwarg: &Kwarg) -> Self {
        Self {
            field: kwarg.field,
            face: kwarg.face,
        }
    }

    pub(super) fn key(self) -> &'static str {
        self.field.field.key
    }

    pub(super) fn kind(self) -> ValueKind {
        self.field.field.kind
    }

    pub(super) fn is<T>(self, key: Key<Item, T>) -> bool {
        self.key() == key.name()
    }

    /// Whether it is one of the two toggles that turn a zone's environment on.
    pub(super) fn is_environment_switch(self) -> bool {
        self.is(line_key::APPLY_FOG) || self.is(line_key::APPLY_AMBIENT)
    }
}

pub(crate) type Numbers = SmallVec<[f32; 3]>;

impl Item {
    /// `line` holds no line ending.
    pub fn read(line: &[u8]) -> Option<Self> {
        scan::scan(line).map(|(schema, scan)| Self {
            line: line.into(),
            schema,
            scan,
        })
    }

    pub fn line(&self) -> &[u8] {
        &self.line
    }

    /// The kind that the keyword names, even if the engine drops the line.
    pub fn schema(&self) -> Option<&'static LineKind> {
        self.schema
    }

    /// What the engine makes of the line; `None` if it skips or drops it.
    pub fn kind(&self) -> Option<Kind> {
        let complete = |schema: &&LineKind| {
            self.scan.words.len() >= schema.words && self.scan.numbers.len() >= schema.min_numbers
        };
        self.schema.filter(complete).map(|schema| schema.kind)
    }

    /// What to call the item: its kind, and its name or type where it has one.
    pub fn title(&self) -> String {
        let label = self.schema.map_or("Unknown line", |schema| schema.label);
        match self.name() {
            Some(name) => format!("{label} {name}"),
            None => label.to_owned(),
        }
    }

    /// The word that tells the item from others of its kind.
    pub fn name(&self) -> Option<Cow<'_, str>> {
        self.get(line_key::NAME).or_else(|| self.short_first_word())
    }

    /// The first leading word, without its folders if it is a path.
    fn short_first_word(&self) -> Option<Cow<'_, str>> {
        if self.schema?.words == 0 {
            return None;
        }
        let word = unquote(self.bytes(*self.scan.words.first()?));
        Some(word.rsplit_str("/").next()?.to_str_lossy())
    }

    pub(crate) fn bytes(&self, token: Token) -> &[u8] {
        &self.line[token.span()]
    }

    pub(crate) fn slot(&self, key: &str) -> Option<Slot> {
        let schema = self.schema?;
        let (face, key) = if schema.is_brush() {
            scan::split_face(key.as_bytes())
        } else {
            (None, key.as_bytes())
        };
        let is_named = |field: &&LineField| match field.place {
            Place::Kwarg(names) => names.iter().any(|name| name.as_bytes() == key),
            _ => face.is_none() && field.field.key.as_bytes() == key,
        };
        schema
            .fields()
            .find(is_named)
            .map(|field| Slot { field, face })
    }

    pub(crate) fn kwargs_of(&self, slot: Slot) -> impl DoubleEndedIterator<Item = &Kwarg> {
        let kwargs = self.scan.kwargs.iter();
        kwargs.filter(move |kwarg| kwarg.face == slot.face && kwarg.field.field.key == slot.key())
    }

    /// The kwarg that counts, among repeats, for one component of a field.
    pub(crate) fn winner(&self, slot: Slot, component: usize) -> Option<&Kwarg> {
        match slot.field.place {
            Place::NumbersOrKwargs(..) => {
                let mut repeats = self
                    .kwargs_of(slot)
                    .filter(|kwarg| usize::from(kwarg.name) == component);
                if self.schema?.tail == Tail::Emitter {
                    repeats.next()
                } else {
                    repeats.next_back()
                }
            }
            Place::Kwarg(names) => self
                .kwargs_of(slot)
                .max_by_key(|kwarg| names[usize::from(kwarg.name)] != FALLBACK_TEXTURE_NAME),
            _ => self.kwargs_of(slot).next_back(),
        }
    }

    /// The line's number at `index`, whichever field it belongs to.
    pub(crate) fn positional(&self, index: usize) -> Option<f32> {
        self.scan.numbers.get(index).map(|number| number.value)
    }

    /// A trigger's team is appended after its once flag, so extra numbers push it out of reach.
    pub(crate) fn team_is_positional(&self, slot: Slot) -> bool {
        slot.is(line_key::TEAM) && self.scan.numbers.len() > CORNER_NUMBERS
    }

    fn written_number(&self, slot: Slot, component: usize) -> Option<f32> {
        match slot.field.place {
            Place::Numbers(first) if self.is_in_incomplete_group(first) => None,
            Place::Numbers(first) | Place::Appended(first, _) | Place::One(first, _) => {
                self.positional(first + component)
            }
            Place::MinCorner | Place::MaxCorner => {
                let first = self.positional(component)?;
                let second = self.positional(SECOND_CORNER + component)?;
                if slot.field.place == Place::MinCorner {
                    Some(first.min(second))
                } else {
                    Some(first.max(second))
                }
            }
            Place::NumbersOrKwargs(first, _) => self
                .kwarg_number(slot, component)
                .or(self.positional(first + component)),
            Place::Kwarg(_) if self.team_is_positional(slot) => self.positional(TEAM_INDEX),
            Place::Kwarg(_) => self.kwarg_number(slot, component),
            Place::Flag(_, index) => {
                let as_number = index.and_then(|index| self.positional(index));
                let as_word = self.winner(slot, 0).map(|_| 1.0);
                as_number.or(as_word)
            }
            Place::Operation | Place::Word(_) | Place::QuotableWord(_) | Place::TailWord(_) => None,
        }
    }

    /// The engine reads a portal's arrival and a zone's environment only when all their numbers are there.
    fn is_in_incomplete_group(&self, index: usize) -> bool {
        let count = self.scan.numbers.len();
        let is_kind = |kind| self.schema.is_some_and(|schema| schema.kind == kind);
        if is_kind(Kind::Portal) {
            index == PORTAL_ARRIVAL.start && count < PORTAL_ARRIVAL.end
        } else {
            is_kind(Kind::Zone) && ENVIRONMENT.contains(&index) && count < ENVIRONMENT.end
        }
    }

    fn kwarg_number(&self, slot: Slot, component: usize) -> Option<f32> {
        let value = self.bytes(self.winner(slot, component)?.value);
        let parts = value.trim_with(|c| matches!(c, '(' | ')' | '"'));
        // Either one kwarg lists all the components, or each has a kwarg of its own.
        let index = if matches!(slot.field.place, Place::Kwarg(_)) {
            component
        } else {
            0
        };
        let (number, _) = float_prefix(parts.split_str(",").nth(index)?)?;
        Some(number)
    }

    pub(crate) fn default_number(&self, slot: Slot, component: usize) -> f32 {
        if slot.is(line_key::SPAWN) {
            let Some(bounds) = self.corners() else {
                return 0.0;
            };
            let bottom_centre = bounds.centre().with_z(bounds.min.z);
            return number::tidy(bottom_centre[component]);
        }
        if slot.is_environment_switch() {
            let has_environment = self.scan.numbers.len() >= ENVIRONMENT.end;
            return if has_environment { 1.0 } else { 0.0 };
        }

        match slot.field.field.default.split(',').nth(component) {
            Some("true") => 1.0,
            default => default.and_then(|text| text.parse().ok()).unwrap_or(0.0),
        }
    }

    pub(crate) fn numbers_of(&self, slot: Slot) -> Numbers {
        (0..slot.kind().width().max(1))
            .map(|component| {
                self.written_number(slot, component)
                    .unwrap_or_else(|| self.default_number(slot, component))
            })
            .collect()
    }

    fn integer_of(&self, slot: Slot) -> Option<i32> {
        match slot.field.place {
            Place::Kwarg(_) if !self.team_is_positional(slot) => {
                let value = unquote(self.bytes(self.winner(slot, 0)?.value));
                integer_prefix(value).map(|(integer, _)| integer)
            }
            _ => self.written_number(slot, 0).map(|value| value as i32),
        }
    }

    pub(crate) fn word_of(&self, slot: Slot) -> Option<Token> {
        match slot.field.place {
            Place::Operation => self.scan.operation,
            Place::Word(index) | Place::QuotableWord(index) | Place::TailWord(index) => {
                self.scan.words.get(index).copied()
            }
            _ => self.winner(slot, 0).map(|kwarg| kwarg.value),
        }
    }

    /// Whether the engine drops quotes around the field's value.
    pub(crate) fn drops_quotes(&self, slot: Slot) -> bool {
        let is_light = self.schema.is_some_and(|schema| schema.keyword == "light");
        match slot.field.place {
            Place::QuotableWord(_) | Place::TailWord(_) => true,
            Place::Kwarg(_) => is_light || !(slot.is(line_key::NAME) || slot.is(line_key::NEXT)),
            _ => false,
        }
    }

    fn text_of(&self, slot: Slot) -> Option<Cow<'_, str>> {
        let mut word = self.bytes(self.word_of(slot)?);
        if self.drops_quotes(slot) {
            word = unquote(word);
        }
        let text = word.to_str_lossy();

        // The engine splits a quoted value into words, and joins them again with single spaces.
        if text.contains('\t') || text.contains("  ") {
            let words: Vec<&str> = text.split_ascii_whitespace().collect();
            return Some(words.join(" ").into());
        }
        Some(text)
    }

    /// The value in the form that properties use, or `None` if it is not written.
    pub(crate) fn value_of(&self, slot: Slot) -> Option<String> {
        let kind = slot.kind();
        match kind {
            ValueKind::Toggle => self
                .written_number(slot, 0)
                .map(|value| (value != 0.0).to_string()),
            ValueKind::Integer | ValueKind::Numbered(_) | ValueKind::Bits(_) => {
                self.integer_of(slot).map(|value| value.to_string())
            }
            _ if kind.width() == 0 => self.text_of(slot).map(Cow::into_owned),
            _ => (0..kind.width())
                .any(|component| self.written_number(slot, component).is_some())
                .then(|| number::joined(&self.numbers_of(slot))),
        }
    }

    pub(crate) fn written_value(&self, key: &str) -> Option<String> {
        self.value_of(self.slot(key)?)
    }

    pub fn is_written(&self, key: &str) -> bool {
        self.written_value(key).is_some()
    }

    /// The number under `key`, or its default; 0 if the kind has no such key.
    pub fn number(&self, key: &str) -> f32 {
        self.slot(key).map_or(0.0, |slot| self.numbers_of(slot)[0])
    }

    pub fn integer(&self, key: &str) -> i32 {
        let Some(slot) = self.slot(key) else {
            return 0;
        };
        self.integer_of(slot)
            .unwrap_or_else(|| self.default_number(slot, 0) as i32)
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.number(key) != 0.0
    }

    /// The three numbers under `key`, or their defaults.
    pub fn vector(&self, key: &str) -> Option<Vec3> {
        let numbers = self.numbers_of(self.slot(key)?);
        (numbers.len() == 3).then(|| Vec3::from_slice(&numbers))
    }

    pub fn text(&self, key: &str) -> Option<Cow<'_, str>> {
        self.text_of(self.slot(key)?)
    }

    fn inner_span(&self, slot: Slot, token: Token) -> Span {
        let is_quoted =
            self.drops_quotes(slot) && unquote(self.bytes(token)).len() < token.span().len();
        if is_quoted {
            token.span().start + 1..token.span().end - 1
        } else {
            token.span()
        }
    }

    /// Where on the line the text under `key` stands.
    pub(crate) fn span_of(&self, key: &str) -> Option<Span> {
        let slot = self.slot(key)?;
        Some(self.inner_span(slot, self.word_of(slot)?))
    }

    /// Every word and kwarg value on the line, with its field.
    pub(crate) fn words(&self) -> impl Iterator<Item = (&'static Field, Span)> {
        let fields = self.schema.map_or(&[][..], |schema| schema.own_fields);
        let words = fields
            .iter()
            .filter(|field| field.place.is_word())
            .map(Slot::whole_line)
            .filter_map(|slot| Some((slot, self.word_of(slot)?)));
        let kwargs = self
            .scan
            .kwargs
            .iter()
            .map(|kwarg| (Slot::of(kwarg), kwarg.value));
        words
            .chain(kwargs)
            .map(|(slot, token)| (&slot.field.field, self.inner_span(slot, token)))
    }

    /// The box of a trigger, portal, zone or wind zone.
    pub fn corners(&self) -> Option<Bounds> {
        if !self.schema?.is_volume() {
            return None;
        }
        Some(Bounds::between(
            self.point_at(0)?,
            self.point_at(SECOND_CORNER)?,
        ))
    }

    /// The corner of a volume that is written first.
    pub(crate) fn first_corner(&self) -> Option<Vec3> {
        self.point_at(0)
    }

    fn point_at(&self, first: usize) -> Option<Vec3> {
        Some(Vec3::new(
            self.positional(first)?,
            self.positional(first + 1)?,
            self.positional(first + 2)?,
        ))
    }
}

pub(crate) fn unquote(word: &[u8]) -> &[u8] {
    word.strip_prefix(b"\"")
        .and_then(|rest| rest.strip_suffix(b"\""))
        .unwrap_or(word)
}
