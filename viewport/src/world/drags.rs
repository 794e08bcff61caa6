//! Drawing, moving and resizing. Each remembers only where it began, and answers for any later ray,
//! so ending one is keeping its last answer and cancelling it is dropping it.

use glam::Vec3;
use ozforge_core::number::{snap, tidy};
use ozforge_core::space::Bounds;

use crate::Ray;

/// A new box on a wall or a ceiling stands out this far.
const DEPTH: f32 = 2.0;
/// With snapping off, no box gets thinner than this.
const MIN_THICKNESS: f32 = 0.1;

/// With snapping off, numbers still stop at hundredths.
fn snapped(value: f32, grid: f32) -> f32 {
    snap(value, grid.max(0.01))
}

/// Draws a box that stands on the surface where the drag began.
#[derive(Clone, Copy, Debug)]
pub struct DrawBox {
    start: Vec3,
    axis: usize,
    thickness: f32,
}

impl DrawBox {
    /// A new box on a floor is this tall: twice the player's eye height.
    pub const HEIGHT: f32 = 4.0;

    pub fn begin(point: Vec3, normal: Vec3) -> Self {
        Self::with_height(point, normal, Self::HEIGHT)
    }

    /// The height counts only on a floor.
    pub fn with_height(point: Vec3, normal: Vec3, height: f32) -> Self {
        let axis = normal.abs().max_position();
        Self {
            start: point,
            axis,
            thickness: if axis == 2 && normal.z > 0.0 {
                height
            } else {
                DEPTH * normal[axis].signum()
            },
        }
    }

    /// The side of the box that is away from the surface.
    pub fn outer_face(&self) -> Face {
        Face {
            axis: self.axis,
            is_max: self.thickness > 0.0,
        }
    }

    /// Where the ray meets the plane that the box is drawn on.
    pub fn reached(&self, ray: Ray) -> Option<Vec3> {
        ray.meet_plane(self.start, Vec3::AXES[self.axis])
    }

    /// A grid of 0 does not snap.
    pub fn update(&self, ray: Ray, grid: f32) -> Option<Bounds> {
        let reached = self.reached(ray)?;
        let mut from = self.start.map(|value| snapped(value, grid));
        let mut to = reached.map(|value| snapped(value, grid));

        // A box is at least one step wide, toward where the pointer has gone.
        let step = grid.max(MIN_THICKNESS);
        for axis in 0..3 {
            if to[axis] == from[axis] {
                to[axis] = tidy(from[axis] + step.copysign(reached[axis] - self.start[axis]));
            }
        }

        // The surface keeps its own height, on the grid or not.
        from[self.axis] = snapped(self.start[self.axis], 0.0);
        to[self.axis] = tidy(from[self.axis] + self.thickness);
        Some(Bounds::between(from, to))
    }
}

/// Moves by whole grid steps: across the level of the grabbed point, or straight up and down.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    grabbed: Vec3,
}

impl Move {
    pub fn begin(grabbed: Vec3) -> Self {
        Self { grabbed }
    }

    pub fn update(&self, ray: Ray, is_vertical: bool, grid: f32) -> Option<Vec3> {
        // Seen from the front or the side, it moves in the plane of the screen.
        let offset = if ray.direction.z.abs() < 1e-4 {
            ray.meet_plane(self.grabbed, ray.direction)? - self.grabbed
        } else if is_vertical {
            Vec3::Z * ray.along_line(self.grabbed, Vec3::Z)?
        } else {
            (ray.meet_plane(self.grabbed, Vec3::Z)? - self.grabbed).with_z(0.0)
        };
        Some(offset.map(|value| snapped(value, grid)))
    }
}

/// Moves along one axis, by whole grid steps.
#[derive(Clone, Copy, Debug)]
pub struct Slide {
    origin: Vec3,
    pub axis: usize,
    grip: f32,
}

impl Slide {
    pub fn begin(origin: Vec3, axis: usize, ray: Ray) -> Option<Self> {
        let grip = ray.along_line(origin, Vec3::AXES[axis])?;
        Some(Self { origin, axis, grip })
    }

    pub fn update(&self, ray: Ray, grid: f32) -> Option<Vec3> {
        let direction = Vec3::AXES[self.axis];
        Some(direction * snapped(ray.along_line(self.origin, direction)? - self.grip, grid))
    }
}

/// Turns about the vertical through a pivot, by whole steps.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub pivot: Vec3,
    grabbed: Vec3,
}

impl Turn {
    pub fn begin(pivot: Vec3, ray: Ray) -> Option<Self> {
        Some(Self {
            pivot,
            grabbed: ray.meet_plane(pivot, Vec3::Z)?,
        })
    }

    /// In degrees from +X toward -Y, as the game's angles go.
    pub fn update(&self, ray: Ray, step_degrees: f32) -> Option<f32> {
        let reached = ray.meet_plane(self.pivot, Vec3::Z)?;
        let from = (self.grabbed - self.pivot).truncate().try_normalize()?;
        let to = (reached - self.pivot).truncate().try_normalize()?;
        Some(snap(to.angle_to(from).to_degrees(), step_degrees))
    }
}

/// One of a box's six faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Face {
    pub axis: usize,
    pub is_max: bool,
}

