//! The contract's rig API: a monster standing in a pose.

use std::collections::HashMap;
use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{Mat4, Vec3};

use super::pose::{Hooks, Offset};
use super::volumes::{self, frame};
use super::{
    AnimationHook, Body, Easing, Joint, Layer, Lods, Moment, Monster, PoseContext, Rig, State, Tier, Volume,
    VolumeShape, rotation_of,
};

/// Joints and sockets are numbered as in the monster's [`Rig`]. Dropping it disposes of it.
#[derive(Clone, Debug)]
pub struct MonsterRig {
    monster: Arc<Monster>,
    parents: Vec<Option<usize>>,
    /// Parents before children. A joint in a cycle is not here, and stays at the origin.
    order: Vec<usize>,
    socket_joints: Vec<Option<usize>>,
    hooks: Hooks,
    volumes: Vec<Volume>,
    lods: Arc<Lods>,
    tier: Tier,
    joint_matrices: Vec<Mat4>,
}

impl Rig {
    /// Where an id is used twice, the first counts.
    pub(super) fn joint_indexes(&self) -> HashMap<&str, usize> {
        self.joints.iter().enumerate().rev().map(|(index, joint)| (joint.id.as_str(), index)).collect()
    }

    /// Each joint's parent, if it has one that exists.
    pub fn parents(&self) -> Vec<Option<usize>> {
        let indexes = self.joint_indexes();
        self.joints.iter().map(|joint| indexes.get(joint.parent.as_deref()?).copied()).collect()
    }

    /// Joints with their depths, each followed by its descendants. Those on or below a cycle are left out.
    pub fn hierarchy(&self) -> Vec<(usize, usize)> {
        let mut children = vec![Vec::new(); self.joints.len()];
        let (mut waiting, mut order) = (Vec::new(), Vec::new());
        for (joint, parent) in self.parents().into_iter().enumerate().rev() {
            match parent {
                Some(parent) => children[parent].push(joint),
                None => waiting.push((joint, 0)),
            }
        }
        while let Some((joint, depth)) = waiting.pop() {
            order.push((joint, depth));
            waiting.extend(children[joint].iter().map(|&child| (child, depth + 1)));
        }
        order
    }
}

impl MonsterRig {
    /// At rest, at the near tier.
    pub fn new(monster: Arc<Monster>) -> Self {
        let lods = Arc::new(Lods::new(&monster.rig));
        Self::with_lods(monster, lods, Tier::Near)
    }

    /// Takes on a new revision of the monster, at rest. Its meshes stay unless the body changed.
    pub fn update(&mut self, monster: &Arc<Monster>) {
        if !Arc::ptr_eq(&self.monster, monster) {
            let rig = &monster.rig;
            let lods =
                if self.lods.were_built_from(rig) { self.lods.clone() } else { Arc::new(Lods::new(rig)) };
            *self = Self::with_lods(monster.clone(), lods, self.tier);
        }
    }

