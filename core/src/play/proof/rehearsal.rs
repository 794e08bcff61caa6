//! Runs a mission's scripts apart from any walk, on the few numbers that one slice depends on.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::cast::topics_of;
use super::role::Fact;
use super::slice::Slice;
use super::stage::Stage;
use crate::base::FileId;
use crate::format::ozls::Opcode;
use crate::format::ozone::Kind;
use crate::play::script::Instance;
use crate::play::walk::{Crossing, End};
use crate::play::{Objective, Play};

/// The progress of an objective that the mission does not list, until a script names it.
const UNLISTED: i32 = i32::MIN;
/// More from one statement at a time count as this many, or a trigger that always spawns would have no end.
const MAX_SPAWNED_ALIVE: i32 = 8;
/// A player who is teleported more often than this without a step never comes to rest.
const MAX_HOPS: usize = 8;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Variable {
    Fact(Fact),
    /// The variables of a def that keeps them, as an index into [`Rehearsal::instances`].
    Instance(FileId),
    /// How many are left of the causes that are like this one.
    Stock(usize),
}

/// Where a script sends the player.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Carry {
    /// The index of a landing.
    To(usize),
    AnotherWorld,
    /// The play cannot go on.
    Nowhere,
}

/// What comes of something that the player does.
#[derive(Clone, Copy)]
pub(super) struct Upshot {
    pub situation: usize,
    /// The first cause that changed something or moved the player.
    pub actor: Option<usize>,
    pub carry: Option<Carry>,
    /// How many crossings were made before the player was carried off.
    pub crossings: usize,
}

/// A situation while it changes.
struct Unfolding {
    values: Vec<i32>,
    actor: Option<usize>,
}

#[derive(Clone)]
struct Effect {
    /// Of the role's footprint.
    values: Vec<i32>,
    carry: Option<Carry>,
}

pub(super) struct Rehearsal<'a> {
    pub stage: Stage<'a>,
    /// By cause, the first that is interchangeable with it. `None` outside the slice.
    pub first_alike: Vec<Option<usize>>,
    variables: IndexSet<Variable, FxBuildHasher>,
    /// By role, the variables that one of its events may read or change.
    footprints: Vec<Vec<usize>>,
    /// Each has a value for each variable. The first is that on arriving.
    situations: IndexSet<Vec<i32>, FxBuildHasher>,
    /// By role, which of its topics, and the values of its footprint.
    effects: FxHashMap<(usize, usize, Vec<i32>), Effect>,
    instances: IndexMap<String, Option<Instance>>,
    scratch: Play,
}

impl<'a> Rehearsal<'a> {
    pub fn new(stage: Stage<'a>, slice: &Slice) -> Self {
        let mut scratch = stage.trial.play.clone();
        scratch.visit.npcs.clear();
        let mut rehearsal = Self {
            stage,
            first_alike: first_alike(stage, slice),
            variables: IndexSet::default(),
            footprints: Vec::new(),
            situations: IndexSet::default(),
            effects: FxHashMap::default(),
            instances: IndexMap::new(),
            scratch,
        };
        rehearsal.declare_variables(slice);
        for role in 0..stage.cast.roles.len() {
            let footprint = rehearsal.footprint(role);
            rehearsal.footprints.push(footprint);
        }

        let all = 0..rehearsal.variables.len();
        let mut values: Vec<i32> = all.map(|it| rehearsal.read(it).unwrap_or(0)).collect();
        for (index, cause) in stage.cast.causes.iter().enumerate() {
            if let Some(stock) = rehearsal.stock_of(index) {
                values[stock] += i32::from(cause.is_present);
            }
        }
        rehearsal.situations.insert(values);
        rehearsal
    }

