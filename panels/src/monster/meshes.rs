//! Which of a model's meshes show at each tier, and what simplifying has cost.

use egui::{ScrollArea, Ui};
use ozforge_core::monster::Tier;

use super::model_widgets::{heading, mesh_roles};
use crate::state::Stage;
use crate::{View, widgets};

#[derive(Default)]
pub struct Meshes {}

impl Meshes {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some((stage, model)) = super::model_or_notice(ui, view) else {
            return;
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            widgets::padded(ui, |ui| {
                tiers(ui, stage);
                ui.add_space(6.0);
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

fn tiers(ui: &mut Ui, stage: &Stage) {
    let advice = "A tier with no mesh of its own is generated to meet the budget.";
    heading(ui, "Tiers", advice);

    let metres_per_unit = stage.monster().definition.asset.meters_per_unit as f32;
    for tier in Tier::ALL {
        let body = stage.rig.lods().body(tier);
        let triangles = widgets::counted(body.triangle_count(), "triangle");
        let mut text = format!("{}: {triangles}", widgets::sentence(tier.name()));
        if let Some(error) = body.error {
            let millimetres = error * metres_per_unit * 1e3;
            text += &format!(", off by up to {millimetres:.0} mm");
        }
        ui.label(text);
    }
}
