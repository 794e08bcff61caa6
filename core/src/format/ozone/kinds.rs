//! The schema of every kind of world line. It drives reading, writing and the inspector.

use super::line_kind::LineField;
use super::line_kind::{Kind, LineKind, Place, Tail};
use crate::format::ozls::MODES;
use crate::schema::field::{CLIP_FILE, Field, IMAGE, MODEL, ValueKind, XYZ};
use crate::schema::{DefType, NameKind, rules};

impl LineKind {
    /// Its own fields, then for a brush those that all brushes share.
    pub(crate) fn fields(&self) -> impl Iterator<Item = &'static LineField> + use<> {
        let shared = if self.is_brush() { BRUSH } else { &[] };
        self.own_fields.iter().chain(shared)
    }

    /// How each of its kwargs and flags begins, with the field's label.
    pub(crate) fn named_words(&self) -> impl Iterator<Item = (String, &'static str)> {
        self.fields().flat_map(|LineField { field, place }| {
            let words = match *place {
                Place::Kwarg(names) => vec![format!("{}=", names[0])],
                Place::NumbersOrKwargs(_, names) => {
                    names.iter().map(|name| format!("{name}=")).collect()
                }
                Place::Appended(_, name) => vec![format!("{name}=")],
                Place::Flag(word, _) | Place::One(_, word) => vec![word.to_owned()],
                _ => Vec::new(),
            };
            words.into_iter().map(|word| (word, field.label))
        })
    }
}

impl Kind {
    pub fn schema(self) -> &'static LineKind {
        &KINDS[self as usize]
    }
}

const fn at(field: Field, place: Place) -> LineField {
    LineField { field, place }
}

const fn number(
    index: usize,
    key: &'static str,
    label: &'static str,
    default: &'static str,
) -> LineField {
    at(Field::number(key, label, default), Place::Numbers(index))
}

const fn numbers(index: usize, field: Field) -> LineField {
    at(field, Place::Numbers(index))
}

const fn kwarg(field: Field, names: &'static [&'static str]) -> LineField {
    at(field, Place::Kwarg(names))
}

/// A field that may be written as numbers or as kwargs.
const fn either(index: usize, field: Field, names: &'static [&'static str]) -> LineField {
    at(field, Place::NumbersOrKwargs(index, names))
}

const fn vector(key: &'static str, label: &'static str, default: &'static str) -> Field {
    Field::new(key, label, XYZ).or(default)
}

const fn color(key: &'static str, label: &'static str, default: &'static str) -> Field {
    Field::new(key, label, ValueKind::Color(255.0)).or(default)
}

const fn position(help: &'static str) -> LineField {
    numbers(
        0,
        vector("position", "Position", "0,0,0")
            .required()
            .help(help),
    )
}

const fn degrees(index: usize, key: &'static str, label: &'static str) -> LineField {
    numbers(index, Field::number(key, label, "0").unit("°"))
}

const fn slot(index: usize) -> LineField {
    numbers(
        index,
        Field::integer("slot", "Tileset slot", "0")
            .help("The Nth picture of the world's tileset, from 1; 0 is automatic."),
    )
}

const fn path(index: usize, key: &'static str, label: &'static str, kind: ValueKind) -> LineField {
    at(
        Field::new(key, label, kind).required(),
        Place::QuotableWord(index),
    )
}

const fn named(key: &'static str, label: &'static str, kind: NameKind) -> LineField {
    at(
        Field::reference(key, label, kind).required(),
        Place::Word(0),
    )
}

const MIN: LineField = at(
    vector("min", "Min corner", "0,0,0").required(),
    Place::MinCorner,
);
const MAX: LineField = at(
    vector("max", "Max corner", "0,0,0").required(),
    Place::MaxCorner,
);
const FEET: LineField = position("Where the feet are.");
const POINT: LineField = position("");

