//! A whole world file: its items, in order, under ids that survive edits.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::groups::Groups;
use super::layout::Layout;
use super::{Changes, Item, Memory};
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
    pub(super) entries: Arc<Vec<Entry>>,
    pub(super) groups: Groups,
    pub(super) layout: Arc<Layout>,
    /// Shared by all revisions.
    pub(crate) memory: Memory,
    pub(super) is_edited: bool,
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
            entries: Arc::new(entries),
            groups: Groups::default(),
            layout: Arc::default(),
            memory: Memory::default(),
            is_edited: false,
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
        let mut keeps_layout = true;
        let shifted = |entry: &Entry, growth| Entry {
            id: entry.id,
            start: entry.start.wrapping_add_signed(growth),
            item: entry.item.clone(),
        };

        for Region { before, after } in touched_regions(old, new, splices) {
            let (kept, later) = split_at_offset(rest, before.start);
            let (touched, later) = split_at_offset(later, before.end);
            entries.extend(kept.iter().map(|entry| shifted(entry, growth)));

            let mut read = read_region(new, after.clone());
            carry_over(touched, &mut read, &mut restored);
            keeps_layout = keeps_layout && Layout::survives(touched, &read);
            entries.append(&mut read);

            displaced.extend(touched.iter().map(|entry| entry.id));
            rest = later;
            growth = after.end as isize - before.end as isize;
        }
        entries.extend(rest.iter().map(|entry| shifted(entry, growth)));

        *ids = Some(displaced);
        Self {
            layout: if keeps_layout {
                self.layout.clone()
            } else {
                Arc::default()
            },
            memory: self.memory.clone(),
            is_edited: true,
            ..Self::grouped(entries, new)
        }
    }

    /// Every line that is not blank, a comment or a header, in file order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn entry(&self, id: ItemId) -> Option<&Entry> {
        Some(&self.entries[self.place_of(id)?])
    }

    /// The entry whose line holds the byte at `offset`, or ends there.
    pub fn entry_at(&self, offset: usize) -> Option<&Entry> {
        let after = self.entries.partition_point(|entry| entry.start <= offset);
        self.entries[..after]
            .last()
            .filter(|entry| offset <= entry.span().end)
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

        let faulty = self
            .memory
            .recall(self, || Faulty::among(self.entries()), Faulty::follow);
        for entry in self.in_file_order(&faulty.0) {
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

/// The lines that have a problem in their own text.
#[derive(Clone)]
struct Faulty(FxHashSet<ItemId>);

impl Faulty {
    fn among<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        let is_faulty = |entry: &&Entry| {
            let mut problems = Vec::new();
            entry.item.problems(0, &mut problems);
            !problems.is_empty()
        };
        Self(
            entries
                .into_iter()
                .filter(is_faulty)
                .map(|entry| entry.id)
                .collect(),
        )
    }

    fn follow(&mut self, changes: &Changes<'_>) -> bool {
        for entry in &changes.gone {
            self.0.remove(&entry.id);
        }
        self.0.extend(Self::among(changes.come.iter().copied()).0);
        true
    }
}

fn lines_of(entries: &[Entry]) -> Vec<&[u8]> {
    entries.iter().map(|entry| entry.item.line()).collect()
}
