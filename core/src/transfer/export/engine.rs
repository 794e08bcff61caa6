//! A monster as the game can run it: an NPC type, and the GLB that it names.

use super::engine_glb::{PAWN_CLIPS, glb};
use super::provenance;
use crate::base::naming::unused_name;
use crate::base::number::{shortest, snap, whole_float};
use crate::base::{FileId, FilePath, Refusal, Target};
use crate::format::monster::{Monster, Tier};
use crate::format::ozls::check_name;
use crate::format::pawn::Pawn;
use crate::format::pawn_key;
use crate::monster::animate::MonsterRig;
use crate::project::index::Definition;
use crate::project::lookup::pawn_of;
use crate::project::{Edit, Files, disk};
use crate::refuse;
use crate::schema::key::{Key, Number};
use crate::schema::{Namespace, folders};
use crate::values::properties;

/// A little over what rounding to the millimetre can change a length by.
const ROUNDING_METRES: f32 = 0.0006;

/// Where the GLB goes: over an earlier export, but never over an artist's model or one that a monster is made of.
fn model_path(files: &Files, monster: &Monster) -> Result<FilePath, Refusal> {
    let source_of = |(_, definition): (&str, &Definition)| {
        let document = files.get(definition.file)?;
        Some(document.monster()?.monster()?.model_files(files, document))
    };
    let sources: Vec<FileId> = files
        .index()
        .all(Namespace::Monster)
        .filter_map(source_of)
        .flatten()
        .collect();
    let is_our_export =
        |file| disk::read_asset(files, file).is_ok_and(|bytes| provenance::is_our_glb(&bytes));
    let is_taken = |stem: &str| {
        let file = files.find(&format!("{}/{stem}.glb", folders::NPC_ASSETS));
        file.is_some_and(|file| sources.contains(&file) || !is_our_export(file))
    };

    let wanted = format!("{}_monster", monster.name_from_id());
    let stem = unused_name(&wanted, "_", is_taken);
    FilePath::named(folders::NPC_ASSETS, &format!("{stem}.glb"))
}

/// Writes the GLB, and writes or patches the `.cfg`. Returns what the game has no place for.
pub fn to_engine(edit: &mut Edit<'_>, file: FileId) -> Result<Vec<String>, Refusal> {
    let document = edit.require(file)?.clone();
    let Some(monster) = document.monster() else {
        refuse!("{} is not a monster", document.path())
    };
    let rig = MonsterRig::new(monster.current()?.linked(edit, &document));
    let monster = rig.monster();
    monster.require_models()?;

    let model = model_path(edit, monster)?;
    edit.put(model.clone(), &glb(&rig)?)?;

    let pawn = find_or_create_pawn(edit, monster)?;
    write_stats(edit, pawn, monster)?;
    write_model(edit, pawn, &model)?;
    Ok(left_behind(&rig))
}

fn find_or_create_pawn(edit: &mut Edit<'_>, monster: &Monster) -> Result<FileId, Refusal> {
    if let Some((_, pawn)) = pawn_of(edit, monster) {
        return Ok(pawn);
    }
    let name = monster.npc_name();
    check_name(&name)?;
    let path = FilePath::named(folders::NPC_TYPES, &format!("{name}.cfg"))?;
    edit.create(
        path,
        format!("{}={name}\n", pawn_key::NAME.name()).as_bytes(),
    )
}

fn set<T>(
    edit: &mut Edit<'_>,
    pawn: FileId,
    key: Key<Pawn, T>,
    value: &str,
) -> Result<(), Refusal> {
    properties::set(edit, Target::file(pawn), key.name(), Some(value))
}

/// Sets a key only if the `.cfg` has it already.
fn reset<T>(
    edit: &mut Edit<'_>,
    pawn: FileId,
    key: Key<Pawn, T>,
    value: &str,
) -> Result<(), Refusal> {
    let entry = edit
        .require(pawn)?
        .pawn()
        .and_then(|it| it.entry(key.name()));
    if entry.is_some() {
        set(edit, pawn, key, value)?;
    }
    Ok(())
}

/// Writes a length in the game's units. One that the monster took from the `.cfg`, to the
/// millimetre, goes back as it was written.
fn set_length(
    edit: &mut Edit<'_>,
    pawn: FileId,
    key: Key<Pawn, Number>,
    metres: f64,
) -> Result<(), Refusal> {
    let metres = metres as f32;
    let per_metre = edit.settings().units_per_metre;
    let is_same = |text: &str| {
        whole_float(text.as_bytes())
            .is_some_and(|units| (units / per_metre - metres).abs() < ROUNDING_METRES)
    };

    let entry = edit
        .require(pawn)?
        .pawn()
        .and_then(|it| it.entry(key.name()));
    let text = match entry {
        Some(entry) if is_same(&entry.value) => entry.value.clone(),
        _ => shortest(snap(metres * per_metre, 0.01)),
    };
    set(edit, pawn, key, &text)
}

fn write_stats(edit: &mut Edit<'_>, pawn: FileId, monster: &Monster) -> Result<(), Refusal> {
    let stats = &monster.definition.stats;
    set(
        edit,
        pawn,
        pawn_key::MAX_HEALTH,
        &stats.max_health.to_string(),
    )?;
    set_length(edit, pawn, pawn_key::SPEED, stats.move_speed)?;
    if let Some(metres) = monster.rig.sight() {
        set_length(edit, pawn, pawn_key::AGGRO_RANGE, metres)?;
    }
    if let Some(attack) = monster.definition.attacks.first() {
        set_length(edit, pawn, pawn_key::ATTACK_RANGE, attack.range[1])?;
        set(edit, pawn, pawn_key::DAMAGE, &attack.damage.to_string())?;
    }
    Ok(())
}

fn write_model(edit: &mut Edit<'_>, pawn: FileId, model: &FilePath) -> Result<(), Refusal> {
    let scale = shortest(edit.settings().units_per_metre);
    set(edit, pawn, pawn_key::MODEL_SCALE, &scale)?;
    set(edit, pawn, pawn_key::MODEL_PATH, model.as_str())?;
    set(edit, pawn, pawn_key::MESH_TYPE, "skeletal")?;
    for (key, clip, _) in PAWN_CLIPS {
        set(edit, pawn, key, clip)?;
    }

    // These were meant for the model that it had before.
    reset(edit, pawn, pawn_key::MODEL_TEXTURE, "")?;
    reset(edit, pawn, pawn_key::ANIMFILE, "")?;
    reset(edit, pawn, pawn_key::MODEL_Y_OFFSET, "0")?;
    reset(edit, pawn, pawn_key::ANIM_SPEED, "1")
}

fn left_behind(rig: &MonsterRig) -> Vec<String> {
    let definition = &rig.monster().definition;
    let mut lost = Vec::new();
    if let Some((first, others)) = definition.attacks.split_first() {
        lost.push(format!(
            "The timing, contact and animation of `{}`; its damage and range are the NPC's",
            first.id
        ));
        for attack in others {
            lost.push(format!("The attack `{}`", attack.id));
        }
    }
    for moveset in &definition.movesets {
        lost.push(format!("The moveset `{}`", moveset.id));
    }

    lost.push("Posture, stagger and turn rate".to_owned());
    lost.push("Sockets and colliders".to_owned());
    lost.push("The mid and far tiers".to_owned());
    let meshes = &rig.lods().body(Tier::Near).meshes;
    if meshes.iter().any(|it| !it.mesh.morphs.is_empty()) {
        lost.push("Morph targets".to_owned());
    }
    lost
}
