//! Taking boxes apart and putting them together.

use glam::Vec3;

use crate::base::number::tidy;
use crate::base::space::Bounds;
use crate::world::collision::overlap;

/// Coordinates that are this near are the same.
pub(super) const SAME: f32 = 2e-3;

pub(super) fn is_same(a: f32, b: f32) -> bool {
    (a - b).abs() < SAME
}

pub(super) fn tidied(bounds: Bounds) -> Bounds {
    bounds.map(|corner| corner.map(tidy))
}

pub(super) fn grown(bounds: Bounds, by: Vec3) -> Bounds {
    Bounds {
        min: bounds.min - by,
        max: bounds.max + by,
    }
}

/// With another extent along one axis, whose ends may be in any order.
pub(super) fn spanning(mut bounds: Bounds, axis: usize, from: f32, to: f32) -> Bounds {
    bounds.min[axis] = from.min(to);
    bounds.max[axis] = from.max(to);
    bounds
}

/// Whether `outer` reaches at least as far as `inner` at both ends of the axis.
pub(super) fn spans(outer: Bounds, inner: Bounds, axis: usize) -> bool {
    outer.min[axis] < inner.min[axis] + SAME && outer.max[axis] > inner.max[axis] - SAME
}

/// What is left of `solid` around `hole`: one box for each side of the hole that has any of it beyond.
///
/// The longer level axis is cut first, so that the pieces beside a doorway have the wall's whole height.
pub(super) fn subtract(solid: Bounds, hole: Bounds) -> Vec<Bounds> {
    let Some(hole) = overlap(solid, hole) else {
        return vec![solid];
    };
    let longer = solid.size().truncate().max_position();

    let mut rest = solid;
    let mut pieces = Vec::new();
    for axis in [longer, 1 - longer, 2] {
        let before = spanning(rest, axis, rest.min[axis], hole.min[axis]);
        let after = spanning(rest, axis, hole.max[axis], rest.max[axis]);
        pieces.extend(
            [before, after]
                .into_iter()
                .filter(|it| it.size()[axis] >= SAME),
        );
        rest = spanning(rest, axis, hole.min[axis], hole.max[axis]);
    }
    pieces
}

pub(super) fn subtract_all(solid: Bounds, holes: impl IntoIterator<Item = Bounds>) -> Vec<Bounds> {
    let mut pieces = vec![solid];
    for hole in holes {
        pieces = pieces
            .into_iter()
            .flat_map(|it| subtract(it, hole))
            .collect();
    }
    joined(pieces)
}

/// The one box that two fill together, if there is one.
pub(super) fn join(a: Bounds, b: Bounds) -> Option<Bounds> {
    let has_same_ends = |axis: &usize| spans(a, b, *axis) && spans(b, a, *axis);
    let is_in_line = (0..3).filter(has_same_ends).count() >= 2;
    (is_in_line && grown(a, Vec3::splat(SAME)).touches(b)).then(|| a.union(b))
}

/// The same volume, with every two boxes that fill one together made one.
pub(super) fn joined(mut pieces: Vec<Bounds>) -> Vec<Bounds> {
    let mut done: Vec<Bounds> = Vec::new();
    pieces.reverse();
    while let Some(piece) = pieces.pop() {
        let mut partners = done.iter().enumerate();
        match partners.find_map(|(index, &other)| Some((index, join(other, piece)?))) {
            Some((index, both)) => {
                done.remove(index);
                pieces.push(both);
            }
            None => done.push(piece),
        }
    }
    done
}
