//! Left and right. A side is an `l` or an `r` between hyphens in an id; the left is at +X.

use glam::{Vec3, vec3};

use crate::base::Refusal;
use crate::format::monster::{Collider, Element, Joint, Monster, Part, Rig, Socket};
use crate::refuse;

pub(crate) fn side_of(id: &str) -> Option<&str> {
    id.split('-')
        .skip(1)
        .find(|word| matches!(*word, "l" | "r"))
}

/// The id on the other side; an id with no side is its own.
pub(crate) fn opposite(id: &str) -> String {
    let swap = |(index, word)| match (index, word) {
        (1.., "l") => "r",
        (1.., "r") => "l",
        _ => word,
    };
    id.split('-')
        .enumerate()
        .map(swap)
        .collect::<Vec<_>>()
        .join("-")
}

pub(crate) fn reflect(position: &mut Vec3, degrees: &mut Vec3) {
    // Adding 0 turns -0 into 0.
    *position = *position * vec3(-1.0, 1.0, 1.0) + 0.0;
    *degrees = *degrees * vec3(1.0, -1.0, -1.0) + 0.0;
}

/// An item to mirror.
struct Twin {
    /// Of the original, in its list.
    index: usize,
    /// Of the copy on the other side.
    id: String,
}

/// Adds each twin to the list, or updates the item that already has its id.
fn put_twins<T: Clone>(
    list: &mut Vec<T>,
    twins: &[Twin],
    id_of: fn(&mut T) -> &mut String,
    flip: impl Fn(&mut T),
) {
    let copies: Vec<T> = twins.iter().map(|twin| list[twin.index].clone()).collect();
    for (mut copy, twin) in copies.into_iter().zip(twins) {
        flip(&mut copy);
        id_of(&mut copy).clone_from(&twin.id);
        match list.iter_mut().position(|other| *id_of(other) == twin.id) {
            Some(index) => list[index] = copy,
            None => list.push(copy),
        }
    }
}

/// All that one mirroring copies.
struct Twins {
    joints: Vec<Twin>,
    sockets: Vec<Twin>,
    colliders: Vec<Twin>,
    parts: Vec<Twin>,
}

impl Twins {
    fn is_empty(&self) -> bool {
        let lists = [&self.joints, &self.sockets, &self.colliders, &self.parts];
        lists.iter().all(|list| list.is_empty())
    }

    fn put_into(&self, rig: &mut Rig) {
        let joint_ids: Vec<(String, &String)> = self
            .joints
            .iter()
            .map(|twin| (rig.joints[twin.index].id.clone(), &twin.id))
            .collect();
        let move_across = |joint: &mut String| {
            *joint = match joint_ids.iter().find(|(original, _)| original == joint) {
                Some(&(_, twin)) => twin.clone(),
                None => opposite(joint),
            };
        };

        let flip_joint = |joint: &mut Joint| {
            if let Some(parent) = &mut joint.parent {
                move_across(parent);
            }
            reflect(&mut joint.position, &mut joint.rotation);
            reflect(&mut Vec3::default(), &mut joint.sway.degrees);
        };
        // A twin keeps the model's bone on its own side.
        let bone_of = |twin: &Twin| rig.joints.iter().find(|it| it.id == twin.id)?.bone.clone();
        let own_bones: Vec<Option<String>> = self.joints.iter().map(bone_of).collect();
        put_twins(&mut rig.joints, &self.joints, |it| &mut it.id, flip_joint);
        for (twin, bone) in self.joints.iter().zip(own_bones) {
            if let Some(joint) = rig.joints.iter_mut().find(|it| it.id == twin.id) {
                joint.bone = bone;
            }
        }

        let flip_socket = |socket: &mut Socket| {
            move_across(&mut socket.joint);
            reflect(&mut socket.position, &mut socket.rotation);
            if let Some(attachment) = &mut socket.attachment {
                reflect(&mut attachment.position, &mut attachment.rotation);
            }
        };
        put_twins(
            &mut rig.sockets,
            &self.sockets,
            |it| &mut it.id,
            flip_socket,
        );

        let flip_collider = |collider: &mut Collider| {
            move_across(&mut collider.joint);
            collider.part = opposite(&collider.part);
            for shape in &mut collider.shapes {
                reflect(&mut shape.position, &mut shape.rotation);
            }
        };
        put_twins(
            &mut rig.colliders,
            &self.colliders,
            |it| &mut it.id,
            flip_collider,
        );

        let flip_part = |part: &mut Part| {
            move_across(&mut part.joint);
            reflect(&mut part.position, &mut part.rotation);
        };
        put_twins(&mut rig.parts, &self.parts, |it| &mut it.id, flip_part);
    }
}

impl Monster {
    /// Copies an element to the other side, a joint with all that hangs on it. A joint in the
    /// middle copies its left to its right.
    pub fn mirror(&mut self, element: Element) -> Result<(), Refusal> {
        let twins = self.twins_of(element)?;
        if twins.is_empty() {
            refuse!("nothing there has a side; end an id in `-l` or `-r` to give it one");
        }
        twins.put_into(&mut self.rig);
        Ok(())
    }

    /// Mirrors each of the elements that can be, and refuses only if none can.
    pub fn mirror_all(&mut self, elements: &[Element]) -> Result<(), Refusal> {
        let outermost = self.outermost(elements).into_iter();
        let outcomes: Vec<_> = outermost.map(|element| self.mirror(element)).collect();
        outcomes.into_iter().reduce(Result::or).unwrap_or(Ok(()))
    }

    fn twins_of(&self, element: Element) -> Result<Twins, Refusal> {
        let (Some(id), Some(joint)) = (self.id_of(element), self.joint_of(element)) else {
            refuse!("only joints, sockets, colliders and parts can be mirrored");
        };
        let side = side_of(id).or(side_of(joint)).unwrap_or("l");
        let other_side = if side == "l" { "r" } else { "l" };
        let subtree = if let Element::Joint(index) = element {
            self.subtree(index)
        } else {
            Vec::new()
        };

        let twin_id = |other: Element| {
            let id = self.id_of(other)?;
            let joint = self.joint_of(other)?;
            let is_on_side = side_of(id).or(side_of(joint)) == Some(side);
            let is_chosen = if subtree.is_empty() {
                other == element
            } else {
                is_on_side && subtree.iter().any(|id| id == joint)
            };
            if !is_chosen {
                None
            } else if side_of(id).is_some() {
                Some(opposite(id))
            } else {
                Some(format!("{id}-{other_side}"))
            }
        };
        let twins_among = |element_at: fn(usize) -> Element, count: usize| {
            let twin_at = |index| twin_id(element_at(index)).map(|id| Twin { index, id });
            (0..count).filter_map(twin_at).collect()
        };

        let rig = &self.rig;
        Ok(Twins {
            joints: twins_among(Element::Joint, rig.joints.len()),
            sockets: twins_among(Element::Socket, rig.sockets.len()),
            colliders: twins_among(Element::Collider, rig.colliders.len()),
            parts: twins_among(Element::Part, rig.parts.len()),
        })
    }
}
