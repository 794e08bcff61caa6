//! The line that a new item of each kind starts as.

use glam::Vec3;

use super::structure;
use crate::base::naming::unused_name;
use crate::base::number::{shortest, snap, tidy};
use crate::base::space::{Bounds, to_file};
use crate::base::{FileId, ItemId, Refusal};
use crate::format::ozls::def_key;
use crate::format::ozone::flags::COLLISION_ONLY;
use crate::format::ozone::{Item, Kind, line_key};
use crate::project::lookup::{def_named, next_world, start_eye};
use crate::project::{Edit, Files, complete};
use crate::refuse;
use crate::schema::{DefType, NameKind};
use crate::world::ops::{add, entry_of};

/// Whether a new one is drawn as a box, not put at a point.
pub fn is_drawn(kind: Kind) -> bool {
    kind.schema().is_volume() || matches!(kind, Kind::Box | Kind::Cylinder | Kind::Pyramid)
}

/// Standing on the origin. A `_` is a name or a path that the project supplies.
fn template(kind: Kind) -> &'static str {
    match kind {
        Kind::Box => "add box 0 0 1 2 2 2 0",
        Kind::Cylinder => "add cyl 0 0 2 1 1 2 16 0",
        Kind::Sphere => "add sph 0 0 1 1",
        Kind::Pyramid => "add pyr 0 0 2 2 2 2",
        Kind::Plane => "add pln 0 0 5 0 1 0 0 flags=268435456",
        Kind::Skybox => "skybox _ 0 0 0 512",
        Kind::Heightmap => "heightmap _ _ 0 0 0 1 100 10",
        Kind::PlayerStart => "playerstart 0 0 0 0",
        Kind::Npc => "npc _ 0 0 0",
        Kind::Pickup => "pickup _ 0 0 0.5",
        Kind::Trigger => "trigger _ -1 -1 0 1 1 4",
        Kind::Portal => "portal _ -1 -1 0 1 1 4 0 0 2 bidir",
        Kind::Zone => "zone water -1 -1 0 1 1 4",
        Kind::PointLight => "light point 0 0 3 255 230 200 1 12",
        Kind::SpotLight => "light spot 0 0 6 0 0 0 255 255 255 1 12 0.95 0.8",
        Kind::Sun => "light directional 0 0 40 255 250 235 1",
        Kind::StaticMesh => "Mesh.Static _ 0 0 0 0",
        Kind::SkeletalMesh => "Mesh.Skeletal _ 0 0 0 0",
        Kind::PathNode => "PathNode _ 0 0 0",
        Kind::LevelInfo => "levelinfo 0 8 5 0 10 50 0",
        Kind::Weather => "particles rain 50 1 255 255 255 0 0",
        Kind::ParticleEmitter => "ParticleEmitter sparks 0 0 0 dirY=0 dirZ=1",
        Kind::WindZone => "WindZone -1 -1 0 1 1 4 1 0 0 0.3",
        Kind::SoundEmitter => "emitter sound 0 0 1",
        Kind::Door => "door _ 0 0 0 0",
    }
}

/// The key of the name that a placing tool offers to choose.
pub fn name_key(kind: Kind) -> Option<(&'static str, NameKind)> {
    match kind {
        Kind::Trigger => Some(("def", NameKind::Def(DefType::Trigger))),
        Kind::Portal => Some(("world", NameKind::World)),
        Kind::Npc => Some(("type", NameKind::Npc)),
        Kind::Pickup => Some(("type", NameKind::Pickup)),
        _ => None,
    }
}

/// For a portal the next mission's world; else what the last line of the kind names, or any name.
pub fn likely_name(files: &Files, file: FileId, kind: Kind) -> Option<String> {
    let (document, (key, name_kind)) = (files.get(file)?, name_key(kind)?);
    let here = document.path().world_folder().unwrap_or_default();
    let usual = match kind {
        Kind::Portal => next_world(files, here),
        _ => document
            .world()?
            .of_kind(kind)
            .last()
            .and_then(|entry| entry.item.text(key))
            .map(Into::into),
    };
    let any = || {
        files
            .index()
            .names(name_kind, Some(document))
            .into_iter()
            .find(|name| name != here)
    };
    usual
        .or_else(any)
        .or_else(|| Some(format!("New{}", kind.schema().label)))
}

