//! The keys that code reads from a def, as in `mission.get(def_key::WORLD)`.

use glam::Vec3;

use super::Def;
use super::schema::{BODY, SCHEMAS};
use crate::schema::field::Field;
use crate::schema::key::{Key, List, Number, ReadFrom, Shape, Text, Vector};

pub(crate) const AMBIENT_LIGHT: Key<Def, Vector> = declared("ambient_light");
pub(crate) const COOLDOWN: Key<Def, Number> = declared("cooldown");
pub(crate) const CORONA: Key<Def, Number> = declared("corona");
pub const COUNT: Key<Def, Number> = declared("count");
pub(crate) const DAMAGE: Key<Def, Number> = declared("damage");
pub(crate) const EFFECT: Key<Def, Number> = declared("effect");
pub(crate) const FIRE_RATE: Key<Def, Number> = declared("fire_rate");
pub(crate) const FLARE: Key<Def, Number> = declared("flare");
pub(crate) const ELEMENT: Key<Def, Text> = declared("element");
pub(crate) const FOG_COLOR: Key<Def, Vector> = declared("fog_color");
pub(crate) const FOG_DENSITY: Key<Def, Number> = declared("fog_density");
pub(crate) const GAME: Key<Def, Text> = declared("game");
pub(crate) const ICON: Key<Def, Text> = declared("icon");
pub(crate) const INNER_CONE: Key<Def, Number> = declared("inner_cone");
pub(crate) const IS_STATIC: Key<Def, Number> = declared("is_static");
pub(crate) const LIFETIME: Key<Def, Number> = declared("lifetime");
pub(crate) const MAGAZINE: Key<Def, Number> = declared("magazine");
pub(crate) const MESH: Key<Def, Text> = declared("mesh");
pub(crate) const MESH_SCALE: Key<Def, Number> = declared("mesh_scale");
pub(crate) const MISSIONS: Key<Def, List> = declared("missions");
pub const MODE: Key<Def, Text> = declared("mode");
pub(crate) const MODES: Key<Def, List> = declared("modes");
pub const NEXT: Key<Def, Text> = declared("next");
pub const OBJECTIVES: Key<Def, List> = declared("objectives");
pub(crate) const ONCE: Key<Def, Number> = declared("once");
pub(crate) const OUTER_CONE: Key<Def, Number> = declared("outer_cone");
pub(crate) const PERIOD: Key<Def, Number> = declared("period");
pub(crate) const PICKUP_CATEGORY: Key<Def, Text> = declared("pickup_category");
pub(crate) const PREVIEW_COLOR: Key<Def, Vector> = declared("preview_color");
pub(crate) const PROJECTILE_COUNT: Key<Def, Number> = declared("projectile_count");
pub(crate) const PROJECTILE_LIFETIME: Key<Def, Number> = declared("projectile_lifetime");
pub(crate) const PROJECTILE_SPEED: Key<Def, Number> = declared("projectile_speed");
pub(crate) const RADIUS: Key<Def, Number> = declared("radius");
pub(crate) const REACH: Key<Def, Number> = declared("reach");
pub(crate) const RELOAD_TIME: Key<Def, Number> = declared("reload_time");
pub(crate) const RESPAWN_TIME: Key<Def, Number> = declared("respawn_time");
pub const ROLE: Key<Def, Text> = declared("role");
pub(crate) const SECTOR: Key<Def, Text> = declared("sector");
pub(crate) const SECTORS: Key<Def, List> = declared("sectors");
pub(crate) const SPREAD: Key<Def, Number> = declared("spread");
pub(crate) const STAMINA_COST: Key<Def, Number> = declared("stamina_cost");
pub(crate) const START_SECTOR: Key<Def, Text> = declared("start_sector");
pub const TARGET: Key<Def, Text> = declared("target");
pub(crate) const SWING_SPEED: Key<Def, Number> = declared("swing_speed");
pub(crate) const TARGETS_SELF: Key<Def, Number> = declared("targets_self");
pub(crate) const TEXTURE: Key<Def, Text> = declared("texture");
pub const THEME: Key<Def, Text> = declared("theme");
pub(crate) const TOPIC: Key<Def, Text> = declared("topic");
pub const TYPE: Key<Def, Text> = declared("type");
pub(crate) const VALUE: Key<Def, Number> = declared("value");
pub const WORLD: Key<Def, Text> = declared("world");

impl Def {
    /// The value under `key`, if it is written and the engine reads it as that type.
    pub fn get<T: ReadFrom<Self>>(&self, key: Key<Self, T>) -> T::Value<'_> {
        T::read(self, key.name())
    }
}

/// Stops the build unless some type of def has such a field.
const fn declared<T: ReadFrom<Def>>(key: &'static str) -> Key<Def, T> {
    let mut is_declared = Field::is_among(BODY, key, T::SHAPE);
    let mut index = 0;
    while index < SCHEMAS.len() {
        is_declared |= Field::is_among(SCHEMAS[index].stats, key, T::SHAPE);
        is_declared |= is_in_any(SCHEMAS[index].shared_stats, key, T::SHAPE);
        index += 1;
    }
    assert!(is_declared, "no def has this key with this type");
    Key::new(key)
}

const fn is_in_any(groups: &[&[Field]], key: &str, shape: Shape) -> bool {
    match groups {
        [] => false,
        [first, rest @ ..] => Field::is_among(first, key, shape) || is_in_any(rest, key, shape),
    }
}

impl ReadFrom<Def> for Number {
    const SHAPE: Shape = Shape::OneNumber;
    type Value<'a> = Option<f32>;

    fn read<'a>(def: &'a Def, key: &'static str) -> Self::Value<'a> {
        def.number(key)
    }
}

impl ReadFrom<Def> for Vector {
    const SHAPE: Shape = Shape::ThreeNumbers;
    type Value<'a> = Option<Vec3>;

    fn read<'a>(def: &'a Def, key: &'static str) -> Self::Value<'a> {
        def.vector(key)
    }
}

impl ReadFrom<Def> for Text {
    const SHAPE: Shape = Shape::Text;
    type Value<'a> = Option<&'a str>;

    fn read<'a>(def: &'a Def, key: &'static str) -> Self::Value<'a> {
        def.text(key)
    }
}

impl ReadFrom<Def> for List {
    const SHAPE: Shape = Shape::List;
    type Value<'a> = Box<dyn Iterator<Item = &'a str> + 'a>;

    fn read<'a>(def: &'a Def, key: &'static str) -> Self::Value<'a> {
        Box::new(def.list(key))
    }
}
