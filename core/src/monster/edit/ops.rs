//! Adding, copying, moving and deleting a monster's elements.

use glam::Vec3;

use crate::base::Refusal;
use crate::base::naming::unused_name;
use crate::format::monster::{
    Animation, Attack, Collider, ColliderLayer, Contact, ContactShape, Element, FacingLock,
    Interruptible, Joint, Material, Monster, MoveSet, Part, PartShape, Primitive, PrimitiveShape,
    Socket, State, Step, Tier,
};
use crate::refuse;

/// What can be added to a monster.
#[derive(Clone, Debug, PartialEq)]
pub enum Addition {
    Joint,
    Socket,
    Collider(ColliderLayer, PrimitiveShape),
    Part(PartShape),
    Material,
    Attack,
    MoveSet,
}

impl Primitive {
    pub fn new(shape: PrimitiveShape) -> Self {
        Self {
            shape,
            radius: 0.25,
            length: 0.5,
            size: Vec3::splat(0.5),
            position: Vec3::ZERO,
            rotation: Vec3::ZERO,
        }
    }
}

impl Joint {
    pub(crate) fn new(id: String, parent: Option<String>, position: Vec3) -> Self {
        Self {
            id,
            parent,
            bone: None,
            position,
            rotation: Vec3::ZERO,
            scale: Vec3::ONE,
            sway: Default::default(),
        }
    }
}

impl Socket {
    pub(crate) fn new(id: String, joint: String) -> Self {
        Self {
            id,
            joint,
            position: Vec3::ZERO,
            rotation: Vec3::ZERO,
        }
    }
}

/// Adds `item` after the last one that `is_kin`, or else last. Returns where.
pub(crate) fn insert_among<T>(list: &mut Vec<T>, item: T, is_kin: impl Fn(&T) -> bool) -> usize {
    let at = list
        .iter()
        .rposition(is_kin)
        .map_or(list.len(), |kin| kin + 1);
    list.insert(at, item);
    at
}

