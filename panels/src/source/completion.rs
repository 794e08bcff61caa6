//! The list of words offered at the caret.

use egui::{Area, Event, Frame, Id, Key, Modifiers, Order, Pos2, Ui, vec2};
use ozforge_core::complete::Completions;
use ozforge_core::text::Splice;

use crate::theme::ROW_HEIGHT;
use crate::widgets::{self, ListKeys, Row};

const WIDTH: f32 = 340.0;
const MAX_ROWS: usize = 8;

#[derive(Default)]
pub(super) struct Completion {
    offered: Completions,
    highlighted: usize,
}

impl Completion {
    /// Offers nothing where the word is already whole, so that Enter goes on starting a new line.
    pub fn new(mut offered: Completions, text: &[u8]) -> Self {
        if let Some((word, _)) = offered.offers.first()
            && *word.as_bytes() == text[offered.span.clone()]
        {
            offered.offers.clear();
        }
        Self {
            offered,
            highlighted: 0,
        }
    }

    pub fn is_open(&self) -> bool {
        !self.offered.offers.is_empty()
    }

    /// Whether words should be offered after this input; `None` if it makes no difference.
    pub fn is_wanted_after(&self, event: &Event) -> Option<bool> {
        match event {
            Event::Text(typed) => {
                Some(typed.ends_with(|c: char| c.is_alphanumeric() || "_.".contains(c)))
            }
            Event::Key {
                key: Key::Space,
                modifiers,
                pressed: true,
                ..
            } => Some(modifiers.command),
            Event::Key {
                key: Key::Backspace,
                pressed: true,
                ..
            } => Some(self.is_open()),
            Event::Key {
                key: Key::Enter,
                pressed: true,
                ..
            } => Some(false),
            _ => None,
        }
    }

    /// Takes the keys that steer it. Returns the splice for the word that is chosen.
    pub fn show(&mut self, ui: &Ui, below: Pos2) -> Option<Splice> {
        if !self.is_open() {
            return None;
        }
        let keys = ListKeys::take(ui);
        let tab = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Tab));
        let escape = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        self.highlighted = keys.step(self.highlighted, self.offered.offers.len());

        let reveal = keys.has_arrow().then_some(self.highlighted);
        let clicked = self.popup(ui, below, reveal);
        let chosen = if keys.enter || tab {
            Some(self.highlighted)
        } else {
            clicked
        };
        let splice = chosen.map(|index| {
            let (word, _) = &self.offered.offers[index];
            Splice::replace(self.offered.span.clone(), word.as_str())
        });
        if escape || splice.is_some() {
            *self = Self::default();
        }
        splice
    }

    /// Returns the row that was clicked.
    fn popup(&self, ui: &Ui, below: Pos2, reveal: Option<usize>) -> Option<usize> {
        let offers = &self.offered.offers;
        let size = vec2(WIDTH, offers.len().min(MAX_ROWS) as f32 * ROW_HEIGHT);
        let fits_below = below.y + size.y + 16.0 < ui.content_rect().bottom();
        let corner = if fits_below {
            below
        } else {
            below - vec2(0.0, size.y + 16.0 + super::line::LINE_HEIGHT)
        };

        let mut clicked = None;
        let show_row = |ui: &mut Ui, index: usize| {
            let (text, trailing) = &offers[index];
            let row = Row {
                text,
                trailing,
                selected: index == self.highlighted,
                label: Some(&format!("Complete {text}")),
                ..Row::default()
            };
            let response = row.show(ui);
            if clicked.is_none() && response.clicked() {
                clicked = Some(index);
            }
        };
        let area = Area::new(Id::new("completions"))
            .order(Order::Foreground)
            .fixed_pos(corner);
        area.show(ui, |ui| {
            Frame::popup(ui.style()).show(ui, |ui| {
                ui.set_width(size.x);
                ui.set_height(size.y);
                widgets::rows(ui, "offers", offers.len(), reveal, show_row);
            });
        });
        clicked
    }
}
