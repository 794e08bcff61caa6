//! Stairs that the game's player can climb: one flight, or two with a landing between.

use glam::Vec3;

use super::boxes::{SAME, is_same, spanning};
use super::works::{Part, Works};
use super::{Plan, Site};
use crate::base::Refusal;
use crate::base::number::{shortest, snap, tidy};
use crate::base::space::Bounds;
use crate::refuse;

const MAX_STEPS: usize = 200;
/// Stairs are no shallower than this many of the least tread, however far the drag goes.
const MAX_TREAD: f32 = 3.0;
/// Stairs that lead nowhere yet have treads of this many times the least.
const EASY_TREAD: f32 = 1.5;
/// Their edges and heights lie on a grid this fine.
const FINE: f32 = 0.05;

/// A level direction along an axis.
#[derive(Clone, Copy)]
struct Heading {
    axis: usize,
    sign: f32,
}

impl Heading {
    fn along(axis: usize, offset: Vec3) -> Self {
        Self {
            axis,
            sign: offset[axis].signum(),
        }
    }

    /// The side of a box that it meets first.
    fn near_side(self, bounds: Bounds) -> f32 {
        if self.sign > 0.0 {
            bounds.min[self.axis]
        } else {
            bounds.max[self.axis]
        }
    }

    fn far_side(self, bounds: Bounds) -> f32 {
        Self {
            sign: -self.sign,
            ..self
        }
        .near_side(bounds)
    }
}

/// The footprints of `count` treads in `lane`, from the lowest to the one that ends at `end`.
fn flight(lane: Bounds, heading: Heading, end: f32, tread: f32, count: usize) -> Vec<Bounds> {
    let edge = |steps_back: usize| end - heading.sign * tread * steps_back as f32;
    let footprint = |back: usize| spanning(lane, heading.axis, edge(back + 1), edge(back));
    (0..count).rev().map(footprint).collect()
}

/// Moved along the axis so that it does not jut out past the platform, unless it is wider than that.
fn slid_within(lane: Bounds, platform: Bounds, axis: usize) -> Bounds {
    let width = lane.size()[axis];
    if width > platform.size()[axis] {
        return lane;
    }
    let side = lane.min[axis]
        .min(platform.max[axis] - width)
        .max(platform.min[axis]);
    spanning(lane, axis, side, side + width)
}

impl Site {
    /// Between two points in any order. At one height, it rises from the first as far as the distance allows.
    pub fn stairs(&self, from: Vec3, to: Vec3, grid: f32) -> Result<Plan, Refusal> {
        let (low, high) = if to.z < from.z - SAME {
            (to, from)
        } else {
            (from, to)
        };
        let offset = high - low;
        let is_level = offset.z <= self.measures.riser;
        let platform = if is_level {
            None
        } else {
            self.platform_toward(low, high)
        };

        // The last flight meets the side of the platform that faces the foot of the stairs.
        let gap_to = |axis: usize| {
            let heading = Heading::along(axis, offset);
            let end = platform.map_or(high[axis], |it| heading.near_side(it));
            (end - low[axis]) * heading.sign
        };
        let last_axis = if gap_to(1) > gap_to(0) { 1 } else { 0 };
        let heading = Heading::along(last_axis, offset);
        let end = match platform {
            Some(platform) => heading.near_side(platform),
            None => snap(high[last_axis], grid.max(FINE)),
        };
        let run = ((end - low[last_axis]) * heading.sign).max(0.0);

        let easy_tread = EASY_TREAD * self.measures.tread;
        let risers = if is_level {
            (run / easy_tread).round().max(1.0) as usize
        } else {
            (offset.z / self.measures.riser - 1e-3).ceil() as usize
        };
        let rise = if is_level {
            risers as f32 * self.measures.easy_riser
        } else {
            offset.z
        };
        if risers > MAX_STEPS {
            refuse!(
                "stairs {} high would need more than {MAX_STEPS} steps",
                shortest(tidy(rise))
            );
        }
        // A platform is the last step itself.
        let count = risers - usize::from(platform.is_some());

        let lane = self.lane(Bounds::between(low, low), 1 - last_axis, high, grid);
        let lane = platform.map_or(lane, |platform| slid_within(lane, platform, 1 - last_axis));
        let is_turning = !is_level && offset[1 - last_axis].abs() > self.measures.passage_width;
        let footprints = if is_turning {
            self.two_flights(low, lane, heading, end, count, grid)
        } else {
            flight(lane, heading, end, self.tread_for(run, count), count)
        };

        let mut works = Works::on(self);
        for (index, footprint) in footprints.into_iter().enumerate() {
            let is_last = index + 1 == risers;
            let height = rise * (index + 1) as f32 / risers as f32;
            let height = if is_last { height } else { snap(height, FINE) };
            works.add([spanning(footprint, 2, low.z, low.z + height)], Part::Step);
        }
        Ok(works.finish()?.grouped("Stairs"))
    }