impl Face {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..3).flat_map(|axis| [false, true].map(|is_max| Self { axis, is_max }))
    }

    pub fn outward(self) -> Vec3 {
        Vec3::AXES[self.axis] * if self.is_max { 1.0 } else { -1.0 }
    }

    /// The one that a normal is nearest to.
    pub fn facing(normal: Vec3) -> Self {
        let axis = normal.abs().max_position();
        Self {
            axis,
            is_max: normal[axis] > 0.0,
        }
    }

    /// Where it is along its axis.
    pub fn level(self, bounds: Bounds) -> f32 {
        if self.is_max {
            bounds.max[self.axis]
        } else {
            bounds.min[self.axis]
        }
    }

    /// The box with this face moved to `level`.
    pub fn moved(self, mut bounds: Bounds, level: f32) -> Bounds {
        if self.is_max {
            bounds.max[self.axis] = level;
        } else {
            bounds.min[self.axis] = level;
        }
        bounds
    }

    /// The face itself, as a box with no thickness.
    pub fn flattened(self, bounds: Bounds) -> Bounds {
        self.opposite().moved(bounds, self.level(bounds))
    }

    pub fn opposite(self) -> Self {
        Self {
            is_max: !self.is_max,
            ..self
        }
    }

    pub fn centre(self, bounds: Bounds) -> Vec3 {
        bounds.centre() + self.outward() * bounds.size() / 2.0
    }
}

/// Moves one face onto the grid; the opposite one stays, and is never crossed.
#[derive(Clone, Copy, Debug)]
pub struct Resize {
    bounds: Bounds,
    pub face: Face,
    /// The point of the face that the drag pulls at.
    held: Vec3,
    /// How far along the axis from there the drag took hold.
    grip: f32,
}

impl Resize {
    pub fn begin(bounds: Bounds, face: Face, held: Vec3, ray: Ray) -> Self {
        Self {
            bounds,
            face,
            held,
            grip: ray.along_line(held, Vec3::AXES[face.axis]).unwrap_or(0.0),
        }
    }

    pub fn update(&self, ray: Ray, grid: f32) -> Option<Bounds> {
        let mut bounds = self.bounds;
        let Face { axis, is_max } = self.face;
        let pulled = ray.along_line(self.held, Vec3::AXES[axis])?;
        let wanted = snapped(self.face.level(bounds) + pulled - self.grip, grid);

        let min_size = grid
            .max(MIN_THICKNESS)
            .min(bounds.size()[axis].max(MIN_THICKNESS));
        if is_max {
            bounds.max[axis] = wanted.max(tidy(bounds.min[axis] + min_size));
        } else {
            bounds.min[axis] = wanted.min(tidy(bounds.max[axis] - min_size));
        }
        Some(bounds)
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    fn toward(point: Vec3) -> Ray {
        let origin = vec3(31.0, -44.0, 27.0);
        Ray {
            origin,
            direction: (point - origin).normalize(),
        }
    }

    #[test]
    fn a_box_stands_on_its_floor_or_out_of_its_wall() {
        let on_floor = DrawBox::begin(vec3(1.2, 4.9, 0.45), Vec3::Z)
            .update(toward(vec3(-2.8, 5.1, 0.45)), 1.0);
        assert_eq!(
            on_floor,
            Some(Bounds {
                min: vec3(-3.0, 5.0, 0.45),
                max: vec3(1.0, 6.0, 4.45)
            })
        );
        let on_wall =
            DrawBox::begin(vec3(0.1, 7.5, 0.2), -Vec3::Y).update(toward(vec3(3.9, 7.5, 3.1)), 1.0);
        assert_eq!(
            on_wall,
            Some(Bounds {
                min: vec3(0.0, 5.5, 0.0),
                max: vec3(4.0, 7.5, 3.0)
            })
        );
    }

    #[test]
    fn a_move_goes_by_whole_steps() {
        let drag = Move::begin(vec3(0.3, 0.3, 2.0));
        assert_eq!(
            drag.update(toward(vec3(2.4, -0.9, 2.0)), false, 0.5),
            Some(vec3(2.0, -1.0, 0.0))
        );
        assert_eq!(
            drag.update(toward(vec3(0.3, 0.3, 5.2)), true, 1.0),
            Some(vec3(0.0, 0.0, 3.0))
        );
    }

    #[test]
    fn a_resize_moves_one_face_and_never_crosses_the_other() {
        let bounds = Bounds {
            min: vec3(0.25, 1.0, 0.0),
            max: vec3(4.0, 3.0, 6.0),
        };
        for face in Face::all() {
            let drag = Resize::begin(
                bounds,
                face,
                face.centre(bounds),
                toward(face.centre(bounds)),
            );
            for (pull, size) in [(2.1, bounds.size()[face.axis].round() + 2.0), (-9.0, 1.0)] {
                let resized = drag
                    .update(toward(face.centre(bounds) + face.outward() * pull), 1.0)
                    .unwrap();
                let opposite = Face {
                    is_max: !face.is_max,
                    ..face
                };
                assert_eq!(opposite.centre(resized), opposite.centre(bounds));
                assert_eq!(resized.size()[face.axis].round(), size, "{face:?}");
            }
        }
    }
}
