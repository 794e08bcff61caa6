//! Under a script: its places, as numbers in the world's axes.

use egui::{Frame, Id, Label, RichText, Ui, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::draft::{Draft, DraftSlot};
use ozforge_core::scripting::{self, PlaceId, ScriptPlace};
use ozforge_core::{FileId, Target, number};

use super::bound_def::note;
use crate::state::{DocumentTab, PlacesChange, Placing};
use crate::theme::{self, AXES, RADIUS, tokens};
use crate::widgets::{self, Input, ValueBox};
use crate::{Change, View};

/// The rest are edited as text.
const MAX_ROWS: usize = 16;
const GAP: f32 = 3.0;

pub(super) fn show(ui: &mut Ui, view: &mut View<'_>, def: FileId, action: &str) {
    let places = ScriptPlace::in_action(view.files, def, action);
    for place in places.iter().take(MAX_ROWS) {
        let mut frame = Frame::new().corner_radius(RADIUS).inner_margin(2);
        if view.state.places.picked(view.selection()) == Some(&place.id) {
            frame = frame.fill(tokens(ui).selected);
        }
        frame.show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(GAP, 1.0);
            title_row(ui, view, place);
            ui.horizontal(|ui| coordinates(ui, view, place));
        });
    }
    if !places.is_empty() {
        note(ui, "Z is up here. The script writes X, Z, Y.");
    }
}

/// Waits for a click in a world where the def runs. Returns false if there is none.
pub(super) fn begin_placing(view: &mut View<'_>, def: FileId, placing: Placing) -> bool {
    let world = match view.tab {
        DocumentTab::World(world) if view.inspected().is_some_and(|it| it.file == world) => world,
        _ if let Some(world) = scripting::world_running(view.files, def) => world,
        _ => return false,
    };
    view.change(Change::Focus(DocumentTab::World(world)));
    view.change(Change::Places(PlacesChange::Await(Some((world, placing)))));
    true
}

fn title_row(ui: &mut Ui, view: &mut View<'_>, place: &ScriptPlace) {
    let title = place.title();
    let moving = Placing::Existing(place.id.clone());
    let is_awaited = matches!(&view.state.places.awaited, Some((_, it)) if *it == moving);
    let text = RichText::new(&title)
        .font(theme::mono())
        .color(tokens(ui).muted);
    let label = format!("Pick the place of {title}");
    let (_, button) = egui::Sides::new().shrink_left().show(
        ui,
        |ui| ui.add(Label::new(text).truncate()),
        |ui| widgets::icon_button(ui, icon::CROSSHAIR, &label, is_awaited),
    );
    if !button.clicked() {
        return;
    }
    if is_awaited {
        view.change(Change::Places(PlacesChange::Await(None)));
    } else if !begin_placing(view, place.id.def, moving) {
        let reason = "no world runs this def yet, so there is nowhere to pick from";
        view.refuse(ozforge_core::Refusal(reason.to_owned()));
    }
}

fn coordinates(ui: &mut Ui, view: &mut View<'_>, place: &ScriptPlace) {
    let position = view.state.places.position_of(place);
    let width = ((ui.available_width() - 2.0 * GAP) / 3.0).floor();
    for (axis, tag) in ["X", "Y", "Z"].into_iter().enumerate() {
        let value_box = ValueBox {
            label: &format!("{} {tag}", place.title()),
            value: &number::shortest(position[axis]),
            step: 0.1,
            tag: Some((tag, AXES[axis])),
            ..ValueBox::default()
        };
        let Some(input) = value_box.show(ui, Id::new((&place.id, axis)), width) else {
            continue;
        };

        let mut dragged = None;
        if let Input::Dragging(text) = &input
            && let Ok(value) = text.parse()
        {
            let mut moved = position;
            moved[axis] = value;
            dragged = Some((place.id.clone(), moved));
        }
        view.take_input(input, |text| draft_of(&place.id, axis, text));
        view.change(Change::Places(PlacesChange::Drag(dragged)));
    }
}

fn draft_of(place: &PlaceId, axis: usize, text: String) -> Draft {
    Draft {
        target: Target::file(place.def),
        slot: DraftSlot::Coordinate {
            place: place.clone(),
            axis,
        },
        text,
    }
}
