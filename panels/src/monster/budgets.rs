//! What the monster costs to draw, and which parts cost most.

use std::cmp::Reverse;
use std::collections::BTreeMap;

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

struct Cost {
    element: Element,
    triangles: usize,
}

/// What counts toward a meter, heaviest first.
fn heaviest(stage: &Stage, meter: &str) -> Vec<Cost> {
    let tier = if meter == "farTriangles" {
        Tier::Far
    } else {
        Tier::Near
    };
    let meshes = &stage.rig.lods().body(tier).meshes;
    let materials = &stage.monster().rig.materials;

    let mut costs = Vec::new();
    match meter {
        "textures" => {}
        "drawCalls" => {
            for mesh in meshes {
                if let Some(index) = materials.iter().position(|it| it.id == mesh.material.name) {
                    costs.push(Cost {
                        element: Element::Material(index),
                        triangles: mesh.mesh.triangles.len(),
                    });
                }
            }
        }
        _ => {
            for (part, triangles) in meshes.iter().flat_map(|mesh| &mesh.parts) {
                costs.push(Cost {
                    element: Element::Part(*part),
                    triangles: triangles.len(),
                });
            }
        }
    }
    if meter != "textures" {
        let mut by_socket: BTreeMap<usize, usize> = BTreeMap::new();
        for (socket, triangles) in meshes.iter().flat_map(|mesh| &mesh.attachments) {
            *by_socket.entry(*socket).or_default() += triangles.len();
        }
        costs.extend(by_socket.into_iter().map(|(socket, triangles)| Cost {
            element: Element::Socket(socket),
            triangles,
        }));
    }
    costs.sort_by_key(|cost| Reverse(cost.triangles));
    costs
}

impl Budgets {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some(stage) = super::stage_or_notice(ui, view) else {
            return;
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            widgets::padded(ui, |ui| self.meters(ui, view, stage));
        });
    }

    fn meters(&mut self, ui: &mut Ui, view: &mut View<'_>, stage: &Stage) {
        for meter in stage.rig.lods().meters(&stage.monster().definition.budgets) {
            let response =
                widgets::meter(ui, &meter).on_hover_text("Click to list what costs most");
            if response.clicked() {
                let was_open = self.open == Some(meter.name);
                self.open = if was_open { None } else { Some(meter.name) };
            }
            if self.open == Some(meter.name) {
                ui.scope(|ui| list(ui, view, stage, &heaviest(stage, meter.name)));
            }
        }
    }
}

fn list(ui: &mut Ui, view: &mut View<'_>, stage: &Stage, costs: &[Cost]) {
    ui.spacing_mut().item_spacing.y = 0.0;
    if costs.is_empty() {
        ui.weak(if stage.monster().model().is_some() {
            "The model's meshes; see the LOD tab."
        } else {
            "Nothing counts toward this."
        });
    }

    for cost in costs.iter().take(MAX_LISTED) {
        let text = &stage.monster().title_of(cost.element);
        let trailing = &widgets::counted(cost.triangles, "triangle");
        let target = stage.target(cost.element);
        let row = Row {
            text,
            trailing,
            icon: Some(kind_icons::of_element(stage.monster(), cost.element)),
            selected: target == view.inspected(),
            label: Some(&format!("{text}: {trailing}")),
            ..Row::default()
        };
        if row.show(ui).clicked() {
            view.select(target);
        }
    }
}
