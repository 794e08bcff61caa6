//! Creating defs and worlds in their conventional folders, and arranging missions.

use super::{Campaign, new_world, portals};
use crate::base::naming::unused_name;
use crate::base::path::check_file_name;
use crate::base::{FileId, FilePath, Refusal, Target};
use crate::format::ozls::{Def, check_name, def_key};
use crate::format::ozone::Item;
use crate::project::lookup::{def_named, def_of, game_folder};
use crate::project::{Edit, Files, settings};
use crate::refuse;
use crate::schema::key::{Key, Text};
use crate::schema::names::MAX_OBJECTIVE_BYTES;
use crate::schema::{DefType, NameKind, Namespace, folders};
use crate::values::properties;
use crate::world::ops;

const NEW_OBJECTIVE_BODY: &str = "    stats {
        type = kill
        count = 1
    }
";

const NEW_TRIGGER_BODY: &str = r#"    actions {
        on_enter {
            msg "Something stirs."
        }
    }
"#;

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

    // A new file of the same file name takes a packed one's place.
    let gives_way = |path: &FilePath| path.is_packed() && path.stem() == name;
    let mut definitions = files.index().definitions(namespace, name).iter();
    if let Some(other) = definitions.find(|it| it.clashes_in(scope) && !gives_way(&it.path)) {
        refuse!("`{name}` is already defined in {}", other.path);
    }
    Ok(())
}

fn set_stat(
    edit: &mut Edit<'_>,
    file: FileId,
    key: Key<Def, Text>,
    value: Option<&str>,
) -> Result<(), Refusal> {
    properties::set(edit, Target::file(file), key.name(), value)
}

fn stat(files: &Files, file: FileId, key: Key<Def, Text>) -> Option<String> {
    def_of(files, file)?.get(key).map(str::to_owned)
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
        return Ok(());
    }

    let value = Some(list.join(",")).filter(|value| !value.is_empty());
    properties::set(edit, Target::file(file), key, value.as_deref())
}

pub(crate) fn add_lines(edit: &mut Edit<'_>, world: FileId, lines: &[&str]) -> Result<(), Refusal> {
    let items: Vec<Item> = lines
        .iter()
        .filter_map(|line| Item::read(line.as_bytes()))
        .collect();
    ops::add(edit, world, &items)
}

/// Where a new def of this type goes.
pub(crate) fn folder_of(files: &Files, def_type: DefType, name: &str) -> String {
    match def_type {
        DefType::Game => format!("{}/{name}", folders::GAMES),
        DefType::Campaign => game_folder(files),
        DefType::Sector
        | DefType::Mission
        | DefType::Objective
        | DefType::Trigger
        | DefType::Event => format!("{}/{}s", game_folder(files), def_type.schema().label),
        DefType::Pawn => folders::NPC_ASSETS.to_owned(),
        DefType::Weapon
        | DefType::Armor
        | DefType::Consumable
        | DefType::Upgrade
        | DefType::Pickup
        | DefType::Spell => folder_in_use(files, def_type)
            .unwrap_or(folders::ITEMS)
            .to_owned(),
        DefType::Skill => folders::SKILLS.to_owned(),
        DefType::Light => folders::LIGHTS.to_owned(),
        DefType::SkyZone
        | DefType::StaticMesh
        | DefType::SkeletalMesh
        | DefType::ParticleEmitter
        | DefType::WindZone
        | DefType::GameUi
        | DefType::GameType
        | DefType::Projectile => folder_in_use(files, def_type)
            .unwrap_or(folders::OTHER_DEFS)
            .to_owned(),
    }
}

/// The folder of the first def of this type that the build packs, and that does not belong to one world.
fn folder_in_use(files: &Files, def_type: DefType) -> Option<&str> {
    let defs = files.index().defs_of(def_type);
    defs.filter_map(|(_, file)| Some(files.get(file)?.path()))
        .find(|path| path.is_in_packed_folder() && path.world_folder().is_none())
        .map(FilePath::folder)
}

