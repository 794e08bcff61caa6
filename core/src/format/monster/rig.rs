//! The authored rig. Right-handed, +Y up, +Z forward; rotations are degrees about X, then Z, then Y.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Attachment, Channel, Cue, Handles, State, is_default};
use crate::media::model::Model;

named_enum!(#[derive(Default)] Anatomy {
    #[default] Biped "biped", Quadruped "quadruped", Winged "winged", Tentacled "tentacled", Other "other",
});
named_enum!(
    /// The layers that are authored as colliders; the other two follow from the definition.
    ColliderLayer { Solid "solid", Hurt "hurt", Trigger "trigger" }
);
named_enum!(PrimitiveShape { Sphere "sphere", Capsule "capsule", Box "box" });
named_enum!(PartShape { Box "box", Sphere "sphere", Capsule "capsule", Cylinder "cylinder", Cone "cone" });
named_enum!(#[derive(Default)] Tier { #[default] Near "near", Mid "mid", Far "far" });
named_enum!(
    /// How a joint travels to a key from the one before.
    #[derive(Default)]
    Easing { #[default] Smooth "smooth", Linear "linear", In "in", Out "out", Step "step" }
);

/// The sockets that the contract requires, each with the joints that suit it, best first.
pub(crate) const REQUIRED_SOCKETS: [(&str, &[&str]); 4] = [
    ("ground", &["root"]),
    ("target", &["spine", "body"]),
    ("vfx-hit", &["spine", "body"]),
    ("vfx-death", &["pelvis", "body"]),
];

/// A default that is not the type's own, and the test that leaves it out of the file.
macro_rules! defaults {
    ($($default:ident $is_default:ident: $type:ty = $value:expr;)*) => {$(
        pub(super) fn $default() -> $type {
            $value
        }

        pub(super) fn $is_default(value: &$type) -> bool {
            *value == $value
        }
    )*};
}

defaults! {
    one is_one: f32 = 1.0;
    unscaled is_unscaled: Vec3 = Vec3::ONE;
    quarter is_quarter: f32 = 0.25;
    half is_half: f32 = 0.5;
    half_cube is_half_cube: Vec3 = Vec3::splat(0.5);
    crossfade is_crossfade: f32 = 0.15;
}

fn all_tiers() -> Vec<Tier> {
    Tier::ALL.to_vec()
}

fn is_all_tiers(tiers: &[Tier]) -> bool {
    tiers == Tier::ALL
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rig {
    pub anatomy: Anatomy,
    /// The game's NPC type that an export writes, where that is not the one named like the monster.
    #[serde(skip_serializing_if = "is_default")]
    pub npc: Option<String>,
    /// Seconds over which one state's pose gives way to the next.
    #[serde(skip_serializing_if = "is_crossfade")]
    pub crossfade: f32,
    #[serde(skip_serializing_if = "is_default")]
    pub lod: Lod,
    #[serde(skip_serializing_if = "is_default")]
    pub model: ModelFit,
    pub joints: Vec<Joint>,
    pub sockets: Vec<Socket>,
    pub colliders: Vec<Collider>,
    pub materials: Vec<Material>,
    pub parts: Vec<Part>,
    pub animations: Vec<Animation>,
    #[serde(skip_serializing_if = "is_default")]
    pub cues: Vec<Cue>,
    /// Attacks that are meant to stand alone, outside any moveset.
    #[serde(skip_serializing_if = "is_default")]
    pub fixtures: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub exceptions: Vec<Exception>,
}

impl Default for Rig {
    fn default() -> Self {
        Self {
            anatomy: Anatomy::Biped,
            npc: None,
            crossfade: crossfade(),
            lod: Lod::default(),
            model: ModelFit::default(),
            joints: Vec::new(),
            sockets: Vec::new(),
            colliders: Vec::new(),
            materials: Vec::new(),
            parts: Vec::new(),
            animations: Vec::new(),
            cues: Vec::new(),
            fixtures: Vec::new(),
            exceptions: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    pub id: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parent: Option<String>,
    /// The model's bone that it follows in place of its parent. Its position is then from that bone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bone: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: Vec3,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: Vec3,
    #[serde(default = "unscaled", skip_serializing_if = "is_unscaled")]
    pub scale: Vec3,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sway: Sway,
}

/// Secondary motion: a sine of the clock. A joint with any is a secondary-motion pivot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sway {
    pub degrees: Vec3,
    #[serde(skip_serializing_if = "is_one")]
    pub hertz: f32,
    /// The share of a swing by which it lags.
    #[serde(skip_serializing_if = "is_default")]
    pub lag: f32,
}

impl Default for Sway {
    fn default() -> Self {
        Self {
            degrees: Vec3::ZERO,
            hertz: 1.0,
            lag: 0.0,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Socket {
    pub id: String,
    pub joint: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: Vec3,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: Vec3,
    #[serde(default, skip_serializing_if = "is_default")]
    pub attachment: Option<Attachment>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Collider {
    pub id: String,
    pub layer: ColliderLayer,
    pub joint: String,
    /// The semantic part, such as `head`, that a hit reports.
    #[serde(default, skip_serializing_if = "is_default")]
    pub part: String,
    /// Several make a compound.
    pub shapes: Vec<Primitive>,
}

/// Centred on its position. A capsule's axis is Y, and its length is between the centres of its caps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Primitive {
    pub shape: PrimitiveShape,
    #[serde(default = "quarter", skip_serializing_if = "is_quarter")]
    pub radius: f32,
    #[serde(default = "half", skip_serializing_if = "is_half")]
    pub length: f32,
    /// A box's full extents.
    #[serde(default = "half_cube", skip_serializing_if = "is_half_cube")]
    pub size: Vec3,
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: Vec3,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: Vec3,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Material {
    pub id: String,
    /// sRGB.
    pub color: [u8; 3],
    #[serde(default, skip_serializing_if = "is_default")]
    pub metal: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub glow: f32,
}

/// A piece of the visible body, centred on its position. Round shapes turn about Y.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub id: String,
    pub joint: String,
    pub shape: PartShape,
    /// Full extents, before the taper.
    pub size: Vec3,
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: Vec3,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: Vec3,
    /// The width at the top, as a share of the width at the bottom.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub taper: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub material: Option<String>,
    #[serde(default = "all_tiers", skip_serializing_if = "is_all_tiers")]
    pub tiers: Vec<Tier>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Animation {
    pub state: State,
    /// In an attack's phase: the attack. Without one it serves every attack that has none of its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attack: Option<String>,
    /// Seconds. An attack's phases take theirs from the attack.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub length: f32,
    #[serde(default, rename = "loop", skip_serializing_if = "is_default")]
    pub looping: bool,
    /// The model's clip that plays under the keys, stretched to the length or the phase.
    #[serde(default, skip_serializing_if = "is_default")]
    pub clip: Option<String>,
    /// The seconds of the clip that play, if not all.
    #[serde(default, skip_serializing_if = "is_default")]
    pub range: Option<[f32; 2]>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub keys: Vec<Key>,
}

/// One joint's offset from rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key {
    pub joint: String,
    /// From 0 to 1 through the animation or phase.
    pub time: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: Vec3,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: Vec3,
    #[serde(default = "unscaled", skip_serializing_if = "is_unscaled")]
    pub scale: Vec3,
    #[serde(default, skip_serializing_if = "is_default")]
    pub easing: Easing,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub handles: BTreeMap<Channel, Handles>,
}

/// The camera distances, in metres, at which the tiers take over.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lod {
    pub mid: f32,
    pub far: f32,
    /// How far past a distance the camera must go before the tier changes.
    #[serde(skip_serializing_if = "is_one")]
    pub hysteresis: f32,
}

impl Default for Lod {
    fn default() -> Self {
        Self {
            mid: 15.0,
            far: 40.0,
            hysteresis: 1.0,
        }
    }
}

impl Lod {
    /// The tier to show at `distance` when `shown` is showing.
    pub fn tier_at(&self, distance: f32, shown: Tier) -> Tier {
        let has_reached = |tier, start: f32| {
            let threshold = if shown >= tier {
                start - self.hysteresis
            } else {
                start + self.hysteresis
            };
            distance >= threshold
        };
        if has_reached(Tier::Far, self.far) {
            Tier::Far
        } else if has_reached(Tier::Mid, self.mid) {
            Tier::Mid
        } else {
            Tier::Near
        }
    }
}

/// Something that the contract asks for and this monster does without.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exception {
    /// The joint or socket that is missing.
    pub id: String,
    pub reason: String,
}

named_enum!(MeshRole { Shown "shown", Hidden "hidden", Mid "mid only", Far "far only" });

/// How the model of `asset.source` stands on `body`, and which of its meshes show, by node name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ModelFit {
    #[serde(skip_serializing_if = "is_default")]
    pub yaw: f32,
    #[serde(skip_serializing_if = "is_default")]
    pub offset: Vec3,
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: Vec<String>,
    /// With none, the tier is generated.
    #[serde(skip_serializing_if = "is_default")]
    pub mid: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub far: Vec<String>,
}

impl ModelFit {
    /// The same, with each mesh under the name that it has in `model` now.
    pub fn for_model(&self, model: &Model) -> Self {
        let mut fit = self.clone();
        let lists = [&mut fit.hidden, &mut fit.mid, &mut fit.far];
        for name in lists.into_iter().flatten() {
            if let Some(node) = model.mesh_node(name) {
                name.clone_from(&model.nodes[node].name);
            }
        }
        fit
    }

    pub fn role_of(&self, mesh: &str) -> MeshRole {
        let lists = [
            (&self.hidden, MeshRole::Hidden),
            (&self.mid, MeshRole::Mid),
            (&self.far, MeshRole::Far),
        ];
        lists
            .into_iter()
            .find(|(list, _)| list.iter().any(|name| name == mesh))
            .map_or(MeshRole::Shown, |(_, role)| role)
    }

    pub fn set_role(&mut self, mesh: &str, role: MeshRole) {
        for (list, its_role) in [
            (&mut self.hidden, MeshRole::Hidden),
            (&mut self.mid, MeshRole::Mid),
            (&mut self.far, MeshRole::Far),
        ] {
            list.retain(|name| name != mesh);
            if its_role == role {
                list.push(mesh.to_owned());
            }
        }
    }
}
