//! The project's pictures and models, to put into a world.

use std::collections::HashMap;

use egui::{
    Color32, ColorImage, Rect, Response, ScrollArea, Sense, StrokeKind, TextureHandle, Ui, Vec2,
    pos2, vec2,
};
use egui_phosphor::regular as icon;
use ozforge_core::asset::Asset;
use ozforge_core::job::Job;
use ozforge_core::ozone::texturing;
use ozforge_core::picture::{Pixels, pixel_at};
use ozforge_core::{Document, FileId};

use crate::state::Change;
use crate::theme::{self, tokens};
use crate::{View, loader, widgets};

const THUMBNAIL_SIDE: usize = 96;
const TILE: Vec2 = vec2(92.0, 88.0);

/// How many thumbnails one job makes, so that the first ones show soon.
const THUMBNAILS_PER_JOB: usize = 8;

struct Thumbnail {
    /// Of its file.
    revision: u64,
    pixels: Result<Pixels, String>,
}

#[derive(Clone, Copy)]
struct Listed {
    file: FileId,
    /// Counted from 1, if it is in the world's tileset.
    slot: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Filter {
    #[default]
    All,
    Tileset,
    Pictures,
    Models,
}

#[derive(Default)]
pub struct Assets {
    query: String,
    filter: Filter,
    listed: Vec<Listed>,
    /// The project's revision, the world and the filter that `listed` was made for.
    built: Option<(u64, Option<FileId>, Filter)>,
    /// By the file's revision.
    thumbnails: HashMap<u64, Result<TextureHandle, String>>,
    loading: Option<Job<Vec<Thumbnail>>>,
}

fn thumbnail(asset: &Asset) -> Pixels {
    let at = |index: usize| {
        let column = index % THUMBNAIL_SIDE;
        let row = index / THUMBNAIL_SIDE;
        (glam::vec2(column as f32, row as f32) + 0.5) / THUMBNAIL_SIDE as f32
    };
    match asset {
        Asset::Model(model) => model.thumbnail(THUMBNAIL_SIDE, 0.0, |_| true),
        Asset::Picture(pixels) => (0..THUMBNAIL_SIDE * THUMBNAIL_SIDE)
            .map(|index| pixel_at(pixels, at(index)))
            .collect(),
        Asset::Clips(_) => vec![[0; 4]; THUMBNAIL_SIDE * THUMBNAIL_SIDE].into(),
    }
}

impl Assets {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let search = widgets::strip(ui, |ui| self.toolbar(ui));
        let now = (view.files.revision(), view.tab.file(), self.filter);
        if self.built != Some(now) || search.changed() {
            self.built = Some(now);
            self.list(view);
        }
        if self.listed.is_empty() {
            let advice = "PNG, JPEG, glTF and OBJ files under GameData show here.";
            return widgets::empty_state(ui, icon::IMAGES, "No assets", advice);
        }

        self.take_in_thumbnails(ui);
        let wanted = self.tiles(ui, view);
        if self.loading.is_none() && !wanted.is_empty() {
            self.make_thumbnails(ui, view, wanted);
        }
    }

    /// Returns the search box.
    fn toolbar(&mut self, ui: &mut Ui) -> Response {
        let filters = [
            (Filter::All, "All"),
            (Filter::Tileset, "Tileset"),
            (Filter::Pictures, "Textures"),
            (Filter::Models, "Models"),
        ];
        let filters = filters.map(|(filter, text)| (filter, text.to_owned()));
        if let Some(filter) = widgets::menu_choice(ui, "Kind of asset", self.filter, filters, 90.0)
        {
            self.filter = filter;
        }

        let search = widgets::search_box(ui, &mut self.query, "Search assets", 170.0);
        let advice = "Drag a model into the world · click a texture, then a brush";
        let advice = egui::RichText::new(advice).color(tokens(ui).faint);
        ui.add(egui::Label::new(advice).truncate());
        search
    }

    fn take_in_thumbnails(&mut self, ui: &Ui) {
        for Thumbnail { revision, pixels } in Job::finish(&mut self.loading).unwrap_or_default() {
            let texture = pixels.map(|pixels| {
                let image =
                    ColorImage::from_rgba_unmultiplied([THUMBNAIL_SIDE; 2], pixels.as_flattened());
                ui.load_texture("thumbnail", image, Default::default())
            });
            self.thumbnails.insert(revision, texture);
        }
    }

    /// `wanted` holds files, each with its revision.
    fn make_thumbnails(&mut self, ui: &Ui, view: &View<'_>, wanted: Vec<(FileId, u64)>) {
        let files = view.files.clone();
        let make = move |(file, revision)| {
            let pixels = ozforge_core::job::contain(|| files.load(file).map(thumbnail)).flatten();
            Thumbnail {
                revision,
                pixels: pixels.map_err(|cause| cause.0),
            }
        };
        self.loading = Some(loader::job(ui, move |_| {
            wanted
                .into_iter()
                .take(THUMBNAILS_PER_JOB)
                .map(make)
                .collect()
        }));
    }

