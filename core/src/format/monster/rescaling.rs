//! Keeps all that was fitted to a model on it when the model's unit changes.

use super::{AssetKind, ColliderLayer, Monster, PrimitiveShape};
use crate::base::number::{tidy, widen};

impl Monster {
    /// Scales the rig and the attacks' reach by as much as the unit has changed since `old`.
    /// Triggers keep their size, since how far a monster sees is not a matter of its build.
    pub(super) fn follow_unit(&mut self, old: &Self) {
        let asset = &self.definition.asset;
        let factor = (asset.meters_per_unit / old.definition.asset.meters_per_unit) as f32;
        if asset.kind == AssetKind::Procedural
            || factor == 1.0
            || !(factor > 0.0 && factor.is_finite())
        {
            return;
        }

        let rig = &mut self.rig;
        let mut vectors = vec![&mut rig.model.offset];
        vectors.extend(rig.joints.iter_mut().map(|it| &mut it.position));
        for socket in &mut rig.sockets {
            vectors.push(&mut socket.position);
            if let Some(attachment) = &mut socket.attachment {
                vectors.push(&mut attachment.position);
                attachment.scale *= factor;
            }
        }
        for part in &mut rig.parts {
            vectors.extend([&mut part.position, &mut part.size]);
        }
        for animation in &mut rig.animations {
            vectors.extend(animation.keys.iter_mut().map(|key| &mut key.position));
        }
        for collider in &mut rig.colliders {
            for shape in &mut collider.shapes {
                vectors.push(&mut shape.position);
                match shape.shape {
                    _ if collider.layer == ColliderLayer::Trigger => {}
                    PrimitiveShape::Box => vectors.push(&mut shape.size),
                    PrimitiveShape::Sphere => shape.radius = tidy(shape.radius * factor),
                    PrimitiveShape::Capsule => {
                        shape.radius = tidy(shape.radius * factor);
                        shape.length = tidy(shape.length * factor);
                    }
                }
            }
        }
        for vector in vectors {
            *vector = (*vector * factor).map(tidy);
        }

        let locomotion = &mut self.definition.locomotion;
        let mut lengths = vec![
            &mut locomotion.radius,
            &mut locomotion.height,
            &mut locomotion.step_height,
        ];
        for attack in &mut self.definition.attacks {
            lengths.extend(&mut attack.contact.size);
            lengths.extend(&mut attack.range);
        }
        for length in lengths {
            *length = widen(tidy(*length as f32 * factor));
        }
    }
}
