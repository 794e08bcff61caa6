//! The visible body at each tier, and what it costs. Nothing here depends on the pose.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::shapes::Surface;
use super::simplify::ModelTiers;
use crate::base::budget::Meter;
use crate::base::identity::unique;
use crate::format::monster::{Budgets, Material, Monster, Part, Rig, Tier};
use crate::media::model::{Mesh, Model, ModelMaterial};
use crate::monster::frames::frame;

/// For parts that name no material.
const CLAY: Material = Material {
    id: String::new(),
    color: [170, 166, 160],
    metal: 0.0,
    glow: 0.0,
};

/// At each tier, a part is left out if it is smaller than this share of the largest.
const SMALLEST_SHARE: [f32; 3] = [0.0, 0.07, 0.14];

/// One draw call: a mesh of the model, or all the parts of one material. Its bones are those of
/// [`MonsterRig::bone_matrices`](super::MonsterRig::bone_matrices).
#[derive(Clone, Debug)]
pub struct BodyMesh {
    pub material: ModelMaterial,
    pub mesh: Arc<Mesh>,
    /// The index of each part in the rig, and its triangles. None for a mesh of the model.
    pub parts: Vec<(usize, Range<usize>)>,
}

impl BodyMesh {
    /// Its colours are in its vertices, since at the far tier one material serves all.
    fn of_parts(
        Material {
            id, metal, glow, ..
        }: Material,
    ) -> Self {
        let material = ModelMaterial {
            name: id,
            color: [255; 3],
            metal,
            glow,
            ..ModelMaterial::default()
        };
        Self {
            material,
            mesh: Arc::default(),
            parts: Vec::new(),
        }
    }

    fn add(&mut self, index: usize, part: &Part, bone: u16, color: [u8; 3], tier: Tier) {
        let surface = Surface::of(part, tier);
        let frame = frame(part.position, part.rotation);
        let mesh = Arc::make_mut(&mut self.mesh);
        let first_vertex = mesh.positions.len() as u32;
        let first_triangle = mesh.triangles.len();
        mesh.positions.extend(
            surface
                .positions
                .iter()
                .map(|&position| frame.transform_point3(position)),
        );
        mesh.normals.extend(
            surface
                .normals()
                .into_iter()
                .map(|normal| frame.transform_vector3(normal)),
        );
        let count = mesh.positions.len();
        mesh.colors.resize(count, color);
        mesh.uvs.resize(count, glam::Vec2::ZERO);
        mesh.bones.resize(count, [bone; 4]);
        mesh.weights.resize(count, [1.0, 0.0, 0.0, 0.0]);
        mesh.triangles.extend(
            surface
                .triangles
                .iter()
                .map(|triangle| triangle.map(|at| first_vertex + at)),
        );
        self.parts
            .push((index, first_triangle..mesh.triangles.len()));
    }
}

#[derive(Clone, Debug)]
pub struct Body {
    pub meshes: Vec<BodyMesh>,
    /// How far simplifying has moved the model's surface, in the model's units.
    pub error: Option<f32>,
}

impl Body {
    fn of_parts(rig: &Rig, tier: Tier, first_bone: usize) -> Self {
        let joints = rig.joint_indexes();
        let mut meshes = BTreeMap::new();
        let largest = rig
            .parts
            .iter()
            .map(|part| part.size.max_element())
            .fold(0.0, f32::max);
        for (index, part) in rig
            .parts
            .iter()
            .enumerate()
            .filter(|(_, part)| part.tiers.contains(&tier))
        {
            let Some(&joint) = joints.get(part.joint.as_str()) else {
                continue;
            };
            let slot = rig
                .materials
                .iter()
                .position(|material| Some(&material.id) == part.material.as_ref());
            let material = slot.map_or(CLAY, |at| rig.materials[at].clone());
            // A glowing eye is small, but it is how a monster is told from afar.
            if part.size.max_element() < largest * SMALLEST_SHARE[tier as usize]
                && material.glow == 0.0
            {
                continue;
            }
            let color = material.color;
            let (slot, material) = if tier == Tier::Far {
                (None, CLAY)
            } else {
                (slot, material)
            };
            let mesh = meshes
                .entry(slot)
                .or_insert_with(|| BodyMesh::of_parts(material));
            mesh.add(index, part, (first_bone + joint) as u16, color, tier);
        }
        Self {
            meshes: meshes.into_values().collect(),
            error: None,
        }
    }

