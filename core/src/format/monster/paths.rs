//! Reads and sets a monster's fields by dotted path, through its JSON form.

use serde_json::Value as Json;

use super::contract::shorten_numbers;
use super::element::address_of;
use super::fields::{ATTACK_STEP, MONSTER, Table};
use super::{Element, Monster, State, Step, validate};
use crate::base::{Refusal, number};
use crate::refuse;
use crate::schema::NameKind;
use crate::schema::field::{Field, Property, Value, ValueKind};

/// The monster, or one entry of a list.
struct Owner<'a> {
    table: &'static Table,
    root: &'a Json,
    /// A JSON pointer; empty for the monster.
    pointer: String,
}

impl<'a> Owner<'a> {
    fn pointer_to(&self, key: &str) -> String {
        let key = if self.pointer.is_empty() {
            address_of(key)
        } else {
            key.to_owned()
        };
        format!("{}/{}", self.pointer, key.replace('.', "/"))
    }

    fn get(&self, key: &str) -> Option<&'a Json> {
        self.root.pointer(&self.pointer_to(key))
    }

    fn entries(&self, list: &str) -> &'a [Json] {
        self.get(list)
            .and_then(Json::as_array)
            .map_or(&[], Vec::as_slice)
    }

    fn entry(&self, list: &str, table: &'static Table, index: usize) -> Self {
        let pointer = format!("{}/{index}", self.pointer_to(list));
        let (table, pointer) = match list {
            "steps" if self.entries(list)[index].get("attack").is_some() => {
                (&ATTACK_STEP, pointer + "/attack")
            }
            "steps" => (table, pointer + "/intent"),
            _ => (table, pointer),
        };
        Self {
            table,
            root: self.root,
            pointer,
        }
    }

    /// Follows `path` through lists; returns the innermost owner and the rest of the path.
    fn descend(self, path: &str) -> Result<(Self, &str), Refusal> {
        let after = |path: &'_ str, head: &str| match path.strip_prefix(head)? {
            "" => Some(head.len()),
            rest => rest.starts_with('.').then_some(head.len() + 1),
        };
        let found = self
            .table
            .lists
            .iter()
            .find_map(|list| Some((list, &path[after(path, list.key)?..])));
        let Some((list, rest)) = found else {
            return Ok((self, path));
        };
        let entries = self.entries(list.key);
        let ids = || {
            entries
                .iter()
                .map(|entry| entry["id"].as_str().filter(|id| !id.is_empty()))
        };
        // An id from elsewhere may hold dots, so the longest match counts.
        let by_id = ids()
            .enumerate()
            .rev()
            .filter_map(|(index, id)| Some((index, after(rest, id?)?)));
        let name = rest.split('.').next().unwrap_or_default();
        let by_index = name
            .parse()
            .ok()
            .filter(|&index: &usize| index < entries.len())
            .zip(after(rest, name));
        match by_id.max_by_key(|&(_, len)| len).or(by_index) {
            Some((index, len)) => self
                .entry(list.key, list.table, index)
                .descend(&rest[len..]),
            None if ids().flatten().next().is_some() => {
                let known: Vec<_> = ids().flatten().take(12).collect();
                refuse!(
                    "`{}` has no `{name}`; it has {}",
                    list.key,
                    known.join(", ")
                )
            }
            None => refuse!(
                "`{}` has no `{name}`; its {} entries count from 0",
                list.key,
                entries.len()
            ),
        }
    }

    /// Whether the field means anything, given the owner's other values.
    fn uses(&self, field: &Field) -> bool {
        let text = |key| self.get(key).and_then(Json::as_str);
        let is_phase = || {
            State::ATTACK_PHASES
                .iter()
                .any(|phase| Some(phase.name()) == text("state"))
        };
        match (field.key, text("shape")) {
            ("radius", Some(shape)) => shape != "box",
            ("length", Some(shape)) => shape == "capsule",
            ("size", Some(shape)) => shape == "box" || field.required,
            ("length" | "loop", None) => !is_phase(),
            ("bone" | "clip" | "rig.model.yaw" | "rig.model.offset", _) => self
                .root
                .pointer("/definition/asset/kind")
                .is_some_and(|kind| kind != "procedural"),
            ("range", _) => text("state").is_none() || text("clip").is_some(),
            ("attack", _) => is_phase() || text("attack").is_some(),
            _ => true,
        }
    }

    fn properties(&self, prefix: &str, properties: &mut Vec<Property>) {
        let is_f32 = |field: &Field| self.pointer_to(field.key).starts_with("/rig");
        for field in self.table.fields.iter().filter(|field| self.uses(field)) {
            let value = self
                .get(field.key)
                .map(|value| spelled(value, is_f32(field)));
            let value = value.filter(|value| field.required || value != field.default);
            properties.push(Property {
                key: format!("{prefix}{}", field.key),
                ..Property::new(*field, value)
            });
        }
        for list in self.table.lists.iter().filter(|list| list.is_inline) {
            for index in 0..self.entries(list.key).len() {
                let prefix = format!("{prefix}{}.{index}.", list.key);
                self.entry(list.key, list.table, index)
                    .properties(&prefix, properties);
            }
        }
    }
}

