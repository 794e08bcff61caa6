//! Reads assets from outside the project, to be imported.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{inside, read_at_most};
use crate::base::job::Progress;
use crate::base::{FilePath, Refusal};
use crate::media::model::Model;
use crate::media::picture;
use crate::refuse;

/// Of one import. All of it is held in memory until it is saved.
const MAX_FILES: usize = 500;
const MAX_BYTES: usize = 512 << 20;

/// A picture, a model, a sound or a clip file.
pub struct Incoming {
    pub(crate) name: String,
    pub(crate) bytes: Arc<[u8]>,
    /// The files that a model reads, by their paths from its folder.
    pub(crate) companions: Vec<(String, Arc<[u8]>)>,
}

impl Incoming {
    /// Refuses all if one cannot be used. A file that comes with a model among them is taken only with that.
    pub fn read_all(paths: &[PathBuf], progress: &Progress) -> Result<Vec<Self>, Refusal> {
        if paths.len() > MAX_FILES {
            refuse!("one import takes at most {MAX_FILES} files");
        }
        let mut paths: Vec<_> = paths.iter().collect();
        paths.sort_by_key(|path| !name_of(path).is_model());

        let mut all = Vec::new();
        let mut taken = Vec::new();
        let mut room = MAX_BYTES;
        for (done, path) in paths.iter().enumerate() {
            progress.reach(done, paths.len())?;
            if taken.contains(*path) {
                continue;
            }
            let incoming = Self::read(path, &mut room)
                .map_err(|cause| Refusal(format!("{}: {cause}", name_of(path))))?;
            let companions = incoming.companions.iter();
            taken.extend(companions.map(|(name, _)| path.with_file_name(name)));
            all.push(incoming);
        }
        Ok(all)
    }

    fn read(path: &Path, room: &mut usize) -> Result<Self, Refusal> {
        let name = name_of(path);
        if !(name.is_picture() || name.is_model() || name.is_sound() || name.is_clip_file()) {
            refuse!("it is not a picture, a model, a sound or a clip file");
        }
        let mut read = |path: &Path| -> Result<Arc<[u8]>, Refusal> {
            let bytes = read_at_most(path, *room).map_err(|error| Refusal(error.to_string()))?;
            *room = room.saturating_sub(bytes.len());
            Ok(bytes.into())
        };

        let bytes = read(path)?;
        let mut companions: Vec<(String, Arc<[u8]>)> = Vec::new();
        if name.is_picture() {
            picture::decode(&bytes, 1)?;
        } else if name.is_model() {
            let folder = path.parent().unwrap_or(Path::new(""));
            let mut beside = |name: &str| {
                if let Some((_, bytes)) = companions.iter().find(|(known, _)| known == name) {
                    return Ok(bytes.clone());
                }
                let bytes = read(&inside(folder, name)?)?;
                companions.push((name.to_owned(), bytes.clone()));
                Ok(bytes)
            };
            let model = Model::read(name.as_str(), &bytes, &mut beside, &Progress::default())?;
            if let Some(path) = model
                .outside_pictures
                .first()
                .filter(|_| !name.has_extension(".fbx"))
            {
                refuse!("the path `{path}` leaves the model's folder");
            }
        }
        Ok(Self {
            name: name.to_string(),
            bytes,
            companions,
        })
    }
}

fn name_of(path: &Path) -> FilePath {
    FilePath::moved(&path.file_name().unwrap_or_default().to_string_lossy())
}
