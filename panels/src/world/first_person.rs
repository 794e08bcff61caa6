//! The world as the player sees it.

use egui::{Align2, Ui, vec2};
use glam::Vec3;
use ozforge_core::ozone::World;
use ozforge_core::ozone::scenery::Activity;
use ozforge_core::play::{Mood, Npc, Play};
use ozforge_core::preview::Pending;
use ozforge_core::space::to_view;
use ozforge_viewport::world::{Actor, Cast, Scene, flare_batch};
use ozforge_viewport::{Camera, GAME_FIELD_OF_VIEW, Pass};

use super::stage::Stage;
use super::tools::Tools;
use super::viewport::WorldViewport;
use super::{overlay, steering};
use crate::state::Playing;
use crate::theme::{self, tokens};
use crate::view3d::View3d;
use crate::{View, widgets};

/// What scripts have spawned, as lines to lay over the world.
pub(super) fn spawned(play: &Play) -> Pending {
    Pending::Items(play.visit.spawned.clone())
}

pub(super) fn clock_secs(play: &Play) -> f32 {
    play.steps as f32 / play.level().player.steps_per_second
}

pub(super) fn cast(play: &Play) -> Cast {
    let actor = |npc: &Npc| Actor {
        feet: npc.body.feet,
        facing: npc.facing,
        activity: match npc.mood {
            Mood::Idle => Activity::Idle,
            Mood::Patrol => Activity::Patrol,
            Mood::Chase => Activity::Chase,
            Mood::Return => Activity::Return,
            Mood::Defeated => Activity::Death,
        },
        activity_secs: npc.mood_secs,
    };
    Cast {
        actors: play
            .visit
            .npcs
            .iter()
            .map(|npc| (npc.id, actor(npc)))
            .collect(),
        taken: play.visit.taken.keys().copied().collect(),
    }
}

fn camera_of(playing: &Playing) -> Camera {
    let mut camera = Camera {
        yaw_radians: -playing.play.yaw_degrees.to_radians(),
        pitch_radians: playing.pitch_radians,
        distance: 8.0,
        ..Camera::default()
    };
    camera.pivot += to_view(playing.eye()) - camera.eye();
    camera
}

impl WorldViewport {
    pub(super) fn show_play(
        &mut self,
        ui: &mut Ui,
        view: &mut View<'_>,
        tools: &Tools,
        world: &World,
        scene: &mut Scene,
        playing: &Playing,
    ) {
        let play = &playing.play;
        let camera = camera_of(playing);
        let mut view3d = View3d::fixed(ui, "Play viewport", camera);
        let lens = camera.lens_of(GAME_FIELD_OF_VIEW, view3d.lens.size);
        view3d.lens = lens;
        view3d.clock_secs = clock_secs(play);
        view3d.is_graded = tools.is_graded;

        let shows_marks = tools.shows_marks_in_play;
        let mut batches = scene.batches(&[], Vec3::ONE, &lens);
        batches
            .retain(|batch| !batch.pass.is_mark() || (shows_marks && batch.pass != Pass::Hidden));
        if let Some(mut lighting) = self.lights.seen_through(&lens, view3d.clock_secs) {
            play.atmosphere().apply_to(&mut lighting);
            batches.extend(flare_batch(&lighting.flares, &lens));
            view3d.lighting = tools.is_play_lit.then_some(lighting);
        }
        view3d.draw(ui, batches, None, false);

        if shows_marks {
            view3d.keep_labels_apart();
            let mut icons = overlay::icons(&view3d, scene, &[]);
            icons
                .retain(|icon| !icon.is_behind_wall && !scene.cast.taken.contains(&icon.marker.id));
            let stage = Stage {
                file: play.visit.file,
                world,
                scene,
                view3d: &view3d,
                icons: &icons,
                selected: &[],
            };
            paint_marks(ui, view, tools, &stage);
        }
        paint_status(ui, &view3d, play);
        view3d.hint(ui, steering::hint(playing));
        steering::steer(ui, view, &view3d, play);
    }
}

fn paint_marks(ui: &Ui, view: &View<'_>, tools: &Tools, stage: &Stage<'_>) {
    stage.paint_guides(ui, view);
    if let Some(proved) = tools.shown_proof(view, stage.file) {
        stage.paint_routes(ui, &proved.proof);
        stage.paint_route_marks(ui, &proved.proof);
    }
    overlay::paint_icons(ui, stage.view3d, stage.scene, stage.icons, &[]);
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
        let plate = view3d.pinned_tag(ui, corner, Align2::LEFT_TOP, &text, color);
        view3d.name(ui, plate, &text);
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
