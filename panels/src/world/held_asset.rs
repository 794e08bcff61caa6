//! Puts an asset that was clicked in the browser, or dragged from it, into the world.

use egui::{Align2, DragAndDrop, Key, Ui, vec2};
use ozforge_core::ozone::{Kind, placing, texturing};
use ozforge_core::space::Bounds;
use ozforge_core::{FileId, Target};

use super::pointer::snapped;
use super::stage::Stage;
use crate::View;
use crate::theme::tokens;

/// Returns the hint to show, while there is such an asset.
pub(super) fn handle(
    ui: &Ui,
    view: &mut View<'_>,
    stage: &Stage<'_>,
    grid: f32,
) -> Option<&'static str> {
    let dragged = DragAndDrop::payload::<FileId>(ui).map(|file| *file);
    let asset = dragged.or(view.state.held_asset)?;
    let path = view.files.get(asset)?.path().clone();
    let response = &stage.view3d.response;
    let file = stage.file;
    let is_applied = response.clicked() || response.dnd_release_payload::<FileId>().is_some();
    if ui.input(|input| input.key_pressed(Key::Escape)) || is_applied && path.is_model() {
        view.update(|state| state.held_asset = None);
    }
    if let Some(at) = ui
        .pointer_latest_pos()
        .filter(|_| response.contains_pointer())
    {
        stage.view3d.tag(
            ui,
            at + vec2(16.0, 16.0),
            Align2::LEFT_TOP,
            path.file_name(),
            tokens(ui).text,
        );
        if path.is_model() {
            if let Some(point) = stage
                .surface(at)
                .map(|hit| snapped(hit, grid))
                .filter(|_| is_applied)
            {
                let place = Bounds::between(point, point);
                let path = path.clone();
                view.edit("Add a mesh", move |edit| {
                    placing::place(edit, file, Kind::StaticMesh, Some(path.as_str()), place)
                });
            }
        } else if let Some(hit) = stage.textured(at).filter(|_| is_applied) {
            let face = hit.face.filter(|_| ui.input(|input| input.modifiers.shift));
            view.edit("Paint", move |edit| {
                texturing::paint(edit, Target::item(file, hit.id), face, asset)
            });
        }
    }
    Some(if path.is_model() {
        "Put it on a floor · Esc cancels"
    } else {
        "Click a brush to paint it, with Shift one face · Esc puts the texture down"
    })
}
