//! Pictures, models and clips: finding the file that a path means, and decoding it once.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::{Files, disk};
use crate::base::job::{self, Progress};
use crate::base::{FileId, FilePath, Refusal};
use crate::format::Document;
use crate::media::asset::Asset;
use crate::media::model::Model;
use crate::media::picture;
use crate::media::raster::Raster;
use crate::media::vertex_clips::ClipFile;
use crate::refuse;
use crate::schema::folders;

/// The places that a path may mean: from its root, from `GameData`, and from the file's own folder.
pub(crate) fn places(from: &Document, path: &str) -> [String; 3] {
    places_from(from.path().folder(), path)
}

/// [`places`] for a file in `own_folder`.
pub(crate) fn places_from(own_folder: &str, path: &str) -> [String; 3] {
    let path = path.replace('\\', "/");
    ["", folders::GAME_DATA, own_folder].map(|base| {
        let mut names: Vec<&str> = Vec::new();
        for name in base.split('/').chain(path.split('/')) {
            match name {
                "" | "." => {}
                ".." => _ = names.pop(),
                _ => names.push(name),
            }
        }
        names.join("/")
    })
}

/// Which of the [`places`] are tried for a path, in order.
fn search_order(from: &Document, path: &str) -> &'static [usize] {
    const ROOT: usize = 0;
    const GAME_DATA: usize = 1;
    const OWN_FOLDER: usize = 2;

    let written = FilePath::moved(&path.replace('\\', "/"));
    if let Some(material) = from.material() {
        let is_baked = material.baked_paths().contains(&Some(path));
        if is_baked && !written.is_in_game() {
            &[OWN_FOLDER]
        } else {
            &[ROOT]
        }
    } else if written.is_clip_file() || (written.is_model() && from.world().is_some()) {
        &[OWN_FOLDER, ROOT]
    } else if from.world().is_some() {
        &[ROOT, OWN_FOLDER]
    } else if from.def().is_some() {
        if written.is_in_game() {
            &[ROOT]
        } else {
            &[OWN_FOLDER]
        }
    } else {
        &[ROOT, GAME_DATA, OWN_FOLDER]
    }
}

/// The path for which the game searches its packages once it has found no loose file. A world has
/// put its own folder before a picture's by then.
fn path_in_packages(from: &Document, path: &str) -> String {
    let written = FilePath::moved(&path.replace('\\', "/"));
    if from.world().is_some() && written.is_picture() && !written.is_in_game() {
        format!("{}/{written}", from.path().folder())
    } else {
        path.to_owned()
    }
}

impl Files {
    /// The file that `path` means where it is written in `from`. A loose file wins over a packed one.
    pub fn find_asset(&self, from: &Document, path: &str) -> Option<FileId> {
        self.find_loose_asset(from, path).or_else(|| {
            let wanted = path_in_packages(from, path);
            self.find_packed(&wanted, from.path().world_folder())
        })
    }

    pub(crate) fn find_loose_asset(&self, from: &Document, path: &str) -> Option<FileId> {
        let places = places(from, path);
        let mut order = search_order(from, path).iter();
        order.find_map(|&place| self.find(&places[place]))
    }

    /// The file's bytes, from wherever they are: in memory, on the disk or in a package.
    pub fn read(&self, file: FileId) -> Result<Arc<[u8]>, Refusal> {
        self.require(file)?;
        disk::read_asset(self, file).map_err(|error| Refusal(error.to_string()))
    }

    /// Decodes the file, unless that has been done. This can take long.
    pub fn load(&self, file: FileId) -> Result<&Asset, Refusal> {
        let document = self.require(file)?;
        let is_new = document.asset.get().is_none();
        let asset = document
            .asset
            .get_or_init(|| job::contain(|| self.decode(file, document.path())).flatten());
        if is_new {
            self.loads.fetch_add(1, Relaxed);
        }
        asset.as_ref().map_err(Refusal::clone)
    }

    /// `None` until some thread has called [`Self::load`].
    pub fn loaded(&self, file: FileId) -> Option<&Result<Asset, Refusal>> {
        self.get(file)?.asset.get()
    }

    /// Every pixel of a picture, decoded unless that has been done. This can take long.
    pub(crate) fn raster(&self, file: FileId) -> Result<Arc<Raster>, Refusal> {
        let decode = || Raster::decode(&self.read(file)?).map(Arc::new);
        let kept = &self.require(file)?.raster;
        kept.get_or_init(|| job::contain(decode).flatten()).clone()
    }

    /// Goes up whenever an asset has been decoded.
    pub fn load_count(&self) -> u64 {
        self.loads.load(Relaxed)
    }

    /// The bytes of what the model in `file` calls `name`.
    pub(crate) fn read_beside(&self, file: FileId, name: &str) -> Result<Arc<[u8]>, Refusal> {
        let sibling = format!("{}/{name}", self.require(file)?.path().folder());
        let found = match self.entry_of(file) {
            Some((package, _)) => self.entry_named(package, FilePath::moved(&sibling).as_written()),
            None => self.find(sibling.trim_start_matches('/')),
        };
        match found {
            Some(file) => self.read(file),
            None => refuse!("there is no such file"),
        }
    }

    fn decode(&self, file: FileId, path: &FilePath) -> Result<Asset, Refusal> {
        let read = |file| self.read(file);
        let mut beside = |name: &str| self.read_beside(file, name);

        if let Some(raster) = self.require(file)?.painting() {
            Ok(Asset::Picture(raster.square()))
        } else if path.is_picture() {
            picture::decode(&read(file)?, picture::SIDE).map(Asset::Picture)
        } else if path.is_model() {
            let model = Model::read(
                path.file_name(),
                &read(file)?,
                &mut beside,
                &Progress::default(),
            )?;
            Ok(Asset::Model(Arc::new(model)))
        } else if path.is_clip_file() {
            let clips = ClipFile::read(&read(file)?)?;
            Ok(Asset::Clips(Arc::new(clips)))
        } else {
            refuse!("it is not a picture, a model or a clip file")
        }
    }
}
