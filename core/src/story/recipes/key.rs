//! The def and the model of a gate's key.

use super::writing::{actions, block};
use crate::base::{FilePath, Refusal};
use crate::format::ozls::{Reading, def_key};
use crate::project::{Edit, Files};
use crate::schema::{NameKind, folders};

const MODEL_NAME: &str = "gate_key.obj";
const MODEL_FILES: [(&str, &[u8]); 2] = [
    (MODEL_NAME, include_bytes!("gate_key.obj")),
    ("gate_key.mtl", include_bytes!("gate_key.mtl")),
];
/// The game's own key.
const STOCK_KEY: &str = "Key";

fn path_of(file_name: &str) -> String {
    format!("{}/Models/{file_name}", folders::ENVIRONMENT)
}

/// Each key has a def of its own, since the script of the game's `Key` would run for every key alike.
pub(super) fn def_body(files: &Files, opening: String) -> String {
    let mut body = format!("mesh = \"{}\"\n", path_of(MODEL_NAME));
    if let Some(icon) = stock_icon(files) {
        body += &format!("icon = \"{icon}\"\n");
    }
    body += &block("stats", ["pickup_category = key", "respawn_time = 0"]);

    // `on_collect` would run twice.
    let script = [opening, "msg \"You have found a key.\"".to_owned()];
    body + &actions("on_pickup_collect", script)
}

fn stock_icon(files: &Files) -> Option<&FilePath> {
    let document = files.get(files.index().resolve(NameKind::Pickup, STOCK_KEY, None)?)?;
    let Reading::Text(written) = &document.def()?.entry(def_key::ICON.name(), false)?.reading
    else {
        return None;
    };
    Some(
        files
            .get(files.find_loose_asset(document, written)?)?
            .path(),
    )
}

pub(super) fn add_model(edit: &mut Edit<'_>) -> Result<(), Refusal> {
    for (file_name, bytes) in MODEL_FILES {
        let path = FilePath::new(&path_of(file_name))?;
        if edit.find(path.as_str()).is_none() {
            edit.create(path, bytes)?;
        }
    }
    Ok(())
}
