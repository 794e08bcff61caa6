//! Lays keys over an artist's clip, so that it plays in place, loops, and stays on top of the floor.
//! A clip that does all that gets none.

use glam::{Quat, Vec3};

use super::build::Build;
use super::take::lever;
use super::thinning::{Sample, thinned};
use super::{Motion, Style, planting};
use crate::base::Refusal;
use crate::base::number::{snap, widen};
use crate::format::monster::{Easing, Monster, State, Tier};
use crate::monster::animate::pose::Offset;
use crate::monster::animate::puppet::Puppet;
use crate::monster::animate::{KeySpot, MonsterRig};
use crate::monster::body::limbs::Limb;
use crate::monster::body::outline::Outline;
use crate::monster::frames::{degrees_near, rotation_of};

/// For each state or phase, and for a stride whose feet are followed.
const SAMPLES: usize = 10;
const FINE_SAMPLES: usize = 20;
const STRIDE_SAMPLES: usize = 50;
/// The last share of a loop, in which it is led back to its first pose.
const CLOSING_SHARE: f32 = 0.4;
/// In metres a second. A stride that is slower tells nothing of the speed.
const MIN_SPEED: f32 = 0.1;

pub(crate) struct Retoucher {
    outline: Outline,
    /// By joint. What is below the floor at rest is meant to be.
    floors: Vec<f32>,
}

/// One state, or the three phases of an attack, at even steps from its start to its end.
struct Film<'a> {
    build: &'a Build<'a>,
    states: &'a [State],
    attack: Option<&'a str>,
    /// To each state.
    steps: usize,
    poses: Vec<Puppet>,
    /// For each pose, what the keys gave before.
    before: Vec<Vec<Offset>>,
    /// A flaw of so many metres is not noticed.
    unseen: f32,
}

impl Retoucher {
    /// It serves for as long as the rig's joints and body stay as they are.
    pub fn of(rig: &MonsterRig) -> Self {
        let outline = Outline::at(rig, Tier::Near);
        let at_rest = Puppet::at_rest(rig);
        let joints = 0..outline.by_joint.len();
        let floors = joints
            .map(|it| at_rest.lowest(&outline, it).min(0.0))
            .collect();
        Self { outline, floors }
    }

    /// As [`MonsterRig::generated`], without working out the outline again.
    pub fn generate(&self, rig: &MonsterRig, motions: &[Motion]) -> Result<Monster, Refusal> {
        let build = Build::with_outline(rig, self.outline.clone())?;
        let (monster, _) = build.generated(motions, Style::default())?;
        Ok(monster)
    }

    /// `rig` plays the state's clip. For pursuit, this also sets `moveSpeed` to that of the stride.
    pub fn mend_state(
        &self,
        monster: &mut Monster,
        rig: &MonsterRig,
        state: State,
    ) -> Result<(), Refusal> {
        let build = Build::with_outline(rig, self.outline.clone())?;
        let states = [state];
        let steps = if state == State::Pursue {
            STRIDE_SAMPLES
        } else {
            SAMPLES
        };
        let mut film = Film::new(&build, &states, None, steps);
        if steps == SAMPLES && self.sinks(&film) {
            film = Film::new(&build, &states, None, FINE_SAMPLES);
        }

        let mut travel = Vec3::ZERO;
        if state.is_intent() {
            travel = film.hold_in_place();
            film.close_loop();
        }
        if state == State::Defeated {
            self.bring_down(&mut film);
        }
        self.lift(&mut film);
        if state == State::Pursue {
            let length_secs = rig
                .animation_hook(state, None)
                .map_or(1.0, |it| it.length_secs);
            let stride = if travel.z > 0.0 {
                travel.z
            } else {
                planting::stride_of(&build, &film.poses)
            };
            let speed = snap(stride / length_secs, 0.01);
            if speed >= MIN_SPEED {
                monster.definition.stats.move_speed = widen(speed);
                planting::plant(&build, &mut film.poses, speed * length_secs, film.unseen);
            }
        }
        film.put_into(monster);
        Ok(())
    }

