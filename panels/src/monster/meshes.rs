//! Which of a model's meshes show at each tier, and what simplifying has cost.

use egui::{ScrollArea, Ui};
use ozforge_core::monster::Tier;

use super::model_widgets::{heading, mesh_roles};
use crate::{View, widgets};

#[derive(Default)]
pub struct Meshes {}

impl Meshes {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some((stage, model)) = super::model_or_notice(ui, view) else {
            return;
        };
        let metres_per_unit = stage.monster().definition.asset.meters_per_unit as f32;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            widgets::padded(ui, |ui| {
                heading(
                    ui,
                    "Tiers",
                    "A tier with no mesh of its own is generated to meet the budget.",
                );
                for (tier, body) in Tier::ALL.map(|tier| (tier, stage.rig.lods().body(tier))) {
                    let error = body.error.map(|error| {
                        format!(", off by up to {:.0} mm", error * metres_per_unit * 1e3)
                    });
                    let triangles = widgets::counted(body.triangle_count(), "triangle");
                    ui.label(format!(
                        "{}: {triangles}{}",
                        widgets::sentence(tier.name()),
                        error.unwrap_or_default()
                    ));
                }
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
