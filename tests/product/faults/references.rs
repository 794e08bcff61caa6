//! A rename, a fix or a copy leaves the game doing what it did.

use egui::Key;
use ozforge_core::check::Report;
use ozforge_core::ozone::ops;
use ozforge_core::{ItemId, Project, Target, disk, properties, refactor};
use ozforge_tests::models::Column;
use ozforge_tests::{Driver, Scratch, Windowless};

use super::{IMP, STUMP, STUMP_TEXT, WORLD, edit, open, symbol};
use crate::command::ozforge;

const POOL: &str = "entity \"zone_water_0\" : skyzone {\n}\n";

fn world_text(project: &Project) -> String {
    let world = project
        .files()
        .get(project.files().find(WORLD).unwrap())
        .unwrap();
    String::from_utf8(world.bytes().to_vec()).unwrap()
}

/// The items on these lines of the world, counted from 0.
fn lines(project: &Project, indexes: &[usize]) -> Vec<ItemId> {
    let world = project
        .files()
        .get(project.files().find(WORLD).unwrap())
        .unwrap()
        .world()
        .unwrap();
    indexes
        .iter()
        .map(|&index| world.entries()[index].id)
        .collect()
}

fn in_memory(world: &str, def: &str) -> Project {
    Project::in_memory([(WORLD, world), ("GameData/Pool.ozls", def)]).unwrap()
}

#[test]
fn a_renamed_world_is_followed_by_asset_paths_in_every_spelling() {
    let spellings = [
        ("Worlds/Pit/x.png", "Worlds/Well/x.png"),
        ("GameData/Worlds/Pit/x.png", "GameData/Worlds/Well/x.png"),
        (
            "./GameData/Worlds/Pit/x.png",
            "./GameData/Worlds/Well/x.png",
        ),
        (
            "GameData\\Worlds\\Pit\\x.png",
            "GameData\\Worlds\\Well\\x.png",
        ),
        ("../Pit/x.png", "../Well/x.png"),
        ("worlds/pit/X.png", "worlds/Well/X.png"),
        (
            "D:\\Pit\\GameData\\Worlds\\Pit\\x.png",
            "D:\\Pit\\GameData\\Worlds\\Well\\x.png",
        ),
        ("Worlds/Pit/Pit/absent.png", "Worlds/Well/Pit/absent.png"),
        ("x.png", "x.png"),
        ("Worlds/Pitfall/x.png", "Worlds/Pitfall/x.png"),
    ];
    let boxes = |paths: [&str; 10]| {
        paths
            .map(|path| format!("box 0 0 0 1 1 1 0 tex={path}\n"))
            .concat()
    };
    let old = boxes(spellings.map(|it| it.0));
    let new = boxes(spellings.map(|it| it.1));
    let others = [
        (
            "GameData/Gun.ozls",
            "entity \"Gun\" : weapon {\nstats {\nfire_sound = Worlds/Pit/bang.wav\n}\n}\n",
        ),
        (
            "GameData/Pawn/Player/characters.cfg",
            "[a]\nportrait=GameData/Worlds/Pit/x.png\n",
        ),
        (
            "GameData/Materials/Rust.ozmat",
            "ozmat 1\nnode a texture \"GameData/Worlds/Pit/x.png\"\n",
        ),
        (
            "tools/assetrefs-allow.txt",
            "GameData/Worlds/Pit/Pit/absent.png\n",
        ),
    ];
    let scratch = Scratch::with_files(&others);
    scratch.write("GameData/Worlds/Pit/x.png", "");
    scratch.write(WORLD, &old);
    scratch.write("GameData/Worlds/Cave/World.ozone", &old);

    ozforge(&scratch, &["rename", ".", "Pit", "Well", "--kind", "world"]).exits(0);

    assert_eq!(scratch.read("GameData/Worlds/Well/World.ozone"), new);
    assert_eq!(scratch.read("GameData/Worlds/Cave/World.ozone"), new);
    for (path, text) in others {
        assert_eq!(
            scratch.read(path),
            text.replace("Worlds/Pit", "Worlds/Well")
        );
    }
}

