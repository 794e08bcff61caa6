//! Making states and attacks out of a model's clips.

use glam::Vec3;

use super::Addition;
use crate::base::number::{snap, widen};
use crate::base::{Refusal, naming};
use crate::format::monster::{Animation, AssetKind, ContactShape, Element, Monster, State};
use crate::monster::animate::MonsterRig;
use crate::monster::combat::Dummy;
use crate::refuse;
use crate::schema::NameKind;

const SAMPLES: usize = 120;
/// A swing lasts while its socket has this share of its top speed.
const SWING_SHARE: f32 = 0.4;
const SHORTEST_WINDOW_SECS: f32 = 0.1;
const MAX_DESCENT_SECS: f32 = 0.25;
/// A player's head begins at this share of the height.
const HEAD_SHARE: f32 = 0.85;

/// In a clip's seconds: where the attack starts, where its active window starts and ends, and where it ends.
pub type Marks = [f32; 4];

impl MonsterRig {
    /// Where a socket strikes, at even steps through a range of a clip.
    fn socket_places(&self, clip: usize, socket: &str, [from, to]: [f32; 2]) -> Vec<Vec3> {
        let attacks = &self.monster().definition.attacks;
        let blade = attacks
            .iter()
            .map(|attack| &attack.contact)
            .find(|contact| {
                contact.socket == socket
                    && matches!(contact.shape, ContactShape::Capsule | ContactShape::Sweep)
            });
        // A blade's tip moves even when its grip only turns.
        let tip = Vec3::Z * blade.map_or(0.0, |contact| contact.size[1] as f32);

        let mut rig = self.clone();
        let step = (to - from) / SAMPLES as f32;
        let mut places = Vec::with_capacity(SAMPLES + 1);
        for index in 0..=SAMPLES {
            rig.play_clip(clip, from + step * index as f32);
            places.push(rig.socket(socket).unwrap_or_default().transform_point3(tip));
        }
        places
    }

    /// How fast a socket moves, in metres a second, at even steps through a range of a clip.
    pub fn socket_speeds(&self, clip: usize, socket: &str, [from, to]: [f32; 2]) -> Vec<f32> {
        let step = (to - from) / SAMPLES as f32;
        self.socket_places(clip, socket, [from, to])
            .windows(2)
            .map(|pair| pair[0].distance(pair[1]) / step.max(1e-6))
            .collect()
    }

    /// A tall monster's blow may be at its fastest above a player's head. Then the active window
    /// goes on until the blow has come down, if it does so soon.
    pub fn brought_down(&self, clip: usize, socket: &str, mut marks: Marks, dummy: Dummy) -> Marks {
        let [_, start, end, last] = marks;
        let latest = last.min(end + MAX_DESCENT_SECS);
        let places = self.socket_places(clip, socket, [start, latest]);
        let is_low = |place: &Vec3| place.y < HEAD_SHARE * dummy.size.y;
        if let Some(step) = places.iter().position(is_low) {
            let secs = start + (latest - start) * step as f32 / SAMPLES as f32;
            marks[2] = snap(secs, 0.001).max(end).min(last);
        }
        marks
    }
}

/// The active window is the stretch around the top speed.
pub fn propose_marks(speeds: &[f32], [from, to]: [f32; 2]) -> Marks {
    let peak = (0..speeds.len())
        .max_by(|&a, &b| speeds[a].total_cmp(&speeds[b]))
        .unwrap_or(0);
    let is_slow = |speed: &f32| *speed < speeds[peak] * SWING_SHARE;
    let first = speeds[..peak]
        .iter()
        .rposition(is_slow)
        .map_or(0, |slow| slow + 1);
    let end = speeds[peak..]
        .iter()
        .position(is_slow)
        .map_or(speeds.len(), |slow| peak + slow);

    // A socket that never slows down gives no hint, so the middle third is taken.
    let shares = if end - first == speeds.len() {
        [1.0 / 3.0, 2.0 / 3.0]
    } else {
        [first, end].map(|at| at as f32 / speeds.len() as f32)
    };
    let [start, end] = shares.map(|share| from + (to - from) * share);
    let growth = (SHORTEST_WINDOW_SECS - (end - start)).max(0.0) / 2.0;
    [
        from,
        snap(start - growth, 0.001).max(from),
        snap(end + growth, 0.001).min(to),
        to,
    ]
}

pub(crate) fn check_marks(marks: Marks, clip_secs: f32) -> Result<(), Refusal> {
    let [_, active_start, active_end, end] = marks;
    if !(marks.is_sorted() && active_start < active_end && end <= clip_secs) {
        refuse!("the active window must have a length, and lie within the range");
    }
    Ok(())
}

impl Animation {
    pub(crate) fn new(state: State, attack: Option<String>) -> Self {
        Self {
            state,
            attack,
            length: 1.0,
            looping: state.is_intent(),
            clip: None,
            range: None,
            keys: Vec::new(),
        }
    }
}

