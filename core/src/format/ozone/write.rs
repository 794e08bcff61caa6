//! Changes one value on a line, touching as few of its words as the engine's rules allow.

use glam::Vec3;

use super::item::Slot;
use super::kinds::{ENVIRONMENT, Place, Tail};
use super::scan::{FACES, Number, Token};
use super::{Item, Kind, LineKind};
use crate::base::space::Bounds;
use crate::base::text::{self, Span, Splice};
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
        let kind = slot.field.field.kind;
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
        let (Some(schema), Some(slot)) = (self.schema, self.slot("min")) else {
            refuse!("this line is not a volume")
        };
        if !(bounds.min.is_finite() && bounds.max.is_finite()) {
            refuse!("a corner is out of range");
        }
        if self.scan.words.len() < schema.words {
            refuse!("the line has no name yet; set that first");
        }
        let mut numbers = [0.0; 6];
        for axis in 0..3 {
            let flipped =
                self.corners().is_some() && self.positional(axis) > self.positional(axis + 3);
            let (low, high) = if flipped {
                (axis + 3, axis)
            } else {
                (axis, axis + 3)
            };
            (numbers[low], numbers[high]) = (bounds.min[axis], bounds.max[axis]);
        }
        Writer {
            item: self,
            schema,
            slot,
        }
        .set_positional(0, &numbers)
    }
}

struct Writer<'a> {
    item: &'a Item,
    schema: &'static LineKind,
    slot: Slot,
}

