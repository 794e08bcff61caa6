//! A small picture of a monster.

use crate::format::monster::Tier;
use crate::media::model::{Surface, surfaces_thumbnail};
use crate::media::picture::Pixels;
use crate::monster::animate::MonsterRig;

impl MonsterRig {
    /// As it is posed, `side` pixels square.
    pub fn portrait(&self, side: usize) -> Pixels {
        let meshes = self.lods().body(Tier::Near).meshes.iter();
        let surfaces = meshes.map(|drawn| {
            let image = drawn.model.as_ref().zip(drawn.material.image);
            Surface {
                mesh: &drawn.mesh,
                material: &drawn.material,
                picture: image
                    .and_then(|(model, image)| model.images[image].pixels().as_ref().ok()),
            }
        });
        surfaces_thumbnail(
            &surfaces.collect::<Vec<_>>(),
            &self.bone_matrices(),
            side,
            0.0,
        )
    }
}
