//! A project's editor settings: one file, which the game ignores, edited like any other.

use serde::{Deserialize, Serialize};

use super::ron_text;
use crate::base::space::Bounds;
use crate::base::{Refusal, number};
use crate::refuse;
use crate::schema::field::{Field, Property};
use crate::schema::{Problem, Rule, rules};

pub const PATH: &str = "GameData/Ozforge.editor.ron";
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    version: u32,
    /// World units to a monster's metre.
    pub units_per_metre: f32,
    /// World units to one repeat of a texture on a new or aligned brush.
    pub texture_size: f32,
    /// Whether a save in the window first renews the monsters' exports to the game.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub export_on_save: bool,
    pub player: Player,
    pub dummy: Sparring,
    /// The names of rules that are not reported.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub silenced: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub silenced_problems: Vec<SilencedProblem>,
    /// The missions and sectors that have been moved in the graph.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub graph: Vec<Moved>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moved {
    pub id: String,
    /// From where the automatic layout puts it.
    pub by: [f32; 2],
}

/// One problem that is not reported. It has no line number, so its line may move.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SilencedProblem {
    pub rule: String,
    pub file: String,
    /// The words of its line.
    pub source: String,
    pub message: String,
}

/// The player in the arena.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Sparring {
    pub health: f32,
    pub damage: f32,
    pub posture_damage: f32,
    /// The times are in seconds, and the distances in metres.
    pub reaction_time: f32,
    pub strike_time: f32,
    pub strike_startup: f32,
    pub strike_reach: f32,
    pub dodge_distance: f32,
    pub dodge_time: f32,
    pub invulnerable_time: f32,
    /// In per cent.
    pub bot_skill: f32,
}

impl Default for Sparring {
    fn default() -> Self {
        DEFAULT.dummy
    }
}

/// In world units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Player {
    pub width: f32,
    pub height: f32,
    pub eye: f32,
    /// In the settings, the rate at which monsters fight. A level's player has the game's frame rate.
    pub steps_per_second: f32,
    pub walk: f32,
    pub sprint: f32,
    pub crouch: f32,
    pub crouched_eye: f32,
    pub step: f32,
    pub jump: f32,
    pub gravity: f32,
    pub terminal: f32,
    pub water_gravity: f32,
    pub water_drag: f32,
    pub swim_up: f32,
    pub ladder_speed: f32,
}

impl Player {
    /// The box of a player whose eye is at `eye`.
    pub fn body_at(self, eye: glam::Vec3) -> Bounds {
        let size = glam::vec3(self.width, self.width, self.height);
        Bounds::centred(eye + glam::Vec3::Z * (self.height / 2.0 - self.eye), size)
    }

    /// The box of a player who stands at `feet`, crouched or not.
    pub(crate) fn body_on(self, feet: glam::Vec3) -> Bounds {
        let half_width = self.width / 2.0;
        Bounds {
            min: feet - glam::vec3(half_width, half_width, 0.0),
            max: feet + glam::vec3(half_width, half_width, self.height),
        }
    }
}

impl Default for Player {
    fn default() -> Self {
        DEFAULT.player
    }
}

pub(crate) static DEFAULT: Settings = Settings {
    version: VERSION,
    units_per_metre: 1.55,
    texture_size: 4.0,
    export_on_save: false,
    silenced: Vec::new(),
    silenced_problems: Vec::new(),
    dummy: Sparring {
        health: 100.0,
        damage: 20.0,
        posture_damage: 15.0,
        reaction_time: 0.25,
        strike_time: 0.4,
        strike_startup: 0.15,
        strike_reach: 1.8,
        dodge_distance: 2.5,
        dodge_time: 0.4,
        invulnerable_time: 0.15,
        bot_skill: 50.0,
    },
    graph: Vec::new(),
    player: Player {
        width: 1.5,
        height: 2.8,
        eye: 2.0,
        steps_per_second: 20.0,
        walk: 5.4,
        sprint: 1.6,
        crouch: 0.5,
        crouched_eye: 1.2,
        step: 1.0,
        jump: 9.0,
        gravity: 18.0,
        terminal: 60.0,
        water_gravity: 8.0,
        water_drag: 0.95,
        swim_up: 5.0,
        ladder_speed: 6.0,
    },
};

