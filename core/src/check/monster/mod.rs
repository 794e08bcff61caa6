//! The contract's checklist, run on a monster by sampling and posing it.

mod behaviour;
mod extensions;
mod fairness;
mod links;
mod motion;
mod problems;
mod structure;

use std::sync::Arc;

use crate::base::{Refusal, number};
use crate::format::monster::{Attack, Element, Monster, validate};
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

const CHECKLIST: [(&str, Check); 14] = [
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
    (
        "Lunges keep their ground, and projectiles fly",
        extensions::deliveries,
    ),
    ("Each cue comes exactly once", extensions::cues),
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
            let mut exceptions = monster.rig.exceptions.iter();
            exceptions.any(|exception| Some(&*exception.id) == failure.excusable)
        };
        let mut needs_exceptions = false;
        for (_, failures) in &mut lines {
            needs_exceptions |= failures.iter().any(is_excused);
            failures.retain(|failure| !is_excused(failure));
        }

        let verdict = if lines.iter().any(|(_, failures)| !failures.is_empty()) {
            Verdict::DoesNotConform
        } else if needs_exceptions {
            Verdict::ConformsWithExceptions
        } else {
            Verdict::Conforms
        };
        Self { lines, verdict }
    }
}

/// All that is wrong beyond invalid values: the checklist, attacks that will not land as declared, and flaws of motion.
pub(super) fn failures(monster: &Arc<Monster>, settings: &Settings) -> Vec<Failure> {
    let rig = MonsterRig::new(monster.clone());
    // The first line holds the invalid values, which the file's reader reports.
    let lines = Conformance::of(&rig).lines.into_iter().skip(1);
    let mut failures: Vec<_> = lines.flat_map(|(_, failures)| failures).collect();

    let sockets = monster.rig.socket_indexes();
    let joints = monster.rig.joint_indexes();
    let is_placed = |socket: &str| {
        let socket = sockets.get(socket).map(|&it| &monster.rig.sockets[it]);
        socket.is_some_and(|it| joints.contains_key(it.joint.as_str()))
    };
    let mut reaches = Vec::new();
    for (index, attack) in monster.definition.attacks.iter().enumerate() {
        let mut reach = None;
        if attack.active > 0.0 {
            failures.extend(too_brief(index, attack, settings));
        }
        // A socket that does not exist is an invalid value, and is reported as that.
        if attack.active > 0.0 && is_placed(&attack.contact.socket) {
            let swing = Swing::of(&rig, attack, FRAMES_PER_SECOND);
            reach = swing.reach(Dummy::of(settings));
            failures.extend(short_of_range(index, attack, reach));
            failures.extend(fairness::past_range(index, attack, reach));
            failures.extend(fairness::unfair(monster, index, &swing, settings));
        }
        reaches.push(reach);
    }
    failures.extend(fairness::movesets(monster, &reaches, settings));
    failures.extend(motion::failures(&rig));
    failures
}

fn too_brief(index: usize, attack: &Attack, settings: &Settings) -> Option<Failure> {
    if !attack.is_under_one_step(settings) {
        return None;
    }
    // Adding just under half a millisecond rounds the step up to a whole one.
    let padded_secs = 1.0 / settings.player.steps_per_second + 0.00049;
    let step_secs = number::widen(number::snap(padded_secs, 0.001));

    let message = format!(
        "`{}` is active for {} s, less than one simulation step of {step_secs} s",
        attack.id, attack.active
    );
    let element = Some(Element::Attack(index));
    let failure = Failure::new(&rules::ACTIVE_UNDER_ONE_STEP, element, "active", message);
    Some(failure.fixed_by("Make it one step", move |monster| {
        monster.definition.attacks[index].active = step_secs;
        Ok(())
    }))
}

fn short_of_range(index: usize, attack: &Attack, reach: Option<[f32; 2]>) -> Option<Failure> {
    let shortfall = attack.shortfall(reach)?;

    let message = format!("`{}` {shortfall}", attack.id);
    let element = Some(Element::Attack(index));
    let failure = Failure::new(&rules::ATTACK_SHORT_OF_RANGE, element, "range", message);
    let Some(reach) = reach else {
        return Some(failure);
    };
    let [near, far] = reach.map(|metres| (f64::from(metres) * 100.0).round() / 100.0);
    Some(
        failure.fixed_by("Declare the measured reach", move |monster| {
            let range = &mut monster.definition.attacks[index].range;
            *range = range.map(|metres| metres.max(near).min(far));
            Ok(())
        }),
    )
}
