//! Cuts one solid into the pieces that the engine leaves of it.
//!
//! The engine takes each `sub` in turn to every piece. Here each piece looks up the next `sub` that
//! reaches it, which gives the same pieces in the same order, at a cost that follows their number.

use std::ops::Range;

use smallvec::SmallVec;

use super::collision::{MAX_PIECES, has_thickness, overlap};
use crate::base::space::Bounds;

/// How many cutters a leaf of their tree holds.
const LEAF_CUTTERS: usize = 4;
/// How many boxes of one level of [`Pieces`] a box of the next level holds, as a power of two.
const FAN_BITS: usize = 2;

/// What a `sub` has done to the number of boxes.
#[derive(Clone, Copy, Default)]
pub(super) struct Gain {
    pub net: isize,
    /// Without the pieces that it removed whole. Whatever the order of cuts, `net` stays within this.
    pub gross: isize,
}

/// The cutters of one solid, searchable for the earliest that reaches a piece.
struct Cutters {
    /// Each with its rank in the file, in the order of the tree.
    all: Vec<(Bounds, usize)>,
    /// The root is the last.
    nodes: Vec<Node>,
}

struct Node {
    bounds: Bounds,
    ranks: Range<usize>,
    part: Range<usize>,
    /// The one with the earliest rank is first.
    children: Option<[usize; 2]>,
}

impl Cutters {
    fn new(cutters: &[Bounds]) -> Self {
        let mut tree = Self {
            all: cutters.iter().copied().zip(0..).collect(),
            nodes: Vec::new(),
        };
        tree.add_node(0..cutters.len());
        tree
    }

    /// Splits by a side and not by the centre, which parts long cutters from those that cross them.
    fn add_node(&mut self, part: Range<usize>) -> usize {
        let cutters = &mut self.all[part.clone()];
        let (mut outer, first_rank) = cutters[0];
        let mut inner = outer;
        let mut ranks = first_rank..first_rank;
        for &(bounds, rank) in cutters.iter() {
            outer = outer.union(bounds);
            inner.min = inner.min.max(bounds.min);
            inner.max = inner.max.min(bounds.max);
            ranks = ranks.start.min(rank)..ranks.end.max(rank + 1);
        }

        let mut children = None;
        if cutters.len() > LEAF_CUTTERS {
            let low_spread = inner.min - outer.min;
            let high_spread = outer.max - inner.max;
            let axis = low_spread.max(high_spread).max_position();
            let is_low = low_spread[axis] >= high_spread[axis];
            let side = |it: &Bounds| if is_low { it.min[axis] } else { it.max[axis] };
            let half = cutters.len() / 2;
            cutters.select_nth_unstable_by(half, |a, b| side(&a.0).total_cmp(&side(&b.0)));

            let middle = part.start + half;
            let mut pair = [part.start..middle, middle..part.end].map(|half| self.add_node(half));
            pair.sort_by_key(|&child| self.nodes[child].ranks.start);
            children = Some(pair);
        }
        self.nodes.push(Node {
            bounds: outer,
            ranks,
            part,
            children,
        });
        self.nodes.len() - 1
    }

    /// The least rank, from `from` on, of a cutter that overlaps `piece`.
    fn first(&self, piece: Bounds, from: usize) -> Option<usize> {
        let mut wanted = from..self.all.len();
        self.narrow(self.nodes.len() - 1, piece, &mut wanted);
        (wanted.end < self.all.len()).then_some(wanted.end)
    }

    /// Lowers the end of `wanted` to the rank of any cutter in it that overlaps `piece`.
    fn narrow(&self, node: usize, piece: Bounds, wanted: &mut Range<usize>) {
        let node = &self.nodes[node];
        let has_wanted = node.ranks.start < wanted.end && wanted.start < node.ranks.end;
        if !has_wanted || overlap(piece, node.bounds).is_none() {
            return;
        }
        if let Some([earlier, later]) = node.children {
            self.narrow(earlier, piece, wanted);
            return self.narrow(later, piece, wanted);
        }
        for &(cutter, rank) in &self.all[node.part.clone()] {
            if wanted.contains(&rank) && overlap(piece, cutter).is_some() {
                wanted.end = rank;
            }
        }
    }
}

