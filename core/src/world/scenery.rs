//! The pictures and models that a world shows, as far as they have been loaded.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};

use super::texturing::{self, Picture};
use crate::base::FileId;
use crate::base::number::whole_float;
use crate::base::space::to_view;
use crate::format::Document;
use crate::format::ozone::{Item, Kind, World, line_key};
use crate::media::asset::Asset;
use crate::media::model::Model;
use crate::media::picture::Pixels;
use crate::project::Files;
use crate::schema::NameKind;

/// As many layers as any OpenGL 3.3 driver must take.
const MAX_PICTURES: usize = 256;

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
        let mut paths = BTreeMap::new();
        for (slot, file) in (1..).zip(texturing::tileset(files, document)) {
            let tile = scenery.take(files, "", Some(file));
            scenery.add_layer(Picture::Slot(slot), tile);
        }
        for reference in document.references() {
            let item = reference
                .item
                .and_then(|id| world.entry(id))
                .and_then(|entry| entry.item.schema());
            match reference.kind {
                NameKind::Asset => {
                    *paths.entry(&reference.name).or_default() |=
                        item.is_some_and(|it| it.is_brush())
                }
                NameKind::Npc if !scenery.npcs.contains_key(&reference.name) => {
                    scenery.add_npc(files, &reference.name)
                }
                _ => {}
            }
        }
        for (path, is_on_brush) in paths {
            let asset = scenery.take(files, path, files.find_asset(document, path));
            scenery.add_layer(
                Picture::Path(path.clone()),
                asset.clone().filter(|_| is_on_brush),
            );
            scenery
                .assets
                .extend(asset.map(|asset| (path.clone(), asset)));
        }
        let written = |key| world.of_kind(Kind::LevelInfo).last()?.item.text(key);
        let cap = written("capSky").unwrap_or("Models/Skybox.png".into());
        scenery.sky = [&cap, written("sideSky").as_ref().unwrap_or(&cap)].map(|path| {
            scenery
                .take(files, path, files.find_asset(document, path))?
                .picture()
                .cloned()
        });
        scenery
    }

    fn take(&mut self, files: &Files, name: &str, file: Option<FileId>) -> Option<Asset> {
        let (file, document) = file.zip(files.get(file?))?;
        self.waiting
            .extend(files.loaded(file).is_none().then_some(file));
        let asset = files.loaded(file)?.as_ref().ok()?;
        self.sources.push((name.to_owned(), document.revision()));
        Some(asset.clone())
    }

    fn add_layer(&mut self, picture: Picture, asset: Option<Asset>) {
        if let Some(Asset::Picture(pixels)) = asset.filter(|_| self.layers.len() < MAX_PICTURES) {
            self.layer_of.insert(picture, self.layers.len());
            self.layers.push(pixels);
        }
    }

    fn add_npc(&mut self, files: &Files, name: &str) {
        let Some(document) = files
            .index()
            .resolve(NameKind::Npc, name, None)
            .and_then(|it| files.get(it))
        else {
            return;
        };
        self.sources.push((name.to_owned(), document.revision()));
        let value = |key| Some(document.pawn()?.entry(key)?.value.as_str());
        let number = |key| whole_float(value(key)?.as_bytes()).filter(|number| number.is_finite());
        let usual_sprite = format!("Pawn/Pawns/{name}.png");
        let [model, texture, sprite] = [
            value("model_path"),
            value("model_texture"),
            value("sprite_path").or(Some(&usual_sprite)),
        ]
        .map(|path| self.take(files, name, files.find_asset(document, path?)));
        let look = NpcLook {
            model: model.and_then(|it| it.model().cloned()),
            texture: texture.and_then(|it| it.picture().cloned()),
            sprite: sprite.and_then(|it| it.picture().cloned()),
            scale: number("model_scale").unwrap_or(1.0),
            lift: number("model_y_offset").unwrap_or(0.0),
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
        match self.kind()? {
            Kind::StaticMesh | Kind::SkeletalMesh => Some("path"),
            Kind::Door => Some("mesh"),
            _ => None,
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
        let at = self.get(line_key::POSITION);
        Mat4::from_scale_rotation_translation(
            Vec3::splat(scale),
            turn,
            to_view(at.unwrap_or_default()),
        )
    }
}
