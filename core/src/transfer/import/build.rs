//! The monster that a plan describes.

use std::sync::Arc;

use glam::Vec3;

use super::Plan;
use super::fitting::{Skin, rounded};
use super::volumes::add_volumes;
use crate::base::Refusal;
use crate::base::number::widen;
use crate::base::space::Bounds;
use crate::format::monster::{
    Anatomy, Asset, AssetKind, Definition, Linked, Monster, Rig, Step, VERSION,
};
use crate::format::settings::Settings;
use crate::media::model::Model;
use crate::monster::animate::MonsterRig;
use crate::monster::edit::{Addition, templates};
use crate::monster::generate::{Motion, Retoucher};
use crate::refuse;

const CHEST_METRES: f32 = 1.2;
const MIN_FLYING_METRES: f32 = 0.3;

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
        let mut skin = Skin::of(&rest);
        let Some(bounds) = Bounds::around(skin.flesh.values().flatten().copied()) else {
            refuse!("no mesh is shown")
        };
        let shift = standing(
            bounds,
            self.anatomy == Anatomy::Winged && !self.bones.contains_key("hip-l"),
        );
        let bounds = Bounds::between(bounds.min + shift, bounds.max + shift);
        for point in skin
            .flesh
            .values_mut()
            .chain(skin.gear.values_mut())
            .flatten()
        {
            *point += shift;
        }
        monster.rig.model.offset = shift;
        self.centre_loose_body(&mut monster, model, bounds);
        rest.update(&Arc::new(monster.clone()));

        add_volumes(&mut monster, &rest, &skin, bounds.max.y);
        let retoucher = Retoucher::of(&rest);
        self.add_states(&mut monster, model, &mut rest, &retoucher)?;
        self.add_attacks(&mut monster, &mut rest, &skin, &retoucher, settings)?;
        monster.add(&Addition::MoveSet, None)?;
        "hunt".clone_into(&mut monster.definition.movesets[0].id);

        // The later swings of a clip follow on its first.
        for attack in 1..monster.definition.attacks.len() {
            let step = Step::of_attack(&monster.definition.attacks[attack].id);
            monster.add_step(0, usize::MAX, step);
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
                display_name: templates::display_name_for(&self.id),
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

    /// Animates each state that is no phase of an attack. One that has no clip is generated.
    fn add_states(
        &self,
        monster: &mut Monster,
        model: &Model,
        rest: &mut MonsterRig,
        retoucher: &Retoucher,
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

        // This also finds `moveSpeed`, which a generated stride must fit.
        rest.update(&Arc::new(monster.clone()));
        for &state in self.clips.keys().filter(|it| it.attack_phase().is_none()) {
            retoucher.mend_state(monster, rest, state)?;
        }

        if !missing.is_empty() {
            rest.update(&Arc::new(monster.clone()));
            *monster = retoucher.generate(rest, &missing)?;
            // A generator sees to the feet, but the knees of a crouching beast may still dig in.
            rest.update(&Arc::new(monster.clone()));
            for state in missing.iter().filter_map(Motion::state) {
                retoucher.lift_out(monster, rest, &[state], None)?;
            }
        }
        Ok(())
    }
}

/// The shift that puts a body on the ground, over the origin. A body that is nearly there stays,
/// since the artist may have meant that. One that flies has its middle at a player's chest or higher.
fn standing(bounds: Bounds, flies: bool) -> Vec3 {
    let is_over_origin = bounds.contains(Vec3::Y * bounds.centre().y);
    let is_off_ground = bounds.min.y.abs() > 0.03 * bounds.size().y;
    let sideways = if is_over_origin {
        Vec3::ZERO
    } else {
        -bounds.centre()
    };
    let lift = if flies {
        (CHEST_METRES - bounds.centre().y).max(MIN_FLYING_METRES - bounds.min.y)
    } else if is_off_ground {
        -bounds.min.y
    } else {
        0.0
    };
    rounded(sideways.with_y(lift))
}
