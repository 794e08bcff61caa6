//! Triangles that many props share.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use ozforge_core::model::Model;
use ozforge_core::space::Bounds;
use parry3d::shape::TriMesh;

use crate::{Geometry, Vertex};

/// In the space that is drawn.
pub(super) struct Figure {
    /// At rest.
    pub geometry: Geometry,
    pub collider: Option<TriMesh>,
    pub bounds: Bounds,
    unskinned: OnceLock<Geometry>,
}

impl Figure {
    pub fn new(vertices: Vec<Vertex>) -> Arc<Self> {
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
        Arc::new(Self {
            geometry: Geometry::of(vertices),
            collider,
            bounds,
            unskinned: OnceLock::new(),
        })
    }

    /// The figure of `model` before its bones have moved it, for the GPU to pose. `positions` has
    /// those of each mesh, where they are not the model's own.
    pub fn unskinned(&self, model: &Model, positions: Option<&[Vec<Vec3>]>) -> Geometry {
        let build = || {
            let mut vertices: Vec<Vertex> = self.geometry.vertices().copied().collect();
            let mut unplaced = vertices.iter_mut();
            for (index, mesh) in model.meshes.iter().enumerate() {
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
