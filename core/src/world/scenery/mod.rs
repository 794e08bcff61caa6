//! The pictures, models and clips that a world shows, as far as they have been loaded.

mod npcs;
mod pickups;

use std::collections::{BTreeMap, BTreeSet};

use glam::{Mat4, Quat, Vec3};

pub use npcs::{Activity, NpcLook};
pub use pickups::PickupLook;

use super::animation::{Animation, Repertoire};
use super::terrain::{self, GroundPictures};
use super::textures::Textures;
use super::texturing::{self, Picture};
use crate::base::job::Progress;
use crate::base::space::to_view;
use crate::base::{FileId, ItemId};
use crate::format::Document;
use crate::format::ozone::{Item, Kind, World, line_key};
use crate::media::asset::Asset;
use crate::media::picture::Pixels;
use crate::project::Files;
use crate::schema::NameKind;

const DEFAULT_SKY: &str = "Models/Skybox.png";

/// A picture is held as its small square, for which [`Self::textures`] has the whole.
#[derive(Clone, Default)]
pub struct Scenery {
    /// What brushes show, and the pictures of materials.
    pub layers: Vec<Pixels>,
    pub layer_of: BTreeMap<Picture, usize>,
    /// By the path as the world spells it.
    pub assets: BTreeMap<String, Asset>,
    pub materials: BTreeMap<String, MaterialLayers>,
    pub npcs: BTreeMap<String, NpcLook>,
    pub pickups: BTreeMap<String, PickupLook>,
    /// Above and below, then around.
    pub sky: [Option<Pixels>; 2],
    /// By heightmap. They change with each stroke of the brush, so they make no two sceneries differ.
    pub grounds: BTreeMap<ItemId, GroundPictures>,
    /// The pictures of heightmaps that have yet to be decoded whole.
    waiting_grounds: BTreeSet<FileId>,
    /// The files that have yet to be loaded.
    pub waiting: BTreeSet<FileId>,
    /// Empty until the caller puts in what [`Self::load`] gives.
    pub textures: Textures,
    /// The files that are loaded, and in use.
    used: BTreeSet<FileId>,
    /// The revisions of the files that it was made from, and the names that led to them.
    sources: Vec<(String, u64)>,
}

