//! Edits that outlive a crash, and saves that outlive a failure.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use egui::{Key, Modifiers};
use ozforge_core::recovery::Recovery;
use ozforge_core::{Target, disk, properties};
use ozforge_tests::{Driver, Scratch, Windowless, rounds};

const IMP: &str = "GameData/Imp.cfg";

fn kept_files(scratch: &Scratch) -> usize {
    let entries = std::fs::read_dir(scratch.config_folder().join("recovery"))
        .into_iter()
        .flatten()
        .flatten();
    entries
        .filter(|entry| entry.path().extension().is_some_and(|it| it == "json"))
        .count()
}

#[test]
fn unsaved_edits_are_offered_back_but_not_while_their_editor_runs() {
    let scratch = Scratch::with_files(&[(IMP, "name=Imp\nspeed=1\n; a\n; b\ndamage=2\n")]);
    let open = || Windowless::open(&scratch, Some(scratch.path(IMP)));
    let mut editor = open();
    editor.fill("Speed", "3");
    editor.wait_until("the recovery file", |_| kept_files(&scratch) == 1);
    assert!(!open().shows("Restore them"));
    drop(editor);
    open().click("Not now");
    scratch.write(IMP, "name=Imp\nspeed=1\n; a\n; b\ndamage=8\n");
    let mut editor = open();
    editor.click("Restore them");
    editor.save();
    assert_eq!(
        (scratch.read(IMP).as_str(), kept_files(&scratch)),
        ("name=Imp\nspeed=3\n; a\n; b\ndamage=8\n", 0)
    );
}

