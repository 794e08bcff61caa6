//! Shows that each mission can be finished, by finding a route and then playing it.

mod trial;
mod warps;

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::Vec3;
use rayon::prelude::*;

use super::Play;
use super::things::PICKUP_SIZE;
use super::walk::{Exploration, Goal, Reach, Search, Trap};
use crate::base::job::Progress;
use crate::base::number::spelled;
use crate::base::space::Bounds;
use crate::base::{FileId, ItemId, Refusal, Target};
use crate::campaign::{Campaign, structure};
use crate::format::ozone::{Entry, Item, Kind, line_key};
use crate::project::Files;
use crate::project::lookup::{def_of, mission_in};
use crate::refuse;
use trial::{Onward, Trial, arrive};

/// A square mile or so of floor.
const MAX_PLACES: usize = 4_000_000;
/// From how near an NPC counts as reached.
const NPC_REACH: Vec3 = Vec3::new(8.0, 8.0, 14.0);

#[derive(Clone, Debug, Default)]
pub struct Proof {
    pub name: String,
    pub mission: Option<FileId>,
    /// With the revision that was searched.
    pub world: Option<(FileId, u64)>,
    /// Why the mission cannot be finished.
    pub failure: Option<String>,
    /// Where that is.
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

/// Portals, triggers and pickups are goals, and so are the NPCs that an objective counts.
fn goal_of(play: &Play, item: &Item) -> Option<Goal> {
    let player = play.level().player;
    let kind = item.kind()?;
    let is_counted = || {
        let name = item.get(line_key::TYPE).unwrap_or_default();
        let mut objectives = play.objectives.iter();
        objectives.any(|it| it.is_advanced_by(Kind::Npc, &name))
    };
    let eye_in = |eye_in| Goal {
        eye_in,
        is_exit: false,
    };

    if kind == Kind::Portal {
        Some(Goal::touching(item.bounds()?, player, true))
    } else if kind == Kind::Trigger {
        Some(eye_in(item.bounds()?))
    } else if kind == Kind::Pickup {
        let bounds = Bounds::centred(item.location()?, PICKUP_SIZE);
        Some(Goal::touching(bounds, player, false))
    } else if kind == Kind::Npc && is_counted() {
        Some(eye_in(Bounds::centred(item.location()?, NPC_REACH)))
    } else {
        None
    }
}

/// A line that the search looked for a way to.
struct Destination<'a> {
    entry: &'a Entry,
    goal: Goal,
    reach: Option<&'a Reach>,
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

    fn explore(&mut self, trial: &Trial<'_>, progress: &Progress) -> Result<(), Refusal> {
        let play = &trial.play;
        let (entries, goals): (Vec<&Entry>, Vec<Goal>) = trial
            .entries()
            .iter()
            .filter_map(|entry| Some((entry, goal_of(play, &entry.item)?)))
            .unzip();
        let search = Search {
            level: play.level(),
            start: play.body,
            goals: &goals,
            way_back: play.travel.back.map(|back| back.way),
            is_hasty: false,
            most_places: MAX_PLACES,
        };
        let warps = warps::of(trial.files, play);
        let reaches_all = |found: &Exploration| found.reached.iter().all(Option::is_some);
        let found = search.run_with_warps(&warps, progress, reaches_all)?;
        self.traps = found.traps.clone();
        self.places = found.places.clone();
        self.cell = found.cell;

        let mut exits = Vec::new();
        for (index, entry) in entries.into_iter().enumerate() {
            let destination = Destination {
                entry,
                goal: goals[index],
                reach: found.reached[index].as_ref(),
            };
            if !destination.goal.is_exit {
                self.try_side_route(trial, &destination);
            } else if trial.leads_on(&entry.item) {
                exits.push(destination);
            }
        }

        let next_world = match trial.onward {
            Onward::Nowhere => return Ok(()),
            Onward::Broken(next) => refuse!("its `next`, `{next}`, is no mission with a world"),
            Onward::World(world) => world,
        };
        let move_count =
            |exit: &Destination<'_>| exit.reach.map_or(usize::MAX, |it| it.moves.len());
        let Some(exit) = exits.into_iter().min_by_key(move_count) else {
            refuse!("its world has no portal to `{next_world}`")
        };
        match exit.reach {
            Some(reach) => self.try_route(trial, exit.entry, reach),
            None => Err(self.break_off(trial, &exit, &found)),
        }
    }

    fn try_side_route(&mut self, trial: &Trial<'_>, destination: &Destination<'_>) {
        // A trigger's script may have moved the player on by the end of the step that reached it.
        let line = Target::item(trial.world, destination.entry.id);
        let is_there = |play: &Play| {
            destination.goal.eye_in.contains(play.eye()) || play.has_just_logged(line)
        };
        if let Some(reach) = destination.reach
            && is_there(&trial.replay(reach, is_there))
        {
            self.side_routes.push(reach.path.clone());
        } else {
            let message = format!("{} is out of reach", trial.described(destination.entry));
            self.unreached.push((destination.entry.id, message));
        }
    }

    /// Plays the route to the portal onward, with the triggers and scripts that the search leaves out.
    fn try_route(
        &mut self,
        trial: &Trial<'_>,
        portal: &Entry,
        reach: &Reach,
    ) -> Result<(), Refusal> {
        self.route = reach.path.clone();
        let played = trial.replay(reach, |_| false);
        if trial.is_finished_by(&played) {
            return Ok(());
        }

        if played.visit.file == trial.world {
            self.breaks_off = Some(played.body.feet);
        }
        let outcome = match &played.ending {
            Some(ending) => ending.clone(),
            None => format!(
                "the player ends up at {} in `{}`",
                spelled(played.body.feet),
                played.world_name(trial.files)
            ),
        };
        refuse!(
            "when the route to {} is played, {outcome}",
            trial.described(portal)
        )
    }

    /// Records the route that gets nearest to an exit that is out of reach, and returns the failure.
    fn break_off(
        &mut self,
        trial: &Trial<'_>,
        exit: &Destination<'_>,
        found: &Exploration,
    ) -> Refusal {
        let start = trial.play.body.feet;
        let eye_height = trial.play.level().player.eye;
        let gap = |feet: Vec3| (feet + Vec3::Z * eye_height).distance(exit.goal.eye_in.centre());
        self.route = found.path_to_best(gap);
        let end = self.route.last().copied().unwrap_or(start);
        self.breaks_off = Some(end);

        let limit = if found.is_exhaustive {
            ""
        } else {
            ", in as much as was searched"
        };
        Refusal(format!(
            "no way leads from {} to {}{limit}; it breaks off at {}",
            spelled(start),
            trial.described(exit.entry),
            spelled(end)
        ))
    }
}
