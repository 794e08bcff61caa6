//! The bits of a brush's `flags` that the editor acts on.

pub const BACKDROP: i32 = 8;
pub const COLLISION_ONLY: i32 = 16;
/// Collision-only or invisible.
pub const UNDRAWN: i32 = COLLISION_ONLY | 32;
pub const MASKED: i32 = 64;
pub(crate) const TRANSLUCENT: i32 = 128;
pub const MULTIPLY: i32 = 512;
/// Translucent, blended or multiplied.
pub const SEE_THROUGH: i32 = TRANSLUCENT | 256 | MULTIPLY;
pub const TWO_SIDED: i32 = 1024;
pub const UNLIT: i32 = 2048;
pub const AMBIENT_ONLY: i32 = 4096;
pub const GLOW: i32 = 16384;
pub const SKY_WINDOW: i32 = 32768;
pub const PAN_U: i32 = 262_144;
pub const PAN_V: i32 = 524_288;
/// No fog, or blended without it.
pub const FOGLESS: i32 = 67_108_864 | 256;
pub const NO_COLLISION: i32 = 268_435_456;
