//! The transforms that a monster's positions and angles stand for.

use glam::{EulerRot, Mat4, Quat, Vec3};

/// The rotation by these degrees about X, then Z, then Y.
pub fn rotation_of(degrees: Vec3) -> Quat {
    Quat::from_euler(
        EulerRot::YZX,
        degrees.y.to_radians(),
        degrees.z.to_radians(),
        degrees.x.to_radians(),
    )
}

pub(crate) fn frame(position: Vec3, degrees: Vec3) -> Mat4 {
    Mat4::from_rotation_translation(rotation_of(degrees), position)
}
