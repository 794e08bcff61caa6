//! What of a world a moving body meets.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::query::{Ray, RayCast};

use super::Body;
use super::vicinity::Vicinity;
use crate::base::boxes::{Boxes, column};
use crate::base::space::Bounds;
use crate::format::Document;
use crate::format::ozls::Def;
use crate::format::ozone::{Item, Kind, World, line_key};
use crate::format::settings::Player;
use crate::project::Files;
use crate::project::lookup::player_def;
use crate::world::solids::Solids;
use crate::world::terrain::Ground;

/// The game moves the player this often, whatever rate its server runs at.
const FRAMES_PER_SECOND: f32 = 60.0;
/// Keeps a mistyped speed from stalling the route search.
const MAX_SPEED_FACTOR: f32 = 20.0;
/// How far under the lowest thing a body has left the world.
const ABYSS: f32 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Medium {
    Air,
    Water,
    Ladder,
}

pub(super) struct Zone {
    pub medium: Medium,
    /// The project's player, with the values that the zone's line overrides.
    pub physics: Player,
    pub volume: f32,
    /// Its place among the zones of the file.
    pub rank: usize,
}

impl Zone {
    pub fn is_holding(&self) -> bool {
        self.medium != Medium::Air
    }

    fn of(item: &Item, rank: usize, player: Player) -> Option<(Bounds, Self)> {
        let medium = match item.get(line_key::TYPE)?.to_ascii_lowercase().as_str() {
            "ladder" => Medium::Ladder,
            "sky" | "reverb" | "sound" | "gameplay_sound" | "gravity" | "crt" | "portal" => {
                Medium::Air
            }
            _ => Medium::Water,
        };

        let mut physics = player;
        for (key, value) in [
            (line_key::GRAVITY, &mut physics.gravity),
            (line_key::JUMP, &mut physics.jump),
            (line_key::TERMINAL, &mut physics.terminal),
            (line_key::WATER_GRAVITY, &mut physics.water_gravity),
            (line_key::WATER_DRAG, &mut physics.water_drag),
            (line_key::SWIM_UP, &mut physics.swim_up),
            (line_key::LADDER_SPEED, &mut physics.ladder_speed),
        ] {
            let number = item.get(key);
            if number.is_finite() && item.is_written(key.name()) {
                *value = number;
            }
        }
        if let Some(pull) = item
            .get(line_key::GRAVITY_VECTOR)
            .filter(|pull| pull.is_finite() && *pull != Vec3::ZERO)
        {
            physics.gravity = -pull.z;
        }

        let bounds = item.bounds()?;
        let zone = Self {
            medium,
            physics,
            volume: bounds.size().element_product(),
            rank,
        };
        Some((bounds, zone))
    }
}

pub struct Level {
    /// The project's player, at the game's frame rate and with the speed of the `Player` def.
    pub player: Player,
    pub(crate) solids: Arc<Solids>,
    zones: Boxes<Zone>,
    terrain: Option<Ground>,
    /// Of all solids and zones, and the heightmap.
    pub(super) lowest: f32,
}

/// That of the world's first heightmap, if its picture loads.
fn load_terrain(files: &Files, document: &Document, world: &World) -> Option<Ground> {
    let heightmap = &world.of_kind(Kind::Heightmap).next()?.item;
    let file = files.find_asset(document, &heightmap.get(line_key::IMAGE)?)?;
    Some(Ground {
        bounds: heightmap.terrain_box()?,
        heights: files.raster(file).ok()?,
    })
}

impl Level {
    /// Loads the world's heightmap, if it has one.
    pub fn of(files: &Files, document: &Document, world: &World) -> Self {
        let terrain = load_terrain(files, document, world);
        Self::new(world, files.settings().player, player_def(files), terrain)
    }

    pub(crate) fn new(
        world: &World,
        settings: Player,
        player_def: Option<&Def>,
        terrain: Option<Ground>,
    ) -> Self {
        let speed_factor = player_def.and_then(Def::movement_speed);
        let player = Player {
            steps_per_second: FRAMES_PER_SECOND,
            walk: settings.walk * speed_factor.unwrap_or(1.0).clamp(0.0, MAX_SPEED_FACTOR),
            ..settings
        };

        let solids = world.solids();
        let zones = Boxes::new(
            world
                .of_kind(Kind::Zone)
                .enumerate()
                .filter_map(|(rank, zone)| Zone::of(&zone.item, rank, player)),
        );
        let zone_boxes = zones.all.iter().map(|(bounds, _)| bounds);
        let others = zone_boxes.chain(terrain.as_ref().map(|it| &it.bounds));
        let lowest = others
            .map(|bounds| bounds.min.z)
            .fold(solids.lowest(), f32::min);
        Self {
            player,
            solids,
            zones,
            terrain,
            lowest,
        }
    }

    pub(crate) fn around(&self, from: Vec2, to: Vec2) -> Vicinity<'_> {
        let min = from.min(to) - self.player.width;
        let max = from.max(to) + self.player.width;
        let mut solids: Vec<Bounds> = self.solids.touching(column(min, max)).collect();
        // The order in which they are found depends on past edits, and a play must not.
        solids.sort_unstable_by_key(|it| {
            [it.min, it.max].map(|corner| corner.to_array().map(f32::to_bits))
        });
        Vicinity {
            level: self,
            solids,
            zones: self.zones.column(min, max).collect(),
        }
    }

    /// Whether a body has fallen out of the world.
    pub fn has_lost(&self, body: &Body) -> bool {
        body.feet.z < self.lowest - ABYSS
    }

    pub(super) fn terrain_height(&self, point: Vec2) -> Option<f32> {
        self.terrain.as_ref()?.height_at(point)
    }

    pub(crate) fn steps_in(&self, secs: f32) -> u64 {
        (secs * self.player.steps_per_second).round() as u64
    }

    /// Whether a solid is on the line between two points.
    pub fn blocks_sight(&self, from: Vec3, to: Vec3) -> bool {
        let ray = Ray::new(from, to - from);
        let is_hit =
            |solid: Bounds| Aabb::new(solid.min, solid.max).intersects_local_ray(&ray, 1.0);
        self.solids.touching(Bounds::between(from, to)).any(is_hit)
    }
}