#[test]
fn a_renamed_world_is_followed_by_the_monster_whose_model_it_holds() {
    let scratch = Scratch::with_files(&[
        (WORLD, ""),
        (IMP, "name=Imp\nmodel_path=Worlds/Pit/column.gltf\n"),
    ]);
    Column::new(2).write(&scratch, "GameData/Worlds/Pit");
    ozforge(&scratch, &["import", IMP, "--into", ".", "--id", "imp"]).exits(0);

    ozforge(&scratch, &["rename", ".", "Pit", "Well", "--kind", "world"]).exits(0);

    assert!(
        scratch
            .read("GameData/Monsters/imp.monster.ron")
            .contains("\"GameData/Worlds/Well/column.gltf\"")
    );
    ozforge(&scratch, &["budget", "GameData/Monsters/imp.monster.ron"]).exits(0);
}

#[test]
fn a_monster_goes_on_exporting_to_its_npc_type_whichever_is_renamed() {
    let scratch = Scratch::with_files(&[(STUMP, STUMP_TEXT)]);
    let npc_files = || {
        let entries = std::fs::read_dir(scratch.path("GameData/Pawn/PawnDefs")).unwrap();
        entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect::<Vec<_>>()
    };
    ozforge(&scratch, &["export", STUMP, "--to", "engine"]).exits(0);

    ozforge(
        &scratch,
        &["rename", ".", "stump", "log", "--kind", "monster"],
    )
    .exits(0);
    ozforge(
        &scratch,
        &[
            "export",
            "GameData/Monsters/log.monster.ron",
            "--to",
            "engine",
        ],
    )
    .exits(0);
    assert_eq!(npc_files(), ["Stump.cfg"]);

    ozforge(
        &scratch,
        &["rename", ".", "log", "stump", "--kind", "monster"],
    )
    .exits(0);
    ozforge(
        &scratch,
        &["rename", ".", "Stump", "Treant", "--kind", "npc"],
    )
    .exits(0);
    ozforge(&scratch, &["export", STUMP, "--to", "engine"]).exits(0);
    assert_eq!(npc_files(), ["Treant.cfg"]);
}

#[test]
fn a_renamed_npc_type_is_followed_by_the_monster_that_is_only_named_like_it() {
    let scratch = Scratch::with_files(&[
        (STUMP, STUMP_TEXT),
        ("GameData/Pawn/PawnDefs/STUMP.cfg", "name=STUMP\n"),
    ]);
    ozforge(
        &scratch,
        &["rename", ".", "STUMP", "Treant", "--kind", "npc"],
    )
    .exits(0);
    ozforge(&scratch, &["export", STUMP, "--to", "engine"]).exits(0);
    assert!(
        scratch
            .read("GameData/Pawn/PawnDefs/Treant.cfg")
            .contains("model_path=")
    );
    assert!(!scratch.path("GameData/Pawn/PawnDefs/Stump.cfg").exists());
}

#[test]
fn names_in_the_stats_of_skills_the_player_and_game_types_follow() {
    let def = |name: &str, def_type: &str, stat: &str| {
        format!("entity \"{name}\" : {def_type} {{\nstats {{\n{stat}\n}}\n}}\n")
    };
    let users = [
        (
            "GameData/b.ozls",
            def("Leap", "skill", "requires = \"Old_Skill\""),
        ),
        (
            "GameData/Player.ozls",
            def("Player", "upgrade", "starting_weapon = Old_Gun"),
        ),
        (
            "GameData/ctf.ozls",
            def(
                "ctf",
                "gametype",
                "allowed_weapons = Axe,Old_Gun\nallowed_spawn_pawns = Old_Imp",
            ),
        ),
    ];
    let scratch = Scratch::with_files(&users);
    scratch.write("GameData/skill.ozls", def("Old_Skill", "skill", ""));
    scratch.write("GameData/gun.ozls", def("Old_Gun", "weapon", ""));
    scratch.write(IMP, "name=Old_Imp\n");

    for (name, kind) in [("Skill", "def"), ("Gun", "def"), ("Imp", "npc")] {
        ozforge(
            &scratch,
            &[
                "rename",
                ".",
                &format!("Old_{name}"),
                &format!("New_{name}"),
                "--kind",
                kind,
            ],
        )
        .exits(0);
    }
    for (path, text) in users {
        assert_eq!(scratch.read(path), text.replace("Old_", "New_"));
    }
}

