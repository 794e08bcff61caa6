//! The monster, fighting a dummy that the person steers.

use std::sync::Arc;

use egui::{Align2, Color32, Key, PointerButton, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icon;
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};
use ozforge_core::monster::arena::{Arena, Steering};
use ozforge_core::monster::{Layer, Tier, VolumeShape};
use ozforge_viewport::monster::{Bodies, fill};
use ozforge_viewport::{Batch, Camera, Geometry, Look, Pass, Vertex};

use super::{staging, translucent};
use crate::state::Stage;
use crate::theme::{hue, tokens};
use crate::view3d::View3d;
use crate::widgets::{self, Row};
use crate::{Command, View, kind_icons};

/// A bout goes on for this long after a kill, so that the fall can be seen.
const AFTERMATH_MICROS: u64 = 2_000_000;
/// How long the dummy changes colour for when it is hit.
const FLASH_MICROS: u64 = 300_000;
/// After a slower frame, the bout falls behind instead of catching up.
const MAX_FRAME_SECS: f32 = 0.25;
/// How strongly the dummy is steered for each metre between it and the pointer.
const STEERING_PER_METRE: f32 = 4.0;

#[derive(Default)]
pub struct ArenaPanel {
    arena: Option<Arena>,
    camera: Option<Camera>,
    bodies: Bodies,
    volumes: Geometry,
    is_running: bool,
    pending: Pending,
}

/// What has gathered since the last step.
#[derive(Default)]
struct Pending {
    secs: f32,
    strikes: bool,
}

/// Which of the toolbar's buttons were clicked in this frame.
#[derive(Default)]
struct Clicks {
    fight_or_pause: bool,
    restart: bool,
    strike: bool,
}

fn secs(micros: u64) -> String {
    format!("{:.2} s", micros as f64 / 1e6)
}

impl ArenaPanel {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some(stage) = super::stage_or_notice(ui, view) else {
            return;
        };
        let is_over = self.arena.as_ref().is_some_and(is_over);
        let clicks = toolbar(ui, view, self.is_running);
        if is_over {
            self.is_running = false;
        }
        if clicks.fight_or_pause {
            self.is_running = !self.is_running;
        }

        // An edit to the monster starts a fresh bout.
        let is_current = |arena: &Arena| Arc::ptr_eq(arena.rig.monster(), stage.monster());
        let restarts = clicks.restart || (clicks.fight_or_pause && is_over);
        if restarts || !self.arena.as_ref().is_some_and(is_current) {
            self.arena = None;
        }
        let arena = self
            .arena
            .get_or_insert_with(|| Arena::new(&stage.rig, view.files.settings()));

        let whole = ui.available_rect_before_wrap();
        let record_width = (whole.width() * 0.3).min(250.0);
        let (left, right) = whole.split_left_right_at_x(whole.right() - record_width);
        record(&mut ui.new_child(UiBuilder::new().max_rect(right)), arena);

        let ui = &mut ui.new_child(UiBuilder::new().max_rect(left));
        let camera = self.camera.get_or_insert(Camera {
            yaw_radians: -1.2,
            pitch_radians: 0.55,
            distance: 12.0,
            ..Camera::default()
        });
        camera.pivot = arena.position.midpoint(arena.dummy_at).extend(1.0).xzy();
        let mut view3d = View3d::new(ui, "Arena viewport", camera, |_| None);
        view3d.floor = Some(staging::floor(ui, &view3d, camera.pivot));

        let mut batches = self.bodies.batches(&arena.rig, Tier::Near, Vec3::ZERO);
        for batch in &mut batches {
            batch.place = arena.frame();
        }
        self.volumes.pages = vec![volume_vertices(arena, stage).into()];
        let look = Look {
            glow: 0.5,
            ..Look::default()
        };
        batches.push(Batch::new(&self.volumes, Pass::Glass, look));
        view3d.draw(ui, batches, None, false);
        paint_status(ui, &view3d, arena);
        view3d.hint(
            ui,
            "Hold the button on the ground, or use the arrows, to steer the dummy · Enter strikes",
        );

