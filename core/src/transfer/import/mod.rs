//! Makes a monster of an artist's model: proposes how, and builds what the proposal says.

pub(super) mod bones;
mod build;
mod fitting;
mod pawn;
mod plan;
mod volumes;

use std::path::Path;
use std::sync::Arc;

pub use bones::joints_of;
pub(crate) use bones::likely_bone;
pub use pawn::from_pawn;
pub use plan::Plan;

use crate::base::job::Progress;
use crate::base::{FileId, FilePath, Refusal};
use crate::format::Format;
use crate::format::ron_text;
use crate::media::asset::Asset;
use crate::media::model::Model;
use crate::monster::body::linking;
use crate::monster::edit::templates;
use crate::project::{Edit, disk};
use crate::schema::folders;

/// A model's files, read from outside the project.
pub struct Source {
    pub model: Arc<Model>,
    /// From the model's folder; the model itself is first.
    files: Vec<(String, Arc<[u8]>)>,
}

impl Source {
    /// Refuses by name what cannot be imported.
    pub fn read(path: &Path, progress: &Progress) -> Result<Self, Refusal> {
        Self::read_files(path, progress)
            .map_err(|cause| Refusal(format!("{}: {cause}", path.display())))
    }

    fn read_files(path: &Path, progress: &Progress) -> Result<Self, Refusal> {
        let folder = path.parent().unwrap_or(path);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let bytes = read_asset(path)?;
        let mut files = vec![(name.to_string(), bytes.clone())];

        let mut read_beside = |name: &str| {
            let bytes = read_asset(&disk::inside(folder, name)?)?;
            if files.iter().all(|(known, _)| known != name) {
                files.push((name.to_owned(), bytes.clone()));
            }
            Ok(bytes)
        };
        let model = Model::read(&name, &bytes, &mut read_beside, progress)?;
        let model = linking::fit_for_a_monster(&Arc::new(model))?;
        Ok(Self { model, files })
    }

    pub fn file_name(&self) -> &str {
        &self.files[0].0
    }

    /// Copies the files into the project as they are, and creates the monster.
    pub fn import(&self, edit: &mut Edit<'_>, plan: &Plan) -> Result<FileId, Refusal> {
        templates::check_free(edit, &plan.id)?;
        let path_of = |name: &str| format!("{}/{}/{name}", folders::MONSTERS, plan.id);
        for (index, (name, bytes)) in self.files.iter().enumerate() {
            let file = edit.create(FilePath::new(&path_of(name))?, bytes)?;
            if index == 0 {
                // The model has been decoded already, so its document need not do that again.
                let model = Asset::Model(self.model.clone());
                _ = edit.require(file)?.asset.set(Ok(model));
            }
        }

        let monster = plan.monster(&self.model, &path_of(self.file_name()), edit.settings())?;
        templates::create(edit, &plan.id, ron_text::write(&monster)?.as_bytes())
    }
}

pub(super) fn read_asset(path: &Path) -> Result<Arc<[u8]>, Refusal> {
    match disk::read_at_most(path, Format::Asset.most_bytes()) {
        Ok(bytes) => Ok(bytes.into()),
        Err(error) => Err(Refusal(error.to_string())),
    }
}
