//! Finds the defs, worlds and NPC types of a project by name or by role.

use glam::Vec3;

use super::Files;
use crate::base::FileId;
use crate::base::naming::words;
use crate::base::number::tidy;
use crate::format::monster::Monster;
use crate::format::ozls::{Def, PLAYER_NAME, def_key};
use crate::format::ozone::{Kind, World};
use crate::schema::{DefType, NameKind, Namespace, folders};

pub(crate) fn def_of(files: &Files, file: FileId) -> Option<&Def> {
    files.get(file)?.def()
}

pub(crate) fn def_named<'a>(files: &'a Files, def_type: DefType, name: &str) -> Option<&'a Def> {
    let file = files.index().resolve(NameKind::Def(def_type), name, None)?;
    def_of(files, file)
}

/// The def that the game reads the player's speed and stats from.
pub(crate) fn player_def(files: &Files) -> Option<&Def> {
    def_named(files, DefType::Upgrade, PLAYER_NAME)
}

pub(crate) fn world_named<'a>(files: &'a Files, name: &str) -> Option<&'a World> {
    let file = files.index().resolve(NameKind::World, name, None)?;
    files.get(file)?.world()
}

/// The folder under which the game's defs lie by convention.
pub(crate) fn game_folder(files: &Files) -> String {
    let game = files.index().defs_of(DefType::Game).last();
    let folder_in_use = game.and_then(|(_, file)| {
        let folder = files.get(file)?.path().folder();
        folders::below(folders::GAMES, folder)?.split('/').next()
    });
    let game_name = game.map(|(name, _)| name);
    let name = folder_in_use.or(game_name).unwrap_or("Game");
    format!("{}/{name}", folders::GAMES)
}

/// The first mission that is played in `world`.
pub(crate) fn mission_in(files: &Files, world: &str) -> Option<FileId> {
    let is_there = |def: &Def| {
        def.def_type() == Some(DefType::Mission) && def.get(def_key::WORLD) == Some(world)
    };
    files
        .index()
        .mentioning(world)
        .find(|&file| def_of(files, file).is_some_and(is_there))
}

/// The world that the mission played in `world` leads on to.
pub(crate) fn next_world(files: &Files, world: &str) -> Option<String> {
    let mission = def_of(files, mission_in(files, world)?)?;
    let next = def_named(files, DefType::Mission, mission.get(def_key::NEXT)?)?;
    next.get(def_key::WORLD).map(str::to_owned)
}

/// Where the eye of a player at the world's start is.
pub(crate) fn start_eye(files: &Files, world: &str) -> Vec3 {
    let start = world_named(files, world)
        .and_then(|world| world.of_kind(Kind::PlayerStart).next()?.item.location());
    (start.unwrap_or_default() + Vec3::Z * files.settings().player.eye).map(tidy)
}

/// The NPC type that the monster names, else the one whose name is its id, apart from case and punctuation.
pub fn pawn_of<'a>(files: &'a Files, monster: &Monster) -> Option<(&'a str, FileId)> {
    let plain_id = monster.name_from_id().to_lowercase();
    let is_meant = |name: &str| match &monster.rig.npc {
        Some(npc) => name == npc,
        None => words(name).concat() == plain_id,
    };
    let mut all = files.index().all(Namespace::Npc);
    all.find(|(name, _)| is_meant(name))
        .map(|(name, definition)| (name, definition.file))
}
