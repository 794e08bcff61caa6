//! The keys that code reads from a world's line, as in `item.get(line_key::YAW)`.

use std::borrow::Cow;

use glam::Vec3;

use super::Item;
use super::kinds::{BRUSH, KINDS};
use super::line_kind::LineField;
use crate::schema::key::{Integer, Key, Number, ReadFrom, Shape, Text, Toggle, Vector};

pub(crate) const ALPHA: Key<Item, Number> = declared("alpha");
pub(crate) const AMBIENT_COLOR: Key<Item, Vector> = declared("ambientColor");
pub(crate) const AMBIENT_INTENSITY: Key<Item, Number> = declared("ambientIntensity");
pub(crate) const ANIM: Key<Item, Text> = declared("anim");
pub(crate) const ANIMFILE: Key<Item, Text> = declared("animfile");
pub(crate) const APPLY_AMBIENT: Key<Item, Toggle> = declared("applyAmbient");
pub(crate) const APPLY_FOG: Key<Item, Toggle> = declared("applyFog");
pub(crate) const BIDIR: Key<Item, Toggle> = declared("bidir");
pub(crate) const CAP_SKY: Key<Item, Text> = declared("capSky");
pub(crate) const COLOR: Key<Item, Vector> = declared("color");
pub(crate) const COLOR_END: Key<Item, Vector> = declared("colorEnd");
pub(crate) const CORONA: Key<Item, Number> = declared("corona");
pub(crate) const CUTOFF: Key<Item, Number> = declared("cutoff");
pub(crate) const DEF: Key<Item, Text> = declared("def");
pub(crate) const DENSITY: Key<Item, Number> = declared("density");
pub(crate) const DIRECTION: Key<Item, Vector> = declared("direction");
pub(crate) const DIST: Key<Item, Number> = declared("dist");
pub(crate) const EFFECT: Key<Item, Number> = declared("effect");
pub const FLAGS: Key<Item, Integer> = declared("flags");
pub(crate) const FLARE: Key<Item, Number> = declared("flare");
pub(crate) const FOG_COLOR: Key<Item, Vector> = declared("fogColor");
pub(crate) const FOG_DENSITY: Key<Item, Number> = declared("fogDensity");
pub(crate) const FOG_END: Key<Item, Number> = declared("fogEnd");
pub(crate) const FOG_START: Key<Item, Number> = declared("fogStart");
pub(crate) const FREQ: Key<Item, Number> = declared("freq");
pub(crate) const GLOW: Key<Item, Vector> = declared("glow");
pub(crate) const GLOW_SCALE: Key<Item, Number> = declared("glowScale");
pub(crate) const GRAVITY: Key<Item, Number> = declared("gravity");
pub(crate) const GRAVITY_VECTOR: Key<Item, Vector> = declared("gravity_vector");
pub(crate) const HEIGHT: Key<Item, Number> = declared("height");
pub const IMAGE: Key<Item, Text> = declared("image");
pub(crate) const INNER: Key<Item, Number> = declared("inner");
pub(crate) const INTENSITY: Key<Item, Number> = declared("intensity");
pub(crate) const JUMP: Key<Item, Number> = declared("jump");
pub(crate) const LADDER_SPEED: Key<Item, Number> = declared("ladder_speed");
pub(crate) const LIFE: Key<Item, Number> = declared("life");
pub(crate) const LOOP: Key<Item, Toggle> = declared("loop");
pub(crate) const MATERIAL: Key<Item, Text> = declared("material");
pub const MAX: Key<Item, Vector> = declared("max");
pub(crate) const MAX_PLAYERS: Key<Item, Integer> = declared("maxPlayers");
pub const MIN: Key<Item, Vector> = declared("min");
pub(crate) const MESH: Key<Item, Text> = declared("mesh");
pub const NAME: Key<Item, Text> = declared("name");
pub const NEXT: Key<Item, Text> = declared("next");
pub(crate) const NORMAL: Key<Item, Vector> = declared("normal");
pub(crate) const ONCE: Key<Item, Toggle> = declared("once");
pub(crate) const OP: Key<Item, Text> = declared("op");
pub(crate) const OUTER: Key<Item, Number> = declared("outer");
pub const PAN_U: Key<Item, Number> = declared("panU");
pub const PAN_V: Key<Item, Number> = declared("panV");
pub const PATH: Key<Item, Text> = declared("path");
pub(crate) const POSITION: Key<Item, Vector> = declared("position");
pub const RADIUS: Key<Item, Number> = declared("radius");
pub(crate) const RATE: Key<Item, Number> = declared("rate");
pub(crate) const RESPAWN: Key<Item, Number> = declared("respawn");
pub(crate) const ROT: Key<Item, Number> = declared("rot");
pub(crate) const R_BOT: Key<Item, Number> = declared("rBot");
pub(crate) const R_TOP: Key<Item, Number> = declared("rTop");
pub const SCALE: Key<Item, Number> = declared("scale");
pub(crate) const SEGMENTS: Key<Item, Integer> = declared("segments");
pub(crate) const SIDE_SKY: Key<Item, Text> = declared("sideSky");
pub(crate) const SIZE: Key<Item, Vector> = declared("size");
pub(crate) const SIZE_END: Key<Item, Number> = declared("sizeEnd");
pub(crate) const SIZE_START: Key<Item, Number> = declared("sizeStart");
pub(crate) const SIZE_X: Key<Item, Number> = declared("sizeX");
pub(crate) const SIZE_Y: Key<Item, Number> = declared("sizeY");
pub const SKYBOX_SIZE: Key<Item, Number> = declared("size");
pub(crate) const SLICES: Key<Item, Integer> = declared("slices");
pub(crate) const SLOT: Key<Item, Integer> = declared("slot");
pub const SPAWN: Key<Item, Vector> = declared("spawn");
pub(crate) const SPEED: Key<Item, Number> = declared("speed");
pub(crate) const SPREAD: Key<Item, Number> = declared("spread");
pub(crate) const STRENGTH: Key<Item, Number> = declared("strength");
pub(crate) const SWIM_UP: Key<Item, Number> = declared("swim_up");
pub const TARGET: Key<Item, Vector> = declared("target");
pub(crate) const TEAM: Key<Item, Integer> = declared("team");
pub(crate) const TERMINAL: Key<Item, Number> = declared("terminal");
pub const TEX: Key<Item, Text> = declared("tex");
pub(crate) const TEX_SLOT: Key<Item, Integer> = declared("texSlot");
pub const TYPE: Key<Item, Text> = declared("type");
pub(crate) const UV_OFFSET_U: Key<Item, Number> = declared("uvOffsetU");
pub(crate) const UV_OFFSET_V: Key<Item, Number> = declared("uvOffsetV");
pub(crate) const UV_SCALE_U: Key<Item, Number> = declared("uvScaleU");
pub(crate) const UV_SCALE_V: Key<Item, Number> = declared("uvScaleV");
pub(crate) const WATER_DRAG: Key<Item, Number> = declared("water_drag");
pub(crate) const WATER_GRAVITY: Key<Item, Number> = declared("water_gravity");
pub(crate) const WIND: Key<Item, Toggle> = declared("wind");
pub const WORLD: Key<Item, Text> = declared("world");
pub const YAW: Key<Item, Number> = declared("yaw");