fn spelled(value: &Json, is_f32: bool) -> String {
    match (value, value.as_f64()) {
        (_, Some(number)) if is_f32 => number::shortest(number as f32),
        (_, Some(number)) => number.to_string(),
        (Json::String(text), _) => text.clone(),
        (Json::Array(items), _) => items
            .iter()
            .map(|item| spelled(item, is_f32))
            .collect::<Vec<_>>()
            .join(","),
        _ => value.to_string(),
    }
}

fn typed(field: &Field, text: &str) -> Result<Json, Refusal> {
    let chosen = |kind: ValueKind, text: &str| match kind {
        ValueKind::Choice(names) if !names.contains(&text) => {
            refuse!("`{text}` should be one of {}", names.join(", "))
        }
        _ => Ok(Json::from(text)),
    };
    let mut json = match (field.kind.parse(text)?, field.kind) {
        (Value::Numbers(numbers), ValueKind::Color(most)) => {
            if numbers
                .iter()
                .any(|channel| !(0.0..=f64::from(most)).contains(channel))
            {
                refuse!("a colour's channels are from 0 to {most}");
            }
            numbers.into_iter().map(f64::round).collect()
        }
        (Value::Numbers(numbers), ValueKind::Integer) if numbers[0] < 0.0 => {
            refuse!("a count cannot be negative")
        }
        (Value::Numbers(numbers), ValueKind::Vector(_)) => numbers.into(),
        (Value::Numbers(numbers), _) => numbers[0].into(),
        (Value::Toggle(on), _) => on.into(),
        (Value::List(items), ValueKind::List(&kind)) => items
            .iter()
            .map(|item| chosen(kind, item.trim()))
            .collect::<Result<_, _>>()?,
        (_, kind) => chosen(kind, text)?,
    };
    shorten_numbers(&mut json);
    Ok(json)
}

pub(crate) fn check_id(id: &str) -> Result<(), Refusal> {
    if !id.starts_with(char::is_alphabetic)
        || !id.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
    {
        refuse!("an id starts with a letter, and holds only letters, digits, `-` and `_`");
    }
    Ok(())
}

fn put(root: &mut Json, pointer: &str, value: Option<Json>) {
    let (parents, key) = pointer.rsplit_once('/').unwrap_or_default();
    let parent = parents
        .split('/')
        .skip(1)
        .fold(root, |node, step| match step.parse::<usize>() {
            Ok(index) => &mut node[index],
            Err(_) => &mut node[step],
        });
    if parent.is_null() {
        *parent = Json::Object(Default::default());
    }
    match (parent.as_object_mut(), value) {
        (Some(fields), Some(value)) => fields.insert(key.to_owned(), value),
        (fields, _) => fields.and_then(|fields| fields.remove(key)),
    };
}

impl Monster {
    fn json(&self) -> Result<Json, Refusal> {
        serde_json::to_value(self).map_err(|error| Refusal(error.to_string()))
    }

    /// The fields of an element, or of the monster itself. Keys are whole paths.
    pub fn properties(&self, element: Option<Element>) -> Vec<Property> {
        let path = element.map_or_else(String::new, |element| self.path_of(element) + ".");
        let mut properties = Vec::new();
        if let Ok(root) = &self.json()
            && let Ok((owner, _)) = (Owner {
                table: &MONSTER,
                root,
                pointer: String::new(),
            })
            .descend(&path)
        {
            owner.properties(&path, &mut properties);
        }
        properties
    }

