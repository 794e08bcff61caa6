//! The menu that hides kinds of line or upper floors from a world's viewport.

use egui::{Button, Popup, PopupCloseBehavior, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::ozone::{KINDS, LineKind, World};
use ozforge_viewport::world::Hidden;

use crate::state::Change;
use crate::{View, widgets};

pub(super) fn menu(ui: &mut Ui, view: &mut View<'_>, world: &World) {
    let before = &view.tab_state().hidden;
    let hides_any = !before.kinds.is_empty() || before.above.is_some() || !before.items.is_empty();
    let glyph = if hides_any {
        icon::EYE_SLASH
    } else {
        icon::EYE
    };
    let button = widgets::icon_button(ui, glyph, "Show or hide kinds", hides_any);

    let popup = Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup.show(|ui| {
        let mut hidden = before.clone();
        ui.set_width(220.0);
        ui.horizontal(|ui| height_row(ui, &mut hidden));
        if ui.add_enabled(hides_any, Button::new("Show all")).clicked() {
            hidden = Hidden {
                locked: before.locked.clone(),
                ..Hidden::default()
            };
        }
        if ui
            .add_enabled(!before.locked.is_empty(), Button::new("Unlock all"))
            .clicked()
        {
            hidden.locked = Default::default();
        }

        ui.separator();
        for schema in KINDS.iter() {
            if world.of_kind(schema.kind).next().is_some() {
                ui.horizontal(|ui| kind_row(ui, schema, &mut hidden));
            }
        }
        if hidden != *before {
            view.change(Change::Hide(hidden));
        }
    });
}

fn height_row(ui: &mut Ui, hidden: &mut Hidden) {
    let mut slices = hidden.above.is_some();
    let mut height = hidden.above.unwrap_or(3.0);
    ui.checkbox(&mut slices, "Hide above height");
    ui.add_enabled_ui(slices, |ui| {
        let field = widgets::number_box(&mut height).speed(0.1);
        widgets::add_number_box(ui, "Slice height", field)
    });
    hidden.above = slices.then_some(height);
}

fn kind_row(ui: &mut Ui, schema: &LineKind, hidden: &mut Hidden) {
    let only = format!("Show only: {}", schema.label);
    if widgets::icon_button(ui, icon::CROSSHAIR_SIMPLE, &only, false).clicked() {
        hidden.kinds = KINDS.iter().map(|other| other.kind).collect();
        hidden.kinds.remove(&schema.kind);
    }

    let mut is_shown = !hidden.kinds.contains(&schema.kind);
    ui.checkbox(&mut is_shown, schema.label);
    if is_shown {
        hidden.kinds.remove(&schema.kind);
    } else {
        hidden.kinds.insert(schema.kind);
    }
}
