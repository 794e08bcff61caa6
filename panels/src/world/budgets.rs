//! What the world costs the game.

use egui::{ScrollArea, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::Target;
use ozforge_core::budget::Meter;

use crate::{View, widgets};

#[derive(Default)]
pub struct Budgets {
    /// The revision that `meters` was read from.
    built: Option<u64>,
    meters: Vec<Meter>,
}

impl Budgets {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let shown = view.state.world_document(view.files);
        let Some(((file, document), world)) = shown.zip(shown.and_then(|(_, document)| document.world()))
        else {
            return widgets::empty_state(ui, icon::GAUGE, "No world", "Open one from the project.");
        };
        if self.built.replace(document.revision()) != Some(document.revision()) {
            self.meters = world.meters();
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            widgets::padded(ui, |ui| {
                for meter in &self.meters {
                    if widgets::meter(ui, meter)
                        .on_hover_text("Click to select what counts toward it")
                        .clicked()
                    {
                        view.select(
                            world.counted_by(meter.name).into_iter().map(|id| Target::item(file, id)),
                        );
                    }
                }
            });
        });
    }
}
