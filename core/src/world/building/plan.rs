//! What a builder would do to a world.

use std::collections::HashSet;

use crate::base::space::Bounds;
use crate::base::text::{self, Splice};
use crate::base::{FileId, FilePath, ItemId, Refusal, Target};
use crate::format::ozone::Item;
use crate::project::Edit;
use crate::world::{grouping, ops};

#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// Lines that give way to any number of others, in their place in the file.
    pub(super) replaced: Vec<(ItemId, Vec<Item>)>,
    pub(super) added: Vec<Item>,
    /// The name of the group that the added lines make.
    pub(super) group: Option<&'static str>,
    /// A picture that the added lines show, to be made unless it exists.
    pub(super) picture: Option<(FilePath, &'static [u8])>,
    /// What is cut out.
    pub openings: Vec<Bounds>,
    /// Whether some texture is squeezed because the world has no per-face brushes to spare.
    pub is_over_budget: bool,
}

impl Plan {
    pub(super) fn grouped(self, name: &'static str) -> Self {
        Self {
            group: Some(name),
            ..self
        }
    }

    pub fn added(&self) -> &[Item] {
        &self.added
    }

    /// What is left of the boxes that it cuts, splits or merges.
    pub fn pieces(&self) -> impl Iterator<Item = &Item> {
        self.replaced.iter().flat_map(|(_, pieces)| pieces)
    }

    /// Selects what it adds, or else the pieces.
    pub fn commit(&self, edit: &mut Edit<'_>, file: FileId) -> Result<(), Refusal> {
        if let Some((path, bytes)) = &self.picture
            && edit.find(path.as_str()).is_none()
        {
            edit.create(path.clone(), bytes)?;
        }

        self.replace_lines(edit, file)?;
        if self.added.is_empty() {
            Ok(())
        } else if let Some(name) = self.group {
            grouping::add_group(edit, file, name, &self.added)
        } else {
            ops::add(edit, file, &self.added)
        }
    }

    fn replace_lines(&self, edit: &mut Edit<'_>, file: FileId) -> Result<(), Refusal> {
        let before = edit.require(file)?.clone();
        let mut splices = Vec::new();
        let mut removed = Vec::new();
        for (id, pieces) in &self.replaced {
            let entry = ops::entry_of(&before, *id)?;
            let Some((first, others)) = pieces.split_first() else {
                removed.push(*id);
                continue;
            };
            splices.push(Splice::between(
                entry.start,
                entry.item.line(),
                first.line(),
            ));
            for piece in others {
                splices.push(text::insert_line_after(
                    before.bytes(),
                    entry.start,
                    piece.line(),
                ));
            }
        }
        edit.splice(file, splices)?;
        if !removed.is_empty() {
            ops::delete(edit, file, &removed)?;
        }

        let after = edit.require(file)?.clone();
        let (Some(old), Some(new)) = (before.world(), after.world()) else {
            return Ok(());
        };
        let replaced: HashSet<ItemId> = self.replaced.iter().map(|(id, _)| *id).collect();
        let ids = new.entries().iter().map(|entry| entry.id);
        let pieces = ids.filter(|id| replaced.contains(id) || old.entry(*id).is_none());
        edit.select(pieces.map(|id| Target::item(file, id)));
        Ok(())
    }
}
