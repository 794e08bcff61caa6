//! An original monster, from nothing to one that walks and fights, in the real window.

#[path = "../../core/tests/common/walkers.rs"]
#[allow(dead_code)]
mod walkers;

use egui::Key;
use ozforge_core::monster::MonsterRig;
use ozforge_tests::{Driver, RealWindow, Scratch};

use crate::command::ozforge;
use crate::posing::saved_monster;

/// Counts what a designer does: each click, key press and typed word.
struct Designer {
    window: RealWindow,
    actions: usize,
}

impl Designer {
    fn click(&mut self, labels: &[&str]) {
        for label in labels {
            self.window.click(label);
            self.actions += 1;
        }
    }

    fn press(&mut self, key: Key) {
        self.window.press(key);
        self.actions += 1;
    }

    fn answer(&mut self, label: &str, text: &str) {
        self.window.fill(label, text);
        self.actions += 3;
    }
}

#[test]
fn a_six_legged_stinger_that_walks_and_hits_twice_takes_at_most_60_actions() {
    let scratch = Scratch::with_files(&[("GameData/Monsters/readme.txt", "")]);
    let mut designer = Designer {
        window: RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.root())),
        actions: 0,
    };
    designer.click(&["File menu", "File > New monster…"]);
    let template = designer.window.find_containing("Bare body").label;
    designer.click(&[&template]);
    designer.answer("Monster id", "stinger");

    designer.click(&["Insect leg piece"; 3]);
    designer.click(&[
        "Curled tail piece",
        "Stinger piece",
        "Fit colliders to the body",
    ]);
    designer.click(&["Attack bite"]);
    designer.press(Key::Delete);

    designer.press(Key::G);
    designer.click(&["Generate all", "Generate walk"]);
    designer.click(&["Limb to strike with", "Choose tail-1", "Generate thrust"]);
    designer
        .window
        .find_containing("Dummy: sting hits on frame");
    designer.click(&["Limb to strike with", "Choose neck", "Generate bite"]);
    designer.window.find_containing("Dummy: bite hits on frame");

    designer.click(&["Conformance tab"]);
    designer.window.find("Conforms");
    designer.window.save();
    assert!(
        designer.actions < 60,
        "{} actions and a save",
        designer.actions
    );

    let report = ozforge(&scratch, &["check", ".", "--json"]).json();
    assert_eq!(report["problems"], serde_json::json!([]));
    let monster = saved_monster(&scratch, "GameData/Monsters/stinger.monster.ron");
    let joints = monster.rig.joints.iter();
    assert_eq!(joints.filter(|it| it.id.contains("foot-")).count(), 6);
    let slide = walkers::worst_slide(&mut MonsterRig::new(monster));
    assert!(slide < 0.02, "{slide}");
}
