//! Running the real game, for which a small program of ours stands in.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use egui::{Key, Modifiers};
use ozforge_tests::{Driver, RealWindow, Scratch, Windowless};

use crate::command::{command, ozforge};

const GAME: &str = env!("CARGO_BIN_EXE_stand-in-game");
const PIT: &str = "GameData/Worlds/Pit/World.ozone";
const SAVE: &str = "GameData/Saves/TF.sav";

fn project() -> Scratch {
    Scratch::with_files(&[
        (PIT, "add box 0 0 -0.5 20 1 20 0\nplayerstart 1 2 0\n"),
        (SAVE, "forty hours in"),
    ])
}

fn editor_that_knows_the_game(scratch: &Scratch) -> Windowless {
    let settings = format!("(game_program: Some({GAME:?}))");
    std::fs::write(scratch.config_folder().join("settings.ron"), settings).unwrap();
    Windowless::open(scratch, Some(scratch.path(PIT)))
}

/// Returns once the game has overwritten the saves.
fn start_staying(scratch: &Scratch) -> Child {
    scratch.write("stay", "");
    let mut run = command(scratch, &["run", ".", "--program", GAME]);
    let mut child = run.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap() == "loaded"));
    child
}

#[test]
fn the_command_starts_a_world_by_name_and_leaves_the_saves_as_they_were() {
    let scratch = project();
    let before = scratch.snapshot();

    let run = ozforge(&scratch, &["run", ".", "--world", "Pit", "--program", GAME]).exits(0);

    assert_eq!(
        run.stdout,
        "arguments: --world | Pit\nstart: playerstart 1 2 0\nloaded\n"
    );
    assert_eq!(before.diff(&scratch.snapshot()), []);
}

#[test]
fn a_worlds_name_is_never_a_flag_or_a_shell_command() {
    for (name, argument) in [
        ("--host", "GameData/Worlds/--host/World.ozone"),
        ("a b;$(touch x)", "a b;$(touch x)"),
    ] {
        let world = format!("GameData/Worlds/{name}/World.ozone");
        let scratch = Scratch::with_files(&[(&world, "playerstart 0 0 0\n")]);
        let run = ozforge(&scratch, &["run", &world, "--program", GAME]).exits(0);

        assert!(
            run.stdout
                .starts_with(&format!("arguments: --world | {argument}\n")),
            "{run:?}"
        );
        assert!(!scratch.path("x").exists() && !scratch.path("GameData/Saves").exists());
    }
}

#[test]
fn a_game_that_is_unknown_missing_or_failing_is_reported() {
    let scratch = project();
    ozforge(&scratch, &["run", "."]).refuses(&["--program"]);
    ozforge(&scratch, &["run", ".", "--program", "nowhere"]).refuses(&["nowhere", "did not start"]);
    ozforge(
        &scratch,
        &["run", ".", "--world", "Moon", "--program", GAME],
    )
    .refuses(&["no world `Moon`"]);

    scratch.write("fail", "");
    let run = ozforge(&scratch, &["run", ".", "--program", GAME]).exits(2);
    assert!(
        run.stdout.contains("no OpenGL 3.3") && run.stderr.contains("failed"),
        "{run:?}"
    );
    assert_eq!(scratch.read(SAVE), "forty hours in");
}

#[test]
fn a_second_run_is_refused_and_an_interruption_puts_the_saves_back() {
    let scratch = project();
    let mut first = start_staying(&scratch);
    ozforge(&scratch, &["run", ".", "--program", GAME]).refuses(&["already running"]);

    let interrupt = Command::new("sh")
        .args(["-c", &format!("kill -INT {}", first.id())])
        .status();
    assert!(interrupt.unwrap().success() && first.wait().unwrap().success());

    assert_eq!(scratch.read(SAVE), "forty hours in");
}

#[test]
fn after_a_kill_the_next_run_says_where_the_saved_game_is() {
    let scratch = project();
    let mut first = start_staying(&scratch);
    first.kill().unwrap();
    first.wait().unwrap();
    std::fs::remove_file(scratch.path("stay")).unwrap();

    let run = ozforge(&scratch, &["run", ".", "--program", GAME]).exits(0);

    let (_, folder) = run
        .stdout
        .lines()
        .next()
        .unwrap()
        .split_once(" is in ")
        .unwrap();
    assert_eq!(
        std::fs::read_to_string(format!("{folder}/TF.sav")).unwrap(),
        "forty hours in"
    );
}

#[test]
fn the_window_asks_for_the_program_once_saves_shows_the_output_and_stops_it() {
    let scratch = project();
    scratch.write("stay", "");
    let mut editor = Windowless::open(&scratch, Some(scratch.path(PIT)));
    editor.click("Player start, line 2");
    editor.fill("Position X", "5");

    editor.press(Key::F9);
    editor.fill("Program", GAME);
    editor.find("start: playerstart 5 2 0");
    editor.find("loaded");
    editor.shortcut(Modifiers::SHIFT, Key::F9);
    editor.wait_until("the game to stop", |it| !it.find("Stop the game").enabled);

    assert_eq!(scratch.read(SAVE), "forty hours in");
    std::fs::remove_file(scratch.path("stay")).unwrap();
    ozforge(&scratch, &["run", "."]).exits(0);
}

#[test]
fn running_from_the_camera_uses_a_copy_that_does_not_stay() {
    let scratch = project();
    let before = scratch.snapshot();
    let mut editor = editor_that_knows_the_game(&scratch);

    editor.shortcut(Modifiers::COMMAND, Key::F9);
    let start = editor.find_containing("start: playerstart").label;
    editor.wait_until("the game to end", |it| !it.find("Stop the game").enabled);

    // The camera looks at the floor's middle, and yaw 0 faces -Y.
    let numbers: Vec<f32> = start
        .split(' ')
        .filter_map(|word| word.parse().ok())
        .collect();
    let [x, y, z, yaw] = numbers[..] else {
        panic!("{start}")
    };
    let to_middle = glam::vec2(-x, -y).normalize();
    let facing = glam::vec2(yaw.to_radians().sin(), -yaw.to_radians().cos());
    assert!(z > 2.0 && to_middle.dot(facing) > 0.99, "{start}");
    assert_eq!(before.diff(&scratch.snapshot()), []);
}

#[test]
fn a_failure_shows_with_the_games_output() {
    let scratch = project();
    scratch.write("fail", "");
    let mut editor = editor_that_knows_the_game(&scratch);

    editor.press(Key::F9);

    editor.find_containing("The game failed");
    editor.find("no OpenGL 3.3");
}

#[test]
fn the_games_picture_is_taken_from_our_camera_and_shown_beside_our_view() {
    let scratch = project();
    drop(editor_that_knows_the_game(&scratch));
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(PIT)));
    let whole = editor.find("World viewport");
    editor.find("Player start icon");

    editor.find_file("Compare with the game");
    editor.find("Close the game's picture");

    let arguments = editor.find_containing("--shot-cam").label;
    let camera = arguments
        .split(" | ")
        .find(|argument| argument.contains(','))
        .unwrap();
    let pitch: f32 = camera.rsplit(',').next().unwrap().parse().unwrap();
    assert!(
        pitch < 0.0 && arguments.ends_with("--period"),
        "{arguments}"
    );
    assert!(editor.find("World viewport").rect.right() <= whole.centre().x + 1.0);
    let at = whole.at(0.75, 0.5);
    editor.wait_until("the game's picture", |it| {
        it.picture().get_pixel(at.x as u32, at.y as u32).0 == [200, 30, 160]
    });
    assert!(!editor.shows("Player start icon"));
}
