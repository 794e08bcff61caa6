//! Puts a field back to its default.

use super::Writer;
use crate::base::text::{Span, Splice};
use crate::base::{Refusal, number};
use crate::format::ozone::Item;
use crate::format::ozone::item::TEAM_INDEX;
use crate::format::ozone::line_kind::{Place, Tail};
use crate::refuse;

impl Writer<'_> {
    pub(super) fn clear(&self) -> Result<Item, Refusal> {
        let item = self.item;
        let key = self.slot.key();
        if self.slot.field.field.required {
            refuse!("`{key}` cannot be left out");
        }

        let mut splices = Vec::new();
        for kwarg in item.kwargs_of(self.slot) {
            splices.push(self.remove_word(kwarg.token.span()));
        }
        match self.slot.field.place {
            Place::Operation => {
                if let Some(operation) = item.scan.operation {
                    let keyword = item.scan.keyword.span();
                    splices.push(Splice::remove(operation.span().start..keyword.start));
                }
            }
            Place::TailWord(index) => {
                if item.scan.words.len() > index + 1 {
                    refuse!("clear the value that comes after `{key}` first");
                }
                if let Some(word) = item.word_of(self.slot) {
                    splices.push(self.remove_word(word.span()));
                }
            }
            _ => {
                if let Some(first) = self.first_number_to_clear()
                    && item.value_of(self.slot).is_some()
                {
                    self.clear_numbers(first, &mut splices);
                }
            }
        }
        self.finish(splices)
    }

    fn first_number_to_clear(&self) -> Option<usize> {
        match self.slot.field.place {
            Place::Flag(_, index) => index,
            Place::Kwarg(_) if self.item.team_is_positional(self.slot) => Some(TEAM_INDEX),
            place => place.first_number(),
        }
    }

    /// Removes the field's numbers if none that matters comes after them, and else writes their defaults.
    fn clear_numbers(&self, first: usize, splices: &mut Vec<Splice>) {
        let numbers = &self.item.scan.numbers;
        let width = self.slot.kind().width().max(1);
        let can_remove = numbers.len() <= first + width
            && self.schema.tail != Tail::LevelInfo
            && !self.is_in_environment(first);

        for (component, old) in numbers.iter().skip(first).take(width).enumerate() {
            let default = self.item.default_number(self.slot, component);
            if can_remove {
                splices.push(self.remove_word(self.word_span(old.token)));
            } else if old.value != default {
                splices.push(Splice::replace(old.token.span(), number::shortest(default)));
            }
        }
    }

    /// Removes a word with the spaces before it.
    fn remove_word(&self, word: Span) -> Splice {
        let start = self.item.line[..word.start].trim_ascii_end().len();
        Splice::remove(start..word.end)
    }
}
