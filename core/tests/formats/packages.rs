//! Packages: reading them, finding files in them as the game does, and never changing them.

use ozforge_core::index::NameKind;
use ozforge_core::ozls::DefType;
use ozforge_core::{FilePath, Target, inspect, properties, refactor};
use proptest::prelude::*;
use serde_json::json;

use crate::packing::{ENTRY_BYTES, declaring, package};
use crate::whole::{Whole, png, seeded};

const WORLD: &str = "GameData/Worlds/Pit/World.ozone";
const EARLY: &str = "System/Data/a.ozpak";
const LATE: &str = "System/Data/Textures/b.oztex";
const COIN: &str = "GameData/Tex/Global/Items/Coin.ozls";

fn pickup(name: &str) -> Vec<u8> {
    format!("entity \"{name}\" : pickup {{\n}}\n").into()
}

/// A world that shows `a.png`, and one package.
fn showing(package: Vec<u8>) -> Whole {
    Whole::new(&[(WORLD, b"box 0 0 0 tex=a.png\n".to_vec()), (EARLY, package)])
}

#[test]
fn a_package_that_was_written_out_by_hand_is_read() {
    let mut bytes = b"OZSD\x01\0\x01\0\x01\0\0\0\x29\0\0\0\x9C\0\0\0\0\0\0\0\0\0\0\0".to_vec();
    // What zlib makes of "hello".
    bytes.extend(b"\x78\x9C\xCB\x48\xCD\xC9\xC9\x07\x00\x06\x2C\x02\x15");
    bytes.extend(b"ui/hi.wav".iter().chain(&[0; 119]));
    bytes.extend(b"\x1C\0\0\0\0\0\0\0\x05\0\0\0\0\0\0\0\x0D\0\0\0\0\0\0\0\x01\0\0\0");
    let whole = showing(bytes);
    let meaning = inspect::meaning(whole.document(EARLY)).unwrap();
    assert_eq!(
        meaning,
        json!({ "entries": [{ "name": "ui/hi.wav", "size": 5 }] })
    );

    let files = whole.0.files();
    let sound = files.find_asset(whole.document(WORLD), "hi.wav").unwrap();
    assert_eq!(&*files.read(sound).unwrap(), b"hello");
}

#[test]
fn all_five_signatures_are_taken_for_any_content_but_not_the_unswapped_one() {
    for signature in [b"OPZK", b"OZTX", b"OZSD", b"OZMX", b"OZWN"] {
        assert!(
            showing(package(signature, &[("a.png", png(1))]))
                .rules()
                .is_empty()
        );
    }
    let unswapped = showing(package(b"OZPK", &[("a.png", png(1))]));
    assert_eq!(
        unswapped.rules(),
        ["missing-world-asset", "damaged-package"]
    );
}

#[test]
fn loose_files_win_then_exact_names_then_base_names_in_the_last_package() {
    let whole = Whole::new(&[
        (COIN, pickup("Coin")),
        ("GameData/Tex/loose.png", Vec::new()),
        (
            EARLY,
            package(
                b"OPZK",
                &[("Tex/a.png", ""), ("Tex/loose.png", ""), ("b.png", "")],
            ),
        ),
        (
            LATE,
            package(b"OZTX", &[("x/a.png", ""), ("y/a.png", ""), ("b.png", "")]),
        ),
        ("System/Data/c.pak", package(b"OZTX", &[("c.png", "")])),
    ]);
    for (written, found) in [
        ("GameData/Tex/loose.png", Some("GameData/Tex/loose.png")),
        (
            "GameData\\Tex\\a.png",
            Some("System/Data/a.ozpak/Tex/a.png"),
        ),
        (
            "GameData/Wrong/a.png",
            Some("System/Data/Textures/b.oztex/x/a.png"),
        ),
        ("y/a.png", Some("System/Data/Textures/b.oztex/y/a.png")),
        ("b.png", Some("System/Data/Textures/b.oztex/b.png")),
        ("B.png", None),
        ("c.png", None),
    ] {
        assert_eq!(whole.found(COIN, written), found, "{written}");
    }
}

