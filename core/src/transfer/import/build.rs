//! The monster that a plan describes.

use std::sync::Arc;

use glam::Vec3;

use super::fitting::{Skin, rounded};
use super::volumes::{STRIKER, add_striker, add_volumes};
use super::{Plan, joints_of};
use crate::base::Refusal;
use crate::base::number::{snap, widen};
use crate::base::space::Bounds;
use crate::format::monster::{
    Animation, Asset, AssetKind, Definition, Element, Exception, Joint, Key, Linked, Monster, Rig,
    State, Step, VERSION,
};
use crate::format::settings::Settings;
use crate::media::model::Model;
use crate::monster::animate::MonsterRig;
use crate::monster::combat::Dummy;
use crate::monster::edit::Addition;
use crate::monster::generate::{Motion, Style};
use crate::refuse;

impl Plan {
    /// `path` is where the project has the model.
    pub(super) fn monster(
        &self,
        model: &Arc<Model>,
        path: &str,
        settings: &Settings,
    ) -> Result<Monster, Refusal> {
        if !(self.metres_per_unit > 0.0 && self.metres_per_unit.is_finite()) {
            refuse!("the scale must be above 0");
        }
        let mut monster = self.bare_monster(model, path);
        self.add_joints(&mut monster, model);

        let mut rest = MonsterRig::new(Arc::new(monster.clone()));
        let Some(bounds) = Bounds::around(Skin::of(&rest).flesh.into_values().flatten()) else {
            refuse!("no mesh is shown")
        };
        monster.rig.model.offset = standing(bounds);
        let height = bounds.max.y + monster.rig.model.offset.y;
        rest.update(&Arc::new(monster.clone()));

        let skin = Skin::of(&rest);
        add_volumes(&mut monster, &rest, &skin, height);
        self.add_states(&mut monster, model, &mut rest)?;
        self.add_attack(&mut monster, model, &mut rest, &skin)?;
        monster.add(&Addition::MoveSet, None)?;
        "hunt".clone_into(&mut monster.definition.movesets[0].id);

        for attack in 0..monster.definition.attacks.len() {
            monster.declare_reach(attack, Dummy::of(settings));
            monster.declare_arc(attack, Dummy::of(settings));
            // The later swings of a clip follow on its first.
            if attack > 0 {
                let step = Step::of_attack(&monster.definition.attacks[attack].id);
                monster.add_step(0, usize::MAX, step);
            }
        }
        monster.fit_moveset_range(0);
        monster.settle_kind();
        Ok(monster)
    }

    /// A monster that has its model and nothing else.
    fn bare_monster(&self, model: &Arc<Model>, path: &str) -> Monster {
        let asset = Asset {
            kind: AssetKind::Glb,
            source: path.to_owned(),
            license: self.license.clone(),
            meters_per_unit: widen(self.metres_per_unit),
            provenance: self.provenance.clone(),
            ..Asset::default()
        };
        Monster {
            version: VERSION,
            definition: Definition {
                id: self.id.clone(),
                display_name: String::new(),
                archetype: self.anatomy.name().to_owned(),
                tags: Vec::new(),
                asset,
                stats: Default::default(),
                locomotion: Default::default(),
                attacks: Vec::new(),
                movesets: Vec::new(),
                budgets: Default::default(),
            },
            rig: Rig {
                anatomy: self.anatomy,
                model: self.fit.clone(),
                ..Rig::default()
            },
            model: Linked::to(model.clone()),
        }
    }

    fn add_joints(&self, monster: &mut Monster, model: &Model) {
        let joint = |id: &str, parent: Option<&str>| {
            Joint::new(id.to_owned(), parent.map(str::to_owned), Vec3::ZERO)
        };
        let rig = &mut monster.rig;
        rig.joints = vec![
            joint("root", None),
            joint("motion", Some("root")),
            joint("body", Some("motion")),
        ];

        let (ids, required_count) = joints_of(self.anatomy);
        for (index, &id) in ids.iter().enumerate() {
            if let Some(&node) = self.bones.get(id) {
                // A foot that the model hangs on its root still belongs to its leg.
                let knee = id.strip_prefix("foot").map(|side| format!("knee{side}"));
                let knee = knee.as_deref().filter(|it| self.bones.contains_key(it));
                let above = self.joint_above(model, node, &ids, index);
                let parent = above.or(knee).unwrap_or("body");
                rig.joints.push(Joint {
                    bone: Some(model.nodes[node].name.clone()),
                    ..joint(id, Some(parent))
                });
            } else if index < required_count {
                rig.exceptions.push(Exception {
                    id: id.to_owned(),
                    reason: "The model has no bone for it".to_owned(),
                });
            }
        }
    }