    /// Only keeps it on top of the floor. `states` is one state, or the phases of `attack`.
    pub fn lift_out(
        &self,
        monster: &mut Monster,
        rig: &MonsterRig,
        states: &[State],
        attack: Option<&str>,
    ) -> Result<(), Refusal> {
        let build = Build::with_outline(rig, self.outline.clone())?;
        if self.sinks(&Film::new(&build, states, attack, SAMPLES)) {
            let steps = if attack.is_some() {
                SAMPLES
            } else {
                STRIDE_SAMPLES
            };
            let mut film = Film::new(&build, states, attack, steps);
            self.lift(&mut film);
            film.put_into(monster);
        }
        Ok(())
    }

    fn depth(&self, pose: &Puppet, joints: impl Iterator<Item = usize>) -> f32 {
        let depths = joints.map(|joint| self.floors[joint] - pose.lowest(&self.outline, joint));
        depths.fold(0.0, f32::max)
    }

    fn sinks(&self, film: &Film<'_>) -> bool {
        let is_sunk = |pose| self.depth(pose, 0..self.floors.len()) > 0.9 * film.unseen;
        film.poses.iter().any(is_sunk)
    }

    /// A flyer's corpse does not stay in the air.
    fn bring_down(&self, film: &mut Film<'_>) {
        let last = &film.poses[film.steps];
        let heights = (0..self.floors.len()).map(|joint| last.lowest(&self.outline, joint));
        let height = heights.fold(f32::INFINITY, f32::min);
        if !height.is_finite() || height < film.unseen {
            return;
        }
        for (index, pose) in film.poses.iter_mut().enumerate() {
            let share = Easing::In.apply(index as f32 / film.steps as f32);
            pose.shift(film.build.carrier, Vec3::NEG_Y * height * share);
        }
    }

    /// Turns limbs out of the floor, and raises the body for the rest.
    fn lift(&self, film: &mut Film<'_>) {
        if !self.sinks(film) {
            return;
        }
        let build = film.build;
        let body = build
            .rig
            .monster()
            .joint_index("body")
            .unwrap_or(build.carrier);
        let allowed = 0.6 * film.unseen;
        for pose in &mut film.poses {
            let trunk_depth = self.depth(pose, build.trunk.joints.iter().copied());
            pose.shift(body, Vec3::Y * (trunk_depth - allowed).max(0.0));
            for limb in build.rig.limbs() {
                if self.depth(pose, limb.joints.iter().copied()) <= allowed {
                    continue;
                }
                if limb.stands {
                    self.raise_knee(pose, limb, allowed);
                } else {
                    build.settle(pose, limb, 0.0);
                }
            }
            let depth = self.depth(pose, 0..self.floors.len());
            pose.shift(body, Vec3::Y * (depth - allowed).max(0.0));
        }
    }

    /// Swings a leg about the line from its hip to its foot, as little as takes it out of the floor.
    fn raise_knee(&self, pose: &mut Puppet, leg: &Limb, allowed: f32) {
        const STEP_RADIANS: f32 = 0.1;
        const MAX_STEPS: u8 = 12;

        let line = (pose.effector(leg) - pose.position(leg.first())).normalize_or(Vec3::Y);
        let above_foot = || leg.joints[..leg.bending].iter().copied();
        let foot = leg.end().map(|end| (end, pose.rotation(end)));
        let start = pose.offsets()[leg.first()];
        let mut best = (self.depth(pose, above_foot()), start);
        for step in (1..=MAX_STEPS).flat_map(|it| [f32::from(it), -f32::from(it)]) {
            if best.0 <= allowed {
                break;
            }
            pose.set_offset(leg.first(), start);
            pose.turn(
                leg.first(),
                Quat::from_axis_angle(line, step * STEP_RADIANS),
            );
            let depth = self.depth(pose, above_foot());
            // A knee is not twisted for next to nothing.
            if depth < best.0 - 0.1 * allowed {
                best = (depth, pose.offsets()[leg.first()]);
            }
        }
        pose.set_offset(leg.first(), best.1);
        if let Some((end, rotation)) = foot {
            pose.orient(end, rotation);
        }
    }
}

