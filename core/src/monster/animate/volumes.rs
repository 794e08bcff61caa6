//! The five collision layers, as volumes on joints.

use std::collections::HashMap;

use glam::{Mat4, Vec3};

use crate::format::monster::{
    Attack, ColliderLayer, ContactShape, Element, Monster, Primitive, PrimitiveShape, named_enum,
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
    let volume = |id: &str, layer, part: &str, element, joint, shapes| Volume {
        id: id.to_owned(),
        owner: definition.id.clone(),
        layer,
        part: part.to_owned(),
        element,
        joint,
        shapes,
        enabled: layer != Layer::Attack,
    };
    let radius = definition.locomotion.radius as f32;
    let height = definition.locomotion.height as f32;
    let profile = (
        Mat4::from_translation(Vec3::Y * height / 2.0),
        VolumeShape::Cylinder { radius, height },
    );
    let navigation = volume(
        "navigation",
        Layer::Navigation,
        "body",
        None,
        None,
        vec![profile],
    );
    let colliders = rig
        .colliders
        .iter()
        .enumerate()
        .filter_map(|(index, collider)| {
            let joint = *joints.get(collider.joint.as_str())?;
            let element = Element::Collider(index);
            let shapes = collider.shapes.iter().map(primitive_shape).collect();
            Some(volume(
                &collider.id,
                collider.layer.into(),
                &collider.part,
                Some(element),
                Some(joint),
                shapes,
            ))
        });
    let attacks = definition
        .attacks
        .iter()
        .enumerate()
        .filter_map(|(index, attack)| {
            let socket = rig
                .sockets
                .iter()
                .find(|socket| socket.id == attack.contact.socket)?;
            let joint = *joints.get(socket.joint.as_str())?;
            let (local, shape) = contact_shape(attack);
            let shapes = vec![(frame(socket.position, socket.rotation) * local, shape)];
            Some(volume(
                &attack.id,
                Layer::Attack,
                &socket.id,
                Some(Element::Attack(index)),
                Some(joint),
                shapes,
            ))
        });
    std::iter::once(navigation)
        .chain(colliders)
        .chain(attacks)
        .collect()
}
