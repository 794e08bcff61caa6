//! What can be set for the building tools.

use egui::Ui;
use ozforge_core::ozone::building::{Measures, Site};
use ozforge_core::ozone::{surfacing, texturing};
use ozforge_core::{Document, FileId};
use ozforge_viewport::world::DrawBox;

use super::Shape;
use crate::asset_chooser::AssetChooser;
use crate::state::{Change, PaintChange, Role};
use crate::theme::ROW_HEIGHT;
use crate::{View, widgets};

#[derive(Default)]
pub(in crate::world) struct BuildOptions {
    pub has_ceiling: bool,
    /// `None` for the height that suits the player.
    height: Option<f32>,
    /// Of a brush that is drawn from above, where its height cannot be pointed at. `None` for the usual.
    brush_height: Option<f32>,
    chooser: AssetChooser,
}

impl BuildOptions {
    pub(super) fn height(&self, site: &Site) -> f32 {
        self.height.unwrap_or(site.measures.room_height)
    }

    pub(super) fn brush_height(&self) -> f32 {
        self.brush_height.unwrap_or(DrawBox::HEIGHT)
    }

    /// Gives the site the chosen pictures.
    pub(super) fn dress(&self, site: &mut Site, view: &View<'_>, file: FileId) {
        let Some(document) = view.files.get(file) else {
            return;
        };
        let picture = |role| surfacing::picture_for(view.files, document, chosen(view, role)?);
        site.wall_picture = picture(Role::Walls).or(site.wall_picture.take());
        site.floor_picture = picture(Role::Floors).or(site.floor_picture.take());
    }

    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>, document: &Document, shape: Shape) {
        if matches!(shape, Shape::Room | Shape::Corridor) {
            ui.checkbox(&mut self.has_ceiling, "Ceiling");
            ui.add_space(6.0);
        }
        if shape == Shape::Room {
            let usual = Measures::of(view.files.settings().player).room_height;
            height_box(ui, "Room height", &mut self.height, usual, 3.0);
        } else if matches!(shape, Shape::Brush(_)) {
            height_box(
                ui,
                "Brush height",
                &mut self.brush_height,
                DrawBox::HEIGHT,
                0.1,
            );
        }

        let (has_walls, has_floors) = match shape {
            Shape::Brush(_) | Shape::Room | Shape::Corridor | Shape::Water => (true, true),
            Shape::Stairs | Shape::Ladder => (false, true),
            Shape::Opening | Shape::Split => (false, false),
        };
        if has_walls {
            self.picture_menu(ui, view, document, Role::Walls);
        }
        if has_floors {
            self.picture_menu(ui, view, document, Role::Floors);
        }
        ui.add_space(4.0);
        crate::surfacing::budget(ui, view);
    }

    fn picture_menu(&mut self, ui: &mut Ui, view: &mut View<'_>, document: &Document, role: Role) {
        let (label, usual_slot) = match role {
            Role::Walls => ("Walls", Site::WALL_SLOT),
            Role::Floors => ("Floors", Site::FLOOR_SLOT),
        };
        let tiles = texturing::tileset(view.files, document);
        let usual = tiles.get(usual_slot - 1).or(tiles.last()).copied();
        let current = chosen(view, role).or(usual);

        ui.add_space(4.0);
        ui.weak(label);
        let name = format!("Texture of new {}", label.to_lowercase());
        let size = egui::vec2(96.0, ROW_HEIGHT);
        if let Some(asset) = self.chooser.button(ui, view, &name, current, size) {
            view.change(Change::Paints(PaintChange::BuildWith(role, asset)));
        }
    }
}

fn height_box(ui: &mut Ui, name: &str, chosen: &mut Option<f32>, usual: f32, least: f32) {
    let mut height = chosen.unwrap_or(usual);
    ui.weak("Height");
    let field = widgets::number_box(&mut height)
        .range(least..=200.0)
        .speed(0.1);
    if widgets::add_number_box(ui, name, field.max_decimals(2)).changed() {
        *chosen = Some(height);
    }
}

/// What was chosen in this world, while it exists.
fn chosen(view: &View<'_>, role: Role) -> Option<FileId> {
    let asset = view
        .state
        .paints
        .for_building
        .get(&(view.tab.file()?, role));
    asset.copied().filter(|&it| view.files.get(it).is_some())
}
