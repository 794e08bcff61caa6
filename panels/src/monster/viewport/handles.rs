//! The handles that resize a collider's shapes and an attack's contact.

use glam::Vec3;
use ozforge_core::monster::{ContactShape, Element, Monster, MonsterRig, VolumeShape, rotation_of};
use ozforge_core::number::{snap, widen};

/// The least radius or side, in metres. Only a capsule's length may be 0.
const MIN_SIZE: f32 = 0.01;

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
    let mut handles = Vec::new();
    let mut colliders = rig.colliders().iter();
    let Some(volume) = colliders.find(|volume| volume.element == Some(element)) else {
        return handles;
    };

    let is_attack = matches!(element, Element::Attack(_));
    for (index, (frame, shape)) in rig.placed(volume).enumerate() {
        for Axis {
            measure,
            along,
            reach,
        } in axes_of(shape)
        {
            for outward in [along, -along] {
                // A contact's capsule starts at its socket, so only the far end moves.
                if is_attack && measure == Measure::Length && outward.y < 0.0 {
                    continue;
                }
                handles.push(Handle {
                    element,
                    shape: index,
                    measure,
                    outward,
                    position: frame.transform_point3(outward * reach),
                    direction: frame.transform_vector3(outward),
                });
            }
        }
    }
    handles
}

/// A line through a shape's centre that has a handle at either end.
struct Axis {
    measure: Measure,
    along: Vec3,
    /// From the centre to either handle.
    reach: f32,
}

fn axes_of(shape: VolumeShape) -> Vec<Axis> {
    let axis = |measure, along, reach| Axis {
        measure,
        along,
        reach,
    };
    match shape {
        VolumeShape::Sphere { radius } => vec![
            axis(Measure::Radius, Vec3::X, radius),
            axis(Measure::Radius, Vec3::Y, radius),
        ],
        VolumeShape::Capsule { radius, length } => vec![
            axis(Measure::Radius, Vec3::Z, radius),
            axis(Measure::Length, Vec3::Y, length / 2.0 + radius),
        ],
        VolumeShape::Box { size } => vec![
            axis(Measure::Size(0), Vec3::X, size.x / 2.0),
            axis(Measure::Size(1), Vec3::Y, size.y / 2.0),
            axis(Measure::Size(2), Vec3::Z, size.z / 2.0),
        ],
        VolumeShape::Cylinder { .. } | VolumeShape::Ring { .. } => Vec::new(),
    }
}

impl Handle {
    pub fn label(&self) -> String {
        let sign = if self.outward.min_element() < 0.0 {
            '-'
        } else {
            '+'
        };
        let axis = ['X', 'Y', 'Z'][self.outward.abs().max_position()];
        let measure = match self.measure {
            Measure::Radius => "Radius",
            Measure::Length => "Length",
            Measure::Size(_) => "Size",
        };
        format!("{measure} handle {sign}{axis} of shape {}", self.shape + 1)
    }

    /// Pulls the handle outward by `metres`. A collider's opposite end stays where it is.
    pub fn pull(&self, monster: &mut Monster, metres: f32, step: f32) {
        let least = if self.measure == Measure::Length {
            0.0
        } else {
            MIN_SIZE
        };
        let grown = |value: f32, by: f32| snap(value + by, step).max(least);
        match self.element {
            Element::Collider(index) => {
                let shape = &mut monster.rig.colliders[index].shapes[self.shape];
                let value = match self.measure {
                    Measure::Radius => {
                        shape.radius = grown(shape.radius, metres);
                        return;
                    }
                    Measure::Length => &mut shape.length,
                    Measure::Size(axis) => &mut shape.size[axis],
                };
                let old = *value;
                *value = grown(old, metres);
                let growth = *value - old;
                let shift = rotation_of(shape.rotation) * self.outward * growth / 2.0;
                shape.position = (shape.position + shift).map(|part| snap(part, 0.0));
            }
            Element::Attack(index) => {
                let contact = &mut monster.definition.attacks[index].contact;
                let slot = match self.measure {
                    Measure::Radius => 0,
                    Measure::Length => 1,
                    Measure::Size(axis) => axis,
                };
                // A box stays centred, so it grows on both sides.
                let by = if contact.shape == ContactShape::Box {
                    2.0 * metres
                } else {
                    metres
                };
                contact.size[slot] = widen(grown(contact.size[slot] as f32, by));
            }
            _ => {}
        }
    }
}
