//! Paths in quotes, as Explorer's "Copy as path" gives them, and in other letter case than the disk's.

use std::fs;

use egui::{Key, Modifiers};
use ozforge_tests::models::Column;
use ozforge_tests::{Driver, Scratch, Windowless};

use crate::command::ozforge;
use crate::imports::studio;

const IMP: &str = "GameData/Pawn/Imp.cfg";

fn quoted(scratch: &Scratch, path: &str) -> String {
    format!("\"{}\"", scratch.path(path).display())
}

#[test]
fn a_command_takes_a_path_in_quotes_and_in_any_case() {
    let scratch = Scratch::with_files(&[(IMP, "name=Imp\nspeed=0\n")]);
    let spellings = [
        quoted(&scratch, IMP),
        format!("'{IMP}'"),
        format!("\u{202a}{IMP}"),
        IMP.to_uppercase(),
        quoted(&scratch, IMP).to_lowercase(),
    ];
    for (index, path) in spellings.iter().enumerate() {
        let speed = format!("speed={}", index + 1);
        ozforge(&scratch, &["set", path, &speed]).exits(0);
        assert_eq!(scratch.read(IMP), format!("name=Imp\n{speed}\n"), "{path}");
    }

    let files = fs::read_dir(scratch.path("GameData/Pawn")).unwrap();
    let names: Vec<_> = files.map(|it| it.unwrap().file_name()).collect();
    assert_eq!(names, ["Imp.cfg"]);
}

#[test]
fn a_file_named_in_another_case_is_still_checked_with_its_project() {
    let world = "GameData/Worlds/Quay/World.ozone";
    let scratch = Scratch::with_files(&[(IMP, "name=Imp\n"), (world, "npc Ogre 0 0 0\n")]);
    let problems = |path: &str| ozforge(&scratch, &["check", path, "--json"]).json();

    assert!(problems(world).to_string().contains("Ogre"));
    assert_eq!(problems(&world.to_lowercase()), problems(world));
    // What Windows makes of "gamedata\".
    assert_eq!(problems("gamedata\""), problems("GameData"));
}

#[test]
fn a_new_project_is_not_named_with_its_quotes() {
    let scratch = Scratch::blank();
    ozforge(&scratch, &["new", "--empty", "\"My game\""]).exits(0);
    assert!(scratch.path("My game/GameData").is_dir());
}

#[test]
#[cfg(target_os = "linux")]
fn where_case_tells_files_apart_no_other_file_is_touched() {
    let scratch = Scratch::with_files(&[("imp.cfg", "speed=1\n"), ("Imp.cfg", "speed=2\n")]);
    ozforge(&scratch, &["set", "IMP.cfg", "speed=3"]).refuses(&["IMP.cfg"]);
    ozforge(&scratch, &["set", "Imp.cfg", "speed=4"]).exits(0);
    assert_eq!(scratch.read("imp.cfg"), "speed=1\n");
    assert_eq!(scratch.read("Imp.cfg"), "speed=4\n");

    fs::create_dir(scratch.path("game")).unwrap();
    ozforge(&scratch, &["new", "--empty", "Game"]).exits(0);
    assert!(scratch.path("Game/GameData").is_dir());
}

#[test]
fn a_model_whose_extension_is_in_capitals_is_imported_and_exported() {
    let scratch = studio(&Column::new(2));
    fs::rename(
        scratch.path("art/column.gltf"),
        scratch.path("art/POST.GLTF"),
    )
    .unwrap();
    ozforge(
        &scratch,
        &[
            "import",
            "ART/post.gltf",
            "--into",
            "GAMEDATA",
            "--id",
            "post",
        ],
    )
    .exits(0);

    let monster = "gamedata/monsters/POST.MONSTER.RON";
    ozforge(
        &scratch,
        &["export", monster, "--to", "web", "--out", "\"web\""],
    )
    .exits(0);
    assert!(scratch.path("web/post.glb").is_file());
}

#[test]
fn the_dialogs_take_a_path_in_quotes_and_in_any_case() {
    let other = "Other game/GameData/Pawn/Ogre.cfg";
    let scratch = Scratch::with_files(&[(IMP, "name=Imp\n"), (other, "name=Ogre\n")]);
    let picture = image::RgbImage::new(2, 2);
    picture.save(scratch.path("Lava.PNG")).unwrap();
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));

    editor.shortcut(Modifiers::COMMAND, Key::O);
    editor.fill("Folder", &quoted(&scratch, "OTHER GAME/gamedata"));
    editor.click("File menu");
    editor.click("File > Import an asset…");
    editor.fill("Asset file", &quoted(&scratch, "lava.png"));
    editor.find_containing("Imported ");
    editor.save();

    let snapshot = scratch.snapshot();
    let mut paths = snapshot.files().map(|(path, _)| path);
    assert!(paths.any(|it| it.starts_with("Other game/GameData/") && it.ends_with("/Lava.PNG")));
}