    fn declare_variables(&mut self, slice: &Slice) {
        let cast = self.stage.cast;
        let facts = slice.facts.iter().cloned();
        let numbers = facts.filter(|fact| !matches!(fact, Fact::Spawned(_)));
        self.variables.extend(numbers.map(Variable::Fact));

        for (role, &is_kept) in cast.roles.iter().zip(&slice.has_role) {
            if is_kept && let Some(file) = role.live_def {
                self.variables.insert(Variable::Instance(file));
            }
        }
        for (cause, first) in cast.causes.iter().zip(&self.first_alike) {
            if let Some(first) = *first
                && (cause.is_single_use || !cause.is_present)
            {
                self.variables.insert(Variable::Stock(first));
            }
        }
    }

    /// A change of an objective runs that objective's script too.
    fn footprint(&self, role: usize) -> Vec<usize> {
        let cast = self.stage.cast;
        let mut touched = Vec::new();
        let mut seen = BTreeSet::new();
        let mut open = vec![role];
        while let Some(index) = open.pop() {
            if !seen.insert(index) {
                continue;
            }
            let role = &cast.roles[index];
            let facts = role.reads.union(&role.writes);
            touched.extend(facts.cloned().map(Variable::Fact));
            touched.extend(role.live_def.map(Variable::Instance));
            for (opcode, arguments) in &role.spawns {
                let site = cast.spawn_site(*opcode, arguments.clone());
                touched.extend(site.map(Variable::Stock));
            }
            let objectives = role.writes.iter().filter_map(Fact::objective);
            open.extend(objectives.filter_map(|name| cast.role_of_objective(name)));
        }

        let index_of = |variable| self.variables.get_index_of(variable);
        let indexes: BTreeSet<usize> = touched.iter().filter_map(index_of).collect();
        indexes.into_iter().collect()
    }

    fn stock_of(&self, cause: usize) -> Option<usize> {
        let stock = Variable::Stock(self.first_alike[cause]?);
        self.variables.get_index_of(&stock)
    }

    pub fn situation_count(&self) -> usize {
        self.situations.len()
    }

    /// A flag's value, or an objective's progress.
    pub fn value(&self, situation: usize, fact: &Fact) -> i32 {
        let index = self.variables.get_index_of(&Variable::Fact(fact.clone()));
        let value = index.map(|index| self.situations[situation][index]);
        value.filter(|&value| value != UNLISTED).unwrap_or(0)
    }

    /// Makes the crossings of one move, from inside these sensors, until a script moves the player.
    pub fn cross(&mut self, situation: usize, inside: &[usize], crossings: &[Crossing]) -> Upshot {
        let mut unfolding = self.unfold(situation);
        let mut carry = None;
        let mut made = 0;
        for crossing in crossings {
            if carry.is_some() && !crossing.is_with_last {
                break;
            }
            carry = self.sense(&mut unfolding, *crossing).or(carry);
            made += 1;
        }

        if carry.is_some() {
            let mut inside = inside.to_vec();
            for crossing in &crossings[..made] {
                inside.retain(|&sensor| sensor != crossing.sensor);
                inside.extend(crossing.is_entry.then_some(crossing.sensor));
            }
            carry = self.land(&mut unfolding, &inside, carry);
        }
        self.settle(situation, unfolding, carry, made)
    }

    /// Sets off a cause that is no sensor, from inside these sensors.
    pub fn set_off(&mut self, situation: usize, inside: &[usize], cause: usize) -> Upshot {
        let mut unfolding = self.unfold(situation);
        let carry = self.enter(&mut unfolding, cause);
        let carry = self.leave(&mut unfolding, cause).or(carry);
        let carry = self.land(&mut unfolding, inside, carry);
        self.settle(situation, unfolding, carry, 0)
    }

    fn unfold(&self, situation: usize) -> Unfolding {
        Unfolding {
            values: self.situations[situation].clone(),
            actor: None,
        }
    }

    fn settle(
        &mut self,
        before: usize,
        unfolding: Unfolding,
        carry: Option<Carry>,
        crossings: usize,
    ) -> Upshot {
        let situation = match unfolding.actor {
            Some(_) => self.situations.insert_full(unfolding.values).0,
            None => before,
        };
        Upshot {
            situation,
            actor: unfolding.actor,
            carry,
            crossings,
        }
    }

