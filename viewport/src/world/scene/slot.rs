//! What the scene keeps for one item.

use std::sync::Arc;

use ozforge_core::ItemId;
use ozforge_core::ozone::Item;
use ozforge_core::ozone::geometry::Brush;
use ozforge_core::ozone::terrain::Ground;
use ozforge_core::space::Bounds;

use crate::world::props::Prop;
use crate::world::surfaces::{self, Material};

pub(super) struct Slot {
    pub id: ItemId,
    pub item: Arc<Item>,
    pub shape: Option<Shape>,
    pub prop: Option<Prop>,
    pub ground: Option<Ground>,
}

/// A brush, or an entity's volume as a box.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub brush: Brush,
    /// Of every face that the item does not single out.
    pub material: Material,
}

impl Slot {
    pub fn bounds(&self) -> Option<Bounds> {
        if let Some(shape) = &self.shape {
            return Some(shape.brush.bounds());
        }
        if let Some(prop) = &self.prop {
            return Some(prop.bounds());
        }
        if let Some(ground) = &self.ground {
            return Some(ground.bounds);
        }
        let point = self.item.location()?;
        surfaces::is_point_in_range(point).then(|| Bounds::between(point, point))
    }

    /// Whether things can stand on it.
    pub fn is_surface(&self) -> bool {
        self.shape.is_some_and(|shape| shape.material.is_opaque()) || self.ground.is_some()
    }
}
