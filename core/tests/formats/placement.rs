//! Where files must lie for the game to read and pack them, and what they must not be called.

use ozforge_core::campaign::structure;
use ozforge_core::index::NameKind;
use ozforge_core::ozls::DefType;

use crate::packing::package;
use crate::whole::{Whole, png};

const WORLD: &str = "GameData/Worlds/Pit/World.ozone";
const GEM: &str = "entity \"Gem\" : pickup {\n}\n";

#[test]
fn a_def_is_reported_only_outside_the_folders_that_the_build_packs() {
    let is_reported = |folder: &str| {
        let path = format!("GameData/{folder}/Gem.ozls");
        Whole::new(&[(path.as_str(), GEM), (WORLD, "")]).rules() == ["unpacked-folder"]
    };
    let packed = "Audio/Sounds/Ui Tex/Global/Gun/Axe Tex/Global/Items Tex/Engine Tex/Tileset Environment/A/B \
                  Game/Saga Pawn/Skills Worlds/Pit Worlds/Pit/Defs Worlds/Unbuilt/oztex";
    for folder in packed.split_whitespace() {
        assert!(!is_reported(folder), "{folder}");
    }
    for folder in
        "Items Audio Tex/Global Tex/Global/Gun Pawn Worlds Worlds/Unbuilt Environments environment"
            .split(' ')
    {
        assert!(is_reported(folder), "{folder}");
    }

    let mut whole = Whole::new(&[("GameData/Items/Gem.ozls", GEM)]);
    let finding = whole.finds("unpacked-folder", "`GameData/Items`");
    whole.fix(&finding);
    assert_eq!(whole.text("GameData/Tex/Global/Items/Gem.ozls"), GEM);
}

#[test]
fn an_asset_is_reported_where_the_game_uses_it_and_moves_with_its_neighbours() {
    let lines = "Mesh.Static GameData/Props/tent.obj 0 0 0 0\nMesh.Static GameData/Props/tent.obj 9 0 0 0\n";
    let mut whole = Whole::new(&[
        (WORLD, lines),
        (
            "GameData/Props/tent.obj",
            "v 0 0 0\nv 4 0 0\nv 0 4 0\nf 1 2 3\n",
        ),
        ("GameData/Props/tent.mtl", ""),
        ("GameData/Sketches/unused.png", ""),
        ("GameData/Ozforge.editor.ron", "()"),
    ]);
    let finding = whole.finds("unpacked-folder", "`tent.obj` lies in `GameData/Props`");
    whole.fix(&finding);
    assert_eq!(
        whole.text(WORLD),
        lines.replace("Props", "Environment/Props")
    );
    whole.file("GameData/Environment/Props/tent.mtl");
    assert!(whole.rules().is_empty());
}

#[test]
fn a_defs_relative_path_leads_beside_it_first() {
    let gem = "GameData/Tex/Global/Items/Gem.ozls";
    let beside = "GameData/Tex/Global/Items/a.png";
    let whole = Whole::new(&[(gem, GEM), (beside, ""), ("GameData/a.png", "")]);
    assert_eq!(whole.found(gem, "a.png"), Some(beside));
    assert_eq!(whole.found(gem, "GameData/a.png"), Some("GameData/a.png"));
}

#[test]
fn a_path_that_leaves_out_game_data_is_missing_and_can_be_mended() {
    let gem = "GameData/Tex/Global/Items/Gem.ozls";
    let picture = "GameData/Tex/Global/Items/Gems/a.png";
    let short = "Tex/Global/Items/Gems/a.png";
    let texts = [
        (
            WORLD,
            format!("add box 0 0 0 2 2 2 0 tex={short}\n"),
            "missing-world-asset",
        ),
        (
            gem,
            format!("entity \"Gem\" : pickup {{\n  icon = {short}\n}}\n"),
            "missing-asset",
        ),
    ];
    for (path, text, rule) in texts {
        let mut whole = Whole::new(&[(path, text.clone().into_bytes()), (picture, png(9))]);
        assert_eq!(whole.found(path, short), None);

        let finding = whole.finds(rule, "does not look for");
        whole.fix(&finding);
        assert_eq!(whole.text(path), text.replace(short, picture));
    }
}

#[test]
fn every_new_def_goes_where_the_build_packs_it() {
    let mut whole = Whole::new(&[("GameData/Items/Gem.ozls", GEM)]);
    for (number, def_type) in DefType::all().enumerate() {
        let name = format!("New{number}");
        let create = |edit: &mut ozforge_core::Edit<'_>| {
            structure::create_def(edit, def_type, &name).map(drop)
        };
        whole.0.edit("New", &[], create).unwrap();
    }
    assert_eq!(
        whole.path_of(whole.finds("unpacked-folder", "").file),
        "GameData/Items/Gem.ozls"
    );
}

