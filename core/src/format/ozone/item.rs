//! One line of a world, and the values that the engine reads from it.

use std::borrow::Cow;

use bstr::ByteSlice;
use glam::Vec3;
use smallvec::SmallVec;

use super::kinds::{ENVIRONMENT, LineField, Place, Tail};
use super::scan::{self, FACES, Kwarg, Scan, Token};
use super::{Kind, LineKind, line_key};
use crate::base::number::{self, float_prefix, integer_prefix};
use crate::base::space::Bounds;
use crate::base::text::Span;
use crate::schema::field::{Field, Property, ValueKind};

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
            self.scan.words.len() >= schema.words && self.scan.numbers.len() >= schema.least_numbers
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
        let first_word = || {
            let word = unquote(
                self.bytes(
                    *self
                        .scan
                        .words
                        .first()
                        .filter(|_| self.schema.is_some_and(|s| s.words > 0))?,
                ),
            );
            Some(word.rsplit_str("/").next()?.to_str_lossy())
        };
        self.get(line_key::NAME).or_else(first_word)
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
        (self.scan.kwargs.iter()).filter(move |kwarg| {
            kwarg.face == slot.face && kwarg.field.field.key == slot.field.field.key
        })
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
                .max_by_key(|kwarg| names[usize::from(kwarg.name)] != "texPath"),
            _ => self.kwargs_of(slot).next_back(),
        }
    }

    pub(crate) fn positional(&self, index: usize) -> Option<f32> {
        self.scan.numbers.get(index).map(|number| number.value)
    }

    /// A trigger's team is appended after its once flag, so extra numbers push it out of reach.
    pub(crate) fn team_is_positional(&self, slot: Slot) -> bool {
        slot.field.field.key == "team" && self.scan.numbers.len() > 6
    }

    fn written_number(&self, slot: Slot, component: usize) -> Option<f32> {
        let count = self.scan.numbers.len();
        let of_kwarg = || {
            let value = self.bytes(self.winner(slot, component)?.value);
            let parts = value.trim_with(|c| matches!(c, '(' | ')' | '"'));
            let index = if matches!(slot.field.place, Place::Kwarg(_)) {
                component
            } else {
                0
            };
            Some(float_prefix(parts.split_str(",").nth(index)?)?.0)
        };
        match slot.field.place {
            Place::Numbers(6) if self.schema?.kind == Kind::Portal && count < 9 => None,
            Place::Numbers(first)
                if self.schema?.kind == Kind::Zone
                    && ENVIRONMENT.contains(&first)
                    && count < ENVIRONMENT.end =>
            {
                None
            }
            Place::Numbers(first) | Place::Appended(first, _) | Place::One(first, _) => {
                self.positional(first + component)
            }
            Place::MinCorner => Some(
                self.positional(component)?
                    .min(self.positional(component + 3)?),
            ),
            Place::MaxCorner => Some(
                self.positional(component)?
                    .max(self.positional(component + 3)?),
            ),
            Place::NumbersOrKwargs(first, _) => of_kwarg().or(self.positional(first + component)),
            Place::Kwarg(_) if self.team_is_positional(slot) => self.positional(7),
            Place::Kwarg(_) => of_kwarg(),
            Place::Flag(_, index) => index
                .and_then(|index| self.positional(index))
                .or(self.winner(slot, 0).map(|_| 1.0)),
            Place::Operation | Place::Word(_) | Place::QuotableWord(_) | Place::TailWord(_) => None,
        }
    }

    pub(crate) fn default_number(&self, slot: Slot, component: usize) -> f32 {
        match slot.field.field.key {
            "spawn" => self.corners().map_or(0.0, |bounds| {
                number::tidy(bounds.centre().with_z(bounds.min.z)[component])
            }),
            "applyFog" | "applyAmbient" => f32::from(self.scan.numbers.len() >= ENVIRONMENT.end),
            _ => match slot.field.field.default.split(',').nth(component) {
                Some("true") => 1.0,
                default => default.and_then(|text| text.parse().ok()).unwrap_or(0.0),
            },
        }
    }

    pub(crate) fn numbers_of(&self, slot: Slot) -> Numbers {
        (0..slot.field.field.kind.width().max(1))
            .map(|component| {
                self.written_number(slot, component)
                    .unwrap_or_else(|| self.default_number(slot, component))
            })
            .collect()
    }

    fn integer_of(&self, slot: Slot) -> Option<i32> {
        match slot.field.place {
            Place::Kwarg(_) if !self.team_is_positional(slot) => {
                Some(integer_prefix(unquote(self.bytes(self.winner(slot, 0)?.value)))?.0)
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
            Place::Kwarg(_) => is_light || !matches!(slot.field.field.key, "name" | "next"),
            _ => false,
        }
    }

    fn text_of(&self, slot: Slot) -> Option<Cow<'_, str>> {
        let word = self.bytes(self.word_of(slot)?);
        let text = if self.drops_quotes(slot) {
            unquote(word)
        } else {
            word
        }
        .to_str_lossy();
        let has_runs = text.contains('\t') || text.contains("  ");
        Some(if has_runs {
            text.split_ascii_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
                .into()
        } else {
            text
        })
    }

    /// The value in the form that properties use, or `None` if it is not written.
    pub(crate) fn value_of(&self, slot: Slot) -> Option<String> {
        let kind = slot.field.field.kind;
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

    pub fn is_written(&self, key: &str) -> bool {
        self.slot(key)
            .is_some_and(|slot| self.value_of(slot).is_some())
    }

    /// The number under `key`, or its default; 0 if the kind has no such key.
    pub fn number(&self, key: &str) -> f32 {
        self.slot(key).map_or(0.0, |slot| self.numbers_of(slot)[0])
    }

    pub fn integer(&self, key: &str) -> i32 {
        (self.slot(key)).map_or(0, |slot| {
            self.integer_of(slot)
                .unwrap_or_else(|| self.default_number(slot, 0) as i32)
        })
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
        let fields = self
            .schema
            .map_or(&[][..], |schema| schema.own_fields)
            .iter();
        let leading = (fields.filter(|field| {
            matches!(
                field.place,
                Place::Word(_) | Place::QuotableWord(_) | Place::TailWord(_)
            )
        }))
        .map(|field| Slot { field, face: None })
        .filter_map(|slot| Some((slot, self.word_of(slot)?)));
        let kwargs = self.scan.kwargs.iter().map(|kwarg| {
            (
                Slot {
                    field: kwarg.field,
                    face: kwarg.face,
                },
                kwarg.value,
            )
        });
        leading
            .chain(kwargs)
            .map(|(slot, token)| (&slot.field.field, self.inner_span(slot, token)))
    }

    /// The box of a trigger, portal, zone or wind zone.
    pub fn corners(&self) -> Option<Bounds> {
        self.schema.filter(|schema| schema.is_volume())?;
        let corner = |first| {
            Some(Vec3::new(
                self.positional(first)?,
                self.positional(first + 1)?,
                self.positional(first + 2)?,
            ))
        };
        Some(Bounds::between(corner(0)?, corner(3)?))
    }

    /// The corner of a volume that is written first.
    pub(crate) fn first_corner(&self) -> Option<Vec3> {
        Some(Vec3::new(
            self.positional(0)?,
            self.positional(1)?,
            self.positional(2)?,
        ))
    }

    /// Every field of the line's kind, then the per-face values that it writes.
    pub fn properties(&self) -> Vec<Property> {
        let fields = self.schema.into_iter().flat_map(LineKind::fields);
        let mut properties: Vec<Property> = fields
            .map(|field| {
                let slot = Slot { field, face: None };
                let mut property = Property::new(field.field, self.value_of(slot));
                match field.field.key {
                    "spawn" => {
                        property.default =
                            number::joined(&[0, 1, 2].map(|axis| self.default_number(slot, axis)))
                                .into()
                    }
                    "applyFog" | "applyAmbient" => {
                        property.default = (self.default_number(slot, 0) != 0.0).to_string().into()
                    }
                    _ => {}
                }
                property
            })
            .collect();
        for kwarg in &self.scan.kwargs {
            let Some(face) = kwarg.face else { continue };
            let key = format!("face{}_{}", FACES[usize::from(face)], kwarg.field.field.key);
            if properties.iter().all(|property| property.key != key) {
                let field = Field {
                    label: "",
                    ..kwarg.field.field.group("Faces")
                };
                properties.push(Property {
                    key,
                    ..Property::new(
                        field,
                        self.value_of(Slot {
                            field: kwarg.field,
                            face: kwarg.face,
                        }),
                    )
                });
            }
        }
        properties
    }
}

pub(crate) fn unquote(word: &[u8]) -> &[u8] {
    word.strip_prefix(b"\"")
        .and_then(|rest| rest.strip_suffix(b"\""))
        .unwrap_or(word)
}
