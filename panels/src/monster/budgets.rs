//! What the monster costs to draw, and which parts cost most.

use egui::{ScrollArea, Ui};
use ozforge_core::monster::{Element, Tier};

use crate::state::Stage;
use crate::widgets::{self, Row};
use crate::{View, kind_icons};

const MAX_LISTED: usize = 10;

#[derive(Default)]
pub struct Budgets {
    /// The meter whose heaviest contributors are listed.
    open: Option<&'static str>,
}

/// What counts toward a meter, heaviest first, with its triangles.
fn heaviest(stage: &Stage, meter: &str) -> Vec<(Element, usize)> {
    let meshes = &stage
        .rig
        .lods()
        .body(if meter == "farTriangles" {
            Tier::Far
        } else {
            Tier::Near
        })
        .meshes;
    let material = |id: &str| {
        stage
            .monster()
            .rig
            .materials
            .iter()
            .position(|material| material.id == id)
    };
    let mut costs: Vec<_> = match meter {
        "textures" => Vec::new(),
        "drawCalls" => meshes
            .iter()
            .filter_map(|mesh| {
                Some((
                    Element::Material(material(&mesh.material.name)?),
                    mesh.mesh.triangles.len(),
                ))
            })
            .collect(),
        _ => meshes
            .iter()
            .flat_map(|mesh| &mesh.parts)
            .map(|(part, triangles)| (Element::Part(*part), triangles.len()))
            .collect(),
    };
    costs.sort_by_key(|&(_, triangles)| std::cmp::Reverse(triangles));
    costs
}

impl Budgets {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some(stage) = super::stage_or_notice(ui, view) else {
            return;
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            widgets::padded(ui, |ui| {
                for meter in stage.rig.lods().meters(&stage.monster().definition.budgets) {
                    if widgets::meter(ui, &meter)
                        .on_hover_text("Click to list what costs most")
                        .clicked()
                    {
                        self.open = (self.open != Some(meter.name)).then_some(meter.name);
                    }
                    if self.open == Some(meter.name) {
                        ui.scope(|ui| list(ui, view, stage, &heaviest(stage, meter.name)));
                    }
                }
            });
        });
    }
}

fn list(ui: &mut Ui, view: &mut View<'_>, stage: &Stage, costs: &[(Element, usize)]) {
    ui.spacing_mut().item_spacing.y = 0.0;
    if costs.is_empty() {
        ui.weak(if stage.monster().model().is_some() {
            "The model's meshes; see the Meshes tab."
        } else {
            "Nothing counts toward this."
        });
    }
    for &(element, triangles) in costs.iter().take(MAX_LISTED) {
        let text = &stage.monster().title_of(element);
        let trailing = &widgets::counted(triangles, "triangle");
        let target = stage.target(element);
        let icon = Some(kind_icons::of_element(stage.monster(), element));
        let selected = target == view.inspected();
        if (Row {
            text,
            trailing,
            icon,
            selected,
            label: Some(&format!("{text}: {trailing}")),
            ..Row::default()
        })
        .show(ui)
        .clicked()
        {
            view.select(target);
        }
    }
}
