//! Which cues come between two times. All arithmetic is in whole microseconds, so none is lost or repeated.

use std::ops::Range;

use super::sampler::micros_of;
use super::{ActionId, Phase, SampleError, Sampler};
use crate::format::monster::cue::Pass;
use crate::format::monster::{Cue, Monster, State};

/// One question gives at most so many.
pub(super) const MAX_CUE_EVENTS: usize = 100_000;

/// One time that a cue comes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CueEvent<'a> {
    pub cue: &'a Cue,
    /// Among the rig's cues.
    pub index: usize,
    /// From the start of the moveset or the state.
    pub micros: u64,
    pub action_id: Option<ActionId<'a>>,
}

impl Cue {
    /// How far into a phase or a pass it comes. A time of 1 is the last microsecond, not the next one's first.
    fn offset_in(&self, length_micros: u64) -> u64 {
        let offset = (self.time * length_micros as f64).round() as u64;
        offset.min(length_micros.saturating_sub(1))
    }
}

/// The counts `n` for which `first + n * period` is in the window.
fn repeats_in(window: &Range<u64>, first: u64, pass: Pass) -> Range<u64> {
    let count_before = |micros: u64| micros.saturating_sub(first).div_ceil(pass.micros);
    let most = if pass.repeats { u64::MAX } else { 1 };
    count_before(window.start)..count_before(window.end).min(most)
}

fn all_cues(monster: &Monster) -> Vec<usize> {
    (0..monster.rig.cues.len()).collect()
}

struct Search<'a, 'i> {
    monster: &'a Monster,
    /// The indexes of the cues that are looked for.
    among: &'i [usize],
    window: Range<u64>,
    found: Vec<CueEvent<'a>>,
}

impl<'a, 'i> Search<'a, 'i> {
    fn new(
        monster: &'a Monster,
        among: &'i [usize],
        from_secs: f64,
        to_secs: f64,
    ) -> Result<Self, SampleError> {
        Ok(Self {
            monster,
            among,
            window: micros_of(from_secs)?..micros_of(to_secs)?,
            found: Vec::new(),
        })
    }

    fn cues_in(&self, state: State, attack: Option<&str>) -> Vec<(usize, &'a Cue)> {
        let cues = self
            .among
            .iter()
            .map(|&index| (index, &self.monster.rig.cues[index]));
        cues.filter(|(_, cue)| cue.comes_in(state, attack))
            .collect()
    }

    fn add(
        &mut self,
        index: usize,
        micros: u64,
        action_id: Option<ActionId<'a>>,
    ) -> Result<(), SampleError> {
        if self.found.len() == MAX_CUE_EVENTS {
            return Err(SampleError::TooManyCues);
        }
        self.found.push(CueEvent {
            cue: &self.monster.rig.cues[index],
            index,
            micros,
            action_id,
        });
        Ok(())
    }

    /// One cue of a state, through one stay in that state.
    fn add_passes(&mut self, index: usize, stay: Range<u64>) -> Result<(), SampleError> {
        let cue = &self.monster.rig.cues[index];
        let pass = self.monster.pass_of(cue.state);
        let first = stay.start + cue.offset_in(pass.micros);
        let window = self.window.start..self.window.end.min(stay.end);
        for count in repeats_in(&window, first, pass) {
            self.add(index, first + count * pass.micros, None)?;
        }
        Ok(())
    }

    /// The cues of a state that begins at `start_micros` and never ends.
    fn add_state(&mut self, state: State, start_micros: u64) -> Result<(), SampleError> {
        for (index, _) in self.cues_in(state, None) {
            self.add_passes(index, start_micros..u64::MAX)?;
        }
        Ok(())
    }

    fn add_attack_phase(
        &mut self,
        sampler: &'a Sampler,
        phase: &Phase,
        step: usize,
    ) -> Result<(), SampleError> {
        let whole = sampler.pass();
        for (index, cue) in self.cues_in(phase.state, phase.attack_id.as_deref()) {
            let offset = cue.offset_in(phase.end_micros - phase.start_micros);
            // A last phase of no length starts where the moveset is already over.
            let first = (phase.start_micros + offset).min(whole.micros - 1);
            for cycle in repeats_in(&self.window, first, whole) {
                let action_id = ActionId {
                    moveset: sampler.id(),
                    cycle,
                    step,
                };
                self.add(index, first + cycle * whole.micros, Some(action_id))?;
            }
        }
        Ok(())
    }

    fn add_state_phase(&mut self, phase: &Phase, whole: Pass) -> Result<(), SampleError> {
        let first_cycle = self.window.start / whole.micros;
        let cycles = first_cycle..repeats_in(&self.window, 0, whole).end;
        for (index, cue) in self.cues_in(phase.state, None) {
            let offset = cue.offset_in(self.monster.pass_of(phase.state).micros);
            // The phase is over before this one is due, in every cycle.
            if phase.start_micros + offset >= phase.end_micros {
                continue;
            }
            for cycle in cycles.clone() {
                let start = cycle * whole.micros;
                self.add_passes(index, start + phase.start_micros..start + phase.end_micros)?;
            }
        }
        Ok(())
    }

    fn in_order(mut self) -> Vec<CueEvent<'a>> {
        self.found.sort_by_key(|event| (event.micros, event.index));
        self.found
    }
}

impl Sampler {
    /// The cues from `from_secs` up to but not at `to_secs`, in order. Questions that follow on each
    /// other therefore give each cue exactly once.
    pub fn cues_between<'a>(
        &'a self,
        monster: &'a Monster,
        from_secs: f64,
        to_secs: f64,
    ) -> Result<Vec<CueEvent<'a>>, SampleError> {
        self.cues_among(monster, &all_cues(monster), from_secs, to_secs)
    }

    /// The same for the cues at these indexes alone.
    pub(crate) fn cues_among<'a>(
        &'a self,
        monster: &'a Monster,
        among: &[usize],
        from_secs: f64,
        to_secs: f64,
    ) -> Result<Vec<CueEvent<'a>>, SampleError> {
        let mut search = Search::new(monster, among, from_secs, to_secs)?;
        let whole = self.pass();
        for phase in self.phases() {
            match phase.step.filter(|_| phase.attack_id.is_some()) {
                Some(step) => search.add_attack_phase(self, phase, step)?,
                None => search.add_state_phase(phase, whole)?,
            }
        }
        if !whole.repeats {
            search.add_state(State::Idle, whole.micros)?;
        }
        Ok(search.in_order())
    }

    /// The same for a state that no moveset drives, in the seconds since it began.
    pub fn state_cues_between(
        monster: &Monster,
        state: State,
        from_secs: f64,
        to_secs: f64,
    ) -> Result<Vec<CueEvent<'_>>, SampleError> {
        let among = all_cues(monster);
        let mut search = Search::new(monster, &among, from_secs, to_secs)?;
        search.add_state(state, 0)?;
        Ok(search.in_order())
    }
}
