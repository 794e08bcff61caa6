//! Clip files, materials and packages, through the command line and the window.

use std::fs;

use egui::{Key, Modifiers};
use ozforge_core::disk;
use ozforge_tests::{Driver, Scratch, Snapshot, Windowless, corpus};
use serde_json::json;

use crate::command::ozforge;
use crate::packing::package;

const WORLD: &str = "GameData/Worlds/Pit/World.ozone";
const NPC: &str = "GameData/Pawn/PawnDefs/Imp.cfg";
const CLIPS: &str = "GameData/Pawn/Pawns/Imp.ozanim";
const MATERIAL: &str = "GameData/Materials/m.ozmat";
const PACKAGE: &str = "System/Data/imported_textures.oztex";
const FLOOR: &str = "add box 0 0 -1 40 2 40 0";

fn png() -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let picture = image::RgbImage::from_pixel(2, 2, image::Rgb([0, 90, 0]));
    picture
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

fn game() -> Scratch {
    let gem = "entity \"Gem\" : pickup {\nstats {\nmesh_scale = 2\n}\n}\n";
    let clips = "clip Idle\nkey 0\nkey 1.5\nclip \"Fall over\" loop 0\nkey 0.25\n";
    Scratch::with_files(&[
        (WORLD, format!("{FLOOR}\n").into()),
        (NPC, format!("name=Imp\nanimfile={CLIPS}\n").into()),
        (CLIPS, clips.into()),
        (
            MATERIAL,
            "ozmat 1\nmaterial Moss\nbaked m/albedo.png - -\n".into(),
        ),
        ("GameData/Materials/m/albedo.png", png()),
        (
            PACKAGE,
            package(
                b"OZTX",
                &[("Gem.ozls", gem.into()), ("old/brick.png", png())],
            ),
        ),
    ])
}

#[test]
fn inspect_lists_clips_baked_pictures_and_entries() {
    let scratch = game();
    let inspect = |path| ozforge(&scratch, &["inspect", path]).exits(0).json();
    let clips = json!([
        { "name": "Idle", "length": 1.5, "loop": true, "keys": 2 },
        { "name": "Fall over", "length": 0.25, "loop": false, "keys": 1 },
    ]);
    assert_eq!(inspect(CLIPS), json!({ "clips": clips }));
    assert_eq!(inspect(MATERIAL)["name"], "Moss");
    assert_eq!(
        inspect(MATERIAL)["baked"],
        json!({ "diffuse": "m/albedo.png", "normal": null, "emissive": null })
    );
    assert_eq!(
        inspect(PACKAGE)["entries"][1],
        json!({ "name": "old/brick.png", "size": png().len() })
    );

    scratch.write(
        "world_Pit.ozone",
        package(b"OZWN", &[("../up", ""), ("World.ozone", FLOOR)]),
    );
    let run = ozforge(&scratch, &["inspect", "world_Pit.ozone"]).exits(0);
    assert_eq!(
        run.json(),
        json!({ "entries": [{ "name": "World.ozone", "size": FLOOR.len() }] })
    );
    assert!(run.stderr.contains("`../up` is skipped"), "{run:?}");

    scratch.write("cut.ozpak", &package(b"OPZK", &[("a", "b")])[..40]);
    ozforge(&scratch, &["inspect", "cut.ozpak"]).refuses(&["cut.ozpak", "cut short"]);
    scratch.write(MATERIAL, "ozmat 1\noutput diffuse rock\n");
    ozforge(&scratch, &["inspect", MATERIAL]).refuses(&["m.ozmat:2", "no node `rock`"]);
}

#[test]
fn a_clip_is_picked_from_the_clip_file_which_lists_its_own_when_opened() {
    let scratch = game();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(NPC)));
    editor.click("Choose Death clip");
    editor.find("Choose Idle");
    editor.click("Choose Fall over");
    editor.save();
    assert!(scratch.read(NPC).ends_with("\nanim_death=Fall over\n"));

    editor.find_file("Imp.ozanim");
    editor.find("Clip Idle: 1.5 s, loops");
    editor.find("Clip Fall over: 0.25 s, once");
}

#[test]
fn a_material_is_picked_by_name_and_renamed_with_its_uses() {
    let scratch = game();
    scratch.write(WORLD, format!("{FLOOR} material=Mud\n"));
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
    editor.click("World viewport");
    editor.click("Material");
    editor.click("Choose Moss");
    editor.click("Go to Moss");
    editor.find("Diffuse picture");
    editor.press(Key::F2);
    editor.shortcut(Modifiers::COMMAND, Key::A);
    editor.type_text("Lichen");
    editor.press(Key::Enter);
    editor.find("Lichen");
    editor.save();
    assert_eq!(scratch.read(WORLD), format!("{FLOOR} material=Lichen\n"));

    ozforge(
        &scratch,
        &["rename", ".", "Lichen", "Fern", "--kind", "material"],
    )
    .exits(0);
    assert_eq!(scratch.read(WORLD), format!("{FLOOR} material=Fern\n"));
}