        if self.is_running {
            self.pending.strikes |= clicks.strike;
            advance(ui, view, &view3d, arena, &mut self.pending);
        }
    }
}

fn is_over(arena: &Arena) -> bool {
    let mut kills = arena.kills.iter().flatten();
    kills.any(|&at| arena.micros > at + AFTERMATH_MICROS)
}

fn toolbar(ui: &mut Ui, view: &mut View<'_>, is_running: bool) -> Clicks {
    let mut clicks = Clicks::default();
    widgets::toolbar(ui, |bar| {
        bar.group(|ui| {
            let (glyph, text) = if is_running {
                (icon::PAUSE, "Pause")
            } else {
                (icon::PLAY, "Fight")
            };
            clicks.fight_or_pause = widgets::toggle_button(ui, glyph, text, is_running).clicked();
            let glyph = icon::ARROW_COUNTER_CLOCKWISE;
            clicks.restart = widgets::toggle_button(ui, glyph, "Restart", false).clicked();
        });
        bar.group(|ui| {
            clicks.strike = widgets::toggle_button(ui, icon::SWORD, "Strike", false).clicked();
            widgets::command_button(ui, view, Command::ProjectSettings, "Dummy", false);
        });
    });
    clicks
}

/// The attack volumes that are live, and the dummy.
fn volume_vertices(arena: &Arena, stage: &Stage) -> Vec<Vertex> {
    let mut vertices = Vec::new();
    let (_, attack_color) = kind_icons::of_layer(Layer::Attack);
    let color = translucent(attack_color, 150);
    for (frame, shape) in arena.projectiles() {
        fill(frame, shape, color, &mut vertices);
    }
    for volume in super::held_contacts(&arena.rig) {
        for (frame, shape) in arena.rig.placed(volume) {
            fill(arena.frame() * frame, shape, color, &mut vertices);
        }
    }

    let last_blow_on_dummy = arena.blows.iter().rfind(|blow| blow.action.is_some());
    let is_struck = last_blow_on_dummy.is_some_and(|it| arena.micros < it.micros + FLASH_MICROS);
    let color = translucent(if is_struck { hue::VERMILION } else { hue::SKY }, 110);
    let size = stage.dummy.size;
    let (_, facing) = stage.dummy.frame_at(arena.dummy_at - arena.position);
    let centre = arena.dummy_at.extend(size.y / 2.0).xzy();
    let frame = Mat4::from_rotation_translation(facing, centre);
    fill(frame, VolumeShape::Box { size }, color, &mut vertices);
    vertices
}

/// Takes as many steps as the time that has passed allows, steered by the pointer or the keys.
fn advance(
    ui: &mut Ui,
    view: &View<'_>,
    view3d: &View3d,
    arena: &mut Arena,
    pending: &mut Pending,
) {
    let has_keys = view.is_focused() && !ui.text_edit_focused() && !crate::source_has_focus(ui);
    let goal = pointer_goal(ui, view3d);
    let mut arrows = Vec2::ZERO;
    if has_keys {
        arrows = arrow_direction(ui, view3d);
        pending.strikes |= ui.input(|input| input.key_pressed(Key::Enter));
        widgets::take_keyboard(ui);
    }

    let settings = view.files.settings();
    let step_secs = 1.0 / settings.player.steps_per_second;
    pending.secs += ui.input(|input| input.unstable_dt).min(MAX_FRAME_SECS);
    while pending.secs >= step_secs {
        let direction = match goal {
            Some(goal) => (goal - arena.dummy_at) * STEERING_PER_METRE,
            None => arrows,
        };
        let strikes = pending.strikes;
        arena.step(settings, Steering { direction, strikes });
        pending.secs -= step_secs;
        pending.strikes = false;
    }
    ui.request_repaint();
}

