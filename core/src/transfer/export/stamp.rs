//! What an export to the game was made from. Its GLB keeps this in `asset.extras`.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::engine::stats_of;
use super::engine_glb::PAWN_CLIPS;
use super::provenance;
use crate::format::monster::{Animation, Attachment, Monster};
use crate::format::settings::Settings;

/// Raise it when a checksum is worked out differently, or when the game shows older exports wrongly.
/// Those are then out of date.
const VERSION: u32 = 2;

/// The checksums are of values and not of text, so layout, comments and file names do not count.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Stamp {
    version: u32,
    /// Its id.
    pub monster: String,
    pub body: u32,
    pub animations: u32,
    /// What each key of the `.cfg` was given.
    pub stats: BTreeMap<String, String>,
}

impl Stamp {
    /// `monster` has its models loaded.
    pub fn of(monster: &Monster, settings: &Settings) -> Self {
        let is_exported = |it: &&Animation| {
            it.state.attack_phase().is_some() || PAWN_CLIPS.iter().any(|clip| clip.2 == it.state)
        };
        let mut animations: Vec<_> = monster.rig.animations.iter().filter(is_exported).collect();
        animations.sort_by_key(|animation| (animation.state, &animation.attack));
        let attacks = monster.definition.attacks.iter();
        let timings = attacks.map(|it| json!([it.id, it.startup, it.active, it.recovery]));

        let stats = stats_of(monster, settings).into_iter();
        Self {
            version: VERSION,
            monster: monster.definition.id.clone(),
            body: checksum(&body_of(monster)),
            animations: checksum(&json!([animations, Vec::from_iter(timings)])),
            stats: stats.map(|it| (it.key.to_owned(), it.value)).collect(),
        }
    }

    /// `None` for an export that has none, as those of the first release.
    pub fn in_asset(asset: &Value) -> Option<Self> {
        Self::deserialize(&asset["extras"][provenance::GENERATOR]).ok()
    }

    /// How the exporter that made it compares with this one.
    pub fn age(&self) -> Ordering {
        self.version.cmp(&VERSION)
    }

    pub fn to_extras(&self) -> Value {
        json!({ provenance::GENERATOR: self })
    }
}

/// All that the GLB's meshes and bones are made from.
fn body_of(monster: &Monster) -> Value {
    let rig = &monster.rig;
    let asset = &monster.definition.asset;
    let model = monster
        .model()
        .map(|model| json!([model.checksum, asset.meters_per_unit, rig.model]));
    let attached = |(index, it): (usize, &Attachment)| {
        let socket = &rig.sockets[index];
        let checksum = monster.attached_model(index).map(|model| model.checksum);
        let place = json!([socket.joint, socket.position, socket.rotation]);
        json!([checksum, place, it.position, it.rotation, it.scale])
    };
    let attachments: Vec<Value> = monster.attachments().map(attached).collect();
    json!([
        rig.joints,
        rig.materials,
        rig.parts,
        model,
        attachments,
        asset.license
    ])
}

fn checksum(value: &Value) -> u32 {
    crc32fast::hash(value.to_string().as_bytes())
}
