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

/// One file of the starter game, by its path under `GameData`.
pub(crate) fn file_at(path: &str) -> Option<(FilePath, Vec<u8>)> {
    file(Path::new(path), GAME_DATA.get_file(path)?.contents())
}

/// The defs of a game whose one mission, in the world `Mission_01`, is to collect a coin.
pub(crate) fn defs_of_one_mission() -> Vec<(FilePath, Vec<u8>)> {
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
    ]
    .iter()
    .filter_map(|(path, text)| file(Path::new(path), text.as_bytes()))
    .collect()
}
