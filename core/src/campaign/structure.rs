//! Creating defs and worlds in their conventional folders, and arranging missions.

use super::{Campaign, portals};
use crate::base::path::check_file_name;
use crate::base::{FileId, FilePath, Refusal, Target};
use crate::format::ozls::{check_name, def_key};
use crate::format::ozone::{Item, line_key};
use crate::project::lookup::{def_named, def_of, game_folder, start_eye};
use crate::project::{Edit, Files};
use crate::refuse;
use crate::schema::names::MAX_OBJECTIVE_BYTES;
use crate::schema::{DefType, NameKind, Namespace, folders};
use crate::values::properties;
use crate::world::ops;

const NEW_WORLD: &str = "levelinfo 9 8 5 0 10 50 0
playerstart 0 8 0 0

add box 0 0 -0.5 40 1 40 0
add box 0 -20.5 2 42 6 1 0
add box 0 20.5 2 42 6 1 0
add box -20.5 0 2 1 6 40 0
add box 20.5 0 2 1 6 40 0

light directional 20 -30 40 255 244 224 1
";

/// Refuses a name that the formats cannot hold, or that is taken where `scope` would see it.
pub(crate) fn check_new_name(
    files: &Files,
    namespace: Namespace,
    def_type: Option<DefType>,
    scope: Option<&str>,
    name: &str,
) -> Result<(), Refusal> {
    check_name(name).map_err(|fault| Refusal(fault.describe("a name")))?;
    check_file_name(name)?;
    if name.contains(['(', ')', '=', '#', ';']) {
        refuse!("a name cannot hold any of ( ) = # ;");
    }
    if def_type == Some(DefType::Objective) && name.len() > MAX_OBJECTIVE_BYTES {
        refuse!(
            "an objective's name has at most {} bytes, and this has {}",
            MAX_OBJECTIVE_BYTES,
            name.len()
        );
    }
    match files
        .index()
        .definitions(namespace, name)
        .iter()
        .find(|other| scope.is_none() || other.scope().is_none() || other.scope() == scope)
    {
        Some(other) => refuse!("`{name}` is already defined in {}", other.path),
        None => Ok(()),
    }
}

fn set(edit: &mut Edit<'_>, file: FileId, key: &str, value: Option<&str>) -> Result<(), Refusal> {
    properties::set(edit, Target::file(file), key, value)
}

pub(super) fn stat(files: &Files, file: FileId, key: &str) -> Option<String> {
    def_of(files, file)?.text(key).map(str::to_owned)
}

fn name_of(files: &Files, file: FileId) -> Result<String, Refusal> {
    Ok(files.require(file)?.title().to_owned())
}

/// Changes a list of names. The key goes when the list is empty.
pub fn change_list(
    edit: &mut Edit<'_>,
    file: FileId,
    key: &str,
    change: impl FnOnce(&mut Vec<String>),
) -> Result<(), Refusal> {
    let before: Vec<String> = def_of(edit, file)
        .into_iter()
        .flat_map(|def| def.list(key))
        .map(str::to_owned)
        .collect();
    let mut list = before.clone();
    change(&mut list);
    if list == before {
        Ok(())
    } else {
        set(
            edit,
            file,
            key,
            Some(list.join(","))
                .filter(|list| !list.is_empty())
                .as_deref(),
        )
    }
}

pub(crate) fn add_lines(edit: &mut Edit<'_>, world: FileId, lines: &[&str]) -> Result<(), Refusal> {
    ops::add(
        edit,
        world,
        &lines
            .iter()
            .filter_map(|line| Item::read(line.as_bytes()))
            .collect::<Vec<_>>(),
    )
}

fn folder_of(files: &Files, def_type: DefType, name: &str) -> String {
    let game = game_folder(files);
    match def_type {
        DefType::Game => format!("{}/{name}", folders::GAMES),
        DefType::Campaign => game,
        _ if def_type.is_hierarchy() => format!("{game}/{}s", def_type.schema().label),
        DefType::Pawn => folders::NPC_ASSETS.to_owned(),
        // Beside others of its type, unless those belong to one world.
        _ => (files
            .index()
            .defs_of(def_type)
            .filter_map(|(_, file)| Some(files.get(file)?.path()))
            .find(|path| path.world_folder().is_none()))
        .map_or(
            if def_type.is_item() {
                folders::ITEMS
            } else {
                folders::OTHER_DEFS
            },
            FilePath::folder,
        )
        .to_owned(),
    }
}

