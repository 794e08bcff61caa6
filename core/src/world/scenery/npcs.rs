//! How an NPC type looks and moves.

use std::sync::Arc;

use super::Scenery;
use crate::format::pawn::Pawn;
use crate::format::pawn_key;
use crate::media::model::Model;
use crate::media::picture::Pixels;
use crate::project::Files;
use crate::schema::NameKind;
use crate::schema::key::{Key, Number, Text};
use crate::world::animation::{Animation, Repertoire};

/// What an NPC is doing. Each has a clip of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Idle,
    Patrol,
    Chase,
    Return,
    Death,
}

#[derive(Clone)]
pub struct NpcLook {
    pub model: Option<Arc<Model>>,
    pub texture: Option<Pixels>,
    pub sprite: Option<Pixels>,
    pub scale: f32,
    /// How far above the NPC's feet the model's origin is.
    pub lift: f32,
    /// 0 for one that does not hover.
    hover_amplitude: f32,
    hover_radians_per_sec: f32,
    /// By activity.
    animations: [Option<Animation>; 5],
}

impl NpcLook {
    /// `None` for a model with no clips, and for a death that has no clip of its own.
    pub fn animation(&self, activity: Activity) -> Option<&Animation> {
        self.animations[activity as usize].as_ref()
    }

    /// How far a hovering NPC has bobbed above its place.
    pub fn bob(&self, secs: f32) -> f32 {
        self.hover_amplitude * (self.hover_radians_per_sec * secs).sin()
    }
}

impl Scenery {
    pub(super) fn add_npc(&mut self, files: &Files, name: &str) {
        if self.npcs.contains_key(name) {
            return;
        }
        let file = files.index().resolve(NameKind::Npc, name, None);
        let Some(document) = file.and_then(|file| files.get(file)) else {
            return;
        };
        let Some(pawn) = document.pawn() else { return };
        self.sources.push((name.to_owned(), document.revision()));

        let text = |key: Key<Pawn, Text>| pawn.get(key).filter(|text| !text.is_empty());
        let number = |key: Key<Pawn, Number>| pawn.get(key);
        let mut asset_at = |path: Option<&str>| self.use_path(files, document, path?);
        let default_sprite = format!("Pawn/Pawns/{name}.png");
        let is_skeletal = text(pawn_key::MESH_TYPE) == Some("skeletal");
        let model = asset_at(text(pawn_key::MODEL_PATH)).and_then(|it| it.model().cloned());
        let texture = asset_at(text(pawn_key::MODEL_TEXTURE));
        let sprite = asset_at(text(pawn_key::SPRITE_PATH).or(Some(&default_sprite)));
        let clip_file = asset_at(text(pawn_key::ANIMFILE).filter(|_| !is_skeletal));

        let scale = number(pawn_key::MODEL_SCALE).unwrap_or(1.0);
        let offset = number(pawn_key::MODEL_Y_OFFSET).filter(|&offset| offset != 0.0);
        let onto_its_feet = || Some(-model.as_ref()?.bounds()?.min.y * scale);
        let repertoire = model.clone().map(|model| Repertoire {
            model,
            file: clip_file.and_then(|it| it.clips().cloned()),
            speed: number(pawn_key::ANIM_SPEED).unwrap_or(1.0),
        });
        let repertoire = repertoire.filter(|it| is_skeletal || it.file.is_some());
        let amplitude = number(pawn_key::HOVER_AMPLITUDE).filter(|_| pawn.get(pawn_key::HOVER));

        let look = NpcLook {
            lift: offset.or_else(onto_its_feet).unwrap_or(0.0),
            model,
            texture: texture.and_then(|it| it.picture().cloned()),
            sprite: sprite.and_then(|it| it.picture().cloned()),
            scale,
            hover_amplitude: amplitude.unwrap_or(0.0),
            hover_radians_per_sec: number(pawn_key::HOVER_SPEED).unwrap_or(0.0),
            animations: repertoire
                .map(|it| animations(pawn, &it))
                .unwrap_or_default(),
        };
        self.npcs.insert(name.to_owned(), look);
    }
}

/// In the order of [`Activity`].
fn animations(pawn: &Pawn, repertoire: &Repertoire) -> [Option<Animation>; 5] {
    let wanted = |key: Key<Pawn, Text>| pawn.get(key).unwrap_or_default();
    [
        repertoire.playing(wanted(pawn_key::ANIM_IDLE)),
        repertoire.playing(wanted(pawn_key::ANIM_PATROL)),
        repertoire.playing(wanted(pawn_key::ANIM_CHASE)),
        repertoire.playing(wanted(pawn_key::ANIM_RETURN)),
        repertoire.playing_once(wanted(pawn_key::ANIM_DEATH)),
    ]
}
