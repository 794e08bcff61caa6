//! The search over places and flags together. A state is an area of the chart in one situation.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::rehearsal::{Carry, Rehearsal, Upshot};
use super::role::Fact;
use crate::base::Refusal;
use crate::base::job::Progress;
use crate::play::walk::{Chart, End};

pub(super) const MAX_SITUATIONS: usize = 50_000;
pub(super) const MAX_STATES: usize = 1_000_000;
/// Setting something off counts as a walk of this length, so that a plan does no more than it must.
const COST_OF_A_CHANGE: f32 = 10.0;

pub(super) struct State {
    pub situation: usize,
    pub area: usize,
    /// The last edge of the best way here.
    pub edge: Option<usize>,
    /// All the edges that lead here.
    pub sources: SmallVec<[u32; 2]>,
    /// The player can take the portal onward from here.
    pub finishes: bool,
    /// The player can get to some other world from here.
    pub leaves: bool,
    /// Of the best way, in straight lines.
    pub cost: f32,
    /// Where that way comes in.
    entrance: Vec3,
    is_expanded: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: usize,
    pub to: usize,
    /// If it ends at a goal, the player sets that off.
    pub passage: usize,
    pub actor: Option<usize>,
    /// Where a teleport puts the player.
    pub landing: Option<usize>,
}

/// The nearest way to a goal.
#[derive(Clone, Copy)]
pub(super) struct Approach {
    pub state: usize,
    pub passage: usize,
    pub cost: f32,
}

#[derive(Default)]
pub(super) struct States {
    /// The first is that on arriving.
    pub all: Vec<State>,
    pub edges: Vec<Edge>,
    /// By cause.
    pub approaches: Vec<Option<Approach>>,
    /// The passages down which the player can fall off the world.
    pub falls: FxHashSet<usize>,
    pub is_outgrown: bool,
    /// Of the objective that was asked about.
    pub best_progress: i32,
    by_key: FxHashMap<(usize, usize), usize>,
}

/// An objective that a search heads for, and stops at.
pub(super) struct Quest {
    pub objective: Fact,
    pub count: i32,
}

struct Explorer<'r, 'a> {
    states: States,
    rehearsal: &'r mut Rehearsal<'a>,
    quest: Option<&'r Quest>,
    /// The most progress goes first, and then the least cost.
    open: BinaryHeap<(i32, Reverse<u32>, usize)>,
}

impl States {
    pub fn explore(
        rehearsal: &mut Rehearsal<'_>,
        quest: Option<&Quest>,
        progress: &Progress,
    ) -> Result<Self, Refusal> {
        let stage = rehearsal.stage;
        let mut explorer = Explorer {
            states: Self {
                approaches: vec![None; stage.cast.causes.len()],
                ..Self::default()
            },
            rehearsal,
            quest,
            open: BinaryHeap::new(),
        };
        let start = explorer.state_for(0, stage.chart.area_of(Chart::START));
        explorer.improve(start, 0.0, stage.chart.feet(Chart::START), None);

        while let Some((quest_progress, _, state)) = explorer.open.pop() {
            progress.go_on()?;
            let states = &mut explorer.states;
            states.best_progress = states.best_progress.max(quest_progress);
            if quest.is_some_and(|quest| quest_progress >= quest.count) {
                break;
            }
            if states.all.len() > MAX_STATES
                || explorer.rehearsal.situation_count() > MAX_SITUATIONS
            {
                states.is_outgrown = true;
                break;
            }
            explorer.expand(state);
        }
        Ok(explorer.states)
    }

    /// By state, whether one that `is_wanted` can be reached from it.
    pub fn leading_to(&self, is_wanted: impl Fn(&State) -> bool) -> Vec<bool> {
        let mut leads_there: Vec<bool> = self.all.iter().map(is_wanted).collect();
        let mut open: Vec<usize> = (0..self.all.len()).filter(|&it| leads_there[it]).collect();
        while let Some(state) = open.pop() {
            for source in self.sources_of(state) {
                if !leads_there[source] {
                    leads_there[source] = true;
                    open.push(source);
                }
            }
        }
        leads_there
    }

    /// By state, whether the place of arrival or another world can be reached from it.
    pub fn with_a_way_out(&self, chart: &Chart<'_>) -> Vec<bool> {
        self.leading_to(|state| state.leaves || chart.is_home(state.area))
    }

    /// By area, whether it has a way out in some situation.
    pub fn safe_areas(&self, chart: &Chart<'_>) -> Vec<bool> {
        let has_a_way_out = self.with_a_way_out(chart);
        self.by_area(chart, |state| has_a_way_out[state])
    }

    /// The areas from which the player can get to this state and change nothing.
    pub fn areas_before(&self, state: usize) -> FxHashSet<usize> {
        let situation = self.all[state].situation;
        let mut areas = FxHashSet::default();
        let mut open = vec![state];
        while let Some(state) = open.pop() {
            if self.all[state].situation == situation && areas.insert(self.all[state].area) {
                open.extend(self.sources_of(state));
            }
        }
        areas
    }

    fn sources_of(&self, state: usize) -> impl Iterator<Item = usize> {
        let edges = self.all[state].sources.iter();
        edges.map(|&edge| self.edges[edge as usize].from)
    }

    /// By area, whether it holds a state for which `is_counted` does.
    pub fn by_area(&self, chart: &Chart<'_>, is_counted: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut areas = vec![false; chart.areas.len()];
        for (index, state) in self.all.iter().enumerate() {
            areas[state.area] |= is_counted(index);
        }
        areas
    }