fn create_in(
    edit: &mut Edit<'_>,
    folder: &str,
    def_type: DefType,
    name: &str,
    body: &str,
) -> Result<FileId, Refusal> {
    check_new_name(edit, Namespace::Def, Some(def_type), None, name)?;
    let text = format!(
        "entity \"{name}\" : {} {{\n{body}}}\n",
        def_type.schema().keyword
    );
    let file = edit.create(
        FilePath::new(&format!("{folder}/{name}.ozls"))?,
        text.as_bytes(),
    )?;
    edit.select([Target::file(file)]);
    Ok(file)
}

/// Creates a def and selects it. A sector joins the campaign, and a mission its end.
pub fn create_def(edit: &mut Edit<'_>, def_type: DefType, name: &str) -> Result<FileId, Refusal> {
    let body = match def_type {
        DefType::Mission => {
            let campaign = Campaign::of(edit);
            let last = campaign
                .sectors
                .iter()
                .rfind(|sector| sector.in_campaign && sector.file.is_some());
            let after = campaign.missions[..last.map_or(0, |sector| sector.missions.end)]
                .iter()
                .rev()
                .find_map(|mission| mission.file);
            return insert_mission(edit, name, after, last.and_then(|sector| sector.file));
        }
        DefType::Objective => "    stats {\n        type = kill\n        count = 1\n    }\n",
        DefType::Trigger => {
            "    actions {\n        on_enter {\n            msg \"Something stirs.\"\n        }\n    }\n"
        }
        _ => "",
    };
    let file = create_in(edit, &folder_of(edit, def_type, name), def_type, name, body)?;
    let campaign = edit
        .index()
        .defs_of(DefType::Campaign)
        .last()
        .map(|(_, file)| file);
    if let Some(campaign) = campaign.filter(|_| def_type == DefType::Sector) {
        change_list(edit, campaign, "sectors", |list| list.push(name.to_owned()))?;
    }
    Ok(file)
}

/// Creates a walled floor with a sun and a player start, and selects it.
pub fn create_world(edit: &mut Edit<'_>, name: &str) -> Result<FileId, Refusal> {
    check_new_name(edit, Namespace::World, None, None, name)?;
    let file = edit.create(
        FilePath::new(&format!("{}/{}", folders::world(name), folders::WORLD_FILE))?,
        NEW_WORLD.as_bytes(),
    )?;
    edit.select([Target::file(file)]);
    Ok(file)
}

pub fn create_npc(edit: &mut Edit<'_>, name: &str) -> Result<FileId, Refusal> {
    check_new_name(edit, Namespace::Npc, None, None, name)?;
    let file = edit.create(
        FilePath::new(&format!("{}/{name}.cfg", folders::NPC_TYPES))?,
        format!("name={name}\n").as_bytes(),
    )?;
    edit.select([Target::file(file)]);
    Ok(file)
}

/// Sets a mission's world, creating it unless it exists.
pub(crate) fn give_world(edit: &mut Edit<'_>, mission: FileId, world: &str) -> Result<(), Refusal> {
    if edit.index().resolve(NameKind::World, world, None).is_none() {
        edit.keeping_selection(|edit| create_world(edit, world))?;
    }
    set(edit, mission, "world", Some(world))
}

/// The file of a mission's world.
pub fn world_of(files: &Files, mission: FileId) -> Option<FileId> {
    files.index().resolve(
        NameKind::World,
        def_of(files, mission)?.get(def_key::WORLD)?,
        None,
    )
}

/// The sectors that list a mission.
pub fn sectors_of(files: &Files, mission: &str) -> Vec<FileId> {
    let lists = |file: &FileId| {
        def_of(files, *file).is_some_and(|def| {
            def.def_type() == Some(DefType::Sector)
                && def.get(def_key::MISSIONS).any(|name| name == mission)
        })
    };
    files.index().mentioning(mission).filter(lists).collect()
}

