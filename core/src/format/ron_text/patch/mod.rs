//! Patches: values by dotted path, laid over the tree of any serde type.
//!
//! A path names a struct's fields by key, and a list's entries by name or else by index.

mod comparing;
mod writing;

use std::borrow::Cow;

use serde::de::DeserializeOwned;

pub(crate) use comparing::Revision;
pub(crate) use writing::write;

use super::layout::Style;
use super::tree::{Entry, Shape};
use super::{Node, deserialize, offset_of};
use crate::base::text::Span;

/// Follows a new entry's path, with the name of the entry that it goes in front of.
const BEFORE: &str = " before ";
/// How many structs a patch may bring into being on the way to its field.
const MAX_NEW_STEPS: usize = 8;

/// How the paths of one type are spelled.
pub(crate) struct Paths {
    /// What an entry of a list is called, if anything.
    pub name_of: fn(&Node) -> Option<String>,
    /// The field of the root that a path may leave out.
    pub implied: &'static str,
}

#[derive(Clone, Debug)]
pub(crate) struct Patch {
    /// As it is written, with its quotes.
    key: String,
    /// `None` removes an entry, or puts a field back to its default. A list of names gives an order.
    value: Node,
    pub span: Span,
}

/// The deepest node on a path that exists.
struct Found<'a> {
    node: &'a Node,
    /// Of the entries that lead to it.
    indexes: Vec<usize>,
    /// What is left of the path.
    rest: String,
}

impl Patch {
    fn new(key: &str, value: Node) -> Self {
        Self {
            key: quoted(key),
            value,
            span: 0..0,
        }
    }

    /// The entries of the map under `field`; `None` if something else is there.
    pub fn all_in(root: &Node, field: &str) -> Option<Vec<Self>> {
        let Some(map) = root.field(field) else {
            return Some(Vec::new());
        };
        let patch = |entry: &Entry| Self {
            key: entry.key.clone(),
            value: entry.value.clone(),
            span: entry.span.clone(),
        };
        (map.shape == Shape::Map).then(|| map.entries.iter().map(patch).collect())
    }

    pub fn path(&self) -> String {
        let key = unquoted(&self.key);
        key.split(BEFORE).next().unwrap_or_default().to_owned()
    }

    fn follower(&self) -> Option<String> {
        Some(unquoted(&self.key).split_once(BEFORE)?.1.to_owned())
    }

    pub fn value(&self) -> Option<&Node> {
        let is_none = self.value.shape == Shape::Atom && self.value.head == "None";
        (!is_none).then_some(&self.value)
    }

    /// Whether it gives names where `list` has structs.
    fn orders(&self, list: Option<&Node>) -> bool {
        let holds = |list: &Node, shape| {
            list.shape == Shape::List
                && list
                    .entries
                    .first()
                    .is_some_and(|it| it.value.shape == shape)
        };
        holds(&self.value, Shape::Atom) && list.is_some_and(|list| holds(list, Shape::Struct))
    }
}

fn quoted(text: &str) -> String {
    ron::to_string(text).unwrap_or_default()
}

/// A string's contents, or any other atom as it is.
fn unquoted(atom: &str) -> Cow<'_, str> {
    let plain = atom.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    match plain {
        Some(plain) if !plain.contains('\\') => plain.into(),
        _ if atom.contains('"') => ron::from_str::<String>(atom).map_or(atom.into(), Cow::Owned),
        _ => atom.into(),
    }
}

/// What follows `step` and its dot, if `path` starts with that whole step.
fn after_step<'a>(path: &'a str, step: &str) -> Option<&'a str> {
    match path.strip_prefix(step)? {
        "" => Some(""),
        rest => rest.strip_prefix('.'),
    }
}

fn is_field_name(step: &str) -> bool {
    step.starts_with(|it: char| it.is_ascii_alphabetic())
        && step.chars().all(|it| it.is_ascii_alphanumeric())
}

impl Node {
    fn atom(text: String) -> Self {
        Self {
            shape: Shape::Atom,
            head: text,
            ..Self::EMPTY_STRUCT
        }
    }

