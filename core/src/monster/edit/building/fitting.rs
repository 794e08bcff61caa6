//! Fits the hurt capsules, the solid and the locomotion size to the body as it stands at rest.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Mat4, Vec3};

use super::sketch::capsule;
use crate::base::Refusal;
use crate::base::number::{snap, widen};
use crate::base::space::Bounds;
use crate::format::monster::{
    Collider, ColliderLayer, Element, Monster, Part, Primitive, Socket, Tier,
};
use crate::monster::animate::MonsterRig;
use crate::monster::body::BodyMesh;
use crate::monster::body::limbs::LimbKind;
use crate::monster::frames::rotation_of;
use crate::refuse;

/// A part with less than this share of the volume of its joint's largest is an ornament, and may stick out.
const ORNAMENT_SHARE: f32 = 0.15;
/// A part that is thinner than this share of its width is a membrane or a feather.
const FLAT_SHARE: f32 = 0.15;
/// The share of a model's vertices that a capsule holds. The rest are spikes and straps.
const SKIN_SHARE: f32 = 0.9;
/// A joint gets no new capsule if that would be shorter than this share of the body.
const SMALLEST_SHARE: f32 = 0.06;

/// The points that each joint's capsule must hold.
struct Flesh {
    rest: MonsterRig,
    /// In the monster's space.
    by_joint: Vec<Vec<Vec3>>,
}

impl Flesh {
    fn of(monster: &Monster) -> Self {
        let rest = MonsterRig::new(Arc::new(monster.clone()));
        let owners = owners_of_parts(monster);
        let bones = rest.bone_matrices();
        let mut by_joint = vec![Vec::new(); monster.rig.joints.len()];
        for drawn in &rest.lods().body(Tier::Near).meshes {
            let points: Vec<Vec3> = drawn.mesh.skinned(&bones).collect();
            for (part, triangles) in &drawn.parts {
                if let Some(joint) = owners[*part] {
                    let corners = drawn.mesh.triangles[triangles.clone()].iter().flatten();
                    by_joint[joint].extend(corners.map(|&it| points[it as usize]));
                }
            }
            if is_skin(&rest, drawn) {
                for (vertex, &point) in points.iter().enumerate() {
                    if let Some(joint) = rest.joint_moving(drawn.mesh.main_bone(vertex)) {
                        by_joint[joint].push(point);
                    }
                }
            }
        }
        Self { rest, by_joint }
    }

    /// Jaws, wings and whatever strikes can be hurt only where the author says so.
    fn wants_capsule(&self, joint: usize, whole: Bounds) -> bool {
        let monster = self.rest.monster();
        let id = &monster.rig.joints[joint].id;
        let is_struck_from = |socket: &Socket| {
            let mut attacks = monster.definition.attacks.iter();
            socket.joint == *id && attacks.any(|it| it.contact.socket == socket.id)
        };
        let is_fleshy = match self.rest.limb_of(joint).map(|limb| limb.kind) {
            None | Some(LimbKind::Branch | LimbKind::Wing) => false,
            Some(LimbKind::Trunk | LimbKind::Head) => true,
            Some(_) => !monster.rig.sockets.iter().any(is_struck_from),
        };
        let bounds = Bounds::around(self.by_joint[joint].iter().copied());
        let extent = bounds.map_or(0.0, |it| it.size().length());
        is_fleshy && extent > SMALLEST_SHARE * whole.size().length()
    }

