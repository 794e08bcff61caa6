//! Making and applying quick fixes.

use std::sync::Arc;

use glam::Vec3;

use crate::base::{FileId, ItemId, Refusal, Target};
use crate::format::Document;
use crate::format::ozone::Item;
use crate::project::Edit;
use crate::refuse;
use crate::schema::problem::Remedy;
use crate::schema::{Fix, Problem};
use crate::values::properties;
use crate::world::ops;

type AnyEdit = Box<dyn Fn(&mut Edit<'_>, FileId) -> Result<(), Refusal> + Send + Sync>;

/// What [`Remedy::Edit`] holds.
pub(super) enum Mend {
    Setting {
        item: Option<ItemId>,
        key: &'static str,
        value: Option<String>,
    },
    /// Moves a line of a world.
    Shift {
        item: ItemId,
        by: Vec3,
    },
    Other(AnyEdit),
}

pub(super) type NewLines = Vec<(ItemId, Arc<Item>)>;

impl Mend {
    /// What it makes of a world's lines, if that is all that it does.
    pub fn new_lines(&self, document: &Document) -> Option<Result<NewLines, Refusal>> {
        document.world()?;
        match self {
            Self::Setting { item, key, value } => {
                Some(ops::with_value(document, (*item)?, key, value.as_deref()))
            }
            Self::Shift { item, by } => Some(shifted(document, *item, *by)),
            Self::Other(_) => None,
        }
    }

    fn apply(&self, edit: &mut Edit<'_>, file: FileId) -> Result<(), Refusal> {
        match self {
            Self::Setting { item, key, value } => {
                properties::set(edit, Target { file, item: *item }, key, value.as_deref())
            }
            Self::Shift { item, by } => {
                let lines = shifted(edit.require(file)?, *item, *by)?;
                ops::replace(edit, file, &lines)
            }
            Self::Other(mend) => mend(edit, file),
        }
    }
}

fn shifted(document: &Document, id: ItemId, by: Vec3) -> Result<NewLines, Refusal> {
    let moved = ops::entry_of(document, id)?.item.moved(by)?;
    Ok(vec![(id, Arc::new(moved))])
}

impl Fix {
    /// Mends the problem that was found in `file`.
    pub fn apply(&self, edit: &mut Edit<'_>, file: FileId) -> Result<(), Refusal> {
        match &self.remedy {
            Remedy::Splices(splices) => edit.splice(file, splices.clone()),
            Remedy::Rewrite(splices_for) => {
                edit.splice(file, splices_for(edit.require(file)?.bytes()))
            }
            Remedy::Edit(mend) => match mend.downcast_ref::<Mend>() {
                Some(mend) => mend.apply(edit, file),
                None => refuse!("the fix `{}` was not made by `fixed_by`", self.label),
            },
        }
    }
}

impl Problem {
    fn mended_by(self, label: impl Into<String>, mend: Mend) -> Self {
        self.with_remedy(label, Remedy::Edit(Arc::new(mend)))
    }

    pub(crate) fn fixed_by(
        self,
        label: impl Into<String>,
        mend: impl Fn(&mut Edit<'_>, FileId) -> Result<(), Refusal> + Send + Sync + 'static,
    ) -> Self {
        self.mended_by(label, Mend::Other(Box::new(mend)))
    }

    /// Mended by setting a key of the problem's own file or item, or removing it for `None`.
    pub(crate) fn fixed_by_setting(
        self,
        label: impl Into<String>,
        key: &'static str,
        value: Option<String>,
    ) -> Self {
        let item = self.item;
        self.mended_by(label, Mend::Setting { item, key, value })
    }

    /// Mended by moving the problem's own line.
    pub(crate) fn fixed_by_shifting(self, label: &str, by: Vec3) -> Self {
        match self.item {
            Some(item) => self.mended_by(label, Mend::Shift { item, by }),
            None => self,
        }
    }
}
