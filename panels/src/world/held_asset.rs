//! Puts an asset that was clicked in the browser, or dragged from it, into the world, or takes one from it.

use egui::{Align2, DragAndDrop, Pos2, Ui, vec2};
use ozforge_core::monster::export;
use ozforge_core::ozone::surfacing::{Paint, Treatment};
use ozforge_core::ozone::{Kind, placing};
use ozforge_core::space::Bounds;
use ozforge_core::{FileId, FilePath, Refusal};

use super::stage::{Stage, snapped};
use crate::state::{Change, PaintChange};
use crate::theme::tokens;
use crate::{View, asset_list, surfacing};

/// Returns the hint to show, while there is such an asset.
pub(super) fn handle(
    ui: &Ui,
    view: &mut View<'_>,
    stage: &Stage<'_>,
    grid: f32,
) -> Option<&'static str> {
    let dragged = DragAndDrop::payload::<FileId>(ui).map(|file| *file);
    if view.state.paints.is_sampling && dragged.is_none() {
        sample(ui, view, stage);
        return Some("Click a face to take its texture · Esc cancels");
    }
    let asset = dragged.or(view.state.held_asset)?;
    let path = view.files.get(asset)?.path().clone();
    if path.is_prefab() {
        return Some(super::prefab_tile::place(ui, view, stage, asset, grid));
    }
    let wants_mesh = ui.input(|input| input.modifiers.shift);
    let npc = export::npc_showing(view.files, asset).filter(|_| !wants_mesh);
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
            &npc.map_or(path.file_name().to_owned(), |npc| format!("NPC {npc}")),
            tokens(ui).text,
        );
        if is_applied && path.is_model() {
            place_model(view, stage, &path, npc, at, grid);
        } else if is_applied {
            paint(ui, view, stage, asset, at);
        }
    }

    Some(if npc.is_some() {
        "Put the NPC on a floor, with Shift a plain mesh · Esc cancels"
    } else if path.is_model() {
        "Put it on a floor · Esc cancels"
    } else {
        "Click a brush to paint it, with Shift one face · I picks another · Esc puts it down"
    })
}

/// Places an NPC of the type `npc` if there is one, and else a mesh.
fn place_model(
    view: &mut View<'_>,
    stage: &Stage<'_>,
    path: &FilePath,
    npc: Option<&str>,
    at: Pos2,
    grid: f32,
) {
    view.change(Change::HoldAsset(None));
    let Some(hit) = stage.surface(at) else { return };

    let file = stage.file;
    let point = snapped(hit, grid);
    let place = Bounds::between(point, point);
    let (label, kind, name) = match npc {
        Some(npc) => ("Add an NPC", Kind::Npc, npc.to_owned()),
        None => ("Add a mesh", Kind::StaticMesh, path.as_written().to_owned()),
    };
    view.edit(label, move |edit| {
        placing::place(edit, file, kind, Some(&name), place)
    });
}

fn paint(ui: &Ui, view: &mut View<'_>, stage: &Stage<'_>, picture: FileId, at: Pos2) {
    let Some(hit) = stage.textured(at) else {
        return;
    };

    let paints_one_face = ui.input(|input| input.modifiers.shift);
    let face = if paints_one_face { hit.face } else { None };
    let latest = view.state.paints.latest.filter(|it| it.asset == picture);
    let treatment = Treatment::Paint(latest.unwrap_or(Paint::of(picture)), face);
    surfacing::treat(view, stage.file, &[hit.id], treatment);
}

/// Names the texture under the pointer, and takes it in hand on a click.
fn sample(ui: &Ui, view: &mut View<'_>, stage: &Stage<'_>) {
    let response = &stage.view3d.response;
    let Some(at) = response.hover_pos() else {
        return;
    };
    ui.set_cursor_icon(egui::CursorIcon::Crosshair);
    let files = view.files;
    let paint = stage.textured(at).and_then(|hit| {
        let item = stage.scene.item(hit.id)?;
        Paint::on(files, files.get(stage.file)?, item, hit.face)
    });

    let document = paint.and_then(|paint| files.get(paint.asset));
    let name = document.map_or("No texture", |it| asset_list::name_of(it));
    let beside_pointer = at + vec2(16.0, 16.0);
    let color = tokens(ui).text;
    stage
        .view3d
        .tag(ui, beside_pointer, Align2::LEFT_TOP, name, color);

    if response.clicked() {
        match paint {
            Some(paint) => view.change(Change::Paints(PaintChange::Hold(paint))),
            None => view.refuse(Refusal("there is no texture there to take".to_owned())),
        }
    }
}