    /// A teleport leaves some sensors and enters others, whose scripts may teleport again.
    fn land(
        &mut self,
        unfolding: &mut Unfolding,
        inside: &[usize],
        mut carry: Option<Carry>,
    ) -> Option<Carry> {
        let chart = self.stage.chart;
        let mut before = inside;
        for _ in 0..MAX_HOPS {
            let Some(Carry::To(landing)) = carry else {
                return carry;
            };
            let after = &chart.areas[chart.landing_area(landing)].inside;
            let mut onward = None;
            for crossing in Crossing::between(before, after) {
                onward = self.sense(unfolding, crossing).or(onward);
            }
            if onward.is_none() {
                return carry;
            }
            carry = onward;
            before = after;
        }
        Some(Carry::Nowhere)
    }

    fn sense(&mut self, unfolding: &mut Unfolding, crossing: Crossing) -> Option<Carry> {
        let cause = self.stage.sensors[crossing.sensor];
        if crossing.is_entry {
            self.enter(unfolding, cause)
        } else {
            self.leave(unfolding, cause)
        }
    }

    fn enter(&mut self, unfolding: &mut Unfolding, cause: usize) -> Option<Carry> {
        if let Some(stock) = self.stock_of(cause) {
            if unfolding.values[stock] == 0 {
                return None;
            }
            if self.stage.cast.causes[cause].is_single_use {
                unfolding.values[stock] -= 1;
                unfolding.actor.get_or_insert(cause);
            }
        }
        self.send(unfolding, cause, 0)
    }

    fn leave(&mut self, unfolding: &mut Unfolding, cause: usize) -> Option<Carry> {
        if !self.stage.cast.role(cause).acts_on_exit {
            return None;
        }
        self.send(unfolding, cause, 1)
    }

    /// `topic` is an index into the topics of the cause's kind.
    fn send(&mut self, unfolding: &mut Unfolding, cause: usize, topic: usize) -> Option<Carry> {
        let role = self.stage.cast.causes[cause].role;
        let footprint = self.footprints[role].iter();
        let key = (
            role,
            topic,
            footprint.map(|&it| unfolding.values[it]).collect(),
        );
        if !self.effects.contains_key(&key) {
            let effect = self.run(cause, topic, &key.2);
            self.effects.insert(key.clone(), effect);
        }

        let effect = &self.effects[&key];
        if effect.values != key.2 || effect.carry.is_some() {
            unfolding.actor.get_or_insert(cause);
        }
        for (&variable, &value) in self.footprints[role].iter().zip(&effect.values) {
            unfolding.values[variable] = value;
        }
        effect.carry
    }

    /// Has the playtest's own interpreter deliver the event.
    fn run(&mut self, cause: usize, topic: usize, before: &[i32]) -> Effect {
        let Stage { trial, cast, .. } = self.stage;
        let kind = cast.causes[cause].kind;
        let footprint = self.footprints[cast.causes[cause].role].clone();
        self.reset_scratch();
        for (&variable, &value) in footprint.iter().zip(before) {
            self.write(variable, value);
        }

        let name = &cast.role(cause).name;
        self.scratch.emit(topics_of(kind)[topic], name, None);
        if kind == Kind::Npc || kind == Kind::Pickup {
            self.scratch.count(kind, name);
        }
        self.scratch.dispatch(trial.files);

        let mut effect = Effect {
            values: Vec::new(),
            carry: None,
        };
        for (&variable, &value) in footprint.iter().zip(before) {
            effect.values.push(self.read(variable).unwrap_or(value));
        }
        for (opcode, arguments) in self.scratch.held_effects.take().unwrap_or_default() {
            if opcode == Opcode::Teleport {
                effect.carry = cast.landings.get_index_of(&arguments).map(Carry::To);
            } else if opcode == Opcode::ChangeWorld {
                effect.carry = Some(Carry::AnotherWorld);
            } else if let Some(site) = cast.spawn_site(opcode, arguments)
                && let Some(stock) = self.stock_of(site)
                && let Ok(index) = footprint.binary_search(&stock)
            {
                effect.values[index] = MAX_SPAWNED_ALIVE.min(effect.values[index] + 1);
            }
        }
        if self.scratch.ending.is_some() {
            effect.carry = Some(Carry::Nowhere);
        }
        effect
    }

