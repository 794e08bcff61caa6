//! What builders need to know of a world.

use std::collections::HashSet;
use std::sync::Arc;

use glam::Vec3;

use super::Measures;
use super::boxes::{SAME, tidied};
use crate::base::boxes::Boxes;
use crate::base::space::Bounds;
use crate::base::{ItemId, Refusal};
use crate::format::Document;
use crate::format::ozone::flags::NO_COLLISION;
use crate::format::ozone::{Item, Kind, World, line_key};
use crate::project::Files;
use crate::refuse;
use crate::world::collision::overlap;
use crate::world::costs;
use crate::world::texturing::{self, Picture};

/// No floor is looked for farther down than this.
const MAX_DROP: f32 = 1000.0;

/// A brush that is drawn or collided with, and does not carve.
#[derive(Clone)]
pub(super) struct Standing {
    pub id: ItemId,
    pub item: Arc<Item>,
    pub bounds: Bounds,
    pub is_locked: bool,
}

impl Standing {
    /// A box that is square to the axes.
    pub fn is_plain(&self) -> bool {
        self.item.kind() == Some(Kind::Box) && self.item.resizable_box().is_some()
    }

    pub fn is_solid(&self) -> bool {
        self.item.get(line_key::FLAGS) & NO_COLLISION == 0
    }

    /// Refuses unless it can be cut into boxes.
    pub fn require_plain(&self) -> Result<(), Refusal> {
        if self.is_locked {
            refuse!("that brush is locked or hidden");
        } else if self.item.kind() != Some(Kind::Box) {
            let shape = self.item.title().to_lowercase();
            refuse!("a {shape} cannot be cut, since the game has no shape for what would be left");
        } else if !self.is_plain() {
            refuse!("a turned box cannot be cut; turn it square to the axes first");
        }
        Ok(())
    }
}

pub struct Site {
    pub measures: Measures,
    /// What new walls show. `None` leaves them to the game.
    pub wall_picture: Option<Picture>,
    pub floor_picture: Option<Picture>,
    /// World units to a repeat of a texture.
    pub(super) tile: f32,
    pub(super) has_tileset: bool,
    /// How many more brushes may have values for single faces.
    pub(super) spare_per_face: usize,
    pub(super) zone_names: HashSet<String>,
    pub(super) folder: String,
    brushes: Boxes<Standing>,
}

impl Site {
    /// The tileset's pictures that the game itself puts on floors and on walls.
    pub const FLOOR_SLOT: usize = 1;
    pub const WALL_SLOT: usize = 2;

    /// Builders leave alone what `is_locked` accepts.
    pub fn of(
        files: &Files,
        document: &Document,
        world: &World,
        is_locked: impl Fn(ItemId) -> bool,
    ) -> Self {
        let standing = world.entries().iter().filter_map(|entry| {
            let bounds = tidied(entry.item.brush()?.bounds());
            let standing = Standing {
                id: entry.id,
                item: entry.item.clone(),
                bounds,
                is_locked: is_locked(entry.id),
            };
            (!entry.item.carves()).then_some((bounds, standing))
        });
        let zone_names = world
            .of_kind(Kind::Zone)
            .filter_map(|zone| zone.item.name());

        let tiles = texturing::tileset(files, document).len();
        let slot = |wanted: usize| (tiles > 0).then_some(Picture::Slot(wanted.min(tiles)));
        Self {
            measures: Measures::of(files.settings().player),
            wall_picture: slot(Self::WALL_SLOT),
            floor_picture: slot(Self::FLOOR_SLOT),
            tile: files.settings().texture_size,
            has_tileset: tiles > 0,
            spare_per_face: costs::spare_per_face(world),
            zone_names: zone_names.map(String::from).collect(),
            folder: document.path().folder().to_owned(),
            brushes: Boxes::new(standing),
        }
    }

    /// In file order.
    pub(super) fn touching(&self, area: Bounds) -> Vec<&Standing> {
        let mut found: Vec<_> = self.brushes.touching(area).collect();
        found.sort_by_key(|&entry| std::ptr::from_ref(entry).addr());
        found.into_iter().map(|(_, standing)| standing).collect()
    }

    /// Those that share some volume with `area`.
    pub(super) fn overlapping(&self, area: Bounds) -> Vec<&Standing> {
        let mut found = self.touching(area);
        found.retain(|standing| overlap(standing.bounds, area).is_some());
        found
    }

    pub(super) fn brush(&self, id: ItemId) -> Result<&Standing, Refusal> {
        let mut all = self.brushes.all.iter().map(|(_, standing)| standing);
        match all.find(|standing| standing.id == id) {
            Some(standing) => Ok(standing),
            None => refuse!("only a brush that adds to the world can be cut"),
        }
    }

    pub(super) fn brushes_among(&self, ids: &[ItemId]) -> Vec<&Standing> {
        let ids: HashSet<_> = ids.iter().collect();
        let all = self.brushes.all.iter().map(|(_, standing)| standing);
        all.filter(|standing| ids.contains(&standing.id)).collect()
    }

    /// The highest solid top at or under the point.
    pub fn floor_under(&self, point: Vec3) -> Option<f32> {
        let below = self
            .brushes
            .touching(Bounds::between(point, point - Vec3::Z * MAX_DROP));
        let solids = below.filter(|(_, standing)| standing.is_solid());
        let tops = solids.map(|(bounds, _)| bounds.max.z);
        tops.filter(|&top| top <= point.z + SAME).reduce(f32::max)
    }
}
