//! Adds new items to a world.

pub use super::new_items::{is_drawn, likely_name, name_key, new_item};

use super::structure;
use crate::base::number::snap;
use crate::base::space::{Bounds, to_file};
use crate::base::{FileId, ItemId, Refusal};
use crate::format::Document;
use crate::format::ozls::def_key;
use crate::format::ozone::flags::COLLISION_ONLY;
use crate::format::ozone::{Item, Kind, line_key};
use crate::project::lookup::def_named;
use crate::project::{Edit, Files};
use crate::refuse;
use crate::schema::{DefType, NameKind};
use crate::world::ops::{add, entry_of};
use crate::world::terrain;

/// A fitted collision box has its corners on a grid of this size.
const FIT_GRID: f32 = 0.01;

/// Adds a new item and selects it. A trigger that names no def yet gets one, and a heightmap its pictures.
pub fn place(
    edit: &mut Edit<'_>,
    file: FileId,
    kind: Kind,
    name: Option<&str>,
    place: Bounds,
) -> Result<(), Refusal> {
    if kind == Kind::Heightmap {
        return terrain::add(edit, file, place);
    }
    let mut item = new_item(edit, file, kind, name, place)?;
    if let Some(name) = item.get(line_key::DEF).map(String::from) {
        // The game heeds only a `once` on the line, so the def's is copied there.
        let once = def_named(edit, DefType::Trigger, &name).and_then(|def| def.get(def_key::ONCE));
        if once.is_some_and(|once| once != 0.0) {
            item = item.with(line_key::ONCE.name(), Some("true"))?;
        }

        let def = edit
            .index()
            .resolve(NameKind::Def(DefType::Trigger), &name, None);
        if def.is_none() {
            structure::create_def(edit, DefType::Trigger, &name)?;
        }
    }
    add(edit, file, &[item])
}

/// Adds a collision-only box around each of these meshes, and selects the boxes.
pub fn fit_collision(edit: &mut Edit<'_>, file: FileId, ids: &[ItemId]) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let mut boxes = Vec::new();
    for &id in ids {
        let item = &entry_of(&document, id)?.item;
        if let Some(bounds) = model_bounds(edit, &document, item)? {
            let snapped = bounds.map(|corner| corner.map(|it| snap(it, FIT_GRID)));
            let fitted = new_item(edit, file, Kind::Box, None, snapped)?;
            boxes.push(fitted.with(line_key::FLAGS.name(), Some(&COLLISION_ONLY.to_string()))?);
        }
    }

    if boxes.is_empty() {
        refuse!("select a mesh first");
    }
    add(edit, file, &boxes)
}

/// The box around the item's model as it stands at rest in the world. `None` if it shows no model.
fn model_bounds(files: &Files, world: &Document, item: &Item) -> Result<Option<Bounds>, Refusal> {
    let Some(path) = item.model_key().and_then(|key| item.text(key)) else {
        return Ok(None);
    };
    let Some(model_file) = files.find_asset(world, &path) else {
        refuse!("there is no file `{path}` to fit a box to")
    };
    let Some(model) = files.load(model_file)?.model() else {
        refuse!("`{path}` is not a model")
    };

    let bones = model.rest_bones();
    let frame = item.model_frame();
    let points = model.meshes.iter().flat_map(|mesh| mesh.skinned(&bones));
    let placed = points.map(|point| to_file(frame.transform_point3(point)));
    Ok(Bounds::around(placed))
}
