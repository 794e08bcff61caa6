//! Links, modes, permissions and full disks: a write is whole or not at all, and touches only what is ours.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::process::Command;

use egui::{Key, Modifiers};
use ozforge_core::{Target, disk, properties, refactor};
use ozforge_tests::models::Column;
use ozforge_tests::{Driver, Scratch, Windowless};

use super::{IMP, STUMP, STUMP_TEXT, WORLD, edit, has_recovery_file, listing, open, symbol};
use crate::command::ozforge;

const OZTEX: &str = "GameData/Worlds/Pit/oztex";

/// The world's `oztex` is a link to `art`, beside `GameData`.
fn world_with_shared_textures() -> Scratch {
    let scratch = Scratch::with_files(&[
        (WORLD, "npc Imp 0 0 0\n"),
        ("art/a.png", "a"),
        ("art/tileset/b.png", "b"),
    ]);
    symlink("../../../art", scratch.path(OZTEX)).unwrap();
    scratch
}

fn set_mode(scratch: &Scratch, path: &str, mode: u32) {
    fs::set_permissions(scratch.path(path), Permissions::from_mode(mode)).unwrap();
}

fn mode_of(scratch: &Scratch, path: &str) -> u32 {
    fs::metadata(scratch.path(path)).unwrap().mode() & 0o777
}

#[test]
fn renaming_a_world_moves_its_link_and_leaves_the_shared_folder() {
    let scratch = world_with_shared_textures();
    ozforge(&scratch, &["rename", ".", "Pit", "Well", "--kind", "world"]).exits(0);
    assert_eq!(
        fs::read_link(scratch.path("GameData/Worlds/Well/oztex"))
            .unwrap()
            .to_str(),
        Some("../../../art")
    );
    assert_eq!(
        [scratch.read("art/a.png"), scratch.read("art/tileset/b.png")],
        ["a", "b"]
    );
    assert!(!scratch.path("GameData/Worlds/Pit").exists());
}

#[test]
fn deleting_a_world_removes_its_link_and_undo_makes_it_again() {
    let scratch = world_with_shared_textures();
    let before = listing(&scratch);
    let mut project = open(&scratch);
    let world = symbol(&project, WORLD);

    edit(&mut project, WORLD, |edit, _| {
        refactor::delete(edit, &world, true)
    })
    .unwrap();
    disk::save(&mut project).unwrap();
    assert!(!scratch.path("GameData/Worlds/Pit").exists());
    assert_eq!(
        [scratch.read("art/a.png"), scratch.read("art/tileset/b.png")],
        ["a", "b"]
    );

    project.undo().unwrap();
    disk::save(&mut project).unwrap();
    assert_eq!(listing(&scratch), before);
}

#[test]
fn a_world_that_is_deleted_file_by_file_spares_the_shared_folder_too() {
    let scratch = world_with_shared_textures();
    let mut project = open(&scratch);
    let files: Vec<_> = project
        .files()
        .under("GameData/Worlds/Pit/")
        .map(|(file, _)| file)
        .collect();
    project
        .edit("Delete", &[], |edit| {
            files.iter().try_for_each(|&file| edit.delete(file))
        })
        .unwrap();
    disk::save(&mut project).unwrap();
    assert_eq!(
        [scratch.read("art/a.png"), scratch.read("art/tileset/b.png")],
        ["a", "b"]
    );
}

#[test]
fn a_recovered_rename_of_a_world_moves_its_link() {
    let scratch = world_with_shared_textures();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
    editor.press(Key::F2);
    editor.fill("New name", "Well");
    editor.wait_until("the recovery file", |_| has_recovery_file(&scratch));
    drop(editor);

    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    editor.click("Restore them");
    editor.save();
    assert!(
        scratch.path("GameData/Worlds/Well/oztex").is_symlink()
            && !scratch.path("GameData/Worlds/Pit").exists()
    );
    assert_eq!(scratch.read("art/a.png"), "a");
}

#[test]
fn a_rename_that_would_strand_another_worlds_link_is_refused() {
    let scratch = Scratch::with_files(&[
        (WORLD, ""),
        ("GameData/Worlds/Pit/oztex/a.png", "a"),
        ("GameData/Worlds/Cave/World.ozone", ""),
    ]);
    symlink("../Pit/oztex", scratch.path("GameData/Worlds/Cave/oztex")).unwrap();
    ozforge(&scratch, &["rename", ".", "Pit", "Well", "--kind", "world"])
        .refuses(&["Cave/oztex is a link"]);
}

