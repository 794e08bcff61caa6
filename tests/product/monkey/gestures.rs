//! One random gesture after another: on any widget, through any menu, and in the dialogs that ask for a path.

use std::collections::HashSet;
use std::path::PathBuf;

use egui::{Key, Modifiers, PointerButton, vec2};
use ozforge_panels::{Command, Menu};
use ozforge_tests::{Driver, Widget, Windowless};

/// The system's own dialog, and another program, are beyond a test. The palette could reach either.
const NEVER: [&str; 4] = ["Browse", "the game's program", "Find a file", "Find file"];
/// These leave the project, and its history with it.
const LEAVING: [&str; 7] = [
    "New project",
    "Open folder",
    "Open recent",
    "Open your game",
    "Welcome",
    "Save as…",
    "Quit",
];
const TEXTS: [&str; 14] = [
    "0", "1", "-3.5", "40", "1e30", "nan", "Imp", "é", "a b", "\"", "{", "../x", "1,2,3", "#",
];
const KEYS: [Key; 25] = {
    use Key::*;
    [
        Enter, Escape, Escape, Delete, Backspace, Tab, Space, ArrowUp, ArrowLeft, ArrowDown,
        PageUp, Home, B, T, P, F, R, K, W, E, O, F2, F5, F6, F7,
    ]
};
const SHORTCUTS: [Key; 9] = {
    use Key::*;
    [Z, Y, D, A, S, W, Tab, Backslash, M]
};

pub struct Monkey {
    pub editor: Windowless,
    pub random: fastrand::Rng,
    pub may_leave: bool,
    /// What it types where a path is asked for. It types nothing else there.
    pub paths: Vec<PathBuf>,
    /// The commands that it has chosen from a menu.
    pub chosen: HashSet<Command>,
}

impl Monkey {
    pub fn act(&mut self) {
        let mut widgets = self.editor.widgets();
        widgets.retain(|it| it.enabled && !it.is_plain_text() && it.rect.is_finite());
        if let Some(browse) = widgets.iter().find(|it| it.label == "Browse…") {
            return self.answer_with_a_path(browse);
        }
        if self.random.u8(..6) == 0 {
            return self.use_a_menu();
        }

        let barred: Vec<_> = widgets
            .iter()
            .filter(|it| self.is_barred(&it.label))
            .collect();
        let barred: Vec<_> = barred.iter().map(|it| it.rect.expand(4.0)).collect();
        widgets.retain(|it| !it.label.is_empty());
        // Viewports are few, and would hardly ever be chosen.
        if self.random.u8(..4) == 0 {
            widgets.sort_by(|a, b| b.rect.area().total_cmp(&a.rect.area()));
            widgets.truncate(3);
        }
        let Some(widget) = self.random.choice(&widgets) else {
            return self.editor.press(Key::Escape);
        };
        let at = widget.at(self.random.f32(), self.random.f32());
        if barred.iter().any(|rect| rect.contains(at)) {
            return self.editor.press(Key::Escape);
        }
        self.gesture_at(widget, at);
    }

    fn is_barred(&self, label: &str) -> bool {
        let holds = |word: &&str| label.contains(word);
        NEVER.iter().any(holds) || (!self.may_leave && LEAVING.iter().any(holds))
    }

    fn gesture_at(&mut self, widget: &Widget, at: egui::Pos2) {
        let Self { editor, random, .. } = self;
        let text = random.choice(TEXTS).unwrap();
        let button = match random.u8(..3) {
            0 => PointerButton::Secondary,
            _ => PointerButton::Primary,
        };
        match random.u8(..16) {
            0..6 => {
                editor.click_at(at);
                let takes_text = widget.role.contains("Input") || widget.role == "SpinButton";
                if takes_text && !editor.shows("Browse…") {
                    editor.type_text(text);
                    editor.press(Key::Enter);
                }
            }
            6 | 7 => {
                editor.move_to(at);
                editor.clicks(button, random.usize(1..=2));
            }
            8..11 => {
                let modifiers = match random.u8(..5) {
                    0 => Modifiers::SHIFT,
                    1 => Modifiers::COMMAND,
                    2 => Modifiers::ALT,
                    _ => Modifiers::NONE,
                };
                let by = (vec2(random.f32(), random.f32()) - vec2(0.5, 0.5)) * 240.0;
                editor.drag_with(button, modifiers, at, at + by);
            }
            11 | 12 => editor.press(random.choice(KEYS).unwrap()),
            13 => editor.shortcut(Modifiers::COMMAND, random.choice(SHORTCUTS).unwrap()),
            14 => editor.type_text(text),
            _ => {
                let pasted = random.choice(["npc Imp 1 2 3\nbox 0 0 0 1 1 1\n", text]);
                editor.frame_with(egui::Event::Paste(pasted.unwrap().to_owned()));
            }
        }
    }

    fn answer_with_a_path(&mut self, browse: &Widget) {
        let is_for_the_game = |it: &Widget| it.label == "Program";
        if self.random.u8(..5) == 0 || self.editor.widgets().iter().any(is_for_the_game) {
            return self.editor.press(Key::Escape);
        }
        let path = self.random.choice(&self.paths).unwrap();
        self.editor
            .click_at(browse.rect.left_center() - vec2(40.0, 0.0));
        self.editor.shortcut(Modifiers::COMMAND, Key::A);
        self.editor.type_text(&path.to_string_lossy());
        self.editor.press(Key::Enter);
    }

    /// Chooses a command, a new one if there is any, and goes on to use it if it is a tool.
    fn use_a_menu(&mut self) {
        let title = |menu: Menu| format!("{menu:?} menu");
        let mut menus = Menu::ALL.to_vec();
        let shown = self.editor.widgets();
        menus.retain(|&menu| shown.iter().any(|it| it.label == title(menu)));
        // The more commands a menu has left to try, the likelier it is.
        let untried = Command::ALL.iter().filter(|it| !self.chosen.contains(it));
        let mut weighted: Vec<Menu> = untried.map(|it| it.place().0).collect();
        weighted.retain(|menu| menus.contains(menu));
        weighted.extend(menus);
        let Some(menu) = self.random.choice(weighted) else {
            return;
        };
        self.editor.click(&title(menu));

        let items = self.editor.widgets();
        let item_of = |command: Command| {
            let label = format!("{menu:?} > {}", command.label());
            let item = items.iter().find(|it| it.enabled && it.label == label)?;
            (!self.is_barred(&label)).then_some((command, item.centre()))
        };
        let mut offered: Vec<_> = Command::ALL.iter().filter_map(|&it| item_of(it)).collect();
        self.random.shuffle(&mut offered);
        offered.sort_by_key(|(command, _)| self.chosen.contains(command));
        let Some(&(command, at)) = offered.first() else {
            return self.editor.press(Key::Escape);
        };
        self.editor.click_at(at);
        self.chosen.insert(command);
        if is_tool(command) {
            self.use_the_tool();
        }
    }

    fn use_the_tool(&mut self) {
        let Self { editor, random, .. } = self;
        let widgets = editor.widgets();
        let Some(view) = widgets.iter().find(|it| it.label.ends_with(" viewport")) else {
            return;
        };
        for _ in 0..3 {
            let [from, to] =
                [(); 2].map(|()| view.at(0.25 + random.f32() / 2.0, 0.25 + random.f32() / 2.0));
            if random.bool() {
                editor.drag(from, to);
            } else {
                editor.click_at(from);
            }
        }
    }
}

pub fn is_tool(command: Command) -> bool {
    command.name().ends_with("Tool") || command.name().ends_with("Recipe")
}