    /// The monster with the field at `path` set, or back at its default for `None`.
    ///
    /// Refuses a value that would add an error. A new `id` reaches all that referred to the old one.
    pub fn with(&self, path: &str, value: Option<&str>) -> Result<Self, Refusal> {
        let mut root = self.json()?;
        let whole = Owner {
            table: &MONSTER,
            root: &root,
            pointer: String::new(),
        };
        let (owner, key) = whole.descend(path.strip_prefix("definition.").unwrap_or(path))?;
        let Some(field) = owner.table.fields.iter().find(|field| field.key == key) else {
            let keys: Vec<_> = owner.table.fields.iter().map(|field| field.key).collect();
            refuse!(
                "`{path}` is not a field; the fields there are {}",
                keys.join(", ")
            );
        };
        let value = value.filter(|text| {
            !(text.is_empty()
                && (matches!(field.kind, ValueKind::Reference(_))
                    || matches!(key, "bone" | "clip")))
        });
        match value {
            None if field.required => refuse!("`{key}` cannot be left out"),
            Some(id) if key == "id" && owner.get(key).is_none_or(|old| old != id) => check_id(id)?,
            _ => {}
        }
        let pointer = owner.pointer_to(key);
        put(
            &mut root,
            &pointer,
            value.map(|text| typed(field, text)).transpose()?,
        );
        let mut new: Self =
            serde_json::from_value(root).map_err(|error| Refusal(error.to_string()))?;
        if key == "id" {
            new.follow_renames(self);
        }
        self.admits(&new)?;
        Ok(new)
    }

    /// Refuses a new revision that has an error which this one lacks.
    pub(crate) fn admits(&self, new: &Self) -> Result<(), Refusal> {
        // Elements may have moved, so errors are told apart by what they say.
        let mut known: Vec<String> = validate::monster(self)
            .into_iter()
            .map(|flaw| flaw.message)
            .collect();
        let is_new = |flaw: &validate::Flaw| {
            known
                .iter()
                .position(|message| *message == flaw.message)
                .map(|at| known.swap_remove(at))
                .is_none()
        };
        let added = validate::monster(new).into_iter().filter(is_new);
        // A clash of ids explains whatever else it causes.
        match added.min_by_key(|flaw| flaw.key != "id") {
            Some(flaw) => Err(Refusal(flaw.message)),
            None => Ok(()),
        }
    }

    /// Updates references to the ids that differ from those at the same places in `old`.
    fn follow_renames(&mut self, old: &Self) {
        for element in old.lists().into_iter().flatten() {
            if let (Some(kind), Some(from), Some(to)) =
                (element.name_kind(), old.id_of(element), self.id_of(element))
                && from != to
                && !self.names(kind).iter().any(|twin| twin == from)
            {
                let to = to.to_owned();
                for name in self
                    .references_mut(kind)
                    .into_iter()
                    .filter(|name| *name == from)
                {
                    name.clone_from(&to);
                }
            }
        }
    }

    /// Every place that names something of this kind.
    pub fn references_mut(&mut self, kind: NameKind) -> Vec<&mut String> {
        let Self {
            definition, rig, ..
        } = self;
        match kind {
            NameKind::Joint => (rig
                .joints
                .iter_mut()
                .filter_map(|joint| joint.parent.as_mut()))
            .chain(rig.sockets.iter_mut().map(|socket| &mut socket.joint))
            .chain(rig.colliders.iter_mut().map(|collider| &mut collider.joint))
            .chain(rig.parts.iter_mut().map(|part| &mut part.joint))
            .chain(
                rig.animations
                    .iter_mut()
                    .flat_map(|animation| &mut animation.keys)
                    .map(|key| &mut key.joint),
            )
            .collect(),
            NameKind::Socket => definition
                .attacks
                .iter_mut()
                .map(|attack| &mut attack.contact.socket)
                .collect(),
            NameKind::Material => rig
                .parts
                .iter_mut()
                .filter_map(|part| part.material.as_mut())
                .collect(),
            NameKind::Attack => (definition
                .movesets
                .iter_mut()
                .flat_map(|moveset| &mut moveset.steps))
            .filter_map(|step| {
                if let Step::Attack { attack_id, .. } = step {
                    Some(attack_id)
                } else {
                    None
                }
            })
            .chain(
                rig.animations
                    .iter_mut()
                    .filter_map(|animation| animation.attack.as_mut()),
            )
            .chain(&mut rig.fixtures)
            .collect(),
            _ => Vec::new(),
        }
    }
}