const FLAGS: &[(i32, &str)] = &[
    (1, "Occluder"),
    (2, "Quantum"),
    (8, "Backdrop"),
    (16, "Collision only"),
    (32, "Invisible"),
    (64, "Masked"),
    (128, "Translucent"),
    (256, "Blended, no fog"),
    (512, "Multiply"),
    (1024, "Two-sided"),
    (2048, "Unlit"),
    (4096, "Ambient only"),
    (16384, "Glow"),
    (32768, "Sky window"),
    (262_144, "Pan U"),
    (524_288, "Pan V"),
    (67_108_864, "No fog"),
    (268_435_456, "No collision"),
];

/// The name of a brush's texture that loses to the other two, and that a face cannot use.
pub(super) const FALLBACK_TEXTURE_NAME: &str = "texPath";

const MATERIAL: Field = Field::reference("material", "Material", NameKind::SurfaceMaterial)
    .help("One of GameData/Materials. Its baked picture takes the texture's place.");

const fn surface(field: Field, names: &'static [&'static str]) -> LineField {
    kwarg(field.group("Surface"), names)
}

#[rustfmt::skip]
pub(crate) const BRUSH: &[LineField] = &[
    at(Field::new("op", "Operation", ValueKind::Choice(&["add", "sub", "intersect", "deresc"])).or("add")
        .help("sub and intersect change collision only; the brush is still drawn whole."), Place::Operation),
    surface(Field::new("tex", "Texture", IMAGE), &["tex", "surfTex", FALLBACK_TEXTURE_NAME]),
    surface(MATERIAL, &["material", "surfMaterial"]),
    surface(Field::integer("texSlot", "Texture slot", "0"), &["texSlot", "surfTexSlot"]),
    surface(Field::new("flags", "Flags", ValueKind::Bits(FLAGS)).or("0"), &["flags"]),
    surface(Field::number("uvScaleU", "UV scale U", "1"), &["uvScaleU", "texScaleU"]),
    surface(Field::number("uvScaleV", "UV scale V", "1"), &["uvScaleV", "texScaleV"]),
    surface(Field::number("uvOffsetU", "UV offset U", "0"), &["uvOffsetU", "texOffsetU"]),
    surface(Field::number("uvOffsetV", "UV offset V", "0"), &["uvOffsetV", "texOffsetV"]),
    surface(Field::number("panU", "Pan U", "0").unit("/s").help("Needs the Pan U flag."), &["panU"]),
    surface(Field::number("panV", "Pan V", "0").unit("/s").help("Needs the Pan V flag."), &["panV"]),
    surface(Field::new("pan", "Pan", ValueKind::Vector(&["U", "V"])).or("0,0").help("Pan U and Pan V in one key."), &["pan"]),
    surface(Field::number("alpha", "Alpha", "1"), &["alpha", "surfAlpha"]),
    surface(Field::number("cutoff", "Cutoff", "0").help("Needs the Masked flag."), &["cutoff", "surfCutoff"]),
    surface(Field::new("glow", "Glow", ValueKind::Color(1.0)).or("0,0,0").help("Needs the Glow flag."), &["glow", "surfGlow"]),
    surface(Field::number("glowScale", "Glow scale", "1"), &["glowScale", "surfGlowScale"]),
];

const fn light_effect(index: usize) -> LineField {
    let effects = ValueKind::Numbered(&["none", "watery", "torch", "fire", "lamp"]);
    either(
        index,
        Field::new("effect", "Effect", effects).or("0"),
        &["effect"],
    )
}

const fn flare(index: usize) -> LineField {
    either(index, Field::number("flare", "Flare", "0"), &["flare"])
}

const fn corona(index: usize) -> LineField {
    either(index, Field::number("corona", "Corona", "0"), &["corona"])
}

const LIGHT_DEF: LineField = kwarg(
    Field::reference("name", "Light def", NameKind::Def(DefType::Light)).may_be_missing(),
    &["name"],
);

