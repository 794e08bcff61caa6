//! The bits of a brush's `flags` that the editor acts on.

pub const BACKDROP: i32 = 8;
pub const COLLISION_ONLY: i32 = 16;
/// Collision-only or invisible.
pub const UNDRAWN: i32 = COLLISION_ONLY | 32;
/// Translucent, blended or multiplied.
pub const SEE_THROUGH: i32 = 128 | 256 | 512;
pub const GLOW: i32 = 16384;
pub const NO_COLLISION: i32 = 268_435_456;
