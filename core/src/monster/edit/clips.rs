//! Making states and attacks out of a model's clips.

use super::Addition;
use crate::base::number::{snap, widen};
use crate::base::{Refusal, naming};
use crate::format::monster::{Animation, AssetKind, Element, Monster, State};
use crate::refuse;
use crate::schema::NameKind;

/// In a clip's seconds: where the attack starts, where its active window starts and ends, and where it ends.
pub type Marks = [f32; 4];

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

/// `1H_Melee_Attack_Chop` gives `chop`, and `Armature|Bite` gives `bite`.
fn id_from(clip: &str) -> String {
    let mut parts = clip.rsplit('|').map(naming::words);
    let words = parts.find(|it| !it.is_empty()).unwrap_or_default();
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
