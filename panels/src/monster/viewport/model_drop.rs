//! A model file that is dragged over the monster, and dropped on a socket or a joint.

use egui::{Align2, vec2};
use ozforge_core::FileId;
use ozforge_core::monster::Element;

use super::Scene;
use super::skeleton::{self, Mark};
use crate::View;
use crate::monster::attaching;
use crate::theme::tokens;

/// Says beside the pointer where the model would go, and puts it there on release.
pub(super) fn handle(scene: &Scene<'_>, view: &mut View<'_>, marks: &[Mark]) {
    let Scene {
        ui, view3d, stage, ..
    } = *scene;
    let Some((model, path)) = attaching::carried_model(ui, view) else {
        return;
    };
    let pointer = ui.pointer_latest_pos();
    let Some(pointer) = pointer.filter(|_| view3d.response.contains_pointer()) else {
        return;
    };

    let monster = stage.monster();
    let onto = skeleton::element_at(scene, marks, pointer);
    let place = match onto {
        Some(socket @ Element::Socket(_)) => monster.id_of(socket),
        Some(other) => monster.joint_of(other),
        None => None,
    };
    let text = match place {
        Some(place) => format!("Put {} on {place}", path.file_name()),
        None => "Drop it on a socket or a joint".to_owned(),
    };
    let beside = pointer + vec2(16.0, 16.0);
    view3d.caption(ui, beside, Align2::LEFT_TOP, &text, tokens(ui).text);

    if let Some(onto) = onto
        && view3d.response.dnd_release_payload::<FileId>().is_some()
    {
        attaching::attach(view, stage, onto, model);
    }
}
