//! Everything that refers to one name.

use bstr::ByteSlice;
use egui::{RichText, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::index::{Reference, Symbol};
use ozforge_core::{FileId, Target};

use crate::widgets::{self, Row};
use crate::{View, kind_icons, theme};

const MAX_EXCERPT_CHARS: usize = 200;

#[derive(Default)]
pub struct Uses {
    found: Vec<(FileId, Reference)>,
    /// What was looked for, and in which revision.
    built: Option<(Symbol, u64)>,
}

impl Uses {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some(symbol) = view
            .state
            .uses_of
            .as_ref()
            .and_then(|symbol| symbol.found_again(view.files))
        else {
            return widgets::empty_state(
                ui,
                icon::LINK,
                "No name chosen",
                "Select a def, a world or an NPC type, and press Shift+F12.",
            );
        };

        let now = (symbol.clone(), view.files.revision());
        if self.built.as_ref() != Some(&now) {
            self.built = Some(now);
            self.found = symbol
                .uses(view.files)
                .into_iter()
                .map(|(file, reference)| (file, reference.clone()))
                .collect();
        }

        let count = widgets::counted(self.found.len(), "use");
        let title = format!("{count} of the {} {}", symbol.label, symbol.name);
        widgets::strip(ui, |ui| {
            ui.add_space(4.0);
            ui.label(RichText::new(title).font(theme::strong(13.0)));
        });
        if let Some((file, reference)) = list(ui, view, &self.found) {
            let target = Target {
                file: *file,
                item: reference.item,
            };
            view.open_at(target, reference.span.clone());
        }
    }
}

/// Returns the use that was clicked.
pub(crate) fn list<'a>(
    ui: &mut Ui,
    view: &View<'_>,
    uses: &'a [(FileId, Reference)],
) -> Option<&'a (FileId, Reference)> {
    let mut clicked = None;
    widgets::rows(ui, "uses", uses.len(), None, |ui, index| {
        let (file, reference) = &uses[index];
        let Some(document) = view.files.get(*file) else {
            return;
        };
        let line = document.lines().line_of(reference.span.start);
        let span = document.lines().span(document.bytes(), line);
        let source = document.bytes()[span.unwrap_or_default()].trim_ascii();
        let excerpt: String = source.chars().take(MAX_EXCERPT_CHARS).collect();

        let row = Row {
            text: &format!("{}:{line}", document.title()),
            detail: &excerpt,
            icon: Some(kind_icons::of_file(document)),
            ..Row::default()
        };
        if row.show(ui).clicked() {
            clicked = Some(&uses[index]);
        }
    });
    clicked
}
