//! Which of a model's clips suits each state, by the clips' names.

use std::collections::BTreeMap;

use super::bones::Proposal;
use crate::base::naming::words;
use crate::format::monster::State;
use crate::media::model::Model;

/// What a clip shows.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Death,
    Hit,
    Attack,
    /// Something that no state is for.
    Other,
    Travel,
    Idle,
    /// Its name does not say.
    Unknown,
}

// Each list is of the ways that a word may begin, best first.
const DEATH: &[&str] = &["death", "die", "dying", "dead", "defeat", "killed"];
const HIT: &[&str] = &[
    "hit", "hurt", "stagger", "damage", "flinch", "impact", "pain", "gethit",
];
const ATTACK: &[&str] = &[
    "chop", "attack", "slash", "punch", "bite", "strike", "claw", "swipe", "stab", "sting", "slam",
    "swing", "headbutt", "kick", "melee",
];
const OTHER: &[&str] = &[
    "jump", "fall", "land", "sit", "lie", "lying", "sleep", "eat", "dance", "cheer", "wave",
    "dodge", "roll", "block", "shoot", "aim", "reload", "spell", "cast", "throw", "pose", "tpose",
    "pick", "spawn", "turn", "roar", "taunt", "yes", "thumbs",
];
const RUN: &[&str] = &["run", "gallop", "chase", "sprint", "jog", "trot"];
const WALK: &[&str] = &["walk", "patrol", "sneak", "crawl", "slither", "move"];
const FLIGHT: &[&str] = &["fly", "flight", "hover", "flap", "swim"];
const STRAFE: &[&str] = &["strafe"];
const IDLE: &[&str] = &["idle", "survey", "breath", "stand", "wait"];

/// A name that has words of several is about the first: `Idle_HitReact` is a hit, and `Run_Attack` an attack.
const SUBJECTS: [(Subject, &[&[&str]]); 6] = [
    (Subject::Death, &[DEATH]),
    (Subject::Attack, &[ATTACK]),
    (Subject::Hit, &[HIT]),
    (Subject::Other, &[OTHER]),
    (Subject::Travel, &[RUN, WALK, FLIGHT, STRAFE]),
    (Subject::Idle, &[IDLE]),
];
/// What each state looks for, best first.
const WANTED: [(State, Subject, &[&[&str]]); 8] = [
    (State::Idle, Subject::Idle, &[IDLE]),
    (State::Idle, Subject::Travel, &[FLIGHT]),
    (State::Investigate, Subject::Travel, &[WALK, FLIGHT]),
    (State::Pursue, Subject::Travel, &[RUN, FLIGHT, WALK]),
    (
        State::Reposition,
        Subject::Travel,
        &[STRAFE, WALK, FLIGHT, RUN],
    ),
    (State::Attack, Subject::Attack, &[ATTACK]),
    (State::Stagger, Subject::Hit, &[HIT]),
    (State::Defeated, Subject::Death, &[DEATH]),
];

struct NamedClip {
    index: usize,
    words: Vec<String>,
    subject: Subject,
}

impl NamedClip {
    fn of(index: usize, name: &str) -> Self {
        let mut clip = Self {
            index,
            words: words(name),
            subject: Subject::Unknown,
        };
        let is_about = |lists: &[&[&str]]| lists.concat().iter().any(|stem| clip.has(stem));
        if let Some((subject, _)) = SUBJECTS.into_iter().find(|(_, lists)| is_about(lists)) {
            clip.subject = subject;
        }
        clip
    }

    fn has(&self, stem: &str) -> bool {
        self.words.iter().any(|word| word.starts_with(stem))
    }

    /// Less is better: the shortest name is the plainest. A monster goes ahead, or to its right when it repositions.
    fn oddness(&self, state: State) -> (bool, usize) {
        let is_astray = match state {
            State::Reposition => self.has("left") || self.has("back"),
            State::Investigate | State::Pursue => ["left", "right", "back", "strafe"]
                .iter()
                .any(|it| self.has(it)),
            _ => false,
        };
        let letters = self.words.iter().map(String::len).sum();
        (is_astray, letters)
    }
}

pub(super) fn propose(model: &Model, skeleton: &Proposal) -> BTreeMap<State, usize> {
    let moving = model
        .clips
        .iter()
        .enumerate()
        .filter(|(_, it)| it.length_secs > 0.0);
    let named: Vec<NamedClip> = moving
        .map(|(index, it)| NamedClip::of(index, &it.name))
        .collect();

    let mut clips = BTreeMap::new();
    for (state, subject, lists) in WANTED {
        let plainest = |stem: &&str| {
            let suitable = named
                .iter()
                .filter(|it| it.subject == subject && it.has(stem));
            suitable.min_by_key(|it| it.oddness(state))
        };
        if let Some(clip) = lists.concat().iter().find_map(plainest) {
            clips.entry(state).or_insert(clip.index);
        }
    }

    // A model's only clip often has no name to speak of.
    if clips.is_empty()
        && let Some(clip) = named.iter().find(|it| it.subject == Subject::Unknown)
    {
        if takes_steps(model, skeleton, clip.index) {
            let travelling = [State::Investigate, State::Pursue, State::Reposition];
            clips.extend(travelling.map(|state| (state, clip.index)));
        } else {
            clips.insert(State::Idle, clip.index);
        }
    }
    clips
}

/// Whether the feet pass each other, by a good part of a leg's length.
fn takes_steps(model: &Model, skeleton: &Proposal, clip: usize) -> bool {
    const SAMPLES: u8 = 8;

    let nodes = ["hip-l", "foot-l", "foot-r"].map(|id| skeleton.bones.get(id).copied());
    let [Some(hip), Some(left), Some(right)] = nodes else {
        return false;
    };
    let clip = &model.clips[clip];
    let ahead = glam::Quat::from_rotation_y(-skeleton.yaw.to_radians()) * glam::Vec3::Z;
    let mut pose = model.rest_pose();
    let mut leads = [false; 2];
    for step in 0..SAMPLES {
        clip.apply(
            clip.length_secs * f32::from(step) / f32::from(SAMPLES),
            &mut pose,
        );
        let matrices = model.node_matrices(&pose);
        let [hip, left, right] = [hip, left, right].map(|it| matrices[it].w_axis.truncate());
        let lead = (left - right).dot(ahead);
        leads[usize::from(lead < 0.0)] |= lead.abs() > 0.2 * hip.distance(left);
    }
    leads == [true; 2]
}
