//! The boxes that the engine collides with.

use glam::Vec3;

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
pub(super) fn intersection(a: Bounds, b: Bounds) -> Bounds {
    Bounds {
        min: a.min.max(b.min),
        max: a.max.min(b.max),
    }
}

pub(super) fn has_thickness(bounds: &Bounds) -> bool {
    bounds.size().min_element() > MIN_THICKNESS
}

/// What two boxes share, if it has any thickness.
pub fn overlap(a: Bounds, b: Bounds) -> Option<Bounds> {
    Some(intersection(a, b)).filter(has_thickness)
}

/// Every solid box, after carving.
pub fn solids(world: &World) -> Vec<Bounds> {
    let solids = world.solids();
    let entries = world.entries().iter();
    entries
        .flat_map(|entry| solids.of_line(entry.id))
        .copied()
        .collect()
}
