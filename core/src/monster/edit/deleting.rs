//! Deleting a monster's elements, with whatever cannot exist without them.

use std::collections::HashSet;

use crate::base::Refusal;
use crate::format::monster::{Cue, Element, Monster, Socket, Step};
use crate::refuse;

/// The elements to delete, and the ids by which others depend on them.
struct Deletion {
    elements: HashSet<Element>,
    attacks: Vec<String>,
    materials: Vec<String>,
    /// With all the joints below the chosen ones.
    joints: Vec<String>,
}

impl Deletion {
    fn of(monster: &Monster, elements: &[Element]) -> Self {
        let mut attacks = Vec::new();
        let mut materials = Vec::new();
        let mut joints = Vec::new();
        for &element in elements {
            match (element, monster.id_of(element)) {
                (Element::Attack(_), Some(id)) => attacks.push(id.to_owned()),
                (Element::Material(_), Some(id)) => materials.push(id.to_owned()),
                (Element::Joint(joint), _) => joints.extend(monster.subtree(joint)),
                _ => {}
            }
        }
        Self {
            elements: elements.iter().copied().collect(),
            attacks,
            materials,
            joints,
        }
    }

    /// Removes the items of `list` that are among the elements, or that go with one that is.
    fn prune<T>(
        &self,
        list: &mut Vec<T>,
        element_at: impl Fn(usize) -> Element,
        goes_too: impl Fn(&T) -> bool,
    ) {
        let mut index = 0;
        list.retain(|item| {
            let is_chosen = self.elements.contains(&element_at(index));
            index += 1;
            !is_chosen && !goes_too(item)
        });
    }

    fn takes_joint(&self, id: &String) -> bool {
        self.joints.contains(id)
    }

    fn takes_step(&self, step: &Step) -> bool {
        matches!(step, Step::Attack { attack_id, .. } if self.attacks.contains(attack_id))
    }

    fn takes_attack(&self, id: Option<&String>) -> bool {
        id.is_some_and(|id| self.attacks.contains(id))
    }

    fn prune_sockets(&self, sockets: &mut Vec<Socket>) {
        self.prune(sockets, Element::Socket, |it| self.takes_joint(&it.joint));
    }
}

impl Monster {
    /// Deletes elements with whatever cannot exist without them: a joint takes all that hangs on
    /// it, an attack its steps, poses and cues, and a socket its cues.
    pub fn delete(&mut self, elements: &[Element]) -> Result<(), Refusal> {
        let deletion = Deletion::of(self, elements);
        // Steps and keys go first, while their movesets and animations still have their indexes.
        self.delete_steps_and_keys(&deletion);
        self.delete_cues(&deletion);
        self.delete_sockets(&deletion)?;
        self.delete_motion(&deletion);
        self.delete_body(&deletion);
        Ok(())
    }

    fn delete_steps_and_keys(&mut self, deletion: &Deletion) {
        for (index, moveset) in self.definition.movesets.iter_mut().enumerate() {
            let step_at = |step| Element::Step(index, step);
            deletion.prune(&mut moveset.steps, step_at, |it| deletion.takes_step(it));
        }
        for (index, animation) in self.rig.animations.iter_mut().enumerate() {
            let key_at = |key| Element::Key(index, key);
            deletion.prune(&mut animation.keys, key_at, |key| {
                deletion.takes_joint(&key.joint)
            });
        }
    }

    fn delete_cues(&mut self, deletion: &Deletion) {
        let mut kept_sockets = self.rig.sockets.clone();
        deletion.prune_sockets(&mut kept_sockets);
        let has_socket =
            |sockets: &[Socket], cue: &Cue| sockets.iter().any(|it| it.id == cue.socket);
        let sockets = &self.rig.sockets;
        deletion.prune(&mut self.rig.cues, Element::Cue, |cue| {
            let loses_socket = has_socket(sockets, cue) && !has_socket(&kept_sockets, cue);
            loses_socket || deletion.takes_attack(cue.attack.as_ref())
        });
    }

    /// Refuses to take the socket of an attack that stays.
    fn delete_sockets(&mut self, deletion: &Deletion) -> Result<(), Refusal> {
        let attacks = self.definition.attacks.iter();
        let dependants: Vec<_> = attacks
            .filter(|attack| !deletion.attacks.contains(&attack.id))
            .filter(|attack| self.has_socket(&attack.contact.socket))
            .collect();

        deletion.prune_sockets(&mut self.rig.sockets);

        for attack in dependants {
            if !self.has_socket(&attack.contact.socket) {
                refuse!(
                    "attack `{}` strikes from socket `{}`; give it another first",
                    attack.id,
                    attack.contact.socket
                );
            }
        }
        Ok(())
    }

    fn delete_motion(&mut self, deletion: &Deletion) {
        let definition = &mut self.definition;
        deletion.prune(&mut definition.attacks, Element::Attack, |_| false);
        deletion.prune(&mut definition.movesets, Element::MoveSet, |moveset| {
            moveset.steps.is_empty()
        });

        let rig = &mut self.rig;
        deletion.prune(&mut rig.animations, Element::Animation, |animation| {
            deletion.takes_attack(animation.attack.as_ref())
        });
        rig.fixtures.retain(|id| !deletion.attacks.contains(id));
    }

    fn delete_body(&mut self, deletion: &Deletion) {
        let rig = &mut self.rig;
        deletion.prune(&mut rig.joints, Element::Joint, |joint| {
            deletion.takes_joint(&joint.id)
        });
        deletion.prune(&mut rig.colliders, Element::Collider, |collider| {
            deletion.takes_joint(&collider.joint)
        });
        deletion.prune(&mut rig.parts, Element::Part, |part| {
            deletion.takes_joint(&part.joint)
        });

        deletion.prune(&mut rig.materials, Element::Material, |_| false);
        for part in &mut rig.parts {
            part.material.take_if(|id| deletion.materials.contains(id));
        }
    }
}
