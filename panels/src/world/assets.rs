//! The project's pictures and models, to put into a world.

use std::collections::HashMap;

use egui::{
    Color32, ColorImage, Rect, ScrollArea, Sense, StrokeKind, TextureHandle, Ui, Vec2, pos2, vec2,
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

const THUMBNAIL: usize = 96;
const TILE: Vec2 = vec2(92.0, 88.0);

/// With the revision of its file.
type Thumbnail = (u64, Result<Pixels, String>);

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
    /// Each with its slot, if it is in the world's tileset.
    listed: Vec<(FileId, Option<usize>)>,
    built: Option<(u64, Option<FileId>, Filter)>,
    /// By the file's revision.
    thumbnails: HashMap<u64, Result<TextureHandle, String>>,
    loading: Option<Job<Vec<Thumbnail>>>,
}

fn thumbnail(asset: &Asset) -> Pixels {
    let at = |index: usize| {
        (glam::vec2((index % THUMBNAIL) as f32, (index / THUMBNAIL) as f32) + 0.5)
            / THUMBNAIL as f32
    };
    match asset {
        Asset::Model(model) => model.thumbnail(THUMBNAIL, 0.0, |_| true),
        Asset::Picture(pixels) => (0..THUMBNAIL * THUMBNAIL)
            .map(|index| pixel_at(pixels, at(index)))
            .collect(),
    }
}

impl Assets {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let search = widgets::strip(ui, |ui| {
            let filters = [
                (Filter::All, "All"),
                (Filter::Tileset, "Tileset"),
                (Filter::Pictures, "Textures"),
                (Filter::Models, "Models"),
            ];
            let filters = filters.map(|(filter, text)| (filter, text.to_owned()));
            self.filter = widgets::menu_choice(ui, "Kind of asset", self.filter, filters, 90.0)
                .unwrap_or(self.filter);
            let search = widgets::search_box(ui, &mut self.query, "Search assets", 170.0);
            let advice = "Drag a model into the world · click a texture, then a brush";
            ui.add(
                egui::Label::new(egui::RichText::new(advice).color(tokens(ui).faint)).truncate(),
            );
            search
        });
        let now = (view.files.revision(), view.tab.file(), self.filter);
        if self.built.replace(now) != Some(now) || search.changed() {
            self.list(view);
        }
        if self.listed.is_empty() {
            let advice = "PNG, JPEG, glTF and OBJ files under GameData show here.";
            return widgets::empty_state(ui, icon::IMAGES, "No assets", advice);
        }
        for (revision, pixels) in Job::finish(&mut self.loading).unwrap_or_default() {
            let image = pixels
                .map(|it| ColorImage::from_rgba_unmultiplied([THUMBNAIL; 2], it.as_flattened()));
            self.thumbnails.insert(
                revision,
                image.map(|it| ui.load_texture("thumbnail", it, Default::default())),
            );
        }
        let columns = ((ui.available_width() - 12.0) / TILE.x).max(1.0) as usize;
        let mut wanted = Vec::new();
        ui.spacing_mut().item_spacing = Vec2::ZERO;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            TILE.y,
            self.listed.len().div_ceil(columns),
            |ui, rows| {
                for row in self
                    .listed
                    .chunks(columns)
                    .skip(rows.start)
                    .take(rows.len())
                {
                    ui.horizontal(|ui| {
                        for (&(file, slot), document) in row
                            .iter()
                            .filter_map(|it| Some((it, view.files.get(it.0)?)))
                        {
                            wanted.extend(
                                (!self.thumbnails.contains_key(&document.revision()))
                                    .then_some((file, document.revision())),
                            );
                            self.tile(ui, view, file, slot, document);
                        }
                    });
                }
            },
        );
        if self.loading.is_none() && !wanted.is_empty() {
            let files = view.files.clone();
            let make = move |(file, revision)| {
                let pixels =
                    ozforge_core::job::contain(|| files.load(file).map(thumbnail)).flatten();
                (revision, pixels.map_err(|cause| cause.0))
            };
            self.loading = Some(loader::job(ui, move |_| {
                wanted.into_iter().take(8).map(make).collect()
            }));
        }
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
            (is_wanted && path.as_str().to_lowercase().contains(&needle)).then_some((file, slot))
        });
        self.listed = listed.collect();
        self.listed.sort_by_key(|(_, slot)| slot.is_none());
    }

    fn tile(
        &self,
        ui: &mut Ui,
        view: &mut View<'_>,
        file: FileId,
        slot: Option<usize>,
        document: &Document,
    ) {
        let ((rect, response), tokens) = (
            ui.allocate_exact_size(TILE, Sense::click_and_drag()),
            tokens(ui),
        );
        let is_held = view.state.held_asset == Some(file);
        let path = document.path();
        widgets::name(&response, format!("Asset {}", path.file_name()));
        let picture =
            Rect::from_center_size(rect.center_top() + vec2(0.0, 37.0), Vec2::splat(62.0));
        if is_held || response.hovered() {
            ui.painter().rect_filled(
                rect.shrink(2.0),
                theme::RADIUS,
                if is_held {
                    tokens.selected
                } else {
                    tokens.hover
                },
            );
        }
        ui.painter().rect(
            picture,
            2,
            tokens.sunken,
            (1.0, tokens.line),
            StrokeKind::Outside,
        );
        let thumbnail = self.thumbnails.get(&document.revision());
        match thumbnail {
            Some(Ok(texture)) => {
                ui.painter().image(
                    texture.id(),
                    picture,
                    Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                    Color32::WHITE,
                );
            }
            Some(Err(_)) => widgets::paint_icon(
                ui.painter(),
                picture.center(),
                icon::IMAGE_BROKEN,
                24.0,
                tokens.error,
            ),
            None => widgets::paint_icon(
                ui.painter(),
                picture.center(),
                icon::HOURGLASS,
                18.0,
                tokens.faint,
            ),
        }
        if let Some(slot) = slot {
            let badge = picture.left_top() + vec2(10.0, 10.0);
            ui.painter().circle_filled(badge, 8.0, tokens.chrome);
            ui.painter().text(
                badge,
                egui::Align2::CENTER_CENTER,
                slot,
                theme::small(),
                tokens.text,
            );
        }
        let mut job = egui::text::LayoutJob::simple_singleline(
            path.stem().to_owned(),
            theme::small(),
            tokens.muted,
        );
        job.wrap = egui::text::TextWrapping::truncate_at_width(TILE.x - 8.0);
        let name = ui.painter().layout_job(job);
        ui.painter().galley(
            pos2(
                rect.center().x - name.size().x / 2.0,
                picture.bottom() + 3.0,
            ),
            name,
            tokens.muted,
        );
        response.dnd_set_drag_payload(file);
        if response.clicked() {
            view.change(Change::HoldAsset((!is_held).then_some(file)));
        }
        let failure = thumbnail
            .and_then(|it| it.as_ref().err())
            .map(|cause| format!("\n{}", widgets::sentence(cause)));
        response.on_hover_text(format!("{path}{}", failure.unwrap_or_default()));
    }
}