#[test]
fn a_rename_says_what_it_changes_in_the_game() {
    let files = [
        (WORLD, "trigger Ghost 0 0 0 1 1 1\n"),
        (
            "GameData/Pit.ozls",
            "entity \"Pit\" : mission {\nactions {\non_world_load { heal 1 }\n}\n}\n",
        ),
        ("GameData/Player.ozls", "entity \"Player\" : upgrade {\n}\n"),
        ("GameData/Coin.ozls", "entity \"Coin\" : pickup {\n}\n"),
        ("GameData/Gate.ozls", "entity \"Gate\" : trigger {\n}\n"),
    ];
    for (old, new, kind, warning) in [
        (
            "Pit",
            "Well",
            "world",
            "`on_world_load` of `Pit` will stop running",
        ),
        (
            "Pit",
            "Well",
            "def",
            "`on_world_load` of `Pit` will stop running",
        ),
        (
            "Player",
            "Hero",
            "def",
            "no longer be the def that sets the player's speed",
        ),
        ("Coin", "Penny", "def", "no longer be the server's own item"),
        (
            "Gate",
            "Ghost",
            "def",
            "`Ghost` is already named in 1 other place",
        ),
    ] {
        let run = ozforge(
            &Scratch::with_files(&files),
            &["rename", ".", old, new, "--kind", kind],
        )
        .exits(0);
        assert!(run.stderr.contains(warning), "{run:#?}");
    }
    assert_eq!(
        ozforge(
            &Scratch::with_files(&files),
            &["rename", ".", "Gate", "Door"]
        )
        .exits(0)
        .stderr,
        ""
    );

    let scratch = Scratch::with_files(&files);
    let mut editor = Windowless::open(&scratch, Some(scratch.path("GameData/Coin.ozls")));
    editor.press(Key::F2);
    editor.type_text("Penny");
    editor.find_containing("no longer be the server's own item");
}

#[test]
fn naming_a_zone_keeps_its_script_and_hands_it_to_no_other() {
    let mut project = in_memory(
        "zone ladder 0 0 0 1 1 1\nzone water 0 0 0 2 2 2\nzone Water 0 0 0 3 3 3\n",
        POOL,
    );
    let report = Report::of(project.files());
    let problem = report
        .all()
        .iter()
        .find(|it| it.problem.rule.name == "zone-without-name" && it.line == 2)
        .unwrap();

    edit(&mut project, WORLD, |edit, file| {
        problem.problem.fix.as_ref().unwrap().apply(edit, file)
    })
    .unwrap();

    let named = "zone ladder 0 0 0 1 1 1\nzone water 0 0 0 2 2 2 name=zone_water_0\nzone Water 0 0 0 3 3 3 name=zone_water_1\n";
    assert_eq!(world_text(&project), named);
}

