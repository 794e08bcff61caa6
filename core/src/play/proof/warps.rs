//! The triggers and zones whose scripts move the player, found by running each script once.

use std::collections::HashMap;

use glam::Vec3;

use crate::format::ozls::{Opcode, Topic};
use crate::format::ozone::Kind;
use crate::play::Play;
use crate::play::things::{Thing, ZoneRole};
use crate::play::walk::{Goal, Warp};
use crate::project::Files;

/// What entering a volume does to the player.
#[derive(Clone, Copy)]
enum Effect {
    Nothing,
    Teleport(Vec3),
    AnotherWorld,
}

/// A script's conditions are taken as they stand in `play`.
pub(super) fn of(files: &Files, play: &Play) -> Vec<Warp> {
    let mut effects: HashMap<(&str, &str), Effect> = HashMap::new();
    let mut warps = Vec::new();
    for thing in play.visit.things.iter() {
        let Some((topic, goal)) = entrance(thing, play) else {
            continue;
        };
        let effect = effects
            .entry((topic.name(), &thing.name))
            .or_insert_with(|| effect_of(files, play, topic, &thing.name));

        let to = match *effect {
            Effect::Nothing => continue,
            Effect::Teleport(eye) => Some(eye),
            Effect::AnotherWorld => None,
        };
        let eye_in = goal.eye_in;
        warps.push(Warp { eye_in, to });
    }
    warps
}

/// The event that entering sends, and where the player must be for it.
fn entrance(thing: &Thing, play: &Play) -> Option<(Topic, Goal)> {
    let volume = thing.item.bounds()?;
    let holding_the_eye = Goal {
        eye_in: volume,
        is_exit: false,
    };
    let kind = thing.item.kind()?;
    if kind == Kind::Trigger {
        return Some((Topic::TriggerEnter, holding_the_eye));
    }
    if kind != Kind::Zone {
        return None;
    }

    let goal = match ZoneRole::of(thing) {
        ZoneRole::Sky => holding_the_eye,
        ZoneRole::Sound => return None,
        ZoneRole::Scripted => Goal::touching(volume, play.level().player, false),
    };
    Some((Topic::ZoneEnter, goal))
}

fn effect_of(files: &Files, play: &Play, topic: Topic, def_name: &str) -> Effect {
    let document = play
        .def_in_scope(files, def_name)
        .and_then(|it| files.get(it));
    let text = document.map(|it| it.bytes()).unwrap_or_default();
    if !Opcode::may_move_the_player(text) {
        return Effect::Nothing;
    }

    // From nowhere, any teleport shows, also one to where the player happens to stand.
    let nowhere = Vec3::splat(f32::MAX);
    let mut trial = play.clone();
    trial.body.feet = nowhere;
    trial.emit(topic, def_name, None);
    trial.dispatch(files);
    if trial.has_travelled() {
        Effect::AnotherWorld
    } else if trial.body.feet == nowhere {
        Effect::Nothing
    } else {
        Effect::Teleport(trial.eye())
    }
}
