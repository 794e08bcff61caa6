//! Puts an asset that was clicked in the browser, or dragged from it, into the world.

use egui::{Align2, DragAndDrop, Pos2, Ui, vec2};
use ozforge_core::ozone::{Kind, placing};
use ozforge_core::space::Bounds;
use ozforge_core::{FileId, FilePath, Target};

use super::stage::{Stage, snapped};
use crate::View;
use crate::state::Change;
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
    if path.is_prefab() {
        return Some(super::prefab_tile::place(ui, view, stage, asset, grid));
    }
    let response = &stage.view3d.response;
    let is_applied = response.clicked() || response.dnd_release_payload::<FileId>().is_some();
    if let Some(at) = ui.pointer_latest_pos()
        && response.contains_pointer()
    {
        let beside_pointer = at + vec2(16.0, 16.0);
        stage.view3d.tag(
            ui,
            beside_pointer,
            Align2::LEFT_TOP,
            path.file_name(),
            tokens(ui).text,
        );
        if is_applied && path.is_model() {
            place_model(view, stage, path.clone(), at, grid);
        } else if is_applied {
            paint(ui, view, stage, asset, at);
        }
    }

    Some(if path.is_model() {
        "Put it on a floor · Esc cancels"
    } else {
        "Click a brush to paint it, with Shift one face · Esc puts it down"
    })
}

fn place_model(view: &mut View<'_>, stage: &Stage<'_>, path: FilePath, at: Pos2, grid: f32) {
    view.change(Change::HoldAsset(None));
    let Some(hit) = stage.surface(at) else { return };

    let file = stage.file;
    let point = snapped(hit, grid);
    let place = Bounds::between(point, point);
    view.edit("Add a mesh", move |edit| {
        placing::place(edit, file, Kind::StaticMesh, Some(path.as_written()), place)
    });
}

fn paint(ui: &Ui, view: &mut View<'_>, stage: &Stage<'_>, picture: FileId, at: Pos2) {
    let Some(hit) = stage.textured(at) else {
        return;
    };

    let brush = Target::item(stage.file, hit.id);
    let paints_one_face = ui.input(|input| input.modifiers.shift);
    let face = if paints_one_face { hit.face } else { None };
    view.edit("Paint", move |edit| {
        placing::paint(edit, brush, face, picture)
    });
}
