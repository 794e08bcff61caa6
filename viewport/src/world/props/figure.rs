//! Triangles that many props share.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use ozforge_core::model::{Mesh, Model};
use ozforge_core::monster::DistantTier;
use ozforge_core::space::Bounds;
use parry3d::shape::TriMesh;

use crate::world::figures::{self, Cover};
use crate::{Geometry, Vertex};

/// In the space that is drawn.
pub(super) struct Figure {
    pub whole: Detail,
    pub collider: Option<TriMesh>,
    pub bounds: Bounds,
    /// What it was made from, if it is a model's.
    source: Option<(Arc<Model>, Cover)>,
    /// From the finest to the coarsest. They are made when a crowd first needs them.
    distant: OnceLock<Vec<Detail>>,
}

/// A figure at one level of detail.
pub(super) struct Detail {
    pub at_rest: Geometry,
    /// `None` for the whole figure.
    tier: Option<DistantTier>,
    unskinned: OnceLock<Geometry>,
}

impl Figure {
    pub fn of_model(model: &Arc<Model>, cover: Cover) -> Self {
        Self {
            source: Some((model.clone(), cover)),
            ..Self::new(figures::model(model, model.meshes.iter(), cover))
        }
    }

    pub fn new(vertices: Vec<Vertex>) -> Self {
        let points: Vec<Vec3> = vertices.iter().map(|vertex| vertex.position).collect();
        let triangles = (0..points.len() as u32 / 3)
            .map(|at| [0, 1, 2].map(|corner| 3 * at + corner))
            .collect();
        let bounds = Bounds::around(points.iter().copied())
            .unwrap_or(Bounds::between(Vec3::ZERO, Vec3::ZERO));
        let collider = if bounds.size().is_finite() {
            TriMesh::new(points, triangles).ok()
        } else {
            None
        };
        Self {
            whole: Detail::new(vertices, None),
            collider,
            bounds,
            source: None,
            distant: OnceLock::new(),
        }
    }

    pub fn model(&self) -> Option<&Model> {
        Some(&self.source.as_ref()?.0)
    }

    /// The coarsest detail whose surface is within `max_error` of the whole figure's.
    pub fn within(&self, max_error: f32) -> &Detail {
        let is_close = |it: &&Detail| it.tier.as_ref().is_some_and(|it| it.error <= max_error);
        let distant = self.distant.get_or_init(|| self.make_distant());
        distant.iter().rfind(is_close).unwrap_or(&self.whole)
    }

    fn make_distant(&self) -> Vec<Detail> {
        let Some((model, cover)) = &self.source else {
            return Vec::new();
        };
        let detail = |tier: DistantTier| {
            let vertices = figures::model(model, tier.meshes.iter().map(Arc::as_ref), *cover);
            Detail::new(vertices, Some(tier))
        };
        DistantTier::all_of(model).into_iter().map(detail).collect()
    }
}

impl Detail {
    fn new(vertices: Vec<Vertex>, tier: Option<DistantTier>) -> Self {
        Self {
            at_rest: Geometry::of(vertices),
            tier,
            unskinned: OnceLock::new(),
        }
    }

    pub fn triangle_count(&self) -> usize {
        self.at_rest.pages.iter().map(|page| page.len() / 3).sum()
    }

    /// The triangles before the bones of `model` have moved them, for the GPU to pose. `positions`
    /// has those of each mesh of the whole figure, where they are not the model's own.
    pub fn unskinned(&self, model: &Model, positions: Option<&[Vec<Vec3>]>) -> Geometry {
        let build = || {
            let meshes: Vec<&Mesh> = match &self.tier {
                Some(tier) => tier.meshes.iter().map(Arc::as_ref).collect(),
                None => model.meshes.iter().collect(),
            };
            let mut vertices: Vec<Vertex> = self.at_rest.vertices().copied().collect();
            let mut unplaced = vertices.iter_mut();
            for (index, mesh) in meshes.into_iter().enumerate() {
                let positions = positions.map_or(&mesh.positions, |all| &all[index]);
                for (&corner, vertex) in mesh.triangles.as_flattened().iter().zip(&mut unplaced) {
                    vertex.position = positions[corner as usize];
                    vertex.normal = mesh.normals[corner as usize];
                }
            }
            Geometry::of(vertices)
        };
        match positions {
            Some(_) => build(),
            None => self.unskinned.get_or_init(build).clone(),
        }
    }
}
