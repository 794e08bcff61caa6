//! The schema of every type of def. It drives the inspector, references and checks.

use super::stats::{self, BONUSES, HIT_SOUND, PLACED, PROJECTILE, WORN};
use crate::schema::field::{Field, IMAGE, MODEL, SOUND, ValueKind};
use crate::schema::{DefType, NameKind};

#[derive(Debug)]
pub struct DefSchema {
    pub def_type: DefType,
    /// The word after the colon.
    pub keyword: &'static str,
    pub label: &'static str,
    pub(crate) stats: &'static [Field],
    /// Further groups of stats, which other types may have too.
    pub(crate) shared_stats: &'static [&'static [Field]],
    /// The body keys worth offering; any type may have any of them.
    pub(crate) body_keys: &'static [&'static str],
    /// The actions that the game runs on this type.
    pub actions: &'static [&'static str],
}

impl DefType {
    pub fn all() -> impl Iterator<Item = Self> {
        SCHEMAS.iter().map(|schema| schema.def_type)
    }

    pub fn schema(self) -> &'static DefSchema {
        &SCHEMAS[self as usize]
    }

    pub fn named(keyword: &str) -> Option<Self> {
        Self::all().find(|def_type| def_type.schema().keyword == keyword)
    }

    /// The seven types that make up the campaign; they are global wherever their files lie.
    pub fn is_hierarchy(self) -> bool {
        self <= Self::Event
    }

    /// Whether a `pickup` line can place it.
    pub fn is_item(self) -> bool {
        (Self::Weapon..=Self::Spell).contains(&self)
    }
}

/// Game modes, in the order of their ids.
pub const MODES: &[&str] = &[
    "singleplayer",
    "coop",
    "etheral_match",
    "angel_team_game",
    "angel_run",
    "capture_the_orb",
    "time_shift",
    "deathmatch",
    "ctf",
    "campaign",
    "cooperative",
];

const MODE: ValueKind = ValueKind::Choice(MODES);

pub(super) const fn def(def_type: DefType) -> ValueKind {
    ValueKind::Reference(NameKind::Def(def_type))
}

/// The keys that stand directly in an entity's body.
pub(crate) const BODY: &[Field] = &[
    Field::new("mesh", "Model", MODEL),
    Field::new(
        "mesh_type",
        "Model type",
        ValueKind::Choice(&["static", "skeletal"]),
    )
    .or("static"),
    Field::new("texture", "Texture", IMAGE),
    Field::new("icon", "Icon", IMAGE),
    Field::new("skybox", "Skybox", IMAGE),
    Field::new("music", "Music", SOUND),
    Field::clip("anim_idle", "Idle clip"),
    Field::clip("anim_patrol", "Patrol clip"),
    Field::clip("anim_chase", "Chase clip"),
    Field::clip("anim_return", "Return clip"),
    Field::clip("anim_death", "Death clip"),
    Field::number("anim_speed", "Clip speed", "1"),
    Field::number("movement_speed", "Move speed", "1")
        .group(stats::MOVEMENT)
        .help("Of the def named Player, it multiplies the walking speed of 5.4."),
    Field::new("fog_color", "Fog colour", ValueKind::Color(1.0)).group("Fog and light"),
    Field::number("fog_density", "Fog density", "")
        .group("Fog and light")
        .help("0.3 if only the colour is written."),
    Field::new("ambient_light", "Ambient light", ValueKind::Color(1.0)).group("Fog and light"),
];

/// Body keys that the engine keeps among the stats, where a later `stats` block erases them.
pub(crate) const KEPT_AS_STATS: [&str; 3] = ["fog_color", "fog_density", "ambient_light"];

const LOOKS: &[&str] = &["mesh", "mesh_type", "texture", "icon"];
const ITEM_ACTIONS: &[&str] = &[
    "on_use",
    "on_equip",
    "on_unequip",
    "on_pickup_collect",
    "on_tick",
];

