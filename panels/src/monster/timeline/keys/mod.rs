//! The part of the timeline that shows keys, as a dope sheet or as curves, and edits them.

mod channels;
pub(in crate::monster) mod commands;
mod curves;
mod dope_sheet;
mod drag;
mod focus;
mod marks;
mod picking;
mod rows;
mod sheet;

use egui::{Align2, Painter, Rangef, Rect, Sense, pos2};

use super::lanes::Lanes;
use crate::theme::{self, tokens};
use crate::{View, kind_icons, widgets};
use focus::Focus;
use picking::Picker;
use sheet::{Row, Sheet};

const ROW_HEIGHT: f32 = 17.0;
/// The stretch after a state's animation says what it is when it is this wide.
const MIN_WIDTH_FOR_NOTE: f32 = 70.0;

#[derive(Default)]
pub(super) struct Keys {
    pub shows_curves: bool,
    sheet: Option<Sheet>,
    focus: Focus,
    rows: rows::Rows,
    curves: curves::Curves,
    picker: Picker,
}

/// What the views of keys share in one frame.
struct Board<'a> {
    lanes: &'a Lanes<'a>,
    sheet: &'a Sheet,
    focus: &'a Focus,
    /// Where the keys are.
    area: Rect,
    /// The column beside them.
    names: Rect,
}

impl Keys {
    pub fn show(&mut self, lanes: &Lanes<'_>, view: &mut View<'_>, lane: Rangef) {
        let Lanes { stage, reel, .. } = *lanes;
        let selected = stage.elements(view.selection());
        self.focus.follow(stage, &selected);
        let lit = self.picker.dragged_keys(view).unwrap_or(&selected);
        let old = self.sheet.take();
        let sheet = self
            .sheet
            .insert(Sheet::settle(old, stage, reel, lit, self.picker.lead_strip));

        let track = lanes.scale.track;
        let board = Board {
            lanes,
            sheet,
            focus: &self.focus,
            area: Rect::from_x_y_ranges(track.x_range(), lane),
            names: Rect::from_x_y_ranges(lanes.whole.left()..=track.left(), lane),
        };
        if sheet.strips.is_empty() {
            return board.note("A model's own clip takes no keys; give it to a state or an attack");
        }

        let name = if self.shows_curves {
            "Curve view"
        } else {
            "Dope sheet"
        };
        let response = lanes.interact(board.area, "keys", Sense::click_and_drag(), name.to_owned());
        board.backdrop();
        let canvas = if self.shows_curves {
            self.curves.show(&board, &self.picker)
        } else {
            let lines = self.rows.show(&board, view);
            dope_sheet::show(&board, &lines)
        };
        canvas.paint(&board, self.picker.selection_box(lanes.ui));

        let rows = if self.shows_curves {
            let joints = self.focus.shown.iter();
            joints.map(|&joint| Row::Joint(joint)).collect()
        } else {
            vec![Row::All]
        };
        self.picker.run(&board, view, &response, &canvas);
        commands::offer(&board, view, &response, &rows);
    }
}

impl Board<'_> {
    fn painter(&self) -> Painter {
        self.lanes.ui.painter().with_clip_rect(self.area)
    }

    /// The strips that are in view, by their indexes.
    fn strips_in_view(&self) -> impl Iterator<Item = usize> {
        let [first, last] = self.lanes.scale.window;
        let strips = &self.sheet.strips;
        strips.partition_point(|it| it.end_secs < first)
            ..strips.partition_point(|it| it.start_secs() <= last)
    }

    /// Says in the middle why there is nothing to see.
    fn note(&self, text: &str) {
        let color = tokens(self.lanes.ui).faint;
        let centre = self.area.center();
        let width = self.area.width();
        let rect = widgets::paint_text(
            &self.painter(),
            centre,
            Align2::CENTER_CENTER,
            text,
            theme::small(),
            color,
            width,
        );
        self.lanes
            .interact(rect, "note", Sense::hover(), text.to_owned());
    }

    /// Tints each attack's phases, and dims what follows the first pass of a state's animation.
    fn backdrop(&self) {
        let Lanes {
            ui, scale, reel, ..
        } = *self.lanes;
        let tokens = tokens(ui);
        let painter = self.painter();
        let lane = self.area.y_range();
        for phase in reel.phases() {
            let span = self.lanes.span_of(phase);
            if phase.attack_id.is_some() && self.lanes.is_in_view(span) {
                let tint = kind_icons::of_state(phase.state).gamma_multiply(0.08);
                painter.rect_filled(Rect::from_x_y_ranges(span, lane), 0, tint);
            }
        }

        for strip in self.strips_in_view().map(|index| &self.sheet.strips[index]) {
            let end = scale.x_of_secs(strip.end_secs);
            painter.vline(end.round() + 0.5, lane, (1.0, tokens.line));
            let after = Rangef::new(scale.x_of_secs(strip.last_secs()), end);
            if after.span() > 1.0 {
                let dim = tokens.panel.gamma_multiply(0.6);
                painter.rect_filled(Rect::from_x_y_ranges(after, lane), 0, dim);
            }
            if after.span() > MIN_WIDTH_FOR_NOTE {
                let at = pos2(after.min + 10.0, lane.min + ROW_HEIGHT / 2.0);
                let text = if strip.is_loop { "repeats" } else { "holds" };
                painter.text(at, Align2::LEFT_CENTER, text, theme::small(), tokens.faint);
            }
        }
    }
}
