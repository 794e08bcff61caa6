//! Sets a field that holds numbers, wherever on the line they stand.

use glam::Vec3;

use super::Writer;
use crate::base::space::Bounds;
use crate::base::{Refusal, number};
use crate::format::ozone::item::TEAM_INDEX;
use crate::format::ozone::kinds::ENVIRONMENT;
use crate::format::ozone::line_kind::Place;
use crate::format::ozone::{Item, Kind, line_key};

impl Writer<'_> {
    pub(super) fn set_numbers(&self, numbers: &[f64]) -> Result<Item, Refusal> {
        let floats: Vec<f32> = numbers.iter().map(|&value| value as f32).collect();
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
            Place::NumbersOrKwargs(first, names) => self.set_components(first, names, &floats),
            _ if self.item.team_is_positional(self.slot) => {
                self.set_positional(TEAM_INDEX, &floats)
            }
            _ => self.set_kwarg_numbers(numbers),
        }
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

    /// A zone's first environment value fills in all the others, which turns on fog and ambient
    /// light. Whichever of the two was not asked for is kept off.
    fn set_environment(&self, first: usize, values: &[f32]) -> Result<Item, Refusal> {
        let mut item = self.set_positional(first, values)?;
        for (switch, prefix) in [
            (line_key::APPLY_FOG, "fog"),
            (line_key::APPLY_AMBIENT, "ambient"),
        ] {
            let was_turned_on = item.get(switch) && !self.item.get(switch);
            let was_asked_for = self.slot.key().starts_with(prefix);
            if was_turned_on && !was_asked_for {
                item = item.with(switch.name(), Some("false"))?;
            }
        }
        Ok(item)
    }

    /// Changes each component where the line has it, as a number or a kwarg. A new one is a kwarg.
    fn set_components(
        &self,
        first: usize,
        names: &[&str],
        values: &[f32],
    ) -> Result<Item, Refusal> {
        let mut item = self.item.clone();
        for (component, &value) in values.iter().enumerate() {
            let is_unchanged = item.numbers_of(self.slot)[component] == value
                && item.value_of(self.slot).is_some();
            if is_unchanged {
                continue;
            }

            let index = first + component;
            let is_positional =
                item.winner(self.slot, component).is_none() && item.positional(index).is_some();
            let writer = self.on(&item);
            item = if is_positional {
                writer.set_positional(index, &[value])?
            } else {
                writer.set_kwarg(component, names[component], &number::shortest(value))?
            };
        }
        Ok(item)
    }

    /// Sets a kwarg that lists all of the field's numbers.
    fn set_kwarg_numbers(&self, numbers: &[f64]) -> Result<Item, Refusal> {
        if self.item.value_of(self.slot) == Some(self.slot.kind().spell(numbers, ",")) {
            return Ok(self.item.clone());
        }

        let spelled = self.respell_kwarg(numbers);
        if numbers.len() == 3 {
            self.set_own_kwarg(&format!("({spelled})"))
        } else {
            self.set_own_kwarg(&spelled)
        }
    }

    /// The components of a kwarg, of which those that did not change keep their spelling.
    fn respell_kwarg(&self, numbers: &[f64]) -> String {
        let token = self.item.word_of(self.slot);
        let written = token
            .map(|token| String::from_utf8_lossy(self.item.bytes(token)))
            .unwrap_or_default();
        let mut old_parts = written.trim_matches(['(', ')']).split(',');

        let mut parts = Vec::new();
        for &value in numbers {
            let is_same = |part: &str| number::whole_float(part.as_bytes()) == Some(value as f32);
            parts.push(match old_parts.next() {
                Some(part) if numbers.len() > 1 && is_same(part) => part.to_owned(),
                _ => self.slot.kind().spell(&[value], ""),
            });
        }
        parts.join(",")
    }
}
