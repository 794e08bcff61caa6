//! Keeps of many samples only the keys that play them back closely enough.

use crate::format::monster::Easing;
use crate::monster::animate::pose::Offset;

const EASINGS: [Easing; 4] = [Easing::Smooth, Easing::Linear, Easing::In, Easing::Out];

/// One joint at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub time: f32,
    pub offset: Offset,
    /// How many metres off it may be played.
    pub tolerance: f32,
    /// An animator would look for a key here.
    pub is_beat: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Kept {
    pub time: f32,
    pub offset: Offset,
    /// From the key before.
    pub easing: Easing,
}

/// The first and the last sample are always kept. `lever` is how far from the joint its turns show, in metres.
pub(crate) fn thinned(samples: &[Sample], lever: f32) -> Vec<Kept> {
    let keep = |index: usize, easing| Kept {
        time: samples[index].time,
        offset: samples[index].offset,
        easing,
    };
    let mut kept = vec![keep(0, Easing::Smooth)];
    let mut from = 0;
    while from + 1 < samples.len() {
        let fit = |to: usize| Some((to, easing_for(&samples[from..=to], lever)?));
        let farthest = (from + 2..samples.len()).rev().find_map(fit);
        let farthest = farthest.unwrap_or((from + 1, Easing::Linear));
        let last_beat = (from + 2..=farthest.0).rfind(|&it| samples[it].is_beat);

        let (to, easing) = last_beat.and_then(fit).unwrap_or(farthest);
        kept.push(keep(to, easing));
        from = to;
    }
    kept
}

/// An easing with which the two ends alone give all the samples between them.
fn easing_for(samples: &[Sample], lever: f32) -> Option<Easing> {
    let first = samples[0];
    let last = samples[samples.len() - 1];
    let fits = |easing: Easing, sample: &Sample| {
        let share = (sample.time - first.time) / (last.time - first.time);
        let played = first.offset.lerp(last.offset, easing.apply(share));
        let turn = played.degrees.distance(sample.offset.degrees).to_radians();
        played.position.distance(sample.offset.position) + turn * lever <= sample.tolerance
    };
    // So few samples cannot tell a curve from a line.
    if samples.len() <= 4 {
        let is_straight = samples.iter().all(|sample| fits(Easing::Linear, sample));
        return is_straight.then_some(Easing::Linear);
    }
    // The middle fails most often, so it is tried first.
    let middle = &samples[samples.len() / 2];
    let mut easings = EASINGS.into_iter().filter(|&easing| fits(easing, middle));
    easings.find(|&easing| samples.iter().all(|sample| fits(easing, sample)))
}

/// What the keys give at a time between the first and the last.
pub(crate) fn played(keys: &[Kept], time: f32) -> Offset {
    let next = keys.partition_point(|key| key.time <= time).max(1);
    let from = keys[next - 1];
    match keys.get(next) {
        Some(to) => {
            let share = (time - from.time) / (to.time - from.time);
            from.offset.lerp(to.offset, to.easing.apply(share))
        }
        None => from.offset,
    }
}
