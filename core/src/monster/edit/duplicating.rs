//! Duplicating a whole selection, and a joint with all that hangs on it and all its keys.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::Mat4;

use super::Nudge;
use super::mirror::{opposite, side_of};
use crate::base::Refusal;
use crate::base::naming::unused_name;
use crate::format::monster::{Element, Joint, Key, Monster};
use crate::monster::animate::MonsterRig;

/// Hands out ids for one list. A number goes before the side, so `arm-l` gives `arm-2-l`.
struct FreshIds {
    /// What the list held before any copy, so that the copies of two twins are twins again.
    original: HashSet<String>,
    taken: HashSet<String>,
}

impl FreshIds {
    fn new(original: &Monster, now: &Monster, kind: fn(usize) -> Element) -> Self {
        let ids = |monster: &Monster| {
            let ids = (0..).map_while(|index| monster.id_of(kind(index)));
            ids.map(str::to_owned).collect()
        };
        Self {
            original: ids(original),
            taken: ids(now),
        }
    }

    fn like(&mut self, id: &str) -> String {
        let words: Vec<&str> = id.split('-').collect();
        let side = side_of(id);
        let side_at = (1..words.len()).find(|&index| Some(words[index]) == side);
        let (stem, rest) = words.split_at(side_at.unwrap_or(words.len()));
        let whole = |stem: &str| [&[stem][..], rest].concat().join("-");

        let is_taken = |stem: &str| {
            let id = whole(stem);
            self.taken.contains(&id) || self.original.contains(&opposite(&id))
        };
        let fresh = whole(&unused_name(&stem.join("-"), "-", is_taken));
        self.taken.insert(fresh.clone());
        fresh
    }
}

/// Appends a copy of each item that hangs on one of the renamed `joints`.
fn copy_attached<T: Clone>(
    list: &mut Vec<T>,
    joints: &HashMap<String, String>,
    mut ids: FreshIds,
    id_and_joint: fn(&mut T) -> (&mut String, &mut String),
) {
    for mut copy in list.clone() {
        let (id, joint) = id_and_joint(&mut copy);
        if let Some(new_joint) = joints.get(joint) {
            joint.clone_from(new_joint);
            *id = ids.like(id);
            list.push(copy);
        }
    }
}

impl Monster {
    /// The elements that do not go along with another of them anyway, as a hand does with its arm.
    pub fn outermost(&self, elements: &[Element]) -> Vec<Element> {
        let mut below = HashSet::new();
        let mut tops = HashSet::new();
        for &element in elements {
            if let Element::Joint(joint) = element {
                let mut subtree = self.subtree(joint).into_iter();
                tops.extend(subtree.next());
                below.extend(subtree);
            }
        }

        let goes_along = |element: Element| match (element, self.joint_of(element)) {
            (Element::Joint(_), Some(id)) => below.contains(id),
            (_, Some(id)) => below.contains(id) || tops.contains(id),
            (_, None) => element.parent().is_some_and(|it| elements.contains(&it)),
        };
        let mut seen = HashSet::new();
        let distinct = elements.iter().copied().filter(|&it| seen.insert(it));
        distinct.filter(|&it| !goes_along(it)).collect()
    }

    /// Returns the copies, in the order of their originals.
    pub fn duplicate_all(&mut self, elements: &[Element]) -> Result<Vec<Element>, Refusal> {
        let original = self.clone();
        let chosen = self.outermost(elements);
        // A copy goes right after its original, so going backward leaves the other originals in place.
        let mut backward = chosen.clone();
        backward.sort_by(|a, b| b.cmp(a));

        let mut ids = HashMap::new();
        for element in backward {
            let copy = self.duplicate_from(&original, element)?;
            ids.insert(element, self.id_of(copy).map(str::to_owned));
        }

        let copy_of = |element: Element| {
            if let Element::Step(moveset, step) = element {
                let is_earlier = |it: &&Element| matches!(**it, Element::Step(m, s) if m == moveset && s <= step);
                let moveset_id = original.id_of(Element::MoveSet(moveset));
                let mut movesets = self.definition.movesets.iter();
                let moveset = movesets.position(|it| Some(&*it.id) == moveset_id)?;
                return Some(Element::Step(
                    moveset,
                    step + chosen.iter().filter(is_earlier).count(),
                ));
            }
            self.element_with_id(element.list()?, ids[&element].as_deref()?)
        };
        Ok(chosen.iter().copied().filter_map(copy_of).collect())
    }

    pub(super) fn element_with_id(&self, kind: fn(usize) -> Element, id: &str) -> Option<Element> {
        let mut ids = (0..).map_while(|index| self.id_of(kind(index)));
        ids.position(|other| other == id).map(kind)
    }

    /// An id for a copy of the element, if it has one.
    pub(super) fn id_for_copy(&self, original: &Self, element: Element) -> Option<String> {
        Some(FreshIds::new(original, self, element.list()?).like(self.id_of(element)?))
    }

    pub(super) fn duplicate_limb(&mut self, original: &Self, first: usize) -> Element {
        let ids_for = |kind| FreshIds::new(original, self, kind);
        let mut joint_ids = ids_for(Element::Joint as fn(usize) -> Element);
        let socket_ids = ids_for(Element::Socket);
        let collider_ids = ids_for(Element::Collider);
        let part_ids = ids_for(Element::Part);

        let subtree = self.subtree(first);
        let mut joints = self.unbound(&subtree);
        let renamed: HashMap<String, String> = subtree
            .iter()
            .map(|id| (id.clone(), joint_ids.like(id)))
            .collect();
        for joint in &mut joints {
            for id in std::iter::once(&mut joint.id).chain(&mut joint.parent) {
                if let Some(new) = renamed.get(id) {
                    id.clone_from(new);
                }
            }
        }

        let rig = &mut self.rig;
        let copy = Element::Joint(rig.joints.len());
        rig.joints.extend(joints);
        copy_attached(&mut rig.sockets, &renamed, socket_ids, |it| {
            (&mut it.id, &mut it.joint)
        });
        copy_attached(&mut rig.colliders, &renamed, collider_ids, |it| {
            (&mut it.id, &mut it.joint)
        });
        copy_attached(&mut rig.parts, &renamed, part_ids, |it| {
            (&mut it.id, &mut it.joint)
        });

        let copy_key = |key: &Key| {
            let joint = renamed.get(&key.joint)?.clone();
            Some(Key {
                joint,
                ..key.clone()
            })
        };
        for animation in &mut rig.animations {
            let copies: Vec<Key> = animation.keys.iter().filter_map(copy_key).collect();
            animation.keys.extend(copies);
        }
        copy
    }

    /// Copies of these joints that follow no bone, since a bone belongs to one joint, and stand in the same places.
    fn unbound(&self, ids: &[String]) -> Vec<Joint> {
        let rest = MonsterRig::new(Arc::new(self.clone()));
        let mut joints = Vec::new();
        for index in ids.iter().filter_map(|id| self.joint_index(id)) {
            let mut joint = self.rig.joints[index].clone();
            if joint.bone.take().is_some() {
                let frames = rest.joint_matrices();
                let parent = rest
                    .parent_of(index)
                    .map_or(Mat4::IDENTITY, |it| frames[it]);
                let nudge = Nudge::between(parent, parent, frames[index]);
                joint = Joint::new(joint.id, joint.parent, Default::default());
                nudge.apply(&mut joint.position, &mut joint.rotation);
            }
            joints.push(joint);
        }
        joints
    }
}
