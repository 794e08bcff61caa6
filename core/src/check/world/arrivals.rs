//! Portals whose player arrives unable to move, or with no way on.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::base::job::Progress;
use crate::base::number::{joined, spelled, tidy};
use crate::check::context::Context;
use crate::format::Document;
use crate::format::ozls::{Opcode, PLAYER_NAME};
use crate::format::ozone::{Entry, Kind, World, line_key};
use crate::format::settings::Player;
use crate::play::stuck::why_frozen;
use crate::play::walk::{Body, Exploration, Goal, Level, Search};
use crate::schema::{DefType, NameKind, Namespace, Problem, rules};
use crate::world::terrain::Ground;

/// A larger part of a world is left to `playtest`, so that checking stays quick.
const MAX_PLACES: usize = 4000;

pub(crate) fn check(context: &mut Context<'_>) {
    let Some(world) = context.document.world() else {
        return;
    };
    let mut by_target: BTreeMap<String, Vec<&Entry>> = BTreeMap::new();
    for portal in world.of_kind(Kind::Portal) {
        let name = portal.item.get(line_key::WORLD).unwrap_or_default();
        by_target.entry(name.into_owned()).or_default().push(portal);
    }

    for (name, portals) in by_target {
        let Some(destination) = Destination::named(context, &name) else {
            continue;
        };
        for portal in portals {
            if let Some(problem) = destination.problem_of(portal) {
                context.report(problem);
            }
        }
    }
}

/// A world that portals lead to.
struct Destination<'a> {
    name: &'a str,
    world: &'a World,
    level: Level,
    /// Its heightmap's picture is missing or not yet read, so its ground is not known.
    lacks_terrain: bool,
    /// Its portals, and the volumes whose scripts may take the player on.
    ways_on: Vec<Goal>,
}

pub(in crate::check) fn terrain_of(
    context: &Context<'_>,
    document: &Document,
    heightmap: &Entry,
) -> Option<Ground> {
    let path = heightmap.item.get(line_key::IMAGE)?;
    let file = context.catalogue().find_asset(document, &path)?;
    // Asking notes that the check depends on the picture, and waits until it has been decoded.
    context.asset(file)?.as_ref().ok()?;
    Some(Ground {
        bounds: heightmap.item.terrain_box()?,
        heights: context.catalogue().raster(file).ok()?,
    })
}

/// None if the world has no portal, since it is then the end of the game.
fn ways_on(context: &Context<'_>, world: &World, player: Player) -> Vec<Goal> {
    let mut volumes: Vec<&Entry> = world.of_kind(Kind::Portal).collect();
    if volumes.is_empty() {
        return Vec::new();
    }

    let may_move_the_player = |entry: &&Entry| {
        let name = entry.item.name().unwrap_or_default();
        let mut definitions = context.definitions(Namespace::Def, &name).iter();
        definitions.any(|definition| {
            let def = context.catalogue().get(definition.file);
            def.is_some_and(|def| Opcode::may_move_the_player(def.bytes()))
        })
    };
    let scripted = world
        .of_kind(Kind::Trigger)
        .chain(world.of_kind(Kind::Zone));
    volumes.extend(scripted.filter(may_move_the_player));

    let bounds = volumes.iter().filter_map(|entry| entry.item.bounds());
    bounds.map(|it| Goal::touching(it, player, true)).collect()
}

impl<'a> Destination<'a> {
    fn named(context: &Context<'a>, name: &str) -> Option<Self> {
        let (_, document) = context.resolve(NameKind::World, name)?;
        let world = document.world()?;
        let heightmap = world.of_kind(Kind::Heightmap).next();
        let terrain = heightmap.and_then(|it| terrain_of(context, document, it));
        let player_def = context.def_named(DefType::Upgrade, PLAYER_NAME);
        let level = Level::new(
            world,
            context.settings().player,
            player_def,
            terrain.clone(),
        );
        Some(Self {
            name: document.title(),
            world,
            lacks_terrain: heightmap.is_some() && terrain.is_none(),
            ways_on: ways_on(context, world, level.player),
            level,
        })
    }

    fn problem_of(&self, portal: &Entry) -> Option<Problem> {
        let eye = portal
            .item
            .get(line_key::SPAWN)
            .filter(|it| it.is_finite())?;
        let body = self.level.arrive(eye);
        let place = format!("{} in `{}`", spelled(eye), self.name);

        let problem = if self.level.freezes(&body, false) {
            let why = why_frozen(&self.level, eye, self.name);
            portal.problem(
                &rules::ARRIVAL_IN_SOLID,
                format!("the player arrives {why}"),
            )
        } else if self.has_no_ground_under(body) {
            let message = format!("there is no ground under the arrival, at {place}");
            portal.problem(&rules::ARRIVAL_CUT_OFF, message)
        } else if self.is_cut_off(body) {
            let message = format!("by the engine's source, no portal can be reached from {place}");
            portal.problem(&rules::ARRIVAL_CUT_OFF, message)
        } else {
            return None;
        };
        Some(self.with_fix(problem, eye))
    }

    /// Either fix puts the eye at its standing height, which is right however the engine treats a low one.
    fn with_fix(&self, problem: Problem, eye: Vec3) -> Problem {
        let player = self.level.player;
        let floor = self.level.floor_too_high_for(eye);
        let raised = floor.map(|floor| eye.with_z(floor + player.eye));
        let start = self.level.start(self.world);
        let at_start = start.is_grounded.then(|| start.eye(player));

        let (label, eye) = if let Some(raised) = raised.filter(|&it| self.is_sound(it)) {
            (format!("Raise it to floor + {}", player.eye), raised)
        } else if let Some(at_start) = at_start.filter(|&it| self.is_sound(it)) {
            ("Move it to the player start".to_owned(), at_start)
        } else if let Some(raised) = raised {
            (format!("Raise it to floor + {}", player.eye), raised)
        } else {
            return problem;
        };
        let value = joined(&eye.map(tidy).to_array());
        problem.fixed_by_setting(label, line_key::SPAWN.name(), Some(value))
    }

    fn is_sound(&self, eye: Vec3) -> bool {
        let body = self.level.arrive(eye);
        !self.level.freezes(&body, false) && !self.is_cut_off(body)
    }

    /// A world whose own start has no ground is unfinished, and that is not the portal's fault.
    fn has_no_ground_under(&self, body: Body) -> bool {
        !self.lacks_terrain && self.level.drops(body) && self.level.start(self.world).is_grounded
    }

    /// Whether a search proves that none of the world's portals can be reached from `start`.
    fn is_cut_off(&self, start: Body) -> bool {
        if self.ways_on.is_empty() || self.lacks_terrain {
            return false;
        }

        let search = Search {
            level: &self.level,
            start,
            goals: &self.ways_on,
            way_back: None,
            is_hasty: true,
            most_places: MAX_PLACES,
        };
        let may_be_open = |found: &Exploration| {
            !found.is_exhaustive
                || found.places.is_empty()
                || found.reached.iter().any(Option::is_some)
        };
        let result = search.run(&Progress::default(), may_be_open);
        result.is_ok_and(|found| !may_be_open(&found))
    }
}
