//! What the world costs the game.

use egui::{ScrollArea, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::ozone::World;
use ozforge_core::{FileId, Target};

use crate::{View, widgets};

#[derive(Default)]
pub struct Budgets {}

impl Budgets {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        if let Some((file, document)) = view.document()
            && let Some(world) = document.world()
        {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                widgets::padded(ui, |ui| meters(ui, view, file, world));
            });
        } else {
            widgets::empty_state(ui, icon::GAUGE, "No world", "Open one from the project.");
        }
    }
}

fn meters(ui: &mut Ui, view: &mut View<'_>, file: FileId, world: &World) {
    for meter in world.meters() {
        let bar = widgets::meter(ui, meter).on_hover_text("Click to select what counts toward it");
        if bar.clicked() {
            let counted = world.counted_by(meter.name);
            view.select(counted.into_iter().map(|id| Target::item(file, id)));
        }
    }

    let encounter = &view.tab_state().encounter;
    for meter in &encounter.meters {
        let bar =
            widgets::meter(ui, meter).on_hover_text("Of the NPCs in view; click to select them");
        if bar.clicked() {
            view.select(encounter.npcs.iter().map(|&id| Target::item(file, id)));
        }
    }
}
