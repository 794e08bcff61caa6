//! Finding text in the shown file.

use bstr::ByteSlice;
use egui::{Key, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::Document;
use ozforge_core::text::Span;

use crate::widgets;

#[derive(Default)]
pub(super) struct Find {
    pub takes_focus: bool,
    query: String,
    /// In file order; ASCII case is ignored.
    matches: Vec<Span>,
    /// The revision that `matches` were found in.
    searched: Option<u64>,
}

impl Find {
    /// The matches that touch `line`.
    pub fn within(&self, line: &Span) -> &[Span] {
        let first = self
            .matches
            .partition_point(|found| found.end <= line.start);
        let rest = &self.matches[first..];
        &rest[..rest.partition_point(|found| found.start < line.end)]
    }

    /// Returns the match to go to. The controls are laid out from right to left.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        id: egui::Id,
        document: &Document,
        selection: &Span,
    ) -> Option<Span> {
        let mut next = false;
        let mut previous = false;
        if !self.query.is_empty() {
            next = widgets::icon_button(ui, icon::CARET_DOWN, "Next match", false).clicked();
            previous = widgets::icon_button(ui, icon::CARET_UP, "Previous match", false).clicked();
        }
        let field = ui
            .scope_builder(egui::UiBuilder::new().id(id), |ui| {
                widgets::search_box(ui, &mut self.query, "Find", 130.0)
            })
            .inner;
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if self.takes_focus || is_entered {
            self.takes_focus = false;
            field.request_focus();
        }

        if self.searched != Some(document.revision()) || field.changed() {
            self.searched = Some(document.revision());
            self.search(document.bytes());
        }
        if self.query.is_empty() {
            return None;
        }

        let here = self
            .matches
            .partition_point(|found| found.start < selection.start);
        let is_on_match = self.matches.get(here) == Some(selection);
        let count = self.matches.len();
        ui.weak(if is_on_match {
            format!("{} of {count}", here + 1)
        } else {
            format!("{count} found")
        });
        if count == 0 {
            return None;
        }

        let holds_shift = ui.input(|input| input.modifiers.shift);
        let index = if previous || (is_entered && holds_shift) {
            here + count - 1
        } else if next || is_entered {
            if is_on_match { here + 1 } else { here }
        } else if field.changed() {
            here
        } else {
            return None;
        };
        // The search wraps round at both ends.
        Some(self.matches[index % count].clone())
    }

    fn search(&mut self, text: &[u8]) {
        self.matches.clear();
        if !self.query.is_empty() {
            let text = text.to_ascii_lowercase();
            let needle = self.query.to_ascii_lowercase();
            self.matches.extend(
                text.find_iter(&needle)
                    .map(|start| start..start + needle.len()),
            );
        }
    }
}
