//! The welcome of a first run, and the three jobs that it starts.

use egui::{Key, Modifiers, PointerButton, vec2};
use ozforge_tests::{Driver, Scratch, Windowless};

const TITLE: &str = "Welcome to Ozforge";
const STARTER: &str = "Projects/Starter game";

fn first_run(scratch: &Scratch) -> Windowless {
    let mut editor = Windowless::open(scratch, None);
    editor.find(TITLE);
    editor
}

fn ask_for_it(editor: &mut Windowless) {
    editor.click("Help menu");
    editor.click("Help > Welcome");
    editor.find(TITLE);
}

fn starter_has(scratch: &Scratch, path: &str) -> bool {
    scratch.config_folder().join(STARTER).join(path).exists()
}

#[test]
fn only_a_first_run_that_names_nothing_is_welcomed_and_it_shows_a_world() {
    let scratch = Scratch::starter();
    let mut editor = first_run(&scratch);
    assert!(editor.shows("World viewport") && editor.shows("Sektor_01_SilentPines tab"));
    assert!(editor.shows("skitterer tab") && editor.shows("All saved"));
    assert!(!Windowless::open(&scratch, None).shows(TITLE));

    let scratch = Scratch::starter();
    assert!(!Windowless::open(&scratch, Some(scratch.root())).shows(TITLE));
    assert!(!Windowless::open(&scratch, None).shows(TITLE));
}

#[test]
fn settings_from_the_first_release_open_their_project_with_no_welcome() {
    let scratch = Scratch::starter();
    let root = format!("{:?}", scratch.root());
    let settings = include_str!("../released/b8089ed/settings.ron").replace("\"PROJECT\"", &root);
    std::fs::write(scratch.config_folder().join("settings.ron"), settings).unwrap();

    let mut editor = Windowless::open(&scratch, None);
    editor.find(&format!("Opened {}", scratch.root().display()));
    assert!(!editor.shows(TITLE));
}

#[test]
fn it_stays_while_one_looks_around_and_goes_at_anything_else() {
    let scratch = Scratch::blank();
    let mut editor = first_run(&scratch);
    let sky = editor.find("World viewport").at(0.3, 0.1);
    let aside = sky + vec2(60.0, 0.0);
    editor.drag_with(PointerButton::Secondary, Modifiers::NONE, sky, aside);
    assert!(editor.shows(TITLE));

    let ways_out: [fn(&mut Windowless); 4] = [
        |editor| editor.click("Close the welcome"),
        |editor| editor.press(Key::Escape),
        |editor| editor.click("skitterer tab"),
        |editor| editor.shortcut(Modifiers::COMMAND, Key::Num2),
    ];
    for leave in ways_out {
        leave(&mut editor);
        assert!(!editor.shows(TITLE));
        ask_for_it(&mut editor);
    }
}

#[test]
fn make_a_monster_ends_at_the_shelf() {
    let scratch = Scratch::blank();
    let mut editor = first_run(&scratch);
    editor.click("Make a monster");
    editor.fill("Monster id", "imp");
    editor.find("Horn piece");
    editor.save();
    assert!(starter_has(&scratch, "GameData/Monsters/imp.monster.ron"));
    assert!(!editor.shows(TITLE));
}

#[test]
fn build_a_level_ends_in_a_new_missions_world_with_the_room_tool_in_hand() {
    let scratch = Scratch::blank();
    let mut editor = first_run(&scratch);
    editor.click("Build a level");
    editor.find("New level after Sektor_01_SilentPines");
    editor.fill("New name", "Keep");
    editor.find("Tool: Room");
    editor.find("Portal Sektor_02_MegacityGrid icon");
    editor.save();
    assert!(starter_has(&scratch, "GameData/Worlds/Keep/World.ozone"));

    editor.shortcut(Modifiers::COMMAND, Key::Num2);
    editor.find("Mission Keep");
}

#[test]
fn a_level_can_be_built_in_a_project_with_no_campaign() {
    let scratch = Scratch::with_files(&[("GameData/Imp.cfg", "name=Imp\n")]);
    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    ask_for_it(&mut editor);
    editor.click("Build a level");
    editor.fill("New name", "Keep");
    editor.find("Tool: Room");
    editor.save();
    let world = scratch.read("GameData/Worlds/Keep/World.ozone");
    assert!(world.contains("playerstart"));
}

#[test]
fn open_your_game_opens_it_and_the_recent_projects_lead_back() {
    let scratch = Scratch::starter();
    let mut editor = first_run(&scratch);
    editor.click("Open your game");
    editor.fill("Folder", scratch.root().to_str().unwrap());
    editor.find(&format!("Opened {}", scratch.root().display()));

    ask_for_it(&mut editor);
    let starter = scratch.config_folder().join(STARTER);
    assert!(!editor.shows(scratch.root().to_str().unwrap()));
    editor.click(starter.to_str().unwrap());
    editor.find(&format!("Opened {}", starter.display()));
    assert!(!editor.shows(TITLE));
}
