//! A mission with the player just arrived in its world, in which routes are played.

use super::Walk;
use crate::base::{FileId, Refusal, Target};
use crate::campaign::structure;
use crate::format::Document;
use crate::format::ozls::{Def, def_key};
use crate::format::ozone::{Entry, Item, Kind, line_key};
use crate::play::portals::{COOLDOWN_SECS, Return};
use crate::play::walk::WayBack;
use crate::play::{Input, Opening, Play};
use crate::project::Files;
use crate::project::lookup::def_named;
use crate::schema::DefType;

const LONGEST_FALL_SECS: f32 = 30.0;

/// Where a mission leads.
#[derive(Clone, Copy)]
pub(super) enum Onward<'a> {
    /// It is the last.
    Nowhere,
    /// To the world of this name.
    World(&'a str),
    /// Its `next` is this, which is no mission with a world.
    Broken(&'a str),
}

impl<'a> Onward<'a> {
    pub fn of(files: &'a Files, mission: &'a Def) -> Self {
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
pub(super) struct Trial<'a> {
    pub files: &'a Files,
    pub world: FileId,
    pub mission_before: Option<FileId>,
    pub document: &'a Document,
    pub onward: Onward<'a>,
    pub play: Play,
}

impl<'a> Trial<'a> {
    pub fn entries(&self) -> &'a [Entry] {
        self.document.world().map_or(&[], |world| world.entries())
    }

    pub fn leads_on(&self, item: &Item) -> bool {
        matches!(self.onward, Onward::World(world) if is_portal_to(item, world))
    }

    /// Whether the last portal that `play` took is one that leads on.
    pub fn is_finished_by(&self, play: &Play) -> bool {
        self.entries().iter().any(|entry| {
            let was_taken = play.travel.last_portal == Some(Target::item(self.world, entry.id));
            was_taken && self.leads_on(&entry.item)
        })
    }

    /// Plays the walk until it is over, or the play has ended, left the world or `is_done`.
    pub fn replay(&self, walk: &Walk, is_done: impl Fn(&Play) -> bool) -> Play {
        let mut play = self.play.clone();
        let mut guide = walk.guide();
        while guide.step(&mut play, self.files) && !is_done(&play) {}
        play
    }

    pub fn described(&self, entry: &Entry) -> String {
        let line = self.document.lines().line_of(entry.start);
        format!("{} on line {line}", entry.item.title())
    }
}

fn is_portal_to(item: &Item, world: &str) -> bool {
    item.kind() == Some(Kind::Portal) && item.get(line_key::WORLD).as_deref() == Some(world)
}

/// A play that starts where the portal from the mission `before` lets out, or else at the world's start.
pub(super) fn arrive(
    files: &Files,
    world: FileId,
    before: Option<FileId>,
) -> Result<Play, Refusal> {
    let name = files.require(world)?.title();
    let from = before.and_then(|mission| structure::world_of(files, mission));
    let portal = from.and_then(|from| {
        let portals = files.get(from)?.world()?.of_kind(Kind::Portal);
        portals.map(|it| &it.item).find(|it| is_portal_to(it, name))
    });
    let eye = portal.and_then(|portal| portal.get(line_key::SPAWN));

    let opening = match portal {
        Some(_) => Opening::ByTravel,
        None => Opening::FromTheMenu,
    };
    let mut play = Play::begin(files, world, eye, opening)?;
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
    let is_settled =
        |play: &Play| play.steps >= play.steps_in(COOLDOWN_SECS) && play.body.is_settled();
    while play.ending.is_none()
        && !play.has_travelled()
        && !is_settled(&play)
        && play.steps < play.steps_in(LONGEST_FALL_SECS)
    {
        play.step(files, Input::default());
    }
    Ok(play)
}