#[test]
fn an_unnamed_zone_keeps_its_script_through_renames_deletions_and_copies() {
    let zones = "zone water 0 0 0 1 1 1\nzone water 0 0 0 2 2 2\n";
    let second = POOL.replace("_0", "_1");

    let mut project = in_memory(zones, &second);
    let def = symbol(&project, "GameData/Pool.ozls");
    edit(&mut project, WORLD, |edit, _| {
        refactor::rename(edit, &def, "Pond")
    })
    .unwrap();
    assert_eq!(
        world_text(&project),
        "zone water 0 0 0 1 1 1\nzone water 0 0 0 2 2 2 name=Pond\n"
    );

    for def in [POOL, &second] {
        let mut project = in_memory(zones, def);
        let first = lines(&project, &[0]);
        edit(&mut project, WORLD, |edit, file| {
            ops::delete(edit, file, &first)
        })
        .unwrap();
        assert_eq!(
            world_text(&project),
            "zone water 0 0 0 2 2 2 name=zone_water_1\n"
        );
    }

    let mut project = in_memory(zones, POOL);
    let first = lines(&project, &[0]);
    edit(&mut project, WORLD, |edit, file| {
        ops::duplicate(edit, file, &first, glam::Vec3::ZERO)
    })
    .unwrap();
    assert_eq!(
        world_text(&project),
        format!("{zones}zone water 0 0 0 1 1 1 name=zone_water_0\n")
    );

    let scratch = Scratch::with_files(&[(WORLD, zones), ("GameData/Pool.ozls", &second)]);
    ozforge(&scratch, &["set", WORLD, "--line", "1", "type=ladder"]).exits(0);
    assert_eq!(
        scratch.read(WORLD),
        "zone ladder 0 0 0 1 1 1\nzone water 0 0 0 2 2 2 name=zone_water_1\n"
    );
}

#[test]
fn fix_all_shows_its_diff_first() {
    let zones = "playerstart 0 0 0\nzone water 0 0 0 1 1 1\nzone water 0 0 0 2 2 2\n";
    let scratch = Scratch::with_files(&[(WORLD, zones), ("GameData/Pool.ozls", POOL)]);
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    editor.fill("Filter problems", "zone-without-name");

    editor.click("Fix all zone-without-name");
    editor.find("+ zone water 0 0 0 2 2 2 name=zone_water_1");
    editor.click("Cancel");
    assert!(editor.shows("All saved"));

    editor.click("Fix all zone-without-name");
    editor.click("Apply the fixes");
    editor.save();
    assert!(
        scratch
            .read(WORLD)
            .ends_with("1 name=zone_water_0\nzone water 0 0 0 2 2 2 name=zone_water_1\n")
    );
}

#[test]
fn a_def_that_a_fix_moves_keeps_the_assets_beside_it() {
    let path = "GameData/Game/Gem.ozls";
    let gem = "entity \"Gem\" : pickup {\nicon = \"gem.png\"\n}\n";
    let saga = "entity \"Saga\" : game {\n}\n";
    let mut project = Project::in_memory([
        (path, gem),
        ("GameData/Game/gem.png", ""),
        ("GameData/Game/Saga/Saga.ozls", saga),
    ])
    .unwrap();
    let report = Report::of(project.files());
    let problem = report
        .all()
        .iter()
        .find(|it| it.problem.rule.name == "def-directly-in-game")
        .unwrap();

    edit(&mut project, path, |edit, file| {
        problem.problem.fix.as_ref().unwrap().apply(edit, file)
    })
    .unwrap();

    let moved = project.files().get(problem.file).unwrap();
    assert_eq!(moved.path().as_str(), "GameData/Game/Saga/Gem.ozls");
    assert_eq!(
        moved.bytes(),
        gem.replace("gem.png", "GameData/Game/gem.png").as_bytes()
    );
}

const PATROL: &str = "PathNode a 0 0 0 next=b,c\nPathNode b 1 0 0 next=a\nPathNode c 2 0 0\n";

#[test]
fn links_within_copied_path_nodes_follow_the_copy() {
    let mut project = in_memory(PATROL, "");
    let both = lines(&project, &[0, 1]);
    edit(&mut project, WORLD, |edit, file| {
        ops::duplicate(edit, file, &both, glam::Vec3::Y)
    })
    .unwrap();
    assert_eq!(
        world_text(&project),
        format!("{PATROL}PathNode a_2 0 1 0 next=b_2,c\nPathNode b_2 1 1 0 next=a_2\n")
    );

    let mut project = in_memory("PathNode b 9 9 0\n", "");
    let clipboard = "PathNode a 0 0 0 next=b,c\nPathNode b 1 0 0 next=a\n";
    edit(&mut project, WORLD, |edit, file| {
        ops::paste(edit, file, clipboard)
    })
    .unwrap();
    assert_eq!(
        world_text(&project),
        "PathNode b 9 9 0\nPathNode a 0 0 0 next=b_2\nPathNode b_2 1 0 0 next=a\n"
    );
}

