//! What a brush is for, as far as its own line tells.

use super::geometry::Solid;
use super::texturing::Picture;
use crate::format::ozone::flags::{BACKDROP, COLLISION_ONLY, UNDRAWN};
use crate::format::ozone::{Item, line_key};

/// The most that a step rises, and that a slab or a wall is thick.
const STEP_HEIGHT: f32 = 1.0;
const SLAB_THICKNESS: f32 = 3.0;
/// A player can walk under what is this far above the floor.
const HEADROOM: f32 = 3.0;

impl Item {
    /// A word such as "Floor" or "Pillar"; `None` if the shape's own name says as much.
    /// `is_overhead` says whether a slab is a ceiling, given the room that is needed under one.
    pub fn role(&self, is_overhead: impl FnOnce(f32) -> bool) -> Option<&'static str> {
        let brush = self.brush()?;
        let flags = self.get(line_key::FLAGS);
        let size = brush.local_bounds().size();
        let narrow = size.x.min(size.y);
        let long = size.x.max(size.y);
        let is_box = matches!(brush.solid, Solid::Box { .. });
        let is_prism = is_box || matches!(brush.solid, Solid::Cylinder { .. });

        Some(if self.carves() {
            "Carver"
        } else if flags & COLLISION_ONLY != 0 {
            "Collision"
        } else if flags & UNDRAWN != 0 {
            "Invisible"
        } else if flags & BACKDROP != 0 {
            "Backdrop"
        } else if !is_prism {
            return None;
        } else if size.z >= 2.0 * long && long <= 2.0 * narrow {
            "Pillar"
        } else if size.z <= SLAB_THICKNESS && narrow >= 4.0_f32.max(3.0 * size.z) {
            if is_overhead(HEADROOM) {
                "Ceiling"
            } else {
                "Floor"
            }
        } else if !is_box {
            return None;
        } else if size.z <= STEP_HEIGHT && narrow >= STEP_HEIGHT && long >= 2.0 {
            "Step"
        } else if size.z > STEP_HEIGHT && long >= 2.5 * narrow && size.z >= narrow {
            "Wall"
        } else if long >= 4.0 * narrow.max(size.z) {
            "Beam"
        } else {
            "Block"
        })
    }

    /// The picture of a brush as a whole.
    pub fn main_picture(&self) -> Option<Picture> {
        Some(self.skin(self.brush()?.solid, None)?.picture)
    }
}
