//! All defs of one type as a table, one to a row, to sort, filter and edit.

mod cell;
mod grid;
mod header;

use std::collections::HashMap;

use egui::{Id, Key, Modifiers, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::campaign::table::{Cell, Sort, Subject, Table};
use ozforge_core::{FileId, Target};

use crate::state::NameRequest;
use crate::theme::tokens;
use crate::{Change, DocumentTab, View, table_choice, widgets};

#[derive(Default)]
pub struct TablePanel {
    query: String,
    sort: Option<Sort>,
    sheet: Option<Sheet>,
    editing: cell::Editing,
    /// The row and the box that were last scrolled to.
    revealed_row: Option<FileId>,
    revealed_box: Option<Id>,
}

/// The table as one revision of the files has it.
struct Sheet {
    revision: u64,
    table: Table,
    /// The rows that pass the filter, in order.
    listed: Vec<FileId>,
    /// Of the rows that have been on screen.
    cells: HashMap<FileId, Vec<Cell>>,
}

impl TablePanel {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>, subject: Subject) {
        let files = view.files;
        let current = self
            .sheet
            .take()
            .filter(|it| it.revision == files.revision());
        let mut sheet = current.unwrap_or_else(|| {
            let table = Table::of(files, subject);
            Sheet {
                revision: files.revision(),
                listed: table.listed(files, &self.query, self.sort),
                table,
                cells: HashMap::new(),
            }
        });

        let before = (self.query.clone(), self.sort);
        self.toolbar(ui, view, subject, &sheet);
        if sheet.table.rows.is_empty() {
            let title = format!("No {} yet", subject.name_kind().label());
            widgets::empty_state(ui, icon::TABLE, &title, "Press New row to make the first.");
        } else if sheet.listed.is_empty() {
            widgets::empty_state(ui, icon::TABLE, "None shown", "The filter hides them all.");
        } else {
            self.grid(ui, view, &mut sheet);
        }

        if before != (self.query.clone(), self.sort) {
            sheet.listed = sheet.table.listed(files, &self.query, self.sort);
            ui.request_repaint();
        }
        self.sheet = Some(sheet);
    }

    fn toolbar(&mut self, ui: &mut Ui, view: &mut View<'_>, subject: Subject, sheet: &Sheet) {
        let has_keys = view.is_focused() && ui.memory(|memory| memory.focused().is_none());
        let mut selects_all =
            has_keys && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::A));

        widgets::toolbar(ui, |bar| {
            bar.group(|ui| switcher(ui, view, subject));
            bar.group(|ui| _ = widgets::search_box(ui, &mut self.query, "Filter rows", 150.0));
            bar.group(|ui| {
                if widgets::toggle_button(ui, icon::PLUS, "New row", false).clicked() {
                    // The filter might hide it.
                    self.query.clear();
                    view.change(Change::AskName(Some(new_row(subject))));
                }
            });
            bar.group(|ui| {
                let glyph = icon::SELECTION_ALL;
                selects_all |= widgets::toggle_button(ui, glyph, "Select all", false).clicked();
            });
            bar.section(|ui| _ = ui.colored_label(tokens(ui).muted, counts(view, subject, sheet)));
        });
        if selects_all {
            self.revealed_row = sheet.listed.last().copied();
            view.select(sheet.listed.iter().copied().map(Target::file));
        }
    }
}

/// Shows another table in this one's place.
fn switcher(ui: &mut Ui, view: &mut View<'_>, subject: Subject) {
    let button = widgets::picker_button(ui, "Table of", &subject.title(), tokens(ui).text, 130.0);
    let picked = table_choice::pick(&button, view.files, Some(subject));
    if let Some(other) = picked.filter(|&other| other != subject) {
        view.change(Change::Focus(DocumentTab::Table(other)));
        view.change(Change::Close(view.tab));
    }
}

fn new_row(subject: Subject) -> NameRequest {
    let kind = subject.name_kind();
    let title = format!("New {}", kind.label());
    NameRequest::new(title, kind, move |edit, name| {
        subject.create(edit, name).map(drop)
    })
}

fn counts(view: &View<'_>, subject: Subject, sheet: &Sheet) -> String {
    let mut text = widgets::counted(sheet.table.rows.len(), "row");
    if sheet.listed.len() < sheet.table.rows.len() {
        text = format!("{} of {text}", sheet.listed.len());
    }
    // The selection is shared with the graph and the other tables.
    let documents = view
        .selection()
        .iter()
        .filter_map(|it| view.files.get(it.file));
    match documents
        .filter(|it| Subject::of(it) == Some(subject))
        .count()
    {
        0 | 1 => text,
        count => format!("{text}, {count} selected"),
    }
}
