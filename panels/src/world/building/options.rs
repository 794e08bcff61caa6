//! What can be set for the building tools.

use egui::Ui;
use ozforge_core::ozone::building::{Measures, Site};
use ozforge_core::ozone::texturing::{self, Picture};
use ozforge_core::{Document, FileId};

use super::Shape;
use crate::{View, widgets};

#[derive(Default)]
pub(in crate::world) struct BuildOptions {
    pub has_ceiling: bool,
    /// `None` for the height that suits the player.
    height: Option<f32>,
    /// The tiles that were chosen for walls and floors. In a world that lacks them, the usual ones are used.
    wall_tile: Option<FileId>,
    floor_tile: Option<FileId>,
}

impl BuildOptions {
    pub(super) fn height(&self, site: &Site) -> f32 {
        self.height.unwrap_or(site.measures.room_height)
    }

    /// Gives the site the chosen pictures.
    pub(super) fn dress(&self, site: &mut Site, view: &View<'_>, file: FileId) {
        let Some(document) = view.files.get(file) else {
            return;
        };
        let tiles = texturing::tileset(view.files, document);
        let picture = |chosen: Option<FileId>| {
            Some(Picture::Slot(
                tiles.iter().position(|&it| Some(it) == chosen)? + 1,
            ))
        };
        site.wall_picture = picture(self.wall_tile).or(site.wall_picture.take());
        site.floor_picture = picture(self.floor_tile).or(site.floor_picture.take());
    }

    pub fn ui(&mut self, ui: &mut Ui, view: &View<'_>, document: &Document, shape: Shape) {
        if matches!(shape, Shape::Room | Shape::Corridor) {
            ui.checkbox(&mut self.has_ceiling, "Ceiling");
        }
        if shape == Shape::Room {
            let usual = Measures::of(view.files.settings().player).room_height;
            let mut height = self.height.unwrap_or(usual);
            ui.weak("Height");
            let field = ui.add(
                widgets::number_box(&mut height)
                    .range(3.0..=200.0)
                    .speed(0.1)
                    .max_decimals(2),
            );
            widgets::name(&field, "Room height");
            if field.changed() {
                self.height = Some(height);
            }
        }

        let tiles = texturing::tileset(view.files, document);
        let (has_walls, has_floors) = match shape {
            Shape::Brush(_) | Shape::Room | Shape::Corridor | Shape::Water => (true, true),
            Shape::Stairs | Shape::Ladder => (false, true),
            Shape::Opening | Shape::Split => (false, false),
        };
        if has_walls {
            tile_menu(
                ui,
                view,
                "Walls",
                &tiles,
                Site::WALL_SLOT,
                &mut self.wall_tile,
            );
        }
        if has_floors {
            tile_menu(
                ui,
                view,
                "Floors",
                &tiles,
                Site::FLOOR_SLOT,
                &mut self.floor_tile,
            );
        }
    }
}

fn tile_menu(
    ui: &mut Ui,
    view: &View<'_>,
    label: &str,
    tiles: &[FileId],
    usual_slot: usize,
    chosen: &mut Option<FileId>,
) {
    let usual = tiles.get(usual_slot - 1).or(tiles.last()).copied();
    let Some(current) = chosen.filter(|it| tiles.contains(it)).or(usual) else {
        return;
    };
    let name_of = |tile: FileId| {
        let name = view.files.get(tile).map_or("", |it| it.path().file_name());
        name.trim_end_matches(".png").to_owned()
    };

    ui.weak(label);
    let choices = tiles.iter().map(|&tile| (tile, name_of(tile)));
    let name = format!("Texture of new {}", label.to_lowercase());
    if let Some(tile) = widgets::menu_choice(ui, &name, current, choices, 92.0) {
        *chosen = Some(tile);
    }
}