fn copy_after<T: Clone>(list: &mut Vec<T>, index: usize, change: impl FnOnce(&mut T)) -> usize {
    let mut copy = list[index].clone();
    change(&mut copy);
    list.insert(index + 1, copy);
    index + 1
}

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

    /// The first of `wanted` that the rig has, else its first joint.
    pub(crate) fn likeliest_joint(&self, wanted: &[&str]) -> Result<String, Refusal> {
        match wanted
            .iter()
            .find_map(|id| self.joint_index(id))
            .or((!self.rig.joints.is_empty()).then_some(0))
        {
            Some(index) => Ok(self.rig.joints[index].id.clone()),
            None => refuse!("the rig has no joint to put it on; add one first"),
        }
    }

    /// The ids of a joint and of all below it, parents first.
    pub(crate) fn subtree(&self, joint: usize) -> Vec<String> {
        let order = self.rig.hierarchy();
        let Some(start) = order.iter().position(|&(index, _)| index == joint) else {
            return vec![self.rig.joints[joint].id.clone()];
        };
        let below = order[start + 1..]
            .iter()
            .take_while(|&&(_, depth)| depth > order[start].1);
        std::iter::once(&order[start])
            .chain(below)
            .map(|&(index, _)| self.rig.joints[index].id.clone())
            .collect()
    }

    /// Adds something new at or beside `near`.
    pub fn add(&mut self, addition: &Addition, near: Option<Element>) -> Result<Element, Refusal> {
        let joint =
            self.likeliest_joint(&[near.and_then(|near| self.joint_of(near)).unwrap_or("body")]);
        Ok(match *addition {
            Addition::Joint => {
                let parent = joint.ok();
                let kin = parent
                    .as_deref()
                    .and_then(|id| self.joint_index(id))
                    .map(|index| self.subtree(index))
                    .unwrap_or_default();
                let new = Joint::new(
                    self.free_id(
                        if parent.is_some() { "joint" } else { "root" },
                        Element::Joint,
                    ),
                    parent,
                    Vec3::Y * 0.2,
                );
                Element::Joint(insert_among(&mut self.rig.joints, new, |other| {
                    kin.contains(&other.id)
                }))
            }
            Addition::Socket => {
                let new = Socket::new(
                    self.free_id(&format!("attach-{}", joint.clone()?), Element::Socket),
                    joint?,
                );
                Element::Socket(insert_among(&mut self.rig.sockets, new, |_| true))
            }
            Addition::Collider(layer, shape) => {
                let joint = joint?;
                let id = self.free_id(&format!("{}-{joint}", layer.name()), Element::Collider);
                let new = Collider {
                    id,
                    layer,
                    part: joint.clone(),
                    joint,
                    shapes: vec![Primitive::new(shape)],
                };
                Element::Collider(insert_among(&mut self.rig.colliders, new, |other| {
                    other.layer == layer
                }))
            }
            Addition::Part(shape) => self.add_part(shape, &joint?),
            Addition::Material => {
                let new = Material {
                    id: self.free_id("material", Element::Material),
                    color: [176, 150, 120],
                    metal: 0.0,
                    glow: 0.0,
                };
                Element::Material(insert_among(&mut self.rig.materials, new, |_| true))
            }
            Addition::Attack => self.add_attack(near, joint?),
            Addition::MoveSet => {
                let approach = Step::Intent {
                    label: String::new(),
                    state: State::Pursue,
                    duration: 1.0,
                };
                let steps = std::iter::once(approach)
                    .chain(
                        self.definition
                            .attacks
                            .first()
                            .map(|attack| Step::of_attack(&attack.id)),
                    )
                    .collect();
                let (id, (display_name, description, tags)) = (
                    self.free_id("moveset", Element::MoveSet),
                    Default::default(),
                );
                let new = MoveSet {
                    id,
                    display_name,
                    description,
                    range: [0.0, 6.0],
                    looping: true,
                    loop_delay: 0.5,
                    tags,
                    steps,
                };
                Element::MoveSet(insert_among(&mut self.definition.movesets, new, |_| true))
            }
        })
    }

    fn add_part(&mut self, shape: PartShape, joint: &str) -> Element {
        let neighbour = self
            .rig
            .parts
            .iter()
            .rfind(|part| part.joint == joint)
            .or(self.rig.parts.first());
        let new = Part {
            id: self.free_id(&format!("{joint}-{}", shape.name()), Element::Part),
            joint: joint.to_owned(),
            shape,
            size: Vec3::new(
                0.3,
                if shape == PartShape::Capsule {
                    0.6
                } else {
                    0.3
                },
                0.3,
            ),
            position: Vec3::ZERO,
            rotation: Vec3::ZERO,
            taper: 1.0,
            material: neighbour.and_then(|part| part.material.clone()),
            tiers: Tier::ALL.to_vec(),
        };
        Element::Part(insert_among(&mut self.rig.parts, new, |other| {
            other.joint == joint
        }))
    }

    /// A new attack strikes with the selected attack socket, or else as the first attack does.
    fn add_attack(&mut self, near: Option<Element>, joint: String) -> Element {
        let id = self.free_id("attack", Element::Attack);
        let model = self.definition.attacks.first().cloned();
        let chosen = near
            .filter(|near| matches!(near, Element::Socket(_)))
            .and_then(|socket| self.id_of(socket));
        let sphere = |socket: &str| Contact {
            socket: socket.to_owned(),
            shape: ContactShape::Sphere,
            size: [0.3, 0.0, 0.0],
        };
        let contact = chosen
            .filter(|id| id.starts_with("attack-"))
            .map(sphere)
            .or(model.as_ref().map(|model| model.contact.clone()));
        let contact = contact.unwrap_or_else(|| {
            let socket = self.free_id("attack-origin", Element::Socket);
            self.rig.sockets.push(Socket::new(socket.clone(), joint));
            sphere(&socket)
        });
        self.definition.attacks.push(Attack {
            id: id.clone(),
            startup: 0.5,
            active: 0.2,
            recovery: 0.6,
            cooldown: 1.0,
            range: model.as_ref().map_or([0.0, 0.5], |model| model.range),
            arc_degrees: 60.0,
            contact,
            damage: 10.0,
            posture_damage: 10.0,
            facing_lock: FacingLock::Active,
            interruptible: Interruptible {
                startup: true,
                active: false,
                recovery: true,
            },
        });
        self.rig.fixtures.push(id.clone());
        if let Some(model) = model {
            self.copy_animations(Some(&model.id), &id);
        }
        Element::Attack(self.definition.attacks.len() - 1)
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

    /// An attack that joins a moveset stops being a standalone fixture.
    pub fn add_step(&mut self, moveset: usize, at: usize, step: Step) -> Element {
        if let Step::Attack { attack_id, .. } = &step {
            self.rig.fixtures.retain(|fixture| fixture != attack_id);
        }
        let steps = &mut self.definition.movesets[moveset].steps;
        let at = at.min(steps.len());
        steps.insert(at, step);
        Element::Step(moveset, at)
    }

    pub fn duplicate(&mut self, element: Element) -> Result<Element, Refusal> {
        let old_id = self.id_of(element).unwrap_or_default().to_owned();
        let id = element
            .list()
            .map(|kind| self.free_id(&old_id, kind))
            .unwrap_or_default();
        let Self {
            definition, rig, ..
        } = self;
        Ok(match element {
            Element::Joint(at) => {
                Element::Joint(copy_after(&mut rig.joints, at, |copy| copy.id = id))
            }
            Element::Socket(at) => {
                Element::Socket(copy_after(&mut rig.sockets, at, |copy| copy.id = id))
            }
            Element::Collider(at) => {
                Element::Collider(copy_after(&mut rig.colliders, at, |copy| copy.id = id))
            }
            Element::Part(at) => Element::Part(copy_after(&mut rig.parts, at, |copy| copy.id = id)),
            Element::Material(at) => {
                Element::Material(copy_after(&mut rig.materials, at, |copy| copy.id = id))
            }
            Element::MoveSet(at) => {
                Element::MoveSet(copy_after(&mut definition.movesets, at, |copy| {
                    copy.id = id
                }))
            }
            Element::Step(moveset, at) => Element::Step(
                moveset,
                copy_after(&mut definition.movesets[moveset].steps, at, |_| {}),
            ),
            Element::Attack(at) => {
                let copy = copy_after(&mut definition.attacks, at, |copy| copy.id.clone_from(&id));
                rig.fixtures.push(id.clone());
                self.copy_animations(Some(&old_id), &id);
                Element::Attack(copy)
            }
            Element::Animation(_) | Element::Key(..) => refuse!("copy and paste the pose instead"),
        })
    }

    /// Moves an element to the place of another in the same list.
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
            (Element::Step(moveset, from), Element::Step(other, to)) if moveset == other => {
                Element::Step(
                    moveset,
                    shift(&mut definition.movesets[moveset].steps, from, to),
                )
            }
            _ => refuse!("a {} cannot go there", moved.kind_label().to_lowercase()),
        })
    }

    /// Deletes elements with whatever cannot exist without them: a joint takes all that hangs on
    /// it, an attack its steps and poses.
    pub fn delete(&mut self, elements: &[Element]) -> Result<(), Refusal> {
        let ids = |is_wanted: fn(&Element) -> bool| -> Vec<String> {
            elements
                .iter()
                .filter(|element| is_wanted(element))
                .filter_map(|&element| self.id_of(element).map(str::to_owned))
                .collect()
        };
        let attacks = ids(|element| matches!(element, Element::Attack(_)));
        let materials = ids(|element| matches!(element, Element::Material(_)));
        let subtree = |element: &Element| {
            if let Element::Joint(joint) = *element {
                self.subtree(joint)
            } else {
                Vec::new()
            }
        };
        let joints: Vec<String> = elements.iter().flat_map(subtree).collect();
        let Self {
            definition, rig, ..
        } = self;
        fn prune<T>(
            list: &mut Vec<T>,
            chosen: &[Element],
            element: impl Fn(usize) -> Element,
            goes_too: impl Fn(&T) -> bool,
        ) {
            let mut indexes = 0..;
            list.retain(|item| {
                !(indexes
                    .next()
                    .is_some_and(|index| chosen.contains(&element(index)))
                    | goes_too(item))
            });
        }
        for (at, moveset) in definition.movesets.iter_mut().enumerate() {
            let uses_attack = |step: &Step| matches!(step, Step::Attack { attack_id, .. } if attacks.contains(attack_id));
            prune(
                &mut moveset.steps,
                elements,
                |step| Element::Step(at, step),
                uses_attack,
            );
        }
        for (at, animation) in rig.animations.iter_mut().enumerate() {
            prune(
                &mut animation.keys,
                elements,
                |key| Element::Key(at, key),
                |key| joints.contains(&key.joint),
            );
        }
        let had_socket: Vec<bool> = definition
            .attacks
            .iter()
            .map(|attack| {
                rig.sockets
                    .iter()
                    .any(|socket| socket.id == attack.contact.socket)
            })
            .collect();
        prune(&mut rig.sockets, elements, Element::Socket, |socket| {
            joints.contains(&socket.joint)
        });
        for (attack, _) in definition
            .attacks
            .iter()
            .zip(had_socket)
            .filter(|(attack, had)| *had && !attacks.contains(&attack.id))
        {
            if rig
                .sockets
                .iter()
                .all(|socket| socket.id != attack.contact.socket)
            {
                refuse!(
                    "attack `{}` strikes from socket `{}`; give it another first",
                    attack.id,
                    attack.contact.socket
                );
            }
        }
        prune(&mut definition.attacks, elements, Element::Attack, |_| {
            false
        });
        prune(
            &mut definition.movesets,
            elements,
            Element::MoveSet,
            |moveset| moveset.steps.is_empty(),
        );
        prune(&mut rig.joints, elements, Element::Joint, |joint| {
            joints.contains(&joint.id)
        });
        prune(
            &mut rig.colliders,
            elements,
            Element::Collider,
            |collider| joints.contains(&collider.joint),
        );
        prune(&mut rig.parts, elements, Element::Part, |part| {
            joints.contains(&part.joint)
        });
        prune(&mut rig.materials, elements, Element::Material, |_| false);
        prune(
            &mut rig.animations,
            elements,
            Element::Animation,
            |animation| {
                animation
                    .attack
                    .as_ref()
                    .is_some_and(|id| attacks.contains(id))
            },
        );
        rig.fixtures.retain(|fixture| !attacks.contains(fixture));
        for part in &mut rig.parts {
            part.material.take_if(|id| materials.contains(id));
        }
        Ok(())
    }
}

impl Step {
    pub fn of_attack(id: &str) -> Self {
        Self::Attack {
            label: String::new(),
            attack_id: id.to_owned(),
            recovery_extra: 0.0,
        }
    }
}
