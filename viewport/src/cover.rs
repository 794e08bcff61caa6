//! A picture that is drawn while it is being painted. Only what changes is scaled down and uploaded again.

use std::sync::Arc;

use glam::UVec2;
use ozforge_core::picture::{Area, Raster};

#[derive(Clone, Debug)]
pub struct Cover {
    /// Stays the same from one version to the next, as long as the size does.
    pub(crate) id: u64,
    /// Its mipmaps: the whole picture first, then each half the size of the last.
    pub(crate) levels: Arc<[Raster]>,
}

impl PartialEq for Cover {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.levels, &other.levels)
    }
}

impl Cover {
    pub(crate) fn new(picture: &Raster) -> Self {
        let mut levels = vec![picture.clone()];
        while let Some(last) = levels.last().filter(|it| it.size() != UVec2::ONE) {
            levels.push(Raster::from_fn(last.size() / 2, |x, y| halved(last, x, y)));
        }
        Self {
            id: ozforge_core::unique(),
            levels: levels.into(),
        }
    }

    /// Its version that shows `picture`.
    pub(crate) fn following(&self, picture: &Raster) -> Self {
        if picture.size() != self.levels[0].size() {
            return Self::new(picture);
        }
        let Some(mut area) = picture.changed_from(&self.levels[0]) else {
            return self.clone();
        };

        let mut levels = vec![picture.clone()];
        for (larger, old) in self.levels[1..].iter().enumerate() {
            area = Area {
                min: area.min / 2,
                max: area.max / 2,
            };
            let mut level = old.clone();
            for pixel in area.pixels() {
                level.set(pixel.x, pixel.y, halved(&levels[larger], pixel.x, pixel.y));
            }
            levels.push(level);
        }
        Self {
            id: self.id,
            levels: levels.into(),
        }
    }
}

/// One pixel of a picture half the size of `larger`.
fn halved(larger: &Raster, x: u32, y: u32) -> [u8; 4] {
    let mut sums = [2; 4];
    for (right, down) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        let color = larger.get(2 * x + right, 2 * y + down);
        for channel in 0..4 {
            sums[channel] += u16::from(color[channel]);
        }
    }
    sums.map(|sum| (sum / 4) as u8)
}

#[cfg(test)]
mod tests {
    use glam::uvec2;

    use super::*;

    #[test]
    fn following_a_change_gives_the_levels_that_starting_afresh_would() {
        let mut picture = Raster::from_fn(uvec2(99, 70), |x, y| [x as u8, y as u8, 7, 255]);
        let before = Cover::new(&picture);
        for (x, y) in [(98, 69), (40, 33), (63, 64)] {
            picture.set(x, y, [255; 4]);
        }
        let bytes =
            |cover: Cover| -> Vec<_> { cover.levels.iter().map(|it| it.rgba(it.area())).collect() };
        assert_eq!(
            bytes(before.following(&picture)),
            bytes(Cover::new(&picture))
        );
    }
}
