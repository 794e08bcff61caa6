//! The keys and the pointer that play a world.

use egui::{Key, Ui, vec2};
use glam::Vec2;
use ozforge_core::play::Play;
use ozforge_core::space::to_file;

use crate::state::{Change, Driver, Playing, Steering};
use crate::view3d::{View3d, key_axis};
use crate::{View, keys, widgets};

const DEGREES_PER_POINT: f32 = 0.22;
const TURN_DEGREES_PER_SECOND: f32 = 130.0;

pub(super) fn hint(playing: &Playing) -> &'static str {
    match playing.driver {
        Driver::Guide(_) => "Watching the walk that the proof found · WASD takes over · Esc pauses",
        Driver::Nobody => "The walk ends here · WASD takes over · Shift+F5 stops",
        Driver::Person => keys_hint(&playing.play),
    }
}

fn keys_hint(play: &Play) -> &'static str {
    if play.body.is_on_ladder {
        "W climbs and S descends. Both still walk, so keep turning: touching a wall stops the climb · Esc pauses"
    } else if play.body.is_held && play.body.is_grounded {
        "A player who stands while touching water can neither jump nor swim · WASD walks · Esc pauses"
    } else if play.body.is_held {
        "Each press of Space is a stroke · WASD swims · Esc pauses"
    } else {
        "WASD walks · drag or arrows look · Space jumps · Shift sprints · C crouches · click an NPC · Esc pauses"
    }
}

pub(super) fn steer(ui: &Ui, view: &mut View<'_>, view3d: &View3d, play: &Play) {
    let response = &view3d.response;
    let player = play.level().player;
    let has_keys = !ui.text_edit_focused()
        && !crate::source_has_focus(ui)
        && ui.memory(|it| it.top_modal_layer().is_none());
    let held = |key| has_keys && keys::is_held(ui, key);
    let axis = |more, less| {
        if has_keys {
            key_axis(ui, more, less)
        } else {
            0.0
        }
    };
    if has_keys {
        // Or Space would press the button that started the play, and the arrows would move the focus.
        widgets::take_keyboard(ui);
    }

    let secs = ui.input(|input| input.unstable_dt);
    let sprints = ui.input(|input| input.modifiers.shift);
    let pace = if held(Key::C) {
        player.crouch
    } else if sprints {
        player.sprint
    } else {
        1.0
    };
    let speed = player.walk * pace;
    let forward = axis(Key::W, Key::S);
    let direction: Vec2 = play.facing() * forward + play.facing().perp() * axis(Key::D, Key::A);

    let arrows = vec2(
        axis(Key::ArrowRight, Key::ArrowLeft),
        axis(Key::ArrowDown, Key::ArrowUp),
    );
    let look = response.drag_delta() * DEGREES_PER_POINT
        + arrows * TURN_DEGREES_PER_SECOND * secs.min(0.1);
    let shot = view3d.click().map(|at| to_file(view3d.ray(at).direction));

    view.change(Change::SteerPlay(Steering {
        velocity: direction.normalize_or_zero() * speed,
        forward,
        jumps: held(Key::Space),
        crouches: held(Key::C),
        turn_degrees: look.x,
        tilt_degrees: look.y,
        shot,
        secs,
        pauses: held(Key::Escape),
    }));
}
