//! The games that a new project starts from, as files for [`crate::disk::create`].

use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::base::FilePath;
use crate::schema::folders;

static GAME_DATA: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../GameData");

fn file(path: &Path, bytes: &[u8]) -> Option<(FilePath, Vec<u8>)> {
    Some((
        FilePath::found(&Path::new(folders::GAME_DATA).join(path))?,
        bytes.to_owned(),
    ))
}

/// The starter game, in path order.
pub fn game() -> Vec<(FilePath, Vec<u8>)> {
    let mut files = Vec::new();
    let mut folders = vec![&GAME_DATA];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(
            folder
                .files()
                .filter_map(|found| file(found.path(), found.contents())),
        );
    }
    files.retain(|(path, _)| !path.file_name().starts_with('.'));
    files.sort();
    files
}

/// The least that the game can play: one mission, with one coin to collect.
pub fn empty() -> Vec<(FilePath, Vec<u8>)> {
    let def = |name: &str, def_type: &str, stats: &[&str]| {
        let stats: String = stats
            .iter()
            .map(|stat| format!("        {stat}\n"))
            .collect();
        format!("entity \"{name}\" : {def_type} {{\n    stats {{\n{stats}    }}\n}}\n")
    };
    let mission = [
        "world = Mission_01",
        "sector = Sector_01",
        "mode = campaign",
        "objectives = Objective_FindCoin",
    ];
    let world = "add box 0 0 -0.5 32 1 32 0\n\
                 light directional 20 -30 40 255 244 224 1\n\
                 playerstart 0 8 0 0\n\
                 pickup Coin 0 -6 1\n";
    [
        (
            "Game/NewGame/NewGame.ozls",
            def(
                "NewGame",
                "game",
                &["start_sector = Sector_01", "modes = campaign"],
            ),
        ),
        (
            "Game/NewGame/Campaign.ozls",
            def(
                "NewGameCampaign",
                "campaign",
                &["game = NewGame", "sectors = Sector_01"],
            ),
        ),
        (
            "Game/NewGame/Sectors/Sector_01.ozls",
            def("Sector_01", "sector", &["missions = Mission_01"]),
        ),
        (
            "Game/NewGame/Missions/Sector_01/Mission_01.ozls",
            def("Mission_01", "mission", &mission),
        ),
        (
            "Game/NewGame/Objectives/Objective_FindCoin.ozls",
            def(
                "Objective_FindCoin",
                "objective",
                &["type = collect", "target = Coin", "count = 1"],
            ),
        ),
        ("Worlds/Mission_01/World.ozone", world.to_owned()),
    ]
    .iter()
    .filter_map(|(path, text)| file(Path::new(path), text.as_bytes()))
    .collect()
}
