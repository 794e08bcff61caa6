//! The menu of what can be added to a monster, for the rig tree and the viewport.

use egui::Ui;
use ozforge_core::monster::{
    Addition, ColliderLayer, CueKind, Element, KeySpot, PartShape, PrimitiveShape, State,
};

use crate::{View, widgets};

pub(super) fn add_menu(ui: &mut Ui, view: &mut View<'_>, near: Option<Element>) {
    let mut item = |ui: &mut Ui, name: &str, addition: Addition| {
        let button = ui.button(widgets::sentence(name));
        widgets::name(&button, format!("Add {name}"));
        if button.clicked() {
            view.change_monster(format!("Add {name}"), move |monster| {
                monster.add(&addition, near).map(Some)
            });
        }
    };

    item(ui, "joint", Addition::Joint);
    item(ui, "socket", Addition::Socket);
    ui.menu_button("Collider", |ui| {
        for layer in [
            ColliderLayer::Hurt,
            ColliderLayer::Solid,
            ColliderLayer::Trigger,
        ] {
            for shape in PrimitiveShape::ALL {
                let name = format!("{} {}", layer.name(), shape.name());
                item(ui, &name, Addition::Collider(layer, shape));
            }
        }
    });
    ui.menu_button("Part", |ui| {
        for shape in PartShape::ALL {
            item(ui, shape.name(), Addition::Part(shape));
        }
    });
    item(ui, "material", Addition::Material);
    ui.separator();
    item(ui, "attack", Addition::Attack);
    item(ui, "moveset", Addition::MoveSet);
    ui.menu_button("Cue", |ui| cue_items(ui, view));
}

/// Each adds a cue at the playhead. The rest pose has no time, so there it goes at the start of idle.
pub(super) fn cue_items(ui: &mut Ui, view: &mut View<'_>) {
    let Some(stage) = view.stage() else { return };
    let near = stage.elements(view.selection()).last().copied();
    for kind in CueKind::ALL {
        let label = format!("Add {} cue", kind.name());
        let button = ui.button(format!("{} cue", widgets::sentence(kind.name())));
        widgets::name(&button, &label);
        if button.clicked() {
            let spot = stage.key_spot().unwrap_or(KeySpot {
                state: State::Idle,
                attack: None,
                time: 0.0,
            });
            view.change_monster(label, move |monster| {
                monster.add_cue(kind, &spot, near).map(Some)
            });
        }
    }
}