#[test]
fn a_renamed_def_keeps_its_link_and_its_mode() {
    let def = |name: &str| format!("entity \"{name}\" : trigger {{\n}}\n");
    let scratch = Scratch::with_files(&[
        ("kit/gate.txt", def("Gate")),
        ("GameData/Trap.ozls", def("Trap")),
    ]);
    symlink("../kit/gate.txt", scratch.path("GameData/Gate.ozls")).unwrap();
    set_mode(&scratch, "GameData/Trap.ozls", 0o660);

    ozforge(&scratch, &["rename", ".", "Gate", "Door"]).exits(0);
    ozforge(&scratch, &["rename", ".", "Trap", "Snare"]).exits(0);

    assert_eq!(
        fs::read_link(scratch.path("GameData/Door.ozls"))
            .unwrap()
            .to_str(),
        Some("../kit/gate.txt")
    );
    assert_eq!(scratch.read("kit/gate.txt"), def("Door"));
    assert_eq!(mode_of(&scratch, "GameData/Snare.ozls"), 0o660);
    assert!(!scratch.path("GameData/Gate.ozls").is_symlink());
}

#[test]
fn a_deleted_file_comes_back_with_its_mode() {
    let scratch = Scratch::with_files(&[(IMP, "name=Imp\n")]);
    set_mode(&scratch, IMP, 0o600);
    let mut project = open(&scratch);
    edit(&mut project, IMP, |edit, file| edit.delete(file)).unwrap();
    disk::save(&mut project).unwrap();
    project.undo().unwrap();
    disk::save(&mut project).unwrap();
    assert_eq!(mode_of(&scratch, IMP), 0o600);
}

#[test]
fn an_export_replaces_only_what_an_export_made() {
    let export = |scratch: &Scratch, folder| {
        ozforge(scratch, &["export", STUMP, "--to", "web", "--out", folder])
    };
    for name in [
        "stump.glb",
        "stump.json",
        "stump.fixtures.json",
        "ozforge-monster.js",
    ] {
        let scratch = Scratch::with_files(&[
            (STUMP, STUMP_TEXT),
            (&format!("art/{name}"), "{\"by\": \"an artist\"}"),
        ]);
        let before = listing(&scratch);
        export(&scratch, "art").refuses(&[name, "no export made"]);
        assert_eq!(listing(&scratch), before);
    }

    let scratch = Scratch::with_files(&[(STUMP, STUMP_TEXT)]);
    export(&scratch, "web").exits(0);
    ozforge(&scratch, &["set", STUMP, "attacks.swipe.damage=77"]).exits(0);
    export(&scratch, "web").exits(0);
    assert!(scratch.read("web/stump.json").contains("77"));
}

#[test]
fn an_export_never_replaces_the_monsters_own_model() {
    let scratch = Scratch::with_files(&[(IMP, "name=Imp\n")]);
    Column::new(2).write(&scratch, "art");
    // So that the model is a GLB, and one that an export did make.
    ozforge(
        &scratch,
        &["import", "art/column.gltf", "--into", ".", "--id", "draft"],
    )
    .exits(0);
    ozforge(
        &scratch,
        &[
            "export",
            "GameData/Monsters/draft.monster.ron",
            "--to",
            "web",
            "--out",
            "art",
        ],
    )
    .exits(0);
    fs::rename(scratch.path("art/draft.glb"), scratch.path("art/fox.glb")).unwrap();
    ozforge(
        &scratch,
        &["import", "art/fox.glb", "--into", ".", "--id", "fox"],
    )
    .exits(0);

    let before = listing(&scratch);
    let arguments = [
        "export",
        "GameData/Monsters/fox.monster.ron",
        "--to",
        "web",
        "--out",
        "GameData/Monsters/fox",
    ];
    ozforge(&scratch, &arguments).refuses(&["fox.glb", "own model"]);
    assert_eq!(listing(&scratch), before);
}

#[test]
fn an_export_to_the_game_goes_beside_an_artists_model_of_the_same_name() {
    let theirs = "GameData/Pawn/Pawns/Stump_monster.glb";
    let scratch = Scratch::with_files(&[(STUMP, STUMP_TEXT), (theirs, "an artist's")]);
    for _ in 0..2 {
        ozforge(&scratch, &["export", STUMP, "--to", "engine"]).exits(0);
        assert_eq!(scratch.read(theirs), "an artist's");
        assert!(
            scratch
                .read("GameData/Pawn/PawnDefs/Stump.cfg")
                .contains("Pawns/Stump_monster_2.glb\n")
        );
    }
}

fn imp_in_three_worlds() -> Scratch {
    let long = format!("{}npc Imp 0 0 0\n", "# padding\n".repeat(1000));
    Scratch::with_files(&[
        (IMP, "name=Imp\n"),
        ("GameData/Worlds/A/World.ozone", "npc Imp 0 0 0\n"),
        ("GameData/Worlds/B/World.ozone", long.as_str()),
        ("GameData/Worlds/C/World.ozone", "npc Imp 0 0 0\n"),
    ])
}

#[test]
fn a_rename_that_meets_a_read_only_file_writes_nothing_and_can_be_tried_again() {
    let scratch = imp_in_three_worlds();
    let rename = || ozforge(&scratch, &["rename", ".", "Imp", "Elf", "--kind", "npc"]);
    set_mode(&scratch, "GameData/Worlds/B/World.ozone", 0o444);
    let before = listing(&scratch);

    rename().refuses(&["B/World.ozone", "read-only"]);
    assert_eq!(listing(&scratch), before);

    set_mode(&scratch, "GameData/Worlds/B/World.ozone", 0o644);
    rename().exits(0);
    assert_eq!(
        scratch.read("GameData/Worlds/C/World.ozone"),
        "npc Elf 0 0 0\n"
    );
}

