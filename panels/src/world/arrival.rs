//! Picking and dragging, in a portal's target world, where the player comes out.

use std::sync::Arc;

use egui::{Align2, Key, Pos2, Rect, Sense, Ui, vec2};
use egui_phosphor::regular as icon;
use glam::Vec3;
use ozforge_core::index::NameKind;
use ozforge_core::number::{joined, tidy};
use ozforge_core::ozone::{Item, Kind, World, collision, line_key};
use ozforge_core::space::Bounds;
use ozforge_core::{Document, FileId, Files, Refusal, Target, properties};

use super::stage::{Stage, snapped};
use super::tools::{Tool, Tools};
use super::{looks, overlay};
use crate::state::{Change, DocumentTab};
use crate::theme::tokens;
use crate::{View, widgets};

/// From the eye to its pin, which leaves a player start on the same spot free to be clicked.
const PIN_OFFSET: egui::Vec2 = vec2(20.0, -20.0);
const PIN_RADIUS: f32 = 8.0;

/// Where a portal lets the player out.
pub(super) struct Arrival<'a> {
    pub from: &'a Document,
    portal: Target,
    pub eye: Vec3,
}

/// Those of all the portals that lead to `world`.
pub(super) fn into(files: &Files, world: FileId) -> Vec<Arrival<'_>> {
    let mut arrivals = Vec::new();
    let leads_here =
        |name: &&str| files.index().resolve(NameKind::World, name, None) == Some(world);
    let Some(here) = files.get(world).map(|it| it.title()).filter(leads_here) else {
        return arrivals;
    };
    for file in files.index().mentioning(here) {
        let Some(from) = files.get(file) else {
            continue;
        };
        for reference in from.references() {
            if reference.kind == NameKind::World
                && reference.name == here
                && let Some(portal) = reference.item.and_then(|id| from.world()?.entry(id))
                && let Some(eye) = portal.item.get(line_key::SPAWN)
            {
                let portal = Target::item(file, portal.id);
                arrivals.push(Arrival { from, portal, eye });
            }
        }
    }
    arrivals
}

/// Gives each arrival a pin: a drag moves the arrival, and a click goes to its portal.
pub(super) fn pins(ui: &Ui, view: &mut View<'_>, stage: &Stage<'_>, grid: f32) {
    let viewport = &stage.view3d.response;
    let color = looks::of(Kind::Portal).color;
    for Arrival { from, portal, eye } in into(view.files, stage.file) {
        let Some(at) = stage.project(eye).filter(|&it| viewport.rect.contains(it)) else {
            continue;
        };
        let centre = at + PIN_OFFSET;
        let rect = Rect::from_center_size(centre, egui::Vec2::splat(2.0 * PIN_RADIUS));
        let id = viewport.id.with(portal);
        let pin = ui.interact(rect.intersect(viewport.rect), id, Sense::click_and_drag());
        widgets::name(&pin, format!("Arrival from {}", from.title()));
        widgets::take_keyboard_on_press(&pin);
        let painter = &stage.view3d.painter;
        painter.line_segment([at, centre], (1.0, color));
        painter.circle(centre, PIN_RADIUS, tokens(ui).chrome, (1.0, color));
        widgets::paint_icon(painter, centre, icon::MAP_PIN, 11.0, color);

        if pin.clicked() {
            view.open(portal);
        }
        // The solids are worked out once for a drag, which lasts as long as they are kept.
        if pin.drag_started_by(egui::PointerButton::Primary) {
            ui.data_mut(|data| data.insert_temp(id, Arc::new(collision::solids(stage.world))));
        }
        let solids: Option<Arc<Vec<Bounds>>> = ui.data(|data| data.get_temp(id));
        let Some((solids, pointer)) = solids.zip(ui.pointer_latest_pos()) else {
            pin.on_hover_text("Drag to move the arrival · click to go to its portal");
            continue;
        };

        let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
        let new_eye = try_out(ui, view, stage, pointer, grid, &solids);
        if is_cancelled || !pin.dragged() {
            ui.data_mut(|data| data.remove::<Arc<Vec<Bounds>>>(id));
            if let Some(eye) = new_eye.filter(|_| !is_cancelled && viewport.rect.contains(pointer))
            {
                set(view, portal, eye);
            }
        }
    }
}

fn set(view: &mut View<'_>, portal: Target, eye: Vec3) {
    let spawn = joined(&eye.map(tidy).to_array());
    view.edit("Set the arrival", move |edit| {
        properties::set(edit, portal, line_key::SPAWN.name(), Some(&spawn))
    });
}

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
    if let Some(eye) = try_out(ui, view, stage, pointer, tools.snap(), solids)
        && response.clicked()
    {
        // The edit comes second, so that undoing it shows the portal.
        tools.end_arrival(view, portal);
        set(view, portal, eye);
    }
}

/// Shows whether a player fits under the pointer, and returns where that player's eye is.
fn try_out(
    ui: &Ui,
    view: &View<'_>,
    stage: &Stage<'_>,
    pointer: Pos2,
    grid: f32,
    solids: &[Bounds],
) -> Option<Vec3> {
    // An icon shows through a roof, so a click on one means the floor that it stands on.
    let icon = overlay::icon_at(stage.icons, pointer).map(|icon| icon.marker.position);
    let under_icon =
        icon.and_then(|at| Some((at.with_z(stage.scene.floor_under(at, &[])?), Vec3::Z)));
    let hit = under_icon.or_else(|| stage.surface(pointer))?;

    let player = view.files.settings().player;
    let eye = snapped(hit, grid) + Vec3::Z * player.eye;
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
    Some(eye)
}
