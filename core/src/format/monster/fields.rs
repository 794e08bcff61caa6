//! Every field of the definition and the rig, as the inspector shows it and `set` takes it.

use super::attachment::MODEL_KEY;
use super::definition::FORWARD_AXIS;
use super::{
    Anatomy, AssetKind, ColliderLayer, ContactShape, CueKind, Easing, FacingLock, PartShape,
    PrimitiveShape, State, Tier,
};
use crate::schema::NameKind;
use crate::schema::field::{ANY_MODEL, Field, ValueKind, XYZ};

/// The fields of one kind of element, and the lists inside it. Keys are dotted paths within it.
pub(crate) struct Table {
    pub fields: &'static [Field],
    pub lists: &'static [List],
}

pub(crate) struct List {
    pub key: &'static str,
    pub table: &'static Table,
    /// Its entries cannot be selected, so they show among their owner's properties.
    pub is_inline: bool,
}

const fn elements(key: &'static str, table: &'static Table) -> List {
    List {
        key,
        table,
        is_inline: false,
    }
}

const fn inline(key: &'static str, table: &'static Table) -> List {
    List {
        key,
        table,
        is_inline: true,
    }
}

const fn choice(key: &'static str, label: &'static str, names: &'static [&'static str]) -> Field {
    Field::new(key, label, ValueKind::Choice(names))
}

const fn seconds(key: &'static str, label: &'static str) -> Field {
    Field::number(key, label, "0").unit("s").group("Timing")
}

const ID: Field = Field::text("id", "Id")
    .required()
    .help("Changing it updates all that refers to it.");
const NAME: Field = Field::text("displayName", "Name");
const TAGS: Field = Field::new("tags", "Tags", ValueKind::List(&ValueKind::Text));
const JOINT: Field = Field::reference("joint", "Joint", NameKind::Joint).required();
const RANGE: Field = Field::new("range", "Range", ValueKind::Vector(&["Near", "Far"]))
    .or("0,0")
    .unit("m");
const POSITION: Field = Field::new("position", "Position", XYZ)
    .or("0,0,0")
    .unit("m")
    .group("Transform");
const ROTATION: Field = Field::new("rotation", "Rotation", XYZ)
    .or("0,0,0")
    .unit("°")
    .group("Transform")
    .help("About X, then Z, then Y.");
const SCALE: Field = Field::new("scale", "Scale", XYZ)
    .or("1,1,1")
    .group("Transform");

