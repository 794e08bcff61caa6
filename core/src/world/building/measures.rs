//! The sizes that new things get, worked out from the player's.

use crate::format::settings::Player;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measures {
    /// Of walls, floors and ceilings.
    pub thickness: f32,
    pub door_width: f32,
    /// A player can jump under it.
    pub door_height: f32,
    /// A player can see out over it, and cannot walk out.
    pub sill_height: f32,
    /// Lower than the player. The game's own checker warns of any gap that one fits in and cannot jump in.
    pub window_height: f32,
    pub room_height: f32,
    /// Of corridors and stairs.
    pub passage_width: f32,
    /// The highest rise of a stair. The player's step itself would be at the mercy of rounding.
    pub riser: f32,
    /// The rise of a stair that need not meet a given height.
    pub easy_riser: f32,
    /// The least depth of a stair. The body must not touch the next but one.
    pub tread: f32,
}

fn up_to(step: f32, length: f32) -> f32 {
    (length / step - 1e-3).ceil() * step
}

impl Measures {
    pub fn of(player: Player) -> Self {
        let jump_rise = player.jump.powi(2) / (2.0 * player.gravity);
        let door_width = up_to(1.0, 2.0 * player.width);
        let door_height = up_to(0.5, player.height + jump_rise + 0.25);
        Self {
            thickness: 1.0,
            door_width,
            door_height,
            sill_height: up_to(0.5, player.step + 0.5),
            window_height: up_to(0.5, player.height - 0.6),
            room_height: up_to(1.0, door_height + 1.5),
            passage_width: door_width + 1.0,
            riser: player.step * 0.9,
            easy_riser: player.step * 0.75,
            tread: up_to(0.25, player.width / 2.0 + 0.25),
        }
    }
}
