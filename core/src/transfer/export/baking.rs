//! Turns the rig's motion into keys that are dense enough to interpolate between.

use glam::Mat4;

use crate::base::Refusal;
use crate::base::job::Progress;
use crate::format::monster::State;
use crate::media::model::ModelPose;
use crate::monster::animate::{Moment, MonsterRig};
use crate::refuse;

/// How far, in metres, a point a metre from any joint may stray between two keys.
const TOLERANCE: f32 = 2e-4;
const SHORTEST_STEP_SECS: f32 = 2e-5;
/// Past this many keys, a clip gets only those that the animation itself has.
const MAX_KEYS: usize = 20_000;
/// A GLB's times are `f32`s, which past this are too coarse for the shortest phase.
const MAX_CLIP_SECS: f32 = 3600.0;

pub(super) struct Key {
    pub secs: f32,
    pub pose: ModelPose,
}

pub(super) fn check_clip_length(name: &str, secs: f32) -> Result<(), Refusal> {
    if secs > MAX_CLIP_SECS {
        refuse!("`{name}` lasts {secs} s, and the limit for an exported clip is {MAX_CLIP_SECS} s");
    }
    Ok(())
}

/// Keys through some phases, each given with its length. Their times rise strictly.
pub(super) fn bake(
    rig: &MonsterRig,
    attack: Option<&str>,
    phases: &[(State, f32)],
    progress: &Progress,
) -> Result<Vec<Key>, Refusal> {
    let total_secs: f32 = phases.iter().map(|(_, length)| length).sum();
    check_clip_length(attack.unwrap_or(phases[0].0.name()), total_secs)?;

    let mut keys: Vec<Key> = Vec::new();
    let mut start = 0.0;
    for &(state, length) in phases {
        // A phase may begin with a jump, so the one before ends just short of it.
        if let Some(last) = keys.last_mut() {
            last.secs = (last.secs - SHORTEST_STEP_SECS / 4.0).min(last.secs.next_down());
        }
        let phase = Phase {
            rig,
            attack,
            state,
            start,
            length,
        };
        phase.bake_onto(&mut keys, progress)?;
        start += length;
    }
    if let [only] = &keys[..] {
        keys.push(Key {
            secs: SHORTEST_STEP_SECS,
            pose: only.pose.clone(),
        });
    }
    Ok(keys)
}

struct Phase<'a> {
    rig: &'a MonsterRig,
    attack: Option<&'a str>,
    state: State,
    start: f32,
    length: f32,
}

impl Phase<'_> {
    fn key_at(&self, secs: f32) -> Key {
        // The end of a loop is its last instant, not its next beginning.
        let share = f64::from((secs - self.start) / self.length).clamp(0.0, 1.0 - 1e-7);
        let moment = Moment {
            state: self.state,
            elapsed_secs: share * f64::from(self.length),
            attack: self.attack,
            normalized: Some(share),
        };
        Key {
            secs,
            pose: self.rig.pose_in(&moment),
        }
    }

    /// Starts from the animation's own keys, and halves each gap until a straight line across it will do.
    fn bake_onto(&self, keys: &mut Vec<Key>, progress: &Progress) -> Result<(), Refusal> {
        let hook = self.rig.animation_hook(self.state, self.attack);
        let knots = hook.map(|hook| hook.knots(self.state)).unwrap_or_default();
        let mut waiting: Vec<f32> = knots
            .into_iter()
            .chain([1.0])
            .map(|share| self.start + share * self.length)
            .collect();
        waiting.sort_by(|a, b| b.total_cmp(a));

        // Late in a long clip, an `f32` cannot tell times apart that are as close as the shortest step.
        let end = self.start + self.length;
        let shortest_step = SHORTEST_STEP_SECS.max((end.next_up() - end) * 6.0);
        keys.push(self.key_at(self.start));
        while let (Some(secs), Some(last)) = (waiting.pop(), keys.last()) {
            progress.go_on()?;
            let next = self.key_at(secs);
            let gap = secs - last.secs;
            if gap > shortest_step && keys.len() < MAX_KEYS && self.strays_between(last, &next) {
                waiting.extend([secs, last.secs + gap / 2.0]);
            } else if gap > shortest_step / 3.0 {
                keys.push(next);
            }
        }
        Ok(())
    }

    fn strays_between(&self, from: &Key, to: &Key) -> bool {
        [0.3, 0.75].into_iter().any(|share| {
            let mut interpolated = from.pose.clone();
            interpolated.fade_to(&to.pose, share);
            let exact = self.key_at(from.secs + (to.secs - from.secs) * share);
            distance(self.rig, &interpolated, &exact.pose) > TOLERANCE
        })
    }
}

/// How far apart two poses are, in the metres of [`TOLERANCE`].
fn distance(rig: &MonsterRig, a: &ModelPose, b: &ModelPose) -> f32 {
    let frames_a = rig.skeleton().matrices(a);
    let frames_b = rig.skeleton().matrices(b);
    let frames = frames_a
        .into_iter()
        .zip(frames_b)
        .map(|(a, b)| frame_distance(a, b));

    // A morph target at full weight counts as a centimetre.
    let weights_a = a.morph_weights.iter().flatten();
    let weights_b = b.morph_weights.iter().flatten();
    let morphs = weights_a.zip(weights_b).map(|(a, b)| (a - b).abs() / 100.0);

    frames.chain(morphs).fold(0.0, f32::max)
}

/// About how far a point a metre from the frame's origin moves.
fn frame_distance(a: Mat4, b: Mat4) -> f32 {
    let turned = (0..3)
        .map(|axis| a.col(axis).distance(b.col(axis)) / a.col(axis).length().max(1e-9))
        .fold(0.0, f32::max);
    a.w_axis.distance(b.w_axis) + turned
}