#[rustfmt::skip]
pub(crate) const MONSTER: Table = Table {
    fields: &[
        Field::text("id", "Id").required(),
        NAME,
        Field::text("archetype", "Archetype"),
        TAGS.help("A budget above the default needs `boss` or `hero`."),
        Field::number("stats.maxHealth", "Max health", "100").group("Stats"),
        Field::number("stats.posture", "Posture", "50").group("Stats").help("The posture damage that staggers it."),
        Field::number("stats.moveSpeed", "Move speed", "3").unit("m/s").group("Stats"),
        Field::number("stats.turnRate", "Turn rate", "180").unit("°/s").group("Stats"),
        Field::number("locomotion.radius", "Radius", "0.5").unit("m").group("Locomotion"),
        Field::number("locomotion.height", "Height", "2").unit("m").group("Locomotion"),
        Field::number("locomotion.stepHeight", "Step height", "0.3").unit("m").group("Locomotion"),
        choice("rig.anatomy", "Anatomy", Anatomy::NAMES).or("biped").group("Rig"),
        Field::reference("rig.npc", "NPC type", NameKind::Npc).group("Rig").help("The NPC type that Export to the game writes. With none, it is the one that is named like the monster."),
        Field::number("rig.crossfade", "Crossfade", "0.15").unit("s").group("Rig").help("How long one state's pose takes to give way to the next."),
        Field::new("rig.fixtures", "Fixtures", ValueKind::List(&ValueKind::Reference(NameKind::Attack))).group("Rig").help("Attacks that stand alone, outside any moveset."),
        Field::number("rig.lod.mid", "Mid from", "15").unit("m").group("Level of detail"),
        Field::number("rig.lod.far", "Far from", "40").unit("m").group("Level of detail"),
        Field::number("rig.lod.hysteresis", "Hysteresis", "1").unit("m").group("Level of detail").help("How far past a distance the camera goes before the tier changes."),
        Field::integer("budgets.nearTriangles", "Near triangles", "50000").group("Budgets"),
        Field::integer("budgets.farTriangles", "Far triangles", "12000").group("Budgets"),
        Field::integer("budgets.maxDrawCalls", "Draw calls", "48").group("Budgets"),
        Field::integer("budgets.maxTextures", "Textures", "12").group("Budgets"),
        choice("asset.kind", "Kind", AssetKind::NAMES).or("procedural").group("Asset"),
        Field::new("asset.source", "Source", ANY_MODEL).group("Asset"),
        Field::text("asset.license", "Licence").group("Asset"),
        Field::number("asset.metersPerUnit", "Unit", "1").unit("m").group("Asset").help("Colliders, sockets, contacts and keys grow with the model."),
        choice("asset.forwardAxis", "Forward axis", &[FORWARD_AXIS]).or(FORWARD_AXIS).group("Asset"),
        Field::text("asset.provenance", "Provenance").group("Asset"),
        Field::number("rig.model.yaw", "Model yaw", "0").unit("°").group("Asset").help("Turns the model to face +Z."),
        Field::new("rig.model.offset", "Model offset", XYZ).or("0,0,0").unit("m").group("Asset"),
    ],
    lists: &[
        elements("attacks", &ATTACK),
        elements("movesets", &MOVESET),
        elements("rig.joints", &RIG_JOINT),
        elements("rig.sockets", &SOCKET),
        elements("rig.colliders", &COLLIDER),
        elements("rig.materials", &MATERIAL),
        elements("rig.parts", &PART),
        elements("rig.animations", &ANIMATION),
        elements("rig.cues", &CUE),
        inline("rig.exceptions", &EXCEPTION),
    ],
};

#[rustfmt::skip]
const ATTACK: Table = Table {
    fields: &[
        ID,
        seconds("startup", "Startup").required().help("The wind-up, before the first active frame."),
        seconds("active", "Active").required().help("How long the contact can hit."),
        seconds("recovery", "Recovery").required(),
        seconds("cooldown", "Cooldown").help("From the end of recovery until it can be used again."),
        Field::number("damage", "Damage", "0").group("Effect"),
        Field::number("postureDamage", "Posture damage", "0").group("Effect"),
        RANGE.group("Effect"),
        Field::number("arcDegrees", "Arc", "0").unit("°").group("Effect"),
        Field::new("advance", "Advance", ValueKind::Vector(&["St", "Ac", "Re"])).or("0,0,0").unit("m").group("Effect")
            .help("How far the root travels along its facing in the startup, while active and in the recovery. It keeps that ground."),
        choice("facingLock", "Facing lock", FacingLock::NAMES).or("none").group("Effect").help("The phase from whose start the monster stops turning."),
        Field::reference("contact.socket", "Socket", NameKind::Socket).required().group("Contact"),
        choice("contact.shape", "Shape", ContactShape::NAMES).required().group("Contact"),
        Field::number("contact.radius", "Radius", "0").unit("m").required().group("Contact"),
        Field::number("contact.length", "Length", "0").unit("m").required().group("Contact").help("From the socket, along its +Z."),
        Field::new("contact.size", "Size", XYZ).unit("m").required().group("Contact").help("Full extents, centred on the socket."),
        Field::number("projectile.speed", "Speed", "10").unit("m/s").group("Projectile").help("Along the socket's +Z."),
        Field::number("projectile.gravity", "Gravity", "0").unit("m/s²").group("Projectile"),
        Field::number("projectile.lifetime", "Lifetime", "1").unit("s").group("Projectile").help("It also ends on the ground."),
        Field::new("projectile.count", "Count", ValueKind::Integer).or("1").group("Projectile"),
        Field::number("projectile.spread", "Spread", "0").unit("°").group("Projectile").help("Between the outermost two."),
        Field::number("area.radius", "Outer radius", "2").unit("m").group("Ground area"),
        Field::number("area.innerRadius", "Inner radius", "0").unit("m").group("Ground area").help("Above 0, it is a ring."),
        Field::number("area.height", "Height", "0.5").unit("m").group("Ground area"),
        Field::toggle("interruptible.startup", "In startup", false).group("Interruptible"),
        Field::toggle("interruptible.active", "While active", false).group("Interruptible"),
        Field::toggle("interruptible.recovery", "In recovery", false).group("Interruptible"),
    ],
    lists: &[],
};