/// The indexes of a zone's fog and ambient numbers. They count only when the line has them all.
pub(crate) const ENVIRONMENT: std::ops::Range<usize> = 7..17;

const fn environment(index: usize, field: Field) -> LineField {
    numbers(index, field.group("Environment"))
}

const fn physics(
    names: &'static [&'static str],
    label: &'static str,
    default: &'static str,
) -> LineField {
    kwarg(
        Field::number(names[0], label, default).group("Physics"),
        names,
    )
}

/// One number of a particle emitter.
const fn emits(
    index: usize,
    names: &'static [&'static str],
    label: &'static str,
    default: &'static str,
) -> LineField {
    either(index, Field::number(names[0], label, default), names)
}

/// A static mesh has only the first fields of [`MESH`]; the rest are about clips.
const STATIC_MESH: &[LineField] = MESH.split_at(7).0;

#[rustfmt::skip]
const MESH: [LineField; 10] = [
    path(0, "path", "Model", MODEL), position("The model's origin."),
    numbers(3, Field::number("yaw", "Yaw", "0").unit("°").required()),
    at(Field::number("scale", "Scale", "1"), Place::Appended(4, "scale")),
    kwarg(Field::new("tex", "Texture", IMAGE), &["tex"]),
    kwarg(MATERIAL, &["material"]),
    at(Field::toggle("wind", "Sways in wind", false), Place::Flag("wind", None)),
    kwarg(Field::clip("anim", "Clip"), &["anim"]),
    kwarg(Field::new("animfile", "Clip file", CLIP_FILE), &["animfile"]),
    kwarg(Field::number("speed", "Clip speed", "1"), &["speed"]),
];

const fn brush(
    kind: Kind,
    keyword: &'static str,
    label: &'static str,
    own_fields: &'static [LineField],
) -> LineKind {
    LineKind {
        kind,
        keyword,
        variant: "",
        label,
        words: 0,
        min_numbers: 0,
        tail: Tail::Brush,
        own_fields,
    }
}

/// The pair says how many leading words the line has, and how many numbers it needs.
const fn entity(
    kind: Kind,
    keyword: &'static str,
    label: &'static str,
    (words, min_numbers): (usize, usize),
    own_fields: &'static [LineField],
) -> LineKind {
    LineKind {
        kind,
        keyword,
        variant: "",
        label,
        words,
        min_numbers,
        tail: Tail::Entity,
        own_fields,
    }
}

