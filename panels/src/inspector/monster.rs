//! What a monster's element offers besides its fields.

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::Target;
use ozforge_core::monster::{Element, Primitive, PrimitiveShape};

use crate::monster::model_widgets::optional_name;
use crate::{View, widgets};

pub(super) fn extras(ui: &mut Ui, view: &mut View<'_>, target: Target) {
    let Some((stage, element)) = view
        .stage()
        .and_then(|stage| Some((stage, stage.element(target)?)))
    else {
        return;
    };
    ui.add_space(6.0);
    match element {
        Element::Collider(index) => {
            _ = ui.horizontal_wrapped(|ui| {
                shapes(
                    ui,
                    view,
                    index,
                    stage.monster().rig.colliders[index].shapes.len(),
                )
            })
        }
        Element::Joint(index) if let Some(model) = stage.monster().model() => {
            let names = model.nodes.iter().map(|node| node.name.as_str());
            if let Some(node) = optional_name(
                ui,
                "Bind to",
                "Bind to a bone",
                stage.monster().bone_of(index),
                names,
            ) {
                let bone = node.map(|node| model.nodes[node].name.clone());
                view.change_monster("Bind a joint", move |monster| {
                    monster.rig.joints[index].bone = bone;
                    Ok(None)
                });
            }
        }
        Element::Attack(index) => {
            let id = stage.monster().definition.attacks[index].id.clone();
            let mut is_kept = stage.monster().rig.fixtures.contains(&id);
            if ui
                .checkbox(&mut is_kept, "Keep as a standalone fixture")
                .on_hover_text("An attack that is in no moveset conforms only as a fixture.")
                .changed()
            {
                view.change_monster("Keep as a fixture", move |monster| {
                    monster.rig.fixtures.retain(|fixture| *fixture != id);
                    monster.rig.fixtures.extend(is_kept.then_some(id));
                    Ok(None)
                });
            }
        }
        _ => {}
    }
}

fn shapes(ui: &mut Ui, view: &mut View<'_>, collider: usize, count: usize) {
    if widgets::text_button(ui, icon::PLUS, "Add a shape")
        .on_hover_text("Several shapes make a compound")
        .clicked()
    {
        view.change_monster("Add a shape", move |monster| {
            let shapes = &mut monster.rig.colliders[collider].shapes;
            let above =
                shapes.last().map(|last| last.position).unwrap_or_default() + glam::Vec3::Y * 0.3;
            shapes.push(Primitive {
                position: above.map(ozforge_core::number::tidy),
                ..Primitive::new(PrimitiveShape::Sphere)
            });
            Ok(None)
        });
    }
    for shape in (0..count).filter(|_| count > 1) {
        if widgets::text_button(ui, icon::X, &format!("Remove shape {}", shape + 1)).clicked() {
            view.change_monster("Remove a shape", move |monster| {
                monster.rig.colliders[collider].shapes.remove(shape);
                Ok(None)
            });
        }
    }
}
