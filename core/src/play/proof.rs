//! Shows that each mission can be finished, by finding a route and then playing it.

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::Vec3;
use rayon::prelude::*;

use super::portals::{COOLDOWN_SECS, Return};
use super::things::PICKUP_SIZE;
use super::walk::{Exploration, Goal, Reach, Search, WayBack};
use super::{Input, Play, spelled};
use crate::base::job::Progress;
use crate::base::space::Bounds;
use crate::base::{FileId, ItemId, Refusal, Target};
use crate::campaign::{Campaign, structure};
use crate::format::Document;
use crate::format::ozls::{Def, def_key};
use crate::format::ozone::{Entry, Item, Kind, line_key};
use crate::project::Files;
use crate::project::lookup::{def_named, def_of};
use crate::refuse;
use crate::schema::DefType;

/// A square mile or so of floor.
const MAX_PLACES: usize = 4_000_000;
/// From how near an NPC counts as reached.
const NPC_REACH: Vec3 = Vec3::new(8.0, 8.0, 14.0);
const LONGEST_FALL_SECS: f32 = 30.0;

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
        if let Err(Refusal(failure)) = proof.search(files, before, progress) {
            proof.failure = Some(failure);
        }

        let done_count = done.fetch_add(1, Ordering::Relaxed) + 1;
        progress.reach(done_count, order.len())?;
        Ok(proof)
    };
    order.par_iter().enumerate().map(prove).collect()
}

fn is_portal_to(item: &Item, world: &str) -> bool {
    item.kind() == Some(Kind::Portal) && item.get(line_key::WORLD).as_deref() == Some(world)
}

/// A play that starts where the portal from the mission `before` lets out, or else at the world's start.
fn arrive(files: &Files, world: FileId, before: Option<FileId>) -> Result<Play, Refusal> {
    let name = files.require(world)?.title();
    let from = before.and_then(|mission| structure::world_of(files, mission));
    let portal = from.and_then(|from| {
        let portals = files.get(from)?.world()?.of_kind(Kind::Portal);
        portals.map(|it| &it.item).find(|it| is_portal_to(it, name))
    });
    let eye = portal.and_then(|portal| portal.get(line_key::SPAWN));

    let mut play = Play::start(files, world, eye)?;
    play.is_peaceful = true;
    if let (Some(portal), Some(from), Some(eye)) = (portal, from, eye) {
        play.wait_for_portals();
        play.travel.back = portal.get(line_key::BIDIR).then(|| Return {
            way: WayBack::at(eye),
            world: from,
            eye: portal.location().unwrap_or_default(),
        });
    }

    // It stands still until it has landed and portals work again.
    let is_settled = |play: &Play| {
        play.steps >= play.steps_in(COOLDOWN_SECS) && (play.body.is_grounded || play.body.is_held)
    };
    while play.ending.is_none()
        && !play.has_travelled()
        && !is_settled(&play)
        && play.steps < play.steps_in(LONGEST_FALL_SECS)
    {
        play.step(files, Input::default());
    }
    Ok(play)
}

/// Plays the moves until they are over, or the play has ended, left the world or `is_done`.
fn replay(files: &Files, mut play: Play, reach: &Reach, is_done: impl Fn(&Play) -> bool) -> Play {
    for next_move in &reach.moves {
        for steps in 0.. {
            let Some(controls) = next_move.controls(&play.body, play.level().player, steps) else {
                break;
            };
            let input = Input {
                controls,
                crouches: false,
            };
            play.step(files, input);
            if play.ending.is_some() || play.has_travelled() || is_done(&play) {
                return play;
            }
        }
    }
    play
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

/// Where a mission leads.
#[derive(Clone, Copy)]
enum Onward<'a> {
    /// It is the last.
    Nowhere,
    /// To the world of this name.
    World(&'a str),
    /// Its `next` is this, which is no mission with a world.
    Broken(&'a str),
}

impl<'a> Onward<'a> {
    fn of(files: &'a Files, mission: &'a Def) -> Self {
        let Some(next) = mission.get(def_key::NEXT) else {
            return Self::Nowhere;
        };
        match def_named(files, DefType::Mission, next).and_then(|it| it.get(def_key::WORLD)) {
            Some(world) => Self::World(world),
            None => Self::Broken(next),
        }
    }
}

/// A mission, with the player just arrived in its world.
struct Trial<'a> {
    files: &'a Files,
    world: FileId,
    document: &'a Document,
    onward: Onward<'a>,
    play: Play,
}

impl<'a> Trial<'a> {
    fn entries(&self) -> &'a [Entry] {
        self.document.world().map_or(&[], |world| world.entries())
    }

    fn leads_on(&self, item: &Item) -> bool {
        matches!(self.onward, Onward::World(world) if is_portal_to(item, world))
    }

    /// Whether the last portal that `play` took is one that leads on.
    fn is_finished_by(&self, play: &Play) -> bool {
        self.entries().iter().any(|entry| {
            let was_taken = play.travel.last_portal == Some(Target::item(self.world, entry.id));
            was_taken && self.leads_on(&entry.item)
        })
    }

    fn replay(&self, reach: &Reach, is_done: impl Fn(&Play) -> bool) -> Play {
        replay(self.files, self.play.clone(), reach, is_done)
    }

    fn described(&self, entry: &Entry) -> String {
        let line = self.document.lines().line_of(entry.start);
        format!("{} on line {line}", entry.item.title())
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
    fn search(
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
        let trial = Trial {
            files,
            world,
            document: files.require(world)?,
            onward: Onward::of(files, mission),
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
        if let Some(ending) = &play.ending {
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
        let found = search.run(progress, |found| found.reached.iter().all(Option::is_some))?;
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
        let is_there = |play: &Play| destination.goal.eye_in.contains(play.eye());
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
