//! The boxes that the engine collides with.

use std::collections::HashMap;

use glam::Vec3;

use crate::base::boxes::Boxes;
use crate::base::space::Bounds;
use crate::format::ozone::flags::NO_COLLISION;
use crate::format::ozone::{Item, Kind, World, line_key};

/// The engine stops carving once one `sub` has added this many boxes.
pub(crate) const MAX_PIECES: isize = 4096;
/// A brush thinner than this along an axis is padded by [`FLAT_PADDING`] on both sides.
const FLAT_THICKNESS: f32 = 0.02;
const FLAT_PADDING: f32 = 0.05;
/// A box no thicker than this counts as empty.
const MIN_THICKNESS: f32 = 1e-3;

impl Item {
    /// The brush's one box, a flat one thickened, if it collides or carves at all.
    pub fn collision_box(&self) -> Option<Bounds> {
        let brush = self.brush()?;
        if self.get(line_key::FLAGS) & NO_COLLISION != 0 {
            return None;
        }

        let bounds = brush.bounds();
        let is_flat = bounds.size().cmplt(Vec3::splat(FLAT_THICKNESS));
        let padding = Vec3::select(is_flat, Vec3::splat(FLAT_PADDING), Vec3::ZERO);
        Some(Bounds {
            min: bounds.min - padding,
            max: bounds.max + padding,
        })
    }

    /// The solid cube that the engine's loader makes of a `trigger` or `door` line, on its first three numbers.
    pub fn stray_cube(&self) -> Option<Bounds> {
        let is_taken_for_a_brush = matches!(self.kind()?, Kind::Trigger | Kind::Door);
        if !is_taken_for_a_brush || self.location().is_none() {
            return None;
        }
        Some(Bounds::centred(self.first_corner()?, Vec3::ONE))
    }

    /// Whether it is a `sub`, `deresc` or `intersect` brush.
    pub fn carves(&self) -> bool {
        self.get(line_key::OP)
            .is_some_and(|operation| operation != "add")
    }
}

/// What two boxes share. It is inside out if they are apart.
fn intersection(a: Bounds, b: Bounds) -> Bounds {
    Bounds {
        min: a.min.max(b.min),
        max: a.max.min(b.max),
    }
}

fn has_thickness(bounds: &Bounds) -> bool {
    bounds.size().min_element() > MIN_THICKNESS
}

/// What two boxes share, if it has any thickness.
pub fn overlap(a: Bounds, b: Bounds) -> Option<Bounds> {
    Some(intersection(a, b)).filter(has_thickness)
}

/// Every solid box, after carving.
pub fn solids(world: &World) -> Vec<Bounds> {
    carved(world).solids
}

pub(super) struct Carved {
    pub solids: Vec<Bounds>,
    /// How many boxes each `sub` adds, by its index among the world's entries.
    pub gains: HashMap<usize, isize>,
}

pub(super) fn carved(world: &World) -> Carved {
    let mut added = Vec::new();
    let mut cutters = Vec::new();
    let mut kept_within: Option<Bounds> = None;
    // From the bottom up, so that each solid knows the `intersect` lines after it.
    for (index, entry) in world.entries().iter().enumerate().rev() {
        let cube = entry.item.stray_cube();
        let Some(brush) = cube.or_else(|| entry.item.collision_box()) else {
            continue;
        };
        let operation = if cube.is_some() {
            None
        } else {
            entry.item.get(line_key::OP)
        };
        match operation.as_deref() {
            Some("sub" | "deresc") => cutters.push((brush, index)),
            Some("intersect") => {
                kept_within = Some(kept_within.map_or(brush, |within| intersection(within, brush)));
            }
            _ => {
                let kept = kept_within.map_or(Some(brush), |within| overlap(within, brush));
                if let Some(kept) = kept {
                    added.push((kept, index));
                }
            }
        }
    }

    let cutters = Boxes::new(cutters.into_iter());
    let mut solids = Vec::new();
    let mut gains = HashMap::new();
    for (solid, solid_index) in added.into_iter().rev() {
        let mut later_cutters: Vec<_> = cutters
            .touching(solid)
            .filter(|(_, index)| *index > solid_index)
            .collect();
        later_cutters.sort_by_key(|(_, index)| *index);

        let first_piece = solids.len();
        solids.push(solid);
        for &(cutter, cutter_index) in later_cutters {
            let gain = gains.entry(cutter_index).or_insert(0);
            for piece in solids.split_off(first_piece) {
                let count_before = solids.len();
                match overlap(piece, cutter) {
                    Some(hole) if *gain <= MAX_PIECES => carve(piece, hole, &mut solids),
                    _ => solids.push(piece),
                }
                *gain += (solids.len() - count_before).cast_signed() - 1;
            }
        }
    }
    Carved { solids, gains }
}

/// Adds the up to six boxes that are left of `rest` around `hole`.
fn carve(mut rest: Bounds, hole: Bounds, pieces: &mut Vec<Bounds>) {
    for axis in 0..3 {
        let mut below = rest;
        below.max[axis] = hole.min[axis];
        let mut above = rest;
        above.min[axis] = hole.max[axis];
        pieces.extend([below, above].into_iter().filter(has_thickness));

        rest.min[axis] = hole.min[axis];
        rest.max[axis] = hole.max[axis];
    }
}
