//! What the pointer aims at, in a perspective view or a flat one.

use std::collections::HashSet;

use egui::Pos2;
use glam::Vec3;
use ozforge_core::ItemId;
use ozforge_core::ozone::building::Spot;
use ozforge_core::space::{Bounds, to_file};
use ozforge_viewport::world::{Face, Hit};

use super::stage::Stage;

/// From above, a slab no thicker than this with a room under it is a roof, and is looked through.
const THICKEST_ROOF: f32 = 1.01;
const LOWEST_ROOM: f32 = 2.8;
/// Seen from above, a box that is no thicker than this is a wall.
const THICKEST_WALL: f32 = 2.01;
/// A face that rises less than this from the floor is a kerb, and things are drawn on its top.
const LOWEST_WALL: f32 = 2.0;

/// A point to build on.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    pub point: Vec3,
    pub normal: Vec3,
    /// `None` on the grid's plane.
    pub on: Option<ItemId>,
}

impl Footing {
    pub fn is_level(&self) -> bool {
        self.normal.z.abs() > 0.7
    }
}

impl Stage<'_> {
    pub fn is_flat(&self) -> bool {
        self.view3d.lens.camera.is_flat
    }

    /// The axis that a flat view looks along.
    pub fn depth_axis(&self) -> Option<usize> {
        let direction = self.ray(self.view3d.response.rect.center()).direction;
        self.is_flat().then(|| direction.abs().max_position())
    }

    /// Whether it is the front or the side view.
    pub fn is_elevation(&self) -> bool {
        self.depth_axis().is_some_and(|axis| axis != 2)
    }

    fn hit(&self, pointer: Pos2) -> Option<Hit> {
        let ray = self.ray(pointer);
        let first = self.scene.surface(ray)?;
        let is_slab = |it: Bounds| it.size().z <= THICKEST_ROOF;
        if self.depth_axis() != Some(2) || !self.scene.bounds_of(first.id).is_some_and(is_slab) {
            return Some(first);
        }

        let mut passed = HashSet::from([first.id]);
        let Some(under) = self.scene.surface_besides(ray, &passed) else {
            return Some(first);
        };
        passed.insert(under.id);
        let is_in_a_room = |hit: Hit| hit.point.z < first.point.z - LOWEST_ROOM;
        let is_roof = is_in_a_room(under)
            || self
                .scene
                .surface_besides(ray, &passed)
                .is_some_and(is_in_a_room);
        Some(if is_roof { under } else { first })
    }

    /// The surface under the pointer, or else the ground plane. In the front and side views it is always
    /// the plane of the screen, at the depth that the view is centred on.
    pub fn footing(&self, pointer: Pos2) -> Option<Footing> {
        let ray = self.ray(pointer);
        let on_plane = |point: Vec3, normal: Vec3| {
            Some(Footing {
                point: ray.meet_plane(point, normal)?,
                normal,
                on: None,
            })
        };
        if self.is_elevation() {
            let centre = to_file(self.view3d.lens.camera.pivot).round();
            return on_plane(centre, -ray.direction.round());
        }
        match self.hit(pointer) {
            Some(hit) => Some(Footing {
                point: hit.point,
                normal: hit.normal,
                on: Some(hit.id),
            }),
            None => on_plane(Vec3::ZERO, Vec3::Z),
        }
    }

    pub fn surface(&self, pointer: Pos2) -> Option<(Vec3, Vec3)> {
        self.footing(pointer).map(|it| (it.point, it.normal))
    }

    /// Like [`Self::footing`], but a kerb counts as its top.
    pub fn footing_off_kerbs(&self, pointer: Pos2) -> Option<Footing> {
        let footing = self.footing(pointer)?;
        let bounds = footing.on.and_then(|id| self.scene.bounds_of(id));
        let Some(bounds) = bounds.filter(|_| !footing.is_level()) else {
            return Some(footing);
        };
        let floor = self.floor_before(&footing).unwrap_or(bounds.min.z);
        if bounds.max.z - floor.max(bounds.min.z) >= LOWEST_WALL {
            return Some(footing);
        }
        Some(Footing {
            point: footing.point.with_z(bounds.max.z),
            normal: Vec3::Z,
            ..footing
        })
    }

    /// The floor under the pointer, which for a wall is the floor at its foot.
    pub fn floor_footing(&self, pointer: Pos2) -> Option<Footing> {
        let footing = self.footing_off_kerbs(pointer)?;
        if footing.normal.z > 0.7 || self.is_elevation() {
            return Some(footing);
        }
        let foot = footing
            .on
            .and_then(|id| self.scene.bounds_of(id))
            .map(|it| it.min.z);
        let floor = self.floor_before(&footing).or(foot)?;
        Some(Footing {
            point: footing.point.with_z(floor),
            normal: Vec3::Z,
            ..footing
        })
    }

    fn floor_before(&self, footing: &Footing) -> Option<f32> {
        self.scene
            .floor_under(footing.point + footing.normal * 0.3, &[])
    }

    /// The brush's face under the pointer. From above, the top of a wall stands for its nearest side.
    pub fn spot(&self, pointer: Pos2) -> Option<Spot> {
        let hit = self.hit(pointer)?;
        let bounds = self.scene.item(hit.id)?.brush()?.bounds();
        let size = bounds.size();
        let is_wall = size.truncate().min_element() <= THICKEST_WALL && size.z >= LOWEST_WALL;
        if self.depth_axis() == Some(2) && is_wall {
            let across = size.truncate().min_position();
            let side = Face {
                axis: across,
                is_max: hit.point[across] > bounds.centre()[across],
            };
            return Some(spot_on(hit, bounds, side));
        }
        Some(Spot {
            brush: hit.id,
            point: hit.point,
            normal: hit.normal,
        })
    }

    /// The brush under the pointer and its side that is nearest on screen, of those that are seen edge on.
    pub fn side_spot(&self, pointer: Pos2) -> Option<Spot> {
        let hit = self.hit(pointer)?;
        let bounds = self.scene.item(hit.id)?.brush()?.bounds();
        let distance = |face: &Face| (face.level(bounds) - hit.point[face.axis]).abs();
        let sides = Face::all().filter(|face| Some(face.axis) != self.depth_axis());
        let nearest = sides.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        Some(spot_on(hit, bounds, nearest))
    }

    /// The face of a box that a push would move, with the point at which it would be held.
    pub fn face_under(&self, pointer: Pos2) -> Option<(Spot, Bounds, Face)> {
        let spot = if self.is_flat() {
            self.side_spot(pointer)?
        } else {
            self.spot(pointer)?
        };
        let bounds = self.world.entry(spot.brush)?.item.resizable_box()?;
        Some((spot, bounds, Face::facing(spot.normal)))
    }
}

fn spot_on(hit: Hit, bounds: Bounds, face: Face) -> Spot {
    let mut point = hit.point.with_z(bounds.centre().z);
    point[face.axis] = face.level(bounds);
    Spot {
        brush: hit.id,
        point,
        normal: face.outward(),
    }
}
