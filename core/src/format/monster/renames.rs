//! The places where one element of a monster names another, and keeping them right when an id changes.

use super::{Monster, Step};
use crate::schema::NameKind;

impl Monster {
    /// Updates references to the ids that differ from those at the same places in `old`.
    pub(crate) fn follow_renames(&mut self, old: &Self) {
        for element in old.lists().into_iter().flatten() {
            let (Some(kind), Some(from), Some(to)) =
                (element.name_kind(), old.id_of(element), self.id_of(element))
            else {
                continue;
            };
            // Where another element still has the old id, the references now mean that one.
            if from == to || self.names(kind).iter().any(|twin| twin == from) {
                continue;
            }

            let to = to.to_owned();
            for name in self.references_mut(kind) {
                if name == from {
                    name.clone_from(&to);
                }
            }
        }
    }

    /// Every place that names something of this kind.
    pub fn references_mut(&mut self, kind: NameKind) -> Vec<&mut String> {
        let Self {
            definition, rig, ..
        } = self;
        let mut names = Vec::new();
        match kind {
            NameKind::Joint => {
                names.extend(rig.joints.iter_mut().filter_map(|it| it.parent.as_mut()));
                names.extend(rig.sockets.iter_mut().map(|it| &mut it.joint));
                names.extend(rig.colliders.iter_mut().map(|it| &mut it.joint));
                names.extend(rig.parts.iter_mut().map(|it| &mut it.joint));
                for animation in &mut rig.animations {
                    names.extend(animation.keys.iter_mut().map(|key| &mut key.joint));
                }
            }
            NameKind::Socket => {
                for attack in &mut definition.attacks {
                    names.push(&mut attack.contact.socket);
                }
                names.extend(rig.cues.iter_mut().map(|cue| &mut cue.socket));
            }
            NameKind::Material => {
                names.extend(rig.parts.iter_mut().filter_map(|it| it.material.as_mut()));
            }
            NameKind::Attack => {
                for step in definition.movesets.iter_mut().flat_map(|it| &mut it.steps) {
                    if let Step::Attack { attack_id, .. } = step {
                        names.push(attack_id);
                    }
                }
                for animation in &mut rig.animations {
                    names.extend(&mut animation.attack);
                }
                names.extend(rig.cues.iter_mut().filter_map(|it| it.attack.as_mut()));
                names.extend(&mut rig.fixtures);
            }
            NameKind::Def(_)
            | NameKind::World
            | NameKind::Npc
            | NameKind::Pickup
            | NameKind::ObjectiveTarget
            | NameKind::PathNode
            | NameKind::Monster
            | NameKind::SurfaceMaterial
            | NameKind::WorldFlag
            | NameKind::Asset => {}
        }
        names
    }
}
