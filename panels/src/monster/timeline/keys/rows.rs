//! The dope sheet's rows: which are unfolded, how far they are scrolled, and their names.

use std::collections::HashSet;

use egui::{Align2, Painter, Rangef, Rect, Sense, Ui, pos2, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::monster::{Element, Limb};

use super::sheet::Row;
use super::{Board, ROW_HEIGHT};
use crate::state::Stage;
use crate::theme::{self, tokens};
use crate::{View, widgets};

const CARET_WIDTH: f32 = 20.0;
const INDENT: f32 = 10.0;
const SCROLL_BAR_WIDTH: f32 = 8.0;
const MIN_THUMB_HEIGHT: f32 = 14.0;

/// A row that is in view.
pub(super) struct Line {
    pub row: Row,
    pub middle: f32,
    /// The part of its height that shows.
    pub visible: Rangef,
}

#[derive(Default)]
pub(super) struct Rows {
    /// The names of the limbs whose joints have rows.
    unfolded: HashSet<String>,
    scroll: f32,
    /// The latest joints were selected by a row's name, which must stay under the pointer.
    holds_still: bool,
}

impl Row {
    pub fn title(self, stage: &Stage) -> &str {
        match self {
            Self::All => "All keys",
            Self::Limb(limb) => &stage.rig.limbs()[limb].name,
            Self::Joint(joint) => &stage.monster().rig.joints[joint].id,
        }
    }

    fn joints(self, stage: &Stage) -> Vec<usize> {
        match self {
            Self::All => Vec::new(),
            Self::Limb(limb) => stage.rig.limbs()[limb].joints.clone(),
            Self::Joint(joint) => vec![joint],
        }
    }
}

impl Rows {
    /// Shows the names. The row of all keys comes first, and does not scroll.
    pub fn show(&mut self, board: &Board<'_>, view: &mut View<'_>) -> Vec<Line> {
        let area = board.area;
        let window = Rangef::new(area.top() + ROW_HEIGHT, area.bottom());
        let rows = self.list(board, window.span());
        self.steer(board, window, rows.len() as f32 * ROW_HEIGHT);

        let mut lines = vec![Line {
            row: Row::All,
            middle: area.top() + ROW_HEIGHT / 2.0,
            visible: Rangef::new(area.top(), window.min),
        }];
        for (index, row) in rows.into_iter().enumerate() {
            let top = window.min + index as f32 * ROW_HEIGHT - self.scroll.round();
            let visible = Rangef::new(top, top + ROW_HEIGHT).intersection(window);
            if visible.span() > 0.0 {
                let middle = top + ROW_HEIGHT / 2.0;
                lines.push(Line {
                    row,
                    middle,
                    visible,
                });
            }
        }
        for line in &lines {
            self.name(board, view, line);
        }
        lines
    }

    /// All the rows that scroll. Joints that have just been selected are unfolded and brought into view.
    fn list(&mut self, board: &Board<'_>, height: f32) -> Vec<Row> {
        let focus = board.focus;
        let mut rows = Vec::new();
        for (index, limb) in board.lanes.stage.rig.limbs().iter().enumerate() {
            if focus.is_new && limb.joints.iter().any(|it| focus.chosen.contains(it)) {
                self.unfolded.insert(limb.name.clone());
            }
            if has_own_row(limb) {
                rows.push(Row::Limb(index));
            }
            if !has_own_row(limb) || self.unfolded.contains(&limb.name) {
                rows.extend(limb.joints.iter().map(|&joint| Row::Joint(joint)));
            }
        }

        let is_chosen = |row: &Row| matches!(row, Row::Joint(it) if focus.chosen.contains(it));
        let holds_still = std::mem::take(&mut self.holds_still);
        if focus.is_new
            && !holds_still
            && let Some(first) = rows.iter().position(is_chosen)
            && let Some(last) = rows.iter().rposition(is_chosen)
        {
            self.scroll = self
                .scroll
                .max((last + 1) as f32 * ROW_HEIGHT - height)
                .min(first as f32 * ROW_HEIGHT);
        }
        rows
    }

    /// Scrolls by the wheel over the names, a middle-drag, or the bar.
    fn steer(&mut self, board: &Board<'_>, window: Rangef, full_height: f32) {
        let ui = board.lanes.ui;
        let hidden = (full_height - window.span()).max(0.0);
        if ui.rect_contains_pointer(board.names) {
            self.scroll -= ui.input(|input| input.smooth_scroll_delta.y);
        }
        if ui.rect_contains_pointer(board.area) && ui.input(|input| input.pointer.middle_down()) {
            self.scroll -= ui.input(|input| input.pointer.delta().y);
        }
        self.scroll = self.scroll.clamp(0.0, hidden);

        let thumb_height = (window.span().powi(2) / full_height).max(MIN_THUMB_HEIGHT);
        let travel = window.span() - thumb_height;
        if hidden == 0.0 || travel <= 0.0 {
            return;
        }
        let right = board.names.right();
        let bar = Rect::from_x_y_ranges(right - SCROLL_BAR_WIDTH..=right, window);
        let label = "Scroll the rows".to_owned();
        let response = board.lanes.interact(bar, "scroll", Sense::drag(), label);
        if let Some(pointer) = response.interact_pointer_pos() {
            let share = (pointer.y - window.min - thumb_height / 2.0) / travel;
            self.scroll = share.clamp(0.0, 1.0) * hidden;
        }

        let top = window.min + travel * self.scroll / hidden;
        let thumb = Rect::from_x_y_ranges(bar.x_range().shrink(2.0), top..=top + thumb_height);
        let is_lit = response.hovered() || response.dragged();
        let color = if is_lit {
            tokens(ui).muted
        } else {
            tokens(ui).faint
        };
        ui.painter().rect_filled(thumb, 2, color);
    }

    fn name(&mut self, board: &Board<'_>, view: &mut View<'_>, line: &Line) {
        let lanes = board.lanes;
        let stage = lanes.stage;
        let tokens = tokens(lanes.ui);
        let right = board.names.right() - SCROLL_BAR_WIDTH;
        let rect = Rect::from_x_y_ranges(board.names.left()..=right, line.visible);
        let title = line.row.title(stage);
        let response = lanes.interact(rect, line.row, Sense::click(), format!("Row {title}"));

        let painter = lanes.ui.painter().with_clip_rect(rect);
        if matches!(line.row, Row::Joint(it) if board.focus.chosen.contains(&it)) {
            painter.rect_filled(rect, 0, tokens.selected);
        } else if response.hovered() {
            painter.rect_filled(rect, 0, tokens.hover);
        }
        let indent = match line.row {
            Row::All => 8.0,
            Row::Joint(joint) if stage.rig.limb_of(joint).is_some_and(has_own_row) => {
                CARET_WIDTH + INDENT
            }
            Row::Limb(_) | Row::Joint(_) => CARET_WIDTH,
        };
        let color = if board.sheet.has_keys(line.row) {
            tokens.text
        } else {
            tokens.faint
        };
        let at = pos2(rect.left() + indent, line.middle);
        widgets::paint_text(
            &painter,
            at,
            Align2::LEFT_CENTER,
            title,
            theme::small(),
            color,
            right - at.x,
        );
        if matches!(line.row, Row::Limb(_)) {
            self.caret(board, &painter, line, title);
        }

        if response.double_clicked() || (response.clicked() && line.row == Row::All) {
            let keys = board.sheet.keys_of(&[line.row]);
            view.select(keys.into_iter().filter_map(|key| stage.target(key)));
        } else if response.clicked() {
            self.holds_still = true;
            select_joints(lanes.ui, view, stage, &line.row.joints(stage));
        }
    }

    fn caret(&mut self, board: &Board<'_>, painter: &Painter, line: &Line, name: &str) {
        let ui = board.lanes.ui;
        let left = board.names.left();
        let is_unfolded = self.unfolded.contains(name);
        let (glyph, verb) = if is_unfolded {
            (icon::CARET_DOWN, "Fold")
        } else {
            (icon::CARET_RIGHT, "Unfold")
        };
        let centre = pos2(left, line.middle) + vec2(CARET_WIDTH / 2.0 + 1.0, 0.0);
        widgets::paint_icon(painter, centre, glyph, 11.0, tokens(ui).muted);

        let rect = Rect::from_x_y_ranges(left..=left + CARET_WIDTH, line.visible);
        let id = ("caret", line.row);
        if board
            .lanes
            .interact(rect, id, Sense::click(), format!("{verb} {name}"))
            .clicked()
        {
            if is_unfolded {
                self.unfolded.remove(name);
            } else {
                self.unfolded.insert(name.to_owned());
            }
            ui.request_repaint();
        }
    }
}

/// A limb of one joint has only that joint's row.
fn has_own_row(limb: &Limb) -> bool {
    limb.joints.len() > 1
}

fn select_joints(ui: &Ui, view: &mut View<'_>, stage: &Stage, joints: &[usize]) {
    let targets = joints
        .iter()
        .filter_map(|&it| stage.target(Element::Joint(it)));
    super::picking::select(ui, view, targets.collect());
}
