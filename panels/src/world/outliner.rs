//! Every item of the world, as a searchable list.

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::ozone::{KINDS, World};
use ozforge_core::{ItemId, Target};

use super::looks;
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
            .state
            .world_document(view.files)
            .and_then(|(file, document)| Some((file, document, document.world()?)))
        else {
            return widgets::empty_state(
                ui,
                icon::LIST_BULLETS,
                "No world",
                "Open one from the project.",
            );
        };
        let search = widgets::toolbar(ui, |ui| {
            kinds_menu(ui, view, world);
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
        let current = view.state.selection.last().copied();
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
                selected: view.state.selection.contains(&target),
                label: Some(&format!("{title}, line {line}")),
                ..Row::default()
            };
            let response = row.show(ui);
            if response.double_clicked() {
                view.open(target);
            } else if response.clicked() || response.secondary_clicked() && !row.selected {
                view.click_select(ui, target);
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

/// Hides kinds or upper floors from the viewport, or shows one kind alone.
fn kinds_menu(ui: &mut Ui, view: &mut View<'_>, world: &World) {
    let hidden = &view.state.hidden.kinds;
    let mut above = view.state.hidden.above;
    let hides = !hidden.is_empty() || above.is_some();
    let glyph = if hides { icon::EYE_SLASH } else { icon::EYE };
    let button = widgets::icon_button(ui, glyph, "Show or hide kinds", hides);
    egui::Popup::menu(&button)
        .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| {
            ui.set_width(220.0);
            ui.horizontal(|ui| {
                let mut slices = above.is_some();
                let mut height = above.unwrap_or(3.0);
                ui.checkbox(&mut slices, "Hide above height");
                widgets::name(
                    &ui.add_enabled(slices, egui::DragValue::new(&mut height).speed(0.1)),
                    "Slice height",
                );
                above = slices.then_some(height);
            });
            if above != view.state.hidden.above {
                view.update(move |state| state.hidden.above = above);
            }
            if ui
                .add_enabled(hides, egui::Button::new("Show all"))
                .clicked()
            {
                view.update(|state| state.hidden = Default::default());
            }
            ui.separator();
            for schema in KINDS
                .iter()
                .filter(|schema| world.of_kind(schema.kind).next().is_some())
            {
                let kind = schema.kind;
                let mut is_shown = !hidden.contains(&schema.kind);
                ui.horizontal(|ui| {
                    let only = format!("Show only: {}", schema.label);
                    if widgets::icon_button(ui, icon::CROSSHAIR_SIMPLE, &only, false).clicked() {
                        let others = KINDS
                            .iter()
                            .map(|other| other.kind)
                            .filter(move |&other| other != kind);
                        view.update(|state| state.hidden.kinds = others.collect());
                    }
                    if ui.checkbox(&mut is_shown, schema.label).changed() {
                        view.update(move |state| {
                            _ = state.hidden.kinds.remove(&kind) || state.hidden.kinds.insert(kind)
                        });
                    }
                });
            }
        });
}
