//! The pictures and models that a world shows, as far as they have been loaded.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};

use super::texturing::{self, Picture};
use crate::base::FileId;
use crate::base::space::to_view;
use crate::format::ozone::{Item, Kind, World, line_key};
use crate::format::pawn::Pawn;
use crate::format::{Document, pawn_key};
use crate::media::asset::Asset;
use crate::media::model::Model;
use crate::media::picture::Pixels;
use crate::project::Files;
use crate::schema::NameKind;
use crate::schema::key::{Key, Number, Text};

/// As many layers as any OpenGL 3.3 driver must take.
const MAX_PICTURES: usize = 256;
const DEFAULT_SKY: &str = "Models/Skybox.png";

#[derive(Clone, Default)]
pub struct Scenery {
    /// What brushes show.
    pub layers: Vec<Pixels>,
    pub layer_of: BTreeMap<Picture, usize>,
    /// By the path as the world spells it.
    pub assets: BTreeMap<String, Asset>,
    pub npcs: BTreeMap<String, NpcLook>,
    /// Above and below, then around.
    pub sky: [Option<Pixels>; 2],
    /// The files that have yet to be loaded.
    pub waiting: BTreeSet<FileId>,
    /// The revisions of the files that it was made from, and the names that led to them.
    sources: Vec<(String, u64)>,
}

#[derive(Clone)]
pub struct NpcLook {
    pub model: Option<Arc<Model>>,
    pub texture: Option<Pixels>,
    pub sprite: Option<Pixels>,
    pub scale: f32,
    pub lift: f32,
}

impl PartialEq for Scenery {
    fn eq(&self, other: &Self) -> bool {
        self.sources == other.sources && self.layer_of == other.layer_of
    }
}

impl Scenery {
    pub fn of(files: &Files, document: &Document, world: &World) -> Self {
        let mut scenery = Self::default();
        for (slot, file) in (1..).zip(texturing::tileset(files, document)) {
            if let Some(tile) = scenery.use_asset(files, "", file) {
                scenery.add_layer(Picture::Slot(slot), &tile);
            }
        }
        scenery.add_references(files, document, world);
        scenery.add_sky(files, document, world);
        scenery
    }

    fn add_references(&mut self, files: &Files, document: &Document, world: &World) {
        // For each path, whether any brush shows it.
        let mut paths: BTreeMap<&String, bool> = BTreeMap::new();
        for reference in document.references() {
            if reference.kind == NameKind::Asset {
                let entry = reference.item.and_then(|id| world.entry(id));
                let schema = entry.and_then(|entry| entry.item.schema());
                *paths.entry(&reference.name).or_default() |=
                    schema.is_some_and(|it| it.is_brush());
            } else if reference.kind == NameKind::Npc && !self.npcs.contains_key(&reference.name) {
                self.add_npc(files, &reference.name);
            }
        }

        for (path, is_on_brush) in paths {
            let file = files.find_asset(document, path);
            let Some(asset) = file.and_then(|file| self.use_asset(files, path, file)) else {
                continue;
            };
            if is_on_brush {
                self.add_layer(Picture::Path(path.clone()), &asset);
            }
            self.assets.insert(path.clone(), asset);
        }
    }

    fn add_sky(&mut self, files: &Files, document: &Document, world: &World) {
        let level_info = world.of_kind(Kind::LevelInfo).last();
        let cap = level_info.and_then(|entry| entry.item.get(line_key::CAP_SKY));
        let side = level_info.and_then(|entry| entry.item.get(line_key::SIDE_SKY));
        let cap = cap.as_deref().unwrap_or(DEFAULT_SKY);
        let side = side.as_deref().unwrap_or(cap);

        self.sky = [cap, side].map(|path| {
            let file = files.find_asset(document, path)?;
            self.use_asset(files, path, file)?.picture().cloned()
        });
    }

    /// The file's asset, noted among the sources. One that is not loaded yet is noted as waiting.
    fn use_asset(&mut self, files: &Files, name: &str, file: FileId) -> Option<Asset> {
        let document = files.get(file)?;
        let Some(loaded) = files.loaded(file) else {
            self.waiting.insert(file);
            return None;
        };
        let asset = loaded.as_ref().ok()?;
        self.sources.push((name.to_owned(), document.revision()));
        Some(asset.clone())
    }

    fn add_layer(&mut self, picture: Picture, asset: &Asset) {
        if let Asset::Picture(pixels) = asset
            && self.layers.len() < MAX_PICTURES
        {
            self.layer_of.insert(picture, self.layers.len());
            self.layers.push(pixels.clone());
        }
    }

    fn add_npc(&mut self, files: &Files, name: &str) {
        let file = files.index().resolve(NameKind::Npc, name, None);
        let Some(document) = file.and_then(|file| files.get(file)) else {
            return;
        };
        self.sources.push((name.to_owned(), document.revision()));

        let text = |key: Key<Pawn, Text>| document.pawn()?.get(key);
        let number = |key: Key<Pawn, Number>| document.pawn()?.get(key);
        let mut asset_at = |path: Option<&str>| {
            let file = files.find_asset(document, path?)?;
            self.use_asset(files, name, file)
        };
        let default_sprite = format!("Pawn/Pawns/{name}.png");
        let model = asset_at(text(pawn_key::MODEL_PATH));
        let texture = asset_at(text(pawn_key::MODEL_TEXTURE));
        let sprite = asset_at(text(pawn_key::SPRITE_PATH).or(Some(&default_sprite)));

        let look = NpcLook {
            model: model.and_then(|it| it.model().cloned()),
            texture: texture.and_then(|it| it.picture().cloned()),
            sprite: sprite.and_then(|it| it.picture().cloned()),
            scale: number(pawn_key::MODEL_SCALE).unwrap_or(1.0),
            lift: number(pawn_key::MODEL_Y_OFFSET).unwrap_or(0.0),
        };
        self.npcs.insert(name.to_owned(), look);
    }

    /// What the line names under `key`.
    pub fn asset(&self, item: &Item, key: &str) -> Option<&Asset> {
        self.assets.get(&*item.text(key)?)
    }
}

impl Item {
    /// The key of the model that the line shows.
    pub fn model_key(&self) -> Option<&'static str> {
        let kind = self.kind()?;
        if matches!(kind, Kind::StaticMesh | Kind::SkeletalMesh) {
            Some(line_key::PATH.name())
        } else if kind == Kind::Door {
            Some(line_key::MESH.name())
        } else {
            None
        }
    }

    /// From a model's own space to the space that is drawn.
    pub fn model_frame(&self) -> Mat4 {
        let scale = if self.kind() == Some(Kind::Door) {
            1.0
        } else {
            self.get(line_key::SCALE)
        };
        let turn = Quat::from_rotation_y(self.get(line_key::YAW).to_radians());
        let position = self.get(line_key::POSITION).unwrap_or_default();
        Mat4::from_scale_rotation_translation(Vec3::splat(scale), turn, to_view(position))
    }
}
