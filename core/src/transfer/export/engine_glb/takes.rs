//! The monster's poses at the moments at which raylib samples a clip.

use std::ops::Range;

use glam::Mat4;

use super::PAWN_CLIPS;
use crate::base::Refusal;
use crate::base::naming::unused_name;
use crate::format::monster::{Attack, State, Tier};
use crate::monster::animate::{MonsterRig, PoseContext};
use crate::refuse;
use crate::transfer::export::baking::check_clip_length;
use crate::transfer::export::engine_losses::Losses;

/// raylib turns a clip into frames as it loads it, so far apart in each version.
const FRAME_SECS_6_0: f64 = 1.0 / 60.0;
const FRAME_SECS_5_5: f64 = 0.017;
/// A frame that falls on a clip's last key gets the first pose, so that key comes this long after one.
const END_MARGIN_SECS: f64 = 0.0004;
/// Two times that are nearer than this count as one.
const SAME_SECS: f64 = 0.0001;
/// A monster whose clips are together longer than this has them sampled more sparsely.
const MAX_DENSE_SECS: f64 = 120.0;
const MIN_CLIP_SECS: f64 = 0.01;
/// raylib cuts a clip's name off after this many bytes.
const MAX_NAME_BYTES: usize = 31;
/// What is left free in a name for the number that tells it from another.
const NUMBER_BYTES: usize = 5;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub secs: f32,
    /// It needs a key only if its neighbours' keys do not lead through it.
    pub is_spare: bool,
}

/// One clip.
pub(super) struct Take {
    pub name: String,
    pub samples: Vec<Sample>,
    /// Where its samples are among [`Takes::poses`].
    pub poses: Range<usize>,
}

pub(super) struct Takes {
    pub all: Vec<Take>,
    /// The rig's bone matrices at each sample of each take.
    pub poses: Vec<Vec<Mat4>>,
}

#[derive(Clone, Copy)]
enum Subject<'a> {
    State(State),
    Attack(&'a Attack),
}

impl Subject<'_> {
    fn length_secs(self, rig: &MonsterRig) -> f64 {
        let secs = match self {
            Self::State(state) => {
                let hook = rig.animation_hook(state, None);
                hook.map_or(1.0, |hook| hook.length_secs.into())
            }
            Self::Attack(attack) => attack.startup + attack.active + attack.recovery,
        };
        secs.max(MIN_CLIP_SECS)
    }

    /// The game stays on the last frame of a death, and leaves an attack from there.
    fn plays_once(self) -> bool {
        matches!(self, Self::State(State::Defeated) | Self::Attack(_))
    }

    fn pose(self, rig: &mut MonsterRig, secs: f64) {
        let mut context = PoseContext {
            clock_secs: secs,
            ..PoseContext::default()
        };
        let (state, start) = match self {
            Self::State(state) => (state, 0.0),
            Self::Attack(attack) => {
                context.attack = Some(&attack.id);
                let active_end = attack.startup + attack.active;
                if secs < attack.startup {
                    (State::Windup, 0.0)
                } else if secs < active_end || attack.recovery <= 0.0 {
                    (State::Attack, attack.startup)
                } else {
                    (State::Recover, active_end)
                }
            }
        };
        rig.set_state(state, secs - start, &context);
    }
}

/// Each attack that has an animation, with its clip's name. That is its id, as far as `play_clip`
/// can write it and raylib keep it, and never what another clip is called in any case.
pub(crate) fn attack_clips(rig: &MonsterRig) -> Vec<(&Attack, String)> {
    let mut taken = Vec::from(PAWN_CLIPS.map(|(_, name, _)| name.to_lowercase()));
    let mut clips = Vec::new();
    for attack in &rig.monster().definition.attacks {
        if rig
            .animation_hook(State::Windup, Some(&attack.id))
            .is_none()
        {
            continue;
        }
        let is_odd = |letter: char| !letter.is_alphanumeric() && letter != '-';
        let mut word = attack.id.replace(is_odd, "_");
        word.truncate(word.floor_char_boundary(MAX_NAME_BYTES));

        let is_taken = |name: &str| name.is_empty() || taken.contains(&name.to_lowercase());
        if is_taken(&word) {
            word.truncate(word.floor_char_boundary(MAX_NAME_BYTES - NUMBER_BYTES));
        }
        let name = unused_name(&word, "_", is_taken);
        taken.push(name.to_lowercase());
        clips.push((attack, name));
    }
    clips
}