    fn reset_scratch(&mut self) {
        let arrived = &self.stage.trial.play;
        let scratch = &mut self.scratch;
        scratch.memory.clone_from(&arrived.memory);
        scratch.objectives.clone_from(&arrived.objectives);
        scratch.deaths = arrived.deaths;
        scratch.ending = None;
        scratch.log.clear();
        scratch.messages.clear();
        scratch.held_effects = Some(Vec::new());
    }

    /// `None` for a stock, of which a play knows nothing.
    fn read(&mut self, variable: usize) -> Option<i32> {
        let Play {
            memory, objectives, ..
        } = &self.scratch;
        match &self.variables[variable] {
            Variable::Fact(Fact::Flag(name)) => {
                Some(memory.world_flags.get(name).map_or(0, |&it| it as i32))
            }
            Variable::Fact(Fact::Objective(name)) => {
                let objective = objectives.iter().find(|it| it.id == *name);
                Some(objective.map_or(UNLISTED, |it| it.progress))
            }
            Variable::Fact(Fact::Stat(name)) => Some(memory.stat(name).to_bits().cast_signed()),
            Variable::Instance(file) => {
                let instance = memory.live.get(file).cloned();
                let (index, _) = self
                    .instances
                    .insert_full(format!("{instance:?}"), instance);
                Some(index as i32)
            }
            Variable::Fact(Fact::Spawned(_)) | Variable::Stock(_) => None,
        }
    }

    fn write(&mut self, variable: usize, value: i32) {
        let Play {
            memory, objectives, ..
        } = &mut self.scratch;
        match &self.variables[variable] {
            Variable::Fact(Fact::Flag(name)) => {
                memory.world_flags.insert(name.clone(), value as f32);
            }
            Variable::Fact(Fact::Objective(name)) => {
                objectives.retain(|it| it.id != *name);
                if value != UNLISTED {
                    let mut objective = Objective::named(self.stage.trial.files, name);
                    objective.progress = value;
                    objectives.push(objective);
                }
            }
            Variable::Fact(Fact::Stat(name)) => {
                memory
                    .stats
                    .insert(name, f32::from_bits(value.cast_unsigned()));
            }
            Variable::Instance(file) => {
                if let Some(instance) = &self.instances[value as usize] {
                    memory.live.insert(*file, instance.clone());
                }
            }
            Variable::Fact(Fact::Spawned(_)) | Variable::Stock(_) => {}
        }
    }
}

/// Twenty alike NPCs in one area then make 21 situations, and not a million.
fn first_alike(stage: Stage<'_>, slice: &Slice) -> Vec<Option<usize>> {
    let Stage { cast, chart, .. } = stage;
    let mut areas_of = vec![BTreeSet::new(); cast.causes.len()];
    for passage in chart.passages.iter().filter(|it| it.crossings.is_empty()) {
        if let End::Goal(cause) = passage.end {
            areas_of[cause].insert(chart.area_of(passage.from));
        }
    }

    let mut firsts = FxHashMap::default();
    let mut first_alike = Vec::new();
    for (index, (cause, areas)) in cast.causes.iter().zip(areas_of).enumerate() {
        let is_unique = !cause.is_present || stage.sensors.binary_search(&index).is_ok();
        let first = if is_unique {
            index
        } else {
            let likeness = (cause.role, cause.is_single_use, areas);
            *firsts.entry(likeness).or_insert(index)
        };
        first_alike.push(slice.has_cause(cast, index).then_some(first));
    }
    first_alike
}