#[test]
fn a_worlds_music_and_defs_come_only_from_its_own_package() {
    let sky = "entity \"Sky\" : skyzone {\n}\n";
    let entries = [
        ("Music/Main.mp3", ""),
        ("Sky.ozls", sky),
        ("World.ozone", "box 0 0 0"),
    ];
    let other = "GameData/Worlds/Ash/World.ozone";
    let whole = Whole::new(&[
        (WORLD, Vec::new()),
        (other, Vec::new()),
        (
            "System/Data/Zones/world_Pit.ozone",
            package(b"OZWN", &entries),
        ),
        (
            "System/Data/Zones/world_Well.ozone",
            package(b"OZWN", &entries[..1]),
        ),
    ]);
    let own = "System/Data/Zones/world_Pit.ozone/Music/Main.mp3";
    assert_eq!(whole.found(WORLD, "Music/Main.mp3"), Some(own));
    assert_eq!(whole.found(other, "Music/Main.mp3"), None);

    let index = whole.0.files().index();
    let has_sky = |world| {
        index.knows(
            NameKind::Def(DefType::SkyZone),
            "Sky",
            Some(whole.document(world)),
        )
    };
    assert!(has_sky(WORLD) && !has_sky(other));
    assert_eq!(
        Vec::from_iter(index.names(NameKind::World, None)),
        ["Ash", "Pit"]
    );
}

#[test]
fn packed_models_clips_and_materials_load() {
    let tent = "mtllib tent.mtl\nusemtl cloth\nv 0 0 0\nv 4 0 0\nv 0 4 0\nf 1 2 3\n";
    let entries: [(_, Vec<u8>); 5] = [
        (
            "Mud.ozmat",
            "ozmat 1\nbaked GameData/Materials/Mud/albedo.png - -\n".into(),
        ),
        ("Mud/albedo.png", png(9)),
        ("Props/tent.mtl", "newmtl cloth\nKd 0 1 0\n".into()),
        ("Props/tent.obj", tent.into()),
        (
            "flap.ozanim",
            format!("clip Flap\n{}", "key 0\n".repeat(200)).into(),
        ),
    ];
    let line = "Mesh.Skeletal GameData/Environment/Props/tent.obj 0 0 0 0 material=Mud animfile=flap.ozanim anim=Flop\n";
    let whole = Whole::new(&[(WORLD, line.into()), (EARLY, package(b"OPZK", &entries))]);
    whole.finds("missing-clip", "it has `Flap`");

    let files = whole.0.files();
    let model = files.find_asset(whole.document(WORLD), "tent.obj").unwrap();
    assert_eq!(
        files.load(model).unwrap().model().unwrap().materials[0].color,
        [0, 255, 0]
    );
    let diffuse = files.material("Mud").unwrap().diffuse.unwrap();
    assert_eq!(*files.read(diffuse).unwrap(), png(9));
}

