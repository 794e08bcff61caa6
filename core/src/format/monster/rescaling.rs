//! Keeps all that was fitted to a model on it when the model's unit changes.

use super::variant::resize;
use super::{AssetKind, ColliderLayer, Monster};

impl Monster {
    /// Scales the rig and the attacks' reach by as much as the unit has changed since `old`.
    pub(super) fn follow_unit(&mut self, old: &Self) {
        let asset = &self.definition.asset;
        let unit = asset.meters_per_unit;
        let factor = unit / old.definition.asset.meters_per_unit;
        let is_usable = factor > 0.0 && factor.is_finite();
        if asset.kind == AssetKind::Procedural || factor == 1.0 || !is_usable {
            return;
        }
        resize(self, factor);
        self.definition.asset.meters_per_unit = unit;

        // How far off it notices and engages a player is not a matter of its build.
        self.definition
            .movesets
            .clone_from(&old.definition.movesets);
        for (collider, old) in self.rig.colliders.iter_mut().zip(&old.rig.colliders) {
            if collider.layer == ColliderLayer::Trigger {
                collider.clone_from(old);
            }
        }
    }
}
