//! Samples a retargeted clip: densely for a preview, or thinned to the keys that a monster's file holds.

use std::sync::Arc;

use super::retarget::Retarget;
use crate::base::number::{snap, tidy};
use crate::format::monster::{Key, Monster};
use crate::media::model::ModelClip;
use crate::monster::animate::MonsterRig;
use crate::monster::animate::pose::Offset;
use crate::monster::frames::{degrees_near, rotation_of};
use crate::monster::generate::thinning;

const SAMPLES_A_SECOND: f32 = 60.0;
/// A longer range is sampled less often.
const MAX_SAMPLES: f32 = 600.0;
/// How far the keys may stray from the samples.
const MAX_ERROR_METRES: f32 = 0.004;
const MAX_ERROR_DEGREES: f32 = 2.0;
const MAX_LEG_ERROR_DEGREES: f32 = 0.75;

struct Sample {
    secs: f32,
    /// Each range of the clip has a length of 1.
    time: f32,
    /// By joint.
    offsets: Vec<Offset>,
}

/// `marks` are the seconds that bound one range after another.
fn samples(retarget: &Retarget<'_>, marks: &[f32]) -> Vec<Sample> {
    let mut samples: Vec<Sample> = Vec::new();
    for (range, ends) in marks.windows(2).enumerate() {
        let length = ends[1] - ends[0];
        let steps = (length * SAMPLES_A_SECOND).round().clamp(1.0, MAX_SAMPLES) as usize;
        // A range starts on the sample that ended the one before.
        for step in usize::from(range > 0)..=steps {
            let share = step as f32 / steps as f32;
            let secs = ends[0] + length * share;
            let mut offsets = retarget.offsets_at(secs);
            let earlier = samples.last().into_iter().flat_map(|it| &it.offsets);
            for (offset, before) in offsets.iter_mut().zip(earlier) {
                offset.degrees = degrees_near(rotation_of(offset.degrees), before.degrees);
            }
            samples.push(Sample {
                secs,
                time: range as f32 + share,
                offsets,
            });
        }
    }
    samples
}

fn moving_joints(samples: &[Sample]) -> impl Iterator<Item = usize> {
    let is_at_rest = |sample: &Sample, joint: usize| sample.offsets[joint].is_near(Offset::REST);
    (0..samples[0].offsets.len()).filter(move |&it| !samples.iter().all(|at| is_at_rest(at, it)))
}

/// The whole clip, over the frames of the rig's skeleton.
pub(super) fn clip(retarget: &Retarget<'_>, rig: &MonsterRig) -> ModelClip {
    let samples = samples(retarget, &[0.0, retarget.clip.length_secs]);
    let times: Arc<[f32]> = samples.iter().map(|sample| sample.secs).collect();
    let skeleton = rig.skeleton();
    let tracks = moving_joints(&samples).map(|joint| {
        let frame = skeleton.first_joint + joint;
        let posed = |sample: &Sample| sample.offsets[joint].over(skeleton.rest.nodes[frame]);
        (frame, samples.iter().map(posed).collect())
    });
    ModelClip::of_tracks(retarget.clip.name.clone(), &times, tracks)
}

/// For each range between two of `marks`, its keys.
pub(super) fn keys(retarget: &Retarget<'_>, monster: &Monster, marks: &[f32]) -> Vec<Vec<Key>> {
    let samples = samples(retarget, marks);
    let mut ranges = vec![Vec::new(); marks.len() - 1];
    for joint in moving_joints(&samples) {
        let max_degrees = if retarget.bears_weight(joint) {
            MAX_LEG_ERROR_DEGREES
        } else {
            MAX_ERROR_DEGREES
        };
        let of_joint = samples.iter().map(|sample| thinning::Sample {
            time: sample.time,
            offset: sample.offsets[joint],
            tolerance: MAX_ERROR_METRES,
            is_beat: false,
        });
        let lever = MAX_ERROR_METRES / max_degrees.to_radians();
        for kept in thinning::thinned(&of_joint.collect::<Vec<_>>(), lever) {
            let offset = kept.offset;
            let range = (kept.time.ceil() as usize).saturating_sub(1);
            let time = tidy(kept.time - range as f32);
            ranges[range].push(Key {
                position: offset.position.map(|it| snap(it, 0.001)),
                rotation: offset.degrees.map(|it| snap(it, 0.1)),
                easing: kept.easing,
                ..Key::new(&monster.rig.joints[joint].id, time)
            });
        }
    }
    ranges
}
