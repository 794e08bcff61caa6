//! Finds the swings in a clip, by the speed of the socket that strikes.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Vec3, Vec3Swizzles};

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
/// A window is not moved for less reach than this, in metres.
const MIN_GAIN: f32 = 0.15;
/// A blow gets this share of the way that its socket ever gets ahead.
const LANDED_SHARE: f32 = 0.75;
/// A shorter lull is a hitch in one swing.
const MIN_PAUSE_SECS: f32 = 0.08;
/// The active window of a clip that spins from start to end.
const WHIRL_SHARES: [f32; 2] = [0.1, 0.95];
/// A player's head begins at this share of the height.
const HEAD_SHARE: f32 = 0.85;

/// Where something strikes, at each of the [`sample_times`] of a range of a clip.
pub(crate) struct Trail {
    pub places: Vec<Vec3>,
    range: [f32; 2],
}

pub(crate) fn sample_times([from, to]: [f32; 2]) -> impl Iterator<Item = f32> {
    (0..=SAMPLES).map(move |index| from + (to - from) / SAMPLES as f32 * index as f32)
}

impl MonsterRig {
    fn trail(&self, clip: usize, socket: &str, range: [f32; 2]) -> Trail {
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
        let mut trail = Trail::new(range);
        for secs in sample_times(range) {
            rig.play_clip(clip, secs);
            trail
                .places
                .push(rig.socket(socket).unwrap_or_default().transform_point3(tip));
        }
        trail
    }

    /// How fast a socket moves, in metres a second, at even steps through a range of a clip.
    pub fn socket_speeds(&self, clip: usize, socket: &str, range: [f32; 2]) -> Vec<f32> {
        self.trail(clip, socket, range).speeds()
    }

    /// The marks of one attack for each swing in a range of a clip; there is at least one. Each
    /// ends where the next begins, at the slowest moment between the two.
    pub fn propose_swings(&self, clip: usize, socket: &str, range: [f32; 2]) -> Vec<Marks> {
        self.trail(clip, socket, range).swings()
    }

    /// A tall monster's blow may be at its fastest above a player's head. Then the active window
    /// goes on until the blow has come down, if it does so soon.
    pub fn brought_down(&self, clip: usize, socket: &str, mut marks: Marks, dummy: Dummy) -> Marks {
        let [_, start, end, last] = marks;
        let latest = last.min(end + MAX_DESCENT_SECS);
        let places = self.trail(clip, socket, [start, latest]).places;
        let is_low = |place: &Vec3| place.y < HEAD_SHARE * dummy.size.y;
        if let Some(step) = places.iter().position(is_low) {
            let secs = start + (latest - start) * step as f32 / SAMPLES as f32;
            marks[2] = snap(secs, 0.001).max(end).min(last);
        }
        marks
    }
}

impl Trail {
    pub fn new(range: [f32; 2]) -> Self {
        Self {
            places: Vec::with_capacity(SAMPLES + 1),
            range,
        }
    }

    fn step_secs(&self) -> f32 {
        ((self.range[1] - self.range[0]) / SAMPLES as f32).max(1e-6)
    }

    fn index_at(&self, secs: f32) -> usize {
        (((secs - self.range[0]) / self.step_secs()).round() as usize).min(SAMPLES)
    }

    fn speeds(&self) -> Vec<f32> {
        let steps = self.places.windows(2);
        steps
            .map(|pair| pair[0].distance(pair[1]) / self.step_secs())
            .collect()
    }

    /// The speeds, but 0 where it rears or draws back, unless it does little else.
    fn striking_speeds(&self) -> Vec<f32> {
        let speeds = self.speeds();
        let steps = speeds.iter().zip(self.places.windows(2));
        let striking: Vec<f32> = steps
            .map(|(&speed, step)| {
                if is_blow(step[0], step[1]) {
                    speed
                } else {
                    0.0
                }
            })
            .collect();
        let least = SWING_SHARE * self.top_speed();
        if striking.iter().any(|&speed| speed > least) {
            striking
        } else {
            speeds
        }
    }

    pub fn top_speed(&self) -> f32 {
        self.speeds().into_iter().fold(0.0, f32::max)
    }

