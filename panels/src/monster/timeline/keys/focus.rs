//! The joints that are being worked on. Selecting a key takes its joint out of the selection, so
//! they are remembered here.

use std::collections::BTreeSet;

use ozforge_core::FileId;
use ozforge_core::monster::Element;

use crate::state::Stage;

#[derive(Default)]
pub(super) struct Focus {
    /// The file, the count of its joints and the selection that were last followed.
    followed: Option<(FileId, usize, Vec<Element>)>,
    /// The joints that were selected, for as long as only their keys have been since.
    pub chosen: Vec<usize>,
    /// The joints whose curves show. They outlast an empty selection.
    pub shown: Vec<usize>,
    /// Whether `chosen` was selected in this frame.
    pub is_new: bool,
}

impl Focus {
    pub fn follow(&mut self, stage: &Stage, selected: &[Element]) {
        let monster = stage.filed().unwrap_or(stage.monster());
        let count = monster
            .rig
            .joints
            .len()
            .min(stage.monster().rig.joints.len());
        self.is_new = false;
        match &self.followed {
            Some((file, joints, old)) if (*file, *joints) == (stage.file, count) => {
                if old == selected {
                    return;
                }
            }
            _ => *self = Self::default(),
        }
        self.followed = Some((stage.file, count, selected.to_vec()));

        let ids: BTreeSet<&str> = selected
            .iter()
            .filter_map(|&it| monster.joint_of(it))
            .collect();
        let is_meant = |&joint: &usize| ids.contains(monster.rig.joints[joint].id.as_str());
        let joints: Vec<usize> = (0..count).filter(is_meant).collect();
        let has_keys = selected.iter().any(|it| matches!(it, Element::Key(..)));
        let are_among = |others: &[usize]| joints.iter().all(|joint| others.contains(joint));

        if !has_keys {
            self.chosen.clone_from(&joints);
            self.is_new = !joints.is_empty();
        } else if !are_among(&self.chosen) {
            self.chosen.clear();
        }
        if self.is_new || !are_among(&self.shown) {
            self.shown = joints;
        }
    }
}
