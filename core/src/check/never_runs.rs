//! What reads as if it worked, and never runs in this engine. Each problem says what to use instead.

use super::context::Context;
use crate::format::ozls::{Def, Topic, def_key};
use crate::format::ozone::{Kind, World};
use crate::schema::problem::excerpt;
use crate::schema::{DefType, NameKind, Problem, rules};
use crate::story::conversions::{self, DoorLock};
use crate::story::hooks::action_for;

pub(crate) fn check(context: &mut Context<'_>) {
    if let Some(def) = context.def(DefType::Mission) {
        start_after_portal(context, def);
    }
    // An event's own statements never run, whatever they are.
    if context.def(DefType::Event).is_none() {
        emissions(context);
    }
    if let Some(world) = context.document.world() {
        locked_doors(context, world);
    }
}

fn start_after_portal(context: &mut Context<'_>, def: &Def) {
    let (Some(start), Some(world)) = (
        action_for(def, Topic::MissionStart),
        def.get(def_key::WORLD),
    ) else {
        return;
    };
    let is_empty = start.statements(context.document.bytes()).next().is_none();
    let mut uses = context.uses(NameKind::Def(DefType::Mission), def.name());
    if is_empty || !uses.any(|(_, _, reference)| reference.key == def_key::NEXT.name()) {
        return;
    }

    let message = format!(
        "`{}` does not run when the player comes through a portal; use `on_world_load` in a def called `{world}`",
        start.name
    );
    let label = if def.name() == world {
        "Make it `on_world_load`".to_owned()
    } else {
        format!("Move it to `on_world_load` of `{world}`")
    };
    let problem = Problem::new(&rules::START_AFTER_PORTAL, start.name_span.clone(), message);
    context.report(problem.fixed_by(label, conversions::start_on_world_load));
}

fn emissions(context: &mut Context<'_>) {
    for (span, name) in conversions::emissions(context.document) {
        let shown = excerpt(name.as_bytes());
        let event = context.resolve(NameKind::Def(DefType::Event), &name);
        let message = match event {
            Some(_) => {
                format!("`emit_event` does not run `{shown}`; write its statements here instead")
            }
            None => format!(
                "no script can listen for `{shown}`; use `set_worldflag` here, and `get_worldflag` where it matters"
            ),
        };

        let problem = Problem::new(&rules::EMIT_RUNS_NOTHING, span.clone(), message);
        let inlinable = event.filter(|(_, it)| conversions::inlinable_script(it).is_some());
        context.report(match inlinable {
            Some((event, _)) => problem.fixed_by("Move its statements here", move |edit, file| {
                conversions::inline_event(edit, file, span.clone(), event)
            }),
            None => problem,
        });
    }
}

fn locked_doors(context: &mut Context<'_>, world: &World) {
    for door in world.of_kind(Kind::Door) {
        let Some(lock) = DoorLock::of(door) else {
            continue;
        };
        let key = lock
            .key
            .filter(|key| context.resolve(NameKind::Pickup, key).is_some());
        let label = match key {
            Some(key) => format!("Make it a gate that `{key}` opens"),
            None => "Make it a gate, with a new key before it".to_owned(),
        };

        let message = "the game's doors neither lock nor open; use the recipe Gate with a key";
        let id = door.id;
        let problem = door.problem(&rules::DOOR_LOCK_IGNORED, message);
        context.report(problem.fixed_by(label, move |edit, file| {
            conversions::door_into_gate(edit, file, id)
        }));
    }
}
