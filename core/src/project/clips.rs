//! Which file holds the clips that an NPC type, a def or a mesh line plays.

use crate::base::ItemId;
use crate::format::ozls::{Reading, def_key};
use crate::format::ozone::{Kind, line_key};
use crate::format::{Document, pawn_key};

/// The paths that something which can play clips has written. One that is empty counts as not written.
pub(crate) struct Animated {
    pub model: Option<String>,
    pub clip_file: Option<String>,
    /// Whether the clips are the model's own. Any clip file is then ignored.
    pub plays_own_clips: bool,
}

impl Animated {
    /// Of the document as a whole, or of its line `item`.
    pub fn of(document: &Document, item: Option<ItemId>) -> Option<Self> {
        let path = |written: Option<&str>| written.filter(|it| !it.is_empty()).map(str::to_owned);
        if let Some(pawn) = document.pawn().filter(|pawn| pawn.has_npc_keys()) {
            return Some(Self {
                model: path(pawn.get(pawn_key::MODEL_PATH)),
                clip_file: path(pawn.get(pawn_key::ANIMFILE)),
                plays_own_clips: pawn.get(pawn_key::MESH_TYPE) == Some("skeletal"),
            });
        }
        if let Some(def) = document.def() {
            let Reading::Text(mesh) = &def.entry(def_key::MESH.name(), false)?.reading else {
                return None;
            };
            return Some(Self {
                model: path(Some(mesh)),
                clip_file: None,
                plays_own_clips: true,
            });
        }

        let line = &document.world()?.entry(item?)?.item;
        if line.kind() != Some(Kind::SkeletalMesh) {
            return None;
        }
        let clip_file = path(line.get(line_key::ANIMFILE).as_deref());
        Some(Self {
            model: path(line.get(line_key::PATH).as_deref()),
            plays_own_clips: clip_file.is_none(),
            clip_file,
        })
    }

    /// The path of the model or the clip file in which the game looks for clips.
    pub fn source_of_clips(&self) -> Option<&str> {
        if self.plays_own_clips {
            self.model.as_deref()
        } else {
            self.clip_file.as_deref()
        }
    }
}
