//! Ever coarser versions of any model, for a view that shows a crowd of them.

use std::sync::Arc;

use rayon::prelude::*;

use super::simplify::triangle_count;
use super::welded::Welded;
use crate::media::model::{Mesh, Model};

/// Each tier aims for this share of the triangles of the one before.
const STEP: f32 = 0.35;
const FEWEST_TRIANGLES: f32 = 12.0;

/// A model's meshes with fewer triangles. They are skinned to the same bones.
pub struct DistantTier {
    pub meshes: Vec<Arc<Mesh>>,
    /// How far the surface has moved, in the model's units.
    pub error: f32,
}

impl DistantTier {
    /// From the finest to the coarsest. A model that has few triangles to begin with has none.
    pub fn all_of(model: &Model) -> Vec<Self> {
        let meshes: Vec<Arc<Mesh>> = model.meshes.iter().cloned().map(Arc::new).collect();
        let whole = Welded::of(&meshes, model, &model.rest_bones());
        let whole_count = model.triangle_count() as f32;
        let size = model.bounds().map_or(1.0, |it| it.size().max_element());

        let shares: Vec<f32> = std::iter::successors(Some(STEP), |share| Some(share * STEP))
            .take_while(|share| share * whole_count >= FEWEST_TRIANGLES)
            .collect();
        let tier_at = |&share: &f32| {
            let mut tier = whole.simplified(share, size);
            // A model of many separate pieces gets no coarser while each keeps its topology.
            if triangle_count(&tier.meshes) as f32 > 2.0 * share * whole_count {
                tier = whole.clustered(share);
            }
            let error = tier.error?;
            let meshes = tier.meshes;
            (!meshes.is_empty()).then_some(Self { meshes, error })
        };
        shares.par_iter().filter_map(tier_at).collect()
    }
}
