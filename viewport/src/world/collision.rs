//! The engine's collision boxes, to draw in place of the brushes.

use std::sync::Arc;

use ozforge_core::space::Bounds;

use super::surfaces;
use crate::{Batch, Geometry, Look, Pass};

const COLOR: [u8; 4] = [104, 186, 164, 255];

#[derive(Clone)]
pub struct Collision {
    pub solids: Arc<[Bounds]>,
    geometry: Geometry,
}

impl Collision {
    pub fn new(solids: Vec<Bounds>) -> Self {
        let mut vertices = Vec::new();
        for &solid in &solids {
            if surfaces::is_box_in_range(solid) {
                surfaces::add_plain(&surfaces::as_box(solid), COLOR, &mut vertices);
            }
        }
        Self {
            solids: solids.into(),
            geometry: Geometry::of(vertices),
        }
    }

    pub fn batch(&self) -> Batch {
        Batch::new(&self.geometry, Pass::Solid, Look::default())
    }
}