impl Takes {
    /// The game's five clips come first, since it takes the first whose name fits.
    pub fn of(rest: &MonsterRig, losses: &mut Losses) -> Result<Self, Refusal> {
        let states = PAWN_CLIPS.map(|(_, name, state)| (Subject::State(state), name.to_owned()));
        let attacks = attack_clips(rest).into_iter();
        let mut subjects = Vec::from(states);
        subjects.extend(attacks.map(|(attack, name)| (Subject::Attack(attack), name)));

        let mut total_secs = 0.0;
        for (subject, name) in &subjects {
            check_clip_length(name, subject.length_secs(rest) as f32)?;
            total_secs += subject.length_secs(rest);
        }
        let frames_a_sample = (total_secs / MAX_DENSE_SECS).ceil() as usize;
        if frames_a_sample > 1 {
            losses.add(format!(
                "Quick movements: the clips last over {MAX_DENSE_SECS} s in all, so only one frame in {frames_a_sample} has a key"
            ));
        }

        let mut rig = rest.clone();
        let mut takes = Self {
            all: Vec::new(),
            poses: Vec::new(),
        };
        for (subject, name) in subjects {
            let length = subject.length_secs(rest);
            let samples = samples(length, subject.plays_once(), frames_a_sample);
            let first = takes.poses.len();
            for sample in &samples {
                subject.pose(&mut rig, f64::from(sample.secs).min(length));
                let pose = rig.bone_matrices();
                if !pose.iter().all(Mat4::is_finite) {
                    refuse!("a pose of `{name}` is not finite");
                }
                takes.poses.push(pose);
                if has_morphed(&rig, rest) {
                    losses.add_to("The movement of morph targets in", &name);
                }
            }
            takes.all.push(Take {
                name,
                samples,
                poses: first..takes.poses.len(),
            });
        }
        Ok(takes)
    }
}

fn has_morphed(rig: &MonsterRig, rest: &MonsterRig) -> bool {
    let mut parts = rest.lods().body(Tier::Near).meshes.iter();
    parts.any(|it| rig.morph_weights(&it.mesh) != rest.morph_weights(&it.mesh))
}

/// The frames of both versions, and the clip's end.
fn samples(length_secs: f64, plays_once: bool, frames_a_sample: usize) -> Vec<Sample> {
    let end = end_secs(length_secs, plays_once);
    let frames = |frame_secs: f64| {
        let numbers = (0..=(end / frame_secs) as usize).step_by(frames_a_sample);
        numbers.map(move |number| number as f64 * frame_secs)
    };
    let sample = |secs: f64, is_spare| Sample {
        secs: secs as f32,
        is_spare,
    };

    let mut samples: Vec<Sample> = frames(FRAME_SECS_6_0).map(|it| sample(it, false)).collect();
    samples.extend(frames(FRAME_SECS_5_5).map(|it| sample(it, true)));
    samples.push(sample(end, false));
    samples.sort_by(|a, b| a.secs.total_cmp(&b.secs));
    samples.dedup_by(|later, earlier| {
        let is_same = f64::from(later.secs - earlier.secs) < SAME_SECS / 2.0;
        if is_same && !later.is_spare {
            earlier.is_spare = false;
        }
        is_same
    });
    samples
}

/// The time of the last key. A clip that plays once lasts until both versions have a frame of its last pose.
fn end_secs(length_secs: f64, plays_once: bool) -> f64 {
    let versions = [FRAME_SECS_6_0, FRAME_SECS_5_5];
    let mut end = length_secs;
    if plays_once {
        let next_frame = |frame_secs: f64| ((length_secs - 1e-6) / frame_secs).ceil() * frame_secs;
        end = versions.map(next_frame).into_iter().fold(end, f64::max);
    }

    // Late in a long clip, an `f32` cannot tell times apart that are as near as the margin.
    let nearest = SAME_SECS.max(end * 4.0 * f64::from(f32::EPSILON));
    let is_on_a_frame = |secs: f64| {
        let distance = |frame_secs: f64| (secs - (secs / frame_secs).round() * frame_secs).abs();
        versions.into_iter().any(|it| distance(it) < nearest)
    };
    end += END_MARGIN_SECS;
    while is_on_a_frame(end) {
        end += END_MARGIN_SECS;
    }
    end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_version_has_a_frame_on_the_last_key_and_both_reach_the_end_of_a_death() {
        for milliseconds in (10..4000).chain([3_599_990, 3_600_000]) {
            let length = f64::from(milliseconds) / 1000.0;
            for plays_once in [false, true] {
                let end = end_secs(length, plays_once) as f32;
                // As raylib works them out.
                let last_of_5_5 = (end * 1000.0 / 17.0).floor() * 17.0 / 1000.0;
                let last_of_6_0 = (end * 60.0).floor() / 60.0;
                for last in [last_of_5_5, last_of_6_0] {
                    assert!(last < end, "{length}");
                    assert!(!plays_once || last >= length as f32 - 1e-5, "{length}");
                }
            }
        }
    }
}
