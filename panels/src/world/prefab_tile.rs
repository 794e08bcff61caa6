//! A prefab among the assets: its menu, and placing it in a world.

use egui::{Align2, Response, Ui, vec2};
use egui_phosphor::regular as icon;
use ozforge_core::FileId;
use ozforge_core::ozone::prefabs;
use ozforge_core::space::Bounds;

use super::ghost;
use super::organising::{GroupRequest, Task, menu_item};
use super::stage::{Stage, snapped};
use crate::View;
use crate::theme::tokens;

/// No more of a prefab's boxes than this are outlined under the pointer.
const MAX_GHOSTS: usize = 200;

pub(super) fn menu(response: &Response, view: &mut View<'_>, prefab: FileId) {
    response.context_menu(|ui| {
        if menu_item(ui, icon::PENCIL_SIMPLE, "Rename the prefab") {
            GroupRequest::ask(view, prefab, Task::RenamePrefab);
        }
        if menu_item(ui, icon::TRASH, "Delete the prefab") {
            GroupRequest::ask(view, prefab, Task::DeletePrefab);
        }
    });
}

/// Read once for each revision. A prefab that cannot be read has none, and says why when it is placed.
fn boxes_of(ui: &Ui, view: &View<'_>, prefab: FileId) -> Vec<Bounds> {
    let id = egui::Id::new((
        "prefab boxes",
        view.files.get(prefab).map(|it| it.revision()),
    ));
    let read = || {
        let mut boxes = prefabs::boxes(view.files, prefab).unwrap_or_default();
        boxes.truncate(MAX_GHOSTS);
        boxes
    };
    ui.data_mut(|data| data.get_temp_mut_or_insert_with(id, read).clone())
}

/// Shows the held prefab under the pointer, and places it on a click or a drop. Returns the hint.
pub(super) fn place(
    ui: &Ui,
    view: &mut View<'_>,
    stage: &Stage<'_>,
    prefab: FileId,
    grid: f32,
) -> &'static str {
    let response = &stage.view3d.response;
    let pointer = ui
        .pointer_latest_pos()
        .filter(|_| response.contains_pointer());
    if let Some(pointer) = pointer
        && let Some(floor) = stage.floor_footing(pointer)
    {
        let at = snapped((floor.point, glam::Vec3::Z), grid);
        let boxes: Vec<_> = boxes_of(ui, view, prefab)
            .iter()
            .map(|it| it.map(|corner| corner + at))
            .collect();
        ghost::boxes(stage, &boxes, tokens(ui).accent);
        if let Some(document) = view.files.get(prefab) {
            let name = prefabs::name_of(document.path());
            stage.view3d.tag(
                ui,
                pointer + vec2(16.0, 16.0),
                Align2::LEFT_TOP,
                name,
                tokens(ui).text,
            );
        }

        if response.clicked() || response.dnd_release_payload::<FileId>().is_some() {
            let file = stage.file;
            view.edit("Place a prefab", move |edit| {
                prefabs::place(edit, file, prefab, at)
            });
        }
    }
    "Click a floor for each copy · R turns the last one · Esc puts it down"
}
