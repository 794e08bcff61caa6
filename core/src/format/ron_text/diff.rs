//! Carries the difference between two serialised values over to the text that the old one was read from.

use super::Node;
use super::container::{self, Slot};
use super::layout::Style;
use super::tree::{Entry, Shape};
use crate::base::identity::pair_up;
use crate::base::text::Splice;

/// What becomes of a written struct that is no longer serialised but holds keys that never were.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dropped {
    Emptied,
    Removed,
}

struct Differ<'a> {
    text: &'a [u8],
    style: Style<'a>,
    dropped: Dropped,
}

/// `written` is the tree of `text`. `old` is the same value as we serialise it, so without
/// spelled-out defaults and unknown keys.
pub(super) fn splices(
    text: &[u8],
    written: &Node,
    old: &Node,
    new: &Node,
    dropped: Dropped,
) -> Vec<Splice> {
    Differ {
        text,
        style: Style::of(text),
        dropped,
    }
    .node(written, old, new)
}

impl Differ<'_> {
    fn node(&self, written: &Node, old: &Node, new: &Node) -> Vec<Splice> {
        if old.same(new) {
            return Vec::new();
        }
        let alike = written.shape == new.shape && old.shape == new.shape && old.head == new.head;
        let in_step = written.entries.len() == old.entries.len();
        let slots = match new.shape {
            Shape::Struct | Shape::Map if alike => self.fields(written, old, new),
            Shape::List | Shape::Tuple if alike && in_step => self.items(written, old, new),
            _ => return vec![container::replaced(self.text, &self.style, written, new)],
        };
        container::rearranged(self.text, &self.style, written, new, slots)
    }

    fn fields<'n>(&self, written: &Node, old: &Node, new: &'n Node) -> Vec<Slot<'n>> {
        let empty = Node::EMPTY_STRUCT;
        let mut slots = Vec::new();
        for (index, entry) in written.entries.iter().enumerate() {
            let value = &entry.value;
            let inner = match (old.field(&entry.key), new.field(&entry.key)) {
                (Some(old), Some(new)) => self.node(value, old, new),
                // The text spells out a default, which is never serialised.
                (None, Some(new)) if value.shape == Shape::Struct => self.node(value, &empty, new),
                (None, Some(new)) => self.node(value, value, new),
                (None, None) => Vec::new(),
                (Some(old), None) if self.is_spared(value, old) => self.node(value, old, &empty),
                (Some(_), None) => continue,
            };
            slots.push((entry.key.as_str(), Slot::Kept { index, inner }));
        }

        // A new field goes after the last one before it that is written.
        let mut at = 0;
        for entry in &new.entries {
            if let Some(found) = slots.iter().position(|(key, _)| *key == entry.key) {
                at = found + 1;
            } else if !old
                .field(&entry.key)
                .is_some_and(|old| old.same(&entry.value))
            {
                slots.insert(at, (&entry.key, Slot::New(entry)));
                at += 1;
            }
        }
        slots.into_iter().map(|(_, slot)| slot).collect()
    }

    /// Whether a struct that is no longer serialised stays for the sake of its unknown keys.
    fn is_spared(&self, written: &Node, old: &Node) -> bool {
        self.dropped == Dropped::Emptied
            && written.shape == Shape::Struct
            && written
                .entries
                .iter()
                .any(|entry| old.field(&entry.key).is_none())
    }

    fn items<'n>(&self, written: &Node, old: &Node, new: &'n Node) -> Vec<Slot<'n>> {
        let identities = |list: &Node| -> Vec<String> {
            let identity = |item: &Node| self.style.value(item.field("id").unwrap_or(item), "");
            list.entries
                .iter()
                .map(|entry| identity(&entry.value))
                .collect()
        };
        let pairs = match new.shape {
            Shape::List => pair_up(&identities(old), &identities(new)),
            _ => (0..new.entries.len())
                .map(|index| (index < old.entries.len()).then_some(index))
                .collect(),
        };

        let slot = |(entry, pair): (&'n Entry, Option<usize>)| match pair {
            Some(index) => {
                let inner = self.node(
                    &written.entries[index].value,
                    &old.entries[index].value,
                    &entry.value,
                );
                Slot::Kept { index, inner }
            }
            None => Slot::New(entry),
        };
        new.entries.iter().zip(pairs).map(slot).collect()
    }
}
