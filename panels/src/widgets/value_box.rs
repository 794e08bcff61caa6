//! A box that shows a value: click it to type, or drag it sideways if it is a number.

use egui::text::{CCursor, CCursorRange};
use egui::{
    Align2, Color32, CursorIcon, Id, Key, Margin, Rect, Response, Sense, StrokeKind, TextEdit, Ui,
    WidgetInfo, WidgetType, vec2,
};
use ozforge_core::number;

use super::{cut_in_middle, paint_text, sums};
use crate::theme::{self, RADIUS, ROW_HEIGHT, tokens};

/// How far a drag goes for one step of the value.
const POINTS_PER_STEP: f32 = 3.0;

/// What the person did to a value in this frame.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// The text so far; nothing should change yet.
    Typing(String),
    /// The value under a drag, to preview.
    Dragging(String),
    Commit(String),
    Cancel,
}

impl Input {
    pub fn map(self, change: impl FnOnce(String) -> String) -> Self {
        match self {
            Self::Typing(text) => Self::Typing(change(text)),
            Self::Dragging(text) => Self::Dragging(change(text)),
            Self::Commit(text) => Self::Commit(change(text)),
            Self::Cancel => Self::Cancel,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct ValueBox<'a> {
    /// The accessible label.
    pub label: &'a str,
    pub value: &'a str,
    /// The value is a default, so it shows in grey.
    pub is_default: bool,
    pub unit: &'a str,
    /// How much a drag adds for every few points; 0 if the value is not a number.
    pub step: f32,
    /// `+=2` is passed on as it is, for each selected thing to add to its own value.
    pub keeps_operator: bool,
    /// A letter before the value, such as an axis.
    pub tag: Option<(&'a str, Color32)>,
}

#[derive(Clone)]
enum Gesture {
    Typing(Typing),
    Dragging { start: f32 },
}

#[derive(Clone)]
struct Typing {
    text: String,
    /// The value that the text was typed over.
    over: String,
    /// The last pass that the box was drawn in.
    pass: u64,
}

impl ValueBox<'_> {
    pub fn show(&self, ui: &mut Ui, id: Id, width: f32) -> Option<Input> {
        let (_, rect) = ui.allocate_space(vec2(width, ROW_HEIGHT));
        let mut gesture = ui
            .data_mut(|data| data.remove_temp::<Option<Gesture>>(id))
            .flatten();
        // What was typed in a box that then left the screen has been taken in as a draft.
        if let Some(Gesture::Typing(typing)) = &gesture
            && typing.pass + 1 < ui.cumulative_pass_nr()
        {
            gesture = None;
        }

        ui.memory_mut(|memory| memory.interested_in_focus(id, ui.layer_id()));
        if gesture.is_none() && ui.memory(|memory| memory.has_focus(id)) {
            gesture = Some(self.begin_typing(ui, id));
        }

        let input = match &mut gesture {
            Some(Gesture::Typing(typing)) => {
                let input = self.typing(ui, id, rect, typing);
                input.map(|input| input.map(|text| self.meaning_of(text)))
            }
            _ => self.resting(ui, id, rect, &mut gesture),
        };
        let has_ended = matches!(input, Some(Input::Commit(_) | Input::Cancel));
        if gesture.is_some() && !has_ended {
            ui.data_mut(|data| data.insert_temp(id, gesture));
        }
        input
    }

    fn is_number(&self) -> bool {
        self.step > 0.0
    }

    fn meaning_of(&self, typed: String) -> String {
        if !self.is_number() {
            typed
        } else if self.keeps_operator {
            sums::with_operand_worked_out(typed)
        } else {
            sums::worked_out(typed, self.value)
        }
    }

    fn begin_typing(&self, ui: &Ui, id: Id) -> Gesture {
        let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::two(
            CCursor::new(0),
            CCursor::new(self.value.chars().count()),
        )));
        state.store(ui.ctx(), id);
        ui.memory_mut(|memory| memory.request_focus(id));
        Gesture::Typing(Typing {
            text: self.value.to_owned(),
            over: self.value.to_owned(),
            pass: ui.cumulative_pass_nr(),
        })
    }

