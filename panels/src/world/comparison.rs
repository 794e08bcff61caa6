//! The real game's picture of a world, beside our view of it.

use egui::{Align2, ColorImage, Rect, TextureHandle, Ui, UiBuilder, pos2, vec2};
use egui_phosphor::regular as icon;

use crate::state::{Change, GameShot};
use crate::theme::tokens;
use crate::{View, widgets};

#[derive(Default)]
pub(super) struct Comparison {
    /// With the id of the shot that it holds.
    texture: Option<(u64, TextureHandle)>,
}

impl Comparison {
    pub fn is_shown(&self) -> bool {
        self.texture.is_some()
    }

    /// Shows the picture in the right half of `area`, if there is one. Returns what is left for our view.
    pub fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, area: Rect) -> Rect {
        let shot = view.state.game.shot.as_ref();
        let Some(shot) = shot.filter(|shot| Some(shot.world) == view.tab.file()) else {
            self.texture = None;
            return area;
        };
        self.texture.take_if(|(id, _)| *id != shot.id);
        let (_, texture) = self.texture.get_or_insert_with(|| {
            let image = ColorImage::from_rgba_unmultiplied(shot.size, &shot.rgba);
            (
                shot.id,
                ui.load_texture("the game's picture", image, Default::default()),
            )
        });

        let (ours, theirs) = area.split_left_right_at_fraction(0.5);
        let painter = ui.painter_at(theirs.with_min_x(theirs.left() + 2.0));
        painter.rect_filled(theirs, 0, tokens(ui).sunken);
        let whole_texture = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        painter.image(
            texture.id(),
            at_our_scale(shot, theirs),
            whole_texture,
            egui::Color32::WHITE,
        );

        let corner = Align2::LEFT_TOP.anchor_size(theirs.min + vec2(10.0, 8.0), vec2(170.0, 24.0));
        let mut corner = ui.new_child(UiBuilder::new().max_rect(corner));
        if widgets::text_button(&mut corner, icon::X, "Close the game's picture").clicked() {
            view.change(Change::CloseGameShot);
        }
        ours
    }
}

/// The game sees wider than our camera, so its picture is enlarged until things are the same size in both.
fn at_our_scale(shot: &GameShot, pane: Rect) -> Rect {
    let half_height = |field_of_view: f32| (field_of_view / 2.0).tan();
    let height = pane.height() * half_height(ozforge_viewport::GAME_FIELD_OF_VIEW)
        / half_height(ozforge_viewport::FIELD_OF_VIEW);
    let aspect = shot.size[0] as f32 / shot.size[1].max(1) as f32;
    Rect::from_center_size(pane.center(), vec2(height * aspect, height))
}
