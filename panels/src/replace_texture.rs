//! The dialog that replaces a texture everywhere.

use egui::{Id, Modal, Ui, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::ozone::surfacing::Replacement;
use ozforge_core::{FileId, Refusal};

use crate::asset_chooser::AssetChooser;
use crate::state::{Change, PaintChange};
use crate::theme::{self, tokens};
use crate::widgets::counted;
use crate::{View, surfacing, widgets};

const CHOOSER: egui::Vec2 = vec2(200.0, 56.0);

/// The old asset, the new one, the only world, and the project's revision.
type Question = (FileId, FileId, Option<FileId>, u64);

#[derive(Default)]
pub(crate) struct ReplaceTexture {
    new: Option<FileId>,
    in_all_worlds: bool,
    planned: Option<(Question, Result<Replacement, Refusal>)>,
    chooser: AssetChooser,
}

impl ReplaceTexture {
    pub fn show(&mut self, ctx: &egui::Context, view: &mut View<'_>) {
        let Some(old) = view.state.paints.replacing else {
            return;
        };
        let modal = Modal::new(Id::new("replace a texture"))
            .frame(widgets::dialog_frame(ctx))
            .show(ctx, |ui| self.ask(ui, view, old));
        if modal.inner || modal.should_close() {
            self.new = None;
            self.planned = None;
            view.change(Change::Paints(PaintChange::OfferToReplace(None)));
        }
    }

    /// Returns whether it has been answered.
    fn ask(&mut self, ui: &mut Ui, view: &mut View<'_>, old: FileId) -> bool {
        ui.set_width(440.0);
        ui.heading("Replace a texture everywhere");
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            let chooser = &mut self.chooser;
            if let Some(old) = chooser.button(ui, view, "Texture to replace", Some(old), CHOOSER) {
                view.change(Change::Paints(PaintChange::OfferToReplace(Some(old))));
            }
            ui.label(theme::icon(icon::ARROW_RIGHT));
            let new = chooser.button(ui, view, "Replace it with", self.new, CHOOSER);
            self.new = new.or(self.new);
        });
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            ui.radio_value(&mut self.in_all_worlds, false, "This world");
            ui.radio_value(&mut self.in_all_worlds, true, "All worlds");
        });

        self.plan(view, old);
        let planned = self.planned.as_ref().map(|(_, planned)| planned);
        match planned {
            None => _ = ui.weak("Choose what is to take its place. Sizes and offsets stay."),
            Some(Err(refusal)) => widgets::refusal(ui, &refusal.0),
            Some(Ok(replacement)) => {
                ui.label(format!("This changes {}.", extent(replacement)));
                if replacement.worlds.iter().any(|(_, it)| it.is_over_budget) {
                    let color = tokens(ui).warning;
                    widgets::notice(ui, icon::WARNING, color, surfacing::OVER_BUDGET);
                }
            }
        }

        let ready = planned.and_then(|it| it.as_ref().ok());
        let ready = ready.filter(|it| it.line_count() > 0);
        let pressed = widgets::dialog_buttons(ui, &["Replace", "Cancel"], ready.is_some());
        if let Some(replacement) = ready.filter(|_| pressed == Some(0)).cloned() {
            let label = format!("Replace a texture on {}", extent(&replacement));
            view.edit(label, move |edit| replacement.commit(edit));
        }
        pressed.is_some()
    }

    fn plan(&mut self, view: &View<'_>, old: FileId) {
        let Some(new) = self.new else { return };
        let only = view.tab.file().filter(|_| !self.in_all_worlds);
        let question = (old, new, only, view.files.revision());
        if self.planned.as_ref().is_none_or(|it| it.0 != question) {
            self.planned = Some((question, Replacement::of(view.files, old, new, only)));
        }
    }
}

fn extent(replacement: &Replacement) -> String {
    let lines = counted(replacement.line_count(), "item");
    format!("{lines} in {}", counted(replacement.worlds.len(), "world"))
}
