//! The contract's `MonsterDefinition`. Metres, seconds and degrees.

use serde::{Deserialize, Serialize};

use super::{Area, Projectile, is_default};

named_enum!(State {
    Idle "idle",
    Investigate "investigate",
    Pursue "pursue",
    Reposition "reposition",
    Windup "windup",
    Attack "attack",
    Recover "recover",
    Stagger "stagger",
    Defeated "defeated",
});

impl State {
    pub const ATTACK_PHASES: [Self; 3] = [Self::Windup, Self::Attack, Self::Recover];

    /// Whether an intent step may ask for it.
    pub fn is_intent(self) -> bool {
        self <= Self::Reposition
    }

    /// Its place among an attack's three phases.
    pub fn attack_phase(self) -> Option<usize> {
        Self::ATTACK_PHASES.iter().position(|&phase| phase == self)
    }
}

named_enum!(#[derive(Default)] AssetKind { #[default] Procedural "procedural", Glb "glb", Hybrid "hybrid" });
named_enum!(ContactShape { Sphere "sphere", Capsule "capsule", Box "box", Sweep "sweep" });
named_enum!(#[derive(Default)] FacingLock { Startup "startup", Active "active", #[default] None "none" });

/// `S` is the form of a step, which alone differs between the authored file and contract JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Definition<S = Step> {
    pub id: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub display_name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub archetype: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub asset: Asset,
    #[serde(default)]
    pub stats: Stats,
    #[serde(default)]
    pub locomotion: Locomotion,
    #[serde(default)]
    pub attacks: Vec<Attack>,
    #[serde(default = "Vec::new")]
    pub movesets: Vec<MoveSet<S>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub budgets: Budgets,
}

impl Definition {
    pub fn attack(&self, id: &str) -> Option<&Attack> {
        self.attacks.iter().find(|attack| attack.id == id)
    }

    pub fn moveset(&self, id: &str) -> Option<&MoveSet> {
        self.movesets.iter().find(|moveset| moveset.id == id)
    }
}

pub(crate) const FORWARD_AXIS: &str = "+Z";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Asset {
    pub kind: AssetKind,
    #[serde(skip_serializing_if = "is_default")]
    pub source: String,
    #[serde(skip_serializing_if = "is_default")]
    pub license: String,
    #[serde(skip_serializing_if = "is_one")]
    pub meters_per_unit: f64,
    #[serde(skip_serializing_if = "is_forward")]
    pub forward_axis: String,
    #[serde(skip_serializing_if = "is_default")]
    pub provenance: String,
}

fn is_one(value: &f64) -> bool {
    *value == 1.0
}

fn is_forward(axis: &str) -> bool {
    axis == FORWARD_AXIS
}

impl Default for Asset {
    fn default() -> Self {
        Self {
            kind: AssetKind::Procedural,
            source: String::new(),
            license: String::new(),
            meters_per_unit: 1.0,
            forward_axis: FORWARD_AXIS.to_owned(),
            provenance: String::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Stats {
    pub max_health: f64,
    pub posture: f64,
    pub move_speed: f64,
    pub turn_rate: f64,
}

impl Default for Stats {
    fn default() -> Self {
        Self {
            max_health: 100.0,
            posture: 50.0,
            move_speed: 3.0,
            turn_rate: 180.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Locomotion {
    pub radius: f64,
    pub height: f64,
    pub step_height: f64,
}

impl Default for Locomotion {
    fn default() -> Self {
        Self {
            radius: 0.5,
            height: 2.0,
            step_height: 0.3,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Budgets {
    pub near_triangles: u32,
    pub far_triangles: u32,
    pub max_draw_calls: u32,
    pub max_textures: u32,
}

impl Default for Budgets {
    fn default() -> Self {
        Self {
            near_triangles: 50_000,
            far_triangles: 12_000,
            max_draw_calls: 48,
            max_textures: 12,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attack {
    pub id: String,
    pub startup: f64,
    pub active: f64,
    pub recovery: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cooldown: f64,
    #[serde(default)]
    pub range: [f64; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    pub arc_degrees: f64,
    pub contact: Contact,
    #[serde(default)]
    pub damage: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub posture_damage: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub facing_lock: FacingLock,
    #[serde(default, skip_serializing_if = "is_default")]
    pub interruptible: Interruptible,
    /// Beyond the contract: the metres that the root travels along its facing in each phase, and keeps.
    #[serde(default, skip_serializing_if = "is_default")]
    pub advance: [f64; 3],
    #[serde(default, skip_serializing_if = "is_default")]
    pub projectile: Option<Projectile>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub area: Option<Area>,
}

impl Attack {
    /// How far the root has travelled so long after the wind-up began, if nothing stopped it.
    pub fn advance_at(&self, secs: f64) -> f64 {
        let mut start = 0.0;
        let mut metres = 0.0;
        for (length, advance) in [self.startup, self.active, self.recovery]
            .into_iter()
            .zip(self.advance)
        {
            let share = if secs >= start + length {
                1.0
            } else {
                ((secs - start) / length).max(0.0)
            };
            metres += advance * share;
            start += length;
        }
        metres
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    pub socket: String,
    pub shape: ContactShape,
    /// A sphere's radius; a capsule's or sweep's radius and length; a box's full extents.
    pub size: [f64; 3],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Interruptible {
    pub startup: bool,
    pub active: bool,
    pub recovery: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MoveSet<S = Step> {
    pub id: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub display_name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub range: [f64; 2],
    #[serde(default, rename = "loop", skip_serializing_if = "is_default")]
    pub looping: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub loop_delay: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    pub steps: Vec<S>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Step {
    Intent {
        #[serde(default, skip_serializing_if = "is_default")]
        label: String,
        state: State,
        duration: f64,
    },
    Attack {
        #[serde(default, skip_serializing_if = "is_default")]
        label: String,
        attack_id: String,
        #[serde(default, skip_serializing_if = "is_default")]
        recovery_extra: f64,
    },
}

impl Step {
    /// Its label, or else what it does.
    pub fn title(&self) -> &str {
        match self {
            Self::Intent { label, .. } | Self::Attack { label, .. } if !label.is_empty() => label,
            Self::Intent { state, .. } => state.name(),
            Self::Attack { attack_id, .. } => attack_id,
        }
    }
}