impl Writer<'_> {
    fn finish(&self, splices: Vec<Splice>) -> Result<Item, Refusal> {
        match Item::read(&text::spliced(&self.item.line, splices)) {
            Some(item)
                if item
                    .schema
                    .is_some_and(|schema| schema.kind == self.schema.kind) =>
            {
                Ok(item)
            }
            _ => refuse!(
                "the game would no longer read the line as a `{}`",
                self.schema.keyword
            ),
        }
    }

    fn on<'a>(&self, item: &'a Item) -> Writer<'a> {
        Writer {
            item,
            schema: self.schema,
            slot: self.slot,
        }
    }

    fn set_numbers(&self, numbers: &[f64]) -> Result<Item, Refusal> {
        let floats: Vec<f32> = numbers.iter().map(|&value| value as f32).collect();
        let kind = self.slot.field.field.kind;
        match self.slot.field.place {
            Place::MinCorner | Place::MaxCorner => self.set_corner(Vec3::from_slice(&floats)),
            Place::Numbers(first)
                if self.schema.kind == Kind::Zone && first >= ENVIRONMENT.start =>
            {
                self.set_environment(first, &floats)
            }
            Place::Numbers(first) | Place::Appended(first, _) => {
                self.set_positional(first, &floats)
            }
            Place::NumbersOrKwargs(first, names) => {
                let mut item = self.item.clone();
                for (component, &value) in floats.iter().enumerate() {
                    let writer = self.on(&item);
                    let is_positional = item.winner(self.slot, component).is_none()
                        && item.positional(first + component).is_some();
                    item = match item.numbers_of(self.slot)[component] == value
                        && item.value_of(self.slot).is_some()
                    {
                        true => continue,
                        false if is_positional => {
                            writer.set_positional(first + component, &[value])?
                        }
                        false => writer.set_kwarg(
                            component,
                            names[component],
                            &number::shortest(value),
                        )?,
                    };
                }
                Ok(item)
            }
            _ if self.item.team_is_positional(self.slot) => self.set_positional(7, &floats),
            _ if self.item.value_of(self.slot) == Some(kind.spell(numbers, ",")) => {
                Ok(self.item.clone())
            }
            _ => {
                let spelled = self.respell_kwarg(numbers);
                self.set_own_kwarg(&if numbers.len() == 3 {
                    format!("({spelled})")
                } else {
                    spelled
                })
            }
        }
    }

    /// A zone's first environment value fills in all the others, which turns on fog and ambient
    /// light. Whichever of the two was not asked for is kept off.
    fn set_environment(&self, first: usize, values: &[f32]) -> Result<Item, Refusal> {
        let mut item = self.set_positional(first, values)?;
        for (switch, prefix) in [("applyFog", "fog"), ("applyAmbient", "ambient")] {
            if item.is_on(switch)
                && !self.item.is_on(switch)
                && !self.slot.field.field.key.starts_with(prefix)
            {
                item = item.with(switch, Some("false"))?;
            }
        }
        Ok(item)
    }

    /// The components of a kwarg, of which those that did not change keep their spelling.
    fn respell_kwarg(&self, numbers: &[f64]) -> String {
        let kind = self.slot.field.field.kind;
        let written = self
            .item
            .word_of(self.slot)
            .map(|token| String::from_utf8_lossy(self.item.bytes(token)))
            .unwrap_or_default();
        let mut old = written.trim_matches(['(', ')']).split(',');
        let spell = |&value: &f64| match old.next() {
            Some(part)
                if numbers.len() > 1
                    && number::whole_float(part.as_bytes()) == Some(value as f32) =>
            {
                part.to_owned()
            }
            _ => kind.spell(&[value], ""),
        };
        numbers.iter().map(spell).collect::<Vec<_>>().join(",")
    }

    /// A corner that passes the opposite one pushes it along.
    fn set_corner(&self, corner: Vec3) -> Result<Item, Refusal> {
        let old = self.item.corners().unwrap_or(Bounds {
            min: corner,
            max: corner,
        });
        self.item.with_corners(match self.slot.field.place {
            Place::MinCorner => Bounds {
                min: corner,
                max: old.max.max(corner),
            },
            _ => Bounds {
                min: old.min.min(corner),
                max: corner,
            },
        })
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
            Place::Flag(word, _) if on => {
                self.finish(vec![Splice::insert(self.item.scan.end, format!(" {word}"))])
            }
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
            (Place::Operation, None) => self.finish(vec![Splice::insert(
                item.scan.keyword.span().start,
                format!("{word} "),
            )]),
            (Place::TailWord(index), None) if index == item.scan.words.len() => {
                let item = self.padded_to(7)?;
                self.on(&item)
                    .finish(vec![Splice::insert(item.scan.end, format!(" {word}"))])
            }
            (Place::Word(index) | Place::QuotableWord(index), None)
                if index == item.scan.words.len() =>
            {
                self.finish(vec![Splice::insert(item.scan.head_end, format!(" {word}"))])
            }
            _ => refuse!(
                "set the value that comes before `{}` first",
                field.field.key
            ),
        }
    }

    fn set_own_kwarg(&self, value: &str) -> Result<Item, Refusal> {
        self.set_kwarg(0, self.slot.field.field.key, value)
    }

    fn set_kwarg(&self, component: usize, name: &str, value: &str) -> Result<Item, Refusal> {
        if let Some(kwarg) = self.item.winner(self.slot, component) {
            return self.finish(vec![Splice::replace(kwarg.value.span(), value)]);
        }
        let item = match self.schema.tail {
            Tail::KwargsAfter(count) => self.padded_to(count)?,
            Tail::LevelInfo => self.padded_to(7)?,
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

    /// The field and component that the number at `index` belongs to.
    fn owner(&self, index: usize) -> Option<(Slot, usize)> {
        self.schema.own_fields.iter().find_map(|field| {
            let first = match field.place {
                Place::Numbers(first)
                | Place::NumbersOrKwargs(first, _)
                | Place::Appended(first, _)
                | Place::One(first, _) => first,
                Place::MinCorner => 0,
                Place::MaxCorner => 3,
                _ => return None,
            };
            let component = index
                .checked_sub(first)
                .filter(|&component| component < field.field.kind.width().max(1))?;
            Some((Slot { field, face: None }, component))
        })
    }

    /// The whole word of a number: `scale=2` where the token is `2`.
    fn word_span(&self, token: Token) -> Span {
        let span = token.span();
        let before = &self.item.line[..span.start];
        before
            .iter()
            .rposition(u8::is_ascii_whitespace)
            .map_or(0, |space| space + 1)..span.end
    }

    /// How many numbers stand where they were meant to. A `scale=`, `radius=` or `bidir` that came
    /// too early is not one of them: new numbers go in front of it, which gives it its meaning back.
    fn settled_numbers(&self) -> usize {
        let is_early = |(index, number): (usize, &Number)| {
            let word = &self.item.line[self.word_span(number.token)];
            self.schema
                .own_fields
                .iter()
                .any(|field| match field.place {
                    Place::Appended(meant, name) | Place::One(meant, name) => {
                        index < meant && word.starts_with(name.as_bytes())
                    }
                    _ => false,
                })
        };
        let numbers = &self.item.scan.numbers;
        numbers
            .iter()
            .enumerate()
            .position(is_early)
            .unwrap_or(numbers.len())
    }

    /// The line with at least `count` numbers, the new ones at their defaults.
    fn padded_to(&self, count: usize) -> Result<Item, Refusal> {
        let item = self.item;
        let settled = self.settled_numbers();
        if item.scan.words.len() < self.schema.words {
            refuse!("the line has no name yet; set that first");
        }
        let has_early_word = settled < item.scan.numbers.len();
        let mut padding = String::new();
        for index in settled..count {
            let owner = self.owner(index);
            let value = number::shortest(owner.map_or(0.0, |(slot, component)| {
                item.default_number(slot, component)
            }));
            match owner.map(|(slot, _)| slot.field.place) {
                Some(Place::Appended(..) | Place::One(..)) if has_early_word => break,
                Some(Place::Appended(_, name)) => padding += &format!(" {name}={value}"),
                Some(Place::One(_, word)) => padding += &format!(" {word}"),
                _ => padding += &format!(" {value}"),
            }
        }
        let last = settled
            .checked_sub(1)
            .map(|index| item.scan.numbers[index].token.span().end);
        self.finish(vec![Splice::insert(
            last.unwrap_or(item.scan.head_end),
            padding,
        )])
    }

    fn set_positional(&self, first: usize, values: &[f32]) -> Result<Item, Refusal> {
        let in_environment = self.schema.kind == Kind::Zone && ENVIRONMENT.contains(&first);
        let item = self.padded_to(if in_environment {
            ENVIRONMENT.end
        } else {
            first + values.len()
        })?;
        let splices = (item.scan.numbers.iter().skip(first).zip(values))
            .filter(|&(number, &value)| number.value != value)
            .map(|(number, &value)| match self.slot.field.place {
                Place::One(_, word) if value == 1.0 => Splice::replace(number.token.span(), word),
                _ => Splice::replace(number.token.span(), number::shortest(value)),
            });
        self.on(&item).finish(splices.collect())
    }

    fn clear(&self) -> Result<Item, Refusal> {
        let item = self.item;
        let field = self.slot.field;
        if field.field.required {
            refuse!("`{}` cannot be left out", field.field.key);
        }
        let remove =
            |span: Span| Splice::remove(item.line[..span.start].trim_ascii_end().len()..span.end);
        let mut splices: Vec<Splice> = item
            .kwargs_of(self.slot)
            .map(|kwarg| remove(kwarg.token.span()))
            .collect();
        let width = field.field.kind.width().max(1);
        let first = match field.place {
            Place::Numbers(first)
            | Place::NumbersOrKwargs(first, _)
            | Place::Appended(first, _)
            | Place::One(first, _) => Some(first),
            Place::Flag(_, index) => index,
            Place::Kwarg(_) => item.team_is_positional(self.slot).then_some(7),
            Place::Operation => {
                splices.extend(item.scan.operation.map(|token| {
                    Splice::remove(token.span().start..item.scan.keyword.span().start)
                }));
                None
            }
            Place::TailWord(index) => {
                if item.scan.words.len() > index + 1 {
                    refuse!(
                        "clear the value that comes after `{}` first",
                        field.field.key
                    );
                }
                splices.extend(item.word_of(self.slot).map(|token| remove(token.span())));
                None
            }
            _ => None,
        };
        if let Some(first) = first.filter(|_| item.value_of(self.slot).is_some()) {
            // A number can only go if none that matters comes after it.
            let can_go = item.scan.numbers.len() <= first + width
                && self.schema.tail != Tail::LevelInfo
                && !(self.schema.kind == Kind::Zone && ENVIRONMENT.contains(&first));
            for (component, number) in item.scan.numbers.iter().skip(first).take(width).enumerate()
            {
                let default = item.default_number(self.slot, component);
                if can_go {
                    splices.push(remove(self.word_span(number.token)));
                } else if number.value != default {
                    splices.push(Splice::replace(
                        number.token.span(),
                        number::shortest(default),
                    ));
                }
            }
        }
        self.finish(splices)
    }
}