    /// The smallest of the capsules along the joint's axes, its parts and its children, in the joint's frame.
    fn hurt_capsule(&self, joint: usize) -> Option<Primitive> {
        let monster = self.rest.monster();
        let frames = self.rest.joint_matrices();
        let inward = frames[joint].inverse();
        let points = self.by_joint[joint].iter();
        let points: Vec<Vec3> = points.map(|&it| inward.transform_point3(it)).collect();

        let id = &monster.rig.joints[joint].id;
        let parts = monster.rig.parts.iter().filter(|it| it.joint == *id);
        let main = parts.max_by(|a, b| {
            a.size
                .element_product()
                .total_cmp(&b.size.element_product())
        });
        let children = (0..frames.len()).filter(|&it| self.rest.parent_of(it) == Some(joint));
        let to_child = |child: usize| inward.transform_point3(frames[child].w_axis.truncate());
        let mut axes = Vec3::AXES.to_vec();
        axes.extend(main.map(|it| rotation_of(it.rotation) * Vec3::AXES[it.size.max_position()]));
        // A capsule of the trunk must not lean toward one of two hips.
        if self
            .rest
            .limb_of(joint)
            .is_some_and(|it| it.kind != LimbKind::Trunk)
        {
            axes.extend(children.filter_map(|child| to_child(child).try_normalize()));
        }

        let share = if monster.bone_of(joint).is_some() {
            SKIN_SHARE
        } else {
            1.0
        };
        let volume = |it: &Primitive| PI * it.radius.powi(2) * (it.length + 4.0 / 3.0 * it.radius);
        axes.into_iter()
            .filter_map(|axis| capsule_along(axis, &points, share))
            .min_by(|a, b| volume(a).total_cmp(&volume(b)))
    }

    /// The box around the trunk, down to the floor if the monster stands on it.
    fn core(&self, whole: Bounds) -> Bounds {
        let limbs = self.rest.limbs();
        let trunk = limbs.iter().filter(|it| it.kind == LimbKind::Trunk);
        let joints = trunk.flat_map(|limb| &limb.joints);
        let points = joints.flat_map(|&joint| self.by_joint[joint].iter().copied());
        let mut core = Bounds::around(points).unwrap_or(whole);
        if limbs.iter().any(|limb| limb.stands) {
            core.min.y = 0.0;
        }
        core
    }
}

/// For each part, the joint whose capsule must hold it. Ornaments, membranes and what is put on a model's skin have none.
fn owners_of_parts(monster: &Monster) -> Vec<Option<usize>> {
    let joints = monster.rig.joint_indexes();
    let volume = |part: &Part| part.size.element_product();
    let joint_of = |part: &Part| {
        let middle = part.size.element_sum() - part.size.min_element() - part.size.max_element();
        let is_flat = part.size.min_element() < FLAT_SHARE * middle;
        let joint = *joints.get(&*part.joint)?;
        (!is_flat && monster.bone_of(joint).is_none()).then_some(joint)
    };

    let mut largest = vec![0.0_f32; monster.rig.joints.len()];
    for part in &monster.rig.parts {
        if let Some(joint) = joint_of(part) {
            largest[joint] = largest[joint].max(volume(part));
        }
    }
    let owner = |part| joint_of(part).filter(|&it| volume(part) >= ORNAMENT_SHARE * largest[it]);
    monster.rig.parts.iter().map(owner).collect()
}

/// Whether it is a mesh of the model, and neither an attachment nor a rigid mesh that a hand holds.
fn is_skin(rig: &MonsterRig, drawn: &BodyMesh) -> bool {
    let monster = rig.monster();
    let (Some(model), Some([bone, ..])) = (monster.model(), drawn.mesh.bones.first()) else {
        return false;
    };
    // The bones of parts come after the model's own.
    let Some(own) = model.bones.get(usize::from(*bone)) else {
        return false;
    };
    let holder = rig.joint_moving(usize::from(*bone));
    let is_in_hand = holder.is_some_and(|it| monster.rig.joints[it].id.starts_with("hand"));
    let is_held = own.node == drawn.mesh.node && is_in_hand;
    !is_held && drawn.socket.is_none()
}

/// A capsule with this axis, wide enough for this share of the points, and no longer than they need.
fn capsule_along(axis: Vec3, points: &[Vec3], share: f32) -> Option<Primitive> {
    let middle = Bounds::around(points.iter().map(|it| it.reject_from_normalized(axis)))?.centre();
    let middle = middle.reject_from_normalized(axis);
    let distance = |point: &Vec3| point.reject_from_normalized(axis).distance(middle);
    let mut distances: Vec<f32> = points.iter().map(distance).collect();
    let rank = ((points.len() - 1) as f32 * share) as usize;
    let (_, &mut radius, _) = distances.select_nth_unstable_by(rank, f32::total_cmp);

    let mut low = f32::MAX;
    let mut high = f32::MIN;
    for point in points.iter().filter(|it| distance(it) <= radius) {
        let cap = (radius.powi(2) - distance(point).powi(2)).max(0.0).sqrt();
        low = low.min(point.dot(axis) + cap);
        high = high.max(point.dot(axis) - cap);
    }
    if low > high {
        low = low.midpoint(high);
        high = low;
    }
    radius
        .is_finite()
        .then(|| capsule(middle + axis * low, middle + axis * high, radius))
}

