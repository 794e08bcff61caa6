//! Records a motion as keys: first the body, and then the legs under the body as its keys will play it.

use glam::{Quat, Vec3};

use super::build::Build;
use super::thinning::{Kept, Sample, played, thinned};
use crate::base::number::snap;
use crate::format::monster::{Animation, Element, Monster, State};
use crate::monster::animate::pose::Offset;
use crate::monster::animate::puppet::Puppet;
use crate::monster::body::limbs::Limb;
use crate::monster::edit::ops::insert_among;
use crate::monster::frames::{degrees_near, rotation_of};

/// For each state or phase. Times then need no more than two decimals.
const SAMPLES: usize = 50;
/// How far off a joint's keys may play it, as a share of the monster's size.
const BODY_TOLERANCE: f32 = 0.004;
/// The same in metres, for each joint above a planted foot: in a loop, where a slip repeats, and elsewhere.
const LOOP_TOLERANCE: f32 = 0.003;
const PLANTED_TOLERANCE: f32 = 0.008;
/// A foot may be off besides by a share of how far it is above this many metres.
const CLEAR_OF_FLOOR: f32 = 0.025;
const LIFTED_TOLERANCE: f32 = 0.3;

/// Where a foot should be.
pub(super) struct Footing {
    pub place: Vec3,
    /// From how it stands.
    pub turn: Quat,
}

pub(super) struct Take {
    /// `Windup` stands for all three phases of an attack, whose time runs from 0 to 3.
    state: State,
    length_secs: f32,
    times: Vec<f32>,
    beats: Vec<f32>,
    /// By joint.
    tracks: Vec<Vec<Kept>>,
}

impl Take {
    /// `pose` changes the stance into the pose at a time. Keys are put on `beats` where they can be.
    pub fn of_body(
        build: &Build<'_>,
        state: State,
        length_secs: f32,
        beats: &[f32],
        pose: impl Fn(&mut Puppet, f32),
    ) -> Self {
        let phases = if state == State::Windup { 3 } else { 1 };
        let times: Vec<f32> = (0..=phases * SAMPLES)
            .map(|it| it as f32 / SAMPLES as f32)
            .collect();

        let mut samples = vec![Vec::new(); build.stance.offsets().len()];
        for &time in &times {
            let mut puppet = build.stance.clone();
            pose(&mut puppet, time);
            for (samples, &offset) in samples.iter_mut().zip(puppet.offsets()) {
                samples.push(Sample {
                    time,
                    offset,
                    tolerance: BODY_TOLERANCE * build.size,
                    is_beat: is_among(beats, time),
                });
            }
        }

        let track = |(joint, samples): (usize, Vec<Sample>)| thinned(&samples, lever(build, joint));
        Self {
            state,
            length_secs: snap(length_secs, 0.001),
            tracks: samples.into_iter().enumerate().map(track).collect(),
            times,
            beats: beats.to_vec(),
        }
    }

    /// Keys the legs so that each foot is where `footing` says for the body's pose at a time.
    pub fn with_feet(
        mut self,
        build: &Build<'_>,
        legs: &[&Limb],
        footing: impl Fn(&Puppet, usize, f32) -> Footing,
    ) -> Self {
        let mut samples = vec![Vec::<Sample>::new(); self.tracks.len()];
        let tolerance = if self.state.is_intent() {
            LOOP_TOLERANCE
        } else {
            PLANTED_TOLERANCE
        };
        let mut puppet = build.stance.clone();
        for &time in &self.times {
            puppet.set_offsets(self.tracks.iter().map(|it| played(it, time)).collect());
            for (index, leg) in legs.iter().enumerate() {
                let Footing { place, turn } = footing(&puppet, index, time);
                let foot = build.foot_rotation(leg).map(|standing| turn * standing);
                puppet.place(leg, place, None, foot);

                let lift = (place.y - build.stance.effector(leg).y - CLEAR_OF_FLOOR).max(0.0);
                for &joint in &leg.joints {
                    let mut offset = puppet.offsets()[joint];
                    if let Some(last) = samples[joint].last() {
                        offset.degrees =
                            degrees_near(rotation_of(offset.degrees), last.offset.degrees);
                    }
                    samples[joint].push(Sample {
                        time,
                        offset,
                        tolerance: tolerance + LIFTED_TOLERANCE * lift,
                        is_beat: is_among(&self.beats, time),
                    });
                }
            }
        }

        for (joint, samples) in samples.iter().enumerate() {
            if !samples.is_empty() {
                self.tracks[joint] = thinned(samples, lever(build, joint));
            }
        }
        self
    }

