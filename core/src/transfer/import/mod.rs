//! Makes a monster of an artist's model: proposes how, and builds what the proposal says.

mod attack;
pub(super) mod bones;
mod build;
mod clips;
mod fitting;
mod joints;
mod landing;
mod pawn;
mod plan;
mod preview;
mod source;
mod striker;
mod volumes;

pub use bones::joints_of;
pub(crate) use bones::likely_bone;
pub use pawn::from_pawn;
pub use plan::Plan;
pub use source::Source;
pub(super) use source::read_asset;

use crate::base::{FileId, FilePath, Refusal};
use crate::format::ron_text;
use crate::media::asset::Asset;
use crate::monster::edit::templates;
use crate::project::Edit;
use crate::schema::folders;

impl Source {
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
