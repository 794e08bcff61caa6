//! Shows that each mission can be finished, by finding a route and then playing it.
//!
//! The world is charted once, as areas and passages. The scripts are rehearsed on that small graph, and
//! only the ways that are wanted become moves again.

mod cast;
mod dead_ends;
mod gates;
mod leg;
mod pacing;
mod pilot;
mod rehearsal;
mod role;
mod slice;
mod stage;
mod states;
mod trial;
mod verdict;
mod walk;

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::Vec3;
use rayon::prelude::*;

pub use pacing::{Beat, Pacing};
pub use walk::{Guide, Walk};

use super::walk::{CELLS, Chart, Goal, Search, Trap};
use crate::base::job::Progress;
use crate::base::{FileId, ItemId, Refusal, Target};
use crate::campaign::{Campaign, structure};
use crate::project::Files;
use crate::project::lookup::{def_of, mission_in};
use crate::refuse;
use cast::Cast;
use rehearsal::Rehearsal;
use slice::Slice;
use stage::Stage;
use states::States;
use trial::{Onward, Trial, arrive};
use verdict::Verdict;

/// A square mile or so of floor.
const MAX_PLACES: usize = 4_000_000;

#[derive(Clone, Debug, Default)]
pub struct Proof {
    pub name: String,
    pub mission: Option<FileId>,
    /// With the revision that was searched.
    pub world: Option<(FileId, u64)>,
    /// Why the mission cannot be finished, or why that is undecided.
    pub failure: Option<String>,
    /// The search could not tell, so the mission is neither proved nor broken.
    pub is_undecided: bool,
    /// Where the route breaks off.
    pub breaks_off: Option<Vec3>,
    /// Where the feet go, from the arrival to the portal onward or as near as they can get.
    pub route: Vec<Vec3>,
    /// The ways to triggers, pickups and objective targets.
    pub side_routes: Vec<Vec<Vec3>>,
    /// Those that cannot be reached, each with a message.
    pub unreached: Vec<(ItemId, String)>,
    /// Everywhere that can be stood on, and how far apart those places are.
    pub places: Vec<Vec3>,
    pub cell: f32,
    pub traps: Vec<Trap>,
    /// The route, to be played.
    pub walk: Option<Walk>,
    /// What must be done along it, in order.
    pub steps: Vec<Step>,
    /// `None` unless the route can be played to its end.
    pub pacing: Option<Pacing>,
    pub flaws: Vec<Flaw>,
}

#[derive(Clone, Debug)]
pub struct Step {
    /// As in "Collect Key".
    pub text: String,
    /// How many times in a row.
    pub times: usize,
    /// `None` for what a script spawns.
    pub line: Option<ItemId>,
    pub place: Vec3,
}

/// Something wrong with a mission's logic. It need not keep the mission from being finished.
#[derive(Clone, Debug)]
pub struct Flaw {
    pub kind: FlawKind,
    pub message: String,
    pub target: Option<Target>,
    pub place: Option<Vec3>,
    /// A walk that ends with the player stuck.
    pub walk: Option<Walk>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlawKind {
    /// A gate never opens.
    Locked,
    /// The player can do something after which there is no way on.
    Stuck,
    /// An objective cannot be completed, or the search could not tell.
    Objective,
}

impl FlawKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Locked => "locked",
            Self::Stuck => "stuck",
            Self::Objective => "objective",
        }
    }
}

/// The missions in play order, from the first or from the one that is named.
pub fn campaign(
    files: &Files,
    from: Option<&str>,
    progress: &Progress,
) -> Result<Vec<Proof>, Refusal> {
    let campaign = Campaign::of(files);
    let first = match from {
        Some(name) => campaign
            .missions
            .iter()
            .position(|mission| mission.name == name && mission.file.is_some()),
        None => campaign.first,
    };
    let Some(first) = first else {
        refuse!(
            "there is no mission {}",
            from.map_or("to play".to_owned(), |name| format!("`{name}`"))
        )
    };

    let order = campaign.chain_from(first);
    let whole_order = campaign.chain_from(campaign.first.unwrap_or(first));
    // The first mission to prove is arrived at as it would be in the whole campaign.
    let mission_before = |place: usize| {
        if place > 0 {
            return Some(order[place - 1]);
        }
        let pair = whole_order.windows(2).find(|pair| pair[1] == order[0])?;
        Some(pair[0])
    };

    let done = AtomicUsize::new(0);
    let prove = |(place, &index): (usize, &usize)| {
        let mission = &campaign.missions[index];
        let before = mission_before(place).and_then(|before| campaign.missions[before].file);
        let mut proof = Proof {
            name: mission.name.clone(),
            mission: mission.file,
            ..Proof::default()
        };
        if let Err(Refusal(failure)) = proof.search_mission(files, before, progress) {
            proof.failure = Some(failure);
        }

        let done_count = done.fetch_add(1, Ordering::Relaxed) + 1;
        progress.reach(done_count, order.len())?;
        Ok(proof)
    };
    // One mission to a task, since one world may take as long as all the others.
    let missions = order.par_iter().enumerate().with_max_len(1);
    missions.map(prove).collect()
}

