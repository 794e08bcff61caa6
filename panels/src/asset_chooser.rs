//! Chooses one asset from a grid of thumbnails.

use std::sync::Arc;

use egui::{Align2, Popup, PopupCloseBehavior, Rect, Sense, StrokeKind, Ui, Vec2, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::{Document, FileId};

use crate::asset_list::{self, TILE};
use crate::theme::{self, tokens};
use crate::thumbnails::Thumbnails;
use crate::{View, widgets};

const GRID: Vec2 = vec2(5.0 * TILE.x + 14.0, 3.4 * TILE.y);

#[derive(Default)]
pub(crate) struct AssetChooser {
    query: String,
    thumbnails: Thumbnails,
}

impl AssetChooser {
    /// A button that shows a picture or a material, and opens the grid of all such.
    pub fn button(
        &mut self,
        ui: &mut Ui,
        view: &View<'_>,
        label: &str,
        current: Option<FileId>,
        size: Vec2,
    ) -> Option<FileId> {
        let tokens = tokens(ui);
        let (rect, response) = ui.allocate_exact_size(size, Sense::click());
        let shown = current.and_then(|file| Some((file, view.files.get(file)?)));
        let name = shown.map_or("none", |(_, it)| asset_list::name_of(it));
        response.widget_info(|| egui::WidgetInfo {
            current_text_value: Some(name.to_owned()),
            ..egui::WidgetInfo::labeled(egui::WidgetType::Button, true, label)
        });

        let fill = if response.hovered() {
            tokens.hover
        } else {
            tokens.raised
        };
        let outline = (1.0, tokens.line);
        let painter = ui.painter();
        painter.rect(rect, theme::RADIUS, fill, outline, StrokeKind::Inside);
        let mut left = rect.left() + 7.0;
        if let Some((file, _)) = shown {
            let square = Rect::from_min_size(rect.min, Vec2::splat(size.y)).shrink(3.0);
            self.thumbnails.paint(ui, view.files, file, square);
            left = square.right() + 6.0;
        }
        widgets::paint_text(
            painter,
            egui::pos2(left, rect.center().y),
            Align2::LEFT_CENTER,
            name,
            theme::body(),
            tokens.text,
            rect.right() - left - 18.0,
        );
        let caret = rect.right_center() - vec2(10.0, 0.0);
        widgets::paint_icon(painter, caret, icon::CARET_DOWN, 11.0, tokens.muted);

        if response.clicked() {
            self.query.clear();
        }
        let popup = Popup::from_toggle_button_response(&response)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| {
                let chosen = self.grid(ui, view, current, asset_list::is_paint);
                if chosen.is_some() {
                    ui.close();
                }
                chosen
            });
        self.thumbnails.make_wanted(ui, view.files);
        response.on_hover_text(label);
        popup?.inner
    }

    /// What was last picked up follows the tileset.
    pub fn grid(
        &mut self,
        ui: &mut Ui,
        view: &View<'_>,
        current: Option<FileId>,
        is_wanted: fn(&Arc<Document>) -> bool,
    ) -> Option<FileId> {
        ui.set_width(GRID.x);
        let search = widgets::search_box(ui, &mut self.query, "Search by name", GRID.x);
        let is_entered = search.lost_focus() && ui.input(|it| it.key_pressed(egui::Key::Enter));
        // Or what is typed would choose tools.
        if ui.memory(|it| it.focused().is_none()) && !search.lost_focus() {
            search.request_focus();
        }
        let mut listed = asset_list::list(view, &self.query, is_wanted);
        let latest = view.state.paints.latest.map(|paint| paint.asset);
        listed.sort_by_key(|it| (it.slot.is_none(), Some(it.file) != latest));

        let mut chosen = listed.first().filter(|_| is_entered).map(|it| it.file);
        ui.allocate_ui(GRID, |ui| {
            ui.set_height(GRID.y);
            if listed.is_empty() {
                let advice = "Drop files on the window to import them.";
                return widgets::empty_state(ui, icon::IMAGES, "Nothing fits", advice);
            }
            asset_list::grid(ui, &listed, |ui, listed| {
                let is_current = Some(listed.file) == current;
                let tile = listed.tile(ui, view.files, &mut self.thumbnails, "Choose", is_current);
                if tile.clicked() {
                    chosen = Some(listed.file);
                }
            });
        });
        self.thumbnails.make_wanted(ui, view.files);
        chosen
    }
}
