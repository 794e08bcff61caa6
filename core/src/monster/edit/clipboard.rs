//! Copying a monster's elements as text, and pasting them into any monster.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::base::Refusal;
use crate::format::monster::{
    Animation, Attack, Collider, Cue, Element, Joint, Material, Monster, MoveSet, Part, Socket,
    Step,
};
use crate::refuse;

const MAX_PASTED_BYTES: usize = 4 << 20;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Copied {
    /// Parents come first.
    joints: Vec<Joint>,
    sockets: Vec<Socket>,
    colliders: Vec<Collider>,
    parts: Vec<Part>,
    materials: Vec<Material>,
    attacks: Vec<Attack>,
    movesets: Vec<MoveSet>,
    steps: Vec<Step>,
    cues: Vec<Cue>,
    /// The poses of the copied attacks.
    attack_animations: Vec<Animation>,
    /// Other animations, with only the keys of the copied joints.
    joint_animations: Vec<Animation>,
    /// These two are pasted only into a monster that lacks them.
    needed_sockets: Vec<Socket>,
    needed_materials: Vec<Material>,
}

/// The items of `list` that are among `elements`, or that go with one that is.
fn chosen<T: Clone>(
    list: &[T],
    elements: &[Element],
    element_at: impl Fn(usize) -> Element,
    goes_too: impl Fn(&T) -> bool,
) -> Vec<T> {
    let mut items = Vec::new();
    for (index, item) in list.iter().enumerate() {
        if elements.contains(&element_at(index)) || goes_too(item) {
            items.push(item.clone());
        }
    }
    items
}

impl Monster {
    /// The elements as text for [`Self::paste`]. A joint takes all that hangs on it, and an attack its poses and cues.
    pub fn copied(&self, elements: &[Element]) -> Result<String, Refusal> {
        let mut copied = Copied::default();
        let mut limb = Vec::new();
        for &element in elements {
            match element {
                Element::Animation(_) | Element::Key(..) => {
                    refuse!("copy and paste the pose instead")
                }
                Element::Joint(joint) => limb.extend(self.subtree(joint)),
                Element::Step(moveset, step) if !elements.contains(&Element::MoveSet(moveset)) => {
                    let steps = &self.definition.movesets[moveset].steps;
                    copied.steps.push(steps[step].clone());
                }
                _ => {}
            }
        }

        self.copy_body(elements, &limb, &mut copied);
        self.copy_motion(elements, &limb, &mut copied);
        ron::ser::to_string_pretty(&copied, Default::default())
            .map_err(|error| Refusal(error.to_string()))
    }

    fn copy_body(&self, elements: &[Element], limb: &[String], copied: &mut Copied) {
        let rig = &self.rig;
        for (index, _) in rig.hierarchy() {
            if limb.contains(&rig.joints[index].id) {
                copied.joints.push(rig.joints[index].clone());
            }
        }
        copied.sockets = chosen(&rig.sockets, elements, Element::Socket, |it| {
            limb.contains(&it.joint)
        });
        copied.colliders = chosen(&rig.colliders, elements, Element::Collider, |it| {
            limb.contains(&it.joint)
        });
        copied.parts = chosen(&rig.parts, elements, Element::Part, |it| {
            limb.contains(&it.joint)
        });
        copied.materials = chosen(&rig.materials, elements, Element::Material, |_| false);

        for material in &rig.materials {
            let uses_it = |part: &Part| part.material.as_ref() == Some(&material.id);
            if copied.parts.iter().any(uses_it) {
                copied.needed_materials.push(material.clone());
            }
        }
    }

    fn copy_motion(&self, elements: &[Element], limb: &[String], copied: &mut Copied) {
        copied.attacks = chosen(&self.definition.attacks, elements, Element::Attack, |_| {
            false
        });
        copied.movesets = chosen(
            &self.definition.movesets,
            elements,
            Element::MoveSet,
            |_| false,
        );
        copied.cues = chosen(&self.rig.cues, elements, Element::Cue, |cue| {
            let mut attacks = copied.attacks.iter();
            attacks.any(|attack| cue.attack.as_ref() == Some(&attack.id))
        });
        for socket in &self.rig.sockets {
            let uses_it = |attack: &Attack| attack.contact.socket == socket.id;
            let has_cue = copied.cues.iter().any(|cue| cue.socket == socket.id);
            if has_cue || copied.attacks.iter().any(uses_it) {
                copied.needed_sockets.push(socket.clone());
            }
        }

        for mut animation in self.rig.animations.iter().cloned() {
            let owns_it = |attack: &Attack| animation.attack.as_ref() == Some(&attack.id);
            if copied.attacks.iter().any(owns_it) {
                copied.attack_animations.push(animation);
                continue;
            }
            animation.keys.retain(|key| limb.contains(&key.joint));
            if !animation.keys.is_empty() {
                copied.joint_animations.push(animation);
            }
        }
    }