#[test]
fn a_path_nodes_name_box_renames_it_and_deleting_it_takes_its_links() {
    let scratch = Scratch::with_files(&[(WORLD, PATROL)]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
    editor.click("Path node b, line 2");
    editor.fill("Name", "c");
    editor.find_containing("already has a path node `c`");
    editor.fill("Name", "gate");
    editor.save();
    assert_eq!(scratch.read(WORLD), PATROL.replace("b", "gate"));

    editor.press(Key::Delete);
    editor.save();
    assert_eq!(
        scratch.read(WORLD),
        "PathNode a 0 0 0 next=c\nPathNode c 2 0 0\n"
    );
}

#[test]
fn an_npc_types_name_box_renames_it() {
    let scratch = Scratch::with_files(&[
        (WORLD, "npc Imp 0 0 0\n"),
        (IMP, "name=Imp\n"),
        ("GameData/Pawn/Pawns/Imp.png", ""),
    ]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(IMP)));
    editor.fill("Name", "Elf");
    editor.save();
    assert_eq!(
        [scratch.read(WORLD), scratch.read(IMP)],
        ["npc Elf 0 0 0\n", "name=Elf\n"]
    );
    assert!(scratch.path("GameData/Pawn/Pawns/Elf.png").exists());
}

#[test]
fn a_copy_speaks_of_itself_where_the_original_did() {
    let objective =
        "entity \"Cull\" : objective {\nactions {\non_fail { objective Cull = 0 }\n}\n}\n";
    let world = "box 0 0 0 1 1 1 0 tex=GameData/Worlds/Pit/x.png\nportal Pit 0 0 0 1 1 1\n";
    let scratch = Scratch::with_files(&[
        (WORLD, world),
        ("GameData/Worlds/Pit/x.png", ""),
        ("GameData/Cull.ozls", objective),
        (IMP, "name=Imp\n"),
        ("GameData/Pawn/Pawns/Imp.png", ""),
        (
            "GameData/Pawn/Pawns/Imp.ozls",
            "entity \"Imp\" : pawn {\n}\n",
        ),
        (STUMP, STUMP_TEXT),
    ]);
    let mut project = open(&scratch);
    _ = edit(&mut project, STUMP, |edit, file| {
        properties::set(edit, Target::file(file), "rig.npc", Some("Imp"))
    });
    for (path, name) in [
        (WORLD, "Well"),
        ("GameData/Cull.ozls", "Purge"),
        (IMP, "Elf"),
        (STUMP, "log"),
    ] {
        let original = symbol(&project, path);
        edit(&mut project, path, |edit, _| {
            refactor::duplicate(edit, &original, name)
        })
        .unwrap();
    }
    disk::save(&mut project).unwrap();

    assert_eq!(
        scratch.read("GameData/Worlds/Well/World.ozone"),
        world.replace("Pit", "Well")
    );
    assert_eq!(
        scratch.read("GameData/Purge.ozls"),
        objective.replace("Cull", "Purge")
    );
    assert_eq!(
        scratch.read("GameData/Pawn/PawnDefs/Elf.cfg"),
        "name=Elf\nsprite_path=GameData/Pawn/Pawns/Imp.png\n"
    );
    assert_eq!(
        scratch.read("GameData/Pawn/Pawns/Elf.ozls"),
        "entity \"Elf\" : pawn {\n}\n"
    );
    assert!(
        scratch.read(STUMP).contains("npc:")
            && !scratch
                .read("GameData/Monsters/log.monster.ron")
                .contains("npc:")
    );
}
