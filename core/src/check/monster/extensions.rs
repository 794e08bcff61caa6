//! The checklist's lines about what goes beyond the contract.

use std::collections::{HashMap, HashSet};

use super::Failure;
use super::behaviour::{samplers, unless_sound};
use crate::format::monster::{Attack, Element, Monster};
use crate::monster::animate::{MonsterRig, Sampler};
use crate::monster::combat::Flight;
use crate::schema::rules;

/// A longer moveset is cut at only so many times.
const MAX_CUTS: usize = 64;

pub(super) fn deliveries(rig: &MonsterRig) -> Vec<Failure> {
    let monster = rig.monster();
    let mut failures = Vec::new();
    for (index, attack) in monster.definition.attacks.iter().enumerate() {
        if let Some(why) = why_it_never_flies(rig, attack) {
            let message = format!("the projectile of `{}` never flies: {why}", attack.id);
            let element = Some(Element::Attack(index));
            failures.push(Failure::new(
                &rules::EMPTY_CONTACT,
                element,
                "projectile",
                message,
            ));
        }
    }
    let attacks = monster.definition.attacks_by_id();
    failures.extend(unless_sound(
        samplers(monster).all(|sampler| keeps_its_ground(&attacks, &sampler)),
        "a moveset does not end as far ahead as its attacks advance",
    ));
    failures
}

fn why_it_never_flies(rig: &MonsterRig, attack: &Attack) -> Option<&'static str> {
    let projectile = attack.projectile.filter(|it| it.lifetime > 0.0)?;
    if projectile.speed == 0.0 && projectile.gravity == 0.0 {
        return Some("it has neither speed nor gravity");
    }
    let flights = Flight::released(rig, attack);
    let is_grounded = flights.first()?.length_secs <= 0.0;
    is_grounded.then_some("it starts in the ground")
}

fn keeps_its_ground(attacks: &HashMap<&str, &Attack>, sampler: &Sampler) -> bool {
    let attack_of = |id: &str| attacks.get(id).copied();
    let mut expected = 0.0;
    for phase in sampler.phases() {
        if let Some(attack) = phase.attack_id.as_deref().and_then(attack_of)
            && let Some(index) = phase.state.attack_phase()
        {
            expected += attack.advance[index];
        }
    }
    let after = |passes: f64| sampler.advance_with(attack_of, passes * sampler.length_secs());
    // An advance in a first phase of no length is already made when a loop starts again.
    let reached = if sampler.is_looping() {
        after(2.0) - after(1.0)
    } else {
        after(2.0)
    };
    (reached - expected).abs() < 0.01
}

pub(super) fn cues(rig: &MonsterRig) -> Vec<Failure> {
    let monster = rig.monster();
    let mut by_attack: HashMap<Option<&str>, Vec<usize>> = HashMap::new();
    for (index, cue) in monster.rig.cues.iter().enumerate() {
        by_attack
            .entry(cue.attack.as_deref())
            .or_default()
            .push(index);
    }
    let is_sound = |sampler: Sampler| {
        let attacks = sampler.phases().iter().map(|it| it.attack_id.as_deref());
        let attacks: HashSet<_> = attacks.chain([None]).collect();
        let of_attacks = attacks.iter().filter_map(|attack| by_attack.get(attack));
        let cues: Vec<usize> = of_attacks.flatten().copied().collect();
        comes_once(monster, &sampler, &cues)
    };
    unless_sound(
        monster.rig.cues.is_empty() || samplers(monster).all(is_sound),
        "a moveset loses or repeats a cue, or has too many to list",
    )
}

/// Asks for the cues of two passes at once, and again in pieces that end at the edges of phases.
/// `among` has the indexes of all that can come in the moveset.
fn comes_once(monster: &Monster, sampler: &Sampler, among: &[usize]) -> bool {
    let end_secs = 2.0 * sampler.length_secs();
    let Ok(all) = sampler.cues_among(monster, among, 0.0, end_secs) else {
        return false;
    };
    let mut cuts = sampler.fixture_times_secs();
    cuts.truncate(MAX_CUTS);
    cuts.extend([sampler.length_secs(), end_secs]);
    let pieces = cuts.windows(2);
    let cues = pieces.flat_map(|it| {
        sampler
            .cues_among(monster, among, it[0], it[1])
            .unwrap_or_default()
    });
    cues.eq(all)
}
