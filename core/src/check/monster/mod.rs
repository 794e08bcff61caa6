//! The contract's checklist, run on a monster by sampling and posing it.

mod behaviour;
mod links;
mod problems;
mod structure;

use std::sync::Arc;

use crate::base::{Refusal, number};
use crate::format::monster::{Element, Monster, validate};
use crate::format::settings::Settings;
use crate::monster::animate::MonsterRig;
use crate::monster::combat::{Dummy, Swing};
use crate::schema::{Rule, rules};

/// The rate at which reach is measured for problems; the frame data table follows the timeline's.
const FRAMES_PER_SECOND: u32 = 60;

type Mend = dyn Fn(&mut Monster) -> Result<(), Refusal> + Send + Sync;

#[derive(Clone)]
pub struct Failure {
    pub rule: &'static Rule,
    pub message: String,
    pub element: Option<Element>,
    /// A dotted path within the element, or within the monster.
    pub(super) key: &'static str,
    /// A label, and the change that mends it.
    pub fix: Option<(String, Arc<Mend>)>,
    /// The joint or socket whose absence an exception could excuse.
    pub excusable: Option<&'static str>,
}

impl Failure {
    pub(super) fn new(
        rule: &'static Rule,
        element: Option<Element>,
        key: &'static str,
        message: String,
    ) -> Self {
        Self {
            rule,
            message,
            element,
            key,
            fix: None,
            excusable: None,
        }
    }

    pub(super) fn fixed_by(
        self,
        label: impl Into<String>,
        mend: impl Fn(&mut Monster) -> Result<(), Refusal> + Send + Sync + 'static,
    ) -> Self {
        Self {
            fix: Some((label.into(), Arc::new(mend))),
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Conforms,
    ConformsWithExceptions,
    DoesNotConform,
}

pub struct Conformance {
    /// Each line of the checklist, with how the monster fails it.
    pub lines: Vec<(&'static str, Vec<Failure>)>,
    pub verdict: Verdict,
}

type Check = fn(&MonsterRig) -> Vec<Failure>;

const CHECKLIST: [(&str, Check); 12] = [
    (
        "The model has every bone, clip and mesh that is named",
        |rig| rig.monster().broken_links(),
    ),
    ("Joints form real chains", structure::chains),
    ("Required sockets exist and stay put", structure::sockets),
    ("All five collision layers are there", structure::layers),
    ("Every state has a repeatable pose", behaviour::states),
    (
        "Every attack is in a moveset or a fixture",
        structure::reachable_attacks,
    ),
    (
        "Phases are contiguous, with stable action ids",
        behaviour::movesets,
    ),
    (
        "Contact is live only in the active window",
        behaviour::contacts,
    ),
    ("Death turns attack volumes off", behaviour::death),
    ("Tiers keep every transform", behaviour::tiers),
    ("Reset returns to rest", behaviour::reset),
    ("The body is within its budget", structure::budgets),
];

impl Conformance {
    pub fn of(rig: &MonsterRig) -> Self {
        let monster = rig.monster();
        let invalid = validate::monster(monster)
            .into_iter()
            .map(|flaw| Failure::new(flaw.rule, flaw.element, "", flaw.message));
        let mut lines = vec![("Every value is valid", invalid.collect::<Vec<_>>())];
        lines.extend(CHECKLIST.map(|(label, check)| (label, check(rig))));
        let is_excused = |failure: &Failure| {
            monster
                .rig
                .exceptions
                .iter()
                .any(|exception| Some(&*exception.id) == failure.excusable)
        };
        let excused: usize = lines
            .iter_mut()
            .map(|(_, failures)| {
                failures
                    .extract_if(.., |failure| is_excused(failure))
                    .count()
            })
            .sum();
        let verdict = match excused {
            _ if lines.iter().any(|(_, failures)| !failures.is_empty()) => Verdict::DoesNotConform,
            0 => Verdict::Conforms,
            _ => Verdict::ConformsWithExceptions,
        };
        Self { lines, verdict }
    }
}

/// All that is wrong beyond invalid values: the checklist, and attacks that will not land as declared.
pub(super) fn failures(monster: &Arc<Monster>, settings: &Settings) -> Vec<Failure> {
    let rig = MonsterRig::new(monster.clone());
    let mut failures: Vec<_> = Conformance::of(&rig)
        .lines
        .into_iter()
        .skip(1)
        .flat_map(|(_, failures)| failures)
        .collect();
    for (index, attack) in monster
        .definition
        .attacks
        .iter()
        .enumerate()
        .filter(|(_, attack)| attack.active > 0.0)
    {
        let element = Some(Element::Attack(index));
        if attack.is_under_one_step(settings) {
            let step_secs = number::widen(number::snap(
                1.0 / settings.player.steps_per_second + 0.00049,
                0.001,
            ));
            let message = format!(
                "`{}` is active for {} s, less than one simulation step of {step_secs} s",
                attack.id, attack.active
            );
            failures.push(
                Failure::new(&rules::ACTIVE_UNDER_ONE_STEP, element, "active", message).fixed_by(
                    "Make it one step",
                    move |monster| {
                        monster.definition.attacks[index].active = step_secs;
                        Ok(())
                    },
                ),
            );
        }
        let reach = Swing::of(&rig, attack, FRAMES_PER_SECOND).reach(Dummy::of(settings));
        if let Some(shortfall) = attack
            .shortfall(reach)
            .filter(|_| rig.socket(&attack.contact.socket).is_some())
        {
            let failure = Failure::new(
                &rules::ATTACK_SHORT_OF_RANGE,
                element,
                "range",
                format!("`{}` {shortfall}", attack.id),
            );
            failures.push(
                match reach
                    .map(|reach| reach.map(|metres| (f64::from(metres) * 100.0).round() / 100.0))
                {
                    Some([near, far]) => {
                        failure.fixed_by("Declare the measured reach", move |monster| {
                            let range = &mut monster.definition.attacks[index].range;
                            *range = range.map(|metres| metres.max(near).min(far));
                            Ok(())
                        })
                    }
                    None => failure,
                },
            );
        }
    }
    failures
}
