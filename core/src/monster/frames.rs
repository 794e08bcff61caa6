//! The transforms that a monster's positions and angles stand for.

use glam::{EulerRot, Mat4, Quat, Vec3, vec3};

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

/// Of all the angles that give `rotation`, those nearest to `near`, so that keys do not flip.
pub(crate) fn degrees_near(rotation: Quat, near: Vec3) -> Vec3 {
    let rotation = rotation.normalize();
    let (y, z, x) = rotation.to_euler(EulerRot::YZX);
    let mut first = vec3(x, y, z).map(f32::to_degrees);
    // At a quarter turn about Z the other two axes fall together, so X can stay as it is.
    if first.z.abs() > 89.92 {
        first = vec3(near.x, 0.0, 90_f32.copysign(first.z));
        let about_y = rotation * rotation_of(first).inverse();
        first.y = (2.0 * about_y.y.atan2(about_y.w)).to_degrees();
    }
    // Every rotation has a second set of angles, and whole turns can be added to either.
    let second = vec3(first.x + 180.0, first.y + 180.0, 180.0 - first.z);
    let with_whole_turns = |angles: Vec3| angles + ((near - angles) / 360.0).round() * 360.0;

    let a = with_whole_turns(first);
    let b = with_whole_turns(second);
    if a.distance(near) <= b.distance(near) {
        a
    } else {
        b
    }
}