    /// The first solid on the way from `low` to `high` that has its top at the height of `high`.
    fn platform_toward(&self, low: Vec3, high: Vec3) -> Option<Bounds> {
        let under_high = self.touching(Bounds::centred(high, Vec3::splat(FINE)));
        let mut tops = under_high.iter().map(|it| it.bounds);
        let mut platform = tops.find(|it| is_same(it.max.z, high.z))?;

        // A platform may be several boxes.
        const SAMPLES: u16 = 64;
        for sample in 1..SAMPLES {
            let point = high.lerp(low.with_z(high.z), f32::from(sample) / f32::from(SAMPLES));
            let under = self.touching(Bounds::centred(point, Vec3::splat(SAME)));
            match under.iter().find(|it| is_same(it.bounds.max.z, high.z)) {
                Some(next) => platform = next.bounds,
                None => break,
            }
        }
        Some(platform)
    }

    /// `bounds` with the width of stairs along `axis`, about `middle`.
    fn lane(&self, bounds: Bounds, axis: usize, middle: Vec3, grid: f32) -> Bounds {
        let width = self.measures.passage_width;
        let side = snap(middle[axis] - width / 2.0, grid.max(FINE));
        spanning(bounds, axis, side, side + width)
    }

    /// If the run is too short, the stairs begin behind where the drag did.
    fn tread_for(&self, run: f32, count: usize) -> f32 {
        let least = self.measures.tread;
        snap(run / count.max(1) as f32, 0.25).clamp(least, MAX_TREAD * least)
    }

    /// The footprints of a flight toward `lane`, a landing in it, and a flight along it to `end`.
    fn two_flights(
        &self,
        low: Vec3,
        lane: Bounds,
        heading: Heading,
        end: f32,
        count: usize,
        grid: f32,
    ) -> Vec<Bounds> {
        let width = self.measures.passage_width;
        let wanted_landing = self.lane(lane, heading.axis, low, grid);
        let first_heading = Heading::along(1 - heading.axis, lane.centre() - low);
        let first_end = first_heading.near_side(lane);
        let first_run = ((first_end - low[first_heading.axis]) * first_heading.sign).max(0.0);
        let second_run = ((end - heading.far_side(wanted_landing)) * heading.sign).max(0.0);

        let treads = count.saturating_sub(1);
        let tread = self.tread_for(first_run + second_run, treads);
        let second_count = ((second_run / tread).round() as usize).min(treads);
        let landing_end = end - heading.sign * tread * second_count as f32;
        let landing = spanning(
            lane,
            heading.axis,
            landing_end - heading.sign * width,
            landing_end,
        );

        let mut footprints = flight(
            landing,
            first_heading,
            first_end,
            tread,
            treads - second_count,
        );
        footprints.push(landing);
        footprints.extend(flight(lane, heading, end, tread, second_count));
        footprints
    }
}
