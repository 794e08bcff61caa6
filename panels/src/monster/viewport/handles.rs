//! The handles that resize a collider's shapes and an attack's contact.

use glam::{Mat4, Vec3};
use ozforge_core::monster::{ContactShape, Element, Monster, MonsterRig, VolumeShape, rotation_of};
use ozforge_core::number::snap;

const SMALLEST: f32 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Measure {
    Radius,
    Length,
    Size(usize),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Handle {
    element: Element,
    pub shape: usize,
    measure: Measure,
    /// In the shape's frame: which way is outward.
    outward: Vec3,
    pub position: Vec3,
    /// Outward, in the monster's space, and as long as one metre of the shape.
    pub direction: Vec3,
}

/// The handles of every shape of a collider or an attack.
pub(super) fn of(rig: &MonsterRig, element: Element) -> Vec<Handle> {
    let Some(volume) = rig
        .colliders()
        .iter()
        .find(|volume| volume.element == Some(element))
    else {
        return Vec::new();
    };
    let of_shape = |(index, (frame, shape)): (usize, (Mat4, VolumeShape))| {
        let both = |measure, axis: Vec3, reach: f32| {
            [axis, -axis].map(|outward| (measure, outward, reach))
        };
        let mut places: Vec<(Measure, Vec3, f32)> = match shape {
            VolumeShape::Sphere { radius } => [Vec3::X, Vec3::Y]
                .into_iter()
                .flat_map(|axis| both(Measure::Radius, axis, radius))
                .collect(),
            VolumeShape::Capsule { radius, length } => [
                both(Measure::Radius, Vec3::Z, radius),
                both(Measure::Length, Vec3::Y, length / 2.0 + radius),
            ]
            .concat(),
            VolumeShape::Box { size } => (0..3)
                .flat_map(|axis| both(Measure::Size(axis), Vec3::AXES[axis], size[axis] / 2.0))
                .collect(),
            VolumeShape::Cylinder { .. } => Vec::new(),
        };
        // A contact's capsule starts at its socket, so only the far end moves.
        places.retain(|&(measure, outward, _)| {
            !(matches!(element, Element::Attack(_))
                && measure == Measure::Length
                && outward.y < 0.0)
        });
        places
            .into_iter()
            .map(move |(measure, outward, reach)| Handle {
                element,
                shape: index,
                measure,
                outward,
                position: frame.transform_point3(outward * reach),
                direction: frame.transform_vector3(outward),
            })
    };
    rig.placed(volume).enumerate().flat_map(of_shape).collect()
}

impl Handle {
    pub fn label(&self) -> String {
        let sign = if self.outward.min_element() < 0.0 {
            '-'
        } else {
            '+'
        };
        let axis = ['X', 'Y', 'Z'][self.outward.abs().max_position()];
        let measure = if let Measure::Size(_) = self.measure {
            "Size".to_owned()
        } else {
            format!("{:?}", self.measure)
        };
        format!("{measure} handle {sign}{axis} of shape {}", self.shape + 1)
    }

    /// Pulls the handle outward by `metres`. A collider's opposite end stays where it is.
    pub fn pull(&self, monster: &mut Monster, metres: f32, step: f32) {
        let grown = |value: f32, by: f32| {
            snap(value + by, step).max(if self.measure == Measure::Length {
                0.0
            } else {
                SMALLEST
            })
        };
        match self.element {
            Element::Collider(index) => {
                let shape = &mut monster.rig.colliders[index].shapes[self.shape];
                let value = match self.measure {
                    Measure::Radius => return shape.radius = grown(shape.radius, metres),
                    Measure::Length => &mut shape.length,
                    Measure::Size(axis) => &mut shape.size[axis],
                };
                let growth =
                    grown(*value, metres) - std::mem::replace(value, grown(*value, metres));
                shape.position = (shape.position
                    + rotation_of(shape.rotation) * self.outward * growth / 2.0)
                    .map(|part| snap(part, 0.0));
            }
            Element::Attack(index) => {
                let contact = &mut monster.definition.attacks[index].contact;
                let slot = match self.measure {
                    Measure::Radius => 0,
                    Measure::Length => 1,
                    Measure::Size(axis) => axis,
                };
                let by = if contact.shape == ContactShape::Box {
                    2.0 * metres
                } else {
                    metres
                };
                contact.size[slot] =
                    ozforge_core::number::widen(grown(contact.size[slot] as f32, by));
            }
            _ => {}
        }
    }
}
