//! What leads to what in one world and its mission, read from their lines and scripts.

mod live;
mod reading;
mod threads;

use std::sync::Arc;

use glam::Vec3;

pub use live::Live;
pub use threads::{End, Thread};

use crate::base::text::Span;
use crate::base::{FileId, ItemId};
use crate::project::Files;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeKind {
    /// The world loads.
    Start,
    Trigger,
    Zone,
    /// One of this type is collected.
    Pickup,
    /// An NPC of this type is defeated.
    Kill,
    /// An NPC of this type patrols, chases or goes home.
    Npc,
    Flag,
    Objective,
    SpawnedNpc,
    SpawnedPickup,
    Teleport,
    /// A portal or a `change_world`.
    Exit,
}

/// A statement of a script.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    pub file: FileId,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub kind: NodeKind,
    /// Of its def, type, flag or world. A teleport has its place.
    pub name: String,
    /// A few words more: its message, how many there are, or its place.
    pub detail: String,
    /// The world's lines that place it.
    pub items: Vec<ItemId>,
    /// Where its statement puts something, in the world's axes.
    pub place: Option<Vec3>,
    pub def: Option<FileId>,
    /// The statement that makes it. For a flag, the first that sets it, or else the first that reads it.
    pub source: Option<Source>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// Both are indexes into the nodes.
    pub from: usize,
    pub to: usize,
    /// It leads from a flag to a script that reads it, and so sets nothing off by itself.
    pub is_reading: bool,
    /// The statements that make it. It has none where the engine does, as when a kill counts.
    pub sources: Vec<Source>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Logic {
    pub world: FileId,
    pub mission: Option<FileId>,
    pub nodes: Vec<Node>,
    pub links: Vec<Link>,
}

/// Keeps a world's logic until the project changes.
#[derive(Default)]
pub struct LogicCache(Option<(u64, Arc<Logic>)>);

impl LogicCache {
    /// `None` unless the file is a world that can be read.
    pub fn get(&mut self, files: &Files, world: FileId) -> Option<Arc<Logic>> {
        let revision = files.revision();
        self.0
            .take_if(|(read, logic)| *read != revision || logic.world != world);
        if self.0.is_none() {
            self.0 = Some((revision, Arc::new(Logic::of(files, world)?)));
        }
        self.0.as_ref().map(|(_, logic)| logic.clone())
    }
}
