//! The menu of what can be added to a monster, for the rig tree and the viewport.

use egui::Ui;
use ozforge_core::monster::{Addition, ColliderLayer, Element, PartShape, PrimitiveShape};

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
}
