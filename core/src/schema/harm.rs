//! How much a problem costs a player, which is the order to mend problems in.

use super::Severity;

/// The worst is the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Harm {
    /// A player cannot start, go on, or reach the end.
    Stops,
    /// Play goes on, but an objective, a trigger, a def or a monster does not work.
    Breaks,
    /// The game plays otherwise than was meant.
    Alters,
    /// Only what is seen or heard suffers.
    Cosmetic,
    Slight,
}

impl Harm {
    /// For a rule that does not declare its own.
    pub(super) const fn usual_for(severity: Severity) -> Self {
        match severity {
            Severity::Error => Self::Breaks,
            Severity::Warning => Self::Alters,
            Severity::Info => Self::Slight,
        }
    }

    /// As JSON has it. It never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stops => "stops",
            Self::Breaks => "breaks",
            Self::Alters => "alters",
            Self::Cosmetic => "cosmetic",
            Self::Slight => "slight",
        }
    }

    /// The heading over its problems.
    pub fn title(self) -> &'static str {
        match self {
            Self::Stops => "Stops the game",
            Self::Breaks => "Breaks a part of the game",
            Self::Alters => "Changes how it plays",
            Self::Cosmetic => "Changes how it looks or sounds",
            Self::Slight => "Does little harm",
        }
    }
}
