//! Picking, in a portal's target world, where the player comes out.

use egui::{Align2, Ui, vec2};
use glam::Vec3;
use ozforge_core::index::NameKind;
use ozforge_core::number::{joined, tidy};
use ozforge_core::ozone::{Item, World, collision, line_key};
use ozforge_core::space::Bounds;
use ozforge_core::{FileId, Refusal, Target, properties};

use super::overlay;
use super::stage::{Stage, snapped};
use super::tools::{Tool, Tools};
use crate::View;
use crate::state::{Change, DocumentTab};
use crate::theme::tokens;

pub(super) fn target_world(view: &View<'_>, portal: &Item) -> Option<FileId> {
    let name = portal.get(line_key::WORLD)?;
    view.files.index().resolve(NameKind::World, &name, None)
}

/// Goes to the selected portal's target world, to click there.
pub(super) fn begin(view: &mut View<'_>, file: FileId, world: &World, tools: &mut Tools) {
    let portal = view
        .selected_items(file)
        .last()
        .and_then(|id| world.entry(id));
    let within = portal.and_then(|portal| target_world(view, &portal.item));
    let (Some(portal), Some(within)) = (portal, within) else {
        let advice = "select a portal whose target world exists";
        return view.refuse(Refusal(advice.to_owned()));
    };

    let portal = Target::item(file, portal.id);
    tools.choose(Tool::Arrival { portal, within });
    view.change(Change::Focus(DocumentTab::World(within)));
}

/// Shows a player at the pointer, and makes a click the arrival.
pub(super) fn pick(
    ui: &Ui,
    view: &mut View<'_>,
    stage: &Stage<'_>,
    portal: Target,
    tools: &mut Tools,
    solids: &[Bounds],
) {
    let response = &stage.view3d.response;
    let Some(pointer) = response.hover_pos() else {
        return;
    };
    // An icon shows through a roof, so a click on one means the floor that it stands on.
    let icon = overlay::icon_at(stage.icons, pointer).map(|icon| icon.marker.position);
    let under_icon =
        icon.and_then(|at| Some((at.with_z(stage.scene.floor_under(at, &[])?), Vec3::Z)));
    let Some(hit) = under_icon.or_else(|| stage.surface(pointer)) else {
        return;
    };

    let player = view.files.settings().player;
    let eye = snapped(hit, tools.snap()) + Vec3::Z * player.eye;
    let is_clear_of = |&solid: &Bounds| collision::overlap(solid, player.body_at(eye)).is_none();
    let (text, color) = if solids.iter().all(is_clear_of) {
        ("Fits", tokens(ui).good)
    } else {
        ("Inside a solid", tokens(ui).error)
    };
    stage.figure(player, eye, color);
    let beside_pointer = pointer + vec2(16.0, 16.0);
    stage
        .view3d
        .tag(ui, beside_pointer, Align2::LEFT_TOP, text, color);

    if response.clicked() {
        // The edit comes second, so that undoing it shows the portal.
        tools.end_arrival(view, portal);
        let spawn = joined(&eye.map(tidy).to_array());
        view.edit("Set the arrival", move |edit| {
            properties::set(edit, portal, line_key::SPAWN.name(), Some(&spawn))
        });
    }
}
