//! What the world costs the game.

use egui::{ScrollArea, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::Target;

use crate::{View, widgets};

#[derive(Default)]
pub struct Budgets {}

impl Budgets {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let shown = view.document();
        let Some(((file, _), world)) = shown.zip(shown.and_then(|(_, document)| document.world()))
        else {
            return widgets::empty_state(ui, icon::GAUGE, "No world", "Open one from the project.");
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            widgets::padded(ui, |ui| {
                for meter in world.meters() {
                    if widgets::meter(ui, meter)
                        .on_hover_text("Click to select what counts toward it")
                        .clicked()
                    {
                        view.select(
                            world
                                .counted_by(meter.name)
                                .into_iter()
                                .map(|id| Target::item(file, id)),
                        );
                    }
                }
                let encounter = &view.tab_state().encounter;
                for meter in &encounter.meters {
                    if widgets::meter(ui, meter)
                        .on_hover_text("Of the NPCs in view; click to select them")
                        .clicked()
                    {
                        view.select(encounter.npcs.iter().map(|&id| Target::item(file, id)));
                    }
                }
            });
        });
    }
}
