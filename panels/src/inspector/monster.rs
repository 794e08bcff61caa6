//! What a monster's element offers besides its fields.

use egui::Ui;
use egui_phosphor::regular as icon;
use glam::Vec3;
use ozforge_core::monster::{Area, Element, Monster, Primitive, PrimitiveShape, Projectile};
use ozforge_core::{Target, number};

use crate::monster::model_widgets::optional_name;
use crate::{View, widgets};

/// How far above a collider's last shape a new one is put, in metres.
const NEW_SHAPE_RISE: f32 = 0.3;

pub(super) fn extras(ui: &mut Ui, view: &mut View<'_>, target: Target) {
    let Some(stage) = view.stage() else { return };
    let Some(element) = stage.element(target) else {
        return;
    };

    let monster = stage.monster();
    ui.add_space(6.0);
    match element {
        Element::Collider(index) => {
            let count = monster.rig.colliders[index].shapes.len();
            ui.horizontal_wrapped(|ui| shape_buttons(ui, view, index, count));
        }
        Element::Joint(index) => bone_picker(ui, view, monster, index),
        Element::Attack(index) => {
            advance_button(ui, view, index);
            fixture_checkbox(ui, view, monster, index);
        }
        _ => {}
    }
    crate::monster::attaching::controls(ui, view, stage, element);
}

fn shape_buttons(ui: &mut Ui, view: &mut View<'_>, collider: usize, count: usize) {
    let add = widgets::text_button(ui, icon::PLUS, "Add a shape")
        .on_hover_text("Several shapes make a compound");
    if add.clicked() {
        view.change_monster("Add a shape", move |monster| {
            let shapes = &mut monster.rig.colliders[collider].shapes;
            let last = shapes.last().map(|it| it.position).unwrap_or_default();
            let above = last + Vec3::Y * NEW_SHAPE_RISE;
            shapes.push(Primitive {
                position: above.map(number::tidy),
                ..Primitive::new(PrimitiveShape::Sphere)
            });
            Ok(None)
        });
    }

    // A collider keeps its last shape.
    if count <= 1 {
        return;
    }
    for shape in 0..count {
        if widgets::text_button(ui, icon::X, &format!("Remove shape {}", shape + 1)).clicked() {
            view.change_monster("Remove a shape", move |monster| {
                monster.rig.colliders[collider].shapes.remove(shape);
                Ok(None)
            });
        }
    }
}

fn bone_picker(ui: &mut Ui, view: &mut View<'_>, monster: &Monster, joint: usize) {
    let Some(model) = monster.model() else { return };
    let names = model.nodes.iter().map(|node| node.name.as_str());
    let current = monster.bone_of(joint);
    if let Some(node) = optional_name(ui, "Bind to", "Bind to a bone", current, names) {
        let bone = node.map(|node| model.nodes[node].name.clone());
        view.change_monster("Bind a joint", move |monster| {
            monster.rig.joints[joint].bone = bone;
            Ok(None)
        });
    }
}

/// How the selected attack hits. It comes before the fields, since it decides which there are.
pub(super) fn delivery(ui: &mut Ui, view: &mut View<'_>, target: Target) {
    let Some(stage) = view.stage() else { return };
    let Some(Element::Attack(index)) = stage.element(target) else {
        return;
    };
    let attack = &stage.monster().definition.attacks[index];
    let current = (attack.projectile.is_some(), attack.area.is_some());
    let choices = [
        ("Contact", icon::SWORD, None, None),
        (
            "Projectile",
            icon::METEOR,
            Some(Projectile::default()),
            None,
        ),
        ("Area", icon::TARGET, None, Some(Area::default())),
    ];

    ui.horizontal_wrapped(|ui| {
        for (title, glyph, projectile, area) in choices {
            let is_current = current == (projectile.is_some(), area.is_some());
            let button = widgets::toggle_button(ui, glyph, title, is_current);
            let noun = if area.is_some() { "ground area" } else { title };
            let label = format!("Hit with a {}", noun.to_lowercase());
            widgets::name(&button, &label);
            if button.clicked() && !is_current {
                let dummy = stage.dummy;
                view.change_monster(label, move |monster| {
                    let attack = &mut monster.definition.attacks[index];
                    attack.projectile = projectile;
                    attack.area = area;
                    if projectile.is_some() {
                        monster.aim_ahead(index, dummy);
                    }
                    monster.declare_reach(index, dummy);
                    Ok(None)
                });
            }
        }
    });
}

fn advance_button(ui: &mut Ui, view: &mut View<'_>, attack: usize) {
    let button = widgets::text_button(ui, icon::FOOTPRINTS, "Take the advance from the animation")
        .on_hover_text(
            "The monster then keeps the ground that its lunge covers, and does not slide back",
        );
    if button.clicked() {
        view.change_monster("Take the advance", move |monster| {
            monster.take_advance(attack)?;
            Ok(None)
        });
    }
}

fn fixture_checkbox(ui: &mut Ui, view: &mut View<'_>, monster: &Monster, attack: usize) {
    let id = monster.definition.attacks[attack].id.clone();
    let mut is_kept = monster.rig.fixtures.contains(&id);
    let checkbox = ui
        .checkbox(&mut is_kept, "Keep as a standalone fixture")
        .on_hover_text("An attack that is in no moveset conforms only as a fixture.");
    if checkbox.changed() {
        view.change_monster("Keep as a fixture", move |monster| {
            monster.rig.fixtures.retain(|fixture| *fixture != id);
            if is_kept {
                monster.rig.fixtures.push(id);
            }
            Ok(None)
        });
    }
}