fn create_selected(edit: &mut Edit<'_>, path: &str, text: &str) -> Result<FileId, Refusal> {
    let file = edit.create(FilePath::new(path)?, text.as_bytes())?;
    edit.select([Target::file(file)]);
    Ok(file)
}

fn create_in(
    edit: &mut Edit<'_>,
    folder: &str,
    def_type: DefType,
    name: &str,
    body: &str,
) -> Result<FileId, Refusal> {
    check_new_name(edit, Namespace::Def, Some(def_type), None, name)?;
    let keyword = def_type.schema().keyword;
    let text = format!("entity \"{name}\" : {keyword} {{\n{body}}}\n");
    create_selected(edit, &format!("{folder}/{name}.ozls"), &text)
}

/// Creates a def and selects it. A sector joins the campaign, and a mission its end.
pub fn create_def(edit: &mut Edit<'_>, def_type: DefType, name: &str) -> Result<FileId, Refusal> {
    if def_type == DefType::Mission {
        return append_mission(edit, name);
    }

    let body = if def_type == DefType::Objective {
        NEW_OBJECTIVE_BODY
    } else if def_type == DefType::Trigger {
        NEW_TRIGGER_BODY
    } else {
        ""
    };
    let folder = folder_of(edit, def_type, name);
    let file = create_in(edit, &folder, def_type, name, body)?;

    if def_type == DefType::Sector {
        let campaigns = edit.index().defs_of(DefType::Campaign);
        let campaign = campaigns.last().map(|(_, file)| file);
        if let Some(campaign) = campaign {
            change_list(edit, campaign, def_key::SECTORS.name(), |list| {
                list.push(name.to_owned())
            })?;
        }
    }
    Ok(file)
}

/// Creates a mission at the end of the campaign's last sector.
fn append_mission(edit: &mut Edit<'_>, name: &str) -> Result<FileId, Refusal> {
    let campaign = Campaign::of(edit);
    let last_sector = campaign
        .sectors
        .iter()
        .rfind(|sector| sector.in_campaign && sector.file.is_some());
    let end = last_sector.map_or(0, |sector| sector.missions.end);
    let last_mission = campaign.missions[..end]
        .iter()
        .rev()
        .find_map(|mission| mission.file);
    insert_mission(edit, name, last_mission, last_sector.and_then(|it| it.file))
}

/// Creates a walled yard with a tileset, a sky, light and a player start, and selects it.
pub fn create_world(edit: &mut Edit<'_>, name: &str) -> Result<FileId, Refusal> {
    check_new_name(edit, Namespace::World, None, None, name)?;
    let is_taken = |def: &str| !edit.index().definitions(Namespace::Def, def).is_empty();
    let sky_def = unused_name(&format!("{name}_Sky"), "_", is_taken);
    check_file_name(&format!("{sky_def}.ozls"))?;
    let folder = folders::world(name);
    let path = FilePath::named(&folder, folders::WORLD_FILE)?;

    // A folder that has pictures already keeps them as its tileset.
    let tiles = format!("{folder}/{}/", folders::TILESET);
    let has_tiles = edit.under(&tiles).next().is_some();
    let mut world = None;
    let own = new_world::own_files(name, &sky_def, edit.settings().texture_size);
    for (new, bytes) in own.into_iter().chain(new_world::shared_files()) {
        let is_there = edit.find_in_any_case(new.as_str()).is_some()
            || has_tiles && new.as_str().starts_with(&tiles);
        if new == path {
            world = Some(edit.create(new, &bytes)?);
        } else if !is_there {
            edit.create(new, &bytes)?;
        }
    }

    let Some(world) = world else {
        refuse!("{path} could not be made")
    };
    edit.select([Target::file(world)]);
    Ok(world)
}

pub fn create_npc(edit: &mut Edit<'_>, name: &str) -> Result<FileId, Refusal> {
    check_new_name(edit, Namespace::Npc, None, None, name)?;
    let path = format!("{}/{name}.cfg", folders::NPC_TYPES);
    create_selected(edit, &path, &format!("name={name}\n"))
}

