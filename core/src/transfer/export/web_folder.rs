//! Writes a web export into a folder: all of it or none, and over nothing but an earlier export.

use std::path::Path;

use super::provenance;
use super::web::{self, MODULE, WebExport};
use crate::base::Refusal;
use crate::base::job::Progress;
use crate::format::Format;
use crate::monster::animate::MonsterRig;
use crate::project::disk::{self, Transaction};
use crate::refuse;

/// Writes nothing unless all of it can be written. Returns the files' names.
pub fn to_web_folder(
    rig: &MonsterRig,
    folder: &Path,
    progress: &Progress,
) -> Result<Vec<String>, Refusal> {
    let id = &rig.monster().definition.id;
    let WebExport {
        glb,
        definition,
        fixtures,
    } = web::export(rig, progress)?;
    let glb_name = format!("{id}.glb");
    if let Some(model) = rig.monster().model_location()
        && disk::is_same_file(model, &folder.join(&glb_name))
    {
        refuse!(
            "{}: this is the monster's own model; choose another folder",
            folder.join(glb_name).display()
        );
    }

    let existing = |name: &str| read_existing(folder, name);
    let fixtures_name = format!("{id}.fixtures.json");
    // Contract JSON may also be what the monster was imported from, but then it stands alone.
    let was_exported_here = existing(&glb_name).is_some_and(|bytes| provenance::is_our_glb(&bytes))
        || existing(&fixtures_name).is_some_and(|bytes| provenance::is_fixtures(&bytes));
    let is_our_definition =
        |bytes: &[u8]| was_exported_here && provenance::is_definition_of(bytes, id);
    let is_our_module = |bytes: &[u8]| provenance::is_our_module(bytes, MODULE);
    let outputs = [
        Output {
            name: glb_name,
            bytes: glb,
            is_ours: &provenance::is_our_glb,
        },
        Output {
            name: format!("{id}.json"),
            bytes: definition,
            is_ours: &is_our_definition,
        },
        Output {
            name: fixtures_name,
            bytes: fixtures,
            is_ours: &provenance::is_fixtures,
        },
        Output {
            name: "ozforge-monster.js".to_owned(),
            bytes: MODULE.into(),
            is_ours: &is_our_module,
        },
    ];

    write_all(folder, outputs, progress)
}

fn read_existing(folder: &Path, name: &str) -> Option<Vec<u8>> {
    disk::read_at_most(&folder.join(name), Format::Asset.most_bytes()).ok()
}

fn write_all(
    folder: &Path,
    outputs: [Output<'_>; 4],
    progress: &Progress,
) -> Result<Vec<String>, Refusal> {
    let mut transaction = Transaction::default();
    let mut names = Vec::new();
    for Output {
        name,
        bytes,
        is_ours,
    } in outputs
    {
        let path = folder.join(&name);
        let may_replace =
            read_existing(folder, &name).is_some_and(|old| old == bytes || is_ours(&old));
        if disk::is_taken_by_a_file(&path) && !may_replace {
            refuse!(
                "{}: no export made this file, so it is not replaced; move it, or choose another folder",
                path.display()
            );
        }
        transaction
            .write(&path, bytes.into())
            .map_err(|error| Refusal(error.to_string()))?;
        names.push(name);
    }

    progress.go_on()?;
    transaction
        .commit()
        .map_err(|error| Refusal(error.to_string()))?;
    Ok(names)
}

struct Output<'a> {
    name: String,
    bytes: Vec<u8>,
    /// Whether a file that is there already came from an export.
    is_ours: &'a dyn Fn(&[u8]) -> bool,
}
