//! The things that a player can do too early, or at all, after which there is no way on.

use std::collections::HashSet;

use super::rehearsal::Rehearsal;
use super::role::Fact;
use super::slice::Slice;
use super::states::{Edge, States};
use crate::base::number::spelled;
use crate::format::ozone::Kind;

const MAX_LISTED: usize = 8;

pub(super) struct DeadEnd {
    pub edge: Edge,
    pub message: String,
}

/// `can_go_on` is by state, and `is_safe` by area. An area that is never safe is a trap, and not listed here.
pub(super) fn find(
    rehearsal: &Rehearsal<'_>,
    slice: &Slice,
    states: &States,
    can_go_on: &[bool],
    is_safe: &[bool],
) -> Vec<DeadEnd> {
    // By area, the first state in which all is well there.
    let mut good_states: Vec<Option<usize>> = vec![None; is_safe.len()];
    for (index, state) in states.all.iter().enumerate().rev() {
        if can_go_on[index] {
            good_states[state.area] = Some(index);
        }
    }

    let mut dead_ends = Vec::new();
    let mut blamed = HashSet::new();
    for &edge in &states.edges {
        let area = states.all[edge.to].area;
        let is_fatal = can_go_on[edge.from] && !can_go_on[edge.to];
        let is_the_logics_fault = states.is_a_change(edge) || good_states[area].is_some();
        if !is_fatal || !is_the_logics_fault || !is_safe[area] {
            continue;
        }

        // Many ways may lead over one ledge, so those count as one.
        if blamed.insert(edge.actor) {
            // A gate that has let the player through has also taken them out of this area.
            let goes_well = |other: &&Edge| other.actor == edge.actor && can_go_on[other.to];
            let after_going_well = || states.edges.iter().find(goes_well).map(|other| other.to);
            let good = good_states[area].or_else(after_going_well);
            let missing = good.and_then(|good| missing(rehearsal, slice, states, edge, good));
            let message = message(rehearsal, edge, missing);
            dead_ends.push(DeadEnd { edge, message });
        }
        if dead_ends.len() == MAX_LISTED {
            break;
        }
    }
    dead_ends
}

/// What has happened in the good state and not by the end of the edge, as the end of a sentence.
fn missing(
    rehearsal: &Rehearsal<'_>,
    slice: &Slice,
    states: &States,
    edge: Edge,
    good: usize,
) -> Option<String> {
    let actor = edge.actor.map(|cause| rehearsal.stage.cast.role(cause));
    let is_behind = |fact: &&Fact| {
        let value_in = |state: usize| rehearsal.value(states.all[state].situation, fact);
        let is_its_own = actor.is_some_and(|role| role.writes.contains(fact));
        !is_its_own && value_in(edge.to) < value_in(good)
    };
    let its_reads = actor.into_iter().flat_map(|role| &role.reads);
    its_reads
        .chain(&slice.facts)
        .filter(is_behind)
        .find_map(|fact| match fact {
            Fact::Flag(name) => Some(format!("`{name}` is set")),
            Fact::Objective(name) => Some(format!("`{name}` is complete")),
            Fact::Stat(_) | Fact::Spawned(_) => None,
        })
}

fn message(rehearsal: &Rehearsal<'_>, edge: Edge, missing: Option<String>) -> String {
    let stage = rehearsal.stage;
    let Some(cause) = edge.actor.map(|cause| &stage.cast.causes[cause]) else {
        let place = spelled(
            stage
                .chart
                .feet(stage.chart.passages[edge.passage].from)
                .round(),
        );
        return match missing {
            Some(missing) => format!("a player who goes on past {place} before {missing} is stuck"),
            None => format!("a player who goes on past {place} at the wrong time is stuck"),
        };
    };

    let described = &cause.described;
    match missing {
        Some(missing) if cause.kind == Kind::Trigger && cause.is_single_use => format!(
            "{described} fires only once, and can be spent before {missing}; the player is then stuck"
        ),
        Some(missing) => format!("a player who sets off {described} before {missing} is stuck"),
        None => format!("a player who sets off {described} can be left with no way on"),
    }
}
