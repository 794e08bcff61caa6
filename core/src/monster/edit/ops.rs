//! Finding a monster's elements, and duplicating, painting and reordering them.

use crate::base::Refusal;
use crate::base::naming::unused_name;
use crate::format::monster::{Animation, Element, Monster, Step};
use crate::refuse;

/// Adds `item` after the last one that `is_kin`, or else last. Returns where.
pub(crate) fn insert_among<T>(list: &mut Vec<T>, item: T, is_kin: impl Fn(&T) -> bool) -> usize {
    let at = list
        .iter()
        .rposition(is_kin)
        .map_or(list.len(), |kin| kin + 1);
    list.insert(at, item);
    at
}

/// Returns the index of the copy.
fn copy_after<T: Clone>(list: &mut Vec<T>, index: usize, change: impl FnOnce(&mut T)) -> usize {
    let mut copy = list[index].clone();
    change(&mut copy);
    list.insert(index + 1, copy);
    index + 1
}

/// Returns the index at which the item ends up.
fn shift<T>(list: &mut Vec<T>, from: usize, to: usize) -> usize {
    let item = list.remove(from);
    list.insert(to.min(list.len()), item);
    to.min(list.len() - 1)
}

impl Monster {
    /// An id like `wanted` that no element of `kind`'s list has.
    pub(crate) fn free_id(&self, wanted: &str, kind: fn(usize) -> Element) -> String {
        let taken: Vec<&str> = (0..).map_while(|index| self.id_of(kind(index))).collect();
        unused_name(wanted, "-", |id| taken.contains(&id))
    }

    /// The joint that an element is or hangs on.
    pub fn joint_of(&self, element: Element) -> Option<&str> {
        let rig = &self.rig;
        Some(match element {
            Element::Joint(index) => &rig.joints.get(index)?.id,
            Element::Socket(index) => &rig.sockets.get(index)?.joint,
            Element::Collider(index) => &rig.colliders.get(index)?.joint,
            Element::Part(index) => &rig.parts.get(index)?.joint,
            Element::Key(animation, key) => &rig.animations.get(animation)?.keys.get(key)?.joint,
            _ => return None,
        })
    }

    pub fn joint_index(&self, id: &str) -> Option<usize> {
        self.rig.joints.iter().position(|joint| joint.id == id)
    }

    pub(super) fn has_socket(&self, id: &str) -> bool {
        self.rig.sockets.iter().any(|socket| socket.id == id)
    }

    /// The first of `wanted` that the rig has, else its first joint.
    pub(crate) fn likeliest_joint(&self, wanted: &[&str]) -> Result<String, Refusal> {
        let index = wanted.iter().find_map(|id| self.joint_index(id));
        match self.rig.joints.get(index.unwrap_or(0)) {
            Some(joint) => Ok(joint.id.clone()),
            None => refuse!("the rig has no joint to put it on; add one first"),
        }
    }

    /// The ids of a joint and of all below it, parents first.
    pub(crate) fn subtree(&self, joint: usize) -> Vec<String> {
        let order = self.rig.hierarchy();
        let Some(start) = order.iter().position(|&(index, _)| index == joint) else {
            return vec![self.rig.joints[joint].id.clone()];
        };
        let (_, own_depth) = order[start];
        let below = order[start + 1..]
            .iter()
            .take_while(|&&(_, depth)| depth > own_depth);
        std::iter::once(&order[start])
            .chain(below)
            .map(|&(index, _)| self.rig.joints[index].id.clone())
            .collect()
    }

    /// Gives `attack` copies of the phases that `from` has, or of those that serve any attack.
    pub(crate) fn copy_animations(&mut self, from: Option<&str>, attack: &str) {
        let is_source = |animation: &&Animation| {
            animation.state.attack_phase().is_some() && animation.attack.as_deref() == from
        };
        let copy = |animation: &Animation| Animation {
            attack: Some(attack.to_owned()),
            ..animation.clone()
        };
        let copies: Vec<_> = self
            .rig
            .animations
            .iter()
            .filter(is_source)
            .map(copy)
            .collect();
        self.rig.animations.extend(copies);
    }

