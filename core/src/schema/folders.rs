//! Where the game keeps each kind of file, as paths from the folder above `GameData`.

use crate::base::FilePath;

pub const GAME_DATA: &str = "GameData";
/// One folder for each game, which holds its campaign's defs by convention.
pub(crate) const GAMES: &str = "GameData/Game";
pub(crate) const WORLDS: &str = "GameData/Worlds";
/// The `.cfg` of each NPC type.
pub(crate) const NPC_TYPES: &str = "GameData/Pawn/PawnDefs";
/// The models, sprites, screams and scripts of NPC types.
pub(crate) const NPC_ASSETS: &str = "GameData/Pawn/Pawns";
pub(crate) const MATERIALS: &str = "GameData/Materials";
pub const MONSTERS: &str = "GameData/Monsters";
/// Where a new item goes, and any other new def, if the project has none of its type yet.
pub(crate) const ITEMS: &str = "GameData/Items";
pub(crate) const OTHER_DEFS: &str = "GameData/Defs";
/// The game's list of files that may be missing, one to a line.
pub(crate) const ALLOWED_MISSING: &str = "tools/assetrefs-allow.txt";

/// In a world's folder.
pub(crate) const WORLD_FILE: &str = "World.ozone";
pub(crate) const TILESET: &str = "oztex/tileset";

pub(crate) fn world(name: &str) -> String {
    format!("{WORLDS}/{name}")
}

pub fn monster_file(id: &str) -> String {
    format!("{MONSTERS}/{id}.monster.ron")
}

/// What follows `folder` and a slash in `path`.
pub(crate) fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(folder)?.strip_prefix('/')
}

/// The path as people are shown it, without the `GameData/` that nearly all start with.
pub fn shortened(path: &str) -> &str {
    below(GAME_DATA, path).unwrap_or(path)
}

impl FilePath {
    /// False for a loose file, which has no project around it.
    pub fn is_in_game(&self) -> bool {
        below(GAME_DATA, self.as_str()).is_some()
    }

    /// `W` for any file under `GameData/Worlds/W/`.
    pub fn world_folder(&self) -> Option<&str> {
        Some(below(WORLDS, self.as_str())?.split_once('/')?.0)
    }
}
