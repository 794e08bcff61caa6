//! The monster, fighting a dummy that the person steers.

use std::sync::Arc;

use egui::{Align2, Key, PointerButton, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icon;
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};
use ozforge_core::monster::arena::{Arena, Steering};
use ozforge_core::monster::{Layer, Tier, VolumeShape};
use ozforge_viewport::monster::{Bodies, fill};
use ozforge_viewport::{Batch, Camera, Geometry, Look, Pass};

use crate::theme::{AXES, hue, tokens};
use crate::view3d::View3d;
use crate::widgets::{self, Row};
use crate::{Command, View, kind_icons};

#[derive(Default)]
pub struct ArenaPanel {
    arena: Option<Arena>,
    camera: Option<Camera>,
    bodies: Bodies,
    volumes: Geometry,
    is_running: bool,
    /// Time that has passed since the last step, and whether a blow was asked for in it.
    spare: (f32, bool),
}

fn secs(micros: u64) -> String {
    format!("{:.2} s", micros as f64 / 1e6)
}

impl ArenaPanel {
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let Some(stage) = super::stage_or_notice(ui, view) else {
            return;
        };
        let settings = view.files.settings();
        let is_over = self.arena.as_ref().is_some_and(|arena| {
            arena
                .kills
                .iter()
                .flatten()
                .any(|&at| arena.micros > at + 2_000_000)
        });
        let mut toggles = false;
        let mut restarts = false;
        let mut strikes = false;
        widgets::toolbar(ui, |bar| {
            bar.group(|ui| {
                let (glyph, text) = if self.is_running {
                    (icon::PAUSE, "Pause")
                } else {
                    (icon::PLAY, "Fight")
                };
                toggles = widgets::toggle_button(ui, glyph, text, self.is_running).clicked();
                restarts =
                    widgets::toggle_button(ui, icon::ARROW_COUNTER_CLOCKWISE, "Restart", false)
                        .clicked();
            });
            bar.group(|ui| {
                strikes = widgets::toggle_button(ui, icon::SWORD, "Strike", false).clicked();
                widgets::command_button(ui, view, Command::ProjectSettings, "Dummy", false);
            });
        });
        self.is_running = (self.is_running && !is_over) != toggles;
        restarts |= toggles && is_over;

        // An edit to the monster starts a fresh bout.
        self.arena
            .take_if(|arena| restarts || !Arc::ptr_eq(arena.rig.monster(), stage.monster()));
        let arena = self
            .arena
            .get_or_insert_with(|| Arena::new(&stage.rig, settings));
        let whole = ui.available_rect_before_wrap();
        let (left, right) =
            whole.split_left_right_at_x(whole.right() - (whole.width() * 0.3).min(250.0));
        record(&mut ui.new_child(UiBuilder::new().max_rect(right)), arena);

        let ui = &mut ui.new_child(UiBuilder::new().max_rect(left));
        let camera = self.camera.get_or_insert(Camera {
            yaw_radians: -1.2,
            pitch_radians: 0.55,
            distance: 12.0,
            ..Camera::default()
        });
        camera.pivot = arena.position.midpoint(arena.dummy_at).extend(1.0).xzy();
        let view3d = View3d::new(ui, "Arena viewport", camera, |_| None);
        let mut batches = self.bodies.batches(&arena.rig, Tier::Near, Vec3::ZERO);
        for batch in &mut batches {
            batch.place = arena.frame();
        }
        let (mut vertices, rgba) = (Vec::new(), |color: egui::Color32, alpha| {
            [color.r(), color.g(), color.b(), alpha]
        });
        for (frame, shape) in arena
            .rig
            .attack_volumes()
            .filter(|volume| volume.enabled)
            .flat_map(|volume| arena.rig.placed(volume))
        {
            fill(
                arena.frame() * frame,
                shape,
                rgba(kind_icons::of_layer(Layer::Attack).1, 150),
                &mut vertices,
            );
        }
        let is_struck = arena
            .blows
            .iter()
            .rfind(|blow| blow.action.is_some())
            .is_some_and(|blow| arena.micros < blow.micros + 300_000);
        let (size, (_, facing)) = (
            stage.dummy.size,
            stage.dummy.frame_at(arena.dummy_at - arena.position),
        );
        let dummy =
            Mat4::from_rotation_translation(facing, arena.dummy_at.extend(size.y / 2.0).xzy());
        fill(
            dummy,
            VolumeShape::Box { size },
            rgba(if is_struck { hue::VERMILION } else { hue::SKY }, 110),
            &mut vertices,
        );
        self.volumes.pages = vec![vertices.into()];
        batches.push(Batch::new(
            &self.volumes,
            Pass::Glass,
            Look {
                glow: 0.5,
                ..Look::default()
            },
        ));
        view3d.draw(ui, batches, Some(view3d.grid(ui, 1.0, 70.0, AXES)), false);
        paint_status(ui, &view3d, arena);
        view3d.hint(
            ui,
            "Hold the button on the ground, or use the arrows, to steer the dummy · Enter strikes",
        );

