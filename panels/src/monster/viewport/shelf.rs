//! The shelf beside the monster: the limbs that can be dragged out of it, and the ready pieces.

use egui::{
    Align2, CursorIcon, Frame, Margin, Panel, Rect, RichText, ScrollArea, Sense, Ui, Vec2, vec2,
};
use egui_phosphor::regular as icon;
use ozforge_core::monster::{Element, Growth, Piece, Site};

use crate::monster::dropping;
use crate::monster::thumbnail::Thumbnail;
use crate::state::{Playhead, Showing, Stage};
use crate::theme::{self, RADIUS, tokens};
use crate::{Command, View, widgets};

const CAPTION_HEIGHT: f32 = 15.0;
const GAP: f32 = 2.0;
const MARGIN: i8 = 6;
/// The height that the tall arrangement needs.
const TALL_HEIGHT: f32 = 480.0;
const TOOL_ICONS: [&str; 4] = [
    icon::FOOTPRINTS,
    icon::HAND,
    icon::ARROW_ARC_RIGHT,
    icon::WAVE_SINE,
];

/// How the shelf is laid out. A low viewport gets a wider one, so that no piece is out of sight.
#[derive(Clone, Copy)]
struct Arrangement {
    columns: usize,
    tool_columns: usize,
    tile: Vec2,
}

impl Arrangement {
    const TALL: Self = Self {
        columns: 3,
        tool_columns: 2,
        tile: vec2(66.0, 58.0),
    };
    const LOW: Self = Self {
        columns: 4,
        tool_columns: 4,
        tile: vec2(66.0, 54.0),
    };

    fn inner_width(self) -> f32 {
        self.columns as f32 * (self.tile.x + GAP)
    }
}

#[derive(Default)]
pub(super) struct Shelf {
    /// They are drawn when the shelf is first shown.
    tiles: Option<Vec<(Piece, Thumbnail)>>,
}

impl Shelf {
    /// `tool` is what a drag on the body grows.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        view: &mut View<'_>,
        stage: &Stage,
        tool: &mut Option<Growth>,
    ) {
        if !view.tab_state().building.shows_shelf {
            *tool = None;
            return;
        }
        let arrangement = if ui.available_height() < TALL_HEIGHT {
            Arrangement::LOW
        } else {
            Arrangement::TALL
        };
        let panel = Panel::left(ui.id().with("shelf"))
            .exact_size(arrangement.inner_width() + 2.0 * f32::from(MARGIN))
            .resizable(false)
            .frame(Frame::NONE.inner_margin(Margin::symmetric(MARGIN, 0)));
        panel.show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.spacing_mut().item_spacing = Vec2::splat(GAP);
                heading(ui, "Drag out of the body");
                tools(ui, view, tool, arrangement);
                heading(ui, "Drop on the body, or click");
                self.pieces(ui, view, stage, arrangement);
                ui.add_space(4.0);
                widgets::command_button(ui, view, Command::FitColliders, "Fit colliders", false);
            });
        });
    }

    fn pieces(
        &mut self,
        ui: &mut Ui,
        view: &mut View<'_>,
        stage: &Stage,
        arrangement: Arrangement,
    ) {
        let tiles = self.tiles.get_or_insert_with(|| {
            let specimens = Piece::specimens().unwrap_or_default().into_iter();
            specimens
                .map(|(piece, it)| (piece, Thumbnail::of(it)))
                .collect()
        });
        for row in tiles.chunks(arrangement.columns) {
            ui.horizontal(|ui| {
                for (piece, thumbnail) in row {
                    if tile(ui, *piece, thumbnail, arrangement.tile) {
                        dropping::attach(view, *piece, selected_sites(view, stage));
                    }
                }
            });
        }
    }
}

/// One for each selected joint. While symmetry is on, one of two twins does for both.
fn selected_sites(view: &View<'_>, stage: &Stage) -> Vec<Site> {
    let mut sites: Vec<Site> = Vec::new();
    for element in stage.elements(view.selection()) {
        let Some(site) = dropping::site_of(stage, element) else {
            continue;
        };
        let twin = stage.monster().twin_of(Element::Joint(site.joint));
        let is_twin =
            |other: &Site| stage.is_symmetric && twin == Some(Element::Joint(other.joint));
        if !sites.contains(&site) && !sites.iter().any(is_twin) {
            sites.push(site);
        }
    }
    sites
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(5.0);
    ui.label(
        RichText::new(text)
            .font(theme::strong(12.0))
            .color(tokens(ui).muted),
    );
    ui.add_space(1.0);
}

fn tools(ui: &mut Ui, view: &mut View<'_>, tool: &mut Option<Growth>, arrangement: Arrangement) {
    let choices: Vec<_> = Growth::ALL.into_iter().zip(TOOL_ICONS).collect();
    let grid = egui::Grid::new("tools").spacing(Vec2::splat(GAP));
    let column_width = 0.85 * arrangement.inner_width() / arrangement.tool_columns as f32;
    grid.min_col_width(column_width).show(ui, |ui| {
        for row in choices.chunks(arrangement.tool_columns) {
            for &(growth, glyph) in row {
                let is_on = *tool == Some(growth);
                let name = widgets::sentence(growth.name());
                let label = format!("{name} tool");
                let button = widgets::toggle_button(ui, glyph, &name, is_on);
                button.widget_info(|| {
                    egui::WidgetInfo::selected(egui::WidgetType::Button, true, is_on, &label)
                });
                if button.clicked() {
                    *tool = (!is_on).then_some(growth);
                    show_rest(view);
                }
            }
            ui.end_row();
        }
    });
}

/// Limbs are drawn on the body as it stands at rest.
pub(super) fn show_rest(view: &mut View<'_>) {
    view.set_playhead(Playhead {
        showing: Showing::Rest,
        micros: 0,
        is_playing: false,
        ..view.playhead()
    });
}

/// Returns whether it was clicked.
fn tile(ui: &mut Ui, piece: Piece, thumbnail: &Thumbnail, size: Vec2) -> bool {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
    widgets::name(
        &response,
        format!("{} piece", widgets::sentence(piece.name)),
    );
    response.dnd_set_drag_payload(piece);

    let tokens = tokens(ui);
    let is_lit = response.hovered() || response.dragged() || response.has_focus();
    let painter = ui.painter();
    painter.rect_filled(
        rect,
        RADIUS,
        if is_lit {
            tokens.selected
        } else {
            tokens.raised
        },
    );
    let picture: Rect = rect.with_max_y(rect.bottom() - CAPTION_HEIGHT).shrink(3.0);
    thumbnail.paint(painter, picture);
    widgets::paint_text(
        painter,
        rect.center_bottom() - vec2(0.0, 2.0),
        Align2::CENTER_BOTTOM,
        &widgets::sentence(piece.name),
        theme::small(),
        if is_lit { tokens.text } else { tokens.muted },
        rect.width(),
    );
    response.on_hover_cursor(CursorIcon::Grab).clicked()
}