    /// See [`MonsterRig::propose_swings`].
    pub fn swings(&self) -> Vec<Marks> {
        let [from, to] = self.range;
        let speeds = self.speeds();
        let mut blows = peaks(&speeds, (MIN_PAUSE_SECS / self.step_secs()) as usize);
        if blows.first() == Some(&(0..SAMPLES)) && self.goes_round() {
            let [start, end] = WHIRL_SHARES.map(|share| from + (to - from) * share);
            return vec![marks_around([start, end], self.range)];
        }
        blows.retain(|peak| {
            self.is_landing(&self.places[peak.start..=peak.end]) && peak.len() < SAMPLES
        });
        if !(1..=MAX_SWINGS).contains(&blows.len()) {
            return vec![propose_marks(&self.striking_speeds(), self.range)];
        }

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

    /// How far ahead it gets.
    pub fn front(&self) -> f32 {
        front_of(&self.places)
    }

    /// Whether it circles the monster.
    fn goes_round(&self) -> bool {
        let turns = self
            .places
            .windows(2)
            .map(|pair| pair[0].xz().angle_to(pair[1].xz()));
        turns.sum::<f32>().abs() > 0.8 * TAU
    }

    /// Whether a stretch is a blow that gets about as far ahead as the trail ever does. A sweep may
    /// end behind where it began, but not a blow that is at its longest when it begins.
    fn is_landing(&self, stretch: &[Vec3]) -> bool {
        let [first, last] = [stretch[0], stretch[stretch.len() - 1]];
        let sweeps =
            front_of(stretch) > first.z.max(last.z) + MIN_GAIN && last.y < first.y + MIN_GAIN;
        (sweeps || is_blow(first, last)) && front_of(stretch) > LANDED_SHARE * self.front()
    }

    pub fn lands(&self, [_, start, end, _]: Marks) -> bool {
        self.is_landing(&self.places[self.index_at(start)..=self.index_at(end)])
    }

    /// The marks, with the window extended or moved to where the trail arrives farthest ahead and below
    /// a player's head. A head may snap back faster than it bites, and a blow slow down before it lands.
    pub fn followed_through(&self, marks: Marks, dummy: Dummy) -> Marks {
        let [first, start, end, last] = marks.map(|secs| self.index_at(secs));
        let merit = |index: usize| {
            let place = self.places[index];
            place.z - 2.0 * (place.y - HEAD_SHARE * dummy.size.y).max(0.0)
        };
        let best = (first..=last).map(merit).fold(f32::MIN, f32::max);
        let arrives = |&index: &usize| merit(index) > best - MIN_GAIN;
        let arrival = (first..=last).find(arrives).unwrap_or(first);
        let is_retreat = arrival < start && !self.lands(marks);
        if arrival == first || (!is_retreat && (start..=end).any(|it| arrives(&it))) {
            return marks;
        }

        let secs = self.range[0] + self.step_secs() * arrival as f32 + SHORTEST_WINDOW_SECS / 2.0;
        let secs = snap(secs, 0.001).min(marks[3]);
        if arrival > end && secs - marks[2] <= MAX_DESCENT_SECS {
            return [marks[0], marks[1], secs, marks[3]];
        }
        let start = (secs - 1.5 * SHORTEST_WINDOW_SECS).max(marks[0].midpoint(secs));
        marks_around([start, secs], [marks[0], marks[3]])
    }
}

fn front_of(places: &[Vec3]) -> f32 {
    places.iter().map(|it| it.z).fold(f32::MIN, f32::max)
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
/// Two that are fewer than `min_pause` samples apart are one.
fn peaks(speeds: &[f32], min_pause: usize) -> Vec<Range<usize>> {
    let top = speeds.iter().copied().fold(0.0, f32::max);
    let is_fast = |speed: f32| speed >= top * SWING_SHARE;
    let mut peaks: Vec<Range<usize>> = Vec::new();
    let mut start = 0;
    for stretch in speeds.chunk_by(|&a, &b| is_fast(a) == is_fast(b)) {
        if stretch.iter().any(|&speed| speed >= top * OTHER_PEAK_SHARE) {
            let end = start + stretch.len();
            match peaks.last_mut() {
                Some(last) if start - last.end < min_pause => last.end = end,
                _ => peaks.push(start..end),
            }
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
