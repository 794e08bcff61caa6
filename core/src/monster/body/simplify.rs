//! A model's meshes at each tier: the artist's own, or simplified to meet the budget.

use std::sync::{Arc, OnceLock};

use glam::Vec3;

use super::welded::Welded;
use crate::format::monster::{MeshRole, ModelFit, Tier};
use crate::media::model::{Mesh, Model};

/// At each tier, the share of triangles to aim for, and the error that is allowed on the way there
/// as a share of the model's size. Only the budget forces a larger one.
const AIMS: [(f32, f32); 3] = [(1.0, 0.0), (0.5, 0.01), (0.2, 0.03)];

#[derive(Debug, Default)]
pub(crate) struct ModelTier {
    pub meshes: Vec<Arc<Mesh>>,
    /// How far the surface has moved, in the model's units; `None` for the artist's own meshes.
    pub error: Option<f32>,
}

#[derive(Debug)]
pub(crate) struct ModelTiers {
    pub model: Arc<Model>,
    fit: ModelFit,
    /// The triangles that the model may have at mid and at far.
    budgets: [usize; 2],
    tiers: [OnceLock<ModelTier>; 3],
}

impl ModelTiers {
    /// `old` itself if it would come out the same.
    pub fn new(
        model: &Arc<Model>,
        fit: &ModelFit,
        budgets: [usize; 2],
        old: Option<&Arc<Self>>,
    ) -> Arc<Self> {
        let fit = ModelFit {
            yaw: 0.0,
            offset: Vec3::ZERO,
            ..fit.for_model(model)
        };
        if let Some(old) = old
            && Arc::ptr_eq(&old.model, model)
            && old.fit == fit
            && old.budgets == budgets
        {
            return old.clone();
        }
        Arc::new(Self {
            model: model.clone(),
            fit,
            budgets,
            tiers: Default::default(),
        })
    }

    fn with_role(&self, role: MeshRole) -> Vec<Arc<Mesh>> {
        let has_role = |mesh: &&Mesh| self.fit.role_of(&self.model.nodes[mesh.node].name) == role;
        self.model
            .meshes
            .iter()
            .filter(has_role)
            .cloned()
            .map(Arc::new)
            .collect()
    }

    pub fn tier(&self, tier: Tier) -> &ModelTier {
        self.tiers[tier as usize].get_or_init(|| {
            let own = self.with_role(match tier {
                Tier::Near => MeshRole::Shown,
                Tier::Mid => MeshRole::Mid,
                Tier::Far => MeshRole::Far,
            });
            if tier == Tier::Near || !own.is_empty() {
                ModelTier {
                    meshes: own,
                    error: None,
                }
            } else {
                self.generate(tier)
            }
        })
    }

    /// Simplifies the near meshes, ever more roughly until they fit the tier's budget.
    fn generate(&self, tier: Tier) -> ModelTier {
        let near = &self.tier(Tier::Near).meshes;
        let bones = self.model.rest_bones();
        let budget = self.budgets[tier as usize - 1];
        let (aimed_share, tolerance) = AIMS[tier as usize];
        let share = aimed_share.min(budget as f32 / triangle_count(near).max(1) as f32);
        let size = self
            .model
            .bounds()
            .map_or(1.0, |bounds| bounds.size().max_element());

        let whole = Welded::of(near, &self.model, &bones);
        let mut result = whole.simplified(share, tolerance * size);
        if triangle_count(&result.meshes) > budget {
            result = whole.simplified(share, size);
        }
        if triangle_count(&result.meshes) > budget {
            result = whole.clustered(share);
        }
        result
    }
}

pub(super) fn triangle_count(meshes: &[Arc<Mesh>]) -> usize {
    meshes.iter().map(|mesh| mesh.triangles.len()).sum()
}
