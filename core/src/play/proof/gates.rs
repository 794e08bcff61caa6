//! Why a script never lets the player through.

use super::role::Fact;
use super::slice::Slice;
use super::stage::Stage;
use super::states::States;
use crate::play::walk::End;

/// A role whose script stands between the player and areas that they never get to.
pub(super) struct Gate {
    role: usize,
    /// A line of it that the player gets to, unless it has none, like an objective.
    pub cause: Option<usize>,
    /// By cause, whether it lies behind.
    pub guards: Vec<bool>,
}

pub(super) struct Reason {
    pub text: String,
    /// The cause that the designer should look at.
    pub cause: Option<usize>,
    pub is_own_key: bool,
}

pub(super) fn closed_gates(stage: Stage<'_>, states: &States) -> Vec<Gate> {
    let cast = stage.cast;
    let is_reached = states.by_area(stage.chart, |_| true);
    let mut gates = Vec::new();
    for role in (0..cast.roles.len()).filter(|&it| cast.roles[it].moves_the_player) {
        let mut lines = (0..cast.causes.len()).filter(|&it| cast.causes[it].role == role);
        let has_lines = lines.clone().next().is_some();
        let cause = lines.find(|&it| states.approaches[it].is_some());
        if has_lines && cause.is_none() {
            continue;
        }

        let guards = causes_behind(stage, role, &is_reached);
        if guards.contains(&true) {
            gates.push(Gate {
                role,
                cause,
                guards,
            });
        }
    }
    gates
}

fn landing_areas(stage: Stage<'_>, role: usize) -> impl Iterator<Item = usize> {
    let teleports = stage.cast.roles[role].teleports.iter();
    let landings = teleports.filter_map(move |it| stage.cast.landings.get_index_of(it));
    landings.map(move |landing| stage.chart.landing_area(landing))
}

/// What the player could get to if this gate and all later ones were open.
fn causes_behind(stage: Stage<'_>, role: usize, is_reached: &[bool]) -> Vec<bool> {
    let Stage { cast, chart, .. } = stage;
    let role_of = |sensor: usize| cast.causes[stage.sensors[sensor]].role;
    let mut open: Vec<usize> = landing_areas(stage, role).collect();
    for passage in &chart.passages {
        let passes_it = passage
            .crossings
            .iter()
            .any(|it| role_of(it.sensor) == role);
        if let End::Place(place) = passage.end
            && passes_it
            && is_reached[chart.area_of(passage.from)]
        {
            open.push(chart.area_of(place));
        }
    }

    let mut is_seen = is_reached.to_vec();
    let mut guards = vec![false; cast.causes.len()];
    while let Some(area) = open.pop() {
        if is_seen[area] {
            continue;
        }
        is_seen[area] = true;
        for &passage in &chart.areas[area].passages {
            match chart.passages[passage].end {
                End::Place(place) => open.push(chart.area_of(place)),
                End::Goal(cause) => {
                    guards[cause] = true;
                    open.extend(landing_areas(stage, cast.causes[cause].role));
                }
                End::Away | End::Fall | End::Nowhere => {}
            }
        }
    }
    guards
}

impl Gate {
    fn described(&self, stage: Stage<'_>) -> String {
        match self.cause {
            Some(cause) => stage.cast.causes[cause].described.clone(),
            None => format!("the script of `{}`", stage.cast.roles[self.role].name),
        }
    }

    pub fn why_closed(&self, stage: Stage<'_>, states: &States, gates: &[Gate]) -> Reason {
        let cast = stage.cast;
        let gate = self.described(stage);
        let needs = Slice::behind(cast, vec![self.role], Vec::new());
        let is_missing_key = |&cause: &usize| {
            let is_a_key = needs.has_cause(cast, cause) && cast.causes[cause].role != self.role;
            is_a_key && states.approaches[cause].is_none()
        };
        let keys: Vec<usize> = (0..cast.causes.len()).filter(is_missing_key).collect();

        if let Some(&key) = keys.iter().find(|&&key| self.guards[key]) {
            let described = &cast.causes[key].described;
            return Reason {
                text: format!("{described} lies behind its own gate, {gate}"),
                cause: Some(key),
                is_own_key: true,
            };
        }

        let is_written = |fact: &Fact| cast.roles.iter().any(|role| role.writes.contains(fact));
        let arrived = &stage.trial.play.memory.world_flags;
        let unset_flag = needs.facts.iter().find_map(|fact| match fact {
            Fact::Flag(name) if !is_written(fact) && !arrived.contains_key(name) => Some(name),
            Fact::Flag(_) | Fact::Objective(_) | Fact::Stat(_) | Fact::Spawned(_) => None,
        });
        let text = if let Some(&key) = keys.first() {
            let whereabouts = match gates.iter().find(|other| other.guards[key]) {
                Some(other) => format!("lies behind {}", other.described(stage)),
                None => "is out of reach".to_owned(),
            };
            let described = &cast.causes[key].described;
            format!("{gate} needs {described}, which {whereabouts}")
        } else if let Some(flag) = unset_flag {
            format!("{gate} needs the flag `{flag}`, which nothing in this mission sets")
        } else {
            format!("{gate} never lets the player on, in whatever order things are done")
        };
        Reason {
            text,
            cause: keys.first().copied().or(self.cause),
            is_own_key: false,
        }
    }
}
