//! A heightmap's two pictures: finding them, and writing them where only this heightmap changes.

use std::sync::Arc;

use crate::base::naming::unused_name;
use crate::base::{FileId, FilePath, ItemId, Refusal};
use crate::format::Document;
use crate::format::ozone::{Item, line_key};
use crate::media::raster::Raster;
use crate::project::{Edit, Files};
use crate::schema::NameKind;
use crate::world::{ops, texturing};

/// In a world's own folder, all of which the game's build packs.
const FOLDER: &str = "Models";

/// Each is `None` if it is missing or will not load.
#[derive(Clone, Debug, Default)]
pub struct GroundPictures {
    pub heights: Option<Arc<Raster>>,
    pub cover: Option<Arc<Raster>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layer {
    Heights,
    Cover,
}

/// Of the heights, and of the cover.
pub(crate) fn files_of(files: &Files, world: &Document, heightmap: &Item) -> [Option<FileId>; 2] {
    [Layer::Heights, Layer::Cover].map(|layer| layer.file(files, world, heightmap))
}

impl Layer {
    fn key(self) -> &'static str {
        match self {
            Self::Heights => line_key::IMAGE.name(),
            Self::Cover => line_key::TEX.name(),
        }
    }

    pub fn file(self, files: &Files, world: &Document, heightmap: &Item) -> Option<FileId> {
        files.find_asset(world, &heightmap.text(self.key())?)
    }

    /// Makes a new picture in the world's folder, and returns what a line writes for it.
    pub fn create(
        self,
        edit: &mut Edit<'_>,
        world: &Document,
        raster: Arc<Raster>,
    ) -> Result<String, Refusal> {
        let written = |stem: &str| format!("{FOLDER}/{stem}.png");
        let whole = |stem: &str| {
            let path = format!("{}/{}", world.path().folder(), written(stem));
            path.trim_start_matches('/').to_owned()
        };
        let is_taken = |stem: &str| {
            edit.find_asset(world, &written(stem)).is_some()
                || edit.find_in_any_case(&whole(stem)).is_some()
        };
        let wanted = match self {
            Self::Heights => "terrain",
            Self::Cover => "terrain_cover",
        };
        let stem = unused_name(wanted, "_", is_taken);
        edit.put_painting(FilePath::stored(&whole(&stem))?, raster)?;
        Ok(written(&stem))
    }

    /// Gives the heightmap this picture: in its own file, or else in a new one that its line then names.
    pub fn write(
        self,
        edit: &mut Edit<'_>,
        file: FileId,
        id: ItemId,
        raster: Arc<Raster>,
    ) -> Result<(), Refusal> {
        let world = edit.require(file)?.clone();
        let heightmap = &ops::entry_of(&world, id)?.item;
        let picture = self.file(edit, &world, heightmap);
        if let Some(own) = picture.filter(|&it| is_own(edit, &world, it)) {
            let path = edit.require(own)?.path().clone();
            return edit.put_painting(path, raster);
        }
        let path = self.create(edit, &world, raster)?;
        let line = heightmap.with(self.key(), Some(&path))?;
        ops::replace(edit, file, &[(id, Arc::new(line))])
    }
}

/// Whether it is a loose PNG in the world's folder that is no tile, and that only one line names.
pub(super) fn is_own(files: &Files, world: &Document, picture: FileId) -> bool {
    let Some(path) = files.get(picture).map(|it| it.path()) else {
        return false;
    };
    let is_in_its_folder = path.folders().any(|it| it == world.path().folder())
        || (world.path().folder().is_empty() && !path.is_packed());
    if !is_in_its_folder
        || !path.has_extension(".png")
        || texturing::tileset(files, world).contains(&picture)
    {
        return false;
    }

    let uses_in = |document: &Document| {
        let references = document.references().iter();
        references
            .filter(|it| it.kind == NameKind::Asset && it.name.ends_with(path.file_name()))
            .filter(|it| files.find_asset(document, &it.name) == Some(picture))
            .count()
    };
    files.iter().map(|(_, it)| uses_in(it)).sum::<usize>() == 1
}
