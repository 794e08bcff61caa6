//! Where joints, sockets, shapes and parts sit on their joints, and moving them.

use std::f32::consts::TAU;

use glam::{Mat4, Quat, Vec3, vec3};

use crate::base::number::snap;
use crate::format::monster::{Element, Monster, Primitive, PrimitiveShape};
use crate::monster::animate::MonsterRig;
use crate::monster::frames::{degrees_near, frame, rotation_of};

/// Stretching makes no size or scale smaller than this.
const MIN_SIZE: f32 = 0.005;
/// In radians. No angle in a file may be as large.
const MAX_WINDING: f32 = 200.0;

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
    /// The way that the turn took, as its axis times its radians, which may be more than half a turn.
    /// Zero stands for the shorter way.
    pub winding: Vec3,
}

impl Nudge {
    /// From the frame `before` to the frame `after`, both in the monster's space, under `parent`.
    pub fn between(parent: Mat4, before: Mat4, after: Mat4) -> Self {
        let (_, parent_turn, _) = parent.to_scale_rotation_translation();
        let (old_scale, old_turn, old_position) = before.to_scale_rotation_translation();
        let (new_scale, new_turn, new_position) = after.to_scale_rotation_translation();
        Self {
            shift: parent
                .inverse()
                .transform_vector3(new_position - old_position),
            turn: parent_turn.inverse() * new_turn * old_turn.inverse() * parent_turn,
            stretch: new_scale / old_scale,
            winding: Vec3::ZERO,
        }
    }

    /// The same, having gone on turning from where `earlier` had got to in one drag.
    pub fn following(self, earlier: &Self) -> Self {
        let shorter = (self.turn * self.turn.w.signum()).to_scaled_axis();
        let axis = shorter.normalize_or(earlier.winding.normalize_or_zero());
        let whole_turns = ((earlier.winding - shorter).dot(axis) / TAU).round();
        Self {
            winding: shorter + axis * whole_turns * TAU,
            ..self
        }
    }

    /// Numbers that the nudge leaves alone stay exactly as they were.
    pub(crate) fn apply(&self, position: &mut Vec3, degrees: &mut Vec3) {
        *position = changed(*position, *position + self.shift, 0.001);
        let start = rotation_of(*degrees);
        // The angles are followed along the way, in steps that are too short to be taken the wrong way round.
        let steps = self.winding.length().ceil().min(MAX_WINDING) as u16;
        let mut near = *degrees;
        for step in 1..steps {
            let so_far = Quat::from_scaled_axis(self.winding * f32::from(step) / f32::from(steps));
            near = degrees_near(so_far * start, near);
        }
        let turned = degrees_near(self.turn * start, near);
        *degrees = changed(*degrees, turned, 0.1);
    }

    pub(crate) fn stretched(&self, size: Vec3) -> Vec3 {
        changed(
            size,
            (size * self.stretch).max(Vec3::splat(MIN_SIZE)),
            0.001,
        )
    }

    /// A round shape has one radius, which follows the first of its axes that was stretched.
    pub(super) fn apply_to_shape(&self, shape: &mut Primitive) {
        self.apply(&mut shape.position, &mut shape.rotation);

        let old_radius = shape.radius;
        let new_radius = |radii: &[f32]| {
            let stretched = radii.iter().find(|&&radius| radius != old_radius);
            stretched.copied().unwrap_or(old_radius)
        };
        match shape.shape {
            PrimitiveShape::Box => shape.size = self.stretched(shape.size),
            PrimitiveShape::Sphere => {
                let size = self.stretched(Vec3::splat(old_radius));
                shape.radius = new_radius(&size.to_array());
            }
            PrimitiveShape::Capsule => {
                let size = self.stretched(vec3(old_radius, shape.length, old_radius));
                shape.radius = new_radius(&[size.x, size.z]);
                shape.length = size.y;
            }
        }
    }
}

/// `new`, snapped; but what would hardly change keeps its old value exactly.
pub(crate) fn changed(old: Vec3, new: Vec3, step: f32) -> Vec3 {
    let hardly_changes = (new - old).abs().cmplt(Vec3::splat(step / 2.0));
    Vec3::select(hardly_changes, old, new.map(|value| snap(value, step)))
}

impl MonsterRig {
    /// The frame of the parent, and the thing's own, in the monster's space and the current pose.
    pub fn frames(&self, Placed { element, shape }: Placed) -> Option<(Mat4, Mat4)> {
        let monster = self.monster();
        let rig = &monster.rig;
        let local = match element {
            Element::Joint(joint) => {
                return Some((self.frame_above(joint)?, *self.joint_matrices().get(joint)?));
            }
            Element::Socket(index) => {
                let socket = rig.sockets.get(index)?;
                frame(socket.position, socket.rotation)
            }
            Element::Collider(index) => {
                let shape = rig.colliders.get(index)?.shapes.get(shape)?;
                frame(shape.position, shape.rotation)
            }
            Element::Part(index) => {
                let part = rig.parts.get(index)?;
                frame(part.position, part.rotation)
            }
            _ => return None,
        };
        let parent = self.joint(monster.joint_of(element)?)?;
        Some((parent, parent * local))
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
            Element::Collider(index) if let Some(collider) = rig.colliders.get_mut(index) => {
                if let Some(shape) = collider.shapes.get_mut(shape) {
                    nudge.apply_to_shape(shape);
                }
            }
            _ => {}
        }
    }
}