    /// Adds what [`Self::copied`] gave, under free ids. What hung on a joint that was not copied goes
    /// on the joint of `near`. Returns the new elements, joints first.
    pub fn paste(&mut self, text: &str, near: Option<Element>) -> Result<Vec<Element>, Refusal> {
        if text.len() > MAX_PASTED_BYTES {
            refuse!(
                "the clipboard holds more than the limit of {} MiB",
                MAX_PASTED_BYTES >> 20
            );
        }
        let copied: Copied = ron::from_str(text).unwrap_or_default();
        let mut pasting = Pasting {
            host: near.and_then(|near| self.joint_of(near)).map(str::to_owned),
            monster: self,
            joints: NewIds::default(),
            sockets: NewIds::default(),
            materials: NewIds::default(),
            attacks: NewIds::default(),
            added: Vec::new(),
        };

        pasting.add_joints(copied.joints);
        pasting.add_materials(copied.materials, copied.needed_materials);
        pasting.add_sockets(copied.sockets, copied.needed_sockets)?;
        pasting.add_shapes(copied.colliders, copied.parts)?;
        pasting.add_attacks(copied.attacks);
        pasting.add_animations(copied.attack_animations, copied.joint_animations);
        pasting.add_cues(copied.cues, near);
        pasting.add_movesets(copied.movesets, copied.steps, near)?;
        if pasting.added.is_empty() {
            refuse!("the clipboard holds no part of a monster");
        }
        Ok(pasting.added)
    }
}

/// From the ids in the clipboard to those that the pasted elements got.
#[derive(Default)]
struct NewIds(HashMap<String, String>);

impl NewIds {
    fn assign(&mut self, id: &mut String, new: String) {
        self.0.insert(id.clone(), new.clone());
        *id = new;
    }

    /// Changes `id` to the new one if it is among the pasted, and returns whether it is.
    fn follow(&self, id: &mut String) -> bool {
        let new = self.0.get(id);
        if let Some(new) = new {
            id.clone_from(new);
        }
        new.is_some()
    }
}

struct Pasting<'a> {
    monster: &'a mut Monster,
    /// The selected joint.
    host: Option<String>,
    joints: NewIds,
    sockets: NewIds,
    materials: NewIds,
    attacks: NewIds,
    added: Vec<Element>,
}

