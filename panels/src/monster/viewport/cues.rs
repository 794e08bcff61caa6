//! A mark at a cue's socket as the playhead passes the cue, and while it is selected.

use egui::{Align2, Rect, Sense, Vec2, vec2};
use ozforge_core::monster::Element;

use super::Scene;
use crate::{View, kind_icons, theme, widgets};

/// How long a mark takes to spread and fade.
const LIFE_MICROS: u64 = 300_000;
/// In points.
const FIRST_RADIUS: f32 = 10.0;
const LAST_RADIUS: f32 = 26.0;
const TAG_SPACING: f32 = 22.0;

pub(super) fn show(scene: &Scene<'_>, view: &View<'_>) {
    let Scene {
        ui, view3d, stage, ..
    } = *scene;
    let mut sockets_taken = Vec::new();
    for (index, age) in shown(scene, view) {
        let Some(cue) = stage.monster().rig.cues.get(index) else {
            continue;
        };
        let socket = stage.rig.socket(&cue.socket);
        let Some(at) = socket.and_then(|it| view3d.project(it.w_axis.truncate())) else {
            continue;
        };

        let (glyph, color) = kind_icons::of_cue(cue.kind);
        let radius = egui::lerp(FIRST_RADIUS..=LAST_RADIUS, age);
        let painter = &view3d.painter;
        painter.circle_stroke(at, radius, (2.0, color.gamma_multiply(1.0 - age)));
        painter.circle_filled(at, FIRST_RADIUS - 1.0, color);
        painter.text(
            at,
            Align2::CENTER_CENTER,
            glyph,
            theme::icon_font(12.0),
            egui::Color32::BLACK,
        );

        let row = sockets_taken
            .iter()
            .filter(|&&it| it == &cue.socket)
            .count();
        sockets_taken.push(&cue.socket);
        let beside = at + vec2(FIRST_RADIUS + 6.0, TAG_SPACING * row as f32);
        view3d.tag(
            ui,
            beside,
            Align2::LEFT_CENTER,
            &cue.id,
            theme::legible(ui, color),
        );

        let rect = Rect::from_center_size(at, Vec2::splat(2.0 * FIRST_RADIUS));
        let id = ui.id().with(("cue", index));
        let response = ui.interact(rect.intersect(view3d.response.rect), id, Sense::hover());
        widgets::name(&response, format!("{} at {}", cue.id, cue.socket));
    }
}

/// Each cue once, with how far its mark has faded, from 0 to 1.
fn shown(scene: &Scene<'_>, view: &View<'_>) -> Vec<(usize, f32)> {
    let mut shown = Vec::new();
    let now = view.playhead().micros;
    // A playhead that waits at the start has passed nothing.
    if let Some(reel) = scene.stage.reel().filter(|_| now > 0) {
        let recent = (now + 1).saturating_sub(LIFE_MICROS)..now + 1;
        for event in reel.cues(scene.stage.monster(), recent).iter().rev() {
            shown.push((
                event.index,
                (now - event.micros) as f32 / LIFE_MICROS as f32,
            ));
        }
    }
    for &element in scene.selected {
        if let Element::Cue(index) = element {
            shown.push((index, 1.0));
        }
    }
    shown.sort_by_key(|&(index, _)| index);
    shown.dedup_by_key(|&mut (index, _)| index);
    shown
}