impl Default for Settings {
    fn default() -> Self {
        DEFAULT.clone()
    }
}

/// Finds one number in the settings. It borrows them mutably, so reading takes a copy.
type Place = fn(&mut Settings) -> &mut f32;

const fn player(
    key: &'static str,
    label: &'static str,
    default: &'static str,
    unit: &'static str,
) -> Field {
    Field::number(key, label, default)
        .unit(unit)
        .group("Player")
}

#[rustfmt::skip]
const NUMBERS: [(Field, Place); 29] = [
    (Field::number("unitsPerMetre", "Units a metre", "1.55").help("Worlds are in units, monsters in metres."),
        |all| &mut all.units_per_metre),
    (Field::number("textureSize", "Texture size", "4").help("World units to one repeat, on new and aligned brushes."),
        |all| &mut all.texture_size),
    (Field::number("player.stepsPerSecond", "Monster rate", "20").unit("Hz")
        .help("The server's rate, for the monster checks. The player always moves at 60."),
        |all| &mut all.player.steps_per_second),
    (player("player.width", "Width", "1.5", ""), |all| &mut all.player.width),
    (player("player.height", "Height", "2.8", ""), |all| &mut all.player.height),
    (player("player.eye", "Eye", "2", ""), |all| &mut all.player.eye),
    (player("player.walk", "Walk", "5.4", "/s").help("The `Player` def's movement speed multiplies this."),
        |all| &mut all.player.walk),
    (player("player.sprint", "Sprint factor", "1.6", ""), |all| &mut all.player.sprint),
    (player("player.crouch", "Crouch factor", "0.5", ""), |all| &mut all.player.crouch),
    (player("player.crouchedEye", "Crouched eye", "1.2", ""), |all| &mut all.player.crouched_eye),
    (player("player.step", "Step", "1", ""), |all| &mut all.player.step),
    (player("player.jump", "Jump", "9", "/s"), |all| &mut all.player.jump),
    (player("player.gravity", "Gravity", "18", ""), |all| &mut all.player.gravity),
    (player("player.terminal", "Fall limit", "60", "/s"), |all| &mut all.player.terminal),
    (player("player.waterGravity", "Water gravity", "8", ""), |all| &mut all.player.water_gravity),
    (player("player.waterDrag", "Water drag", "0.95", ""), |all| &mut all.player.water_drag),
    (player("player.swimUp", "Swim up", "5", "/s"), |all| &mut all.player.swim_up),
    (player("player.ladderSpeed", "Ladder speed", "6", "/s"), |all| &mut all.player.ladder_speed),
    (Field::number("dummy.health", "Health", "100").group("Dummy"), |all| &mut all.dummy.health),
    (Field::number("dummy.damage", "Damage", "20").group("Dummy"), |all| &mut all.dummy.damage),
    (Field::number("dummy.postureDamage", "Posture damage", "15").group("Dummy"), |all| &mut all.dummy.posture_damage),
    (Field::number("dummy.strikeTime", "Strike time", "0.4").unit("s").group("Dummy").help("From one of its blows to the next."),
        |all| &mut all.dummy.strike_time),
    (Field::number("dummy.strikeStartup", "Strike startup", "0.15").unit("s").group("Dummy").help("From the start of its blow until that lands."),
        |all| &mut all.dummy.strike_startup),
    (Field::number("dummy.strikeReach", "Strike reach", "1.8").unit("m").group("Dummy").help("From its chest to a hurt volume."),
        |all| &mut all.dummy.strike_reach),
    (Field::number("dummy.reactionTime", "Reaction time", "0.25").unit("s").group("Dummy").help("An attack that leaves less is unfair."),
        |all| &mut all.dummy.reaction_time),
    (Field::number("dummy.dodgeDistance", "Dodge distance", "2.5").unit("m").group("Dummy"), |all| &mut all.dummy.dodge_distance),
    (Field::number("dummy.dodgeTime", "Dodge time", "0.4").unit("s").group("Dummy"), |all| &mut all.dummy.dodge_time),
    (Field::number("dummy.invulnerableTime", "Invulnerable", "0.15").unit("s").group("Dummy").help("From the start of a dodge."),
        |all| &mut all.dummy.invulnerable_time),
    (Field::number("dummy.botSkill", "Bot's skill", "50").unit("%").group("Dummy").help("At 100, the bot is never late, and never strikes when it should not."),
        |all| &mut all.dummy.bot_skill),
];

