//! The line that a new item of each kind starts as.

use std::collections::HashSet;

use glam::Vec3;

use super::name_pattern::{self, UNTITLED};
use crate::base::naming::unused_name;
use crate::base::number::{shortest, tidy};
use crate::base::space::Bounds;
use crate::base::{FileId, Refusal};
use crate::format::ozone::{Item, Kind, line_key};
use crate::project::lookup::{next_world, start_eye};
use crate::project::{Files, complete};
use crate::refuse;
use crate::schema::field::ValueKind;
use crate::schema::{DefType, NameKind};

/// In a template, a name or a path that the project supplies.
const BLANK: &str = "_";

/// Whether a new one is drawn as a box, not put at a point.
pub fn is_drawn(kind: Kind) -> bool {
    kind.schema().is_volume() || matches!(kind, Kind::Box | Kind::Cylinder | Kind::Pyramid)
}

/// The kind's line, standing on the origin, with a [`BLANK`] for each name or path.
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
    let (key, name_kind) = match kind {
        Kind::Trigger => (line_key::DEF, NameKind::Def(DefType::Trigger)),
        Kind::Portal => (line_key::WORLD, NameKind::World),
        Kind::Npc => (line_key::TYPE, NameKind::Npc),
        Kind::Pickup => (line_key::TYPE, NameKind::Pickup),
        Kind::Box
        | Kind::Cylinder
        | Kind::Sphere
        | Kind::Pyramid
        | Kind::Plane
        | Kind::Skybox
        | Kind::Heightmap
        | Kind::PlayerStart
        | Kind::Zone
        | Kind::PointLight
        | Kind::SpotLight
        | Kind::Sun
        | Kind::StaticMesh
        | Kind::SkeletalMesh
        | Kind::PathNode
        | Kind::LevelInfo
        | Kind::Weather
        | Kind::ParticleEmitter
        | Kind::WindZone
        | Kind::SoundEmitter
        | Kind::Door => return None,
    };
    Some((key.name(), name_kind))
}

/// For a portal the next mission's world; else what the last line of the kind names, or any name.
pub fn likely_name(files: &Files, file: FileId, kind: Kind) -> Option<String> {
    let document = files.get(file)?;
    let (key, name_kind) = name_key(kind)?;
    let this_world = document.path().world_folder().unwrap_or_default();

    let usual = if kind == Kind::Portal {
        next_world(files, this_world)
    } else {
        let last = document.world()?.of_kind(kind).last();
        last.and_then(|entry| entry.item.text(key)).map(Into::into)
    };
    let any = || {
        let names = files.index().names(name_kind, Some(document));
        names.into_iter().find(|name| name != this_world)
    };
    let new_def = || {
        let propose = || name_pattern::propose_near(files, name_kind, UNTITLED, Some(file));
        (kind == Kind::Trigger).then(propose)
    };
    usual
        .or_else(any)
        .or_else(new_def)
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
    files.require(file)?;
    let Some(mut item) = Item::read(template(kind).as_bytes()) else {
        refuse!("the kind has no line")
    };

    for property in item.properties() {
        if property.value.as_deref() == Some(BLANK) {
            let value = value_for_blank(files, file, kind, name, property.field.kind);
            item = item.with(&property.key, Some(value.as_deref().unwrap_or("unchosen")))?;
        }
    }
    if kind == Kind::Zone {
        item = item.with(line_key::NAME.name(), Some(&free_zone_name(files, file)?))?;
    }
    if let Some(target) = item.get(line_key::WORLD) {
        let eye = start_eye(files, &target).to_array().map(shortest).join(",");
        item = item.with(line_key::SPAWN.name(), Some(&eye))?;
    }

    if kind == Kind::Cylinder {
        let width = place.size().truncate().max_element();
        let size = Vec3::new(width, width, place.size().z);
        item.resized(Bounds::centred(place.centre(), size))
    } else if is_drawn(kind) {
        item.resized(place)
    } else {
        let foot = place.centre().with_z(place.min.z).map(tidy);
        item.moved(foot)
    }
}

/// A zone with no name is an error, and one with a def's name would run that def.
fn free_zone_name(files: &Files, file: FileId) -> Result<String, Refusal> {
    let document = files.require(file)?;
    let zones = document
        .world()
        .into_iter()
        .flat_map(|it| it.of_kind(Kind::Zone));
    let taken: HashSet<_> = zones.filter_map(|zone| zone.item.name()).collect();
    let is_taken =
        |name: &str| taken.contains(name) || files.index().any_def(name, document).is_some();
    Ok(unused_name("Zone", "_", is_taken))
}

/// A path node gets a free name. Anything else gets the chosen name, a likely one, or the first that fits.
fn value_for_blank(
    files: &Files,
    file: FileId,
    kind: Kind,
    chosen: Option<&str>,
    value_kind: ValueKind,
) -> Option<String> {
    let document = files.get(file)?;
    if kind == Kind::PathNode {
        let taken = files.index().names(NameKind::PathNode, Some(document));
        return Some(unused_name("node", "_", |name| taken.contains(name)));
    }

    let first_that_fits = || {
        let values = complete::values(files, document, value_kind);
        values.into_iter().next().map(|(value, _)| value)
    };
    chosen
        .map(str::to_owned)
        .or_else(|| likely_name(files, file, kind))
        .or_else(first_that_fits)
}
