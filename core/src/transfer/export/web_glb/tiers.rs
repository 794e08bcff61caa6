//! The body's three tiers. Only the near one is in the default scene, so a viewer shows no other.
//! Each of the rest has a scene of its own, from which the three.js module takes it.

use std::collections::{BTreeMap, HashSet};

use glam::{Mat3, Mat4};
use serde_json::{Value, json};

use super::{Morphing, Scene};
use crate::format::monster::Tier;
use crate::media::model::Mesh;
use crate::monster::animate::MonsterRig;
use crate::monster::body::BodyMesh;
use crate::transfer::export::glb::used_bones;

/// A bone's axes may differ in length, or from right angles, by this share and still turn normals right.
const EVEN_ENOUGH: f32 = 0.01;

/// How the meshes of all tiers hang on the bones.
struct Binding {
    /// Each bone's place in a skin.
    joint_of: BTreeMap<u16, u16>,
    at_rest: Vec<Mat4>,
    /// three.js skins a normal as it does a point, which is wrong on a bone that is scaled unevenly.
    /// The vertices of these bones are written as they stand at rest, where there is then no scale left.
    baked: HashSet<usize>,
}

impl Binding {
    fn of(rig: &MonsterRig) -> Self {
        let bodies = Tier::ALL.map(|tier| rig.lods().body(tier));
        let meshes = || {
            bodies
                .iter()
                .flat_map(|body| &body.meshes)
                .map(|it| &*it.mesh)
        };
        let joint_of = used_bones(meshes());
        let at_rest = rig.bone_matrices();

        let used = joint_of.keys().map(|&bone| usize::from(bone));
        let mut baked: HashSet<usize> = used.filter(|&bone| is_uneven(at_rest[bone])).collect();
        // A vertex that several bones pull cannot be baked for one of them.
        for mesh in meshes() {
            for (bones, weights) in mesh.bones.iter().zip(&mesh.weights) {
                for (&bone, &weight) in bones.iter().zip(weights) {
                    if weight > 0.0 && weight < 1.0 {
                        baked.remove(&bone.into());
                    }
                }
            }
        }
        Self {
            joint_of,
            at_rest,
            baked,
        }
    }

    /// From a bone's vertices as they are written to where the model has them.
    fn unbaking(&self, bone: usize) -> Mat4 {
        if self.baked.contains(&bone) {
            self.at_rest[bone].inverse()
        } else {
            Mat4::IDENTITY
        }
    }

    fn as_written(&self, mesh: &Mesh) -> Mesh {
        let mut written = mesh
            .wound_for(&self.at_rest)
            .unwrap_or_else(|| mesh.clone());
        written.move_vertices(|vertex| {
            let bone = mesh.main_bone(vertex);
            self.baked.contains(&bone).then(|| self.at_rest[bone])
        });
        written
    }
}

fn is_uneven(bone: Mat4) -> bool {
    let linear = Mat3::from_mat4(bone);
    let squared = linear.transpose() * linear;
    let even = Mat3::IDENTITY * squared.x_axis.x;
    bone.inverse().is_finite() && !squared.abs_diff_eq(even, EVEN_ENOUGH * squared.x_axis.x)
}

impl Scene<'_> {
    /// Returns the nodes that go into the default scene.
    pub(super) fn add_tiers(&mut self) -> Vec<usize> {
        let binding = Binding::of(self.rig);
        let mut tops = Vec::new();
        let mut has_skeleton = false;
        for tier in Tier::ALL {
            let name = self.names.claim(&format!("lod-{}", tier.name()));
            let group = self.writer.group(&name, None, json!({ "tier": tier }));
            let meshes = &self.rig.lods().body(tier).meshes;
            if meshes.is_empty() {
                tops.push(group);
                continue;
            }

            // The module finds the skeleton on a mesh of the default scene, so the first tier that has any goes there.
            let skin = if has_skeleton {
                self.add_still_scene(tier, group, &binding)
            } else {
                tops.push(group);
                self.add_skin(&binding)
            };
            has_skeleton = true;
            for drawn in meshes {
                let node = self.add_mesh(tier, group, drawn, &binding);
                self.writer.use_skin(node, skin);
            }
        }
        tops
    }

    fn add_skin(&mut self, binding: &Binding) -> usize {
        let mut listed = HashSet::new();
        let mut skin = Vec::new();
        for bone in binding.joint_of.keys().copied().map(usize::from) {
            let (frame, inverse_bind) = self.rig.bone(bone);
            let mut node = self.nodes[frame];
            // Two of the model's skins may bind one node differently, and ours lists each node once.
            let is_first = listed.insert(frame);
            if !is_first {
                let name = self.names.claim("bind");
                node = self.writer.group(&name, Some(node), Value::Null);
            }
            skin.push((node, inverse_bind * binding.unbaking(bone)));
        }
        self.writer.skin(&skin)
    }

    /// glTF wants a skin's joints in the scene of its mesh, so this one gets joints that hold it at rest.
    /// Returns their skin.
    fn add_still_scene(&mut self, tier: Tier, group: usize, binding: &Binding) -> usize {
        let name = self.names.claim(&format!("still-{}", tier.name()));
        let top = self.writer.group(&name, None, Value::Null);
        let mut skin = Vec::new();
        for bone in binding.joint_of.keys().copied().map(usize::from) {
            let name = self.names.claim(&format!("{name}-{bone}"));
            let node = self.writer.group(&name, Some(top), Value::Null);
            skin.push((node, binding.at_rest[bone] * binding.unbaking(bone)));
        }

        let name = self.names.claim(&format!("{}-tier", tier.name()));
        self.writer.other_scene(&name, &[top, group]);
        self.writer.skin(&skin)
    }

    fn add_mesh(&mut self, tier: Tier, group: usize, drawn: &BodyMesh, binding: &Binding) -> usize {
        let name = self
            .names
            .claim(&format!("{}-{}", tier.name(), drawn.material.name));
        let weights = self.rig.morph_weights(&drawn.mesh);
        let model_node = drawn.mesh.node;

        // A player warns of a track whose node is in another scene, so the module copies a near mesh's weights.
        let is_leader = |it: &&Morphing| it.model_node == model_node;
        let may_follow = tier != Tier::Near && !weights.is_empty();
        let leader = self.morphing.iter().find(is_leader).filter(|_| may_follow);
        let extras = leader.map_or(Value::Null, |it| json!({ "morphsOf": it.name }));
        let has_own_weights = leader.is_none() && !weights.is_empty();

        let node = self.writer.group(&name, Some(group), extras);
        let mesh = binding.as_written(&drawn.mesh);
        let model = drawn.model.as_deref();
        self.writer.whole_mesh(
            node,
            &mesh,
            &drawn.material,
            model,
            &binding.joint_of,
            weights,
        );
        if has_own_weights {
            self.morphing.push(Morphing {
                node,
                name,
                model_node,
            });
        }
        node
    }
}
