//! Changes to files, as a list that lays out only the lines in view.

use egui::{Align2, Response, Sense, Ui, pos2, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::changes::{FileChange, Mark};
use ozforge_core::{FilePath, folders};

use super::{Row, paint_text, rows};
use crate::theme::{self, ROW_HEIGHT, tokens};

/// The rest of a longer line is not laid out.
const MAX_CHARS_SHOWN: usize = 400;

#[derive(Default)]
pub struct Diff {
    changes: Vec<FileChange>,
    /// For each row: its file, and its line unless it is the file's heading.
    rows: Vec<(usize, Option<usize>)>,
}

impl Diff {
    pub fn new(changes: Vec<FileChange>) -> Self {
        let mut rows = Vec::new();
        for (file, change) in changes.iter().enumerate() {
            rows.push((file, None));
            rows.extend((0..change.lines.len()).map(|line| (file, Some(line))));
        }
        Self { changes, rows }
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
            let (file, line) = self.rows[index];
            let change = &self.changes[file];
            let (response, line_number) = match line {
                Some(line) => (line_row(ui, change, line), change.lines[line].number),
                None => {
                    let response = heading_row(ui, change, room);
                    Row::controls(ui, &response, |ui| heading(ui, change));
                    (response, 1)
                }
            };
            if clicked.is_none() && response.clicked() {
                clicked = Some((change, line_number));
            }
        });
        clicked
    }
}

fn heading_row(ui: &mut Ui, change: &FileChange, room: f32) -> Response {
    let short = |path: &FilePath| folders::shortened(path.as_str()).to_owned();
    let (detail, glyph) = match (&change.old_path, &change.new_path) {
        (Some(old), Some(new)) if old != new => {
            (format!("moved from {}", short(old)), icon::ARROW_RIGHT)
        }
        (Some(_), Some(_)) => (String::new(), icon::FILE_TEXT),
        (Some(_), None) => ("deleted".to_owned(), icon::FILE_MINUS),
        (None, _) => ("new".to_owned(), icon::FILE_TEXT),
    };
    let path = change.new_path.as_ref().or(change.old_path.as_ref());
    let row = Row {
        text: &path.map(short).unwrap_or_default(),
        detail: &detail,
        icon: Some((glyph, tokens(ui).accent)),
        room,
        ..Row::default()
    };
    row.show(ui)
}

fn line_row(ui: &mut Ui, change: &FileChange, index: usize) -> Response {
    let tokens = tokens(ui);
    let line = &change.lines[index];
    let (sign, color) = match line.mark {
        Mark::Same => (' ', tokens.faint),
        Mark::Removed => ('-', tokens.error),
        Mark::Added => ('+', tokens.good),
    };
    let shown: String = line.text.chars().take(MAX_CHARS_SHOWN).collect();
    let text = format!("{sign} {shown}");
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());

    let painter = ui.painter();
    if line.mark != Mark::Same {
        painter.rect_filled(rect, 0, color.gamma_multiply(0.1));
    }
    painter.text(
        pos2(rect.left() + 44.0, rect.center().y),
        Align2::RIGHT_CENTER,
        line.number,
        theme::mono(),
        tokens.faint,
    );
    paint_text(
        painter,
        pos2(rect.left() + 54.0, rect.center().y),
        Align2::LEFT_CENTER,
        &text,
        theme::mono(),
        color,
        rect.width() - 60.0,
    );
    super::name(&response, &text);
    response
}

/// How wide a dialog is that shows a diff.
pub fn preview_width(ui: &Ui) -> f32 {
    (ui.content_rect().width() - 80.0).min(720.0)
}
