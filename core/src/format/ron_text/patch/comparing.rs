//! Finds the patches that lead from one tree to another, and which written ones still hold.

use std::collections::{HashMap, HashSet};

use super::{BEFORE, Entry, Node, Patch, Paths, Shape, quoted};

/// A list is replaced whole if it loses most of its entries, and more than this many.
const FEW_ENTRIES: usize = 3;

/// A base, and what the patches make of it.
#[derive(Clone, Copy)]
pub(crate) struct Revision<'a> {
    pub base: &'a Node,
    pub patched: &'a Node,
}

fn are_same(a: Option<&Node>, b: Option<&Node>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => a.same(b),
        _ => a.is_none() && b.is_none(),
    }
}

impl Patch {
    fn holding(&self, value: Option<&Node>) -> Self {
        Self {
            value: value.map_or_else(Node::none, Node::clone),
            ..self.clone()
        }
    }
}

impl Paths {
    /// What becomes of a written patch. One that goes is found again by [`Self::between`] if it is needed.
    pub fn carried_over(&self, patch: &Patch, old: Revision, new: Revision) -> Option<Patch> {
        let path = patch.path();
        let [was, is, inherited] =
            [old.patched, new.patched, new.base].map(|it| self.get(it, &path));
        if patch.orders(was) || self.has_lost_follower(patch, old, new) {
            return None;
        }
        if are_same(was, is) {
            let has_owner =
                self.find(old.patched, &path).rest == self.find(new.patched, &path).rest;
            let has_left_base = inherited.is_none() && self.get(old.base, &path).is_some();
            return (has_owner && !has_left_base).then(|| patch.clone());
        }

        let is = is?;
        let has_parts = matches!(is.shape, Shape::Struct | Shape::List);
        let stays = inherited.is_none_or(|inherited| !has_parts && !inherited.same(is));
        stays.then(|| patch.holding(Some(is)))
    }

    fn has_lost_follower(&self, patch: &Patch, old: Revision, new: Revision) -> bool {
        let Some((follower, name)) = patch.follower().zip(self.name(&patch.value)) else {
            return false;
        };
        let path = patch.path();
        let sibling = format!("{}{follower}", path.strip_suffix(&name).unwrap_or(&path));
        self.get(old.patched, &sibling).is_some() && self.get(new.patched, &sibling).is_none()
    }

    /// The patch, with the value that its path has in `new` if that is not what it had in `old`.
    pub fn refreshed(&self, patch: &Patch, old: &Node, new: &Node) -> Patch {
        let [was, is] = [old, new].map(|it| self.get(it, &patch.path()));
        if patch.orders(was) || are_same(was, is) {
            patch.clone()
        } else {
            patch.holding(is)
        }
    }

    pub fn between(&self, old: &Node, new: &Node) -> Vec<Patch> {
        let mut patches = Vec::new();
        self.compare_fields("", old, new, &mut patches);
        patches
    }

    fn compare(&self, path: &str, old: &Node, new: &Node, patches: &mut Vec<Patch>) {
        match (old.shape, new.shape) {
            _ if old.same(new) => {}
            (Shape::Struct, Shape::Struct) if path == self.implied => {
                self.compare_fields("", old, new, patches);
            }
            (Shape::Struct, Shape::Struct) if old.head == new.head => {
                self.compare_fields(&format!("{path}."), old, new, patches);
            }
            (Shape::List, Shape::List) if let Some(inner) = self.compare_lists(path, old, new) => {
                patches.extend(inner);
            }
            _ => patches.push(Patch::new(path, new.clone())),
        }
    }

    fn compare_fields(&self, prefix: &str, old: &Node, new: &Node, patches: &mut Vec<Patch>) {
        for Entry { key, value, .. } in &new.entries {
            let path = format!("{prefix}{key}");
            match old.field(key) {
                Some(old) => self.compare(&path, old, value, patches),
                None => patches.push(Patch::new(&path, value.clone())),
            }
        }
        for Entry { key, .. } in old.entries.iter().filter(|it| !new.has(&it.key)) {
            patches.push(Patch::new(&format!("{prefix}{key}"), Node::none()));
        }
    }

    /// `None` if the list is better replaced whole.
    fn compare_lists(&self, path: &str, old: &Node, new: &Node) -> Option<Vec<Patch>> {
        if let Some((old_names, new_names)) = self.names(old).zip(self.names(new)) {
            return self.compare_named(path, (old, &old_names), (new, &new_names));
        }

        let are_structs = new.entries.iter().all(|it| it.value.shape == Shape::Struct);
        if !are_structs || old.entries.len() != new.entries.len() {
            return None;
        }
        let mut patches = Vec::new();
        for (index, (old, new)) in old.entries.iter().zip(&new.entries).enumerate() {
            self.compare(
                &format!("{path}.{index}"),
                &old.value,
                &new.value,
                &mut patches,
            );
        }
        Some(patches)
    }

    /// `None` unless each entry has a name of its own that a path can hold.
    fn names(&self, list: &Node) -> Option<Vec<String>> {
        let names = list.entries.iter().map(|entry| self.name(&entry.value));
        let names: Vec<String> = names.collect::<Option<_>>()?;
        let is_usable = |name: &&String| !name.is_empty() && !name.contains(BEFORE);
        let distinct: HashSet<&String> = names.iter().filter(is_usable).collect();
        let are_distinct = distinct.len() == names.len();
        are_distinct.then_some(names)
    }

    fn compare_named(
        &self,
        path: &str,
        (old, old_names): (&Node, &[String]),
        (new, new_names): (&Node, &[String]),
    ) -> Option<Vec<Patch>> {
        let old_places: HashMap<&String, usize> = old_names.iter().zip(0..).collect();
        let staying: HashSet<&String> = new_names.iter().collect();
        let removed: Vec<&String> = old_names
            .iter()
            .filter(|it| !staying.contains(it))
            .collect();
        if removed.len() > FEW_ENTRIES
            && removed.len() > new_names.len() / 2
            && 2 * removed.len() > old_names.len()
        {
            return None;
        }

        let removal = |name| Patch::new(&format!("{path}.{name}"), Node::none());
        let mut patches: Vec<Patch> = removed.into_iter().map(removal).collect();
        for (place, (name, entry)) in new_names.iter().zip(&new.entries).enumerate() {
            let mut key = format!("{path}.{name}");
            if let Some(&then) = old_places.get(name) {
                self.compare(&key, &old.entries[then].value, &entry.value, &mut patches);
                continue;
            }
            if let Some(follower) = new_names[place..]
                .iter()
                .find(|it| old_places.contains_key(it))
            {
                key = format!("{key}{BEFORE}{follower}");
            }
            patches.push(Patch::new(&key, entry.value.clone()));
        }

        if !new_names
            .iter()
            .filter_map(|name| old_places.get(name))
            .is_sorted()
        {
            let names = new_names
                .iter()
                .map(|name| Entry::of("", Node::atom(quoted(name))));
            patches.push(Patch::new(
                path,
                Node::holding(Shape::List, names.collect()),
            ));
        }
        Some(patches)
    }
}
