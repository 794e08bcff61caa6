//! Makes a monster of one of the game's NPC types.

use std::sync::Arc;

use super::Plan;
use crate::base::number::{snap, widen};
use crate::base::{FileId, FilePath, Refusal};
use crate::format::monster::{Anatomy, Monster};
use crate::format::pawn::Pawn;
use crate::format::settings::Settings;
use crate::format::{Document, pawn_key, ron_text};
use crate::media::model::Model;
use crate::monster::body::linking;
use crate::monster::edit::templates;
use crate::project::lookup::pawn_of;
use crate::project::{Edit, Files};
use crate::refuse;
use crate::schema::key::{Key, Number};
use crate::transfer::export::PAWN_CLIPS;

/// It gets the type's own model where that loads, and else a template's body.
pub fn from_pawn(edit: &mut Edit<'_>, file: FileId, id: &str) -> Result<FileId, Refusal> {
    let document = edit.require(file)?.clone();
    let Some((pawn, name)) = document.pawn().and_then(|pawn| Some((pawn, pawn.name()?))) else {
        refuse!("{} is not an NPC type with a name", document.path())
    };
    let npc = NpcType {
        document: &document,
        pawn,
        settings: edit.settings(),
    };

    let mut monster = match npc.model(edit) {
        Some((model, path)) => npc.monster_of_model(id, &model, &path)?,
        None if pawn.get(pawn_key::HOVER) => templates::template(Anatomy::Winged)?,
        None => templates::template(Anatomy::Biped)?,
    };
    npc.copy_stats_to(&mut monster)?;
    monster.definition.asset.provenance = format!("Made from the NPC type {name}");
    id.clone_into(&mut monster.definition.id);
    // The type is named only where the id would not lead back to it.
    if pawn_of(edit, &monster).is_none_or(|(_, found)| found != file) {
        monster.rig.npc = Some(name.to_owned());
    }

    let name = name.to_owned();
    templates::create_changed(edit, id, ron_text::write(&monster)?.as_bytes(), |monster| {
        monster.definition.display_name = name
    })
}

struct NpcType<'a> {
    document: &'a Document,
    pawn: &'a Pawn,
    settings: &'a Settings,
}

impl NpcType<'_> {
    fn number(&self, key: Key<Pawn, Number>) -> Result<f32, Refusal> {
        match self.pawn.get(key) {
            Some(number) if number >= 0.0 => Ok(number),
            _ => refuse!(
                "{}: `{}` is not a usable number",
                self.document.path(),
                key.name()
            ),
        }
    }

    fn metres(&self, key: Key<Pawn, Number>) -> Result<f32, Refusal> {
        let units = self.number(key)?;
        Ok(snap(units / self.settings.units_per_metre, 0.001))
    }

    /// `None` unless it loads and a monster can use it.
    fn model(&self, files: &Files) -> Option<(Arc<Model>, FilePath)> {
        let written = self.pawn.get(pawn_key::MODEL_PATH).unwrap_or_default();
        let file = files.find_asset(self.document, written)?;
        let model = linking::fit_for_a_monster(files.load(file).ok()?.model()?).ok()?;
        Some((model, files.get(file)?.path().clone()))
    }

    fn monster_of_model(
        &self,
        id: &str,
        model: &Arc<Model>,
        path: &FilePath,
    ) -> Result<Monster, Refusal> {
        let mut plan = Plan {
            id: id.to_owned(),
            metres_per_unit: self.number(pawn_key::MODEL_SCALE)? / self.settings.units_per_metre,
            ..Plan::propose(model, path.file_name())
        };
        for (key, _, state) in PAWN_CLIPS {
            let name = self.pawn.get(key).unwrap_or_default();
            if let Some(clip) = model.clips.iter().position(|clip| clip.name == name) {
                plan.clips.insert(state, clip);
            }
        }
        plan.monster(model, path.as_str(), self.settings)
    }

    fn copy_stats_to(&self, monster: &mut Monster) -> Result<(), Refusal> {
        let stats = &mut monster.definition.stats;
        stats.max_health = widen(self.number(pawn_key::MAX_HEALTH)?.max(1.0));
        stats.move_speed = widen(self.metres(pawn_key::SPEED)?);

        for attack in &mut monster.definition.attacks {
            let far = widen(self.metres(pawn_key::ATTACK_RANGE)?);
            attack.range = [attack.range[0].min(far), far];
            attack.damage = widen(self.number(pawn_key::DAMAGE)?);
        }

        let sight = self.metres(pawn_key::AGGRO_RANGE)?;
        monster.rig.set_sight(sight.max(0.01));
        Ok(())
    }
}
