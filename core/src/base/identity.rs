//! Ids that last while a project is open, and how they pass from one reading of a file to the next.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering};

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
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail = (old[head..].iter().rev().zip(new[head..].iter().rev()))
        .take_while(|(a, b)| a == b)
        .count();
    let mut waiting: HashMap<&K, VecDeque<usize>> = HashMap::new();
    for (index, key) in old.iter().enumerate().take(old.len() - tail).skip(head) {
        waiting.entry(key).or_default().push_back(index);
    }
    let mut pairs: Vec<Option<usize>> = (new.iter().enumerate())
        .map(|(index, key)| match index {
            _ if index < head => Some(index),
            _ if index >= new.len() - tail => Some(index + old.len() - new.len()),
            _ => waiting.get_mut(key).and_then(VecDeque::pop_front),
        })
        .collect();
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
        next = pair.map_or(next, |index| index + 1);
    }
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