/// One entry for each [`Kind`], in its order.
#[rustfmt::skip]
pub static KINDS: [LineKind; 25] = [
    brush(Kind::Box, "box", "Box", &[
        position("The centre."),
        numbers(3, Field::new("size", "Size", ValueKind::Vector(&["W", "H", "D"])).or("2,2,2")
            .help("Width on X, height on Z, depth on Y.")),
        degrees(6, "rot", "Rotation"), slot(7),
    ]),
    brush(Kind::Cylinder, "cyl", "Cylinder", &[
        position("The centre of the top."),
        number(3, "rTop", "Top radius", "1"), number(4, "rBot", "Bottom radius", "1"), number(5, "height", "Height", "2"),
        numbers(6, Field::integer("slices", "Slices", "16")), degrees(7, "rot", "Rotation"), slot(8),
    ]),
    brush(Kind::Sphere, "sph", "Sphere", &[
        position("The centre."), number(3, "radius", "Radius", "1"), numbers(4, Field::integer("segments", "Segments", "16")),
    ]),
    brush(Kind::Pyramid, "pyr", "Pyramid", &[
        position("The apex."),
        numbers(3, Field::new("size", "Size", ValueKind::Vector(&["W", "D", "H"])).or("2,2,2")
            .help("Width on X, depth on Y, height on Z.")),
        slot(6),
    ]),
    brush(Kind::Plane, "pln", "Plane", &[
        POINT, numbers(3, vector("normal", "Normal", "0,1,0")),
        numbers(6, Field::number("dist", "Distance", "0").help("Moves the 10 by 10 quad along its normal.")),
    ]),
    entity(Kind::Skybox, "skybox", "Skybox", (1, 3), &[
        path(0, "tex", "Texture", IMAGE), position("The centre."), number(3, "size", "Size", "512"),
        at(Field::number("scale", "Scale", "1"), Place::Appended(4, "scale")),
        kwarg(Field::number("panU", "Pan U", "0").unit("/s"), &["panU"]),
        kwarg(Field::number("panV", "Pan V", "0").unit("/s"), &["panV"]),
        kwarg(Field::new("topTex", "Top texture", IMAGE).ignored(), &["topTex"]),
    ]),
    entity(Kind::Heightmap, "heightmap", "Heightmap", (2, 6), &[
        path(0, "image", "Heights", IMAGE), path(1, "tex", "Texture", IMAGE), position("The centre, at the height of black."),
        numbers(3, Field::number("scale", "Scale", "1").required()),
        numbers(4, Field::number("sizeX", "Size X", "100").required()),
        numbers(5, Field::number("height", "Height", "10").required()), number(6, "sizeY", "Size Y", "100"),
    ]),
    entity(Kind::PlayerStart, "playerstart", "Player start", (0, 3), &[
        FEET, numbers(3, Field::number("yaw", "Yaw", "0").unit("°").help("0 faces -Y, 90 faces +X.")),
    ]),
    entity(Kind::Npc, "npc", "NPC", (1, 3), &[
        named("type", "Type", NameKind::Npc), FEET, numbers(3, Field::number("yaw", "Yaw", "0").unit("°").ignored()),
    ]),
    entity(Kind::Pickup, "pickup", "Pickup", (1, 3), &[
        named("type", "Type", NameKind::Pickup), POINT, numbers(3, Field::number("respawn", "Respawn", "30").unit("s")),
    ]),
    entity(Kind::Trigger, "trigger", "Trigger", (1, 6), &[
        at(Field::reference("def", "Def", NameKind::Def(DefType::Trigger)).required().when_missing(&rules::MISSING_TRIGGER_DEF),
            Place::QuotableWord(0)), MIN, MAX,
        at(Field::toggle("once", "Once", false).help("Enter fires once for each world load; exit fires every time."),
            Place::Flag("once", Some(6))),
        at(Field::integer("team", "Team", "0").ignored(), Place::Kwarg(&["team"])),
    ]),
    entity(Kind::Portal, "portal", "Portal", (1, 6), &[
        at(Field::reference("world", "To world", NameKind::World).required().when_missing(&rules::MISSING_TARGET_WORLD),
            Place::Word(0)), MIN, MAX,
        numbers(6, vector("spawn", "Arrival", "0,0,0")
            .help("Where the eye arrives, in the target world. Without it: this box's bottom centre.")),
        at(Field::toggle("bidir", "Two-way", true).help("The game adds a portal back at the arrival point."),
            Place::One(9, "bidir")),
    ]),
    entity(Kind::Zone, "zone", "Zone", (1, 6), &[
        at(Field::new("type", "Type", ValueKind::Choice(&["water", "ladder", "sky", "reverb", "sound", "gameplay_sound",
            "gravity", "crt", "portal"])).required(), Place::Word(0)),
        kwarg(Field::reference("name", "Def", NameKind::Def(DefType::SkyZone)).may_be_missing(), &["name"]),
        MIN, MAX, number(6, "intensity", "Intensity", "1"),
        environment(7, color("fogColor", "Fog colour", "128,128,128")
            .help("Until one of these is set, the zone leaves the fog alone. Setting one writes them all.")),
        environment(10, Field::number("fogDensity", "Fog density", "0.004")),
        environment(11, Field::number("fogStart", "Fog start", "0")),
        environment(12, Field::number("fogEnd", "Fog end", "200")),
        environment(13, color("ambientColor", "Ambient", "128,128,128")),
        environment(16, Field::number("ambientIntensity", "Ambient level", "1")),
        environment(17, Field::number("reverbMix", "Reverb mix", "0")),
        environment(18, Field::number("reverbDecay", "Reverb decay", "0")),
        kwarg(Field::toggle("applyFog", "Apply fog", false).group("Environment")
            .help("Unless written, on when the line has an environment."), &["applyFog"]),
        kwarg(Field::toggle("applyAmbient", "Apply ambient", false).group("Environment")
            .help("Unless written, on when the line has an environment."), &["applyAmbient"]),
        physics(&["gravity"], "Gravity", "18"), physics(&["jump"], "Jump", "9"), physics(&["terminal"], "Fall limit", "60"),
        physics(&["water_gravity"], "Water gravity", "8"), physics(&["water_drag"], "Water drag", "0.95"),
        physics(&["swim_up"], "Swim up", "5"), physics(&["ladder_speed"], "Ladder speed", "6"),
        physics(&["fly_mult"], "Fly factor", "1.5"),
        kwarg(vector("gravity_vector", "Gravity vector", "0,0,0").group("Physics"), &["gravity_vector"]),
    ]),
    LineKind { variant: "point", ..entity(Kind::PointLight, "light", "Point light", (0, 7), &[
        POINT, numbers(3, color("color", "Colour", "255,255,255").required()),
        numbers(6, Field::number("intensity", "Intensity", "1").required()), number(7, "radius", "Radius", "0"),
        light_effect(8), flare(9), corona(10), LIGHT_DEF,
    ]) },
    LineKind { variant: "spot", ..entity(Kind::SpotLight, "light", "Spot light", (0, 12), &[
        POINT, numbers(3, vector("target", "Aims at", "0,0,0").required()),
        numbers(6, color("color", "Colour", "255,255,255").required()),
        numbers(9, Field::number("intensity", "Intensity", "1").required()),
        numbers(10, Field::number("radius", "Radius", "10").required()),
        numbers(11, Field::number("inner", "Inner cone", "0.95").required().help("The cosine of the half-angle.")),
        numbers(12, Field::number("outer", "Outer cone", "0").help("The cosine of the half-angle.")),
        light_effect(13), flare(14), corona(15), LIGHT_DEF,
    ]) },
    LineKind { variant: "directional", ..entity(Kind::Sun, "light", "Sun", (0, 6), &[
        position("The source; it shines at the origin."), numbers(3, color("color", "Colour", "255,255,255").required()),
        number(6, "intensity", "Intensity", "0"), flare(7), corona(8),
        kwarg(Field::integer("effect", "Effect", "0"), &["effect"]), LIGHT_DEF,
    ]) },
    entity(Kind::StaticMesh, "Mesh.Static", "Static mesh", (1, 4), STATIC_MESH),
    entity(Kind::SkeletalMesh, "Mesh.Skeletal", "Skeletal mesh", (1, 4), &MESH),
    entity(Kind::PathNode, "PathNode", "Path node", (1, 3), &[
        at(Field::text("name", "Name").required(), Place::Word(0)), POINT,
        at(Field::number("radius", "Radius", "1"), Place::Appended(3, "radius")),
        kwarg(Field::new("next", "Next", ValueKind::List(&ValueKind::Reference(NameKind::PathNode)))
            .help("The server follows the first of these that exists."), &["next"]),
        at(Field::toggle("loop", "Loop", false).help("With no next node, go to the file's first."), Place::Flag("loop", None)),
    ]),
    LineKind { tail: Tail::LevelInfo, ..entity(Kind::LevelInfo, "levelinfo", "Level info", (0, 0), &[
        numbers(0, Field::new("type", "Game type", ValueKind::Numbered(MODES)).or("0")),
        numbers(1, Field::integer("maxPlayers", "Max players", "0")),
        numbers(2, Field::number("respawn", "Respawn", "0").unit("s")),
        numbers(3, Field::toggle("timeLimitOn", "Time limit", false)),
        numbers(4, Field::number("minutes", "Minutes", "0")), numbers(5, Field::integer("scoreLimit", "Score limit", "0")),
        numbers(6, Field::toggle("friendlyFire", "Friendly fire", false)),
        at(Field::new("capSky", "Cap sky", IMAGE), Place::TailWord(0)),
        at(Field::new("sideSky", "Side sky", IMAGE), Place::TailWord(1)),
        kwarg(Field::new("gametype", "Type by name", ValueKind::Choice(MODES)).help("Beats the game type."), &["gametype"]),
    ]) },
    entity(Kind::Weather, "particles", "Weather", (1, 7), &[
        at(Field::new("type", "Type", ValueKind::Choice(&["none", "snow", "rain", "void", "psychic", "0", "1", "2", "3", "4"]))
            .required(), Place::Word(0)),
        numbers(0, Field::number("density", "Density", "50").required()),
        numbers(1, Field::number("speed", "Speed", "1").required()),
        numbers(2, color("color", "Colour", "255,255,255").required()),
        numbers(5, Field::new("wind", "Wind", ValueKind::Vector(&["X", "Z"])).or("0,0").required()),
    ]),
    LineKind { tail: Tail::Emitter, ..entity(Kind::ParticleEmitter, "ParticleEmitter", "Particle emitter", (1, 3), &[
        at(Field::text("label", "Label").required(), Place::Word(0)), POINT,
        emits(3, &["rate"], "Rate", "20"), emits(4, &["life"], "Life", "1"), emits(5, &["speed"], "Speed", "2"),
        emits(6, &["spread"], "Spread", "12"), emits(7, &["sizeStart"], "Start size", "0.4"),
        emits(8, &["sizeEnd"], "End size", "0"),
        either(9, color("color", "Start colour", "255,180,80"), &["r", "g", "b"]),
        either(12, color("colorEnd", "End colour", "60,20,10"), &["rEnd", "gEnd", "bEnd"]),
        emits(15, &["gravity"], "Gravity", "0"), emits(16, &["radius"], "Radius", "0"),
        either(17, vector("direction", "Direction", "0,1,0").help("Z is up, so the default blows sideways."),
            &["dirX", "dirY", "dirZ"]),
        emits(20, &["yaw"], "Yaw", "0"), kwarg(Field::new("tex", "Texture", IMAGE), &["tex"]),
    ]) },
    entity(Kind::WindZone, "WindZone", "Wind zone", (0, 10), &[
        MIN, MAX, numbers(6, vector("direction", "Direction", "1,0,0").required()),
        numbers(9, Field::number("strength", "Strength", "0.3").required()), number(10, "freq", "Frequency", "1"),
    ]),
    entity(Kind::SoundEmitter, "emitter", "Sound emitter", (1, 3), &[
        at(Field::new("kind", "Kind", ValueKind::Choice(&["sound", "music"])).required(), Place::Word(0)), POINT,
    ]),
    LineKind { tail: Tail::KwargsAfter(5), ..entity(Kind::Door, "door", "Door", (1, 4), &[
        path(0, "mesh", "Model", MODEL), POINT, numbers(3, Field::number("yaw", "Yaw", "0").unit("°").required()),
        kwarg(Field::text("key", "Key").ignored(), &["key"]), kwarg(Field::text("anim", "Clip").ignored(), &["anim"]),
        kwarg(Field::toggle("locked", "Locked", false).ignored(), &["locked"]),
    ]) },
];

// `Kind::schema` finds a row by its place.
const _: () = {
    let mut index = 0;
    while index < KINDS.len() {
        assert!(
            KINDS[index].kind as usize == index,
            "the kinds are out of order"
        );
        index += 1;
    }
};
