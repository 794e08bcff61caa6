//! A monster as the game can run it: an NPC type, and the GLB that it names.

use super::engine_glb::{PAWN_CLIPS, glb};
use super::engine_losses::Losses;
use super::provenance;
use super::stamp::Stamp;
use crate::base::naming::unused_name;
use crate::base::number::{shortest, snap, whole_float};
use crate::base::{FileId, FilePath, Refusal, Target};
use crate::format::monster::Monster;
use crate::format::ozls::check_name;
use crate::format::pawn::Pawn;
use crate::format::pawn_key;
use crate::format::settings::Settings;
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

/// With an offset of 0 the game puts a model's lowest point on the ground. This one leaves its root there.
const ROOT_ON_THE_GROUND: &str = "0.001";

/// What follows the monster's name in that of its GLB.
pub(super) const MODEL_SUFFIX: &str = "_monster";

pub(super) fn model_stem(monster: &Monster) -> String {
    format!("{}{MODEL_SUFFIX}", monster.name_from_id())
}

/// The models that any monster is made of.
pub(super) fn monster_models(files: &Files) -> Vec<FileId> {
    let models_of = |(_, definition): (&str, &Definition)| {
        let document = files.get(definition.file)?;
        Some(document.monster()?.monster()?.model_files(files, document))
    };
    let monsters = files.index().all(Namespace::Monster);
    monsters.filter_map(models_of).flatten().collect()
}

/// Where the GLB goes: over an earlier export, but never over an artist's model or one that a monster is made of.
fn model_path(files: &Files, monster: &Monster) -> Result<FilePath, Refusal> {
    let sources = monster_models(files);
    let is_our_export =
        |file| disk::read_asset(files, file).is_ok_and(|bytes| provenance::is_our_glb(&bytes));
    let is_taken = |stem: &str| {
        let file = files.find(&format!("{}/{stem}.glb", folders::NPC_ASSETS));
        file.is_some_and(|file| sources.contains(&file) || !is_our_export(file))
    };

    let stem = unused_name(&model_stem(monster), "_", is_taken);
    FilePath::named(folders::NPC_ASSETS, &format!("{stem}.glb"))
}

/// Writes the GLB, and writes or patches the `.cfg`. Returns what the game has no place for.
pub fn to_engine(edit: &mut Edit<'_>, file: FileId) -> Result<Vec<String>, Refusal> {
    let rig = rig_of(edit, file)?;
    let monster = rig.monster();
    let model = model_path(edit, monster)?;
    let mut losses = Losses::default();
    losses.add_behaviour(&rig);
    write_glb(edit, &rig, model.clone(), &mut losses)?;

    let pawn = find_or_create_pawn(edit, monster)?;
    for stat in stats_of(monster, edit.settings()) {
        stat.write(edit, pawn)?;
    }
    write_model(edit, pawn, &model)?;
    Ok(losses.into_lines())
}

/// Refuses a monster that cannot be exported.
pub(super) fn rig_of(files: &Files, file: FileId) -> Result<MonsterRig, Refusal> {
    let document = files.require(file)?;
    let Some(monster) = document.monster() else {
        refuse!("{} is not a monster", document.path())
    };
    let rig = MonsterRig::new(monster.current()?.linked(files, document));
    rig.monster().require_models()?;
    Ok(rig)
}

pub(super) fn write_glb(
    edit: &mut Edit<'_>,
    rig: &MonsterRig,
    path: FilePath,
    losses: &mut Losses,
) -> Result<(), Refusal> {
    let stamp = Stamp::of(rig.monster(), edit.settings());
    edit.put(path, &glb(rig, &stamp, losses)?)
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

/// A number that the NPC type takes from the monster.
pub(super) struct Stat {
    pub key: &'static str,
    pub value: String,
    /// If it is a length, which `value` has in the game's units.
    metres: Option<f32>,
}

impl Stat {
    /// A length that the monster took from the `.cfg`, to the millimetre, goes back as it was written.
    pub fn write(&self, edit: &mut Edit<'_>, pawn: FileId) -> Result<(), Refusal> {
        let per_metre = edit.settings().units_per_metre;
        let is_same = |text: &str| {
            let written = whole_float(text.as_bytes()).zip(self.metres);
            written
                .is_some_and(|(units, metres)| (units / per_metre - metres).abs() < ROUNDING_METRES)
        };

        let entry = edit.require(pawn)?.pawn().and_then(|it| it.entry(self.key));
        let text = match entry {
            Some(entry) if is_same(&entry.value) => entry.value.clone(),
            _ => self.value.clone(),
        };
        properties::set(edit, Target::file(pawn), self.key, Some(&text))
    }
}

pub(super) fn stats_of(monster: &Monster, settings: &Settings) -> Vec<Stat> {
    let per_metre = settings.units_per_metre;
    let plain = |key: Key<Pawn, Number>, value: String| Stat {
        key: key.name(),
        value,
        metres: None,
    };
    let length = |key: Key<Pawn, Number>, metres: f64| Stat {
        metres: Some(metres as f32),
        ..plain(key, shortest(snap(metres as f32 * per_metre, 0.01)))
    };

    let definition = &monster.definition;
    let mut stats = vec![
        plain(
            pawn_key::MAX_HEALTH,
            definition.stats.max_health.to_string(),
        ),
        length(pawn_key::SPEED, definition.stats.move_speed),
    ];
    if let Some(metres) = monster.rig.sight() {
        stats.push(length(pawn_key::AGGRO_RANGE, metres));
    }
    if let Some(attack) = definition.attacks.first() {
        stats.push(length(pawn_key::ATTACK_RANGE, attack.range[1]));
        stats.push(plain(pawn_key::DAMAGE, attack.damage.to_string()));
    }
    stats.push(plain(pawn_key::MODEL_SCALE, shortest(per_metre)));
    stats.push(plain(
        pawn_key::MODEL_Y_OFFSET,
        ROOT_ON_THE_GROUND.to_owned(),
    ));
    stats
}

fn write_model(edit: &mut Edit<'_>, pawn: FileId, model: &FilePath) -> Result<(), Refusal> {
    set(edit, pawn, pawn_key::MODEL_PATH, model.as_str())?;
    set(edit, pawn, pawn_key::MESH_TYPE, "skeletal")?;
    for (key, clip, _) in PAWN_CLIPS {
        set(edit, pawn, key, clip)?;
    }

    // These were meant for the model that it had before.
    reset(edit, pawn, pawn_key::MODEL_TEXTURE, "")?;
    reset(edit, pawn, pawn_key::ANIMFILE, "")?;
    reset(edit, pawn, pawn_key::ANIM_SPEED, "1")
}
