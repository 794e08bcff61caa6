//! What changed between two revisions of a world, and values that are kept in step with that.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Entry, World};

/// From this many lines, a world is worth the memory that makes its first edit quick.
const LARGE: usize = 2000;

/// The lines of one revision. The default has none.
#[derive(Clone, Default)]
pub struct Snapshot(Arc<Vec<Entry>>);

impl Snapshot {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// A line that was edited, or whose order among the others changed, is in both lists.
#[derive(Default)]
pub struct Changes<'a> {
    pub gone: Vec<&'a Entry>,
    pub come: Vec<&'a Entry>,
    is_reordered: bool,
}

impl<'a> Changes<'a> {
    /// Whether every line still has its place and its keyword.
    pub fn are_in_place(&self) -> bool {
        let sort = |entry: &&Entry| (entry.id, entry.item.schema().map(|schema| schema.kind));
        !self.is_reordered && self.gone.iter().map(sort).eq(self.come.iter().map(sort))
    }

    pub(crate) fn both(&self) -> impl Iterator<Item = &'a Entry> + use<'a, '_> {
        self.gone.iter().chain(&self.come).copied()
    }
}

/// How many entries at the start of both are the same lines. It reads no line.
fn shared_len(old: &[Entry], new: &[Entry]) -> usize {
    let most = old.len().min(new.len());
    let mut len = 0;
    while len < most && old[len].id == new[len].id && Arc::ptr_eq(&old[len].item, &new[len].item) {
        len += 1;
    }
    len
}

impl World {
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.entries.clone())
    }

    /// `before` may be of any revision, even a later one.
    pub fn changes_since<'a>(&'a self, before: &'a Snapshot) -> Changes<'a> {
        let mut changes = Changes::default();
        if Arc::ptr_eq(&before.0, &self.entries) {
            return changes;
        }

        let new = self.entries();
        let mut rest = &before.0[..];
        let mut next = 0;
        loop {
            let shared = shared_len(rest, &new[next..]);
            next += shared;
            rest = &rest[shared..];
            let Some(old) = rest.first() else { break };

            match self.place_of(old.id) {
                Some(place) if place > next => {
                    changes.come.extend(&new[next..place]);
                    changes.is_reordered = true;
                    next = place;
                }
                Some(place) if place == next => {
                    changes.gone.push(old);
                    changes.come.push(&new[next]);
                    rest = &rest[1..];
                    next += 1;
                }
                _ => {
                    changes.gone.push(old);
                    changes.is_reordered = true;
                    rest = &rest[1..];
                }
            }
        }
        changes.come.extend(&new[next..]);
        changes
    }

    /// Most worlds of a project are small and never edited, and nothing is kept for those.
    pub(crate) fn is_worth_remembering(&self) -> bool {
        self.is_edited || self.entries().len() >= LARGE
    }
}

/// One value of each type, worked out from some revision of a world. Clones share the values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memory(Arc<Mutex<Vec<Arc<dyn Any + Send + Sync>>>>);

/// It is empty while it changes, so that a panic leaves nothing half done.
type Cell<T> = Mutex<Option<(Snapshot, Arc<T>)>>;

impl Memory {
    /// The value for `world`. If there is one for another revision, `follow` makes the changes in
    /// that, or returns false to have it built anew.
    pub fn recall<T: Clone + Send + Sync + 'static>(
        &self,
        world: &World,
        build: impl FnOnce() -> T,
        follow: impl FnOnce(&mut T, &Changes<'_>) -> bool,
    ) -> Arc<T> {
        if !world.is_worth_remembering() {
            return Arc::new(build());
        }

        let cell = self.cell::<T>();
        let mut kept = cell.lock().unwrap_or_else(PoisonError::into_inner);
        let followed = kept.take().and_then(|(before, mut value)| {
            let changes = world.changes_since(&before);
            let count = changes.gone.len() + changes.come.len();
            let is_cheaper = count <= 8 + world.entries().len() / 4;
            let is_current =
                count == 0 || (is_cheaper && follow(Arc::make_mut(&mut value), &changes));
            is_current.then_some(value)
        });
        let value = followed.unwrap_or_else(|| Arc::new(build()));
        *kept = Some((world.snapshot(), value.clone()));
        value
    }

    fn cell<T: Send + Sync + 'static>(&self) -> Arc<Cell<T>> {
        let mut cells = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = cells.iter().find_map(|cell| cell.clone().downcast().ok());
        known.unwrap_or_else(|| {
            let cell = Arc::<Cell<T>>::default();
            cells.push(cell.clone());
            cell
        })
    }
}