impl Monster {
    /// The animation of exactly this state and attack; made if there is none.
    pub(crate) fn own_animation(
        &mut self,
        state: State,
        attack: Option<&str>,
    ) -> (usize, &mut Animation) {
        let animations = &mut self.rig.animations;
        let existing = animations
            .iter()
            .position(|it| it.state == state && it.attack.as_deref() == attack);
        let index = existing.unwrap_or(animations.len());
        if existing.is_none() {
            animations.push(Animation::new(state, attack.map(str::to_owned)));
        }
        (index, &mut animations[index])
    }

    /// Keys that posed the model's bones in place of a clip go, or they would be laid over this one.
    fn animation_playing(
        &mut self,
        clip: &str,
        state: State,
        attack: Option<&str>,
    ) -> (usize, &mut Animation) {
        let bound = self.rig.joints.iter().filter(|joint| joint.bone.is_some());
        let bound: Vec<String> = bound.map(|joint| joint.id.clone()).collect();
        let (index, animation) = self.own_animation(state, attack);
        if animation.clip.replace(clip.to_owned()).is_none() {
            animation.keys.retain(|key| !bound.contains(&key.joint));
        }
        (index, animation)
    }

    fn clip_length(&self, clip: &str) -> Result<f32, Refusal> {
        match self.model().and_then(|model| model.clip(clip)) {
            Some(clip) => Ok(snap(clip.length_secs, 0.001)),
            None => refuse!("the model has no clip `{clip}`"),
        }
    }

    /// Plays a clip, or a range of it, in a state that is no phase of an attack.
    pub fn use_clip(
        &mut self,
        state: State,
        clip: &str,
        range: Option<[f32; 2]>,
    ) -> Result<Element, Refusal> {
        let whole = [0.0, self.clip_length(clip)?];
        let [from, to] = range.unwrap_or(whole);

        let (index, animation) = self.animation_playing(clip, state, None);
        animation.range = range.filter(|&range| range != whole);
        animation.length = snap(to - from, 0.001).max(0.05);
        Ok(Element::Animation(index))
    }

    /// Stretches the clip's three ranges over the attack's phases, whose timing stays as it is.
    pub fn use_clip_for_attack(
        &mut self,
        attack: usize,
        clip: &str,
        socket: &str,
        marks: Marks,
    ) -> Result<Element, Refusal> {
        check_marks(marks, self.clip_length(clip)?)?;
        socket.clone_into(&mut self.definition.attacks[attack].contact.socket);
        let id = self.definition.attacks[attack].id.clone();
        for (phase, state) in State::ATTACK_PHASES.into_iter().enumerate() {
            let (_, animation) = self.animation_playing(clip, state, Some(&id));
            animation.range = Some([marks[phase], marks[phase + 1]]);
        }
        Ok(Element::Attack(attack))
    }

    /// A new attack that plays the clip at its own pace.
    pub fn attack_from_clip(
        &mut self,
        clip: &str,
        socket: &str,
        marks: Marks,
    ) -> Result<Element, Refusal> {
        let attack = self.add_attack_for_clip(clip, socket, marks)?;
        self.use_clip_for_attack(attack, clip, socket, marks)
    }

    /// Adds an attack with no animation, named after the clip and timed by the marks. It has the
    /// contact of any other attack that strikes from `socket`.
    pub(crate) fn add_attack_for_clip(
        &mut self,
        clip: &str,
        socket: &str,
        marks: Marks,
    ) -> Result<usize, Refusal> {
        let mut contacts = self.definition.attacks.iter().map(|it| &it.contact);
        let contact = contacts.find(|it| it.socket == socket).cloned();
        let id = self.free_id(&id_from(clip), Element::Attack);
        let Element::Attack(index) = self.add(&Addition::Attack, None)? else {
            refuse!("no attack was added")
        };

        // The attack gives up the poses and the id that it was added with.
        let added_id = self.definition.attacks[index].id.clone();
        self.rig
            .animations
            .retain(|animation| animation.attack.as_ref() != Some(&added_id));
        for reference in self.references_mut(NameKind::Attack) {
            if *reference == added_id {
                reference.clone_from(&id);
            }
        }

        let phase_secs = |phase: usize| widen(snap(marks[phase + 1] - marks[phase], 0.001));
        let attack = &mut self.definition.attacks[index];
        attack.startup = phase_secs(0);
        attack.active = phase_secs(1);
        attack.recovery = phase_secs(2);
        attack.id = id;
        if let Some(contact) = contact {
            attack.contact = contact;
        }
        Ok(index)
    }

    /// A model with parts or keyed poses on top is a hybrid.
    pub(crate) fn settle_kind(&mut self) {
        let has_own =
            !self.rig.parts.is_empty() || self.rig.animations.iter().any(|it| !it.keys.is_empty());
        if self.definition.asset.kind == AssetKind::Glb && has_own {
            self.definition.asset.kind = AssetKind::Hybrid;
        }
    }
}

/// `1H_Melee_Attack_Chop` gives `chop`.
fn id_from(clip: &str) -> String {
    let words = naming::words(clip);
    let after_attack = words
        .rsplit(|word| word == "attack")
        .next()
        .filter(|rest| !rest.is_empty());
    let id = after_attack.unwrap_or(&words).join("-");
    if id.starts_with(char::is_alphabetic) {
        id
    } else {
        format!("attack-{id}")
    }
}
