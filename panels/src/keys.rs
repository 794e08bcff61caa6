//! Which keys give which command, and the movement keys, which go by their place on the keyboard.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use egui::{Event, Id, Key, KeyboardShortcut};
use serde::{Deserialize, Serialize};

use crate::Command;

/// The shortcuts that differ from the declared ones, by their command's name.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Keymap(BTreeMap<String, Vec<KeyboardShortcut>>);

impl Keymap {
    /// Makes it the one that menus and tooltips show.
    pub fn install(&self, ctx: &egui::Context) {
        ctx.data_mut(|data| data.insert_temp(Id::NULL, Arc::new(self.clone())));
    }

    fn installed(ctx: &egui::Context) -> Arc<Self> {
        ctx.data(|data| data.get_temp(Id::NULL)).unwrap_or_default()
    }

    pub fn shortcuts(&self, command: Command) -> &[KeyboardShortcut] {
        match self.0.get(command.name()) {
            Some(rebound) => rebound,
            None => command.default_shortcuts(),
        }
    }

    pub fn is_rebound(&self, command: Command) -> bool {
        self.0.contains_key(command.name())
    }

    /// Gives `command` these shortcuts. Returns the commands that have lost one to it.
    pub fn bind(&mut self, command: Command, shortcuts: &[KeyboardShortcut]) -> Vec<Command> {
        let mut losers = Vec::new();
        for &other in Command::ALL {
            if other == command || !other.shares_keys_with(command) {
                continue;
            }
            let mut kept = self.shortcuts(other).to_vec();
            kept.retain(|shortcut| !shortcuts.contains(shortcut));
            if kept != self.shortcuts(other) {
                self.set(other, kept);
                losers.push(other);
            }
        }

        self.set(command, shortcuts.to_vec());
        losers
    }

    fn set(&mut self, command: Command, shortcuts: Vec<KeyboardShortcut>) {
        if shortcuts == command.default_shortcuts() {
            self.0.remove(command.name());
        } else {
            self.0.insert(command.name().to_owned(), shortcuts);
        }
    }
}

impl Command {
    /// Its first shortcut as menus show it, or nothing.
    pub fn shortcut_text(self, ctx: &egui::Context) -> String {
        let keymap = Keymap::installed(ctx);
        let Some(shortcut) = keymap.shortcuts(self).first() else {
            return String::new();
        };
        let text = ctx.format_shortcut(shortcut);

        // egui spells punctuation out, as in "OpenBracket".
        let key = shortcut.logical_key;
        match text.strip_suffix(key.name()) {
            Some(modifiers) if key.symbol_or_name().is_ascii() => {
                format!("{modifiers}{}", key.symbol_or_name())
            }
            _ => text,
        }
    }
}

/// The keys that are down, named for what a US keyboard has in their place.
#[derive(Clone, Default)]
struct Places {
    held: HashSet<Key>,
    /// A tap can begin and end within one frame.
    pressed: HashSet<Key>,
}

/// Call it once a frame, before any key is taken out of the input.
pub fn note_held_keys(ctx: &egui::Context) {
    let mut places: Places = ctx.data(|data| data.get_temp(Id::NULL)).unwrap_or_default();
    places.pressed.clear();

    ctx.input(|input| {
        for event in &input.events {
            match *event {
                Event::Key {
                    key,
                    physical_key,
                    pressed,
                    ..
                } => {
                    let place = physical_key.unwrap_or(key);
                    if pressed {
                        places.held.insert(place);
                        places.pressed.insert(place);
                    } else {
                        places.held.remove(&place);
                    }
                }
                // The release will go to another window.
                Event::WindowFocused(false) => places.held.clear(),
                _ => {}
            }
        }
    });
    ctx.data_mut(|data| data.insert_temp(Id::NULL, places));
}

/// Whether the key in this place is down: `Key::W` is the Z of a French keyboard.
pub(crate) fn is_held(ctx: &egui::Context, place: Key) -> bool {
    ctx.data_mut(|data| {
        let places = data.get_temp_mut_or_default::<Places>(Id::NULL);
        places.held.contains(&place) || places.pressed.contains(&place)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_commands_of_one_workspace_are_declared_with_the_same_keys() {
        for &command in Command::ALL {
            let losers = Keymap::default().bind(command, command.default_shortcuts());
            assert_eq!(losers, [], "{command:?}");
        }
    }
}
