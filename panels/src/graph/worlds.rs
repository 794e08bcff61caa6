//! What stands in for the graph in a project that has worlds and no missions.

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::folders::shortened;

use crate::state::Change;
use crate::widgets::{self, Row};
use crate::{View, kind_icons};

pub(super) fn show(ui: &mut Ui, view: &mut View<'_>) {
    let documents = view.files.iter();
    let worlds: Vec<_> = documents.filter(|(_, it)| it.world().is_some()).collect();
    let advice = "New adds a game, a campaign, sectors and missions.";
    if worlds.is_empty() {
        return widgets::empty_state(ui, icon::GRAPH, "No campaign", advice);
    }

    widgets::padded(ui, |ui| {
        ui.heading(widgets::counted(worlds.len(), "world"));
        ui.weak(format!("No mission is played in them yet. {advice}"));
    });
    widgets::rows(ui, "worlds", worlds.len(), None, |ui, index| {
        let (file, document) = worlds[index];
        let items = document.world().map_or(0, |world| world.entries().len());
        let row = Row {
            text: document.title(),
            detail: shortened(document.path().as_str()),
            trailing: &widgets::counted(items, "item"),
            icon: Some(kind_icons::of_file(document)),
            label: Some(&format!("Open {}", document.title())),
            ..Row::default()
        };
        if row.show(ui).clicked() {
            view.change(Change::Visit(file));
        }
    });
}