#[test]
fn a_save_that_was_cut_short_is_completed_or_rolled_back() {
    for (answer, expected) in [
        ("Complete the save", "speed=2\n"),
        ("Roll it back", "speed=1\n"),
    ] {
        let paths = ["GameData/A.cfg", "GameData/B.cfg"];
        let scratch = Scratch::with_files(&paths.map(|path| (path, "speed=1\n")));
        let mut project = disk::open(&scratch.root()).unwrap().0;
        for file in paths.map(|path| project.files().find(path).unwrap()) {
            project
                .edit("Set", &[], |edit| {
                    properties::set(edit, Target::file(file), "speed", Some("2"))
                })
                .unwrap();
        }
        let mut recovery =
            Recovery::new(&scratch.config_folder().join("recovery"), &scratch.root());
        recovery
            .keep(project.files(), true)
            .and_then(|()| recovery.flush())
            .unwrap();
        scratch.write(paths[0], "speed=2\n");
        drop(recovery);
        Windowless::open(&scratch, Some(scratch.root())).click(answer);
        assert_eq!(
            (paths.map(|path| scratch.read(path)), kept_files(&scratch)),
            ([expected; 2].map(str::to_owned), 0)
        );
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_leaves_the_original_whole() {
    let text = format!("name=Imp\nspeed=1\n{}", "; padding\n".repeat(1000));
    let scratch = Scratch::with_files(&[(IMP, &text)]);
    let before = scratch.snapshot();
    // With the signal ignored, a write past the limit fails as it does on a full disk.
    let script = "trap '' XFSZ; ulimit -f 2; exec \"$0\" set GameData/Imp.cfg speed=2";
    let run = Command::new("sh")
        .args(["-c", script, crate::PROGRAM])
        .current_dir(scratch.root())
        .output()
        .unwrap();
    assert_eq!(run.status.code(), Some(2));
    assert!(
        String::from_utf8_lossy(&run.stderr).contains("Imp.cfg: File too large"),
        "{run:?}"
    );
    assert_eq!(before.diff(&scratch.snapshot()), []);
}

/// The project after `count` renames of its trigger, each of which moves one file and changes five.
fn generation(count: usize) -> BTreeMap<String, String> {
    let world = |n| {
        (
            format!("GameData/Worlds/W{n}/World.ozone"),
            format!(
                "{}trigger T{count} 0 0 0 4 4 4\n",
                "# padding\n".repeat(400)
            ),
        )
    };
    (0..4)
        .map(world)
        .chain([(
            format!("GameData/T{count}.ozls"),
            format!("entity \"T{count}\" : trigger {{\n}}\n"),
        )])
        .collect()
}

/// The texts of the project. A save that is killed leaves hidden temporary files, until the next.
fn on_disk(scratch: &Scratch) -> BTreeMap<String, String> {
    let snapshot = scratch.snapshot();
    let files = snapshot.files().filter(|(path, _)| !path.contains("/."));
    files
        .map(|(path, bytes)| (path.to_owned(), String::from_utf8(bytes.to_vec()).unwrap()))
        .collect()
}

/// The victim's part: answers any offer of recovery, then renames and saves until it is killed.
fn edit_until_killed(root: std::path::PathBuf, rolls_back: bool) -> ! {
    let mut editor = Windowless::of(move |ctx| {
        let mut editor =
            ozforge::window::Editor::new(ctx, root.with_file_name("config"), Some(root));
        move |ui: &mut egui::Ui| editor.ui(ui)
    });
    let answers = [
        "Restore them",
        if rolls_back {
            "Roll it back"
        } else {
            "Complete the save"
        },
    ];
    while let Some(answer) = answers.into_iter().find(|answer| editor.shows(answer)) {
        editor.click(answer);
    }
    editor.save();
    let def = editor
        .find_where("the def", |it| it.label.starts_with("GameData/T"))
        .label;
    editor.click(&def);
    for count in def
        .trim_matches(|letter: char| !letter.is_numeric())
        .parse::<usize>()
        .unwrap()..
    {
        println!("saved {count}");
        // The first time round this waits for the parent to look, and to close the pipe.
        std::io::stdin().lines().next();
        editor.press(Key::F2);
        editor.fill("New name", &format!("T{}", count + 1));
        editor.hold(Modifiers::COMMAND);
        println!("saving");
        editor.press(Key::S);
        editor.hold(Modifiers::NONE);
        editor.find("All saved");
    }
    unreachable!()
}

#[test]
fn killing_the_editor_never_tears_or_loses_a_file() {
    if let Ok(order) = std::env::var("OZFORGE_VICTIM") {
        edit_until_killed(order[1..].into(), order.starts_with('1'));
    }
    let first = generation(0);
    let scratch = Scratch::with_files(
        &first
            .iter()
            .map(|(path, text)| (path.as_str(), text))
            .collect::<Vec<_>>(),
    );
    let mut random = fastrand::Rng::with_seed(8);
    let mut acknowledged = 0;
    let mut mixed = 0;
    let kills = rounds(12, 200);
    // The renames of a save take well under a millisecond, so it may take extra kills to land among them.
    let mut kills_made = 0;
    while kills_made <= kills || mixed == 0 && kills_made < 200 {
        kills_made += 1;
        let mut command = Command::new(std::env::current_exe().unwrap());
        command
            .args(["killing_the_editor", "--nocapture", "--quiet"])
            .env(
                "OZFORGE_VICTIM",
                format!("{}{}", random.u8(0..2), scratch.root().display()),
            );
        let mut victim = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut said = BufReader::new(victim.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap);
        let count_in = |line: String| line.strip_prefix("saved ")?.parse::<usize>().ok();
        let recovered = said.find_map(count_in).expect("the editor should recover");
        assert!(
            (acknowledged..=acknowledged + 1).contains(&recovered),
            "{recovered} after {acknowledged}"
        );
        assert_eq!(on_disk(&scratch), generation(recovered));
        assert_eq!(
            scratch.snapshot().files().count(),
            first.len(),
            "a temporary file outlived the recovery"
        );
        drop(victim.stdin.take());
        // A third of the kills land while editing, and the rest just as the first file of a save changes.
        if random.u8(0..3) == 0 {
            std::thread::sleep(Duration::from_millis(random.u64(0..400)));
        } else {
            said.find(|line| line == "saving");
            let started = Instant::now();
            let next = scratch.path(format!("GameData/T{}.ozls", recovered + 1));
            while !next.exists() && started.elapsed() < Duration::from_secs(5) {
                std::thread::yield_now();
            }
            std::thread::sleep(Duration::from_micros(random.u64(0..4).pow(5)));
        }
        victim.kill().and_then(|()| victim.wait()).unwrap();
        acknowledged = said.filter_map(count_in).last().unwrap_or(recovered);
        let (left, [old, new]) = (
            on_disk(&scratch),
            [acknowledged, acknowledged + 1].map(generation),
        );
        for (path, text) in &left {
            assert!(
                [&old, &new].iter().any(|it| it.get(path) == Some(text)),
                "{path} is torn"
            );
        }
        assert!(left.len() >= old.len(), "a file is lost: {:?}", left.keys());
        mixed += usize::from(left != old && left != new);
    }
    println!("{mixed} of {kills_made} kills fell between two files of a save");
    assert!(mixed > 0, "no kill fell within a save");
}
