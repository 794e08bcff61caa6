//! The visible body at each tier, and what it costs. Nothing here depends on the pose.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::Vec3;

use super::shapes::Surface;
use super::volumes::frame;
use super::{Budgets, Material, Monster, Part, Rig, Tier};
use crate::budget::Meter;
use crate::unique;

/// For parts that name no material.
const CLAY: Material = Material { id: String::new(), color: [170, 166, 160], metal: 0.0, glow: 0.0 };

/// At each tier, a part is left out if it is smaller than this share of the largest.
const SMALLEST_SHARE: [f32; 3] = [0.0, 0.07, 0.14];

/// All the parts of one material: one draw call. Each vertex is in the space of its joint.
#[derive(Clone, Debug)]
pub struct BodyMesh {
    pub material: Material,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub joints: Vec<u16>,
    /// The material's, except at the far tier, where one plain material serves all.
    pub colors: Vec<[u8; 3]>,
    pub triangles: Vec<[u32; 3]>,
    /// The index of each part in the rig, and its triangles.
    pub parts: Vec<(usize, Range<usize>)>,
}

impl BodyMesh {
    fn new(material: Material) -> Self {
        let (positions, normals, joints, colors, triangles, parts) = Default::default();
        Self { material, positions, normals, joints, colors, triangles, parts }
    }

    fn add(&mut self, index: usize, part: &Part, joint: u16, color: [u8; 3], tier: Tier) {
        let (surface, frame) = (Surface::of(part, tier), frame(part.position, part.rotation));
        let (first_vertex, first_triangle) = (self.positions.len() as u32, self.triangles.len());
        self.positions.extend(surface.positions.iter().map(|&position| frame.transform_point3(position)));
        self.normals.extend(surface.normals().into_iter().map(|normal| frame.transform_vector3(normal)));
        self.colors.resize(self.positions.len(), color);
        self.joints.resize(self.positions.len(), joint);
        self.triangles.extend(surface.triangles.iter().map(|triangle| triangle.map(|at| first_vertex + at)));
        self.parts.push((index, first_triangle..self.triangles.len()));
    }
}

#[derive(Clone, Debug)]
pub struct Body {
    pub meshes: Vec<BodyMesh>,
}

impl Body {
    fn new(rig: &Rig, tier: Tier) -> Self {
        let joints = rig.joint_indexes();
        let mut meshes = BTreeMap::new();
        let largest = rig.parts.iter().map(|part| part.size.max_element()).fold(0.0, f32::max);
        for (index, part) in rig.parts.iter().enumerate().filter(|(_, part)| part.tiers.contains(&tier)) {
            let Some(&joint) = joints.get(part.joint.as_str()) else { continue };
            let slot = rig.materials.iter().position(|material| Some(&material.id) == part.material.as_ref());
            let material = slot.map_or(CLAY, |at| rig.materials[at].clone());
            // A glowing eye is small, but it is how a monster is told from afar.
            if part.size.max_element() < largest * SMALLEST_SHARE[tier as usize] && material.glow == 0.0 {
                continue;
            }
            let color = material.color;
            let (slot, material) = if tier == Tier::Far { (None, CLAY) } else { (slot, material) };
            meshes.entry(slot).or_insert_with(|| BodyMesh::new(material)).add(
                index,
                part,
                joint as u16,
                color,
                tier,
            );
        }
        Self { meshes: meshes.into_values().collect() }
    }

    pub fn triangle_count(&self) -> usize {
        self.meshes.iter().map(|mesh| mesh.triangles.len()).sum()
    }
}

/// The body at all three tiers.
#[derive(Debug)]
pub struct Lods {
    bodies: [Body; 3],
    revision: u64,
    parts: Vec<Part>,
    materials: Vec<Material>,
    joint_ids: Vec<String>,
}

impl Lods {
    pub(super) fn new(rig: &Rig) -> Self {
        Self {
            bodies: Tier::ALL.map(|tier| Body::new(rig, tier)),
            revision: unique(),
            parts: rig.parts.clone(),
            materials: rig.materials.clone(),
            joint_ids: rig.joints.iter().map(|joint| joint.id.clone()).collect(),
        }
    }

    pub(super) fn were_built_from(&self, rig: &Rig) -> bool {
        self.parts == rig.parts
            && self.materials == rig.materials
            && self.joint_ids.iter().eq(rig.joints.iter().map(|joint| &joint.id))
    }

    pub fn body(&self, tier: Tier) -> &Body {
        &self.bodies[tier as usize]
    }

    /// Differs between any two builds, so it can key GPU buffers.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn meters(&self, budgets: &Budgets) -> Vec<Meter> {
        let meter = |name, label, value: usize, limit: u32| Meter {
            name,
            label,
            value: value as u64,
            limit: limit.into(),
        };
        let draw_calls = self.bodies.iter().map(|body| body.meshes.len()).max().unwrap_or(0);
        vec![
            meter(
                "nearTriangles",
                "Near triangles",
                self.body(Tier::Near).triangle_count(),
                budgets.near_triangles,
            ),
            meter(
                "farTriangles",
                "Far triangles",
                self.body(Tier::Far).triangle_count(),
                budgets.far_triangles,
            ),
            meter("drawCalls", "Draw calls", draw_calls, budgets.max_draw_calls),
            // A part's material is a plain colour.
            meter("textures", "Textures", 0, budgets.max_textures),
        ]
    }
}

impl Monster {
    /// Builds the body to count it. With a [`MonsterRig`](super::MonsterRig) at hand, ask its [`Lods`].
    pub fn meters(&self) -> Vec<Meter> {
        Lods::new(&self.rig).meters(&self.definition.budgets)
    }
}
