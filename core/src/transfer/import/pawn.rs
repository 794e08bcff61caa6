//! Makes a monster of one of the game's NPC types.

use super::Plan;
use crate::base::number::{snap, whole_float, widen};
use crate::base::{FileId, Refusal};
use crate::format::monster::{Anatomy, Monster};
use crate::format::pawn::{field_of, is_on};
use crate::format::ron_text;
use crate::monster::body::linking;
use crate::monster::edit::templates;
use crate::project::Edit;
use crate::project::lookup::pawn_of;
use crate::refuse;
use crate::transfer::export::PAWN_CLIPS;

/// It gets the type's own model where that loads, and else a template's body.
pub fn from_pawn(edit: &mut Edit<'_>, file: FileId, id: &str) -> Result<FileId, Refusal> {
    let document = edit.require(file)?.clone();
    let Some((pawn, name)) = document.pawn().and_then(|pawn| Some((pawn, pawn.name()?))) else {
        refuse!("{} is not an NPC type with a name", document.path())
    };
    let text = |key| {
        pawn.entry(key)
            .map_or(field_of(key).default, |entry| entry.value.as_str())
    };
    let number = |key| match whole_float(text(key).as_bytes())
        .filter(|number| number.is_finite() && *number >= 0.0)
    {
        Some(number) => Ok(number),
        None => refuse!("{}: `{key}` is not a usable number", document.path()),
    };
    let per_metre = edit.settings().units_per_metre;
    let metres = |key| number(key).map(|units| snap(units / per_metre, 0.001));
    let model = edit
        .find_asset(&document, text("model_path"))
        .and_then(|file| {
            Some((
                linking::fit_for_a_monster(edit.load(file).ok()?.model()?).ok()?,
                edit.get(file)?.path().clone(),
            ))
        });
    let mut monster: Monster = match model {
        Some((model, path)) => {
            let mut plan = Plan {
                id: id.to_owned(),
                metres_per_unit: number("model_scale")? / per_metre,
                ..Plan::propose(&model, path.file_name())
            };
            let named = |key| model.clips.iter().position(|clip| clip.name == text(key));
            plan.clips.extend(
                PAWN_CLIPS
                    .iter()
                    .filter_map(|&(key, _, state)| Some((state, named(key)?))),
            );
            plan.monster(&model, path.as_str(), edit.settings())?
        }
        None => templates::template(if is_on(text("hover")) {
            Anatomy::Winged
        } else {
            Anatomy::Biped
        })?,
    };
    let definition = &mut monster.definition;
    definition.asset.provenance = format!("Made from the NPC type {name}");
    (definition.stats.max_health, definition.stats.move_speed) = (
        widen(number("maxHealth")?.max(1.0)),
        widen(metres("speed")?),
    );
    for attack in &mut definition.attacks {
        let far = widen(metres("attackRange")?);
        (attack.damage, attack.range) = (widen(number("damage")?), [attack.range[0].min(far), far]);
    }
    monster.rig.set_sight(metres("aggroRange")?.max(0.01));
    id.clone_into(&mut monster.definition.id);
    if pawn_of(edit, &monster).is_none_or(|(_, npc)| npc != file) {
        monster.rig.npc = Some(name.to_owned());
    }

    let name = name.to_owned();
    templates::create_changed(edit, id, ron_text::write(&monster)?.as_bytes(), |monster| {
        monster.definition.display_name = name
    })
}
