//! Every item of the world, as a searchable list.

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::{ItemId, Target};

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
            widgets::search_box(
                ui,
                &mut self.query,
                "Search items",
                ui.available_size_before_wrap().x,
            )
        });
        if self.built.replace(document.revision()) != Some(document.revision()) || search.changed()
        {
            let needle = self.query.to_lowercase();
            let mut entries: Vec<_> = (world.entries().iter())
                .filter(|entry| {
                    needle.is_empty()
                        || format!(
                            "{} {}",
                            entry.item.title(),
                            String::from_utf8_lossy(entry.item.line())
                        )
                        .to_lowercase()
                        .contains(&needle)
                })
                .collect();
            entries.sort_by_key(|entry| {
                entry.item.schema().map(|schema| {
                    if schema.is_brush() {
                        usize::MAX
                    } else {
                        schema.kind as usize
                    }
                })
            });
            self.items = entries.into_iter().map(|entry| entry.id).collect();
        }
        let current = view.selection().last().copied();
        let is_new = std::mem::replace(&mut self.revealed, current) != current;
        let reveal = current
            .filter(|_| is_new)
            .and_then(|target| self.items.iter().position(|&id| Some(id) == target.item));
        widgets::rows(ui, "items", self.items.len(), reveal, |ui, index| {
            let Some(entry) = world.entry(self.items[index]) else {
                return;
            };
            let target = Target::item(file, entry.id);
            let line = document.lines().line_of(entry.start);
            let label = entry
                .item
                .schema()
                .map_or("Unknown line", |schema| schema.label);
            let name = entry.item.name();
            let title = entry.item.title();
            let findings = view.report.in_file(file);
            let worst = findings[findings.partition_point(|finding| finding.line < line)..]
                .iter()
                .take_while(|finding| finding.line == line);
            let row = Row {
                text: name.as_deref().unwrap_or(label),
                detail: if name.is_some() { label } else { "" },
                trailing: &line.to_string(),
                icon: Some(
                    entry
                        .item
                        .kind()
                        .map(looks::of)
                        .map_or((icon::QUESTION, tokens(ui).faint), |looks| {
                            (looks.glyph, looks.color)
                        }),
                ),
                badge: (worst.map(|finding| finding.problem.rule.severity).min()).map(|severity| {
                    (
                        kind_icons::of_severity(severity),
                        tokens(ui).severity(severity),
                    )
                }),
                selected: view.selection().contains(&target),
                label: Some(&format!("{title}, line {line}")),
                ..Row::default()
            };
            let response = row.show(ui);
            if response.double_clicked() {
                view.open(target);
            } else if response.clicked() || response.secondary_clicked() && !row.selected {
                let listed = self.items.iter().map(|&id| Target::item(file, id));
                view.click_select_in(ui, target, listed);
            }
            response.context_menu(|ui| {
                widgets::command_items(
                    ui,
                    view,
                    &[&[Command::GoToDefinition][..], &Command::ON_NAMES].concat(),
                )
            });
        });
    }
}
