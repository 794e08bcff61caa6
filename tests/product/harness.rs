//! The harness itself: a test that passes through it must mean what it says.

use std::collections::HashSet;

use egui::{Key, Modifiers, PointerButton, Sense, vec2};
use ozforge_tests::{Driver, FileDiff, RealWindow, Scratch, Windowless};

#[test]
fn a_diff_shows_every_changed_byte() {
    let scratch = Scratch::with_files(&[("a", "1\n2\n3\n"), ("b", "x\n"), ("c", "same")]);
    let before = scratch.snapshot();
    assert_eq!(before.diff(&scratch.snapshot()), []);
    scratch.write("a", "1\n2\r\n3\n");
    scratch.write("b", "x");
    scratch.write("d/empty", "");
    let expected = [
        FileDiff::new("a", &["2"], &["2\r"]),
        FileDiff::new("b", &["x"], &["x"]),
        FileDiff::new("d/empty", &[], &[]),
    ];
    assert_eq!(before.diff(&scratch.snapshot()), expected);
}

#[test]
fn gestures_reach_the_widgets() {
    let mut driver = Windowless::of(|_| {
        let mut name = "old".to_owned();
        let mut last = String::new();
        move |ui: &mut egui::Ui| {
            let label = ui.label("Name");
            ui.text_edit_singleline(&mut name).labelled_by(label.id);
            let pad = ui.add(egui::Button::new("Pad").sense(Sense::click_and_drag()));
            if pad.clicked() {
                last = format!("double {}", pad.double_clicked());
            } else if pad.drag_stopped() {
                last = format!("dragged, shift {}", ui.input(|input| input.modifiers.shift));
            } else if ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::S)) {
                last = "saved".to_owned();
            }
            ui.label(&last);
        }
    });
    driver.fill("Name", "new");
    assert_eq!(driver.find("Name").value, "new");
    driver.click("Pad");
    driver.click("Pad");
    assert!(driver.shows("double false"));
    driver.double_click("Pad");
    assert!(driver.shows("double true"));
    let from = driver.find("Pad").centre();
    driver.drag_with(
        PointerButton::Primary,
        Modifiers::SHIFT,
        from,
        from + vec2(80.0, 0.0),
    );
    assert!(driver.shows("dragged, shift true"));
    driver.shortcut(Modifiers::CTRL, Key::S);
    assert!(driver.shows("saved"));
}

#[test]
fn the_real_window_takes_the_same_gestures() {
    let pawn = "GameData/Imp.cfg";
    let scratch = Scratch::with_files(&[(pawn, "name=Imp\nspeed=2.0\n")]);
    let mut editor = RealWindow::open(crate::PROGRAM, &scratch, Some(scratch.path(pawn)));
    editor.fill("Speed", "-3.5");
    editor.fill("Name", "Big_Imp");
    editor.shortcut(Modifiers::COMMAND, Key::S);
    editor.wait_until("the save", |_| {
        scratch.read(pawn) == "name=Big_Imp\nspeed=-3.5\n"
    });
    let field = editor.find("Name").rect;
    let picture = editor.picture();
    let row =
        (field.left() as u32..field.right() as u32).map(|x| picture[(x, field.center().y as u32)]);
    assert!(
        row.collect::<HashSet<_>>().len() > 3,
        "the picture shows no text in the field"
    );
}
