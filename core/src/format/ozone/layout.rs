//! Where a world's lines are, by id and by sort. Revisions share this for as long as lines only
//! change their values.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::{Entry, Item, Kind, World};
use crate::base::ItemId;
use crate::base::identity::Places;
use crate::schema::field::ValueKind;

#[derive(Debug, Default)]
pub(super) struct Layout {
    places: OnceLock<Places>,
    sorts: OnceLock<Sorts>,
}

/// Lists of places.
#[derive(Debug, Default)]
struct Sorts {
    by_kind: BTreeMap<Kind, Vec<usize>>,
    entities: Vec<usize>,
    referring: Vec<usize>,
}

/// Whether the line has a word or a kwarg that could be a name or a path.
fn may_refer(item: &Item) -> bool {
    let mut kinds = item.scan.kwargs.iter().map(|it| it.field.field.kind);
    !item.scan.words.is_empty()
        || kinds.any(|kind| {
            matches!(
                kind,
                ValueKind::Reference(_) | ValueKind::Asset(_) | ValueKind::List(_)
            )
        })
}

impl Layout {
    /// Whether it is still right once the `new` entries stand in place of the `old`.
    pub fn survives(old: &[Entry], new: &[Entry]) -> bool {
        let sort = |entry: &Entry| (entry.id, entry.item.kind(), may_refer(&entry.item));
        old.iter().map(sort).eq(new.iter().map(sort))
    }
}

impl Sorts {
    fn of(entries: &[Entry]) -> Self {
        let mut sorts = Self::default();
        for (place, entry) in entries.iter().enumerate() {
            if may_refer(&entry.item) {
                sorts.referring.push(place);
            }
            let Some(kind) = entry.item.kind() else {
                continue;
            };
            sorts.by_kind.entry(kind).or_default().push(place);
            if !kind.schema().is_brush() {
                sorts.entities.push(place);
            }
        }
        sorts
    }
}

impl World {
    /// The item's index among the entries.
    pub fn place_of(&self, id: ItemId) -> Option<usize> {
        let ids = self.entries().iter().map(|entry| entry.id);
        self.layout.places.get_or_init(|| Places::of(ids)).get(id)
    }

    fn sorts(&self) -> &Sorts {
        self.layout.sorts.get_or_init(|| Sorts::of(self.entries()))
    }

    /// The lines that the engine loads as `kind`.
    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Entry> {
        let places = self.sorts().by_kind.get(&kind).into_iter().flatten();
        places.map(|&place| &self.entries()[place])
    }

    /// The lines that the engine loads as anything but a brush.
    pub(crate) fn entities(&self) -> impl Iterator<Item = &Entry> {
        let places = self.sorts().entities.iter();
        places.map(|&place| &self.entries()[place])
    }

    /// No other line holds a name or a path.
    pub(crate) fn referring(&self) -> impl Iterator<Item = &Entry> {
        let places = self.sorts().referring.iter();
        places.map(|&place| &self.entries()[place])
    }

    pub(crate) fn in_file_order<'a>(
        &self,
        ids: impl IntoIterator<Item = &'a ItemId>,
    ) -> Vec<&Entry> {
        let mut places: Vec<usize> = ids
            .into_iter()
            .filter_map(|&id| self.place_of(id))
            .collect();
        places.sort_unstable();
        places.iter().map(|&place| &self.entries()[place]).collect()
    }
}
