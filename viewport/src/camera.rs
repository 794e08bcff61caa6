//! Where the eye is, and how points map to the screen. Space is right-handed, with Y up.

use glam::{Mat4, Quat, Vec2, Vec3, Vec4Swizzles, vec2};
use ozforge_core::space::Bounds;
use serde::{Deserialize, Serialize};

/// From top to bottom, in radians.
pub const FIELD_OF_VIEW: f32 = 50_f32.to_radians();
pub const GAME_FIELD_OF_VIEW: f32 = 60_f32.to_radians();
const MAX_PITCH: f32 = 89.5_f32.to_radians();
const RADIANS_PER_POINT: f32 = 0.005;
/// How far before and behind its pivot a flat view reaches.
const FLAT_DEPTH: f32 = 2500.0;
const DISTANCES: std::ops::RangeInclusive<f32> = 0.05..=50_000.0;
/// Turning the head is slower than orbiting, by this factor.
const LOOK_SPEED: f32 = 0.7;
/// The share of the view that framed bounds fill.
const FRAME_FILL: f32 = 0.98;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub origin: Vec3,
    /// Of length 1.
    pub direction: Vec3,
}

impl Ray {
    pub fn at(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// The same ray in a space that `convert` mirrors or turns.
    pub fn map(self, convert: impl Fn(Vec3) -> Vec3) -> Self {
        Self {
            origin: convert(self.origin),
            direction: convert(self.direction),
        }
    }

    /// `None` if the plane is behind the ray, or so nearly parallel to it that the point is unstable.
    pub fn meet_plane(self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let slope = self.direction.dot(normal);
        let distance = (point - self.origin).dot(normal) / slope;
        (slope.abs() > 0.01 && distance >= 0.0).then(|| self.at(distance))
    }

    /// How far from `point` along the unit `axis` the ray passes closest.
    pub fn along_line(self, point: Vec3, axis: Vec3) -> Option<f32> {
        let facing = self
            .direction
            .reject_from_normalized(axis)
            .try_normalize()?;
        Some((self.meet_plane(point, facing)? - point).dot(axis))
    }
}

/// Looks at `pivot` from `distance`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    pub pivot: Vec3,
    /// At 0 the eye is on the +Z side of the pivot.
    pub yaw_radians: f32,
    /// Above 0 the eye is higher than the pivot.
    pub pitch_radians: f32,
    pub distance: f32,
    /// Without perspective; `distance` then sets only the scale.
    pub is_flat: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            pivot: Vec3::ZERO,
            yaw_radians: 0.55,
            pitch_radians: 0.65,
            distance: 30.0,
            is_flat: false,
        }
    }
}

