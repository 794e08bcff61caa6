//! What a model will hold once each instance has a mesh of its own. It is counted from what the file
//! declares, before any mesh is made, since a small file can draw one mesh thousands of times.

use super::check_triangle_count;
use crate::base::Refusal;
use crate::refuse;

/// As many as the most triangles have when none shares any.
const MAX_VERTICES: usize = 3 * super::MAX_TRIANGLES;
const MAX_MESHES: usize = 100_000;
const MAX_MORPHED_VERTICES: usize = 60_000_000;
const MAX_MORPH_TARGETS: usize = 1_000_000;

#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub meshes: usize,
    pub triangles: usize,
    pub vertices: usize,
    /// Each mesh's count.
    pub morph_targets: usize,
    /// Each morph target has all of its mesh's.
    pub morphed_vertices: usize,
}

impl Size {
    pub fn plus(self, other: Self) -> Self {
        Self {
            meshes: self.meshes.saturating_add(other.meshes),
            triangles: self.triangles.saturating_add(other.triangles),
            vertices: self.vertices.saturating_add(other.vertices),
            morph_targets: self.morph_targets.saturating_add(other.morph_targets),
            morphed_vertices: self.morphed_vertices.saturating_add(other.morphed_vertices),
        }
    }

    /// With each mesh holding so many copies of itself.
    pub fn repeated(self, copies: usize) -> Self {
        Self {
            triangles: self.triangles.saturating_mul(copies),
            vertices: self.vertices.saturating_mul(copies),
            morphed_vertices: self.morphed_vertices.saturating_mul(copies),
            ..self
        }
    }

    pub fn check(self) -> Result<(), Refusal> {
        check_triangle_count(self.triangles)?;
        for (count, limit, what) in [
            (self.vertices, MAX_VERTICES, "vertices"),
            (self.meshes, MAX_MESHES, "meshes"),
            (self.morph_targets, MAX_MORPH_TARGETS, "morph targets"),
            (
                self.morphed_vertices,
                MAX_MORPHED_VERTICES,
                "vertices in morph targets",
            ),
        ] {
            if count > limit {
                refuse!("it is over the limit of {limit} {what}");
            }
        }
        Ok(())
    }
}