#[test]
fn a_command_that_runs_out_of_room_leaves_nothing_behind() {
    for command in [
        "rename . Imp Elf --kind npc",
        "import art/column.gltf --into . --id column",
        "export GameData/Monsters/stump.monster.ron --to engine",
        "export GameData/Monsters/stump.monster.ron --to web --out site/monsters",
        "new games/second",
    ] {
        let scratch = imp_in_three_worlds();
        scratch.write(STUMP, STUMP_TEXT);
        Column::new(2).write(&scratch, "art");
        let before = listing(&scratch);

        // With the signal ignored, a write past the limit fails as it does on a full disk.
        let script = format!("trap '' XFSZ; ulimit -f 2; exec \"$0\" {command}");
        let run = Command::new("sh")
            .args(["-c", &script, crate::PROGRAM])
            .current_dir(scratch.root())
            .output()
            .unwrap();

        assert_eq!(run.status.code(), Some(2), "{command}: {run:?}");
        assert!(
            String::from_utf8_lossy(&run.stderr).contains("File too large"),
            "{command}: {run:?}"
        );
        assert_eq!(listing(&scratch), before, "{command}");
    }
}

#[test]
fn an_export_that_meets_a_folder_writes_nothing() {
    let scratch = Scratch::with_files(&[(STUMP, STUMP_TEXT), ("web/stump.json/notes.txt", "")]);
    let before = listing(&scratch);
    ozforge(&scratch, &["export", STUMP, "--to", "web", "--out", "web"])
        .refuses(&["stump.json", "a folder"]);
    assert_eq!(listing(&scratch), before);
}

#[test]
fn a_file_that_we_may_not_write_is_left_although_its_folder_is_ours() {
    let scratch = Scratch::with_files(&[(IMP, "name=Imp\nspeed=1\n")]);
    let mut command = Command::new("env");
    if scratch.root().metadata().unwrap().uid() == 0 {
        // Root writes anything, unless it gives up the right to.
        chown(scratch.path(IMP), Some(4321), Some(4321)).unwrap();
        command.args(["setpriv", "--bounding-set=-dac_override,-chown,-fowner"]);
    } else {
        // The group may write it, so it is not read-only; but its owner may not.
        set_mode(&scratch, IMP, 0o464);
    }
    let before = listing(&scratch);

    let run = command
        .args([crate::PROGRAM, "set", IMP, "speed=2"])
        .current_dir(scratch.root())
        .output()
        .unwrap();

    assert_eq!(run.status.code(), Some(2), "{run:?}");
    assert!(
        String::from_utf8_lossy(&run.stderr).contains("Imp.cfg: Permission denied"),
        "{run:?}"
    );
    assert_eq!(listing(&scratch), before);
}

#[test]
fn a_save_that_fails_can_be_tried_again_or_made_elsewhere() {
    let scratch = Scratch::with_files(&[(IMP, "name=Imp\nspeed=1\n"), ("GameData/a.png", "a")]);
    set_mode(&scratch, IMP, 0o444);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(IMP)));
    editor.fill("Speed", "2");
    editor.shortcut(Modifiers::COMMAND, Key::S);
    editor.find_containing("Imp.cfg: the file is read-only");
    set_mode(&scratch, IMP, 0o644);
    editor.click("Try again");
    editor.find("All saved");

    set_mode(&scratch, IMP, 0o444);
    editor.fill("Speed", "3");
    editor.shortcut(Modifiers::COMMAND, Key::S);
    editor.click("Save as…");
    editor.fill("Folder", scratch.path("copy").to_str().unwrap());
    editor.find("All saved");
    assert_eq!(scratch.read(IMP), "name=Imp\nspeed=2\n");
    assert_eq!(scratch.read(&format!("copy/{IMP}")), "name=Imp\nspeed=3\n");
    assert_eq!(scratch.read("copy/GameData/a.png"), "a");

    editor.undo();
    editor.save();
    assert_eq!(scratch.read(&format!("copy/{IMP}")), "name=Imp\nspeed=2\n");
}

#[test]
fn two_links_to_one_file_cannot_save_over_each_other() {
    let scratch = Scratch::with_files(&[(IMP, "name=Imp\nspeed=1\n")]);
    symlink(scratch.path(IMP), scratch.path("GameData/Alias.cfg")).unwrap();
    let mut project = open(&scratch);
    for (path, speed) in [(IMP, "2"), ("GameData/Alias.cfg", "3")] {
        edit(&mut project, path, |edit, file| {
            properties::set(edit, Target::file(file), "speed", Some(speed))
        })
        .unwrap();
    }
    assert!(
        disk::save(&mut project)
            .unwrap_err()
            .to_string()
            .contains("edited differently")
    );
    assert_eq!(scratch.read(IMP), "name=Imp\nspeed=1\n");
}