#[test]
fn a_packed_def_counts_only_while_no_loose_one_has_its_file_name() {
    let entries = [
        ("Coin.ozls", pickup("OldCoin")),
        ("Gem.ozls", pickup("Gem")),
    ];
    let mut whole = Whole::new(&[(COIN, pickup("Coin")), (EARLY, package(b"OPZK", &entries))]);
    let pickups = |whole: &Whole| {
        let defs = whole.0.files().index().defs_of(DefType::Pickup);
        defs.map(|(name, _)| name).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(pickups(&whole), "Coin Gem");

    let before = whole.0.files().clone();
    let symbol = whole.symbol(COIN);
    whole.rename(COIN, "Token").unwrap();
    assert_eq!(pickups(&whole), "Gem OldCoin Token");
    let effects = refactor::side_effects_of_rename(&before, whole.0.files(), &symbol);
    assert!(
        effects.iter().any(|it| it.contains("a.ozpak/Coin.ozls")),
        "{effects:?}"
    );
    assert_eq!(whole.0.files().unsaved().len(), 1);

    whole.0.undo();
    assert_eq!(pickups(&whole), "Coin Gem");
}

#[test]
fn no_edit_touches_a_package_or_what_is_in_it() {
    let mut whole = showing(package(b"OPZK", &[("Gem.ozls", pickup("Gem"))]));
    let holder = whole.file(EARLY);
    let gem = whole.0.files().entry_named(holder, "Gem.ozls").unwrap();
    let path = |path| FilePath::new(path).unwrap();
    let project = &mut whole.0;
    for outcome in [
        project.edit("", &[], |edit| {
            properties::set(edit, Target::file(gem), "value", Some("2"))
        }),
        project.edit("", &[], |edit| edit.delete(gem)),
        project.edit("", &[], |edit| edit.move_file(gem, path(COIN))),
        project.edit("", &[], |edit| edit.delete(holder)),
        project.edit("", &[], |edit| edit.move_file(holder, path(LATE))),
        project.edit("", &[], |edit| edit.create(path(LATE), b"").map(drop)),
    ] {
        assert!(
            outcome
                .unwrap_err()
                .0
                .contains("packages are never changed")
        );
    }
}

#[test]
fn a_damaged_package_is_refused_with_the_cause() {
    let sound = package(b"OPZK", &[("b.png", png(1))]);
    let patched = |at: usize, byte: u8| {
        let mut bytes = sound.clone();
        bytes[at] = byte;
        bytes
    };
    for (bytes, cause) in [
        (Vec::new(), "too short"),
        (sound[..sound.len() - 1].to_vec(), "cut short"),
        (patched(4, 2), "version 2"),
        (patched(11, 0x7F), "does not fit"),
        (patched(15, 0x7F), "past the end"),
    ] {
        Whole::new(&[(EARLY, bytes)]).finds("damaged-package", cause);
    }
}

#[test]
fn a_bad_entry_is_skipped_and_its_neighbours_are_read() {
    let with_last = |name, size| package(b"OPZK", &[("a.png", png(1)), (name, vec![0; size])]);
    for name in [
        "../b.png",
        "x/../../b.png",
        "/etc/b.png",
        "C:/b.png",
        "..\\b.png",
        "",
    ] {
        let whole = showing(with_last(name, 1));
        whole.finds("skipped-package-entry", "not a path inside");
        assert_eq!(whole.found(WORLD, "b.png"), None);
    }

    let mut astray = with_last("b.png", 1);
    let offset = astray.len() - ENTRY_BYTES + 128;
    astray[offset..offset + 8].fill(0xFF);
    showing(astray).finds("skipped-package-entry", "outside the package");
    showing(declaring(with_last("b.png", 1), 2)).finds("skipped-package-entry", "not compressed");
    showing(declaring(with_last("b.png", 600), 1 << 40)).finds("skipped-package-entry", "64 MiB");
    showing(declaring(with_last("b.png", 600), 9 << 20))
        .finds("skipped-package-entry", "200 times");
}

#[test]
fn an_entry_that_lies_about_its_size_will_not_load() {
    let zeros = package(b"OPZK", &[("a.png", [0; 600])]);
    showing(declaring(zeros.clone(), 599)).finds("unloadable-asset", "more than the 599 bytes");
    showing(declaring(zeros, 601)).finds("unloadable-asset", "damaged");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn what_is_packed_comes_back(
        contents in prop::collection::btree_map("([a-c]/)?[a-z]{1,8}\\.wav", "[ab]{0,900}", 0..6),
    ) {
        let entries: Vec<_> = contents.iter().map(|(name, text)| (name.as_str(), text)).collect();
        let whole = showing(package(b"OZSD", &entries));
        for (name, text) in entries {
            let file = whole.0.files().find_asset(whole.document(WORLD), name).unwrap();
            prop_assert_eq!(&*whole.0.files().read(file).unwrap(), text.as_bytes());
        }
    }

    #[test]
    fn no_damage_makes_an_entry_larger_than_it_says(
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..6),
    ) {
        let entries = [("a.png", png(1)), ("Gem.ozls", pickup("Gem").repeat(40)), ("b.wav", vec![7; 900])];
        let mut bytes = package(b"OPZK", &entries);
        for (place, byte) in damage {
            *place.get_mut(&mut bytes) = byte;
        }
        let whole = showing(bytes);
        whole.rules();
        let files = whole.0.files();
        for (name, size) in whole.document(EARLY).package().into_iter().flat_map(|it| it.listing()) {
            let file = files.entry_named(whole.file(EARLY), name);
            let unpacked = file.and_then(|file| files.read(file).ok());
            prop_assert!(unpacked.is_none_or(|bytes| bytes.len() as u64 <= size));
        }
    }
}
