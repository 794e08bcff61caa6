//! How far a monster sees, which is how far ahead its trigger colliders reach.

use crate::base::number::snap;
use crate::format::monster::{Collider, ColliderLayer, Primitive, PrimitiveShape, Rig};

fn is_trigger(collider: &Collider) -> bool {
    collider.layer == ColliderLayer::Trigger
}

fn reach_ahead(shape: &Primitive) -> f32 {
    let half_depth = if shape.shape == PrimitiveShape::Box {
        shape.size.z / 2.0
    } else {
        shape.radius
    };
    shape.position.z + half_depth
}

impl Rig {
    /// In metres; `None` if it has no trigger collider.
    pub(crate) fn sight(&self) -> Option<f64> {
        let triggers = self.colliders.iter().filter(|it| is_trigger(it));
        let shapes = triggers.flat_map(|trigger| &trigger.shapes);
        shapes.map(reach_ahead).reduce(f32::max).map(f64::from)
    }

    /// Makes its trigger colliders reach this far ahead, by scaling each about its joint.
    pub(crate) fn set_sight(&mut self, metres: f32) {
        let Some(old) = self.sight().filter(|&old| old > 0.0) else {
            return;
        };
        let scaled = |length: f32| snap(length * metres / old as f32, 0.0001);

        let triggers = self.colliders.iter_mut().filter(|it| is_trigger(it));
        for shape in triggers.flat_map(|trigger| &mut trigger.shapes) {
            shape.position.z = scaled(shape.position.z);
            if shape.shape == PrimitiveShape::Box {
                shape.size.x = scaled(shape.size.x);
                shape.size.z = scaled(shape.size.z);
            } else {
                shape.radius = scaled(shape.radius);
            }
        }
    }
}
