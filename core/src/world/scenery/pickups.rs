//! How a pickup looks, by its def.

use std::sync::Arc;

use glam::Vec3;

use super::Scenery;
use crate::format::Document;
use crate::format::ozls::{Def, Reading, def_key};
use crate::media::model::Model;
use crate::media::picture::Pixels;
use crate::project::Files;
use crate::schema::NameKind;
use crate::schema::key::{Key, Text};

/// The game enlarges every pickup's model by this.
const MODEL_SCALE: f32 = 1.5;

#[derive(Clone)]
pub struct PickupLook {
    pub model: Option<Arc<Model>>,
    /// Covers the model.
    pub texture: Option<Pixels>,
    pub icon: Option<Pixels>,
    /// Of the model.
    pub scale: f32,
    /// From 0 to 1, for a stand-in.
    pub color: Option<Vec3>,
}

/// A key that stands directly in the def's body, where `Def::get` does not look.
fn body_text(def: &Def, key: Key<Def, Text>) -> Option<&str> {
    match &def.entry(key.name(), false)?.reading {
        Reading::Text(text) => Some(text),
        Reading::Number(_) | Reading::Vector(_) | Reading::Dropped => None,
    }
}

impl Scenery {
    pub(super) fn add_pickup(&mut self, files: &Files, world: &Document, name: &str) {
        if self.pickups.contains_key(name) {
            return;
        }
        let file = files.index().resolve(NameKind::Pickup, name, Some(world));
        let Some(document) = file.and_then(|file| files.get(file)) else {
            return;
        };
        let Some(def) = document.def() else { return };
        self.sources.push((name.to_owned(), document.revision()));

        let mut asset_at = |key| self.use_path(files, document, body_text(def, key)?);
        let look = PickupLook {
            model: asset_at(def_key::MESH).and_then(|it| it.model().cloned()),
            texture: asset_at(def_key::TEXTURE).and_then(|it| it.picture().cloned()),
            icon: asset_at(def_key::ICON).and_then(|it| it.picture().cloned()),
            scale: MODEL_SCALE * def.get(def_key::MESH_SCALE).unwrap_or(1.0),
            color: def.get(def_key::PREVIEW_COLOR),
        };
        self.pickups.insert(name.to_owned(), look);
    }
}
