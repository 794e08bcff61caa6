//! The tour of the manual, followed word for word in the real window. It also takes the tour's pictures.

mod page;

use egui::{Key, Modifiers, Pos2, vec2};
use ozforge_tests::{Driver, RealWindow, Scratch, Snapshot};

use crate::command::ozforge;
use page::Reader;

const WELCOME: &str = "Welcome to Ozforge";
const MISSION: &str = "Sektor_04_Vault";
const CITY: &str = "Sektor_02_MegacityGrid";
/// Ten seconds of play.
const STEPS_OF_LOOKING_AROUND: u32 = 600;

#[test]
fn the_tour_is_true_word_for_word() {
    let scratch = Scratch::blank();
    let mut reader = Reader::new(RealWindow::open(crate::PROGRAM, &scratch, None));
    let game = scratch.config_folder().join("Projects/Starter game");
    let at_first = Snapshot::of(&game);

    start(&mut reader);
    let portal = draw_a_room(&mut reader);
    lock_it(&mut reader, portal);
    play(&mut reader);
    prove_the_campaign(&mut reader);
    make_a_monster(&mut reader);
    fight(&mut reader);

    reader.read("Nothing has been written to disk yet.");
    assert_eq!(at_first.diff(&Snapshot::of(&game)), []);
    let window = reader.read("Ctrl+Z undoes any of it, step by step, and Ctrl+S saves it.");
    window.undo();
    window.wait_until("the sting to go", |it| !it.shows("Attack sting"));
    window.shortcut(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    window.find("Attack sting");
    window.save();
    assert!(game.join("GameData/Monsters/stinger.monster.ron").exists());
    let report = ozforge(&scratch, &["check", game.to_str().unwrap(), "--json"]);
    let problems = report.exits(0).json()["problems"].clone();
    let rules: Vec<_> = problems
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["rule"])
        .collect();
    assert_eq!(rules, ["no-objectives"]);

    let window = reader.read("**File > Open folder** takes your own `GameData`.");
    let own = Scratch::with_files(&[("GameData/Imp.cfg", "name=Imp\n")]);
    choose(window, "File", "Open folder…");
    window.fill("Folder", own.path("GameData").to_str().unwrap());
    window.find(&format!("Opened {}", own.root().display()));

    reader.read("Read on in [Building a level](building.md), [Recipes](recipes.md),");
    reader.read("[Proving missions](proofs.md), [Building a body](bodies.md),");
    reader.read("[Animating](animating.md) and [The arena](arena.md).");
    reader.finish();
}

fn choose(window: &mut RealWindow, menu: &str, item: &str) {
    window.click(&format!("{menu} menu"));
    window.click(&format!("{menu} > {item}"));
}

/// How many pixels of the widget have a colour that `fits`.
fn count_pixels(window: &mut RealWindow, label: &str, fits: impl Fn([i32; 3]) -> bool) -> usize {
    let rect = window.find(label).rect;
    let picture = window.picture();
    let pixels = picture.enumerate_pixels();
    pixels
        .filter(|(x, y, _)| rect.contains(Pos2::new(*x as f32, *y as f32)))
        .filter(|(_, _, pixel)| fits(pixel.0.map(i32::from)))
        .count()
}

fn start(reader: &mut Reader) {
    reader.read(
        "You will build a level, prove that it can be finished, make a monster and watch it fight.",
    );
    reader.read("[Terms](terms.md) explains the words.");
    let window =
        reader.read("Start the editor. A first run opens the starter game, with a welcome.");
    window.find(WELCOME);
    window.find("Sektor_01_SilentPines tab");

    let window = reader.read("On a later run, Help > Welcome brings that back.");
    window.click("Close the welcome");
    window.wait_until("the welcome to go", |it| !it.shows(WELCOME));
    choose(window, "Help", "Welcome");
    window.find(WELCOME);
    window.find("No problems");
    window.wait_until_at_rest();
    reader.picture("tour-welcome");
}