const EXPORT_ON_SAVE: Field = Field::toggle("exportOnSave", "Auto-export", false)
    .help("Saving first renews each monster's export to the game that is out of date.");

#[derive(Debug)]
pub(crate) struct SettingsFile {
    /// `None` if the file cannot be used, so that the defaults apply.
    pub settings: Option<Settings>,
    pub problems: Vec<Problem>,
}

impl SettingsFile {
    pub fn read(bytes: &[u8]) -> Self {
        let ron_text::Reading {
            value,
            mut problems,
            tree,
        } = ron_text::read::<Settings>(bytes);

        let flaws = match (&value, &tree) {
            (Some(settings), Some(tree)) => settings.flaws(tree),
            _ => Vec::new(),
        };
        let settings = if flaws.is_empty() { value } else { None };
        problems.extend(flaws);
        Self { settings, problems }
    }
}

/// Why the field cannot have this number, if it cannot.
fn flaw_in(field: &Field, number: f32) -> Option<String> {
    let max = if field.unit == "%" { 100.0 } else { 1000.0 };
    let is_usable = (0.01..=max).contains(&number);
    (!is_usable).then(|| format!("`{}` must be from 0.01 to {max}", field.key))
}

impl Settings {
    /// What keeps these settings from being used. `tree` is what they were read from.
    fn flaws(&self, tree: &ron_text::Node) -> Vec<Problem> {
        let mut flaws = Vec::new();
        if self.version > VERSION {
            let span = tree.span_of("version");
            let message = format!("this editor reads up to version {VERSION}");
            flaws.push(Problem::new(&rules::NEWER_VERSION, span, message));
        }

        let mut copy = self.clone();
        for (field, place) in NUMBERS {
            if let Some(message) = flaw_in(&field, *place(&mut copy)) {
                let span = tree.span_of(field.key);
                flaws.push(Problem::new(&rules::BAD_VALUE, span, message));
            }
        }
        flaws
    }

    pub(crate) fn silences(&self, rule: &Rule) -> bool {
        self.silenced.iter().any(|name| name == rule.name)
    }

    pub fn properties(&self) -> Vec<Property> {
        let mut copy = self.clone();
        let property = |(field, place): (Field, Place)| {
            let value = number::shortest(*place(&mut copy));
            Property::new(field, (value != field.default).then_some(value))
        };
        let is_on = self.export_on_save.then(|| "true".to_owned());
        let mut properties = vec![Property::new(EXPORT_ON_SAVE, is_on)];
        properties.extend(NUMBERS.map(property));
        properties
    }

    pub fn with(&self, key: &str, value: Option<&str>) -> Result<Self, Refusal> {
        if key == EXPORT_ON_SAVE.key {
            let Ok(export_on_save) = value.unwrap_or(EXPORT_ON_SAVE.default).trim().parse() else {
                refuse!("`{key}` must be `true` or `false`")
            };
            return Ok(Self {
                export_on_save,
                ..self.clone()
            });
        }
        let Some((field, place)) = NUMBERS.iter().find(|(field, _)| field.key == key) else {
            refuse!("there is no setting `{key}`")
        };
        let mut new = self.clone();
        let number = number::typed(value.unwrap_or(field.default))? as f32;
        if let Some(flaw) = flaw_in(field, number) {
            refuse!("{flaw}");
        }
        *place(&mut new) = number;
        Ok(new)
    }
}