impl<'a> Film<'a> {
    fn new(
        build: &'a Build<'a>,
        states: &'a [State],
        attack: Option<&'a str>,
        steps: usize,
    ) -> Self {
        let mut film = Self {
            build,
            states,
            attack,
            steps,
            poses: Vec::new(),
            before: Vec::new(),
            unseen: build.rig.monster().unseen_metres(),
        };
        for index in 0..=steps * states.len() {
            let pose = Puppet::at(build.rig, &film.spot(index));
            film.before.push(pose.offsets().to_vec());
            film.poses.push(pose);
        }
        film
    }

    /// A moment on a boundary ends the earlier phase.
    fn spot(&self, index: usize) -> KeySpot {
        let phase = index.div_ceil(self.steps).saturating_sub(1);
        KeySpot {
            state: self.states[phase],
            attack: self.attack.map(str::to_owned),
            time: (index - phase * self.steps) as f32 / self.steps as f32,
        }
    }

    /// Takes out the way that the clip makes over the ground, and returns it.
    fn hold_in_place(&mut self) -> Vec3 {
        let joints = &self.build.rig.monster().rig.joints;
        let Some(hips) = joints.iter().position(|it| it.bone.is_some()) else {
            return Vec3::ZERO;
        };
        let travel =
            (self.poses[self.steps].position(hips) - self.poses[0].position(hips)).with_y(0.0);
        if travel.length() < 2.0 * self.unseen {
            return Vec3::ZERO;
        }
        for (index, pose) in self.poses.iter_mut().enumerate() {
            pose.shift(
                self.build.carrier,
                -travel * index as f32 / self.steps as f32,
            );
        }
        travel
    }

    fn close_loop(&mut self) {
        let joints = &self.build.rig.monster().rig.joints;
        let bound: Vec<usize> = (0..joints.len())
            .filter(|&it| joints[it].bone.is_some())
            .collect();
        let first = &self.poses[0];
        let mut closed = self.poses[self.steps].clone();
        let jumps = |&joint: &usize| {
            first.position(joint).distance(closed.position(joint)) > 0.8 * self.unseen
        };
        if !bound.iter().any(jumps) {
            return;
        }

        for &joint in &bound {
            closed.shift(joint, first.position(joint) - closed.position(joint));
            closed.orient(joint, first.rotation(joint));
        }
        for (index, pose) in self.poses.iter_mut().enumerate() {
            let left = (self.steps - index) as f32 / self.steps as f32;
            let share = Easing::Smooth.apply((1.0 - left / CLOSING_SHARE).max(0.0));
            for &joint in &bound {
                pose.set_offset(joint, Offset::REST.lerp(closed.offsets()[joint], share));
            }
        }
    }

    /// Keys anew each joint that has been changed.
    fn put_into(&self, monster: &mut Monster) {
        for (joint, named) in self.build.rig.monster().rig.joints.iter().enumerate() {
            let mut pairs = self.poses.iter().zip(&self.before);
            if pairs.all(|(pose, before)| pose.offsets()[joint].is_near(before[joint])) {
                continue;
            }
            for &state in self.states {
                let (_, animation) = monster.own_animation(state, self.attack);
                animation.keys.retain(|key| key.joint != named.id);
            }
            for key in thinned(&self.samples(joint), lever(self.build, joint)) {
                let spot = self.spot(key.time as usize);
                let (_, animation) = monster.own_animation(spot.state, self.attack);
                animation
                    .keys
                    .push(key.offset.as_key(&named.id, spot.time, key.easing));
            }
        }
    }

    /// A sample's time is the index of its pose.
    fn samples(&self, joint: usize) -> Vec<Sample> {
        let mut degrees = Vec3::ZERO;
        let sample = |(index, pose): (usize, &Puppet)| {
            let offset = pose.offsets()[joint];
            degrees = degrees_near(rotation_of(offset.degrees), degrees);
            Sample {
                time: index as f32,
                offset: Offset { degrees, ..offset },
                tolerance: 0.1 * self.unseen,
                is_beat: false,
            }
        };
        self.poses.iter().enumerate().map(sample).collect()
    }
}

impl Monster {
    /// How far a foot may slide, a limb sink or a loop jump without being noticed. A monster of
    /// over 2 m may do more.
    pub(crate) fn unseen_metres(&self) -> f32 {
        0.05 * (self.definition.locomotion.height as f32 / 2.0).max(1.0)
    }
}
