//! Whatever is typed in a box is unsaved work: it is saved, asked about, recovered and merged.

use egui::{Key, Modifiers};
use ozforge_core::monster::{Anatomy, templates};
use ozforge_tests::{Driver, RealWindow, Scratch, Windowless};

use super::{IMP, STUMP, has_recovery_file};

const GATE: &str = "GameData/Gate.ozls";
const IMP_TEXT: &str = "name=Imp\nspeed=1\n";

fn gate(script: &str) -> String {
    let lines: String = script
        .lines()
        .map(|line| format!("            {line}\n"))
        .collect();
    format!(
        "entity \"Gate\" : trigger {{\n    actions {{\n        on_enter {{\n{lines}        }}\n    }}\n}}\n"
    )
}

fn real_window(scratch: &Scratch, path: &str) -> RealWindow {
    RealWindow::open(crate::PROGRAM, scratch, Some(scratch.path(path)))
}

/// Puts the caret at the end of the script.
fn enter_script(editor: &mut impl Driver) {
    editor.click("on_enter");
    editor.shortcut(Modifiers::COMMAND, Key::End);
}

#[test]
fn a_save_takes_in_what_was_typed_in_the_same_slow_frame() {
    let scratch = Scratch::with_files(&[(GATE, gate("heal 1"))]);
    let mut editor = real_window(&scratch, GATE);
    enter_script(&mut editor);

    editor.in_one_frame(&[
        &["type", "23"],
        &["key", "Return"],
        &["type", "stop"],
        &["key", "ctrl+s"],
    ]);

    editor.find("Saved 1 file");
    assert_eq!(scratch.read(GATE), gate("heal 123\nstop"));
}

#[test]
fn one_slow_frame_may_hold_clicks_tabs_and_the_typing_in_several_boxes() {
    let scratch = Scratch::with_files(&[(IMP, IMP_TEXT)]);
    let mut editor = real_window(&scratch, IMP);
    let [speed, damage] = ["Speed", "Damage"].map(|label| {
        let centre = editor.find(label).centre().round();
        [centre.x.to_string(), centre.y.to_string()]
    });

    editor.in_one_frame(&[
        &["mousemove", &speed[0], &speed[1], "click", "1"],
        &["type", "7"],
        &["mousemove", &damage[0], &damage[1], "click", "1"],
        &["type", "8"],
        &["key", "ctrl+s"],
    ]);

    editor.find("Saved 1 file");
    assert_eq!(scratch.read(IMP), "name=Imp\nspeed=7\ndamage=8\n");
}

#[test]
fn the_close_button_asks_about_what_was_typed_in_the_same_frame() {
    let scratch = Scratch::with_files(&[(GATE, gate("heal 1"))]);
    let mut editor = real_window(&scratch, GATE);
    enter_script(&mut editor);

    editor.frozen(|editor| {
        editor.send_without_waiting(&["type", "5"]);
        editor.press_close_button();
    });

    editor.click("Save changes");
    editor.wait_until("the end", RealWindow::has_exited);
    assert_eq!(scratch.read(GATE), gate("heal 15"));
}

#[test]
fn typing_outlives_a_kill() {
    let scratch = Scratch::with_files(&[(GATE, gate("heal 1"))]);
    let mut editor = real_window(&scratch, GATE);
    enter_script(&mut editor);
    editor.type_text("5");
    editor.find("1 unsaved file");
    editor.wait_until("the recovery file", |_| has_recovery_file(&scratch));
    drop(editor);

    let mut editor = real_window(&scratch, GATE);
    editor.click("Restore them");
    editor.save();
    assert_eq!(scratch.read(GATE), gate("heal 15"));
}

#[test]
fn typing_is_merged_with_another_programs_change_to_the_same_action() {
    let scratch = Scratch::with_files(&[(GATE, gate("msg Hi\nconsume\nconsume\nheal 1"))]);
    let mut editor = real_window(&scratch, GATE);
    enter_script(&mut editor);
    editor.type_text("5");
    scratch.write(GATE, gate("msg Bye\nconsume\nconsume\nheal 1"));
    // The watcher reports in order, so by this reload it has seen the change.
    scratch.write(IMP, IMP_TEXT);
    editor.find_containing("Reloaded");
    editor.save();
    assert_eq!(
        scratch.read(GATE),
        gate("msg Bye\nconsume\nconsume\nheal 15")
    );

    editor.type_text("0");
    scratch.write(GATE, gate("msg Bye\nconsume\nconsume\nheal 2"));
    editor.shortcut(Modifiers::COMMAND, Key::S);
    editor.find("Another program changed the same lines");
    editor.click("Keep mine");
    editor.find("All saved");
    assert_eq!(
        scratch.read(GATE),
        gate("msg Bye\nconsume\nconsume\nheal 150")
    );
}

