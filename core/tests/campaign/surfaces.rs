//! Tilesets, painting, and lines that go from world to world.

use ozforge_core::campaign::structure;
use ozforge_core::check::Report;
use ozforge_core::ozone::building::Coverage;
use ozforge_core::ozone::surfacing::{Paint, Replacement, Treatment, treat};
use ozforge_core::ozone::texturing::Picture;
use ozforge_core::ozone::{Kind, carrying, ops, placing, tileset};
use ozforge_core::space::Bounds;
use ozforge_core::{FileId, Files, Project, Target, properties};
use proptest::prelude::*;

use crate::Game;

const PIT: &str = "GameData/Worlds/Pit/World.ozone";
const YARD: &str = "GameData/Worlds/Yard/World.ozone";
const TILES: [&[u8]; 5] = [
    include_bytes!("../../tileset/01_floor.png"),
    include_bytes!("../../tileset/02_wall.png"),
    include_bytes!("../../tileset/03_trim.png"),
    include_bytes!("../../tileset/06_planks.png"),
    include_bytes!("../../tileset/09_siding.png"),
];
/// Each way of naming a tile, automatic slots included.
const LINES: &str = "add box 0 0 0 4 0.5 4 0\r\nadd box 9 0 0 4 4 4 0\r\nadd cyl 0 9 0\r\nadd pln 0 0 9\r\n\
    # A heading\r\n\tadd box 0 0 20 2 2 2 0 4 facepy_texSlot=1\r\nadd sph 5 5 5 1 texSlot=3\r\n\
    add pyr 7 7 7 2 2 2 2\r\nadd box 3 3 3 1 1 1 0 tex=oztex/tileset/b.png";

fn game(pit: &str, yard: &str) -> Game {
    let mut files = vec![
        (PIT.to_owned(), pit.as_bytes()),
        (YARD.to_owned(), yard.as_bytes()),
    ];
    for (name, bytes) in ["Stone", "a", "b", "zz"].iter().zip(TILES) {
        files.push((
            format!("GameData/Worlds/Pit/oztex/tileset/{name}.png"),
            bytes,
        ));
    }
    files.push(("GameData/Environment/extra.png".to_owned(), TILES[4]));
    Game(Project::in_memory(files).unwrap())
}

/// By the format's rule: the PNGs of the folder, in bytewise order.
fn tiles(files: &Files, world: &str) -> Vec<FileId> {
    let folder = world.replace("World.ozone", "oztex/tileset");
    let mut tiles: Vec<_> = files
        .iter()
        .filter(|it| it.1.path().folder() == folder)
        .collect();
    tiles.sort_by_key(|it| it.1.path().file_name().as_bytes());
    tiles.iter().map(|it| it.0).collect()
}

/// Which of [`TILES`] the top and a side of each brush show.
fn looks(game: &Game, world: &str) -> Vec<Option<usize>> {
    let files = game.0.files();
    let document = files.get(game.file(world)).unwrap();
    let mut looks = Vec::new();
    for entry in document.world().unwrap().entries() {
        for face in [0, 2] {
            let skin = entry
                .item
                .skin(entry.item.brush().unwrap().solid, Some(face));
            let file = match skin.unwrap().picture {
                Picture::Slot(slot) => tiles(files, world).get(slot - 1).copied(),
                Picture::Path(path) => files.find_asset(document, &path),
                Picture::Material(_) => None,
            };
            let bytes = file.map(|file| files.read(file).unwrap());
            looks.push(bytes.and_then(|bytes| TILES.iter().position(|it| **it == *bytes)));
        }
    }
    looks
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: proptest::test_runner::RngSeed::Fixed(15),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_change_of_a_tileset_changes_what_is_placed(
        steps in prop::collection::vec((0..4, 0..5usize, 0..6usize), 1..6),
    ) {
        let mut game = game(LINES, "");
        let before = looks(&game, PIT);
        prop_assert!(before.iter().all(Option::is_some));
        let world = game.file(PIT);
        let extra = game.file("Environment/extra.png");
        for (step, tile, other) in steps {
            let tiles = tiles(game.0.files(), PIT);
            let Some(&tile) = tiles.get(tile) else { continue };
            let name = ["A", "a", "zzz", "0", "b", "Stone"][other];
            // Only a name or a picture that is there already may be refused.
            let outcome = game.edit(|edit| match step {
                0 => tileset::reorder(edit, world, tile, other + 1),
                1 => tileset::remove(edit, world, tile),
                2 => tileset::rename(edit, world, tile, name),
                _ => tileset::add_copy(edit, world, extra),
            });
            prop_assert!(outcome.is_ok() || outcome.unwrap_err().0.contains("already"));
            prop_assert_eq!(&looks(&game, PIT), &before, "{}", game.text(PIT));
        }
        while game.0.undo().is_some() {}
        prop_assert_eq!(game.0.files().unsaved().len(), 0);
    }
}

#[test]
fn a_new_tile_goes_last_and_no_line_changes() {
    let mut game = game("add box 0 0 0 4 4 4 0 3\n", "");
    let (world, extra, last) = (game.file(PIT), game.file("extra"), game.file("zz.png"));
    game.edit(|edit| tileset::remove(edit, world, last))
        .unwrap();
    game.edit(|edit| tileset::add_copy(edit, world, extra))
        .unwrap();
    let files = game.0.files();
    assert_eq!(*files.read(tiles(files, PIT)[3]).unwrap(), *TILES[4]);
    assert!(!files.is_unsaved(world));

    let tile = game.file("a.png");
    for bad in ["", "../up", "two words", "a#b"] {
        assert!(
            game.edit(|edit| tileset::rename(edit, world, tile, bad))
                .is_err()
        );
    }
}

