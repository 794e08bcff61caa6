//! The keys that code reads from an NPC type's `.cfg`, as in `pawn.get(pawn_key::SPEED)`.

use super::pawn::{FIELDS, Pawn, field_of, is_on};
use crate::base::number::whole_float;
use crate::schema::field::Field;
use crate::schema::key::{Key, Number, ReadFrom, Shape, Text, Toggle};

pub(crate) const AGGRO_RANGE: Key<Pawn, Number> = declared("aggroRange");
pub(crate) const ANIMFILE: Key<Pawn, Text> = declared("animfile");
pub(crate) const ANIM_CHASE: Key<Pawn, Text> = declared("anim_chase");
pub(crate) const ANIM_DEATH: Key<Pawn, Text> = declared("anim_death");
pub(crate) const ANIM_IDLE: Key<Pawn, Text> = declared("anim_idle");
pub(crate) const ANIM_PATROL: Key<Pawn, Text> = declared("anim_patrol");
pub(crate) const ANIM_RETURN: Key<Pawn, Text> = declared("anim_return");
pub(crate) const ANIM_SPEED: Key<Pawn, Number> = declared("anim_speed");
pub(crate) const ATTACK_RANGE: Key<Pawn, Number> = declared("attackRange");
pub(crate) const DAMAGE: Key<Pawn, Number> = declared("damage");
pub(crate) const HOVER: Key<Pawn, Toggle> = declared("hover");
pub(crate) const HOVER_AMPLITUDE: Key<Pawn, Number> = declared("hover_amplitude");
pub(crate) const HOVER_SPEED: Key<Pawn, Number> = declared("hover_speed");
pub(crate) const MAX_HEALTH: Key<Pawn, Number> = declared("maxHealth");
pub(crate) const MESH_TYPE: Key<Pawn, Text> = declared("mesh_type");
pub(crate) const MODEL_PATH: Key<Pawn, Text> = declared("model_path");
pub(crate) const MODEL_SCALE: Key<Pawn, Number> = declared("model_scale");
pub(crate) const MODEL_TEXTURE: Key<Pawn, Text> = declared("model_texture");
pub(crate) const MODEL_Y_OFFSET: Key<Pawn, Number> = declared("model_y_offset");
pub(crate) const NAME: Key<Pawn, Text> = declared("name");
pub(crate) const SCREAM_PATH: Key<Pawn, Text> = declared("scream_path");
pub(crate) const SPEED: Key<Pawn, Number> = declared("speed");
pub(crate) const SPRITE_PATH: Key<Pawn, Text> = declared("sprite_path");

impl Pawn {
    pub(crate) fn get<T: ReadFrom<Self>>(&self, key: Key<Self, T>) -> T::Value<'_> {
        T::read(self, key.name())
    }

    fn written(&self, key: &str) -> Option<&str> {
        Some(&self.entry(key)?.value)
    }

    fn written_or_default(&self, key: &str) -> &str {
        self.written(key).unwrap_or(field_of(key).default)
    }
}

/// Stops the build unless an NPC type has such a field.
const fn declared<T: ReadFrom<Pawn>>(key: &'static str) -> Key<Pawn, T> {
    assert!(
        Field::is_among(FIELDS, key, T::SHAPE),
        "no NPC type has this key with this type"
    );
    Key::new(key)
}

impl ReadFrom<Pawn> for Number {
    const SHAPE: Shape = Shape::OneNumber;
    /// The default if it is not written; `None` if what is written is no finite number.
    type Value<'a> = Option<f32>;

    fn read<'a>(pawn: &'a Pawn, key: &'static str) -> Self::Value<'a> {
        whole_float(pawn.written_or_default(key).as_bytes()).filter(|number| number.is_finite())
    }
}

impl ReadFrom<Pawn> for Toggle {
    const SHAPE: Shape = Shape::OneNumber;
    type Value<'a> = bool;

    fn read<'a>(pawn: &'a Pawn, key: &'static str) -> Self::Value<'a> {
        is_on(pawn.written_or_default(key))
    }
}

impl ReadFrom<Pawn> for Text {
    const SHAPE: Shape = Shape::Text;
    type Value<'a> = Option<&'a str>;

    fn read<'a>(pawn: &'a Pawn, key: &'static str) -> Self::Value<'a> {
        pawn.written(key)
    }
}
