//! Ids that last while a project is open, and how they pass from one reading of a file to the next.

use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

use super::text::{common_prefix_len, common_suffix_len};

/// A file, wherever it is moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub(crate) usize);

/// A world's line or a monster's element, however it is edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(u64);

impl ItemId {
    pub fn fresh() -> Self {
        Self(unique())
    }
}

/// Where each id is in a list. Ids are handed out in rising order, so most lists are a few long runs.
#[derive(Debug)]
pub(crate) struct Places {
    /// In order of id.
    runs: Vec<Run>,
}

#[derive(Debug)]
struct Run {
    ids: std::ops::Range<u64>,
    first_place: usize,
}

impl Places {
    pub fn of(ids: impl Iterator<Item = ItemId>) -> Self {
        let mut runs: Vec<Run> = Vec::new();
        for (place, ItemId(id)) in ids.enumerate() {
            match runs.last_mut() {
                Some(run) if run.ids.end == id => run.ids.end += 1,
                _ => runs.push(Run {
                    ids: id..id + 1,
                    first_place: place,
                }),
            }
        }
        runs.sort_unstable_by_key(|run| run.ids.start);
        Self { runs }
    }

    pub fn get(&self, ItemId(id): ItemId) -> Option<usize> {
        let index = self.runs.partition_point(|run| run.ids.end <= id);
        let run = self.runs.get(index)?;
        Some(run.first_place + id.checked_sub(run.ids.start)? as usize)
    }
}

/// A number that this process has not handed out before.
pub fn unique() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// What can be selected and inspected: a file, or an item in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    pub file: FileId,
    pub item: Option<ItemId>,
}

impl Target {
    pub fn file(file: FileId) -> Self {
        Self { file, item: None }
    }

    pub fn item(file: FileId, item: ItemId) -> Self {
        Self {
            file,
            item: Some(item),
        }
    }
}

/// For each new key, which old one it continues.
///
/// Equal keys pair wherever they moved. Any other takes the unclaimed old key that follows its
/// predecessor's, which is what an item edited in place looks like.
pub(crate) fn pair_up<K: Eq + Hash>(old: &[K], new: &[K]) -> Vec<Option<usize>> {
    let mut pairs = pair_equal(old, new);
    let mut claimed = vec![false; old.len()];
    for &index in pairs.iter().flatten() {
        claimed[index] = true;
    }

    let mut next = 0;
    for pair in &mut pairs {
        if pair.is_none() && claimed.get(next) == Some(&false) {
            claimed[next] = true;
            *pair = Some(next);
        }
        if let Some(index) = *pair {
            next = index + 1;
        }
    }
    pairs
}

/// The common start and end pair in place. Between them, each key takes the first equal one that is left.
fn pair_equal<K: Eq + Hash>(old: &[K], new: &[K]) -> Vec<Option<usize>> {
    let head = common_prefix_len(old, new);
    let tail = common_suffix_len(&old[head..], &new[head..]);
    let old_tail_start = old.len() - tail;

    // For each key, the first of its old places that is free; `next_alike` leads to the others.
    let mut first_free: FxHashMap<&K, Option<usize>> = FxHashMap::default();
    let mut next_alike = vec![None; old_tail_start - head];
    first_free.reserve(next_alike.len());
    for index in (head..old_tail_start).rev() {
        next_alike[index - head] = first_free.insert(&old[index], Some(index)).flatten();
    }

    let mut pairs = Vec::with_capacity(new.len());
    pairs.extend((0..head).map(Some));
    for key in &new[head..new.len() - tail] {
        let mut take = || {
            let free = first_free.get_mut(key)?;
            let index = (*free)?;
            *free = next_alike[index - head];
            Some(index)
        };
        pairs.push(take());
    }
    pairs.extend((old_tail_start..old.len()).map(Some));
    pairs
}

#[cfg(test)]
mod tests {
    use super::pair_up;

    #[test]
    fn keys_pair_through_edits_moves_and_insertions() {
        let pairs = |old: &str, new: &str| pair_up(old.as_bytes(), new.as_bytes());
        assert_eq!(pairs("abc", "aXc"), [Some(0), Some(1), Some(2)]);
        assert_eq!(pairs("abc", "cab"), [Some(2), Some(0), Some(1)]);
        assert_eq!(pairs("abc", "aXbc"), [Some(0), None, Some(1), Some(2)]);
        assert_eq!(pairs("abc", "ac"), [Some(0), Some(2)]);
        assert_eq!(pairs("a", "aa"), [Some(0), None]);
    }
}
