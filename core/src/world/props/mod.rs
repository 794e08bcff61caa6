//! Models that furnish a world: scattering them, and giving them collision.

mod hull;
mod scatter;
mod solid;

use std::sync::Arc;

pub use scatter::{Scatter, ScatterSettings, meshes_showing, rub_out};
pub use solid::shape_collision;

use crate::base::{FileId, Refusal};
use crate::media::model::Model;
use crate::project::Files;
use crate::refuse;

fn load_model(files: &Files, file: FileId) -> Result<Arc<Model>, Refusal> {
    let name = files.require(file)?.path().file_name();
    match files.load(file).map(|asset| asset.model()) {
        Ok(Some(model)) => Ok(model.clone()),
        Ok(None) => refuse!("`{name}` is not a model"),
        Err(cause) => refuse!("`{name}` will not load: {cause}"),
    }
}
