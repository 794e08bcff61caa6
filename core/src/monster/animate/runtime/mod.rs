//! The contract's rig API: a monster standing in a pose.

mod contact;

use std::collections::HashMap;
use std::f64::consts::TAU;
use std::sync::{Arc, OnceLock};

use glam::{Mat4, Vec3};

pub(crate) use contact::PlacedContact;

use super::pose::Hooks;
use super::skeleton::Skeleton;
use super::volumes;
use super::{AnimationHook, Layer, Moment, PoseContext, Volume, VolumeShape};
use crate::format::monster::{Easing, Joint, Monster, State, Tier};
use crate::media::model::{Mesh, ModelPose};
use crate::monster::body::limbs::{self, Limb};
use crate::monster::body::{Body, Lods};
use crate::monster::frames::{frame, rotation_of};

/// Joints and sockets are numbered as in the monster's [`Rig`](crate::format::monster::Rig). Dropping it disposes of it.
#[derive(Clone, Debug)]
pub struct MonsterRig {
    monster: Arc<Monster>,
    parents: Vec<Option<usize>>,
    skeleton: Arc<Skeleton>,
    socket_joints: Vec<Option<usize>>,
    hooks: Arc<Hooks>,
    /// Shared with clones until one enables a volume.
    volumes: Arc<Vec<Volume>>,
    /// By the attack's id. Of two attacks with one id, the first counts.
    attacks: Arc<HashMap<String, AttackPlaces>>,
    lods: Arc<Lods>,
    limbs: Arc<OnceLock<Vec<Limb>>>,
    tier: Tier,
    /// Of the skeleton's frames, in the monster's space.
    matrices: Vec<Mat4>,
    morph_weights: Vec<Vec<f32>>,
    /// How far a timeline has carried the root, which is in all the matrices.
    travel: Vec3,
}

/// Where the things of one attack are in their lists.
#[derive(Clone, Copy, Debug)]
struct AttackPlaces {
    attack: usize,
    socket: Option<usize>,
    volume: Option<usize>,
}

fn attack_places(monster: &Monster, volumes: &[Volume]) -> HashMap<String, AttackPlaces> {
    let sockets = monster.rig.socket_indexes();
    let mut places = HashMap::new();
    for (index, attack) in monster.definition.attacks.iter().enumerate() {
        places.entry(attack.id.clone()).or_insert(AttackPlaces {
            attack: index,
            socket: sockets.get(attack.contact.socket.as_str()).copied(),
            volume: None,
        });
    }
    for (index, volume) in volumes.iter().enumerate() {
        if volume.layer == Layer::Attack
            && let Some(places) = places.get_mut(&volume.id)
        {
            places.volume.get_or_insert(index);
        }
    }
    places
}

impl MonsterRig {
    /// At rest, at the near tier.
    pub fn new(monster: Arc<Monster>) -> Self {
        let lods = Lods::new(&monster, None);
        Self::with_lods(monster, lods, Tier::Near)
    }

    /// Takes on a new revision of the monster, at rest. Its meshes stay unless the body changed.
    pub fn update(&mut self, monster: &Arc<Monster>) {
        if !Arc::ptr_eq(&self.monster, monster) {
            let lods = Lods::new(monster, Some(&self.lods));
            *self = Self::with_lods(monster.clone(), lods, self.tier);
        }
    }

    fn with_lods(monster: Arc<Monster>, lods: Arc<Lods>, tier: Tier) -> Self {
        let rig = &monster.rig;
        let joints = monster.rig.joint_indexes();
        let volumes = volumes::of(&monster, &joints);
        let mut built = Self {
            parents: rig.parents(),
            skeleton: Arc::new(Skeleton::of(&monster)),
            socket_joints: rig
                .sockets
                .iter()
                .map(|socket| joints.get(socket.joint.as_str()).copied())
                .collect(),
            hooks: Arc::new(Hooks::new(rig, &joints, monster.model())),
            attacks: Arc::new(attack_places(&monster, &volumes)),
            volumes: Arc::new(volumes),
            matrices: Vec::new(),
            morph_weights: Vec::new(),
            travel: Vec3::ZERO,
            monster: monster.clone(),
            lods,
            limbs: Arc::default(),
            tier,
        };
        built.reset_pose();
        built
    }

    pub fn at_rest(&self) -> Self {
        let mut copy = self.clone();
        copy.reset_pose();
        copy
    }

    pub fn monster(&self) -> &Arc<Monster> {
        &self.monster
    }

    /// Each joint's frame in the monster's space.
    pub fn joint_matrices(&self) -> &[Mat4] {
        &self.matrices[self.skeleton.first_joint..][..self.parents.len()]
    }

