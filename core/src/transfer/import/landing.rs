//! Makes a new attack hit a player who stands ahead, reach as far as it says, and leave time to escape.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3Swizzles};

use crate::base::number::{snap, widen};
use crate::format::monster::{Monster, State};
use crate::format::settings::Settings;
use crate::monster::animate::puppet::Puppet;
use crate::monster::animate::{KeySpot, MonsterRig};
use crate::monster::combat::escape::{Agility, Threat};
use crate::monster::combat::{Dummy, Swing};

const FRAMES_PER_SECOND: u32 = 60;
/// A blow must hit a player who stands this many metres clear of the monster's solid.
const CLEARANCE: f32 = 0.15;
/// A contact that misses is widened by this factor, so many times at most.
const GROWTH: f32 = 1.3;
const MAX_GROWTHS: usize = 12;
/// A wind-up that is too quick is lengthened in such steps.
const STARTUP_STEP_SECS: f32 = 0.1;
const MAX_STARTUP_STEPS: usize = 20;

pub(super) fn make_land(
    monster: &mut Monster,
    rig: &mut MonsterRig,
    attack: usize,
    settings: &Settings,
) {
    let dummy = Dummy::of(settings);
    let nearest = monster.definition.locomotion.radius as f32 + dummy.size.x / 2.0 + CLEARANCE;
    let lands = |swing: &Swing| swing.first_contact(dummy, Vec2::Y * nearest).is_some();

    let mut swing = measure(monster, rig, attack, dummy);
    let overreach = monster.definition.attacks[attack].overreach(swing.reach(dummy));
    if overreach.is_some() || !lands(&swing) {
        aim(monster, rig, attack, &swing, dummy);
        swing = measure(monster, rig, attack, dummy);
    }
    for _ in 0..MAX_GROWTHS {
        // A long weapon may pass over a player who is that near, and hit one further out.
        let [near, far] = monster.definition.attacks[attack].range.map(|it| it as f32);
        let middle = Vec2::Y * near.max(nearest).midpoint(far);
        if lands(&swing) || (far > nearest && swing.first_contact(dummy, middle).is_some()) {
            break;
        }
        let radius = &mut monster.definition.attacks[attack].contact.size[0];
        *radius = widen(snap(*radius as f32 * GROWTH, 0.01));
        swing = measure(monster, rig, attack, dummy);
    }
    monster.definition.attacks[attack].take_arc(&swing, dummy);

    for _ in 0..MAX_STARTUP_STEPS {
        let own = &monster.definition.attacks[attack];
        let threat = Threat::new(monster, own, &swing, dummy, Agility::of(settings));
        if threat.is_surely_fair(settings.dummy.reaction_time) {
            break;
        }
        monster.definition.attacks[attack].startup =
            widen(snap(own.startup as f32 + STARTUP_STEP_SECS, 0.001));
        swing = measure(monster, rig, attack, dummy);
    }
}

/// Also declares the range that it finds.
fn measure(monster: &mut Monster, rig: &mut MonsterRig, attack: usize, dummy: Dummy) -> Swing {
    rig.update(&Arc::new(monster.clone()));
    let attack = &mut monster.definition.attacks[attack];
    let swing = Swing::of(rig, attack, FRAMES_PER_SECOND);
    attack.take_range(&swing, dummy);
    swing
}

/// Turns the body during the wind-up, so that the blow is at its longest straight ahead.
fn aim(monster: &mut Monster, rig: &MonsterRig, attack: usize, swing: &Swing, dummy: Dummy) {
    let points = swing.touches.iter().flat_map(|it| it.landmarks());
    let low = points
        .filter(|point| point.y < dummy.size.y)
        .map(|point| point.xz());
    let farthest = low.max_by(|a, b| a.length().total_cmp(&b.length()));
    let (Some(farthest), Some(motion)) = (farthest, monster.joint_index("motion")) else {
        return;
    };

    for state in [State::Windup, State::Attack] {
        let spot = KeySpot {
            state,
            attack: Some(monster.definition.attacks[attack].id.clone()),
            time: 1.0,
        };
        let before = Puppet::at(rig, &spot);
        let mut turned = before.clone();
        turned.turn(motion, Quat::from_rotation_y(-farthest.x.atan2(farthest.y)));
        monster.key_changes(&spot, &before, &turned);
    }
}