impl Camera {
    fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw_radians) * Quat::from_rotation_x(-self.pitch_radians)
    }

    pub fn eye(&self) -> Vec3 {
        self.pivot + self.rotation() * Vec3::Z * self.distance
    }

    pub fn orbit(&mut self, drag_points: Vec2) {
        self.yaw_radians -= drag_points.x * RADIANS_PER_POINT;
        self.pitch_radians =
            (self.pitch_radians + drag_points.y * RADIANS_PER_POINT).clamp(-MAX_PITCH, MAX_PITCH);
    }

    /// Turns the head; the eye stays where it is.
    pub fn look(&mut self, drag_points: Vec2) {
        let eye = self.eye();
        self.orbit(drag_points * LOOK_SPEED);
        self.pivot += eye - self.eye();
    }

    /// `step` is to the right, straight up and forward.
    pub fn fly(&mut self, step: Vec3) {
        self.pivot += self.rotation() * Vec3::new(step.x, 0.0, -step.z) + Vec3::Y * step.y;
    }

    /// Slides the view so that what is at the pivot's depth follows the drag.
    pub fn pan(&mut self, drag_points: Vec2, view_height: f32) {
        let per_point = 2.0 * self.distance * (FIELD_OF_VIEW / 2.0).tan() / view_height.max(1.0);
        self.pivot += self.rotation() * Vec3::new(-drag_points.x, drag_points.y, 0.0) * per_point;
    }

    /// Moves toward `point`, which stays where it is on screen, until `factor` of the way is left.
    pub fn zoom(&mut self, point: Vec3, factor: f32) {
        let eye = self.eye();
        let forward = self.rotation() * -Vec3::Z;
        let point = if self.is_flat {
            self.pivot + (point - self.pivot).reject_from(forward)
        } else {
            point
        };
        let depth = (point - eye).dot(forward).max(*DISTANCES.start());
        self.distance = (depth * factor).clamp(*DISTANCES.start(), *DISTANCES.end());
        self.pivot = point + (eye - point) * (self.distance / depth) + forward * self.distance;
    }

    /// Keeps the direction, and comes as close as shows all of `bounds` in a view of `size`.
    pub fn frame(&mut self, bounds: Bounds, size: Vec2) {
        let aspect = vec2(size.x / size.y.max(1.0), 1.0).max(Vec2::splat(0.1));
        let slopes = aspect * (FIELD_OF_VIEW / 2.0).tan() * FRAME_FILL;
        let distance_to_show = |corner: Vec3| {
            let seen = self.rotation().inverse() * (corner - bounds.centre());
            let distance = (seen.truncate().abs() / slopes).max_element();
            if self.is_flat {
                distance
            } else {
                seen.z + distance
            }
        };
        let distances = bounds.corners().into_iter().map(distance_to_show);
        let distance = distances.fold(*DISTANCES.start(), f32::max);

        self.pivot = bounds.centre();
        self.distance = distance.min(*DISTANCES.end());
    }

    pub fn lens(&self, size: Vec2) -> Lens {
        self.lens_of(FIELD_OF_VIEW, size)
    }

    /// A lens that sees `field_of_view` radians from top to bottom.
    pub fn lens_of(&self, field_of_view: f32, size: Vec2) -> Lens {
        use glam::camera::rh::proj::opengl::{orthographic, perspective};
        let size = size.max(Vec2::ONE);
        let near = (self.distance * 0.01).clamp(0.02, 2.0);

        let eye;
        let projection;
        if self.is_flat {
            let half = size / size.y * self.distance * (field_of_view / 2.0).tan();
            let pulled_back = Self {
                distance: FLAT_DEPTH,
                ..*self
            };
            eye = pulled_back.eye();
            projection = orthographic(-half.x, half.x, -half.y, half.y, 0.0, 2.0 * FLAT_DEPTH);
        } else {
            eye = self.eye();
            projection = perspective(field_of_view, size.x / size.y, near, near * 200_000.0);
        }

        let view = Mat4::from_rotation_translation(self.rotation(), eye).inverse();
        Lens {
            eye,
            view,
            projection,
            size,
            near,
            camera: *self,
        }
    }
}

/// A camera in a view of some size. Screen points are from the view's top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    pub eye: Vec3,
    pub view: Mat4,
    pub projection: Mat4,
    pub size: Vec2,
    pub camera: Camera,
    near: f32,
}

impl Lens {
    /// To the right of the view, up it, and into it.
    pub fn axes(&self) -> [Vec3; 3] {
        let [right, up, back] = [0, 1, 2].map(|row| self.view.row(row).truncate());
        [right, up, -back]
    }

    /// How far in front of the eye a point is.
    pub fn depth(&self, point: Vec3) -> f32 {
        -self.view.transform_point3(point).z
    }