#[test]
fn carried_lines_look_the_same_with_no_tileset_and_with_another() {
    for has_tileset in [false, true] {
        let mut game = game(LINES, "");
        let (pit, yard) = (game.file(PIT), game.file(YARD));
        game.edit(|edit| {
            if has_tileset {
                tileset::start(edit, yard)?;
            }
            let text = carrying::carried(edit, edit.require(pit)?, edit.require(yard)?, LINES)?;
            ops::paste(edit, yard, &text)
        })
        .unwrap();
        assert_eq!(looks(&game, YARD), looks(&game, PIT));
        // The planks are the sixth of the starting tiles.
        assert_eq!(
            game.text(YARD).contains("2 2 2 0 6 facepy_texSlot=1"),
            has_tileset
        );
    }
}

#[test]
fn a_texture_is_replaced_however_it_is_named() {
    let mut game = game(
        LINES,
        "add box 0 0 0 1 1 1 tex=GameData/Worlds/Pit/oztex/tileset/b.png\n",
    );
    let (old, new) = (game.file("/b.png"), game.file("extra"));
    let swapped = |look: Option<usize>| if look == Some(2) { Some(4) } else { look };
    let expected: Vec<_> = looks(&game, PIT).into_iter().map(swapped).collect();

    let here = Replacement::of(game.0.files(), old, new, Some(game.file(PIT))).unwrap();
    assert_eq!(here.line_count(), 3);
    let all = Replacement::of(game.0.files(), old, new, None).unwrap();
    game.edit(|edit| all.commit(edit)).unwrap();
    assert_eq!(looks(&game, PIT), expected);
    assert_eq!(looks(&game, YARD), [Some(4); 2]);
}

#[test]
fn aligning_stops_at_the_budget_and_a_painted_face_says_that_it_is_over() {
    let lines: String = (0..120)
        .map(|x| format!("add box {x}0 0 0 8 2 4 0\n"))
        .collect();
    let mut game = game(&lines, "");
    let world = game.file(PIT);
    let entries = |game: &Game| {
        let world = game.0.files().get(world).unwrap().world().unwrap();
        let ids: Vec<_> = world.entries().iter().map(|it| it.id).collect();
        (ids, world.meters()[0].value, world.meters()[1].value)
    };
    let (ids, ..) = entries(&game);

    let aligned = treat(
        game.0.files(),
        world,
        &ids,
        Treatment::Align(Coverage::AllFaces),
    )
    .unwrap();
    game.edit(|edit| ops::replace(edit, world, &aligned.lines))
        .unwrap();
    let (_, calls, per_face) = entries(&game);
    assert!(calls <= 500 && per_face > 0 && !aligned.is_over_budget);
    assert_eq!(aligned.spared as u64, 120 - per_face);

    let tops = Treatment::Paint(Paint::of(game.file("extra")), Some(2));
    assert!(
        treat(game.0.files(), world, &ids, tops)
            .unwrap()
            .is_over_budget
    );
    let freed = treat(
        game.0.files(),
        world,
        &ids,
        Treatment::Align(Coverage::MainFace),
    )
    .unwrap();
    game.edit(|edit| ops::replace(edit, world, &freed.lines))
        .unwrap();
    assert_eq!(entries(&game).2, 0);
}

#[test]
fn a_new_world_and_a_new_zone_raise_no_problem() {
    let files = ozforge_core::starter::empty();
    let mut game = Game(Project::in_memory(files.iter().map(|it| (it.0.as_str(), &it.1))).unwrap());
    game.edit(|edit| {
        let world = structure::create_world(edit, "Dock")?;
        let pool = Bounds::between(glam::Vec3::splat(2.0), glam::Vec3::splat(4.0));
        placing::place(edit, world, Kind::Zone, None, pool)?;
        placing::place(edit, world, Kind::Zone, None, pool.map(|it| it + 3.0))
    })
    .unwrap();
    assert_eq!(game.rules(), [""; 0]);
    assert_eq!(tile_counts(&game), [16, 16]);
}

fn tile_counts(game: &Game) -> [usize; 2] {
    ["Dock", "Mission_01"].map(|it| tiles(game.0.files(), &PIT.replace("Pit", it)).len())
}

#[test]
fn only_an_arrival_on_the_start_follows_it() {
    let portals = "portal Yard 0 0 0 1 1 4 1 2 5 0\nportal Yard 4 0 0 5 1 4 9 2 5 0\n";
    let mut game = game(portals, "playerstart 1 2 3\n");
    let yard = game.file(YARD);
    let start = game.0.files().get(yard).unwrap().world().unwrap().entries()[0].id;
    game.edit(|edit| properties::set(edit, Target::item(yard, start), "position", Some("-4,2,0")))
        .unwrap();
    assert_eq!(game.text(PIT), portals.replace("4 1 2 5", "4 -4 2 2"));
}

#[test]
fn an_absolute_path_and_a_repeated_line_are_reported_and_fixed() {
    let lines = "add sph 0 0 9 1 tex=D:\\game\\GameData\\Environment\\extra.png\n\
                 add sph 0 5 9 1 tex=/home/kim/art/extra.png\nadd cyl 1 2 3\ncyl  1.0 2 3 # again\n";
    let mut game = game(lines, "");
    game.fix_all("missing-world-asset");
    game.fix_all("repeated-line");
    let expected = "add sph 0 0 9 1 tex=GameData/Environment/extra.png\n\
                    add sph 0 5 9 1 tex=GameData/Environment/extra.png\nadd cyl 1 2 3\n";
    assert_eq!(game.text(PIT), expected);
    let report = Report::of(game.0.files());
    assert!(
        report
            .all()
            .iter()
            .all(|it| it.problem.rule.name != "repeated-line")
    );
}
