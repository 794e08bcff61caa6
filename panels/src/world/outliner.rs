//! Every item of the world, as a searchable list.

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::ozone::{Entry, Item, World};
use ozforge_core::{Document, FileId, ItemId, Severity, Target};

use super::{hiding, looks};
use crate::theme::tokens;
use crate::widgets::{self, Row};
use crate::{Command, View, kind_icons};

#[derive(Default)]
pub struct Outliner {
    query: String,
    /// Entities first, by kind; then brushes, in file order.
    items: Vec<ItemId>,
    /// The revision that `items` was made from.
    built: Option<u64>,
    /// The selection that the list last scrolled to.
    revealed: Option<Target>,
}

impl Outliner {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some((file, document, world)) = view
            .document()
            .and_then(|(file, document)| Some((file, document, document.world()?)))
        else {
            return widgets::empty_state(
                ui,
                icon::LIST_BULLETS,
                "No world",
                "Open one from the project.",
            );
        };
        let search = widgets::strip(ui, |ui| {
            hiding::menu(ui, view, world);
            let width = ui.available_size_before_wrap().x;
            // The list may be of a world that is behind another tab, so the hint names it.
            let hint = format!("Search {}", document.title());
            let search = widgets::search_box(ui, &mut self.query, &hint, width);
            ui.accesskit_node_builder(search.id, |node| node.set_label("Search items"));
            search
        });
        if self.built != Some(document.revision()) || search.changed() {
            self.built = Some(document.revision());
            self.list(world);
        }

        let current = view.selection().last().copied();
        let mut reveal = None;
        if self.revealed != current {
            self.revealed = current;
            let item = current.and_then(|target| target.item);
            reveal = item.and_then(|item| self.items.iter().position(|&id| id == item));
        }

        widgets::rows(ui, "items", self.items.len(), reveal, |ui, index| {
            if let Some(entry) = world.entry(self.items[index]) {
                self.row(ui, view, file, document, entry);
            }
        });
    }

    fn list(&mut self, world: &World) {
        let needle = self.query.to_lowercase();
        let is_found = |item: &Item| {
            let text = format!("{} {}", item.title(), String::from_utf8_lossy(item.line()));
            text.to_lowercase().contains(&needle)
        };
        let entries = world.entries().iter();
        let mut entries: Vec<_> = entries
            .filter(|entry| needle.is_empty() || is_found(&entry.item))
            .collect();

        entries.sort_by_key(|entry| {
            let schema = entry.item.schema()?;
            Some(if schema.is_brush() {
                usize::MAX
            } else {
                schema.kind as usize
            })
        });
        self.items = entries.into_iter().map(|entry| entry.id).collect();
    }

    fn row(
        &self,
        ui: &mut Ui,
        view: &mut View<'_>,
        file: FileId,
        document: &Document,
        entry: &Entry,
    ) {
        let item = &entry.item;
        let target = Target::item(file, entry.id);
        let line = document.lines().line_of(entry.start);
        let label = item.schema().map_or("Unknown line", |schema| schema.label);
        let name = item.name();
        let icon = match item.kind().map(looks::of) {
            Some(looks) => (looks.glyph, looks.color),
            None => (icon::QUESTION, tokens(ui).faint),
        };
        let worst = worst_on_line(view, file, line);
        let row = Row {
            text: name.as_deref().unwrap_or(label),
            detail: if name.is_some() { label } else { "" },
            trailing: &line.to_string(),
            icon: Some(icon),
            badge: worst.map(|severity| kind_icons::severity_badge(ui, severity)),
            selected: view.selection().contains(&target),
            label: Some(&format!("{}, line {line}", item.title())),
            ..Row::default()
        };

        let response = row.show(ui);
        if response.double_clicked() {
            view.open(target);
        } else if response.clicked() || (response.secondary_clicked() && !row.selected) {
            let listed = self.items.iter().map(|&id| Target::item(file, id));
            view.click_select_in(ui, target, listed);
        }
        response.context_menu(|ui| {
            widgets::command_items(ui, view, &[Command::GoToDefinition]);
            widgets::command_items(ui, view, &Command::ON_NAMES);
        });
    }
}

fn worst_on_line(view: &View<'_>, file: FileId, line: usize) -> Option<Severity> {
    let findings = view.report.in_file(file);
    let first = findings.partition_point(|finding| finding.line < line);
    let on_line = findings[first..].iter().take_while(|it| it.line == line);
    on_line.map(|finding| finding.problem.rule.severity).min()
}
