//! Reads the length of a stride from an artist's clip, and holds its planted feet still on the ground.
//!
//! The poses are one loop at even steps, and the last is the first again.

use glam::Vec3;

use super::build::Build;
use crate::monster::animate::puppet::Puppet;
use crate::monster::body::limbs::Limb;

/// A foot is near the ground within this share of its hip's height above its lowest place.
const NEAR_SHARE: f32 = 0.03;

/// One foot's way through the loop.
struct Track {
    places: Vec<Vec3>,
    /// Below this height it is near the ground.
    ceiling: f32,
    lowest: f32,
}

impl Track {
    fn of(leg: &Limb, poses: &[Puppet]) -> Self {
        let places: Vec<Vec3> = poses[..poses.len() - 1]
            .iter()
            .map(|it| it.effector(leg))
            .collect();
        let lowest = places.iter().map(|it| it.y).fold(f32::MAX, f32::min);
        Self {
            ceiling: lowest + NEAR_SHARE * (poses[0].position(leg.first()).y - lowest),
            lowest,
            places,
        }
    }

    /// Any index counts round the loop.
    fn place(&self, index: usize) -> Vec3 {
        self.places[index % self.places.len()]
    }

    /// How far back it goes in one step.
    fn push(&self, index: usize) -> f32 {
        (self.place(index + self.places.len() - 1).z - self.place(index + 1).z) / 2.0
    }

    fn is_near_ground(&self, index: usize) -> bool {
        self.place(index).y <= self.ceiling
    }

    /// Each stretch of steps, in order, for which `is_in` holds. None if it always does.
    fn stretches(&self, is_in: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
        let count = self.places.len();
        let Some(start) = (0..count).find(|&it| !is_in(it)) else {
            return Vec::new();
        };
        let steps: Vec<usize> = (start..start + count).collect();
        let stretches = steps.split(|&it| !is_in(it)).filter(|it| !it.is_empty());
        stretches.map(<[usize]>::to_vec).collect()
    }

    /// Where it is on the ground, while the body goes `step` metres from one pose to the next.
    fn on_ground(&self, index: usize, step: f32) -> Vec3 {
        self.place(index).with_y(0.0) + Vec3::Z * step * index as f32
    }

    fn slide(&self, step: f32) -> f32 {
        let slide_in = |stretch: &Vec<usize>| {
            let landing = self.on_ground(stretch[0], step);
            let slides = stretch
                .iter()
                .map(|&it| self.on_ground(it, step).distance(landing));
            slides.fold(0.0, f32::max)
        };
        let stretches = self.stretches(|it| self.is_near_ground(it));
        stretches.iter().map(slide_in).fold(0.0, f32::max)
    }

    /// For each step, where the foot should be. While it pushes, it stays on one spot of the ground.
    /// In between it is in the air, and goes over from one spot's correction to the next one's.
    fn planted(&self, step: f32) -> Vec<Vec3> {
        let count = self.places.len();
        let stretches = self.stretches(|it| self.is_near_ground(it) && self.push(it) > 0.25 * step);
        let mut shifts: Vec<(usize, Vec3)> = Vec::new();
        for stretch in &stretches {
            let spots = stretch.iter().map(|&it| self.on_ground(it, step));
            let spot = spots.sum::<Vec3>() / stretch.len() as f32;
            shifts.extend(
                stretch
                    .iter()
                    .map(|&it| (it, spot - self.on_ground(it, step))),
            );
        }
        shifts.extend(shifts.first().map(|&(index, shift)| (index + count, shift)));

        let mut places = self.places.clone();
        let clear = self.ceiling + 0.3 * (self.ceiling - self.lowest);
        for pair in shifts.windows(2) {
            let [(from, first), (to, last)] = [pair[0], pair[1]];
            for index in from..to {
                let place = &mut places[index % count];
                *place += first.lerp(last, (index - from) as f32 / (to - from) as f32);
                if index > from {
                    place.y = place.y.max(clear);
                }
            }
        }
        places
    }
}

/// How far the body goes in the loop, by how fast its feet go back while they are on the ground. 0 if none does.
pub(super) fn stride_of(build: &Build<'_>, poses: &[Puppet]) -> f32 {
    let mut pushes = Vec::new();
    for leg in &build.legs {
        let track = Track::of(leg, poses);
        let down = (0..track.places.len()).filter(|&it| track.is_near_ground(it));
        pushes.extend(down.map(|it| track.push(it)).filter(|&push| push > 0.0));
    }
    pushes.sort_by(f32::total_cmp);
    let median = pushes.get(pushes.len() / 2).copied().unwrap_or(0.0);
    median * (poses.len() - 1) as f32
}

/// Bends each leg whose foot would slide by more than is `unseen`, when the body goes `stride` metres in the loop.
pub(super) fn plant(build: &Build<'_>, poses: &mut [Puppet], stride: f32, unseen: f32) {
    let step = stride / (poses.len() - 1) as f32;
    for leg in &build.legs {
        let track = Track::of(leg, poses);
        if track.slide(step) < 0.7 * unseen {
            continue;
        }
        let places = track.planted(step);
        for (pose, &place) in poses.iter_mut().zip(places.iter().cycle()) {
            if pose.effector(leg).distance(place) > 0.001 {
                let foot = leg.end().map(|end| pose.rotation(end));
                pose.place(leg, place, None, foot);
            }
        }
    }
}
