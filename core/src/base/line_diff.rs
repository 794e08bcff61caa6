//! Compares two texts line by line, at a cost that follows their length even if every line differs.

use std::ops::Range;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, DiffTag};

use super::text::{common_prefix_len, common_suffix_len};

/// Up to this many lines in all, the shortest difference is worth its quadratic cost.
const FEW_LINES: usize = 400;
/// Past this, the rest of a huge change among repeated lines is worked out more coarsely.
const PATIENCE: Duration = Duration::from_millis(200);

/// Lines of the old text, and the lines that stand for them in the new.
struct Stretch {
    old: Range<usize>,
    new: Range<usize>,
}

pub(crate) struct LineDiff<'a> {
    /// With their line endings.
    pub old: Vec<&'a [u8]>,
    pub new: Vec<&'a [u8]>,
    /// They cover both texts in order, and equal lines alternate with changed ones.
    pub ops: Vec<DiffOp>,
}

impl<'a> LineDiff<'a> {
    pub fn between(old: &'a [u8], new: &'a [u8]) -> Self {
        let old: Vec<_> = old.lines_with_terminator().collect();
        let new: Vec<_> = new.lines_with_terminator().collect();
        let ops = ops_around(&matches(&old, &new), old.len(), new.len());
        Self { old, new, ops }
    }
}

/// The pairs of equal lines that stay, rising in both texts.
fn matches(old: &[&[u8]], new: &[&[u8]]) -> Vec<(usize, usize)> {
    let deadline = Instant::now() + PATIENCE;
    let mut pairs = Vec::new();
    let whole = Stretch {
        old: 0..old.len(),
        new: 0..new.len(),
    };
    if old.len() + new.len() <= FEW_LINES {
        add_shortest(old, new, deadline, |a, b| pairs.push((a, b)));
        return pairs;
    }

    let middle = without_equal_ends(old, new, whole, &mut pairs);
    let mut from = (middle.old.start, middle.new.start);
    let anchors = anchors(old, new, &middle);
    for &(to_old, to_new) in anchors.iter().chain([&(middle.old.end, middle.new.end)]) {
        let gap = Stretch {
            old: from.0..to_old,
            new: from.1..to_new,
        };
        let gap = without_equal_ends(old, new, gap, &mut pairs);
        add_repeated(old, new, gap, deadline, &mut pairs);
        from = (to_old + 1, to_new + 1);
    }
    pairs.extend(anchors);
    pairs.sort();
    pairs
}

fn without_equal_ends(
    old: &[&[u8]],
    new: &[&[u8]],
    stretch: Stretch,
    pairs: &mut Vec<(usize, usize)>,
) -> Stretch {
    let Stretch { old: a, new: b } = stretch;
    let head = common_prefix_len(&old[a.clone()], &new[b.clone()]);
    let tail = common_suffix_len(&old[a.start + head..a.end], &new[b.start + head..b.end]);
    pairs.extend((a.start..).zip(b.start..).take(head));
    pairs.extend((a.end - tail..).zip(b.end - tail..).take(tail));
    Stretch {
        old: a.start + head..a.end - tail,
        new: b.start + head..b.end - tail,
    }
}

/// How often a line occurs in the old text and in the new, and where it last does in the new.
#[derive(Default)]
struct Occurrences {
    in_old: usize,
    in_new: usize,
    new_place: usize,
}

fn occurrences<'a>(
    old: &[&'a [u8]],
    new: &[&'a [u8]],
    stretch: &Stretch,
) -> FxHashMap<&'a [u8], Occurrences> {
    let mut all: FxHashMap<&[u8], Occurrences> = FxHashMap::default();
    all.reserve(stretch.old.len());
    for line in &old[stretch.old.clone()] {
        all.entry(line).or_default().in_old += 1;
    }
    for place in stretch.new.clone() {
        if let Some(line) = all.get_mut(new[place]) {
            line.in_new += 1;
            line.new_place = place;
        }
    }
    all
}

/// Of the lines that each text has once, the most that are in the same order in both.
fn anchors(old: &[&[u8]], new: &[&[u8]], stretch: &Stretch) -> Vec<(usize, usize)> {
    let all = occurrences(old, new, stretch);
    let pair_of = |place: usize| {
        let line = &all[old[place]];
        (line.in_old == 1 && line.in_new == 1).then_some((place, line.new_place))
    };
    let unique: Vec<(usize, usize)> = stretch.old.clone().filter_map(pair_of).collect();

    // For each length, the pair that ends a rising run of that length lowest.
    let mut ends: Vec<usize> = Vec::new();
    let mut before = Vec::with_capacity(unique.len());
    for (index, &(_, new_place)) in unique.iter().enumerate() {
        let len = ends.partition_point(|&end| unique[end].1 < new_place);
        before.push(ends[..len].last().copied());
        match ends.get_mut(len) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let run = std::iter::successors(ends.last().copied(), |&index| before[index]);
    let mut anchors: Vec<_> = run.map(|index| unique[index]).collect();
    anchors.reverse();
    anchors
}

/// Matches within a gap between anchors. Lines that only one side has are left out of the search.
fn add_repeated(
    old: &[&[u8]],
    new: &[&[u8]],
    gap: Stretch,
    deadline: Instant,
    pairs: &mut Vec<(usize, usize)>,
) {
    if gap.old.is_empty() || gap.new.is_empty() {
        return;
    }
    let all = occurrences(old, new, &gap);
    let shared = |lines: &[&[u8]], places: Range<usize>| -> (Vec<usize>, Vec<usize>) {
        // A line's last place in the new text stands for it.
        let numbered = |place: usize| {
            let line = all.get(lines[place]).filter(|line| line.in_new > 0)?;
            Some((place, line.new_place))
        };
        places.filter_map(numbered).unzip()
    };
    let (old_places, old_lines) = shared(old, gap.old.clone());
    let (new_places, new_lines) = shared(new, gap.new.clone());
    add_shortest(&old_lines, &new_lines, deadline, |a, b| {
        pairs.push((old_places[a], new_places[b]))
    });
}

fn add_shortest<T: Ord + std::hash::Hash>(
    old: &[T],
    new: &[T],
    deadline: Instant,
    mut add: impl FnMut(usize, usize),
) {
    // A small comparison is always finished, so that its result does not depend on the clock.
    let deadline = (old.len() + new.len() > FEW_LINES).then_some(deadline);
    let (mut old_place, mut new_place) = (0, 0);
    for op in similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, deadline) {
        let (tag, removed, added) = op.as_tag_tuple();
        if tag == DiffTag::Equal {
            for offset in 0..removed.len() {
                add(old_place + offset, new_place + offset);
            }
        }
        old_place += removed.len();
        new_place += added.len();
    }
}

fn ops_around(pairs: &[(usize, usize)], old_count: usize, new_count: usize) -> Vec<DiffOp> {
    let mut ops = Vec::new();
    let mut old_index = 0;
    let mut new_index = 0;
    let runs = pairs
        .chunk_by(|a, b| (a.0 + 1, a.1 + 1) == *b)
        .map(|run| (run[0], run.len()));
    for ((old_start, new_start), len) in runs.chain([((old_count, new_count), 0)]) {
        let old_len = old_start - old_index;
        let new_len = new_start - new_index;
        if old_len + new_len > 0 {
            ops.push(DiffOp::Replace {
                old_index,
                old_len,
                new_index,
                new_len,
            });
        }
        if len > 0 {
            ops.push(DiffOp::Equal {
                old_index: old_start,
                new_index: new_start,
                len,
            });
        }
        old_index = old_start + len;
        new_index = new_start + len;
    }
    ops
}
