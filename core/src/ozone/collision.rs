//! The boxes that the engine collides with.

use glam::Vec3;

use super::flags::NO_COLLISION;
use super::{Item, World};
use crate::space::Bounds;

/// The engine stops carving once one `sub` has added this many boxes.
const MOST_PIECES: usize = 4096;

impl Item {
    /// The brush's one box, a flat one thickened, if it collides or carves at all.
    pub fn collision_box(&self) -> Option<Bounds> {
        let bounds = self.brush().filter(|_| self.integer("flags") & NO_COLLISION == 0)?.bounds();
        let padding = Vec3::select(bounds.size().cmplt(Vec3::splat(0.02)), Vec3::splat(0.05), Vec3::ZERO);
        Some(Bounds { min: bounds.min - padding, max: bounds.max + padding })
    }

    /// Whether it is a `sub`, `deresc` or `intersect` brush.
    pub fn carves(&self) -> bool {
        self.text("op").is_some_and(|operation| operation != "add")
    }
}

/// What two boxes share, if it has any thickness.
pub fn overlap(a: Bounds, b: Bounds) -> Option<Bounds> {
    let shared = Bounds { min: a.min.max(b.min), max: a.max.min(b.max) };
    (shared.size().min_element() > 1e-3).then_some(shared)
}

/// Every solid box, carved from the top of the file down.
pub fn solids(world: &World) -> Vec<Bounds> {
    let mut solids = Vec::new();
    for entry in world.entries() {
        let Some(brush) = entry.item.collision_box() else { continue };
        match entry.item.text("op").as_deref() {
            Some("sub" | "deresc") => {
                let (mut pieces, mut cut) = (Vec::new(), 0);
                solids.retain(|&solid| {
                    let hole =
                        overlap(solid, brush).filter(|_| pieces.len() - cut.min(pieces.len()) < MOST_PIECES);
                    hole.inspect(|&hole| carve(solid, hole, &mut pieces)).inspect(|_| cut += 1).is_none()
                });
                solids.append(&mut pieces);
            }
            Some("intersect") => {
                solids = solids.into_iter().filter_map(|solid| overlap(solid, brush)).collect()
            }
            _ => solids.push(brush),
        }
    }
    solids
}

/// Adds the up to six boxes that are left of `rest` around `hole`.
fn carve(mut rest: Bounds, hole: Bounds, pieces: &mut Vec<Bounds>) {
    for axis in 0..3 {
        let (mut below, mut above) = (rest, rest);
        (below.max[axis], above.min[axis]) = (hole.min[axis], hole.max[axis]);
        (rest.min[axis], rest.max[axis]) = (hole.min[axis], hole.max[axis]);
        pieces.extend([below, above].into_iter().filter(|piece| piece.size().min_element() > 1e-3));
    }
}