const fn hierarchy(
    def_type: DefType,
    keyword: &'static str,
    label: &'static str,
    actions: &'static [&'static str],
    stats: &'static [Field],
) -> DefSchema {
    DefSchema {
        def_type,
        keyword,
        label,
        stats,
        shared_stats: &[],
        body_keys: &[],
        actions,
    }
}

const fn other(
    def_type: DefType,
    keyword: &'static str,
    label: &'static str,
    body_keys: &'static [&'static str],
    actions: &'static [&'static str],
) -> DefSchema {
    DefSchema {
        def_type,
        keyword,
        label,
        stats: &[],
        shared_stats: &[],
        body_keys,
        actions,
    }
}

impl DefSchema {
    const fn with(self, shared_stats: &'static [&'static [Field]]) -> Self {
        Self {
            shared_stats,
            ..self
        }
    }

    pub(crate) fn all_stats(&self) -> impl Iterator<Item = &'static Field> + use<> {
        self.stats
            .iter()
            .chain(self.shared_stats.iter().copied().flatten())
    }
}

/// The name of the upgrade that the game reads the player from.
pub(crate) const PLAYER_NAME: &str = "Player";

pub(super) static PLAYER: DefSchema = other(
    DefType::Upgrade,
    "upgrade",
    "Player",
    &["movement_speed", "mesh", "mesh_type", "texture"],
    &["on_player_hurt", "on_player_death"],
)
.with(&[stats::PLAYER]);

