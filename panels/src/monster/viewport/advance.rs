//! The selected attack's advance, as a line on the ground whose end can be dragged.

use egui::{Align2, CursorIcon, Key, Pos2, Rect, Sense, Vec2, vec2};
use glam::Vec3;
use ozforge_core::monster::Element;
use ozforge_core::number::{snap, widen};
use ozforge_core::preview::Preview;

use super::Scene;
use crate::theme::{self, hue};
use crate::{View, widgets};

const RADIUS: f32 = 7.0;
/// In metres.
const STEP: f32 = 0.05;
const MAX_ADVANCE: f32 = 100.0;

#[derive(Default)]
pub(super) struct AdvanceHandle {
    is_held: bool,
}

impl AdvanceHandle {
    /// Returns whether it has the pointer.
    pub fn show(&mut self, scene: &Scene<'_>, view: &mut View<'_>) -> bool {
        let (&[Element::Attack(attack)], false) = (scene.selected, scene.options.poses) else {
            self.is_held = false;
            return false;
        };
        let metres: f64 = scene.stage.monster().definition.attacks[attack]
            .advance
            .iter()
            .sum();
        let Some(at) = paint(scene, metres) else {
            return false;
        };
        if let Some(origin) = scene.view3d.drag_start() {
            self.is_held = origin.distance(at) <= RADIUS + 3.0;
        }
        if !self.is_held {
            return false;
        }

        if scene.ui.input(|input| input.key_pressed(Key::Escape)) {
            self.is_held = false;
            view.preview(None);
            return true;
        }
        let latest = preview(scene, attack).or(view.state.preview.clone());
        self.is_held = scene.view3d.response.dragged();
        match latest {
            Some(preview) if !self.is_held => view.commit("Set the advance", preview),
            latest => view.preview(latest),
        }
        true
    }
}

/// The active phase takes up the change, and the far end of the range goes along.
fn preview(scene: &Scene<'_>, attack: usize) -> Option<Preview> {
    let ray = scene.view3d.ray(scene.ui.pointer_latest_pos()?);
    let metres = ray
        .along_line(Vec3::ZERO, Vec3::Z)?
        .clamp(-MAX_ADVANCE, MAX_ADVANCE);
    scene.stage.preview(|monster| {
        let attack = &mut monster.definition.attacks[attack];
        let gain = snap(metres, STEP) - attack.advance.iter().sum::<f64>() as f32;
        let [near, far] = attack.range;
        attack.advance[1] = widen(snap(attack.advance[1] as f32 + gain, 0.001));
        attack.range[1] = widen(snap(far as f32 + gain, 0.001)).max(near);
    })
}

/// Returns where the handle is on screen.
fn paint(scene: &Scene<'_>, metres: f64) -> Option<Pos2> {
    let Scene { ui, view3d, .. } = *scene;
    let end = Vec3::Z * metres as f32;
    let at = view3d.project(end)?;
    view3d.line(Vec3::ZERO, end, (2.0, hue::SKY));
    view3d
        .painter
        .circle(at, RADIUS, hue::SKY.gamma_multiply(0.5), (2.0, hue::SKY));

    let rect = Rect::from_center_size(at, Vec2::splat(2.0 * RADIUS));
    widgets::name(
        &ui.interact(rect, ui.id().with("advance"), Sense::hover()),
        "Advance handle",
    );
    let is_hovered = ui.rect_contains_pointer(rect);
    if is_hovered {
        ui.set_cursor_icon(CursorIcon::Grab);
    }
    if is_hovered || metres != 0.0 {
        let text = format!("Advances {} m", widgets::decimals(metres, 2));
        view3d.tag(
            ui,
            at - vec2(12.0, 0.0),
            Align2::RIGHT_CENTER,
            &text,
            theme::legible(ui, hue::SKY),
        );
    }
    Some(at)
}
