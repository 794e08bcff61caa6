//! The project's pictures, materials and models, to put into a world.

use egui::{Rect, Response, ScrollArea, Sense, Ui, Vec2, pos2, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::index::NameKind;
use ozforge_core::ozone::texturing;
use ozforge_core::{Document, FileId};

use crate::state::Change;
use crate::theme::{self, tokens};
use crate::thumbnails::Thumbnails;
use crate::{View, widgets};

const TILE: Vec2 = vec2(92.0, 88.0);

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
    Materials,
    Models,
    Prefabs,
}

#[derive(Default)]
pub struct Assets {
    query: String,
    filter: Filter,
    listed: Vec<Listed>,
    /// The project's revision, the world and the filter that `listed` was made for.
    built: Option<(u64, Option<FileId>, Filter)>,
    thumbnails: Thumbnails,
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
            let advice =
                "Pictures, materials and models show here, from GameData and from packages.";
            return widgets::empty_state(ui, icon::IMAGES, "No assets", advice);
        }

        self.tiles(ui, view);
        self.thumbnails.make_wanted(ui, view.files);
    }

    /// Returns the search box.
    fn toolbar(&mut self, ui: &mut Ui) -> Response {
        let filters = [
            (Filter::All, "All"),
            (Filter::Tileset, "Tileset"),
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

        let search = widgets::search_box(ui, &mut self.query, "Search assets", 170.0);
        let advice = "Drag a model into the world · click a texture or a material, then a brush";
        let advice = egui::RichText::new(advice).color(tokens(ui).faint);
        ui.add(egui::Label::new(advice).truncate());
        search
    }

    fn tiles(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let columns = ((ui.available_width() - 12.0) / TILE.x).max(1.0) as usize;
        let row_count = self.listed.len().div_ceil(columns);
        ui.spacing_mut().item_spacing = Vec2::ZERO;

        let area = ScrollArea::vertical().auto_shrink(false);
        area.show_rows(ui, TILE.y, row_count, |ui, shown| {
            for row in self
                .listed
                .chunks(columns)
                .skip(shown.start)
                .take(shown.len())
            {
                ui.horizontal(|ui| {
                    for listed in row {
                        listed.tile(ui, view, &mut self.thumbnails);
                    }
                });
            }
        });
    }

    /// The world's tileset comes first, and then the materials.
    fn list(&mut self, view: &View<'_>) {
        let world = view.document();
        let tileset = world
            .map(|(_, world)| texturing::tileset(view.files, world))
            .unwrap_or_default();
        let needle = self.query.to_lowercase();
        // One that another of its name replaces, or that the game does not read, cannot be selected.
        let is_material = |file: FileId, document: &Document| {
            let index = view.files.index();
            document.material().is_some()
                && index.resolve(NameKind::SurfaceMaterial, document.title(), None) == Some(file)
        };
        let all = view.files.iter().chain(view.files.only_packed());
        let listed = all.filter_map(|(file, document)| {
            let path = document.path();
            let slot = tileset
                .iter()
                .position(|&tile| tile == file)
                .map(|at| at + 1);
            let is_wanted = match self.filter {
                Filter::All => {
                    path.is_prefab()
                        || path.is_picture()
                        || path.is_model()
                        || is_material(file, document)
                }
                Filter::Tileset => slot.is_some(),
                Filter::Pictures => path.is_picture(),
                Filter::Materials => is_material(file, document),
                Filter::Models => path.is_model(),
                Filter::Prefabs => path.is_prefab(),
            };
            let matches = |text: &str| text.to_lowercase().contains(&needle);
            let is_listed = is_wanted && (matches(path.as_str()) || matches(document.title()));
            is_listed.then_some(Listed { file, slot })
        });
        self.listed = listed.collect();
        self.listed.sort_by_key(|listed| {
            let document = view.files.get(listed.file);
            let is_plain =
                document.is_none_or(|it| it.material().is_none() && !it.path().is_prefab());
            (listed.slot.is_none(), is_plain)
        });
    }
}

impl Listed {
    fn tile(self, ui: &mut Ui, view: &mut View<'_>, thumbnails: &mut Thumbnails) {
        let Some(document) = view.files.get(self.file) else {
            return;
        };
        let tokens = tokens(ui);
        let path = document.path();
        let is_held = view.state.held_asset == Some(self.file);
        let is_material = document.material().is_some();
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
        let failure = thumbnails.paint(ui, view.files, self.file, picture);
        let marks = [
            (is_material, icon::SPHERE),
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
            if is_material {
                document.title()
            } else {
                path.stem()
            },
            theme::small(),
            tokens.muted,
            TILE.x - 8.0,
        );

        if path.is_prefab() {
            super::prefab_tile::menu(&response, view, self.file);
        }
        response.dnd_set_drag_payload(self.file);
        if response.clicked() {
            let held = if is_held { None } else { Some(self.file) };
            view.change(Change::HoldAsset(held));
        }
        let tooltip = match failure {
            Some(cause) => format!("{path}\n{cause}"),
            None => path.to_string(),
        };
        response.on_hover_text(tooltip);
    }
}
