//! The five collision layers, as volumes on joints.

use std::collections::HashMap;

use glam::{Mat4, Vec3};

use crate::format::monster::{
    Attack, ColliderLayer, ContactShape, Definition, Element, Monster, Primitive, PrimitiveShape,
    named_enum,
};
use crate::monster::frames::frame;

named_enum!(Layer { Solid "solid", Navigation "navigation", Hurt "hurt", Attack "attack", Trigger "trigger" });

impl From<ColliderLayer> for Layer {
    fn from(layer: ColliderLayer) -> Self {
        match layer {
            ColliderLayer::Solid => Self::Solid,
            ColliderLayer::Hurt => Self::Hurt,
            ColliderLayer::Trigger => Self::Trigger,
        }
    }
}

/// Centred on the origin of its frame, with any axis along Y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VolumeShape {
    Sphere {
        radius: f32,
    },
    /// `length` is between the centres of the caps.
    Capsule {
        radius: f32,
        length: f32,
    },
    Box {
        size: Vec3,
    },
    Cylinder {
        radius: f32,
        height: f32,
    },
    /// An attack's area. It lies on the ground under its frame, however that is turned.
    Ring {
        radius: f32,
        inner_radius: f32,
        height: f32,
    },
}

/// The contract's `MonsterCollider`.
#[derive(Clone, Debug, PartialEq)]
pub struct Volume {
    pub id: String,
    /// The monster's id.
    pub owner: String,
    pub layer: Layer,
    pub part: String,
    /// The collider or attack that it comes from.
    pub element: Option<Element>,
    /// `None` stands on the ground at the monster's origin.
    pub joint: Option<usize>,
    /// Each with its frame in the joint's.
    pub shapes: Vec<(Mat4, VolumeShape)>,
    pub enabled: bool,
}

impl Volume {
    /// Its shapes with their frames, when its joint has this one.
    pub(super) fn shapes_at(&self, joint: Mat4) -> impl Iterator<Item = (Mat4, VolumeShape)> {
        self.shapes.iter().map(move |&(local, shape)| match shape {
            VolumeShape::Ring { height, .. } => {
                let above = (joint * local).w_axis.truncate();
                (Mat4::from_translation(above.with_y(height / 2.0)), shape)
            }
            _ => (joint * local, shape),
        })
    }
}

fn primitive_shape(primitive: &Primitive) -> (Mat4, VolumeShape) {
    let Primitive {
        radius,
        length,
        size,
        ..
    } = *primitive;
    let shape = match primitive.shape {
        PrimitiveShape::Sphere => VolumeShape::Sphere { radius },
        PrimitiveShape::Capsule => VolumeShape::Capsule { radius, length },
        PrimitiveShape::Box => VolumeShape::Box { size },
    };
    (frame(primitive.position, primitive.rotation), shape)
}

/// In the frame of the attack's socket.
fn contact_shape(attack: &Attack) -> (Mat4, VolumeShape) {
    if let Some(area) = attack.area {
        let ring = VolumeShape::Ring {
            radius: area.radius as f32,
            inner_radius: area.inner_radius as f32,
            height: area.height as f32,
        };
        return (Mat4::IDENTITY, ring);
    }
    let size = glam::DVec3::from(attack.contact.size).as_vec3();
    match attack.contact.shape {
        ContactShape::Sphere => (Mat4::IDENTITY, VolumeShape::Sphere { radius: size.x }),
        ContactShape::Box => (Mat4::IDENTITY, VolumeShape::Box { size }),
        ContactShape::Capsule | ContactShape::Sweep => (
            frame(Vec3::Z * size.y / 2.0, Vec3::X * 90.0),
            VolumeShape::Capsule {
                radius: size.x,
                length: size.y,
            },
        ),
    }
}

/// Every volume whose joint exists. Attack volumes start disabled.
pub(crate) fn of(monster: &Monster, joints: &HashMap<&str, usize>) -> Vec<Volume> {
    let Monster {
        definition, rig, ..
    } = monster;
    let mut volumes = vec![navigation_volume(definition)];

    for (index, collider) in rig.colliders.iter().enumerate() {
        let Some(&joint) = joints.get(collider.joint.as_str()) else {
            continue;
        };
        volumes.push(Volume {
            id: collider.id.clone(),
            owner: definition.id.clone(),
            layer: collider.layer.into(),
            part: collider.part.clone(),
            element: Some(Element::Collider(index)),
            joint: Some(joint),
            shapes: collider.shapes.iter().map(primitive_shape).collect(),
            enabled: true,
        });
    }

    let sockets = rig.socket_indexes();
    for (index, attack) in definition.attacks.iter().enumerate() {
        let Some(&socket) = sockets.get(attack.contact.socket.as_str()) else {
            continue;
        };
        let socket = &rig.sockets[socket];
        let Some(&joint) = joints.get(socket.joint.as_str()) else {
            continue;
        };
        let (local, shape) = contact_shape(attack);
        volumes.push(Volume {
            id: attack.id.clone(),
            owner: definition.id.clone(),
            layer: Layer::Attack,
            part: socket.id.clone(),
            element: Some(Element::Attack(index)),
            joint: Some(joint),
            shapes: vec![(frame(socket.position, socket.rotation) * local, shape)],
            enabled: false,
        });
    }
    volumes
}

fn navigation_volume(definition: &Definition) -> Volume {
    let radius = definition.locomotion.radius as f32;
    let height = definition.locomotion.height as f32;
    let centre = Mat4::from_translation(Vec3::Y * height / 2.0);
    Volume {
        id: "navigation".to_owned(),
        owner: definition.id.clone(),
        layer: Layer::Navigation,
        part: "body".to_owned(),
        element: None,
        joint: None,
        shapes: vec![(centre, VolumeShape::Cylinder { radius, height })],
        enabled: true,
    }
}
