//! The project's pictures, materials and models, to put into a world.

mod folders;
mod menu;
mod prompt;

use std::sync::Arc;

use egui::{Response, Ui, UiBuilder};
use egui_phosphor::regular as icon;
use ozforge_core::library::Shelf;
use ozforge_core::ozone::{texturing, tileset};
use ozforge_core::{Document, FileId};

use crate::asset_list::{self, Listed};
use crate::state::{Change, PaintChange};
use crate::theme::tokens;
use crate::thumbnails::Thumbnails;
use crate::{Command, View, surfacing, widgets};
use folders::Folders;
use prompt::{Prompt, Prompter};

/// The list of folders takes this share of the width, within these bounds.
const FOLDERS_SHARE: f32 = 0.22;
const FOLDERS_WIDTH: std::ops::RangeInclusive<f32> = 130.0..=220.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Filter {
    #[default]
    All,
    Pictures,
    Materials,
    Models,
    Prefabs,
}

impl Filter {
    fn admits(self, document: &Arc<Document>) -> bool {
        match self {
            Self::All => asset_list::is_asset(document),
            Self::Prefabs => document.path().is_prefab(),
            Self::Pictures => asset_list::is_picture(document),
            Self::Materials => document.material().is_some(),
            Self::Models => asset_list::is_model(document),
        }
    }
}

#[derive(Default)]
pub struct Assets {
    query: String,
    filter: Filter,
    listed: Vec<Listed>,
    /// The project's revision, the world, the filter and the folder that `listed` was made for.
    built: Option<(u64, Option<FileId>, Filter, Shelf)>,
    thumbnails: Thumbnails,
    folders: Folders,
    prompter: Prompter,
}

impl Assets {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let is_searched = self.toolbar(ui, view);
        let shelf = shelf_of(view);
        let now = Some((
            view.files.revision(),
            view.tab.file(),
            self.filter,
            shelf.clone(),
        ));
        if self.built != now || is_searched {
            self.built = now;
            self.listed = self.list(view, &shelf);
            self.folders.read(view);
        }

        let area = ui.available_rect_before_wrap();
        let width =
            (area.width() * FOLDERS_SHARE).clamp(*FOLDERS_WIDTH.start(), *FOLDERS_WIDTH.end());
        let (left, right) = area.split_left_right_at_x(area.left() + width);
        let line = (1.0, tokens(ui).line);
        ui.painter().vline(left.right(), area.y_range(), line);
        let mut folders_ui = ui.new_child(UiBuilder::new().id_salt("folders").max_rect(left));
        self.folders.ui(&mut folders_ui, view, &shelf);
        let mut tiles_ui = ui.new_child(UiBuilder::new().id_salt("assets").max_rect(right));
        self.tiles(&mut tiles_ui, view, &shelf);

