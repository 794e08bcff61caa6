//! Reads the default scene of a `.glb` or `.gltf`.

mod accessors;
mod authored;
mod clips;
mod document;
mod draco;
mod extensions;
mod instances;
mod materials;
mod meshes;
mod nodes;
mod numbering;
mod packed;
mod tidy;

use std::collections::HashMap;

use gltf::json::Root;

use self::accessors::Accessors;
use super::names::Names;
use super::{Beside, Model};
use crate::base::job::Progress;
use crate::base::{Refusal, text};

struct Reader<'a> {
    root: &'a Root,
    accessors: Accessors<'a>,
    model: Model,
    /// Where each of the file's nodes is in the model.
    place_of: HashMap<usize, usize>,
    /// The same for each image that has been tried.
    image_places: HashMap<usize, Option<usize>>,
}

pub(super) fn read(
    bytes: &[u8],
    beside: Beside<'_>,
    progress: &Progress,
) -> Result<Model, Refusal> {
    let glb = document::container(bytes)?;
    let json = match &glb {
        Some(glb) => &glb.json,
        None => &bytes[text::body_start(bytes)..],
    };
    let (root, notes) = document::parse(json)?;
    let blob = glb.as_ref().and_then(|glb| glb.bin.as_deref());
    let mut reader = Reader {
        root: &root,
        accessors: Accessors::new(&root, blob, beside)?,
        model: Model {
            copyright: root.asset.copyright.clone().unwrap_or_default(),
            generator: root.asset.generator.clone().unwrap_or_default(),
            notes,
            ..Model::default()
        },
        place_of: HashMap::new(),
        image_places: HashMap::new(),
    };

    reader.materials(beside)?;
    let nodes = reader.nodes()?;
    let steps = nodes.len() + root.animations.len();

    let mut skins = HashMap::new();
    for (place, node) in nodes.iter().enumerate() {
        progress.reach(place, steps)?;
        if let Err(cause) = reader.meshes(place, node, &mut skins) {
            let name = &reader.model.nodes[place].name;
            return Err(Refusal(format!("`{name}`: {cause}")));
        }
    }
    reader.number_vertices();

    let mut names = Names::default();
    for (index, animation) in root.animations.iter().enumerate() {
        progress.reach(nodes.len() + index, steps)?;
        let name = names.unique(animation.name.as_deref(), "clip", index);
        reader.clip(name, animation)?;
    }
    reader.surfaces(beside);
    reader.authored_materials(beside);
    Ok(reader.model)
}
