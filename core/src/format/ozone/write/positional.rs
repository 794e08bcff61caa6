//! Numbers that have their meaning from their place on the line, so that those before them must be there too.

use super::Writer;
use crate::base::text::{Span, Splice};
use crate::base::{Refusal, number};
use crate::format::ozone::item::Slot;
use crate::format::ozone::kinds::ENVIRONMENT;
use crate::format::ozone::line_kind::Place;
use crate::format::ozone::scan::{Number, Token};
use crate::format::ozone::{Item, Kind};
use crate::refuse;

impl Writer<'_> {
    pub(super) fn set_positional(&self, first: usize, values: &[f32]) -> Result<Item, Refusal> {
        let needed = if self.is_in_environment(first) {
            ENVIRONMENT.end
        } else {
            first + values.len()
        };
        let item = self.padded_to(needed)?;

        let mut splices = Vec::new();
        for (old, &value) in item.scan.numbers.iter().skip(first).zip(values) {
            if old.value == value {
                continue;
            }
            splices.push(match self.slot.field.place {
                Place::One(_, word) if value == 1.0 => Splice::replace(old.token.span(), word),
                _ => Splice::replace(old.token.span(), number::shortest(value)),
            });
        }
        self.on(&item).finish(splices)
    }

    pub(super) fn is_in_environment(&self, index: usize) -> bool {
        self.schema.kind == Kind::Zone && ENVIRONMENT.contains(&index)
    }

    /// The line with at least `count` numbers, the new ones at their defaults.
    pub(super) fn padded_to(&self, count: usize) -> Result<Item, Refusal> {
        let scan = &self.item.scan;
        if scan.words.len() < self.schema.words {
            refuse!("the line has no name yet; set that first");
        }

        let settled = self.settled_numbers();
        let has_early_word = settled < scan.numbers.len();
        let mut padding = String::new();
        for index in settled..count {
            let Some((slot, component)) = self.owner(index) else {
                padding += " 0";
                continue;
            };
            let value = number::shortest(self.item.default_number(slot, component));
            match slot.field.place {
                Place::Appended(..) | Place::One(..) if has_early_word => break,
                Place::Appended(_, name) => padding += &format!(" {name}={value}"),
                Place::One(_, word) => padding += &format!(" {word}"),
                _ => padding += &format!(" {value}"),
            }
        }

        let last_settled = scan.numbers[..settled].last();
        let at = last_settled.map_or(scan.head_end, |number| number.token.span().end);
        self.insert(at, padding)
    }

    /// The field and component that the number at `index` belongs to.
    fn owner(&self, index: usize) -> Option<(Slot, usize)> {
        self.schema.own_fields.iter().find_map(|field| {
            let component = index.checked_sub(field.place.first_number()?)?;
            let width = field.field.kind.width().max(1);
            (component < width).then_some((Slot::whole_line(field), component))
        })
    }

    /// How many numbers stand where they were meant to. A `scale=`, `radius=` or `bidir` that came
    /// too early is not one of them: new numbers go in front of it, which gives it its meaning back.
    fn settled_numbers(&self) -> usize {
        let numbers = &self.item.scan.numbers;
        let first_early = (0..numbers.len()).find(|&index| self.is_early(index, &numbers[index]));
        first_early.unwrap_or(numbers.len())
    }

    fn is_early(&self, index: usize, number: &Number) -> bool {
        let word = &self.item.line[self.word_span(number.token)];
        let mut fields = self.schema.own_fields.iter();
        fields.any(|field| match field.place {
            Place::Appended(meant, name) | Place::One(meant, name) => {
                index < meant && word.starts_with(name.as_bytes())
            }
            _ => false,
        })
    }

    /// The whole word of a number: `scale=2` where the token is `2`.
    pub(super) fn word_span(&self, token: Token) -> Span {
        let span = token.span();
        let before = &self.item.line[..span.start];
        let last_space = before.iter().rposition(u8::is_ascii_whitespace);
        let start = last_space.map_or(0, |space| space + 1);
        start..span.end
    }
}
