//! The small dialogs of the Assets tab.

use egui::{Id, Modal, Ui};
use ozforge_core::FileId;
use ozforge_core::folders::shortened;
use ozforge_core::library::{self, Shelf};
use ozforge_core::ozone::tileset;

use super::folders::Folders;
use crate::asset_chooser::AssetChooser;
use crate::{View, asset_list, widgets};

#[derive(Clone, Copy)]
pub(super) enum Prompt {
    NewFolder,
    RenameTile(FileId),
    ReplaceTile(FileId),
}

#[derive(Default)]
pub(super) struct Prompter {
    prompt: Option<Prompt>,
    text: String,
    /// Why the typed name was last refused.
    refused: Option<String>,
    chooser: AssetChooser,
}

impl Prompter {
    pub fn open(&mut self, prompt: Prompt, text: &str) {
        self.prompt = Some(prompt);
        self.text = text.to_owned();
        self.refused = None;
    }

    pub fn show(&mut self, ctx: &egui::Context, view: &mut View<'_>, folders: &mut Folders) {
        let Some(prompt) = self.prompt else { return };
        let modal = Modal::new(Id::new("asset prompt"))
            .frame(widgets::dialog_frame(ctx))
            .show(ctx, |ui| {
                ui.set_width(400.0);
                match (prompt, view.tab.file()) {
                    (Prompt::NewFolder, _) => self.new_folder(ui, view, folders),
                    (Prompt::RenameTile(tile), Some(world)) => self.rename(ui, view, world, tile),
                    (Prompt::ReplaceTile(tile), Some(world)) => self.replace(ui, view, world, tile),
                    (Prompt::RenameTile(_) | Prompt::ReplaceTile(_), None) => true,
                }
            });
        if modal.inner || modal.should_close() {
            self.prompt = None;
        }
    }

    // Each of these returns whether it has been answered.

    fn new_folder(&mut self, ui: &mut Ui, view: &mut View<'_>, folders: &mut Folders) -> bool {
        ui.heading("New folder");
        widgets::labelled_text(ui, "Folder name", &mut self.text, true);
        let parent = match &view.state.paints.shelf {
            Shelf::Folder(folder) => Some(folder.as_str()),
            Shelf::Usual | Shelf::Tileset(_) => None,
        };
        let folder = library::new_folder(parent, self.text.trim());
        match &folder {
            Ok(folder) => {
                let path = shortened(folder);
                ui.weak(format!("{path} is saved once it holds a file."));
            }
            Err(_) if self.text.is_empty() => {}
            Err(refusal) => widgets::refusal(ui, &refusal.0),
        }

        let pressed = widgets::dialog_buttons(ui, &["Create", "Cancel"], folder.is_ok());
        if let (Some(0), Ok(folder)) = (pressed, folder) {
            folders.make(view, folder);
        }
        pressed.is_some()
    }

    fn rename(&mut self, ui: &mut Ui, view: &mut View<'_>, world: FileId, tile: FileId) -> bool {
        ui.heading("Rename the tile");
        if widgets::labelled_text(ui, "Tile name", &mut self.text, true).changed() {
            self.refused = None;
        }
        if let Some(reason) = &self.refused {
            widgets::refusal(ui, reason);
        }

        let pressed = widgets::dialog_buttons(ui, &["Rename", "Cancel"], self.refused.is_none());
        if pressed == Some(0) {
            let name = self.text.trim().to_owned();
            let tried = view
                .files
                .after(|it| tileset::rename(it, world, tile, &name));
            if let Err(refusal) = tried {
                self.refused = Some(refusal.0);
                return false;
            }
            view.edit("Rename a tile", move |it| {
                tileset::rename(it, world, tile, &name)
            });
        }
        pressed.is_some()
    }

    fn replace(&mut self, ui: &mut Ui, view: &mut View<'_>, world: FileId, tile: FileId) -> bool {
        ui.heading("Choose the tile's new picture");
        let chosen = self
            .chooser
            .grid(ui, view, Some(tile), asset_list::is_picture);
        if let Some(picture) = chosen {
            view.edit("Change a tile's picture", move |edit| {
                tileset::replace(edit, world, tile, picture)
            });
        }
        ui.button("Cancel").clicked() || chosen.is_some()
    }
}
