//! Keeps the links between path nodes whole when nodes are renamed, copied or deleted.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::base::naming::unused_name;
use crate::base::{ItemId, Refusal};
use crate::format::ozone::{Entry, Item, Kind, World, line_key};
use crate::refuse;
use crate::schema::field::list_items;

fn name_of(node: &Item) -> String {
    node.get(line_key::NAME).unwrap_or_default().into_owned()
}

/// The node with each link replaced by what `relink` gives, or dropped for `None`. `None` if nothing changes.
fn relinked(node: &Item, relink: impl Fn(&str) -> Option<String>) -> Result<Option<Item>, Refusal> {
    let old = node.get(line_key::NEXT).unwrap_or_default();
    let links: Vec<String> = list_items(&old).filter_map(relink).collect();
    if links.iter().eq(list_items(&old)) {
        return Ok(None);
    }
    node.with(line_key::NEXT.name(), Some(&links.join(",")))
        .map(Some)
}

/// The new lines of a node that gets another name, and of the nodes that link to it.
pub(crate) fn renamed(
    world: &World,
    node: &Entry,
    new: &str,
) -> Result<Vec<(ItemId, Arc<Item>)>, Refusal> {
    let old = name_of(&node.item);
    let others = || {
        world
            .of_kind(Kind::PathNode)
            .filter(|other| other.id != node.id)
    };
    if new != old && others().any(|other| name_of(&other.item) == new) {
        refuse!("the world already has a path node `{new}`");
    }
    if new.contains(',') {
        refuse!("a path node's name cannot hold a comma, which separates links");
    }

    // If another node has the old name too, the links stay with it, since they could mean either.
    let takes_links = others().all(|other| name_of(&other.item) != old);
    let relink = |link: &str| {
        let follows = takes_links && link == old;
        let target = if follows { new } else { link };
        Some(target.to_owned())
    };

    let own = node.item.with(line_key::NAME.name(), Some(new))?;
    let own = relinked(&own, relink)?.unwrap_or(own);
    let mut lines = vec![(node.id, Arc::new(own))];
    for other in others() {
        if let Some(item) = relinked(&other.item, relink)? {
            lines.push((other.id, Arc::new(item)));
        }
    }
    Ok(lines)
}

/// Gives the nodes among `copies` names that are free in `world`. Links between them follow, and
/// links that would lead nowhere are dropped.
pub(crate) fn fit_copies(world: &World, copies: &mut [Item]) -> Result<(), Refusal> {
    let existing: HashSet<String> = world
        .of_kind(Kind::PathNode)
        .map(|node| name_of(&node.item))
        .collect();
    let mut taken = existing.clone();
    let mut new_names: HashMap<String, String> = HashMap::new();
    for node in copies.iter_mut().filter(|item| is_node(item)) {
        let old = name_of(node);
        let new = unused_name(&old, "_", |name| taken.contains(name));
        *node = node.with(line_key::NAME.name(), Some(&new))?;
        taken.insert(new.clone());
        new_names.entry(old).or_insert(new);
    }

    let relink = |link: &str| new_names.get(link).or(existing.get(link)).cloned();
    for node in copies.iter_mut().filter(|item| is_node(item)) {
        if let Some(item) = relinked(node, relink)? {
            *node = item;
        }
    }
    Ok(())
}

/// The new lines of the nodes in `after` that link to one which only `before` has.
pub(crate) fn without_links_to_deleted(
    before: &World,
    after: &World,
) -> Result<Vec<(ItemId, Arc<Item>)>, Refusal> {
    let mut deleted: HashSet<String> = before
        .of_kind(Kind::PathNode)
        .map(|node| name_of(&node.item))
        .collect();
    for node in after.of_kind(Kind::PathNode) {
        deleted.remove(&name_of(&node.item));
    }

    let keep_unless_deleted = |link: &str| (!deleted.contains(link)).then(|| link.to_owned());
    let mut lines = Vec::new();
    for node in after.of_kind(Kind::PathNode) {
        if let Some(item) = relinked(&node.item, keep_unless_deleted)? {
            lines.push((node.id, Arc::new(item)));
        }
    }
    Ok(lines)
}

fn is_node(item: &Item) -> bool {
    item.kind() == Some(Kind::PathNode)
}

pub(super) fn names<'a>(items: impl Iterator<Item = &'a Item>) -> HashSet<String> {
    items.filter(|item| is_node(item)).map(name_of).collect()
}

/// Gives the nodes among `new` the names of those among `old`, in order, and then names that are not `taken`.
pub(super) fn fit_in_place_of<'a>(
    old: impl Iterator<Item = &'a Item>,
    taken: &mut HashSet<String>,
    new: &mut [Item],
) -> Result<(), Refusal> {
    let mut old_names = old.filter(|item| is_node(item)).map(name_of);
    let mut new_names = HashMap::new();
    for node in new.iter_mut().filter(|item| is_node(item)) {
        let own = name_of(node);
        let name = old_names
            .next()
            .unwrap_or_else(|| unused_name(&own, "_", |name| taken.contains(name)));
        *node = node.with(line_key::NAME.name(), Some(&name))?;
        taken.insert(name.clone());
        new_names.entry(own).or_insert(name);
    }

    let relink = |link: &str| new_names.get(link).or(taken.get(link)).cloned();
    for node in new.iter_mut().filter(|item| is_node(item)) {
        if let Some(item) = relinked(node, relink)? {
            *node = item;
        }
    }
    Ok(())
}
