//! Dragging in a small world and in a large one.

use egui::{Event, Key, Modifiers, PointerButton, vec2};
use ozforge_tests::{Driver, Scratch, Windowless};

use crate::measure::{Table, secs};

const WORLD: &str = "GameData/Worlds/Field/World.ozone";

pub fn run(table: &mut Table) {
    one_among_many(table);
    many_at_once(table);
}

/// Each has its texture pinned to the world, so a move rewrites its offsets too.
fn many_at_once(table: &mut Table) {
    let [few, many] = [500, 5000].map(|count| {
        let pinned = " 2 uvScaleU=0.03125 uvScaleV=0.03125 uvOffsetU=0 uvOffsetV=0\n";
        let text = crate::generated::brushes(count).replace('\n', pinned);
        let scratch = Scratch::with_files(&[(WORLD, text)]);
        let mut editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
        editor.shortcut(Modifiers::COMMAND, Key::A);

        let before = editor.find("Position X").value;
        let from = editor.find("Move along X").centre();
        editor.begin_drag(PointerButton::Primary, from, from + vec2(40.0, 0.0));
        assert_ne!(editor.find("Position X").value, before);
        let mut places = [from + vec2(80.0, 0.0), from + vec2(40.0, 0.0)]
            .into_iter()
            .cycle();
        secs(|| editor.frame_with(Event::PointerMoved(places.next().unwrap())))
    });
    hiding(table);
    table.at_most(
        "Dragging 5,000 selected brushes, over 500",
        many / few,
        12.0,
    );
}

fn one_among_many(table: &mut Table) {
    let [(few_drag, few_drop), (many_drag, many_drop)] = [500, 50_000].map(|count| {
        let text = format!(
            "playerstart -9 -9 0\npickup Coin 300 -6 9\n{}",
            crate::generated::brushes(count)
        );
        let scratch = Scratch::with_files(&[(WORLD, text)]);
        let mut editor = Windowless::open(&scratch, Some(scratch.path(WORLD)));
        editor.click("Box, line 3");
        editor.press(Key::F);
        let from = editor.find("World viewport").centre() + vec2(12.0, 6.0);
        editor.begin_drag(PointerButton::Primary, from, from + vec2(80.0, 0.0));
        assert_ne!(editor.find("Position X").value, "0");
        let mut places = [from + vec2(160.0, 0.0), from + vec2(80.0, 0.0)]
            .into_iter()
            .cycle();
        let drag = secs(|| editor.frame_with(Event::PointerMoved(places.next().unwrap())));
        editor.set_button(PointerButton::Primary, false);
        (drag, secs(|| editor.press(Key::PageUp)))
    });
    table.at_most(
        "A drag step with 50,000 brushes over 500",
        many_drag / few_drag,
        5.0,
    );
    table.ratio_at_most(
        "An edit and its checks with 50,000 brushes over 500",
        many_drop,
        few_drop,
        3.0,
    );
}

/// Opening builds the whole scene, which hiding must not do again.
fn hiding(table: &mut Table) {
    let scratch = Scratch::with_files(&[(WORLD, crate::generated::brushes(50_000))]);
    let open = || Windowless::open(&scratch, Some(scratch.path(WORLD)));
    let opening = secs(open);

    let mut editor = open();
    let hiding = secs(|| {
        editor.click("Box, line 3");
        editor.shortcut(egui::Modifiers::COMMAND, egui::Key::H);
    });
    table.at_most(
        "Hiding one of 50,000 brushes over opening them",
        hiding / opening,
        0.3,
    );
}
