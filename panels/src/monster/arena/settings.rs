//! The player's settings, beside the bout. They are the project's.

use egui::{Id, Label, ScrollArea, Ui};
use ozforge_core::draft::{Draft, DraftSlot};
use ozforge_core::field::Property;
use ozforge_core::monster::arena::Weapon;
use ozforge_core::{Target, alike, settings};

use crate::View;
use crate::state::Change;
use crate::theme::{ROW_HEIGHT, tokens};
use crate::widgets::{self, Input, ValueBox};

const VALUE_WIDTH: f32 = 84.0;
/// What a weapon of the project's has numbers of its own for.
const OF_OWN_BLOW: [&str; 4] = [
    "dummy.damage",
    "dummy.strikeTime",
    "dummy.strikeStartup",
    "dummy.strikeReach",
];
const OF_THE_BODY: [&str; 2] = ["player.walk", "player.jump"];

#[derive(Default)]
pub(in crate::monster) struct PlayerSettings {
    /// The key whose number is being dragged, and where that has got to.
    dragged: Option<(String, String)>,
}

pub(in crate::monster) fn weapon_choice(ui: &mut Ui, view: &mut View<'_>, width: f32) {
    let weapons = Weapon::all_in(view.files).map(|(name, file)| (Some(file), name.to_owned()));
    let choices: Vec<_> = std::iter::once((None, "Own blow".to_owned()))
        .chain(weapons)
        .collect();
    let current = view
        .state
        .sparring
        .weapon
        .filter(|&file| view.files.get(file).is_some());
    if let Some(weapon) = widgets::menu_choice(ui, "Player's weapon", current, choices, width) {
        view.change(Change::ChooseWeapon(weapon));
    }
}

impl PlayerSettings {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let has_weapon = !Weapon::of(view.files, view.state.sparring.weapon).holds_still;
        let mut properties = view.files.settings().properties();
        properties.retain(|it| it.field.group == "Dummy" || OF_THE_BODY.contains(&it.field.key));
        properties.retain(|it| !(has_weapon && OF_OWN_BLOW.contains(&it.field.key)));
        properties.sort_by_key(|it| it.field.group != "Dummy");

        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            widgets::padded(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 3.0;
                weapon_choice(ui, view, ui.available_width());
                for property in &properties {
                    ui.horizontal(|ui| {
                        label(ui, property);
                        self.value(ui, view, property, VALUE_WIDTH);
                    });
                }
            });
        });
    }

    pub fn value(&mut self, ui: &mut Ui, view: &mut View<'_>, property: &Property, width: f32) {
        let key = property.key.clone();
        let dragged = self.dragged.as_ref().filter(|(other, _)| *other == key);
        let value_box = ValueBox {
            label: &format!("{} in the arena", property.label()),
            value: dragged.map_or(property.effective(), |(_, value)| value),
            is_default: property.value.is_none() && dragged.is_none(),
            unit: property.field.unit,
            step: match property.field.unit {
                "s" => 0.01,
                "m" | "/s" => 0.1,
                _ => 1.0,
            },
            ..ValueBox::default()
        };
        let Some(input) = value_box.show(ui, Id::new((view.tab, "player", &key)), width) else {
            return;
        };
        self.dragged = match &input {
            Input::Dragging(value) => Some((key.clone(), value.clone())),
            _ => None,
        };

        let label = property.label().to_owned();
        if let Some(file) = view.files.find(settings::PATH) {
            let peers = Vec::new();
            view.take_input(input, |text| Draft {
                target: Target::file(file),
                slot: DraftSlot::Value { key, label, peers },
                text,
            });
        } else if let Input::Commit(text) = input {
            let property = property.clone();
            view.edit(format!("Set {label}"), move |edit| {
                let changed = edit
                    .settings()
                    .with(&key, Some(&alike::resolve(&property, &text)?))?;
                settings::change(edit, |settings| *settings = changed).map(drop)
            });
        }
    }
}

fn label(ui: &mut Ui, property: &Property) {
    let size = egui::vec2(
        ui.available_width() - VALUE_WIDTH - ui.spacing().item_spacing.x,
        ROW_HEIGHT,
    );
    ui.allocate_ui_with_layout(size, *ui.layout(), |ui| {
        ui.set_min_size(size);
        let text = egui::RichText::new(property.label()).color(tokens(ui).muted);
        let response = ui.add(Label::new(text).truncate());
        if !property.field.help.is_empty() {
            response.on_hover_text(property.field.help);
        }
    });
}