/// A new item for the world in `file`: filling `place` if it is drawn, else standing at its bottom.
pub fn new_item(
    files: &Files,
    file: FileId,
    kind: Kind,
    name: Option<&str>,
    place: Bounds,
) -> Result<Item, Refusal> {
    let document = files.require(file)?;
    let Some(mut item) = Item::read(template(kind).as_bytes()) else {
        refuse!("the kind has no line")
    };
    for property in item
        .properties()
        .into_iter()
        .filter(|property| property.value.as_deref() == Some("_"))
    {
        let value = if kind == Kind::PathNode {
            let taken = files.index().names(NameKind::PathNode, Some(document));
            Some(unused_name("node", "_", |name| taken.contains(name)))
        } else {
            let asset = || {
                complete::values(files, document, property.field.kind)
                    .into_iter()
                    .next()
            };
            name.map(str::to_owned)
                .or_else(|| likely_name(files, file, kind))
                .or_else(|| Some(asset()?.0))
        };
        item = item.with(&property.key, Some(value.as_deref().unwrap_or("unchosen")))?;
    }
    if let Some(target) = item.get(line_key::WORLD) {
        let eye = start_eye(files, &target).to_array().map(shortest).join(",");
        item = item.with(line_key::SPAWN.name(), Some(&eye))?;
    }
    let foot: Vec3 = place.centre().with_z(place.min.z).map(tidy);
    match kind {
        Kind::Cylinder => {
            let width = place.size().truncate().max_element();
            item.resized(Bounds::centred(
                place.centre(),
                Vec3::new(width, width, place.size().z),
            ))
        }
        _ if is_drawn(kind) => item.resized(place),
        _ => item.moved(foot),
    }
}

/// Adds a new item and selects it. A trigger that names no def yet gets one.
pub fn place(
    edit: &mut Edit<'_>,
    file: FileId,
    kind: Kind,
    name: Option<&str>,
    place: Bounds,
) -> Result<(), Refusal> {
    let item = new_item(edit, file, kind, name, place)?;
    let is_once = |def: &str| {
        def_named(edit, DefType::Trigger, def)
            .and_then(|it| it.get(def_key::ONCE))
            .is_some_and(|it| it != 0.0)
    };
    let item = if item.get(line_key::DEF).is_some_and(|def| is_once(&def)) {
        item.with(line_key::ONCE.name(), Some("true"))?
    } else {
        item
    };
    let is_missing = |def: &str| {
        edit.index()
            .resolve(NameKind::Def(DefType::Trigger), def, None)
            .is_none()
    };
    if let Some(def) = item.get(line_key::DEF).filter(|def| is_missing(def)) {
        structure::create_def(edit, DefType::Trigger, &def)?;
    }
    add(edit, file, &[item])
}

/// Adds a collision-only box around each of these meshes, and selects the boxes.
pub fn fit_collision(edit: &mut Edit<'_>, file: FileId, ids: &[ItemId]) -> Result<(), Refusal> {
    let document = edit.require(file)?.clone();
    let mut boxes = Vec::new();
    for &id in ids {
        let item = &entry_of(&document, id)?.item;
        let Some(path) = item.model_key().and_then(|key| item.text(key)) else {
            continue;
        };
        let Some(model) = edit.find_asset(&document, &path) else {
            refuse!("there is no file `{path}` to fit a box to")
        };
        let Some(model) = edit.load(model)?.model() else {
            refuse!("`{path}` is not a model")
        };
        let bones = model.rest_bones();
        let frame = item.model_frame();
        let points = model.meshes.iter().flat_map(|mesh| mesh.skinned(&bones));
        for bounds in
            Bounds::around(points.map(|at| to_file(frame.transform_point3(at)))).into_iter()
        {
            let fitted = new_item(
                edit,
                file,
                Kind::Box,
                None,
                bounds.map(|at| at.map(|it| snap(it, 0.01))),
            )?;
            boxes.push(fitted.with(line_key::FLAGS.name(), Some(&COLLISION_ONLY.to_string()))?);
        }
    }
    if boxes.is_empty() {
        refuse!("select a mesh first");
    }
    add(edit, file, &boxes)
}
