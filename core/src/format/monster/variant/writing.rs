//! The text that a variant has after an edit.

use super::{BASE, CHANGES, Header, Link, PATHS, Variant, factors};
use crate::base::{Refusal, number, text};
use crate::format::monster::Monster;
use crate::format::ron_text::patch::{self, Patch, Revision};
use crate::format::ron_text::{self, Node, tree_of};
use crate::refuse;

const UNWRITABLE: &str =
    "the change cannot be written into the variant as it is; make it in the source";

fn with_header(bytes: &[u8], header: &Header) -> Result<Vec<u8>, Refusal> {
    Ok(text::spliced(bytes, ron_text::rewrite(bytes, header)?))
}

/// The tree of what `patches` make of `base`, as a monster is serialised.
fn patched(base: &Node, patches: &[Patch]) -> Result<Node, Refusal> {
    if patches.is_empty() {
        return Ok(base.clone());
    }
    let mut tree = base.clone();
    PATHS.apply(&mut tree, patches);
    match tree.to_value::<Monster>(&mut Vec::new()) {
        Ok(monster) => tree_of(&monster),
        Err(_) => refuse!("{UNWRITABLE}"),
    }
}

impl Variant {
    pub fn linked_base(&self) -> Result<&Monster, Refusal> {
        match &self.link {
            Link::To(base) => Ok(base),
            Link::Broken(_, message) => Err(Refusal(message.clone())),
        }
    }

    /// `bytes` resolve to `old` now. The result resolves to `new` when the base is `new_base`.
    pub fn text_for(
        &self,
        bytes: &[u8],
        old: &Monster,
        new: &Monster,
        new_base: &Monster,
    ) -> Result<Vec<u8>, Refusal> {
        // The id is in the header, and is no change.
        let mut wanted = new.clone();
        wanted.definition.id.clone_from(&self.header.id);
        let new_tree = tree_of(&wanted)?;
        if !new_tree.non_finite_numbers().is_empty() {
            refuse!("a number would not be finite");
        }

        let before = Revision {
            base: &tree_of(&self.inherited(self.linked_base()?))?,
            patched: &tree_of(old)?,
        };
        let after = Revision {
            base: &tree_of(&self.inherited(new_base))?,
            patched: &new_tree,
        };
        let carried = self
            .patches
            .iter()
            .filter_map(|it| PATHS.carried_over(it, before, after));
        let mut patches: Vec<Patch> = carried.collect();
        patches.extend(PATHS.between(&patched(after.base, &patches)?, after.patched));

        let header = Header {
            id: new.definition.id.clone(),
            ..self.header.clone()
        };
        let bytes = patch::write(bytes, CHANGES, &patches, &PATHS, before.patched)?;
        let bytes = with_header(&bytes, &header)?;

        let mut problems = Vec::new();
        let Some(written) = Self::read(&bytes, &mut problems) else {
            let reason = problems.pop().map(|problem| problem.message);
            return Err(Refusal(reason.unwrap_or_else(|| UNWRITABLE.to_owned())));
        };
        let mut tree = after.base.clone();
        PATHS.apply(&mut tree, &written.patches);
        if !tree
            .to_value::<Monster>(&mut Vec::new())
            .is_ok_and(|it| it == wanted)
        {
            refuse!("{UNWRITABLE}");
        }
        Ok(bytes)
    }

    pub fn text_with_base(&self, bytes: &[u8], base: &str) -> Result<Vec<u8>, Refusal> {
        let header = Header {
            base: base.to_owned(),
            ..self.header.clone()
        };
        with_header(bytes, &header)
    }

    /// Sets a factor, or puts it back to 1 for `None`. The changes are scaled along, so that an
    /// added horn stays on its head. `resolved` is what the text holds now, if anything.
    pub fn text_with_factor(
        &self,
        bytes: &[u8],
        resolved: Option<&Monster>,
        key: &str,
        value: Option<&str>,
    ) -> Result<Vec<u8>, Refusal> {
        let Some(index) = factors::FIELDS.iter().position(|field| field.key == key) else {
            refuse!("`{}` cannot be left out", BASE.key)
        };
        let mut header = self.header.clone();
        *header.factors.all_mut()[index] = value.map_or(Ok(1.0), number::typed)?;
        if let Some((_, message)) = header.factors.flaw() {
            return Err(Refusal(message));
        }
        let bytes = with_header(bytes, &header)?;
        let Some(old) = resolved else {
            return Ok(bytes);
        };

        let mut new = old.clone();
        header.factors.over(self.header.factors).apply(&mut new);
        old.admits(&new)?;
        let [old, new] = [tree_of(old)?, tree_of(&new)?];
        let patches = self
            .patches
            .iter()
            .map(|it| PATHS.refreshed(it, &old, &new));
        patch::write(&bytes, CHANGES, &patches.collect::<Vec<_>>(), &PATHS, &old)
    }

    /// Takes out the changes that have this path.
    pub fn text_without(
        &self,
        bytes: &[u8],
        resolved: &Monster,
        path: &str,
    ) -> Result<Vec<u8>, Refusal> {
        let mut patches = self.patches.clone();
        patches.retain(|patch| patch.path() != path);
        if patches.len() == self.patches.len() {
            refuse!("the variant does not change `{path}`");
        }
        patch::write(bytes, CHANGES, &patches, &PATHS, &tree_of(resolved)?)
    }
}
