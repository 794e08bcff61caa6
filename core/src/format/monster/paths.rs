//! Reads and sets a monster's fields by dotted path, through its JSON form.

use serde_json::Value as Json;

use super::attachment::MODEL_KEY;
use super::contract::shorten_numbers;
use super::element::address_of;
use super::fields::{ATTACK_STEP, MONSTER, Table};
use super::{Element, Monster, State, validate};
use crate::base::{Refusal, number};
use crate::refuse;
use crate::schema::field::{Field, Property, Value, ValueKind};

/// How many of a list's ids a refusal names.
const MAX_LISTED_IDS: usize = 12;

/// The monster, or one entry of a list.
struct Owner<'a> {
    table: &'static Table,
    root: &'a Json,
    /// A JSON pointer; empty for the monster.
    pointer: String,
}

impl<'a> Owner<'a> {
    fn monster(root: &'a Json) -> Self {
        Self {
            table: &MONSTER,
            root,
            pointer: String::new(),
        }
    }

    fn pointer_to(&self, key: &str) -> String {
        let key = if self.pointer.is_empty() {
            address_of(key)
        } else {
            stored_key(key).to_owned()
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
        for list in self.table.lists {
            if let Some(rest) = strip_step(path, list.key) {
                let (index, rest) = find_entry(list.key, self.entries(list.key), rest)?;
                return self.entry(list.key, list.table, index).descend(rest);
            }
        }
        Ok((self, path))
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
            ("contact.shape" | "contact.radius" | "contact.length" | "contact.size", _)
                if self.get("area").is_some() =>
            {
                false
            }
            (key, _) if key.starts_with("projectile.") => self.get("projectile").is_some(),
            (key, _) if key.starts_with("area.") => self.get("area").is_some(),
            ("contact.radius", _) => text("contact.shape") != Some("box"),
            ("contact.length", _) => matches!(text("contact.shape"), Some("capsule" | "sweep")),
            ("contact.size", _) => text("contact.shape") == Some("box"),
            ("radius", Some(shape)) => shape != "box",
            ("length", Some(shape)) => shape == "capsule",
            ("size", Some(shape)) => shape == "box" || field.required,
            ("length" | "loop", None) => !is_phase(),
            ("bone" | "clip" | "rig.model.yaw" | "rig.model.offset", _) => self
                .root
                .pointer("/definition/asset/kind")
                .is_some_and(|kind| kind != "procedural"),
            ("range", _) => text("state").is_none() || text("clip").is_some(),
            (key, _) if key.starts_with("handles.") => self.get(key).is_some(),
            ("attack", _) => is_phase() || text("attack").is_some(),
            (key, _) if key.starts_with("attachment.") => self.get("attachment").is_some(),
            _ => true,
        }
    }

    fn properties(&self, prefix: &str, properties: &mut Vec<Property>) {
        // The rig holds `f32`s, which JSON has widened; the definition holds `f64`s.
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

/// A round contact's measures are entries of its `size`.
fn stored_key(key: &str) -> &str {
    match key {
        "contact.radius" => "contact.size.0",
        "contact.length" => "contact.size.1",
        _ => key,
    }
}

/// What follows `step` and its dot, if `path` starts with that whole step.
fn strip_step<'a>(path: &'a str, step: &str) -> Option<&'a str> {
    match path.strip_prefix(step)? {
        "" => Some(""),
        rest => rest.strip_prefix('.'),
    }
}

/// The index of the entry that `path` starts with, by its id or its index, and the rest of the path.
fn find_entry<'a>(
    list: &str,
    entries: &[Json],
    path: &'a str,
) -> Result<(usize, &'a str), Refusal> {
    // An id from elsewhere may hold dots, so the match that leaves the least counts.
    let with_indexes = entries.iter().enumerate();
    let matches =
        with_indexes.filter_map(|(index, entry)| Some((index, strip_step(path, id_of(entry)?)?)));
    if let Some(found) = matches.min_by_key(|(_, rest)| rest.len()) {
        return Ok(found);
    }

    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    let count = entries.len();
    if let Ok(index) = name.parse::<usize>()
        && index < count
    {
        return Ok((index, rest));
    }

    let ids = entries.iter().filter_map(id_of);
    let known: Vec<&str> = ids.take(MAX_LISTED_IDS).collect();
    if known.is_empty() {
        refuse!("`{list}` has no `{name}`; its {count} entries count from 0");
    }
    refuse!("`{list}` has no `{name}`; it has {}", known.join(", "))
}

