//! The LOD tab: what each tier costs and loses, and which of a model's meshes show at each.

use egui::{ScrollArea, Ui};

use super::model_widgets::{heading, mesh_roles};
use super::switches::Switches;
use crate::{View, widgets};

#[derive(Default)]
pub struct Meshes {
    switches: Switches,
}

impl Meshes {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some(stage) = super::stage_or_notice(ui, view) else {
            return;
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            widgets::padded(ui, |ui| {
                self.switches.ui(ui, view, stage);
                if let Some(failure) = stage.monster().model_failure() {
                    widgets::refusal(ui, &failure.0);
                }
                let Some(model) = stage.monster().model() else {
                    return;
                };

                ui.add_space(6.0);
                heading(ui, "Meshes", "A tier with no mesh of its own is generated.");
                let mut fit = stage.monster().rig.model.for_model(model);
                if let Some((mesh, role)) = mesh_roles(ui, model, &fit) {
                    fit.set_role(&mesh, role);
                    view.change_monster("Change a mesh's role", move |monster| {
                        monster.rig.model = fit;
                        Ok(None)
                    });
                }
            });
        });
    }
}