    /// The frame that a joint's own position is in: its parent's, or its bone's.
    pub(crate) fn frame_above(&self, joint: usize) -> Option<Mat4> {
        let parent = self
            .skeleton
            .parents
            .get(self.skeleton.first_joint + joint)?;
        Some(parent.map_or(Mat4::IDENTITY, |parent| self.matrices[parent]))
    }

    pub(crate) fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    /// The skeleton's frame that a bone of the body follows, and its inverse bind matrix.
    pub(crate) fn bone(&self, bone: usize) -> (usize, Mat4) {
        let of_model = self.monster.model().map_or(&[][..], |model| &model.bones);
        match of_model.get(bone) {
            Some(bone) => (self.skeleton.carriers[bone.node], bone.inverse_bind),
            None => (
                self.skeleton.first_joint + bone - of_model.len(),
                Mat4::IDENTITY,
            ),
        }
    }

    /// What moves the body's vertices: the model's bones, then the joints.
    pub fn bone_matrices(&self) -> Vec<Mat4> {
        let count = self.monster.model().map_or(0, |model| model.bones.len()) + self.parents.len();
        (0..count)
            .map(|bone| self.bone(bone))
            .map(|(frame, bind)| self.matrices[frame] * bind)
            .collect()
    }

    /// The nearest joint at or above a bone of the body.
    pub fn joint_moving(&self, bone: usize) -> Option<usize> {
        let upward = std::iter::successors(Some(self.bone(bone).0), |&frame| {
            self.skeleton.parents[frame]
        });
        // The limit ends the walk if the joints form a cycle.
        let mut frames = upward.take(self.matrices.len());
        frames.find_map(|frame| {
            frame
                .checked_sub(self.skeleton.first_joint)
                .filter(|&joint| joint < self.parents.len())
        })
    }

    /// One for each of the mesh's morph targets.
    pub fn morph_weights(&self, mesh: &Mesh) -> &[f32] {
        let all = self
            .morph_weights
            .get(mesh.node)
            .filter(|all| all.len() == mesh.morphs.len());
        all.map_or(&[], Vec::as_slice)
    }

    /// The trunk, and then each limb in the order of the joints.
    pub fn limbs(&self) -> &[Limb] {
        self.limbs.get_or_init(|| {
            let at_rest = self.skeleton.matrices(&self.skeleton.rest);
            limbs::of(&self.monster.rig, &at_rest[self.skeleton.first_joint..])
        })
    }

    pub fn limb_of(&self, joint: usize) -> Option<&Limb> {
        self.limbs().iter().find(|it| it.joints.contains(&joint))
    }

    pub fn parent_of(&self, joint: usize) -> Option<usize> {
        *self.parents.get(joint)?
    }

    pub fn joint(&self, id: &str) -> Option<Mat4> {
        let index = self.monster.joint_index(id)?;
        Some(self.joint_matrices()[index])
    }

    pub fn socket_matrix(&self, index: usize) -> Option<Mat4> {
        let socket = self.monster.rig.sockets.get(index)?;
        let joint = self.joint_matrices()[self.socket_joints[index]?];
        Some(joint * frame(socket.position, socket.rotation))
    }

    pub fn socket(&self, id: &str) -> Option<Mat4> {
        let sockets = &self.monster.rig.sockets;
        let index = sockets.iter().position(|socket| socket.id == id)?;
        self.socket_matrix(index)
    }

    /// The volumes of all five layers, enabled or not.
    pub fn colliders(&self) -> &[Volume] {
        &self.volumes
    }

    pub fn hurt_volumes(&self) -> impl Iterator<Item = &Volume> {
        self.volumes
            .iter()
            .filter(|volume| volume.layer == Layer::Hurt)
    }

    pub fn attack_volumes(&self) -> impl Iterator<Item = &Volume> {
        self.volumes
            .iter()
            .filter(|volume| volume.layer == Layer::Attack)
    }