    fn none() -> Self {
        Self::atom("None".to_owned())
    }

    fn holding(shape: Shape, entries: Vec<Entry>) -> Self {
        Self {
            shape,
            entries,
            ..Self::EMPTY_STRUCT
        }
    }

    /// The string, name or number under `key`.
    pub(crate) fn text(&self, key: &str) -> Option<Cow<'_, str>> {
        let value = self.field(key).filter(|it| it.is_leaf())?;
        Some(unquoted(&value.head))
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.field(key).is_some()
    }

    /// Its text, if it holds no struct.
    pub(crate) fn spelled(&self) -> Option<String> {
        let is_flat = self.entries.iter().all(|entry| entry.value.is_leaf());
        (is_flat && self.shape != Shape::Struct).then(|| Style::DEFAULT.value(self, ""))
    }

    fn at_mut(&mut self, indexes: &[usize]) -> &mut Self {
        let descend = |node, &index: &usize| Self::child_mut(node, index);
        indexes.iter().fold(self, descend)
    }

    fn child_mut(&mut self, index: usize) -> &mut Self {
        &mut self.entries[index].value
    }

    /// The keys and indexes of these entries, with dots between them.
    fn address(&self, indexes: &[usize]) -> String {
        let mut node = self;
        let mut steps = Vec::new();
        for &index in indexes {
            let entry = &node.entries[index];
            steps.push(match entry.key.as_str() {
                "" => index.to_string(),
                key => key.to_owned(),
            });
            node = &entry.value;
        }
        steps.join(".")
    }

    /// The address of the innermost entry that holds `offset`.
    fn address_at(&self, offset: usize) -> String {
        let holds = |entry: &Entry| (entry.span.start..=entry.span.end).contains(&offset);
        let mut node = self;
        let mut indexes = Vec::new();
        while let Some(index) = node.entries.iter().position(holds) {
            indexes.push(index);
            node = &node.entries[index].value;
        }
        self.address(&indexes)
    }

    /// What the tree holds, or the address at which it is no `T` and why. The addresses of keys that
    /// `T` does not know are added to `unknown`.
    pub(crate) fn to_value<T: DeserializeOwned>(
        &self,
        unknown: &mut Vec<String>,
    ) -> Result<T, (String, String)> {
        let source = Style::DEFAULT.file(self);
        deserialize(&source, unknown).map_err(|error| {
            let offset = offset_of(&source, &error.span.end);
            let address = Self::parse(&source).map(|tree| tree.address_at(offset));
            (address.unwrap_or_default(), error.code.to_string())
        })
    }
}

impl Entry {
    fn of(key: &str, value: Node) -> Self {
        Self {
            key: key.to_owned(),
            span: 0..0,
            value,
            comma: None,
        }
    }
}

impl Paths {
    /// An enum's variants go by their index.
    fn name(&self, node: &Node) -> Option<String> {
        let is_plain_struct = node.shape == Shape::Struct && node.head.is_empty();
        is_plain_struct.then(|| (self.name_of)(node)).flatten()
    }

