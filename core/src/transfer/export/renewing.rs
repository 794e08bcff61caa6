//! Finds a monster's export to the game, tells whether it is out of date, and makes it anew.

use std::cmp::Ordering;

use super::engine::{self, monster_models};
use super::engine_losses::Losses;
use super::provenance;
use super::stamp::Stamp;
use crate::base::{FileId, Refusal};
use crate::format::monster::Monster;
use crate::format::pawn_key;
use crate::project::lookup::pawn_of;
use crate::project::{Edit, Files};
use crate::refuse;
use crate::schema::Namespace;

/// An NPC type, and the model that it names.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub pawn: FileId,
    pub model: FileId,
}

impl Place {
    fn of_pawn(files: &Files, pawn: FileId) -> Option<Self> {
        let document = files.get(pawn)?;
        let path = document.pawn()?.get(pawn_key::MODEL_PATH)?;
        let model = files.find_asset(document, path)?;
        Some(Self { pawn, model })
    }

    /// Where the monster's export is, if it has one.
    pub fn of(files: &Files, monster: &Monster) -> Option<Self> {
        Self::of_pawn(files, pawn_of(files, monster)?.1)
    }
}

pub(crate) struct Export {
    place: Place,
    stamp: Option<Stamp>,
}

impl Export {
    /// `None` unless an export of this monster made the model, and another may replace it.
    pub fn at(files: &Files, place: Place, monster: &Monster) -> Option<Self> {
        let path = files.get(place.model)?.path();
        if path.is_packed() || !path.has_extension("glb") {
            return None;
        }
        let asset = provenance::our_asset(&files.read(place.model).ok()?)?;
        let stamp = Stamp::in_asset(&asset);

        // A variant may name its base's NPC type. An id that no monster has is one from before a rename.
        let is_of_another = match &stamp {
            Some(stamp) => {
                let makers = files
                    .index()
                    .definitions(Namespace::Monster, &stamp.monster);
                stamp.monster != monster.definition.id && !makers.is_empty()
            }
            // Only its name says which monster it is of.
            None => !path.stem().starts_with(&engine::model_stem(monster)),
        };
        if is_of_another || monster_models(files).contains(&place.model) {
            return None;
        }
        Some(Self { place, stamp })
    }

    /// Why it is out of date, as the end of a sentence. `monster` has its models loaded.
    pub fn staleness(&self, files: &Files, monster: &Monster) -> Option<String> {
        monster.require_models().ok()?;
        match &self.stamp {
            // What a newer release made cannot be judged.
            Some(stamp) if stamp.age() == Ordering::Greater => None,
            Some(stamp) if stamp.age() == Ordering::Equal => {
                let changes = Self::changes(stamp, files, monster).join(", ");
                let has_changed = !changes.is_empty();
                has_changed.then(|| format!("before a change of this monster's {changes}"))
            }
            _ => Some("by an older Ozforge, whose corpses stand up again in the game".to_owned()),
        }
    }

    fn changes(old: &Stamp, files: &Files, monster: &Monster) -> Vec<String> {
        let new = Stamp::of(monster, files.settings());

        let mut changes = Vec::new();
        if new.body != old.body {
            changes.push("body".to_owned());
        }
        if new.animations != old.animations {
            changes.push("animations".to_owned());
        }
        for (key, value) in &new.stats {
            if old.stats.get(key) != Some(value) {
                changes.push(format!("`{key}`"));
            }
        }
        changes
    }
}

/// Replaces the monster's export where it is. Of the NPC type's keys it sets only those whose values
/// have changed in the monster, so what was tuned by hand stays.
pub(crate) fn renew(edit: &mut Edit<'_>, file: FileId) -> Result<(), Refusal> {
    let rig = engine::rig_of(edit, file)?;
    let monster = rig.monster();
    let export = Place::of(edit, monster).and_then(|place| Export::at(edit, place, monster));
    let Some(Export { place, stamp }) = export else {
        refuse!("`{}` has no export to renew", monster.definition.id)
    };

    let path = edit.require(place.model)?.path().clone();
    engine::write_glb(edit, &rig, path, &mut Losses::default())?;

    let pawn = edit.require(place.pawn)?.pawn();
    let offset = pawn.and_then(|it| it.get(pawn_key::MODEL_Y_OFFSET));
    let is_lifted_by_hand = offset.is_some_and(|it| it != 0.0);
    for stat in engine::stats_of(monster, edit.settings()) {
        let is_due = match &stamp {
            _ if stat.key == pawn_key::MODEL_Y_OFFSET.name() => !is_lifted_by_hand,
            Some(stamp) => stamp.stats.get(stat.key) != Some(&stat.value),
            // With no record of what was exported, only an edit shows that the monster has moved on.
            None => edit.is_unsaved(file),
        };
        if is_due {
            stat.write(edit, place.pawn)?;
        }
    }
    Ok(())
}

fn staleness(files: &Files, file: FileId) -> Option<String> {
    let document = files.get(file)?;
    let monster = document.monster()?.current().ok()?;
    let export = Export::at(files, Place::of(files, monster)?, monster)?;
    export.staleness(files, &monster.linked(files, document))
}

/// Renews each export that is out of date.
/// A monster that cannot be exported is passed over; the reasons are returned.
pub fn renew_all(edit: &mut Edit<'_>) -> Vec<Refusal> {
    let monsters = edit.index().all(Namespace::Monster);
    let stale: Vec<(String, FileId)> = monsters
        .filter(|(_, it)| staleness(edit, it.file).is_some())
        .map(|(id, it)| (id.to_owned(), it.file))
        .collect();

    let mut failures = Vec::new();
    for (id, file) in stale {
        if let Err(cause) = edit.attempt(|edit| renew(edit, file)) {
            failures.push(Refusal(format!(
                "the export of `{id}` was not renewed: {cause}"
            )));
        }
    }
    failures
}

/// The NPC type of the monster that is made from `model`.
fn npc_made_from(files: &Files, model: FileId) -> Option<&str> {
    files
        .index()
        .all(Namespace::Monster)
        .find_map(|(_, definition)| {
            let document = files.get(definition.file)?;
            let monster = document.monster()?.monster()?;
            if monster.model_file(files, document) != Some(model) {
                return None;
            }
            pawn_of(files, monster).map(|(name, _)| name)
        })
}

/// Whether `model` was written by an export. Until it has been read, its name must tell.
pub fn is_export(files: &Files, model: FileId) -> bool {
    match files.loaded(model) {
        Some(Ok(asset)) => asset
            .model()
            .is_some_and(|it| it.generator == provenance::GENERATOR),
        _ => files
            .get(model)
            .is_some_and(|it| it.path().stem().contains(engine::MODEL_SUFFIX)),
    }
}

/// The NPC type that shows `model`, if that is a monster's export or an exported monster's source.
pub fn npc_showing(files: &Files, model: FileId) -> Option<&str> {
    if !is_export(files, model) {
        return npc_made_from(files, model);
    }

    let shows_it = |&(_, pawn): &(&str, FileId)| {
        Place::of_pawn(files, pawn).is_some_and(|place| place.model == model)
    };
    // The monster's own type goes before copies of it.
    let monsters = files.index().all(Namespace::Monster);
    let own =
        monsters.filter_map(|(_, it)| pawn_of(files, files.get(it.file)?.monster()?.monster()?));
    let all = files.index().all(Namespace::Npc);
    let mut types = own.chain(all.map(|(name, it)| (name, it.file)));
    types.find(shows_it).map(|(name, _)| name)
}