    /// The shapes of one of this rig's volumes, with their frames in the monster's space.
    pub fn placed<'a>(
        &self,
        volume: &'a Volume,
    ) -> impl Iterator<Item = (Mat4, VolumeShape)> + use<'a> {
        let joint = volume
            .joint
            .and_then(|joint| self.joint_matrices().get(joint))
            .copied()
            .unwrap_or(Mat4::from_translation(self.travel));
        volume.shapes_at(joint)
    }

    pub fn animation_hook(&self, state: State, attack: Option<&str>) -> Option<&AnimationHook> {
        self.hooks.get(state, attack)
    }

    pub fn lods(&self) -> &Arc<Lods> {
        &self.lods
    }

    pub fn tier(&self) -> Tier {
        self.tier
    }

    /// What is drawn at the current tier.
    pub fn body(&self) -> &Body {
        self.lods.body(self.tier)
    }

    /// Changes what is drawn, and nothing else.
    pub fn set_lod(&mut self, tier: Tier) {
        self.tier = tier;
    }

    pub fn reset_pose(&mut self) {
        self.take_pose(self.skeleton.rest.clone(), None);
    }

    /// Shows one of the model's clips as it is, outside any state.
    pub fn play_clip(&mut self, clip: usize, secs: f32) {
        let mut pose = self.skeleton.rest.clone();
        if let Some(clip) = self.monster.clip_at(clip) {
            clip.apply(secs, &mut pose);
        }
        self.take_pose(pose, None);
    }

    /// Poses the rig from rest: the same arguments always give the same pose.
    pub fn set_state(&mut self, state: State, elapsed_secs: f64, context: &PoseContext) {
        let PoseContext {
            attack,
            normalized,
            previous,
            clock_secs,
        } = *context;
        let now = Moment {
            state,
            elapsed_secs,
            attack,
            normalized,
        };

        let mut pose = self.pose_in(&now);
        let share = self.fade_share(&now);
        if let Some(previous) = previous
            && share < 1.0
        {
            pose.fade_to(&self.pose_in(&previous), 1.0 - share);
        }
        if state != State::Defeated {
            self.add_sway(&mut pose, clock_secs);
        }

        let is_active = state == State::Attack && (0.0..1.0).contains(&self.progress(&now));
        let active_attack = if is_active { attack } else { None };
        self.take_pose(pose, active_attack);
    }

    /// Moves the whole pose over the ground, until the next one is taken.
    pub(crate) fn carry(&mut self, by: Vec3) {
        self.travel += by;
        for matrix in &mut self.matrices {
            matrix.w_axis += by.extend(0.0);
        }
    }

    pub(crate) fn travel(&self) -> Vec3 {
        self.travel
    }

    fn add_sway(&self, pose: &mut ModelPose, clock_secs: f64) {
        let locals = &mut pose.nodes[self.skeleton.first_joint..];
        for (local, joint) in locals.iter_mut().zip(&self.monster.rig.joints) {
            if joint.sway.degrees != Vec3::ZERO {
                local.rotation *= rotation_of(sway_degrees(joint, clock_secs));
            }
        }
    }

    fn phase_secs(&self, moment: &Moment) -> Option<f64> {
        let attack = &self.monster.definition.attacks[self.attacks.get(moment.attack?)?.attack];
        Some([attack.startup, attack.active, attack.recovery][moment.state.attack_phase()?])
    }

    /// How far through its attack's phase the moment is.
    fn progress(&self, moment: &Moment) -> f64 {
        moment.normalized.unwrap_or_else(|| {
            moment.elapsed_secs / self.phase_secs(moment).unwrap_or(1.0).max(1e-6)
        })
    }

    /// A fade ends within the wind-up, so that what came before never moves an attack's volume.
    fn fade_share(&self, moment: &Moment) -> f32 {
        let crossfade_secs = f64::from(self.monster.rig.crossfade);
        let fade_secs = match moment.state {
            State::Attack | State::Recover => 0.0,
            _ => self
                .phase_secs(moment)
                .map_or(crossfade_secs, |startup| startup.min(crossfade_secs)),
        };
        if fade_secs <= 0.0 {
            return 1.0;
        }
        Easing::Smooth.apply((moment.elapsed_secs / fade_secs).clamp(0.0, 1.0) as f32)
    }

    /// Without crossfade or sway.
    pub(crate) fn pose_in(&self, moment: &Moment) -> ModelPose {
        let mut pose = self.skeleton.rest.clone();
        if let Some(hook) = self.hooks.get(moment.state, moment.attack) {
            let (phase, share) = match moment.state.attack_phase() {
                Some(phase) => (phase, self.progress(moment).clamp(0.0, 1.0) as f32),
                None => (0, hook.time_after(moment.elapsed_secs)),
            };
            hook.apply(phase, share, self.skeleton.first_joint, &mut pose);
        }
        pose
    }

    /// Takes on a pose. Of the attacks' volumes, only that of `active_attack` is enabled.
    fn take_pose(&mut self, pose: ModelPose, active_attack: Option<&str>) {
        self.matrices = self.skeleton.matrices(&pose);
        self.morph_weights = pose.morph_weights;
        self.travel = Vec3::ZERO;
        let is_wrong = |volume: &Volume| {
            volume.layer == Layer::Attack && volume.enabled != (active_attack == Some(&volume.id))
        };
        if self.volumes.iter().any(is_wrong) {
            for volume in Arc::make_mut(&mut self.volumes) {
                volume.enabled ^= is_wrong(volume);
            }
        }
    }
}

fn sway_degrees(joint: &Joint, clock_secs: f64) -> Vec3 {
    let swings = clock_secs * f64::from(joint.sway.hertz) - f64::from(joint.sway.lag);
    joint.sway.degrees * (swings * TAU).sin() as f32
}