/// Creates a mission and its world, and links them in after `after`: in the sector's list, by both
/// `next` keys, and by portals. The sector is `after`'s unless one is given.
pub fn insert_mission(
    edit: &mut Edit<'_>,
    name: &str,
    after: Option<FileId>,
    sector: Option<FileId>,
) -> Result<FileId, Refusal> {
    let before = after.map(|file| name_of(edit, file)).transpose()?;
    let sector = sector.or_else(|| sectors_of(edit, before.as_ref()?).first().copied());
    let sector_name = sector.map(|file| name_of(edit, file)).transpose()?;
    let folder = sector_name
        .iter()
        .fold(folder_of(edit, DefType::Mission, name), |folder, sector| {
            format!("{folder}/{sector}")
        });
    let world = create_world(edit, name)?;
    let mission = create_in(edit, &folder, DefType::Mission, name, "")?;
    let [mode, next] = ["mode", "next"].map(|key| after.and_then(|after| stat(edit, after, key)));
    for (key, value) in [
        ("sector", &sector_name),
        ("world", &Some(name.to_owned())),
        ("mode", &mode),
        ("next", &next),
    ] {
        set(edit, mission, key, value.as_deref())?;
    }
    if let Some(sector) = sector {
        change_list(edit, sector, "missions", |list| {
            let place = list
                .iter()
                .position(|other| Some(other) == before.as_ref())
                .map_or(list.len(), |place| place + 1);
            list.insert(place, name.to_owned());
        })?;
    }
    let Some(after) = after else {
        return Ok(mission);
    };
    set(edit, after, "next", Some(name))?;
    let from = world_of(edit, after);
    let onward = next.and_then(|next| {
        def_named(edit, DefType::Mission, &next)?
            .get(def_key::WORLD)
            .map(str::to_owned)
    });
    if let Some(onward) = &onward {
        // Players arrive in the onward world just where they did before.
        let kept = from.and_then(|from| {
            portals::to(edit, from, onward)
                .into_iter()
                .find(|(_, item)| item.is_written(line_key::SPAWN.name()))?
                .1
                .get(line_key::SPAWN)
        });
        portals::add(
            edit,
            world,
            onward,
            kept.unwrap_or_else(|| start_eye(edit, onward)),
        )?;
    }
    from.map_or(Ok(()), |from| {
        portals::lead(edit, from, onward.as_deref(), name)
    })
    .map(|()| mission)
}

/// Lists a mission in `sector` alone, before the mission at `place`, and moves its file to match.
pub fn move_mission(
    edit: &mut Edit<'_>,
    mission: FileId,
    sector: FileId,
    place: usize,
) -> Result<(), Refusal> {
    let name = name_of(edit, mission)?;
    let sector_name = name_of(edit, sector)?;
    for old in sectors_of(edit, &name)
        .into_iter()
        .filter(|&old| old != sector)
    {
        change_list(edit, old, "missions", |list| {
            list.retain(|other| *other != name)
        })?;
    }
    change_list(edit, sector, "missions", |list| {
        place_in(list, &name, place)
    })?;
    set(edit, mission, "sector", Some(&sector_name))?;
    let path = edit.require(mission)?.path().clone();
    match path
        .folder()
        .rsplit_once('/')
        .filter(|(above, _)| above.ends_with("/Missions"))
    {
        Some((missions, _)) => edit.move_file(
            mission,
            FilePath::new(&format!("{missions}/{sector_name}/{}", path.file_name()))?,
        ),
        None => Ok(()),
    }
}

/// Lists a sector in the campaign, before the sector at `place`.
pub fn move_sector(
    edit: &mut Edit<'_>,
    campaign: FileId,
    sector: &str,
    place: usize,
) -> Result<(), Refusal> {
    change_list(edit, campaign, "sectors", |list| {
        place_in(list, sector, place)
    })
}

fn place_in(list: &mut Vec<String>, name: &str, place: usize) {
    let earlier = list
        .iter()
        .take(place)
        .filter(|other| *other == name)
        .count();
    list.retain(|other| other != name);
    list.insert((place - earlier).min(list.len()), name.to_owned());
}
