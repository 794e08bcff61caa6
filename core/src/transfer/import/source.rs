//! A model's files, read from outside the project.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::Refusal;
use crate::base::job::Progress;
use crate::format::Format;
use crate::media::model::{Model, place_of_copy};
use crate::monster::body::linking;
use crate::project::disk;
use crate::refuse;

pub struct Source {
    pub model: Arc<Model>,
    /// From the model's folder; the model itself is first.
    pub(super) files: Vec<(String, Arc<[u8]>)>,
    path: PathBuf,
}

impl Source {
    /// Refuses by name what cannot be imported. Nothing outside the model's folder is read.
    pub fn read(path: &Path, progress: &Progress) -> Result<Self, Refusal> {
        Self::read_files(path, &HashMap::new(), progress)
            .map_err(|cause| Refusal(format!("{}: {cause}", path.display())))
    }

    /// The same model with copies of its [`Model::outside_pictures`]. Only a person's word may call it.
    pub fn with_outside_pictures(&self, progress: &Progress) -> Result<Self, Refusal> {
        let folder = self.path.parent().unwrap_or(&self.path);
        let mut copies = HashMap::new();
        for written in &self.model.outside_pictures {
            let bytes = match read_asset(&folder.join(written.replace('\\', "/"))) {
                Ok(bytes) => bytes,
                Err(cause) => refuse!("`{written}` cannot be read: {cause}"),
            };
            // A model must not be able to carry off any file by calling it a picture.
            if !Model::is_picture(&bytes) {
                refuse!("`{written}` is not a picture");
            }
            if copies
                .insert(place_of_copy(written), bytes.clone())
                .is_some_and(|other| other != bytes)
            {
                refuse!("`{written}` would be copied over another picture; rename one of them");
            }
        }
        Self::read_files(&self.path, &copies, progress)
    }

    fn read_files(
        path: &Path,
        copies: &HashMap<String, Arc<[u8]>>,
        progress: &Progress,
    ) -> Result<Self, Refusal> {
        let folder = path.parent().unwrap_or(path);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let bytes = read_asset(path)?;
        let mut files = vec![(name.to_string(), bytes.clone())];

        let mut read_beside = |name: &str| {
            let bytes = match copies.get(name) {
                Some(copy) => copy.clone(),
                None => read_asset(&disk::inside(folder, name)?)?,
            };
            if files.iter().all(|(known, _)| known != name) {
                files.push((name.to_owned(), bytes.clone()));
            }
            Ok(bytes)
        };
        let model = Model::read(&name, &bytes, &mut read_beside, progress)?;
        Ok(Self {
            model: linking::fit_for_a_monster(&Arc::new(model))?,
            files,
            path: path.to_owned(),
        })
    }

    pub fn file_name(&self) -> &str {
        &self.files[0].0
    }

    /// What the model does without, and what was mended in reading it.
    pub fn notes(&self) -> Vec<String> {
        let missing = self.model.missing_pictures.iter();
        let missing = missing.map(|cause| format!("a picture is left out: {cause}"));
        self.model.notes.iter().cloned().chain(missing).collect()
    }
}

pub(in crate::transfer) fn read_asset(path: &Path) -> Result<Arc<[u8]>, Refusal> {
    match disk::read_at_most(path, Format::Asset.most_bytes()) {
        Ok(bytes) => Ok(bytes.into()),
        Err(error) => Err(Refusal(error.to_string())),
    }
}
