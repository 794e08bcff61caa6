//! Turns the keys of a frame into commands.

use egui::{Event, Id, Key, Modifiers, PointerButton};
use ozforge_panels::Command;

use super::Editor;

/// What the keyboard, or a side button of the mouse, asked for.
pub(super) enum Pressed {
    Command(Command),
    Paste(String),
}

/// Who had the keyboard at the end of the last frame. By the time that a frame sees Esc or a click
/// on a menu, egui has taken the focus away.
#[derive(Default)]
pub(super) struct KeyboardOwner {
    /// A widget had the focus, or a menu was open.
    was_taken: bool,
    /// The source text that has the focus, or had it until the menu that is open now.
    pub source: Option<Id>,
}

impl KeyboardOwner {
    pub fn note(&mut self, ctx: &egui::Context) {
        let focused = ctx.memory(egui::Memory::focused);
        let has_menu = egui::Popup::is_any_open(ctx) || ctx.any_popup_open();
        self.was_taken = focused.is_some() || has_menu;

        if ozforge_panels::source_has_focus(ctx) {
            self.source = focused;
        } else if !has_menu && !ctx.input(|input| input.pointer.any_down()) {
            self.source = None;
        }
    }
}

impl Editor {
    /// Takes this frame's shortcuts out of the input, so that no widget acts on them as well.
    pub(super) fn take_shortcuts(&self, ctx: &egui::Context) -> Vec<Pressed> {
        // While a button is down, keys belong to the drag: W flies, and undo would pull the rug.
        let is_dragging = ctx.input(|input| input.pointer.any_down());
        if self.has_modal(ctx) || is_dragging {
            return Vec::new();
        }

        let mut pressed = Vec::new();
        let mut left_over = Vec::new();
        for event in ctx.input(|input| input.events.clone()) {
            match self.meaning_of(ctx, &event) {
                Some(meaning) => pressed.push(meaning),
                None => left_over.push(event),
            }
        }

        if !pressed.is_empty() {
            ctx.input_mut(|input| input.events = left_over);
            // Or egui would take an arrow or Tab as a wish to move the focus.
            ctx.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        pressed
    }

    fn meaning_of(&self, ctx: &egui::Context, event: &Event) -> Option<Pressed> {
        let command = match *event {
            Event::Key {
                key,
                modifiers,
                pressed: true,
                repeat,
                ..
            } => {
                let command = self.command_on(ctx, modifiers, key)?;
                if repeat && !command.repeats() {
                    return None;
                }
                command
            }
            // The system reports the clipboard's keys by their meaning.
            Event::Cut => self.command_on(ctx, Modifiers::COMMAND, Key::X)?,
            Event::Copy => self.command_on(ctx, Modifiers::COMMAND, Key::C)?,
            Event::Paste(ref text) if self.is_offered(ctx, Command::Paste) => {
                return Some(Pressed::Paste(text.clone()));
            }
            Event::PointerButton {
                button: PointerButton::Extra1,
                pressed: false,
                ..
            } => Command::GoBack,
            Event::PointerButton {
                button: PointerButton::Extra2,
                pressed: false,
                ..
            } => Command::GoForward,
            _ => return None,
        };
        Some(Pressed::Command(command))
    }

    fn command_on(&self, ctx: &egui::Context, modifiers: Modifiers, key: Key) -> Option<Command> {
        // These keys close a menu, leave a box or move between widgets.
        let is_for_widgets = modifiers.is_none()
            && matches!(
                key,
                Key::Escape | Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown
            );
        // A command that was given a plain letter must not eat that letter in a box.
        let is_text =
            is_typing(ctx) && !modifiers.command && !modifiers.alt && !is_function_key(key);
        if is_text || is_for_widgets && self.keyboard_owner.was_taken {
            return None;
        }

        Command::ALL.iter().copied().find(|&command| {
            let mut shortcuts = self.settings.keys.shortcuts(command).iter();
            shortcuts.any(|it| it.logical_key == key && modifiers.matches_exact(it.modifiers))
                && self.is_offered(ctx, command)
        })
    }

    fn is_offered(&self, ctx: &egui::Context, command: Command) -> bool {
        // The source's typing is in the project's history; a text box keeps its own until it commits.
        let works_in_source = matches!(
            command,
            Command::Undo
                | Command::Redo
                | Command::Rename
                | Command::GoToDefinition
                | Command::FindUses
                | Command::GoBack
                | Command::GoForward
        );
        let gets_through = !is_typing(ctx)
            || command.interrupts_typing()
            || works_in_source && ozforge_panels::source_has_focus(ctx);
        gets_through && command.applies(&self.session.view())
    }

    /// A shortcut takes the focus from a box, but one goes on writing a script or the source after a save.
    pub(super) fn leave_box_for(&self, ctx: &egui::Context, command: Command) {
        let stays = ozforge_panels::source_has_focus(ctx)
            || command == Command::Save && ozforge_panels::script_has_focus(ctx);
        if !stays {
            ctx.memory_mut(egui::Memory::stop_text_input);
        }
    }
}

fn is_typing(ctx: &egui::Context) -> bool {
    ozforge_panels::source_has_focus(ctx) || ctx.text_edit_focused()
}

fn is_function_key(key: Key) -> bool {
    (Key::F1..=Key::F35).contains(&key)
}
