//! What an animator would notice: feet that slide, limbs that sink into the floor, and a loop that pops.

use glam::Vec3;

use super::Failure;
use crate::base::Refusal;
use crate::format::monster::{Animation, Element, Monster, State};
use crate::monster::animate::puppet::Puppet;
use crate::monster::animate::{KeySpot, MonsterRig};
use crate::monster::body::limbs::Limb;
use crate::monster::body::outline::Outline;
use crate::monster::generate::{Motion, Style};
use crate::schema::rules;

/// Only so many animations are tried, each at so many moments.
const MAX_ANIMATIONS: usize = 60;
const FLOOR_SAMPLES: u8 = 10;
const STRIDE_SAMPLES: u8 = 100;
/// A foot is planted within this share of its hip's height above its lowest place.
const PLANTED_SHARE: f32 = 0.015;

pub(super) fn failures(rig: &MonsterRig) -> Vec<Failure> {
    let monster = rig.monster();
    let unseen = monster.unseen_metres();
    let outline = Outline::of(rig);
    let at_rest = Puppet::at_rest(rig);
    let floors: Vec<f32> = (0..monster.rig.joints.len())
        .map(|joint| at_rest.lowest(&outline, joint).min(0.0))
        .collect();

    let mut failures = Vec::new();
    for (index, animation) in monster
        .rig
        .animations
        .iter()
        .enumerate()
        .take(MAX_ANIMATIONS)
    {
        let trial = Trial {
            rig,
            index,
            animation,
            unseen,
        };
        failures.extend(trial.sliding());
        failures.extend(trial.sinking(&outline, &floors));
        failures.extend(trial.popping());
    }
    failures
}

struct Trial<'a> {
    rig: &'a MonsterRig,
    index: usize,
    animation: &'a Animation,
    unseen: f32,
}

