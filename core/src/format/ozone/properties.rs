//! A line's values, as the inspector lists them.

use std::borrow::Cow;

use super::item::Slot;
use super::scan::FACES;
use super::{Item, LineKind, line_key};
use crate::base::number;
use crate::schema::field::Property;

/// In the order of [`FACES`], by the axes of a world file, before the brush is turned.
const FACE_TITLES: [&str; 6] = [
    "+X face",
    "-X face",
    "Top face",
    "Bottom face",
    "+Y face",
    "-Y face",
];

impl Item {
    /// Every field of the line's kind, then the per-face values that it writes.
    pub fn properties(&self) -> Vec<Property> {
        let mut properties = Vec::new();
        for field in self.schema.into_iter().flat_map(LineKind::fields) {
            let slot = Slot::whole_line(field);
            properties.push(Property {
                default: self.default_of(slot),
                ..Property::new(field.field, self.value_of(slot))
            });
        }

        let mut by_face: Vec<_> = self.scan.kwargs.iter().collect();
        by_face.sort_by_key(|kwarg| kwarg.face);
        for kwarg in by_face {
            let Some(face) = kwarg.face else { continue };
            let slot = Slot::of(kwarg);
            let key = format!("face{}_{}", FACES[usize::from(face)], slot.key());
            if properties.iter().any(|property| property.key == key) {
                continue;
            }
            let field = kwarg.field.field.group(FACE_TITLES[usize::from(face)]);
            properties.push(Property {
                key,
                ..Property::new(field, self.value_of(slot))
            });
        }
        properties
    }

    /// The field's default, except where the rest of the line decides it.
    fn default_of(&self, slot: Slot) -> Cow<'static, str> {
        if slot.is(line_key::SPAWN) {
            let point = [0, 1, 2].map(|axis| self.default_number(slot, axis));
            number::joined(&point).into()
        } else if slot.is_environment_switch() {
            let is_on = self.default_number(slot, 0) != 0.0;
            is_on.to_string().into()
        } else {
            slot.field.field.default.into()
        }
    }
}
