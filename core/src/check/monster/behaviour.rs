//! The checklist's lines about what a monster does when it is sampled and posed.

use std::collections::HashSet;

use super::Failure;
use crate::format::monster::{ContactShape, Element, Monster, State, Tier};
use crate::monster::animate::{MonsterRig, PoseContext, Sampler};
use crate::monster::edit::{Addition, templates};
use crate::schema::rules;

/// Poses are tried with this many of the attacks.
const MAX_ATTACKS: usize = 16;

/// How far into each state the poses are taken.
const FRACTIONS: [f64; 4] = [0.0, 0.3, 0.6, 0.99];

/// The arguments of the `set_state` that made a pose.
pub(super) struct Moment<'a> {
    state: State,
    elapsed_secs: f64,
    context: PoseContext<'a>,
}

/// Calls `visit` with one rig posed, in turn, at several moments of every state and attack.
pub(super) fn each_pose<'a>(
    rig: &'a MonsterRig,
    mut visit: impl FnMut(&mut MonsterRig, Moment<'a>),
) {
    let mut posed = rig.clone();
    let attacks = rig.monster().definition.attacks.iter().take(MAX_ATTACKS);
    let attack_ids = attacks.map(|attack| Some(attack.id.as_str()));

    for attack in std::iter::once(None).chain(attack_ids) {
        for state in State::ALL {
            if attack.is_some() && state.attack_phase().is_none() {
                continue;
            }
            let length_secs = rig
                .animation_hook(state, attack)
                .map_or(1.0, |hook| hook.length_secs.into());
            for fraction in FRACTIONS {
                let elapsed_secs = fraction * length_secs;
                let context = PoseContext {
                    attack,
                    normalized: Some(fraction),
                    previous: None,
                    clock_secs: fraction,
                };
                posed.set_state(state, elapsed_secs, &context);
                visit(
                    &mut posed,
                    Moment {
                        state,
                        elapsed_secs,
                        context,
                    },
                );
            }
        }
    }
}

/// For a test that any monster which the rig can pose should pass. Only numbers that overflow fail it.
pub(super) fn unless_sound(is_sound: bool, message: &str) -> Vec<Failure> {
    if is_sound {
        return Vec::new();
    }
    vec![Failure::new(
        &rules::UNSOUND_POSE,
        None,
        "rig",
        message.to_owned(),
    )]
}

pub(super) fn states(rig: &MonsterRig) -> Vec<Failure> {
    let monster = rig.monster();
    let has_keys = |state: State| {
        monster.rig.animations.iter().any(|animation| {
            animation.state == state && (animation.clip.is_some() || !animation.keys.is_empty())
        })
    };
    let mut failures = Vec::new();
    for state in State::ALL {
        // An attack returns to rest by itself, so its recovery needs no key.
        if state == State::Recover || has_keys(state) {
            continue;
        }
        let message = format!("`{}` has no pose", state.name());
        let failure = Failure::new(&rules::MISSING_STATE, None, "rig.animations", message);
        failures.push(failure.fixed_by("Take the template's", move |monster| {
            templates::lend_animation(monster, state)
        }));
    }

    let mut is_repeatable = true;
    each_pose(rig, |posed, moment| {
        let first = posed.joint_matrices().to_vec();
        posed.set_state(State::Stagger, 0.1, &PoseContext::default());
        posed.set_state(moment.state, moment.elapsed_secs, &moment.context);
        is_repeatable &=
            first == posed.joint_matrices() && first.iter().all(|frame| frame.is_finite());
    });
    failures.extend(unless_sound(
        is_repeatable,
        "a pose is not finite, or differs when it is taken again",
    ));
    failures
}

/// A moveset that does not compile has an invalid value, which the first line reports.
pub(super) fn samplers(monster: &Monster) -> impl Iterator<Item = Sampler> {
    Sampler::all(&monster.definition).flatten()
}

