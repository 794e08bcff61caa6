//! The kinds of thing that a name can stand for.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum DefType {
    Game,
    Campaign,
    Sector,
    Mission,
    Objective,
    Trigger,
    Event,
    Weapon,
    Armor,
    Consumable,
    Upgrade,
    Pickup,
    Spell,
    Skill,
    Pawn,
    SkyZone,
    Light,
    StaticMesh,
    SkeletalMesh,
    ParticleEmitter,
    WindZone,
    GameUi,
    GameType,
    Projectile,
}

/// What a reference can point at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NameKind {
    Def(DefType),
    World,
    Npc,
    Pickup,
    /// An NPC type or a pickup.
    ObjectiveTarget,
    /// Within one world.
    PathNode,
    Monster,
    /// The path of a texture, model or sound.
    Asset,
    /// Within one monster.
    Joint,
    Socket,
    Material,
    Attack,
    /// An `.ozmat`, which brushes and meshes select.
    SurfaceMaterial,
    /// A number that all scripts share.
    WorldFlag,
}

/// A set of names in which each should be unique.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Namespace {
    /// Defs of all types.
    Def,
    World,
    Npc,
    Monster,
    Material,
}

/// The pickups that the game's server knows without any def.
pub(crate) const SERVER_ITEMS: [&str; 9] = [
    "HealthVial",
    "Medkit",
    "ManaVial",
    "ManaTonic",
    "EnergyCrystal",
    "Key",
    "Coin",
    "Powerup",
    "Ammo",
];

/// The game's network field holds this many bytes of an objective's name.
pub(crate) const MAX_OBJECTIVE_BYTES: usize = 31;
