//! Random gestures, all over the window.

use egui::{Key, Modifiers, PointerButton, vec2};
use ozforge_tests::{Driver, Scratch, Widget, Windowless, rounds};

const ACTIONS_A_WINDOW: usize = 250;
const STARTS: [&str; 3] = [
    "Worlds/Sektor_03_AegisBaseAlpha/World.ozone",
    "Monsters/warden.monster.ron",
    "",
];
/// These lead out of the project: to other folders, the system's dialogs, or the end of the program.
const OUTWARD: [&str; 6] = [
    "File menu",
    "Export",
    "Import",
    "Browse",
    "Find a file",
    "Quit",
];
const TEXTS: [&str; 14] = [
    "0", "1", "-3.5", "40", "1e30", "nan", "Imp", "é", "a b", "\"", "{", "../x", "1,2,3", "#",
];
const KEYS: [Key; 24] = {
    use Key::*;
    [
        Enter, Escape, Escape, Delete, Backspace, Tab, Space, ArrowUp, ArrowLeft, ArrowDown,
        PageUp, Home, B, T, P, F, R, K, W, E, F2, F5, F6, F7,
    ]
};

fn act(editor: &mut Windowless, random: &mut fastrand::Rng) {
    let mut widgets = editor.widgets();
    widgets.retain(|it| {
        it.enabled && !it.is_plain_text() && !it.label.is_empty() && it.rect.is_finite()
    });
    let is_outward = |it: &Widget| OUTWARD.iter().any(|word| it.label.contains(word));
    let outward: Vec<_> = widgets
        .iter()
        .filter(|it| is_outward(it))
        .map(|it| it.rect.expand(4.0))
        .collect();
    // Viewports are few, and would hardly ever be chosen.
    if random.u8(..4) == 0 {
        widgets.sort_by(|a, b| b.rect.area().total_cmp(&a.rect.area()));
        widgets.truncate(3);
    }
    let Some(widget) = random.choice(&widgets) else {
        return editor.press(Key::Escape);
    };
    let at = widget.at(random.f32(), random.f32());
    if outward.iter().any(|rect| rect.contains(at)) {
        return editor.press(Key::Escape);
    }
    let text = random.choice(TEXTS).unwrap();
    let modifiers = random
        .choice([
            Modifiers::NONE,
            Modifiers::NONE,
            Modifiers::SHIFT,
            Modifiers::COMMAND,
            Modifiers::ALT,
        ])
        .unwrap();
    let button = random
        .choice([
            PointerButton::Primary,
            PointerButton::Primary,
            PointerButton::Secondary,
        ])
        .unwrap();
    match random.u8(..16) {
        0..6 => {
            editor.click_at(at);
            if widget.role.contains("Input") || widget.role == "SpinButton" {
                editor.type_text(text);
                editor.press(Key::Enter);
            }
        }
        6 | 7 => {
            editor.move_to(at);
            editor.clicks(button, random.usize(1..=2));
        }
        8..11 => editor.drag_with(
            button,
            modifiers,
            at,
            at + (vec2(random.f32(), random.f32()) - vec2(0.5, 0.5)) * 240.0,
        ),
        11 | 12 => editor.press(random.choice(KEYS).unwrap()),
        13 => editor.shortcut(
            Modifiers::COMMAND,
            random
                .choice([
                    Key::Z,
                    Key::Y,
                    Key::D,
                    Key::A,
                    Key::S,
                    Key::W,
                    Key::Tab,
                    Key::Backslash,
                    Key::M,
                ])
                .unwrap(),
        ),
        14 => editor.type_text(text),
        _ => editor.frame_with(egui::Event::Paste(
            random
                .choice(["npc Imp 1 2 3\nbox 0 0 0 1 1 1\n", text])
                .unwrap()
                .to_owned(),
        )),
    }
}

#[test]
fn random_gestures_never_panic_and_undo_restores_every_byte() {
    let mut undone = 0;
    for seed in 0..rounds(750, 10_000) / ACTIONS_A_WINDOW {
        println!("seed {seed}");
        let scratch = Scratch::starter();
        let mut random = fastrand::Rng::with_seed(seed as u64);
        let before = scratch.snapshot();
        let mut editor = Windowless::open(
            &scratch,
            Some(scratch.path("GameData").join(STARTS[seed % STARTS.len()])),
        );
        for _ in 0..ACTIONS_A_WINDOW {
            act(&mut editor, &mut random);
        }
        for _ in 0..4 {
            editor.press(Key::Escape);
        }
        for steps in 0.. {
            let undo = editor.find_where("Undo", |it| {
                it.label.starts_with("Undo") && it.rect.top() < 20.0
            });
            if !undo.enabled {
                break;
            }
            assert!(
                steps < 2 * ACTIONS_A_WINDOW,
                "Undo does not take anything back"
            );
            editor.click_at(undo.centre());
            undone += 1;
        }
        editor.shortcut(Modifiers::COMMAND, Key::S);
        // A script that was left with a lone brace is still waiting in its box.
        while editor.shows("Discard it and go on") {
            editor.click("Discard it and go on");
        }
        editor.find("All saved");
        assert_eq!(before.diff(&scratch.snapshot()), []);
    }
    println!("{undone} edits were undone");
    assert!(undone >= 10, "the gestures hardly edited anything");
}