const MOVESET: Table = Table {
    fields: &[
        ID,
        NAME,
        Field::text("description", "Description"),
        TAGS,
        RANGE.help("The distances to the target at which it is chosen."),
        Field::toggle("loop", "Loop", false).group("Timing"),
        seconds("loopDelay", "Loop delay").help("Idle time between loops."),
    ],
    lists: &[elements("steps", &INTENT_STEP)],
};

const LABEL: Field = Field::text("label", "Label");

/// The states up to `reposition`, as in [`State::is_intent`].
const INTENT_STATES: &[&str] = State::NAMES.split_at(State::Reposition as usize + 1).0;

const INTENT_STEP: Table = Table {
    fields: &[
        LABEL,
        choice("state", "State", INTENT_STATES).required(),
        seconds("duration", "Duration").required(),
    ],
    lists: &[],
};

/// Takes the place of the table that `steps` names, for a step of the other kind.
pub(crate) const ATTACK_STEP: Table = Table {
    fields: &[
        LABEL,
        Field::reference("attackId", "Attack", NameKind::Attack).required(),
        seconds("recoveryExtra", "Extra recovery"),
    ],
    lists: &[],
};

const RIG_JOINT: Table = Table {
    fields: &[
        ID,
        Field::reference("parent", "Parent", NameKind::Joint),
        Field::text("bone", "Bone").help("The model's bone that it follows."),
        POSITION,
        ROTATION,
        SCALE,
        Field::new("sway.degrees", "Sway", XYZ)
            .or("0,0,0")
            .unit("°")
            .group("Secondary motion"),
        Field::number("sway.hertz", "Frequency", "1")
            .unit("Hz")
            .group("Secondary motion"),
        Field::number("sway.lag", "Lag", "0")
            .group("Secondary motion")
            .help("As a share of one swing."),
    ],
    lists: &[],
};

#[rustfmt::skip]
const SOCKET: Table = Table {
    fields: &[
        ID,
        JOINT,
        POSITION,
        ROTATION,
        Field::new(MODEL_KEY, "Model", ANY_MODEL).group("Attachment"),
        Field::new("attachment.position", "Offset", XYZ).or("0,0,0").unit("m").group("Attachment").help("From the socket."),
        Field::new("attachment.rotation", "Angles", XYZ).or("0,0,0").unit("°").group("Attachment").help("About X, then Z, then Y."),
        Field::number("attachment.scale", "Scale", "1").group("Attachment"),
    ],
    lists: &[],
};

const COLLIDER: Table = Table {
    fields: &[
        ID,
        choice("layer", "Layer", ColliderLayer::NAMES).required(),
        JOINT,
        Field::text("part", "Body part").help("What a hit on it reports, such as `head`."),
    ],
    lists: &[inline("shapes", &PRIMITIVE)],
};

const PRIMITIVE: Table = Table {
    fields: &[
        choice("shape", "Shape", PrimitiveShape::NAMES)
            .required()
            .group("Shapes"),
        Field::number("radius", "Radius", "0.25")
            .unit("m")
            .group("Shapes"),
        Field::number("length", "Length", "0.5")
            .unit("m")
            .group("Shapes")
            .help("Between the caps, along Y."),
        Field::new("size", "Size", XYZ)
            .or("0.5,0.5,0.5")
            .unit("m")
            .group("Shapes"),
        POSITION.group("Shapes"),
        ROTATION.group("Shapes"),
    ],
    lists: &[],
};

