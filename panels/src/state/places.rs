//! What is being done to the places that scripts name.

use glam::Vec3;
use ozforge_core::scripting::{NewPlace, PlaceId, ScriptPlace};
use ozforge_core::{FileId, Target};

/// What the next click in a world gives a place to.
#[derive(Clone, PartialEq)]
pub enum Placing {
    New(NewPlace),
    Existing(PlaceId),
}

#[derive(Default)]
pub struct Places {
    /// With the world that the click must be in.
    pub awaited: Option<(FileId, Placing)>,
    /// Where a drag in progress has taken a place.
    dragged: Option<(PlaceId, Vec3)>,
    /// The marker that was clicked, and what that selected.
    picked: Option<(PlaceId, Target)>,
}

pub enum PlacesChange {
    Await(Option<(FileId, Placing)>),
    Drag(Option<(PlaceId, Vec3)>),
    Pick(Option<(PlaceId, Target)>),
}

impl Places {
    pub(super) fn apply(&mut self, change: PlacesChange) {
        match change {
            PlacesChange::Await(awaited) => self.awaited = awaited,
            PlacesChange::Drag(dragged) => self.dragged = dragged,
            PlacesChange::Pick(picked) => self.picked = picked,
        }
    }

    /// As it is shown, drag included.
    pub fn position_of(&self, place: &ScriptPlace) -> Vec3 {
        match &self.dragged {
            Some((id, position)) if *id == place.id => *position,
            _ => place.position,
        }
    }

    /// A marker stays picked only while the selection is what the click made it.
    pub fn picked(&self, selection: &[Target]) -> Option<&PlaceId> {
        let (id, owner) = self.picked.as_ref()?;
        (selection == [*owner]).then_some(id)
    }
}
