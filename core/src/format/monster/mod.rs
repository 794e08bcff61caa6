//! Monsters: the runtime contract's definition, and the rig that carries it.
//!
//! An operation changes a clone of the typed [`Monster`]; only what differs is spliced into the text.

/// Declares an enum whose variants have one spelling in RON, in JSON and in the inspector.
macro_rules! named_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident $text:literal),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$variant_meta])* #[serde(rename = $text)] $variant),*
        }

        impl $name {
            pub const ALL: [Self; Self::NAMES.len()] = [$(Self::$variant),*];
            pub const NAMES: &[&str] = &[$($text),*];

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }
    };
}
pub(crate) use named_enum;

pub(crate) mod attachment;
mod contract;
pub(crate) mod cue;
mod definition;
pub(crate) mod delivery;
mod element;
mod fields;
mod file;
mod handles;
pub(crate) mod hierarchy;
mod linked;
pub(crate) mod paths;
mod renames;
mod rescaling;
mod rewriting;
pub(crate) mod rig;
pub(crate) mod time;
pub(crate) mod validate;
pub(crate) mod variant;

use serde::{Deserialize, Serialize};

pub use attachment::Attachment;
pub use contract::ContractError;
pub use cue::{Cue, CueKind};
pub use definition::{
    Asset, AssetKind, Attack, Budgets, Contact, ContactShape, Definition, FacingLock,
    Interruptible, Locomotion, MoveSet, State, Stats, Step,
};
pub use delivery::{Area, Projectile};
pub use element::Element;
pub use file::MonsterFile;
pub use handles::{Channel, Handles};
pub use linked::{BORROWED_CLIP, Linked};
pub use rig::{
    Anatomy, Animation, Collider, ColliderLayer, Easing, Exception, Joint, Key, Lod, Material,
    MeshRole, ModelFit, Part, PartShape, Primitive, PrimitiveShape, Rig, Socket, Sway, Tier,
};
pub use variant::Difference;

use crate::base::naming::words;
use crate::schema::NameKind;

/// A rig's joints and its model's bones together; the renderer has room for no more.
pub const MAX_BONES: usize = 1024;
pub(crate) const MAX_JOINTS: usize = 256;

/// The newest version of the file format.
pub const VERSION: u32 = 1;

/// All that a `.monster.ron` holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Monster {
    pub version: u32,
    pub definition: Definition,
    #[serde(default)]
    pub rig: Rig,
    #[serde(skip)]
    pub model: Linked,
}

impl Monster {
    /// The name that an export gives the monster's NPC type, if there is none yet.
    pub fn npc_name(&self) -> String {
        self.rig.npc.clone().unwrap_or_else(|| self.name_from_id())
    }

    /// The id in the game's style: `cave-troll` gives `CaveTroll`.
    pub(crate) fn name_from_id(&self) -> String {
        let mut name = String::new();
        for word in words(&self.definition.id) {
            let mut letters = word.chars();
            name.extend(letters.next().into_iter().flat_map(char::to_uppercase));
            name.extend(letters);
        }
        name
    }

    /// The ids of one kind that this monster declares.
    pub(crate) fn names(&self, kind: NameKind) -> Vec<String> {
        let elements = self.elements().into_iter();
        let of_kind = elements.filter(|element| element.name_kind() == Some(kind));
        let ids = of_kind.filter_map(|element| self.id_of(element));
        ids.map(str::to_owned).collect()
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
