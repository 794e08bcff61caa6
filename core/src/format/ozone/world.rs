//! A whole world file: its items, in order, under ids that survive edits.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::{Item, Kind};
use crate::base::ItemId;
use crate::base::budget::Meter;
use crate::base::identity::pair_up;
use crate::base::text::{self, Span, Splice};
use crate::schema::Problem;

#[derive(Clone, Debug)]
pub struct Entry {
    pub id: ItemId,
    /// Where the line starts in the file.
    pub start: usize,
    /// Shared between revisions for as long as the line is untouched.
    pub item: Arc<Item>,
}

impl Entry {
    pub fn span(&self) -> Span {
        self.start..self.start + self.item.line().len()
    }
}

#[derive(Debug)]
pub struct World {
    entries: Vec<Entry>,
    places: OnceLock<HashMap<ItemId, usize>>,
    by_kind: OnceLock<BTreeMap<Option<Kind>, Vec<usize>>>,
    pub(crate) meters: OnceLock<Vec<Meter>>,
}

/// About how much text one core reads at a time.
const SHARE_BYTES: usize = 64 << 10;

fn read_region(bytes: &[u8], region: Span) -> Vec<Entry> {
    let start = region.start.max(text::body_start(bytes)).min(region.end);
    let next = |&at: &usize| {
        (at < region.end).then(|| {
            text::next_line_start(bytes, (at + SHARE_BYTES).min(region.end)).min(region.end)
        })
    };
    let cuts: Vec<usize> = std::iter::successors(Some(start), next).collect();
    let read = |line: Span| Some((line.start, Arc::new(Item::read(&bytes[line])?)));
    let shares: Vec<Vec<_>> = cuts
        .par_windows(2)
        .map(|cut| {
            text::lines_in(bytes, cut[0]..cut[1])
                .filter_map(read)
                .collect()
        })
        .collect();
    shares
        .into_iter()
        .flatten()
        .map(|(start, item)| Entry {
            id: ItemId::fresh(),
            start,
            item,
        })
        .collect()
}

/// The whole lines that splices touch, before and after they are applied.
fn touched_regions(old: &[u8], new: &[u8], splices: &[Splice]) -> Vec<(Span, Span)> {
    let is_between_lines = |text: &[u8], at: usize| {
        text[..at].last().is_none_or(|&byte| byte == b'\n') && !text[at..].starts_with(text::BOM)
    };
    let mut regions: Vec<(Span, Span)> = Vec::new();
    let mut growth = 0_isize;
    for splice in splices {
        let start =
            memchr::memrchr(b'\n', &old[..splice.span.start]).map_or(0, |newline| newline + 1);
        let new_start = start.saturating_add_signed(growth);
        growth += splice.bytes.len() as isize - splice.span.len() as isize;
        // The line after whole lines is left out, so that it keeps its id even if it is their twin.
        let mut end = splice.span.end;
        if !(is_between_lines(old, end) && is_between_lines(new, end.saturating_add_signed(growth)))
        {
            end = text::next_line_start(old, end);
        }
        let new_end = end.saturating_add_signed(growth);
        match regions.last_mut() {
            Some((before, after)) if start < before.end || before.end == old.len() => {
                (before.end, after.end) = (end, new_end)
            }
            _ => regions.push((start..end, new_start..new_end)),
        }
    }
    regions
}

impl World {
    pub(crate) fn read(bytes: &[u8]) -> Self {
        Self::of(read_region(bytes, 0..bytes.len()))
    }

    /// `entries` are in file order.
    pub(crate) fn of(entries: Vec<Entry>) -> Self {
        Self {
            entries,
            places: OnceLock::new(),
            by_kind: OnceLock::new(),
            meters: OnceLock::new(),
        }
    }

    /// Reads only the lines that `splices` touched. See `Document::spliced` for `ids`.
    pub(crate) fn reread(
        &self,
        old: &[u8],
        new: &[u8],
        splices: &[Splice],
        ids: &mut Option<Vec<ItemId>>,
    ) -> Self {
        let mut restored = ids.take().map(Vec::into_iter);
        let mut displaced = Vec::new();
        let mut entries = Vec::with_capacity(self.entries.len() + 1);
        let mut rest = &self.entries[..];
        let mut growth = 0_isize;
        let shifted = |entry: &Entry, growth| Entry {
            start: entry.start.saturating_add_signed(growth),
            ..entry.clone()
        };
        for (before, after) in touched_regions(old, new, splices) {
            let (kept, later) =
                rest.split_at(rest.partition_point(|entry| entry.start < before.start));
            let (touched, later) =
                later.split_at(later.partition_point(|entry| entry.start < before.end));
            entries.extend(kept.iter().map(|entry| shifted(entry, growth)));
            let mut read = read_region(new, after.clone());
            let pairs = pair_up(&lines_of(touched), &lines_of(&read));
            for (entry, pair) in read.iter_mut().zip(pairs) {
                let continued = pair.map(|index| &touched[index]);
                entry.id = restored
                    .as_mut()
                    .and_then(Iterator::next)
                    .or(continued.map(|old| old.id))
                    .unwrap_or(entry.id);
                if let Some(same) = continued.filter(|old| old.item.line() == entry.item.line()) {
                    entry.item = same.item.clone();
                }
            }
            entries.append(&mut read);
            displaced.extend(touched.iter().map(|entry| entry.id));
            (rest, growth) = (later, after.end as isize - before.end as isize);
        }
        entries.extend(rest.iter().map(|entry| shifted(entry, growth)));
        *ids = Some(displaced);
        Self::of(entries)
    }

    /// Every line that is not blank, a comment or a header, in file order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn entry(&self, id: ItemId) -> Option<&Entry> {
        let places = self.places.get_or_init(|| {
            self.entries
                .iter()
                .enumerate()
                .map(|(place, entry)| (entry.id, place))
                .collect()
        });
        places.get(&id).map(|&place| &self.entries[place])
    }

    /// The entry whose line holds the byte at `offset`, or ends there.
    pub fn entry_at(&self, offset: usize) -> Option<&Entry> {
        let after = self.entries.partition_point(|entry| entry.start <= offset);
        self.entries[..after]
            .last()
            .filter(|entry| offset <= entry.span().end)
    }

    /// The lines that the engine loads as `kind`.
    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Entry> {
        let by_kind = self.by_kind.get_or_init(|| {
            let mut places = BTreeMap::<_, Vec<_>>::new();
            for (place, entry) in self.entries.iter().enumerate() {
                places.entry(entry.item.kind()).or_default().push(place);
            }
            places
        });
        by_kind
            .get(&Some(kind))
            .into_iter()
            .flatten()
            .map(|&place| &self.entries[place])
    }

    pub(crate) fn problems(&self, bytes: &[u8]) -> Vec<Problem> {
        let mut problems = Vec::new();
        let first_line_start = text::body_start(bytes);
        if first_line_start > 0
            && self
                .entries
                .first()
                .is_some_and(|entry| entry.start == first_line_start)
        {
            problems.push(Problem::byte_order_mark(
                "a byte order mark makes the game skip the first line",
            ));
        }
        for entry in &self.entries {
            let known = problems.len();
            entry.item.problems(entry.start, &mut problems);
            for problem in &mut problems[known..] {
                problem.item = Some(entry.id);
            }
        }
        problems
    }
}

fn lines_of(entries: &[Entry]) -> Vec<&[u8]> {
    entries.iter().map(|entry| entry.item.line()).collect()
}
