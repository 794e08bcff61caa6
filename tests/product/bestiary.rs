//! The Bestiary tab, and `ozforge spar`.

use egui::{Key, Modifiers};
use ozforge_tests::{Driver, Scratch, Windowless};

use crate::arena::{GUN, GUN_FILE, POST, TEXT};
use crate::command::ozforge;

const BOMB: &str = "GameData/Monsters/bomb.monster.ron";

/// A post that is harmless, and a bomb that kills from anywhere before anyone can react.
fn scratch() -> Scratch {
    let post = TEXT.replace("range: (6, 8)", "range: (50, 60)");
    let bomb = TEXT
        .replace(r#""post""#, r#""bomb""#)
        .replace("range: (6, 8)", "range: (0, 60)")
        .replace(
            "damage: 50, startup: 0.6, active: 0.1",
            "damage: 100, startup: 0.1, active: 0.5",
        )
        .replace("(0.5, 0, 0)", "(40, 0, 0)");
    Scratch::with_files(&[(POST, post), (BOMB, bomb), (GUN_FILE, GUN.to_owned())])
}

#[test]
fn spar_prints_each_monsters_record_and_the_same_for_the_same_seed() {
    let scratch = scratch();
    let arguments = ["spar", POST, BOMB, "--bouts", "4", "--seed", "3", "--json"];
    let json = ozforge(&scratch, &arguments).exits(0).json();
    assert_eq!(json, ozforge(&scratch, &arguments).json());

    let [post, bomb] = &json["monsters"].as_array().unwrap()[..] else {
        panic!("{json}")
    };
    assert_eq!(
        (&post["id"], &post["wins"], &post["bouts"]),
        (&"post".into(), &0.into(), &4.into())
    );
    // A run of 3.4 to 8.4 m at 3.48 m/s, and three strikes of which the last lands after 0.95 s.
    assert!(
        (1.9..3.5).contains(&post["secondsToKill"].as_f64().unwrap()),
        "{post}"
    );
    assert!((post["attacks"][0]["escapeMargin"].as_f64().unwrap() - 0.6).abs() < 0.02);
    assert!(bomb["wins"] == 4 && bomb["secondsToKill"].is_null());
    let blast = serde_json::json!([{ "id": "jab", "thrown": 4, "landed": 4, "escapeMargin": 0.0 }]);
    assert_eq!(bomb["attacks"], blast);
}

#[test]
fn spar_refuses_what_it_cannot_run() {
    let scratch = scratch();
    ozforge(&scratch, &["spar", POST, "--weapon", "Gun", "--bouts", "1"]).exits(0);
    for flags in [
        ["--bouts", "0"],
        ["--bouts", "10001"],
        ["--weapon", "Spoon"],
        [GUN_FILE, "--json"],
    ] {
        ozforge(&scratch, &["spar", POST, flags[0], flags[1]]).exits(2);
    }
}

#[test]
fn the_bestiary_sorts_edits_in_place_and_replays_a_bout() {
    let scratch = scratch();
    let mut editor = Windowless::open(&scratch, Some(scratch.path("GameData")));
    editor.shortcut(Modifiers::COMMAND | Modifiers::SHIFT, Key::B);
    editor.find("Wins of bomb: 100%");
    editor.find("Share of hits of bomb: jab 100%: 20 of 20 landed");
    editor.find("Wins of post: 0%");
    let json = ozforge(&scratch, &["spar", POST, "--json"]).json();
    let secs = json["monsters"][0]["secondsToKill"].as_f64().unwrap();
    editor.find(&format!("To kill of post: {secs:.1} s"));
    editor.find_containing("post: threat 0.0, toughness");

    let is_post_first = |editor: &mut Windowless| {
        editor.find("Row post").rect.top() < editor.find("Row bomb").rect.top()
    };
    assert!(!is_post_first(&mut editor));
    editor.click("Sort by Wins");
    assert!(is_post_first(&mut editor));

    // Three more strikes take 1.25 s, with the frame that each waits for.
    editor.fill("Health of post", "120");
    editor.find_where("a longer time to kill", |it| {
        let figure = it
            .label
            .strip_prefix("To kill of post: ")
            .and_then(|it| it.strip_suffix(" s"));
        figure.is_some_and(|it| (it.parse::<f64>().unwrap() - secs - 1.25).abs() < 0.11)
    });
    editor.save();
    assert!(scratch.read(POST).contains("maxHealth: 120,"));

    editor.click("Row post");
    let bout = editor.find_containing("Replay bout 2: the bot wins");
    editor.click_at(bout.centre());
    for _ in 0..40 {
        editor.step(0.25);
    }
    editor.find(&format!(
        "The player wins after {}",
        bout.label.rsplit_once("after ").unwrap().1
    ));
}
