//! A change that views show during a drag, and that becomes one edit on release.

use std::sync::Arc;

use crate::base::text::Splice;
use crate::base::{FileId, ItemId, Refusal};
use crate::format::monster::Monster;
use crate::format::ozone::Item;
use crate::monster;
use crate::project::Edit;
use crate::world::ops;

#[derive(Clone, Debug)]
pub struct Preview {
    pub file: FileId,
    pub change: Pending,
}

#[derive(Clone, Debug)]
pub enum Pending {
    /// New lines for these items of a world.
    Items(Vec<(ItemId, Arc<Item>)>),
    /// A line to add to a world.
    NewItem(Arc<Item>),
    Monster(Arc<Monster>),
    /// For the formats that no viewport shows.
    Splices(Vec<Splice>),
}

impl Preview {
    pub fn commit(&self, edit: &mut Edit<'_>) -> Result<(), Refusal> {
        match &self.change {
            Pending::Items(items) => ops::replace(edit, self.file, items),
            Pending::NewItem(item) => ops::add(edit, self.file, std::slice::from_ref(item)),
            Pending::Monster(monster) => monster::replace(edit, self.file, monster),
            Pending::Splices(splices) => edit.splice(self.file, splices.clone()),
        }
    }

    /// The line that stands in for item `id` of `file`.
    pub fn item(&self, file: FileId, id: ItemId) -> Option<&Arc<Item>> {
        match &self.change {
            Pending::Items(items) if self.file == file => items
                .iter()
                .find(|(other, _)| *other == id)
                .map(|(_, item)| item),
            _ => None,
        }
    }

    /// The monster that stands in for the one in `file`.
    pub fn monster(&self, file: FileId) -> Option<&Arc<Monster>> {
        match &self.change {
            Pending::Monster(monster) if self.file == file => Some(monster),
            _ => None,
        }
    }
}