fn id_of(entry: &Json) -> Option<&str> {
    entry["id"].as_str().filter(|id| !id.is_empty())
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
        (Value::Numbers(numbers), ValueKind::Color(max)) => {
            if numbers
                .iter()
                .any(|channel| !(0.0..=f64::from(max)).contains(channel))
            {
                refuse!("a colour's channels are from 0 to {max}");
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
    let mut parent = root;
    for step in parents.split('/').skip(1) {
        parent = match step.parse::<usize>() {
            Ok(index) => &mut parent[index],
            Err(_) => &mut parent[step],
        };
    }

    // A struct that holds only defaults is not serialised.
    if parent.is_null() {
        *parent = Json::Object(Default::default());
    }
    if let Some(fields) = parent.as_object_mut() {
        match value {
            Some(value) => fields.insert(key.to_owned(), value),
            None => fields.remove(key),
        };
    } else if let (Ok(index), Some(value)) = (key.parse::<usize>(), value) {
        parent[index] = value;
    }
}

impl Monster {
    fn json(&self) -> Result<Json, Refusal> {
        serde_json::to_value(self).map_err(|error| Refusal(error.to_string()))
    }

    /// The fields of an element, or of the monster itself. Keys are whole paths.
    pub fn properties(&self, element: Option<Element>) -> Vec<Property> {
        let path = element.map_or_else(String::new, |element| self.path_of(element) + ".");
        let mut properties = Vec::new();
        let (root, path_in_root) = match element {
            // Hundreds of keys may be selected, and each must not cost as much as all of them.
            Some(key @ Element::Key(..)) => {
                let keys = Vec::from_iter(self.key(key));
                let root = serde_json::json!({ "rig": { "animations": [{ "keys": keys }] } });
                (Ok(root), "rig.animations.0.keys.0.")
            }
            _ => (self.json(), path.as_str()),
        };
        if let Ok(root) = &root
            && let Ok((owner, _)) = Owner::monster(root).descend(path_in_root)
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
        let inner_path = path.strip_prefix("definition.").unwrap_or(path);
        let (owner, key) = Owner::monster(&root).descend(inner_path)?;
        let Some(field) = owner.table.fields.iter().find(|field| field.key == key) else {
            let keys: Vec<_> = owner.table.fields.iter().map(|field| field.key).collect();
            refuse!(
                "`{path}` is not a field; the fields there are {}",
                keys.join(", ")
            );
        };

        // An empty name means none.
        let is_name = matches!(field.kind, ValueKind::Reference(_))
            || matches!(key, "bone" | "clip" | MODEL_KEY);
        let value = if is_name && value == Some("") {
            None
        } else {
            value
        };
        match value {
            None if field.required => refuse!("`{key}` cannot be left out"),
            Some(id) if key == "id" && owner.get(key).is_none_or(|old| old != id) => check_id(id)?,
            _ => {}
        }

        // An attachment comes and goes with its model.
        if key != MODEL_KEY && key.starts_with("attachment.") && !owner.uses(field) {
            refuse!("the socket has no model; set `{MODEL_KEY}` first");
        }
        let is_taken_off = key == MODEL_KEY && value.is_none();
        let pointer = owner.pointer_to(if is_taken_off { "attachment" } else { key });
        let json = value.map(|text| typed(field, text)).transpose()?;
        put(&mut root, &pointer, json);
        let mut new: Self =
            serde_json::from_value(root).map_err(|error| Refusal(error.to_string()))?;
        if key == "id" {
            new.follow_renames(self);
        }
        if key == "state" {
            // A cue that leaves the phases of an attack leaves the attack too.
            for cue in &mut new.rig.cues {
                cue.attack.take_if(|_| cue.state.attack_phase().is_none());
            }
        }
        new.follow_unit(self);
        self.admits(&new)?;
        Ok(new)
    }

    /// Refuses a new revision that has an error which this one lacks.
    pub(crate) fn admits(&self, new: &Self) -> Result<(), Refusal> {
        // Elements may have moved, so errors are told apart by what they say.
        let mut known = validate::monster(self);
        let mut added = Vec::new();
        for flaw in validate::monster(new) {
            match known.iter().position(|old| old.message == flaw.message) {
                Some(index) => {
                    known.swap_remove(index);
                }
                None => added.push(flaw),
            }
        }

        // A clash of ids explains whatever else it causes.
        let about_id = added.iter().find(|flaw| flaw.key == "id");
        match about_id.or(added.first()) {
            Some(flaw) => Err(Refusal(flaw.message.clone())),
            None => Ok(()),
        }
    }
}
