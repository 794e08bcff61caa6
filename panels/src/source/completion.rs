//! The list of words offered at the caret.

use egui::{Area, Event, Frame, Id, Key, Modifiers, Order, Pos2, Ui, vec2};
use ozforge_core::complete::Completions;
use ozforge_core::text::Splice;

use crate::theme::ROW_HEIGHT;
use crate::widgets::{self, Row};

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
        if offered
            .offers
            .first()
            .is_some_and(|(word, _)| *word.as_bytes() == text[offered.span.clone()])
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

    /// Whether words should be offered after this input, where it has a say.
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
        let last = self.offered.offers.len().checked_sub(1)?;
        let [up, down, enter, tab, escape] = [
            Key::ArrowUp,
            Key::ArrowDown,
            Key::Enter,
            Key::Tab,
            Key::Escape,
        ]
        .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        self.highlighted = (self.highlighted + usize::from(down))
            .saturating_sub(usize::from(up))
            .min(last);
        let mut chosen = (enter || tab).then_some(self.highlighted);
        let size = vec2(WIDTH, (last + 1).min(MAX_ROWS) as f32 * ROW_HEIGHT);
        let fits_below = below.y + size.y + 16.0 < ui.content_rect().bottom();
        let corner = if fits_below {
            below
        } else {
            below - vec2(0.0, size.y + 16.0 + super::line::LINE_HEIGHT)
        };
        Area::new(Id::new("completions"))
            .order(Order::Foreground)
            .fixed_pos(corner)
            .show(ui, |ui| {
                Frame::popup(ui.style()).show(ui, |ui| {
                    ui.set_width(size.x);
                    ui.set_height(size.y);
                    widgets::rows(
                        ui,
                        "offers",
                        last + 1,
                        (up || down).then_some(self.highlighted),
                        |ui, index| {
                            let (text, trailing) = &self.offered.offers[index];
                            let row = Row {
                                text,
                                trailing,
                                selected: index == self.highlighted,
                                label: Some(&format!("Complete {text}")),
                                ..Row::default()
                            };
                            chosen = chosen.or(row.show(ui).clicked().then_some(index));
                        },
                    );
                });
            });
        let splice = chosen.map(|index| {
            Splice::replace(
                self.offered.span.clone(),
                self.offered.offers[index].0.as_str(),
            )
        });
        if escape || splice.is_some() {
            *self = Self::default();
        }
        splice
    }
}