/// Where a material's baked pictures are among the scenery's layers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MaterialLayers {
    pub diffuse: Option<usize>,
    pub normal: Option<usize>,
    pub emissive: Option<usize>,
    pub normal_strength: f32,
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
            let tile = scenery.use_asset(files, "", file);
            if let Some(layer) = scenery.add_layer(tile.as_ref()) {
                scenery.layer_of.insert(Picture::Slot(slot), layer);
            }
        }
        scenery.add_references(files, document, world);
        scenery.add_sky(files, document, world);
        scenery.add_grounds(files, document, world);
        scenery
    }

    /// Adds the looks of an NPC or a pickup that a script has put into the world.
    pub fn add_spawned(&mut self, files: &Files, world: &Document, item: &Item) {
        let name = item.get(line_key::TYPE).unwrap_or_default();
        match item.kind() {
            Some(Kind::Npc) => self.add_npc(files, &name),
            Some(Kind::Pickup) => self.add_pickup(files, world, &name),
            _ => {}
        }
    }

    /// Whether drawing it would need nothing more to be decoded.
    pub fn is_loaded(&self, files: &Files) -> bool {
        let is_whole = |&file: &FileId| match files.loaded(file) {
            Some(Ok(Asset::Picture(square))) => self.textures.has(square),
            Some(Ok(Asset::Model(model))) => model.has_decoded_textures(),
            _ => true,
        };
        self.waiting.is_empty() && self.waiting_grounds.is_empty() && self.used.iter().all(is_whole)
    }

    /// Decodes all that it waits for, and gives the textures of all its pictures. This can take long.
    pub fn load(&self, files: &Files, progress: &Progress) -> Textures {
        for &file in &self.waiting_grounds {
            _ = files.load(file);
            _ = files.raster(file);
        }

        let mut pictures = Vec::new();
        let wanted = self.used.union(&self.waiting);
        for &file in wanted.take_while(|_| progress.go_on().is_ok()) {
            match files.load(file) {
                Ok(Asset::Picture(_)) => pictures.push(file),
                Ok(Asset::Model(model)) => _ = model.textures(),
                _ => {}
            }
        }
        self.textures.renewed(files, &pictures, progress)
    }

    fn add_references(&mut self, files: &Files, document: &Document, world: &World) {
        // For each path, whether any brush shows it.
        let mut paths: BTreeMap<&String, bool> = BTreeMap::new();
        let mut materials = BTreeSet::new();
        for reference in document.references() {
            match reference.kind {
                NameKind::Asset => {
                    let entry = reference.item.and_then(|id| world.entry(id));
                    let schema = entry.and_then(|entry| entry.item.schema());
                    if schema.is_none_or(|it| it.kind != Kind::Heightmap) {
                        *paths.entry(&reference.name).or_default() |=
                            schema.is_some_and(|it| it.is_brush());
                    }
                }
                NameKind::SurfaceMaterial => _ = materials.insert(&reference.name),
                NameKind::Npc => self.add_npc(files, &reference.name),
                NameKind::Pickup => self.add_pickup(files, document, &reference.name),
                _ => {}
            }
        }

        for (path, is_on_brush) in paths {
            let Some(asset) = self.use_path(files, document, path) else {
                continue;
            };
            if is_on_brush && let Some(layer) = self.add_layer(Some(&asset)) {
                self.layer_of.insert(Picture::Path(path.clone()), layer);
            }
            self.assets.insert(path.clone(), asset);
        }
        for name in materials {
            self.add_material(files, name);
        }
    }

    fn add_material(&mut self, files: &Files, name: &str) {
        let Some(baked) = files.material(name) else {
            return;
        };
        let revision = files.get(baked.file).map_or(0, |it| it.revision());
        self.sources.push((name.to_owned(), revision));

        let mut layer = |file: Option<FileId>| {
            let asset = self.use_asset(files, name, file?);
            self.add_layer(asset.as_ref())
        };
        let layers = MaterialLayers {
            diffuse: layer(baked.diffuse),
            normal: layer(baked.normal),
            emissive: layer(baked.emissive),
            normal_strength: baked.normal_strength,
        };
        self.materials.insert(name.to_owned(), layers);
    }

    fn add_sky(&mut self, files: &Files, document: &Document, world: &World) {
        let level_info = world.of_kind(Kind::LevelInfo).last();
        let cap = level_info.and_then(|entry| entry.item.get(line_key::CAP_SKY));
        let side = level_info.and_then(|entry| entry.item.get(line_key::SIDE_SKY));
        let cap = cap.as_deref().unwrap_or(DEFAULT_SKY);
        let side = side.as_deref().unwrap_or(cap);

        self.sky = [cap, side].map(|path| self.use_path(files, document, path)?.picture().cloned());
    }

    fn add_grounds(&mut self, files: &Files, document: &Document, world: &World) {
        for heightmap in world.of_kind(Kind::Heightmap) {
            let [heights, cover] =
                terrain::files_of(files, document, &heightmap.item).map(|file| {
                    let decoded = files.get(file?)?.raster.get();
                    if decoded.is_none() {
                        self.waiting_grounds.extend(file);
                    }
                    decoded?.clone().ok()
                });
            self.grounds
                .insert(heightmap.id, GroundPictures { heights, cover });
        }
    }

    fn use_path(&mut self, files: &Files, from: &Document, path: &str) -> Option<Asset> {
        self.use_asset(files, path, files.find_asset(from, path)?)
    }

    /// The file's asset, noted among the sources. One that is not loaded yet is noted as waiting.
    fn use_asset(&mut self, files: &Files, name: &str, file: FileId) -> Option<Asset> {
        let document = files.get(file)?;
        let Some(loaded) = files.loaded(file) else {
            self.waiting.insert(file);
            return None;
        };
        let asset = loaded.as_ref().ok()?;
        self.used.insert(file);
        self.sources.push((name.to_owned(), document.revision()));
        Some(asset.clone())
    }

    /// Returns the new layer's index, if the asset is a picture.
    fn add_layer(&mut self, asset: Option<&Asset>) -> Option<usize> {
        self.layers.push(asset?.picture()?.clone());
        Some(self.layers.len() - 1)
    }

    /// The material of a mesh, a brush or one face of a box. It has no pictures if there is none.
    pub fn material(&self, item: &Item, face: Option<usize>) -> MaterialLayers {
        if self.materials.is_empty() {
            return MaterialLayers::default();
        }
        let name = item.material_name(face);
        let layers = name.and_then(|name| self.materials.get(&*name));
        layers.copied().unwrap_or_default()
    }

    /// The clip that a `Mesh.Skeletal` line plays.
    pub fn animation(&self, item: &Item) -> Option<Animation> {
        if item.kind() != Some(Kind::SkeletalMesh) {
            return None;
        }
        // A clip file that is named and missing leaves the model still.
        let file = match item.get(line_key::ANIMFILE) {
            Some(path) => Some(self.assets.get(&*path)?.clips()?.clone()),
            None => None,
        };
        let repertoire = Repertoire {
            model: self.asset(item, line_key::PATH.name())?.model()?.clone(),
            file,
            speed: item.get(line_key::SPEED),
        };
        repertoire.playing(&item.get(line_key::ANIM).unwrap_or_default())
    }

    /// What the line names under `key`.
    pub fn asset(&self, item: &Item, key: &str) -> Option<&Asset> {
        self.assets.get(&*item.text(key)?)
    }
}

impl Item {
    /// The cube of a trigger or a door, as the plain box that the game draws it as.
    pub fn stray_brush(&self) -> Option<Self> {
        let Vec3 { x, y, z } = self.stray_cube()?.centre();
        Self::read(format!("box {x} {y} {z} 1 1 1").as_bytes())
    }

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
