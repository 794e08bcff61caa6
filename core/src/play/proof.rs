//! Shows that each mission can be finished, by finding a route and then playing it.

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::Vec3;
use rayon::prelude::*;

use super::portals::COOLDOWN_SECS;
use super::things::PICKUP_SIZE;
use super::walk::{Goal, Reach, Search, WayBack};
use super::{Input, Play, spelled};
use crate::base::job::Progress;
use crate::base::space::Bounds;
use crate::base::{FileId, ItemId, Refusal, Target};
use crate::campaign::{Campaign, structure};
use crate::format::Document;
use crate::format::ozls::def_key;
use crate::format::ozone::{Entry, Kind, line_key};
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
    let played = campaign.chain_from(campaign.first.unwrap_or(first));
    let done = AtomicUsize::new(0);
    let prove = |(place, &index): (usize, &usize)| {
        let mission = &campaign.missions[index];
        let before = place.checked_sub(1).map(|it| order[it]).or_else(|| {
            played
                .windows(2)
                .find(|pair| pair[1] == index)
                .map(|pair| pair[0])
        });
        let mut proof = Proof {
            name: mission.name.clone(),
            mission: mission.file,
            ..Proof::default()
        };
        proof.failure = proof
            .search(
                files,
                before.and_then(|before| campaign.missions[before].file),
                progress,
            )
            .err()
            .map(|it| it.0);
        progress
            .reach(done.fetch_add(1, Ordering::Relaxed) + 1, order.len())
            .map(|()| proof)
    };
    order.par_iter().enumerate().map(prove).collect()
}

/// A play that starts where the portal from the mission `before` lets out, or else at the world's start.
fn arrive(files: &Files, world: FileId, before: Option<FileId>) -> Result<Play, Refusal> {
    let name = files.require(world)?.title();
    let from = before.and_then(|mission| structure::world_of(files, mission));
    let portals = from
        .and_then(|from| files.get(from)?.world())
        .into_iter()
        .flat_map(|from| from.of_kind(Kind::Portal));
    let portal = portals
        .map(|entry| &entry.item)
        .find(|portal| portal.get(line_key::WORLD).as_deref() == Some(name));
    let eye = portal.and_then(|portal| portal.get(line_key::SPAWN));
    let mut play = Play::start(files, world, eye)?;
    play.is_peaceful = true;
    if let (Some(portal), Some(from), Some(eye)) = (portal, from, eye) {
        play.wait_for_portals();
        play.travel.back = portal.get(line_key::BIDIR).then(|| {
            (
                WayBack::at(eye),
                from,
                portal.location().unwrap_or_default(),
            )
        });
    }
    // It stands still until it has landed and portals work again.
    let is_settled = |play: &Play| {
        play.steps >= play.steps_in(COOLDOWN_SECS) && (play.body.is_grounded || play.body.is_held)
    };
    while play.ending.is_none()
        && play.travel.last.1 == 0
        && !is_settled(&play)
        && play.steps < play.steps_in(LONGEST_FALL_SECS)
    {
        play.step(files, Input::default());
    }
    Ok(play)
}

/// Plays the moves until they are over, or the play has ended, left the world or `is_done`.
fn replay(files: &Files, mut play: Play, reach: &Reach, is_done: impl Fn(&Play) -> bool) -> Play {
    for step in &reach.moves {
        for steps in 0.. {
            let Some(controls) = step.controls(&play.body, play.level().player, steps) else {
                break;
            };
            play.step(
                files,
                Input {
                    controls,
                    crouches: false,
                },
            );
            if play.ending.is_some() || play.travel.last.1 > 0 || is_done(&play) {
                return play;
            }
        }
    }
    play
}

fn goal_of(play: &Play, entry: &Entry) -> Option<Goal> {
    let item = &entry.item;
    let player = play.level().player;
    let is_wanted = || {
        play.objectives
            .iter()
            .any(|it| it.is_advanced_by(Kind::Npc, &item.get(line_key::TYPE).unwrap_or_default()))
    };
    match item.kind()? {
        Kind::Portal => Some(Goal::touching(item.bounds()?, player, true)),
        Kind::Trigger => Some(Goal {
            eye_in: item.bounds()?,
            is_exit: false,
        }),
        Kind::Pickup => Some(Goal::touching(
            Bounds::centred(item.location()?, PICKUP_SIZE),
            player,
            false,
        )),
        Kind::Npc if is_wanted() => Some(Goal {
            eye_in: Bounds::centred(item.location()?, NPC_REACH),
            is_exit: false,
        }),
        _ => None,
    }
}

