//! The button that plays a sound, and stops it.

use egui::Ui;
use egui_phosphor::regular as icon;
use ozforge_core::FileId;

use crate::{Action, View, widgets};

/// `name` is what the sound is called beside the button. With `has_text`, the verb is written out.
pub(super) fn button(ui: &mut Ui, view: &mut View<'_>, file: FileId, name: &str, has_text: bool) {
    let is_playing = view.state.sounding == Some(file);
    let (glyph, verb) = if is_playing {
        (icon::STOP, "Stop")
    } else {
        (icon::PLAY, "Play")
    };
    let label = format!("{verb} {name}");
    let response = if has_text {
        ui.button((crate::theme::icon(glyph), verb))
    } else {
        widgets::icon_button(ui, glyph, &label, is_playing)
    };
    widgets::name(&response, label);
    if response.clicked() {
        view.actions.push(Action::ToggleSound(file));
    }
}
