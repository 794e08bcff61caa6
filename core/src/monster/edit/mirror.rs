//! Left and right. A side is an `l` or an `r` between hyphens in an id; the left is at +X.

use glam::{Vec3, vec3};

use super::ops::insert_among;
use crate::base::Refusal;
use crate::format::monster::{Element, Monster};
use crate::refuse;

fn side_of(id: &str) -> Option<&str> {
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

/// Gives each chosen item a twin, or updates the twin that it has. Returns how many there were.
fn twin<T: Clone>(
    list: &mut Vec<T>,
    chosen: Vec<(usize, String)>,
    id_of: fn(&mut T) -> &mut String,
    flip: impl Fn(&mut T),
) -> usize {
    let twins: Vec<(T, String)> = chosen
        .into_iter()
        .map(|(index, id)| (list[index].clone(), id))
        .collect();
    let count = twins.len();
    for (mut item, id) in twins {
        flip(&mut item);
        id_of(&mut item).clone_from(&id);
        match list.iter_mut().position(|other| *id_of(other) == id) {
            Some(index) => list[index] = item,
            None => _ = insert_among(list, item, |_| true),
        }
    }
    count
}

impl Monster {
    /// Copies an element to the other side, a joint with all that hangs on it. A joint in the
    /// middle copies its left to its right.
    pub fn mirror(&mut self, element: Element) -> Result<(), Refusal> {
        let (Some(id), Some(joint)) = (self.id_of(element), self.joint_of(element)) else {
            refuse!("only joints, sockets, colliders and parts can be mirrored");
        };
        let side = side_of(id).or(side_of(joint)).unwrap_or("l");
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
            is_chosen.then(|| {
                if side_of(id).is_some() {
                    opposite(id)
                } else {
                    format!("{id}{}", opposite(&format!("-{side}")))
                }
            })
        };
        let kinds: [fn(usize) -> Element; 4] = [
            Element::Joint,
            Element::Socket,
            Element::Collider,
            Element::Part,
        ];
        let [joints, sockets, colliders, parts] = kinds.map(|kind| {
            let indexes = (0..).take_while(|&index| self.id_of(kind(index)).is_some());
            indexes
                .filter_map(|index| Some((index, twin_id(kind(index))?)))
                .collect::<Vec<_>>()
        });
        let renamed: Vec<(String, String)> = joints
            .iter()
            .map(|(index, twin)| (self.rig.joints[*index].id.clone(), twin.clone()))
            .collect();
        let across = |joint: &mut String| {
            *joint = renamed
                .iter()
                .find(|(id, _)| id == joint)
                .map_or_else(|| opposite(joint), |(_, twin)| twin.clone())
        };
        let rig = &mut self.rig;
        let count = twin(
            &mut rig.joints,
            joints,
            |joint| &mut joint.id,
            |joint| {
                joint.parent.iter_mut().for_each(across);
                reflect(&mut joint.position, &mut joint.rotation);
                reflect(&mut Vec3::default(), &mut joint.sway.degrees);
            },
        ) + twin(
            &mut rig.sockets,
            sockets,
            |socket| &mut socket.id,
            |socket| {
                across(&mut socket.joint);
                reflect(&mut socket.position, &mut socket.rotation);
            },
        ) + twin(
            &mut rig.colliders,
            colliders,
            |collider| &mut collider.id,
            |collider| {
                across(&mut collider.joint);
                collider.part = opposite(&collider.part);
                for shape in &mut collider.shapes {
                    reflect(&mut shape.position, &mut shape.rotation);
                }
            },
        ) + twin(
            &mut rig.parts,
            parts,
            |part| &mut part.id,
            |part| {
                across(&mut part.joint);
                reflect(&mut part.position, &mut part.rotation);
            },
        );
        if count == 0 {
            refuse!("nothing there has a side; end an id in `-l` or `-r` to give it one");
        }
        Ok(())
    }
}
