//! The boxes that the engine collides with.

use std::collections::HashMap;

use glam::Vec3;

use crate::base::boxes::Boxes;
use crate::base::space::Bounds;
use crate::format::ozone::flags::NO_COLLISION;
use crate::format::ozone::{Item, World, line_key};

/// The engine stops carving once one `sub` has added this many boxes.
pub(crate) const MAX_PIECES: isize = 4096;

impl Item {
    /// The brush's one box, a flat one thickened, if it collides or carves at all.
    pub fn collision_box(&self) -> Option<Bounds> {
        let bounds = self
            .brush()
            .filter(|_| self.get(line_key::FLAGS) & NO_COLLISION == 0)?
            .bounds();
        let padding = Vec3::select(
            bounds.size().cmplt(Vec3::splat(0.02)),
            Vec3::splat(0.05),
            Vec3::ZERO,
        );
        Some(Bounds {
            min: bounds.min - padding,
            max: bounds.max + padding,
        })
    }

    /// Whether it is a `sub`, `deresc` or `intersect` brush.
    pub fn carves(&self) -> bool {
        self.get(line_key::OP)
            .is_some_and(|operation| operation != "add")
    }
}

/// What two boxes share, if it has any thickness.
pub fn overlap(a: Bounds, b: Bounds) -> Option<Bounds> {
    let shared = Bounds {
        min: a.min.max(b.min),
        max: a.max.min(b.max),
    };
    (shared.size().min_element() > 1e-3).then_some(shared)
}

/// Every solid box, after carving.
pub fn solids(world: &World) -> Vec<Bounds> {
    carved(world).0
}

/// Also how many boxes each `sub` adds, by its place among the world's entries.
pub(crate) fn carved(world: &World) -> (Vec<Bounds>, HashMap<usize, isize>) {
    let mut added = Vec::new();
    let mut cutters = Vec::new();
    let mut kept_within = None::<Bounds>;
    // From the bottom up, so that each solid knows the `intersect` lines after it.
    for (place, entry) in world.entries().iter().enumerate().rev() {
        let Some(brush) = entry.item.collision_box() else {
            continue;
        };
        let clipped = |all: Bounds| Bounds {
            min: all.min.max(brush.min),
            max: all.max.min(brush.max),
        };
        match entry.item.get(line_key::OP).as_deref() {
            Some("sub" | "deresc") => cutters.push((brush, place)),
            Some("intersect") => kept_within = Some(kept_within.map_or(brush, clipped)),
            _ => added.extend(
                kept_within
                    .map_or(Some(brush), |within| overlap(within, brush))
                    .map(|it| (it, place)),
            ),
        }
    }
    let cutters = Boxes::new(cutters.into_iter());
    let mut solids = Vec::new();
    let mut gains = HashMap::new();
    for (solid, place) in added.into_iter().rev() {
        let mut later: Vec<_> = cutters
            .touching(solid)
            .filter(|(_, cutter)| *cutter > place)
            .collect();
        later.sort_by_key(|(_, cutter)| *cutter);
        let first = solids.len();
        solids.push(solid);
        for &(cutter, place) in later {
            let gain = gains.entry(place).or_insert(0);
            for piece in solids.split_off(first) {
                let before = solids.len();
                match overlap(piece, cutter).filter(|_| *gain <= MAX_PIECES) {
                    Some(hole) => carve(piece, hole, &mut solids),
                    None => solids.push(piece),
                }
                *gain += (solids.len() - before).cast_signed() - 1;
            }
        }
    }
    (solids, gains)
}

/// Adds the up to six boxes that are left of `rest` around `hole`.
fn carve(mut rest: Bounds, hole: Bounds, pieces: &mut Vec<Bounds>) {
    for axis in 0..3 {
        let mut below = rest;
        let mut above = rest;
        (below.max[axis], above.min[axis]) = (hole.min[axis], hole.max[axis]);
        (rest.min[axis], rest.max[axis]) = (hole.min[axis], hole.max[axis]);
        pieces.extend(
            [below, above]
                .into_iter()
                .filter(|piece| piece.size().min_element() > 1e-3),
        );
    }
}
