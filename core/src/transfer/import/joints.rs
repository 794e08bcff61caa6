//! Gives an imported monster a joint for each mapped bone.

use glam::Vec3;

use super::bones::before_in_limb;
use super::fitting::rounded;
use super::{Plan, joints_of};
use crate::base::space::Bounds;
use crate::format::monster::{Anatomy, Exception, Joint, Monster};
use crate::media::model::Model;

/// The index of `body` among the joints.
const BODY: usize = 2;

impl Plan {
    pub(super) fn add_joints(&self, monster: &mut Monster, model: &Model) {
        let joint = |id: &str, parent: Option<&str>| {
            Joint::new(id.to_owned(), parent.map(str::to_owned), Vec3::ZERO)
        };
        let rig = &mut monster.rig;
        rig.joints = vec![
            joint("root", None),
            joint("motion", Some("root")),
            joint("body", Some("motion")),
        ];

        let (ids, required_count) = joints_of(self.anatomy);
        for (index, &id) in ids.iter().enumerate() {
            if let Some(&node) = self.bones.get(id) {
                rig.joints.push(Joint {
                    bone: Some(model.nodes[node].name.clone()),
                    ..joint(id, Some(self.parent_of(model, id, &ids[..index])))
                });
            } else if index < required_count {
                rig.exceptions.push(Exception {
                    id: id.to_owned(),
                    reason: "The model has no bone for it".to_owned(),
                });
            }
        }
    }

    /// A joint belongs to its limb, even if the model hangs its bone on the root. A limb is on the
    /// joint whose bone carries it, or else where such a limb usually is.
    fn parent_of(&self, model: &Model, id: &str, earlier: &[&'static str]) -> &'static str {
        let is_there = |other: &&str| earlier.contains(other) && self.bones.contains_key(other);
        let usual: &[&'static str] = match id {
            "jaw" => &["head"],
            "hip-l" | "hip-r" | "tail-1" => &["pelvis"],
            _ => &["spine", "pelvis"],
        };
        let usual = usual.iter().copied().find(is_there);

        let mut upward = std::iter::successors(Some(self.bones[id]), |&it| model.nodes[it].parent);
        let carrier = upward.find_map(|node| {
            earlier
                .iter()
                .copied()
                .rfind(|it| self.bones.get(it) == Some(&node))
        });
        // The contract says where a biped's limbs are.
        let mount = if self.anatomy == Anatomy::Biped {
            usual.or(carrier)
        } else {
            carrier.or(usual)
        };
        before_in_limb(id)
            .find(is_there)
            .or(mount)
            .unwrap_or("body")
    }

    /// Where no one bone carries all the limbs, as in a Rigify export, only `body` can lean the whole
    /// monster. It is then put in the middle, since it would otherwise turn about the feet.
    pub(super) fn centre_loose_body(&self, monster: &mut Monster, model: &Model, bounds: Bounds) {
        let limbs = ["head", "shoulder-l", "shoulder-r", "hip-l", "hip-r"];
        let mut limbs = limbs.iter().filter_map(|id| self.bones.get(id));
        let trunk = self.bones.get("pelvis").or(self.bones.get("spine"));
        if limbs.any(|&limb| trunk.is_none_or(|&trunk| !model.is_below(limb, trunk))) {
            let middle = rounded(Vec3::Y * bounds.centre().y);
            monster.rig.joints[BODY].position = middle;
            monster.rig.model.offset = rounded(monster.rig.model.offset - middle);
        }
    }
}
