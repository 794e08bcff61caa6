//! What a new world starts as: a walled yard with a tileset, a sky and light.

use super::tileset::starting_tiles;
use crate::base::FilePath;
use crate::format::ozone::Item;
use crate::format::settings::Settings;
use crate::project::starter;
use crate::schema::folders;
use crate::world::alignment::Coverage;

const SKY_PICTURES: [&str; 2] = [
    "Tex/Global/Sky/noon_cap.png",
    "Tex/Global/Sky/noon_side.png",
];

/// The far walls are turned round, so that the side whose texture is in line faces the yard.
const BRUSHES: [&str; 9] = [
    "add box 0 0 -0.5 40 1 40 0 1",
    "add box 0 -20.5 2 42 6 1 0 2",
    "add box 0 20.5 2 42 6 1 180 2",
    "add box -20.5 0 2 1 6 40 0 2",
    "add box 20.5 0 2 1 6 40 180 2",
    "add cyl -20.5 -20.5 7 1.5 1.5 8 12 0 3",
    "add cyl 20.5 -20.5 7 1.5 1.5 8 12 0 3",
    "add cyl -20.5 20.5 7 1.5 1.5 8 12 0 3",
    "add cyl 20.5 20.5 7 1.5 1.5 8 12 0 3",
];

/// Until something sets them, the game has next to no ambient light, and fog that is opaque at 100 units.
const SKY_DEF_BODY: &str = "    fog_color = (0.7, 0.8, 0.92)
    fog_density = 0.0025
    ambient_light = (0.42, 0.46, 0.56)
    actions {
        on_enter {
            set_fog 0.7 0.8 0.92 0.0025
            set_ambient 0.42 0.46 0.56
        }
    }
";

/// `texture_size` is in world units to a repeat. The coin keeps the server from making up pickups.
fn world_text(sky_def: &str, texture_size: f32) -> String {
    let mut brushes = String::new();
    for line in BRUSHES {
        let plain = Item::read(line.as_bytes());
        let aligned = plain.and_then(|it| it.aligned(texture_size, Coverage::MainFace).ok());
        let line = aligned.as_ref().map_or(line.as_bytes(), Item::line);
        brushes += &String::from_utf8_lossy(line);
        brushes.push('\n');
    }

    let [cap, side] = SKY_PICTURES;
    format!(
        "levelinfo 9 8 5 0 10 50 0 GameData/{cap} GameData/{side}
playerstart 0 8 0 0

# Ground and walls
{brushes}
# Light and air
light directional 25 35 50 255 238 208 0.65
light directional -35 -20 25 170 195 255 0.18
zone sky -64 -64 -16 64 64 48 1 name={sky_def}

# Enemies and pickups
pickup Coin 0 -6 1
"
    )
}

/// The files in the folder of a new world called `name`, the world's own first.
pub(super) fn own_files(name: &str, sky_def: &str, texture_size: f32) -> Vec<(FilePath, Vec<u8>)> {
    let folder = folders::world(name);
    let path = |rest: &str| FilePath::moved(&format!("{folder}/{rest}"));
    let def = format!("entity \"{sky_def}\" : skyzone {{\n{SKY_DEF_BODY}}}\n");
    let world = world_text(sky_def, texture_size);

    let mut files = vec![
        (path(folders::WORLD_FILE), world.into_bytes()),
        (path(&format!("{sky_def}.ozls")), def.into_bytes()),
    ];
    for (tile, bytes) in starting_tiles() {
        files.push((path(&format!("{}/{tile}", folders::TILESET)), bytes.into()));
    }
    files
}

/// The sky's pictures, which all worlds share.
pub(super) fn shared_files() -> impl Iterator<Item = (FilePath, Vec<u8>)> {
    SKY_PICTURES.into_iter().filter_map(starter::file_at)
}

/// The least that the game can play: one mission, with one coin to collect.
pub fn empty() -> Vec<(FilePath, Vec<u8>)> {
    let texture_size = Settings::default().texture_size;
    let mut files = starter::defs_of_one_mission();
    files.extend(own_files("Mission_01", "Mission_01_Sky", texture_size));
    files.extend(shared_files());
    files
}
