//! Making a bone longer or thicker, with all that is on it.

use glam::{Mat3, Quat, Vec3};

use crate::format::monster::{Monster, Part, PartShape, Primitive, PrimitiveShape};
use crate::monster::animate::MonsterRig;
use crate::monster::body::limbs::LimbKind;
use crate::monster::edit::Nudge;
use crate::monster::frames::rotation_of;

/// In metres.
const SHORTEST: f32 = 0.005;
/// How thick a bone with no parts is taken to be, as a share of its length.
const BARE_RADIUS_SHARE: f32 = 0.15;
/// A sphere whose extents differ by less than this share is a ball, and stays one.
const BALL_TOLERANCE: f32 = 0.1;

/// A bone: the stretch of body that one joint carries.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub joint: usize,
    /// Where it ends, in the joint's frame.
    pub end: Vec3,
    pub radius: f32,
}

impl MonsterRig {
    /// It runs to the next joint of the limb, or else along the joint's main part. A joint that
    /// follows a model's bone has none, since the skin would not follow.
    pub fn segment_of(&self, joint: usize) -> Option<Segment> {
        let rig = &self.monster().rig;
        let own = rig.joints.get(joint).filter(|it| it.bone.is_none())?;
        let parts = rig.parts.iter().filter(|part| part.joint == own.id);
        let main = parts.max_by(|a, b| {
            a.size
                .element_product()
                .total_cmp(&b.size.element_product())
        });

        let limb = self.limb_of(joint).filter(|it| it.kind != LimbKind::Trunk);
        let next = limb.and_then(|limb| limb.joints.iter().skip_while(|&&it| it != joint).nth(1));
        let end = match next.map(|&next| &rig.joints[next]) {
            Some(next) if next.bone.is_none() => next.position,
            _ => far_end(main?),
        };
        let length = end.length();
        if length < SHORTEST {
            return None;
        }

        let radius = main.map_or(BARE_RADIUS_SHARE * length, |part| {
            let across = rotation_of(part.rotation).inverse() * end / length;
            let widths = part.size * (Vec3::ONE - across * across);
            widths.max_element() * (1.0 + part.taper) / 4.0
        });
        Some(Segment { joint, end, radius })
    }
}

/// The point on the line through the joint, along the part's longest axis, that is level with its far end.
fn far_end(part: &Part) -> Vec3 {
    let longest = part.size.max_position();
    let axis = rotation_of(part.rotation) * Vec3::AXES[longest];
    let centre = part.position.dot(axis);
    axis * (centre + (part.size[longest] / 2.0).copysign(centre))
}

/// A stretch of a joint's space, along its bone and across it.
struct Stretch {
    matrix: Mat3,
    thickness: f32,
}

impl Stretch {
    /// What it does to a frame, whose axis `lead` turns with the stretch.
    fn nudge(&self, position: Vec3, degrees: Vec3, lead: usize) -> Nudge {
        let axes = Vec3::AXES.map(|axis| rotation_of(degrees) * axis);
        let stretched = axes.map(|axis| self.matrix * axis);
        Nudge {
            winding: Vec3::ZERO,
            shift: self.matrix * position - position,
            turn: Quat::from_rotation_arc(axes[lead], stretched[lead].normalize()),
            stretch: Vec3::from_array(stretched.map(Vec3::length)),
        }
    }

    fn carry(&self, position: &mut Vec3) {
        let nudge = Nudge {
            turn: Quat::IDENTITY,
            ..self.nudge(*position, Vec3::ZERO, 0)
        };
        nudge.apply(position, &mut Vec3::default());
    }

    fn apply_to_part(&self, part: &mut Part) {
        let size = part.size;
        let mut nudge = self.nudge(part.position, part.rotation, size.max_position());
        let is_ball = size.min_element() > (1.0 - BALL_TOLERANCE) * size.max_element();
        if part.shape == PartShape::Sphere && is_ball {
            nudge.stretch = Vec3::splat(self.thickness);
            nudge.turn = Quat::IDENTITY;
        } else if part.shape == PartShape::Capsule {
            // Its caps overlap the next bone, and grow only with its width.
            let caps = size.min_element() / size.y;
            nudge.stretch.y += caps * (nudge.stretch.x.min(nudge.stretch.z) - nudge.stretch.y);
        }
        nudge.apply(&mut part.position, &mut part.rotation);
        part.size = nudge.stretched(size);
    }

    fn apply_to_shape(&self, shape: &mut Primitive) {
        let mut nudge = self.nudge(shape.position, shape.rotation, 1);
        if shape.shape == PrimitiveShape::Sphere {
            nudge.stretch = Vec3::splat(self.matrix.determinant().cbrt());
            nudge.turn = Quat::IDENTITY;
        }
        nudge.apply_to_shape(shape);
    }
}

impl Monster {
    /// Multiplies a bone's length and thickness. Its parts and colliders grow with it, and its sockets
    /// and the joints below it keep their places on it.
    pub fn stretch(&mut self, segment: &Segment, length: f32, thickness: f32) {
        let (Some(joint), Some(axis)) = (
            self.rig.joints.get(segment.joint),
            segment.end.try_normalize(),
        ) else {
            return;
        };
        if !(length > 0.0 && thickness > 0.0 && (length * thickness).is_finite()) {
            return;
        }
        let along = Mat3::from_cols(axis * axis.x, axis * axis.y, axis * axis.z);
        let stretch = Stretch {
            matrix: along * length + (Mat3::IDENTITY - along) * thickness,
            thickness,
        };

        let id = joint.id.clone();
        let rig = &mut self.rig;
        for child in &mut rig.joints {
            if child.parent.as_ref() == Some(&id) && child.bone.is_none() {
                stretch.carry(&mut child.position);
            }
        }
        for socket in rig.sockets.iter_mut().filter(|it| it.joint == id) {
            stretch.carry(&mut socket.position);
        }
        for part in rig.parts.iter_mut().filter(|it| it.joint == id) {
            stretch.apply_to_part(part);
        }
        let colliders = rig.colliders.iter_mut().filter(|it| it.joint == id);
        for shape in colliders.flat_map(|it| &mut it.shapes) {
            stretch.apply_to_shape(shape);
        }
    }
}