    /// `None` behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let clip = self.projection * (self.view * point.extend(1.0));
        (clip.w >= self.near * 0.5)
            .then(|| (clip.xy() / clip.w * vec2(0.5, -0.5) + 0.5) * self.size)
    }

    /// Whether any of a ball may be in view.
    pub fn may_show(&self, centre: Vec3, radius: f32) -> bool {
        let seen = self.view.transform_point3(centre);
        let slopes = 1.0 / vec2(self.projection.x_axis.x, self.projection.y_axis.y);
        let reach = if self.camera.is_flat {
            slopes + radius
        } else {
            let secants = (1.0 + slopes * slopes).map(f32::sqrt);
            slopes * -seen.z + secants * radius
        };
        seen.truncate().abs().cmple(reach).all()
    }

    /// The part of a line that is in front of the camera.
    pub fn project_line(&self, a: Vec3, b: Vec3) -> Option<[Vec2; 2]> {
        let clipped = |end: Vec3, other: Vec3| {
            let depth = self.depth(end);
            let other_depth = self.depth(other);
            if depth >= self.near {
                Some(end)
            } else if other_depth > self.near {
                Some(end.lerp(other, (self.near - depth) / (other_depth - depth)))
            } else {
                None
            }
        };
        Some([self.project(clipped(a, b)?)?, self.project(clipped(b, a)?)?])
    }

    pub fn ray(&self, at: Vec2) -> Ray {
        let across = (at / self.size - 0.5) * vec2(2.0, -2.0)
            / vec2(self.projection.x_axis.x, self.projection.y_axis.y);
        let turn = |seen: Vec3| self.view.transpose().transform_vector3(seen);
        if self.camera.is_flat {
            Ray {
                origin: self.eye + turn(across.extend(0.0)),
                direction: turn(-Vec3::Z),
            }
        } else {
            Ray {
                origin: self.eye,
                direction: turn(across.extend(-1.0)).normalize(),
            }
        }
    }

    /// How long one screen point is at `point`.
    pub fn scale_at(&self, point: Vec3) -> f32 {
        let depth = if self.camera.is_flat {
            1.0
        } else {
            self.depth(point).max(self.near)
        };
        2.0 * depth / (self.projection.y_axis.y * self.size.y)
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;
    use ozforge_core::space::to_view;

    use super::*;

    const SIZE: Vec2 = vec2(800.0, 600.0);

    #[test]
    fn facing_a_worlds_plus_y_puts_plus_x_on_the_left() {
        let camera = Camera {
            yaw_radians: std::f32::consts::PI,
            pitch_radians: 0.0,
            ..Camera::default()
        };
        assert!(
            camera
                .lens(SIZE)
                .ray(SIZE / 2.0)
                .direction
                .abs_diff_eq(to_view(Vec3::Y), 1e-5)
        );
        let seen = camera
            .lens(SIZE)
            .project(to_view(vec3(5.0, 0.0, 3.0)))
            .unwrap();
        assert!(seen.x < 400.0 && seen.y < 300.0, "{seen}");
    }

    #[test]
    fn zooming_holds_the_point_under_the_cursor_and_looking_holds_the_eye() {
        let mut camera = Camera::default();
        let cursor = vec2(620.0, 410.0);
        let point = camera.lens(SIZE).ray(cursor).at(20.0);
        camera.zoom(point, 0.5);
        assert!(
            camera
                .lens(SIZE)
                .project(point)
                .unwrap()
                .abs_diff_eq(cursor, 0.05)
        );
        assert!((camera.eye().distance(point) - 10.0).abs() < 1e-3);
        let eye = camera.eye();
        camera.look(vec2(90.0, -40.0));
        assert!(camera.eye().abs_diff_eq(eye, 1e-4));
    }

    #[test]
    fn a_ball_is_left_out_only_if_none_of_it_is_in_view() {
        for is_flat in [false, true] {
            let camera = Camera {
                is_flat,
                ..Camera::default()
            };
            let lens = camera.lens(SIZE);
            let [right, up, _] = lens.axes();
            for (edge, outward) in [(vec2(800.0, 300.0), right), (vec2(400.0, 0.0), up)] {
                let on_edge = lens.ray(edge).at(40.0);
                assert!(lens.may_show(on_edge + outward * 1.9, 2.0));
                assert!(!lens.may_show(on_edge + outward * 2.5, 2.0));
            }
        }
        let lens = Camera::default().lens(SIZE);
        assert!(lens.may_show(lens.ray(SIZE / 2.0).at(-1.0), 2.0));
        assert!(!lens.may_show(lens.ray(SIZE / 2.0).at(-9.0), 2.0));
    }

    #[test]
    fn framing_shows_every_corner() {
        let mut camera = Camera::default();
        let bounds = Bounds::between(vec3(-90.0, 0.0, 5.0), vec3(40.0, 12.0, 70.0));
        camera.frame(bounds, SIZE);
        let seen = bounds
            .corners()
            .map(|corner| camera.lens(SIZE).project(corner).unwrap() / SIZE - 0.5);
        let widest = seen
            .iter()
            .map(|point| point.abs().max_element())
            .fold(0.0, f32::max);
        assert!((0.4..0.5).contains(&widest), "{widest}");
    }
}
