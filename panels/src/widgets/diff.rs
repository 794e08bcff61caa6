//! Changes to files, as a list that lays out only the lines in view.

use egui::{Align2, Sense, Ui, pos2, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::changes::{FileChange, Mark};
use ozforge_core::folders;

use super::{Row, paint_text, rows};
use crate::theme::{self, ROW_HEIGHT, tokens};

#[derive(Default)]
pub struct Diff {
    changes: Vec<FileChange>,
    /// For each row: its file, and its line unless it is the file's heading.
    rows: Vec<(usize, Option<usize>)>,
}

impl Diff {
    pub fn new(changes: Vec<FileChange>) -> Self {
        let rows_of = |(file, change): (usize, &FileChange)| {
            std::iter::once((file, None))
                .chain((0..change.lines.len()).map(move |line| (file, Some(line))))
        };
        Self {
            rows: changes.iter().enumerate().flat_map(rows_of).collect(),
            changes,
        }
    }

    pub fn file_count(&self) -> usize {
        self.changes.len()
    }

    /// `heading` may put a control in the `room` at the right of each file's heading. Returns the
    /// file and the line that was clicked.
    pub fn show(
        &self,
        ui: &mut Ui,
        room: f32,
        mut heading: impl FnMut(&mut Ui, &FileChange),
    ) -> Option<(&FileChange, usize)> {
        let mut clicked = None;
        rows(ui, "diff", self.rows.len(), None, |ui, index| {
            let change = &self.changes[self.rows[index].0];
            let tokens = tokens(ui);
            let Some(line) = self.rows[index].1.map(|line| &change.lines[line]) else {
                let short =
                    |path: &ozforge_core::FilePath| folders::shortened(path.as_str()).to_owned();
                let (text, detail, glyph) = match (&change.old_path, &change.new_path) {
                    (Some(old), Some(new)) if old != new => (
                        short(new),
                        format!("moved from {}", short(old)),
                        icon::ARROW_RIGHT,
                    ),
                    (Some(old), None) => (short(old), "deleted".to_owned(), icon::FILE_MINUS),
                    (old, new) => (
                        new.iter().map(short).collect(),
                        if old.is_none() { "new" } else { "" }.to_owned(),
                        icon::FILE_TEXT,
                    ),
                };
                let response = Row {
                    text: &text,
                    detail: &detail,
                    icon: Some((glyph, tokens.accent)),
                    room,
                    ..Row::default()
                }
                .show(ui);
                Row::controls(ui, &response, |ui| heading(ui, change));
                clicked = clicked.or(response.clicked().then_some((change, 1)));
                return;
            };
            let (rect, response) =
                ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
            let (sign, color) = match line.mark {
                Mark::Same => (' ', tokens.faint),
                Mark::Removed => ('-', tokens.error),
                Mark::Added => ('+', tokens.good),
            };
            if line.mark != Mark::Same {
                ui.painter().rect_filled(rect, 0, color.gamma_multiply(0.1));
            }
            let text = format!("{sign} {}", line.text.chars().take(400).collect::<String>());
            ui.painter().text(
                pos2(rect.left() + 44.0, rect.center().y),
                Align2::RIGHT_CENTER,
                line.number,
                theme::mono(),
                tokens.faint,
            );
            paint_text(
                ui.painter(),
                pos2(rect.left() + 54.0, rect.center().y),
                Align2::LEFT_CENTER,
                &text,
                theme::mono(),
                color,
                rect.width() - 60.0,
            );
            super::name(&response, &text);
            clicked = clicked.or(response.clicked().then_some((change, line.number)));
        });
        clicked
    }
}

/// How wide a dialog is that shows a diff.
pub fn preview_width(ui: &Ui) -> f32 {
    (ui.content_rect().width() - 80.0).min(720.0)
}