/// What is left of a solid. Pieces that follow each other lie together, so boxes around runs of them
/// make a tree without any sorting.
pub(super) struct Pieces {
    pub all: Vec<Bounds>,
    /// The boxes around ever longer runs.
    pub levels: Vec<Vec<Bounds>>,
    /// How often a cutter met a piece.
    pub cut_count: usize,
}

/// `cutters` are in file order, and not empty. `gains` holds what each has gained so far.
pub(super) fn carve(
    solid: Bounds,
    cutters: &[Bounds],
    gains: &mut [Gain],
    most_cuts: usize,
) -> Pieces {
    let tree = Cutters::new(cutters);
    let mut all = Vec::new();
    let mut cut_count = 0;
    // Each piece waits with the rank of the first cutter that it has yet to meet.
    let mut waiting = vec![(solid, 0)];
    while let Some((piece, from)) = waiting.pop() {
        let next = if cut_count < most_cuts {
            tree.first(piece, from)
        } else {
            None
        };
        let Some(rank) = next else {
            all.push(piece);
            continue;
        };

        cut_count += 1;
        let gain = &mut gains[rank];
        match overlap(piece, cutters[rank]) {
            Some(hole) if gain.net <= MAX_PIECES => {
                let rest = around(piece, hole);
                let added = rest.len().cast_signed() - 1;
                gain.net += added;
                gain.gross += added.max(0);
                waiting.extend(rest.into_iter().rev().map(|piece| (piece, rank + 1)));
            }
            _ => waiting.push((piece, rank + 1)),
        }
    }
    Pieces {
        levels: levels_over(&all),
        all,
        cut_count,
    }
}

/// The up to six boxes that are left of `rest` around `hole`.
fn around(mut rest: Bounds, hole: Bounds) -> SmallVec<[Bounds; 6]> {
    let mut pieces = SmallVec::new();
    for axis in 0..3 {
        let mut below = rest;
        below.max[axis] = hole.min[axis];
        let mut above = rest;
        above.min[axis] = hole.max[axis];
        pieces.extend([below, above].into_iter().filter(has_thickness));

        rest.min[axis] = hole.min[axis];
        rest.max[axis] = hole.max[axis];
    }
    pieces
}

fn levels_over(pieces: &[Bounds]) -> Vec<Vec<Bounds>> {
    let mut levels: Vec<Vec<Bounds>> = Vec::new();
    loop {
        let below = levels.last().map_or(pieces, Vec::as_slice);
        if below.len() <= 1 << FAN_BITS {
            return levels;
        }
        let runs = below.chunks(1 << FAN_BITS);
        let level = runs.filter_map(|run| run.iter().copied().reduce(Bounds::union));
        levels.push(level.collect());
    }
}

/// Those of [`Pieces::all`] that touch `area`.
pub(super) fn touching<'a>(
    pieces: &'a [Bounds],
    levels: &'a [Vec<Bounds>],
    area: Bounds,
) -> impl Iterator<Item = Bounds> + 'a {
    let mut next = 0_usize;
    std::iter::from_fn(move || {
        while next < pieces.len() {
            // The longest run that starts here and misses the area is passed over.
            let starting = (next.trailing_zeros() as usize / FAN_BITS).min(levels.len());
            let misses =
                |&level: &usize| !levels[level - 1][next >> (level * FAN_BITS)].touches(area);
            if let Some(level) = (1..=starting).rev().find(misses) {
                next += 1 << (level * FAN_BITS);
                continue;
            }
            next += 1;
            if pieces[next - 1].touches(area) {
                return Some(pieces[next - 1]);
            }
        }
        None
    })
}
