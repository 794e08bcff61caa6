//! The tree that a rig's joints form.

use std::collections::HashMap;

use super::Rig;

impl Rig {
    /// Where an id is used twice, the first counts.
    pub(crate) fn joint_indexes(&self) -> HashMap<&str, usize> {
        self.joints
            .iter()
            .enumerate()
            .rev()
            .map(|(index, joint)| (joint.id.as_str(), index))
            .collect()
    }

    /// The same for the sockets.
    pub(crate) fn socket_indexes(&self) -> HashMap<&str, usize> {
        let last_first = self.sockets.iter().enumerate().rev();
        last_first
            .map(|(index, it)| (it.id.as_str(), index))
            .collect()
    }

    /// Each joint's parent, if it has one that exists.
    pub fn parents(&self) -> Vec<Option<usize>> {
        let indexes = self.joint_indexes();
        self.joints
            .iter()
            .map(|joint| indexes.get(joint.parent.as_deref()?).copied())
            .collect()
    }

    /// Joints with their depths, each followed by its descendants. Those on or below a cycle are left out.
    pub fn hierarchy(&self) -> Vec<(usize, usize)> {
        depth_first(&self.parents())
    }
}

/// Each node with its depth, followed by its descendants. Those on or below a cycle are left out.
pub(crate) fn depth_first(parents: &[Option<usize>]) -> Vec<(usize, usize)> {
    let mut children = vec![Vec::new(); parents.len()];
    let mut waiting = Vec::new();
    let mut order = Vec::new();
    for (node, parent) in parents.iter().enumerate().rev() {
        match *parent {
            Some(parent) => children[parent].push(node),
            None => waiting.push((node, 0)),
        }
    }
    while let Some((node, depth)) = waiting.pop() {
        order.push((node, depth));
        waiting.extend(children[node].iter().map(|&child| (child, depth + 1)));
    }
    order
}