    fn find<'a>(&self, root: &'a Node, path: &str) -> Found<'a> {
        let first = path.split('.').next().unwrap_or_default();
        let whole = if root.has(first) {
            path.to_owned()
        } else {
            format!("{}.{path}", self.implied)
        };

        let mut node = root;
        let mut indexes = Vec::new();
        let mut rest = whole.as_str();
        while !rest.is_empty()
            && let Some((index, after)) = self.step(node, rest)
        {
            indexes.push(index);
            node = &node.entries[index].value;
            rest = after;
        }
        Found {
            node,
            indexes,
            rest: rest.to_owned(),
        }
    }

    /// The entry that `path` starts with, and the rest of the path.
    fn step<'p>(&self, node: &Node, path: &'p str) -> Option<(usize, &'p str)> {
        let mut entries = node.entries.iter().enumerate();
        match node.shape {
            Shape::Struct => {
                entries.find_map(|(index, entry)| Some((index, after_step(path, &entry.key)?)))
            }
            Shape::List => {
                // A name may hold dots. What follows a whole one is a field, and never a fraction.
                let named = entries
                    .filter_map(|(index, it)| {
                        Some((index, after_step(path, &self.name(&it.value)?)?))
                    })
                    .filter(|(_, rest)| !rest.starts_with(|it: char| it.is_ascii_digit()));
                named.min_by_key(|(_, rest)| rest.len()).or_else(|| {
                    let (number, rest) = path.split_once('.').unwrap_or((path, ""));
                    let index: usize = number.parse().ok()?;
                    (index < node.entries.len()).then_some((index, rest))
                })
            }
            Shape::Number | Shape::Atom | Shape::Tuple | Shape::Map => None,
        }
    }

    pub fn get<'a>(&self, root: &'a Node, path: &str) -> Option<&'a Node> {
        let found = self.find(root, path);
        found.rest.is_empty().then_some(found.node)
    }

    /// The path with every list's entry by index. A field that is left out has one too.
    pub fn address(&self, root: &Node, path: &str) -> String {
        let Found { indexes, rest, .. } = self.find(root, path);
        let address = format!("{}.{rest}", root.address(&indexes));
        address.trim_end_matches('.').to_owned()
    }

    /// Returns for each patch whether its path led anywhere.
    pub fn apply(&self, root: &mut Node, patches: &[Patch]) -> Vec<bool> {
        let mut applied = Vec::new();
        let mut orders = Vec::new();
        for patch in patches {
            let is_order = patch.orders(self.get(root, &patch.path()));
            if is_order {
                orders.push(patch);
            }
            applied.push(is_order || self.put(root, patch));
        }
        for patch in orders {
            self.reorder(root, patch);
        }
        applied
    }

    fn put(&self, root: &mut Node, patch: &Patch) -> bool {
        let Found { indexes, rest, .. } = self.find(root, &patch.path());
        let Some(value) = patch.value().cloned() else {
            if let Some((&last, above)) = indexes.split_last().filter(|_| rest.is_empty()) {
                root.at_mut(above).entries.remove(last);
            }
            return true;
        };

        let node = root.at_mut(&indexes);
        if rest.is_empty() {
            *node = value;
        } else if node.shape == Shape::List && self.name(&value).as_ref() == Some(&rest) {
            let follower = patch.follower();
            let is_follower = |it: &Entry| follower.is_some() && self.name(&it.value) == follower;
            let place = node.entries.iter().position(is_follower);
            node.entries
                .insert(place.unwrap_or(node.entries.len()), Entry::of("", value));
        } else if node.shape == Shape::Struct
            && let Some(field) = self.new_field(&rest, value)
        {
            node.entries.push(field);
        } else {
            return false;
        }
        true
    }

    /// A field that was left out for being at its default, with `value` at `path` from its struct.
    fn new_field(&self, path: &str, value: Node) -> Option<Entry> {
        let of_list = self
            .name(&value)
            .and_then(|name| path.strip_suffix(&format!(".{name}")));
        let (path, mut value) = match of_list {
            Some(list) => (list, Node::holding(Shape::List, vec![Entry::of("", value)])),
            None => (path, value),
        };
        let steps: Vec<&str> = path.split('.').collect();
        if steps.len() > MAX_NEW_STEPS || !steps.iter().all(|step| is_field_name(step)) {
            return None;
        }
        for step in steps[1..].iter().rev() {
            value = Node::holding(Shape::Struct, vec![Entry::of(step, value)]);
        }
        Some(Entry::of(steps[0], value))
    }

    /// The entries that the patch does not name come last.
    fn reorder(&self, root: &mut Node, patch: &Patch) {
        let Found { indexes, rest, .. } = self.find(root, &patch.path());
        if !rest.is_empty() {
            return;
        }
        let names = patch.value.entries.iter();
        let names: Vec<_> = names.map(|entry| unquoted(&entry.value.head)).collect();
        root.at_mut(&indexes).entries.sort_by_cached_key(|entry| {
            let own = self.name(&entry.value).unwrap_or_default();
            names
                .iter()
                .position(|name| *name == own)
                .unwrap_or(names.len())
        });
    }
}