const MATERIAL: Table = Table {
    fields: &[
        ID,
        Field::new("color", "Colour", ValueKind::Color(255.0)).required(),
        Field::number("metal", "Metal", "0").help("From 0 to 1."),
        Field::number("glow", "Glow", "0").help("From 0 to 1."),
    ],
    lists: &[],
};

const PART: Table = Table {
    fields: &[
        ID,
        JOINT,
        Field::reference("material", "Material", NameKind::Material),
        Field::new(
            "tiers",
            "Tiers",
            ValueKind::List(&ValueKind::Choice(Tier::NAMES)),
        )
        .or("near,mid,far"),
        choice("shape", "Shape", PartShape::NAMES)
            .required()
            .group("Shape"),
        Field::new("size", "Size", XYZ)
            .unit("m")
            .required()
            .group("Shape")
            .help("Full extents."),
        Field::number("taper", "Taper", "1")
            .group("Shape")
            .help("The top's width, as a share of the bottom's."),
        POSITION,
        ROTATION,
    ],
    lists: &[],
};

const ANIMATION: Table = Table {
    fields: &[
        choice("state", "State", State::NAMES).required(),
        Field::reference("attack", "Attack", NameKind::Attack),
        Field::number("length", "Length", "1").unit("s"),
        Field::toggle("loop", "Loop", false),
        Field::text("clip", "Clip").help("The model's clip that plays under the keys."),
        Field::new("range", "Clip range", ValueKind::Vector(&["From", "To"]))
            .or("0,0")
            .unit("s")
            .help("Unless written, the whole clip."),
    ],
    lists: &[elements("keys", &KEY)],
};

const fn handles(key: &'static str, label: &'static str) -> Field {
    Field::new(key, label, ValueKind::Vector(&["T1", "V1", "T2", "V2"]))
        .or("0,0,0,0")
        .group("Handles")
        .help("The time and value of the handle before the key, then of the one after, counted from the key.")
}

const KEY: Table = Table {
    fields: &[
        JOINT,
        Field::number("time", "Time", "0")
            .required()
            .help("From 0 to 1 through the animation or phase."),
        choice("easing", "Easing", Easing::NAMES)
            .or("smooth")
            .help("How the joint travels to this key."),
        POSITION.group("Offset from rest"),
        ROTATION.group("Offset from rest"),
        SCALE.group("Offset from rest"),
        handles("handles.positionX", "Position X"),
        handles("handles.positionY", "Position Y"),
        handles("handles.positionZ", "Position Z"),
        handles("handles.rotationX", "Rotation X"),
        handles("handles.rotationY", "Rotation Y"),
        handles("handles.rotationZ", "Rotation Z"),
        handles("handles.scaleX", "Scale X"),
        handles("handles.scaleY", "Scale Y"),
        handles("handles.scaleZ", "Scale Z"),
    ],
    lists: &[],
};

#[rustfmt::skip]
const CUE: Table = Table {
    fields: &[
        Field::text("id", "Id").required().help("The name by which the game hears of it."),
        choice("kind", "Kind", CueKind::NAMES).required(),
        Field::reference("socket", "Socket", NameKind::Socket).required(),
        choice("state", "State", State::NAMES).required().group("Timing"),
        Field::reference("attack", "Attack", NameKind::Attack).group("Timing").help("With none, it comes in every attack."),
        Field::number("time", "Time", "0").group("Timing").help("From 0 to 1 through the phase, or through the state's animation."),
    ],
    lists: &[],
};

const EXCEPTION: Table = Table {
    fields: &[
        Field::text("id", "Missing").required().group("Exceptions"),
        Field::text("reason", "Reason")
            .required()
            .group("Exceptions"),
    ],
    lists: &[],
};
