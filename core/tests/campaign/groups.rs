//! Groups and prefabs, as text before and text after.

use glam::{Vec3, vec3};
use ozforge_core::ozone::arranging::{self, Array};
use ozforge_core::ozone::grouping::{self, Gathering, Unit};
use ozforge_core::ozone::{Item, ops, prefabs};
use ozforge_core::{Document, Edit, FileId, ItemId, Project, Refusal, inspect};
use proptest::prelude::*;

use crate::arranging::{assert_same_texel, texel};

const WORLD: &str = "GameData/Worlds/W/World.ozone";
const OTHER: &str = "GameData/Worlds/V/World.ozone";
const PREFAB: &str = "GameData/Prefabs/Lamp.prefab";
const LAMP: &str =
    "# @group Lamp\nadd box 4 0 2 1 4 1 0\nlight point 5 0 5 255 220 160 1 14\n# @end\n";

struct Game(Project);

impl Game {
    fn of(text: &str) -> Self {
        Self(Project::in_memory([(WORLD, text), (OTHER, "")]).unwrap())
    }

    fn file(&self, path: &str) -> FileId {
        self.0.files().find(path).unwrap()
    }

    fn document(&self, path: &str) -> &Document {
        self.0.files().get(self.file(path)).unwrap()
    }

    fn text(&self, path: &str) -> String {
        String::from_utf8(self.document(path).bytes().to_vec()).unwrap()
    }

    fn ids(&self, places: &[usize]) -> Vec<ItemId> {
        let entries = self.document(WORLD).world().unwrap().entries();
        places.iter().map(|&place| entries[place].id).collect()
    }

