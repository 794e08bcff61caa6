//! Animations compiled to a track for each joint, and the offsets from rest that they give.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::curve::Segment;
use crate::format::monster::{Animation, Channel, Easing, Handles, Key, Rig, State};
use crate::media::model::{Model, ModelPose, Transform};
use crate::monster::frames::rotation_of;

/// An attack's track gives each of its three phases a length of 1.
const ATTACK_TRACK_END: f32 = 3.0;

/// A state, and how far into it a monster is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment<'a> {
    pub state: State,
    pub elapsed_secs: f64,
    pub attack: Option<&'a str>,
    pub normalized: Option<f64>,
}

/// All that a pose depends on besides its state and the time in it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PoseContext<'a> {
    pub attack: Option<&'a str>,
    /// Progress through an attack's phase. Without it, the attack's own timing decides.
    pub normalized: Option<f64>,
    /// Where the state before ended; its pose fades out.
    pub previous: Option<Moment<'a>>,
    /// Drives secondary motion, which carries on through changes of state.
    pub clock_secs: f64,
}

/// A joint's offset from rest. It is interpolated in degrees, so that a key can spin a full turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Offset {
    pub position: Vec3,
    pub degrees: Vec3,
    pub scale: Vec3,
}

impl Offset {
    pub const REST: Self = Self {
        position: Vec3::ZERO,
        degrees: Vec3::ZERO,
        scale: Vec3::ONE,
    };

    /// What a joint's transform becomes under this offset.
    pub fn over(self, under: Transform) -> Transform {
        Transform {
            position: under.position + self.position,
            rotation: under.rotation * rotation_of(self.degrees),
            scale: under.scale * self.scale,
        }
    }

    pub fn value(self, channel: Channel) -> f32 {
        channel.vector(self.position, self.degrees, self.scale)[channel.axis()]
    }

    /// Whether they differ by less than a key can hold.
    pub fn is_near(self, other: Self) -> bool {
        self.position.abs_diff_eq(other.position, 0.0005)
            && self.degrees.abs_diff_eq(other.degrees, 0.05)
            && self.scale.abs_diff_eq(other.scale, 0.0005)
    }

    pub fn lerp(self, to: Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(to.position, share),
            degrees: self.degrees.lerp(to.degrees, share),
            scale: self.scale.lerp(to.scale, share),
        }
    }

    /// The same pose, with whole turns added to bring it nearest to `other`.
    fn turned_towards(self, other: Self) -> Self {
        Self {
            degrees: self.degrees + ((other.degrees - self.degrees) / 360.0).round() * 360.0,
            ..self
        }
    }
}