pub(super) fn movesets(rig: &MonsterRig) -> Vec<Failure> {
    let definition = &rig.monster().definition;
    if definition.movesets.is_empty() {
        let failure = Failure::new(
            &rules::MISSING_MOVESET,
            None,
            "movesets",
            "there is no moveset".to_owned(),
        );
        return vec![failure.fixed_by("Add one", |monster| {
            monster.add(&Addition::MoveSet, None).map(drop)
        })];
    }
    unless_sound(
        samplers(rig.monster()).all(|sampler| is_contiguous(&sampler)),
        "a moveset's samples do not follow its phases",
    )
}

/// Samples both ends of every phase, twice over if the moveset loops. Each sample must fall in its phase,
/// and each use of an attack must have one action id.
fn is_contiguous(sampler: &Sampler) -> bool {
    let cycle_count: u64 = if sampler.is_looping() { 2 } else { 1 };
    let mut attack_uses = HashSet::new();
    let mut action_ids = HashSet::new();

    for cycle in 0..cycle_count {
        for (index, phase) in sampler.phases().iter().enumerate() {
            if phase.start_micros >= phase.end_micros {
                continue;
            }
            if phase.attack_id.is_some() {
                attack_uses.insert((cycle, phase.step));
            }
            for micros in [phase.start_micros, phase.end_micros - 1] {
                let secs = micros as f64 / 1e6 + cycle as f64 * sampler.length_secs();
                let Ok(sample) = sampler.sample(secs) else {
                    return false;
                };
                if sample.phase_index != index || sample.cycle != cycle {
                    return false;
                }
                action_ids.extend(sample.action_id);
            }
        }
    }
    attack_uses.len() == action_ids.len()
}

pub(super) fn contacts(rig: &MonsterRig) -> Vec<Failure> {
    let mut failures = Vec::new();
    for (index, attack) in rig.monster().definition.attacks.iter().enumerate() {
        let size_count = if attack.contact.shape == ContactShape::Box {
            3
        } else {
            1
        };
        if attack.area.is_none() && attack.contact.size[..size_count].contains(&0.0) {
            let message = format!("the contact of `{}` has no volume", attack.id);
            failures.push(Failure::new(
                &rules::EMPTY_CONTACT,
                Some(Element::Attack(index)),
                "contact.size",
                message,
            ));
        }
    }

    let mut is_gated = true;
    each_pose(rig, |posed, Moment { state, context, .. }| {
        let is_due = |id: &str| state == State::Attack && context.attack == Some(id);
        is_gated &= posed
            .attack_volumes()
            .all(|volume| volume.enabled == is_due(&volume.id));
    });
    failures.extend(unless_sound(
        is_gated,
        "an attack volume is live outside its active window",
    ));
    failures
}

pub(super) fn death(rig: &MonsterRig) -> Vec<Failure> {
    let mut is_harmless = true;
    each_pose(rig, |posed, Moment { context, .. }| {
        posed.set_state(State::Defeated, 0.0, &context);
        is_harmless &= posed.attack_volumes().all(|volume| !volume.enabled);
    });
    unless_sound(is_harmless, "an attack volume stays live after defeat")
}

pub(super) fn tiers(rig: &MonsterRig) -> Vec<Failure> {
    let mut failures = Vec::new();
    for tier in Tier::ALL {
        if rig.lods().body(tier).triangle_count() == 0 {
            let message = format!("nothing is drawn at the {} tier", tier.name());
            failures.push(Failure::new(&rules::EMPTY_TIER, None, "rig.parts", message));
        }
    }

    let mut is_steady = true;
    each_pose(rig, |posed, moment| {
        let first = posed.joint_matrices().to_vec();
        for tier in Tier::ALL {
            posed.set_lod(tier);
            posed.set_state(moment.state, moment.elapsed_secs, &moment.context);
            is_steady &= first == posed.joint_matrices();
        }
    });
    failures.extend(unless_sound(
        is_steady,
        "a joint moves when the tier changes",
    ));
    failures
}

pub(super) fn reset(rig: &MonsterRig) -> Vec<Failure> {
    let mut rest = rig.clone();
    rest.reset_pose();
    let mut returns = true;
    each_pose(rig, |posed, _| {
        posed.reset_pose();
        returns &= posed.joint_matrices() == rest.joint_matrices()
            && posed.attack_volumes().all(|volume| !volume.enabled);
    });
    unless_sound(returns, "a reset does not bring every joint back to rest")
}