    fn typing(&self, ui: &mut Ui, id: Id, rect: Rect, typing: &mut Typing) -> Option<Input> {
        typing.pass = ui.cumulative_pass_nr();
        // The file has changed under the box, and leaving it must not change the file back.
        if typing.over != self.value {
            self.value.clone_into(&mut typing.over);
            self.value.clone_into(&mut typing.text);
        }

        let text = &mut typing.text;
        let field = TextEdit::singleline(text)
            .id(id)
            .margin(Margin::symmetric(6, 3))
            .desired_width(rect.width());
        let response = ui.place(rect, field);
        ui.ctx()
            .accesskit_node_builder(id, |node| node.set_label(self.label));
        if ui.memory(|memory| memory.has_focus(id)) {
            response.changed().then(|| Input::Typing(text.clone()))
        } else if ui.input(|input| input.key_pressed(Key::Escape)) || text == self.value {
            Some(Input::Cancel)
        } else {
            Some(Input::Commit(text.clone()))
        }
    }

    fn resting(
        &self,
        ui: &mut Ui,
        id: Id,
        rect: Rect,
        gesture: &mut Option<Gesture>,
    ) -> Option<Input> {
        let is_number = self.is_number();
        let sense = if is_number {
            Sense::click_and_drag()
        } else {
            Sense::click()
        };
        let response = ui.interact(rect, id, sense);
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(self.value.to_owned()),
            ..WidgetInfo::labeled(WidgetType::TextEdit, ui.is_enabled(), self.label)
        });

        let is_cut = self.paint(ui, rect, response.hovered() || response.dragged());
        let mut response = response.on_hover_cursor(if is_number {
            CursorIcon::ResizeHorizontal
        } else {
            CursorIcon::Text
        });
        if is_cut {
            response = response.on_hover_text(self.value);
        }

        if response.clicked() {
            *gesture = Some(self.begin_typing(ui, id));
        } else if response.drag_started() {
            *gesture = Some(Gesture::Dragging {
                start: self.value.parse().unwrap_or(0.0),
            });
        }
        let Some(Gesture::Dragging { start }) = *gesture else {
            return None;
        };
        self.dragging(ui, &response, start)
    }

    /// `start` is the value that the drag began at.
    fn dragging(&self, ui: &Ui, response: &Response, start: f32) -> Option<Input> {
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            return Some(Input::Cancel);
        }
        if response.dragged()
            && let Some(delta) = response.total_drag_delta()
        {
            let steps = (delta.x / POINTS_PER_STEP).round();
            let value = number::shortest(number::tidy(start + steps * self.step));
            return (value != self.value).then_some(Input::Dragging(value));
        }

        // The button has been let go.
        if self.value.parse() == Ok(start) {
            Some(Input::Cancel)
        } else {
            Some(Input::Commit(self.value.to_owned()))
        }
    }

    /// Returns whether the value did not fit.
    fn paint(&self, ui: &Ui, rect: Rect, is_lit: bool) -> bool {
        let tokens = tokens(ui);
        let painter = ui.painter();
        painter.rect(
            rect,
            RADIUS,
            tokens.sunken,
            (1.0, if is_lit { tokens.faint } else { tokens.line }),
            StrokeKind::Inside,
        );

        let mut inner = rect.shrink2(vec2(if self.tag.is_some() { 4.0 } else { 6.0 }, 0.0));
        if let Some((tag, color)) = self.tag {
            let painted = painter.text(
                inner.left_center(),
                Align2::LEFT_CENTER,
                tag,
                theme::strong(9.5),
                color,
            );
            inner.min.x = painted.right() + 3.0;
        }
        if !self.unit.is_empty() {
            let painted = painter.text(
                inner.right_center(),
                Align2::RIGHT_CENTER,
                self.unit,
                theme::small(),
                tokens.faint,
            );
            inner.max.x = painted.left() - 2.0;
        }

        let color = if self.is_default {
            tokens.faint
        } else {
            tokens.text
        };
        let shown = if self.value.is_empty() && self.is_default {
            "not set"
        } else {
            self.value
        };
        // A number's last digits matter least, so it loses those.
        let shown = if self.is_number() {
            shown.into()
        } else {
            cut_in_middle(painter, shown, &theme::body(), inner.width())
        };
        let painted = paint_text(
            painter,
            inner.left_center(),
            Align2::LEFT_CENTER,
            &shown,
            theme::body(),
            color,
            inner.width(),
        );
        shown.contains('…') || painted.width() > inner.width() - 9.0
    }
}
