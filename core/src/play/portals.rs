//! Going from world to world.

use glam::Vec3;

use super::things::Thing;
use super::walk::WayBack;
use super::{Entrance, Opening, Play, Visit};
use crate::base::{FileId, Target};
use crate::format::ozls::Topic;
use crate::format::ozone::{Kind, line_key};
use crate::project::Files;
use crate::project::lookup::def_of;
use crate::schema::NameKind;

pub(super) const COOLDOWN_SECS: f32 = 3.0;
/// After so many trips with no step clear of a portal between them, the player is being bounced.
const MAX_BOUNCES: u32 = 3;

#[derive(Clone, Default)]
pub(super) struct Travel {
    /// The first step at which a portal fires again.
    ready_at: u64,
    pub back: Option<Return>,
    bounces: u32,
    /// The line of the last portal that was taken; `None` for a way back, which has no line.
    pub last_portal: Option<Target>,
    /// How often the player has changed worlds.
    trips: u32,
}

/// The portal that a two-way one leaves behind, and where it leads.
#[derive(Clone, Copy)]
pub(super) struct Return {
    pub way: WayBack,
    pub world: FileId,
    pub eye: Vec3,
}

impl Play {
    pub(super) fn take_portal(&mut self, files: &Files) {
        let things = self.visit.things.clone();
        let eye = self.eye();
        let body = self.body.bounds(self.level().player);
        let portal = things.touching(body, Kind::Portal).next();
        // This is asked during the cooldown too, since asking is what brings a way back to life.
        let is_going_back = match &mut self.travel.back {
            Some(back) => back.way.is_taken(eye, body),
            None => false,
        };
        if portal.is_none() && !is_going_back {
            self.travel.bounces = 0;
        }
        if self.steps < self.travel.ready_at || self.ending.is_some() {
            return;
        }

        if let Some(portal) = portal {
            self.go_through(files, portal, eye);
        } else if is_going_back && let Some(back) = self.travel.back {
            self.travel.last_portal = None;
            self.go_to(files, back.world, Some(back.eye));
        }
    }

    /// `eye` is where a two-way portal will lead back to.
    fn go_through(&mut self, files: &Files, portal: &Thing, eye: Vec3) {
        let here = self.visit.file;
        self.travel.last_portal = Some(Target::item(here, portal.id));
        if self.leads_on_to(files, &portal.name) {
            if let Some(mission) = self.mission.and_then(|mission| def_of(files, mission)) {
                self.emit(Topic::MissionComplete, mission.name(), None);
            }
            self.dispatch(files);
        }

        let arrival = portal.item.get(line_key::SPAWN);
        self.change_world(files, &portal.name, arrival);
        self.travel.back = match arrival {
            Some(arrival) if portal.item.get(line_key::BIDIR) => Some(Return {
                way: WayBack::at(arrival),
                world: here,
                eye,
            }),
            _ => None,
        };
    }

    pub(super) fn change_world(&mut self, files: &Files, name: &str, eye: Option<Vec3>) {
        match files.index().resolve(NameKind::World, name, None) {
            Some(world) => self.go_to(files, world, eye),
            None => self.end(format!("there is no world `{name}` to go to")),
        }
    }

    fn go_to(&mut self, files: &Files, world: FileId, eye: Option<Vec3>) {
        let from = self.world_name(files);
        let entrance = eye.map_or(Entrance::Start, |eye| Entrance::Portal(self.body, eye));
        let (visit, yaw_degrees) = match Visit::begin(files, world, entrance) {
            Ok(begun) => begun,
            Err(refusal) => return self.end(refusal.0),
        };
        self.body = visit.entered_as;
        self.yaw_degrees = yaw_degrees;
        self.visit = visit;

        self.wait_for_portals();
        self.travel.back = None;
        self.travel.bounces += 1;
        self.travel.trips += 1;

        self.enter(files, Opening::ByTravel);
        if self.travel.bounces > MAX_BOUNCES {
            self.end(format!(
                "the player is bounced back and forth between `{from}` and `{}`",
                self.world_name(files)
            ));
        }
    }

    pub(super) fn has_travelled(&self) -> bool {
        self.travel.trips > 0
    }

    pub(super) fn wait_for_portals(&mut self) {
        self.travel.ready_at = self.steps + self.steps_in(COOLDOWN_SECS);
    }
}
