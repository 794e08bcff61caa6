//! Hangs an element on another joint, so that at rest it neither moves nor changes size.

use std::sync::Arc;

use glam::{Mat4, Vec3};

use super::placement::changed;
use super::{Nudge, Placed};
use crate::base::Refusal;
use crate::base::number::{snap, widen};
use crate::format::monster::{ContactShape, Element, Monster, Primitive, PrimitiveShape};
use crate::monster::animate::MonsterRig;
use crate::monster::frames::frame;
use crate::refuse;

/// How far from square two axes, or from equal two scales, may be.
const TOLERANCE: f32 = 1e-3;

/// Takes frames from the old joint's space to the new one's.
struct Carrier {
    across: Mat4,
    new_joint: String,
}

impl Carrier {
    /// Moves a frame across, and returns how much it must be stretched along its own axes to keep its size.
    fn carry(&self, position: &mut Vec3, degrees: &mut Vec3) -> Result<Vec3, Refusal> {
        let old = frame(*position, *degrees);
        let new = self.across * old;
        let [x, y, z] =
            [new.x_axis, new.y_axis, new.z_axis].map(|axis| axis.truncate().normalize_or_zero());
        let is_square = [x.dot(y), y.dot(z), z.dot(x)]
            .iter()
            .all(|cosine| cosine.abs() < TOLERANCE);
        if !is_square || !new.is_finite() {
            return Err(self.would_distort());
        }

        let nudge = Nudge::between(Mat4::IDENTITY, old, new);
        nudge.apply(position, degrees);
        Ok(nudge.stretch)
    }

    /// The one factor of a stretch that must be the same along these axes.
    fn even(&self, factors: &[f32]) -> Result<f32, Refusal> {
        let is_even = factors
            .iter()
            .all(|factor| (factor / factors[0] - 1.0).abs() < TOLERANCE);
        if is_even {
            Ok(factors[0])
        } else {
            Err(self.would_distort())
        }
    }

    fn would_distort(&self) -> Refusal {
        Refusal(format!(
            "it would lose its shape on `{}`, since one of the joints is scaled unevenly",
            self.new_joint
        ))
    }

    fn carry_shape(&self, shape: &mut Primitive) -> Result<(), Refusal> {
        let stretch = self.carry(&mut shape.position, &mut shape.rotation)?;
        match shape.shape {
            PrimitiveShape::Box => shape.size = scaled(shape.size, stretch),
            PrimitiveShape::Sphere => {
                shape.radius = scaled_length(shape.radius, self.even(&stretch.to_array())?)
            }
            PrimitiveShape::Capsule => {
                let factor = self.even(&stretch.to_array())?;
                shape.radius = scaled_length(shape.radius, factor);
                shape.length = scaled_length(shape.length, factor);
            }
        }
        Ok(())
    }
}

fn scaled(size: Vec3, stretch: Vec3) -> Vec3 {
    changed(size, size * stretch, 0.0001)
}

fn scaled_length(length: f32, factor: f32) -> f32 {
    scaled(Vec3::splat(length), Vec3::splat(factor)).x
}

impl Monster {
    /// Hangs an element on another joint. At rest it stays where it was, and as large.
    pub fn reparent(&mut self, element: Element, parent: usize) -> Result<(), Refusal> {
        let id = self.rig.joints[parent].id.clone();
        if matches!(element, Element::Joint(joint) if self.subtree(joint).contains(&id)) {
            refuse!("a joint cannot hang below itself");
        }
        let rest = MonsterRig::new(Arc::new(self.clone()));
        let old_parent = rest
            .frames(Placed { element, shape: 0 })
            .map_or(Mat4::IDENTITY, |(parent, _)| parent);
        let carrier = Carrier {
            across: rest.joint_matrices()[parent].inverse() * old_parent,
            new_joint: id.clone(),
        };

        let rig = &mut self.rig;
        match element {
            Element::Joint(index) if index < rig.joints.len() => self.carry_joint(index, &carrier),
            Element::Socket(index) if index < rig.sockets.len() => {
                self.carry_socket(index, &carrier)
            }
            Element::Part(index) if let Some(part) = rig.parts.get_mut(index) => {
                let stretch = carrier.carry(&mut part.position, &mut part.rotation)?;
                part.size = scaled(part.size, stretch);
                part.joint = id;
                Ok(())
            }
            Element::Collider(index) if let Some(collider) = rig.colliders.get_mut(index) => {
                collider.joint = id;
                for shape in &mut collider.shapes {
                    carrier.carry_shape(shape)?;
                }
                Ok(())
            }
            _ => refuse!(
                "a {} does not hang on a joint",
                element.kind_label().to_lowercase()
            ),
        }
    }

    fn carry_joint(&mut self, index: usize, carrier: &Carrier) -> Result<(), Refusal> {
        let joint = &mut self.rig.joints[index];
        joint.parent = Some(carrier.new_joint.clone());
        // A bound joint follows its bone, and not its parent.
        if joint.bone.is_some() {
            return Ok(());
        }
        let stretch = carrier.carry(&mut joint.position, &mut joint.rotation)?;
        joint.scale = scaled(joint.scale, stretch);

        // A key shifts its joint in the parent's space.
        let keys = self
            .rig
            .animations
            .iter_mut()
            .flat_map(|animation| &mut animation.keys);
        for key in keys.filter(|key| key.joint == joint.id) {
            let shift = carrier.across.transform_vector3(key.position);
            key.position = changed(key.position, shift, 0.001);
            key.carry_position_handles(|slope| carrier.across.transform_vector3(slope));
        }
        Ok(())
    }

    /// A socket has no size, but the contacts that are on it take their joint's scale.
    fn carry_socket(&mut self, index: usize, carrier: &Carrier) -> Result<(), Refusal> {
        let socket = &mut self.rig.sockets[index];
        socket.joint.clone_from(&carrier.new_joint);
        let contacts = self
            .definition
            .attacks
            .iter_mut()
            .map(|attack| &mut attack.contact);
        let contacts: Vec<_> = contacts
            .filter(|contact| contact.socket == socket.id)
            .collect();
        let stretch = carrier.carry(&mut socket.position, &mut socket.rotation)?;

        for contact in contacts {
            let factors = match contact.shape {
                ContactShape::Box => stretch,
                ContactShape::Sphere | ContactShape::Capsule | ContactShape::Sweep => {
                    Vec3::splat(carrier.even(&stretch.to_array())?)
                }
            };
            for (metres, factor) in contact.size.iter_mut().zip(factors.to_array()) {
                if (factor - 1.0).abs() > TOLERANCE {
                    *metres = widen(snap(*metres as f32 * factor, 0.0001));
                }
            }
        }
        Ok(())
    }
}
