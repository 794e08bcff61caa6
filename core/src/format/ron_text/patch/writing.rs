//! Writes patches into the map that holds them, and leaves the rest of the text as it is.

use super::{Entry, Node, Patch, Paths, Shape};
use crate::base::Refusal;
use crate::base::text;
use crate::format::ron_text::{diff, masked};

/// The text with `patches` in the root's `field`. `patched` is the tree that the written ones gave.
pub(crate) fn write(
    bytes: &[u8],
    field: &str,
    patches: &[Patch],
    paths: &Paths,
    patched: &Node,
) -> Result<Vec<u8>, Refusal> {
    let written = Node::parse(&masked(bytes).0).map_err(|problem| Refusal(problem.message))?;
    let as_entry = |patch: &Patch| Entry::of(&patch.key, patch.value.clone());
    let new_map = Node::holding(Shape::Map, patches.iter().map(as_entry).collect());

    // A changed value is compared with what it meant, so that its unknown keys and its spelling stay.
    let as_meant = |patch: &Patch| {
        let is_kept = new_map
            .field(&patch.key)
            .is_none_or(|it| it.same(&patch.value));
        let meant = paths.get(patched, &patch.path());
        match meant.filter(|_| !is_kept && !patch.orders(meant)) {
            Some(meant) => Entry::of(&patch.key, meant.clone()),
            None => as_entry(patch),
        }
    };
    let old_patches = Patch::all_in(&written, field).unwrap_or_default();
    let old_map = Node::holding(Shape::Map, old_patches.iter().map(as_meant).collect());

    let [old, new] = [old_map, new_map].map(|map| {
        let mut root = written.clone();
        root.entries.retain(|entry| entry.key != field);
        if !map.entries.is_empty() {
            root.entries.push(Entry::of(field, map));
        }
        root
    });
    let splices = diff::splices(bytes, &written, &old, &new, diff::Dropped::Removed);
    Ok(text::spliced(bytes, splices))
}
