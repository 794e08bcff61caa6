//! The splices that turn a monster's text into a changed monster's.

use super::{Monster, MonsterFile};
use crate::base::Refusal;
use crate::base::text::Splice;
use crate::format::ron_text;

fn empty_if_same<T: PartialEq>(old: &mut Vec<T>, new: &mut Vec<T>) {
    if old == new {
        old.clear();
        new.clear();
    }
}

/// Comparing through RON costs far more than comparing values, so the long lists that are the same are left out.
fn leave_out_common_lists(old: &mut Monster, new: &mut Monster) {
    empty_if_same(&mut old.definition.attacks, &mut new.definition.attacks);
    empty_if_same(&mut old.definition.movesets, &mut new.definition.movesets);
    let (old, new) = (&mut old.rig, &mut new.rig);
    empty_if_same(&mut old.joints, &mut new.joints);
    empty_if_same(&mut old.sockets, &mut new.sockets);
    empty_if_same(&mut old.colliders, &mut new.colliders);
    empty_if_same(&mut old.parts, &mut new.parts);
    empty_if_same(&mut old.animations, &mut new.animations);
    empty_if_same(&mut old.cues, &mut new.cues);
}

impl MonsterFile {
    /// `bytes` is this file's text, which is no variant's.
    pub(crate) fn splices_to(&self, bytes: &[u8], new: &Monster) -> Result<Vec<Splice>, Refusal> {
        let (old, written) = self.current_with_tree()?;
        let mut old_parts = Monster::clone(old);
        let mut new_parts = new.clone();
        leave_out_common_lists(&mut old_parts, &mut new_parts);
        ron_text::rewrite_parts(bytes, written, [&old_parts, &new_parts], new)
    }
}