/// It lies down if the body is longer than it is tall. Returns its ends and its radius.
fn solid_around(core: Bounds) -> ([Vec3; 2], f32) {
    let size = core.size();
    let (axis, radius) = if size.z > size.y {
        (Vec3::Z, size.x.max(size.y) / 2.0)
    } else {
        (Vec3::Y, size.x.max(size.z) / 2.0)
    };
    let half = axis * (size.dot(axis) / 2.0 - radius).max(0.0);
    ([core.centre() - half, core.centre() + half], radius)
}

impl Monster {
    /// Fits the hurt and solid colliders among `chosen`. If there are none, it fits the first solid and
    /// each joint's first hurt collider, adds those that are missing, and sets the locomotion size.
    pub fn fit_colliders(&mut self, chosen: &[Element]) -> Result<(), Refusal> {
        let flesh = Flesh::of(self);
        let Some(whole) = Bounds::around(flesh.by_joint.iter().flatten().copied()) else {
            refuse!("nothing is drawn, so there is no body to fit to");
        };
        let (ends, radius) = solid_around(flesh.core(whole));

        let is_chosen = |&index: &usize| chosen.contains(&Element::Collider(index));
        let mut indexes: Vec<usize> = (0..self.rig.colliders.len()).filter(is_chosen).collect();
        if indexes.is_empty() {
            indexes = self.main_colliders(&flesh, whole)?;
            let locomotion = &mut self.definition.locomotion;
            locomotion.radius = widen(snap(radius, 0.01).max(0.01));
            locomotion.height = widen(snap(whole.max.y, 0.01).max(0.01));
            locomotion.step_height = locomotion.step_height.min(locomotion.height);
        } else if indexes
            .iter()
            .all(|&it| self.rig.colliders[it].layer == ColliderLayer::Trigger)
        {
            refuse!("a trigger is not fitted to the body; select other colliders, or none");
        }

        for index in indexes {
            let Some(joint) = self.joint_index(&self.rig.colliders[index].joint) else {
                continue;
            };
            let collider = &mut self.rig.colliders[index];
            let shape = match collider.layer {
                ColliderLayer::Hurt => flesh.hurt_capsule(joint),
                ColliderLayer::Solid => {
                    let inward: Mat4 = flesh.rest.joint_matrices()[joint].inverse();
                    let [from, to] = ends.map(|it| inward.transform_point3(it));
                    Some(capsule(from, to, radius * inward.x_axis.length()))
                }
                ColliderLayer::Trigger => None,
            };
            if let Some(shape) = shape {
                collider.shapes = vec![shape];
            }
        }
        Ok(())
    }

    /// The first solid, and the first hurt collider of each joint that has one or is large enough for one.
    fn main_colliders(&mut self, flesh: &Flesh, whole: Bounds) -> Result<Vec<usize>, Refusal> {
        let colliders = &self.rig.colliders;
        let solid = colliders
            .iter()
            .position(|it| it.layer == ColliderLayer::Solid);
        let root = self.likeliest_joint(&["root"])?;
        let mut indexes =
            vec![solid.unwrap_or_else(|| self.push_collider(ColliderLayer::Solid, &root, "body"))];

        for joint in 0..flesh.by_joint.len() {
            let id = self.rig.joints[joint].id.clone();
            let mut colliders = self.rig.colliders.iter();
            let own = colliders.position(|it| it.layer == ColliderLayer::Hurt && it.joint == id);
            if own.is_none() && flesh.wants_capsule(joint, whole) {
                indexes.push(self.push_collider(ColliderLayer::Hurt, &id, &id));
            }
            indexes.extend(own);
        }
        Ok(indexes)
    }

    fn push_collider(&mut self, layer: ColliderLayer, joint: &str, part: &str) -> usize {
        self.rig.colliders.push(Collider {
            id: self.free_id(&format!("{}-{joint}", layer.name()), Element::Collider),
            layer,
            joint: joint.to_owned(),
            part: part.to_owned(),
            shapes: Vec::new(),
        });
        self.rig.colliders.len() - 1
    }
}