impl Pasting<'_> {
    /// The pasted copy of a joint, else the selected joint, else this monster's joint of that name.
    fn joint_for(&self, old: &str) -> Result<String, Refusal> {
        match self.joints.0.get(old).or(self.host.as_ref()) {
            Some(joint) => Ok(joint.clone()),
            None => self.monster.likeliest_joint(&[old]),
        }
    }

    fn add_joints(&mut self, joints: Vec<Joint>) {
        for mut joint in joints {
            joint.parent = self.joint_for(&joint.parent.unwrap_or_default()).ok();
            // A bone of the model belongs to one joint.
            joint.bone = None;
            let id = self.monster.free_id(&joint.id, Element::Joint);
            self.joints.assign(&mut joint.id, id);

            self.added
                .push(Element::Joint(self.monster.rig.joints.len()));
            self.monster.rig.joints.push(joint);
        }
    }

    fn add_materials(&mut self, materials: Vec<Material>, needed: Vec<Material>) {
        for mut material in materials {
            let id = self.monster.free_id(&material.id, Element::Material);
            self.materials.assign(&mut material.id, id);
            self.added
                .push(Element::Material(self.monster.rig.materials.len()));
            self.monster.rig.materials.push(material);
        }

        let own = &mut self.monster.rig.materials;
        for material in needed {
            if own.iter().all(|other| other.id != material.id) {
                own.push(material);
            }
        }
    }

    fn add_sockets(&mut self, sockets: Vec<Socket>, needed: Vec<Socket>) -> Result<(), Refusal> {
        for mut socket in sockets {
            socket.joint = self.joint_for(&socket.joint)?;
            let id = self.monster.free_id(&socket.id, Element::Socket);
            self.sockets.assign(&mut socket.id, id);
            self.added
                .push(Element::Socket(self.monster.rig.sockets.len()));
            self.monster.rig.sockets.push(socket);
        }

        for mut socket in needed {
            if !self.monster.has_socket(&socket.id) {
                // It was not chosen, so the selection says nothing of where it belongs.
                if !self.joints.follow(&mut socket.joint) {
                    socket.joint = self.monster.likeliest_joint(&[&socket.joint, "body"])?;
                }
                self.monster.rig.sockets.push(socket);
            }
        }
        Ok(())
    }

    fn add_shapes(&mut self, colliders: Vec<Collider>, parts: Vec<Part>) -> Result<(), Refusal> {
        for mut collider in colliders {
            collider.joint = self.joint_for(&collider.joint)?;
            collider.id = self.monster.free_id(&collider.id, Element::Collider);
            self.added
                .push(Element::Collider(self.monster.rig.colliders.len()));
            self.monster.rig.colliders.push(collider);
        }

        for mut part in parts {
            part.joint = self.joint_for(&part.joint)?;
            part.id = self.monster.free_id(&part.id, Element::Part);
            if let Some(material) = &mut part.material {
                self.materials.follow(material);
            }
            self.added.push(Element::Part(self.monster.rig.parts.len()));
            self.monster.rig.parts.push(part);
        }
        Ok(())
    }

    fn add_attacks(&mut self, attacks: Vec<Attack>) {
        for mut attack in attacks {
            self.sockets.follow(&mut attack.contact.socket);
            let id = self.monster.free_id(&attack.id, Element::Attack);
            self.attacks.assign(&mut attack.id, id);

            self.monster.rig.fixtures.push(attack.id.clone());
            self.added
                .push(Element::Attack(self.monster.definition.attacks.len()));
            self.monster.definition.attacks.push(attack);
        }
    }

    fn add_animations(&mut self, of_attacks: Vec<Animation>, of_joints: Vec<Animation>) {
        for mut animation in of_attacks {
            if let Some(attack) = &mut animation.attack {
                self.attacks.follow(attack);
            }
            animation.keys.retain_mut(|key| {
                let is_pasted = self.joints.follow(&mut key.joint);
                is_pasted || self.monster.joint_index(&key.joint).is_some()
            });
            self.monster.rig.animations.push(animation);
        }

        for mut animation in of_joints {
            animation
                .keys
                .retain_mut(|key| self.joints.follow(&mut key.joint));
            let mut own = self.monster.rig.animations.iter_mut();
            if let Some(own) =
                own.find(|it| it.state == animation.state && it.attack == animation.attack)
            {
                own.keys.extend(animation.keys);
            }
        }
    }

    /// A cue that came without its attack goes to the selected one.
    fn add_cues(&mut self, cues: Vec<Cue>, near: Option<Element>) {
        let selected = near.filter(|it| matches!(it, Element::Attack(_)));
        for mut cue in cues {
            self.sockets.follow(&mut cue.socket);
            if let Some(attack) = &mut cue.attack
                && !self.attacks.follow(attack)
                && let Some(host) = selected.and_then(|it| self.monster.id_of(it))
            {
                host.clone_into(attack);
            }
            cue.id = self.monster.free_id(&cue.id, Element::Cue);
            self.added.push(Element::Cue(self.monster.rig.cues.len()));
            self.monster.rig.cues.push(cue);
        }
    }

    /// Steps go after the selected step, or at the end of the selected moveset.
    fn add_movesets(
        &mut self,
        movesets: Vec<MoveSet>,
        steps: Vec<Step>,
        near: Option<Element>,
    ) -> Result<(), Refusal> {
        for mut moveset in movesets {
            moveset.id = self.monster.free_id(&moveset.id, Element::MoveSet);
            let own_steps = std::mem::take(&mut moveset.steps);
            let index = self.monster.definition.movesets.len();
            self.monster.definition.movesets.push(moveset);
            self.added.push(Element::MoveSet(index));
            self.add_steps(own_steps, index, 0);
        }

        match near {
            _ if steps.is_empty() => {}
            Some(Element::Step(moveset, step)) => self.add_steps(steps, moveset, step + 1),
            Some(Element::MoveSet(moveset)) => self.add_steps(steps, moveset, usize::MAX),
            _ => refuse!("select the moveset or the step to paste after"),
        }
        Ok(())
    }

    fn add_steps(&mut self, steps: Vec<Step>, moveset: usize, first: usize) {
        for (offset, mut step) in steps.into_iter().enumerate() {
            if let Step::Attack { attack_id, .. } = &mut step {
                self.attacks.follow(attack_id);
            }
            let added = self
                .monster
                .add_step(moveset, first.saturating_add(offset), step);
            self.added.push(added);
        }
    }
}