/// Sets a mission's world, creating it unless it exists.
pub(crate) fn give_world(edit: &mut Edit<'_>, mission: FileId, world: &str) -> Result<(), Refusal> {
    if edit.index().resolve(NameKind::World, world, None).is_none() {
        edit.keeping_selection(|edit| create_world(edit, world))?;
    }
    set_stat(edit, mission, def_key::WORLD, Some(world))
}

/// The file of a mission's world.
pub fn world_of(files: &Files, mission: FileId) -> Option<FileId> {
    let name = def_of(files, mission)?.get(def_key::WORLD)?;
    files.index().resolve(NameKind::World, name, None)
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
    let previous_name = after.map(|file| name_of(edit, file)).transpose()?;
    let sector = sector.or_else(|| sectors_of(edit, previous_name.as_ref()?).first().copied());
    let sector_name = sector.map(|file| name_of(edit, file)).transpose()?;

    let mut folder = folder_of(edit, DefType::Mission, name);
    if let Some(sector_name) = &sector_name {
        folder = format!("{folder}/{sector_name}");
    }
    let world = create_world(edit, name)?;
    let mission = create_in(edit, &folder, DefType::Mission, name, "")?;

    let mode = after.and_then(|after| stat(edit, after, def_key::MODE));
    let next = after.and_then(|after| stat(edit, after, def_key::NEXT));
    set_stat(edit, mission, def_key::SECTOR, sector_name.as_deref())?;
    set_stat(edit, mission, def_key::WORLD, Some(name))?;
    set_stat(edit, mission, def_key::MODE, mode.as_deref())?;
    set_stat(edit, mission, def_key::NEXT, next.as_deref())?;

    if let Some(sector) = sector {
        change_list(edit, sector, def_key::MISSIONS.name(), |list| {
            let previous = list
                .iter()
                .position(|it| Some(it) == previous_name.as_ref());
            let place = previous.map_or(list.len(), |place| place + 1);
            list.insert(place, name.to_owned());
        })?;
    }

    if let Some(after) = after {
        set_stat(edit, after, def_key::NEXT, Some(name))?;
        let previous_world = world_of(edit, after);
        let next_mission = next.and_then(|next| def_named(edit, DefType::Mission, &next));
        let onward = next_mission
            .and_then(|def| def.get(def_key::WORLD))
            .map(str::to_owned);
        portals::route_through(edit, previous_world, world, name, onward.as_deref())?;
    }
    Ok(mission)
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
    let missions_key = def_key::MISSIONS.name();
    for old in sectors_of(edit, &name) {
        if old != sector {
            change_list(edit, old, missions_key, |list| {
                list.retain(|other| *other != name)
            })?;
        }
    }
    change_list(edit, sector, missions_key, |list| {
        place_in(list, &name, place)
    })?;
    set_stat(edit, mission, def_key::SECTOR, Some(&sector_name))?;

    // Only a file that lies in a sector's folder follows.
    let path = edit.require(mission)?.path().clone();
    if let Some((above, _)) = path.folder().rsplit_once('/')
        && above.ends_with("/Missions")
    {
        let new_path = format!("{above}/{sector_name}/{}", path.file_name());
        edit.move_file(mission, FilePath::new(&new_path)?)?;
        settings::follow_moves(edit, |old| (old == path.as_str()).then(|| new_path.clone()))?;
    }
    Ok(())
}

/// Lists a sector in the campaign, before the sector at `place`.
pub fn move_sector(
    edit: &mut Edit<'_>,
    campaign: FileId,
    sector: &str,
    place: usize,
) -> Result<(), Refusal> {
    change_list(edit, campaign, def_key::SECTORS.name(), |list| {
        place_in(list, sector, place)
    })
}

/// Moves or adds `name` to just before the entry that is now at `place`.
fn place_in(list: &mut Vec<String>, name: &str, place: usize) {
    let earlier = list
        .iter()
        .take(place)
        .filter(|other| *other == name)
        .count();
    list.retain(|other| other != name);
    list.insert((place - earlier).min(list.len()), name.to_owned());
}
