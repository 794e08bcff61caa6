//! Plays another file's clips on a monster, through the semantic joints, and bakes them to keys.

mod aiming;
mod baking;
mod lender;
mod retarget;

use std::sync::Arc;

pub use lender::Lender;
use retarget::Retarget;

use crate::base::Refusal;
use crate::base::number::snap;
use crate::format::monster::{Element, Monster, State};
use crate::media::model::ModelClip;
use crate::monster::animate::MonsterRig;
use crate::monster::edit::Marks;
use crate::monster::edit::clips::check_marks;
use crate::refuse;

/// One of a lender's clips.
#[derive(Clone, Debug)]
pub struct Loan {
    lender: Arc<Lender>,
    clip: usize,
}

impl PartialEq for Loan {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.lender, &other.lender) && self.clip == other.clip
    }
}

impl Loan {
    /// `None` if the lender has no clip of that index.
    pub fn new(lender: Arc<Lender>, clip: usize) -> Option<Self> {
        (clip < lender.clips().len()).then_some(Self { lender, clip })
    }

    pub fn clip(&self) -> &ModelClip {
        &self.lender.clips()[self.clip]
    }

    /// The rig's monster, which can now play this clip as [`BORROWED_CLIP`](crate::monster::BORROWED_CLIP).
    /// It compares equal to the monster that it was, since nothing of the clip is in its text.
    pub fn shown_on(&self, rig: &MonsterRig) -> Result<Monster, Refusal> {
        let clip = baking::clip(&Retarget::new(self, rig)?, rig);
        let mut monster = Monster::clone(rig.monster());
        monster.model.borrowed = Some(Arc::new(clip));
        Ok(monster)
    }

    fn fitted_to(&self, monster: &Monster) -> Result<Retarget<'_>, Refusal> {
        Retarget::new(self, &MonsterRig::new(Arc::new(monster.clone())))
    }

    /// Replaces the animation of a state that is no phase of an attack with keys for a range of the clip.
    pub fn use_for_state(
        &self,
        monster: &mut Monster,
        state: State,
        [from, to]: [f32; 2],
    ) -> Result<Element, Refusal> {
        if !(0.0..=to).contains(&from) {
            refuse!("the range must run forward, from 0 or later");
        }
        let mut retarget = self.fitted_to(monster)?;
        if monster.own_animation(state, None).1.looping {
            retarget.stay_in_place([from, to]);
        }
        let keys = baking::keys(&retarget, monster, &[from, to]).concat();

        let (index, animation) = monster.own_animation(state, None);
        animation.clip = None;
        animation.range = None;
        animation.length = snap(to - from, 0.001).max(0.05);
        animation.keys = keys;
        Ok(Element::Animation(index))
    }

    /// Replaces an attack's animation with keys for the clip's three ranges. Its timing stays.
    pub fn use_for_attack(
        &self,
        monster: &mut Monster,
        attack: usize,
        socket: &str,
        marks: Marks,
    ) -> Result<Element, Refusal> {
        check_marks(marks, snap(self.clip().length_secs, 0.001))?;
        let phases = baking::keys(&self.fitted_to(monster)?, monster, &marks);

        socket.clone_into(&mut monster.definition.attacks[attack].contact.socket);
        let id = monster.definition.attacks[attack].id.clone();
        for (state, keys) in State::ATTACK_PHASES.into_iter().zip(phases) {
            let (_, animation) = monster.own_animation(state, Some(&id));
            animation.clip = None;
            animation.range = None;
            animation.keys = keys;
        }
        Ok(Element::Attack(attack))
    }

    /// A new attack that plays the clip at its own pace.
    pub fn new_attack(
        &self,
        monster: &mut Monster,
        socket: &str,
        marks: Marks,
    ) -> Result<Element, Refusal> {
        let attack = monster.add_attack_for_clip(&self.clip().name, socket, marks)?;
        self.use_for_attack(monster, attack, socket, marks)
    }
}
