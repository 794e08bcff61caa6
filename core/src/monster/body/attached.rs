//! The meshes of a monster's attachments, each fixed to the joint that carries its socket.

use std::sync::Arc;

use glam::{Mat4, Vec3};

use super::BodyMesh;
use super::simplify::ModelTiers;
use crate::format::monster::{Attachment, ModelFit, Monster, Tier};
use crate::media::model::{Mesh, Model};
use crate::monster::frames::frame;

impl Attachment {
    /// From the model's own space to its socket's.
    pub(crate) fn frame(&self) -> Mat4 {
        frame(self.position, self.rotation) * Mat4::from_scale(Vec3::splat(self.scale))
    }
}

#[derive(Debug)]
pub(super) struct Attached {
    socket: usize,
    /// Among the rig's bone matrices.
    bone: u16,
    /// From the model's own space to that bone's.
    frame: Mat4,
    tiers: Arc<ModelTiers>,
}

impl PartialEq for Attached {
    fn eq(&self, other: &Self) -> bool {
        (self.socket, self.bone, self.frame) == (other.socket, other.bone, other.frame)
            && Arc::ptr_eq(&self.tiers, &other.tiers)
    }
}

impl Attached {
    /// Those that have loaded. `budgets_of` gives a model's triangles at mid and at far.
    pub fn all(
        monster: &Monster,
        first_bone: usize,
        budgets_of: impl Fn(&Model) -> [usize; 2],
        old: &[Self],
    ) -> Vec<Self> {
        let attached = |(index, attachment): (usize, &Attachment)| {
            let model = monster.attached_model(index)?;
            let socket = &monster.rig.sockets[index];
            let mut known = old.iter().map(|it| &it.tiers);
            let known = known.find(|tiers| Arc::ptr_eq(&tiers.model, model));
            Some(Self {
                socket: index,
                bone: (first_bone + monster.joint_index(&socket.joint)?) as u16,
                frame: frame(socket.position, socket.rotation) * attachment.frame(),
                tiers: ModelTiers::new(model, &ModelFit::default(), budgets_of(model), known),
            })
        };
        monster.attachments().filter_map(attached).collect()
    }

    pub fn meshes(&self, tier: Tier) -> impl Iterator<Item = BodyMesh> {
        let model = &self.tiers.model;
        let bones: Vec<Mat4> = model
            .rest_bones()
            .iter()
            .map(|&it| self.frame * it)
            .collect();
        self.tiers
            .tier(tier)
            .meshes
            .iter()
            .map(move |mesh| BodyMesh {
                material: model.materials[mesh.material].clone(),
                mesh: Arc::new(self.fixed(mesh, &bones)),
                parts: Vec::new(),
                attachments: vec![(self.socket, 0..mesh.triangles.len())],
                model: Some(model.clone()),
                socket: Some(self.socket),
            })
    }

    /// The mesh as `bones` place it, following nothing but the joint.
    fn fixed(&self, mesh: &Mesh, bones: &[Mat4]) -> Mesh {
        let count = mesh.positions.len();
        let mut still = Mesh {
            positions: mesh.morphed(&self.tiers.model.nodes[mesh.node].morph_weights),
            morphs: Vec::new(),
            ..mesh.clone()
        };
        still.authored.morph_normals.clear();
        Mesh {
            bones: vec![[self.bone; 4]; count],
            weights: vec![[1.0, 0.0, 0.0, 0.0]; count],
            ..still.placed(bones)
        }
    }
}
