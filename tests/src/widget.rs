//! A widget as a screen reader sees it.

use egui::{Pos2, Rect};

#[derive(Clone, Debug, PartialEq)]
pub struct Widget {
    /// Without icons, and with names between backticks as the command line has them. Plain text is its own label.
    pub label: String,
    pub value: String,
    /// AccessKit's name for it, such as `Button` or `Label`.
    pub role: String,
    pub rect: Rect,
    pub enabled: bool,
    /// Selected, or toggled on.
    pub selected: bool,
}

impl Widget {
    pub fn centre(&self) -> Pos2 {
        self.rect.center()
    }

    /// The point at these fractions of the width and the height.
    pub fn at(&self, x: f32, y: f32) -> Pos2 {
        self.rect.lerp_inside([x, y])
    }

    pub fn is_plain_text(&self) -> bool {
        self.role == "Label"
    }

    /// `None` for the pieces that AccessKit splits a text into.
    pub(crate) fn tidied(mut self) -> Option<Self> {
        let is_icon = |character: char| ('\u{E000}'..='\u{F8FF}').contains(&character);
        let label = if self.is_plain_text() && self.label.is_empty() {
            &self.value
        } else {
            &self.label
        };
        let label = label.replace(is_icon, "").replace(['‘', '’'], "`");
        self.label = label.trim().to_owned();
        (self.role != "TextRun").then_some(self)
    }
}
