//! Asks for a file to import as an asset.

use egui::Ui;
use ozforge_panels::theme::tokens;
use ozforge_panels::widgets;

use super::path_field::PathField;
use super::system_picker::Pick;

/// Whether to go on, once that has been answered. Picking a file is an answer.
pub(super) fn ask_for_asset(ui: &mut Ui, field: &mut PathField) -> Option<bool> {
    ui.heading("Import an asset");
    let advice =
        "A picture, a model, a sound or a clip file. You can also drop several on the window.";
    ui.colored_label(tokens(ui).muted, advice);
    let is_picked = field.ui(ui, "Asset file", Pick::File);

    match widgets::dialog_buttons(ui, &["Import", "Cancel"], field.path_to_read().is_file()) {
        Some(pressed) => Some(pressed == 0),
        None => is_picked.then_some(true),
    }
}

/// Whether to go on, once that has been answered. Picking a file is an answer.
pub(super) fn ask_for_attachment(ui: &mut Ui, field: &mut PathField) -> Option<bool> {
    ui.heading("Attach a model");
    let advice =
        "A .glb, .gltf or .obj file. It is copied into the project with the files that it needs.";
    ui.colored_label(tokens(ui).muted, advice);
    let is_picked = field.ui(ui, "Model file", Pick::File);

    match widgets::dialog_buttons(ui, &["Attach", "Cancel"], field.path_to_read().is_file()) {
        Some(pressed) => Some(pressed == 0),
        None => is_picked.then_some(true),
    }
}
