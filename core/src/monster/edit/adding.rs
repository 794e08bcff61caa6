//! Adding new elements to a monster, with the values that they start from.

use glam::Vec3;

use super::mirror::side_of;
use super::ops::insert_among;
use crate::base::Refusal;
use crate::format::monster::{
    Attack, Collider, ColliderLayer, Contact, ContactShape, Element, FacingLock, Interruptible,
    Joint, Material, Monster, MoveSet, Part, PartShape, Primitive, PrimitiveShape, Socket, State,
    Step, Tier,
};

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
            attachment: None,
        }
    }
}

impl Attack {
    pub(crate) fn new(id: String, contact: Contact) -> Self {
        Self {
            id,
            startup: 0.5,
            active: 0.2,
            recovery: 0.6,
            cooldown: 1.0,
            range: [0.0, 0.5],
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
            advance: [0.0; 3],
            projectile: None,
            area: None,
        }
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

impl Monster {
    /// Adds something new at or beside `near`.
    pub fn add(&mut self, addition: &Addition, near: Option<Element>) -> Result<Element, Refusal> {
        let selected_joint = near.and_then(|near| self.joint_of(near));
        let joint = self.likeliest_joint(&[selected_joint.unwrap_or("body")]);
        Ok(match *addition {
            Addition::Joint => self.add_joint(joint.ok()),
            Addition::Socket => self.add_socket(joint?),
            Addition::Collider(layer, shape) => self.add_collider(layer, shape, joint?),
            Addition::Part(shape) => self.add_part(shape, &joint?),
            Addition::Material => self.add_material(),
            Addition::Attack => self.add_attack(near, joint?),
            Addition::MoveSet => self.add_moveset(near),
        })
    }

    /// It is listed after all that hangs below its parent.
    fn add_joint(&mut self, parent: Option<String>) -> Element {
        let parent_index = parent.as_deref().and_then(|id| self.joint_index(id));
        let kin = parent_index
            .map(|index| self.subtree(index))
            .unwrap_or_default();
        let wanted_id = match parent.as_deref().map(side_of) {
            Some(Some(side)) => format!("joint-{side}"),
            Some(None) => "joint".to_owned(),
            None => "root".to_owned(),
        };
        let id = self.free_id(&wanted_id, Element::Joint);

        let new = Joint::new(id, parent, Vec3::Y * 0.2);
        let index = insert_among(&mut self.rig.joints, new, |other| kin.contains(&other.id));
        Element::Joint(index)
    }

    fn add_socket(&mut self, joint: String) -> Element {
        let id = self.free_id(&format!("attach-{joint}"), Element::Socket);
        self.rig.sockets.push(Socket::new(id, joint));
        Element::Socket(self.rig.sockets.len() - 1)
    }

    fn add_collider(
        &mut self,
        layer: ColliderLayer,
        shape: PrimitiveShape,
        joint: String,
    ) -> Element {
        let new = Collider {
            id: self.free_id(&format!("{}-{joint}", layer.name()), Element::Collider),
            layer,
            part: joint.clone(),
            joint,
            shapes: vec![Primitive::new(shape)],
        };
        let index = insert_among(&mut self.rig.colliders, new, |other| other.layer == layer);
        Element::Collider(index)
    }

    /// It takes the material of the last part on its joint, or else of the first part.
    fn add_part(&mut self, shape: PartShape, joint: &str) -> Element {
        let parts = &self.rig.parts;
        let neighbour = parts
            .iter()
            .rfind(|part| part.joint == joint)
            .or(parts.first());
        let height = if shape == PartShape::Capsule {
            0.6
        } else {
            0.3
        };

        let new = Part {
            id: self.free_id(&format!("{joint}-{}", shape.name()), Element::Part),
            joint: joint.to_owned(),
            shape,
            size: Vec3::new(0.3, height, 0.3),
            position: Vec3::ZERO,
            rotation: Vec3::ZERO,
            taper: 1.0,
            material: neighbour.and_then(|part| part.material.clone()),
            tiers: Tier::ALL.to_vec(),
        };
        let index = insert_among(&mut self.rig.parts, new, |other| other.joint == joint);
        Element::Part(index)
    }

    fn add_material(&mut self) -> Element {
        let id = self.free_id("material", Element::Material);
        self.rig.materials.push(Material {
            id,
            color: [176, 150, 120],
            metal: 0.0,
            glow: 0.0,
        });
        Element::Material(self.rig.materials.len() - 1)
    }

    /// It takes its range and its poses from the first attack, if there is one.
    fn add_attack(&mut self, near: Option<Element>, joint: String) -> Element {
        let id = self.free_id("attack", Element::Attack);
        let first = self.definition.attacks.first().cloned();
        let contact = self.contact_for_new_attack(near, joint);

        let mut attack = Attack::new(id.clone(), contact);
        if let Some(first) = &first {
            attack.range = first.range;
        }
        self.definition.attacks.push(attack);
        self.rig.fixtures.push(id.clone());
        if let Some(first) = first {
            self.copy_animations(Some(&first.id), &id);
        }
        Element::Attack(self.definition.attacks.len() - 1)
    }

    /// A new attack strikes with the selected attack socket, or else as the first attack does.
    /// With neither, it gets a new socket on `joint`.
    fn contact_for_new_attack(&mut self, near: Option<Element>, joint: String) -> Contact {
        let sphere_at = |socket: String| Contact {
            socket,
            shape: ContactShape::Sphere,
            size: [0.3, 0.0, 0.0],
        };
        if let Some(socket @ Element::Socket(_)) = near
            && let Some(id) = self.id_of(socket)
            && id.starts_with("attack-")
        {
            return sphere_at(id.to_owned());
        }
        if let Some(first) = self.definition.attacks.first() {
            return first.contact.clone();
        }

        let socket = self.free_id("attack-origin", Element::Socket);
        self.rig.sockets.push(Socket::new(socket.clone(), joint));
        sphere_at(socket)
    }

    /// It uses the selected attack from that attack's range. With none, it approaches and uses the first.
    fn add_moveset(&mut self, near: Option<Element>) -> Element {
        let selected = match near {
            Some(Element::Attack(index)) => self.definition.attacks.get(index),
            _ => None,
        };
        let mut range = [0.0, 6.0];
        let mut steps = vec![Step::Intent {
            label: String::new(),
            state: State::Pursue,
            duration: 1.0,
        }];
        if let Some(attack) = selected {
            steps = vec![Step::of_attack(&attack.id)];
            range = attack.range;
            self.rig.fixtures.retain(|fixture| *fixture != attack.id);
        } else if let Some(attack) = self.definition.attacks.first() {
            steps.push(Step::of_attack(&attack.id));
        }

        let id = self.free_id("moveset", Element::MoveSet);
        self.definition.movesets.push(MoveSet {
            id,
            display_name: Default::default(),
            description: Default::default(),
            range,
            looping: true,
            loop_delay: 0.5,
            tags: Default::default(),
            steps,
        });
        let index = self.definition.movesets.len() - 1;
        self.fit_moveset_range(index);
        Element::MoveSet(index)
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
}