/// The mission that is played in one world. A world with none is searched from its start, as the last would be.
pub fn world(files: &Files, world: FileId, progress: &Progress) -> Result<Proof, Refusal> {
    let name = files.require(world)?.title();
    let mission = mission_in(files, name);
    let mut proof = Proof {
        name: mission
            .and_then(|it| def_of(files, it))
            .map_or(name, |def| def.name())
            .to_owned(),
        mission,
        ..Proof::default()
    };

    let outcome = if mission.is_some() {
        let campaign = Campaign::of(files);
        let order = campaign
            .first
            .map(|first| campaign.chain_from(first))
            .unwrap_or_default();
        let file_of = |index: usize| campaign.missions[index].file;
        let pair = order.windows(2).find(|pair| file_of(pair[1]) == mission);
        proof.search_mission(files, pair.and_then(|pair| file_of(pair[0])), progress)
    } else {
        proof.search(files, world, Onward::Nowhere, None, progress)
    };
    progress.go_on()?;
    proof.failure = outcome.err().map(|refusal| refusal.0);
    Ok(proof)
}

impl Proof {
    /// Fills in the proof. The refusal says why the mission cannot be finished.
    fn search_mission(
        &mut self,
        files: &Files,
        before: Option<FileId>,
        progress: &Progress,
    ) -> Result<(), Refusal> {
        let Some((file, mission)) = self
            .mission
            .and_then(|file| Some((file, def_of(files, file)?)))
        else {
            refuse!("no file defines this mission")
        };
        let Some(world) = structure::world_of(files, file) else {
            refuse!("its world does not exist")
        };
        self.search(files, world, Onward::of(files, mission), before, progress)
    }

    fn search(
        &mut self,
        files: &Files,
        world: FileId,
        onward: Onward<'_>,
        before: Option<FileId>,
        progress: &Progress,
    ) -> Result<(), Refusal> {
        let trial = Trial {
            files,
            world,
            mission_before: before,
            document: files.require(world)?,
            onward,
            play: arrive(files, world, before)?,
        };
        self.world = Some((world, trial.document.revision()));

        let play = &trial.play;
        if play.has_travelled() {
            if trial.is_finished_by(play) {
                return Ok(());
            }
            refuse!(
                "the player is sent on to `{}` on arriving",
                play.world_name(files)
            );
        }
        if let Some(ending) = play.frozen_arrival(files).or(play.ending.clone()) {
            self.breaks_off = Some(play.visit.entered_as.feet);
            refuse!("{ending}");
        }
        self.explore(&trial, progress)
    }

    /// Tries again on the finer grid if anything was out of reach.
    fn explore(&mut self, trial: &Trial<'_>, progress: &Progress) -> Result<(), Refusal> {
        let cast = Cast::of(trial);
        let movement = Slice::of_movement(&cast, None);
        let sensors = stage::sensors_of(&cast, &movement);
        let wiring = stage::wiring(trial, &cast, &sensors);
        let goals: Vec<Goal> = cast.causes.iter().map(|cause| cause.goal).collect();
        let search = Search {
            level: trial.play.level(),
            start: trial.play.body,
            goals: &goals,
            way_back: trial.play.travel.back.map(|back| back.way),
            is_hasty: false,
            most_places: MAX_PLACES,
        };

        for cell in CELLS {
            let chart = Chart::of(&search, &wiring, cell, progress)?;
            let stage = Stage {
                trial,
                cast: &cast,
                sensors: &sensors,
                chart: &chart,
            };
            let mut rehearsal = Rehearsal::new(stage, &movement);
            let states = States::explore(&mut rehearsal, None, progress)?;

            let is_complete = chart.is_whole && !states.is_outgrown;
            let mut causes = cast.causes.iter().zip(&states.approaches);
            let misses_some = causes.any(|(cause, way)| cause.is_listed && way.is_none());
            if is_complete && misses_some && Some(&cell) != CELLS.last() {
                continue;
            }

            let mut verdict = Verdict {
                proof: self,
                stage,
                movement: &movement,
                states: &states,
                progress,
            };
            let outcome = verdict.give(&mut rehearsal);
            self.cell = cell;
            self.survey(chart, &states, is_complete);
            return outcome;
        }
        Ok(())
    }

    /// Notes where the player can stand, and where they are trapped.
    fn survey(&mut self, chart: Chart<'_>, states: &States, is_complete: bool) {
        let is_reached = states.by_area(&chart, |_| true);
        let reached = chart.places().filter(|&it| is_reached[chart.area_of(it)]);
        self.places = reached.map(|place| chart.feet(place)).collect();

        if is_complete {
            let is_safe = states.safe_areas(&chart);
            let mut falls: Vec<usize> = states.falls.iter().copied().collect();
            falls.sort_unstable();
            self.traps = chart.traps(&is_reached, &is_safe, &falls);
        }
    }
}
