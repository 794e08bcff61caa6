//! Changes one value on a line, touching as few of its words as the engine's rules allow.

mod clear;
mod numbers;
mod positional;

use glam::Vec3;

use super::item::{CORNER_NUMBERS, Slot};
use super::line_kind::{LEVEL_INFO_NUMBERS, Place, SECOND_CORNER, Tail};
use super::scan::FACES;
use super::{Item, LineKind, line_key};
use crate::base::space::Bounds;
use crate::base::text::{self, Splice};
use crate::base::{Refusal, number};
use crate::refuse;
use crate::schema::field::{Value, ValueKind};

impl Item {
    /// The line with `key` set to `value`, or back to its default for `None`.
    pub fn with(&self, key: &str, value: Option<&str>) -> Result<Self, Refusal> {
        let Some(schema) = self.schema else {
            refuse!("the game does not know this line's keyword")
        };
        let Some(slot) = self.slot(key) else {
            let keys: Vec<&str> = schema.fields().map(|field| field.field.key).collect();
            refuse!(
                "`{}` has no key `{key}`; it has {}",
                schema.keyword,
                keys.join(", ")
            );
        };

        let writer = Writer {
            item: self,
            schema,
            slot,
        };
        let kind = slot.kind();
        let Some(value) = value else {
            return writer.clear();
        };

        let (changed, expected) = match kind.parse(value)? {
            Value::Numbers(numbers) => (writer.set_numbers(&numbers)?, kind.spell(&numbers, ",")),
            Value::Toggle(on) => (writer.set_toggle(on)?, on.to_string()),
            Value::List(items) if items.is_empty() => return writer.clear(),
            Value::List(items) => (writer.set_text(&items.join(","))?, items.join(",")),
            Value::Text(text) => (writer.set_text(&text)?, text),
        };

        let is_corner = matches!(slot.field.place, Place::MinCorner | Place::MaxCorner);
        let reads_back = match changed.value_of(slot) {
            Some(value) => value == expected,
            None => kind == ValueKind::Toggle && expected == changed.is_on(key).to_string(),
        };
        if !is_corner && !reads_back {
            refuse!("the game would not read `{value}` back from this line");
        }
        Ok(changed)
    }

    pub fn with_vector(&self, key: &str, value: Vec3) -> Result<Self, Refusal> {
        self.with(key, Some(&number::joined(&value.to_array())))
    }

    /// A volume with new corners. Each number keeps its role, so a line that gave its corners
    /// the other way round still does.
    pub fn with_corners(&self, bounds: Bounds) -> Result<Self, Refusal> {
        let (Some(schema), Some(slot)) = (self.schema, self.slot(line_key::MIN.name())) else {
            refuse!("this line is not a volume")
        };
        if !(bounds.min.is_finite() && bounds.max.is_finite()) {
            refuse!("a corner is out of range");
        }
        if self.scan.words.len() < schema.words {
            refuse!("the line has no name yet; set that first");
        }

        let mut numbers = [0.0; CORNER_NUMBERS];
        for axis in 0..3 {
            let opposite = SECOND_CORNER + axis;
            numbers[axis] = bounds.min[axis];
            numbers[opposite] = bounds.max[axis];
            let is_flipped =
                self.corners().is_some() && self.positional(axis) > self.positional(opposite);
            if is_flipped {
                numbers.swap(axis, opposite);
            }
        }

        let writer = Writer {
            item: self,
            schema,
            slot,
        };
        writer.set_positional(0, &numbers)
    }
}

/// Writes one slot of one line. Each method returns the changed line.
struct Writer<'a> {
    item: &'a Item,
    schema: &'static LineKind,
    slot: Slot,
}

