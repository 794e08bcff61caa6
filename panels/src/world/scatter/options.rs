//! What can be set for the scatter tool.

use egui::{Popup, PopupCloseBehavior, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::ozone::line_key;
use ozforge_core::ozone::props::ScatterSettings;
use ozforge_core::{Document, FileId};

use crate::theme::tokens;
use crate::world::round_brush::setting;
use crate::{View, widgets};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Brush,
    Area,
    RubOut,
}

const MODES: [(Mode, &str, &str); 3] = [
    (Mode::Brush, icon::PAINT_BRUSH, "Scatter with a brush"),
    (Mode::Area, icon::SELECTION, "Scatter over a rectangle"),
    (Mode::RubOut, icon::ERASER, "Rub out"),
];

pub(in crate::world) struct ScatterOptions {
    pub(super) mode: Mode,
    chosen: Option<FileId>,
    /// Across the brush, in units.
    size: f32,
    pub(super) settings: ScatterSettings,
}

impl Default for ScatterOptions {
    fn default() -> Self {
        Self {
            mode: Mode::Brush,
            chosen: None,
            size: 16.0,
            settings: ScatterSettings {
                density: 2.0,
                spacing: 3.0,
                turns: true,
                scale: 1.0,
                scale_spread: 0.2,
                seed: 1,
            },
        }
    }
}

fn models<'a>(view: &View<'a>) -> impl Iterator<Item = (FileId, &'a std::sync::Arc<Document>)> {
    view.files.iter().filter(|(_, it)| it.path().is_model())
}

impl ScatterOptions {
    pub(super) fn radius(&self) -> f32 {
        self.size / 2.0
    }

    /// The one that was chosen, or else a selected mesh's, or else the project's first.
    pub(super) fn model(&self, view: &View<'_>, file: FileId) -> Option<FileId> {
        let document = view.files.get(file)?;
        let of_mesh = |id| {
            let path = document.world()?.entry(id)?.item.get(line_key::PATH)?;
            view.files.find_asset(document, &path)
        };
        self.chosen
            .filter(|&it| view.files.get(it).is_some())
            .or_else(|| view.selected_items(file).find_map(of_mesh))
            .or_else(|| models(view).next().map(|(file, _)| file))
    }

    pub fn ui(&mut self, ui: &mut Ui, view: &View<'_>, file: FileId) {
        self.model_picker(ui, view, file);
        for (mode, glyph, label) in MODES {
            if widgets::icon_button(ui, glyph, label, self.mode == mode).clicked() {
                self.mode = mode;
            }
        }
        setting(ui, "Size", "Brush size", &mut self.size, 1.0..=400.0, "");

        let button =
            widgets::icon_button(ui, icon::SLIDERS_HORIZONTAL, "Density and variety", false);
        Popup::menu(&button)
            .style(egui::style::StyleModifier::default())
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| egui::Grid::new("scatter settings").show(ui, |ui| self.settings_rows(ui)));
    }

    fn model_picker(&mut self, ui: &mut Ui, view: &View<'_>, file: FileId) {
        let current = self.model(view, file).and_then(|it| view.files.get(it));
        let name = current.map_or("No model", |it| it.path().file_name());
        let button = widgets::picker_button(ui, "Model to scatter", name, tokens(ui).text, 110.0);
        let options = || {
            models(view)
                .map(|(_, it)| (it.path().to_string(), String::new()))
                .collect()
        };
        let path = current.map_or("", |it| it.path().as_str());
        if let Some(picked) = widgets::pick_from(&button, path, false, options) {
            self.chosen = view.files.find(&picked);
        }
    }

    fn settings_rows(&mut self, ui: &mut Ui) {
        let settings = &mut self.settings;
        let mut spread_percent = settings.scale_spread * 100.0;
        for (label, value, range, unit) in [
            (
                "Density",
                &mut settings.density,
                0.1..=100.0,
                " in 10 by 10",
            ),
            ("Spacing", &mut settings.spacing, 0.0..=100.0, ""),
            ("Scale", &mut settings.scale, 0.1..=100.0, ""),
            ("Scale varies by", &mut spread_percent, 0.0..=90.0, "%"),
        ] {
            setting(ui, label, &format!("Scatter: {label}"), value, range, unit);
            ui.end_row();
        }
        settings.scale_spread = spread_percent / 100.0;

        ui.weak("Seed");
        widgets::add_number_box(ui, "Scatter: Seed", widgets::number_box(&mut settings.seed));
        ui.end_row();
        ui.checkbox(&mut settings.turns, "Turn at random");
    }

    /// Keeps to a model that has been used, whatever is selected next.
    pub(super) fn keep(&mut self, model: FileId) {
        self.chosen = Some(model);
    }
}