/// The point on the ground where the button is held.
fn pointer_goal(ui: &Ui, view3d: &View3d) -> Option<Vec2> {
    let is_held = view3d.response.is_pointer_button_down_on()
        && ui.input(|it| it.pointer.button_down(PointerButton::Primary) && !it.modifiers.alt);
    if !is_held {
        return None;
    }
    let pointer = view3d.response.interact_pointer_pos()?;
    Some(view3d.ray(pointer).meet_plane(Vec3::ZERO, Vec3::Y)?.xz())
}

/// The way along the ground that the arrow keys point, as the camera sees it.
fn arrow_direction(ui: &Ui, view3d: &View3d) -> Vec2 {
    let is_down = |key| ui.input(|input| input.key_down(key));
    let axis = |more, less| match (is_down(more), is_down(less)) {
        (true, false) => 1.0,
        (false, true) => -1.0,
        _ => 0.0,
    };
    let camera_right = view3d.lens.view.row(0).truncate();
    let right = camera_right.xz().normalize_or(Vec2::X);
    right * axis(Key::ArrowRight, Key::ArrowLeft)
        - right.perp() * axis(Key::ArrowUp, Key::ArrowDown)
}

fn paint_status(ui: &Ui, view3d: &View3d, arena: &Arena) {
    let tokens = tokens(ui);
    let mut corner = view3d.response.rect.left_top() + vec2(8.0, 8.0);
    let mut line = |text: String, color: Color32| {
        let rect = view3d.caption(ui, corner, Align2::LEFT_TOP, &text, color);
        corner.y = rect.bottom() + 3.0;
    };

    let monster = format!(
        "{} · health {} · posture damage {} of {}",
        arena.state().name(),
        arena.health.max(0.0),
        arena.strain,
        arena.rig.monster().definition.stats.posture
    );
    line(monster, tokens.text);
    let dummy = format!("Dummy · health {}", arena.dummy_health.max(0.0));
    line(dummy, tokens.text);
    for (kill, whom) in arena.kills.into_iter().zip(["the monster", "the dummy"]) {
        if let Some(at) = kill {
            line(format!("Time to kill {whom}: {}", secs(at)), tokens.accent);
        }
    }
}

/// The hits above, and the states below, each with the latest first.
fn record(ui: &mut Ui, arena: &Arena) {
    let (top, bottom) = ui.max_rect().split_top_bottom_at_fraction(0.45);
    let hits = &mut ui.new_child(UiBuilder::new().max_rect(top));
    widgets::strip(hits, |ui| ui.label("Hits and misses"));
    let landed = arena.blows.iter().map(|blow| (blow, true));
    let mut blows: Vec<_> = landed
        .chain(arena.misses.iter().map(|it| (it, false)))
        .collect();
    blows.sort_by_key(|(blow, _)| std::cmp::Reverse(blow.micros));
    widgets::rows(hits, "hits", blows.len(), None, |ui, index| {
        let (blow, has_landed) = blows[index];
        let (who, detail, color) = match &blow.action {
            Some((attack, action)) => (attack.as_str(), action.as_str(), hue::VERMILION),
            None => ("Dummy", "", hue::SKY),
        };
        let (text, color) = if has_landed {
            (format!("{who} for {}", blow.damage), color)
        } else {
            (format!("{who} misses"), hue::GREY)
        };
        Row {
            text: &text,
            detail,
            trailing: &secs(blow.micros),
            icon: Some((icon::SWORD, color)),
            ..Row::default()
        }
        .show(ui);
    });

    let states = &mut ui.new_child(UiBuilder::new().max_rect(bottom));
    widgets::strip(states, |ui| ui.label("States"));
    widgets::rows(states, "states", arena.history.len(), None, |ui, index| {
        let (since, state) = arena.history[arena.history.len() - 1 - index];
        Row {
            text: state.name(),
            trailing: &secs(since),
            icon: Some((icon::CIRCLE, kind_icons::of_state(state))),
            ..Row::default()
        }
        .show(ui);
    });
}
