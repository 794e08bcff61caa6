//! The keys and the pointer, as the player's steering. Space and Esc arrive as commands.

use egui::{Key, PointerButton, Ui};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::session::Session;
use crate::view3d::View3d;
use crate::{View, keys, widgets};

#[derive(Default)]
pub(super) struct Keys {
    /// A dodge is a press of Shift, so holding it dodges once.
    was_shift_down: bool,
}

pub(super) fn hint(session: &Session) -> &'static str {
    if session.is_played_by_hand() {
        "WASD runs · Space jumps · Shift dodges · Enter strikes · Esc pauses"
    } else if session.is_running {
        "Any move of yours takes over · Space pauses"
    } else if session.is_replaying() {
        "Space replays · Comma and period step · Any move takes over"
    } else {
        "Space fights · Comma and period step"
    }
}

impl Keys {
    pub fn steer(&mut self, ui: &mut Ui, view: &View<'_>, view3d: &View3d, session: &mut Session) {
        let modifiers = ui.input(|input| input.modifiers);
        // A tap can begin and end within one frame.
        let is_tapped =
            ui.input(|it| it.key_pressed(Key::ShiftLeft) || it.key_pressed(Key::ShiftRight));
        let is_shift_pressed = (modifiers.shift || is_tapped) && !self.was_shift_down;
        self.was_shift_down = modifiers.shift;
        session.goal = pointer_goal(ui, view3d);
        session.moves.direction = Vec2::ZERO;

        let is_typing = ui.text_edit_focused() || crate::source_has_focus(ui);
        let moves_camera = ui.input(|it| it.pointer.secondary_down() || it.pointer.middle_down());
        if !view.is_focused() || is_typing || moves_camera || modifiers.command || modifiers.alt {
            return;
        }
        session.moves.direction = direction(ui, view3d);
        if session.is_running {
            session.moves.dodges |= is_shift_pressed;
            session.moves.strikes |= ui.input(|input| input.key_pressed(Key::Enter));
            widgets::take_keyboard(ui);
        }
    }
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

/// The way along the ground that the keys point, as the camera sees it.
fn direction(ui: &Ui, view3d: &View3d) -> Vec2 {
    let held = |places: [Key; 2]| f32::from(places.iter().any(|&place| keys::is_held(ui, place)));
    let rightward = held([Key::D, Key::ArrowRight]) - held([Key::A, Key::ArrowLeft]);
    let forward = held([Key::W, Key::ArrowUp]) - held([Key::S, Key::ArrowDown]);
    let camera_right = view3d.lens.view.row(0).truncate();
    let right = camera_right.xz().normalize_or(Vec2::X);
    right * rightward - right.perp() * forward
}
