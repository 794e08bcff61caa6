//! Finds the swings in a clip, by the speed of the socket that strikes.

use std::ops::Range;

use glam::Vec3;

use super::Marks;
use crate::base::number::snap;
use crate::format::monster::ContactShape;
use crate::monster::animate::MonsterRig;
use crate::monster::combat::Dummy;

const SAMPLES: usize = 120;
/// A swing lasts while its socket has this share of its top speed.
const SWING_SHARE: f32 = 0.4;
/// A second peak counts if it has this share.
const OTHER_PEAK_SHARE: f32 = 0.6;
/// More peaks than this are a shaking or a spin, and no series of blows.
const MAX_SWINGS: usize = 4;
const SHORTEST_WINDOW_SECS: f32 = 0.1;
const MAX_DESCENT_SECS: f32 = 0.25;
/// A player's head begins at this share of the height.
const HEAD_SHARE: f32 = 0.85;

impl MonsterRig {
    /// Where a socket strikes, at even steps through a range of a clip.
    fn socket_places(&self, clip: usize, socket: &str, [from, to]: [f32; 2]) -> Vec<Vec3> {
        let attacks = &self.monster().definition.attacks;
        let blade = attacks
            .iter()
            .map(|attack| &attack.contact)
            .find(|contact| {
                contact.socket == socket
                    && matches!(contact.shape, ContactShape::Capsule | ContactShape::Sweep)
            });
        // A blade's tip moves even when its grip only turns.
        let tip = Vec3::Z * blade.map_or(0.0, |contact| contact.size[1] as f32);

        let mut rig = self.clone();
        let step = (to - from) / SAMPLES as f32;
        let mut places = Vec::with_capacity(SAMPLES + 1);
        for index in 0..=SAMPLES {
            rig.play_clip(clip, from + step * index as f32);
            places.push(rig.socket(socket).unwrap_or_default().transform_point3(tip));
        }
        places
    }

    /// How fast a socket moves, in metres a second, at even steps through a range of a clip.
    pub fn socket_speeds(&self, clip: usize, socket: &str, [from, to]: [f32; 2]) -> Vec<f32> {
        let step = (to - from) / SAMPLES as f32;
        self.socket_places(clip, socket, [from, to])
            .windows(2)
            .map(|pair| pair[0].distance(pair[1]) / step.max(1e-6))
            .collect()
    }

    /// The marks of one attack for each swing in a range of a clip; there is at least one. Each
    /// ends where the next begins, at the slowest moment between the two.
    pub fn propose_swings(&self, clip: usize, socket: &str, range: [f32; 2]) -> Vec<Marks> {
        let places = self.socket_places(clip, socket, range);
        let speeds = self.socket_speeds(clip, socket, range);
        let mut blows = peaks(&speeds);
        blows.retain(|peak| is_blow(places[peak.start], places[peak.end]));
        if !(2..=MAX_SWINGS).contains(&blows.len()) {
            return vec![propose_marks(&speeds, range)];
        }

        let [from, to] = range;
        let secs_at =
            |sample: usize| snap(from + (to - from) * sample as f32 / SAMPLES as f32, 0.001);
        let mut cuts = vec![from];
        for pair in blows.windows(2) {
            let pause = pair[0].end..pair[1].start;
            let slowest = pause.min_by(|&a, &b| speeds[a].total_cmp(&speeds[b]));
            cuts.push(secs_at(slowest.unwrap_or(pair[0].end)));
        }
        cuts.push(to);

        let marks_of = |(blow, cut): (&Range<usize>, &[f32])| {
            marks_around([blow.start, blow.end].map(secs_at), [cut[0], cut[1]])
        };
        blows.iter().zip(cuts.windows(2)).map(marks_of).collect()
    }

    /// A tall monster's blow may be at its fastest above a player's head. Then the active window
    /// goes on until the blow has come down, if it does so soon.
    pub fn brought_down(&self, clip: usize, socket: &str, mut marks: Marks, dummy: Dummy) -> Marks {
        let [_, start, end, last] = marks;
        let latest = last.min(end + MAX_DESCENT_SECS);
        let places = self.socket_places(clip, socket, [start, latest]);
        let is_low = |place: &Vec3| place.y < HEAD_SHARE * dummy.size.y;
        if let Some(step) = places.iter().position(is_low) {
            let secs = start + (latest - start) * step as f32 / SAMPLES as f32;
            marks[2] = snap(secs, 0.001).max(end).min(last);
        }
        marks
    }
}

/// The active window is the stretch around the top speed.
pub fn propose_marks(speeds: &[f32], [from, to]: [f32; 2]) -> Marks {
    let peak = (0..speeds.len())
        .max_by(|&a, &b| speeds[a].total_cmp(&speeds[b]))
        .unwrap_or(0);
    let is_slow = |speed: &f32| *speed < speeds[peak] * SWING_SHARE;
    let first = speeds[..peak]
        .iter()
        .rposition(is_slow)
        .map_or(0, |slow| slow + 1);
    let end = speeds[peak..]
        .iter()
        .position(is_slow)
        .map_or(speeds.len(), |slow| peak + slow);

    // A socket that never slows down gives no hint, so the middle third is taken.
    let shares = if end - first == speeds.len() {
        [1.0 / 3.0, 2.0 / 3.0]
    } else {
        [first, end].map(|at| at as f32 / speeds.len() as f32)
    };
    marks_around(shares.map(|share| from + (to - from) * share), [from, to])
}

fn marks_around([start, end]: [f32; 2], [from, to]: [f32; 2]) -> Marks {
    let growth = (SHORTEST_WINDOW_SECS - (end - start)).max(0.0) / 2.0;
    [
        from,
        snap(start - growth, 0.001).max(from),
        snap(end + growth, 0.001).min(to),
        to,
    ]
}

/// Each stretch of samples in which the socket is fast, and at some point nearly at its fastest.
fn peaks(speeds: &[f32]) -> Vec<Range<usize>> {
    let top = speeds.iter().copied().fold(0.0, f32::max);
    let is_fast = |speed: f32| speed >= top * SWING_SHARE;
    let mut peaks = Vec::new();
    let mut start = 0;
    for stretch in speeds.chunk_by(|&a, &b| is_fast(a) == is_fast(b)) {
        if stretch.iter().any(|&speed| speed >= top * OTHER_PEAK_SHARE) {
            peaks.push(start..start + stretch.len());
        }
        start += stretch.len();
    }
    peaks
}

/// Raising a weapon or drawing it back can be as quick as the blow.
fn is_blow(from: Vec3, to: Vec3) -> bool {
    let way = (to - from).normalize_or_zero();
    way.z > -0.5 && way.y < 0.5
}
