//! What a right click on an asset offers.

use egui::{Button, Ui};
use egui_phosphor::regular as icon;
use ozforge_core::folders::shortened;
use ozforge_core::ozone::surfacing::{Paint, Treatment, showing};
use ozforge_core::ozone::tileset;
use ozforge_core::{Document, FileId, Target};

use super::folders::{self, Folders};
use super::prompt::{Prompt, Prompter};
use crate::asset_list::{self, Listed};
use crate::state::{Change, PaintChange, Role};
use crate::{View, surfacing, theme, widgets};

/// Returns whether it was clicked.
fn item(ui: &mut Ui, glyph: &str, text: &str) -> bool {
    let response = ui.add(Button::new((theme::icon(glyph), text)));
    widgets::name(&response, format!("Menu > {text}"));
    response.clicked()
}

pub(super) fn show(
    ui: &mut Ui,
    view: &mut View<'_>,
    listed: Listed,
    folders: &Folders,
    prompter: &mut Prompter,
) {
    let asset = listed.file;
    let Some(document) = view.files.get(asset) else {
        return;
    };
    let path = document.path();
    if let Some((world, world_document)) = view.document()
        && asset_list::is_paint(document)
    {
        paint_items(ui, view, world, world_document, asset);
        ui.separator();
        if let Some(slot) = listed.slot {
            tile_items(ui, view, world, asset, slot, prompter);
        } else if path.is_picture() && item(ui, icon::SQUARES_FOUR, "Add to the tileset") {
            folders::add_to_tileset(view, world, asset);
        }
    }

    if document.material().is_none() && !path.is_packed() && !asset_list::is_tile(path) {
        let menu = ui.menu_button((theme::icon(icon::FOLDER), "Move to"), |ui| {
            egui::ScrollArea::vertical().show(ui, |ui| {
                for folder in folders.destinations().filter(|it| it != path.folder()) {
                    if item(ui, icon::FOLDER, shortened(&folder)) {
                        folders::move_asset(view, asset, folder);
                    }
                }
            });
        });
        widgets::name(&menu.response, "Menu > Move to");
    }
    if item(ui, icon::ARROW_SQUARE_OUT, "Show in the project") {
        view.open(Target::file(asset));
    }
}

fn paint_items(ui: &mut Ui, view: &mut View<'_>, file: FileId, world: &Document, asset: FileId) {
    let has_selection = view.selected_items(file).next().is_some();
    if has_selection && item(ui, icon::PAINT_BUCKET, "Paint the selection") {
        surfacing::treat_selection(view, Treatment::Paint(Paint::of(asset), None));
    }
    if item(ui, icon::WALL, "Use for new walls") {
        view.change(Change::Paints(PaintChange::BuildWith(Role::Walls, asset)));
    }
    if item(ui, icon::CHECKERBOARD, "Use for new floors") {
        view.change(Change::Paints(PaintChange::BuildWith(Role::Floors, asset)));
    }
    if item(ui, icon::SELECTION_ALL, "Select what shows it") {
        let ids = showing(view.files, world, asset);
        view.select(ids.into_iter().map(|id| Target::item(file, id)));
    }
    if item(ui, icon::SWAP, "Replace everywhere…") {
        view.change(Change::Paints(PaintChange::OfferToReplace(Some(asset))));
    }
}

fn tile_items(
    ui: &mut Ui,
    view: &mut View<'_>,
    world: FileId,
    tile: FileId,
    slot: usize,
    prompter: &mut Prompter,
) {
    if item(ui, icon::PENCIL_SIMPLE, "Rename the tile…") {
        let name = view
            .files
            .get(tile)
            .map_or("", |it| asset_list::name_of(it));
        prompter.open(Prompt::RenameTile(tile), name);
    }
    if item(ui, icon::IMAGE, "Change the tile's picture…") {
        prompter.open(Prompt::ReplaceTile(tile), "");
    }
    for (glyph, text, to) in [
        (icon::ARROW_LEFT, "Move the tile earlier", slot - 1),
        (icon::ARROW_RIGHT, "Move the tile later", slot + 1),
    ] {
        if to > 0 && item(ui, glyph, text) {
            view.edit("Reorder the tileset", move |edit| {
                tileset::reorder(edit, world, tile, to)
            });
        }
    }
    if item(ui, icon::TRASH, "Remove from the tileset") {
        view.edit("Remove a tile", move |it| tileset::remove(it, world, tile));
    }
}
