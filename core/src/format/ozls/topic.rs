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

const DIRECT_HOOKS: [(Topic, &str); 5] = [
    (Topic::PickupCollect, "on_collect"),
    (Topic::EntityPatrol, "on_patrol"),
    (Topic::EntityChase, "on_chase"),
    (Topic::EntityReturn, "on_return"),
    (Topic::EntityDeath, "on_death"),
];

impl Topic {
    /// The action that the engine also calls directly. Without one of the long name, it runs twice.
    pub fn direct_hook(self) -> Option<&'static str> {
        let hook = DIRECT_HOOKS.iter().find(|(topic, _)| *topic == self);
        hook.map(|(_, action)| *action)
    }

    /// The topic whose event follows a direct call of this action.
    pub fn after_hook(action: &str) -> Option<Self> {
        let hook = DIRECT_HOOKS.iter().find(|(_, name)| *name == action);
        hook.map(|(topic, _)| *topic)
    }

    /// The long name and the short name of the action that a topic runs.
    pub fn actions_of(topic: &str) -> [String; 2] {
        let last_word = topic.rsplit('.').next().unwrap_or_default();
        [
            format!("on_{}", topic.replace('.', "_")),
            format!("on_{last_word}"),
        ]
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().map(|topic| topic.name())
    }
}