/// Returns where the portal is on screen. The reader aims by eye, and the test from there.
fn draw_a_room(reader: &mut Reader) -> Pos2 {
    let window = reader
        .read("Click **Build a level**, type `Vault` after the proposed prefix and press Enter.");
    window.click("Build a level");
    window.find_containing("files, in one undo step");
    window.type_text("Vault");
    window.press(Key::Enter);

    let window = reader.read("A new mission opens, with the Room tool in hand.");
    window.find(&format!("{MISSION} tab"));
    window.find("Tool: Room");
    let window =
        reader.read("Its yard has a blue player start, and a pink portal to the next mission.");
    window.find("Player start icon");
    window.wait_until_at_rest();
    let portal = window.find(&format!("Portal {CITY} icon")).centre();

    let window =
        reader.read("Drag on the ground from corner to corner of a room around the portal.");
    window.drag(portal + vec2(73.0, 28.0), portal + vec2(-104.0, 59.0));
    window.find("Add a room");

    let window = reader.read("Press Shift+F8 to prove the level.");
    window.shortcut(Modifiers::SHIFT, Key::F8);
    let window = reader.read(
        "The Routes panel says that no way leads to the portal, since you have walled it in.",
    );
    let verdict = window.find_containing(&format!("{MISSION}: no way leads"));
    assert!(verdict.label.contains(&format!("to Portal {CITY}")));
    portal
}

fn lock_it(reader: &mut Reader, portal: Pos2) {
    let window = reader
        .read("Press D and click the wall straight ahead of the player start, to cut a doorway.");
    window.press(Key::D);
    window.click_at(portal + vec2(-52.0, 53.0));
    window.find("Cut an opening");

    let window = reader.read("Choose **Build > Recipe: a gate with a key**.");
    choose(window, "Build", "Recipe: a gate with a key");
    let window = reader.read(
        "Click the floor in the doorway, click a place in the yard for the key, and press Enter.",
    );
    window.click_at(portal + vec2(-50.0, 78.0));
    window.click_at(portal + vec2(36.0, 173.0));
    window.find("Recipe name");
    window.press(Key::Enter);
    let window = reader.read("That writes the gate, the key and their scripts.");
    window.find("Pickup Gate_Key icon");
    window.find_containing("Trigger Trigger_Gate, line");

    let window = reader.read("Press Esc to select nothing, and Shift+F8 again.");
    window.press(Key::Escape);
    window.find_containing("Click something in the viewport");
    window.shortcut(Modifiers::SHIFT, Key::F8);
    window.find_containing(&format!("{MISSION}: completes"));

    let window = reader.read("The ground that a player can reach turns green,");
    window.wait_until_at_rest();
    let is_green = |[red, green, blue]: [i32; 3]| green > red + 30 && green > blue + 5;
    assert!(count_pixels(window, "World viewport", is_green) > 20_000);
    let window = reader.read("and a yellow route leads to the key, the gate and the portal.");
    let is_yellow = |[red, green, blue]: [i32; 3]| red > 200 && green > 200 && blue < 110;
    assert!(count_pixels(window, "World viewport", is_yellow) > 300);
    window.find("1. Collect Gate_Key");
    window.find("2. Enter Trigger_Gate");
    window.find(&format!("3. Take the portal to {CITY}"));
    reader.picture("tour-level");
    reader.close_up_of_viewport("level", "World viewport");
}

fn steps_played(window: &mut RealWindow) -> u32 {
    window.wait_for("the count of steps", |window| {
        let mut widgets = window.widgets().into_iter();
        widgets.find_map(|it| it.label.strip_prefix("Step ")?.parse().ok())
    })
}

/// Plays on until `is_over`, which takes long on a slow machine. The player must stay unhurt.
fn play_until(window: &mut RealWindow, mut is_over: impl FnMut(&mut RealWindow) -> bool) {
    let first = steps_played(window);
    while !is_over(window) {
        let steps = steps_played(window);
        assert!(
            steps < first + 3 * STEPS_OF_LOOKING_AROUND,
            "the play leads nowhere"
        );
        window.wait_until("the next step", |it| steps_played(it) != steps);
        window.find("Health 100");
    }
}

fn play(reader: &mut Reader) {
    let window =
        reader.read("Press F5, and hold W to walk to the gate. It says that it is locked.");
    window.press(Key::F5);
    window.set_key(Key::W, true);
    play_until(window, |it| it.shows("It is locked. Find the key."));
    window.set_key(Key::W, false);

    let window = reader.read("Press Ctrl+F8 to watch the proved route instead.");
    window.shortcut(Modifiers::COMMAND, Key::F8);
    let window = reader.read("The player fetches the key, passes the gate and arrives unhurt in the next mission's city.");
    play_until(window, |it| it.shows(&format!("{CITY} tab")));
    let arrival = steps_played(window);
    play_until(window, |it| {
        steps_played(it) > arrival + STEPS_OF_LOOKING_AROUND
    });
    reader.picture("tour-play");

    let window = reader.read("Press Shift+F5 to stop.");
    window.shortcut(Modifiers::SHIFT, Key::F5);
    window.find("Not playing");
}

