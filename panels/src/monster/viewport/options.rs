//! What the monster viewport shows and how its gizmo works, and the toolbar that sets it.

use egui::{Id, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::monster::{Layer, Tier};
use ozforge_viewport::monster::{GizmoMode, GizmoSetup};

use crate::widgets::{self, Input, ValueBox};
use crate::{Command, View, kind_icons};

const TOOLS: [(Command, GizmoMode); 3] = [
    (Command::MoveTool, GizmoMode::Move),
    (Command::RotateTool, GizmoMode::Rotate),
    (Command::ScaleTool, GizmoMode::Scale),
];
const MAX_CROWD_SIZE: usize = 400;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lod {
    ByDistance,
    Fixed(Tier),
    SideBySide,
    Crowd,
}

#[derive(Clone, Copy)]
pub(super) struct Options {
    pub gizmo: GizmoSetup,
    /// The gizmo keys a joint instead of changing its rest transform.
    pub poses: bool,
    pub shows_onion_skin: bool,
    pub shows_trails: bool,
    pub shows_bones: bool,
    pub shows_sockets: bool,
    pub shows_dummy: bool,
    pub shows_escapes: bool,
    /// In the order of [`Layer::ALL`].
    pub layers: [bool; 5],
    pub lod: Lod,
    pub crowd_size: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            gizmo: GizmoSetup {
                is_local: true,
                ..GizmoSetup::default()
            },
            poses: false,
            shows_onion_skin: false,
            shows_trails: true,
            shows_bones: false,
            shows_sockets: false,
            shows_dummy: true,
            shows_escapes: false,
            layers: Layer::ALL.map(|layer| layer == Layer::Attack),
            lod: Lod::ByDistance,
            crowd_size: 24,
        }
    }
}

impl Options {
    pub fn run(&mut self, command: Command) {
        if let Some(&(_, mode)) = TOOLS.iter().find(|(own, _)| *own == command) {
            self.gizmo.mode = mode;
        }
        if command == Command::EscapeMap {
            self.shows_escapes = !self.shows_escapes;
        }
    }

    /// Posing begins with the gizmo that it needs most.
    pub fn follow(&mut self, is_posing: bool) {
        if is_posing && !self.poses {
            self.gizmo.mode = GizmoMode::Rotate;
        }
        self.poses = is_posing;
    }

    pub fn toolbar(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        widgets::toolbar(ui, |bar| {
            bar.group(|ui| self.gizmo_controls(ui, view));
            bar.section(|ui| {
                let building = view.tab_state().building;
                widgets::command_button(ui, view, Command::Shelf, "Build", building.shows_shelf);
                widgets::command_button(ui, view, Command::Symmetry, "", building.is_symmetric);
            });
            bar.section(|ui| {
                widgets::command_button(ui, view, Command::PoseMode, "Pose", self.poses);
                if self.poses {
                    widgets::command_button(
                        ui,
                        view,
                        Command::PinFeet,
                        "",
                        view.playhead().pins_feet,
                    );
                }
                switch(ui, icon::GHOST, "Onion skin", &mut self.shows_onion_skin);
                switch(ui, icon::PATH, "Motion trails", &mut self.shows_trails);
            });
            bar.section(|ui| {
                widgets::command_button(ui, view, Command::EscapeMap, "", self.shows_escapes);
                widgets::command_button(ui, view, Command::ShowArena, "Arena", false);
            });
            bar.section(|ui| self.lod_picker(ui));
            bar.section(|ui| {
                switch(ui, icon::BONE, "Bones", &mut self.shows_bones);
                switch(ui, icon::MAP_PIN, "Sockets", &mut self.shows_sockets);
                switch(
                    ui,
                    icon::PERSON_SIMPLE,
                    "Dummy and range",
                    &mut self.shows_dummy,
                );
            });
            for (layer, is_shown) in Layer::ALL.into_iter().zip(&mut self.layers) {
                bar.group(|ui| layer_switch(ui, layer, is_shown));
            }
        });
    }

    fn gizmo_controls(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let gizmo = &mut self.gizmo;
        for (command, mode) in TOOLS {
            widgets::command_button(ui, view, command, "", gizmo.mode == mode);
        }

        let spaces = [(true, "Local".to_owned()), (false, "World".to_owned())];
        if let Some(is_local) = widgets::menu_choice(ui, "Gizmo axes", gizmo.is_local, spaces, 66.0)
        {
            gizmo.is_local = is_local;
        }
        switch(
            ui,
            icon::MAGNET,
            "Snap to 5 cm, 15° and tenths",
            &mut gizmo.snaps,
        );
    }

    fn lod_picker(&mut self, ui: &mut Ui) {
        let fixed = Tier::ALL.map(|tier| (Lod::Fixed(tier), widgets::sentence(tier.name())));
        let others = [
            (Lod::ByDistance, "By distance"),
            (Lod::SideBySide, "Side by side"),
            (Lod::Crowd, "Crowd"),
        ]
        .map(|(lod, text)| (lod, text.to_owned()));
        let choices = fixed.into_iter().chain(others);
        if let Some(lod) = widgets::menu_choice(ui, "Level of detail", self.lod, choices, 104.0) {
            self.lod = lod;
        }
        if self.lod == Lod::Crowd {
            self.crowd_size_box(ui);
        }
    }

    fn crowd_size_box(&mut self, ui: &mut Ui) {
        let value_box = ValueBox {
            label: "Crowd size",
            value: &self.crowd_size.to_string(),
            unit: "copies",
            step: 1.0,
            ..ValueBox::default()
        };
        let input = value_box.show(ui, Id::new("crowd size"), 80.0);
        if let Some(Input::Commit(text) | Input::Dragging(text)) = input
            && let Ok(count) = text.trim().parse::<f32>()
        {
            self.crowd_size = (count as usize).clamp(1, MAX_CROWD_SIZE);
        }
    }
}

fn switch(ui: &mut Ui, glyph: &str, label: &str, is_on: &mut bool) {
    if widgets::icon_button(ui, glyph, label, *is_on).clicked() {
        *is_on = !*is_on;
    }
}

fn layer_switch(ui: &mut Ui, layer: Layer, is_shown: &mut bool) {
    let (glyph, color) = kind_icons::of_layer(layer);
    let text = if layer == Layer::Navigation {
        "Nav".to_owned()
    } else {
        widgets::sentence(layer.name())
    };
    let label = format!("The {} layer", layer.name());
    if widgets::tinted_button(ui, glyph, color, &text, &label, *is_shown).clicked() {
        *is_shown = !*is_shown;
    }
}
