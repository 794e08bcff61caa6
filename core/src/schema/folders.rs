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
/// Props, and whatever else has no folder of its own that the game's build packs.
pub(crate) const ENVIRONMENT: &str = "GameData/Environment";
/// Where new defs go if the project has none of their type yet. The build packs all of these.
pub(crate) const ITEMS: &str = "GameData/Tex/Global/Items";
pub(crate) const SKILLS: &str = "GameData/Pawn/Skills";
pub(crate) const LIGHTS: &str = "GameData/Pawn/Lights";
pub(crate) const OTHER_DEFS: &str = "GameData/Environment/Defs";
/// What the build has packed.
pub const PACKAGES: &str = "System/Data";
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

    /// `W` for any file under `GameData/Worlds/W/`, or in that world's package.
    pub fn world_folder(&self) -> Option<&str> {
        match below(WORLDS, self.as_str()) {
            Some(inner) => Some(inner.split_once('/')?.0),
            None => self.packed_world(),
        }
    }
}
