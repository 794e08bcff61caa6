//! What each opcode takes and does. Checks, completion and the inspector's help all read this table.

use super::{Opcode, Statement};
use crate::base::text::Span;

pub(crate) const PLAYER_STATS: &[&str] = &[
    "health",
    "max_health",
    "mana",
    "max_mana",
    "psychic_energy",
    "max_psychic_energy",
    "level",
    "xp",
    "xp_to_next",
];

/// An instance's own flags are numbered from 0 to below this.
pub(crate) const INSTANCE_FLAG_COUNT: i32 = 64;

const ASSIGNMENTS: &[&str] = &["=", "+=", "-=", "*=", "/="];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ArgumentKind {
    /// These three run to the end of the line.
    Text,
    Sound,
    Condition,
    /// Of the kind that [`Opcode::refers_to`] gives.
    Name,
    PlayerStat,
    Operator(&'static [&'static str]),
    Number,
    Integer,
    /// Red, green or blue, from 0 to 1.
    Channel,
    FlagIndex,
    NumberOrVariable,
    NewVariable,
    Label,
    Topic,
    Clip,
    Sky,
}

impl ArgumentKind {
    pub fn takes_rest_of_line(self) -> bool {
        matches!(self, Self::Text | Self::Sound | Self::Condition)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameter {
    /// In brackets if it may be left out.
    pub name: &'static str,
    pub kind: ArgumentKind,
    /// What a new statement has, unless the project offers a name.
    pub example: &'static str,
}

impl Parameter {
    pub fn is_optional(&self) -> bool {
        self.name.starts_with('[')
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Signature {
    pub parameters: &'static [Parameter],
    pub help: &'static str,
}

impl Signature {
    pub fn usage(&self) -> String {
        let names: Vec<&str> = self.parameters.iter().map(|it| it.name).collect();
        names.join(" ")
    }

    pub fn required_count(&self) -> usize {
        let parameters = self.parameters.iter();
        parameters.filter(|it| !it.is_optional()).count()
    }
}

/// The help, then each parameter as its name, kind and example.
macro_rules! signature {
    ($help:literal $(, $name:literal $kind:ident $(($words:expr))? $example:literal)*) => {
        Signature {
            help: $help,
            parameters: &[$(Parameter {
                name: $name,
                kind: ArgumentKind::$kind $(($words))?,
                example: $example,
            }),*],
        }
    };
}

/// Of a line that begins with a variable, as `$count += 1` does.
#[rustfmt::skip]
const ASSIGNMENT: Signature = signature!(
    "Changes a variable. Each operator needs spaces round it.",
    "op" Operator(ASSIGNMENTS) "=", "a" NumberOrVariable "1", "[op2]" Operator(&["+", "-", "*", "/"]) "+", "[b]" NumberOrVariable "1"
);

impl Opcode {
    #[rustfmt::skip]
    pub fn signature(self) -> Signature {
        match self {
            Self::Msg => signature!("Shows the text on the screen.", "text" Text "\"Hello.\""),
            Self::Say => signature!("Writes the text to the game's log. Players do not see it.", "text" Text "\"Hello.\""),
            Self::PlaySound => signature!("Plays a sound file.", "path" Sound "\"sound.wav\""),
            Self::If => signature!("Runs the lines up to else or endif if the condition holds. Compare numbers and $variables with == != < <= > >=, and join with && or ||.",
                "(condition)" Condition "($health < 50)"),
            Self::Else => signature!("Begins the lines that run if the condition is false. It must not be empty."),
            Self::EndIf => signature!("Closes an if."),
            Self::Stop | Self::End => signature!("Ends this run of the action."),
            Self::Goto | Self::Jump => signature!("Goes on at a label. Running into a label ends the action, so this is of little use.", "label" Label "label"),
            Self::Var => signature!("Makes a variable: a decimal one if the number has a point, else a whole one. Unless the def has on_tick, it may be gone by the next event.",
                "name" NewVariable "count", "=" Operator(&["="]) "=", "number" Number "0"),
            Self::WriteFlag => signature!("Sets one of this instance's own flags, 0 to 63. To remember something between events, use a world flag.",
                "index" FlagIndex "0", "value" Integer "1"),
            Self::ReadFlag => signature!("Puts one of this instance's own flags in $result.", "index" FlagIndex "0"),
            Self::ToggleFlag => signature!("Switches one of this instance's own flags on or off.", "index" FlagIndex "0"),
            Self::SetWorldFlag => signature!("Sets a flag that every script can read. Flags are cleared when a mission starts.",
                "flag" Name "my_flag", "value" Integer "1"),
            Self::GetWorldFlag => signature!("Puts a world flag's value in $result, for an if to test.", "flag" Name "my_flag"),
            Self::SetCooldown => signature!("Starts a cooldown of so many seconds.", "seconds" Number "1"),
            Self::SetFog => signature!("Sets the fog. Its colour runs from 0 to 1.",
                "r" Channel "0.5", "g" Channel "0.5", "b" Channel "0.5", "density" Number "0.005"),
            Self::SetAmbient => signature!("Sets the ambient light, from 0 to 1.", "r" Channel "0.5", "g" Channel "0.5", "b" Channel "0.5"),
            Self::SetSkybox => signature!("Changes the sky's picture.", "sky" Sky "\"sky.png\""),
            Self::RestoreFog => signature!("Goes back to the first fog that was set since the world loaded."),
            Self::RestoreAmbient => signature!("Sets the ambient light back to a dim grey."),
            Self::RestoreSkybox => signature!("Goes back to the level's own sky."),
            Self::Heal => signature!("Gives the player health.", "amount" Number "25"),
            Self::Damage => signature!("Hurts the player.", "amount" Number "10"),
            Self::GiveXp => signature!("Gives the player experience.", "amount" Number "10"),
            Self::PlayerStat => signature!("Changes one of the player's stats. The value may be a $variable.",
                "stat" PlayerStat "health", "op" Operator(ASSIGNMENTS) "+=", "value" NumberOrVariable "10"),
            Self::Consume => signature!("Uses this item up."),
            Self::SpawnPawn => signature!("Makes an NPC at a place. In a script, y is the height.",
                "type" Name "Npc", "x" Number "0", "y" Number "0", "z" Number "0"),
            Self::SpawnPickup => signature!("Makes a pickup at a place, which comes back after 30 seconds unless told otherwise. In a script, y is the height.",
                "type" Name "Coin", "x" Number "0", "y" Number "0.5", "z" Number "0", "[respawn]" Number "30"),
            Self::GrantItem => signature!("Gives the player one of an item. The game ignores the count.", "item" Name "Coin", "[count]" Integer "1"),
            Self::Objective => signature!("Changes how far an objective has got.",
                "name" Name "Objective", "op" Operator(&["=", "+=", "-="]) "+=", "value" Integer "1"),
            Self::EmitEvent => signature!("Sends an event to no def, so it starts no script. To tell another script something, set a world flag.",
                "topic" Topic "topic", "[value]" Integer "1"),
            Self::Teleport => signature!("Puts the player's eye at a place, and lifts nothing: aim 2 above the floor. In a script, y is the height.",
                "x" Number "0", "y" Number "2", "z" Number "0"),
            Self::ChangeWorld => signature!("Loads another world.", "world" Name "World"),
            Self::ApplyAreaDamage => signature!("Deals damage all round the player.", "radius" Number "5", "damage" Number "25"),
            Self::SpawnProjectile => signature!("Fires projectiles.",
                "speed" Number "20", "damage" Number "10", "life" Number "2", "[count]" Integer "1", "[spread]" Number "0"),
            Self::PlayClip => signature!("Plays a clip once, on this def's skeletal NPCs or on the held weapon.", "clip" Clip "clip"),
        }
    }
}

impl Statement {
    pub fn is_assignment(&self, text: &[u8]) -> bool {
        text[self.head.clone()].starts_with(b"$")
    }

    pub fn signature(&self, text: &[u8]) -> Option<Signature> {
        match self.opcode {
            Some(opcode) => Some(opcode.signature()),
            None => self.is_assignment(text).then_some(ASSIGNMENT),
        }
    }

    /// Where each argument is written, up to any comment. There may be more than the parameters, or fewer.
    pub fn values(&self, text: &[u8]) -> Vec<Span> {
        let parameters = self.signature(text).map_or(&[][..], |it| it.parameters);
        if let ([only], Some(first)) = (parameters, self.arguments.first())
            && only.kind.takes_rest_of_line()
        {
            let rest = first.start..self.span.end;
            return vec![rest];
        }

        let is_value = |word: &Span| !matches!(text[word.clone()], [b'#', ..] | [b'/', b'/', ..]);
        let words = self.arguments.iter().cloned();
        words.take_while(is_value).collect()
    }

    /// Each `$name` whose value the statement uses, with its `$`.
    pub fn variables_read(&self, text: &[u8]) -> Vec<Span> {
        let parameters = self.signature(text).map_or(&[][..], |it| it.parameters);
        let mut words = Vec::new();
        for (parameter, value) in parameters.iter().zip(self.values(text)) {
            match parameter.kind {
                ArgumentKind::Condition => words.extend(condition_tokens(text, value)),
                ArgumentKind::NumberOrVariable => words.push(value),
                _ => {}
            }
        }
        words.retain(|word| text[word.start] == b'$');
        words
    }

    /// The variable that the statement makes or changes, without its `$`.
    pub fn variable_written<'a>(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        match self.opcode {
            Some(Opcode::Var) => Some(&text[self.arguments.first()?.clone()]),
            Some(Opcode::GetWorldFlag | Opcode::ReadFlag) => Some(b"result"),
            Some(_) => None,
            None => text[self.head.clone()].strip_prefix(b"$"),
        }
    }
}

/// The parentheses, operators and operands of a condition, which need no spaces between them.
pub(super) fn condition_tokens(text: &[u8], condition: Span) -> Vec<Span> {
    #[derive(PartialEq)]
    enum Class {
        Space,
        Parenthesis,
        Comparison,
        Joiner,
        Word,
    }
    let class_at = |at: usize| match text[at] {
        b'(' | b')' => Class::Parenthesis,
        b'<' | b'>' | b'=' | b'!' => Class::Comparison,
        b'&' | b'|' => Class::Joiner,
        byte if byte.is_ascii_whitespace() => Class::Space,
        _ => Class::Word,
    };

    let mut tokens: Vec<Span> = Vec::new();
    for at in condition {
        match (class_at(at), tokens.last_mut()) {
            (Class::Space, _) => {}
            (class, Some(last))
                if last.end == at
                    && class != Class::Parenthesis
                    && class == class_at(last.start) =>
            {
                last.end += 1
            }
            _ => tokens.push(at..at + 1),
        }
    }
    tokens
}
