//! Where joints, sockets, shapes and parts sit on their joints, and moving them.

use glam::{EulerRot, Mat4, Quat, Vec3, vec3};

use crate::base::number::snap;
use crate::format::monster::{Element, Monster, PrimitiveShape};
use crate::monster::animate::MonsterRig;
use crate::monster::frames::{frame, rotation_of};

/// Something with a frame of its own: an element, and for a collider which of its shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed {
    pub element: Element,
    pub shape: usize,
}

/// A change to a frame.
#[derive(Clone, Copy, Debug)]
pub struct Nudge {
    /// In the parent's space.
    pub shift: Vec3,
    /// In the parent's space.
    pub turn: Quat,
    /// Along the frame's own axes.
    pub stretch: Vec3,
}

impl Nudge {
    /// From the frame `before` to the frame `after`, both in the monster's space, under `parent`.
    pub fn between(parent: Mat4, before: Mat4, after: Mat4) -> Self {
        let [
            (_, above, _),
            (old_scale, old_turn, old),
            (new_scale, new_turn, new),
        ] = [parent, before, after].map(|frame| frame.to_scale_rotation_translation());
        Self {
            shift: parent.inverse().transform_vector3(new - old),
            turn: above.inverse() * new_turn * old_turn.inverse() * above,
            stretch: new_scale / old_scale,
        }
    }

    /// Numbers that the nudge leaves alone stay exactly as they were.
    pub(crate) fn apply(&self, position: &mut Vec3, degrees: &mut Vec3) {
        *position = changed(*position, *position + self.shift, 0.001);
        *degrees = changed(
            *degrees,
            degrees_near(self.turn * rotation_of(*degrees), *degrees),
            0.1,
        );
    }

    pub(crate) fn stretched(&self, size: Vec3) -> Vec3 {
        changed(size, (size * self.stretch).max(Vec3::splat(0.005)), 0.001)
    }
}

/// `new`, snapped; but what would hardly change keeps its old value exactly.
pub(crate) fn changed(old: Vec3, new: Vec3, step: f32) -> Vec3 {
    Vec3::select(
        (new - old).abs().cmplt(Vec3::splat(step / 2.0)),
        old,
        new.map(|value| snap(value, step)),
    )
}

/// Of all the angles that give `rotation`, those nearest to `near`, so that keys do not flip.
pub(crate) fn degrees_near(rotation: Quat, near: Vec3) -> Vec3 {
    let (y, z, x) = rotation.normalize().to_euler(EulerRot::YZX);
    let first = vec3(x, y, z).map(f32::to_degrees);
    let [a, b] = [
        first,
        vec3(first.x + 180.0, first.y + 180.0, 180.0 - first.z),
    ]
    .map(|angles| angles + ((near - angles) / 360.0).round() * 360.0);
    if a.distance(near) <= b.distance(near) {
        a
    } else {
        b
    }
}

impl MonsterRig {
    /// The frame of the parent, and the thing's own, in the monster's space and the current pose.
    pub fn frames(&self, Placed { element, shape }: Placed) -> Option<(Mat4, Mat4)> {
        let monster = self.monster();
        let matrices = self.joint_matrices();
        let local = match element {
            Element::Joint(joint) => {
                return Some((self.frame_above(joint)?, *matrices.get(joint)?));
            }
            Element::Socket(index) => monster
                .rig
                .sockets
                .get(index)
                .map(|socket| frame(socket.position, socket.rotation)),
            Element::Collider(index) => monster
                .rig
                .colliders
                .get(index)?
                .shapes
                .get(shape)
                .map(|shape| frame(shape.position, shape.rotation)),
            Element::Part(index) => monster
                .rig
                .parts
                .get(index)
                .map(|part| frame(part.position, part.rotation)),
            _ => None,
        };
        let parent = self.joint(monster.joint_of(element)?)?;
        Some((parent, parent * local?))
    }
}

impl Monster {
    /// Changes a joint's rest transform, or where anything else sits on its joint.
    pub fn nudge(&mut self, Placed { element, shape }: Placed, nudge: &Nudge) {
        let rig = &mut self.rig;
        match element {
            Element::Joint(index) if let Some(joint) = rig.joints.get_mut(index) => {
                nudge.apply(&mut joint.position, &mut joint.rotation);
                joint.scale = nudge.stretched(joint.scale);
            }
            Element::Socket(index) if let Some(socket) = rig.sockets.get_mut(index) => {
                nudge.apply(&mut socket.position, &mut socket.rotation)
            }
            Element::Part(index) if let Some(part) = rig.parts.get_mut(index) => {
                nudge.apply(&mut part.position, &mut part.rotation);
                part.size = nudge.stretched(part.size);
            }
            Element::Collider(index)
                if let Some(shape) = rig
                    .colliders
                    .get_mut(index)
                    .and_then(|collider| collider.shapes.get_mut(shape)) =>
            {
                nudge.apply(&mut shape.position, &mut shape.rotation);
                let round = nudge.stretched(vec3(shape.radius, shape.length, shape.radius));
                let radius = |sizes: &[f32]| {
                    sizes
                        .iter()
                        .copied()
                        .find(|&size| size != shape.radius)
                        .unwrap_or(shape.radius)
                };
                match shape.shape {
                    PrimitiveShape::Box => shape.size = nudge.stretched(shape.size),
                    PrimitiveShape::Sphere => {
                        shape.radius =
                            radius(&nudge.stretched(Vec3::splat(shape.radius)).to_array())
                    }
                    PrimitiveShape::Capsule => {
                        (shape.radius, shape.length) = (radius(&[round.x, round.z]), round.y)
                    }
                }
            }
            _ => {}
        }
    }
}