fn described(document: &Document, entry: &Entry) -> String {
    format!(
        "{} on line {}",
        entry.item.title(),
        document.lines().line_of(entry.start)
    )
}

impl Proof {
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
        let document = files.require(world)?;
        let play = arrive(files, world, before)?;
        self.world = Some((world, document.revision()));
        let onward = mission.get(def_key::NEXT).map(|next| {
            def_named(files, DefType::Mission, next)
                .and_then(|it| it.get(def_key::WORLD))
                .ok_or(next)
        });
        let leads_on = |entry: &Entry| {
            entry.item.kind() == Some(Kind::Portal)
                && entry.item.get(line_key::WORLD).as_deref().map(Ok) == onward
        };
        let entries = document.world().map_or(&[][..], |world| world.entries());
        let has_finished = |play: &Play| {
            entries
                .iter()
                .any(|it| play.travel.last.0 == Some(Target::item(world, it.id)) && leads_on(it))
        };
        if play.travel.last.1 > 0 {
            return if has_finished(&play) {
                Ok(())
            } else {
                refuse!(
                    "the player is sent on to `{}` on arriving",
                    play.world_name(files)
                )
            };
        } else if let Some(ending) = play.ending {
            self.breaks_off = Some(play.visit.entered_as.feet);
            refuse!("{ending}");
        }

        let (targets, goals): (Vec<&Entry>, Vec<Goal>) = entries
            .iter()
            .filter_map(|entry| Some((entry, goal_of(&play, entry)?)))
            .unzip();
        let way_back = play.travel.back.map(|(way, ..)| way);
        let search = Search {
            level: play.level(),
            start: play.body,
            goals: &goals,
            way_back,
            is_hasty: false,
            most_places: MAX_PLACES,
        };
        let found = search.run(progress, |found| found.reached.iter().all(Option::is_some))?;
        let ways = || {
            targets
                .iter()
                .copied()
                .zip(&goals)
                .zip(&found.reached)
                .map(|((entry, goal), reach)| (entry, goal, reach.as_ref()))
        };
        for (entry, goal, reach) in ways().filter(|(_, goal, _)| !goal.is_exit) {
            let is_there = |play: &Play| goal.eye_in.contains(play.eye());
            match reach.filter(|reach| is_there(&replay(files, play.clone(), reach, is_there))) {
                Some(reach) => self.side_routes.push(reach.path.clone()),
                None => self.unreached.push((
                    entry.id,
                    format!("{} is out of reach", described(document, entry)),
                )),
            }
        }
        (self.places, self.cell) = (found.places.clone(), found.cell);

        let onward = match onward {
            None => return Ok(()),
            Some(Err(next)) => refuse!("its `next`, `{next}`, is no mission with a world"),
            Some(Ok(onward)) => onward,
        };
        let exits = || ways().filter(|(entry, ..)| leads_on(entry));
        let Some((portal, goal, reach)) =
            exits().min_by_key(|(.., reach)| reach.map_or(usize::MAX, |reach| reach.moves.len()))
        else {
            refuse!("its world has no portal to `{onward}`")
        };
        let Some(reach) = reach else {
            let gap = |feet: Vec3| {
                (feet + Vec3::Z * play.level().player.eye).distance(goal.eye_in.centre())
            };
            self.route = found.path_to_best(gap);
            let end = self.route.last().copied().unwrap_or(play.body.feet);
            let limit = if found.is_exhaustive {
                ""
            } else {
                ", in as much as was searched"
            };
            self.breaks_off = Some(end);
            refuse!(
                "no way leads from {} to {}{limit}; it breaks off at {}",
                spelled(play.body.feet),
                described(document, portal),
                spelled(end)
            );
        };
        self.route = reach.path.clone();
        let played = replay(files, play.clone(), reach, |_| false);
        if has_finished(&played) {
            return Ok(());
        }
        self.breaks_off = Some(played.body.feet).filter(|_| played.visit.file == world);
        let elsewhere = || {
            format!(
                "the player ends up at {} in `{}`",
                spelled(played.body.feet),
                played.world_name(files)
            )
        };
        refuse!(
            "when the route to {} is played, {}",
            described(document, portal),
            played.ending.clone().unwrap_or_else(elsewhere)
        )
    }
}
