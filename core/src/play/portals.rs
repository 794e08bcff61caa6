//! Going from world to world.

use glam::Vec3;

use super::walk::WayBack;
use super::{Play, Visit};
use crate::base::space::Bounds;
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
    /// The portal that a two-way one leaves, with the world and the eye that it leads back to.
    pub back: Option<(WayBack, FileId, Vec3)>,
    bounces: u32,
    /// The line of the last portal that was taken, and how many have been.
    pub last: (Option<Target>, u32),
}

impl Play {
    pub(super) fn take_portal(&mut self, files: &Files) {
        let things = self.visit.things.clone();
        let eye = self.eye();
        let player = self.level().player;
        let body: Bounds = self.body.bounds(player);
        let portal = things.touching(body, Kind::Portal).next();
        let back = self
            .travel
            .back
            .as_mut()
            .and_then(|(way, world, eye_there)| {
                way.is_taken(eye, body).then_some((*world, *eye_there))
            });
        if portal.is_none() && back.is_none() {
            self.travel.bounces = 0;
        }
        match (portal, back) {
            _ if self.steps < self.travel.ready_at || self.ending.is_some() => {}
            (Some(portal), _) => {
                let here = self.visit.file;
                let arrival = portal.item.get(line_key::SPAWN);
                self.travel.last.0 = Some(Target::item(here, portal.id));
                if self.leads_on_to(files, &portal.name) {
                    let mission = self.mission.and_then(|mission| def_of(files, mission));
                    if let Some(mission) = mission {
                        self.emit(Topic::MissionComplete, mission.name(), None);
                    }
                    self.dispatch(files);
                }
                self.change_world(files, &portal.name, arrival);
                self.travel.back = arrival
                    .filter(|_| portal.item.get(line_key::BIDIR))
                    .map(|at| (WayBack::at(at), here, eye));
            }
            (_, Some((world, eye))) => {
                self.travel.last.0 = None;
                self.go_to(files, world, Some(eye));
            }
            _ => {}
        }
    }

    pub(super) fn change_world(&mut self, files: &Files, name: &str, eye: Option<Vec3>) {
        match files.index().resolve(NameKind::World, name, None) {
            Some(world) => self.go_to(files, world, eye),
            None => self.end(format!("there is no world `{name}` to go to")),
        }
    }

    fn go_to(&mut self, files: &Files, world: FileId, eye: Option<Vec3>) {
        let from = self.world_name(files);
        match Visit::begin(files, world, eye) {
            Ok((visit, yaw)) => {
                (self.body, self.yaw_degrees, self.visit) = (visit.entered_as, yaw, visit)
            }
            Err(refusal) => return self.end(refusal.0),
        }
        self.wait_for_portals();
        (self.travel.back, self.travel.bounces, self.travel.last.1) =
            (None, self.travel.bounces + 1, self.travel.last.1 + 1);
        self.enter(files);
        if self.travel.bounces > MAX_BOUNCES {
            self.end(format!(
                "the player is bounced back and forth between `{from}` and `{}`",
                self.world_name(files)
            ));
        }
    }

    pub(super) fn wait_for_portals(&mut self) {
        self.travel.ready_at = self.steps + self.steps_in(COOLDOWN_SECS);
    }
}