#[test]
fn a_box_that_was_only_clicked_does_not_undo_an_outside_change() {
    let scratch = Scratch::with_files(&[(IMP, IMP_TEXT)]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(IMP)));
    editor.click("Speed");
    scratch.write(IMP, "name=Imp\nspeed=9\n");
    editor.find("Reloaded 1 file");
    editor.press(Key::Enter);
    assert!(editor.shows("All saved") && editor.find("Speed").value == "9");
}

#[test]
fn every_kind_of_box_counts_as_unsaved_and_is_saved() {
    type Gesture = fn(&mut Windowless);
    let boxes: [(&str, Gesture, &str); 4] = [
        (IMP, |editor| editor.click("Speed"), "speed=4"),
        (
            IMP,
            |editor| {
                editor.click("Add a key");
                editor.type_text("mood");
                editor.press(Key::Tab);
            },
            "mood=4",
        ),
        (
            STUMP,
            |editor| {
                editor.click("Joint body");
                editor.press(Key::F2);
                editor.type_text("trunk");
            },
            "(id: \"trunk4\", parent",
        ),
        (
            STUMP,
            |editor| {
                editor.click("Conformance tab");
                editor.click("Reason for no neck");
            },
            "(id: \"neck\", reason: \"4\")",
        ),
    ];
    for (path, enter_box, expected) in boxes {
        let neckless = templates::text(Anatomy::Biped).replace("\"neck\"", "\"throat\"");
        let scratch = Scratch::with_files(&[(IMP, IMP_TEXT), (STUMP, &neckless)]);
        let mut editor = Windowless::open(&scratch, Some(scratch.path(path)));
        enter_box(&mut editor);
        editor.type_text("4");
        editor.find("1 unsaved file");
        editor.save();
        assert_eq!(
            scratch.read(path).matches(expected).count(),
            1,
            "{}",
            scratch.read(path)
        );
        assert!(editor.shows("All saved"));
    }
}

#[test]
fn typing_is_kept_when_its_box_leaves_the_screen_and_escape_drops_it() {
    let scratch = Scratch::with_files(&[(IMP, IMP_TEXT), (GATE, &gate("heal 1"))]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(IMP)));
    editor.click("Damage");
    editor.type_text("3");
    editor.press(Key::Escape);
    assert!(editor.shows("All saved"));

    editor.click("Speed");
    editor.type_text("6");
    editor.shortcut(Modifiers::COMMAND, Key::Num3);
    editor.save();
    assert_eq!(scratch.read(IMP), "name=Imp\nspeed=6\n");
}

#[test]
fn a_script_that_does_not_fit_its_def_yet_is_asked_about_and_recovered() {
    let scratch = Scratch::with_files(&[(GATE, gate("heal 1"))]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(GATE)));
    enter_script(&mut editor);
    editor.type_text("\nmsg {");
    editor.shortcut(Modifiers::COMMAND, Key::S);
    editor.find("What you typed in on_enter cannot be saved");
    editor.click("Go back to it");
    editor.find("1 unsaved file");
    editor.wait_until("the recovery file", |_| has_recovery_file(&scratch));
    drop(editor);

    let mut editor = Windowless::open(&scratch, Some(scratch.root()));
    editor.click("Restore them");
    assert_eq!(
        editor
            .find_where("the box", |it| it.label == "on_enter"
                && !it.is_plain_text())
            .value,
        "heal 1\nmsg {"
    );
    enter_script(&mut editor);
    editor.type_text("}");
    editor.save();
    assert_eq!(scratch.read(GATE), gate("heal 1\nmsg {}"));
}

#[test]
fn a_value_that_cannot_be_saved_is_discarded_only_on_request() {
    let scratch = Scratch::with_files(&[(IMP, IMP_TEXT)]);
    let mut editor = Windowless::open(&scratch, Some(scratch.path(IMP)));
    editor.fill("Damage", "3");
    editor.click("Speed");
    editor.type_text("fast");
    editor.shortcut(Modifiers::COMMAND, Key::S);
    editor.find("What you typed in Speed cannot be saved");
    editor.click("Discard it and go on");
    editor.find("All saved");
    assert_eq!(scratch.read(IMP), "name=Imp\nspeed=1\ndamage=3\n");
}

#[test]
fn a_waiting_script_that_clashes_with_an_outside_change_shows_both() {
    for (answer, script) in [("Keep mine", "heal 1 {}"), ("Take theirs", "heal 2")] {
        let scratch = Scratch::with_files(&[(GATE, gate("heal 1"))]);
        let mut editor = Windowless::open(&scratch, Some(scratch.path(GATE)));
        enter_script(&mut editor);
        editor.type_text(" {");
        editor.press(Key::Escape);
        scratch.write(GATE, gate("heal 2"));
        editor.find("Reloaded 1 file");
        enter_script(&mut editor);
        editor.type_text("}");

        editor.shortcut(Modifiers::COMMAND, Key::S);
        editor.find("Theirs, in the file");
        let beside = editor.find("Go back to it").centre().y;
        let button = editor.find_where(answer, |it| it.label == answer && it.centre().y == beside);
        editor.click_at(button.centre());
        editor.find("All saved");
        assert_eq!(scratch.read(GATE), gate(script));
    }
}