impl Item {
    /// The value under `key`, or its default. A kind that has no such key gives 0 or `None`.
    pub fn get<T: ReadFrom<Self>>(&self, key: Key<Self, T>) -> T::Value<'_> {
        T::read(self, key.name())
    }
}

/// Stops the build unless some kind of line has such a field.
const fn declared<T: ReadFrom<Item>>(key: &'static str) -> Key<Item, T> {
    let mut is_declared = is_among(BRUSH, key, T::SHAPE);
    let mut index = 0;
    while index < KINDS.len() {
        is_declared |= is_among(KINDS[index].own_fields, key, T::SHAPE);
        index += 1;
    }
    assert!(is_declared, "no line has this key with this type");
    Key::new(key)
}

const fn is_among(fields: &[LineField], key: &str, shape: Shape) -> bool {
    match fields {
        [] => false,
        [first, rest @ ..] => first.field.declares(key, shape) || is_among(rest, key, shape),
    }
}

impl ReadFrom<Item> for Number {
    const SHAPE: Shape = Shape::OneNumber;
    type Value<'a> = f32;

    fn read<'a>(item: &'a Item, key: &'static str) -> Self::Value<'a> {
        item.number(key)
    }
}

impl ReadFrom<Item> for Integer {
    const SHAPE: Shape = Shape::OneNumber;
    type Value<'a> = i32;

    fn read<'a>(item: &'a Item, key: &'static str) -> Self::Value<'a> {
        item.integer(key)
    }
}

impl ReadFrom<Item> for Toggle {
    const SHAPE: Shape = Shape::OneNumber;
    type Value<'a> = bool;

    fn read<'a>(item: &'a Item, key: &'static str) -> Self::Value<'a> {
        item.is_on(key)
    }
}

impl ReadFrom<Item> for Vector {
    const SHAPE: Shape = Shape::ThreeNumbers;
    type Value<'a> = Option<Vec3>;

    fn read<'a>(item: &'a Item, key: &'static str) -> Self::Value<'a> {
        item.vector(key)
    }
}

impl ReadFrom<Item> for Text {
    const SHAPE: Shape = Shape::Text;
    type Value<'a> = Option<Cow<'a, str>>;

    fn read<'a>(item: &'a Item, key: &'static str) -> Self::Value<'a> {
        item.text(key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_needs_a_field_of_its_name_and_shape() {
        assert!(is_among(BRUSH, "glow", Shape::ThreeNumbers));
        assert!(!is_among(BRUSH, "glow", Shape::OneNumber));
        assert!(!is_among(BRUSH, "glows", Shape::ThreeNumbers));
        assert!(!is_among(BRUSH, "flow", Shape::ThreeNumbers));
    }
}
