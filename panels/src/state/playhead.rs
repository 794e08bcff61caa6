//! Where a monster's timeline stands, and how playback and the transport commands move it.

use ozforge_core::ItemId;
use ozforge_core::monster::{Reel, State, frames_before, frames_to_micros};
use serde::{Deserialize, Serialize};

use crate::Command;

/// What the timeline shows. It is stored with an offset in the file as its `Item`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Showing<Item = ItemId> {
    /// The first moveset, until something else is chosen.
    #[default]
    Default,
    Rest,
    /// A moveset or an attack.
    Item(Item),
    State(State),
    /// One of the model's clips.
    OfModel(usize),
}

impl<Item> Showing<Item> {
    /// The same choice, with its item named in another way.
    pub fn convert<Other>(self, rename: impl FnOnce(Item) -> Option<Other>) -> Showing<Other> {
        match self {
            Self::Default => Showing::Default,
            Self::Rest => Showing::Rest,
            Self::Item(item) => rename(item).map_or(Showing::Default, Showing::Item),
            Self::State(state) => Showing::State(state),
            Self::OfModel(clip) => Showing::OfModel(clip),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playhead {
    pub showing: Showing,
    pub micros: u64,
    pub is_playing: bool,
    pub loops: bool,
    pub speed: f32,
    pub frames_per_second: u32,
    /// In Pose mode the gizmo and the inspector key a joint here, instead of changing how it rests.
    pub is_posing: bool,
    /// Feet stay where they are while the body is posed.
    pub pins_feet: bool,
    /// Where the dummy has been dragged to, as X and Z.
    pub dummy_at: Option<glam::Vec2>,
}

impl Default for Playhead {
    fn default() -> Self {
        Self {
            showing: Showing::Default,
            micros: 0,
            is_playing: false,
            loops: true,
            speed: 1.0,
            frames_per_second: 60,
            is_posing: false,
            pins_feet: true,
            dummy_at: None,
        }
    }
}

impl Playhead {
    pub(super) fn advance(&mut self, reel: &Reel, secs: f32) {
        let length = reel.length_micros();
        let pass_end = self.micros - reel.within(self.micros) + length;
        self.micros += (secs * self.speed * 1e6) as u64;

        if self.micros >= pass_end && !self.loops {
            self.micros = pass_end - u64::from(reel.is_looping());
            self.is_playing = false;
        } else if !reel.is_looping() {
            self.micros %= length;
        }
    }

    /// Where a transport command leaves it. `None` for any other command.
    pub(crate) fn after(mut self, command: Command, reel: &Reel) -> Option<Self> {
        let now = reel.within(self.micros);
        let length = reel.length_micros();
        if command == Command::Play {
            self.is_playing = !self.is_playing;
            if self.is_playing && now + 1 >= length {
                self.micros = 0;
            }
            return Some(self);
        }

        let rate = self.frames_per_second;
        let phase_ends = reel.phases().iter().map(|phase| phase.end_micros);
        let mut boundaries = std::iter::once(0).chain(phase_ends);
        let nearest = boundaries.clone().min_by_key(|it| it.abs_diff(now))?;
        let destination = match command {
            Command::PreviousFrame => {
                frames_to_micros(frames_before(now.saturating_sub(1), rate), rate)
            }
            Command::NextFrame => frames_to_micros(frames_before(now, rate) + 1, rate),
            // A microsecond either side of a boundary counts as being on it.
            Command::PreviousBoundary => boundaries.rfind(|&it| it + 1 < now).unwrap_or(0),
            Command::NextBoundary => boundaries.find(|&it| it > now + 1).unwrap_or(length),
            Command::BeforeBoundary => nearest.saturating_sub(1),
            Command::AtBoundary => nearest,
            Command::AfterBoundary => nearest + 1,
            _ => return None,
        };

        self.micros = destination.min(length + 1);
        self.is_playing = false;
        Some(self)
    }
}
