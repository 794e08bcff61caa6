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

        let mut result = ModelTier::default();
        for method in [
            Method::Careful {
                max_error: tolerance * size,
            },
            Method::Careful { max_error: size },
            Method::Sloppy,
        ] {
            let mut meshes = Vec::new();
            let mut worst_error: f32 = 0.0;
            for mesh in near {
                let has_picture = self.model.materials[mesh.material].image.is_some();
                let (mesh, error) = simplified(mesh, has_picture, &bones, share, method);
                worst_error = worst_error.max(error);
                if !mesh.triangles.is_empty() {
                    meshes.push(Arc::new(mesh));
                }
            }
            result = ModelTier {
                meshes,
                error: Some(worst_error),
            };
            if triangle_count(&result.meshes) <= budget {
                break;
            }
        }
        result
    }
}

#[derive(Clone, Copy)]
enum Method {
    /// Keeps the topology, and stops before the surface moves this far.
    Careful { max_error: f32 },
    /// Merges vertices whatever that does to the topology.
    Sloppy,
}

fn triangle_count(meshes: &[Arc<Mesh>]) -> usize {
    meshes.iter().map(|mesh| mesh.triangles.len()).sum()
}

/// The mesh's indices, with vertices that are alike replaced by the first of them. Faceted meshes
/// repeat each vertex for each face, which would leave no edge to collapse.
fn welded_indices(mesh: &Mesh, has_picture: bool) -> Vec<u32> {
    let mut firsts = HashMap::new();
    let mut indices = Vec::with_capacity(mesh.triangles.len() * 3);
    for &index in mesh.triangles.as_flattened() {
        let at = index as usize;
        let position = mesh.positions[at].to_array().map(f32::to_bits);
        let uv = has_picture.then(|| mesh.uvs[at].to_array().map(f32::to_bits));
        let first = firsts
            .entry((position, uv, mesh.main_bone(at)))
            .or_insert(index);
        indices.push(*first);
    }
    indices
}

/// A mesh with about `share` of the triangles, and how far its surface has moved. It keeps some of
/// the vertices as they are, so the skinning holds.
fn simplified(
    mesh: &Mesh,
    has_picture: bool,
    bones: &[Mat4],
    share: f32,
    method: Method,
) -> (Mesh, f32) {
    let welded = welded_indices(mesh, has_picture);
    let points: Vec<[f32; 3]> = mesh.skinned(bones).map(Into::into).collect();
    let stride = size_of::<[f32; 3]>();
    let Ok(vertices) = VertexDataAdapter::new(bytemuck::cast_slice(&points), stride, 0) else {
        return (mesh.clone(), 0.0);
    };

    let target = (mesh.triangles.len() as f32 * share) as usize * 3;
    let mut error = 0.0;
    let indices = match method {
        Method::Careful { max_error } => meshopt::simplify(
            &welded,
            &vertices,
            target,
            max_error,
            SimplifyOptions::ErrorAbsolute,
            Some(&mut error),
        ),
        Method::Sloppy => {
            let indices =
                meshopt::simplify_sloppy(&welded, &vertices, target, 1.0, Some(&mut error));
            error *= meshopt::simplify_scale(&vertices);
            indices
        }
    };
    if indices.len() == welded.len() {
        return (mesh.clone(), 0.0);
    }

    let was_welded = welded != mesh.triangles.as_flattened();
    (mesh.keeping(&indices, was_welded), error)
}
