//! A recipe that is not in the world yet, painted over it.

use egui::{Align2, Ui, vec2};
use glam::Vec3;
use ozforge_core::Refusal;
use ozforge_core::ozone::Kind;
use ozforge_core::space::{Bounds, to_view};
use ozforge_core::story::recipes::{Area, Beat, Gateway, Lock};

use super::Place;
use crate::theme::{hue, tokens};
use crate::world::stage::Stage;
use crate::world::{ghost, looks};
use crate::{View, widgets};

const NPC_SIZE: Vec3 = Vec3::new(1.0, 1.0, 1.8);

pub(super) fn paint_beat(ui: &Ui, view: &View<'_>, stage: &Stage<'_>, beat: &Beat) {
    match beat {
        Beat::Message { area, .. } | Beat::Destination { area } => paint_area(stage, area),
        Beat::Ambush { area, spots, .. } => {
            paint_area(stage, area);
            paint_spots(stage, true, spots);
        }
        Beat::Secret { area, spot, .. } => {
            paint_area(stage, area);
            paint_spots(stage, false, &[*spot]);
        }
        Beat::Gate { gateway, lock } => {
            paint_gateway(ui, view, stage, gateway, true);
            if let Lock::Key(spot) = lock {
                paint_spots(stage, false, &[*spot]);
            }
        }
    }
}

/// Until it `is_settled`, a gate does not know which side is which.
pub(super) fn paint_place(
    ui: &Ui,
    view: &View<'_>,
    stage: &Stage<'_>,
    place: &Place,
    is_settled: bool,
) {
    match place {
        Place::Area(area) => paint_area(stage, area),
        Place::Gate(gateway) => paint_gateway(ui, view, stage, gateway, is_settled),
    }
}

fn paint_area(stage: &Stage<'_>, area: &Area) {
    ghost::fill(stage, area.bounds, looks::of(Kind::Trigger).color);
}

fn paint_gateway(ui: &Ui, view: &View<'_>, stage: &Stage<'_>, gate: &Gateway, is_settled: bool) {
    for side in [gate.near, gate.far] {
        ghost::outline(
            stage,
            side.area.bounds,
            (1.0, looks::of(Kind::Trigger).color),
        );
    }
    ghost::fill(stage, gate.barrier, hue::SKY);
    if !is_settled {
        return;
    }

    let color = tokens(ui).good;
    let [from, to] = [gate.near.eye, gate.far.eye];
    stage.view3d.line(to_view(from), to_view(to), (2.0, color));
    stage.figure(view.files.settings().player, to, color);
    for (eye, text) in [(from, "Comes from here"), (to, "Lands here")] {
        if let Some(at) = stage.project(eye) {
            stage
                .view3d
                .caption(ui, at, Align2::CENTER_BOTTOM, text, color);
        }
    }
}

/// Enemies, or else pickups.
pub(super) fn paint_spots(stage: &Stage<'_>, are_enemies: bool, spots: &[Vec3]) {
    let (kind, size) = if are_enemies {
        (Kind::Npc, NPC_SIZE)
    } else {
        (Kind::Pickup, Vec3::ONE)
    };
    for &spot in spots {
        let bounds = Bounds::centred(spot + Vec3::Z * size.z / 2.0, size);
        ghost::fill(stage, bounds, looks::of(kind).color);
    }
}

pub(super) fn paint_refusal(ui: &Ui, stage: &Stage<'_>, refusal: &Refusal) {
    if let Some(pointer) = ui.pointer_latest_pos() {
        let text = widgets::sentence(&refusal.0);
        let at = pointer + vec2(16.0, 16.0);
        let color = tokens(ui).error;
        stage.view3d.caption(ui, at, Align2::LEFT_TOP, &text, color);
    }
}
