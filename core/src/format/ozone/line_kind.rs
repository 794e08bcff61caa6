//! The terms in which a kind of world line is described. The table of them is in `kinds.rs`.

use crate::schema::field::Field;

/// The index of the first number of a volume's second corner.
pub(super) const SECOND_CORNER: usize = 3;
/// How many words after `levelinfo` count as numbers.
pub(super) const LEVEL_INFO_NUMBERS: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Box,
    Cylinder,
    Sphere,
    Pyramid,
    Plane,
    Skybox,
    Heightmap,
    PlayerStart,
    Npc,
    Pickup,
    Trigger,
    Portal,
    Zone,
    PointLight,
    SpotLight,
    Sun,
    StaticMesh,
    SkeletalMesh,
    PathNode,
    LevelInfo,
    Weather,
    ParticleEmitter,
    WindZone,
    SoundEmitter,
    Door,
}

/// Where on its line a field is written. Numbers are counted from 0 across the line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    /// The word before a brush's keyword.
    Operation,
    /// One of the words between the keyword and the numbers.
    Word(usize),
    /// Like `Word`, and the engine drops quotes around it.
    QuotableWord(usize),
    Numbers(usize),
    MinCorner,
    MaxCorner,
    /// `name=value`, under any of these names. The first is the one we write.
    Kwarg(&'static [&'static str]),
    /// A number, unless a kwarg overrides it. Each component has its kwarg's name.
    NumbersOrKwargs(usize, &'static [&'static str]),
    /// `name=value`, which the engine takes as just the next number.
    Appended(usize, &'static str),
    /// A bare word. A number at this index, if there is one, overrides it.
    Flag(&'static str, Option<usize>),
    /// A word that the engine takes as the number 1, meant for this index.
    One(usize, &'static str),
    /// One of the words after the numbers.
    TailWord(usize),
}

impl Place {
    /// The index of the first number that the field occupies, if it has a fixed one.
    pub fn first_number(self) -> Option<usize> {
        match self {
            Self::Numbers(first)
            | Self::NumbersOrKwargs(first, _)
            | Self::Appended(first, _)
            | Self::One(first, _) => Some(first),
            Self::MinCorner => Some(0),
            Self::MaxCorner => Some(SECOND_CORNER),
            Self::Operation
            | Self::Word(_)
            | Self::QuotableWord(_)
            | Self::Kwarg(_)
            | Self::Flag(..)
            | Self::TailWord(_) => None,
        }
    }

    pub fn is_word(self) -> bool {
        matches!(
            self,
            Self::Word(_) | Self::QuotableWord(_) | Self::TailWord(_)
        )
    }
}

/// How the engine reads what follows a line's leading words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tail {
    /// Unknown words are passed over, even after a `#`.
    Brush,
    /// The first unknown word ends the line.
    Entity,
    /// As `Entity`, but unknown kwargs are passed over, keys ignore case and the first one wins.
    Emitter,
    /// As `Entity`, but kwargs are read only once this many numbers stand before them.
    KwargsAfter(usize),
    /// Seven words count as numbers whatever they are; the rest are sky paths.
    LevelInfo,
}

#[derive(Debug)]
pub(crate) struct LineField {
    pub field: Field,
    pub place: Place,
}

#[derive(Debug)]
pub struct LineKind {
    pub kind: Kind,
    pub keyword: &'static str,
    /// A second keyword, as in `light point`.
    pub variant: &'static str,
    pub label: &'static str,
    /// How many names or paths stand between the keyword and the numbers.
    pub(crate) words: usize,
    /// With fewer numbers the engine drops the line.
    pub(crate) min_numbers: usize,
    pub(crate) tail: Tail,
    /// Without the fields that all brushes share.
    pub(crate) own_fields: &'static [LineField],
}

impl LineKind {
    pub fn is_brush(&self) -> bool {
        self.tail == Tail::Brush
    }

    /// Whether the line is an axis-aligned box given by two corners.
    pub fn is_volume(&self) -> bool {
        self.own_fields
            .iter()
            .any(|field| field.place == Place::MinCorner)
    }
}
