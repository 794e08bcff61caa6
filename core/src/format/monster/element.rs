//! The things in a monster that can be selected, and how they are followed from revision to revision.

use super::{Key, Monster, Step};
use crate::base::identity::pair_up;
use crate::schema::NameKind;

/// A place in one revision of a monster. Hold an [`ItemId`](crate::ItemId) to outlast edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Element {
    Attack(usize),
    MoveSet(usize),
    /// A moveset, and a step in it.
    Step(usize, usize),
    Joint(usize),
    Socket(usize),
    Collider(usize),
    Material(usize),
    Part(usize),
    Animation(usize),
    /// An animation, and a key in it.
    Key(usize, usize),
    Cue(usize),
}

struct Place {
    /// What its kind is called.
    label: &'static str,
    /// The path of its list, within its parent.
    list: &'static str,
    index: usize,
}

impl Element {
    pub fn kind_label(self) -> &'static str {
        self.place().label
    }

    fn place(self) -> Place {
        let (label, list, index) = match self {
            Self::Attack(index) => ("Attack", "attacks", index),
            Self::MoveSet(index) => ("Moveset", "movesets", index),
            Self::Step(_, index) => ("Step", "steps", index),
            Self::Joint(index) => ("Joint", "rig.joints", index),
            Self::Socket(index) => ("Socket", "rig.sockets", index),
            Self::Collider(index) => ("Collider", "rig.colliders", index),
            Self::Material(index) => ("Material", "rig.materials", index),
            Self::Part(index) => ("Part", "rig.parts", index),
            Self::Animation(index) => ("Animation", "rig.animations", index),
            Self::Key(_, index) => ("Key", "keys", index),
            Self::Cue(index) => ("Cue", "rig.cues", index),
        };
        Place { label, list, index }
    }

    /// Makes any element of its list, unless that list is inside another element.
    pub(crate) fn list(self) -> Option<fn(usize) -> Self> {
        Some(match self {
            Self::Attack(_) => Self::Attack,
            Self::MoveSet(_) => Self::MoveSet,
            Self::Joint(_) => Self::Joint,
            Self::Socket(_) => Self::Socket,
            Self::Collider(_) => Self::Collider,
            Self::Material(_) => Self::Material,
            Self::Part(_) => Self::Part,
            Self::Animation(_) => Self::Animation,
            Self::Cue(_) => Self::Cue,
            Self::Step(..) | Self::Key(..) => return None,
        })
    }

    /// The moveset of a step, or the animation of a key.
    pub fn parent(self) -> Option<Self> {
        match self {
            Self::Step(moveset, _) => Some(Self::MoveSet(moveset)),
            Self::Key(animation, _) => Some(Self::Animation(animation)),
            _ => None,
        }
    }

    /// Its dotted path, with lists by index.
    pub(crate) fn indexed_path(self) -> String {
        let Place { list, index, .. } = self.place();
        match self.parent() {
            Some(parent) => format!("{}.{list}.{index}", parent.indexed_path()),
            None => format!("{list}.{index}"),
        }
    }

    /// The kind of name by which other elements refer to it.
    pub(crate) fn name_kind(self) -> Option<NameKind> {
        match self {
            Self::Attack(_) => Some(NameKind::Attack),
            Self::Joint(_) => Some(NameKind::Joint),
            Self::Socket(_) => Some(NameKind::Socket),
            Self::Material(_) => Some(NameKind::Material),
            _ => None,
        }
    }
}

fn list(count: usize, element: impl Fn(usize) -> Element) -> Vec<Element> {
    (0..count).map(element).collect()
}

impl Monster {
    /// The elements that have no parent, kind by kind.
    pub(crate) fn lists(&self) -> [Vec<Element>; 9] {
        let Self {
            definition, rig, ..
        } = self;
        [
            list(definition.attacks.len(), Element::Attack),
            list(definition.movesets.len(), Element::MoveSet),
            list(rig.joints.len(), Element::Joint),
            list(rig.sockets.len(), Element::Socket),
            list(rig.colliders.len(), Element::Collider),
            list(rig.materials.len(), Element::Material),
            list(rig.parts.len(), Element::Part),
            list(rig.animations.len(), Element::Animation),
            list(rig.cues.len(), Element::Cue),
        ]
    }

    /// A moveset's steps or an animation's keys.
    pub fn children(&self, element: Element) -> Vec<Element> {
        match element {
            Element::MoveSet(at) if let Some(moveset) = self.definition.movesets.get(at) => {
                list(moveset.steps.len(), |step| Element::Step(at, step))
            }
            Element::Animation(at) if let Some(animation) = self.rig.animations.get(at) => {
                list(animation.keys.len(), |key| Element::Key(at, key))
            }
            _ => Vec::new(),
        }
    }

