//! The assets that can be put into a world, and the tile that shows one.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use egui::{Align2, Rect, Response, Sense, Ui, Vec2, pos2, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::index::NameKind;
use ozforge_core::monster::export;
use ozforge_core::ozone::{texturing, tileset};
use ozforge_core::{Document, FileId, FilePath, Files};

use crate::theme::{self, tokens};
use crate::thumbnails::Thumbnails;
use crate::{View, widgets};

pub(crate) const TILE: Vec2 = vec2(92.0, 88.0);

#[derive(Clone, Copy)]
pub(crate) struct Listed {
    pub file: FileId,
    /// Counted from 1, if it is in the world's tileset.
    pub slot: Option<usize>,
}

pub(crate) fn is_paint(document: &Arc<Document>) -> bool {
    document.path().is_picture() || document.material().is_some()
}

pub(crate) fn is_picture(document: &Arc<Document>) -> bool {
    document.path().is_picture()
}

pub(crate) fn is_model(document: &Arc<Document>) -> bool {
    document.path().is_model()
}

pub(crate) fn is_asset(document: &Arc<Document>) -> bool {
    is_paint(document) || is_model(document) || document.path().is_prefab()
}

/// Of any world.
pub(crate) fn is_tile(path: &FilePath) -> bool {
    path.world_folder().is_some() && path.folder().ends_with("/oztex/tileset")
}

pub(crate) fn name_of(document: &Document) -> &str {
    let path = document.path();
    if document.material().is_some() {
        document.title()
    } else if is_tile(path) {
        tileset::bare_name(path.file_name())
    } else {
        path.stem()
    }
}

/// The world's tileset comes first, then materials and prefabs. Many worlds have the same tiles, so of those
/// with one name only the first is listed.
pub(crate) fn list(
    view: &View<'_>,
    query: &str,
    is_wanted: impl Fn(&Arc<Document>) -> bool,
) -> Vec<Listed> {
    let files = view.files;
    let tiles = view.document().map(|(_, it)| texturing::tileset(files, it));
    let slots: HashMap<FileId, usize> = tiles.into_iter().flatten().zip(1..).collect();
    let needle = query.to_lowercase();
    let matches = |text: &str| text.to_lowercase().contains(&needle);
    // One that another of its name replaces, or that the game does not read, cannot be selected.
    let is_usable = |file: FileId, document: &Document| {
        let name = document.title();
        document.material().is_none()
            || files.index().resolve(NameKind::SurfaceMaterial, name, None) == Some(file)
    };

    let mut found: Vec<_> = (files.iter().chain(files.only_packed()))
        .filter(|&(file, document)| is_wanted(document) && is_usable(file, document))
        .filter(|(_, it)| matches(it.path().as_str()) || matches(it.title()))
        .collect();
    found.sort_by_key(|(file, it)| {
        (
            !slots.contains_key(file),
            it.material().is_none() && !it.path().is_prefab(),
        )
    });

    let mut tile_names = HashSet::new();
    found.retain(|(_, it)| !is_tile(it.path()) || tile_names.insert(it.path().file_name()));
    let listed = found.into_iter().map(|(file, _)| Listed {
        file,
        slot: slots.get(&file).copied(),
    });
    listed.collect()
}

/// Lays out only the rows that are in view.
pub(crate) fn grid(ui: &mut Ui, listed: &[Listed], mut tile: impl FnMut(&mut Ui, Listed)) {
    let columns = ((ui.available_width() - 12.0) / TILE.x).max(1.0) as usize;
    let row_count = listed.len().div_ceil(columns);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = Vec2::ZERO;
        let area = egui::ScrollArea::vertical()
            .id_salt("tiles")
            .auto_shrink(false);
        area.show_rows(ui, TILE.y, row_count, |ui, shown| {
            for row in listed.chunks(columns).skip(shown.start).take(shown.len()) {
                ui.horizontal(|ui| {
                    for &listed in row {
                        tile(ui, listed);
                    }
                });
            }
        });
    });
}

impl Listed {
    /// Its label is `prefix` and its file name.
    pub fn tile(
        self,
        ui: &mut Ui,
        files: &Files,
        thumbnails: &mut Thumbnails,
        prefix: &str,
        is_chosen: bool,
    ) -> Response {
        let (rect, response) = ui.allocate_exact_size(TILE, Sense::click_and_drag());
        let Some(document) = files.get(self.file) else {
            return response;
        };
        let tokens = tokens(ui);
        let path = document.path();
        widgets::name(&response, format!("{prefix} {}", path.file_name()));

        let painter = ui.painter();
        if is_chosen || response.hovered() {
            let fill = if is_chosen {
                tokens.selected
            } else {
                tokens.hover
            };
            painter.rect_filled(rect.shrink(2.0), theme::RADIUS, fill);
        }
        let picture =
            Rect::from_center_size(rect.center_top() + vec2(0.0, 37.0), Vec2::splat(62.0));
        let failure = thumbnails.paint(ui, files, self.file, picture);
        let is_export = path.is_model() && export::is_export(files, self.file);
        let marks = [
            (is_export, icon::GAME_CONTROLLER),
            (document.material().is_some(), icon::SPHERE),
            (path.is_prefab(), icon::STAMP),
            (path.is_packed(), icon::PACKAGE),
        ];
        let mut mark_at = picture.right_top() + vec2(-10.0, 10.0);
        for (_, glyph) in marks.into_iter().filter(|&(applies, _)| applies) {
            painter.circle_filled(mark_at, 8.0, tokens.chrome);
            widgets::paint_icon(painter, mark_at, glyph, 12.0, tokens.text);
            mark_at.x -= 18.0;
        }
        if let Some(slot) = self.slot {
            let badge = picture.left_top() + vec2(10.0, 10.0);
            let centre = Align2::CENTER_CENTER;
            painter.circle_filled(badge, 8.5, tokens.chrome);
            painter.text(badge, centre, slot, theme::small(), tokens.text);
        }
        widgets::paint_text(
            painter,
            pos2(rect.center().x, picture.bottom() + 3.0),
            Align2::CENTER_TOP,
            name_of(document),
            theme::small(),
            tokens.muted,
            TILE.x - 8.0,
        );

        response.on_hover_text(match failure {
            Some(cause) => format!("{path}\n{cause}"),
            None if is_export => format!("{path}\nExported from a monster, for the game"),
            None => path.to_string(),
        })
    }
}