    /// Gives the parts among `elements`, and those on the joints among them, this material.
    pub fn paint(&mut self, elements: &[Element], material: usize) -> Result<(), Refusal> {
        let material = self.id_of(Element::Material(material)).map(str::to_owned);
        let is_chosen = |&index: &usize| {
            let joint = self.joint_index(&self.rig.parts[index].joint);
            elements.contains(&Element::Part(index))
                || joint.is_some_and(|joint| elements.contains(&Element::Joint(joint)))
        };
        let chosen: Vec<usize> = (0..self.rig.parts.len()).filter(is_chosen).collect();
        if chosen.is_empty() {
            refuse!("there is no part there to paint");
        }
        for index in chosen {
            self.rig.parts[index].material.clone_from(&material);
        }
        Ok(())
    }

    /// A joint takes along all that hangs on it, and its keys.
    pub fn duplicate(&mut self, element: Element) -> Result<Element, Refusal> {
        self.duplicate_from(&self.clone(), element)
    }

    /// `original` is the monster before any of the copies that are being made.
    pub(super) fn duplicate_from(
        &mut self,
        original: &Self,
        element: Element,
    ) -> Result<Element, Refusal> {
        let old_id = self.id_of(element).unwrap_or_default().to_owned();
        let id = self.id_for_copy(original, element).unwrap_or_default();
        let Self {
            definition, rig, ..
        } = self;
        Ok(match element {
            Element::Joint(at) => self.duplicate_limb(original, at),
            Element::Socket(at) => {
                Element::Socket(copy_after(&mut rig.sockets, at, |copy| copy.id = id))
            }
            Element::Collider(at) => {
                Element::Collider(copy_after(&mut rig.colliders, at, |copy| copy.id = id))
            }
            Element::Part(at) => Element::Part(copy_after(&mut rig.parts, at, |copy| copy.id = id)),
            Element::Cue(at) => Element::Cue(copy_after(&mut rig.cues, at, |copy| copy.id = id)),
            Element::Material(at) => {
                Element::Material(copy_after(&mut rig.materials, at, |copy| copy.id = id))
            }
            Element::MoveSet(at) => {
                let copy = copy_after(&mut definition.movesets, at, |copy| copy.id = id);
                Element::MoveSet(copy)
            }
            Element::Step(moveset, at) => {
                let steps = &mut definition.movesets[moveset].steps;
                Element::Step(moveset, copy_after(steps, at, |_| {}))
            }
            Element::Attack(at) => {
                let copy = copy_after(&mut definition.attacks, at, |copy| copy.id.clone_from(&id));
                rig.fixtures.push(id.clone());
                self.copy_animations(Some(&old_id), &id);
                self.copy_cues(&old_id, &id);
                Element::Attack(copy)
            }
            Element::Animation(_) | Element::Key(..) => refuse!("copy and paste the pose instead"),
        })
    }

    /// Moves an element to the place of another in the same list. An attack that is put on a moveset
    /// becomes a step of it.
    pub fn reorder(&mut self, moved: Element, onto: Element) -> Result<Element, Refusal> {
        let Self {
            definition, rig, ..
        } = self;
        Ok(match (moved, onto) {
            (Element::Attack(from), Element::Attack(to)) => {
                Element::Attack(shift(&mut definition.attacks, from, to))
            }
            (Element::MoveSet(from), Element::MoveSet(to)) => {
                Element::MoveSet(shift(&mut definition.movesets, from, to))
            }
            (Element::Material(from), Element::Material(to)) => {
                Element::Material(shift(&mut rig.materials, from, to))
            }
            (Element::Cue(from), Element::Cue(to)) => Element::Cue(shift(&mut rig.cues, from, to)),
            (Element::Step(moveset, from), Element::Step(other, to)) if moveset == other => {
                let steps = &mut definition.movesets[moveset].steps;
                Element::Step(moveset, shift(steps, from, to))
            }
            (Element::Attack(attack), Element::MoveSet(moveset)) => {
                let step = Step::of_attack(&definition.attacks[attack].id);
                self.add_step(moveset, usize::MAX, step)
            }
            (Element::Attack(attack), Element::Step(moveset, at)) => {
                let step = Step::of_attack(&definition.attacks[attack].id);
                self.add_step(moveset, at, step)
            }
            _ => refuse!("this {} cannot go there", moved.kind_label().to_lowercase()),
        })
    }
}
