//! A brush's texture, and the tools that lay it out.

use egui::{Id, Ui, vec2};
use ozforge_core::ozone::surfacing::{Paint, Treatment};
use ozforge_core::{Document, Target};

use super::row;
use crate::asset_chooser::AssetChooser;
use crate::{Command, View, surfacing, widgets};

const TOOLS: [&[(Command, &str)]; 3] = [
    &[
        (Command::AlignTexture, "Align"),
        (Command::AlignEveryFace, "All faces"),
        (Command::AlignMainFace, "Main face"),
    ],
    &[
        (Command::FitTexture, "Fit"),
        (Command::SmallerTexture, ""),
        (Command::LargerTexture, ""),
        (Command::TextureLeft, ""),
        (Command::TextureRight, ""),
        (Command::TextureUp, ""),
        (Command::TextureDown, ""),
    ],
    &[
        (Command::Eyedropper, "Pick"),
        (Command::PaintSelection, "Paint"),
        (Command::ReplaceTexture, "Replace…"),
    ],
];

pub(super) fn show(
    ui: &mut Ui,
    view: &mut View<'_>,
    target: Target,
    document: &Document,
    chooser: &mut AssetChooser,
) {
    let entry = target.item.and_then(|id| document.world()?.entry(id));
    let is_brush = entry.is_some_and(|entry| entry.item.brush().is_some());
    if !is_brush || !row::heading(ui, Id::new("texture tools"), "Texturing", true) {
        return;
    }

    let current = surfacing::paint_of_selection(view).map(|paint| paint.asset);
    let size = vec2(ui.available_width(), 44.0);
    if let Some(asset) = chooser.button(ui, view, "Texture of the selection", current, size) {
        surfacing::treat_selection(view, Treatment::Paint(Paint::of(asset), None));
    }
    for tools in TOOLS {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            for &(command, text) in tools {
                let is_on = command == Command::Eyedropper && view.state.paints.is_sampling;
                widgets::command_button(ui, view, command, text, is_on);
            }
        });
    }
    surfacing::budget(ui, view);
}