impl Trial<'_> {
    fn pose(&self, time: f32) -> Puppet {
        let spot = KeySpot {
            state: self.animation.state,
            attack: self.animation.attack.clone(),
            time,
        };
        Puppet::at(self.rig, &spot)
    }

    /// A model's clip is an artist's work, which no fix changes. One frame of it is only a stance.
    fn plays_a_clip(&self) -> bool {
        self.animation.clip.is_some() && self.animation.range.is_none_or(|[from, to]| from < to)
    }

    /// A pose that is not finite has a rule of its own.
    fn is_seen(&self, metres: f32) -> bool {
        metres.is_finite() && metres > self.unseen
    }

    fn joint_id(&self, joint: usize) -> &str {
        &self.rig.monster().rig.joints[joint].id
    }

    fn failure(&self, rule: &'static crate::schema::Rule, finding: &str) -> Failure {
        let element = Element::Animation(self.index);
        let title = self.rig.monster().title_of(element);
        Failure::new(
            rule,
            Some(element),
            "state",
            format!("in `{title}`, {finding}"),
        )
    }

    /// Only pursuit has a speed that the contract gives.
    fn sliding(&self) -> Option<Failure> {
        let speed = self.rig.monster().definition.stats.move_speed as f32;
        if self.animation.state != State::Pursue || !self.animation.looping || speed <= 0.0 {
            return None;
        }
        let poses: Vec<Puppet> = (0..STRIDE_SAMPLES)
            .map(|step| self.pose(f32::from(step) / f32::from(STRIDE_SAMPLES)))
            .collect();
        let legs = self.rig.limbs().iter().filter(|it| it.stands);
        let slides = legs.map(|leg| (leg, slide_of(leg, &poses, speed * self.animation.length)));
        let (leg, slide) = slides.max_by(|(_, a), (_, b)| a.total_cmp(b))?;
        if !self.is_seen(slide) {
            return None;
        }

        let foot = self.joint_id(leg.last());
        let finding = format!(
            "`{foot}` slides {:.0} cm a step at {speed} m/s",
            slide * 100.0
        );
        let failure = self.failure(&rules::FOOT_SLIDE, &finding);
        if self.plays_a_clip() {
            return Some(failure);
        }
        Some(failure.fixed_by("Replace it with a generated run", generate_run))
    }

    /// `floors` is by joint, since what is below the floor at rest is meant to be.
    fn sinking(&self, outline: &Outline, floors: &[f32]) -> Option<Failure> {
        let mut worst = None;
        let mut depth = 0.0;
        for step in 0..=FLOOR_SAMPLES {
            let time = f32::from(step) / f32::from(FLOOR_SAMPLES);
            let pose = self.pose(time);
            for (joint, floor) in floors.iter().enumerate() {
                let below = floor - pose.lowest(outline, joint);
                if below > depth && self.is_seen(below) {
                    depth = below;
                    worst = Some((joint, time));
                }
            }
        }

        let (joint, time) = worst?;
        let id = self.joint_id(joint);
        let finding = format!(
            "`{id}` goes {:.0} cm through the floor at {time}",
            depth * 100.0
        );
        let failure = self.failure(&rules::THROUGH_THE_FLOOR, &finding);
        if self.plays_a_clip() {
            return Some(failure);
        }
        let index = self.index;
        Some(failure.fixed_by("Add keys that lift it", move |monster| {
            monster.lift_out_of_floor(index)
        }))
    }

    fn popping(&self) -> Option<Failure> {
        if !self.animation.looping || !self.animation.state.is_intent() {
            return None;
        }
        let [first, last] = [0.0, 0.9999].map(|time| self.pose(time));
        let jump_of = |limb: &Limb| {
            let at_joints = limb
                .joints
                .iter()
                .map(|&it| (it, first.position(it), last.position(it)));
            let at_tip = (limb.last(), first.tip(limb), last.tip(limb));
            let jumps = at_joints
                .chain([at_tip])
                .map(|(joint, a, b)| (joint, a.distance(b)));
            jumps.collect::<Vec<_>>()
        };
        // The joints that a model hangs on may move against its clip, to hold a walk in place.
        let rig = &self.rig.monster().rig;
        let has_bones = rig.joints.iter().any(|it| it.bone.is_some());
        let shows = |&(joint, _): &(usize, f32)| {
            let joint = &rig.joints[joint];
            !has_bones || joint.bone.is_some() || rig.parts.iter().any(|it| it.joint == joint.id)
        };
        let jumps = self.rig.limbs().iter().flat_map(jump_of).filter(shows);
        let (joint, jump) = jumps.max_by(|(_, a), (_, b)| a.total_cmp(b))?;
        if !self.is_seen(jump) {
            return None;
        }

        let id = self.joint_id(joint);
        let finding = format!(
            "`{id}` jumps {:.0} cm as the loop starts again",
            jump * 100.0
        );
        let failure = self.failure(&rules::LOOP_POPS, &finding);
        let index = self.index;
        if self.animation.keys.iter().all(|key| key.time < 1.0) {
            return Some(failure);
        }
        Some(failure.fixed_by("End it as it begins", move |monster| {
            let keys = &mut monster.rig.animations[index].keys;
            let starts: Vec<_> = keys.iter().filter(|it| it.time <= 0.0).cloned().collect();
            keys.retain(|key| key.time < 1.0 || !starts.iter().any(|it| it.joint == key.joint));
            Ok(())
        }))
    }
}

/// The farthest that a foot gets over the ground from where it was planted. The body goes `travel` in a cycle.
fn slide_of(leg: &Limb, poses: &[Puppet], travel: f32) -> f32 {
    let feet: Vec<Vec3> = poses.iter().map(|pose| pose.effector(leg)).collect();
    let lowest = feet.iter().map(|foot| foot.y).fold(f32::MAX, f32::min);
    let planted_below = lowest + PLANTED_SHARE * (poses[0].position(leg.first()).y - lowest);

    let mut slide = 0.0_f32;
    let mut landing = None;
    // A step may begin in one cycle and end in the next.
    for (step, foot) in feet
        .iter()
        .chain(&feet)
        .enumerate()
        .take(feet.len() * 3 / 2)
    {
        let on_ground = foot.with_y(0.0) + Vec3::Z * travel * step as f32 / feet.len() as f32;
        if foot.y > planted_below {
            landing = None;
        } else {
            slide = slide.max(landing.get_or_insert(on_ground).distance(on_ground));
        }
    }
    slide
}

fn generate_run(monster: &mut Monster) -> Result<(), Refusal> {
    let rig = MonsterRig::new(monster.clone().into());
    (*monster, _) = rig.generated(&[Motion::Run(State::Pursue)], Style::default())?;
    Ok(())
}