        let has_keys = self.is_running
            && view.is_focused()
            && !ui.text_edit_focused()
            && !crate::source_has_focus(ui);
        let axis = |more, less| {
            ui.input(|input| {
                f32::from(has_keys && input.key_down(more))
                    - f32::from(has_keys && input.key_down(less))
            })
        };
        let right = view3d
            .lens
            .view
            .row(0)
            .truncate()
            .xz()
            .normalize_or(Vec2::X);
        let is_led = view3d.response.is_pointer_button_down_on()
            && ui.input(|it| it.pointer.button_down(PointerButton::Primary) && !it.modifiers.alt);
        let goal = view3d
            .response
            .interact_pointer_pos()
            .filter(|_| is_led)
            .and_then(|at| view3d.ray(at).meet_plane(Vec3::ZERO, Vec3::Y));
        let keys = right * axis(Key::ArrowRight, Key::ArrowLeft)
            - right.perp() * axis(Key::ArrowUp, Key::ArrowDown);
        strikes |= has_keys && ui.input(|input| input.key_pressed(Key::Enter));
        if self.is_running {
            if has_keys {
                widgets::take_keyboard(ui);
            }
            self.spare = (
                self.spare.0 + ui.input(|input| input.unstable_dt).min(0.25),
                self.spare.1 || strikes,
            );
            while self.spare.0 >= 1.0 / settings.player.steps_per_second {
                self.spare.0 -= 1.0 / settings.player.steps_per_second;
                let direction = goal.map_or(keys, |goal| (goal.xz() - arena.dummy_at) * 4.0);
                arena.step(
                    settings,
                    Steering {
                        direction,
                        strikes: std::mem::take(&mut self.spare.1),
                    },
                );
            }
            ui.request_repaint();
        }
    }
}

fn paint_status(ui: &Ui, view3d: &View3d, arena: &Arena) {
    let definition = &arena.rig.monster().definition;
    let tokens = tokens(ui);
    let stats = definition.stats;
    let mut corner = view3d.response.rect.left_top() + vec2(8.0, 8.0);
    let own = format!(
        "{} · health {} · posture damage {} of {}",
        arena.state().name(),
        arena.health.max(0.0),
        arena.strain,
        stats.posture
    );
    let lines = [
        (own, tokens.text),
        (
            format!("Dummy · health {}", arena.dummy_health.max(0.0)),
            tokens.text,
        ),
    ];
    let kills = arena
        .kills
        .iter()
        .zip(["the monster", "the dummy"])
        .filter_map(|(at, whom)| {
            Some((
                format!("Time to kill {whom}: {}", secs((*at)?)),
                tokens.accent,
            ))
        });
    for (text, color) in lines.into_iter().chain(kills) {
        corner.y = view3d
            .caption(ui, corner, Align2::LEFT_TOP, &text, color)
            .bottom()
            + 3.0;
    }
}

/// The hits above, and the states below, each with the latest first.
fn record(ui: &mut Ui, arena: &Arena) {
    let (top, bottom) = ui.max_rect().split_top_bottom_at_fraction(0.45);
    let hits = &mut ui.new_child(UiBuilder::new().max_rect(top));
    widgets::strip(hits, |ui| ui.label("Hits"));
    widgets::rows(hits, "hits", arena.blows.len(), None, |ui, index| {
        let blow = &arena.blows[arena.blows.len() - 1 - index];
        let (who, detail, color) = blow
            .action
            .as_ref()
            .map_or(("Dummy", "", hue::SKY), |(attack, action)| {
                (attack, action, hue::VERMILION)
            });
        let text = &format!("{who} for {}", blow.damage);
        Row {
            text,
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
