//! Asks where a web export goes, and says what it leaves behind.

use std::path::PathBuf;

use egui::Ui;
use ozforge_core::job::Job;
use ozforge_core::monster::{MonsterRig, export};
use ozforge_panels::theme::tokens;
use ozforge_panels::{job, widgets};

use super::path_field::PathField;
use super::system_picker::Pick;

pub(crate) struct WebExport {
    pub rig: MonsterRig,
    folder: PathField,
    listing: Option<Job<Vec<String>>>,
    losses: Option<Vec<String>>,
}

impl WebExport {
    pub fn new(rig: MonsterRig, folder: PathBuf) -> Self {
        Self {
            rig,
            folder: PathField::holding(folder),
            listing: None,
            losses: None,
        }
    }

    pub fn folder(&self) -> PathBuf {
        self.folder.path_to_write()
    }

    /// Whether to go on, once that has been answered.
    pub fn ui(&mut self, ui: &mut Ui) -> Option<bool> {
        ui.heading("Export for the web");
        let advice =
            "The GLB, the definition, the fixtures and the three.js module go into this folder.";
        ui.colored_label(tokens(ui).muted, advice);
        self.folder.ui(ui, "Folder", Pick::Folder);

        self.update_losses(ui);
        match self.losses.as_deref() {
            Some(losses @ [_, ..]) => widgets::list_losses(ui, losses),
            Some([]) => say(ui, "Everything carries over."),
            None => say(ui, "Looking for what does not carry over…"),
        }

        let is_chosen = !self.folder().as_os_str().is_empty();
        let pressed = widgets::dialog_buttons(ui, &["Export", "Cancel"], is_chosen)?;
        Some(pressed == 0)
    }

    fn update_losses(&mut self, ctx: &egui::Context) {
        if self.losses.is_none() && self.listing.is_none() {
            let rig = self.rig.clone();
            self.listing = Some(job(ctx, move |_| export::web_losses(&rig)));
        }
        if let Some(outcome) = Job::outcome(&mut self.listing) {
            self.losses = Some(outcome.unwrap_or_else(|cause| vec![cause.to_string()]));
        }
    }
}

fn say(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.colored_label(tokens(ui).muted, text);
}