    pub fn triangle_count(&self) -> usize {
        self.meshes.iter().map(|it| it.mesh.triangles.len()).sum()
    }
}

/// The body at all three tiers. A model's are made when they are first asked for.
#[derive(Debug)]
pub struct Lods {
    of_parts: [Body; 3],
    of_model: Option<Arc<ModelTiers>>,
    bodies: [OnceLock<Body>; 3],
    revision: u64,
    parts: Vec<Part>,
    materials: Vec<Material>,
    joint_ids: Vec<String>,
}

impl Lods {
    /// `old` itself unless the body has changed.
    pub(crate) fn new(monster: &Monster, old: Option<&Arc<Self>>) -> Arc<Self> {
        let rig = &monster.rig;
        let model = monster.model();
        let budgets = monster.definition.budgets;
        let same_parts = old.filter(|old| {
            (&old.parts, &old.materials) == (&rig.parts, &rig.materials)
                && old
                    .joint_ids
                    .iter()
                    .eq(rig.joints.iter().map(|joint| &joint.id))
                && old.model().map(Arc::as_ptr) == model.map(Arc::as_ptr)
        });
        let build = || {
            Tier::ALL
                .map(|tier| Body::of_parts(rig, tier, model.map_or(0, |model| model.bones.len())))
        };
        let of_parts = same_parts.map_or_else(build, |old| old.of_parts.clone());
        let left = |budget: u32, tier: Tier| {
            (budget as usize).saturating_sub(of_parts[tier as usize].triangle_count())
        };
        let left = [
            left(
                budgets.near_triangles.midpoint(budgets.far_triangles),
                Tier::Mid,
            ),
            left(budgets.far_triangles, Tier::Far),
        ];
        let of_model = model.map(|model| {
            ModelTiers::new(
                model,
                &rig.model,
                left,
                old.and_then(|old| old.of_model.as_ref()),
            )
        });
        let kept = same_parts.filter(|old| {
            old.of_model.as_ref().map(Arc::as_ptr) == of_model.as_ref().map(Arc::as_ptr)
        });
        kept.cloned().unwrap_or_else(|| {
            Arc::new(Self {
                of_parts,
                of_model,
                bodies: Default::default(),
                revision: unique(),
                parts: rig.parts.clone(),
                materials: rig.materials.clone(),
                joint_ids: rig.joints.iter().map(|joint| joint.id.clone()).collect(),
            })
        })
    }

    pub fn model(&self) -> Option<&Arc<Model>> {
        self.of_model.as_ref().map(|tiers| &tiers.model)
    }

    pub fn body(&self, tier: Tier) -> &Body {
        let (parts, Some(tiers)) = (&self.of_parts[tier as usize], &self.of_model) else {
            return &self.of_parts[tier as usize];
        };
        self.bodies[tier as usize].get_or_init(|| {
            let own = |mesh: &Arc<Mesh>| BodyMesh {
                material: tiers.model.materials[mesh.material].clone(),
                mesh: mesh.clone(),
                parts: Vec::new(),
            };
            let meshes = tiers
                .tier(tier)
                .meshes
                .iter()
                .map(own)
                .chain(parts.meshes.iter().cloned())
                .collect();
            Body {
                meshes,
                error: tiers.tier(tier).error,
            }
        })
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
        let bodies = Tier::ALL.map(|tier| self.body(tier));
        let draw_calls = bodies
            .iter()
            .map(|body| body.meshes.len())
            .max()
            .unwrap_or(0);
        let images: BTreeSet<_> = bodies
            .iter()
            .flat_map(|body| &body.meshes)
            .filter_map(|it| it.material.image)
            .collect();
        vec![
            meter(
                "nearTriangles",
                "Near triangles",
                bodies[0].triangle_count(),
                budgets.near_triangles,
            ),
            meter(
                "farTriangles",
                "Far triangles",
                bodies[2].triangle_count(),
                budgets.far_triangles,
            ),
            meter(
                "drawCalls",
                "Draw calls",
                draw_calls,
                budgets.max_draw_calls,
            ),
            meter("textures", "Textures", images.len(), budgets.max_textures),
        ]
    }
}

impl Monster {
    /// Builds the body to count it. With a [`MonsterRig`](super::MonsterRig) at hand, ask its [`Lods`].
    pub fn meters(&self) -> Vec<Meter> {
        Lods::new(self, None).meters(&self.definition.budgets)
    }
}
