//! The events that the engine sends. Topic `a.b` runs a def's `on_a_b`, or else its `on_b`.

macro_rules! topics {
    ($($variant:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Topic {
            $($variant),*
        }

        impl Topic {
            const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),*
                }
            }
        }
    };
}

topics! {
    TriggerEnter "trigger.enter",
    TriggerExit "trigger.exit",
    ZoneEnter "zone.enter",
    ZoneExit "zone.exit",
    EntityPatrol "entity.patrol",
    EntityChase "entity.chase",
    EntityReturn "entity.return",
    EntityDeath "entity.death",
    PickupCollect "pickup.collect",
    ObjectiveProgress "objective.progress",
    ObjectiveComplete "objective.complete",
    ObjectiveFail "objective.fail",
    MissionStart "mission.start",
    MissionComplete "mission.complete",
    WorldLoad "world.load",
    PlayerHurt "player.hurt",
    PlayerDeath "player.death",
}

impl Topic {
    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|topic| topic.name())
    }
}
