//! The paths that points of a monster take through an attack or a state.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;
use ozforge_core::monster::{
    Clip, Monster, MonsterRig, Reel, State, Strip, frames_before, frames_to_micros,
};

/// A longer strip gets a dot for only every second frame, or third, and so on.
const MAX_DOTS: u64 = 600;

/// A point that leaves a trail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tracer {
    Socket(usize),
    /// The far end of the limb with this index.
    Tip(usize),
    Joint(usize),
}

impl Tracer {
    /// Where it is in the rig's current pose.
    pub fn position(self, rig: &MonsterRig) -> Option<Vec3> {
        match self {
            Self::Socket(socket) => Some(rig.socket_matrix(socket)?.w_axis.truncate()),
            Self::Tip(limb) => Some(rig.tip_of(rig.limbs().get(limb)?)),
            Self::Joint(joint) => Some(rig.joint_matrices().get(joint)?.w_axis.truncate()),
        }
    }
}

/// Where a tracer is when a frame starts.
#[derive(Clone, Copy, Debug)]
pub struct Dot {
    pub position: Vec3,
    pub state: State,
}

/// Keeps each strip's trails until the monster, the clip or the tracers change.
#[derive(Default)]
pub struct Trails {
    source: Option<Source>,
    strips: Vec<Strip>,
    by_strip: HashMap<usize, Arc<[Vec<Dot>]>>,
}

struct Source {
    monster: Arc<Monster>,
    clip: Clip,
    tracers: Vec<Tracer>,
    frames_per_second: u32,
}

impl Trails {
    /// A trail for each tracer, through the attack or the state that plays at a time.
    pub fn at(
        &mut self,
        rig: &MonsterRig,
        reel: &Reel,
        tracers: &[Tracer],
        at_micros: u64,
        frames_per_second: u32,
    ) -> Arc<[Vec<Dot>]> {
        let is_current = self.source.as_ref().is_some_and(|it| {
            Arc::ptr_eq(&it.monster, rig.monster())
                && (it.clip, it.frames_per_second) == (reel.clip, frames_per_second)
                && it.tracers == tracers
        });
        if !is_current {
            self.source = Some(Source {
                monster: rig.monster().clone(),
                clip: reel.clip,
                tracers: tracers.to_vec(),
                frames_per_second,
            });
            self.strips = reel.strips(rig.monster());
            self.by_strip.clear();
        }

        let now = reel.within(at_micros) as f64 / 1e6;
        let index = self
            .strips
            .partition_point(|it| it.start_secs() <= now)
            .saturating_sub(1);
        let span = match self.strips.get(index) {
            Some(strip) => {
                [strip.start_secs(), strip.end_secs].map(|secs| (secs * 1e6).round() as u64)
            }
            None => [0, reel.length_micros()],
        };
        let trails = self.by_strip.entry(index);
        trails
            .or_insert_with(|| traced(rig, reel, tracers, span, frames_per_second))
            .clone()
    }
}

fn traced(
    rig: &MonsterRig,
    reel: &Reel,
    tracers: &[Tracer],
    [start, end]: [u64; 2],
    rate: u32,
) -> Arc<[Vec<Dot>]> {
    let first = frames_before(start, rate);
    let last = frames_before(end.saturating_sub(1), rate) + 1;
    let stride = last.saturating_sub(first).div_ceil(MAX_DOTS).max(1);

    let mut rig = rig.clone();
    let mut trails = vec![Vec::new(); tracers.len()];
    for frame in (first..=last).step_by(stride as usize) {
        // The very end already belongs to what follows.
        let micros = frames_to_micros(frame, rate)
            .min(end.saturating_sub(1))
            .max(start);
        reel.pose(&mut rig, micros);
        let state = reel.phase_at(micros).state;
        for (trail, tracer) in trails.iter_mut().zip(tracers) {
            trail.extend(
                tracer
                    .position(&rig)
                    .map(|position| Dot { position, state }),
            );
        }
    }
    trails.into()
}