    /// Returns the files in view that have no thumbnail yet, each with its revision.
    fn tiles(&self, ui: &mut Ui, view: &mut View<'_>) -> Vec<(FileId, u64)> {
        let columns = ((ui.available_width() - 12.0) / TILE.x).max(1.0) as usize;
        let row_count = self.listed.len().div_ceil(columns);
        ui.spacing_mut().item_spacing = Vec2::ZERO;

        let mut wanted = Vec::new();
        let mut show_row = |ui: &mut Ui, row: &[Listed]| {
            for &listed in row {
                let Some(document) = view.files.get(listed.file) else {
                    continue;
                };
                if !self.thumbnails.contains_key(&document.revision()) {
                    wanted.push((listed.file, document.revision()));
                }
                self.tile(ui, view, listed, document);
            }
        };
        let area = ScrollArea::vertical().auto_shrink(false);
        area.show_rows(ui, TILE.y, row_count, |ui, shown| {
            let rows = self.listed.chunks(columns);
            for row in rows.skip(shown.start).take(shown.len()) {
                ui.horizontal(|ui| show_row(ui, row));
            }
        });
        wanted
    }

    /// The world's tileset comes first.
    fn list(&mut self, view: &View<'_>) {
        let world = view.document();
        let tileset = world
            .map(|(_, world)| texturing::tileset(view.files, world))
            .unwrap_or_default();
        let needle = self.query.to_lowercase();
        let listed = view.files.iter().filter_map(|(file, document)| {
            let path = document.path();
            let slot = tileset
                .iter()
                .position(|&tile| tile == file)
                .map(|at| at + 1);
            let is_wanted = match self.filter {
                Filter::All => path.is_picture() || path.is_model(),
                Filter::Tileset => slot.is_some(),
                Filter::Pictures => path.is_picture(),
                Filter::Models => path.is_model(),
            };
            let is_listed = is_wanted && path.as_str().to_lowercase().contains(&needle);
            is_listed.then_some(Listed { file, slot })
        });
        self.listed = listed.collect();
        self.listed.sort_by_key(|listed| listed.slot.is_none());
    }

    fn tile(&self, ui: &mut Ui, view: &mut View<'_>, listed: Listed, document: &Document) {
        let tokens = tokens(ui);
        let path = document.path();
        let is_held = view.state.held_asset == Some(listed.file);
        let thumbnail = self.thumbnails.get(&document.revision());
        let (rect, response) = ui.allocate_exact_size(TILE, Sense::click_and_drag());
        widgets::name(&response, format!("Asset {}", path.file_name()));

        let painter = ui.painter();
        if is_held || response.hovered() {
            let fill = if is_held {
                tokens.selected
            } else {
                tokens.hover
            };
            painter.rect_filled(rect.shrink(2.0), theme::RADIUS, fill);
        }
        let picture =
            Rect::from_center_size(rect.center_top() + vec2(0.0, 37.0), Vec2::splat(62.0));
        paint_thumbnail(ui, picture, thumbnail);
        if let Some(slot) = listed.slot {
            let badge = picture.left_top() + vec2(10.0, 10.0);
            painter.circle_filled(badge, 8.0, tokens.chrome);
            painter.text(
                badge,
                egui::Align2::CENTER_CENTER,
                slot,
                theme::small(),
                tokens.text,
            );
        }
        let under_picture = pos2(rect.center().x, picture.bottom() + 3.0);
        widgets::paint_text(
            painter,
            under_picture,
            egui::Align2::CENTER_TOP,
            path.stem(),
            theme::small(),
            tokens.muted,
            TILE.x - 8.0,
        );

        response.dnd_set_drag_payload(listed.file);
        if response.clicked() {
            let held = if is_held { None } else { Some(listed.file) };
            view.change(Change::HoldAsset(held));
        }
        let tooltip = match thumbnail {
            Some(Err(cause)) => format!("{path}\n{}", widgets::sentence(cause)),
            _ => path.to_string(),
        };
        response.on_hover_text(tooltip);
    }
}

/// `None` while the thumbnail is being made.
fn paint_thumbnail(ui: &Ui, rect: Rect, thumbnail: Option<&Result<TextureHandle, String>>) {
    let tokens = tokens(ui);
    let painter = ui.painter();
    painter.rect(
        rect,
        2,
        tokens.sunken,
        (1.0, tokens.line),
        StrokeKind::Outside,
    );
    match thumbnail {
        Some(Ok(texture)) => {
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            painter.image(texture.id(), rect, whole, Color32::WHITE);
        }
        Some(Err(_)) => widgets::paint_icon(
            painter,
            rect.center(),
            icon::IMAGE_BROKEN,
            24.0,
            tokens.error,
        ),
        None => widgets::paint_icon(painter, rect.center(), icon::HOURGLASS, 18.0, tokens.faint),
    }
}
