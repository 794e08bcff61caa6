//! The visible body at each tier, and what it costs. Nothing here depends on the pose.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::attached::Attached;
use super::merging::merged;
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

/// One draw call: a mesh of a model, all the parts of one material, or at the far tier several of
/// these merged. Its bones are those of [`MonsterRig::bone_matrices`](super::MonsterRig::bone_matrices).
#[derive(Clone, Debug)]
pub struct BodyMesh {
    pub material: ModelMaterial,
    pub mesh: Arc<Mesh>,
    /// The index of each part in the rig, and its triangles. None for a mesh of the model.
    pub parts: Vec<(usize, Range<usize>)>,
    /// The index of each attachment's socket, and its triangles.
    pub attachments: Vec<(usize, Range<usize>)>,
    /// The model whose images its material names. None for parts.
    pub model: Option<Arc<Model>>,
    /// For a mesh of one attachment alone, the socket that carries it.
    pub socket: Option<usize>,
}

impl BodyMesh {
    /// Its colours are in its vertices, since at the far tier one material serves all.
    fn of_parts(material: Material) -> Self {
        let Material {
            id, metal, glow, ..
        } = material;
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
            attachments: Vec::new(),
            model: None,
            socket: None,
        }
    }

    fn add(&mut self, index: usize, part: &Part, bone: u16, color: [u8; 3], tier: Tier) {
        let surface = Surface::of(part, tier);
        let frame = frame(part.position, part.rotation);
        let mesh = Arc::make_mut(&mut self.mesh);
        let first_vertex = mesh.positions.len() as u32;
        let first_triangle = mesh.triangles.len();

        let positions = surface.positions.iter();
        mesh.positions
            .extend(positions.map(|&it| frame.transform_point3(it)));
        let normals = surface.normals().into_iter();
        mesh.normals
            .extend(normals.map(|it| frame.transform_vector3(it)));
        let count = mesh.positions.len();
        mesh.colors.resize(count, color);
        mesh.uvs.resize(count, glam::Vec2::ZERO);
        mesh.bones.resize(count, [bone; 4]);
        mesh.weights.resize(count, [1.0, 0.0, 0.0, 0.0]);

        let triangles = surface.triangles.iter();
        mesh.triangles
            .extend(triangles.map(|it| it.map(|at| first_vertex + at)));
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

        for (index, part) in rig.parts.iter().enumerate() {
            if !part.tiers.contains(&tier) {
                continue;
            }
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
    attached: Vec<Attached>,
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
        let same_parts = old.filter(|old| old.has_parts_of(monster));
        let first_bone = model.map_or(0, |model| model.bones.len());
        let of_parts = match same_parts {
            Some(old) => old.of_parts.clone(),
            None => Tier::ALL.map(|tier| Body::of_parts(rig, tier, first_bone)),
        };

        // The models share the triangles that the parts leave over, each by how many it has.
        let budgets = monster.definition.budgets;
        let mid_budget = budgets.near_triangles.midpoint(budgets.far_triangles);
        let left_over = |budget: u32, tier: Tier| {
            (budget as usize).saturating_sub(of_parts[tier as usize].triangle_count())
        };
        let attachments = monster.attachments();
        let attached_models = attachments.filter_map(|(socket, _)| monster.attached_model(socket));
        let models = attached_models.chain(model);
        let total: usize = models.map(|it| it.triangle_count()).sum();
        let budgets_of = |model: &Model| {
            let shared = [
                left_over(mid_budget, Tier::Mid),
                left_over(budgets.far_triangles, Tier::Far),
            ];
            shared.map(|budget| budget.saturating_mul(model.triangle_count()) / total.max(1))
        };
        let old_tiers = old.and_then(|old| old.of_model.as_ref());
        let of_model =
            model.map(|model| ModelTiers::new(model, &rig.model, budgets_of(model), old_tiers));
        let old_attached = old.map_or(&[][..], |old| &old.attached);
        let attached = Attached::all(monster, first_bone, budgets_of, old_attached);

        let has_same_tiers = old_tiers.map(Arc::as_ptr) == of_model.as_ref().map(Arc::as_ptr);
        if let Some(old) = same_parts
            && has_same_tiers
            && old.attached == attached
        {
            return old.clone();
        }
        Arc::new(Self {
            of_parts,
            of_model,
            attached,
            bodies: Default::default(),
            revision: unique(),
            parts: rig.parts.clone(),
            materials: rig.materials.clone(),
            joint_ids: rig.joints.iter().map(|joint| joint.id.clone()).collect(),
        })
    }

    /// Whether the monster's parts would give the meshes that are here, on the same bones.
    fn has_parts_of(&self, monster: &Monster) -> bool {
        let rig = &monster.rig;
        self.parts == rig.parts
            && self.materials == rig.materials
            && self.joint_ids.iter().eq(rig.joints.iter().map(|it| &it.id))
            && self.model().map(Arc::as_ptr) == monster.model().map(Arc::as_ptr)
    }

    pub fn model(&self) -> Option<&Arc<Model>> {
        self.of_model.as_ref().map(|tiers| &tiers.model)
    }

    pub fn body(&self, tier: Tier) -> &Body {
        let of_parts = &self.of_parts[tier as usize];
        if self.of_model.is_none() && self.attached.is_empty() {
            return of_parts;
        }
        self.bodies[tier as usize].get_or_init(|| {
            let mut meshes = Vec::new();
            let mut error = None;
            if let Some(tiers) = &self.of_model {
                let own = |mesh: &Arc<Mesh>| BodyMesh {
                    material: tiers.model.materials[mesh.material].clone(),
                    mesh: mesh.clone(),
                    parts: Vec::new(),
                    attachments: Vec::new(),
                    model: Some(tiers.model.clone()),
                    socket: None,
                };
                meshes.extend(tiers.tier(tier).meshes.iter().map(own));
                error = tiers.tier(tier).error;
            }
            meshes.extend_from_slice(&of_parts.meshes);
            meshes.extend(self.attached.iter().flat_map(|it| it.meshes(tier)));
            if tier == Tier::Far {
                meshes = merged(meshes);
            }
            Body { meshes, error }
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
        let mut images = BTreeSet::new();
        for BodyMesh {
            material, model, ..
        } in bodies.iter().flat_map(|body| &body.meshes)
        {
            for image in material.images() {
                images.insert((model.as_ref().map(Arc::as_ptr), image));
            }
        }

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