    /// Keeps every foot where it stands.
    pub fn planted(self, build: &Build<'_>) -> Self {
        self.with_feet(build, &build.legs, |_, leg, _| Footing {
            place: build.stance.effector(build.legs[leg]),
            turn: Quat::IDENTITY,
        })
    }

    /// Takes the place of the state's animation, or of the attack's three. Returns the last of them.
    pub fn put_into(
        &self,
        monster: &mut Monster,
        build: &Build<'_>,
        attack: Option<&str>,
    ) -> Element {
        let states = match attack {
            Some(_) => &State::ATTACK_PHASES[..],
            None => std::slice::from_ref(&self.state),
        };
        let mut animations: Vec<Animation> = states
            .iter()
            .map(|&state| self.empty(build, state, attack))
            .collect();
        for (joint, track) in monster.rig.joints.iter().zip(&self.tracks) {
            for key in self.needed(track) {
                // A key on a boundary ends the earlier phase.
                let phase = (key.time.ceil() as usize).saturating_sub(1);
                let written = key
                    .offset
                    .as_key(&joint.id, key.time - phase as f32, key.easing);
                animations[phase].keys.push(written);
            }
        }

        let mut index = 0;
        for new in animations {
            let all = &mut monster.rig.animations;
            let state = new.state;
            let is_sibling = |other: &Animation| other.attack.as_deref() == attack;
            if let Some(old) = all
                .iter()
                .position(|it| is_sibling(it) && it.state == state)
            {
                all[old] = new;
                index = old;
            } else {
                index = insert_among(all, new, |it| is_sibling(it) && it.state < state);
            }
        }
        Element::Animation(index)
    }

    fn empty(&self, build: &Build<'_>, state: State, attack: Option<&str>) -> Animation {
        let mut animation = Animation::new(state, attack.map(str::to_owned));
        animation.length = self.length_secs;
        if let Some((clip, secs)) = &build.stance_clip {
            animation.clip = Some(clip.clone());
            animation.range = Some([*secs; 2]);
        }
        animation
    }

    /// Leaves out what a track does without being told: staying at rest, starting there, or closing its loop.
    fn needed(&self, track: &[Kept]) -> Vec<Kept> {
        let is_at_rest = |key: &Kept| key.offset.is_near(Offset::REST);
        if track.iter().all(is_at_rest) {
            return Vec::new();
        }
        let mut keys = track.to_vec();
        if self.state.is_intent()
            && let Some(last) = keys.pop()
        {
            keys[0].easing = last.easing;
        } else if is_at_rest(&keys[0]) {
            keys.remove(0);
        }
        keys
    }
}

fn is_among(beats: &[f32], time: f32) -> bool {
    beats.iter().any(|beat| (beat - time).abs() < 0.001)
}

/// How far from a joint its turns show.
pub(super) fn lever(build: &Build<'_>, joint: usize) -> f32 {
    match build.rig.limb_of(joint) {
        Some(limb) if limb != build.trunk => {
            let to_tip = build
                .stance
                .position(joint)
                .distance(build.stance.tip(limb));
            to_tip.max(0.05 * build.size)
        }
        _ => build.size / 2.0,
    }
}
