//! Finds what a ray meets in the scene.

use std::collections::HashSet;

use glam::Vec3;
use ozforge_core::ItemId;
use parry3d::query::RayCast;
use parry3d::shape::Triangle;

use super::Scene;
use super::slot::Slot;
use crate::Ray;

/// A floor this far above a point still counts as under it.
const FLOOR_TOLERANCE: f32 = 0.05;

/// Where a ray meets an item.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub id: ItemId,
    pub distance: f32,
    pub point: Vec3,
    /// Faces the ray.
    pub normal: Vec3,
    /// Of a box.
    pub face: Option<usize>,
}

impl Scene {
    /// The nearest surface along the ray that is solid to the eye.
    pub fn surface(&self, ray: Ray) -> Option<Hit> {
        self.cast(ray, Slot::is_surface)
    }

    pub fn surface_besides(&self, ray: Ray, passed: &HashSet<ItemId>) -> Option<Hit> {
        self.cast(ray, |slot| slot.is_surface() && !passed.contains(&slot.id))
    }

    /// The height of the first solid surface under `point`, or just over it, that is not among `passed`.
    pub fn floor_under(&self, point: Vec3, passed: &[ItemId]) -> Option<f32> {
        let ray = Ray {
            origin: point + Vec3::Z * FLOOR_TOLERANCE,
            direction: -Vec3::Z,
        };
        let hit = self.cast(ray, |slot| slot.is_surface() && !passed.contains(&slot.id))?;
        Some(hit.point.z)
    }

    /// What a click along the ray is aimed at, behind `passed`. The ray goes through zones, what is locked, and
    /// any volume that holds the eye.
    pub fn pick(&self, ray: Ray, passed: &[ItemId]) -> Option<Hit> {
        let is_visible = |slot: &Slot| slot.shape.is_none_or(|shape| !shape.material.is_outline());
        let holds_eye = |slot: &Slot| {
            slot.item
                .corners()
                .is_some_and(|it| it.contains(ray.origin))
        };
        self.cast(ray, |slot| {
            is_visible(slot)
                && !passed.contains(&slot.id)
                && !holds_eye(slot)
                && !self.is_locked(slot.id)
        })
    }

    /// The nearest hit among the slots that `counts` accepts.
    fn cast(&self, ray: Ray, counts: impl Fn(&Slot) -> bool) -> Option<Hit> {
        let meet_counted = |index: u32| {
            let slot = self.slots[index as usize].as_ref()?;
            if !counts(slot) {
                return None;
            }
            meet(slot, ray)
        };
        let probe = parry3d::query::Ray::new(ray.origin, ray.direction);
        let distance_to = |index, _| meet_counted(index).map(|hit| hit.distance);
        let (nearest, _) = self.index.cast_ray(&probe, f32::MAX, distance_to)?;
        meet_counted(nearest)
    }
}

pub(super) fn meet(slot: &Slot, ray: Ray) -> Option<Hit> {
    meet_figure(slot, ray).or_else(|| meet_shape(slot, ray))
}

fn meet_figure(slot: &Slot, ray: Ray) -> Option<Hit> {
    let (distance, normal) = match &slot.ground {
        // What is put on terrain stands upright, however steep that is.
        Some(ground) => (ground.meet(ray.origin, ray.direction)?, Vec3::Z),
        None => slot.prop.as_ref()?.meet(ray)?,
    };
    Some(Hit {
        id: slot.id,
        distance,
        point: ray.at(distance),
        normal,
        face: None,
    })
}

fn meet_shape(slot: &Slot, ray: Ray) -> Option<Hit> {
    let probe = parry3d::query::Ray::new(ray.origin, ray.direction);
    let mut nearest: Option<Hit> = None;
    slot.shape?.brush.polygons(|polygon| {
        let first = polygon.corners[0];
        for pair in polygon.corners[1..].windows(2) {
            let triangle = Triangle::new(first.position, pair[0].position, pair[1].position);
            let reach = nearest.map_or(f32::MAX, |hit| hit.distance);
            let Some(distance) = triangle.cast_local_ray(&probe, reach, true) else {
                continue;
            };
            nearest = Some(Hit {
                id: slot.id,
                distance,
                point: ray.at(distance),
                normal: first.normal * -first.normal.dot(ray.direction).signum(),
                face: polygon.face,
            });
        }
    });
    nearest
}