    fn with_lods(monster: Arc<Monster>, lods: Arc<Lods>, tier: Tier) -> Self {
        let (rig, joints) = (&monster.rig, monster.rig.joint_indexes());
        let mut built = Self {
            parents: rig.parents(),
            order: rig.hierarchy().into_iter().map(|(joint, _)| joint).collect(),
            socket_joints: rig
                .sockets
                .iter()
                .map(|socket| joints.get(socket.joint.as_str()).copied())
                .collect(),
            hooks: Hooks::new(rig, &joints),
            volumes: volumes::of(&monster, &joints),
            joint_matrices: vec![Mat4::IDENTITY; rig.joints.len()],
            monster: monster.clone(),
            lods,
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
        &self.joint_matrices
    }

    pub fn parent_of(&self, joint: usize) -> Option<usize> {
        *self.parents.get(joint)?
    }

    pub fn joint(&self, id: &str) -> Option<Mat4> {
        Some(self.joint_matrices[self.monster.rig.joints.iter().position(|joint| joint.id == id)?])
    }

    pub fn socket_matrix(&self, index: usize) -> Option<Mat4> {
        let socket = self.monster.rig.sockets.get(index)?;
        Some(self.joint_matrices[self.socket_joints[index]?] * frame(socket.position, socket.rotation))
    }

    pub fn socket(&self, id: &str) -> Option<Mat4> {
        self.socket_matrix(self.monster.rig.sockets.iter().position(|socket| socket.id == id)?)
    }

    /// The volumes of all five layers, enabled or not.
    pub fn colliders(&self) -> &[Volume] {
        &self.volumes
    }

    pub fn hurt_volumes(&self) -> impl Iterator<Item = &Volume> {
        self.volumes.iter().filter(|volume| volume.layer == Layer::Hurt)
    }

    pub fn attack_volumes(&self) -> impl Iterator<Item = &Volume> {
        self.volumes.iter().filter(|volume| volume.layer == Layer::Attack)
    }

    /// The shapes of one of this rig's volumes, with their frames in the monster's space.
    pub fn placed<'a>(&self, volume: &'a Volume) -> impl Iterator<Item = (Mat4, VolumeShape)> + use<'a> {
        let joint =
            volume.joint.and_then(|joint| self.joint_matrices.get(joint)).copied().unwrap_or_default();
        volume.shapes.iter().map(move |&(local, shape)| (joint * local, shape))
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
        self.joint_matrices = self.posed(|_, _| Offset::REST);
        self.enable_attack(None);
    }

    /// Poses the rig from rest: the same arguments always give the same pose.
    pub fn set_state(&mut self, state: State, elapsed_secs: f64, context: &PoseContext) {
        let PoseContext { attack, normalized, previous, clock_secs } = *context;
        let now = Moment { state, elapsed_secs, attack, normalized };
        let (share, progress) = (self.fade_share(&now), self.progress(&now));
        let (fading, playing) =
            (previous.filter(|_| share < 1.0).map(|then| self.playing(&then)), self.playing(&now));
        let offset_in = |playing: Option<(&AnimationHook, f32)>, joint| {
            playing.map_or(Offset::REST, |(hook, time)| hook.offset(joint, time))
        };
        self.joint_matrices = self.posed(|index, joint| {
            let offset = offset_in(playing, index);
            let offset = fading.map_or(offset, |then| offset_in(then, index).faded_to(offset, share));
            let sway = if state == State::Defeated { Vec3::ZERO } else { sway_degrees(joint, clock_secs) };
            Offset { degrees: offset.degrees + sway, ..offset }
        });
        self.enable_attack(attack.filter(|_| state == State::Attack && (0.0..1.0).contains(&progress)));
    }

    fn phase_secs(&self, moment: &Moment) -> Option<f64> {
        let attack = self.monster.definition.attack(moment.attack?)?;
        Some([attack.startup, attack.active, attack.recovery][moment.state.attack_phase()?])
    }

    /// How far through its attack's phase the moment is.
    fn progress(&self, moment: &Moment) -> f64 {
        moment
            .normalized
            .unwrap_or_else(|| moment.elapsed_secs / self.phase_secs(moment).unwrap_or(1.0).max(1e-6))
    }

    /// A fade ends within the wind-up, so that what came before never moves an attack's volume.
    fn fade_share(&self, moment: &Moment) -> f32 {
        let crossfade_secs = f64::from(self.monster.rig.crossfade);
        let fade_secs = match moment.state {
            State::Attack | State::Recover => 0.0,
            _ => self.phase_secs(moment).map_or(crossfade_secs, |startup| startup.min(crossfade_secs)),
        };
        if fade_secs <= 0.0 {
            return 1.0;
        }
        Easing::Smooth.apply((moment.elapsed_secs / fade_secs).clamp(0.0, 1.0) as f32)
    }

    fn playing(&self, moment: &Moment) -> Option<(&AnimationHook, f32)> {
        let hook = self.hooks.get(moment.state, moment.attack)?;
        let time = match moment.state.attack_phase() {
            Some(phase) => phase as f32 + self.progress(moment).clamp(0.0, 1.0) as f32,
            None => hook.time_after(moment.elapsed_secs),
        };
        Some((hook, time))
    }

    fn posed(&self, offset_of: impl Fn(usize, &Joint) -> Offset) -> Vec<Mat4> {
        let mut matrices = vec![Mat4::IDENTITY; self.parents.len()];
        for &index in &self.order {
            let joint = &self.monster.rig.joints[index];
            let offset = offset_of(index, joint);
            let local = Mat4::from_scale_rotation_translation(
                joint.scale * offset.scale,
                rotation_of(joint.rotation) * rotation_of(offset.degrees),
                joint.position + offset.position,
            );
            matrices[index] = self.parents[index].map_or(local, |parent| matrices[parent] * local);
        }
        matrices
    }

    fn enable_attack(&mut self, attack: Option<&str>) {
        for volume in self.volumes.iter_mut().filter(|volume| volume.layer == Layer::Attack) {
            volume.enabled = attack == Some(&volume.id);
        }
    }
}

fn sway_degrees(joint: &Joint, clock_secs: f64) -> Vec3 {
    let swings = clock_secs * f64::from(joint.sway.hertz) - f64::from(joint.sway.lag);
    joint.sway.degrees * (swings * TAU).sin() as f32
}
