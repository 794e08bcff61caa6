//! From where the pointer is, and where its drag began, to a recipe's places.

use egui::Pos2;
use glam::{Vec2, Vec3};
use ozforge_core::Refusal;
use ozforge_core::ozone::building::Spot;
use ozforge_core::story::recipes::Grounds;

use super::{Place, RecipeKind};
use crate::world::stage::{Stage, snapped};

/// From the middle to the corner of the area that a click makes.
const CLICKED_REACH: Vec2 = Vec2::splat(2.0);
/// Walls are often 1 thick, and a gate belongs in the middle of one.
const COARSEST_GATE_GRID: f32 = 0.5;
/// A side that rises less than this from the floor is a kerb.
const LOWEST_WALL: f32 = 2.0;

#[derive(Clone, Copy)]
pub(super) struct Picker<'a> {
    pub stage: &'a Stage<'a>,
    pub grounds: &'a Grounds,
    pub kind: RecipeKind,
    pub grid: f32,
}

impl Picker<'_> {
    fn on_grid(&self, point: Vec3, normal: Vec3) -> Vec3 {
        let grid = if self.kind.is_gate() {
            self.grid.min(COARSEST_GATE_GRID)
        } else {
            self.grid
        };
        snapped((point, normal), grid)
    }

    /// The face of the wall under the pointer, at the height of the floor before it.
    fn wall_at(&self, pointer: Pos2) -> Option<Spot> {
        let spot = self.stage.spot(pointer).filter(Spot::is_on_a_wall)?;
        let scene = self.stage.scene;
        let floor = scene.floor_under(spot.point + spot.normal * 0.3, &[])?;
        let is_high = scene.bounds_of(spot.brush)?.max.z - floor >= LOWEST_WALL;
        is_high.then_some(Spot {
            point: spot.point.with_z(floor),
            ..spot
        })
    }

    /// From above the pointer may be on a wall's top, which stands for the floor at its foot.
    pub fn floor_at(&self, pointer: Pos2) -> Option<Vec3> {
        let point = self.stage.floor_footing(pointer)?.point;
        let floor = self.wall_at(pointer).map_or(point.z, |wall| wall.point.z);
        Some(self.on_grid(point.with_z(floor), Vec3::Z))
    }

    /// What a click on this point of a floor gives.
    pub fn place_at(&self, point: Vec3) -> Result<Place, Refusal> {
        if self.kind.is_gate() {
            return Ok(Place::Gate(self.grounds.gate_at(point)?.into()));
        }
        let from = point - CLICKED_REACH.extend(0.0);
        let area = self.grounds.area(from, point.truncate() + CLICKED_REACH);
        area.map(Place::Area)
    }

    /// What a click here would give.
    pub fn pointed(&self, pointer: Pos2) -> Option<Result<Place, Refusal>> {
        if self.kind.is_gate()
            && let Some(wall) = self.wall_at(pointer)
        {
            let point = self.on_grid(wall.point, wall.normal).with_z(wall.point.z);
            let gateway = self.grounds.gate_through(point, wall.normal);
            return Some(gateway.map(|it| Place::Gate(it.into())));
        }
        Some(self.place_at(self.floor_at(pointer)?))
    }

    /// What letting go here would give.
    pub fn dragged(&self, from: Vec3, pointer: Pos2) -> Option<Result<Place, Refusal>> {
        let reached = self.stage.ray(pointer).meet_plane(from, Vec3::Z)?;
        let to = self.on_grid(reached, Vec3::Z).truncate();
        Some(if self.kind.is_gate() {
            let gateway = self.grounds.gate_across(from, to);
            gateway.map(|it| Place::Gate(it.into()))
        } else {
            self.grounds.area(from, to).map(Place::Area)
        })
    }

    /// Adds what takes too long to work out for every position of the pointer.
    pub fn settled(&self, place: Place) -> Place {
        match place {
            Place::Gate(gateway) => Place::Gate(self.grounds.facing_the_player(*gateway).into()),
            Place::Area(_) => place,
        }
    }

    pub fn spot_at(&self, pointer: Pos2) -> Option<Result<Vec3, Refusal>> {
        Some(self.grounds.spot(self.floor_at(pointer)?))
    }
}
