//! Gestures, the same with a window and without.

use std::time::{Duration, Instant};

use egui::{Key, Modifiers, PointerButton, Pos2};

use crate::Widget;

const DRAG_STEPS: u8 = 4;

/// A mouse, a keyboard and a screen reader. Each call returns once the editor has taken it in.
pub trait Driver: Sized {
    /// How long [`Self::wait_for`] waits before it fails the test.
    const PATIENCE: Duration;

    /// The widgets of the latest frame.
    fn widgets(&mut self) -> Vec<Widget>;
    /// Lets a little time pass.
    fn idle(&mut self);
    fn move_to(&mut self, at: Pos2);
    fn set_button(&mut self, button: PointerButton, is_down: bool);
    /// Clicks `count` times in quick succession, where the pointer is.
    fn clicks(&mut self, button: PointerButton, count: usize);
    /// Turns the wheel where the pointer is; positive is away from the user.
    fn scroll(&mut self, notches: i32);
    /// Holds exactly these modifier keys down from now on.
    fn hold(&mut self, modifiers: Modifiers);
    fn set_key(&mut self, key: Key, is_down: bool);
    /// Presses and releases a key.
    fn press(&mut self, key: Key);
    fn type_text(&mut self, text: &str);

    /// Waits until `found` gives something. `what` completes "gave up waiting for".
    #[track_caller]
    fn wait_for<T>(&mut self, what: &str, mut found: impl FnMut(&mut Self) -> Option<T>) -> T {
        let deadline = Instant::now() + Self::PATIENCE;
        loop {
            if let Some(result) = found(self) {
                return result;
            }
            if Instant::now() > deadline {
                let shown: Vec<String> = (self.widgets().into_iter())
                    .filter(|widget| !widget.label.is_empty() || !widget.value.is_empty())
                    .map(
                        |Widget {
                             role,
                             label,
                             value,
                             rect,
                             ..
                         }| {
                            format!("{role} {label:?} {value:?} {rect}")
                        },
                    )
                    .collect();
                panic!(
                    "gave up waiting for {what}; on screen:\n{}",
                    shown.join("\n")
                );
            }
            self.idle();
        }
    }

    #[track_caller]
    fn wait_until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) {
        self.wait_for(what, |driver| holds(driver).then_some(()));
    }

    /// Waits for a widget that `fits`. Of several, a control goes before plain text.
    #[track_caller]
    fn find_where(&mut self, what: &str, fits: impl Fn(&Widget) -> bool) -> Widget {
        self.wait_for(what, |driver| {
            driver
                .widgets()
                .into_iter()
                .filter(&fits)
                .min_by_key(Widget::is_plain_text)
        })
    }

    #[track_caller]
    fn find(&mut self, label: &str) -> Widget {
        self.find_where(&format!("a widget labelled {label:?}"), |widget| {
            widget.label == label
        })
    }

    #[track_caller]
    fn find_containing(&mut self, text: &str) -> Widget {
        self.find_where(&format!("a label that holds {text:?}"), |widget| {
            widget.label.contains(text)
        })
    }

    /// Whether a widget has this label now; does not wait.
    fn shows(&mut self, label: &str) -> bool {
        self.widgets().iter().any(|widget| widget.label == label)
    }

    #[track_caller]
    fn hover(&mut self, label: &str) {
        let at = self.find(label).centre();
        self.move_to(at);
        // A dialog that has only just appeared is still being measured and placed.
        let settled = self.find(label).centre();
        if settled != at {
            self.move_to(settled);
        }
    }

    fn click_at(&mut self, at: Pos2) {
        self.move_to(at);
        self.clicks(PointerButton::Primary, 1);
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.hover(label);
        self.clicks(PointerButton::Primary, 1);
    }

    #[track_caller]
    fn double_click(&mut self, label: &str) {
        self.hover(label);
        self.clicks(PointerButton::Primary, 2);
    }

    #[track_caller]
    fn right_click(&mut self, label: &str) {
        self.hover(label);
        self.clicks(PointerButton::Secondary, 1);
    }

    /// Runs any gesture with modifier keys held.
    fn holding(&mut self, modifiers: Modifiers, gesture: impl FnOnce(&mut Self)) {
        self.hold(modifiers);
        gesture(self);
        self.hold(Modifiers::NONE);
    }

    fn shortcut(&mut self, modifiers: Modifiers, key: Key) {
        self.holding(modifiers, |driver| driver.press(key));
    }

    /// Drags and keeps the button down; [`Self::set_button`] lets go.
    fn begin_drag(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        self.move_to(from);
        self.set_button(button, true);
        for step in 1..=DRAG_STEPS {
            self.move_to(from.lerp(to, f32::from(step) / f32::from(DRAG_STEPS)));
        }
    }

    fn drag_with(&mut self, button: PointerButton, modifiers: Modifiers, from: Pos2, to: Pos2) {
        self.holding(modifiers, |driver| {
            driver.begin_drag(button, from, to);
            driver.set_button(button, false);
        });
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.drag_with(PointerButton::Primary, Modifiers::NONE, from, to);
    }

    /// Presses Ctrl+S and waits until nothing is unsaved.
    #[track_caller]
    fn save(&mut self) {
        self.shortcut(Modifiers::COMMAND, Key::S);
        self.find("All saved");
    }

    fn undo(&mut self) {
        self.shortcut(Modifiers::COMMAND, Key::Z);
    }

    /// Opens the palette's best match for `query`.
    fn find_file(&mut self, query: &str) {
        self.shortcut(Modifiers::COMMAND, Key::P);
        self.find("Find a file, def or command");
        self.type_text(query);
        self.press(Key::Enter);
    }

    /// Clicks a field, types over its text and presses Enter.
    #[track_caller]
    fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.shortcut(Modifiers::COMMAND, Key::A);
        if text.is_empty() {
            self.press(Key::Backspace)
        } else {
            self.type_text(text)
        }
        self.press(Key::Enter);
    }
}
