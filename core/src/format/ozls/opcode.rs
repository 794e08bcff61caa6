//! The words that a script's statement can begin with.

use crate::schema::field::Field;
use crate::schema::{DefType, NameKind, Rule, rules};

/// Each row is a variant, its word, and what its first argument names, if anything,
/// with the rule for a missing name where that is not the usual one.
macro_rules! opcodes {
    ($($variant:ident $name:literal $(=> $kind:expr $(; $rule:expr)?)?,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Opcode {
            $($variant),*
        }

        impl Opcode {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),*
                }
            }

            /// The first argument, if that is a name.
            pub fn reference(self) -> Option<Field> {
                let field = Field::reference(self.name(), "", self.refers_to()?);
                Some(self.own_rule().map_or(field, |rule| field.when_missing(rule)))
            }

            fn own_rule(self) -> Option<&'static Rule> {
                match self {
                    $($($(Self::$variant => Some(&$rule),)?)?)*
                    _ => None,
                }
            }

            /// What the first argument names.
            pub fn refers_to(self) -> Option<NameKind> {
                match self {
                    $($(Self::$variant => Some($kind),)?)*
                    _ => None,
                }
            }
        }
    };
}

opcodes! {
    Msg "msg",
    Say "say",
    PlaySound "play_sound" => NameKind::Asset,
    If "if",
    Else "else",
    EndIf "endif",
    Stop "stop",
    End "end",
    Goto "goto",
    Jump "jump",
    Var "var",
    WriteFlag "wtflag",
    ReadFlag "rtflag",
    ToggleFlag "toggle_flag",
    SetWorldFlag "set_worldflag" => NameKind::WorldFlag,
    GetWorldFlag "get_worldflag" => NameKind::WorldFlag,
    SetCooldown "set_cooldown",
    SetFog "set_fog",
    SetAmbient "set_ambient",
    SetSkybox "set_skybox",
    RestoreFog "restore_fog",
    RestoreAmbient "restore_ambient",
    RestoreSkybox "restore_skybox",
    Heal "heal",
    Damage "damage",
    GiveXp "give_xp",
    PlayerStat "playerstat",
    Consume "consume",
    SpawnPawn "spawn_pawn" => NameKind::Npc,
    SpawnPickup "spawn_pickup" => NameKind::Pickup,
    GrantItem "grant_item" => NameKind::Pickup,
    Objective "objective" => NameKind::Def(DefType::Objective); rules::UNKNOWN_OBJECTIVE,
    EmitEvent "emit_event",
    Teleport "teleport",
    ChangeWorld "change_world" => NameKind::World; rules::MISSING_TARGET_WORLD,
    ApplyAreaDamage "apply_area_damage",
    SpawnProjectile "spawn_projectile",
    PlayClip "play_clip",
}

impl Opcode {
    /// Whether a def with this text may put the player somewhere else.
    pub fn may_move_the_player(def_text: &[u8]) -> bool {
        let is_mentioned = |opcode: Self| bstr::ByteSlice::contains_str(def_text, opcode.name());
        is_mentioned(Self::Teleport) || is_mentioned(Self::ChangeWorld)
    }

    pub fn named(word: &[u8]) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|opcode| opcode.name().as_bytes() == word)
    }

    /// Whether the engine carries out only the last of these in one run of an action.
    pub fn keeps_only_the_last(self) -> bool {
        matches!(
            self,
            Self::Msg
                | Self::PlaySound
                | Self::SetFog
                | Self::SetAmbient
                | Self::SetSkybox
                | Self::SpawnPawn
                | Self::SpawnPickup
        )
    }
}
