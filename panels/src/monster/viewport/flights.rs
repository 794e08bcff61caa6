//! The arcs of an attack's projectiles, and where each one is at the playhead.

use egui::{Rect, Sense, Stroke};
use glam::{Mat4, Vec3};
use ozforge_core::monster::{Attack, Flight, Phase, Reel};
use ozforge_core::space::Bounds;
use ozforge_viewport::Vertex;
use ozforge_viewport::monster::fill;

use super::Scene;
use super::skeleton::wire;
use crate::monster::translucent;
use crate::state::Stage;
use crate::theme::hue;
use crate::{View, widgets};

const ARC_SEGMENTS: u8 = 24;

fn placement(attack: &Attack, flight: &Flight, secs: f32) -> Mat4 {
    let advanced = Vec3::Z * attack.advance_at(attack.startup) as f32;
    Mat4::from_translation(advanced) * flight.placement_at(secs)
}

pub(super) fn arcs(scene: &Scene<'_>, attack: &Attack, flights: &[Flight]) {
    for flight in flights {
        let point = |step: u8| {
            let secs = flight.length_secs * f32::from(step) / f32::from(ARC_SEGMENTS);
            placement(attack, flight, secs).w_axis.truncate()
        };
        for step in 0..ARC_SEGMENTS {
            scene
                .view3d
                .line(point(step), point(step + 1), (2.0, hue::ORANGE));
        }
    }
}

/// All that an attack's projectiles fly through or its area covers, if it has either.
pub(super) fn bounds(stage: &Stage, index: usize) -> Option<Bounds> {
    let attack = stage.monster().definition.attacks.get(index)?;
    let touches = stage.measured(index).swing.touches.iter();
    let centres = Bounds::around(touches.map(|it| it.placement.w_axis.truncate()))?;
    match attack.area {
        Some(area) => {
            let size = Vec3::new(2.0, 0.0, 2.0) * area.radius as f32;
            Some(Bounds::centred(centres.centre(), size))
        }
        None => attack.projectile.map(|_| centres),
    }
}

/// They fly on through whatever the reel plays next.
pub(super) fn in_the_air(scene: &Scene<'_>, view: &View<'_>, vertices: &mut Vec<Vertex>) {
    let Scene {
        ui, view3d, stage, ..
    } = *scene;
    let Some(reel) = stage.reel() else { return };
    for (release, attack, flights) in stage.volleys() {
        let Some(secs) = secs_since(release, reel, view.playhead().micros) else {
            continue;
        };
        for (index, flight) in flights.iter().enumerate() {
            if secs >= flight.length_secs {
                continue;
            }
            let frame = placement(attack, flight, secs);
            fill(
                frame,
                flight.shape,
                translucent(hue::VERMILION, 80),
                vertices,
            );
            let ends = wire(scene, frame, flight.shape, Stroke::new(1.5, hue::VERMILION)).concat();
            let rect = Rect::from_points(&ends).intersect(view3d.response.rect);
            let id = ui.id().with(("projectile", release.step, index));
            let label = format!("Projectile {} of {}", index + 1, attack.id);
            widgets::name(&ui.interact(rect, id, Sense::hover()), label);
        }
    }
}

/// Since the phase last began, which may have been in the loop before.
fn secs_since(phase: &Phase, reel: &Reel, now_micros: u64) -> Option<f32> {
    let mut micros = now_micros.checked_sub(phase.start_micros)?;
    if reel.is_looping() {
        micros %= reel.length_micros();
    }
    Some(micros as f32 / 1e6)
}
