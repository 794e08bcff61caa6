//! The scene's heightmaps. Their pictures change without anything else being built again.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::UVec2;
use ozforge_core::ItemId;
use ozforge_core::ozone::Item;
use ozforge_core::ozone::terrain::{Ground, GroundPictures};
use ozforge_core::picture::Raster;

use super::Scene;
use crate::world::surfaces;
use crate::world::terrain::TerrainMesh;
use crate::{Batch, Lens};

pub(super) struct Grounds {
    pictures: BTreeMap<ItemId, GroundPictures>,
    meshes: BTreeMap<ItemId, TerrainMesh>,
    /// Stands for heights that are missing.
    black: Arc<Raster>,
}

impl Default for Grounds {
    fn default() -> Self {
        Self {
            pictures: BTreeMap::new(),
            meshes: BTreeMap::new(),
            black: Arc::new(Raster::filled(UVec2::ONE, [0; 4])),
        }
    }
}

impl Grounds {
    /// `None` if the item is no heightmap.
    pub fn of(&self, id: ItemId, item: &Item) -> Option<Ground> {
        let bounds = item
            .terrain_box()
            .filter(|&it| surfaces::is_box_in_range(it))?;
        let heights = self.pictures.get(&id).and_then(|it| it.heights.as_ref());
        Some(Ground {
            bounds,
            heights: heights.unwrap_or(&self.black).clone(),
        })
    }
}

impl Scene {
    /// Gives each of the world's heightmaps its pictures.
    pub fn show_grounds(&mut self, pictures: BTreeMap<ItemId, GroundPictures>) {
        self.grounds
            .meshes
            .retain(|id, _| pictures.contains_key(id));
        self.grounds.pictures = pictures;
        for id in self.grounds.pictures.keys() {
            if let Some(slot) = self.slot_of.get(id).and_then(|&it| self.slots[it].as_mut()) {
                slot.ground = self.grounds.of(*id, &slot.item);
            }
        }
    }

    /// As it is shown, a stroke in progress included.
    pub fn ground(&self, id: ItemId) -> Option<&Ground> {
        self.slot(id)?.ground.as_ref()
    }

    pub(super) fn ground_batches(&mut self, lens: &Lens) -> Vec<Batch> {
        let mut batches = Vec::new();
        for (id, pictures) in &self.grounds.pictures {
            let slot = self.slot_of.get(id).and_then(|&it| self.slots[it].as_ref());
            if let Some(ground) = slot.and_then(|slot| slot.ground.as_ref()) {
                let mesh = self.grounds.meshes.entry(*id).or_default();
                batches.extend(mesh.batches(ground, pictures.cover.as_deref(), lens));
            }
        }
        batches
    }
}
