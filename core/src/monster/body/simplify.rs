//! A model's meshes at each tier: the artist's own, or simplified to meet the budget.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use glam::{Mat4, Vec3};
use meshopt::{SimplifyOptions, VertexDataAdapter};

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
        let kept = old.filter(|old| {
            Arc::ptr_eq(&old.model, model) && old.fit == fit && old.budgets == budgets
        });
        kept.cloned().unwrap_or_else(|| {
            Arc::new(Self {
                model: model.clone(),
                fit,
                budgets,
                tiers: Default::default(),
            })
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
            let own =
                self.with_role([MeshRole::Shown, MeshRole::Mid, MeshRole::Far][tier as usize]);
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

    fn generate(&self, tier: Tier) -> ModelTier {
        let near = &self.tier(Tier::Near).meshes;
        let bones = self.model.rest_bones();
        let count = |meshes: &[Arc<Mesh>]| {
            meshes
                .iter()
                .map(|mesh| mesh.triangles.len())
                .sum::<usize>()
        };
        let (budget, (share, tolerance)) = (self.budgets[tier as usize - 1], AIMS[tier as usize]);
        let share = share.min(budget as f32 / count(near).max(1) as f32);
        let size = self
            .model
            .bounds()
            .map_or(1.0, |bounds| bounds.size().max_element());
        let mut result = ModelTier::default();
        for (most_error, is_sloppy) in [(tolerance * size, false), (size, false), (size, true)] {
            let (meshes, errors): (Vec<_>, Vec<_>) = near
                .iter()
                .map(|it| {
                    simplified(
                        it,
                        self.model.materials[it.material].image.is_some(),
                        &bones,
                        share,
                        most_error,
                        is_sloppy,
                    )
                })
                .unzip();
            let meshes = meshes
                .into_iter()
                .filter(|mesh| !mesh.triangles.is_empty())
                .map(Arc::new)
                .collect();
            result = ModelTier {
                meshes,
                error: Some(errors.into_iter().fold(0.0, f32::max)),
            };
            if count(&result.meshes) <= budget {
                break;
            }
        }
        result
    }
}

/// Keeps some of the vertices as they are, so the skinning holds.
fn simplified(
    mesh: &Mesh,
    has_picture: bool,
    bones: &[Mat4],
    share: f32,
    most_error: f32,
    is_sloppy: bool,
) -> (Mesh, f32) {
    // Faceted meshes repeat each vertex for each face, which would leave no edge to collapse.
    let mut firsts = HashMap::new();
    let key = |at: usize| {
        let uv = has_picture.then(|| mesh.uvs[at].to_array().map(f32::to_bits));
        (
            mesh.positions[at].to_array().map(f32::to_bits),
            uv,
            mesh.main_bone(at),
        )
    };
    let welded: Vec<u32> = mesh
        .triangles
        .iter()
        .flatten()
        .map(|&at| *firsts.entry(key(at as usize)).or_insert(at))
        .collect();
    let points: Vec<[f32; 3]> = mesh.skinned(bones).map(Into::into).collect();
    let Ok(vertices) = VertexDataAdapter::new(bytemuck::cast_slice(&points), 12, 0) else {
        return (mesh.clone(), 0.0);
    };
    let target = (mesh.triangles.len() as f32 * share) as usize * 3;
    let mut error = 0.0;
    let indices = if is_sloppy {
        let indices = meshopt::simplify_sloppy(&welded, &vertices, target, 1.0, Some(&mut error));
        error *= meshopt::simplify_scale(&vertices);
        indices
    } else {
        meshopt::simplify(
            &welded,
            &vertices,
            target,
            most_error,
            SimplifyOptions::ErrorAbsolute,
            Some(&mut error),
        )
    };
    if indices.len() == welded.len() {
        return (mesh.clone(), 0.0);
    }
    (
        mesh.keeping(&indices, welded != mesh.triangles.as_flattened()),
        error,
    )
}
