//! The tree of nodes in a glTF's default scene.

use std::collections::HashSet;

use glam::{Mat4, Quat, Vec3, Vec4};
use gltf::json::{self, Index, Root};

use super::{Names, Reader};
use crate::base::Refusal;
use crate::media::model::{MAX_NODES, Node, Transform};
use crate::refuse;

impl<'a> Reader<'a> {
    /// Adds the scene's nodes to the model, depth first, and returns the file's own in that order.
    pub(super) fn nodes(&mut self) -> Result<Vec<&'a json::Node>, Refusal> {
        let root = self.root;
        if root.nodes.len() > MAX_NODES {
            refuse!("it is over the limit of {MAX_NODES} nodes");
        }
        // Naming many nodes takes long, so it waits until the scene is known to be within the limits.
        let name_of = |index: usize| unique_names(root).swap_remove(index);
        let joints = root.skins.iter().flat_map(|skin| &skin.joints);
        let joints: HashSet<usize> = joints.map(Index::value).collect();

        let mut found = Vec::new();
        let tops = top_nodes(root, &joints).into_iter();
        let mut waiting: Vec<_> = tops.rev().map(|index| (index, None)).collect();
        while let Some((index, parent)) = waiting.pop() {
            let node = &root.nodes[index];
            if self.place_of.contains_key(&index) {
                let name = name_of(index);
                refuse!("the node `{name}` is in the scene twice, or is its own ancestor");
            }
            let rest = rest_transform(node);
            if !rest.matrix().is_finite() {
                let name = name_of(index);
                refuse!("the node `{name}` has a transform that is not finite");
            }

            let place = found.len();
            self.place_of.insert(index, place);
            self.model.nodes.push(Node {
                name: String::new(),
                parent,
                rest,
                morph_weights: Vec::new(),
                is_joint: joints.contains(&index),
            });
            found.push(node);
            waiting.extend(children(node).rev().map(|child| (child, Some(place))));
        }

        self.count_instances(&found)?;
        for (index, name) in unique_names(root).into_iter().enumerate() {
            if let Some(&place) = self.place_of.get(&index) {
                self.model.nodes[place].name = name;
            }
        }
        for (node, own) in self.model.nodes.iter_mut().zip(&found) {
            node.morph_weights = rest_morph_weights(root, own);
        }
        Ok(found)
    }
}

fn children(node: &json::Node) -> impl DoubleEndedIterator<Item = usize> {
    node.children.iter().flatten().map(Index::value)
}

fn unique_names(root: &Root) -> Vec<String> {
    let mut names = Names::default();
    let mut unique = Vec::with_capacity(root.nodes.len());
    for (index, node) in root.nodes.iter().enumerate() {
        unique.push(names.unique(node.name.as_deref(), "node", index));
    }
    unique
}

/// The scene's own nodes, or in a file with no scene all that have no parent.
fn top_nodes(root: &Root, joints: &HashSet<usize>) -> Vec<usize> {
    let with_parent: HashSet<usize> = root.nodes.iter().flat_map(children).collect();
    let parentless = (0..root.nodes.len()).filter(|index| !with_parent.contains(index));
    let default_scene = root.scene.and_then(|scene| root.get(scene));
    let Some(scene) = default_scene.or(root.scenes.first()) else {
        return parentless.collect();
    };

    let mut tops: Vec<usize> = scene.nodes.iter().map(Index::value).collect();
    let listed: HashSet<usize> = tops.iter().copied().collect();
    // Some exporters leave the skeleton out of the scene.
    for index in parentless {
        if joints.contains(&index) && !listed.contains(&index) {
            tops.push(index);
        }
    }
    tops
}

fn rest_transform(node: &json::Node) -> Transform {
    if let Some(matrix) = &node.matrix {
        return Transform::of(Mat4::from_cols_array(matrix));
    }
    let rotation = node.rotation.map_or(Vec4::W, |it| it.0.into());
    Transform {
        position: node.translation.map_or(Vec3::ZERO, Vec3::from),
        rotation: Quat::from_vec4(rotation.normalize_or(Vec4::W)),
        scale: node.scale.map_or(Vec3::ONE, Vec3::from),
    }
}

/// One weight for each morph target of the node's mesh.
fn rest_morph_weights(root: &Root, node: &json::Node) -> Vec<f32> {
    let Some(mesh) = node.mesh.and_then(|mesh| root.get(mesh)) else {
        return Vec::new();
    };
    let written = node.weights.as_ref().or(mesh.weights.as_ref());
    let targets = mesh.primitives.first().and_then(|it| it.targets.as_ref());

    let padded = written
        .into_iter()
        .flatten()
        .copied()
        .chain(std::iter::repeat(0.0));
    padded.take(targets.map_or(0, Vec::len)).collect()
}
