//! A whole world file: its items, in order, under ids that survive edits.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::groups::Groups;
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
    pub(super) groups: Groups,
    places: OnceLock<HashMap<ItemId, usize>>,
    by_kind: OnceLock<BTreeMap<Option<Kind>, Vec<usize>>>,
    pub(crate) meters: OnceLock<Vec<Meter>>,
}

/// About how much text one core reads at a time.
const CHUNK_BYTES: usize = 64 << 10;

fn read_region(bytes: &[u8], region: Span) -> Vec<Entry> {
    let mut at = region.start.max(text::body_start(bytes)).min(region.end);
    let mut cuts = vec![at];
    while at < region.end {
        let chunk_end = (at + CHUNK_BYTES).min(region.end);
        at = text::next_line_start(bytes, chunk_end).min(region.end);
        cuts.push(at);
    }

    let read_line = |line: Span| Some((line.start, Arc::new(Item::read(&bytes[line])?)));
    let read_chunk = |cut: &[usize]| {
        let lines = text::lines_in(bytes, cut[0]..cut[1]);
        lines.filter_map(read_line).collect()
    };
    let chunks: Vec<Vec<_>> = cuts.par_windows(2).map(read_chunk).collect();

    // Ids are handed out on one thread, so that they rise in file order.
    let items = chunks.into_iter().flatten();
    items
        .map(|(start, item)| Entry {
            id: ItemId::fresh(),
            start,
            item,
        })
        .collect()
}

/// Whole lines that splices touch, in the text before them and in the text after.
struct Region {
    before: Span,
    after: Span,
}

fn touched_regions(old: &[u8], new: &[u8], splices: &[Splice]) -> Vec<Region> {
    let is_between_lines = |text: &[u8], at: usize| {
        text[..at].last().is_none_or(|&byte| byte == b'\n') && !text[at..].starts_with(text::BOM)
    };

    let mut regions: Vec<Region> = Vec::new();
    let mut growth = 0_isize;
    for splice in splices {
        let start =
            memchr::memrchr(b'\n', &old[..splice.span.start]).map_or(0, |newline| newline + 1);
        let new_start = start.saturating_add_signed(growth);
        growth += splice.bytes.len() as isize - splice.span.len() as isize;

        // The line after whole lines is left out, so that it keeps its id even if it is their twin.
        let mut end = splice.span.end;
        let ends_between_lines =
            is_between_lines(old, end) && is_between_lines(new, end.saturating_add_signed(growth));
        if !ends_between_lines {
            end = text::next_line_start(old, end);
        }
        let new_end = end.saturating_add_signed(growth);

        match regions.last_mut() {
            Some(last) if start < last.before.end || last.before.end == old.len() => {
                last.before.end = end;
                last.after.end = new_end;
            }
            _ => regions.push(Region {
                before: start..end,
                after: new_start..new_end,
            }),
        }
    }
    regions
}

/// The entries that start before `offset`, and the rest.
fn split_at_offset(entries: &[Entry], offset: usize) -> (&[Entry], &[Entry]) {
    entries.split_at(entries.partition_point(|entry| entry.start < offset))
}

/// Gives each entry that was just `read` a `restored` id, or else that of the old line it continues.
fn carry_over(old: &[Entry], read: &mut [Entry], restored: &mut impl Iterator<Item = ItemId>) {
    let pairs = pair_up(&lines_of(old), &lines_of(read));
    for (entry, pair) in read.iter_mut().zip(pairs) {
        let continued = pair.map(|index| &old[index]);
        if let Some(id) = restored.next().or(continued.map(|old| old.id)) {
            entry.id = id;
        }
        if let Some(old) = continued
            && old.item.line() == entry.item.line()
        {
            entry.item = old.item.clone();
        }
    }
}

impl World {
    pub(crate) fn read(bytes: &[u8]) -> Self {
        Self::grouped(read_region(bytes, 0..bytes.len()), bytes)
    }

    fn grouped(entries: Vec<Entry>, bytes: &[u8]) -> Self {
        Self {
            groups: Groups::read(bytes, &entries),
            ..Self::of(entries)
        }
    }

    /// `entries` are in file order.
    pub(crate) fn of(entries: Vec<Entry>) -> Self {
        Self {
            entries,
            groups: Groups::default(),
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
        let mut restored = ids.take().unwrap_or_default().into_iter();
        let mut displaced = Vec::new();
        let mut entries = Vec::with_capacity(self.entries.len() + 1);
        let mut rest = &self.entries[..];
        let mut growth = 0_isize;
        let shifted = |entry: &Entry, growth| Entry {
            start: entry.start.saturating_add_signed(growth),
            ..entry.clone()
        };

        for Region { before, after } in touched_regions(old, new, splices) {
            let (kept, later) = split_at_offset(rest, before.start);
            let (touched, later) = split_at_offset(later, before.end);
            entries.extend(kept.iter().map(|entry| shifted(entry, growth)));

            let mut read = read_region(new, after.clone());
            carry_over(touched, &mut read, &mut restored);
            entries.append(&mut read);

            displaced.extend(touched.iter().map(|entry| entry.id));
            rest = later;
            growth = after.end as isize - before.end as isize;
        }
        entries.extend(rest.iter().map(|entry| shifted(entry, growth)));

        *ids = Some(displaced);
        Self::grouped(entries, new)
    }

    /// Every line that is not blank, a comment or a header, in file order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn entry(&self, id: ItemId) -> Option<&Entry> {
        Some(&self.entries[self.place_of(id)?])
    }

    /// The item's index among the entries.
    pub fn place_of(&self, id: ItemId) -> Option<usize> {
        let places = self.places.get_or_init(|| {
            self.entries
                .iter()
                .enumerate()
                .map(|(place, entry)| (entry.id, place))
                .collect()
        });
        places.get(&id).copied()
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
        problems.extend(self.groups.faults.iter().map(|it| it.problem(bytes)));
        problems
    }
}

fn lines_of(entries: &[Entry]) -> Vec<&[u8]> {
    entries.iter().map(|entry| entry.item.line()).collect()
}
