//! Keys as diamonds in rows, with grips that scale the selected ones.

use egui::{Rect, pos2, vec2};

use super::Board;
use super::drag::Grab;
use super::marks::{Canvas, Knob};
use super::rows::Line;
use super::sheet::Row;
use crate::theme::tokens;

/// How far outside the first and the last selected key the grips stand.
const GRIP_OFFSET: f32 = 11.0;

pub(super) fn show<'a>(board: &Board<'a>, lines: &[Line]) -> Canvas<'a> {
    let tokens = tokens(board.lanes.ui);
    let painter = board.painter();
    let mut canvas = Canvas::default();
    for line in lines {
        let rect = Rect::from_x_y_ranges(board.area.x_range(), line.visible);
        let fill = match line.row {
            Row::All => Some(tokens.hover.gamma_multiply(0.55)),
            Row::Limb(_) => Some(tokens.hover.gamma_multiply(0.25)),
            Row::Joint(joint) => {
                let is_chosen = board.focus.chosen.contains(&joint);
                is_chosen.then(|| tokens.selected.gamma_multiply(0.45))
            }
        };
        if let Some(fill) = fill {
            painter.rect_filled(rect, 0, fill);
        }
        painter.hline(
            rect.x_range(),
            rect.bottom().round() - 0.5,
            (1.0, tokens.panel),
        );

        canvas
            .marks
            .extend(board.marks_of(line.row, line.middle, line.visible));
        if line.row == Row::All {
            canvas.knobs = grips(board, line.middle);
        }
    }
    if !board.sheet.has_keys(Row::All) {
        board.note("No keys here yet · Pose the monster, or press K");
    }
    canvas
}

fn grips(board: &Board<'_>, y: f32) -> Vec<Knob> {
    let scale = &board.lanes.scale;
    let Some([first, last]) = board.sheet.selected_secs else {
        return Vec::new();
    };
    if scale.x_of_secs(last) - scale.x_of_secs(first) < 1.0 {
        return Vec::new();
    }

    let accent = tokens(board.lanes.ui).accent;
    let painter = board.painter();
    let band = Rect::from_x_y_ranges(
        scale.x_of_secs(first) - GRIP_OFFSET..=scale.x_of_secs(last) + GRIP_OFFSET,
        y - 6.0..=y + 6.0,
    );
    painter.rect_filled(band, 0, accent.gamma_multiply(0.15));

    let mut knobs = Vec::new();
    for (end, x, secs, about_secs) in [
        ("Start", band.left(), first, last),
        ("End", band.right(), last, first),
    ] {
        let centre = pos2(x, y);
        painter.rect_filled(Rect::from_center_size(centre, vec2(4.0, 13.0)), 1, accent);
        knobs.push(Knob {
            centre,
            name: format!("{end} of the selected keys"),
            grab: Grab::End { secs, about_secs },
        });
    }
    knobs
}
