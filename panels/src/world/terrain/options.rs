//! What can be set for the terrain brush.

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::ozone::terrain::{Effect, Pigment};
use ozforge_core::ozone::{Kind, texturing};
use ozforge_core::{Document, FileId, Refusal};

use crate::state::Change;
use crate::world::round_brush::setting;
use crate::{View, asset_list, widgets};

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Raise,
    Lower,
    Smooth,
    Flatten,
    Paint,
}

const MODES: [(Mode, &str, &str); 5] = [
    (Mode::Raise, icon::ARROW_FAT_LINE_UP, "Raise"),
    (Mode::Lower, icon::ARROW_FAT_LINE_DOWN, "Lower"),
    (Mode::Smooth, icon::WAVE_SINE, "Smooth"),
    (Mode::Flatten, icon::EQUALS, "Flatten"),
    (Mode::Paint, icon::PAINT_BRUSH, "Paint the ground"),
];

pub(in crate::world) struct TerrainOptions {
    mode: Mode,
    /// Across the brush, in units.
    size: f32,
    strength_percent: f32,
    /// `None` paints with `color`, as does a picture that has been deleted.
    tile: Option<FileId>,
    color: [u8; 3],
}

impl Default for TerrainOptions {
    fn default() -> Self {
        Self {
            mode: Mode::Raise,
            size: 16.0,
            strength_percent: 50.0,
            tile: None,
            color: [134, 108, 76],
        }
    }
}

impl TerrainOptions {
    pub(super) fn radius(&self) -> f32 {
        self.size / 2.0
    }

    pub(super) fn strength(&self) -> f32 {
        self.strength_percent / 100.0
    }

    fn picture(&self, view: &View<'_>) -> Option<FileId> {
        self.tile.filter(|&it| view.files.get(it).is_some())
    }

    /// While painting, a picture that is taken in hand goes on the brush, or a click would make it the whole cover.
    pub fn load_held_picture(&mut self, view: &mut View<'_>) {
        let Some(held) = view.state.held_asset.filter(|_| self.mode == Mode::Paint) else {
            return;
        };
        let Some(document) = view.files.get(held).filter(|it| asset_list::is_paint(it)) else {
            return;
        };

        view.change(Change::HoldAsset(None));
        if asset_list::is_picture(document) {
            self.tile = Some(held);
        } else {
            let reason = "the terrain brush paints with a picture, not a material";
            view.refuse(Refusal(reason.to_owned()));
        }
    }

    /// Shift smooths, and Ctrl goes the other way.
    pub(super) fn effect(&self, view: &View<'_>, held: egui::Modifiers) -> Effect {
        match (self.mode, held.command) {
            (Mode::Paint, _) => {
                let tile = self.picture(view);
                Effect::Paint(tile.map_or(Pigment::Color(self.color), Pigment::Tile))
            }
            _ if held.shift => Effect::Smooth,
            (Mode::Raise, false) | (Mode::Lower, true) => Effect::Raise,
            (Mode::Lower, false) | (Mode::Raise, true) => Effect::Lower,
            (Mode::Smooth, _) => Effect::Smooth,
            (Mode::Flatten, _) => Effect::Flatten,
        }
    }

    pub(super) fn hint(&self) -> &'static str {
        match self.mode {
            Mode::Raise => "Drag or hold to raise · Ctrl lowers · Shift smooths · Esc leaves",
            Mode::Lower => "Drag or hold to lower · Ctrl raises · Shift smooths · Esc leaves",
            Mode::Smooth => "Drag or hold to smooth · Esc leaves",
            Mode::Flatten => {
                "Drag from the height that the rest should have · Shift smooths · Esc leaves"
            }
            Mode::Paint => "Drag to paint the ground · Esc leaves",
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, view: &View<'_>, document: &Document) {
        let world = document.world();
        if world.is_none_or(|it| it.of_kind(Kind::Heightmap).next().is_none()) {
            return;
        }
        for (mode, glyph, label) in MODES {
            if widgets::icon_button(ui, glyph, label, self.mode == mode).clicked() {
                self.mode = mode;
            }
        }
        setting(ui, "Size", "Brush size", &mut self.size, 1.0..=400.0, "");
        let strength = &mut self.strength_percent;
        setting(ui, "Strength", "Brush strength", strength, 1.0..=100.0, "%");
        if self.mode == Mode::Paint {
            self.pigment_menu(ui, view, document);
        }
    }

    fn pigment_menu(&mut self, ui: &mut Ui, view: &View<'_>, document: &Document) {
        let mut tiles = texturing::tileset(view.files, document);
        let current = self.picture(view);
        if let Some(picture) = current.filter(|it| !tiles.contains(it)) {
            tiles.push(picture);
        }
        let named =
            |&tile: &FileId| Some((Some(tile), view.files.get(tile)?.path().stem().to_owned()));
        let choices = tiles
            .iter()
            .filter_map(named)
            .chain([(None, "A colour".to_owned())]);
        if let Some(tile) = widgets::menu_choice(ui, "What to paint with", current, choices, 92.0) {
            self.tile = tile;
        }
        if current.is_none() {
            let button = ui.color_edit_button_srgb(&mut self.color);
            widgets::name(&button, "Colour to paint with");
        }
    }
}
