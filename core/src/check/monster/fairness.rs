//! Whether attacks can be escaped, and whether their ranges and their movesets' ranges are true.

use super::Failure;
use crate::base::number::{snap, widen};
use crate::format::monster::{Attack, Element, Monster, MoveSet};
use crate::format::settings::Settings;
use crate::monster::combat::escape::{Agility, Threat};
use crate::monster::combat::{Dummy, Swing};
use crate::schema::rules;

/// Distances that differ by less, in metres, are the same to a player.
const SLACK: f64 = 0.1;

fn rounded(metres: f64) -> f64 {
    widen(snap(metres as f32, 0.01))
}

pub(super) fn unfair(
    monster: &Monster,
    index: usize,
    swing: &Swing,
    settings: &Settings,
) -> Option<Failure> {
    let attack = &monster.definition.attacks[index];
    let threat = Threat::new(
        monster,
        attack,
        swing,
        Dummy::of(settings),
        Agility::of(settings),
    );
    let reaction_secs = settings.dummy.reaction_time;
    let escape = threat.unfairest(reaction_secs)?;

    let id = &attack.id;
    let distance = escape.place.length();
    let margin_secs = escape.margin_secs();
    let element = Some(Element::Attack(index));
    if escape.way_out.is_none() {
        let message = format!("`{id}` cannot be escaped from {distance:.1} m");
        return Some(Failure::new(
            &rules::UNFAIR_ATTACK,
            element,
            "startup",
            message,
        ));
    }

    let message = format!(
        "`{id}` leaves {margin_secs:.2} s to react at {distance:.1} m, and a player needs {reaction_secs} s"
    );
    // Rounded up to a twentieth, with a frame to spare.
    let startup =
        ((attack.startup + f64::from(reaction_secs - margin_secs) + 0.017) * 20.0).ceil() / 20.0;
    let failure = Failure::new(&rules::UNFAIR_ATTACK, element, "startup", message);
    Some(failure.fixed_by(
        format!("Lengthen the startup to {startup} s"),
        move |monster| {
            monster.definition.attacks[index].startup = startup;
            Ok(())
        },
    ))
}

pub(super) fn past_range(
    index: usize,
    attack: &Attack,
    reach: Option<[f32; 2]>,
) -> Option<Failure> {
    let message = format!("`{}` {}", attack.id, attack.overreach(reach)?);
    let far = rounded(reach?[1].into());
    let failure = Failure::new(
        &rules::ATTACK_PAST_RANGE,
        Some(Element::Attack(index)),
        "range",
        message,
    );
    Some(
        failure.fixed_by("Declare the measured reach", move |monster| {
            monster.definition.attacks[index].range[1] = far;
            Ok(())
        }),
    )
}

/// `reaches` is by attack.
pub(super) fn movesets(
    monster: &Monster,
    reaches: &[Option<[f32; 2]>],
    settings: &Settings,
) -> Vec<Failure> {
    let mut failures = gaps(monster, settings);
    for (index, moveset) in monster.definition.movesets.iter().enumerate() {
        failures.extend(out_of_reach(monster, index, moveset, reaches));
    }
    failures
}

fn out_of_reach(
    monster: &Monster,
    index: usize,
    moveset: &MoveSet,
    reaches: &[Option<[f32; 2]>],
) -> Option<Failure> {
    let (attack, approach) = monster.opening_of(moveset)?;
    let [_, far] = reaches[attack]?;
    let covered = f64::from(far) + approach;
    let [nearest, farthest] = moveset.range;
    if farthest <= covered + SLACK {
        return None;
    }

    let message = format!(
        "`{}` starts from up to {farthest} m, but its first attack, `{}`, hits only from {covered:.1} m",
        moveset.id, monster.definition.attacks[attack].id
    );
    let element = Some(Element::MoveSet(index));
    let failure = Failure::new(&rules::MOVESET_OUT_OF_REACH, element, "range", message);
    let shorter = (covered * 10.0).floor() / 10.0;
    if shorter <= nearest {
        return Some(failure);
    }
    Some(
        failure.fixed_by(format!("End its range at {shorter} m"), move |monster| {
            monster.definition.movesets[index].range[1] = shorter;
            Ok(())
        }),
    )
}

/// The distances, from touching the monster to its longest range, at which no moveset starts.
fn gaps(monster: &Monster, settings: &Settings) -> Vec<Failure> {
    let mut movesets: Vec<_> = monster.definition.movesets.iter().enumerate().collect();
    movesets.sort_by(|(_, a), (_, b)| a.range[0].total_cmp(&b.range[0]));

    let mut failures = Vec::new();
    let half_width = f64::from(Dummy::of(settings).size.x / 2.0);
    let mut covered = rounded(monster.definition.locomotion.radius + half_width);
    for (index, moveset) in movesets {
        let [near, far] = moveset.range;
        if near > covered + SLACK {
            let message = format!("no moveset starts between {covered} m and {near} m");
            let element = Some(Element::MoveSet(index));
            let failure = Failure::new(&rules::RANGE_NOT_COVERED, element, "range", message);
            let label = format!("Start `{}` from {covered} m", moveset.id);
            failures.push(failure.fixed_by(label, move |monster| {
                monster.definition.movesets[index].range[0] = covered;
                Ok(())
            }));
        }
        covered = covered.max(far);
    }
    failures
}
