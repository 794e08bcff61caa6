//! Gives a placed model collision-only boxes in its own shape, in a group with it.

use glam::Vec3;

use super::{hull, load_model};
use crate::base::number::{shortest, snap, tidy};
use crate::base::space::{Bounds, to_file};
use crate::base::{FileId, ItemId, Refusal, Target, text};
use crate::format::Document;
use crate::format::ozone::flags::COLLISION_ONLY;
use crate::format::ozone::{Entry, Item, Kind, Unit, World};
use crate::project::{Edit, Files};
use crate::refuse;
use crate::world::costs::{MAX_COLLISION_BOXES, is_collision_only};
use crate::world::grouping::{self, Gathering};
use crate::world::ops;

/// Corners lie on a grid of this size, so that middles too have short decimals.
const GRID: f32 = 0.02;

/// The collision-only boxes that share a group with the mesh, if that group holds nothing else.
pub(super) fn boxes_of(document: &Document, mesh: ItemId) -> Option<Vec<ItemId>> {
    let world = document.world()?;
    let group = world.groups_at(world.entry(mesh)?.start).next()?;
    let members = world.members(Unit::Group(group)).iter();
    let id_of_box = |entry: &Entry| {
        let is_box = entry.item.kind() == Some(Kind::Box) && is_collision_only(&entry.item);
        is_box.then_some(entry.id)
    };
    members
        .filter(|entry| entry.id != mesh)
        .map(id_of_box)
        .collect()
}

/// Gives each mesh among `ids` its boxes, in place of any that it has, and selects them all.
pub fn shape_collision(edit: &mut Edit<'_>, file: FileId, ids: &[ItemId]) -> Result<(), Refusal> {
    let before = edit.require(file)?.clone();
    grouping::sound_world(&before)?;
    let mut meshes = Vec::new();
    for &id in ids {
        let item = &ops::entry_of(&before, id)?.item;
        if let Some(path) = item.model_key().and_then(|key| item.text(key)) {
            let Some(model) = edit.find_asset(&before, &path) else {
                refuse!("there is no file `{path}` to give collision to")
            };
            let boxes = boxes_for(edit, item, model)?;
            let name = edit.require(model)?.path().stem().to_owned();
            put_boxes(edit, file, id, &name, &boxes)?;
            meshes.push(id);
        }
    }
    if meshes.is_empty() {
        refuse!("select a mesh to give collision to");
    }

    let after = edit.require(file)?.clone();
    let entries = grouping::sound_world(&after)?.entries();
    let count = entries
        .iter()
        .filter(|it| is_collision_only(&it.item))
        .count();
    if count > MAX_COLLISION_BOXES as usize {
        refuse!(
            "the world would have {count} collision-only boxes, and its budget is {MAX_COLLISION_BOXES}"
        );
    }
    let boxes = meshes
        .iter()
        .filter_map(|&mesh| boxes_of(&after, mesh))
        .flatten();
    edit.select(boxes.chain(meshes.clone()).map(|id| Target::item(file, id)));
    Ok(())
}

fn boxes_for(files: &Files, mesh: &Item, model: FileId) -> Result<Vec<Item>, Refusal> {
    let model = load_model(files, model)?;
    let bones = model.rest_bones();
    let frame = mesh.model_frame();
    let mut triangles: Vec<[Vec3; 3]> = Vec::new();
    for part in &model.meshes {
        let points: Vec<Vec3> = part
            .skinned(&bones)
            .map(|it| to_file(frame.transform_point3(it)))
            .collect();
        triangles.extend(
            part.triangles
                .iter()
                .map(|it| it.map(|corner| points[corner as usize])),
        );
    }
    Ok(hull::boxes(&triangles)?
        .into_iter()
        .filter_map(line_of)
        .collect())
}

fn line_of(bounds: Bounds) -> Option<Item> {
    let bounds = bounds.map(|corner| corner.map(|it| snap(it, GRID)));
    let [x, y, z] = bounds
        .centre()
        .to_array()
        .map(|it| shortest(snap(it, GRID / 2.0)));
    let [width, depth, height] = bounds
        .size()
        .to_array()
        .map(|it| shortest(tidy(snap(it, GRID))));
    let line = format!("add box {x} {y} {z} {width} {height} {depth} 0 flags={COLLISION_ONLY}");
    Item::read(line.as_bytes())
}

fn put_boxes(
    edit: &mut Edit<'_>,
    file: FileId,
    mesh: ItemId,
    name: &str,
    boxes: &[Item],
) -> Result<(), Refusal> {
    let before = edit.require(file)?.clone();
    if let Some(old) = boxes_of(&before, mesh) {
        ops::delete(edit, file, &old)?;
        return insert_after(edit, file, mesh, boxes);
    }

    // Boxes that a later line would carve must go after it, and the mesh with them.
    let world = grouping::sound_world(&before)?;
    let start = ops::entry_of(&before, mesh)?.start;
    if world.groups_at(start).next().is_none() || is_carved_later(world, start, boxes) {
        return grouping::group_with(edit, file, name, &[mesh], boxes);
    }

    insert_after(edit, file, mesh, boxes)?;
    let after = edit.require(file)?.clone();
    let entries = grouping::sound_world(&after)?.entries().iter();
    let from_mesh = entries.map(|entry| entry.id).skip_while(|&id| id != mesh);
    let ids: Vec<ItemId> = from_mesh.take(1 + boxes.len()).collect();
    Gathering::of(&after, &ids)?.group(edit, file, name)
}

/// Whether a carver after the byte at `offset` reaches any of the boxes.
fn is_carved_later(world: &World, offset: usize, boxes: &[Item]) -> bool {
    let boxes: Vec<Bounds> = boxes.iter().filter_map(Item::bounds).collect();
    let entries = world.entries().iter();
    entries
        .filter(|entry| entry.start > offset && entry.item.carves())
        .filter_map(|entry| entry.item.bounds())
        .any(|carver| boxes.iter().any(|it| it.touches(carver)))
}

fn insert_after(
    edit: &mut Edit<'_>,
    file: FileId,
    mesh: ItemId,
    boxes: &[Item],
) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let start = ops::entry_of(&document, mesh)?.start;
    let insertion = |item: &Item| text::insert_line_after(document.bytes(), start, item.line());
    edit.splice(file, boxes.iter().map(insertion).collect())
}