#[test]
fn only_a_cfg_directly_in_pawn_defs_is_an_npc_type() {
    let npcs = |whole: &Whole| Vec::from_iter(whole.0.files().index().names(NameKind::Npc, None));
    let mut whole = Whole::new(&[
        ("GameData/Pawn/PawnDefs/Imp.cfg", "name=Imp\n"),
        ("GameData/Pawn/PawnDefs/Old/Orc.cfg", "name=Orc\n"),
        (
            "GameData/Pawn/Player/skins.cfg",
            "[Red]\nname=Red\nspeed=fast\n",
        ),
        ("GameData/server.cfg", "port 27015\n"),
    ]);
    assert_eq!(npcs(&whole), ["Imp"]);
    assert_eq!(
        ozforge_core::check::Report::of(whole.0.files()).all().len(),
        1
    );
    let finding = whole.finds("file-not-read", "directly in `Pawn/PawnDefs`");
    whole.fix(&finding);
    assert_eq!(npcs(&whole), ["Imp", "Orc"]);

    assert_eq!(npcs(&Whole::new(&[("Rat.cfg", "name=Rat\n")])), ["Rat"]);
}

#[test]
fn assets_of_one_name_clash_unless_the_game_keeps_them_apart() {
    let rules = |one: &str, other: &str, other_grey| {
        let [one, other] = [one, other].map(|path| format!("GameData/{path}"));
        let well = "GameData/Worlds/Well/World.ozone";
        let files = [
            (&*one, png(1)),
            (&*other, png(other_grey)),
            (WORLD, Vec::new()),
            (well, Vec::new()),
        ];
        Whole::new(&files).rules().join(" ")
    };
    assert_eq!(
        rules("Tex/Menu/a.png", "Worlds/Pit/a.png", 2),
        "clashing-asset-name"
    );
    assert_eq!(
        rules("Audio/Sounds/a.wav", "Audio/Music/a.wav", 2),
        "clashing-asset-name"
    );
    assert_eq!(
        rules("Materials/A/albedo.png", "Materials/B/albedo.png", 2),
        "clashing-baked-name"
    );
    for (one, other, other_grey) in [
        ("Tex/Menu/a.png", "Worlds/Pit/a.png", 1),
        ("Tex/Menu/a.png", "Worlds/Pit/A.png", 2),
        ("Tex/Menu/a.png", "Monsters/imp/a.png", 2),
        ("Tex/Menu/notes.txt", "Tex/Title/notes.txt", 2),
        ("Worlds/Pit/Music/Main.mp3", "Worlds/Well/Music/Main.mp3", 2),
        (
            "Worlds/Pit/oztex/tileset/1.png",
            "Worlds/Well/oztex/tileset/1.png",
            2,
        ),
    ] {
        assert_eq!(rules(one, other, other_grey), "", "{other}");
    }
}

#[test]
fn a_loose_asset_clashes_with_an_import_but_not_with_its_own_older_copy() {
    let beside = |path| {
        let old = package(b"OZTX", &[("a.png", png(2))]);
        Whole::new(&[("GameData/Tex/Menu/a.png", png(1)), (path, old)])
    };
    assert!(beside("System/Data/Textures/menu.oztex").rules().is_empty());
    beside("System/Data/imported_textures.oztex")
        .finds("clashing-asset-name", "imported_textures.oztex/a.png");
}

#[test]
fn a_path_that_leads_to_another_worlds_packed_picture_is_reported() {
    let of_world = |grey| package(b"OZWN", &[("oztex/a.png", png(grey))]);
    let with_rival = |rival, grey| {
        Whole::new(&[
            (WORLD, b"box 0 0 0 tex=oztex/a.png\n".to_vec()),
            ("System/Data/Zones/world_Pit.ozone", of_world(1)),
            (rival, of_world(grey)),
        ])
    };
    let later = "System/Data/Zones/world_Well.ozone";
    with_rival(later, 2).finds(
        "clashing-asset-name",
        "takes System/Data/Zones/world_Well.ozone/oztex/a.png",
    );
    assert!(with_rival(later, 1).rules().is_empty());
    assert!(
        with_rival("System/Data/Zones/world_Ash.ozone", 2)
            .rules()
            .is_empty()
    );
}
