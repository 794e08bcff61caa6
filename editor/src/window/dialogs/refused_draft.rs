//! Asks what to do with typed text that its file cannot hold.

use egui::{RichText, ScrollArea, Ui};
use ozforge_core::Refusal;
use ozforge_core::draft::{Draft, DraftSlot};
use ozforge_panels::theme::tokens;
use ozforge_panels::widgets;

use super::next_steps::Interrupted;

/// A draft that its file cannot hold.
pub(crate) struct RefusedDraft {
    pub draft: Draft,
    pub refusal: Refusal,
    /// If the file's own script has changed under it: that script, and the draft that would replace it.
    pub clash: Option<(String, Draft)>,
    pub interrupted: Interrupted,
}

#[derive(Clone, Copy)]
pub(crate) enum DraftChoice {
    GoBack,
    Discard,
    KeepMine,
}

impl RefusedDraft {
    pub fn ui(&self, ui: &mut Ui) -> Option<DraftChoice> {
        let place = match &self.draft.slot {
            DraftSlot::Script { action, .. } => format!(" in {action}"),
            DraftSlot::Value { label, .. } => format!(" in {label}"),
            _ => String::new(),
        };
        ui.heading(format!("What you typed{place} cannot be saved"));
        widgets::refusal(ui, &self.refusal.0);
        show_text(ui, "Mine", &self.draft.text);

        let labels: &[&str] = match &self.clash {
            Some((theirs, _)) => {
                show_text(ui, "Theirs, in the file", theirs);
                &["Go back to it", "Take theirs", "Keep mine"]
            }
            None => &["Go back to it", "Discard it and go on"],
        };
        let pressed = widgets::dialog_buttons(ui, labels, true)?;
        Some(match pressed {
            0 => DraftChoice::GoBack,
            1 => DraftChoice::Discard,
            _ => DraftChoice::KeepMine,
        })
    }
}

fn show_text(ui: &mut Ui, title: &str, text: &str) {
    ui.colored_label(tokens(ui).muted, title);
    egui::Frame::new()
        .fill(tokens(ui).sunken)
        .corner_radius(4)
        .inner_margin(6)
        .show(ui, |ui| {
            ScrollArea::vertical()
                .id_salt(title)
                .max_height(160.0)
                .auto_shrink([false, true])
                .show(ui, |ui| {
                    ui.add(egui::Label::new(RichText::new(text).monospace()).selectable(true));
                });
        });
}