    /// The parent of the joint `ids[index]`, whose bone is `node`: an earlier joint on the same bone,
    /// or else the last joint on the nearest bone above that has one.
    fn joint_above<'a>(
        &self,
        model: &Model,
        node: usize,
        ids: &[&'a str],
        index: usize,
    ) -> Option<&'a str> {
        let mut upward = std::iter::successors(Some(node), |&it| model.nodes[it].parent);
        upward.find_map(|above| {
            let candidates = if above == node { &ids[..index] } else { ids };
            let is_on_it = |id: &&str| self.bones.get(*id) == Some(&above);
            candidates.iter().copied().rfind(is_on_it)
        })
    }

    /// Animates each state that is no phase of an attack. One that has no clip is generated.
    fn add_states(
        &self,
        monster: &mut Monster,
        model: &Model,
        rest: &mut MonsterRig,
    ) -> Result<(), Refusal> {
        let mut missing = Vec::new();
        for motion in Motion::OF_STATES {
            let Some(state) = motion.state() else {
                continue;
            };
            match self.clips.get(&state) {
                Some(&clip) => _ = monster.use_clip(state, &model.clips[clip].name, None)?,
                None => missing.push(motion),
            }
        }

        if !missing.is_empty() {
            rest.update(&Arc::new(monster.clone()));
            (*monster, _) = rest.generated(&missing, Style::default())?;
        }
        Ok(())
    }

    fn add_attack(
        &self,
        monster: &mut Monster,
        model: &Model,
        rest: &mut MonsterRig,
        skin: &Skin,
    ) -> Result<(), Refusal> {
        let clip = self
            .clips
            .get(&State::Attack)
            .filter(|&&clip| model.clips[clip].length_secs >= 0.01);
        let contact = add_striker(monster, rest, skin, clip.is_some());
        let striker = Element::Socket(monster.rig.sockets.len() - 1);
        monster.add(&Addition::Attack, Some(striker))?;
        monster.definition.attacks[0].contact = contact;

        if let Some(&clip) = clip {
            // That attack only lends its contact to the one that is made from the clip, so it gives up its id.
            monster.definition.attacks[0].id.clear();
            monster.rig.fixtures.clear();
            rest.update(&Arc::new(monster.clone()));

            let range = [0.0, snap(model.clips[clip].length_secs, 0.001)];
            for marks in rest.propose_swings(clip, STRIKER, range) {
                monster.attack_from_clip(&model.clips[clip].name, STRIKER, marks)?;
            }
            monster.definition.attacks.remove(0);
        } else {
            let height = monster.definition.locomotion.height as f32;
            let first = monster.rig.animations.len();
            monster.rig.animations.extend(lunge(height));
            for animation in first..monster.rig.animations.len() {
                monster.lift_out_of_floor(animation)?;
            }
        }
        // The attack is going into a moveset, so it is no standalone fixture.
        monster.rig.fixtures.clear();
        Ok(())
    }
}

/// The shift that puts a body on the ground, over the origin. A body that is nearly there stays,
/// since the artist may have meant that.
fn standing(bounds: Bounds) -> Vec3 {
    let is_over_origin = bounds.contains(Vec3::Y * bounds.centre().y);
    let is_off_ground = bounds.min.y.abs() > 0.03 * bounds.size().y;
    let sideways = if is_over_origin {
        Vec3::ZERO
    } else {
        -bounds.centre()
    };
    let lift = if is_off_ground { -bounds.min.y } else { 0.0 };
    rounded(sideways.with_y(lift))
}

/// A lunge of the whole body, for an attack that has no clip.
fn lunge(height: f32) -> [Animation; 2] {
    let phase = |state, forward: f32, lean_degrees: f32| Animation {
        keys: vec![Key {
            position: rounded(Vec3::Z * forward * height),
            rotation: Vec3::X * lean_degrees,
            ..Key::new("motion", 1.0)
        }],
        ..Animation::new(state, None)
    };
    [
        phase(State::Windup, -0.08, -8.0),
        phase(State::Attack, 0.35, 10.0),
    ]
}
