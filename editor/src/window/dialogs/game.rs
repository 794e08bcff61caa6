//! Asks where the real game's program is.

use egui::Ui;
use ozforge_panels::theme::tokens;
use ozforge_panels::widgets;

use super::PathField;
use super::system_picker::Pick;

/// Whether the program is to be used, once that has been answered.
pub(crate) fn ask_for_program(ui: &mut Ui, field: &mut PathField) -> Option<bool> {
    ui.heading("The game's program");
    let advice =
        "Choose Angels95.exe, or Angels95 on Linux. It is remembered for you, not in the project.";
    ui.colored_label(tokens(ui).muted, advice);
    field.ui(ui, "Program", Pick::File);

    let is_chosen = !field.path_to_read().as_os_str().is_empty();
    let pressed = widgets::dialog_buttons(ui, &["Use it", "Cancel"], is_chosen)?;
    Some(pressed == 0)
}
