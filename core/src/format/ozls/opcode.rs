//! The words that a script's statement can begin with.

use crate::schema::field::Field;
use crate::schema::{DefType, NameKind, Rule, rules};

/// Each row is a variant, its word, its arguments, and what its first argument names, if anything,
/// with the rule for a missing name where that is not the usual one.
macro_rules! opcodes {
    ($($variant:ident $name:literal $usage:literal $(=> $kind:expr $(; $rule:expr)?)?,)*) => {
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

            /// One word for each argument. Those in `[...]` may be left out.
            pub fn usage(self) -> &'static str {
                match self {
                    $(Self::$variant => $usage),*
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
    Msg "msg" "text",
    Say "say" "text",
    PlaySound "play_sound" "path" => NameKind::Asset,
    If "if" "(condition)",
    Else "else" "",
    EndIf "endif" "",
    Stop "stop" "",
    End "end" "",
    Goto "goto" "label",
    Jump "jump" "label",
    Var "var" "name = number",
    WriteFlag "wtflag" "index value",
    ReadFlag "rtflag" "index",
    ToggleFlag "toggle_flag" "index",
    SetWorldFlag "set_worldflag" "id value",
    GetWorldFlag "get_worldflag" "id",
    SetCooldown "set_cooldown" "seconds",
    SetFog "set_fog" "r g b density",
    SetAmbient "set_ambient" "r g b",
    SetSkybox "set_skybox" "name",
    RestoreFog "restore_fog" "",
    RestoreAmbient "restore_ambient" "",
    RestoreSkybox "restore_skybox" "",
    Heal "heal" "amount",
    Damage "damage" "amount",
    GiveXp "give_xp" "amount",
    PlayerStat "playerstat" "stat op value",
    Consume "consume" "",
    SpawnPawn "spawn_pawn" "type x y z" => NameKind::Npc,
    SpawnPickup "spawn_pickup" "type x y z [respawn]" => NameKind::Pickup,
    GrantItem "grant_item" "item [count]" => NameKind::Pickup,
    Objective "objective" "id op value" => NameKind::Def(DefType::Objective); rules::UNKNOWN_OBJECTIVE,
    EmitEvent "emit_event" "topic [value]",
    Teleport "teleport" "x y z",
    ChangeWorld "change_world" "world" => NameKind::World; rules::MISSING_TARGET_WORLD,
    ApplyAreaDamage "apply_area_damage" "radius damage",
    SpawnProjectile "spawn_projectile" "speed damage life [count] [spread]",
    PlayClip "play_clip" "name",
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