    /// In file order.
    pub fn elements(&self) -> Vec<Element> {
        let with_children = |element| std::iter::once(element).chain(self.children(element));
        self.lists()
            .into_iter()
            .flatten()
            .flat_map(with_children)
            .collect()
    }

    /// Steps, animations and keys have none.
    pub fn id_of(&self, element: Element) -> Option<&str> {
        let Self {
            definition, rig, ..
        } = self;
        Some(match element {
            Element::Attack(index) => &definition.attacks.get(index)?.id,
            Element::MoveSet(index) => &definition.movesets.get(index)?.id,
            Element::Joint(index) => &rig.joints.get(index)?.id,
            Element::Socket(index) => &rig.sockets.get(index)?.id,
            Element::Collider(index) => &rig.colliders.get(index)?.id,
            Element::Material(index) => &rig.materials.get(index)?.id,
            Element::Part(index) => &rig.parts.get(index)?.id,
            Element::Cue(index) => &rig.cues.get(index)?.id,
            Element::Step(..) | Element::Animation(_) | Element::Key(..) => return None,
        })
    }

    /// `None` for any other element.
    pub fn key(&self, element: Element) -> Option<&Key> {
        let Element::Key(animation, key) = element else {
            return None;
        };
        self.rig.animations.get(animation)?.keys.get(key)
    }

    fn step(&self, moveset: usize, step: usize) -> Option<&Step> {
        self.definition.movesets.get(moveset)?.steps.get(step)
    }

    /// What people call the element; empty if there is none at that place.
    pub fn title_of(&self, element: Element) -> String {
        self.try_title_of(element).unwrap_or_default()
    }

    fn try_title_of(&self, element: Element) -> Option<String> {
        let title = match element {
            Element::Step(moveset, step) => self.step(moveset, step)?.title().to_owned(),
            Element::Animation(index) => {
                let animation = self.rig.animations.get(index)?;
                let state = animation.state.name();
                match &animation.attack {
                    Some(attack) => format!("{attack} {state}"),
                    None => state.to_owned(),
                }
            }
            Element::Key(animation, key) => {
                let key = self.rig.animations.get(animation)?.keys.get(key)?;
                format!("{} at {}", key.joint, key.time)
            }
            _ => self.id_of(element)?.to_owned(),
        };
        Some(title)
    }

    /// Its dotted path: by id, unless it has none or another element has taken it.
    pub fn path_of(&self, element: Element) -> String {
        let Place { list, index, .. } = element.place();
        if let Some(parent) = element.parent() {
            return format!("{}.{list}.{index}", self.path_of(parent));
        }
        let Some(id) = self.id_of(element) else {
            return element.indexed_path();
        };

        let is_twin = |other: Element| {
            other != element && other.place().list == list && self.id_of(other) == Some(id)
        };
        if id.is_empty() || self.lists().into_iter().flatten().any(is_twin) {
            element.indexed_path()
        } else {
            format!("{list}.{id}")
        }
    }

    /// Pairs each element that continues one of `old` with that one.
    pub(crate) fn continued_from(&self, old: &Self) -> Vec<(Element, Element)> {
        let pair = |now: Vec<Element>, then: Vec<Element>| {
            let pairs = pair_up(&old.identities(&then), &self.identities(&now));
            let paired = now.into_iter().zip(pairs);
            paired.filter_map(move |(element, index)| Some((element, then[index?])))
        };

        let mut parents = Vec::new();
        for (now, then) in self.lists().into_iter().zip(old.lists()) {
            parents.extend(pair(now, then));
        }
        let mut pairs = Vec::new();
        for &(now, then) in &parents {
            pairs.extend(pair(self.children(now), old.children(then)));
        }
        pairs.extend(parents);
        pairs
    }

    /// For each element, the text by which it is recognised in another revision.
    fn identities(&self, elements: &[Element]) -> Vec<String> {
        let identity = |&element: &Element| match element {
            // Steps often share a title, so all their fields count.
            Element::Step(moveset, step) => format!("{:?}", self.step(moveset, step)),
            _ => self.title_of(element),
        };
        elements.iter().map(identity).collect()
    }
}

/// A path as the file nests it: the contract's paths start inside `definition`.
pub(crate) fn address_of(path: &str) -> String {
    match path.split('.').next() {
        Some("rig" | "version" | "definition") => path.to_owned(),
        _ => format!("definition.{path}"),
    }
}
