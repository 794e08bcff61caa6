//! The keys that steer a list while the focus stays in a text field.

use egui::{Key, Modifiers, Ui};

#[derive(Clone, Copy)]
pub(crate) struct ListKeys {
    up: bool,
    down: bool,
    pub enter: bool,
}

impl ListKeys {
    /// Consumes the keys, so it must come before the text field.
    pub fn take(ui: &Ui) -> Self {
        let take = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        Self {
            up: take(Key::ArrowUp),
            down: take(Key::ArrowDown),
            enter: take(Key::Enter),
        }
    }

    pub fn has_arrow(self) -> bool {
        self.up || self.down
    }

    /// The row that the arrows lead to from `row`, in a list of `count`.
    pub fn step(self, mut row: usize, count: usize) -> usize {
        if self.down {
            row += 1;
        }
        if self.up {
            row = row.saturating_sub(1);
        }
        row.min(count.saturating_sub(1))
    }
}
