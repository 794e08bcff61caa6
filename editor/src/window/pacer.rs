//! Spreads input over frames when one frame gets more than its widgets can take in order.
//!
//! egui gives each widget all of a frame's events at once. After a slow frame, those may be a click
//! in a box, some typing and Ctrl+S; unless they come one after another, the typing is lost.

use std::collections::VecDeque;

use egui::{Context, Event, Key, RawInput};

/// A key may open a dialog, whose box takes this many frames to appear and take the focus.
const FRAMES_AFTER_A_COMMAND: u8 = 3;

#[derive(Default)]
pub(super) struct Pacer {
    waiting: VecDeque<Event>,
    frames_to_wait: u8,
}

/// Events can share a frame if they are of one kind.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Typing,
    Click,
    /// A key that may move the focus or end the typing.
    Command(Key),
}

impl Kind {
    /// `None` for an event that can go with any.
    fn of(event: &Event) -> Option<Self> {
        match *event {
            Event::Key {
                key,
                modifiers,
                pressed: true,
                ..
            } => {
                let is_command = modifiers.command
                    || matches!(key, Key::Tab | Key::Enter | Key::Escape | Key::F2);
                Some(if is_command {
                    Self::Command(key)
                } else {
                    Self::Typing
                })
            }
            Event::Text(_) | Event::Paste(_) | Event::Cut | Event::Ime(_) => Some(Self::Typing),
            Event::PointerButton { .. } => Some(Self::Click),
            _ => None,
        }
    }

    /// The focus moves only once a frame, however often Tab is pressed.
    fn can_follow(self, earlier: Self) -> bool {
        self == earlier && self != Self::Command(Key::Tab)
    }
}

impl Pacer {
    /// Whether there is input that no frame has seen yet.
    pub fn has_backlog(ctx: &Context) -> bool {
        ctx.with_plugin(|pacer: &mut Self| !pacer.waiting.is_empty())
            .unwrap_or(false)
    }

    fn next_batch(&mut self) -> Vec<Event> {
        if self.frames_to_wait > 0 {
            self.frames_to_wait -= 1;
            return Vec::new();
        }

        let mut batch_kind: Option<Kind> = None;
        let mut length = 0;
        for event in &self.waiting {
            match (Kind::of(event), batch_kind) {
                (Some(kind), Some(earlier)) if !kind.can_follow(earlier) => break,
                (kind, _) => batch_kind = kind.or(batch_kind),
            }
            length += 1;
        }
        if length < self.waiting.len() && matches!(batch_kind, Some(Kind::Command(_))) {
            self.frames_to_wait = FRAMES_AFTER_A_COMMAND;
        }
        self.waiting.drain(..length).collect()
    }
}

impl egui::Plugin for Pacer {
    fn debug_name(&self) -> &'static str {
        "pacer"
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        self.waiting.extend(input.events.drain(..));
        input.events = self.next_batch();
    }

    fn on_end_pass(&mut self, ui: &mut egui::Ui) {
        if !self.waiting.is_empty() {
            ui.request_repaint();
        }
    }
}