impl Writer<'_> {
    /// Applies the splices, and refuses a result that is another kind of line.
    fn finish(&self, splices: Vec<Splice>) -> Result<Item, Refusal> {
        let is_same_kind = |item: &Item| {
            item.schema
                .is_some_and(|schema| schema.kind == self.schema.kind)
        };
        match Item::read(&text::spliced(&self.item.line, splices)) {
            Some(item) if is_same_kind(&item) => Ok(item),
            _ => refuse!(
                "the game would no longer read the line as a `{}`",
                self.schema.keyword
            ),
        }
    }

    fn insert(&self, at: usize, text: String) -> Result<Item, Refusal> {
        self.finish(vec![Splice::insert(at, text)])
    }

    /// The writer of the same slot, on a later state of the line.
    fn on<'a>(&self, item: &'a Item) -> Writer<'a> {
        Writer {
            item,
            schema: self.schema,
            slot: self.slot,
        }
    }

    fn set_toggle(&self, on: bool) -> Result<Item, Refusal> {
        if self.item.value_of(self.slot) == Some(on.to_string()) {
            return Ok(self.item.clone());
        }
        match self.slot.field.place {
            // Two-way is the default, and writing it out would pin the arrival point too.
            Place::One(index, _) if on && self.item.positional(index).is_none() => {
                Ok(self.item.clone())
            }
            Place::Numbers(index) | Place::One(index, _) => {
                self.set_positional(index, &[f32::from(on)])
            }
            Place::Flag(_, Some(index)) if self.item.positional(index).is_some() => {
                self.set_positional(index, &[f32::from(on)])
            }
            Place::Flag(word, _) if on => self.insert(self.item.scan.end, format!(" {word}")),
            Place::Flag(..) => self.clear(),
            _ => self.set_own_kwarg(if on { "1" } else { "0" }),
        }
    }

    fn set_text(&self, text: &str) -> Result<Item, Refusal> {
        let item = self.item;
        let field = self.slot.field;
        if text.is_empty() {
            refuse!("a value on a world line cannot be empty");
        }
        if item.value_of(self.slot).as_deref() == Some(text) {
            return Ok(item.clone());
        }
        let has_space = text.contains(char::is_whitespace);
        if has_space && !(self.schema.is_brush() && matches!(field.place, Place::Kwarg(_))) {
            refuse!("`{text}` has a space, where the game would end the value");
        }
        if text.contains('"') || text.starts_with('#') {
            refuse!("a value cannot hold a quote or start with `#`");
        }

        let old = item.word_of(self.slot);
        let was_quoted = item.drops_quotes(self.slot)
            && old.is_some_and(|token| item.bytes(token).starts_with(b"\""));
        let word = if has_space || was_quoted {
            format!("\"{text}\"")
        } else {
            text.to_owned()
        };

        match (field.place, old) {
            (Place::Kwarg(_), _) => self.set_own_kwarg(&word),
            (_, Some(token)) => self.finish(vec![Splice::replace(token.span(), word)]),
            (Place::Operation, None) => {
                self.insert(item.scan.keyword.span().start, format!("{word} "))
            }
            (Place::TailWord(index), None) if index == item.scan.words.len() => {
                let item = self.padded_to(LEVEL_INFO_NUMBERS)?;
                self.on(&item).insert(item.scan.end, format!(" {word}"))
            }
            (Place::Word(index) | Place::QuotableWord(index), None)
                if index == item.scan.words.len() =>
            {
                self.insert(item.scan.head_end, format!(" {word}"))
            }
            _ => refuse!(
                "set the value that comes before `{}` first",
                field.field.key
            ),
        }
    }

    fn set_own_kwarg(&self, value: &str) -> Result<Item, Refusal> {
        self.set_kwarg(0, self.slot.key(), value)
    }

    fn set_kwarg(&self, component: usize, name: &str, value: &str) -> Result<Item, Refusal> {
        if let Some(kwarg) = self.item.winner(self.slot, component) {
            return self.finish(vec![Splice::replace(kwarg.value.span(), value)]);
        }

        let item = match self.schema.tail {
            Tail::KwargsAfter(count) => self.padded_to(count)?,
            Tail::LevelInfo => self.padded_to(LEVEL_INFO_NUMBERS)?,
            _ => self.item.clone(),
        };

        // A face copies the brush's values at its first word, so those must come before it.
        let first_face = item.scan.kwargs.iter().find(|kwarg| kwarg.face.is_some());
        let splice = match (self.slot.face, first_face) {
            (Some(face), _) => Splice::insert(
                item.scan.end,
                format!(" face{}_{name}={value}", FACES[usize::from(face)]),
            ),
            (None, Some(kwarg)) => {
                Splice::insert(kwarg.token.span().start, format!("{name}={value} "))
            }
            (None, None) => Splice::insert(item.scan.end, format!(" {name}={value}")),
        };
        self.on(&item).finish(vec![splice])
    }
}