    fn edit(
        &mut self,
        build: impl FnOnce(&mut Edit<'_>, FileId) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let file = self.file(WORLD);
        self.0.edit("Test", &[], |edit| build(edit, file)).map(drop)
    }

    fn change(
        &mut self,
        places: &[usize],
        change: impl Fn(&arranging::Lines) -> Result<arranging::Lines, Refusal>,
    ) {
        let world = self.document(WORLD).world().unwrap();
        let line = |&place: &usize| {
            (
                world.entries()[place].id,
                world.entries()[place].item.clone(),
            )
        };
        let lines = change(&places.iter().map(line).collect()).unwrap();
        self.edit(|edit, file| ops::replace(edit, file, &lines))
            .unwrap();
    }

    fn place_lamp(&mut self, world: &str, at: Vec3) {
        let (world, prefab) = (self.file(world), self.file(PREFAB));
        self.edit(|edit, _| prefabs::place(edit, world, prefab, at))
            .unwrap();
    }

    fn with_prefab() -> Self {
        let mut game = Self::of(LAMP);
        game.edit(|edit, file| prefabs::save(edit, file, 0, "Lamp"))
            .unwrap();
        game
    }
}

fn item(line: &str) -> Item {
    Item::read(line.as_bytes()).unwrap()
}

#[test]
fn grouping_says_what_the_game_would_notice() {
    for (text, noticed) in [
        (
            "pickup A 0 0 0\npickup B 0 0 0\npickup C 0 0 0\n",
            Some("pickups"),
        ),
        (
            "add box 0 0 0 4 4 4 0\nsub box 0 0 0 9 2 2 0\nadd box 0 0 1 4 4 4 0\n",
            Some("carves"),
        ),
        (
            "add box 0 0 0 4 4 4 0\nsub box 0 0 0 9 2 2 0\nadd box 50 0 0 4 4 4 0\n",
            None,
        ),
        ("npc A 0 0 0\nplayerstart 1 0 0\nplayerstart 2 0 0\n", None),
    ] {
        let mut game = Game::of(text);
        let gathering = Gathering::of(game.document(WORLD), &game.ids(&[0, 2])).unwrap();
        assert_eq!(gathering.side_effect.is_some(), noticed.is_some(), "{text}");
        assert!(
            gathering
                .side_effect
                .unwrap_or_default()
                .contains(noticed.unwrap_or_default())
        );

        game.edit(|edit, file| gathering.group(edit, file, "G"))
            .unwrap();
        if text.contains("playerstart") {
            assert_eq!(
                game.text(WORLD),
                "playerstart 1 0 0\n# @group G\nnpc A 0 0 0\nplayerstart 2 0 0\n# @end\n"
            );
        }
    }
}

#[test]
fn new_lines_stay_out_of_groups_and_copies_keep_theirs() {
    let mut game = Game::of(LAMP);
    game.edit(|edit, file| ops::add(edit, file, &[item("add box 9 9 9")]))
        .unwrap();
    assert_eq!(game.text(WORLD), format!("{LAMP}add box 9 9 9\n"));

    let mut game = Game::of(LAMP);
    let ids = game.ids(&[0, 1]);
    assert_eq!(
        ops::as_text(game.document(WORLD).world().unwrap(), &ids),
        LAMP
    );
    let array = Array::Line {
        step: Vec3::Y,
        count: 2,
    };
    let copy = LAMP.replace("4 0 2", "4 1 2").replace("5 0 5", "5 1 5");
    game.edit(|edit, file| ops::repeat(edit, file, &ids, array))
        .unwrap();
    game.edit(|edit, file| ops::duplicate(edit, file, &ids, Vec3::Y))
        .unwrap();
    game.edit(|edit, file| ops::paste(edit, file, &copy))
        .unwrap();
    game.edit(|edit, file| ops::delete(edit, file, &ids))
        .unwrap();
    assert_eq!(game.text(WORLD), copy.repeat(3));

    let mut game = Game::of(LAMP);
    let pole = game.ids(&[0]);
    game.edit(|edit, file| ops::duplicate(edit, file, &pole, Vec3::X))
        .unwrap();
    assert_eq!(
        game.text(WORLD),
        LAMP.replace("# @end", "add box 5 0 2 1 4 1 0\n# @end")
    );
}

#[test]
fn a_group_goes_with_its_last_item_and_cannot_enter_itself() {
    let text = "# @group A\n# @group B\nnpc X 0 0 0\n# @end\nnpc Y 0 0 0\n# @end";
    let mut game = Game::of(text);
    let items = inspect::meaning(game.document(WORLD)).unwrap();
    assert_eq!(
        [&items["items"][0]["group"], &items["items"][1]["group"]],
        ["B", "A"]
    );
    assert!(Gathering::moving(game.document(WORLD), &[Unit::Group(0)], Some(1)).is_err());

    let out = Gathering::moving(game.document(WORLD), &[Unit::Item(0)], None).unwrap();
    game.edit(|edit, file| out.relocate(edit, file)).unwrap();
    assert_eq!(
        game.text(WORLD),
        "# @group A\nnpc Y 0 0 0\n# @end\nnpc X 0 0 0"
    );
}

#[test]
fn a_marker_that_is_amiss_is_a_problem_and_stops_group_edits() {
    for text in ["# @group A\nnpc X 0 0 0\n", "npc X 0 0 0\n# @end\n"] {
        let mut game = Game::of(text);
        let problems = game.document(WORLD).problems();
        assert!(
            matches!(&problems[..], [it] if it.rule.name == "group-marker" && it.fix.is_some())
        );
        assert!(
            Gathering::of(game.document(WORLD), &game.ids(&[0]))
                .unwrap_err()
                .0
                .contains("# @end")
        );
        assert!(
            game.edit(|edit, file| grouping::add_group(edit, file, "B", &[item("npc Y 0 0 0")]))
                .is_err()
        );
        assert_eq!(game.text(WORLD), text);
    }
    assert!(
        Game::of("")
            .edit(|edit, file| ops::paste(edit, file, "# @group A\nnpc X 0 0 0\n"))
            .is_err()
    );
}

#[test]
fn a_name_cannot_leave_its_line_or_its_folder() {
    let mut game = Game::of(LAMP);
    for name in [
        "",
        "a\nnpc X 0 0 0",
        "a @prefab=\"B\" at=0,0,0 turn=0",
        &"x".repeat(81),
    ] {
        assert!(
            game.edit(|edit, file| grouping::rename(edit, file, 0, name))
                .is_err()
        );
    }
    for name in ["", "../up", "a\"b", "CON"] {
        assert!(
            game.edit(|edit, file| prefabs::save(edit, file, 0, name))
                .is_err()
        );
    }
    assert_eq!(game.text(WORLD), LAMP);
}

#[test]
fn headings_are_read_from_banners_and_prose() {
    let text = "# ====\n# Geometry\n# ====\n\n#\n# Deck: a slab,\n# 3 deep.\nadd box 0 0 0\n# --- pickups ---\n#\n# add box 1 2 3\n# @group A\n# @end\n";
    let game = Game::of(text);
    let headings = game
        .document(WORLD)
        .world()
        .unwrap()
        .headings(text.as_bytes());
    let read: Vec<_> = headings
        .iter()
        .map(|it| (it.title.as_str(), it.is_banner))
        .collect();
    assert_eq!(
        read,
        [("Geometry", true), ("Deck", false), ("pickups", true)]
    );
}

#[test]
fn an_update_reaches_every_instance_in_its_own_place_and_turn_in_one_step() {
    let mut game = Game::with_prefab();
    assert_eq!(
        game.text(PREFAB),
        "# @prefab 1\nadd box 0 0 2 1 4 1 0\nlight point 1 0 5 255 220 160 1 14\n"
    );
    game.place_lamp(OTHER, vec3(-3.0, 0.0, 1.0));
    let ids = game.ids(&[0, 1]);
    game.edit(|edit, file| ops::duplicate(edit, file, &ids, Vec3::Y * 10.0))
        .unwrap();
    game.change(&[2, 3], |lines| {
        arranging::turned(lines, vec3(4.0, 10.0, 0.0), 90.0)
    });
    game.change(&[1], |lines| arranging::moved(lines, Vec3::X));

    let before = [WORLD, OTHER, PREFAB].map(|path| game.text(path));
    game.edit(|edit, file| prefabs::update_all(edit, file, 0))
        .unwrap();
    // A turn of 90° takes +X to -Y.
    let turned = "# @group Lamp @prefab=\"Lamp\" at=4,10,0 turn=90\nadd box 4 10 2 1 4 1 90\nlight point 4 8 5 255 220 160 1 14\n# @end\n";
    assert!(game.text(WORLD).ends_with(turned), "{}", game.text(WORLD));
    assert!(game.text(OTHER).contains("light point -1 0 6 "));

    game.0.undo();
    assert_eq!([WORLD, OTHER, PREFAB].map(|path| game.text(path)), before);
}

#[test]
fn a_prefab_cannot_hold_itself() {
    let mut game = Game::with_prefab();
    game.place_lamp(WORLD, Vec3::ZERO);
    let refusal = Gathering::moving(game.document(WORLD), &[Unit::Group(1)], Some(0)).unwrap_err();
    assert!(refusal.0.contains("cannot hold itself"));

    let opening = "# @group L @prefab=\"Lamp\" at=0,0,0 turn=0\n";
    let mut game = Game::of(&format!("{opening}{opening}npc X 0 0 0\n# @end\n# @end\n"));
    for group in [0, 1] {
        let refusal = game
            .edit(|edit, file| prefabs::update_all(edit, file, group))
            .unwrap_err();
        assert!(refusal.0.contains("cannot hold itself"));
    }
}

#[test]
fn instances_follow_a_rename_and_outlive_a_deletion() {
    let mut game = Game::with_prefab();
    let prefab = game.file(PREFAB);
    game.edit(|edit, _| prefabs::rename(edit, prefab, "Street lamp"))
        .unwrap();
    assert!(
        game.text(WORLD)
            .contains("@prefab=\"Street lamp\" at=4,0,0")
    );
    game.edit(|edit, _| prefabs::delete(edit, prefab)).unwrap();
    assert_eq!(game.text(WORLD), LAMP);
}

#[test]
fn an_update_reaches_instances_inside_other_prefabs() {
    let mut game = Game::with_prefab();
    let ids = game.ids(&[0, 1]);
    let bench = [item("add box 4 2 0.5 1 1 3 0")];
    game.edit(|edit, file| grouping::group_with(edit, file, "Stop", &ids, &bench))
        .unwrap();
    game.edit(|edit, file| prefabs::save(edit, file, 0, "Stop"))
        .unwrap();
    game.change(&[1], |lines| arranging::moved(lines, Vec3::Z));
    game.edit(|edit, file| prefabs::update_all(edit, file, 1))
        .unwrap();
    assert!(
        game.text("GameData/Prefabs/Stop.prefab")
            .contains(" 6 255 220 160")
    );
}

#[test]
fn an_instance_keeps_its_picture_in_another_world_and_its_texture_in_line() {
    let wall = "add box 0 0 2 8 4 1 0 2 uvScaleU=0.125 uvScaleV=0.0625 uvOffsetU=0 uvOffsetV=0";
    let tile = "GameData/Worlds/W/oztex/tileset/2.png";
    let text = format!("# @group Lamp\n{wall}\n# @end\n");
    let files = [
        (WORLD, &*text),
        (OTHER, ""),
        ("GameData/Worlds/W/oztex/tileset/1.png", "1"),
        (tile, "2"),
    ];
    let mut game = Game(Project::in_memory(files).unwrap());
    game.edit(|edit, file| prefabs::save(edit, file, 0, "Lamp"))
        .unwrap();
    game.place_lamp(OTHER, Vec3::ZERO);
    game.place_lamp(WORLD, Vec3::X);
    game.edit(|edit, file| prefabs::update_all(edit, file, 0))
        .unwrap();
    assert!(game.text(OTHER).contains(tile), "{}", game.text(OTHER));
    assert!(!game.text(WORLD).contains("tex="), "{}", game.text(WORLD));

    let copy = &game.document(WORLD).world().unwrap().entries()[1].item;
    let [found, expected] =
        [copy, &item(wall)].map(|it| texel(it, vec3(2.0, 0.5, 1.0), Vec3::Y).unwrap());
    assert_same_texel(found, expected);
}

#[test]
fn an_update_keeps_each_instances_path_nodes_its_own() {
    let mut game =
        Game::of("# @group Lamp\nPathNode a 0 0 0 next=b\nPathNode b 4 0 0 next=a\n# @end\n");
    game.edit(|edit, file| prefabs::save(edit, file, 0, "Lamp"))
        .unwrap();
    game.place_lamp(WORLD, vec3(2.0, 9.0, 0.0));
    game.change(&[1], |lines| arranging::moved(lines, Vec3::X));
    game.edit(|edit, file| prefabs::update_all(edit, file, 0))
        .unwrap();
    let nodes = "PathNode a_2 0 9 0 next=b_2\nPathNode b_2 5 9 0 next=a_2\n";
    assert!(game.text(WORLD).contains(nodes), "{}", game.text(WORLD));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn grouping_loses_no_line_and_no_id(
        picks in prop::collection::vec(prop::collection::btree_set(0..7_usize, 1..5), 1..5),
        ending in prop::sample::select(vec!["\n", "\r\n"]),
        mark in prop::sample::select(vec!["", "\u{FEFF}"]),
        is_ended: bool,
    ) {
        let lines = ["add box 0 0 0", "# Note", "pickup A 1 0 0", "\tnpc N 2 0 0", "pickup B 3 0 0", "", "add box 4 0 0", "pickup C 5 0 0", "npc M 6 0 0"];
        let text = format!("{mark}{}{}", lines.join(ending), if is_ended { ending } else { "" });
        let mut game = Game::of(&text);
        let ids = game.ids(&[0, 1, 2, 3, 4, 5, 6]);
        let pickups = |text: &str| -> Vec<String> {
            text.lines().filter(|it| it.contains("pickup")).map(|it| it.trim_start_matches(mark).to_owned()).collect()
        };

        for pick in &picks {
            let picked: Vec<ItemId> = pick.iter().map(|&it| ids[it]).collect();
            let before = game.text(WORLD);
            let gathering = Gathering::of(game.document(WORLD), &picked).unwrap();
            game.edit(|edit, file| gathering.group(edit, file, "G")).unwrap();
            prop_assert_eq!(gathering.side_effect.is_none(), pickups(&before) == pickups(&game.text(WORLD)));
            let units = game.document(WORLD).world().unwrap().units(&picked);
            prop_assert!(matches!(units[..], [Unit::Group(_)]), "{}", game.text(WORLD));
        }

        let all: Vec<usize> = (0..game.document(WORLD).world().unwrap().groups().len()).collect();
        game.edit(|edit, file| grouping::ungroup(edit, file, &all)).unwrap();
        let sorted = |text: &str| {
            let mut lines: Vec<String> = text.strip_prefix(mark).unwrap().split(ending).map(str::to_owned).collect();
            lines.sort();
            lines
        };
        prop_assert_eq!(sorted(&game.text(WORLD)), sorted(&text));
        while game.0.undo().is_some() {}
        prop_assert_eq!(game.text(WORLD), text);
        prop_assert_eq!(game.ids(&[0, 1, 2, 3, 4, 5, 6]), ids);
    }
}
