//! Every step that can be undone or redone. A click goes to the project as it was after that step.

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::Direction;

use crate::theme::tokens;
use crate::widgets::{self, Row};
use crate::{Action, View};

#[derive(Default)]
pub struct History {
    /// The row that was last scrolled into view.
    revealed: usize,
}

impl History {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let project = view.project;
        let done = project.steps(Direction::Undo).len();
        let undone = project.steps(Direction::Redo).len();
        if done + undone == 0 {
            let advice = "Each edit is listed here. Click one to go back to it.";
            return widgets::empty_state(ui, icon::CLOCK_COUNTER_CLOCKWISE, "No edits yet", advice);
        }
        let reveal = (self.revealed != done).then_some(done);
        self.revealed = done;

        // Row 0 is the start, and row `done` is the present.
        widgets::rows(ui, "history", 1 + done + undone, reveal, |ui, row| {
            let (direction, distance) = if row > done {
                (Direction::Redo, row - done)
            } else {
                (Direction::Undo, done - row)
            };
            let step = match direction {
                Direction::Undo => project.steps(direction).nth(distance),
                Direction::Redo => project.steps(direction).nth(distance - 1),
            };
            if step_row(ui, row, step.unwrap_or("Before these edits"), done).clicked() {
                view.actions.push(Action::UndoOrRedo(direction, distance));
            }
        });
    }
}

fn step_row(ui: &mut Ui, row: usize, text: &str, present: usize) -> egui::Response {
    let (glyph, color, detail) = if row > present {
        (icon::CIRCLE_DASHED, tokens(ui).faint, "undone")
    } else {
        (icon::CHECK_CIRCLE, tokens(ui).muted, "")
    };
    let label = format!("Step {row}: {text}");
    Row {
        text,
        detail,
        icon: Some((glyph, color)),
        selected: row == present,
        label: Some(&label),
        ..Row::default()
    }
    .show(ui)
}