impl Easing {
    pub(crate) fn apply(self, share: f32) -> f32 {
        match self {
            Self::Smooth => share * share * (3.0 - 2.0 * share),
            Self::Linear => share,
            Self::In => share * share,
            Self::Out => share * (2.0 - share),
            Self::Step => share.floor(),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Point {
    pub time: f32,
    pub offset: Offset,
    pub easing: Easing,
    pub handles: BTreeMap<Channel, Handles>,
}

impl Point {
    fn of(key: &Key, start: f32) -> Self {
        let offset = Offset {
            position: key.position,
            degrees: key.rotation,
            scale: key.scale,
        };
        Self {
            time: start + key.time.clamp(0.0, 1.0),
            offset,
            easing: key.easing,
            handles: key.handles.clone(),
        }
    }

    fn rest(time: f32) -> Self {
        Self {
            time,
            offset: Offset::REST,
            easing: Easing::Smooth,
            handles: BTreeMap::new(),
        }
    }
}

/// Sorts a track, and adds the points that lead into its first key and out of its last.
fn complete_track(track: &mut Vec<Point>, looping: bool, is_attack: bool) {
    track.sort_by(|a, b| a.time.total_cmp(&b.time));
    let first = track[0].clone();
    let last = track[track.len() - 1].clone();

    if looping {
        let last_of_previous_loop = Point {
            time: last.time - 1.0,
            offset: last.offset.turned_towards(first.offset),
            ..last.clone()
        };
        let first_of_next_loop = Point {
            time: first.time + 1.0,
            offset: first.offset.turned_towards(last.offset),
            ..first
        };
        track.insert(0, last_of_previous_loop);
        track.push(first_of_next_loop);
    } else {
        track.insert(0, Point::rest(0.0));
    }

    if is_attack && last.time < ATTACK_TRACK_END {
        track.push(Point {
            offset: Offset::REST.turned_towards(last.offset),
            ..Point::rest(ATTACK_TRACK_END)
        });
    }
}

/// The stretch of one of the model's clips that an animation plays.
#[derive(Clone, Copy, Debug)]
struct ClipRange {
    clip: usize,
    from_secs: f32,
    to_secs: f32,
}

impl ClipRange {
    fn of(animation: &Animation, model: &Model) -> Option<Self> {
        let name = animation.clip.as_ref()?;
        let clip = model.clips.iter().position(|clip| clip.name == *name)?;
        let whole = [0.0, model.clips[clip].length_secs];
        let [from_secs, to_secs] = animation.range.unwrap_or(whole);
        Some(Self {
            clip,
            from_secs,
            to_secs,
        })
    }

    fn secs_at(self, share: f32) -> f32 {
        self.from_secs + (self.to_secs - self.from_secs) * share
    }

    fn share_at(self, secs: f32) -> f32 {
        (secs - self.from_secs) / (self.to_secs - self.from_secs)
    }
}

/// What poses the rig in one state, or through the three phases of one attack.
#[derive(Clone, Debug)]
pub struct AnimationHook {
    pub length_secs: f32,
    pub looping: bool,
    /// By joint index. A state's tracks run from 0 to 1, and an attack's from 0 to 3.
    tracks: HashMap<usize, Vec<Point>>,
    /// For each phase, or for the state, the clip under the keys.
    clips: [Option<ClipRange>; 3],
    model: Option<Arc<Model>>,
}

impl AnimationHook {
    fn new(
        animations: &[&Animation],
        joints: &HashMap<&str, usize>,
        model: Option<&Arc<Model>>,
    ) -> Self {
        let mut clips = [None; 3];
        let mut tracks: HashMap<usize, Vec<Point>> = HashMap::new();
        for animation in animations {
            let phase = animation.state.attack_phase().unwrap_or(0);
            clips[phase] = model.and_then(|model| ClipRange::of(animation, model));
            for key in &animation.keys {
                if let Some(&joint) = joints.get(key.joint.as_str()) {
                    let point = Point::of(key, phase as f32);
                    tracks.entry(joint).or_default().push(point);
                }
            }
        }

        let Animation {
            state,
            length,
            looping,
            ..
        } = *animations[0];
        let is_attack = state.attack_phase().is_some();
        let looping = looping && !is_attack && state != State::Defeated;
        for track in tracks.values_mut() {
            complete_track(track, looping, is_attack);
        }

        Self {
            length_secs: length,
            looping,
            tracks,
            clips,
            model: model.cloned(),
        }
    }

    /// Poses a skeleton that is at rest, `share` of the way through a phase, or through a state for phase 0.
    pub(crate) fn apply(&self, phase: usize, share: f32, first_joint: usize, pose: &mut ModelPose) {
        self.apply_clip(phase, share, pose);
        for &joint in self.tracks.keys() {
            let local = &mut pose.nodes[first_joint + joint];
            *local = self.offset(joint, phase as f32 + share).over(*local);
        }
    }

    /// The same, without the keys.
    pub(crate) fn apply_clip(&self, phase: usize, share: f32, pose: &mut ModelPose) {
        if let Some(range) = self.clips[phase]
            && let Some(model) = &self.model
        {
            model.clips[range.clip].apply(range.secs_at(share), pose);
        }
    }

    pub(crate) fn has_clip(&self, phase: usize) -> bool {
        self.clips[phase].is_some()
    }

    /// The shares of a state or a phase at which something has a key.
    pub(crate) fn knots(&self, state: State) -> Vec<f32> {
        let phase = state.attack_phase().unwrap_or(0);
        let mut knots: Vec<f32> = self
            .tracks
            .values()
            .flatten()
            .map(|point| point.time - phase as f32)
            .collect();
        if let Some(range) = self.clips[phase]
            && let Some(model) = &self.model
        {
            let key_times = model.clips[range.clip].key_times();
            knots.extend(key_times.map(|secs| range.share_at(secs)));
        }

        knots.retain(|share| (1e-4..0.9999).contains(share));
        knots.sort_by(f32::total_cmp);
        knots.dedup();
        knots
    }

    /// The track time of a state's animation after this long.
    pub(crate) fn time_after(&self, elapsed_secs: f64) -> f32 {
        let lengths = elapsed_secs.max(0.0) / f64::from(self.length_secs).max(1e-6);
        if self.looping {
            lengths.fract() as f32
        } else {
            lengths.min(1.0) as f32
        }
    }

    pub(crate) fn moves(&self, joint: usize) -> bool {
        self.tracks.contains_key(&joint)
    }

    pub(crate) fn offset(&self, joint: usize, time: f32) -> Offset {
        let Some(track) = self.tracks.get(&joint) else {
            return Offset::REST;
        };
        let next = track.partition_point(|point| point.time <= time).max(1);
        let from = &track[next - 1];
        match track.get(next) {
            Some(to) if to.time > from.time => Segment { from, to }.offset_at(time),
            _ => from.offset,
        }
    }

    /// What the keys give one channel of a joint, at a time on its track.
    pub fn value(&self, joint: usize, channel: Channel, time: f32) -> f32 {
        self.offset(joint, time).value(channel)
    }

    /// The handles before and after the key at a time on the track, as they act. A side that has
    /// none written has the one that its easing amounts to, and a side with no curve has none.
    pub fn handles(&self, joint: usize, channel: Channel, time: f32) -> [Option<Vec2>; 2] {
        let Some(track) = self.tracks.get(&joint) else {
            return [None; 2];
        };
        let ending_at = |index: usize| {
            let from = track.get(index.checked_sub(1)?)?;
            let to = track.get(index)?;
            Segment { from, to }.handles(channel)
        };
        let arriving = ending_at(track.partition_point(|point| point.time < time));
        let leaving = ending_at(track.partition_point(|point| point.time <= time));
        [
            arriving.map(|[_, end]| end),
            leaving.map(|[start, _]| start),
        ]
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Hooks {
    /// Under `Windup` are the three phases of any attack that has no animation of its own.
    by_state: HashMap<State, AnimationHook>,
    by_attack: HashMap<String, AnimationHook>,
}

impl Hooks {
    pub fn new(rig: &Rig, joints: &HashMap<&str, usize>, model: Option<&Arc<Model>>) -> Self {
        let mut groups: HashMap<(State, Option<&String>), Vec<&Animation>> = HashMap::new();
        for animation in &rig.animations {
            let group = match animation.state.attack_phase() {
                Some(_) => (State::Windup, animation.attack.as_ref()),
                None => (animation.state, None),
            };
            groups.entry(group).or_default().push(animation);
        }

        let mut hooks = Self::default();
        for ((state, attack), animations) in groups {
            let hook = AnimationHook::new(&animations, joints, model);
            match attack {
                Some(attack) => hooks.by_attack.insert(attack.clone(), hook),
                None => hooks.by_state.insert(state, hook),
            };
        }
        hooks
    }

    pub fn get(&self, state: State, attack: Option<&str>) -> Option<&AnimationHook> {
        match state.attack_phase() {
            Some(_) => attack
                .and_then(|attack| self.by_attack.get(attack))
                .or(self.by_state.get(&State::Windup)),
            None => self.by_state.get(&state),
        }
    }
}
