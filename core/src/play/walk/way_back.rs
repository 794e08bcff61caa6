//! The return trip of a two-way portal, which both the play and the route search must know of.

use glam::Vec3;

use crate::base::space::Bounds;

/// It comes to life once the eye has been this far from its centre.
const WAKING_DISTANCE: f32 = 3.5;
const SIZE: Vec3 = Vec3::splat(3.0);

/// The portal that a two-way one leaves at its arrival point.
#[derive(Clone, Copy, Debug)]
pub struct WayBack {
    centre: Vec3,
    is_live: bool,
}

impl WayBack {
    pub fn at(centre: Vec3) -> Self {
        Self {
            centre,
            is_live: false,
        }
    }

    /// It comes to life once the player has gone some way off.
    pub fn is_taken(&mut self, eye: Vec3, body: Bounds) -> bool {
        self.is_live |= eye.distance(self.centre) > WAKING_DISTANCE;
        self.is_live && Bounds::centred(self.centre, SIZE).touches(body)
    }
}