        self.prompter.show(ui, view, &mut self.folders);
        self.thumbnails.make_wanted(ui, view.files);
    }

    /// Returns whether the search has changed.
    fn toolbar(&mut self, ui: &mut Ui, view: &mut View<'_>) -> bool {
        let mut is_searched = false;
        widgets::toolbar(ui, |bar| {
            bar.group(|ui| {
                self.filter_menu(ui);
                let search = widgets::search_box(ui, &mut self.query, "Search assets", 150.0);
                is_searched |= search.changed();
            });
            bar.section(|ui| {
                widgets::command_button(ui, view, Command::ImportAssets, "Import", false);
                if widgets::icon_button(ui, icon::FOLDER_PLUS, "New folder", false).clicked() {
                    self.prompter.open(Prompt::NewFolder, "");
                }
                if lacks_tileset(view) {
                    let text = "Add a tileset";
                    widgets::command_button(ui, view, Command::StartTileset, text, false);
                }
            });
            bar.section(|ui| {
                let is_sampling = view.state.paints.is_sampling;
                widgets::command_button(ui, view, Command::Eyedropper, "Pick", is_sampling);
                widgets::command_button(ui, view, Command::PaintSelection, "Paint", false);
                widgets::command_button(ui, view, Command::AlignTexture, "Align", false);
                widgets::command_button(ui, view, Command::ReplaceTexture, "Replace…", false);
            });
            bar.section(|ui| surfacing::budget(ui, view));
        });
        is_searched
    }

    fn filter_menu(&mut self, ui: &mut Ui) {
        let filters = [
            (Filter::All, "All"),
            (Filter::Pictures, "Textures"),
            (Filter::Materials, "Materials"),
            (Filter::Models, "Models"),
            (Filter::Prefabs, "Prefabs"),
        ];
        let filters = filters.map(|(filter, text)| (filter, text.to_owned()));
        if let Some(filter) = widgets::menu_choice(ui, "Kind of asset", self.filter, filters, 90.0)
        {
            self.filter = filter;
        }
    }

    fn list(&self, view: &View<'_>, shelf: &Shelf) -> Vec<Listed> {
        let mut listed = asset_list::list(view, &self.query, |document| {
            let is_on_shelf = match shelf {
                Shelf::Folder(folder) => folders::holds(folder, document.path().folder()),
                Shelf::Usual | Shelf::Tileset(_) => true,
            };
            is_on_shelf && self.filter.admits(document)
        });
        if matches!(shelf, Shelf::Tileset(_)) {
            listed.retain(|it| it.slot.is_some());
        }
        listed
    }

    fn tiles(&mut self, ui: &mut Ui, view: &mut View<'_>, shelf: &Shelf) {
        if self.listed.is_empty() {
            let advice = "Drop pictures and models on the window, or drag assets onto a folder.";
            return widgets::empty_state(ui, icon::IMAGES, "No assets", advice);
        }
        asset_list::grid(ui, &self.listed, |ui, listed| {
            let is_held = view.state.held_asset == Some(listed.file);
            let tile = listed.tile(ui, view.files, &mut self.thumbnails, "Asset", is_held);
            // The search box must not keep the keys that are meant for what is placed.
            widgets::take_keyboard_on_press(&tile);
            tile.dnd_set_drag_payload(listed.file);
            let document = view.files.get(listed.file);
            let is_prefab = document.is_some_and(|it| it.path().is_prefab());
            if tile.clicked() {
                // R is now meant for the copies, and must not turn what was selected before.
                if is_prefab && !is_held {
                    view.select([]);
                }
                view.change(Change::HoldAsset((!is_held).then_some(listed.file)));
            }
            if let (Shelf::Tileset(world), Some(slot)) = (shelf, listed.slot) {
                take_dropped_tile(ui, view, &tile, *world, slot);
            }
            if is_prefab {
                return super::prefab_tile::menu(&tile, view, listed.file);
            }
            tile.context_menu(|ui| menu::show(ui, view, listed, &self.folders, &mut self.prompter));
        });
    }
}

/// The tileset that is shown is always that of the world in view.
fn shelf_of(view: &mut View<'_>) -> Shelf {
    let shelf = view.state.paints.shelf.clone();
    if matches!(shelf, Shelf::Tileset(world) if Some(world) != view.tab.file()) {
        let shelf = view.tab.file().map_or(Shelf::Usual, Shelf::Tileset);
        view.change(Change::Paints(PaintChange::Browse(shelf.clone())));
        return shelf;
    }
    shelf
}

fn lacks_tileset(view: &View<'_>) -> bool {
    let world = view.document().filter(|(_, it)| it.path().is_in_game());
    world.is_some_and(|(_, it)| texturing::tileset(view.files, it).is_empty())
}

/// A tile that is dragged onto another takes its slot.
fn take_dropped_tile(ui: &Ui, view: &mut View<'_>, tile: &Response, world: FileId, slot: usize) {
    folders::outline_if_offered(ui, tile);
    if let Some(dropped) = tile.dnd_release_payload::<FileId>() {
        view.edit("Reorder the tileset", move |edit| {
            tileset::reorder(edit, world, *dropped, slot)
        });
    }
}
