//! Which folders the game's build packs, and the paths of packages and of what is in them.
//!
//! A packed file's path is its package's and then its own name, as in `System/Data/a.oztex/rock.png`.

use super::folders::{self, GAME_DATA, PACKAGES};
use crate::base::FilePath;

/// Under `GameData`. Each is packed with all that is below it.
const PACKED_FOLDERS: [&str; 21] = [
    "Audio/Ambience",
    "Audio/Music",
    "Audio/Sounds",
    "Environment",
    "Materials",
    "Pawn/Lights",
    "Pawn/PawnDefs",
    "Pawn/Pawns",
    "Pawn/Player",
    "Pawn/Skills",
    "Shaders",
    "Tex/Editor",
    "Tex/Engine",
    "Tex/Global/EFX",
    "Tex/Global/Gibs",
    "Tex/Global/Items",
    "Tex/Global/Models",
    "Tex/Global/Sky",
    "Tex/Menu",
    "Tex/Tileset",
    "Tex/Title",
];

/// Each folder in one of these is packed, but no file that lies directly in it.
const FOLDERS_OF_PACKED_FOLDERS: [&str; 3] = ["Game", "Tex/Global/Gun", "Worlds"];

/// What the build calls the packages of all but worlds.
const USUAL_EXTENSIONS: [&str; 4] = [".ozpak", ".oztex", ".ozsnd", ".ozmux"];

/// In a world's folder. The game looks for it only in that world's own package.
pub(crate) const WORLD_MUSIC: &str = "Music/Main.mp3";

/// Whether the game takes a file of this name for a package.
fn has_package_name(name: &str) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, extension)| extension.starts_with("oz"))
}

impl FilePath {
    /// Whether the build packs its folder. A world's folder must have a world in it besides.
    pub(crate) fn is_in_packed_folder(&self) -> bool {
        let Some(path) = folders::below(GAME_DATA, self.as_str()) else {
            return false;
        };
        let is_below = |folder: &&str| folders::below(folder, path).is_some();
        let is_two_below =
            |folder: &&str| folders::below(folder, path).is_some_and(|rest| rest.contains('/'));
        PACKED_FOLDERS.iter().any(is_below) || FOLDERS_OF_PACKED_FOLDERS.iter().any(is_two_below)
    }

    /// Whether the game searches it for files.
    pub(crate) fn is_searched_package(&self) -> bool {
        folders::below(PACKAGES, self.as_str()).is_some()
            && has_package_name(self.file_name())
            && !self.is_packed()
    }

    /// One that the game searches, or one that was opened by itself.
    pub(crate) fn is_package(&self) -> bool {
        let is_loose = self.folder().is_empty();
        self.is_searched_package()
            || is_loose && USUAL_EXTENSIONS.iter().any(|it| self.has_extension(it))
    }

    /// The path of the package that it is in.
    pub fn package(&self) -> Option<&str> {
        folders::below(PACKAGES, self.as_str())?;
        let holds_it = |folder: &&str| {
            let name = folder.rsplit('/').next().unwrap_or_default();
            has_package_name(name)
        };
        self.folders().filter(holds_it).last()
    }

    /// What to write for the game to find it: for a packed file, its name in its package.
    pub fn as_written(&self) -> &str {
        let in_package = self
            .package()
            .and_then(|it| folders::below(it, self.as_str()));
        in_package.unwrap_or(self.as_str())
    }

    /// Whether it is in a package, and so can only be read.
    pub fn is_packed(&self) -> bool {
        self.package().is_some()
    }

    /// `W` for a file in the package of the world `W`.
    pub(super) fn packed_world(&self) -> Option<&str> {
        let name = folders::below(PACKAGES, self.package()?)?;
        name.strip_prefix("Zones/world_")?.strip_suffix(".ozone")
    }

    /// The build deletes and remakes every package but those of the game's own editor's imports.
    pub(crate) fn is_imported(&self) -> bool {
        let name = self.package().and_then(|path| path.rsplit('/').next());
        name.is_some_and(|name| name.starts_with("imported_"))
    }
}
