//! The arcs of an attack's projectiles, and where each one is at the playhead.

use egui::{Rect, Sense, Stroke};
use glam::{Mat4, Vec3};
use ozforge_core::monster::{Attack, State, Swing};
use ozforge_viewport::Vertex;
use ozforge_viewport::monster::fill;

use super::Scene;
use super::skeleton::wire;
use crate::monster::translucent;
use crate::theme::hue;
use crate::{View, widgets};

const ARC_SEGMENTS: u8 = 24;

pub(super) fn show(
    scene: &Scene<'_>,
    view: &View<'_>,
    attack: &Attack,
    swing: &Swing,
    vertices: &mut Vec<Vertex>,
) {
    let Scene { ui, view3d, .. } = *scene;
    let advanced = Mat4::from_translation(Vec3::Z * attack.advance_at(attack.startup) as f32);
    let flown_secs = secs_since_release(scene, view, attack);
    for (index, flight) in swing.flights.iter().enumerate() {
        let point = |step: u8| {
            let secs = flight.length_secs * f32::from(step) / f32::from(ARC_SEGMENTS);
            (advanced * flight.placement_at(secs)).w_axis.truncate()
        };
        for step in 0..ARC_SEGMENTS {
            view3d.line(point(step), point(step + 1), (2.0, hue::ORANGE));
        }

        let Some(secs) = flown_secs.filter(|&secs| secs < flight.length_secs) else {
            continue;
        };
        let frame = advanced * flight.placement_at(secs);
        fill(
            frame,
            flight.shape,
            translucent(hue::VERMILION, 80),
            vertices,
        );
        let ends = wire(scene, frame, flight.shape, Stroke::new(1.5, hue::VERMILION)).concat();
        let rect = Rect::from_points(&ends).intersect(view3d.response.rect);
        let response = ui.interact(rect, ui.id().with(("projectile", index)), Sense::hover());
        widgets::name(
            &response,
            format!("Projectile {} of {}", index + 1, attack.id),
        );
    }
}

/// Of the attack's latest use before the playhead.
fn secs_since_release(scene: &Scene<'_>, view: &View<'_>, attack: &Attack) -> Option<f32> {
    let reel = scene.stage.reel()?;
    let now = reel.within(view.playhead().micros);
    let release = reel.phases().iter().rfind(|phase| {
        phase.state == State::Attack
            && phase.attack_id.as_deref() == Some(&attack.id)
            && phase.start_micros <= now
    })?;
    Some((now - release.start_micros) as f32 / 1e6)
}