    /// The edges of the best way to a state, in order.
    pub fn way_to(&self, state: usize) -> Vec<usize> {
        let earlier = |&edge: &usize| self.all[self.edges[edge].from].edge;
        let mut edges: Vec<usize> = std::iter::successors(self.all[state].edge, earlier).collect();
        edges.reverse();
        edges
    }

    pub fn is_a_change(&self, edge: Edge) -> bool {
        self.all[edge.from].situation != self.all[edge.to].situation
    }
}

impl Explorer<'_, '_> {
    fn state_for(&mut self, situation: usize, area: usize) -> usize {
        let States { all, by_key, .. } = &mut self.states;
        *by_key.entry((situation, area)).or_insert_with(|| {
            all.push(State {
                situation,
                area,
                edge: None,
                sources: SmallVec::new(),
                finishes: false,
                leaves: false,
                cost: f32::MAX,
                entrance: Vec3::ZERO,
                is_expanded: false,
            });
            all.len() - 1
        })
    }

    fn improve(&mut self, index: usize, cost: f32, entrance: Vec3, edge: Option<usize>) {
        let state = &mut self.states.all[index];
        if state.is_expanded || state.cost <= cost {
            return;
        }
        state.cost = cost;
        state.entrance = entrance;
        state.edge = edge;

        let progress_of = |quest: &Quest| self.rehearsal.value(state.situation, &quest.objective);
        let progress = self.quest.map_or(0, progress_of);
        self.open.push((progress, Reverse(cost as u32), index));
    }

    fn expand(&mut self, state: usize) {
        if self.states.all[state].is_expanded {
            return;
        }
        self.states.all[state].is_expanded = true;

        let chart = self.rehearsal.stage.chart;
        let State {
            situation, area, ..
        } = self.states.all[state];
        let inside = &chart.areas[area].inside;
        for &index in &chart.areas[area].passages {
            let passage = &chart.passages[index];
            if matches!(passage.end, End::Goal(cause) if self.is_done_with(cause)) {
                continue;
            }
            let upshot = self.rehearsal.cross(situation, inside, &passage.crossings);
            match passage.end {
                // The passage that makes the whole move has the same teleport.
                End::Goal(_) if upshot.carry.is_some() => {}
                End::Goal(cause) => self.touch(state, index, cause),
                End::Place(place) => self.follow(state, index, upshot, Some(place)),
                End::Away | End::Fall | End::Nowhere if upshot.carry.is_some() => {
                    self.follow(state, index, upshot, None);
                }
                End::Away => self.states.all[state].leaves = true,
                End::Fall => _ = self.states.falls.insert(index),
                End::Nowhere => {}
            }
        }
    }

    /// Whether the player may choose to set it off, or to leave it be.
    fn is_optional(&self, cause: usize) -> bool {
        let is_sensor = self.rehearsal.stage.sensors.binary_search(&cause).is_ok();
        self.rehearsal.first_alike[cause] == Some(cause) && !is_sensor
    }

    fn is_done_with(&self, cause: usize) -> bool {
        let leads_on = self.rehearsal.stage.cast.causes[cause].leads_on;
        self.states.approaches[cause].is_some() && !leads_on && !self.is_optional(cause)
    }

    fn cost_through(&self, state: usize, passage: usize) -> f32 {
        let chart = self.rehearsal.stage.chart;
        let state = &self.states.all[state];
        state.cost
            + state
                .entrance
                .distance(chart.feet(chart.passages[passage].from))
    }

    fn touch(&mut self, state: usize, passage: usize, cause: usize) {
        let stage = self.rehearsal.stage;
        let cost = self.cost_through(state, passage);
        let approach = &mut self.states.approaches[cause];
        if approach.is_none_or(|known| cost < known.cost) {
            *approach = Some(Approach {
                state,
                passage,
                cost,
            });
        }
        self.states.all[state].finishes |= stage.cast.causes[cause].leads_on;

        let touching = &stage.chart.passages[passage];
        if self.is_optional(cause) && touching.crossings.is_empty() {
            let State {
                situation, area, ..
            } = self.states.all[state];
            let inside = &stage.chart.areas[area].inside;
            let upshot = self.rehearsal.set_off(situation, inside, cause);
            self.follow(state, passage, upshot, Some(touching.from));
        }
    }

    /// `end` is the place that the player gets to unless a script moves them.
    fn follow(&mut self, from: usize, passage: usize, upshot: Upshot, end: Option<usize>) {
        let chart = self.rehearsal.stage.chart;
        let landing = match upshot.carry {
            Some(Carry::To(landing)) => Some(landing),
            Some(Carry::AnotherWorld) => return self.states.all[from].leaves = true,
            Some(Carry::Nowhere) => return,
            None => None,
        };
        let Some(place) = landing.map(|landing| chart.landings[landing]).or(end) else {
            return;
        };
        let to = self.state_for(upshot.situation, chart.area_of(place));
        if to == from {
            return;
        }

        let edge = Edge {
            from,
            to,
            passage,
            actor: upshot.actor,
            landing,
        };
        let mut cost = self.cost_through(from, passage);
        if self.states.is_a_change(edge) {
            cost += COST_OF_A_CHANGE;
        }
        let index = self.states.edges.len();
        self.states.edges.push(edge);
        self.states.all[to].sources.push(index as u32);
        self.improve(to, cost, chart.feet(place), Some(index));
    }
}