/// In the order of [`DefType`].
#[rustfmt::skip]
pub(super) static SCHEMAS: &[DefSchema] = &[
    hierarchy(DefType::Game, "game", "Game", &[], &[
        Field::new("start_sector", "Start sector", def(DefType::Sector)).help("Play begins with this sector's first mission."),
        Field::new("modes", "Modes", ValueKind::List(&MODE)),
        Field::toggle("save_enabled", "Saving", true),
        Field::integer("coop_max_players", "Co-op players", "").ignored(),
        Field::text("checkpoint_policy", "Checkpoints").ignored(),
    ]),
    hierarchy(DefType::Campaign, "campaign", "Campaign", &[], &[
        Field::new("sectors", "Sectors", ValueKind::List(&def(DefType::Sector))),
        Field::new("game", "Game", def(DefType::Game)).ignored().may_be_missing(),
    ]),
    hierarchy(DefType::Sector, "sector", "Sector", &[], &[
        Field::new("missions", "Missions", ValueKind::List(&def(DefType::Mission))).help("The first is the way into the sector."),
        Field::integer("numerology", "Numerology", "0"),
        Field::text("theme", "Theme"),
        Field::text("role", "Role"),
        Field::new("skybox", "Skybox", IMAGE).ignored(),
    ]),
    hierarchy(DefType::Mission, "mission", "Mission", &["on_start", "on_complete", "on_world_load"], &[
        Field::reference("world", "World", NameKind::World),
        Field::new("next", "Next", def(DefType::Mission))
            .help("The mission completes when a player takes a portal to this one's world. The last mission has none."),
        Field::new("sector", "Sector", def(DefType::Sector)).may_be_missing().help("A label only; the sector's own list decides."),
        Field::new("mode", "Mode", MODE).help("Filters the level picker; match rules come from the world's level info."),
        Field::new("objectives", "Objectives", ValueKind::List(&def(DefType::Objective)))
            .help("A read-out for the player; they block nothing."),
    ]),
    hierarchy(DefType::Objective, "objective", "Objective", &["on_progress", "on_complete", "on_fail"], &[
        Field::new("type", "Type", ValueKind::Choice(&["kill", "collect", "reach"]))
            .help("Only a script advances `reach`. Unless written, the server counts kills and the client counts nothing."),
        Field::reference("target", "Target", NameKind::ObjectiveTarget).or("*").help("An NPC type or a pickup; * is any."),
        Field::integer("count", "Count", "1"),
    ]),
    hierarchy(DefType::Trigger, "trigger", "Trigger", &["on_enter", "on_exit"], &[
        Field::text("topic", "Topic").ignored(),
        Field::toggle("once", "Once", false).ignored().help("Only `once` on the world's trigger line works."),
        Field::integer("team", "Team", "0").ignored(),
    ]),
    hierarchy(DefType::Event, "event", "Event", &["on_emit"], &[]),
    other(DefType::Weapon, "weapon", "Weapon", LOOKS,
        &["on_fire", "on_swing", "on_hit", "on_reload", "on_equip", "on_unequip", "on_use", "on_pickup_collect", "on_tick"])
        .with(&[stats::WEAPON, PROJECTILE, stats::HELD_MODEL, stats::WEAPON_SOUNDS, HIT_SOUND, PLACED]),
    other(DefType::Armor, "armor", "Armour", LOOKS, ITEM_ACTIONS).with(&[WORN, BONUSES, PLACED]),
    other(DefType::Consumable, "consumable", "Consumable", LOOKS, ITEM_ACTIONS).with(&[PLACED]),
    other(DefType::Upgrade, "upgrade", "Upgrade", LOOKS, ITEM_ACTIONS).with(&[WORN, BONUSES, PLACED]),
    other(DefType::Pickup, "pickup", "Pickup", LOOKS, ITEM_ACTIONS).with(&[PLACED]),
    other(DefType::Spell, "spell", "Spell", &["icon"], &["on_cast", "on_hit", "on_tick"])
        .with(&[stats::SPELL, PROJECTILE, HIT_SOUND, PLACED]),
    other(DefType::Skill, "skill", "Skill", &["icon"], &["on_unlock"]).with(&[stats::SKILL, BONUSES]),
    other(DefType::Pawn, "pawn", "Pawn script", &[], &["on_entity_patrol", "on_entity_chase", "on_entity_return", "on_entity_death", "on_tick"]),
    other(DefType::SkyZone, "skyzone", "Zone", &["skybox", "music", "fog_color", "fog_density", "ambient_light"],
        &["on_enter", "on_exit"]).with(&[stats::ZONE]),
    other(DefType::Light, "light", "Light", &[], &[]).with(&[stats::LIGHT]),
    other(DefType::StaticMesh, "Mesh.Static", "Static mesh", LOOKS, &["on_tick"]),
    other(DefType::SkeletalMesh, "Mesh.Skeletal", "Skeletal mesh", &["mesh", "texture", "anim_idle", "anim_speed"], &["on_tick"]),
    other(DefType::ParticleEmitter, "ParticleEmitter", "Particle emitter", &["texture"], &["on_tick"]),
    other(DefType::WindZone, "WindZone", "Wind zone", &[], &["on_tick"]),
    other(DefType::GameUi, "GameUI", "Game UI", &["texture"], &["on_tick"]).with(&[stats::GAME_UI]),
    other(DefType::GameType, "gametype", "Game type", &[], &[]).with(&[stats::GAME_TYPE]),
    other(DefType::Projectile, "projectile", "Projectile", LOOKS, &[]),
];

// `DefType::schema` finds a row by its place.
const _: () = {
    let mut index = 0;
    while index < SCHEMAS.len() {
        assert!(
            SCHEMAS[index].def_type as usize == index,
            "the schemas are out of order"
        );
        index += 1;
    }
};

impl NameKind {
    pub fn label(self) -> String {
        match self {
            Self::Def(def_type) => return def_type.schema().label.to_lowercase(),
            Self::World => "world",
            Self::Npc => "NPC type",
            Self::Pickup => "pickup",
            Self::ObjectiveTarget => "NPC type or pickup",
            Self::PathNode => "path node",
            Self::Monster => "monster",
            Self::Asset => "file",
            Self::Joint => "joint",
            Self::Socket => "socket",
            Self::Material | Self::SurfaceMaterial => "material",
            Self::Attack => "attack",
            Self::WorldFlag => "world flag",
        }
        .to_owned()
    }
}
