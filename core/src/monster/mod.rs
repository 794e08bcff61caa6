//! Monsters: the runtime contract's definition, and the rig that carries it.

use std::sync::Arc;

use crate::field::Property;
use crate::index::NameKind;
use crate::{Edit, FileId, ItemId, Problem, Refusal, refuse};

#[derive(Clone, Debug)]
pub struct Definition {
    pub id: String,
    pub display_name: String,
}

#[derive(Clone, Debug)]
pub struct Monster {
    pub definition: Definition,
}

impl Monster {
    pub(crate) fn names(&self, _: NameKind) -> Vec<String> {
        Vec::new()
    }

    pub fn with(&self, _: &str, _: Option<&str>) -> Result<Self, Refusal> {
        refuse!("monsters cannot be edited")
    }
}

#[derive(Debug)]
pub struct MonsterFile;

impl MonsterFile {
    pub(crate) fn read(_: &[u8]) -> Self {
        Self
    }

    pub(crate) fn reread(&self, _: &[u8], _: &mut Option<Vec<ItemId>>) -> Self {
        Self
    }

    pub fn monster(&self) -> Option<&Arc<Monster>> {
        None
    }

    pub fn element(&self, _: ItemId) -> Option<()> {
        None
    }

    pub(crate) fn problems(&self) -> &[Problem] {
        &[]
    }

    pub(crate) fn properties(&self, _: &Monster, _: Option<ItemId>) -> Vec<Property> {
        Vec::new()
    }
}

pub fn replace(_: &mut Edit<'_>, _: FileId, _: &Monster) -> Result<(), Refusal> {
    refuse!("monsters cannot be edited")
}
