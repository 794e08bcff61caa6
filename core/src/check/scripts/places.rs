//! Teleports that leave the player frozen or falling, and spawns inside solids. They are problems of
//! the world that they run in, since one script may be sound in one world and not in another.

use glam::Vec3;

use crate::base::number::spelled;
use crate::base::space::Bounds;
use crate::campaign::scripting::places::{PlaceKind, ScriptPlace};
use crate::campaign::scripting::runners::runners_noting;
use crate::check::context::Context;
use crate::check::world::arrivals::terrain_of;
use crate::format::Document;
use crate::format::ozls::{Opcode, PLAYER_NAME, Topic};
use crate::format::ozone::{Kind, World};
use crate::play::stuck::why_frozen;
use crate::play::walk::{Body, Level};
use crate::schema::{DefType, Namespace, Problem, rules};
use crate::world::solids::Solids;

/// From less deep than this, an NPC steps up and a pickup sticks out.
const BURIED_DEPTH: f32 = 1.0;

pub(in crate::check) fn check(context: &mut Context<'_>) {
    let Some(world) = context.document.world() else {
        return;
    };
    // Asking notes that the check depends on the world's missions, and on each def that it looks for.
    _ = context.mentioning(context.document.title());
    let files = context.catalogue();
    let runners = runners_noting(files, context.file, |name| {
        context.definitions(Namespace::Def, name);
    });

    let mut ground = None;
    let mut solids = None;
    for runner in runners {
        let Some(document) = files.get(runner.def) else {
            continue;
        };
        let line = runner.lines.first().and_then(|&id| world.entry(id));
        for place in runner.places.iter().filter(|it| lands_here(document, it)) {
            let subject = format!(
                "the `{}` in `{}` of `{}`",
                place.title(),
                place.id.action,
                document.title()
            );
            let problem = if place.kind == PlaceKind::Teleport {
                let ground = ground.get_or_insert_with(|| Ground::of(context, world));
                ground.problem(context.document.title(), &subject, place)
            } else {
                buried(
                    solids.get_or_insert_with(|| world.solids()),
                    &subject,
                    place,
                )
            };
            if let Some(mut problem) = problem {
                problem.item = line.map(|line| line.id);
                problem.span = line.map_or(0..0, |line| line.span());
                context.report(problem);
            }
        }
    }
}

/// An item is carried on into other worlds, and an action may load another itself.
fn lands_here(document: &Document, place: &ScriptPlace) -> bool {
    let Some(def) = document.def() else {
        return false;
    };
    let name = &place.id.action;
    let is_carried = def.def_type().is_some_and(DefType::is_item)
        && !Topic::actions_of(Topic::PickupCollect.name()).contains(name);
    let changes_world = def.action(name).is_some_and(|action| {
        let mut statements = action.read_statements(document.bytes());
        statements.any(|it| it.opcode == Some(Opcode::ChangeWorld))
    });
    !is_carried && !changes_world
}

fn buried(solids: &Solids, subject: &str, place: &ScriptPlace) -> Option<Problem> {
    let [low, high] = [0.0, BURIED_DEPTH].map(|height| place.position + Vec3::Z * height);
    let holds = |solid: Bounds| {
        solid.contains(low) && high.cmpgt(solid.min).all() && high.cmplt(solid.max).all()
    };
    solids
        .touching(Bounds::between(low, low))
        .any(holds)
        .then(|| {
            let message = format!(
                "{subject} is inside a solid, at {}",
                spelled(place.position)
            );
            Problem::new(&rules::ENTITY_IN_SOLID, 0..0, message)
        })
}

struct Ground {
    level: Level,
    /// A world whose start has no ground is unfinished, and one whose heightmap is not read is unknown.
    is_known: bool,
}

impl Ground {
    fn of(context: &Context<'_>, world: &World) -> Self {
        let heightmap = world.of_kind(Kind::Heightmap).next();
        let terrain = heightmap.and_then(|it| terrain_of(context, context.document, it));
        let lacks_terrain = heightmap.is_some() && terrain.is_none();
        let player_def = context.def_named(DefType::Upgrade, PLAYER_NAME);
        let level = Level::new(world, context.settings().player, player_def, terrain);
        Self {
            is_known: !lacks_terrain && level.start(world).is_grounded,
            level,
        }
    }

    fn body_at(&self, eye: Vec3) -> Body {
        self.level.teleport(self.level.arrive(eye), eye)
    }

    fn problem(&self, world: &str, subject: &str, place: &ScriptPlace) -> Option<Problem> {
        let eye = place.position;
        let body = self.body_at(eye);
        let problem = if self.level.freezes(&body, false) {
            let why = why_frozen(&self.level, eye, world);
            let message = format!("{subject} leaves the player {why}");
            Problem::new(&rules::TELEPORT_IN_SOLID, 0..0, message)
        } else if self.is_known && self.level.drops(body) {
            let message = format!(
                "{subject} leads to {}, with no ground under it",
                spelled(eye)
            );
            Problem::new(&rules::TELEPORT_WITHOUT_GROUND, 0..0, message)
        } else {
            return None;
        };

        let height = self.level.player.eye;
        let Some(floor) = self.level.floor_too_high_for(eye) else {
            return Some(problem);
        };
        let id = place.id.clone();
        Some(
            problem.fixed_by(format!("Raise it to floor + {height}"), move |edit, _| {
                id.move_to(edit, eye.with_z(floor + height))
            }),
        )
    }
}