fn prove_the_campaign(reader: &mut Reader) {
    let window =
        reader.read("Press Ctrl+2 for the campaign, where your mission is the second card.");
    window.shortcut(Modifiers::COMMAND, Key::Num2);
    let tops = ["Sektor_01_SilentPines", MISSION, CITY]
        .map(|name| window.find(&format!("Mission {name}")).rect.top());
    assert!(tops.is_sorted());

    let window = reader.read("Press F8 to prove all 15 missions.");
    window.press(Key::F8);
    while window.shows("Cancel the proof") {
        window.idle();
    }
    window.find("15 of 15 can be finished");
    let window = reader
        .read("The chart under the cards shows the enemies, damage and healing along the way.");
    let pacing = window.find_containing("Pacing of Sektor_01_SilentPines:");
    assert!(
        ["enemies", "damage", "healing"]
            .iter()
            .all(|it| pacing.label.contains(it))
    );
    window.wait_until_at_rest();
    reader.picture("tour-campaign");

    reader.window.hover("Campaign graph");
    reader.window.shortcut(Modifiers::COMMAND, Key::M);
    reader.window.wait_until_at_rest();
    reader.close_up_of_graph("graph");
    reader.window.shortcut(Modifiers::COMMAND, Key::M);
}

fn make_a_monster(reader: &mut Reader) {
    let window = reader.read(
        "Choose **File > New monster**, click **Bare body**, type `stinger` and press Enter.",
    );
    choose(window, "File", "New monster…");
    window.click("Bare body");
    window.type_text("stinger");
    window.press(Key::Enter);
    window.find("stinger tab");

    let window = reader.read("On the shelf, click **Insect leg** three times, for six legs.");
    for _ in 0..3 {
        window.click("Insect leg piece");
    }
    let window = reader.read("Click **Curled tail**, **Stinger** and **Fit colliders**.");
    window.click("Curled tail piece");
    window.click("Stinger piece");
    window.click("Fit colliders to the body");
    window.find("Fit colliders");
    window.wait_until_at_rest();
    reader.picture("tour-body");
    reader.close_up_of_viewport("creature", "Monster viewport");

    let window = reader.read("Press G and click **Generate all**, and it walks.");
    window.press(Key::G);
    window.click("Generate all");
    let before = window.find("Playhead").value;
    window.wait_until("the walk", |it| it.find("Playhead").value != before);

    let window = reader.read("Under New attack, choose **tail-1** and click **Thrust**.");
    window.click("Limb to strike with");
    window.click("Choose tail-1");
    window.click("Generate thrust");
    let window = reader
        .read("The tail stings over its back, and a label says on which frame it hits the dummy.");
    window.find_containing("Dummy: sting hits on frame");
}

fn shows_part(window: &mut RealWindow, text: &str) -> bool {
    window.widgets().iter().any(|it| it.label.contains(text))
}

fn fight(reader: &mut Reader) {
    let window = reader.read("Click **Arena**, and then **Bot**.");
    window.click("Open the arena");
    window.click("Bot");
    let window = reader.read("The bot fights your monster and wins, and the log lists each blow.");
    while window.shows("Pause") {
        window.idle();
    }
    window.find_containing("The player wins after");
    let blow = window.find_containing("Strike hits");
    let is_attacked = ["bite", "sting"].iter().any(|attack| {
        ["hits", "misses", "is dodged"]
            .iter()
            .any(|result| shows_part(window, &format!("{attack} {result}")))
    });
    assert!(is_attacked, "the monster never attacks");
    window.click_at(blow.centre());

    let window = reader.read(
        "To fight it yourself, click **Bot** again, then Restart (the round arrow) and **Fight**.",
    );
    window.wait_until_at_rest();
    reader.read("WASD runs, Enter strikes and Shift dodges.");
    reader.picture("tour-arena");

    let window = &mut reader.window;
    window.click("Bot");
    window.click("Restart");
    window.click("Fight");
    window.press(Key::Enter);
    window.find("Strike falls short");
    window.press(Key::Escape);
}
