//! The world as the player sees it.

use std::collections::HashMap;

use egui::{Align2, Ui, vec2};
use glam::{Mat4, Vec3};
use ozforge_core::ozone::Kind;
use ozforge_core::ozone::lighting::Lighting;
use ozforge_core::play::{Mood, Play};
use ozforge_core::space::to_view;
use ozforge_core::{ItemId, preview::Pending};
use ozforge_viewport::world::Scene;
use ozforge_viewport::{Camera, Pass};

use super::{overlay, steering};
use crate::state::Playing;
use crate::theme::{self, tokens};
use crate::view3d::View3d;
use crate::{View, widgets};

/// What scripts have spawned, as lines to lay over the world.
pub(super) fn spawned(play: &Play) -> Pending {
    Pending::Items(play.visit.spawned.clone())
}

/// How each NPC has moved from its line's place; `None` once it is defeated.
pub(super) fn npc_frames(play: &Play) -> HashMap<ItemId, Option<Mat4>> {
    let frame = |npc: &ozforge_core::play::Npc| {
        let turn = Mat4::from_rotation_y(npc.facing.x.atan2(npc.facing.y));
        Mat4::from_translation(to_view(npc.body.feet))
            * turn
            * Mat4::from_translation(-to_view(npc.home))
    };
    play.visit
        .npcs
        .iter()
        .map(|npc| (npc.id, (npc.mood != Mood::Defeated).then(|| frame(npc))))
        .collect()
}

pub(super) fn show(
    ui: &mut Ui,
    view: &mut View<'_>,
    scene: &mut Scene,
    playing: &Playing,
    is_lit: bool,
) {
    let play = &playing.play;
    let eye = playing.eye();
    let mut camera = Camera {
        yaw_radians: -play.yaw_degrees.to_radians(),
        pitch_radians: playing.pitch_radians,
        distance: 8.0,
        ..Camera::default()
    };
    camera.pivot += to_view(eye) - camera.eye();

    let mut view3d = View3d::fixed(ui, "Play viewport", camera);
    let entities = scene
        .markers()
        .filter_map(|marker| Some(&**scene.item(marker.id)?));
    view3d.lighting = is_lit.then(|| Lighting::of(view.files, entities, eye));
    view3d.clock_secs = play.steps as f32 / play.level().player.steps_per_second;
    let mut batches = scene.batches(&[], Vec3::ONE, &view3d.lens);
    batches.retain(|batch| batch.pass != Pass::Hidden);
    view3d.draw(ui, batches, None, false);

    let mut icons = overlay::icons(&view3d, scene);
    icons.retain(|icon| {
        let is_taken = play.visit.taken.contains_key(&icon.marker.id);
        icon.marker.kind == Kind::Pickup && !icon.is_behind_wall && !is_taken
    });
    overlay::paint_icons(ui, &view3d, scene, &icons, &[]);
    paint_status(ui, &view3d, play);
    view3d.hint(ui, steering::hint(play));
    steering::steer(ui, view, &view3d, play);
}

/// Objectives, health and messages.
pub(super) fn paint_status(ui: &Ui, view3d: &View3d, play: &Play) {
    paint_progress(ui, view3d, play);
    paint_messages(ui, view3d, play);
}

fn paint_progress(ui: &Ui, view3d: &View3d, play: &Play) {
    let tokens = tokens(ui);
    let mut corner = view3d.response.rect.left_top() + vec2(8.0, 8.0);
    let mut add_line = |text: String, color| {
        let plate = view3d.caption(ui, corner, Align2::LEFT_TOP, &text, color);
        corner.y = plate.bottom() + 3.0;
    };

    add_line(format!("Health {:.0}", play.health()), tokens.text);
    for objective in &play.objectives {
        let text = format!(
            "{}: {} of {}",
            objective.id, objective.progress, objective.count
        );
        let color = if objective.is_complete() {
            tokens.good
        } else {
            tokens.text
        };
        add_line(text, color);
    }
}

fn paint_messages(ui: &Ui, view3d: &View3d, play: &Play) {
    let tokens = tokens(ui);
    let painter = &view3d.painter;
    let rect = view3d.response.rect;
    let mut at = rect.center() + vec2(0.0, rect.height() * 0.2);
    let mut add_message = |text: String, color| {
        let galley = painter.layout(text.clone(), theme::strong(15.0), color, rect.width() * 0.7);
        let plate = Align2::CENTER_TOP.anchor_size(at, galley.size() + vec2(20.0, 10.0));
        painter.rect_filled(plate, theme::RADIUS, tokens.chrome.gamma_multiply(0.85));
        painter.galley(plate.min + vec2(10.0, 5.0), galley, color);
        let spot = ui.interact(plate, ui.id().with(at.y as i32), egui::Sense::hover());
        widgets::name(&spot, text);
        at.y = plate.bottom() + 4.0;
    };

    for message in play.messages() {
        add_message(message.to_owned(), tokens.text);
    }
    if let Some(ending) = &play.ending {
        add_message(widgets::sentence(ending), tokens.error);
    }
}
