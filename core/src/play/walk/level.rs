//! What of a world a moving body meets.

use glam::{Vec2, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::query::{Ray, RayCast};

use super::Body;
use crate::base::boxes::Boxes;
use crate::base::space::Bounds;
use crate::format::Document;
use crate::format::ozone::{Item, Kind, World, line_key};
use crate::format::settings::Player;
use crate::project::Files;
use crate::world::collision;
use crate::world::terrain::Terrain;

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
}

impl Zone {
    pub fn is_holding(&self) -> bool {
        self.medium != Medium::Air
    }

    fn of(item: &Item, player: Player) -> Option<(Bounds, Self)> {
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
        };
        Some((bounds, zone))
    }
}

pub struct Level {
    pub player: Player,
    pub(crate) solids: Boxes<()>,
    zones: Boxes<Zone>,
    pub(super) terrain: Option<Terrain>,
    lowest: f32,
}

/// The part of a level over and under some area, so that many steps need only one search.
pub(super) struct Vicinity<'a> {
    pub level: &'a Level,
    pub solids: Vec<Bounds>,
    pub zones: Vec<&'a (Bounds, Zone)>,
}

impl Vicinity<'_> {
    /// Where zones overlap, the smallest decides.
    pub fn smallest_zone_touching(&self, body: Bounds) -> Option<&Zone> {
        self.zones
            .iter()
            .filter(|(bounds, _)| bounds.touches(body))
            .map(|(_, zone)| zone)
            .min_by(|a, b| a.volume.total_cmp(&b.volume))
    }
}

/// That of the world's first heightmap, if its picture loads.
fn load_terrain(files: &Files, document: &Document, world: &World) -> Option<Terrain> {
    let heightmap = &world.of_kind(Kind::Heightmap).next()?.item;
    let file = files.find_asset(document, &heightmap.get(line_key::IMAGE)?)?;
    let heights = files.load(file).ok()?.picture()?;
    Some(Terrain {
        bounds: heightmap.terrain_box()?,
        heights: heights.clone(),
    })
}

impl Level {
    /// Loads the world's heightmap, if it has one.
    pub fn of(files: &Files, document: &Document, world: &World) -> Self {
        let terrain = load_terrain(files, document, world);
        Self::new(world, files.settings().player, terrain)
    }

    pub(crate) fn new(world: &World, player: Player, terrain: Option<Terrain>) -> Self {
        let solids = Boxes::new(
            collision::solids(world)
                .into_iter()
                .map(|solid| (solid, ())),
        );
        let zones = Boxes::new(
            world
                .of_kind(Kind::Zone)
                .filter_map(|zone| Zone::of(&zone.item, player)),
        );
        let bottoms = solids
            .all
            .iter()
            .map(|(solid, ())| solid)
            .chain(terrain.as_ref().map(|it| &it.bounds));
        let lowest = bottoms.map(|bounds| bounds.min.z).fold(0.0, f32::min);
        Self {
            player,
            solids,
            zones,
            terrain,
            lowest,
        }
    }

    pub(super) fn around(&self, from: Vec2, to: Vec2) -> Vicinity<'_> {
        let min = from.min(to) - self.player.width;
        let max = from.max(to) + self.player.width;
        let solids = self
            .solids
            .column(min, max)
            .map(|&(solid, ())| solid)
            .collect();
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

    /// A body whose eye a portal has put at `eye`. It stands on any floor that is between its feet and there.
    pub fn arrive(&self, eye: Vec3) -> Body {
        let body = self.player.body_at(eye);
        let feet = eye.z - self.player.eye;
        let tops = self
            .solids
            .touching(body)
            .filter(|(solid, ())| collision::overlap(*solid, body).is_some());
        let floors = tops
            .map(|(solid, ())| solid.max.z)
            .filter(|&top| top <= eye.z + 1e-3);
        let ground = self
            .terrain
            .as_ref()
            .and_then(|terrain| terrain.height_at(eye.truncate()));
        Body::at(eye.with_z(floors.chain(ground).fold(feet, f32::max)))
    }

    /// Whether the body is inside a solid.
    pub fn holds(&self, body: &Body) -> bool {
        let body = body.bounds(self.player);
        self.solids
            .touching(body)
            .any(|(solid, ())| collision::overlap(*solid, body).is_some())
    }

    /// Whether a solid is on the line between two points.
    pub fn blocks_sight(&self, from: Vec3, to: Vec3) -> bool {
        let ray = Ray::new(from, to - from);
        let is_hit = |(solid, ()): &(Bounds, ())| {
            Aabb::new(solid.min, solid.max).intersects_local_ray(&ray, 1.0)
        };
        self.solids.touching(Bounds::between(from, to)).any(is_hit)
    }
}
