//! The top, front and side views, in which nothing hides anything: how they look, and what a click means.

use glam::{Vec3, Vec4};
use ozforge_core::ItemId;
use ozforge_core::ozone::geometry::Brush;
use ozforge_core::space::Bounds;
use parry3d::bounding_volume::Aabb;

use super::picking::meet;
use super::slot::Slot;
use super::{Hit, Scene};
use crate::{Batch, Lens, Look, Pass, Ray};

/// Farther than a flat view reaches.
const DEPTH: f32 = 10_000.0;
const BRUSH_ALPHA: f32 = 0.05;
const MODEL_ALPHA: f32 = 0.4;
const GROUND_ALPHA: f32 = 0.2;
const GROUND_ALPHA_FROM_ABOVE: f32 = 0.5;

impl Batch {
    /// Of brushes: their edges in `ink`, and a trace of their faces.
    pub fn into_wireframe(self, ink: Vec3) -> Self {
        let look = Look {
            edge_color: Some(ink),
            edge_alpha: 0.6,
            ..self.look
        };
        // As a mark, it is drawn over models, terrain and the grid.
        Self {
            pass: Pass::Glass,
            ..Self { look, ..self }.faded(BRUSH_ALPHA)
        }
    }

    pub(super) fn into_faded_model(self) -> Self {
        self.faded(MODEL_ALPHA)
    }

    pub(super) fn into_faded_ground(self, lens: &Lens) -> Self {
        let is_from_above = lens.axes()[2].y < -0.5;
        self.faded(if is_from_above {
            GROUND_ALPHA_FROM_ABOVE
        } else {
            GROUND_ALPHA
        })
    }

    fn faded(mut self, alpha: f32) -> Self {
        self.pass = Pass::Translucent;
        self.look.tint *= Vec4::ONE.with_w(alpha);
        self
    }
}

impl Scene {
    /// What a click along a flat view's ray is aimed at, besides `passed`: something with an edge within
    /// `reach`, or else something that the ray goes through. Of several, the one that looks smallest.
    pub fn pick_through(&self, ray: Ray, reach: f32, passed: &[ItemId]) -> Option<Hit> {
        let column = Bounds::between(ray.origin, ray.at(DEPTH));
        let column = Aabb::new(column.min - reach, column.max + reach);
        let slots = self.index.intersect_aabb(&column);
        let slots = slots.filter_map(|slot| self.slots[slot as usize].as_ref());

        let aimed = slots.filter(|slot| !passed.contains(&slot.id) && !self.is_locked(slot.id));
        let ranked = aimed.filter_map(|slot| {
            let on_edge = edge_hit(slot, ray, reach);
            let is_outline = slot.shape.is_some_and(|it| it.material.is_outline());
            let hit = on_edge.or_else(|| meet(slot, ray).filter(|_| !is_outline))?;
            let size = slot.bounds()?.size();
            let area = (size * Vec3::new(size.y, size.z, size.x)).dot(across(ray.direction));
            Some(((on_edge.is_none(), area, hit.distance), hit))
        });
        let best = ranked.min_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
        best.map(|(_, hit)| hit)
    }
}

/// How much a box's XY, YZ and ZX sides face a ray that runs this way.
fn across(direction: Vec3) -> Vec3 {
    Vec3::new(direction.z, direction.x, direction.y).abs()
}

fn edge_hit(slot: &Slot, ray: Ray, reach: f32) -> Option<Hit> {
    let distance = nearest_edge(&slot.shape?.brush, ray, reach)?;
    Some(Hit {
        id: slot.id,
        distance,
        point: ray.at(distance),
        normal: -ray.direction,
        face: None,
    })
}

/// How far along the ray it first passes within `reach` of an edge that is drawn.
fn nearest_edge(brush: &Brush, ray: Ray, reach: f32) -> Option<f32> {
    let off_ray = |point: Vec3| (point - ray.origin).reject_from_normalized(ray.direction);
    let mut nearest: Option<f32> = None;
    brush.polygons(|polygon| {
        let count = polygon.corners.len();
        for side in (0..count).filter(|&side| polygon.edges[side]) {
            let from = polygon.corners[side].position;
            let to = polygon.corners[(side + 1) % count].position;
            let run = off_ray(to) - off_ray(from);
            let share = -off_ray(from).dot(run) / run.length_squared().max(f32::EPSILON);
            let closest = from.lerp(to, share.clamp(0.0, 1.0));
            if off_ray(closest).length() <= reach {
                let distance = (closest - ray.origin).dot(ray.direction);
                nearest = Some(nearest.map_or(distance, |it| it.min(distance)));
            }
        }
    });
    nearest
}
