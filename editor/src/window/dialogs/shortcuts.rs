//! The list of commands and their keys, in which any can be given others.

use egui::{Button, Event, Grid, Key, KeyboardShortcut, Modifiers, RichText, ScrollArea, Ui};
use egui_phosphor::regular as icon;
use ozforge_panels::theme::{self, tokens};
use ozforge_panels::{Command, GESTURES, Keymap, Menu, widgets};

pub(crate) struct ShortcutList {
    /// The editor takes over each change at once.
    pub keys: Keymap,
    query: String,
    /// The command whose new keys are awaited.
    listening: Option<Command>,
    /// What the latest change took from other commands.
    consequence: String,
}

impl ShortcutList {
    pub fn new(keys: &Keymap) -> Self {
        Self {
            keys: keys.clone(),
            query: String::new(),
            listening: None,
            consequence: String::new(),
        }
    }

    /// Returns whether it was closed.
    pub fn ui(&mut self, ui: &mut Ui) -> bool {
        self.listen(ui);
        ui.heading("Shortcuts");
        ui.weak("Click a shortcut, then press its new keys, or Backspace for none.");
        widgets::search_box(ui, &mut self.query, "Search commands", ui.available_width());

        let height = ui.content_rect().height() * 0.6;
        let area = ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height);
        area.auto_shrink(false).show(ui, |ui| {
            Grid::new("shortcuts").min_col_width(30.0).show(ui, |ui| {
                for menu in Menu::ALL {
                    self.commands_of(ui, menu);
                }
                self.gestures(ui);
            });
        });

        ui.colored_label(tokens(ui).warning, &self.consequence);
        match widgets::dialog_buttons(ui, &["Close", "Reset all"], true) {
            Some(0) => return true,
            Some(_) => *self = Self::new(&Keymap::default()),
            None => {}
        }
        false
    }

    fn matches(&self, text: &str) -> bool {
        text.to_lowercase().contains(&self.query.to_lowercase())
    }

    fn commands_of(&mut self, ui: &mut Ui, menu: Menu) {
        let mut commands = Command::ALL.to_vec();
        commands.retain(|command| command.place().0 == menu && self.matches(command.label()));
        if !commands.is_empty() {
            heading(ui, &format!("{menu:?}"));
        }
        for command in commands {
            self.command_row(ui, command);
        }
    }

    fn command_row(&mut self, ui: &mut Ui, command: Command) {
        let name = command.label().trim_end_matches('…');
        ui.label(name);

        let is_listening = self.listening == Some(command);
        let shown = if is_listening {
            "Press the keys…".to_owned()
        } else {
            command.shortcut_text(ui.ctx())
        };
        let button = Button::new(&shown)
            .selected(is_listening)
            .min_size(egui::vec2(130.0, 0.0));
        let button = ui.add(button);
        button.widget_info(|| egui::WidgetInfo {
            current_text_value: Some(shown.clone()),
            ..egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Keys of {name}"))
        });
        if button.clicked() {
            self.listening = Some(command);
            widgets::take_keyboard(ui);
        }

        if self.keys.is_rebound(command) {
            let label = format!("Reset the keys of {name}");
            if widgets::icon_button(ui, icon::ARROW_COUNTER_CLOCKWISE, &label, false).clicked() {
                self.bind(command, command.default_shortcuts());
            }
        }
        ui.end_row();
    }

    fn gestures(&self, ui: &mut Ui) {
        let mut gestures = GESTURES.to_vec();
        gestures.retain(|(what, _)| self.matches(what));
        if !gestures.is_empty() {
            heading(ui, "Mouse");
        }
        for (what, how) in gestures {
            ui.label(what);
            ui.colored_label(tokens(ui).muted, how);
            ui.end_row();
        }
    }

    /// Takes the next key that is pressed, before the dialog or a widget can act on it.
    fn listen(&mut self, ui: &Ui) {
        let Some(command) = self.listening else {
            return;
        };
        let Some(shortcut) = ui.input(|input| input.events.iter().find_map(shortcut_of)) else {
            return;
        };
        ui.input_mut(|input| input.events.clear());
        self.listening = None;

        match shortcut.logical_key {
            Key::Escape if shortcut.modifiers.is_none() => {}
            Key::Backspace if shortcut.modifiers.is_none() => self.bind(command, &[]),
            _ => self.bind(command, &[shortcut]),
        }
    }

    fn bind(&mut self, command: Command, shortcuts: &[KeyboardShortcut]) {
        let losers = self.keys.bind(command, shortcuts);
        let names: Vec<&str> = losers.iter().map(|loser| loser.label()).collect();
        self.consequence.clear();
        if !names.is_empty() {
            self.consequence = format!("Those keys were taken from: {}", names.join(", "));
        }
    }
}

fn shortcut_of(event: &Event) -> Option<KeyboardShortcut> {
    let (held, key) = match *event {
        Event::Key {
            key,
            modifiers,
            pressed: true,
            ..
        } if !is_modifier(key) => (modifiers, key),
        Event::Cut => (Modifiers::COMMAND, Key::X),
        Event::Copy => (Modifiers::COMMAND, Key::C),
        _ => return None,
    };
    // Ctrl is also reported as the command key, and shortcuts are declared with that alone.
    let modifiers = Modifiers {
        ctrl: held.ctrl && !held.command,
        mac_cmd: false,
        ..held
    };
    Some(KeyboardShortcut::new(modifiers, key))
}

fn is_modifier(key: Key) -> bool {
    use Key::{
        AltLeft, AltRight, ControlLeft, ControlRight, ShiftLeft, ShiftRight, SuperLeft, SuperRight,
    };
    matches!(
        key,
        AltLeft
            | AltRight
            | ControlLeft
            | ControlRight
            | ShiftLeft
            | ShiftRight
            | SuperLeft
            | SuperRight
    )
}

fn heading(ui: &mut Ui, title: &str) {
    ui.label(
        RichText::new(title)
            .font(theme::strong(12.0))
            .color(tokens(ui).accent),
    );
    ui.end_row();
}