#[test]
fn a_material_is_painted_like_a_texture_and_a_packed_texture_takes_its_place() {
    let scratch = game();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
    editor.click("Assets tab");
    editor.click("Asset m.ozmat");
    editor.click("World viewport");
    editor.holding(Modifiers::SHIFT, |editor| editor.click("World viewport"));
    editor.save();
    // Painting aligns it: of the game's 16 repeats, 40 units show 10, and the sides' 2 units half of one.
    let aligned = "uvScaleU=0.625 uvScaleV=0.625 uvOffsetU=0 uvOffsetV=0";
    let sides = ["px", "nx", "pz", "nz"].map(|face| format!("face{face}_uvScaleV=0.03125"));
    let sides = sides.join(" ");
    assert_eq!(
        scratch.read(WORLD),
        format!("{FLOOR} material=Moss {aligned} {sides} facepy_material=Moss\n")
    );

    editor.undo();
    editor.click("Asset brick.png");
    editor.click("World viewport");
    editor.save();
    assert_eq!(
        scratch.read(WORLD),
        format!("{FLOOR} {aligned} tex=old/brick.png {sides}\n")
    );
}

#[test]
fn a_packed_def_is_reached_through_its_package_and_cannot_be_changed() {
    let scratch = game();
    let before = scratch.snapshot();
    let mut editor = Windowless::open(&scratch, Some(scratch.path(NPC)));
    editor.click("System/Data/");
    editor.click(PACKAGE);
    editor.click("Gem.ozls");
    editor.find_containing("so it can only be read");
    let scale = editor.find("Model scale");
    assert!(scale.value == "2" && !scale.enabled, "{scale:?}");
    editor.click("Looks section");
    editor.find("Icon");

    editor.shortcut(Modifiers::COMMAND, Key::U);
    editor.click("Source text");
    editor.type_text("x");
    editor.find_containing("packages are never changed");
    editor.save();
    assert!(before.diff(&scratch.snapshot()).is_empty());
}

#[test]
fn packages_that_are_built_or_removed_while_the_editor_is_open_are_followed() {
    let scratch = Scratch::with_files(&[(NPC, "name=Imp\nsprite_path=imp.png\n")]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(NPC)));
    let waits_for = |editor: &mut Windowless, is_missing: bool| {
        editor.wait_until("the package to be followed", |editor| {
            let mut widgets = editor.widgets().into_iter();
            widgets.any(|it| it.label.contains("there is no file `imp.png`")) == is_missing
        });
    };
    waits_for(&mut editor, true);
    scratch.write(PACKAGE, package(b"OZTX", &[("imp.png", png())]));
    waits_for(&mut editor, false);
    scratch.write(PACKAGE, package(b"OZTX", &[("ogre.png", png())]));
    waits_for(&mut editor, true);
    scratch.write(PACKAGE, package(b"OZTX", &[("imp.png", png())]));
    waits_for(&mut editor, false);
    fs::remove_dir_all(scratch.path("System")).unwrap();
    waits_for(&mut editor, true);
}

#[test]
fn a_project_that_is_saved_elsewhere_takes_its_packages_along() {
    let scratch = game();
    let elsewhere = Scratch::blank();
    let (mut project, _) = disk::open(&scratch.root()).unwrap();
    assert_eq!(disk::save_as(&mut project, &elsewhere.root()).unwrap(), 0);
    assert!(scratch.snapshot().diff(&elsewhere.snapshot()).is_empty());

    drop(scratch);
    let files = project.files();
    let brick = files.entry_named(files.find(PACKAGE).unwrap(), "old/brick.png");
    assert_eq!(*files.read(brick.unwrap()).unwrap(), png());
}

#[test]
#[ignore = "needs OZFORGE_CORPUS"]
fn the_real_games_files_lie_where_they_should_and_its_material_is_current() {
    let rules_in = |scratch: &Scratch| {
        let report = ozforge(scratch, &["check", ".", "--json"]).json();
        let problems = report["problems"].as_array().unwrap().iter();
        problems
            .map(|it| it["rule"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    let more = Scratch::blank();
    for (path, bytes) in Snapshot::of(&corpus().join("more")).files() {
        more.write(path, bytes);
    }
    let rules = rules_in(&more);
    assert!(
        rules.iter().all(|rule| rule == "missing-asset"),
        "{rules:?}"
    );

    let material = "GameData/Materials/RustyMetal.ozmat";
    more.write(material, more.read(material).replace("rust 2", "rust 3"));
    assert!(rules_in(&more).contains(&"stale-material".to_owned()));

    let rules = rules_in(&Scratch::angels95());
    let is_about_place = |rule: &String| {
        ["unpacked", "clashing", "not-read"]
            .iter()
            .any(|it| rule.contains(it))
    };
    assert!(!rules.iter().any(is_about_place), "{rules:?}");
}
