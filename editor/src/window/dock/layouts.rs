//! Where each workspace's panels are docked.

use std::collections::BTreeMap;

use egui_dock::{DockState, NodeIndex, Tree};
use ozforge_panels::{Layout, Tab, Workspace};
use ron::value::RawValue;

pub struct Layouts(BTreeMap<Workspace, DockState<Tab>>);

impl Layouts {
    pub fn restore(stored: &BTreeMap<Workspace, String>) -> Self {
        let layouts = stored
            .iter()
            .filter_map(|(&workspace, text)| Some((workspace, read(text)?)));
        Self(layouts.collect())
    }

    pub fn stored(&self) -> BTreeMap<Workspace, String> {
        self.0
            .iter()
            .filter_map(|(&workspace, dock)| Some((workspace, ron::to_string(dock).ok()?)))
            .collect()
    }

    pub fn reset(&mut self, workspace: Workspace) {
        self.0.remove(&workspace);
    }

    pub(super) fn of(&mut self, workspace: Workspace) -> &mut DockState<Tab> {
        self.0
            .entry(workspace)
            .or_insert_with(|| fresh(&workspace.layout()))
    }

    /// Whether the tab is at the front of its group.
    pub fn shows(&mut self, workspace: Workspace, tab: Tab) -> bool {
        let mut leaves = self.of(workspace).iter_leaves();
        leaves.any(|(_, leaf)| leaf.tabs.get(leaf.active.0) == Some(&tab))
    }

    /// Brings a tab to the front. One that was closed comes back beside its usual neighbours.
    pub fn reveal(&mut self, workspace: Workspace, tab: Tab) {
        let dock = self.of(workspace);
        if let Some(path) = dock.find_tab(&tab) {
            // The path was found a moment ago, so it is valid.
            _ = dock.set_active_tab(path);
            return;
        }

        let layout = workspace.layout();
        let sides = [layout.left, layout.right, layout.bottom].map(<[_]>::concat);
        let mut neighbours = sides.iter().filter(|side| side.contains(&tab)).flatten();
        match neighbours.find_map(|other| dock.find_tab(other)) {
            Some(neighbour) => dock[neighbour.node_path()].append_tab(tab),
            None => {
                _ = dock
                    .main_surface_mut()
                    .split_below(NodeIndex::root(), 0.75, vec![tab])
            }
        }
    }
}

/// Leaves out the tabs that are no panel any more, such as the arena.
fn read(text: &str) -> Option<DockState<Tab>> {
    let names: DockState<Box<RawValue>> = ron::from_str(text).ok()?;
    let dock = names.filter_map_tabs(|name| name.into_rust().ok());
    dock.find_tab(&Tab::Documents).map(|_| dock)
}

fn fresh(layout: &Layout) -> DockState<Tab> {
    let mut dock = DockState::new(vec![Tab::Documents]);
    let tree = dock.main_surface_mut();
    let [mut rest, right] = tree.split_right(NodeIndex::root(), 0.765, layout.right[0].to_vec());

    // Groups side by side need the width under the left panels too.
    let is_bottom_wide = layout.bottom.len() > 1;
    if is_bottom_wide {
        rest = add_bottom(tree, rest, layout);
    }
    let [centre, left] = tree.split_left(rest, 0.215, layout.left[0].to_vec());
    if !is_bottom_wide {
        add_bottom(tree, centre, layout);
    }

    stack(tree, left, &layout.left[1..], 0.3);
    stack(tree, right, &layout.right[1..], 0.76);
    dock
}

/// Returns the node that is left above it.
fn add_bottom(tree: &mut Tree<Tab>, node: NodeIndex, layout: &Layout) -> NodeIndex {
    let [top, mut last] =
        tree.split_below(node, 1.0 - layout.bottom_share, layout.bottom[0].to_vec());
    for group in &layout.bottom[1..] {
        [_, last] = tree.split_right(last, 0.55, group.to_vec());
    }
    top
}

/// Puts each group under the one before, which keeps `share` of its height.
fn stack(tree: &mut Tree<Tab>, mut node: NodeIndex, groups: &[&[Tab]], share: f32) {
    for group in groups {
        [_, node] = tree.split_below(node, share, group.to_vec());
    }
}
