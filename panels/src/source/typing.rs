//! One frame's keys, played on a copy of the text.

use std::borrow::Cow;

use bstr::ByteSlice;
use egui::{Event, Key, Ui};
use ozforge_core::text::Splice;

use super::caret::Caret;

pub(super) struct Typing<'a> {
    pub text: Cow<'a, [u8]>,
    pub caret: Caret,
    /// Whether what is typed next belongs to a new undo step.
    pub ends_run: bool,
}

impl<'a> Typing<'a> {
    pub fn new(text: &'a [u8], caret: Caret) -> Self {
        Self {
            text: Cow::Borrowed(text),
            caret,
            ends_run: false,
        }
    }

    pub fn apply(&mut self, Splice { span, bytes }: Splice) {
        self.caret = Caret::at(span.start + bytes.len());
        self.text.to_mut().splice(span, bytes);
    }

    /// `page_lines` is how far Page Up and Page Down go.
    pub fn handle(&mut self, ui: &Ui, event: &Event, page_lines: usize) {
        let selection = self.caret.span();
        match event {
            Event::Text(typed) | Event::Paste(typed) => {
                self.apply(self.caret.typing(&self.text, typed))
            }
            Event::Copy | Event::Cut if !selection.is_empty() => {
                ui.copy_text(self.text[selection.clone()].to_str_lossy().into_owned());
                if *event == Event::Cut {
                    self.apply(Splice::remove(selection));
                }
            }
            &Event::Key {
                key,
                modifiers,
                pressed: true,
                ..
            } => {
                let has_moved = self.caret.navigate(&self.text, key, modifiers, page_lines);
                if has_moved || key == Key::Enter {
                    self.ends_run = true;
                }
                if let Some(splice) = self.caret.editing(&self.text, key, modifiers) {
                    self.apply(splice);
                }
            }
            _ => {}
        }
    }
}
